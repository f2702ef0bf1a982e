#version 450

layout(local_size_x = 64) in;

layout(binding = 0) buffer Positions { vec4 positions[]; };
layout(binding = 1) buffer Velocities { vec4 velocities[]; };
layout(binding = 2) uniform Scene {
    vec4 attractors[4];
    vec4 gravity;
} scene;
layout(push_constant) uniform Params {
    float dt;
    float bounce;
} params;

uint hash(uint x) {
    x = (x ^ (x >> 16)) * 0x7feb352du;
    x = (x ^ (x >> 15)) * 0x846ca68bu;
    return x ^ (x >> 16);
}

void main() {
    uint i = gl_GlobalInvocationID.x;
    vec3 p = positions[i].xyz;
    vec3 v = velocities[i].xyz;
    float life = positions[i].w - params.dt;
    if (life <= 0.0) {
        vec4 random = unpackUnorm4x8(hash(i + 1u));
        float angle = (random.x - 0.5) * 6.2831853;
        p = vec3(0.0, 0.5, 0.0);
        v = vec3(cos(angle), 3.0 + random.y, sin(angle)) * (0.5 + random.z);
        life = 0.3 + random.w;
    } else {
        vec3 force = scene.gravity.xyz;
        for (int a = 0; a < 4; a++) {
            vec3 d = scene.attractors[a].xyz - p;
            force += scene.attractors[a].w * normalize(d) / (dot(d, d) + 0.5);
        }
        v += force * params.dt;
        p += v * params.dt;
        if (p.y < 0.0) {
            p.y = -p.y;
            v = reflect(v, vec3(0.0, 1.0, 0.0)) * params.bounce;
        }
    }
    positions[i] = vec4(p, life);
    velocities[i] = vec4(v, 0.0);
}
