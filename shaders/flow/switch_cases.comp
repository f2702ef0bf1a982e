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
    switch (key) {
    case 0u:
        break;
    case 1u:
    case 2u:
        value = hash(value);
    // Falls through.
    case 5u:
        value += keys[value % 256u];
        break;
    case 7u:
        results[i] = 7u;
        return;
    default:
        if (key > 12u) {
            break;
        }
        value *= key;
    }
    results[i] = value + 1u;
}
