#version 450

layout(local_size_x = 64) in;

layout(binding = 0) readonly buffer Source { uint source[]; };
layout(binding = 1) buffer Blurred { vec4 blurred[]; };
layout(push_constant) uniform Params {
    int width;
} params;

layout(constant_id = 0) const int RADIUS = 2;
const float WEIGHTS[5] = float[](0.227027, 0.194595, 0.121622, 0.054054, 0.016216);
shared vec4 row[72];

void main() {
    int lane = int(gl_LocalInvocationID.x);
    int start = int(gl_WorkGroupID.x) * 64;
    int line = int(gl_WorkGroupID.y) * params.width;
    for (int x = lane; x < 64 + 2 * RADIUS; x += 64) {
        row[x] = unpackUnorm4x8(source[line + clamp(start + x - RADIUS, 0, params.width - 1)]);
    }
    barrier();
    vec4 sum = row[lane + RADIUS] * WEIGHTS[0];
    for (int d = 1; d <= RADIUS; d++) {
        sum += (row[lane + RADIUS - d] + row[lane + RADIUS + d]) * WEIGHTS[d];
    }
    blurred[line + start + lane] = sum;
}
