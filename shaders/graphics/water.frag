#version 450

layout(binding = 0) uniform Scene {
    mat4 viewProjection;
    vec4 waves[4];
    vec4 eye;
} scene;
layout(binding = 1) uniform sampler2D ripples;

layout(location = 0) in vec3 world;
layout(location = 1) in vec2 slope;
layout(location = 0) out vec4 colour;

void main() {
    float time = scene.eye.w;
    vec2 detail = texture(ripples, world.xy * 0.7 + time).xy +
                  texture(ripples, world.yx * 0.4 - time).xy - 1.0;
    vec3 n = normalize(vec3(0.5 * detail - slope, 1.0));
    vec3 view = normalize(world - scene.eye.xyz);
    float fresnel = 0.02 + 0.98 * pow(clamp(1.0 + dot(view, n), 0.001, 1.0), 5.0);
    vec3 sky = mix(vec3(0.8, 0.85, 0.9), vec3(0.2, 0.4, 0.8), abs(reflect(view, n).z));
    vec3 deep = exp(vec3(1.8, 0.7, 0.5) / refract(view, n, 0.75).z);
    colour = vec4(mix(deep, sky, fresnel), 1.0);
}
