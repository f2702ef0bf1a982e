package fuzz

import (
	"slices"

	"github.com/shaderbench/shaderbench/compiler/spirv/spv"
)

// floatControlKind selects how a program restricts float optimizations.
type floatControlKind uint8

const (
	noFloatControls floatControlKind = iota
	noContractionDecorations
	preserveExecutionMode
	fastMathDecorations
	fastMathDefaults // with decorations too
	floatControlKindCount
)

var fastMathModes = []spirvID{0, spv.FPFastMathAllowContract, spv.FPFastMathNotNaN | spv.FPFastMathNSZ, spv.FPFastMathAllowContract | spv.FPFastMathAllowReassoc}

// defineControlledOps adds arithmetic whose result carries the program's kind of float control.
func defineControlledOps(k scalarType) {
	opcodeTable{"controlledAdd": spv.OpFAdd, "controlledMul": spv.OpFMul}.forEachSorted(func(name string, opcode spv.Op) {
		defineExpression(name, k, []scalarType{k, k}, func(w *spirvEmitter, n *astNode, args []spirvID) spirvID {
			return w.decorateFloatControl(w.emitOp(opcode, k, args...), n.immediate)
		}).setProperties(10, uint64(len(fastMathModes)), 0)
	})
}

// decorateFloatControl gives a result the program's kind of decoration. modeIndex selects one of fastMathModes.
func (w *spirvEmitter) decorateFloatControl(result spirvID, modeIndex uint64) spirvID {
	switch w.floatControl {
	case noContractionDecorations:
		w.annotations.Add(spv.OpDecorate, result, spv.DecorationNoContraction)
	case fastMathDecorations, fastMathDefaults:
		w.requireFloatControls2()
		w.annotations.Add(spv.OpDecorate, result, spv.DecorationFPFastMathMode, fastMathModes[modeIndex])
	default:
	}
	return result
}

func (w *spirvEmitter) requireFloatControls2() {
	w.requireExtension("SPV_KHR_float_controls2", spv.CapabilityFloatControls2)
}

// emitFloatExecutionModes sets the program's default for each float type that it uses. The seed varies it between the types.
func (w *spirvEmitter) emitFloatExecutionModes(main spirvID) {
	for k := f16; k <= f64; k++ {
		width, choice := scalarTypeBitWidths[k], w.seed>>(2*(k-f16))%uint64(len(fastMathModes))
		switch {
		case !w.isDeclared(spv.OpTypeFloat.String(), width):
		case w.floatControl == preserveExecutionMode && choice != 0:
			w.requireExtension("SPV_KHR_float_controls", spv.CapabilitySignedZeroInfNanPreserve)
			w.executionModes.Add(spv.OpExecutionMode, main, spv.ExecutionModeSignedZeroInfNanPreserve, width)
		case w.floatControl == fastMathDefaults:
			w.requireFloatControls2()
			w.executionModes.Add(spv.OpExecutionModeID, main, spv.ExecutionModeFPFastMathDefault, w.getScalarType(k), w.getUint32Constant(fastMathModes[choice]))
		}
	}
}

// defineFloatVectorOps adds operations on vectors and matrices of k. Each is made of shuffles of two vectors.
func defineFloatVectorOps(k scalarType) {
	define := func(name string, weight int, emit func(w *spirvEmitter, vector, a, b spirvID) spirvID) {
		defineExpression(name, k, []scalarType{k, k, k, k}, func(w *spirvEmitter, n *astNode, args []spirvID) spirvID {
			vector := w.getVectorType(k, 4)
			a := w.emitTypedOp(spv.OpCompositeConstruct, vector, args...)
			b := w.emitTypedOp(spv.OpVectorShuffle, vector, a, a, spirvID(n.immediate&3), spirvID(n.immediate>>2), 0, 1)
			return w.emitOp(spv.OpDot, k, emit(w, vector, a, b), b)
		}).setProperties(weight, 16, 0)
	}
	define("vectorMad", 6, func(w *spirvEmitter, vector, a, b spirvID) spirvID {
		return w.emitTypedOp(spv.OpFSub, vector, w.emitTypedOp(spv.OpFMul, vector, a, b), a)
	})
	define("reflect", 1, func(w *spirvEmitter, vector, a, b spirvID) spirvID {
		return w.emitTypedOp(spv.OpExtInst, vector, glslSetID, spv.GLSLReflect, a, w.emitTypedOp(spv.OpExtInst, vector, glslSetID, spv.GLSLNormalize, b))
	})
	define("matrixTimesVector", 2, func(w *spirvEmitter, vector, a, b spirvID) spirvID {
		matrix := w.emitTypedOp(spv.OpCompositeConstruct, w.getType(spv.OpTypeMatrix, vector, 4), slices.Repeat([]spirvID{a, b}, 2)...)
		return w.emitTypedOp(spv.OpMatrixTimesVector, vector, matrix, a)
	})
	define("matrixChain", 1, func(w *spirvEmitter, vector, a, b spirvID) spirvID {
		matrix, columns := w.getType(spv.OpTypeMatrix, vector, 4), []spirvID{a}
		for i := range 7 {
			columns = append(columns, w.emitTypedOp(spv.OpFAdd, vector, columns[i], b))
		}
		left, right := w.emitTypedOp(spv.OpCompositeConstruct, matrix, columns[:4]...), w.emitTypedOp(spv.OpCompositeConstruct, matrix, columns[4:]...)
		return w.emitTypedOp(spv.OpMatrixTimesVector, vector, w.emitTypedOp(spv.OpMatrixTimesMatrix, matrix, left, right), b)
	})
}

// definePackedHalfOps adds arithmetic on the two halves of a word, which RDNA2 keeps packed.
func definePackedHalfOps() {
	opcodeTable{"packedAdd": spv.OpFAdd, "packedSub": spv.OpFSub, "packedMul": spv.OpFMul}.forEachSorted(func(name string, opcode spv.Op) {
		defineExpression(name, u32, []scalarType{u32, u32}, func(w *spirvEmitter, n *astNode, args []spirvID) spirvID {
			const finiteHalves = 0xbfffbfff
			pair := w.getVectorType(f16, 2)
			a, b := w.emitTypedOp(spv.OpBitcast, pair, w.emitMask(u32, args[0], finiteHalves)), w.emitTypedOp(spv.OpBitcast, pair, w.emitMask(u32, args[1], finiteHalves))
			swizzled := w.emitTypedOp(spv.OpVectorShuffle, pair, a, b, spirvID(n.immediate&3), spirvID(n.immediate>>2))
			return w.emitOp(spv.OpBitcast, u32, w.emitTypedOp(spv.OpFAdd, pair, w.emitTypedOp(opcode, pair, a, swizzled), b))
		}).setProperties(4, 16, computeTypeTraits(f16))
	})
}
