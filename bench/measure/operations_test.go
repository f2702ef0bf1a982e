package measure

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/internal/testenv"
)

const operationsShader = `#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_subgroup_extended_types_float16 : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_shuffle : require
#define B(v) floatBitsToUint(float(v))
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Words { uint words[]; };
layout(binding = 1) readonly buffer Floats { float floats[]; };
layout(binding = 2) buffer Results { uint results[]; };
void main() {
	uint i = gl_GlobalInvocationID.x, j = %s, r = 0u;
	uint x = words[j] * 2654435761u + j, y = words[j + 1u] * 3150201831u;
	float p = floats[j] - 0.5, q = floats[j + 3u];
	float16_t h = float16_t(p), g = float16_t(q);
	if (%s) {
		r = 31u * r + (%s);
	}
	results[i] = r;
}`

// Back ends select differently by whether operands are uniform and whether all lanes run.
func TestOperationsMatchReferenceWhenUniformOrDivergent(t *testing.T) {
	testenv.RequireProgram(t, "glslang")
	expressions := []string{
		"x / (y % 77u + 1u) + uint(int(x) % (int(y >> 20) | 1)) + x / 7u + (x << 7 | x >> 25)",
		"uint(uint64_t(x) * 24ul >> 32) + uint(findMSB(int(x))) + bitfieldExtract(x, int(y & 15u), 9)",
		"uint(int8_t(x)) * uint(unpack16(y).y) + B(unpack8(x).z) + pack32(u8vec4(x, y, x >> 3, 7))",
		"uint(h < g && !(p < q) || (x & 8u) != 0u) + B(p < 0.0 ? -q : abs(p)) + B(sign(p))",
		"B(fma(h, g, 1.5hf)) + packFloat2x16(f16vec2(min(h, -g), unpackFloat2x16(x & 0x3fff3fffu).y * h))",
		"subgroupShuffleXor(y, 5u) + subgroupQuadSwapVertical(x) + 3u * subgroupQuadSwapHorizontal(y)",
		"subgroupExclusiveMul(x | 1u) + subgroupClusteredAdd(y, 4) + uint(subgroupMin(int(x)))",
		"B(subgroupExclusiveAdd(p)) + B(subgroupInclusiveMax(h)) + B(subgroupAdd(g))",
	}
	// Groups of eight lanes diverge together, because a shuffle from an inactive lane is undefined.
	dir, shaders := t.TempDir(), 0
	for _, index := range []string{"i", "gl_WorkGroupID.x"} {
		for _, guard := range []string{"true", "(words[i & ~7u] & 4u) != 0u"} {
			text := fmt.Sprintf(operationsShader, index, guard, strings.Join(expressions, ");\n\t\tr = 31u * r + ("))
			shaders++
			if err := os.WriteFile(filepath.Join(dir, fmt.Sprintf("%d.comp", shaders)), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
	}
	results := runPlan(t, newPlan(t, Request{Paths: []string{dir}}))
	if len(results) < shaders {
		t.Fatalf("%d results for %d shaders", len(results), shaders)
	}
	for _, r := range results {
		if r.Status != bench.OK {
			t.Errorf("%s is %v: %s", r.Shader, r.Status, r.Reason)
		}
	}
}
