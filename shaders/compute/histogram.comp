#version 450

layout(local_size_x = 128) in;

layout(binding = 0) readonly buffer Pixels { uint pixels[]; };
layout(binding = 1) buffer Bins { uint bins[]; };
layout(push_constant) uniform Params {
    float minLog;
    float binsPerStop;
} params;

shared uint localBins[32];

uint binOf(vec3 rgb) {
    float luminance = dot(rgb, vec3(0.2126, 0.7152, 0.0722));
    if (luminance < 0.005) {
        return 0u;
    }
    return uint(clamp((log2(luminance) - params.minLog) * params.binsPerStop, 1.0, 31.0));
}

void main() {
    uint lane = gl_LocalInvocationIndex;
    if (lane < 32u) {
        localBins[lane] = 0u;
    }
    barrier();
    atomicAdd(localBins[binOf(unpackUnorm4x8(pixels[gl_GlobalInvocationID.x]).rgb)], 1u);
    barrier();
    if (lane < 32u && localBins[lane] != 0u) {
        atomicAdd(bins[lane], localBins[lane]);
    }
}
