#version 450

layout(local_size_x = 64) in;

layout(binding = 0) readonly buffer Keys { uint keys[]; };
layout(binding = 1) buffer Results { uint results[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    uint key = keys[i % 256u];
    uint value = i;
    uint outer = 0u;
    while (true) {
        for (uint inner = 0u; inner < key / 2u; inner++) {
            if (((value >> inner) & 1u) != 0u) {
                continue;
            }
            value += keys[192u + inner + outer];
        }
        outer += 3u;
        if (outer > key) {
            break;
        }
    }
    results[i] = value;
}
