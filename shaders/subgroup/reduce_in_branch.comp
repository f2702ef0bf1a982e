#version 450
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_KHR_shader_subgroup_arithmetic : require

layout(local_size_x = 64) in;

layout(binding = 0) readonly buffer Keys { uint keys[]; };
layout(binding = 1) buffer Results { uint results[]; };
layout(binding = 2) buffer Totals { uint totals[]; };

uint hash(uint x) {
    x = (x ^ (x >> 16)) * 0x7feb352du;
    x = (x ^ (x >> 15)) * 0x846ca68bu;
    return x ^ (x >> 16);
}

void main() {
    uint i = gl_GlobalInvocationID.x;
    uint key = keys[i % 256u];
    uint waiting = hash(i);
    if (key > 0u) {
        uint sum = subgroupAdd(key);
        if (subgroupElect()) {
            atomicAdd(totals[gl_WorkGroupID.x], sum);
        }
        waiting = subgroupInclusiveAdd(key * i) - subgroupExclusiveAdd(key * i);
    } else {
        waiting ^= waiting >> 7;
    }
    results[i] = waiting;
}
