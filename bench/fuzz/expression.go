package fuzz

import (
	"maps"
	"slices"

	"github.com/shaderbench/shaderbench/compiler/spirv/spv"
)

// operation is one kind of node.
type operation struct {
	name                string
	resultType          scalarType
	argTypes            []scalarType
	immediateValueCount uint64 // the number of values of node.immediate
	weight              int
	traits              operationTraits
	emit                emitFunc

	// For constructs: the number of nested blocks, the traits that they enable and disable in them,
	// and how many of the last operands emit evaluates itself.
	blockCount                    int
	enabledTraits, disabledTraits operationTraits
	deferredArgCount              int
	// hasUnspecifiedReconvergence is set if a driver chooses which lanes run the blocks together.
	hasUnspecifiedReconvergence bool
}

type emitFunc func(w *spirvEmitter, n *astNode, args []spirvID) spirvID

// The operations by result kind. The leaves are constants, variables and, for u32, inputs.
var (
	expressionOps            [scalarTypeCount][]*operation
	constantOps, variableOps [scalarTypeCount]*operation
	inputOps                 []*operation
)

func computeTypeTraits(k scalarType) operationTraits {
	const floats = usesFloats | implementationDefined
	return [scalarTypeCount]operationTraits{u8: usesNarrowTypes, u16: usesNarrowTypes, u64: usesInt64, f16: floats | usesNarrowTypes, f32: floats, f64: floats | usesDoubles}[k]
}

// defineExpression adds an expression. Its traits include what its types need.
func defineExpression(name string, result scalarType, args []scalarType, emit emitFunc) *operation {
	op := &operation{name: name, resultType: result, argTypes: args, emit: emit, traits: computeTypeTraits(result), weight: 4}
	if result != u32 && result != boolean {
		op.name += "." + scalarTypeNames[result]
	}
	for _, k := range args {
		op.traits |= computeTypeTraits(k)
	}
	expressionOps[result] = append(expressionOps[result], op)
	return op
}

func (op *operation) setProperties(weight int, choices uint64, extraTraits operationTraits) *operation {
	op.weight, op.immediateValueCount, op.traits = weight, choices, op.traits|extraTraits
	return op
}

// newCoreEmitter returns the emitter of a core SPIR-V instruction.
func newCoreEmitter(opcode spv.Op) emitFunc {
	return func(w *spirvEmitter, n *astNode, args []spirvID) spirvID {
		return w.emitOp(opcode, n.op.resultType, args...)
	}
}

// newExtInstEmitter returns the emitter of a GLSL.std.450 instruction.
func newExtInstEmitter(number spv.Op) emitFunc {
	return func(w *spirvEmitter, n *astNode, args []spirvID) spirvID {
		return w.emitExtInst(number, n.op.resultType, args...)
	}
}

// opcodeTable maps names to opcodes that have the same signature.
type opcodeTable map[string]spv.Op

// forEachSorted iterates in name order, so that a seed always generates the same program.
func (o opcodeTable) forEachSorted(visit func(name string, opcode spv.Op)) {
	for _, name := range slices.Sorted(maps.Keys(o)) {
		visit(name, o[name])
	}
}

func (o opcodeTable) defineExpressions(newEmitter func(spv.Op) emitFunc, weight int, result scalarType, args ...scalarType) {
	o.forEachSorted(func(name string, opcode spv.Op) {
		defineExpression(name, result, args, newEmitter(opcode)).weight = weight
	})
}

func (w *spirvEmitter) emitMask(k scalarType, value spirvID, bits uint64) spirvID {
	return w.emitOp(spv.OpBitwiseAnd, k, value, w.getConstant(k, bits))
}

