#version 450

layout(binding = 0) uniform Scene {
    mat4 viewProjection;
    vec4 wind;
    vec4 sun;
} scene;

layout(location = 0) in vec3 position;
layout(location = 1) in vec2 texcoord;
layout(location = 0) out vec2 uv;
layout(location = 1) out vec3 normal;

void main() {
    float sway = sin(scene.wind.z + 2.0 * position.x) * texcoord.y * texcoord.y;
    uv = texcoord;
    normal = vec3(-0.4 * sway, 0.3 * position.y, 1.0);
    gl_Position = scene.viewProjection * vec4(position + vec3(scene.wind.xy * sway, 0.0), 1.0);
}
