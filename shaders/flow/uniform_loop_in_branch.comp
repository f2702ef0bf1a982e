#version 450

layout(local_size_x = 64) in;

layout(binding = 0) readonly buffer Keys { uint keys[]; };
layout(binding = 1) buffer Results { uint results[]; };
layout(push_constant) uniform Params {
    uint count;
} params;

void main() {
    uint i = gl_GlobalInvocationID.x;
    uint key = keys[i % 256u];
    uint value = i;
    if (key > 0u) {
        uint n = 0u;
        do {
            value = value * 3u + key;
            n++;
        } while (n != params.count);
    }
    results[i] = value;
}
