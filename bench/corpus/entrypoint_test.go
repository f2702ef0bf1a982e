package corpus

import (
	"strings"
	"testing"

	"github.com/shaderbench/shaderbench/bench/config"
)

func TestStageIsInferredFromFileName(t *testing.T) {
	for stage, names := range map[string]string{
		"compute":  "blur.comp.hlsl blurCS.hlsl blur_cs.hlsl SSAOCS.hlsl raytraceCS_rtapi.hlsl cs_blur.hlsl CSBlur.hlsl blur.compute resolve_ms_cs.hlsl a.csh",
		"fragment": "blur_ps.hlsl blurPS.hlsl blur.ps.hlsl blur.fs PixelShader.hlsl blur-frag.slang blur.PSH",
		"vertex":   "skyVS.hlsl sky.vs.hlsl sky_vertex.wgsl VertexShader.hlsl",
		"task":     "objectAS.hlsl object_as.hlsl",
		"":         "maps.hlsl BIAS.hlsl copy_as_float.hlsl Common.hlsl shaders_ps/a.hlsl physics.slang compress.hlsl",
	} {
		for name := range strings.FieldsSeq(names) {
			if got := inferStageFromFileName(name); got != stage {
				t.Errorf("%s: got %q, expected %q", name, got, stage)
			}
		}
	}
}

