package oracle

import (
	"context"
	"strings"
	"testing"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/corpus"
	"github.com/shaderbench/shaderbench/bench/workload"
	"github.com/shaderbench/shaderbench/compiler"
	"github.com/shaderbench/shaderbench/compiler/ir"
)

func TestRelaxedIRMayDifferOnlyByRoundingError(t *testing.T) {
	loadExpression := func(expression string) []*corpus.Shader {
		return loadShader(t, `#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer B { vec4 v[]; };
void main() { vec4 a = v[gl_GlobalInvocationID.x]; v[gl_GlobalInvocationID.x].x = `+expression+`; }`)
	}
	for _, c := range []struct {
		original, relaxed string
		expected          bench.Status
	}{
		{"a.x * a.y + a.x * a.z", "a.x * (a.y + a.z)", bench.OK},
		{"fract(a.x * a.y * a.z * 43758.5)", "fract(a.x * (a.y * (a.z * 43758.5)))", bench.OK},
		{"a.x * 1e-30 * 1e-30 * 1e30 * 1e30", "a.x", bench.OK},
		{"a.x / 1e30 / 1e30 * 1e30 * 1e30", "a.x", bench.OK},
		{"a.x * 1e-33 + a.y - a.y", "a.x * 1e-33", bench.OK},
		{"a.x * 1e-33 + a.y - a.y", "1", bench.Wrong},
		{"a.x * a.y + a.x * a.z", "a.x * (a.y - a.z)", bench.Wrong},
		{"(a.x + 0.5) * 3 + 1", "a.x * 3 + 1.5", bench.Wrong},
	} {
		shaders := loadExpression(c.original)
		translate := func(shader *corpus.Shader) *ir.Func {
			f, err := new(compiler.Compiler).Reference(shader.BuildCompilerInput(), 32)
			if err != nil {
				t.Fatal(err)
			}
			return f
		}
		o, original, relaxed := New(new(compiler.Compiler), nil, shaders), translate(shaders[0]), translate(loadExpression(c.relaxed)[0])
		verdict := o.Validate(t.Context(), Candidate{
			WaveWidths: []int{32},
			Run: func(ctx context.Context, _ *workload.Workload, _ []*ir.Interface, _ uint64) (*workload.Result, error) {
				r := o.runReference(ctx, []*ir.Func{relaxed}, nativeMode)
				return r.Result, r.err
			},
			CaptureRelaxation: func(*corpus.Shader) (before, after *ir.Func, err error) { return original, relaxed, nil },
		})
		if verdict.Status != c.expected || c.expected == bench.Wrong && !strings.HasPrefix(verdict.Reason, "relaxed IR") {
			t.Errorf("%s relaxed to %s: got %+v, expected %s", c.original, c.relaxed, verdict, c.expected)
		}
	}
}
