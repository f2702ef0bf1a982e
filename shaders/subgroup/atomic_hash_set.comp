#version 450

layout(local_size_x = 64) in;

layout(binding = 0) readonly buffer Items { uint items[]; };
layout(binding = 1) buffer Table { uint table[]; };
layout(binding = 2) buffer Distinct { uint distinct[]; };

uint hash(uint x) {
    x = (x ^ (x >> 16)) * 0x7feb352du;
    x = (x ^ (x >> 15)) * 0x846ca68bu;
    return x ^ (x >> 16);
}

void main() {
    uint item = items[gl_GlobalInvocationID.x];
    uint mask = uint(table.length()) - 1u;
    for (uint slot = hash(item) & mask;; slot = (slot + 1u) & mask) {
        uint previous = atomicCompSwap(table[slot], 0u, item);
        if (previous == 0u) {
            atomicAdd(distinct[0], 1u);
            atomicAdd(distinct[1], item);
        }
        if (previous == 0u || previous == item) {
            break;
        }
    }
}
