#version 450

layout(local_size_x = 64) in;

layout(binding = 0) readonly buffer Samples { float samples[]; };
layout(binding = 1) readonly buffer Window { float window[]; };
layout(binding = 2) buffer Coefficients { float coefficients[]; };

void transform(inout float v[64], int first, int stride) {
    float sums[4];
    float differences[4];
    for (int k = 0; k < 4; k++) {
        float a = v[first + k * stride];
        float b = v[first + (7 - k) * stride];
        sums[k] = a + b;
        differences[k] = a - b;
    }
    vec4 s = vec4(sums[0], sums[1], sums[2], sums[3]);
    vec4 d = vec4(differences[0], differences[1], differences[2], differences[3]);
    vec4 even = s * mat4(0.3536, 0.3536, 0.3536, 0.3536, 0.4619, 0.1913, -0.1913, -0.4619, 0.3536,
                         -0.3536, -0.3536, 0.3536, 0.1913, -0.4619, 0.4619, -0.1913);
    vec4 odd = d * mat4(0.4904, 0.4157, 0.2778, 0.0975, 0.4157, -0.0975, -0.4904, -0.2778, 0.2778,
                        -0.4904, 0.0975, 0.4157, 0.0975, -0.2778, 0.4157, -0.4904);
    for (int k = 0; k < 4; k++) {
        v[first + 2 * k * stride] = even[k];
        v[first + (2 * k + 1) * stride] = odd[k];
    }
}

void main() {
    uint i = gl_GlobalInvocationID.x;
    float block[64];
    // Blocks overlap, each starting 15 samples after the one before.
    for (int n = 0; n < 64; n++) {
        block[n] = samples[15u * i + uint(n)] * window[n];
    }
    for (int row = 0; row < 8; row++) {
        transform(block, 8 * row, 1);
    }
    for (int column = 0; column < 8; column++) {
        transform(block, column, 8);
    }
    for (int n = 0; n < 64; n++) {
        coefficients[64u * i + uint(n)] = block[n];
    }
}
