#version 450

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 0) buffer Heights { float heights[]; };
layout(push_constant) uniform Params {
    uint octaves;
    uint seed;
} params;

uint hash(uint x) {
    x = (x ^ (x >> 16)) * 0x7feb352du;
    x = (x ^ (x >> 15)) * 0x846ca68bu;
    return x ^ (x >> 16);
}

float corner(ivec2 p) {
    return float(hash(uint(p.x * 1619 + p.y * 31337) + params.seed) >> 8) / 16777216.0;
}

float valueNoise(vec2 p) {
    ivec2 cell = ivec2(floor(p));
    vec2 f = smoothstep(0.0, 1.0, p - vec2(cell));
    return mix(mix(corner(cell), corner(cell + ivec2(1, 0)), f.x),
               mix(corner(cell + ivec2(0, 1)), corner(cell + 1), f.x), f.y);
}

void main() {
    uvec2 texel = gl_GlobalInvocationID.xy;
    vec2 p = vec2(texel) * 0.11 - 1.3;
    float height = 0.0;
    float amplitude = 0.5;
    for (uint o = 0u; o < params.octaves; o++) {
        height += amplitude * valueNoise(p);
        p = mat2(1.6, 1.2, -1.2, 1.6) * p;
        amplitude *= 0.5;
    }
    if (height > 0.5) {
        height += (height - 0.5) * abs(2.0 * valueNoise(p) - 1.0);
    }
    heights[texel.y * 72u + texel.x] = height;
}
