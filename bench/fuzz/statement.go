package fuzz

import "github.com/shaderbench/shaderbench/compiler/spirv/spv"

// The statements. A jump ends its block.
var (
	assignmentOps, checksumOps, storeOps [scalarTypeCount]*operation
	sideEffectOps, constructOps, jumpOps []*operation
)

func newStatementOp(name string, args []scalarType, emit func(w *spirvEmitter, n *astNode, args []spirvID)) *operation {
	op := &operation{name: name, argTypes: args, emit: func(w *spirvEmitter, n *astNode, args []spirvID) spirvID { emit(w, n, args); return 0 }}
	for _, k := range args {
		op.traits |= computeTypeTraits(k)
	}
	return op
}

func defineStatements() {
	for k := boolean; k < scalarTypeCount; k++ {
		assignmentOps[k] = newStatementOp("set "+scalarTypeNames[k], []scalarType{k}, func(w *spirvEmitter, n *astNode, args []spirvID) {
			w.code.Add(spv.OpStore, w.declareProgramVariable(k, n.immediate), args[0])
		}).setProperties(0, maxVariableCount, 0)
		checksumOps[k] = newStatementOp("observe", []scalarType{k}, func(w *spirvEmitter, n *astNode, args []spirvID) {
			slot := w.emitResultPointer(n.immediate)
			w.code.Add(spv.OpStore, slot, w.emitOp(spv.OpIAdd, u32, w.emitOp(spv.OpIMul, u32, w.emitOp(spv.OpLoad, u32, slot), w.getUint32Constant(31)), w.emitFoldToWord(k, args[0])))
		}).setProperties(1, slotsPerLane, 0)
		storeOps[k] = newStatementOp("store", []scalarType{k}, func(w *spirvEmitter, n *astNode, args []spirvID) {
			w.code.Add(spv.OpStore, w.emitResultPointer(n.immediate), w.emitFoldToWord(k, args[0]))
		}).setProperties(8, slotsPerLane, 0)
		sideEffectOps = append(sideEffectOps, checksumOps[k])
	}
	word := []scalarType{u32}
	sideEffectOps = append(sideEffectOps,
		storeOps[u32],
		newStatementOp("copySlots", word, (*spirvEmitter).emitSlotCopies).setProperties(5, 1<<30, 0),
		newStatementOp("paint", word, func(w *spirvEmitter, _ *astNode, args []spirvID) { w.emitColorWrite(args[0]) }).setProperties(6, 0, requiresFragmentStage),
		newStatementOp("atomic", []scalarType{u32, u32}, (*spirvEmitter).emitAtomic).setProperties(4, 4*uint64(len(atomicOps)), 0),
		newStatementOp("atomic64", []scalarType{u64}, (*spirvEmitter).emitAtomic64).setProperties(2, 2*uint64(len(atomicOps)), 0),
		newStatementOp("atomicSwap", word, func(w *spirvEmitter, n *astNode, args []spirvID) {
			w.emitAtomicUpdate(spv.OpAtomicExchange, u32, w.emitResultPointer(n.immediate), args[0])
		}).setProperties(1, slotsPerLane, requiresComputeStage),
		newStatementOp("exchange", word, (*spirvEmitter).emitSharedExchange).setProperties(6, 70, requiresComputeStage|needsConvergence),
		newStatementOp("demoteIf", []scalarType{boolean}, func(w *spirvEmitter, _ *astNode, args []spirvID) {
			w.emitSelection(args[0], w.emitDemote, nil)
		}).setProperties(3, 0, demotesToHelper),
	)
	jumpOps = []*operation{
		newStatementOp("break", nil, func(w *spirvEmitter, _ *astNode, _ []spirvID) { w.emitJump(spv.OpBranch, w.breakLabel) }).setProperties(8, 0, requiresBreakTarget),
		newStatementOp("continue", nil, func(w *spirvEmitter, _ *astNode, _ []spirvID) { w.emitJump(spv.OpBranch, w.continueLabel) }).setProperties(5, 0, requiresLoop),
		newStatementOp("return", nil, func(w *spirvEmitter, _ *astNode, _ []spirvID) { w.emitJump(spv.OpReturn) }).setProperties(1, 0, terminatesLanes),
		newStatementOp("kill", nil, func(w *spirvEmitter, _ *astNode, _ []spirvID) { w.emitJump(spv.OpKill) }).setProperties(2, 0, terminatesLanes|killsInvocation),
	}
	defineConstructs()
}

