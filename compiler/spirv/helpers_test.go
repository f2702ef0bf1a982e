package spirv

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/shaderbench/shaderbench/compiler/ir"
	"github.com/shaderbench/shaderbench/internal/testenv"
)

// runCompiler runs a program that takes a source file and writes a module after -o.
func runCompiler(t testing.TB, name, source, program string, flags ...string) []byte {
	t.Helper()
	input, output := filepath.Join(t.TempDir(), name), filepath.Join(t.TempDir(), "out.spv")
	if err := os.WriteFile(input, []byte(source), 0o644); err != nil {
		t.Fatal(err)
	}
	if log, err := exec.Command(testenv.RequireProgram(t, program), append(flags, input, "-o", output)...).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, log)
	}
	module, err := os.ReadFile(output)
	if err != nil {
		t.Fatal(err)
	}
	return module
}

func compileGLSL(t testing.TB, stage, source string) []byte {
	t.Helper()
	return runCompiler(t, "shader."+stage, "#version 460\n"+source, "glslang", "--target-env", "vulkan1.2")
}

// assembleComputeShader makes a compute shader of declarations and the blocks of its function. It has a buffer
// of words at %buffer, %lane for the local index, and the constants %c0 to %c3.
func assembleComputeShader(t *testing.T, decorations, declarations, body string) []byte {
	t.Helper()
	return runCompiler(t, "shader.spvasm", `
		OpCapability Shader
		OpMemoryModel Logical GLSL450
		OpEntryPoint GLCompute %main "main"
		OpExecutionMode %main LocalSize 8 1 1
		OpDecorate %index BuiltIn LocalInvocationIndex
		OpDecorate %words ArrayStride 4
		OpDecorate %block Block
		OpMemberDecorate %block 0 Offset 0
		`+decorations+`
		%void = OpTypeVoid
		%function = OpTypeFunction %void
		%bool = OpTypeBool
		%uint = OpTypeInt 32 0
		%words = OpTypeRuntimeArray %uint
		%block = OpTypeStruct %words
		%blockPointer = OpTypePointer StorageBuffer %block
		%wordPointer = OpTypePointer StorageBuffer %uint
		%inputPointer = OpTypePointer Input %uint
		%buffer = OpVariable %blockPointer StorageBuffer
		%index = OpVariable %inputPointer Input
		%c0 = OpConstant %uint 0
		%c1 = OpConstant %uint 1
		%c2 = OpConstant %uint 2
		%c3 = OpConstant %uint 3
		`+declarations+`
		%main = OpFunction %void None %function
		%start = OpLabel
		%lane = OpLoad %uint %index
		`+body+`
		OpFunctionEnd`, "spirv-as", "--target-env", "spv1.3")
}

func newTestOptions(constants map[uint32]uint64) Options {
	return Options{SubgroupSize: func(ir.Stage) int { return 32 }, FoldConstants: true, EmitReflection: true, SpecializationConstants: constants}
}

// readAndVerify translates a module, with folding and without, and returns the folded form after dead code elimination.
func readAndVerify(t *testing.T, module []byte, constants map[uint32]uint64) (f *ir.Func) {
	t.Helper()
	for _, fold := range []bool{false, true} {
		o := newTestOptions(constants)
		o.FoldConstants = fold
		var err error
		if f, err = new(Reader).Read(module, o); err == nil {
			err = ir.Verify(f)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return (&ir.Rebuilder{Builder: ir.Builder{IsFoldingEnabled: true}}).Rebuild(f, nil)
}

// collectStoredConstants returns the constants that a function stores, in order.
func collectStoredConstants(t *testing.T, f *ir.Func) (values []uint64) {
	t.Helper()
	for _, in := range f.Instrs {
		if in.Op == ir.Store {
			bits, ok := f.Constant(in.Args[2])
			if !ok {
				t.Fatalf("store %d is not of a constant:\n%s", len(values), f)
			}
			values = append(values, bits)
		}
	}
	return values
}

func expectIR(t *testing.T, f *ir.Func, expected string) {
	t.Helper()
	got := strings.NewReplacer(" space=buffer", "", " align=16", "", " align=4", "", ".b32", "", ".bool", "", ".handle", "").Replace(f.String())
	if strings.Join(strings.Fields(got), " ") != strings.Join(strings.Fields(expected), " ") {
		t.Errorf("got\n%s", got)
	}
}
