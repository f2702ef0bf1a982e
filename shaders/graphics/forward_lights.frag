#version 450

layout(binding = 0) uniform Scene {
    mat4 viewProjection;
    mat4 model;
    vec4 eye;
    vec4 material;
} scene;
layout(binding = 1) readonly buffer Lights { vec4 lights[]; };
layout(binding = 2) uniform sampler2D albedo;

layout(location = 0) in vec3 world;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec4 colour;

const float PI = 3.14159265;

vec3 reflectance(vec3 n, vec3 v, vec3 l, vec3 base, float roughness, float metal) {
    vec3 h = normalize(v + l);
    float a2 = roughness * roughness * roughness * roughness;
    float nh = max(dot(n, h), 0.0);
    float nv = max(dot(n, v), 0.001);
    float nl = dot(n, l);
    float d = nh * nh * (a2 - 1.0) + 1.0;
    float k = 0.5 * roughness * roughness;
    vec3 f0 = mix(vec3(0.04), base, metal);
    vec3 fresnel = f0 + (1.0 - f0) * pow(max(1.0 - dot(h, v), 0.001), 5.0);
    float masking = 0.25 / (mix(nv, 1.0, k) * mix(nl, 1.0, k));
    return ((1.0 - fresnel) * (1.0 - metal) * base + fresnel * masking * a2 / (d * d)) * nl / PI;
}

void main() {
    vec3 base = texture(albedo, uv).rgb;
    vec3 n = normalize(normal);
    vec3 v = normalize(scene.eye.xyz - world);
    vec3 sum = 0.03 * base;
    for (int l = 0; l < lights.length(); l += 2) {
        vec3 toLight = lights[l].xyz - world;
        float reach = length(toLight) / lights[l].w;
        if (reach >= 1.0 || dot(n, toLight) <= 0.0) {
            continue;
        }
        sum += reflectance(n, v, normalize(toLight), base, scene.material.x, scene.material.y) *
               lights[l + 1].rgb * (1.0 - reach * reach);
    }
    colour = vec4(sqrt(sum / (1.0 + sum)), 1.0);
}
