#version 450

layout(local_size_x = 64) in;

layout(binding = 0) readonly buffer Bodies { vec4 bodies[]; };
layout(binding = 1) buffer Accelerations { vec4 accelerations[]; };
layout(push_constant) uniform Params {
    float softening;
} params;

shared vec4 tile[64];

void main() {
    uint i = gl_GlobalInvocationID.x;
    uint lane = gl_LocalInvocationIndex;
    vec3 p = bodies[i].xyz;
    vec3 sum = vec3(0.0);
    for (uint base = 0u; base < uint(bodies.length()); base += 64u) {
        tile[lane] = bodies[base + lane];
        barrier();
        for (uint j = 0u; j < 64u; j++) {
            vec3 d = tile[j].xyz - p;
            float inverse = inversesqrt(dot(d, d) + params.softening);
            sum += d * (tile[j].w * inverse * inverse * inverse);
        }
        barrier();
    }
    accelerations[i] = vec4(sum, 0.0);
}
