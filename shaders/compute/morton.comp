#version 450

layout(local_size_x = 64) in;

layout(binding = 0) readonly buffer Points { ivec4 points[]; };
layout(binding = 1) buffer Codes { uvec2 codes[]; };
layout(push_constant) uniform Params {
    ivec4 low;
    ivec4 extent;
} params;

uint spread(uint v) {
    v = (v | v << 16) & 0x030000ffu;
    v = (v | v << 8) & 0x0300f00fu;
    v = (v | v << 4) & 0x030c30c3u;
    return (v | v << 2) & 0x09249249u;
}

uint codeOf(uint i) {
    uvec3 cell = uvec3(((points[i].xyz >> 22) - params.low.xyz) * 1023 / params.extent.xyz);
    return spread(cell.x) << 2 | spread(cell.y) << 1 | spread(cell.z);
}

void main() {
    uint i = gl_GlobalInvocationID.x;
    uint own = codeOf(i);
    uint prefix = 0u;
    if (i + 1u < uint(points.length())) {
        prefix = uint(31 - findMSB(own ^ codeOf(i + 1u)));
    }
    codes[i] = uvec2(own, prefix);
}
