#version 450

layout(local_size_x = 64) in;

layout(binding = 0) readonly buffer Scores { float scores[]; };
layout(binding = 1) buffer Weights { float weights[]; };
layout(push_constant) uniform Params {
    uint columns;
    uint firstVisible;
} params;

shared float scratch[64];

float combine(float value, bool largest) {
    uint lane = gl_LocalInvocationIndex;
    barrier();
    scratch[lane] = value;
    for (uint s = 32u; s > 0u; s >>= 1) {
        barrier();
        if (lane < s) {
            scratch[lane] =
                largest ? max(scratch[lane], scratch[lane + s]) : scratch[lane] + scratch[lane + s];
        }
    }
    barrier();
    return scratch[0];
}

void main() {
    uint lane = gl_LocalInvocationIndex;
    uint base = gl_WorkGroupID.x * params.columns;
    uint visible = min(params.firstVisible + gl_WorkGroupID.x, params.columns);
    float peak = -1e30;
    for (uint c = lane; c < visible; c += 64u) {
        peak = max(peak, scores[base + c]);
    }
    peak = combine(peak, true);
    float sum = 0.0;
    for (uint c = lane; c < visible; c += 64u) {
        sum += exp(scores[base + c] - peak);
    }
    sum = combine(sum, false);
    for (uint c = lane; c < params.columns; c += 64u) {
        weights[base + c] = c < visible ? exp(scores[base + c] - peak) / sum : 0.0;
    }
}
