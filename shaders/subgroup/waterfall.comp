#version 450
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_KHR_shader_subgroup_ballot : require

layout(local_size_x = 64) in;

layout(binding = 0) readonly buffer Keys { uint keys[]; };
layout(binding = 1) buffer Results { uint results[]; };
layout(binding = 2) readonly buffer Materials { uvec2 materials[]; };

uint shade(uint material, uint i) {
    return materials[material].x * i + materials[material].y;
}

void main() {
    uint i = gl_GlobalInvocationID.x;
    uint key = keys[i % 256u];
    if (subgroupAllEqual(key)) {
        results[i] = shade(subgroupBroadcastFirst(key), i);
        return;
    }
    while (true) {
        uint material = subgroupBroadcastFirst(key);
        if (material == key) {
            results[i] = shade(material, i);
            break;
        }
    }
}
