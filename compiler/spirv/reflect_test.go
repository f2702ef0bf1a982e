package spirv

import (
	"reflect"
	"slices"
	"testing"

	"github.com/shaderbench/shaderbench/compiler/ir"
)

func TestReflectionReportsBlockLayouts(t *testing.T) {
	f := readAndVerify(t, compileGLSL(t, "comp", `
		layout(local_size_x_id = 0, local_size_y = 2) in;
		layout(set = 1, binding = 3, std140) uniform U { float pad; layout(row_major) mat2x3 m; float list[3]; } u;
		layout(binding = 0) buffer B { vec3 column; float last; };
		void main() { column = u.m[1]; last = u.list[2]; }`), map[uint32]uint64{0: 48})
	var offsets []uint32
	for _, in := range f.Instrs {
		if in.Op == ir.Load && in.Is(ir.ReadOnly) {
			offsets = append(offsets, in.Access().Offset)
		}
	}
	u, b := f.Interface.Resources[0], f.Interface.Resources[1]
	if !slices.Equal(offsets, []uint32{20, 36, 52, 96}) || f.Interface.WorkgroupSize != [3]uint32{48, 2, 1} {
		t.Errorf("offsets %v, size %v", offsets, f.Interface.WorkgroupSize)
	}
	if u.Name != "u" || u.Set != 1 || u.Binding != 3 || u.Kind != ir.UniformBuffer || u.Written || u.Layout.Size != 100 ||
		u.Layout.Members[2].Name != "list" || u.Layout.Members[2].Layout.Stride != 16 || !b.Written || b.Kind != ir.StorageBuffer {
		t.Errorf("got %+v and %+v", u, b)
	}
}

func TestVaryingsAreAssignedSlots(t *testing.T) {
	i := readAndVerify(t, compileGLSL(t, "frag", `
		layout(location = 1, component = 2) noperspective in vec2 packed;
		layout(location = 2) in Block { mat2 m; flat int id; } block;
		layout(location = 3) out vec3 colour;
		void main() { colour = vec3(packed.y, block.m[1][0], block.id); gl_FragDepth = 0.5; }`), nil).Interface
	inputs := []ir.Varying{{Name: "packed", Slot: 1, Mask: 8, Interpolation: ir.Linear}, {Name: "block", Slot: 3, Mask: 1},
		{Name: "block", Slot: 4, Mask: 1, Number: ir.SignedNumber, Interpolation: ir.Flat}}
	outputs := []ir.Varying{{Name: "colour", Slot: 3, Mask: 7}, {Name: "gl_FragDepth", Slot: ir.SlotDepth, Mask: 1}}
	if !reflect.DeepEqual(i.Inputs, inputs) || !reflect.DeepEqual(i.Outputs, outputs) {
		t.Errorf("got %+v and %+v", i.Inputs, i.Outputs)
	}
}

func TestPrivateArraysAreAllocatedBySizeAndIndexing(t *testing.T) {
	f := readAndVerify(t, compileGLSL(t, "comp", shaderPrelude+`
		const uint table[6] = {2, 3, 5, 7, 11, 13};
		void main() {
			uint small[4], large[40], direct[40];
			small[lane] = 1; large[lane] = 2; direct[7] = 3;
			o[0] = table[lane] + small[1] + large[1] + direct[7];
		}`), nil)
	if !slices.Equal(f.Arrays, []ir.Range{{Size: 160}}) || len(f.ConstData) != 24 || f.ConstData[20] != 13 {
		t.Errorf("arrays %v, constants %v", f.Arrays, f.ConstData)
	}
}

func TestDescriptorHeapIsReflectedAsRuntimeArray(t *testing.T) {
	f := readAndVerify(t, assembleComputeShader(t, "OpDecorate %heap BuiltIn ResourceHeapEXT", `
		%heapPointer = OpTypeUntypedPointerKHR UniformConstant
		%untyped = OpTypeUntypedPointerKHR StorageBuffer
		%descriptor = OpTypeBufferEXT StorageBuffer
		%descriptors = OpTypeRuntimeArray %descriptor
		%heap = OpUntypedVariableKHR %heapPointer UniformConstant`, `
		%slot = OpUntypedAccessChainKHR %heapPointer %descriptors %heap %c2
		%content = OpBufferPointerEXT %untyped %slot
		%word = OpUntypedAccessChainKHR %untyped %block %content %c0 %c3
		OpStore %word %c1
		OpReturn`), nil)
	expectIR(t, f, "%1 = descriptor 2\nstore 0, %1, 1 offset=12")
	if r := f.Interface.Resources[0]; r.Set != heapDescriptorSet || r.Count != 0 || r.Kind != ir.StorageBuffer {
		t.Errorf("got %+v", r)
	}
}

func TestOutputComponentThatIsOnlyCopiedBackIsNotWritten(t *testing.T) {
	module := runCompiler(t, "shader.spvasm", `
		OpCapability Shader
		OpMemoryModel Logical GLSL450
		OpEntryPoint Fragment %main "main" %color
		OpExecutionMode %main OriginUpperLeft
		OpDecorate %color Location 0
		%void = OpTypeVoid
		%function = OpTypeFunction %void
		%float = OpTypeFloat 32
		%vec4 = OpTypeVector %float 4
		%pointer = OpTypePointer Output %vec4
		%color = OpVariable %pointer Output
		%zeros = OpConstantNull %vec4
		%main = OpFunction %void None %function
		%start = OpLabel
		%old = OpLoad %vec4 %color
		%new = OpVectorShuffle %vec4 %old %zeros 4 1 0 3
		OpStore %color %new
		OpReturn
		OpFunctionEnd`, "spirv-as", "--target-env", "spv1.3")
	if outputs := readAndVerify(t, module, nil).Interface.Outputs; len(outputs) != 1 || outputs[0].Mask != 0b0101 {
		t.Errorf("got outputs %+v, expected one with components 0 and 2", outputs)
	}
}
