#version 450
#extension GL_EXT_demote_to_helper_invocation : require

layout(binding = 0) readonly buffer Keys { uint keys[]; };
layout(binding = 1) buffer Counts { uint counts[]; };

layout(location = 0) out vec4 colour;

uint keyOfPixel() {
    uvec2 p = uvec2(gl_FragCoord.xy);
    return keys[p.y / 16u * 64u + p.y % 8u * 8u + p.x % 8u];
}

void main() {
    uint key = keyOfPixel();
    uint row = uint(gl_FragCoord.y);
    vec2 p = gl_FragCoord.xy / 16.0;
    if (key > 0u) {
        demote;
    }
    float slope = dFdxFine(p.x * p.x + float(key) * 0.01);
    atomicAdd(counts[row], 1u);
    uint weight = row * row + keys[192u + row] * 3u;
    atomicAdd(counts[(row + 1u) % 64u], weight);
    float curve = dFdyFine(slope * p.y * p.y);
    colour = vec4(2.0 * slope + 0.3, 4.0 * curve + 0.2, p.x * 0.5, 1.0);
}
