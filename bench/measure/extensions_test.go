package measure

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/internal/testenv"
)

// prependExtensions adds the version and the required extensions to a shader's text.
func prependExtensions(names, text string) string {
	preamble := "#version 460\n"
	for name := range strings.FieldsSeq(names) {
		preamble += "#extension GL_" + name + " : require\n"
	}
	return preamble + text
}

var extensionShaders = map[string]string{
	"per_vertex.frag": prependExtensions("EXT_fragment_shader_barycentric", `
layout(location = 0) in vec2 plain;
layout(location = 1) pervertexEXT in vec3 colour[];
layout(location = 2) flat in int which;
layout(location = 3) pervertexEXT in Corner { ivec2 id; float weights[2]; } corners[3];
layout(location = 0) out vec4 result;
void main() {
	result = vec4(colour[0] * gl_BaryCoordEXT.x + colour[1] * gl_BaryCoordEXT.y + colour[2] * gl_BaryCoordNoPerspEXT.z, plain.y);
	result.a += corners[which % 3].id.y + corners[1].weights[which & 1];
}`),
	"explicit_vertex.frag": prependExtensions("AMD_shader_explicit_vertex_parameter", `
layout(location = 0) __explicitInterpAMD in vec2 uv;
layout(location = 0) out vec4 result;
void main() { result = vec4(interpolateAtVertexAMD(uv, 1u) * gl_BaryCoordSmoothAMD, interpolateAtVertexAMD(uv, 2u) + gl_BaryCoordPullModelAMD.xz); }`),
	"sparse.frag": prependExtensions("ARB_sparse_texture2 ARB_sparse_texture_clamp EXT_nonuniform_qualifier", `
layout(binding = 0) uniform sampler2D pages[4];
layout(binding = 1) uniform sampler2DShadow shadow;
layout(binding = 2, rgba8) coherent uniform image2D image;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 result;
#define ADD(read, part) if (sparseTexelsResidentARB(read)) result += part; else result -= 9.0
void main() {
	vec4 t; float d;
	result = vec4(0);
	ADD(sparseTextureARB(pages[nonuniformEXT(int(uv.x * 3.9))], uv, t), t);
	ADD(sparseTextureClampARB(pages[1], uv, 1.0, t), t.y);
	if (gl_FragCoord.x > 5.0) { ADD(sparseTextureLodARB(pages[2], uv, 1.5, t), 1.0); }
	ADD(sparseTextureGradOffsetARB(pages[0], uv, uv, uv.yx, ivec2(1, -2), t), t.w);
	ADD(sparseTexelFetchARB(pages[3], ivec2(gl_FragCoord), 0, t), t);
	ADD(sparseTextureGatherARB(pages[0], uv, t, 1), t.x);
	ADD(sparseTextureGatherOffsetsARB(pages[0], uv, ivec2[](ivec2(1), ivec2(2), ivec2(-3), ivec2(12)), t), t);
	ADD(sparseTextureARB(shadow, uv.xyx, d), d);
	ADD(sparseImageLoadARB(image, ivec2(gl_FragCoord), t), t.z);
	ADD(sparseImageLoadARB(image, ivec2(gl_FragCoord.yx), t), 2.0);
}`),
	"bindless.frag": prependExtensions("EXT_nonuniform_qualifier", `
layout(binding = 0) uniform sampler3D volumes[];
layout(binding = 0) uniform samplerCube cubes[];
layout(location = 0) in vec3 at;
layout(location = 1) flat in int which;
layout(location = 0) out vec4 result;
void main() { result = texture(volumes[nonuniformEXT(which)], at) + texture(cubes[3], at); }`),
	"tree.comp": prependExtensions("", `
layout(local_size_x = 64) in;
struct Node { float weight; int left, right; };
layout(binding = 0) buffer T { Node nodes[]; };
layout(binding = 1) buffer B { float results[]; };
void main() {
	int stack[32], top = 0;
	for (stack[top++] = 0; top > 0;) {
		Node n = nodes[stack[--top]];
		if (n.left < 0) results[gl_GlobalInvocationID.x] += n.weight;
		else if (top < 30) { stack[top++] = n.left; stack[top++] = n.right; }
	}
}`),
	"float_image.comp": prependExtensions("EXT_shader_atomic_float2", `
layout(local_size_x = 32) in;
layout(binding = 0, r32f) uniform image2D depths;
void main() { imageAtomicMax(depths, ivec2(gl_LocalInvocationID.x / 2u, 0), float(gl_GlobalInvocationID.x) / 200.0); }`),
	"stencil.frag": prependExtensions("ARB_shader_stencil_export", `
layout(location = 0) out vec4 result;
void main() { result = gl_FragCoord; gl_FragStencilRefARB = int(gl_FragCoord.x); }`),
	"multisampled.frag": prependExtensions("", `
layout(binding = 0, rgba8) readonly uniform image2DMS image;
layout(location = 0) out vec4 result;
void main() { result = imageLoad(image, ivec2(gl_FragCoord), 0); }`),
	"clock.comp": prependExtensions("ARB_shader_clock EXT_shader_realtime_clock ARB_gpu_shader_int64", `
layout(local_size_x = 64) in;
layout(binding = 0) buffer B { uint results[]; };
void main() {
	uint64_t start = clockARB() + clockRealtimeEXT();
	results[gl_GlobalInvocationID.x] += 1u;
	if (results[0] == 12345u) results[1] = clock2x32ARB().x - uint(start >> 3);
}`),
	"wide_atomics.comp": prependExtensions("ARB_gpu_shader_int64 EXT_shader_atomic_int64", `
layout(local_size_x = 32) in;
layout(binding = 0) buffer A { uint64_t nearest; int64_t cells[]; };
layout(binding = 1) buffer B { int64_t results[]; };
void main() {
	uint i = gl_GlobalInvocationID.x;
	int64_t x = int64_t(i) * 0x123456789l - 0x500000000l;
	atomicMax(nearest, uint64_t(x));
	if (i % 3u != 0u) results[i] = atomicAdd(cells[i], x) + atomicMin(cells[i], -x) + atomicExchange(cells[i + (i & 1u) * 100000u], x);
	results[i] += atomicCompSwap(cells[i], x, x * 5l) + atomicAdd(cells[i], 1l);
}`),
	"quads.comp": prependExtensions("KHR_compute_shader_derivatives", `
layout(local_size_x = 6, local_size_y = 4, local_size_z = 2, derivative_group_quadsKHR) in;
layout(binding = 0) uniform sampler2D image;
layout(binding = 1) buffer B { vec4 results[]; };
void main() {
	vec2 at = vec2(gl_GlobalInvocationID) / 9.0;
	results[gl_LocalInvocationIndex + 48u * (gl_WorkGroupID.x + 2u * gl_WorkGroupID.y)] = texture(image, at) + dFdx(at.x * at.y) + textureQueryLod(image, at).y;
}`),
}

