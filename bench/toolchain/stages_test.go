package toolchain_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/compare"
	"github.com/shaderbench/shaderbench/bench/config"
	"github.com/shaderbench/shaderbench/bench/corpus"
	"github.com/shaderbench/shaderbench/bench/measure"
	"github.com/shaderbench/shaderbench/bench/toolchain"
	"github.com/shaderbench/shaderbench/bench/toolchain/mesabin"
)

func openRADV(t *testing.T) toolchain.Toolchain {
	radv, err := toolchain.Open(t.Context(), "radv", "", map[string]config.Toolchain{"radv": newPeerSettings(t, "aco")})
	if err != nil {
		t.Fatal(err)
	}
	return radv
}

// requireKnownLayout skips a test that simulates a driver's code if the installed Mesa release does not allow that.
func requireKnownLayout(t *testing.T) {
	if _, err := mesabin.FindLayout(openRADV(t).Version()); err != nil {
		t.Skip(err)
	}
}

func expectStatus(t *testing.T, results []bench.Result, expected bench.Status) {
	t.Helper()
	for _, r := range results {
		if r.Status != expected {
			t.Errorf("%s on %s from %s is %s (%s), expected %s", r.Shader, r.Target, r.Toolchain, r.Status, r.Reason, expected)
		}
	}
}

// newerRADVTargets has one target of each generation after RDNA2.
var newerRADVTargets = []string{"rdna3-w64", "rdna4-w32"}

func measureFiles(t *testing.T, driverIndex int, files map[string]string, extraTargets ...string) []bench.Result {
	d := testDrivers[driverIndex]
	targets := append([]string{d.target}, extraTargets...)
	results := runRequest(t, newConfig(t, d.name, newPeerSettings(t, d.peerToolName)), measure.Request{Dir: writeTempFiles(t, files), Paths: []string{"."}, Targets: targets})
	if len(results) != len(files)*len(targets) {
		t.Fatalf("%d results for %d files and %d targets", len(results), len(files), len(targets))
	}
	return results
}

func TestGraphicsWorkloadsMeetExpectationsUnderRADV(t *testing.T) {
	requireKnownLayout(t)
	for target, env := range map[string]map[string]string{"rdna2-w32": nil, "rdna2-w64": {"RADV_DEBUG": "nongg"}} {
		settings := newPeerSettings(t, "aco")
		settings.Env = env
		expectStatus(t, runRequest(t, newConfig(t, "radv", settings), measure.Request{Paths: []string{builtinDir + "graphics"}, Targets: []string{target}}), bench.OK)
	}
}

func TestGraphicsWorkloadsMeetExpectationsUnderANV(t *testing.T) {
	requireKnownLayout(t)
	request := measure.Request{Paths: []string{builtinDir + "graphics"}, Targets: []string{"gen12-simd8", "gen12-simd16"}}
	expectStatus(t, runRequest(t, newConfig(t, "anv", newPeerSettings(t, "brw")), request), bench.OK)
}

