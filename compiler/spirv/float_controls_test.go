package spirv

import (
	"testing"

	"github.com/shaderbench/shaderbench/compiler/ir"
)

func TestInvariantOutputDependenciesAreMarkedExact(t *testing.T) {
	f := readAndVerify(t, compileGLSL(t, "vert", `
		layout(location = 0) in vec4 a;
		layout(location = 0) out float color;
		invariant gl_Position;
		void main() {
			float x = a.x * a.y;
			if (a.z + a.w < 1.0) x = x + a.z;
			gl_Position = vec4(x);
			color = sqrt(x);
		}`), nil)
	for _, in := range f.Instrs {
		if in.Op.Has(ir.Float) && in.Is(ir.Exact) != (in.Op != ir.FSqrt) {
			t.Errorf("expected every float operation but fsqrt to be exact:\n%s", f)
		}
	}
}

func TestNaNAwareFunctionsPreserveNaNs(t *testing.T) {
	f := readAndVerify(t, runCompiler(t, "shader.spvasm", `
		OpCapability Shader
		%glsl = OpExtInstImport "GLSL.std.450"
		OpMemoryModel Logical GLSL450
		OpEntryPoint Vertex %main "main" %in %out
		%void = OpTypeVoid
		%function = OpTypeFunction %void
		%float = OpTypeFloat 32
		%inPointer = OpTypePointer Input %float
		%outPointer = OpTypePointer Output %float
		%in = OpVariable %inPointer Input
		%out = OpVariable %outPointer Output
		%one = OpConstant %float 1
		%main = OpFunction %void None %function
		%start = OpLabel
		%a = OpLoad %float %in
		%b = OpExtInst %float %glsl NMin %a %one
		%c = OpExtInst %float %glsl NMax %b %a
		%d = OpExtInst %float %glsl NClamp %c %a %one
		OpStore %out %d
		OpReturn
		OpFunctionEnd`, "spirv-as", "--target-env", "spv1.3"), nil)
	preservingCount := 0
	for _, in := range f.Instrs {
		if in.Op.Has(ir.Float) && in.Is(ir.ContractOnly) {
			preservingCount++
		}
	}
	if preservingCount != 4 {
		t.Errorf("%d operations are contractonly, expected 4:\n%s", preservingCount, f)
	}
}
