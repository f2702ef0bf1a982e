package reduce

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/config"
	"github.com/shaderbench/shaderbench/bench/corpus"
	"github.com/shaderbench/shaderbench/bench/fuzz"
	"github.com/shaderbench/shaderbench/bench/measure"
	"github.com/shaderbench/shaderbench/bench/oracle"
	"github.com/shaderbench/shaderbench/compiler"
	"github.com/shaderbench/shaderbench/compiler/ir"
	"github.com/shaderbench/shaderbench/compiler/option"
	"github.com/shaderbench/shaderbench/internal/testenv"
)

func newTestRunner(t *testing.T) *Runner {
	plan, err := NewPlan(t.Context(), config.NewDefault(), measure.Request{})
	if err != nil {
		t.Fatal(err)
	}
	return NewRunner(plan)
}

func newScriptItem(text string) corpus.Item { return corpus.NewMemoryItem("test.amber", []byte(text)) }

func inspectScript(t *testing.T, runner *Runner, text string, waveWidth int) *oracle.Inspection {
	t.Helper()
	jobs, err := runner.LoadJobs(t.Context(), newScriptItem(text))
	if err != nil {
		t.Fatal(err)
	}
	inspection, err := jobs[0].Oracle().Inspect(t.Context(), waveWidth)
	if err != nil {
		t.Fatal(err, jobs[0].Shaders[0].Err)
	}
	return inspection
}

func TestSignatureIgnoresOnlyPositionsAndValues(t *testing.T) {
	// The reasons of one row have the same signature, which no other row has.
	rows := [][]string{
		{"line 9: EXPECT failed: buffer a, offset 4: got 1, expected EQ 2", "buffer b, offset 8: got 3 (0x3), but the reference has 4 (0x4)"},
		{"line 9: EXPECT failed: buffer a, offset 4: got 1, expected EQ 2 (the reference fails too)", "line 5: EXPECT failed: buffer a, offset 4: got 1, expected EQ 2 (the reference fails too)"},
		{"line 9: EXPECT failed: buffer a, offset 4: got 0, expected EQ 2 (the reference fails too)"},
		{"line 9: missing wait at 0x40 (v_add_f32 v1, v2, v3): v2 is in flight", "line 7: missing wait at 0x1c (s_mov_b32 s1, s12): s[12:13] is in flight"},
		{"missing wait at 0x4 (s_nop 0): requires a wait for the instruction at 0x8 (s_load_dword s1, s[2:3])", "missing wait at 0x8 (v_nop): requires a wait for the instruction at 0x4 (ds_read_b32 v1, v0)"},
		{"unwritten register at 0x40 (mov (8|M0) r2.0<1>:f r3.0<0;1,0>:f): r3 was never written"},
		{"a.comp:12: 'x' : undeclared identifier (glslang)", "a.comp:3: 'x' : undeclared identifier (glslang)"},
		{"a.comp:12: 'y' : undeclared identifier (glslang)"},
		{"the driver's process ended (signal: aborted)"},
		{"the driver's process ended (signal: segmentation fault)"},
	}
	rowBySignature := map[string]int{}
	for i, reasons := range rows {
		for _, reason := range reasons {
			rowBySignature[ComputeSignature(&bench.Result{Row: bench.Row{Status: bench.Wrong, Reason: reason}})] = i
		}
		if len(rowBySignature) != i+1 {
			t.Fatalf("after row %d, the signatures are %v", i, rowBySignature)
		}
	}
}

func TestTextReducerRemovesStatementsBlocksAndOperands(t *testing.T) {
	const source = `#version 450
#define UNUSED { 1
struct S { int a; } s;
int unused() { return 1; } // }
void main() { int a = 1; for (int i = 0; i < 4; i++) { if (a > 2) { o = max(a * 3, 7 + bad[i].x) - 1; } else { a++; } } }
`
	reduced := reduceText(source, func(text string) bool {
		return strings.Contains(text, "main()") && strings.Contains(text, "o = ") && strings.Contains(text, "bad[i].x")
	})
	if got, expected := strings.Join(strings.Fields(reduced), " "), "#version 450 void main() { o = bad[i].x; }"; got != expected {
		t.Errorf("the source was reduced to %q, expected %q", got, expected)
	}
}

// formatFailingScript returns a script whose EXPECT fails in the same way whatever the body does to o[1] and beyond.
func formatFailingScript(body string) string {
	return fmt.Sprintf(`#!amber
SHADER compute s GLSL
#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer B { uint o[]; };
shared uint cells[32];
void main() { uint i = gl_LocalInvocationIndex; %s }
END
BUFFER b DATA_TYPE uint32 SIZE 33 FILL 0
PIPELINE compute p
  ATTACH s
  BIND BUFFER b AS storage DESCRIPTOR_SET 0 BINDING 0
END
RUN p 1 1 1
EXPECT b IDX 0 EQ 1
`, body)
}

