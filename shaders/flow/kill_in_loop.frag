#version 450

layout(binding = 0) readonly buffer Keys { uint keys[]; };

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
    uint value = uint(gl_FragCoord.x) + 32u * uint(gl_FragCoord.y);
    if (key > 0u) {
        for (uint n = 0u;; n++) {
            value = hash(value);
            if (n == key / 2u && gl_FragCoord.y > 40.0) {
                discard;
            }
            if (n >= key) {
                break;
            }
        }
    }
    colour = unpackUnorm4x8(hash(hash(value) + key));
}
