package fuzz

import (
	"github.com/shaderbench/shaderbench/compiler/spirv/spv"
)

// The dimensions of every program's workload.
const (
	defaultWorkgroupCount               = 2
	framebufferWidth, framebufferHeight = 12, 6
	ownInputCount                       = 256 // the lanes that have an input word of their own
	indexedInputCount                   = 64  // the input words that a computed index can select
	textureSize                         = 4
	slotsPerLane                        = 8
	maxVariableCount                    = 300
	parameterWordCount                  = 64
	counterWordCount                    = 128
)

// executionModeMaximallyReconverges is not in package spv, since our front end assumes it for every shader.
const executionModeMaximallyReconverges = 6023

// The bindings.
const (
	inputBinding = iota
	resultBinding
	parameterBinding
	counterBinding
	textureBinding
)

// spirvEmitter turns a Program into SPIR-V.
type spirvEmitter struct {
	moduleBuilder
	*Program
	breakLabel, continueLabel spirvID
	loopDepth                 int
	encodedModule             []byte
}

// countLanes returns the number of lanes that the result buffer has slots for.
func (p *Program) countLanes() uint32 {
	if p.isFragment {
		return framebufferWidth * framebufferHeight
	}
	return p.workgroupCount * p.workgroupSize
}

// countWords returns the length of the array in a buffer.
func (p *Program) countWords(binding spirvID) uint32 {
	inputWordCount := max(indexedInputCount, min(p.countLanes(), ownInputCount)) + recordWordCount
	return [...]uint32{inputWordCount, p.countLanes() * slotsPerLane, parameterWordCount / 4, counterWordCount}[binding]
}

// EncodeSPIRV returns the shader's module.
func (p *Program) EncodeSPIRV() []byte { return p.emitModule().encodedModule }

func (p *Program) emitModule() *spirvEmitter {
	w := &spirvEmitter{moduleBuilder: moduleBuilder{idCache: map[declarationKey]spirvID{}, lastID: glslSetID}, Program: p}
	w.requireCapabilities(spv.CapabilityShader)
	main := w.emitFunction(func() {
		if p.isFragment {
			w.emitColorWrite(w.getUint32Constant(0))
		}
		w.emitBlock(p.body)
	})
	w.emitFloatExecutionModes(main)
	if w.isDeclared(capabilityKind, spv.CapabilityGroupNonUniform) {
		// Without it, a driver chooses which lanes take part in a subgroup operation after a branch.
		w.requireExtension("SPV_KHR_maximal_reconvergence")
		w.executionModes.Add(spv.OpExecutionMode, main, executionModeMaximallyReconverges)
	}
	if p.isFragment {
		w.encodedModule = w.encodeModule(spv.ExecutionModelFragment, main, spv.ExecutionModeOriginUpperLeft)
	} else {
		w.encodedModule = w.encodeModule(spv.ExecutionModelGLCompute, main, spv.ExecutionModeLocalSize, p.workgroupSize/p.workgroupHeight, p.workgroupHeight, 1)
	}
	return w
}

func (w *spirvEmitter) emitBlock(block []*astNode) {
	for _, n := range block {
		w.emitNode(n)
	}
}

func (w *spirvEmitter) emitNode(n *astNode) spirvID {
	var args []spirvID
	for _, arg := range n.args[:len(n.args)-n.op.deferredArgCount] {
		args = append(args, w.emitNode(arg))
	}
	return n.op.emit(w, n, args)
}

// declareProgramVariable returns one of the variables that assignments and expressions name.
func (w *spirvEmitter) declareProgramVariable(k scalarType, index uint64) spirvID {
	return w.declarePrivateVariable(k, "variable", index)
}

// declarePrivateVariable returns the scalar variable with a role and an index.
func (w *spirvEmitter) declarePrivateVariable(k scalarType, role string, index uint64) spirvID {
	return w.declareOnce(func() spirvID { return w.declareVariable(spv.StorageClassPrivate, w.getScalarType(k)) }, role, uint32(k), uint32(index))
}

// loadBuiltIn loads a built-in input.
func (w *spirvEmitter) loadBuiltIn(builtIn, t spirvID) spirvID {
	return w.emitTypedOp(spv.OpLoad, t, w.declareOnce(func() spirvID {
		v := w.declareVariable(spv.StorageClassInput, t)
		w.annotations.Add(spv.OpDecorate, v, spv.DecorationBuiltIn, builtIn)
		if w.isFragment && t == w.getScalarType(u32) {
			w.annotations.Add(spv.OpDecorate, v, spv.DecorationFlat)
		}
		return v
	}, "built-in", builtIn))
}

