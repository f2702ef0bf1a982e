#version 450

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 0) readonly buffer Lhs { float lhs[]; };
layout(binding = 1) readonly buffer Rhs { float rhs[]; };
layout(binding = 2) buffer Product { float product[]; };
layout(push_constant) uniform Params {
    uint n;
} params;

shared float tileA[16][8];
shared float tileB[8][16];

void main() {
    uvec2 t = gl_LocalInvocationID.xy;
    uvec2 at = gl_WorkGroupID.xy * 16u + t;
    uint n = params.n;
    vec2 top = vec2(0.0);
    vec2 bottom = vec2(0.0);
    for (uint k0 = 0u; k0 < n; k0 += 8u) {
        for (uint h = 0u; h < 16u; h += 8u) {
            tileA[t.y + h][t.x] = lhs[(at.y + h) * n + k0 + t.x];
            tileB[t.y][t.x + h] = rhs[(k0 + t.y) * n + at.x + h];
        }
        barrier();
        for (uint k = 0u; k < 8u; k++) {
            vec2 b = vec2(tileB[k][t.x], tileB[k][t.x + 8u]);
            top += tileA[t.y][k] * b;
            bottom += tileA[t.y + 8u][k] * b;
        }
        barrier();
    }
    uint first = at.y * n + at.x;
    product[first] = top.x;
    product[first + 8u] = top.y;
    product[first + 8u * n] = bottom.x;
    product[first + 8u * n + 8u] = bottom.y;
}
