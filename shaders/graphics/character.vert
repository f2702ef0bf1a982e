#version 450

layout(binding = 0) uniform Scene {
    mat4 viewProjection;
    mat4 joints[5];
    vec4 sun;
} scene;

layout(location = 0) in vec3 position;
layout(location = 1) in vec4 weights;
layout(location = 2) in uint jointIndices;
layout(location = 0) out vec3 normal;

void main() {
    mat4 skin = mat4(0.0);
    for (int k = 0; k < 4; k++) {
        if (weights[k] > 0.0) {
            skin += weights[k] * scene.joints[bitfieldExtract(jointIndices, 8 * k, 8)];
        }
    }
    normal = mat3(skin) * normalize(vec3(position.xy, 0.7));
    gl_Position = scene.viewProjection * (skin * vec4(position, 1.0));
}
