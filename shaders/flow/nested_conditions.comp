#version 450

layout(local_size_x = 64) in;

layout(binding = 0) readonly buffer Keys { uint keys[]; };
layout(binding = 1) buffer Results { uint results[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    uint key = keys[i % 256u];
    uint cursor = i;
    uint rounds = 0u;
    bool searching = key > 0u;
    while (searching) {
        bool matched = false;
        for (uint n = 0u; n < 3u + key % 2u; n++) {
            uint item = keys[128u + cursor++ % 128u];
            if (item > 8u) {
                matched = true;
                break;
            }
            if (item == key) {
                break;
            }
        }
        rounds++;
        searching = matched && rounds < key;
    }
    results[i] = cursor * 16u + rounds;
}