// int64ImageShader needs atomics that only RDNA2 has.
var int64ImageShader = prependExtensions("ARB_gpu_shader_int64 EXT_shader_image_int64", `
layout(local_size_x = 32) in;
layout(binding = 0, r64ui) uniform u64image2D depths;
layout(binding = 1, r64i) uniform i64image2D copy;
void main() {
	ivec2 at = ivec2(gl_LocalInvocationID.x, gl_WorkGroupID.x);
	uint64_t old = imageAtomicMax(depths, at, uint64_t(at.x) << 30) + imageAtomicCompSwap(depths, at, 1ul << 34, 7ul);
	imageStore(copy, at, i64vec4(old + imageLoad(depths, at).x) + imageLoad(copy, at).w);
}`)

func TestExtensionShadersValidate(t *testing.T) {
	testenv.RequireProgram(t, "glslang")
	dir := t.TempDir()
	for name, text := range extensionShaders {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	results := runPlan(t, newPlan(t, Request{Paths: []string{dir}, KeepDetail: true}))
	for _, r := range runPlan(t, newSourcePlan(t, "wide_image.comp", int64ImageShader)) {
		if strings.HasPrefix(r.Target, "gen12") {
			expectStatus(t, []bench.Result{r}, bench.Unsupported, "64-bit atomic")
		} else {
			results = append(results, r)
		}
	}
	expectStatus(t, results, bench.OK, "")
	expectDecodersAgree(t, results)
}

func TestGen12RejectsUnencodableSampling(t *testing.T) {
	for _, lookup := range []string{"textureClampARB(s, at.xyz, at.x, at.y)", "textureGradClampARB(s, at.xyz, at.xy, at.zw, at.y)", "textureOffset(s, at.xyz, ivec2(at))"} {
		for _, r := range runPlan(t, newSourcePlan(t, "lookup.frag", prependExtensions("ARB_sparse_texture_clamp EXT_texture_offset_non_const", `
layout(binding = 0) uniform sampler2DShadow s;
layout(location = 0) in vec4 at;
layout(location = 0) out float result;
void main() { result = `+lookup+"; }"))) {
			if expected := map[bool]bench.Status{true: bench.Unsupported, false: bench.OK}[strings.HasPrefix(r.Target, "gen12")]; r.Status != expected {
				t.Errorf("%s on %s is %s: %s", lookup, r.Target, r.Status, r.Reason)
			}
		}
	}
}

// The reference shares the front end, so only values worked out by hand can check these.
func TestLoweredExtensionsMeetExpectations(t *testing.T) {
	script := "#!amber\nSHADER compute s GLSL TARGET_ENV spv1.3\n" +
		prependExtensions("ARB_gpu_shader_int64 AMD_gcn_shader AMD_shader_ballot KHR_compute_shader_derivatives KHR_shader_subgroup_basic", `
layout(local_size_x = 4, local_size_y = 2, derivative_group_quadsKHR) in;
layout(binding = 0) buffer B { float rows[8][8]; };
void main() {
	uint i = gl_SubgroupInvocationID;
	vec3 direction = vec3[](vec3(4, 1, 2), vec3(-4, 1, 2), vec3(1, 4, 2), vec3(1, -4, 2), vec3(1, 2, 4), vec3(1, 2, -4))[i % 6u];
	rows[0][i] = cubeFaceIndexAMD(direction);
	rows[1][i] = cubeFaceCoordAMD(direction).x * 8.0;
	rows[2][i] = cubeFaceCoordAMD(direction).y * 8.0;
	if (i != 6u) rows[3][i] = swizzleInvocationsAMD(i + 10u, uvec4(2, 0, 0, 1));
	rows[4][i] = swizzleInvocationsMaskedAMD(i, uvec3(6, 0, 4));
	rows[5][i] = writeInvocationAMD(mbcntAMD(0x2dul), 50u, 2u);
	rows[6][i] = gl_LocalInvocationIndex;
	rows[7][i] = dFdxFine(float(gl_LocalInvocationID.x)) + 2.0 * dFdyFine(float(gl_LocalInvocationID.y));
}
END
BUFFER rows DATA_TYPE float SIZE 64 FILL -1
PIPELINE compute p
  ATTACH s
  BIND BUFFER rows AS storage DESCRIPTOR_SET 0 BINDING 0
END
RUN p 1 1 1
EXPECT rows IDX 0 EQ 0 1 2 3 4 5 0 1
EXPECT rows IDX 32 EQ 2 6 5 5 5 3 2 6
EXPECT rows IDX 64 EQ 3 3 6 2 2 2 3 3
EXPECT rows IDX 96 EQ 12 10 10 11 0 14 -1 15
EXPECT rows IDX 128 EQ 4 4 6 6 0 0 2 2
EXPECT rows IDX 160 EQ 0 1 50 2 3 3 4 4
EXPECT rows IDX 192 EQ 0 1 4 5 2 3 6 7
EXPECT rows IDX 224 EQ 3 3 3 3 3 3 3 3
`)
	expectStatus(t, runPlan(t, newSourcePlan(t, "expanded.amber", script)), bench.OK, "")
}
