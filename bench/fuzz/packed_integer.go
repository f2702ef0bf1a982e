package fuzz

import "github.com/shaderbench/shaderbench/compiler/spirv/spv"

// definePackedIntegerOps adds operations on the halves and bytes of words, for which RDNA2 has single instructions.
func definePackedIntegerOps() {
	words := []scalarType{u32, u32}
	defineExpression("shortVector", u32, words, (*spirvEmitter).emitShortVectorChain).setProperties(10, 1<<21, usesNarrowTypes)
	defineExpression("shuffleBytes", u32, words, (*spirvEmitter).emitByteShuffle).setProperties(6, 1<<16, 0)
}

// emitShortVectorChain applies four operations to pairs of 16-bit integers, optionally in a loop. n.immediate has four bits for
// each operation, four for a swizzle, and one for the loop.
func (w *spirvEmitter) emitShortVectorChain(n *astNode, args []spirvID) spirvID {
	pair := w.getVectorType(u16, 2)
	state := w.declareVariable(spv.StorageClassPrivate, pair)
	w.code.Add(spv.OpStore, state, w.emitTypedOp(spv.OpBitcast, pair, args[0]))
	emitChain := func(spirvID) {
		a, b := w.emitTypedOp(spv.OpLoad, pair, state), w.emitTypedOp(spv.OpBitcast, pair, args[1])
		for shift := 0; shift < 16; shift += 4 {
			a, b = w.emitShortVectorOp(n.immediate>>shift&15, a, b), w.emitTypedOp(spv.OpVectorShuffle, pair, a, b, spirvID(n.immediate>>16&3), spirvID(n.immediate>>18&3))
		}
		w.code.Add(spv.OpStore, state, a)
	}
	if n.immediate>>20 == 0 {
		emitChain(0)
	} else {
		w.emitCountedLoop("shortVector", 37, 0, emitChain)
	}
	return w.emitOp(spv.OpBitcast, u32, w.emitTypedOp(spv.OpLoad, pair, state))
}

func (w *spirvEmitter) emitShortVectorOp(choice uint64, a, b spirvID) spirvID {
	pair := w.getVectorType(u16, 2)
	emitConstants := func(low, high uint64) spirvID {
		return w.emitTypedOp(spv.OpCompositeConstruct, pair, w.getConstant(u16, low), w.getConstant(u16, high))
	}
	switch {
	case choice < 5:
		return w.emitTypedOp([...]spv.Op{spv.OpIAdd, spv.OpISub, spv.OpIMul, spv.OpBitwiseXor, spv.OpBitwiseOr}[choice], pair, a, b)
	case choice < 9:
		return w.emitTypedOp(spv.OpExtInst, pair, glslSetID, [...]spirvID{spv.GLSLUMin, spv.GLSLUMax, spv.GLSLSMin, spv.GLSLSMax}[choice-5], a, b)
	case choice < 12:
		counts := w.emitTypedOp(spv.OpBitwiseAnd, pair, b, emitConstants(15, 7))
		return w.emitTypedOp([...]spv.Op{spv.OpShiftLeftLogical, spv.OpShiftRightLogical, spv.OpShiftRightArithmetic}[choice-9], pair, a, counts)
	case choice == 12:
		return w.emitTypedOp(spv.OpExtInst, pair, glslSetID, spv.GLSLSAbs, a)
	case choice == 13:
		return w.emitTypedOp(spv.OpShiftRightArithmetic, pair, a, emitConstants(3, 3))
	case choice == 14:
		return w.emitTypedOp(spv.OpIMul, pair, a, emitConstants(0xfffd, 0xfffd))
	}
	return w.emitTypedOp(spv.OpISub, pair, emitConstants(0x3c00, 5), a)
}

// emitByteShuffle builds a word from bytes of two words. Each four bits of n.immediate select one, or with 8 to 11 a zero.
func (w *spirvEmitter) emitByteShuffle(n *astNode, args []spirvID) spirvID {
	result := w.getUint32Constant(0)
	for i := range spirvID(4) {
		if selector := spirvID(n.immediate) >> (4 * i) & 15; selector/4 != 2 {
			field := w.emitMask(u32, w.emitOp(spv.OpShiftRightLogical, u32, args[selector/4%2], w.getUint32Constant(selector%4*8)), 0xff)
			result = w.emitOp(spv.OpBitwiseOr, u32, result, w.emitOp(spv.OpShiftLeftLogical, u32, field, w.getUint32Constant(8*i)))
		}
	}
	return result
}
