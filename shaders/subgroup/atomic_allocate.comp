#version 450

layout(local_size_x = 64) in;

layout(binding = 0) readonly buffer Keys { uint keys[]; };
layout(binding = 1) buffer Cursor { uint cursor[]; };
layout(binding = 2) buffer Heap { uint heap[]; };

void main() {
    uint size = keys[gl_GlobalInvocationID.x % 256u];
    if (size > 0u) {
        uint start = atomicAdd(cursor[0], size);
        for (uint cell = start; cell < start + size; cell++) {
            heap[cell] += cell + 1u;
        }
    }
}