func defineConstructs() {
	construct := func(name string, args []scalarType, blocks int, enables operationTraits, emit func(*spirvEmitter, *astNode, []spirvID)) *operation {
		op := newStatementOp(name, args, emit)
		op.blockCount, op.enabledTraits, op.disabledTraits = blocks, enables, needsConvergence
		constructOps = append(constructOps, op)
		return op
	}
	condition := []scalarType{boolean}
	construct("if", condition, 1, 0, (*spirvEmitter).emitIfElse).weight = 16
	construct("if", condition, 2, 0, (*spirvEmitter).emitIfElse).weight = 12
	// A parameter is uniform, so this branch does not diverge.
	construct("ifParameter", nil, 2, 0, func(w *spirvEmitter, n *astNode, _ []spirvID) {
		parameter := w.emitOp(spv.OpLoad, u32, w.emitBufferPointer(parameterBinding, w.getUint32Constant(spirvID(n.immediate))))
		w.emitIfElse(n, []spirvID{w.emitOp(spv.OpIEqual, boolean, w.emitMask(u32, parameter, 1), w.getUint32Constant(0))})
	}).setProperties(3, parameterWordCount/4, 0).disabledTraits = 0
	construct("switch", []scalarType{u32}, 3, requiresBreakTarget, (*spirvEmitter).emitSwitch).setProperties(3, 4, 0).hasUnspecifiedReconvergence = true
	construct("call", nil, 1, 0, func(w *spirvEmitter, n *astNode, _ []spirvID) {
		w.emitOp(spv.OpFunctionCall, void, w.emitFunction(func() { w.emitBlock(n.blocks[0]) }))
	}).setProperties(2, 0, 0).disabledTraits = requiresLoop | requiresBreakTarget
	const loop = requiresLoop | requiresBreakTarget
	construct("repeat", nil, 1, loop, func(w *spirvEmitter, n *astNode, _ []spirvID) {
		w.emitLoop(n, w.getUint32Constant(spirvID(n.immediate)), loopTestInHeader)
	}).setProperties(4, 6, 0)
	construct("for", []scalarType{u32}, 1, loop, func(w *spirvEmitter, n *astNode, args []spirvID) {
		w.emitLoop(n, w.emitMask(u32, args[0], 3), loopTestInHeader)
	}).weight = 6
	construct("while", condition, 1, loop, func(w *spirvEmitter, n *astNode, _ []spirvID) {
		w.emitLoop(n, w.getUint32Constant(4), loopTestInHeader)
	}).setProperties(3, 0, 0).deferredArgCount = 1
	construct("doWhile", condition, 1, loop, func(w *spirvEmitter, n *astNode, _ []spirvID) {
		w.emitLoop(n, w.getUint32Constant(3), loopTestInContinueBlock)
	}).setProperties(3, 0, 0).deferredArgCount = 1
	construct("untilBreak", []scalarType{u32}, 1, loop, func(w *spirvEmitter, n *astNode, args []spirvID) {
		w.emitLoop(n, w.emitMask(u32, args[0], 3), loopTestInBody)
	}).weight = 4
}

// emitFoldToWord reduces a value of any kind to 32 bits.
func (w *spirvEmitter) emitFoldToWord(k scalarType, value spirvID) spirvID {
	switch {
	case k == u32:
		return value
	case k == boolean:
		return w.emitOp(spv.OpSelect, u32, value, w.getUint32Constant(5), w.getUint32Constant(2))
	case k.isFloat():
		return w.emitFoldToWord(u16+(k-f16), w.emitFloatBits(k, value))
	case k == u64:
		value = w.emitOp(spv.OpBitwiseXor, k, value, w.emitOp(spv.OpShiftRightLogical, k, value, w.getUint32Constant(29)))
	}
	return w.emitOp(spv.OpUConvert, u32, value)
}

