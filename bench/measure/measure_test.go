package measure

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/config"
	"github.com/shaderbench/shaderbench/bench/corpus"
	"github.com/shaderbench/shaderbench/bench/toolchain"
	"github.com/shaderbench/shaderbench/compiler/option"
	"github.com/shaderbench/shaderbench/internal/testenv"
)

// newPlan turns on the compiler's verifiers, except in benchmarks.
func newPlan(t testing.TB, request Request) *Plan {
	t.Helper()
	if _, chosen := os.LookupEnv("SHADERBENCH_CACHE"); !chosen {
		t.Setenv("SHADERBENCH_CACHE", t.TempDir())
	}
	_, isBenchmark := t.(*testing.B)
	request.Verify = !isBenchmark
	plan, err := NewPlan(t.Context(), config.NewDefault(), request)
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

func runPlan(t testing.TB, plan *Plan) []bench.Result {
	t.Helper()
	set, err := plan.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if err := set.Validate(); err != nil {
		t.Error(err)
	}
	var results []bench.Result
	for _, table := range set.Tables {
		for i := range table.Rows {
			results = append(results, table.BuildResult(i))
		}
	}
	return results
}

// newSourcePlan plans to measure one file that needs glslang.
func newSourcePlan(t testing.TB, name, text string) *Plan {
	t.Helper()
	testenv.RequireProgram(t, "glslang")
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return newPlan(t, Request{Dir: dir, Paths: []string{name}})
}

func expectStatus(t *testing.T, results []bench.Result, status bench.Status, reason string) {
	t.Helper()
	for _, r := range results {
		if r.Status != status || !strings.Contains(r.Reason, reason) {
			t.Errorf("%s on %s is %s (%s), expected %s (%s)", r.Key, r.Config, r.Status, r.Reason, status, reason)
		}
	}
}

func TestBuiltinCorpusIsValidAndDeterministic(t *testing.T) {
	first, second := runPlan(t, newPlan(t, Request{})), runPlan(t, newPlan(t, Request{WorkerCount: 3}))
	expectStatus(t, first, bench.OK, "")
	for i, a := range first {
		if b := second[i]; a.Row != b.Row || a.Values[bench.Cycles] != b.Values[bench.Cycles] {
			t.Errorf("measured %+v and then %+v", a, b)
		}
	}
}

func TestPooledSimulatorsMatchNewSimulators(t *testing.T) {
	plan := newPlan(t, Request{WorkerCount: 1, KeepDetail: true})
	reused := map[[2]string]bench.Result{}
	for _, r := range runPlan(t, plan) {
		reused[[2]string{r.Shader, r.Target}] = r
	}
	for items := range slices.Chunk(plan.Items, 1) {
		plan.Items = items
		for _, a := range runPlan(t, plan) {
			if b := reused[[2]string{a.Shader, a.Target}]; a.Status != b.Status || !slices.Equal(a.Detail.Profile, b.Detail.Profile) {
				t.Errorf("%s on %s: a new simulator gives %v, and a reused one %v", a.Shader, a.Target, a.Values, b.Values)
			}
		}
	}
}

func TestEveryVariantIsValidAndChangesCode(t *testing.T) {
	results := runPlan(t, newPlan(t, Request{Variants: []string{bench.MatchAll}}))
	expectStatus(t, results, bench.OK, "")
	code := map[string][]bench.Hash{}
	for _, r := range results {
		code[r.Variant] = append(code[r.Variant], r.CodeHash)
	}
	for _, pass := range option.Passes {
		code[pass.Variant(pass.Default)] = code[bench.DefaultVariant]
		for i, a := range pass.Values {
			for _, b := range pass.Values[:i] {
				if x, y := code[pass.Variant(a)], code[pass.Variant(b)]; len(x) != len(y) || slices.Equal(x, y) {
					t.Errorf("no built-in shader distinguishes %s=%s from %s", pass.Name, a, b)
				}
			}
		}
	}
}

// faultInjector wraps the built-in toolchain, and calls injectFault on each binary.
type faultInjector struct {
	toolchain.Toolchain
	toolchain.Compiler
	toolchain.RelaxationCapturer
	injectFault func(context.Context, *corpus.Shader, *toolchain.Binary)
}

func (t faultInjector) NewCompiler() toolchain.Compiler {
	t.Compiler = t.Toolchain.NewCompiler()
	t.RelaxationCapturer = t.Compiler.(toolchain.RelaxationCapturer)
	return t
}

func (t faultInjector) Compile(ctx context.Context, p toolchain.Pipeline, target toolchain.Target, v toolchain.Variant) ([]*toolchain.Binary, error) {
	binaries, err := t.Compiler.Compile(ctx, p, target, v)
	for i, binary := range binaries {
		t.injectFault(ctx, p.Shaders[i], binary)
	}
	return binaries, err
}

func buildScript(body, expect string) string {
	return `#!amber
SHADER compute s GLSL
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer B { uint n; uint v[]; };
void main() { uint i = gl_GlobalInvocationID.x; ` + body + ` }
END
BUFFER b DATA_TYPE uint32 SIZE 129 SERIES_FROM 0 INC_BY 1
PIPELINE compute p
  ATTACH s
  BIND BUFFER b AS storage DESCRIPTOR_SET 0 BINDING 0
END
RUN p 2 1 1
` + expect
}

func TestInjectedMiscompileGetsWrongStatus(t *testing.T) {
	for expect, reason := range map[string]string{
		"":                            "buffer b, offset 4: got 305419896 (0x12345678), but the reference has 305419897",
		"EXPECT b IDX 4 EQ 305419897": "line 14: EXPECT failed: buffer b, offset 4: got 305419896",
	} {
		plan := newSourcePlan(t, "x.amber", buildScript("v[i] += 0x12345678;", expect))
		expectStatus(t, runPlan(t, plan), bench.OK, "")
		plan.Toolchain = faultInjector{Toolchain: plan.Toolchain, injectFault: func(_ context.Context, _ *corpus.Shader, b *toolchain.Binary) {
			b.Code = bytes.ReplaceAll(b.Code, []byte{0x78, 0x56, 0x34, 0x12}, []byte{0x77, 0x56, 0x34, 0x12})
		}}
		results := runPlan(t, plan)
		expectStatus(t, results, bench.Wrong, reason)
		if _, ok := results[0].Values[bench.Cycles]; ok {
			t.Error("wrong code has cycles")
		}
	}
}

func TestWorkloadsGetExpectedStatus(t *testing.T) {
	const fused = "float x = float(v[i]) * 0.1; v[i] = floatBitsToUint(x * x + 0.3 / (x + 7.0));"
	for name, c := range map[string]struct {
		file, text string
		status     bench.Status
		reason     string
	}{
		"relaxed floats":   {"x.amber", buildScript(fused, ""), bench.OK, ""},
		"bad expectation":  {"x.amber", buildScript("v[i] = 1;", "EXPECT b IDX 4 EQ 2"), bench.Wrong, "the reference fails too"},
		"subgroup size":    {"x.amber", strings.Replace(buildScript("", ""), "ATTACH s", "ATTACH s\nSUBGROUP s\nREQUIRED_SIZE 4\nEND", 1), bench.Unsupported, "subgroups of 4"},
		"multisampling":    {"x.amber", buildScript("", "BUFFER m FORMAT R8_UNORM SAMPLES 4"), bench.Unsupported, "multisampling"},
		"never run":        {"x.amber", "#!amber\nSHADER vertex v PASSTHROUGH", bench.Static, "does not run"},
		"malformed module": {"x.spv", "\x03\x02\x23\x07", bench.Failed, ""},
		"other stage":      {"x.geom", "#version 450\nlayout(points) in; layout(points, max_vertices = 1) out; void main() {}", bench.Unsupported, "geometry"},
		"endless loop": {"x.comp", "#version 450\nlayout(binding = 0) buffer B { uint n; };\nvoid main() { while (n != 1000000u) n &= 1023u; }",
			bench.Static, "out of steps"},
	} {
		t.Run(name, func(t *testing.T) { expectStatus(t, runPlan(t, newSourcePlan(t, c.file, c.text)), c.status, c.reason) })
	}
}

func TestBareShadersRunOnGeneratedInputs(t *testing.T) {
	for name, text := range map[string]string{
		"x.comp": `#extension GL_EXT_buffer_reference : require
layout(local_size_x = 32) in;
layout(buffer_reference) buffer Floats { float v[]; };
layout(push_constant) uniform P { Floats from, to; uint count; };
void main() { uint i = gl_GlobalInvocationID.x; if (i < count) { if (from.v[i] > 0.5) to.v[i] = 1; else to.v[i + 999] = 2; } }`,
		"tiles.comp": `layout(local_size_x = 64) in; layout(binding = 0) buffer B { uint count; float v[]; };
void main() { uint i = gl_GlobalInvocationID.x; float x = v[i];
for (uint tile = 0; tile < count / 128; tile++) x = pow(sin(x) + v[i + 999], cos(x)) * atan(x, v[i + 2000]);
v[i] = x + 1; }`,
		"x.frag": `layout(location = 0) in vec3 uv; layout(location = 0) out vec4 color; layout(binding = 0) uniform samplerCube sky;
void main() { color = texture(sky, uv) + dFdx(uv.x); if (color.a < 0.5) discard; }`,
		"x.vert": `layout(location = 0) in vec4 at; layout(location = 3) in ivec2 bone; layout(location = 1) out vec2 uv;
layout(binding = 0) uniform U { mat4 bones[8]; };
void main() { gl_Position = bones[bone.y] * at; uv = at.xy; }`,
	} {
		results := runPlan(t, newSourcePlan(t, name, "#version 450\n"+text))
		expectStatus(t, results, bench.OK, "")
		for _, r := range results {
			if !r.HasGeneratedInputs || r.Values[bench.Cycles] == 0 || r.Values[bench.Coverage] < 75 || r.WorkloadHash != results[0].WorkloadHash {
				t.Errorf("%s: got %+v", name, r)
			}
		}
	}
}

func TestPanicOrTimeoutFailsOneShader(t *testing.T) {
	release := make(chan struct{})
	defer close(release)
	for reason, fault := range map[string]func(){
		"internal error in measure.Test": func() { panic("injected") },
		"timed out after 1s":             func() { <-release },
	} {
		plan := newPlan(t, Request{WorkerCount: 1, StaticOnly: true, Targets: []string{"rdna2-w32"}})
		plan.Items, plan.timeout = plan.Items[:3], time.Second
		plan.Toolchain = faultInjector{Toolchain: plan.Toolchain, injectFault: func(_ context.Context, s *corpus.Shader, _ *toolchain.Binary) {
			if strings.HasPrefix(s.Shader, plan.Items[0].Name) {
				fault()
			}
		}}
		results := runPlan(t, plan)
		expectStatus(t, results[:1], bench.Failed, reason)
		expectStatus(t, results[len(results)-2:], bench.Static, "")
	}
}

func TestShardsPartitionTheCorpus(t *testing.T) {
	var names []string
	for i := range 3 {
		for _, item := range newPlan(t, Request{Shard: bench.Shard{Index: i + 1, Count: 3}}).Items {
			names = append(names, item.Name)
		}
	}
	slices.Sort(names)
	if all := len(newPlan(t, Request{}).Items); len(names) != all || len(slices.Compact(names)) != all {
		t.Errorf("the shards hold %d items of %d", len(names), all)
	}
}
