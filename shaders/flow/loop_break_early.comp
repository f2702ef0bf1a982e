#version 450

layout(local_size_x = 64) in;

layout(binding = 0) readonly buffer Keys { uint keys[]; };
layout(binding = 1) buffer Results { uint results[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    uint key = keys[i % 256u];
    uint value = i;
    for (uint n = 0u;; n++) {
        if (n >= key) {
            break;
        }
        value += keys[192u + n];
        if (value % 32u == 0u) {
            break;
        }
        value ^= n;
    }
    results[i] = value;
}
