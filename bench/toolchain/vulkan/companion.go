package vulkan

import (
	"math"
	"slices"

	"github.com/shaderbench/shaderbench/compiler/spirv/spv"
)

// A companion is a generated stage that a pipeline must have. Drivers optimise across stages, so a companion writes
// a distinct, varying value to each input of the next stage, and reads each output of the previous one.

const (
	maxPatchVertexCount = 32

	capabilityTessellation = 3
	capabilityMeshShading  = 5283
	builtInInvocationID    = 8
	builtInTessLevelOuter  = 11
	builtInTessLevelInner  = 12
	builtInTessCoord       = 13

	spirvVersion14 = 0x10400
)

// listCompanions returns the stages that the given ones lack.
func listCompanions(modules []*moduleReflection) (companions []Shader) {
	var stages Stage
	byStage := map[Stage]*moduleReflection{}
	for _, m := range modules {
		stages, byStage[m.Stage] = stages|m.Stage, m
	}
	var vertexOutputs []interfaceSlot
	switch control, evaluation := byStage[TessellationControl], byStage[TessellationEvaluation]; {
	case control != nil:
		if vertexOutputs = control.inputs; evaluation == nil {
			companions = append(companions, buildEvaluationCompanion(control))
		}
	case evaluation != nil:
		companions = append(companions, buildControlCompanion(evaluation))
	case stages&Geometry != 0:
		vertexOutputs = byStage[Geometry].inputs
	}
	if stages&Vertex == 0 && stages&(TessellationControl|TessellationEvaluation|Geometry) != 0 {
		companions = append(companions, buildVertexCompanion(vertexOutputs))
	}
	if stages&(Task|Mesh) == Task {
		companions = append(companions, buildMeshCompanion())
	}
	return companions
}

// companionBuilder assembles a module with one function of one block.
type companionBuilder struct {
	executionModes, annotations, declarations, code spv.Section
	variableIDs                                     []uint32
	lastID                                          uint32
	// declaredIDs is keyed by an opcode and its operands, since a type must be declared only once.
	declaredIDs map[[4]uint32]uint32
}

const entryFunctionID = 1

func newCompanionBuilder() *companionBuilder {
	return &companionBuilder{lastID: entryFunctionID, declaredIDs: map[[4]uint32]uint32{}}
}

// declareTypeOrConstant returns the id of a type or constant.
func (b *companionBuilder) declareTypeOrConstant(op spv.Op, operands ...uint32) uint32 {
	key := [4]uint32{uint32(op)}
	if copy(key[1:], operands); b.declaredIDs[key] == 0 {
		b.lastID++
		b.declaredIDs[key] = b.lastID
		resultIndex := 0
		if op == spv.OpConstant {
			resultIndex = 1
		}
		b.declarations.Add(op, slices.Insert(operands, resultIndex, b.lastID)...)
	}
	return b.declaredIDs[key]
}

func (b *companionBuilder) declareScalar(numericType uint32) uint32 {
	if numericType == numericFloat {
		return b.declareTypeOrConstant(spv.OpTypeFloat, 32)
	}
	return b.declareTypeOrConstant(spv.OpTypeInt, 32, numericType)
}

func (b *companionBuilder) declareVector(numericType uint32) uint32 {
	return b.declareTypeOrConstant(spv.OpTypeVector, b.declareScalar(numericType), 4)
}

func (b *companionBuilder) declareIndex(value uint32) uint32 {
	return b.declareTypeOrConstant(spv.OpConstant, b.declareScalar(numericUint), value)
}

func (b *companionBuilder) emitInstruction(op spv.Op, resultType uint32, operands ...uint32) uint32 {
	b.lastID++
	b.code.Add(op, append([]uint32{resultType, b.lastID}, operands...)...)
	return b.lastID
}

// interfaceVariable is an input or output. It is an array of elementType unless length is 0.
type interfaceVariable struct{ id, storageClass, elementType, arrayLength uint32 }

