#version 450

layout(local_size_x = 64) in;

layout(binding = 0) readonly buffer Keys { uint keys[]; };
layout(binding = 1) buffer Results { uint results[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    uint key = keys[i % 256u];
    uint value = i;
    for (uint n = 0u; n < key; n++) {
        bool stop = true;
        switch (keys[192u + (i + n) % 64u] % 8u) {
        case 0u:
        case 2u:
        case 4u:
            value += n;
            stop = keys[value % 256u] > 13u;
            break;
        case 1u:
        case 3u:
        case 5u:
        case 6u:
            value ^= key;
            stop = keys[(value + 1u) % 256u] == 1u;
            break;
        }
        if (stop) {
            break;
        }
    }
    results[i] = value;
}