// emitJump terminates the block, and starts an unreachable one.
func (w *spirvEmitter) emitJump(opcode spv.Op, operands ...spirvID) {
	w.code.Add(opcode, operands...)
	w.emitLabel(w.newID())
}

func (w *spirvEmitter) requireDemote() {
	w.requireExtension("SPV_EXT_demote_to_helper_invocation", spv.CapabilityDemoteToHelperInvocation)
}

func (w *spirvEmitter) emitDemote() {
	w.requireDemote()
	w.code.Add(spv.OpDemoteToHelperInvocation)
}

func (w *spirvEmitter) emitSelection(condition spirvID, then, otherwise func()) {
	labels, merge := []spirvID{w.newID(), w.newID()}, w.newID()
	if otherwise == nil {
		labels[1] = merge
	}
	w.code.Add(spv.OpSelectionMerge, merge, 0)
	w.code.Add(spv.OpBranchConditional, condition, labels[0], labels[1])
	for i, arm := range []func(){then, otherwise} {
		if arm != nil {
			w.emitLabel(labels[i])
			arm()
			w.code.Add(spv.OpBranch, merge)
		}
	}
	w.emitLabel(merge)
}

func (w *spirvEmitter) emitIfElse(n *astNode, args []spirvID) {
	var arms [2]func()
	for i, block := range n.blocks {
		arms[i] = func() { w.emitBlock(block) }
	}
	w.emitSelection(args[0], arms[0], arms[1])
}

// emitSwitch emits a switch in which the bits of n.immediate say which cases fall through.
func (w *spirvEmitter) emitSwitch(n *astNode, args []spirvID) {
	labels, outer := []spirvID{w.newID(), w.newID(), w.newID(), w.newID()}, w.breakLabel
	selector := w.emitOp(spv.OpUMod, u32, args[0], w.getUint32Constant(5))
	w.breakLabel = labels[3]
	w.code.Add(spv.OpSelectionMerge, w.breakLabel, 0)
	w.code.Add(spv.OpSwitch, selector, labels[2], 0, labels[0], 1, labels[1], 3, labels[1])
	for i, block := range n.blocks {
		w.emitLabel(labels[i])
		w.emitBlock(block)
		if n.immediate>>i&1 != 0 {
			w.code.Add(spv.OpBranch, labels[i+1])
		} else {
			w.code.Add(spv.OpBranch, w.breakLabel)
		}
	}
	w.emitLabel(w.breakLabel)
	w.breakLabel = outer
}

// declareLoopCounter returns the counter variable of the loops at one depth.
func (w *spirvEmitter) declareLoopCounter(depth int) spirvID {
	return w.declarePrivateVariable(u32, "loop counter", uint64(depth))
}

// loopTestPosition is the position of a loop's exit test.
type loopTestPosition uint8

const (
	loopTestInHeader        loopTestPosition = iota
	loopTestInContinueBlock                  // in the continue block
	loopTestInBody                           // by a break that ends the body, which a continue skips
)

