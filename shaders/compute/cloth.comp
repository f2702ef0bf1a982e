#version 450

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 0) readonly buffer Current { vec4 current[]; };
layout(binding = 1) readonly buffer Previous { vec4 previous[]; };
layout(binding = 2) buffer Next { vec4 next[]; };
layout(binding = 3) uniform Scene {
    vec4 ball;
    vec4 spring;
} scene;

const int SIDE = 16;
const ivec2 NEIGHBOURS[4] = ivec2[](ivec2(1, 0), ivec2(-1, 0), ivec2(0, 1), ivec2(0, -1));

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    int i = cell.y * SIDE + cell.x;
    int result = int(gl_WorkGroupID.z) * SIDE * SIDE + i;
    vec4 node = current[i];
    if (node.w == 0.0) {
        next[result] = node;
        return;
    }
    float rest = scene.spring.x;
    float stiffness = scene.spring.y;
    vec3 p = node.xyz + (node.xyz - previous[i].xyz) * scene.spring.z;
    p.y -= 9.81 * scene.spring.w;
    for (int n = 0; n < 4; n++) {
        ivec2 other = cell + NEIGHBOURS[n];
        if (uint(other.x) < uint(SIDE) && uint(other.y) < uint(SIDE)) {
            vec3 d = current[other.y * SIDE + other.x].xyz - node.xyz;
            p += d * stiffness * (1.0 - rest / length(d));
        }
    }
    vec3 centre = scene.ball.xyz + vec3(0.02 * float(gl_WorkGroupID.z), 0.0, 0.0);
    vec3 away = p - centre;
    if (length(away) < scene.ball.w) {
        p = centre + normalize(away) * scene.ball.w;
    }
    next[result] = vec4(p, node.w);
}
