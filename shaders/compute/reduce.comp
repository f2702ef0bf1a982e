#version 450

layout(local_size_x = 128) in;

layout(binding = 0) readonly buffer Values { float values[]; };
layout(binding = 1) buffer Sums { float sums[]; };

shared float partial[128];

void main() {
    uint lane = gl_LocalInvocationIndex;
    uint base = gl_WorkGroupID.x * 256u + lane;
    partial[lane] = values[base] + values[base + 128u];
    barrier();
    for (uint stride = 64u; stride > 0u; stride >>= 1) {
        if (lane < stride) {
            partial[lane] += partial[lane + stride];
        }
        barrier();
    }
    if (lane == 0u) {
        sums[gl_WorkGroupID.x] = partial[0];
    }
}
