#version 450
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, rgba8) uniform readonly image2D source;
layout(binding = 1, rgba8) uniform writeonly image2D target;
void main() {
  ivec2 p = ivec2(gl_GlobalInvocationID.xy);
  // more
  vec4 sum = vec4(0);
  for (int n = 0; n < 9; n++) sum += imageLoad(source, p + ivec2(n % 3, n / 3));
  imageStore(target, p, sum / 9);
}
