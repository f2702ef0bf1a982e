#version 450
#extension GL_GOOGLE_include_directive : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Source { float source[]; };
layout(binding = 1) writeonly buffer Result { float result[]; };
const int taps = 2;
void main() {
  uint i = gl_GlobalInvocationID.x;
  float sum = 0;
  for (int n = 0; n < taps; n++) sum += source[i + n];
  // more
  result[i] = sum / taps;
}