func TestPredicateRejectsNewUndefinedBehavior(t *testing.T) {
	testenv.RequireProgram(t, "glslang")
	runner := newTestRunner(t)
	p, err := runner.NewPredicate(t.Context(), newScriptItem(formatFailingScript("o[i + 1] = i;")), ListConfigs(runner.Plan)[0], time.Minute, nil)
	if err != nil || p == nil || p.UndefinedBehavior != nil {
		t.Fatalf("NewPredicate returned %+v and %v", p, err)
	}
	for body, expected := range map[string]bool{
		"cells[i] = i; barrier(); o[i + 1] = cells[31 - i];": true,
		"o[i + 1] = 1u << i;":                                true,
		"cells[i] = i; o[i + 1] = cells[31 - i];":            false,
		"o[i + 1] = cells[i];":                               false,
		"uint x; o[i + 1] = x;":                              false,
		"o[i + 2] = i;":                                      false,
		"o[1] = i;":                                          false,
		"o[i + 1] = 7u / i;":                                 false,
		"o[i + 1] = 1u << (i + 1);":                          false,
		"while (o[0] == 0) o[i + 1]++;":                      false,
		"o[i] = 2;":                                          false,
	} {
		if got := p.Accepts(newScriptItem(formatFailingScript(body))); got != expected {
			t.Errorf("%s: Accepts returned %t, expected %t", body, got, expected)
		}
	}
}

// spirv-reduce replaces operands by a global OpUndef, and pointers by any other of their type.
func TestUndefinedOperandsOfReducedModulesAreDetected(t *testing.T) {
	testenv.RequireProgram(t, "spirv-as")
	for _, c := range []struct {
		decoration, value string
		isUndefined       bool
	}{{"Restrict", "%zero", false}, {"Restrict", "%undef", true}, {"NonWritable", "%zero", true}} {
		kinds := inspectScript(t, newTestRunner(t), `#!amber
SHADER compute s SPIRV-ASM
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
OpDecorate %block Block
OpMemberDecorate %block 0 Offset 0
OpDecorate %b DescriptorSet 0
OpDecorate %b Binding 0
OpDecorate %b `+c.decoration+`
%void = OpTypeVoid
%function = OpTypeFunction %void
%uint = OpTypeInt 32 0
%zero = OpConstant %uint 0
%undef = OpUndef %uint
%block = OpTypeStruct %uint
%blockPointer = OpTypePointer StorageBuffer %block
%wordPointer = OpTypePointer StorageBuffer %uint
%b = OpVariable %blockPointer StorageBuffer
%main = OpFunction %void None %function
%entry = OpLabel
%word = OpAccessChain %wordPointer %b %zero
OpStore %word `+c.value+`
OpReturn
OpFunctionEnd
END
BUFFER b DATA_TYPE uint32 SIZE 1 FILL 1
PIPELINE compute p
  ATTACH s
  BIND BUFFER b AS storage DESCRIPTOR_SET 0 BINDING 0
END
RUN p 1 1 1
`, 32).ListUndefinedBehavior()
		if (kinds != nil) != c.isUndefined {
			t.Errorf("%+v: the undefined behaviour is %q", c, kinds)
		}
	}
}

func TestConformantProgramsHaveNoUndefinedBehavior(t *testing.T) {
	runner := newTestRunner(t)
	for seed := range uint64(40) {
		if kinds := inspectScript(t, runner, fuzz.New(seed, fuzz.Options{Conformant: true}).FormatScript(), 32).ListUndefinedBehavior(); kinds != nil {
			t.Errorf("seed %d has %q", seed, kinds)
		}
	}
}

func removeStores(f *ir.Func) *ir.Func {
	for i, in := range f.Instrs {
		if in.Op == ir.Store {
			f.Instrs[i] = ir.Instr{}
		}
	}
	return f
}

func TestFirstPassThatChangesResultIsNamed(t *testing.T) {
	runner, seed := newTestRunner(t), uint64(0)
	for _, target := range compiler.Targets {
		var inspection *oracle.Inspection
		var snapshots map[string][]*ir.Func
		// Some programs execute no store.
		for snapshots == nil || inspection.CompareIR(snapshots[""], []*ir.Func{removeStores(snapshots[""][0].Clone())}, false) == nil {
			inspection, seed = inspectScript(t, runner, fuzz.New(seed, fuzz.Options{Portable: true}).FormatScript(), target.Width), seed+1
			var err error
			if snapshots, err = captureSnapshots(inspection.Shaders(), compiler.Options{Target: target, Passes: option.Default()}); err != nil {
				t.Fatal(err)
			}
		}
		if d := compareSnapshots(inspection, snapshots); d.Pass != "" {
			t.Errorf("%s, with no fault: %s", target.Name, d.Summary)
		}
		// Each pass in turn, from the last, loses its stores.
		for _, pass := range slices.Backward(compiler.PassNames()) {
			removeStores(snapshots[pass][0])
			if d := compareSnapshots(inspection, snapshots); d.Pass != pass && pass != compiler.AfterRelax {
				t.Errorf("%s: the diagnosis is %+v, expected the pass %s", target.Name, d, pass)
			}
		}
	}
}
