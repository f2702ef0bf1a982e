#version 450

layout(local_size_x = 64) in;

layout(binding = 0) readonly buffer Table { uint table[]; };
layout(binding = 1) readonly buffer Queries { uint queries[]; };
layout(binding = 2) buffer Positions { int positions[]; };

int find(uint key) {
    int low = 0;
    int high = table.length() - 1;
    while (low <= high) {
        int middle = (low + high) / 2;
        uint value = table[middle];
        if (value == key) {
            return middle;
        }
        if (value < key) {
            low = middle + 1;
        } else {
            high = middle - 1;
        }
    }
    return -low - 1;
}

void main() {
    uint i = gl_GlobalInvocationID.x;
    positions[i] = find(queries[i]);
}
