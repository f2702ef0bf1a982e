#version 450

layout(binding = 0) uniform Scene {
    mat4 viewProjection;
    mat4 model;
    vec4 eye;
    vec4 material;
} scene;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 vertexNormal;
layout(location = 0) out vec3 world;
layout(location = 1) out vec3 normal;
layout(location = 2) out vec2 uv;

void main() {
    vec4 placed = scene.model * vec4(position, 1.0);
    world = placed.xyz;
    normal = mat3(scene.model) * vertexNormal;
    uv = position.xy * 0.5;
    gl_Position = scene.viewProjection * placed;
}
