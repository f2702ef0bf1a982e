#version 450

layout(binding = 0) uniform Scene {
    mat4 viewProjection;
    mat4 cascades[2];
    vec4 split;
} scene;

layout(location = 0) in vec3 position;
layout(location = 0) out vec3 world;

void main() {
    world = position;
    gl_Position = scene.viewProjection * vec4(position, 1.0);
}
