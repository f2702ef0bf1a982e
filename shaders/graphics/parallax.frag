#version 450

layout(binding = 1) uniform sampler2D albedo;
layout(binding = 2) uniform sampler2D relief;

layout(location = 0) in vec2 uv;
layout(location = 1) in vec3 toEye;
layout(location = 2) in vec3 toSun;
layout(location = 0) out vec4 colour;

void main() {
    const float LAYER = 0.125;
    vec2 dx = dFdx(uv);
    vec2 dy = dFdy(uv);
    vec2 stride = toEye.xy / toEye.z * 0.2 * LAYER;
    vec2 at = uv;
    float depth = 0.0;
    float gap = textureGrad(relief, at, dx, dy).a;
    float lastGap = 1.0;
    while (gap > 0.0 && depth < 1.0) {
        at -= stride;
        depth += LAYER;
        lastGap = gap;
        gap = textureGrad(relief, at, dx, dy).a - depth;
    }
    at += stride * gap / (gap - lastGap);
    if (min(at.x, at.y) < 0.0) {
        discard;
    }
    vec3 n = normalize(textureGrad(relief, at, dx, dy).xyz * 2.0 - 1.0);
    colour = vec4(textureGrad(albedo, at, dx, dy).rgb * (0.15 + max(dot(n, normalize(toSun)), 0.0)),
                  1.0);
}
