package measure

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/compiler"
	"github.com/shaderbench/shaderbench/compiler/option"
)

// shaderTemplate is a kind of large shader. Each repeat in its source yields about instructionsPerRepeat machine instructions.
type shaderTemplate struct {
	name                  string
	instructionsPerRepeat int
	generateSource        func(repeatCount int) string
}

// repeatNumberedText returns n copies of text, with each # replaced by the number of the copy.
func repeatNumberedText(n int, text string) string {
	var all strings.Builder
	for i := range n {
		all.WriteString(strings.ReplaceAll(text, "#", fmt.Sprint(i+1)) + "\n")
	}
	return all.String()
}

func wrapInMain(functions, body string) string {
	return `#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { vec4 v[]; };
layout(binding = 1) buffer Out { vec4 o[]; };
uint i = gl_GlobalInvocationID.x;
` + functions + "void main() {\nvec4 a = v[i], b = v[i + 64u];\n" + body + "o[i] = a + b;\n}"
}

func newRepeatGenerator(text string) func(int) string {
	return func(n int) string { return wrapInMain("", repeatNumberedText(n, text)) }
}

var shaderTemplates = []shaderTemplate{
	{"straight", 14, newRepeatGenerator("a = a.yzwx * b + #.5; b = max(b, a.wxyz) - v[i + #u];")},
	{"branchy", 23, newRepeatGenerator("if (a.x > #.5) { a = a.yzwx * b; o[i + #u] = a; } else if (b.y < a.z) b += v[#];")},
	{"returning", 13, newRepeatGenerator("a = a.yzwx * b + v[i + #u]; if (a.x == #.5) return;")},
	{"loopy", 19, newRepeatGenerator("for (uint k = i; k < #u; k++) { a = a.yzwx * v[k] + b; if (a.x > b.y) break; b.x += a.w; }")},
	{"oneloop", 16, func(n int) string {
		return wrapInMain("", "for (uint k = i; k < 99u; k++) {\n"+repeatNumberedText(n, "a = a.yzwx * b + v[k + #u]; if (a.x > #.5) { b += a; continue; }")+"}\n")
	}},
	{"temporaries", 12, func(n int) string {
		return wrapInMain("", "for (uint k = i; k < 99u; k++) {\n"+repeatNumberedText(n, "vec4 t# = a.yzwx * b + v[k + #u]; if (t#.x > #.5) break; a = t# * t#.y;")+"}\n")
	}},
	{"crowded", 20, func(n int) string {
		// 1,200 floats live across every branch.
		return wrapInMain("", repeatNumberedText(min(n, 300), "vec4 x# = o[i + #u];")+"o[0] = b;"+repeatNumberedText(n, "if (a.x > #.5) { a = a.yzwx * b; o[i + #u] = a; } b += v[#];")+repeatNumberedText(min(n, 300), "a = a * b + x#;"))
	}},
	{"switch", 14, func(n int) string {
		return wrapInMain("", "switch (i) {\n"+repeatNumberedText(n, "case #u: a = a.yzwx * v[i + #u] + b; break;")+"}\n")
	}},
	{"inlined", 10, func(n int) string {
		// Each function calls the one before it twice, and main calls those that n has a bit for.
		functions, body := "void f0(inout vec4 a, vec4 b) { if (a.x > b.y) { o[i] = a; return; } a = a.yzwx * b + 0.5; }\n", ""
		for level := 0; n>>level > 0; level++ {
			functions += fmt.Sprintf("void f%d(inout vec4 a, vec4 b) { f%d(a, b); f%[2]d(a, b.yzwx); }\n", level+1, level)
			body += strings.Repeat(fmt.Sprintf("f%d(a, b);\n", level), n>>level&1)
		}
		return wrapInMain(functions, body)
	}},
	{"pressure", 1000, func(n int) string {
		// 400 floats live throughout, more than either machine has registers for.
		var round string
		for k := range 100 {
			round += fmt.Sprintf("x%d = x%[1]d * x%d.yzwx + #.5;\n", k+1, (k*37+11)%100+1)
		}
		return wrapInMain("", repeatNumberedText(100, "vec4 x# = v[i + #u];")+repeatNumberedText(n, "if (a.x < #.5) {\n"+round+"}")+repeatNumberedText(100, "a += x#;"))
	}},
}

// A long chain of returns, continues or cases must compile with bounded nesting and correct lane masks.
func TestLongExitChainsMeetExpectations(t *testing.T) {
	const exits = 1100
	script := `#!amber
SHADER compute s GLSL
#version 450
layout(local_size_x = 4) in;
layout(binding = 0) buffer B { uint o[]; };
uint byReturn(uint x) { uint n = 0u; ` + repeatNumberedText(exits, "n += 2u; if (x == #u) return n;") + ` return 7u; }
void main() {
	uint i = gl_LocalInvocationIndex, x = o[i];
	o[i] = byReturn(x);
	for (uint k = x; k < x + 2u; k++) { ` + repeatNumberedText(exits, "if (k == #u) continue; o[4u + i]++;") + ` }
	switch (x) { ` + repeatNumberedText(150, "case #u: if (i == 0u) break; o[8u + i] = #u; break;") + ` default: o[8u + i] = 9u; }
}
END
BUFFER o DATA_TYPE uint32 DATA 16 17 149 1100  0 0 0 0  0 0 0 0 END
PIPELINE compute p
  ATTACH s
  BIND BUFFER o AS storage DESCRIPTOR_SET 0 BINDING 0
END
RUN p 1 1 1
EXPECT o IDX 0 EQ 32 34 298 2200  31 33 297 2199  0 17 149 9
`
	expectStatus(t, runPlan(t, newSourcePlan(t, "exits.amber", script)), bench.OK, "")
}

// BenchmarkScale reports a new compiler's time and memory for each machine instruction.
// Neither should grow with the size of the shader.
func BenchmarkScale(b *testing.B) {
	for _, shape := range shaderTemplates {
		for _, size := range []int{2_500, 25_000, 250_000} {
			b.Run(fmt.Sprintf("shape=%s/size=%d", shape.name, size), func(b *testing.B) {
				plan := newSourcePlan(b, "large.comp", shape.generateSource(size/shape.instructionsPerRepeat))
				unit, err := plan.Load(b.Context(), plan.Items[0])
				if err != nil || unit.Shaders[0].Err != nil {
					b.Fatal(err, unit)
				}
				for _, target := range []compiler.Target{compiler.Targets[1], compiler.Targets[3]} {
					b.Run("machine="+target.Machine, func(b *testing.B) { benchmarkNewCompiler(b, unit.Shaders[0].BuildCompilerInput(), target) })
				}
			})
		}
	}
}

func benchmarkNewCompiler(b *testing.B, shader compiler.Shader, target compiler.Target) {
	var before, after runtime.MemStats
	var c *compiler.Compiler
	var program *compiler.Program
	runtime.GC()
	runtime.ReadMemStats(&before)
	for b.Loop() {
		var err error
		c = new(compiler.Compiler)
		if program, err = c.Compile(shader, compiler.Options{Target: target, Passes: option.Default()}); err != nil {
			b.Fatal(err)
		}
	}
	runtime.GC()
	runtime.ReadMemStats(&after)
	runtime.KeepAlive(c)
	instructions := float64(program.Instructions)
	b.ReportMetric(instructions, bench.Instructions)
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/instructions, "ns/instruction")
	b.ReportMetric((float64(after.HeapAlloc)-float64(before.HeapAlloc))/instructions, "kept-B/instruction")
}
