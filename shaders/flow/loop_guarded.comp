#version 450

layout(local_size_x = 64) in;

layout(binding = 0) readonly buffer Keys { uint keys[]; };
layout(binding = 1) buffer Results { uint results[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    uint key = keys[i % 256u];
    if (key != 0u) {
        uint n = 0u;
        do {
            results[i] += keys[192u + n] * i;
            n++;
        } while (n != key);
    }
}
