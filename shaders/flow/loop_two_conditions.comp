#version 450

layout(local_size_x = 64) in;

layout(binding = 0) readonly buffer Keys { uint keys[]; };
layout(binding = 1) buffer Results { uint results[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    uint key = keys[i % 256u];
    for (uint n = 0u; n < key; n++) {
        uint a = keys[128u + (i + n) % 128u];
        uint b = keys[192u + (i + 3u * n) % 64u];
        if (a == 3u || b == 11u) {
            break;
        }
        results[i] += a * i + b;
    }
}