// declareVariable takes a Location or BuiltIn decoration with its value.
func (b *companionBuilder) declareVariable(class, elementType, length, decoration, value uint32, isPatch bool) interfaceVariable {
	variableType := elementType
	if length > 0 {
		variableType = b.declareTypeOrConstant(spv.OpTypeArray, elementType, b.declareIndex(length))
	}
	pointerType := b.declareTypeOrConstant(spv.OpTypePointer, class, variableType)
	b.lastID++
	b.variableIDs = append(b.variableIDs, b.lastID)
	b.declarations.Add(spv.OpVariable, pointerType, b.lastID, class)
	if b.annotations.Add(spv.OpDecorate, b.lastID, decoration, value); isPatch {
		b.annotations.Add(spv.OpDecorate, b.lastID, decorationPatch)
	}
	return interfaceVariable{b.lastID, class, elementType, length}
}

func (b *companionBuilder) declarePosition(class, vertexCount uint32) interfaceVariable {
	return b.declareVariable(class, b.declareVector(numericFloat), vertexCount, spv.DecorationBuiltIn, spv.BuiltInPosition, false)
}

func (b *companionBuilder) declareSlot(class, vertexCount uint32, s interfaceSlot) interfaceVariable {
	if s.isPatch {
		vertexCount = 0
	}
	return b.declareVariable(class, b.declareVector(s.numericType), vertexCount, spv.DecorationLocation, s.location, s.isPatch)
}

// emitPointer ignores the index unless the variable is an array.
func (b *companionBuilder) emitPointer(v interfaceVariable, index uint32) uint32 {
	if v.arrayLength == 0 {
		return v.id
	}
	return b.emitInstruction(spv.OpAccessChain, b.declareTypeOrConstant(spv.OpTypePointer, v.storageClass, v.elementType), v.id, index)
}

func (b *companionBuilder) emitLoad(v interfaceVariable, index uint32) uint32 {
	return b.emitInstruction(spv.OpLoad, v.elementType, b.emitPointer(v, index))
}

func (b *companionBuilder) emitStore(v interfaceVariable, index, value uint32) {
	b.code.Add(spv.OpStore, b.emitPointer(v, index), value)
}

// emitSlotStore writes a multiple of source that no other location has.
func (b *companionBuilder) emitSlotStore(s interfaceSlot, vertexCount, vertexIndex, source uint32) {
	factor := b.declareTypeOrConstant(spv.OpConstant, b.declareScalar(numericFloat), math.Float32bits(float32(s.location)+2.5))
	output, value := b.declareSlot(spv.StorageClassOutput, vertexCount, s), b.emitInstruction(spv.OpVectorTimesScalar, b.declareVector(numericFloat), source, factor)
	if s.numericType != numericFloat {
		value = b.emitInstruction(spv.OpBitcast, output.elementType, value)
	}
	b.emitStore(output, vertexIndex, value)
}

func (b *companionBuilder) addMode(mode uint32, operands ...uint32) {
	b.executionModes.Add(spv.OpExecutionMode, append([]uint32{entryFunctionID, mode}, operands...)...)
}

// addTessellationModes declares defaults for the modes that the other tessellation stage leaves out.
func (b *companionBuilder) addTessellationModes(other *moduleReflection) {
	for _, choices := range [][]uint32{
		{modeTriangles, modeQuads, modeIsolines}, {modeSpacingEqual, modeSpacingFractionalEven, modeSpacingFractionalOdd}, {modeVertexOrderCw, modeVertexOrderCcw},
	} {
		b.addMode(choices[max(slices.IndexFunc(choices, func(mode uint32) bool { return other.hasAnyMode(mode) }), 0)])
	}
}

func (b *companionBuilder) finishShader(stage Stage, capability uint32) Shader {
	var header, prologue spv.Section
	version := uint32(spv.Version10)
	if header.Add(spv.OpCapability, capability); stage == Mesh {
		header.Add(spv.OpExtension, spv.EncodeString("SPV_EXT_mesh_shader")...)
		version = spirvVersion14
	}
	header.Add(spv.OpMemoryModel, spv.AddressingModelLogical, spv.MemoryModelGLSL450)
	header.Add(spv.OpEntryPoint, slices.Concat([]uint32{executionModels[stage], entryFunctionID}, spv.EncodeString("main"), b.variableIDs)...)
	voidType := b.declareTypeOrConstant(spv.OpTypeVoid)
	prologue.Add(spv.OpFunction, voidType, entryFunctionID, 0, b.declareTypeOrConstant(spv.OpTypeFunction, voidType))
	prologue.Add(spv.OpLabel, b.lastID+1)
	b.code.Add(spv.OpReturn)
	b.code.Add(spv.OpFunctionEnd)
	return Shader{SPIRV: spv.Encode(version, b.lastID+2, header, b.executionModes, b.annotations, b.declarations, prologue, b.code), Entry: "main", Stage: stage}
}

