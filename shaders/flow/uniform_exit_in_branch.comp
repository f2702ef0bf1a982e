#version 450

layout(local_size_x = 64) in;

layout(binding = 0) readonly buffer Keys { uint keys[]; };
layout(binding = 1) buffer Results { uint results[]; };
layout(push_constant) uniform Params {
    uint enabled;
    uint budget;
} params;

void main() {
    uint i = gl_GlobalInvocationID.x;
    uint key = keys[i % 256u];
    if (key > 0u) {
        uint spent = 0u;
        if (params.enabled != 0u) {
            for (uint n = 192u; spent < params.budget; n++) {
                spent += keys[n];
            }
        }
        results[i] = spent * key + i;
    }
}
