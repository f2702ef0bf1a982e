#version 450

layout(binding = 0) readonly buffer Keys { uint keys[]; };
layout(binding = 1) buffer Survivors { uint survivors[]; };

layout(location = 0) out vec4 colour;

uint hash(uint x) {
    x = (x ^ (x >> 16)) * 0x7feb352du;
    x = (x ^ (x >> 15)) * 0x846ca68bu;
    return x ^ (x >> 16);
}

uint keyOfPixel() {
    uvec2 p = uvec2(gl_FragCoord.xy);
    return keys[p.y / 16u * 64u + p.y % 8u * 8u + p.x % 8u];
}

void main() {
    uint key = keyOfPixel();
    uvec2 pixel = uvec2(gl_FragCoord.xy);
    float shade = gl_FragCoord.x / 32.0;
    if (pixel.y % 16u < 12u) {
        if (key > 0u) {
            discard;
        }
        if (pixel.x % 2u == 0u) {
            survivors[pixel.y * 32u + pixel.x] = hash(pixel.x + pixel.y);
            shade = 0.75;
        }
    }
    colour = vec4(shade, unpackUnorm4x8(hash(hash(pixel.x) + pixel.y)).rg, 1.0);
}
