#version 450
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_EXT_shader_subgroup_extended_types_int64 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require

layout(local_size_x = 64) in;

layout(binding = 0) readonly buffer Sizes { uint sizes[]; };
layout(binding = 1) buffer Offsets { uvec2 offsets[]; };
layout(binding = 2) buffer Largest { uvec2 largest[]; };

shared uint64_t sums[16];
shared uint64_t peaks[16];

void main() {
    uint lane = gl_SubgroupID * gl_SubgroupSize + gl_SubgroupInvocationID;
    uint i = gl_WorkGroupID.x * gl_WorkGroupSize.x + lane;
    uint64_t size = uint64_t(sizes[i]) * 4099ul;
    uint64_t offset = subgroupExclusiveAdd(size);
    uint64_t peak = subgroupMax(size);
    if (gl_SubgroupInvocationID == gl_SubgroupSize - 1u) {
        sums[gl_SubgroupID] = offset + size;
        peaks[gl_SubgroupID] = peak;
    }
    barrier();
    for (uint s = 0u; s < gl_SubgroupID; s++) {
        offset += sums[s];
        peak = max(peak, peaks[s]);
    }
    offsets[i] = unpack32(offset);
    if (lane == 63u) {
        largest[gl_WorkGroupID.x] = unpack32(peak);
    }
}
