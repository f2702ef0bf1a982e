#version 450
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_KHR_shader_subgroup_ballot : require

layout(local_size_x = 64) in;

layout(binding = 0) readonly buffer Keys { uint keys[]; };
layout(binding = 1) buffer Results { uint results[]; };

void main() {
    uint lane = gl_SubgroupID * gl_SubgroupSize + gl_SubgroupInvocationID;
    uint i = gl_WorkGroupID.x * gl_WorkGroupSize.x + lane;
    uint key = keys[i % 256u];
    uvec4 idle = subgroupBallot(key == 0u);
    if (key > 0u) {
        results[i] = subgroupBallotBitExtract(idle, gl_SubgroupInvocationID ^ 1u) ? i : key;
    }
}