func init() {
	for k := boolean; k < scalarTypeCount; k++ {
		constantOps[k] = &operation{resultType: k, emit: func(w *spirvEmitter, n *astNode, _ []spirvID) spirvID { return w.getConstant(k, n.immediate) }}
		variableOps[k] = &operation{name: scalarTypeNames[k], resultType: k, immediateValueCount: maxVariableCount, emit: func(w *spirvEmitter, n *astNode, _ []spirvID) spirvID {
			return w.emitOp(spv.OpLoad, k, w.declareProgramVariable(k, n.immediate))
		}}
		defineExpression("select", k, []scalarType{boolean, k, k}, newCoreEmitter(spv.OpSelect)).weight = 8
		if k.isFloat() {
			defineFloatOps(k)
			defineControlledOps(k)
			defineFloatVectorOps(k)
			defineExactFloatOps(k)
		} else if k != boolean {
			defineIntegerOps(k)
		}
		defineSubgroupDataOps(k)
	}
	opcodeTable{
		"same": spv.OpLogicalEqual, "differ": spv.OpLogicalNotEqual, "either": spv.OpLogicalOr, "both": spv.OpLogicalAnd,
	}.defineExpressions(newCoreEmitter, 10, boolean, boolean, boolean)
	opcodeTable{"not": spv.OpLogicalNot}.defineExpressions(newCoreEmitter, 12, boolean, boolean)
	defineInt32Ops()
	defineInputOps()
	defineVoteOps()
	defineFragmentOps()
	definePackedHalfOps()
	definePackedIntegerOps()
	defineCompoundOps()
	defineStatements()
	defineArrayOps()
}

func defineIntegerOps(k scalarType) {
	weight := 1
	if k == u32 {
		weight = 4
	}
	opcodeTable{
		"add": spv.OpIAdd, "sub": spv.OpISub, "mul": spv.OpIMul, "or": spv.OpBitwiseOr,
		"xor": spv.OpBitwiseXor, "and": spv.OpBitwiseAnd,
	}.defineExpressions(newCoreEmitter, 14, k, k, k)
	opcodeTable{"neg": spv.OpSNegate, "invert": spv.OpNot}.defineExpressions(newCoreEmitter, 4, k, k)
	opcodeTable{"umin": spv.GLSLUMin, "smin": spv.GLSLSMin, "umax": spv.GLSLUMax, "smax": spv.GLSLSMax}.defineExpressions(newExtInstEmitter, 3, k, k, k)
	opcodeTable{"abs": spv.GLSLSAbs, "sign": spv.GLSLSSign}.defineExpressions(newExtInstEmitter, 2, k, k)
	opcodeTable{
		"eq": spv.OpIEqual, "ne": spv.OpINotEqual, "ugt": spv.OpUGreaterThan, "sgt": spv.OpSGreaterThan,
		"uge": spv.OpUGreaterThanEqual, "sge": spv.OpSGreaterThanEqual, "ult": spv.OpULessThan, "slt": spv.OpSLessThan,
	}.defineExpressions(newCoreEmitter, weight, boolean, k, k)
	opcodeTable{"ushr": spv.OpShiftRightLogical, "sshr": spv.OpShiftRightArithmetic, "shl": spv.OpShiftLeftLogical}.forEachSorted(func(name string, opcode spv.Op) {
		defineExpression(name, k, []scalarType{k, u32}, func(w *spirvEmitter, _ *astNode, args []spirvID) spirvID {
			return w.emitOp(opcode, k, args[0], w.emitMask(u32, args[1], uint64(scalarTypeBitWidths[k]-1)))
		})
		defineExpression(name+"By", k, []scalarType{k}, func(w *spirvEmitter, n *astNode, args []spirvID) spirvID {
			return w.emitOp(opcode, k, args[0], w.getUint32Constant(spirvID(n.immediate)))
		}).setProperties(6, uint64(scalarTypeBitWidths[k]), 0)
	})
	opcodeTable{"udiv": spv.OpUDiv, "sdiv": spv.OpSDiv, "umod": spv.OpUMod, "srem": spv.OpSRem, "smod": spv.OpSMod}.forEachSorted(func(name string, opcode spv.Op) {
		var extraTraits operationTraits
		if name == "srem" || name == "smod" {
			extraTraits = implementationDefined // Vulkan does not define the result for negative operands
		}
		defineExpression(name, k, []scalarType{k, k}, func(w *spirvEmitter, _ *astNode, args []spirvID) spirvID { // the divisor is neither 0 nor -1
			return w.emitOp(opcode, k, args[0], w.emitOp(spv.OpBitwiseOr, k, w.emitMask(k, args[1], 1<<scalarTypeBitWidths[k]-3), w.getConstant(k, 4)))
		}).setProperties(1, 0, extraTraits)
		defineExpression(name+"By", k, []scalarType{k}, func(w *spirvEmitter, n *astNode, args []spirvID) spirvID {
			return w.emitOp(opcode, k, args[0], w.getConstant(k, n.immediate+1))
		}).setProperties(2, 33, extraTraits)
	})
	for from := u8; from <= u64; from++ {
		if from != k {
			opcodeTable{"zeroExtend": spv.OpUConvert, "signExtend": spv.OpSConvert}.defineExpressions(newCoreEmitter, 4, k, from)
		}
	}
}

