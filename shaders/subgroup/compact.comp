#version 450
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_KHR_shader_subgroup_ballot : require

layout(local_size_x = 64) in;

layout(binding = 0) readonly buffer Keys { uint keys[]; };
layout(binding = 1) buffer Results { uint results[]; };

shared uint kept[16];

void main() {
    uint lane = gl_SubgroupID * gl_SubgroupSize + gl_SubgroupInvocationID;
    uint i = gl_WorkGroupID.x * gl_WorkGroupSize.x + lane;
    uint key = keys[i % 256u];
    uvec4 ballot = subgroupBallot(key > 0u);
    if (subgroupElect()) {
        kept[gl_SubgroupID] = subgroupBallotBitCount(ballot);
    }
    barrier();
    if (!subgroupAny(key > 0u)) {
        return;
    }
    uint slot = subgroupBallotExclusiveBitCount(ballot);
    for (uint s = 0u; s < gl_SubgroupID; s++) {
        slot += kept[s];
    }
    if (key > 0u) {
        results[gl_WorkGroupID.x * 64u + slot] = i * 16u + key;
    }
}
