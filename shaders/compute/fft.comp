#version 450

layout(local_size_x = 64) in;

layout(binding = 0) readonly buffer Signal { vec2 signal[]; };
layout(binding = 1) buffer Spectrum { vec2 spectrum[]; };

shared vec2 points[128];

void main() {
    uint lane = gl_LocalInvocationIndex;
    uint base = gl_WorkGroupID.x * 128u;
    for (uint n = lane; n < 128u; n += 64u) {
        points[bitfieldReverse(n) >> 25] = signal[base + n];
    }
    for (uint span = 1u; span < 128u; span <<= 1) {
        barrier();
        uint k = lane & (span - 1u);
        uint low = 2u * lane - k;
        float angle = -3.14159265 * float(k) / float(span);
        float c = cos(angle);
        float s = sin(angle);
        vec2 even = points[low];
        vec2 odd = mat2(c, s, -s, c) * points[low + span];
        points[low] = even + odd;
        points[low + span] = even - odd;
    }
    barrier();
    spectrum[base + lane] = points[lane];
    spectrum[base + lane + 64u] = points[lane + 64u];
}
