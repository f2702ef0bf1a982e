#version 450
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_EXT_shader_subgroup_extended_types_int64 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require

layout(local_size_x = 64) in;

layout(binding = 0) readonly buffer Seeds { uvec2 seeds[]; };
layout(binding = 1) buffer Mixed { uvec2 mixed[]; };

void main() {
    uint lane = gl_SubgroupID * gl_SubgroupSize + gl_SubgroupInvocationID;
    uint i = gl_WorkGroupID.x * gl_WorkGroupSize.x + lane;
    uint64_t value = pack64(seeds[lane]) * uint64_t(i + 1u);
    value += subgroupShuffleXor(value, 1u) >> 3;
    value ^= subgroupShuffleXor(value, 2u) << 5;
    value -= subgroupQuadSwapDiagonal(value) >> 1;
    value += subgroupQuadBroadcast(value, 2u);
    // Swapping the halves invites source and destination registers that overlap.
    mixed[i] = unpack32(subgroupQuadSwapHorizontal(pack64(unpack32(value).yx)));
}
