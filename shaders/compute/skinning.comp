#version 450

layout(local_size_x = 64) in;

layout(binding = 0) readonly buffer Positions { vec4 positions[]; };
layout(binding = 1) readonly buffer Influences { uvec2 influences[]; };
layout(binding = 2) readonly buffer Joints { mat4 joints[]; };
layout(binding = 3) buffer Skinned { vec4 skinned[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    uint character = gl_WorkGroupID.y;
    uint pose = character % 4u * 8u;
    uvec2 influence = influences[i];
    vec4 weights = unpackUnorm4x8(influence.y);
    mat4 blend = mat4(0.0);
    for (int k = 0; k < 4; k++) {
        if (weights[k] > 0.0) {
            blend += joints[pose + bitfieldExtract(influence.x, 8 * k, 8)] * weights[k];
        }
    }
    skinned[character * uint(positions.length()) + i] = blend * positions[i];
}
