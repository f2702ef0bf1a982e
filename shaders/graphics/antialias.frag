#version 450

layout(binding = 0) uniform sampler2D image;
layout(push_constant) uniform Params {
    vec2 texel;
} params;

layout(location = 0) out vec4 colour;

float luma(vec2 uv) {
    return dot(textureLod(image, uv, 0.0).rgb, vec3(0.299, 0.587, 0.114));
}

void main() {
    vec2 t = params.texel;
    vec2 uv = gl_FragCoord.xy * t;
    colour = texture(image, uv);
    float nw = luma(uv - t);
    float ne = luma(uv + vec2(t.x, -t.y));
    float sw = luma(uv + vec2(-t.x, t.y));
    float se = luma(uv + t);
    if (max(max(nw, ne), max(sw, se)) - min(min(nw, ne), min(sw, se)) < 0.06) {
        return;
    }
    vec2 along = vec2(sw + se - nw - ne, nw + sw - ne - se);
    along = clamp(along / (min(abs(along.x), abs(along.y)) + 0.2), -2.0, 2.0) * t;
    colour = 0.5 * colour +
             0.25 * (textureLod(image, uv + along, 0.0) + textureLod(image, uv - along, 0.0));
}
