#version 450

layout(local_size_x = 64) in;

layout(binding = 0) readonly buffer Keys { uint keys[]; };
layout(binding = 1) buffer Results { uint results[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    uint key = keys[i % 256u];
    uint n = 0u;
    while (true) {
        bool stop;
        bool probed = n < key;
        if (probed) {
            stop = keys[192u + (i + n) % 64u] > 13u;
        } else {
            results[i] += i;
        }
        n++;
        if (!probed) {
            break;
        }
        if (stop) {
            break;
        }
    }
    results[i] += n;
}
