#version 450

layout(binding = 0) uniform sampler2D density;
layout(push_constant) uniform Params {
    vec4 fog;
    vec4 march;
} params;

layout(location = 0) out vec4 colour;

void main() {
    vec3 ray = normalize(vec3(gl_FragCoord.xy / 24.0 - 0.5, 1.0));
    vec3 light = vec3(0.0);
    float clear = 1.0;
    for (int n = 1; n <= 12; n++) {
        vec3 p = ray * params.march.x * float(n);
        vec2 noise = textureLod(density, p.xy + 0.3 * p.z, 0.0).rg;
        float thickness = mix(noise.x, noise.y, p.z * 0.5) - params.march.y;
        if (thickness <= 0.0) {
            continue;
        }
        float absorbed = 1.0 - exp(-thickness * params.fog.w);
        light += clear * absorbed * params.fog.rgb * (1.0 - 0.5 * p.y);
        clear *= 1.0 - absorbed;
        if (clear < 0.01) {
            break;
        }
    }
    colour = vec4(light + clear * vec3(0.1, 0.2, 0.5), 1.0);
}
