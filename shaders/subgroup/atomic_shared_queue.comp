#version 450

layout(local_size_x = 64) in;

layout(binding = 0) readonly buffer Keys { uint keys[]; };
layout(binding = 1) buffer Results { uint results[]; };

shared uint queue[64];
shared uint queued;
shared uint checksum;

void main() {
    uint i = gl_GlobalInvocationID.x;
    uint key = keys[i % 256u];
    uint lane = gl_LocalInvocationIndex;
    if (lane == 0u) {
        queued = 0u;
        checksum = 0u;
    }
    barrier();
    if (key > 0u) {
        queue[atomicAdd(queued, 1u)] = key * i;
    }
    barrier();
    if (lane < queued) {
        atomicAdd(checksum, queue[lane] * queue[lane]);
    }
    barrier();
    results[i] = checksum + queued + lane;
}
