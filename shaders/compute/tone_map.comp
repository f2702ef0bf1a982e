#version 450

layout(local_size_x = 64) in;

layout(binding = 0) readonly buffer Radiance { vec4 radiance[]; };
layout(binding = 1) readonly buffer Curves { uint curves[]; };
layout(binding = 2) buffer Display { vec4 display[]; };
layout(push_constant) uniform Params {
    float exposureStep;
} params;

vec3 filmic(vec3 x) {
    return (x * (0.15 * x + 0.05) + 0.004) / (x * (0.15 * x + 0.5) + 0.06) - 0.0666;
}

void main() {
    uint i = gl_GlobalInvocationID.x;
    uint shot = gl_WorkGroupID.y;
    float exposure = params.exposureStep * float(shot + 1u);
    vec3 c = radiance[i].rgb * exposure;
    switch (curves[i / 16u]) {
    case 0u:
        c /= 1.0 + c;
        break;
    case 1u:
        c = c * (2.51 * c + 0.03) / (c * (2.43 * c + 0.59) + 0.14);
        break;
    case 2u:
        c = filmic(2.0 * c) / filmic(vec3(11.2));
        break;
    default:
        c = 1.0 - exp(-c);
    }
    c = clamp(c, 1e-6, 1.0);
    display[shot * uint(radiance.length()) + i] = vec4(
        mix(1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, 12.92 * c, lessThan(c, vec3(0.0031308))), 1.0);
}
