#version 450

layout(local_size_x = 64) in;

layout(binding = 0) readonly buffer Code { uint code[]; };
layout(binding = 1) readonly buffer EntryPoints { uint entryPoints[]; };
layout(binding = 2) buffer Answers { uint answers[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    uint stack[4] = uint[](i, 3u, 5u, 7u);
    uint top = 0u;
    uint value = i + 1u;
    uint pc = entryPoints[i];
    bool running = true;
    while (running && pc < uint(code.length())) {
        uint word = code[pc++];
        uint operand = word >> 3;
        switch (word & 7u) {
        case 0u:
            running = false;
            break;
        case 1u:
            top = (top + 1u) & 3u;
            stack[top] = value;
        // A push goes on to add its operand.
        case 2u:
            value += operand;
            break;
        case 3u:
            value *= stack[top] | 1u;
            top = (top - 1u) & 3u;
            break;
        case 4u:
            value = value / operand + value % 7u;
            break;
        case 5u:
            if ((value & 1u) == 0u) {
                continue;
            }
            pc += operand;
            break;
        default:
            value ^= value << operand;
        }
    }
    answers[i] = value + stack[top];
}