// defineInt32Ops adds the operations that only 32-bit integers have.
func defineInt32Ops() {
	opcodeTable{"reverse": spv.OpBitReverse, "count": spv.OpBitCount}.defineExpressions(newCoreEmitter, 2, u32, u32)
	opcodeTable{"lsb": spv.GLSLFindILsb, "smsb": spv.GLSLFindSMsb, "umsb": spv.GLSLFindUMsb}.defineExpressions(newExtInstEmitter, 1, u32, u32)
	opcodeTable{"insert": spv.OpBitFieldInsert, "sfield": spv.OpBitFieldSExtract, "ufield": spv.OpBitFieldUExtract}.forEachSorted(func(name string, opcode spv.Op) {
		args := []scalarType{u32, u32, u32}
		if name == "insert" {
			args = append(args, u32)
		}
		defineExpression(name, u32, args, func(w *spirvEmitter, _ *astNode, args []spirvID) spirvID {
			data, bitRange := args[:len(args)-2], args[len(args)-2:]
			return w.emitOp(opcode, u32, append(data, w.emitMask(u32, bitRange[0], 15), w.emitOp(spv.OpUMod, u32, bitRange[1], w.getUint32Constant(18)))...)
		}).weight = 2
	})
	opcodeTable{
		"carry": spv.OpIAddCarry, "borrow": spv.OpISubBorrow, "umulHigh": spv.OpUMulExtended, "smulHigh": spv.OpSMulExtended,
	}.forEachSorted(func(name string, opcode spv.Op) {
		defineExpression(name, u32, []scalarType{u32, u32}, func(w *spirvEmitter, _ *astNode, args []spirvID) spirvID {
			return w.emitOp(spv.OpCompositeExtract, u32, w.emitTypedOp(opcode, w.getType(spv.OpTypeStruct, w.getScalarType(u32), w.getScalarType(u32)), args...), 1)
		}).weight = 1
	})
	defineExpression("join", u64, []scalarType{u32, u32}, func(w *spirvEmitter, _ *astNode, args []spirvID) spirvID {
		return w.emitOp(spv.OpBitcast, u64, w.emitTypedOp(spv.OpCompositeConstruct, w.getVectorType(u32, 2), args...))
	}).weight = 20
	// These two make conditions that hold in about half of the lanes, and in few or none.
	defineExpression("bit", boolean, []scalarType{u32}, func(w *spirvEmitter, n *astNode, args []spirvID) spirvID {
		return w.emitOp(spv.OpINotEqual, boolean, w.emitMask(u32, args[0], 1<<n.immediate), w.getUint32Constant(0))
	}).setProperties(40, 7, 0)
	defineExpression("laneBelow", boolean, nil, func(w *spirvEmitter, n *astNode, _ []spirvID) spirvID {
		return w.emitOp(spv.OpULessThan, boolean, w.emitInvocationIndex(), w.getUint32Constant(spirvID(n.immediate)))
	}).setProperties(20, 80, isDivergentResult)
	defineExpression("exactFma", u32, []scalarType{u32, u32, u32}, func(w *spirvEmitter, _ *astNode, args []spirvID) spirvID {
		for i := range args {
			args[i] = w.emitOp(spv.OpConvertUToF, f32, w.emitMask(u32, args[i], 1023))
		}
		return w.emitOp(spv.OpConvertFToU, u32, w.emitExtInst(spv.GLSLFma, f32, args...))
	}).weight = 2
	defineExpression("input", u32, []scalarType{u32}, func(w *spirvEmitter, n *astNode, args []spirvID) spirvID {
		return w.emitOp(spv.OpLoad, u32, w.emitBufferPointer(inputBinding, w.emitOffset(w.emitMask(u32, args[0], indexedInputCount-1), n.immediate)))
	}).setProperties(16, 8, 0)
}

