#version 450

layout(local_size_x = 64) in;

layout(binding = 0) readonly buffer Keys { uint keys[]; };
layout(binding = 1) buffer Results { uint results[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    uint key = keys[i % 256u];
    uint value = i;
    uint n = 0u;
    while (true) {
        value = value * 5u + n;
        n++;
        if (n > key) {
            break;
        }
    }
    results[i] = value;
}
