#version 450

layout(binding = 0) uniform Scene {
    mat4 viewProjection;
    vec4 wind;
    vec4 sun;
} scene;
layout(binding = 1) uniform sampler2D leaves;

layout(location = 0) in vec2 uv;
layout(location = 1) in vec3 normal;
layout(location = 0) out vec4 colour;

void main() {
    vec4 leaf = texture(leaves, uv);
    if (leaf.a < 0.5) {
        discard;
    }
    vec3 n = normalize(normal);
    float facing = dot(n, scene.sun.xyz);
    float through = pow(clamp(1.0 - facing, 0.01, 1.0), 3.0);
    float gloss = pow(max(reflect(-scene.sun.xyz, n).z, 0.01), 16.0);
    vec3 lit =
        leaf.rgb * (0.2 + 0.8 * max(facing, 0.0)) + vec3(0.3, 0.4, 0.1) * through + 0.2 * gloss;
    colour = vec4(pow(lit, vec3(1.0 / 2.2)), 1.0);
}
