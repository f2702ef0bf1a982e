#version 450

layout(local_size_x = 64) in;

layout(binding = 0) readonly buffer Keys { uint keys[]; };
layout(binding = 1) buffer Results { uint results[]; };

layout(constant_id = 0) const uint LEVEL = 0u;
const bool STOP_WHEN_DONE = LEVEL * 3u != 1u;

void main() {
    uint i = gl_GlobalInvocationID.x;
    uint key = keys[i % 256u];
    uint sum = i;
    for (uint n = 0u;; n++) {
        bool stop = STOP_WHEN_DONE;
        if (n < key) {
            sum += keys[192u + n];
            stop = sum % 16u == 0u;
        }
        if (stop) {
            break;
        }
    }
    results[i] = sum;
}
