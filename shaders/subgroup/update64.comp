#version 450
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_EXT_shader_subgroup_extended_types_int64 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require

layout(local_size_x = 64) in;

layout(binding = 0) readonly buffer Seeds { uvec2 seeds[]; };
layout(binding = 1) buffer Sums { uvec2 sums[]; };

void main() {
    uint lane = gl_SubgroupID * gl_SubgroupSize + gl_SubgroupInvocationID;
    uint i = gl_WorkGroupID.x * gl_WorkGroupSize.x + lane;
    uint64_t value = pack64(seeds[lane]) + uint64_t(i);
    uint position = gl_SubgroupInvocationID % 4u;
    uint64_t below = subgroupShuffleUp(value, 1u);
    value += position >= 1u ? below : 0x100000001ul;
    below = subgroupShuffleUp(value, 2u);
    value = position >= 2u ? value + below : value;
    sums[i] = unpack32(value);
}
