#version 450

layout(binding = 0) uniform Scene {
    mat4 viewProjection;
    vec4 waves[4];
    vec4 eye;
} scene;

layout(location = 0) in vec3 position;
layout(location = 0) out vec3 world;
layout(location = 1) out vec2 slope;

void main() {
    world = position;
    slope = vec2(0.0);
    for (int w = 0; w < 4; w++) {
        vec4 wave = scene.waves[w];
        float phase = dot(wave.xy, position.xy) + wave.w;
        world += wave.z * vec3(normalize(wave.xy) * cos(phase), sin(phase));
        slope += wave.xy * wave.z * cos(phase);
    }
    gl_Position = scene.viewProjection * vec4(world, 1.0);
}
