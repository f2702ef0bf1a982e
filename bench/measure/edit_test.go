package measure

import (
	"flag"
	"fmt"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/compare"
	"github.com/shaderbench/shaderbench/bench/config"
	"github.com/shaderbench/shaderbench/internal/testenv"
)

var editSeedCount = flag.Int("edit-seeds", 16, "the number of shaders that TestVerdictsSurviveRandomEdits edits")

// editedShader is a GLSL file that is measured without a workload.
type editedShader struct{ name, text string }

// generateShader writes a shader whose loops and branches depend on uniforms, buffers, textures and varyings.
func generateShader(r *rand.Rand) editedShader {
	statements := []string{
		"for (int i = 0; i < params.tapCount / 8; i++) v += textureLod(albedo, uv + params.offset * i, 0.0);",
		"for (float x = 0.0; x < params.radius * 20.0; x += 1.0) v = sin(v + x);",
		"for (uint i = 0u; i < items[index].lightCount; i += 4u) v = fract(v * v.yzwx + items[i].tint);",
		"if (params.quality == 3u) for (int i = 0; i < 20; i++) v = atan(v, v.wzyx);",
		"if (params.radius > 2.5) v = pow(abs(v), v.yzwx) * tan(v);",
		"if (texture(albedo, uv).a > 0.5) v = exp(v) * params.transform;",
		"if (params.transform[1].x < uv.y * 0.1) v = normalize(v + items[index].tint);",
	}
	r.Shuffle(len(statements), func(i, j int) { statements[i], statements[j] = statements[j], statements[i] })
	stage := [][4]string{
		{"comp", "layout(local_size_x = 64) in;\nlayout(binding = 3) buffer Results { vec4 results[]; };",
			"uint index = gl_GlobalInvocationID.x; if (index >= params.itemCount) return; vec2 uv = vec2(index) / 1024.0;", "results[index] = v;"},
		{"frag", "layout(location = 1) in vec2 coords;\nlayout(location = 2) flat in uint material;\nlayout(location = 0) out vec4 color;",
			"uint index = material; vec2 uv = coords;", "color = v;"},
		{"vert", "layout(location = 1) in vec2 coords;\nlayout(location = 2) in uint material;", "uint index = material; vec2 uv = coords;", "gl_Position = v;"},
	}[r.IntN(3)]
	return editedShader{"generated." + stage[0], fmt.Sprintf(`#version 450
struct Item { vec4 tint; uint lightCount; };
layout(binding = 0) uniform Params { int tapCount; vec2 offset; float radius; uint quality; uint itemCount; mat4 transform; } params;
layout(binding = 1) uniform sampler2D albedo;
layout(binding = 2) readonly buffer Items { Item items[]; };
%s
void main() { %s vec4 v = uv.xyxy;
%s
%s }`, stage[1], stage[2], strings.Join(statements[:2+r.IntN(4)], "\n"), stage[3])}
}

func selectBuiltinShader(t *testing.T, r *rand.Rand) editedShader {
	corpus := os.DirFS(filepath.Join("..", "..", "shaders"))
	names, err := fs.Glob(corpus, "[cg]*/*.[cfv][ore][mar][pgt]")
	if err != nil {
		t.Fatal(err)
	}
	name := names[r.IntN(len(names))]
	text, err := fs.ReadFile(corpus, name)
	if err != nil {
		t.Fatal(err)
	}
	return editedShader{path.Base(name), string(text)}
}

var (
	uniformBlockPattern   = regexp.MustCompile(`(uniform \w+ \{)([^}]*)\}`)
	bindingPattern        = regexp.MustCompile(`\((binding = )(\d)`)
	inputNamePattern      = regexp.MustCompile(`(?m)(?:^layout.*|^ +\w+) (\w{4,})(?:\[\w*\])?;`)
	workgroupUsagePattern = regexp.MustCompile(`gl_Local|gl_WorkGroup|gl_NumWork|[sS]ubgroup|shared|atomic`)
	commentPattern        = regexp.MustCompile(`//.*`)
)

