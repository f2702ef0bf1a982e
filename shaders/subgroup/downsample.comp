#version 450
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_quad : require

layout(local_size_x = 64) in;

layout(binding = 0) readonly buffer Texels { float texels[]; };
layout(binding = 1) buffer Blocks { vec4 blocks[]; };

void main() {
    uint lane = gl_SubgroupID * gl_SubgroupSize + gl_SubgroupInvocationID;
    uint i = gl_WorkGroupID.x * gl_WorkGroupSize.x + lane;
    float texel = texels[i % 1024u] * float(1u + i / 1024u);
    float low = min(texel, subgroupQuadSwapHorizontal(texel));
    low = min(low, subgroupQuadSwapVertical(low));
    float sum = subgroupClusteredAdd(texel, 4u);
    uint pick = (gl_SubgroupInvocationID & ~3u) | (i / 4u % 4u);
    float picked = subgroupShuffle(texel, pick);
    float edge = texel - subgroupShuffleXor(texel, 3u);
    if (lane % 4u == 0u) {
        blocks[i / 4u] = vec4(0.25 * sum, low, picked, edge);
    }
}
