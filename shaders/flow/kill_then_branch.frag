#version 450

layout(binding = 0) readonly buffer Keys { uint keys[]; };
layout(binding = 1) uniform sampler2D albedo;

layout(location = 0) out vec4 colour;

uint keyOfPixel() {
    uvec2 p = uvec2(gl_FragCoord.xy);
    return keys[p.y / 16u * 64u + p.y % 8u * 8u + p.x % 8u];
}

void main() {
    if (keyOfPixel() > 0u) {
        discard;
    }
    vec2 uv = gl_FragCoord.xy / 32.0;
    colour = vec4(uv.x, 0.25, 0.5, 1.0);
    if (uv.x > 0.3) {
        vec4 sum = vec4(0.0);
        for (int tap = 0; tap < 4; tap++) {
            sum += textureLod(albedo, uv + 0.07 * float(tap), 0.0);
        }
        colour = sqrt(sum * 0.25);
    }
}
