#version 450

layout(local_size_x = 64) in;

layout(binding = 0) readonly buffer Blocks { uvec2 blocks[]; };
layout(binding = 1) buffer Texels { uint texels[]; };

uvec3 expand(uint c) {
    uvec3 v = uvec3(bitfieldExtract(c, 11, 5), bitfieldExtract(c, 5, 6), c & 31u);
    return (v << uvec3(3u, 2u, 3u)) | (v >> uvec3(2u, 4u, 2u));
}

uint opaque(uvec3 c) {
    return c.r | c.g << 8 | c.b << 16 | 0xff000000u;
}

void main() {
    uint i = gl_GlobalInvocationID.x;
    uvec2 block = blocks[i];
    uint first = block.x & 0xffffu;
    uint second = block.x >> 16;
    uvec3 a = expand(first);
    uvec3 b = expand(second);
    uint palette[4];
    palette[0] = opaque(a);
    palette[1] = opaque(b);
    if (first > second) {
        palette[2] = opaque((2u * a + b) / 3u);
        palette[3] = opaque((a + 2u * b) / 3u);
    } else {
        palette[2] = opaque((a + b) / 2u);
        palette[3] = 0u;
    }
    for (int t = 0; t < 16; t++) {
        texels[16u * i + uint(t)] = palette[bitfieldExtract(block.y, 2 * t, 2)];
    }
}