func TestDriversRunImagesAndSamplers(t *testing.T) {
	requireKnownLayout(t)
	files := map[string]string{}
	for name, c := range map[string][2]string{
		"sample":         {"sampler2D t", "textureLod(t, v.xy, v.z)"},
		"cube-array":     {"samplerCubeArray t", "textureLod(t, v, 0) + textureSize(t, 1).xyzz"},
		"sizes":          {"sampler3D t", "vec4(textureSize(t, 1), textureQueryLevels(t))"},
		"layers":         {"sampler2DArray t", "textureGather(t, v.xyz, 1) + textureSize(t, 0).xyzz"},
		"separate":       {"texture2D t; layout(binding = 2) uniform sampler s[2]", "textureLod(sampler2D(t, s[1]), v.xy, 0)"},
		"bindless":       {"sampler2D t[]", "textureLod(t[nonuniformEXT(i % 5)], v.xy, 0)"},
		"texel-buffer":   {"samplerBuffer t", "texelFetch(t, i) + textureSize(t)"},
		"multisampled":   {"sampler2DMS t", "texelFetch(t, ivec2(i % 8, 1), 0) + textureSamples(t)"},
		"packed":         {"layout(r11f_g11f_b10f) readonly image2D t", "imageLoad(t, ivec2(i % 8, 2)) + imageSize(t).xyxy"},
		"gradients":      {"sampler3D t", "textureGrad(t, v.xyz, vec3(f16vec3(v.yzw)), vec3(f16vec3(v.wxy)))"},
		"repeated-store": {"layout(rgba32f) writeonly image2D t", "v; imageStore(t, ivec2(i & 7, i >> 3), vec4(v.xx, 0, v.x))"},
		"half":           {"sampler2D t", "vec4(f16vec4(texelFetch(t, ivec2(i16vec2(i & 7, 3)), 0)) * 2.0hf)"},
	} {
		files[name+".comp"] = fmt.Sprintf(`#version 450
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer B { vec4 values[]; };
layout(binding = 1) uniform %s;
void main() { int i = int(gl_GlobalInvocationID.x); vec4 v = values[i]; values[i] = %s; }`, c[0], c[1])
	}
	expectStatus(t, measureFiles(t, 0, files, newerRADVTargets...), bench.OK)
	expectStatus(t, measureFiles(t, 1, files), bench.OK)
}

func TestDriversRunFragmentInputsAndOutputs(t *testing.T) {
	requireKnownLayout(t)
	files := map[string]string{
		"builtins.vert": `#version 460
#extension GL_ARB_shader_viewport_layer_array : require
layout(location = 2, component = 1) in vec2 v; layout(location = 5) in ivec3 n; layout(location = 3) out vec3 o;
void main() {
	gl_Position = v.xyxy; gl_PointSize = v.y; gl_Layer = n.x & 3; gl_ViewportIndex = n.z & 3; gl_ClipDistance[0] = v.x;
	o = vec3(gl_VertexIndex, gl_InstanceIndex, gl_DrawID + gl_BaseInstance);
}`,
	}
	for name, body := range map[string]string{
		"position": "o = gl_FragCoord;",
		"builtins": "o = vec4(gl_FrontFacing, gl_PrimitiveID, gl_PointCoord) + v + n + gl_Layer;",
		"discard":  "if (v.x < 0.5) discard; o = dFdxFine(v);",
		"centroid": "o = v + interpolateAtCentroid(v).yzwx + gl_SampleMaskIn[0];",
		"depth":    "gl_FragDepth = v.y; o = v;",
		"stencil":  "gl_FragStencilRefARB = n & 7; o = v;",
		"scratch":  "vec4 a[200]; for (int i = 0; i < 200; i++) a[i] = v * i; o = a[int(abs(v.x) * 99) % 200];",
	} {
		files[name+".frag"] = `#version 450
#extension GL_ARB_shader_stencil_export : require
layout(location = 1) flat in int n; layout(location = 4) noperspective in vec4 v; layout(location = 2) out vec4 o;
void main() { ` + body + ` }`
	}
	expectStatus(t, measureFiles(t, 0, files, newerRADVTargets...), bench.OK)
	delete(files, "stencil.frag") // no SIMD16 message carries stencil
	expectStatus(t, measureFiles(t, 1, files, "gen12-simd8"), bench.OK)
}

