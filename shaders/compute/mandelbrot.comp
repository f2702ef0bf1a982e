#version 450

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 0) buffer Steps { uint steps[]; };
layout(push_constant) uniform Params {
    vec2 corner;
    vec2 pitch;
} params;

void main() {
    uvec2 pixel = gl_GlobalInvocationID.xy;
    vec2 c = params.corner + vec2(pixel) * params.pitch;
    vec2 z = c;
    uint n = 0u;
    for (; n < 20u; n++) {
        if (dot(z, z) > 4.0) {
            break;
        }
        z = vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + c;
    }
    steps[pixel.y * 128u + pixel.x] = n;
}
