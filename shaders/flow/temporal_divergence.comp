#version 450

layout(local_size_x = 64) in;

layout(binding = 0) readonly buffer Keys { uint keys[]; };
layout(binding = 1) buffer Results { uint results[]; };
layout(push_constant) uniform Params {
    uint seed;
} params;

void main() {
    uint i = gl_GlobalInvocationID.x;
    uint key = keys[i % 256u];
    uint state = params.seed;
    bool even;
    for (uint n = 0u;; n++) {
        state = state * 1664525u + 1013904223u;
        even = (state & 256u) == 0u;
        if (n >= key) {
            break;
        }
    }
    results[i] = even ? state >> 8 : state + i;
}
