#version 450

layout(binding = 0) uniform Scene {
    mat4 viewProjection;
    mat4 joints[5];
    vec4 sun;
} scene;

layout(location = 0) in vec3 normal;
layout(location = 0) out vec4 colour;

void main() {
    vec3 n = normalize(normal);
    float bands = 3.0 * max(dot(n, scene.sun.xyz), 0.0);
    float level = (floor(bands) + smoothstep(0.7, 1.0, fract(bands))) / 3.0;
    float rim = smoothstep(0.2, 0.6, 1.0 - n.z);
    colour = vec4(vec3(0.8, 0.45, 0.3) * (0.25 + 0.75 * level) + rim * vec3(0.1, 0.2, 0.4), 1.0);
}
