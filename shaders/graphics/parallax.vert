#version 450

layout(binding = 0) uniform Scene {
    mat4 viewProjection;
    vec4 eye;
    vec4 sun;
} scene;

layout(location = 0) in vec3 position;
layout(location = 1) in vec2 texcoord;
layout(location = 2) in vec4 tangent;
layout(location = 0) out vec2 uv;
layout(location = 1) out vec3 toEye;
layout(location = 2) out vec3 toSun;

void main() {
    vec3 t = normalize(tangent.xyz);
    vec3 n = normalize(cross(t, vec3(0.0, 1.0, 0.0)));
    mat3 toTangent = transpose(mat3(t, cross(n, t) * tangent.w, n));
    uv = texcoord;
    toEye = toTangent * (scene.eye.xyz - position);
    toSun = toTangent * scene.sun.xyz;
    gl_Position = scene.viewProjection * vec4(position, 1.0);
}
