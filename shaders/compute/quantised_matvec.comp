#version 450

layout(local_size_x = 64) in;

layout(binding = 0) readonly buffer Nibbles { uint nibbles[]; };
layout(binding = 1) readonly buffer Scales { uint scales[]; };
layout(binding = 2) readonly buffer Activations { vec4 activations[]; };
layout(binding = 3) buffer Outputs { float outputs[]; };
layout(push_constant) uniform Params {
    uint wordsPerRow;
} params;

vec4 decode(uint bits) {
    return vec4((uvec4(bits) >> uvec4(0u, 4u, 8u, 12u)) & 15u) - 8.0;
}

void main() {
    uint row = gl_GlobalInvocationID.x;
    float sum = 0.0;
    for (uint w = 0u; w < params.wordsPerRow; w++) {
        uint bits = nibbles[row * params.wordsPerRow + w];
        sum += dot(decode(bits), activations[2u * w]) +
               dot(decode(bits >> 16), activations[2u * w + 1u]);
    }
    vec2 scaleAndBias = unpackHalf2x16(scales[row]);
    float x = sum * scaleAndBias.x + scaleAndBias.y;
    outputs[row] = 0.5 * x * (1.0 + tanh(0.7978846 * (x + 0.044715 * x * x * x)));
}
