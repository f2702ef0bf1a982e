#version 450

layout(location = 0) in vec2 corner;
layout(location = 1) in vec4 placement;
layout(location = 2) in uint packedTint;
layout(location = 0) out vec2 offset;
layout(location = 1) out vec3 tint;
layout(location = 2) flat out uint style;

void main() {
    float c = cos(placement.w);
    float s = sin(placement.w);
    offset = corner;
    tint = unpackUnorm4x8(packedTint).rgb;
    style = uint(gl_InstanceIndex) % 3u;
    gl_Position = vec4(placement.xy + mat2(c, s, -s, c) * corner * placement.z, 0.5, 1.0);
}
