#version 450

layout(local_size_x = 64) in;

layout(binding = 0) readonly buffer Keys { uint keys[]; };
layout(binding = 1) buffer Results { uint results[]; };

uint hash(uint x) {
    x = (x ^ (x >> 16)) * 0x7feb352du;
    x = (x ^ (x >> 15)) * 0x846ca68bu;
    return x ^ (x >> 16);
}

void main() {
    uint i = gl_GlobalInvocationID.x;
    uint key = keys[i % 256u];
    uint value = i;
    if (key > 0u) {
        value += key;
    }
    if (key > 3u) {
        value = (value ^ (value >> 5)) * 0x9e3779b1u + key;
    }
    if (key > 1u) {
        value = hash(value) + key;
    }
    if (key > 2u) {
        value = hash(hash(value) + key) ^ i;
    }
    if (key > 4u) {
        value = hash(hash(hash(hash(hash(value) + key) + i) + key) + i);
    }
    results[i] = value;
}