func TestRADVKeepsSecondColorOfDualSourceBlending(t *testing.T) {
	requireKnownLayout(t)
	const source = `#version 450
layout(location = 0) in vec4 v; layout(location = 0) out vec4 first; layout(location = 0, index = 1) out vec4 second;
void main() { if (v.x < 0.25) discard; first = v; second = %s; }`
	results := measureFiles(t, 0, map[string]string{"short.frag": fmt.Sprintf(source, "v"), "long.frag": fmt.Sprintf(source, "sqrt(v * v + 1)")}, newerRADVTargets...)
	expectStatus(t, results, bench.OK)
	instructionCounts := map[[2]string]float64{}
	for _, r := range results {
		instructionCounts[[2]string{r.Shader, r.Target}] = r.Values[bench.Instructions]
	}
	for key, shortCount := range instructionCounts {
		if longCount := instructionCounts[[2]string{"long.frag", key[1]}]; key[0] == "short.frag" && longCount < shortCount+8 {
			t.Errorf("%s: the second colour's arithmetic changes the instruction count from %v to %v, expected 8 more", key[1], shortCount, longCount)
		}
	}
}

func TestOnlyANVRuns16BitVaryings(t *testing.T) {
	requireKnownLayout(t)
	const header = "#version 450\n#extension GL_EXT_shader_explicit_arithmetic_types : require\n#extension GL_EXT_shader_16bit_storage : require\n"
	files := map[string]string{
		"output.vert": header + "layout(location = 0) in vec4 v; layout(location = 0) out f16vec4 o; void main() { o = f16vec4(v); gl_Position = v; }",
		"input.frag":  header + "layout(location = 0) flat in f16vec4 v; layout(location = 0) out vec4 o; void main() { o = vec4(v); }",
		"smooth.frag": header + "layout(location = 0) in f16vec3 v; layout(location = 1) flat in i16vec2 n; layout(location = 0) out f16vec4 o; void main() { o = f16vec4(v * v, n.y); }",
	}
	expectStatus(t, measureFiles(t, 0, files, newerRADVTargets...), bench.Static)
	expectStatus(t, measureFiles(t, 1, files), bench.OK)
}

// stageTemplates holds a shader for each stage that needs a companion. Its result depends on inputs through %s.
var stageTemplates = map[string]string{
	"geom": `layout(lines) in; layout(points, max_vertices = 1) out; layout(location = 1) in Block { vec4 a; ivec4 b; } v[];
void main() { vec4 x = v[1].a + v[0].b; gl_Position = %s; EmitVertex(); }`,
	"tesc": `layout(vertices = 4) out; layout(location = 0) in vec4 v[]; layout(location = 2) out vec4 o[];
void main() { vec4 x = v[gl_InvocationID]; o[gl_InvocationID] = %s; gl_TessLevelOuter = float[](2, 2, 2, 2); }`,
	"tese": `layout(quads) in; layout(location = 0) in vec4 v[]; layout(location = 3) patch in vec4 p;
void main() { vec4 x = v[3] * gl_TessCoord.x + p; gl_Position = %s; }`,
	"task": `taskPayloadSharedEXT vec4 o; layout(push_constant) uniform P { vec4 x; };
void main() { o = %s; EmitMeshTasksEXT(1, 1, 1); }`,
	"mesh": `layout(points, max_vertices = 1, max_primitives = 1) out; layout(push_constant) uniform P { vec4 x; };
void main() { SetMeshOutputsEXT(1, 1); gl_MeshVerticesEXT[0].gl_Position = %s; gl_PrimitivePointIndicesEXT[0] = 0; }`,
	"comp": `layout(binding = 0) uniform accelerationStructureEXT scene; layout(binding = 1) buffer B { vec4 x; };
void main() { rayQueryEXT q; rayQueryInitializeEXT(q, scene, 0, 255, x.xyz, 0, x.wzy, 9); if (rayQueryProceedEXT(q)) x = %s; }`,
}

