#version 450

layout(local_size_x = 64) in;

layout(binding = 0) readonly buffer Keys { uint keys[]; };
layout(binding = 1) buffer Statistics { uint statistics[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    uint key = keys[i % 256u];
    if (key > 0u) {
        atomicAdd(statistics[0], key);
        atomicMax(statistics[1], key * i);
        atomicMin(statistics[2], key + i);
        atomicXor(statistics[3], i << key);
        atomicAdd(statistics[4], 1u);
    }
}
