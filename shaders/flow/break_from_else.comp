#version 450

layout(local_size_x = 64) in;

layout(binding = 0) readonly buffer Keys { uint keys[]; };
layout(binding = 1) buffer Results { uint results[]; };

uint search(uint key, uint value) {
    for (uint outer = 0u;; outer++) {
        for (uint inner = 0u;; inner++) {
            if (outer + inner < key) {
                value = value * 5u + inner;
                if (value % 4u != 0u) {
                    continue;
                } else {
                    break;
                }
            } else {
                return value + outer;
            }
        }
        value += keys[192u + outer];
    }
}

void main() {
    uint i = gl_GlobalInvocationID.x;
    uint key = keys[i % 256u];
    results[i] = search(key, i);
}
