#version 450
layout(set = 0, binding = 1) uniform Params { int tapCount; vec2 step; uint mode; } params;
layout(set = 0, binding = 2) uniform sampler2D source;
layout(location = 1) in vec2 uv;
layout(location = 2) in float weight;
layout(location = 0) out vec4 color;
void main() {
  color = texture(source, uv);
  for (float x = 0.0; x < weight * 40.0; x += 1.0) color += sin(color * x);
  for (int i = 0; i < params.tapCount / 8; i++) color += textureLod(source, uv + params.step * i, 0);
  // more
}
