package measure

import (
	"fmt"
	"strings"
	"testing"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/internal/testenv"
)

// multiplyAddScript stores a*b+c and a*0 over its three inputs.
const multiplyAddScript = `#!amber
SHADER compute shader SPIRV-ASM TARGET_ENV spv1.3
OpCapability Shader
OpCapability FloatControls2
OpCapability SignedZeroInfNanPreserve
OpExtension "SPV_KHR_float_controls"
OpExtension "SPV_KHR_float_controls2"
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
CONTROLS
OpDecorate %block Block
OpMemberDecorate %block 0 Offset 0
OpDecorate %buffer DescriptorSet 0
OpDecorate %buffer Binding 0
%void = OpTypeVoid
%function = OpTypeFunction %void
%float = OpTypeFloat 32
%uint = OpTypeInt 32 0
%vec3 = OpTypeVector %float 3
%block = OpTypeStruct %vec3
%blockPointer = OpTypePointer StorageBuffer %block
%vec3Pointer = OpTypePointer StorageBuffer %vec3
%buffer = OpVariable %blockPointer StorageBuffer
%none = OpConstant %uint 0
%contract = OpConstant %uint 0x10000
%all = OpConstant %uint 0x7000f
%zero = OpConstant %float 0
%main = OpFunction %void None %function
%start = OpLabel
%pointer = OpAccessChain %vec3Pointer %buffer %none
%inputs = OpLoad %vec3 %pointer
%a = OpCompositeExtract %float %inputs 0
%b = OpCompositeExtract %float %inputs 1
%c = OpCompositeExtract %float %inputs 2
%product = OpFMul %float %a %b
%sum = OpFAdd %float %product %c
%timesZero = OpFMul %float %a %zero
%outputs = OpCompositeConstruct %vec3 %sum %timesZero %zero
OpStore %pointer %outputs
OpReturn
OpFunctionEnd
END
BUFFER data DATA_TYPE uint32 DATA 0xbf800800 0xbf800800 0xbf801000 END
PIPELINE compute pipeline
ATTACH shader
BIND BUFFER data AS storage DESCRIPTOR_SET 0 BINDING 0
END
RUN pipeline 1 1 1
`

func TestFloatControlsApplyToEachInstruction(t *testing.T) {
	testenv.RequireProgram(t, "spirv-as")
	const fused, negativeZero = 0x33800000, 0x80000000
	decorateAll := func(mode string) string {
		return fmt.Sprintf("OpDecorate %%product FPFastMathMode %s\nOpDecorate %%sum FPFastMathMode %[1]s\nOpDecorate %%timesZero FPFastMathMode %[1]s", mode)
	}
	const byDefault = "OpExecutionModeId %main FPFastMathDefault %float "
	for _, test := range []struct {
		controls       string
		sum, timesZero uint32
	}{
		{"", fused, 0},
		{decorateAll("None"), 0, negativeZero},
		{decorateAll("AllowContract"), fused, negativeZero},
		{"OpDecorate %sum FPFastMathMode NotNaN|NotInf|NSZ", 0, 0},
		{"OpExecutionMode %main SignedZeroInfNanPreserve 32", fused, negativeZero},
		{byDefault + "%none", 0, negativeZero},
		{byDefault + "%contract", fused, negativeZero},
		{byDefault + "%all", fused, 0},
		{byDefault + "%none\n" + decorateAll("AllowContract"), fused, negativeZero},
	} {
		t.Run(test.controls, func(t *testing.T) {
			script := strings.Replace(multiplyAddScript, "CONTROLS", test.controls, 1) + fmt.Sprintf("EXPECT data IDX 0 EQ %d %d\n", test.sum, test.timesZero)
			expectStatus(t, runPlan(t, newSourcePlan(t, "controls.amber", script)), bench.OK, "")
		})
	}
}

// In 16-bit arithmetic, each of these would overflow or cancel.
func TestHalfPrecisionFunctionsUseWideIntermediates(t *testing.T) {
	testenv.RequireProgram(t, "glslang")
	const script = `#!amber
SHADER compute shader GLSL
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(binding = 0) buffer Data { float data[]; };
void main() {
	f16vec2 a = f16vec2(data[0], data[1]), b = f16vec2(data[2], data[3]);
	f16mat2 m = f16mat2(a, b);
	data[0] = length(a);
	data[1] = normalize(a).x * 5.0hf;
	data[2] = dot(a, f16vec2(b.y, -b.x));
	data[3] = determinant(m);
	data[4] = (f16vec2(b.y, -b.x) * m).x;
	data[5] = inverse(m)[1][1];
	data[6] = cross(f16vec3(a, 0), f16vec3(b, 0)).z;
	data[7] = distance(a, -a);
}
END
BUFFER data DATA_TYPE float DATA 300 400 300 401 0 0 0 0 END
PIPELINE compute pipeline
ATTACH shader
BIND BUFFER data AS storage DESCRIPTOR_SET 0 BINDING 0
END
RUN pipeline 1 1 1
EXPECT data IDX 0 TOLERANCE 0.1% EQ 500 3 300 300 300 1 300 1000
`
	expectStatus(t, runPlan(t, newSourcePlan(t, "half.amber", script)), bench.OK, "")
}