func TestCompanionStagesPreventDeadCodeElimination(t *testing.T) {
	files := map[string]string{}
	for stage, template := range stageTemplates {
		extension := map[string]string{"task": "GL_EXT_mesh_shader", "mesh": "GL_EXT_mesh_shader", "comp": "GL_EXT_ray_query"}[stage]
		if template = "\n" + template; extension != "" {
			template = "\n#extension " + extension + " : require" + template
		}
		files["short."+stage], files["long."+stage] = fmt.Sprintf("#version 460"+template, "x"), fmt.Sprintf("#version 460"+template, "sin(exp(cos(x)))")
	}
	for i, d := range testDrivers {
		instructionCounts := map[string]float64{}
		for _, r := range measureFiles(t, i, files) {
			isMissing := d.name == "anv" && (r.Stage == "task" || r.Stage == "mesh" || r.Stage == "compute")
			if isMissing && r.Status == bench.Unsupported && strings.Contains(r.Reason, "SPIR-V capability") {
				continue
			}
			expectStatus(t, []bench.Result{r}, map[bool]bench.Status{true: bench.Unsupported, false: bench.Static}[isMissing])
			instructionCounts[r.Shader] = r.Values[bench.Instructions]
		}
		for stage := range stageTemplates {
			if short, ok := instructionCounts["short."+stage]; ok && instructionCounts["long."+stage] < short+8 {
				t.Errorf("%s from %s has %v instructions, and %v with 12 more operations", stage, d.name, short, instructionCounts["long."+stage])
			}
		}
	}
}

func TestDriverLinksStagesOfOnePipeline(t *testing.T) {
	dir := writeTempFiles(t, map[string]string{
		"a.vert": "#version 450\nlayout(location = 0) in vec4 v; layout(location = 0) out vec4 o; void main() { gl_Position = v; o = sin(v); }",
		"b.frag": "#version 450\nlayout(location = 0) out vec4 o; void main() { o = vec4(1); }",
	})
	var c corpus.Corpus
	var pipeline toolchain.Pipeline
	items, err := c.FindItems(dir)
	for i := 0; i < len(items) && err == nil; i++ {
		var unit *corpus.Unit
		if unit, err = c.LoadItem(t.Context(), items[i]); err == nil {
			pipeline.Shaders = append(pipeline.Shaders, unit.Shaders...)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	radv := openRADV(t)
	compiler := radv.NewCompiler()
	defer compiler.Close()
	linked, err := compiler.Compile(t.Context(), pipeline, radv.Targets()[1], toolchain.Variant{})
	if err != nil {
		t.Fatal(err)
	}
	alone, err := toolchain.CompileShader(t.Context(), compiler, pipeline.Shaders[0], radv.Targets()[1], toolchain.Variant{})
	if err != nil || len(linked) != 2 || linked[0].Values[bench.Instructions] >= alone.Values[bench.Instructions] {
		t.Errorf("got %d binaries and the error %v; expected linking to remove the vertex shader's unused output", len(linked), err)
	}
}

func TestGPUFamilyComparisonIncludesOccupancy(t *testing.T) {
	var sets []*bench.Set
	for _, family := range []string{"navi21", "navi31"} {
		settings := newPeerSettings(t, "aco")
		settings.Family = family
		set, err := newPlan(t, newConfig(t, "radv", settings), measure.Request{Paths: []string{builtinDir + "graphics/sprites.amber"}, StaticOnly: true}).Run(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		sets = append(sets, set)
	}
	policy := compare.Policy{Budgets: []compare.Budget{{Match: "**", Min: map[string]float64{bench.Occupancy: 17}}}}
	report := compare.CompareSets(sets[0], sets[1], compare.Options{Policy: policy, SkipUnpairedConfigs: true})
	var pairs []string
	for _, table := range report.Tables {
		// A SIMD holds 16 waves of either size, so every shader is under the budget.
		if pairs = append(pairs, table.BaseConfig.Target, table.HeadConfig.Target); len(table.BudgetViolations) != len(table.Head.Rows) {
			t.Errorf("%s: %d budget violations in %d rows", table.HeadConfig.Target, len(table.BudgetViolations), len(table.Head.Rows))
		}
	}
	if got, expected := strings.Join(pairs, " "), "rdna2-w32 navi31-w32 rdna2-w64 navi31-w64"; got != expected {
		t.Errorf("got the pairs %q, expected %q", got, expected)
	}
}