func defineFloatOps(k scalarType) {
	bits := map[scalarType]scalarType{f16: u16, f32: u32, f64: u64}[k]
	opcodeTable{"fadd": spv.OpFAdd, "fsub": spv.OpFSub, "fmul": spv.OpFMul}.defineExpressions(newCoreEmitter, 20, k, k, k)
	opcodeTable{"fdiv": spv.OpFDiv, "fmod": spv.OpFMod}.defineExpressions(newCoreEmitter, 3, k, k, k)
	opcodeTable{"fneg": spv.OpFNegate}.defineExpressions(newCoreEmitter, 12, k, k)
	opcodeTable{"fabs": spv.GLSLFAbs}.defineExpressions(newExtInstEmitter, 8, k, k)
	opcodeTable{
		"round": spv.GLSLRoundEven, "trunc": spv.GLSLTrunc, "fsign": spv.GLSLFSign, "floor": spv.GLSLFloor,
		"ceil": spv.GLSLCeil, "fract": spv.GLSLFract, "sqrt": spv.GLSLSqrt, "rsq": spv.GLSLInverseSqrt,
	}.defineExpressions(newExtInstEmitter, 2, k, k)
	opcodeTable{"fmin": spv.GLSLNMin, "fmax": spv.GLSLNMax, "step": spv.GLSLStep}.defineExpressions(newExtInstEmitter, 4, k, k, k)
	opcodeTable{"fma": spv.GLSLFma, "mix": spv.GLSLFMix, "clamp": spv.GLSLNClamp}.defineExpressions(newExtInstEmitter, 4, k, k, k, k)
	opcodeTable{
		"feq": spv.OpFOrdEqual, "fueq": spv.OpFUnordEqual, "fne": spv.OpFOrdNotEqual, "fune": spv.OpFUnordNotEqual,
		"flt": spv.OpFOrdLessThan, "fult": spv.OpFUnordLessThan, "fge": spv.OpFOrdGreaterThanEqual, "fuge": spv.OpFUnordGreaterThanEqual,
	}.defineExpressions(newCoreEmitter, 1, boolean, k, k)
	opcodeTable{"isNaN": spv.OpIsNan, "isInf": spv.OpIsInf}.defineExpressions(newCoreEmitter, 1, boolean, k)
	if k != f64 {
		opcodeTable{"sin": spv.GLSLSin, "cos": spv.GLSLCos, "exp2": spv.GLSLExp2, "log2": spv.GLSLLog2}.defineExpressions(newExtInstEmitter, 2, k, k)
	}
	defineExpression("saturate", k, []scalarType{k}, func(w *spirvEmitter, _ *astNode, args []spirvID) spirvID {
		return w.emitExtInst(spv.GLSLFClamp, k, args[0], w.getConstant(k, 0), w.emitOp(spv.OpConvertUToF, k, w.getUint32Constant(1)))
	})
	defineExpression("small", k, []scalarType{u32}, func(w *spirvEmitter, _ *astNode, args []spirvID) spirvID {
		return w.emitOp(spv.OpConvertSToF, k, w.emitOp(spv.OpISub, u32, w.emitMask(u32, args[0], 63), w.getUint32Constant(20)))
	}).weight = 30
	defineExpression("fromBits", k, []scalarType{bits}, newCoreEmitter(spv.OpBitcast))
	defineExpression("bits", bits, []scalarType{k}, func(w *spirvEmitter, _ *astNode, args []spirvID) spirvID { return w.emitFloatBits(k, args[0]) })
	for _, integer := range []scalarType{u16, u32, u64} {
		opcodeTable{"fromUnsigned": spv.OpConvertUToF, "fromSigned": spv.OpConvertSToF}.defineExpressions(newCoreEmitter, 2, k, integer)
		opcodeTable{"toUnsigned": spv.OpConvertFToU, "toSigned": spv.OpConvertFToS}.defineExpressions(newCoreEmitter, 1, integer, k)
	}
	for from := f16; from <= f64; from++ {
		if from != k {
			defineExpression("convert", k, []scalarType{from}, newCoreEmitter(spv.OpFConvert)).weight = 8
		}
	}
}

