#version 450

layout(local_size_x = 64) in;

layout(binding = 0) uniform Scene {
    uvec4 key[2];
    uvec4 nonce;
} scene;
layout(push_constant) uniform Params {
    uint doubleRounds;
} params;
layout(binding = 1) buffer Stream { uvec4 stream[]; };

uvec4 rotate(uvec4 x, uint n) {
    return (x << n) | (x >> (32u - n));
}

void quarterRounds(inout uvec4 a, inout uvec4 b, inout uvec4 c, inout uvec4 d) {
    a += b;
    d = rotate(d ^ a, 16u);
    c += d;
    b = rotate(b ^ c, 12u);
    a += b;
    d = rotate(d ^ a, 8u);
    c += d;
    b = rotate(b ^ c, 7u);
}

void main() {
    uint i = gl_GlobalInvocationID.x;
    const uvec4 SIGMA = uvec4(0x61707865u, 0x3320646eu, 0x79622d32u, 0x6b206574u);
    uvec4 counter = scene.nonce + uvec4(i, 0u, 0u, 0u);
    uvec4 a = SIGMA;
    uvec4 b = scene.key[0];
    uvec4 c = scene.key[1];
    uvec4 d = counter;
    for (uint r = 0u; r < params.doubleRounds; r++) {
        quarterRounds(a, b, c, d);
        b = b.yzwx;
        c = c.zwxy;
        d = d.wxyz;
        quarterRounds(a, b, c, d);
        b = b.wxyz;
        c = c.zwxy;
        d = d.yzwx;
    }
    stream[4u * i] = a + SIGMA;
    stream[4u * i + 1u] = b + scene.key[0];
    stream[4u * i + 2u] = c + scene.key[1];
    stream[4u * i + 3u] = d + counter;
}
