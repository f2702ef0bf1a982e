package fuzz

import "github.com/shaderbench/shaderbench/compiler/spirv/spv"

// defineCompoundOps adds expressions of several instructions, in the shapes that the optimizer and the back ends match.
func defineCompoundOps() {
	opcodeTable{"wideMad": spv.OpUConvert, "signedWideMad": spv.OpSConvert}.forEachSorted(func(name string, extension spv.Op) {
		defineExpression(name, u64, []scalarType{u32, u32, u64}, func(w *spirvEmitter, _ *astNode, args []spirvID) spirvID {
			return w.emitOp(spv.OpIAdd, u64, w.emitOp(spv.OpIMul, u64, w.emitOp(extension, u64, args[0]), w.emitOp(extension, u64, args[1])), args[2])
		}).weight = 6
	})
	defineExpression("rotate", u32, []scalarType{u32, u32}, (*spirvEmitter).emitRotation).weight = 3
	defineExpression("sumFields", u32, []scalarType{u32}, (*spirvEmitter).emitFieldSum).setProperties(3, 16, 0)
	defineExpression("distance", u32, []scalarType{u32, u32}, func(w *spirvEmitter, _ *astNode, args []spirvID) spirvID {
		return w.emitOp(spv.OpISub, u32, w.emitExtInst(spv.GLSLUMax, u32, args...), w.emitExtInst(spv.GLSLUMin, u32, args...))
	}).weight = 2
	defineExpression("carryChain", u32, []scalarType{u32, u32}, (*spirvEmitter).emitCarryChain).setProperties(4, 4, 0)
	defineExpression("shortCircuit", boolean, []scalarType{boolean, u32}, (*spirvEmitter).emitShortCircuit).setProperties(24, 8, 0)
	defineExpression("lookup", u32, []scalarType{u32, u32}, (*spirvEmitter).emitSelectChain).setProperties(4, 24, 0)
}

// emitShortCircuit combines a condition with one to three tests of input words, which are loaded only where they matter.
// Bit 0 of n.immediate selects a disjunction.
func (w *spirvEmitter) emitShortCircuit(n *astNode, args []spirvID) spirvID {
	result := w.declareVariable(spv.StorageClassPrivate, w.getScalarType(boolean))
	w.code.Add(spv.OpStore, result, args[0])
	for i := range min(n.immediate/2+1, 3) {
		isUndecided := w.emitOp(spv.OpLoad, boolean, result)
		if n.immediate&1 != 0 {
			isUndecided = w.emitOp(spv.OpLogicalNot, boolean, isUndecided)
		}
		w.emitSelection(isUndecided, func() {
			word := w.emitOp(spv.OpLoad, u32, w.emitBufferPointer(inputBinding, w.emitOffset(w.emitMask(u32, args[1], indexedInputCount-1), i)))
			w.code.Add(spv.OpStore, result, w.emitOp(spv.OpINotEqual, boolean, w.emitMask(u32, word, 5), w.getUint32Constant(0)))
		}, nil)
	}
	return w.emitOp(spv.OpLoad, boolean, result)
}

// emitSelectChain selects by a small index among 4 to 15 values, which are constants if n.immediate is even.
func (w *spirvEmitter) emitSelectChain(n *astNode, args []spirvID) spirvID {
	index, result := w.emitMask(u32, args[0], 0x10f), w.getUint32Constant(2)
	for key := range n.immediate/2 + 3 {
		value := w.getUint32Constant(spirvID(key * 7 % 4))
		if n.immediate&1 != 0 {
			value = w.emitOffset(args[1], key)
		}
		result = w.emitOp(spv.OpSelect, u32, w.emitOp(spv.OpIEqual, boolean, index, w.getUint32Constant(spirvID(key+1))), value, result)
	}
	return result
}

func (w *spirvEmitter) emitRotation(_ *astNode, args []spirvID) spirvID {
	count := w.emitMask(u32, args[1], 31)
	rest := w.emitMask(u32, w.emitOp(spv.OpISub, u32, w.getUint32Constant(32), count), 31)
	return w.emitOp(spv.OpBitwiseOr, u32, w.emitOp(spv.OpShiftLeftLogical, u32, args[0], count), w.emitOp(spv.OpShiftRightLogical, u32, args[0], rest))
}

// emitFieldSum converts one field of each byte of a word to a float, as a dequantization does, and returns their weighted sum.
// n.immediate has two bits for the position of the field, and two for its width.
func (w *spirvEmitter) emitFieldSum(n *astNode, args []spirvID) spirvID {
	sum := w.getUint32Constant(0)
	for i := range spirvID(4) {
		field := w.emitMask(u32, w.emitOp(spv.OpShiftRightLogical, u32, args[0], w.getUint32Constant(8*i+2*spirvID(n.immediate&3))), 2<<(n.immediate>>2)-1)
		value := w.emitOp(spv.OpConvertUToF, f32, field)
		sum = w.emitOp(spv.OpIAdd, u32, w.emitOp(spv.OpIMul, u32, sum, w.getUint32Constant(31)), w.emitOp(spv.OpBitcast, u32, value))
	}
	return sum
}

// emitCarryChain uses both results of an addition with carry, or of a subtraction with borrow if bit 0 of n.immediate is set.
// Bit 1 selects whether the carry is subtracted.
func (w *spirvEmitter) emitCarryChain(n *astNode, args []spirvID) spirvID {
	pairType := w.getType(spv.OpTypeStruct, w.getScalarType(u32), w.getScalarType(u32))
	pair := w.emitTypedOp([...]spv.Op{spv.OpIAddCarry, spv.OpISubBorrow}[n.immediate&1], pairType, args...)
	low := w.emitOp(spv.OpIMul, u32, w.emitOp(spv.OpCompositeExtract, u32, pair, 0), w.getUint32Constant(7))
	return w.emitOp([...]spv.Op{spv.OpIAdd, spv.OpISub}[n.immediate>>1], u32, low, w.emitOp(spv.OpCompositeExtract, u32, pair, 1))
}
