#version 450

layout(local_size_x = 64) in;

layout(binding = 0) readonly buffer Bounds { vec4 bounds[]; };
layout(binding = 1) readonly buffer Directions { vec4 directions[]; };
layout(binding = 2) buffer Nearest { uint nearest[]; };
layout(binding = 3) readonly buffer Origins { vec4 origins[]; };

const uint FIRST_LEAF = 32u;
const float MISS = 1e9;

float entry(uint node, vec3 origin, vec3 inverse) {
    vec3 a = (bounds[2u * node].xyz - origin) * inverse;
    vec3 b = (bounds[2u * node + 1u].xyz - origin) * inverse;
    vec3 low = min(a, b);
    vec3 high = max(a, b);
    float near = max(max(low.x, low.y), max(low.z, 0.0));
    return near <= min(min(high.x, high.y), high.z) ? near : MISS;
}

void main() {
    uint i = gl_GlobalInvocationID.x;
    uint view = gl_WorkGroupID.y;
    vec3 origin = origins[view].xyz;
    vec3 inverse = 1.0 / directions[i].xyz;
    uint stack[8];
    uint depth = 0u;
    stack[depth++] = 1u;
    float best = MISS;
    uint found = 0u;
    while (depth > 0u) {
        uint node = stack[--depth];
        float t = entry(node, origin, inverse);
        if (t >= best) {
            continue;
        }
        if (node >= FIRST_LEAF) {
            best = t;
            found = node;
        } else {
            stack[depth++] = 2u * node + 1u;
            stack[depth++] = 2u * node;
        }
    }
    nearest[view * uint(directions.length()) + i] = found;
}
