#version 450

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 0) readonly buffer Depths { float depths[]; };
layout(binding = 1) buffer Smoothed { float smoothed[]; };
layout(push_constant) uniform Params {
    ivec2 size;
    int radius;
} params;

void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy);
    float centre = depths[p.y * params.size.x + p.x];
    float sum = 0.0;
    float total = 0.0;
    for (int y = -params.radius; y <= params.radius; y++) {
        for (int x = -params.radius; x <= params.radius; x++) {
            ivec2 q = p + ivec2(x, y);
            if (any(lessThan(q, ivec2(0))) || any(greaterThanEqual(q, params.size))) {
                continue;
            }
            float d = depths[q.y * params.size.x + q.x];
            float weight = exp(-0.2 * float(x * x + y * y) - 8.0 * (d - centre) * (d - centre));
            sum += d * weight;
            total += weight;
        }
    }
    smoothed[p.y * params.size.x + p.x] = sum / total;
}
