#version 450

layout(binding = 0) readonly buffer Keys { uint keys[]; };
layout(binding = 1) buffer Marks { uint marks[]; };
layout(binding = 2) uniform sampler2D albedo;

layout(location = 0) out vec4 colour;

void main() {
    uvec2 pixel = uvec2(gl_FragCoord.xy);
    uvec2 quad = pixel % 8u / 2u * 2u;
    uint key = keys[pixel.y / 16u * 64u + (quad.y + 1u) * 8u + quad.x + 1u];
    vec2 uv = gl_FragCoord.xy / 40.0;
    if (key > 0u) {
        colour = texture(albedo, texture(albedo, uv).rg);
    } else {
        marks[pixel.y * 32u + pixel.x] = pixel.x + 1u;
        colour = vec4(0.2, uv.x, 0.6, 1.0);
    }
}
