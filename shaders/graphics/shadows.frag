#version 450

layout(binding = 0) uniform Scene {
    mat4 viewProjection;
    mat4 cascades[2];
    vec4 split;
} scene;
layout(binding = 1) uniform sampler2D shadowMap;

layout(location = 0) in vec3 world;
layout(location = 0) out vec4 colour;

float visibility(vec3 at, vec2 offset) {
    return smoothstep(-0.2, 0.2, textureLod(shadowMap, at.xy + offset / 16.0, 0.0).r - at.z);
}

void main() {
    int cascade = world.y > scene.split.x ? 1 : 0;
    vec3 at = (scene.cascades[cascade] * vec4(world, 1.0)).xyz;
    float light = visibility(at, vec2(0.0));
    if (light > 0.0 && light < 1.0) {
        float blend = 4.0 * light * (1.0 - light);
        float sum = 0.0;
        for (int y = -1; y <= 1; y++) {
            for (int x = -1; x <= 1; x++) {
                sum += visibility(at, vec2(x, y));
            }
        }
        light = mix(light, sum / 9.0, blend);
    }
    colour = vec4(mix(vec3(0.1, 0.12, 0.2), vec3(1.0, 0.9, 0.7), light), 1.0);
}
