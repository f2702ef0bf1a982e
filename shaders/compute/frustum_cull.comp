#version 450

layout(local_size_x = 64) in;

layout(binding = 0) readonly buffer Spheres { vec4 spheres[]; };
layout(binding = 1) readonly buffer Placements { vec4 placements[]; };
layout(binding = 2) buffer Levels { uint levels[]; };
layout(binding = 3) buffer VisibleCount { uint visibleCount[]; };
layout(binding = 4) uniform Scene {
    vec4 planes[6];
    vec4 eye;
} scene;

const uint CULLED = 255u;

bool inside(vec4 sphere) {
    for (int p = 0; p < 6; p++) {
        if (dot(scene.planes[p].xyz, sphere.xyz) + scene.planes[p].w < -sphere.w) {
            return false;
        }
    }
    return true;
}

void main() {
    uint part = gl_GlobalInvocationID.x;
    uint copy = gl_WorkGroupID.y;
    uint i = copy * uint(spheres.length()) + part;
    vec4 sphere = spheres[part] + placements[copy];
    if (!inside(sphere)) {
        levels[i] = CULLED;
        return;
    }
    float reach = distance(sphere.xyz, scene.eye.xyz) * scene.eye.w / sphere.w;
    levels[i] = min(uint(log2(max(reach, 1.0))), 4u);
    atomicAdd(visibleCount[0], 1u);
}
