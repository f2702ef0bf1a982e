#version 450

layout(local_size_x = 64) in;

layout(binding = 0) readonly buffer Keys { uint keys[]; };
layout(binding = 1) buffer Results { uint results[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    uint key = keys[i % 256u];
    uint n = 0u;
    bool found = false;
    while (true) {
        bool again = false;
        if (n < key) {
            if (keys[192u + (i + n) % 64u] != key) {
                again = true;
                n++;
            } else {
                found = true;
            }
        }
        if (!again) {
            break;
        }
    }
    if (found) {
        results[i] = keys[192u + n] + i;
    } else {
        results[i] = n;
    }
}
