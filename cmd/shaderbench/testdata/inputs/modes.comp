#version 450
layout(local_size_x = 8, local_size_y = 8) in;
layout(constant_id = 3) const bool isFancy = false;
layout(binding = 0, rgba16f) uniform image2D target;
layout(push_constant) uniform Params { uint count; uint mode; } params;
void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  vec4 v = imageLoad(target, pixel);
  for (uint i = 0; i < params.count; i++) v = fract(v * v.yzwx + 0.5);
  if (params.mode == 7u) for (uint i = 0; i < 20u; i++) v = sin(v) + atan(v.yzwx);
  if (isFancy) for (uint i = 0; i < 30u; i++) v = cos(v);
  // more
  imageStore(target, pixel, v);
}
