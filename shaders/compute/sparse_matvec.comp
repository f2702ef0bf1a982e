#version 450

layout(local_size_x = 64) in;

layout(binding = 0) readonly buffer RowStarts { uint rowStarts[]; };
layout(binding = 1) readonly buffer Columns { uint columns[]; };
layout(binding = 2) readonly buffer Entries { float entries[]; };
layout(binding = 3) readonly buffer Vectors { float vectors[]; };
layout(binding = 4) buffer Products { float products[]; };
layout(push_constant) uniform Params {
    uint rowCount;
    uint columnCount;
} params;

void main() {
    uint row = gl_GlobalInvocationID.x;
    uint batch = gl_WorkGroupID.y;
    float sum = 0.0;
    uint end = rowStarts[row + 1u];
    for (uint e = rowStarts[row]; e < end; e++) {
        sum += entries[e] * vectors[batch * params.columnCount + columns[e]];
    }
    products[batch * params.rowCount + row] = sum;
}