// emitLoop emits a loop with a small maximum trip count, which also ends when its deferred condition fails.
func (w *spirvEmitter) emitLoop(n *astNode, tripCount spirvID, test loopTestPosition) {
	counter, outerBreak, outerContinue := w.declareLoopCounter(w.loopDepth), w.breakLabel, w.continueLabel
	header, body, latch, exit := w.newID(), w.newID(), w.newID(), w.newID()
	emitCondition := func(bound spirvID) spirvID {
		condition := w.emitOp(spv.OpULessThan, boolean, w.emitOp(spv.OpLoad, u32, counter), bound)
		if n.op.deferredArgCount > 0 {
			condition = w.emitOp(spv.OpLogicalAnd, boolean, condition, w.emitNode(n.args[0]))
		}
		return condition
	}
	emitBreakUnless := func(condition spirvID) {
		w.emitSelection(condition, func() {}, func() { w.emitJump(spv.OpBranch, exit) })
	}
	w.code.Add(spv.OpStore, counter, w.getUint32Constant(0))
	w.code.Add(spv.OpBranch, header)
	w.emitLabel(header)
	w.code.Add(spv.OpLoopMerge, exit, latch, 0)
	w.code.Add(spv.OpBranch, body)
	w.emitLabel(body)
	switch test {
	case loopTestInHeader:
		next := w.newID()
		w.code.Add(spv.OpBranchConditional, emitCondition(tripCount), next, exit)
		w.emitLabel(next)
	case loopTestInBody:
		emitBreakUnless(emitCondition(w.getUint32Constant(5)))
		w.emitIncrement(counter)
	case loopTestInContinueBlock:
	}
	w.breakLabel, w.continueLabel, w.loopDepth = exit, latch, w.loopDepth+1
	w.emitBlock(n.blocks[0])
	w.breakLabel, w.continueLabel, w.loopDepth = outerBreak, outerContinue, w.loopDepth-1
	if test == loopTestInBody {
		emitBreakUnless(emitCondition(tripCount))
	}
	w.code.Add(spv.OpBranch, latch)
	w.emitLabel(latch)
	if test != loopTestInBody {
		w.emitIncrement(counter)
	}
	if test == loopTestInContinueBlock {
		w.code.Add(spv.OpBranchConditional, emitCondition(tripCount), header, exit)
	} else {
		w.code.Add(spv.OpBranch, header)
	}
	w.emitLabel(exit)
}

func (w *spirvEmitter) emitIncrement(counter spirvID) {
	w.code.Add(spv.OpStore, counter, w.emitOp(spv.OpIAdd, u32, w.emitOp(spv.OpLoad, u32, counter), w.getUint32Constant(1)))
}

// atomicOps pairs each atomic operation with the arithmetic that it does.
var atomicOps = []struct {
	opcode         spv.Op
	emitArithmetic emitFunc
}{
	{spv.OpAtomicIAdd, newCoreEmitter(spv.OpIAdd)},
	{spv.OpAtomicISub, newCoreEmitter(spv.OpISub)},
	{spv.OpAtomicSMin, newExtInstEmitter(spv.GLSLSMin)},
	{spv.OpAtomicUMin, newExtInstEmitter(spv.GLSLUMin)},
	{spv.OpAtomicSMax, newExtInstEmitter(spv.GLSLSMax)},
	{spv.OpAtomicUMax, newExtInstEmitter(spv.GLSLUMax)},
	{spv.OpAtomicAnd, newCoreEmitter(spv.OpBitwiseAnd)},
	{spv.OpAtomicOr, newCoreEmitter(spv.OpBitwiseOr)},
	{spv.OpAtomicXor, newCoreEmitter(spv.OpBitwiseXor)},
}

// emitAtomic updates one of the counters that belong to its operation. The value
// returned to each lane depends on the execution order, but the sum of new² - old²
// over all lanes does not, so that sum is checked.
func (w *spirvEmitter) emitAtomic(n *astNode, args []spirvID) {
	opIndex, fixedAddress, checked := spirvID(n.immediate/4), n.immediate&1 != 0, n.immediate&2 != 0
	// An update that is left out of the sum would make it depend on the order, so each kind has its own counters.
	index := w.getUint32Constant(8*opIndex + 2*spirvID(n.immediate&2))
	if !fixedAddress {
		index = w.emitOp(spv.OpIAdd, u32, index, w.emitMask(u32, args[0], 3))
	}
	update := func(opcode spv.Op, index, value spirvID) spirvID {
		return w.emitAtomicUpdate(opcode, u32, w.emitBufferPointer(counterBinding, index), value)
	}
	old := update(atomicOps[opIndex].opcode, index, args[1])
	if checked {
		next := atomicOps[opIndex].emitArithmetic(w, &astNode{op: constantOps[u32]}, []spirvID{old, args[1]})
		update(spv.OpAtomicIAdd, w.getUint32Constant(counterWordCount-1-opIndex), w.emitOp(spv.OpISub, u32, w.emitOp(spv.OpIMul, u32, next, next), w.emitOp(spv.OpIMul, u32, old, old)))
	}
}

