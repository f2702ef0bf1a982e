#version 450

layout(local_size_x = 64) in;

layout(binding = 0) readonly buffer Keys { uint keys[]; };
layout(binding = 1) buffer Results { uint results[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    uint key = keys[i % 256u];
    bool odd = false;
    bool large = true;
    if (key > 0u) {
        odd = (keys[192u + i % 64u] & 1u) != 0u;
        large = key > 7u;
    } else if (i % 3u == 0u) {
        large = keys[255u - i % 64u] > 7u;
    }
    bool seen = false;
    for (uint n = 0u; n < key / 2u; n++) {
        odd = !odd;
        if (keys[192u + n] == key) {
            seen = true;
        }
    }
    uint value = i;
    if (odd != large) {
        value += 1000u;
    }
    if (seen || !large) {
        value *= 3u;
    }
    results[i] = value;
}
