package fuzz

import "github.com/shaderbench/shaderbench/compiler/spirv/spv"

// localArrayLengths has arrays that become selects in the front end, selects after promotion, and scratch memory.
var localArrayLengths = []uint32{4, 16, 24, 72}

// recordWordCount is the length of the arrays that a program copies out of the input buffer.
const recordWordCount = 24

func defineArrayOps() {
	lengthCount := uint64(len(localArrayLengths))
	for k := boolean; k < scalarTypeCount; k++ {
		weight := 1
		if k == u32 || k == f16 || k == f32 {
			weight = 4
		}
		defineExpression("array", k, []scalarType{u32}, func(w *spirvEmitter, n *astNode, args []spirvID) spirvID {
			return w.emitOp(spv.OpLoad, k, w.emitArrayPointer(spv.StorageClassPrivate, k, localArrayLengths[n.immediate], args[0]))
		}).setProperties(weight+2, lengthCount, isDivergentResult)
		sideEffectOps = append(sideEffectOps, newStatementOp("setArray."+scalarTypeNames[k], []scalarType{u32, k}, func(w *spirvEmitter, n *astNode, args []spirvID) {
			w.code.Add(spv.OpStore, w.emitArrayPointer(spv.StorageClassPrivate, k, localArrayLengths[n.immediate], args[0]), args[1])
		}).setProperties(weight, lengthCount, 0))
	}
	defineExpression("record", u32, []scalarType{u32, u32}, (*spirvEmitter).emitRecordLookup).setProperties(2, 4, 0)
	defineExpression("walkArray", u32, []scalarType{u32, u32}, (*spirvEmitter).emitArrayWalk).setProperties(3, 8, isDivergentResult)
	sideEffectOps = append(sideEffectOps, newStatementOp("updateTile", []scalarType{u32}, (*spirvEmitter).emitTileUpdate).setProperties(2, 2*lengthCount, 0))
}

// emitRecordLookup copies consecutive input words to an array, and indexes the copy. One variant modifies the copy first.
func (w *spirvEmitter) emitRecordLookup(n *astNode, args []spirvID) spirvID {
	class, word := spirvID(spv.StorageClassPrivate), w.getScalarType(u32)
	record := w.declareVariable(class, w.getType(spv.OpTypeArray, word, w.getUint32Constant(recordWordCount)))
	emitPointer := func(index spirvID) spirvID {
		return w.emitTypedOp(spv.OpAccessChain, w.getType(spv.OpTypePointer, class, word), record, index)
	}
	base := w.emitMask(u32, args[0], indexedInputCount-1)
	for i := range spirvID(recordWordCount) {
		source := w.emitBufferPointer(inputBinding, w.emitOp(spv.OpIAdd, u32, base, w.getUint32Constant(i)))
		w.code.Add(spv.OpStore, emitPointer(w.getUint32Constant(i)), w.emitOp(spv.OpLoad, u32, source))
	}
	if n.immediate == 0 {
		w.code.Add(spv.OpStore, emitPointer(w.getUint32Constant(3)), args[1])
	}
	return w.emitOp(spv.OpLoad, u32, emitPointer(w.emitOp(spv.OpUMod, u32, args[1], w.getUint32Constant(recordWordCount))))
}

// emitTileUpdate updates an array in two nested loops with constant trip counts, as a register-blocked kernel does.
func (w *spirvEmitter) emitTileUpdate(n *astNode, args []spirvID) {
	const columnCount = 4
	length, loopControl := localArrayLengths[n.immediate/2], spirvID(n.immediate%2)*spv.LoopControlUnroll
	w.emitCountedLoop("row", length/columnCount, loopControl, func(row spirvID) {
		w.emitCountedLoop("column", columnCount, loopControl, func(column spirvID) {
			index := w.emitOp(spv.OpIAdd, u32, w.emitOp(spv.OpIMul, u32, row, w.getUint32Constant(columnCount)), column)
			element := w.emitArrayPointer(spv.StorageClassPrivate, u32, length, index)
			w.code.Add(spv.OpStore, element, w.emitOp(spv.OpIAdd, u32, w.emitOp(spv.OpLoad, u32, element), w.emitOp(spv.OpBitwiseXor, u32, args[0], index)))
		})
	})
}

