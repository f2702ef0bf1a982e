#version 450

layout(local_size_x = 64) in;

layout(binding = 0) buffer Depths { uint depths[]; };

shared uint block[128];

void main() {
    uint lane = gl_LocalInvocationIndex;
    uint base = gl_WorkGroupID.x * 128u + lane;
    block[lane] = depths[base];
    block[lane + 64u] = depths[base + 64u];
    for (uint size = 2u; size <= 128u; size <<= 1) {
        for (uint gap = size >> 1; gap > 0u; gap >>= 1) {
            barrier();
            uint low = 2u * lane - (lane & (gap - 1u));
            uint a = block[low];
            uint b = block[low + gap];
            bool ascending = (low & size) == 0u;
            if ((a > b) == ascending) {
                block[low] = b;
                block[low + gap] = a;
            }
        }
    }
    barrier();
    depths[base] = block[lane];
    depths[base + 64u] = block[lane + 64u];
}