// neutralEdits leave the work that a shader does the same.
var neutralEdits = []struct {
	name  string
	apply func(*editedShader, *rand.Rand)
}{
	{"reorder", func(s *editedShader, r *rand.Rand) {
		s.text = uniformBlockPattern.ReplaceAllStringFunc(commentPattern.ReplaceAllString(s.text, ""), func(block string) string {
			parts := uniformBlockPattern.FindStringSubmatch(block)
			members := strings.SplitAfter(parts[2], ";")
			r.Shuffle(len(members), func(i, j int) { members[i], members[j] = members[j], members[i] })
			return parts[1] + strings.Join(members, "") + "}"
		})
	}},
	{"rebind", func(s *editedShader, _ *rand.Rand) {
		s.text = bindingPattern.ReplaceAllString(s.text, "(${1}9 - $2")
	}},
	{"rename", func(s *editedShader, r *rand.Rand) {
		declarations := strings.ReplaceAll(s.text[:strings.Index(s.text, "void main")], "; ", ";\n ")
		for _, match := range inputNamePattern.FindAllStringSubmatch(strings.ReplaceAll(declarations, "{ ", "{\n "), -1) {
			if r.IntN(2) == 0 && !strings.Contains(s.text, match[1]+"(") && !strings.Contains(match[0], "return") {
				s.text = regexp.MustCompile(`\b`+match[1]+`\b`).ReplaceAllString(s.text, fmt.Sprint("renamed", r.Uint32()))
			}
		}
	}},
	{"move", func(s *editedShader, _ *rand.Rand) { s.name = "moved_" + s.name }},
	{"add unused inputs", func(s *editedShader, _ *rand.Rand) {
		s.text = uniformBlockPattern.ReplaceAllString(s.text, "$1 vec4 unusedMember; $2}")
		declaration := "layout(binding = 20) uniform sampler2D unusedTexture;\n"
		if path.Ext(s.name) != ".comp" {
			declaration += "layout(location = 20) in vec4 unusedVarying;\n"
		}
		s.text = strings.Replace(s.text, "void main", declaration+"void main", 1)
	}},
	{"resize the workgroup", func(s *editedShader, r *rand.Rand) {
		if !workgroupUsagePattern.MatchString(s.text) {
			s.text = strings.Replace(s.text, "(local_size_x = 64)", fmt.Sprintf("(local_size_x = %d)", []int{96, 128, 192, 256}[r.IntN(4)]), 1)
			s.text = strings.Replace(s.text, "(local_size_x = 8, local_size_y = 8)", "(local_size_x = 16, local_size_y = 16)", 1)
		}
	}},
}

// addInstructions makes every invocation execute at least instructionCount more instructions.
func (s *editedShader) addInstructions(instructionCount int) {
	const unrollCount = 8
	declaration, seed, result := "layout(location = 7) out float extra;", "gl_FragCoord.x", "extra"
	switch path.Ext(s.name) {
	case ".vert":
		declaration, seed = "layout(location = 15) out float extra;", "float(gl_VertexIndex)"
	case ".comp":
		declaration, seed, result = "layout(binding = 21) buffer Extra { float extra[]; };", "float(gl_GlobalInvocationID.x)", "extra[gl_GlobalInvocationID.x]"
	}
	s.text = strings.Replace(s.text, "void main", "void runOriginal", 1) + fmt.Sprintf("\n%s\nvoid main() { float w = %s; for (int k = 0; k < %d; k++) { %s } %s = w; runOriginal(); }",
		declaration, seed, instructionCount/unrollCount+1, strings.Repeat("w = fma(w, w, -0.75);", unrollCount), result)
}

func (s editedShader) measure(t *testing.T, target string) *bench.Set {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, s.name), []byte(s.text), 0o644); err != nil {
		t.Fatal(err)
	}
	set, err := Run(t.Context(), config.NewDefault(), Request{Dir: dir, Paths: []string{s.name}, Targets: []string{target}})
	if err != nil {
		t.Fatal(err)
	}
	if r := set.Tables[0].BuildResult(0); r.Values[bench.Cycles] == 0 {
		t.Fatalf("%s is %s (%s):\n%s", r.Key, r.Status, r.Reason, s.text)
	}
	return set
}

