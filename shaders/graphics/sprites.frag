#version 450
#extension GL_EXT_demote_to_helper_invocation : require

layout(location = 0) in vec2 offset;
layout(location = 1) in vec3 tint;
layout(location = 2) flat in uint style;
layout(location = 0) out vec4 colour;

void main() {
    float radius = length(offset);
    if (radius > 0.95) {
        demote;
    }
    float outline = smoothstep(0.0, 2.0 * fwidthFine(radius) + 0.05, 0.95 - radius);
    vec3 fill = tint;
    if (style == 1u) {
        fill *= 0.6 + 0.4 * cos(3.0 * atan(offset.y, abs(offset.x) + 0.1));
    } else if (style == 2u) {
        fill = mix(vec3(1.0), tint, radius);
    }
    colour = vec4(fill * outline, 1.0);
}
