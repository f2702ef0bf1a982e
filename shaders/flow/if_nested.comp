#version 450

layout(local_size_x = 64) in;

layout(binding = 0) readonly buffer Keys { uint keys[]; };
layout(binding = 1) buffer Results { uint results[]; };
layout(push_constant) uniform Params {
    uint mode;
    uint bias;
} params;

uint hash(uint x) {
    x = (x ^ (x >> 16)) * 0x7feb352du;
    x = (x ^ (x >> 15)) * 0x846ca68bu;
    return x ^ (x >> 16);
}

void main() {
    uint i = gl_GlobalInvocationID.x;
    uint key = keys[i % 256u];
    if (key == 0u) {
        results[i] = i;
    } else {
        uint value = hash(i + key);
        results[i] = value;
        if (params.mode == 1u) {
            value += params.bias * keys[value % 256u];
        }
        if ((value & 1u) != 0u) {
            results[i] = value >> 1;
            if (key > 8u) {
                results[i] = hash(value);
            }
        }
    }
}