func buildVertexCompanion(outputs []interfaceSlot) Shader {
	b := newCompanionBuilder()
	source := b.emitLoad(b.declareSlot(spv.StorageClassInput, 0, interfaceSlot{numericType: numericFloat}), 0)
	b.emitStore(b.declarePosition(spv.StorageClassOutput, 0), 0, source)
	for _, s := range outputs {
		b.emitSlotStore(s, 0, 0, source)
	}
	return b.finishShader(Vertex, spv.CapabilityShader)
}

func buildControlCompanion(evaluation *moduleReflection) Shader {
	b, vertexCount := newCompanionBuilder(), evaluation.countControlPoints()
	b.addMode(modeOutputVertices, vertexCount)
	b.addTessellationModes(evaluation)
	invocation := b.emitLoad(b.declareVariable(spv.StorageClassInput, b.declareScalar(numericSint), 0, spv.DecorationBuiltIn, builtInInvocationID, false), 0)
	positions := b.declarePosition(spv.StorageClassInput, maxPatchVertexCount)
	vertexSource, patchSource := b.emitLoad(positions, invocation), b.emitLoad(positions, b.declareIndex(0))
	b.emitStore(b.declarePosition(spv.StorageClassOutput, vertexCount), invocation, vertexSource)
	for _, s := range evaluation.inputs {
		if s.isPatch {
			b.emitSlotStore(s, 0, 0, patchSource)
		} else {
			b.emitSlotStore(s, vertexCount, invocation, vertexSource)
		}
	}
	for _, levels := range [][2]uint32{{builtInTessLevelOuter, 4}, {builtInTessLevelInner, 2}} {
		output := b.declareVariable(spv.StorageClassOutput, b.declareScalar(numericFloat), levels[1], spv.DecorationBuiltIn, levels[0], true)
		for i := range output.arrayLength {
			b.emitStore(output, b.declareIndex(i), b.emitInstruction(spv.OpCompositeExtract, output.elementType, patchSource, i))
		}
	}
	return b.finishShader(TessellationControl, capabilityTessellation)
}

func buildEvaluationCompanion(control *moduleReflection) Shader {
	b := newCompanionBuilder()
	b.addTessellationModes(control)
	floatType, vectorType, firstVertex := b.declareScalar(numericFloat), b.declareVector(numericFloat), b.declareIndex(0)
	coordinates := b.declareVariable(spv.StorageClassInput, b.declareTypeOrConstant(spv.OpTypeVector, floatType, 3), 0, spv.DecorationBuiltIn, builtInTessCoord, false)
	// The weight keeps the driver from moving this stage's work into the previous one.
	weight := b.emitInstruction(spv.OpCompositeExtract, floatType, b.emitLoad(coordinates, 0), 0)
	copyWeighted := func(input, output interfaceVariable) {
		value := b.emitLoad(input, firstVertex)
		if input.elementType != vectorType {
			value = b.emitInstruction(spv.OpBitcast, vectorType, value)
		}
		b.emitStore(output, 0, b.emitInstruction(spv.OpVectorTimesScalar, vectorType, value, weight))
	}
	copyWeighted(b.declarePosition(spv.StorageClassInput, maxPatchVertexCount), b.declarePosition(spv.StorageClassOutput, 0))
	for _, s := range control.outputs {
		copyWeighted(b.declareSlot(spv.StorageClassInput, maxPatchVertexCount, s), b.declareSlot(spv.StorageClassOutput, 0, interfaceSlot{location: s.location, numericType: numericFloat}))
	}
	return b.finishShader(TessellationEvaluation, capabilityTessellation)
}

// buildMeshCompanion returns an empty shader. A task shader's payload is memory, so its stores stay without a reader.
func buildMeshCompanion() Shader {
	b := newCompanionBuilder()
	b.addMode(spv.ExecutionModeLocalSize, 1, 1, 1)
	b.addMode(modeOutputVertices, 3)
	b.addMode(modeOutputPrimitives, 1)
	b.addMode(modeOutputTriangles)
	return b.finishShader(Mesh, capabilityMeshShading)
}