func TestFindEntryPoints(t *testing.T) {
	const header = `struct In { float3 p : POSITION; };
struct Varyings { float4 p : SV_Position; float2 uv : TEXCOORD0; };
struct Targets { float4 a : SV_Target0; float4 b : SV_Target1; };
Varyings UnusedHelper(In i) { return (Varyings)0; }
#define KERNEL(name) \
	[numthreads(8, 8, 1)] void name(
#define THREADS [numthreads(8, 8, 1)]
`
	const stagesByMacro = "#ifdef VS\nVaryings main(In i) {}\n#else\nfloat4 main(Varyings v) : SV_Target {}\n#endif\n"
	for _, test := range []struct{ file, text, include, expected string }{
		{"a.hlsl", "[numthreads(8,1,1)]\nvoid Clear() {}\n[RootSignature(RS), NumThreads(N, 1, 1)] void Blur(uint i : SV_GroupIndex) { if (i) {} else if (!i) {} }", "", "Clear compute, Blur compute"},
		{"a.hlsl", "Varyings Skin(In i) {}\nTargets Fill(Varyings v) {}\nfloat4 Tint(Varyings v) : SV_TARGET0 {}", "", "Skin vertex, Fill fragment, Tint fragment"},
		{"a.hlsl", "void Quad(uint i : SV_VertexID, out float4 p : SV_Position) {}\nvoid ShadowPS(Varyings v) { clip(v.uv.x); }", "", "Quad vertex, ShadowPS fragment"},
		{"a.hlsl", "Varyings Transform(In i) {}\nVaryings VSMain(In i) { return Transform(i); }\nfloat3 GetNormalVS(Varyings v) {}", "", "VSMain vertex"},
		{"a.hlsl", "// [numthreads(1,1,1)] void Old() {}\n/* float4 PS() : SV_Target {} */\nfloat f(float x) { return x; }", "", ""},
		{"a.hlsl", "[numthreads(8,1,1)] bool IsVisible() {}\n[numthreads(8,1,1)] void main() {}", "", "main compute"},
		{"a.hlsl", "void Helper(uint i : SV_GroupIndex) {}\nTHREADS void Cull(uint i : SV_GroupIndex) {}", "", "Cull compute"},
		{"a.hlsl", "KERNEL(main) uint i : SV_GroupIndex) {}", "", "main compute"},
		{"a.hlsl", "[domain(\"tri\")] [patchconstantfunc(\"F\")] In Hull() {}\n[outputtopology(\"line\")] [numthreads(1,1,1)] void Lines() {}", "", "Hull tessellation-control, Lines mesh"},
		{"a.fx", "float4 Old(float2 uv : TEXCOORD) : COLOR0 {}\ntechnique T { pass P { PixelShader = compile ps_3_0 Old(); } }", "", "Old fragment"},
		{"resolve_ms.hlsl", "float4 main() : SV_Target {}", "", "main fragment"},
		{"cullAS.hlsl", "[numthreads(8,1,1)] void main() {}", "", "main task"},
		{"depth_ps.hlsl", "void Clip(Varyings v) {}", "", "Clip fragment"},
		{"objectPS_alpha.hlsl", "#define ALPHA", stagesByMacro, "main fragment"},
		{"objectVS.hlsl", "#define VS", stagesByMacro, "main vertex"},
		{"a.slang", "[shader(\"vertex\")] V vertexMain(I i) {}\n[shader(\"fragment\")]\nfloat4 fragmentMain(V v) {}\n[shader(\"miss\")] void m(inout P p) {}", "", "vertexMain vertex, fragmentMain fragment, m miss"},
		{"a.hlsl", "#define ALPHA", "Varyings VSMain(In i) {}\nfloat4 PSMain(Varyings v) : SV_Target {}", "VSMain vertex, PSMain fragment"},
		{"a_ps.hlsl", "", "float4 Quad() : SV_Position {}\nfloat4 Shade() : SV_Target {}\nTargets Fill() { Shade(); }", "Fill fragment"},
		{"a.hlsl", "", "float4 Quad() : SV_Position {}", "Quad vertex"},
		{"a.hlsl", "float4 Tint() : SV_Target {}", "float4 PSMain() : SV_Target {}", "Tint fragment"},
		{"a.hlsl", "", "float4 PSMain() : SV_Target {}\n[numthreads(8,1,1)] void main() {}", "main compute"},
		{"a.slang", "import b;", "[shader(\"compute\")] void k() {}", ""},
		{"a.wgsl", "fn f() {}\n@vertex fn v() {}\n// @fragment fn old() {}\n@compute\n@workgroup_size(8, 8)\nfn c() {}", "", "v vertex, c compute"},
	} {
		files := []sourceFile{{"/" + test.file, test.text}, {"/header", header}, {"/include", test.include}}
		var got []string
		for _, entry := range new(Corpus).findEntryPoints(languageBySuffix["."+strings.Split(test.file, ".")[1]], new(config.FrontEnd), files) {
			got = append(got, entry.name+" "+entry.stage)
		}
		if strings.Join(got, ", ") != test.expected {
			t.Errorf("%s: %q: got %q, expected %q", test.file, test.text, got, test.expected)
		}
	}
}

func TestSectionStageDoesNotOverrideAttribute(t *testing.T) {
	const kernel = "[numthreads(8,1,1)] void main() {}\n"
	for _, test := range []struct{ stage, entryPoints, text, expected string }{
		{"fragment", "", kernel, "main compute"},
		{"fragment", "main", kernel, "main compute"},
		{"fragment", "", "[numthreads(8,1,1)] void Blur() {}", "Blur compute"},
		{"fragment", "", kernel + "float4 Tint() : SV_Target {}", "Tint fragment"},
		{"fragment", "", "void main() {}", "main fragment"},
		{"fragment", "main", "#if PS\nfloat4 main() : SV_Target\n#else\n[numthreads(8,1,1)] void main()\n#endif\n{}", "main fragment"},
		{"task", "", kernel, "main task"},
	} {
		section := &config.FrontEnd{Stage: test.stage, EntryPoints: strings.Fields(test.entryPoints)}
		entries := new(Corpus).findEntryPoints(config.HLSL, section, []sourceFile{{"/a.hlsl", test.text}})
		if len(entries) != 1 || entries[0].name+" "+entries[0].stage != test.expected {
			t.Errorf("%+v: got %+v", test, entries)
		}
	}
}
