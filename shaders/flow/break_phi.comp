#version 450

layout(local_size_x = 64) in;

layout(binding = 0) readonly buffer Keys { uint keys[]; };
layout(binding = 1) buffer Results { uint results[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    uint key = keys[i % 256u];
    uint n = 0u;
    bool stop;
    do {
        n++;
        stop = true;
        if (n <= key) {
            stop = keys[192u + (i + n) % 64u] == key;
        }
    } while (!stop);
    results[i] = n + 16u * i;
}