// emitArrayWalk updates the first elements of an array, up to a variable count, and returns a hash of the old ones. With bit 0 of
// n.immediate the loop has a second exit, and with bit 1 it counts from an operand to that operand plus a constant.
func (w *spirvEmitter) emitArrayWalk(n *astNode, args []spirvID) spirvID {
	class, word, length := spirvID(spv.StorageClassPrivate), w.getScalarType(u32), localArrayLengths[n.immediate>>2]
	array, hash := w.declareVariable(class, w.getType(spv.OpTypeArray, word, w.getUint32Constant(length))), w.declareVariable(class, word)
	emitPointer := func(index spirvID) spirvID {
		return w.emitTypedOp(spv.OpAccessChain, w.getType(spv.OpTypePointer, class, word), array, index)
	}
	for i := range length {
		w.code.Add(spv.OpStore, emitPointer(w.getUint32Constant(i)), w.getUint32Constant(i))
	}
	w.code.Add(spv.OpStore, hash, args[1])
	start, limit := w.getUint32Constant(0), w.emitOp(spv.OpUMod, u32, args[0], w.getUint32Constant(length+1))
	if n.immediate&2 != 0 {
		start, limit = args[0], w.emitOffset(args[0], 3)
	}
	w.emitRangeLoop("walk", start, limit, 0, func(index, exit spirvID) {
		element, old := emitPointer(w.emitOp(spv.OpISub, u32, index, start)), w.emitOp(spv.OpLoad, u32, hash)
		w.code.Add(spv.OpStore, hash, w.emitOp(spv.OpIAdd, u32, w.emitOp(spv.OpIMul, u32, old, w.getUint32Constant(5)), w.emitOp(spv.OpLoad, u32, element)))
		if n.immediate&1 != 0 {
			w.emitSelection(w.emitOp(spv.OpIEqual, boolean, w.emitMask(u32, old, 7), w.getUint32Constant(0)), func() { w.emitJump(spv.OpBranch, exit) }, nil)
		}
		w.code.Add(spv.OpStore, element, old)
	})
	return w.emitOp(spv.OpBitwiseXor, u32, w.emitOp(spv.OpLoad, u32, hash), w.emitOp(spv.OpLoad, u32, emitPointer(w.emitMask(u32, args[1], uint64(length-1)))))
}

func (w *spirvEmitter) emitCountedLoop(counterName string, tripCount, loopControl spirvID, emitBody func(index spirvID)) {
	w.emitRangeLoop(counterName, w.getUint32Constant(0), w.getUint32Constant(tripCount), loopControl, func(index, _ spirvID) { emitBody(index) })
}

// emitRangeLoop emits a loop over the indices from start up to limit. emitBody also receives the label after the loop.
func (w *spirvEmitter) emitRangeLoop(counterName string, start, limit, loopControl spirvID, emitBody func(index, exit spirvID)) {
	counter, header, body, latch, exit := w.declarePrivateVariable(u32, counterName, 0), w.newID(), w.newID(), w.newID(), w.newID()
	w.code.Add(spv.OpStore, counter, start)
	w.code.Add(spv.OpBranch, header)
	w.emitLabel(header)
	index := w.emitOp(spv.OpLoad, u32, counter)
	condition := w.emitOp(spv.OpULessThan, boolean, index, limit)
	w.code.Add(spv.OpLoopMerge, exit, latch, loopControl)
	w.code.Add(spv.OpBranchConditional, condition, body, exit)
	w.emitLabel(body)
	emitBody(index, exit)
	w.code.Add(spv.OpBranch, latch)
	w.emitLabel(latch)
	w.emitIncrement(counter)
	w.code.Add(spv.OpBranch, header)
	w.emitLabel(exit)
}