func (w *spirvEmitter) emitPixelCoord(axis spirvID) spirvID {
	return w.emitOp(spv.OpConvertFToU, u32, w.emitOp(spv.OpCompositeExtract, f32, w.loadBuiltIn(spv.BuiltInFragCoord, w.getVectorType(f32, 4)), axis))
}

// emitInvocationIndex returns an index that is unique across the workload.
func (w *spirvEmitter) emitInvocationIndex() spirvID {
	if w.isFragment {
		return w.emitOp(spv.OpIAdd, u32, w.emitOp(spv.OpIMul, u32, w.emitPixelCoord(1), w.getUint32Constant(framebufferWidth)), w.emitPixelCoord(0))
	}
	id := w.loadBuiltIn(spv.BuiltInGlobalInvocationID, w.getVectorType(u32, 3))
	x := w.emitOp(spv.OpCompositeExtract, u32, id, 0)
	if w.workgroupHeight == 1 {
		return x
	}
	return w.emitOp(spv.OpIAdd, u32, w.emitOp(spv.OpIMul, u32, x, w.getUint32Constant(w.workgroupHeight)), w.emitOp(spv.OpCompositeExtract, u32, id, 1))
}

func (w *spirvEmitter) decorateBinding(v, binding spirvID) spirvID {
	w.annotations.Add(spv.OpDecorate, v, spv.DecorationDescriptorSet, 0)
	w.annotations.Add(spv.OpDecorate, v, spv.DecorationBinding, binding)
	return v
}

// emitBufferPointer returns a pointer to an array element in a buffer. The uniform buffer has a stride of 16 bytes.
func (w *spirvEmitter) emitBufferPointer(binding, index spirvID) spirvID {
	class, words, stride := spirvID(spv.StorageClassStorageBuffer), w.countWords(binding), spirvID(4)
	if binding == parameterBinding {
		class, stride = spv.StorageClassUniform, 16
	}
	buffer := w.declareOnce(func() spirvID { return w.declareBuffer(binding, class, u32, words, stride) }, bindingKind, binding)
	return w.emitTypedOp(spv.OpAccessChain, w.getType(spv.OpTypePointer, class, w.getScalarType(u32)), buffer, w.getUint32Constant(0), index)
}

// declareBuffer declares a block that holds an array of k.
func (w *spirvEmitter) declareBuffer(binding, class spirvID, k scalarType, length, stride uint32) spirvID {
	array := w.newType(spv.OpTypeArray, w.getScalarType(k), w.getUint32Constant(length))
	block := w.newType(spv.OpTypeStruct, array)
	w.annotations.Add(spv.OpDecorate, array, spv.DecorationArrayStride, stride)
	w.annotations.Add(spv.OpDecorate, block, spv.DecorationBlock)
	w.annotations.Add(spv.OpMemberDecorate, block, 0, spv.DecorationOffset, 0)
	if binding == inputBinding {
		w.annotations.Add(spv.OpMemberDecorate, block, 0, spv.DecorationNonWritable)
	}
	return w.decorateBinding(w.declareVariable(class, block), binding)
}

// emitArrayPointer returns a pointer into an array in private or shared memory.
func (w *spirvEmitter) emitArrayPointer(class spirvID, k scalarType, length uint32, index spirvID) spirvID {
	array := w.declareOnce(func() spirvID {
		return w.declareVariable(class, w.getType(spv.OpTypeArray, w.getScalarType(k), w.getUint32Constant(length)))
	}, "array", class, uint32(k), length)
	return w.emitTypedOp(spv.OpAccessChain, w.getType(spv.OpTypePointer, class, w.getScalarType(k)), array, w.emitOp(spv.OpUMod, u32, index, w.getUint32Constant(length)))
}

func (w *spirvEmitter) emitResultPointer(n uint64) spirvID {
	return w.emitBufferPointer(resultBinding, w.emitOffset(w.emitOp(spv.OpIMul, u32, w.emitInvocationIndex(), w.getUint32Constant(slotsPerLane)), n))
}

// emitOffset adds a constant to an index.
func (w *spirvEmitter) emitOffset(index spirvID, offset uint64) spirvID {
	if offset == 0 {
		return index
	}
	return w.emitOp(spv.OpIAdd, u32, index, w.getUint32Constant(spirvID(offset)))
}

func (w *spirvEmitter) emitColorWrite(value spirvID) {
	t := w.getVectorType(u32, 4)
	color := w.declareOnce(func() spirvID {
		v := w.declareVariable(spv.StorageClassOutput, t)
		w.annotations.Add(spv.OpDecorate, v, spv.DecorationLocation, 0)
		return v
	}, "color")
	w.code.Add(spv.OpStore, color, w.emitTypedOp(spv.OpCompositeConstruct, t, value, w.getUint32Constant(1), w.emitInvocationIndex(), value))
}
