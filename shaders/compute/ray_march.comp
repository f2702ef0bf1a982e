#version 450

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 0) buffer Shaded { vec2 shaded[]; };
layout(binding = 1) uniform Scene {
    vec4 eye;
    vec4 ball;
    vec4 light;
} scene;

float field(vec3 p) {
    vec3 q = abs(p + vec3(0.5, 0.0, 0.0)) - 0.5;
    float box = length(max(q, 0.0)) + min(max(q.x, max(q.y, q.z)), 0.0) - 0.1;
    float ball = distance(p, scene.ball.xyz) - scene.ball.w;
    float h = clamp(0.5 + (ball - box) / 0.6, 0.0, 1.0);
    return min(mix(ball, box, h) - 0.3 * h * (1.0 - h), p.y + 0.7);
}

void main() {
    uvec2 pixel = gl_GlobalInvocationID.xy;
    vec3 ray = normalize(vec3((vec2(pixel) - 19.5) / 35.0, 1.0));
    float t = 0.0;
    bool hit = false;
    for (int n = 0; n < 32 && t < 8.0; n++) {
        float d = field(scene.eye.xyz + ray * t);
        t += d;
        if (d < 0.01) {
            hit = true;
            break;
        }
    }
    vec2 result = vec2(0.3 + 0.3 * ray.y, 8.0);
    if (hit) {
        vec3 p = scene.eye.xyz + ray * t;
        vec2 e = vec2(0.02, 0.0);
        vec3 normal =
            normalize(vec3(field(p + e.xyy), field(p + e.yxy), field(p + e.yyx)) - field(p));
        result = vec2(max(dot(normal, scene.light.xyz), 0.05), t);
    }
    shaded[pixel.y * 40u + pixel.x] = result;
}
