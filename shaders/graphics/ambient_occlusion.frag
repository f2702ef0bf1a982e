#version 450

layout(binding = 0) uniform sampler2D depths;
layout(binding = 1) uniform Scene {
    vec4 kernel[8];
} scene;

layout(location = 0) out vec4 colour;

void main() {
    vec2 uv = gl_FragCoord.xy / 32.0;
    float depth = texelFetch(depths, ivec2(gl_FragCoord.xy) / 2, 0).r;
    if (depth > 0.99) {
        discard;
    }
    float angle = mod(floor(gl_FragCoord.x) + 2.0 * floor(gl_FragCoord.y), 4.0) * 0.7;
    mat2 turn = mat2(cos(angle), sin(angle), -sin(angle), cos(angle));
    float occlusion = 0.0;
    for (int k = 0; k < 8; k++) {
        float gap =
            depth - scene.kernel[k].z - textureLod(depths, uv + turn * scene.kernel[k].xy, 0.0).r;
        if (gap > 0.0) {
            occlusion += min(6.0 * gap, 1.0);
        }
    }
    colour = vec4(vec3(1.0 - occlusion / 8.0), 1.0);
}
