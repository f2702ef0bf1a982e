#version 450

layout(local_size_x = 64) in;

layout(binding = 0) readonly buffer Keys { uint keys[]; };
layout(binding = 1) buffer Results { uint results[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    uint key = keys[i % 256u];
    for (uint n = 0u;; n++) {
        bool stop = false;
        if (n >= key) {
            stop = keys[(i + n) % 256u] < 12u || n > 16u;
        }
        results[i] += i + n;
        if (stop) {
            break;
        }
    }
}
