#version 450

layout(local_size_x = 128) in;

layout(binding = 0) readonly buffer Counts { uint counts[]; };
layout(binding = 1) buffer Offsets { uint offsets[]; };
layout(binding = 2) buffer Totals { uint totals[]; };

const uint BLOCK = 256u;
shared uint tree[BLOCK];

void main() {
    uint lane = gl_LocalInvocationIndex;
    uint base = gl_WorkGroupID.x * BLOCK + 2u * lane;
    tree[2u * lane] = counts[base];
    tree[2u * lane + 1u] = counts[base + 1u];
    for (uint span = 1u; span < BLOCK; span <<= 1) {
        barrier();
        uint right = (2u * lane + 2u) * span - 1u;
        if (right < BLOCK) {
            tree[right] += tree[right - span];
        }
    }
    if (lane == 0u) {
        totals[gl_WorkGroupID.x] = tree[BLOCK - 1u];
        tree[BLOCK - 1u] = 0u;
    }
    for (uint span = BLOCK / 2u; span > 0u; span >>= 1) {
        barrier();
        uint right = (2u * lane + 2u) * span - 1u;
        if (right < BLOCK) {
            uint left = tree[right - span];
            tree[right - span] = tree[right];
            tree[right] += left;
        }
    }
    barrier();
    offsets[base] = tree[2u * lane];
    offsets[base + 1u] = tree[2u * lane + 1u];
}