// emitFloatBits returns the bits of a float, or zero for a NaN, whose payload is unspecified.
func (w *spirvEmitter) emitFloatBits(k scalarType, value spirvID) spirvID {
	bits := u16 + (k - f16)
	return w.emitOp(spv.OpSelect, bits, w.emitOp(spv.OpIsNan, boolean, value), w.getConstant(bits, 0), w.emitOp(spv.OpBitcast, bits, value))
}

// simpleInputOpCount counts the first inputOps, which are valid in every stage and scope.
const simpleInputOpCount = 3

func defineInputOps() {
	source := func(name string, emit func(w *spirvEmitter, n spirvID) spirvID) *operation {
		op := &operation{name: name, resultType: u32, emit: func(w *spirvEmitter, n *astNode, _ []spirvID) spirvID { return emit(w, spirvID(n.immediate)) }}
		inputOps = append(inputOps, op)
		return op
	}
	source("lane", func(w *spirvEmitter, _ spirvID) spirvID { return w.emitInvocationIndex() }).setProperties(6, 0, isDivergentResult)
	source("parameter", func(w *spirvEmitter, n spirvID) spirvID {
		return w.emitOp(spv.OpLoad, u32, w.emitBufferPointer(parameterBinding, w.getUint32Constant(n)))
	}).setProperties(6, parameterWordCount/4, 0)
	source("own", func(w *spirvEmitter, n spirvID) spirvID {
		index := w.emitInvocationIndex()
		if w.countLanes() > ownInputCount {
			index = w.emitMask(u32, index, ownInputCount-1)
		}
		return w.emitOp(spv.OpLoad, u32, w.emitBufferPointer(inputBinding, w.emitOffset(index, uint64(n))))
	}).setProperties(8, 8, isDivergentResult)
	source("trip", func(w *spirvEmitter, n spirvID) spirvID {
		return w.emitOp(spv.OpLoad, u32, w.declareLoopCounter(int(n)))
	}).setProperties(4, maxLoopDepth, 0)
	source("group", func(w *spirvEmitter, _ spirvID) spirvID {
		return w.emitOp(spv.OpCompositeExtract, u32, w.loadBuiltIn(spv.BuiltInWorkgroupID, w.getVectorType(u32, 3)), 0)
	}).setProperties(2, 0, requiresComputeStage)
	source("laneBlock", func(w *spirvEmitter, n spirvID) spirvID {
		return w.emitOp(spv.OpShiftRightLogical, u32, w.emitInvocationIndex(), w.getUint32Constant(n))
	}).setProperties(2, 8, isDivergentResult)
	source("subgroupLane", func(w *spirvEmitter, _ spirvID) spirvID {
		return w.loadSubgroupBuiltIn(spv.BuiltInSubgroupLocalInvocationID)
	}).setProperties(2, 0, isDivergentResult|usesSubgroups)
}