func (w *spirvEmitter) emitAtomicUpdate(opcode spv.Op, k scalarType, pointer, value spirvID) spirvID {
	return w.emitOp(opcode, k, pointer, w.getUint32Constant(spv.ScopeDevice), w.getUint32Constant(0), value)
}

// emitAtomic64 updates a 64-bit counter at a fixed address, after those of emitAtomic. If n.immediate is odd, it sums a hash of
// the new value minus one of the old value.
func (w *spirvEmitter) emitAtomic64(n *astNode, args []spirvID) {
	w.requireCapabilities(spv.CapabilityInt64Atomics)
	opIndex := spirvID(n.immediate / 2)
	sum := w.emitBufferPointer(counterBinding, w.getUint32Constant(counterWordCount-1-opIndex))
	counters := w.declareOnce(func() spirvID {
		return w.declareBuffer(counterBinding, spv.StorageClassStorageBuffer, u64, counterWordCount/2, 8)
	}, "wide counters")
	index := w.getUint32Constant(spirvID(4*len(atomicOps)) + spirvID(n.immediate))
	pointer := w.emitTypedOp(spv.OpAccessChain, w.getType(spv.OpTypePointer, spv.StorageClassStorageBuffer, w.getScalarType(u64)), counters, w.getUint32Constant(0), index)
	old := w.emitAtomicUpdate(atomicOps[opIndex].opcode, u64, pointer, args[0])
	if n.immediate&1 != 0 {
		next := atomicOps[opIndex].emitArithmetic(w, &astNode{op: constantOps[u64]}, []spirvID{old, args[0]})
		w.emitAtomicUpdate(spv.OpAtomicIAdd, u32, sum, w.emitOp(spv.OpISub, u32, w.emitFoldToWord(u64, next), w.emitFoldToWord(u64, old)))
	}
}

// emitSharedExchange passes a value to another lane of the workgroup through shared memory.
func (w *spirvEmitter) emitSharedExchange(n *astNode, args []spirvID) {
	const acquireReleaseShared = spv.MemorySemanticsAcquireRelease | spv.MemorySemanticsWorkgroupMemory
	barrier := func() {
		w.code.Add(spv.OpControlBarrier, w.getUint32Constant(spv.ScopeWorkgroup), w.getUint32Constant(spv.ScopeWorkgroup), w.getUint32Constant(acquireReleaseShared))
	}
	index := w.loadBuiltIn(spv.BuiltInLocalInvocationIndex, w.getScalarType(u32))
	w.code.Add(spv.OpStore, w.emitArrayPointer(spv.StorageClassWorkgroup, u32, w.workgroupSize, index), args[0])
	barrier()
	w.code.Add(spv.OpStore, w.declareProgramVariable(u32, 0), w.emitOp(spv.OpLoad, u32, w.emitArrayPointer(spv.StorageClassWorkgroup, u32, w.workgroupSize, w.emitOp(spv.OpIAdd, u32, index, w.getUint32Constant(spirvID(n.immediate))))))
	barrier()
}

// emitSlotCopies copies between result slots, as encoded in n.immediate: in every lane, or in lane 0 at constant addresses.
func (w *spirvEmitter) emitSlotCopies(n *astNode, args []spirvID) {
	copyAll := func(slot func(n uint64) spirvID) {
		for digits := n.immediate >> 1; digits != 0; digits >>= 6 {
			value := args[0]
			if digits&48 != 0 {
				value = w.emitOp(spv.OpLoad, u32, slot(digits>>2&3))
			}
			if digits&16 != 0 {
				value = w.emitOp(spv.OpIAdd, u32, value, w.getUint32Constant(spirvID(digits)))
			}
			w.code.Add(spv.OpStore, slot(digits&3), value)
		}
	}
	if n.immediate&1 == 0 {
		copyAll(w.emitResultPointer)
		return
	}
	w.emitSelection(w.emitOp(spv.OpIEqual, boolean, w.emitInvocationIndex(), w.getUint32Constant(0)), func() {
		copyAll(func(n uint64) spirvID { return w.emitBufferPointer(resultBinding, w.getUint32Constant(spirvID(n))) })
	}, nil)
}
