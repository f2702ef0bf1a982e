package measure

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/internal/testenv"
)

const float16Shader = `#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Floats { vec4 floats[]; };
layout(binding = 1) readonly buffer Words { uint words[]; };
layout(binding = 2) buffer Results { f16vec4 results[]; };
f16vec2 load(uint i) { return unpackFloat2x16(words[i] * 2654435761u & 0xbfffbfffu); }
void main() {
	uint i = gl_GlobalInvocationID.x, j = gl_WorkGroupID.x;
	f16vec2 a = load(i), b = load(i + 1u), c = load(j), d = f16vec2(floats[i]);
	%s
	results[2u * i] = f16vec4(a, b);
	results[2u * i + 1u] = f16vec4(c.x, d, c.y);
}`

func generateFloat16Expression(rng *rand.Rand, depth int) string {
	pick := func(from ...string) string { return from[rng.IntN(len(from))] }
	if depth == 0 {
		return pick("", "", "-") + pick("a", "b", "c", "d", "a", "b", "f16vec2(1, 1)", "f16vec2(0.3, 0.3)", "f16vec2(2, -0.7)", "f16vec2(a.x, -b.y)") +
			pick("", "", "", ".yx", ".xx", ".yy")
	}
	form := pick("(# + #)", "(# - #)", "(# * #)", "fma(#, #, #)", "min(#, #)", "max(#, #)", "(# * abs(#))", "clamp(# * #, 0.0hf, 1.0hf)", "f16vec2(vec2(#) * 0.5)")
	for strings.Contains(form, "#") {
		form = strings.Replace(form, "#", generateFloat16Expression(rng, rng.IntN(depth)), 1)
	}
	return form
}

// RDNA2 pairs operations on halves, whatever their swizzles, signs and constants.
func TestPackedFloat16MatchesReference(t *testing.T) {
	testenv.RequireProgram(t, "glslang")
	dir, rng := t.TempDir(), rand.New(rand.NewPCG(1, 0))
	for n := range 8 {
		var body strings.Builder
		for range 24 {
			guard := []string{"", "", "", "if ((words[i] & 4u) != 0u)", "for (uint k = words[i] & 3u; k > 0u; k--)"}[rng.IntN(5)]
			target := "abcd"[rng.IntN(4)]
			if rng.IntN(4) == 0 { // a sum that a loop can carry packed
				fmt.Fprintf(&body, "for (uint k = %s & 7u; k > 0u; k--) { %c = fma(load(i + k), 0.25hf * %s, %[2]c); if (%[4]s) break; }\n",
					[]string{"words[i]", "words[j]"}[rng.IntN(2)], target, generateFloat16Expression(rng, 0), []string{"false", "a.x > b.y"}[rng.IntN(2)])
			}
			fmt.Fprintf(&body, "%s %c = clamp(%c.yx + %s, -3.0hf, 3.0hf);\n", guard, target, target, generateFloat16Expression(rng, 3))
		}
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprintf("%d.comp", n)), fmt.Appendf(nil, float16Shader, &body), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	expectStatus(t, runPlan(t, newPlan(t, Request{Paths: []string{dir}})), bench.OK, "")
}