func TestVerdictsSurviveRandomEdits(t *testing.T) {
	testenv.RequireProgram(t, "glslang")
	t.Setenv("SHADERBENCH_CACHE", "")
	for seed := range *editSeedCount {
		r := rand.New(rand.NewPCG(uint64(seed), 0))
		original := generateShader(r)
		if seed%2 == 1 {
			original = selectBuiltinShader(t, r)
		}
		t.Run(fmt.Sprint(seed, "_", original.name), func(t *testing.T) { checkRandomEdits(t, r, original) })
	}
}

func checkRandomEdits(t *testing.T, r *rand.Rand, original editedShader) {
	target, waveWidth, instructionsPerCycle := "rdna2-w32", 32, 2.0
	if r.IntN(4) == 0 {
		target, waveWidth, instructionsPerCycle = "gen12-simd16", 16, 8
	}
	baseSet, edited := original.measure(t, target), original
	var editNames []string
	for _, edit := range neutralEdits {
		if r.IntN(3) > 0 {
			edit.apply(&edited, r)
			editNames = append(editNames, edit.name)
		}
	}
	base := baseSet.Tables[0].BuildResult(0)
	compareWithBase := func(s editedShader) (head bench.Result, cycles compare.Change, isRegression bool) {
		headSet := s.measure(t, target)
		report := compare.CompareSets(baseSet, headSet, compare.Options{RenamedFiles: map[string]string{original.name: s.name}})
		cycles, _ = report.Tables[0].CompareShader(bench.Cycles, compare.RowPair{})
		if head = headSet.Tables[0].BuildResult(0); !cycles.Cause.IsComparable() {
			t.Errorf("after %q, cycles are not compared: runs %s and %s", editNames, base.InputRuns, head.InputRuns)
		}
		return head, cycles, report.FailsGate()
	}
	waveCount := float64(base.InputRuns.Parse()[0].InvocationCount / waveWidth)
	instructionsPerWave := base.Values[bench.ExecutedInstructions] / waveCount

	head, cycles, isRegression := compareWithBase(edited)
	// Other offsets and bindings change the few instructions that load descriptors and uniforms.
	const maxExtraInstructions, maxExtraFraction = 8, 0.05
	if difference := math.Abs(head.Values[bench.ExecutedInstructions]/waveCount - instructionsPerWave); difference > maxExtraInstructions+maxExtraFraction*instructionsPerWave {
		t.Errorf("%q changed the %.0f instructions of a wave by %.0f: runs %s and %s", editNames, instructionsPerWave, difference, base.InputRuns, head.InputRuns)
	}
	isSameCode := base.CodeHash == head.CodeHash && !slices.Contains(editNames, "resize the workgroup")
	isSlower := head.Values[bench.Cycles] > base.Values[bench.Cycles] || head.Values[bench.Occupancy] < base.Values[bench.Occupancy]
	if isSameCode && cycles.Base != cycles.Head || isRegression && !isSlower {
		t.Errorf("%q changed cycles from %v to %v: runs %s and %s", editNames, cycles.Base, cycles.Head, base.InputRuns, head.InputRuns)
	}
	if isRegression {
		t.Logf("%q gave slower code: %s, occupancy %v to %v", editNames, cycles.FormatPercent(), base.Values[bench.Occupancy], head.Values[bench.Occupancy])
	}

	if r.IntN(3) == 0 {
		edited, editNames = original, nil
	}
	addedCount := instructionsPerWave / 5
	if base.Bottleneck != bench.VectorALU {
		// Arithmetic is free while another unit is the bottleneck, so it must take a fifth longer than that unit does.
		addedCount = max(addedCount, 1.2*base.Values[bench.Cycles]*instructionsPerCycle/waveCount)
	}
	edited.addInstructions(int(addedCount))
	if head, cycles, isRegression := compareWithBase(edited); !isRegression {
		t.Errorf("a fifth more work with %q passed, at %s: runs %s and %s", editNames, cycles.FormatPercent(), base.InputRuns, head.InputRuns)
	}
}
