#version 450

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 0) readonly buffer Depths { float depths[]; };
layout(binding = 1) readonly buffer Lights { vec4 lights[]; };
layout(binding = 2) buffer TileMasks { uint tileMasks[]; };

shared uint nearBits;
shared uint farBits;
shared uint mask[3];

void main() {
    uint lane = gl_LocalInvocationIndex;
    if (lane == 0u) {
        nearBits = 0x7f7fffffu;
        farBits = 0u;
    }
    if (lane < 3u) {
        mask[lane] = 0u;
    }
    barrier();
    // Positive floats order as their bits do.
    uint depth = floatBitsToUint(depths[gl_GlobalInvocationID.y * 128u + gl_GlobalInvocationID.x]);
    atomicMin(nearBits, depth);
    atomicMax(farBits, depth);
    barrier();
    vec3 low = vec3(gl_WorkGroupID.xy * 8u, uintBitsToFloat(nearBits));
    vec3 high = vec3(low.xy + 8.0, uintBitsToFloat(farBits));
    for (uint l = lane; l < uint(lights.length()); l += 64u) {
        vec4 light = lights[l];
        vec3 gap = light.xyz - clamp(light.xyz, low, high);
        if (dot(gap, gap) < light.w * light.w) {
            atomicOr(mask[l / 32u], 1u << (l % 32u));
        }
    }
    barrier();
    if (lane < 3u) {
        tileMasks[(gl_WorkGroupID.y * 16u + gl_WorkGroupID.x) * 3u + lane] = mask[lane];
    }
}