func defineFragmentOps() {
	const needsQuad = requiresFragmentStage | needsConvergence | isDivergentResult
	opcodeTable{
		"dx": spv.OpDPdx, "dy": spv.OpDPdy, "dxFine": spv.OpDPdxFine, "dyFine": spv.OpDPdyFine,
		"widthCoarse": spv.OpFwidthCoarse,
	}.forEachSorted(func(name string, opcode spv.Op) {
		defineExpression(name, f32, []scalarType{f32}, func(w *spirvEmitter, _ *astNode, args []spirvID) spirvID {
			w.requireCapabilities(spv.CapabilityDerivativeControl)
			return w.emitOp(opcode, f32, args...)
		}).setProperties(8, 0, needsQuad)
	})
	opcodeTable{"exactDx": spv.OpDPdxFine, "exactDy": spv.OpDPdyFine}.forEachSorted(func(name string, opcode spv.Op) {
		defineExpression(name, u32, []scalarType{u32}, func(w *spirvEmitter, _ *astNode, args []spirvID) spirvID {
			w.requireCapabilities(spv.CapabilityDerivativeControl)
			return w.emitOp(spv.OpConvertFToS, u32, w.emitOp(opcode, f32, w.emitSmallFloat(f32, args[0])))
		}).setProperties(12, 0, needsQuad)
	})
	defineExpression("sample", u32, []scalarType{u32, u32}, func(w *spirvEmitter, n *astNode, args []spirvID) spirvID {
		return w.emitSample(spv.OpImageSampleImplicitLod, n, args)
	}).setProperties(24, 4, needsQuad)
	defineExpression("sampleLevel", u32, []scalarType{u32, u32}, func(w *spirvEmitter, n *astNode, args []spirvID) spirvID {
		const lod = spv.ImageOperandsLod
		return w.emitSample(spv.OpImageSampleExplicitLod, n, args, lod, w.emitOp(spv.OpConvertUToF, f32, w.emitMask(u32, args[0], 1)))
	}).setProperties(6, 4, requiresFragmentStage|isDivergentResult)
	defineExpression("isHelper", boolean, nil, func(w *spirvEmitter, _ *astNode, _ []spirvID) spirvID {
		w.requireDemote()
		return w.emitOp(spv.OpIsHelperInvocationEXT, boolean)
	}).setProperties(4, 0, requiresFragmentStage|isDivergentResult)
}

func (w *spirvEmitter) emitSample(opcode spv.Op, n *astNode, args []spirvID, operands ...spirvID) spirvID {
	t := w.getType(spv.OpTypeSampledImage, w.getType(spv.OpTypeImage, w.getScalarType(f32), 1, 0, 0, 0, 1, 0))
	image := w.declareOnce(func() spirvID {
		return w.decorateBinding(w.declareVariable(spv.StorageClassUniformConstant, t), textureBinding)
	}, bindingKind, textureBinding)
	var coords [2]spirvID
	for i, arg := range args {
		index, scale := w.emitMask(u32, arg, 7), 0.09
		if w.isConformant { // the centre of a texel, which no filter changes
			index, scale = w.emitOp(spv.OpBitwiseOr, u32, index, w.getUint32Constant(1)), 0.5/textureSize
		}
		coords[i] = w.emitOp(spv.OpFMul, f32, w.emitOp(spv.OpConvertUToF, f32, index), w.getFloatConstant(f32, scale))
	}
	operands = append([]spirvID{w.emitTypedOp(spv.OpLoad, t, image), w.emitTypedOp(spv.OpCompositeConstruct, w.getVectorType(f32, 2), coords[:]...)}, operands...)
	channel := w.emitOp(spv.OpCompositeExtract, f32, w.emitTypedOp(opcode, w.getVectorType(f32, 4), operands...), spirvID(n.immediate))
	if w.isConformant {
		return w.emitOp(spv.OpConvertFToU, u32, w.emitExtInst(spv.GLSLRoundEven, f32, w.emitOp(spv.OpFMul, f32, channel, w.getFloatConstant(f32, 255))))
	}
	return w.emitOp(spv.OpBitcast, u32, channel)
}
