#version 450

layout(local_size_x = 64) in;

layout(binding = 0) readonly buffer Keys { uint keys[]; };
layout(binding = 1) buffer Results { uint results[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    uint key = keys[i % 256u];
    for (uint n = 0u;; n++) {
        bool stop = true;
        if (n < key) {
            stop = keys[192u + (i ^ n) % 64u] < 2u;
        }
        results[i] = i * n + 7u;
        if (stop) {
            break;
        }
    }
}
