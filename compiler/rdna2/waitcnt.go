package rdna2

import (
	"slices"

	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/amdgpu"
)

// Memory operations complete asynchronously, and the hardware only counts the outstanding ones. This
// pass tracks each one until an s_waitcnt covers it, and emits the weakest wait that a user needs. It is
// one forward pass: a forward branch merges its state into its label, and a back edge first waits for
// the operations that the loop has issued.

// waitCounter is a hardware counter of outstanding operations.
type waitCounter uint8

const (
	vmcnt waitCounter = iota
	lgkmcnt
	expcnt
	waitCounterCount
)

// waitcnt is the waits before one instruction. limits holds each counter's operand plus one, or 0 for no wait.
type waitcnt struct {
	counterLimits [waitCounterCount]uint8
	needsVscnt    bool
	// needsDepctr waits until earlier LDS accesses have entered the compute unit's in-order LDS queue.
	needsDepctr bool
}

func (w *waitcnt) countInstructions() int32 {
	return selectValue[int32](w.counterLimits != [waitCounterCount]uint8{}, 1, 0) + selectValue[int32](w.needsVscnt, 1, 0) + selectValue[int32](w.needsDepctr, 1, 0)
}

func (a *assembler) encodeWaitcnt(w *waitcnt) {
	if w.counterLimits != [waitCounterCount]uint8{} {
		limit := func(c waitCounter, none uint8) uint8 { return min(w.counterLimits[c]-1, none) }
		all := isa.NoWait
		counts := isa.Waitcnt{VM: limit(vmcnt, all.VM), LGKM: limit(lgkmcnt, all.LGKM), Export: limit(expcnt, all.Export)}
		a.encodeInst(new(newSOPP(isa.SWaitcnt, counts.Encode())))
	}
	if w.needsDepctr {
		a.encodeInst(new(newSOPP(isa.SWaitcntDepctr, isa.WaitForMemorySources)))
	}
	if w.needsVscnt {
		a.encodeInst(new(newInst(isa.SWaitcntVscnt, 0, isa.Null, 0)))
	}
}

func (w *waitcnt) tightenCounterLimit(c waitCounter, count uint8) {
	if w.counterLimits[c] == 0 || count < w.counterLimits[c] {
		w.counterLimits[c] = count + 1
	}
}

// pendingOp is an outstanding memory operation whose registers need a wait before they are accessed.
type pendingOp struct {
	firstReg, endReg isa.Operand
	counter          waitCounter
	// Operations with the same queue complete in order. Scalar loads are unordered.
	queue completionQueue
	// youngerOpCount is the number of operations on the same counter that are guaranteed to complete after this one.
	youngerOpCount uint8
	instIndex      int32
}

type completionQueue uint8

const (
	unorderedQueue completionQueue = iota
	samplerQueue
	vmemQueue
	ldsQueue
	exportQueue
)

// waitcntState is the set of outstanding operations at one program point.
type waitcntState struct {
	pendingOps []pendingOp
	// hasPendingLDSWrites and hasPendingStores are set if such an operation may be outstanding. Barriers wait for them.
	hasPendingLDSWrites, hasPendingStores bool
	isReachable                           bool
}

// waitcntInserter is the storage of the pass.
type waitcntInserter struct {
	waitState       waitcntState
	labelWaitStates []waitcntState
}

func (t *waitcntState) merge(other *waitcntState) {
	t.hasPendingLDSWrites, t.hasPendingStores, t.isReachable = t.hasPendingLDSWrites || other.hasPendingLDSWrites, t.hasPendingStores || other.hasPendingStores, true
	for _, f := range other.pendingOps {
		if i := slices.IndexFunc(t.pendingOps, func(g pendingOp) bool { return g.instIndex == f.instIndex && g.firstReg == f.firstReg }); i >= 0 {
			t.pendingOps[i].youngerOpCount = min(t.pendingOps[i].youngerOpCount, f.youngerOpCount)
		} else {
			t.pendingOps = append(t.pendingOps, f)
		}
	}
}

func (t *waitcntState) clear() { *t = waitcntState{pendingOps: t.pendingOps[:0]} }

// maxPendingOpCount bounds the work for each instruction. It is just below the hardware counters' maximum.
const maxPendingOpCount = 60

func (a *assembler) insertWaitcnts() {
	a.labelWaitStates = slices.Grow(a.labelWaitStates[:0], len(a.labelIndices))[:len(a.labelIndices)]
	for i := range a.labelWaitStates {
		a.labelWaitStates[i].clear()
	}
	a.waitState.clear()
	if a.hasJumps {
		a.recordLoopWrites()
	}
	for i := range a.code {
		in := &a.code[i]
		switch {
		case in.role == roleLabel:
			if t := &a.labelWaitStates[in.label]; t.isReachable {
				a.waitState.merge(t)
			}
			continue
		case in.role == roleDeleted:
			continue
		case in.Op == isa.SBarrier:
			a.insertBarrierWaits(i)
			continue
		case len(a.waitState.pendingOps) > 0:
			a.waitForOperands(in, i)
			a.retirePendingOps(&in.waitcnt)
		}
		switch {
		case in.isJump():
			a.labelWaitStates[in.label].merge(&a.waitState)
			if in.Op == isa.SBranch {
				a.waitState.clear()
			}
		case in.Op == isa.SEndpgm:
			a.waitState.clear()
		case in.Format == isa.SMEM || in.Format >= isa.DS:
			a.recordPendingOp(in, int32(i))
		}
	}
}

// recordLoopWrites adds to each loop header's state the writes that may be outstanding on its back edge.
func (a *assembler) recordLoopWrites() {
	lastShared, lastStore := int32(-1), int32(-1)
	for i := range a.code {
		switch in := &a.code[i]; {
		case in.Format == isa.DS && in.Op.Properties().Src[isa.SrcData] != 0:
			lastShared = int32(i)
		case in.Format.IsVMEM() && in.CountDstWords() == 0:
			lastStore = int32(i)
		case in.isJump() && a.labelIndices[in.label] < int32(i):
			header := a.labelIndices[in.label]
			a.labelWaitStates[in.label].merge(&waitcntState{hasPendingLDSWrites: lastShared > header, hasPendingStores: lastStore > header})
		}
	}
}

func getCompletionQueue(in *asmInst) completionQueue {
	switch {
	case in.Format == isa.DS:
		return ldsQueue
	case in.Format == isa.MIMG && in.Op.Properties().Src[isa.SrcSampler] != 0:
		return samplerQueue
	case in.Format.IsVMEM():
		return vmemQueue
	}
	return unorderedQueue
}

func (a *assembler) waitForOperands(in *asmInst, at int) {
	wave, info := a.launch.Wave, in.Op.Properties()
	for i, t := range &info.Src {
		if t != 0 && (in.Src[i].IsScalar() || in.Src[i].IsVector()) {
			a.waitForRegisters(in, in.Src[i], in.CountSrcWords(i, wave), false)
		}
	}
	for i := 1; in.NSAWordCount > 0 && i < in.CountImageAddresses(); i++ {
		a.waitForRegisters(in, in.GetImageAddress(i), 1, false)
	}
	if in.Op == isa.VSwapB32 {
		a.waitForRegisters(in, in.Src[0], 1, true)
	}
	a.waitForRegisters(in, in.Dst, in.CountDstWords(), true)
	if info.Traits&(isa.WritesMask|isa.WritesExec) == isa.WritesMask {
		a.waitForRegisters(in, in.SDst, wave/32, true)
	}
	if in.Format.IsVMEM() && info.Src[isa.SrcData] != 0 {
		a.waitForUnclobberedLoads(in)
	}
	if in.isJump() && a.labelIndices[in.label] < int32(at) {
		for _, f := range a.waitState.pendingOps {
			if f.instIndex > a.labelIndices[in.label] {
				in.waitcnt.tightenCounterLimit(f.counter, f.youngerOpCount)
			}
		}
	}
	if oldest := &a.waitState.pendingOps[0]; len(a.waitState.pendingOps) >= maxPendingOpCount {
		in.waitcnt.tightenCounterLimit(oldest.counter, oldest.youngerOpCount)
	}
}

// waitForUnclobberedLoads keeps a store from overtaking a scalar load of the same memory.
func (a *assembler) waitForUnclobberedLoads(in *asmInst) {
	if slices.ContainsFunc(a.waitState.pendingOps, func(f pendingOp) bool { return a.code[f.instIndex].role == roleUnclobberedLoad }) {
		in.waitcnt.tightenCounterLimit(lgkmcnt, 0)
	}
}

func (a *assembler) waitForRegisters(in *asmInst, first isa.Operand, words int, writes bool) {
	end := first + isa.Operand(words)
	for i := range a.waitState.pendingOps {
		f := &a.waitState.pendingOps[i]
		if f.firstReg >= end || first >= f.endReg || words == 0 || f.queue == exportQueue && !writes {
			continue
		}
		if !writes || f.queue == unorderedQueue || f.queue != getCompletionQueue(in) {
			in.waitcnt.tightenCounterLimit(f.counter, f.youngerOpCount)
		}
	}
}

// retirePendingOps removes the pending operations that w waits for.
func (a *assembler) retirePendingOps(w *waitcnt) {
	if w.countInstructions() == 0 {
		return
	}
	// Scalar loads complete out of order, so while one is pending only lgkmcnt(0) covers an LDS access.
	if w.counterLimits[lgkmcnt] > 1 && slices.ContainsFunc(a.waitState.pendingOps, func(f pendingOp) bool { return f.queue == unorderedQueue }) {
		w.counterLimits[lgkmcnt] = 1
	}
	a.waitState.pendingOps = slices.DeleteFunc(a.waitState.pendingOps, func(f pendingOp) bool {
		return w.counterLimits[f.counter] != 0 && f.youngerOpCount >= w.counterLimits[f.counter]-1
	})
	a.waitState.hasPendingLDSWrites = a.waitState.hasPendingLDSWrites && w.counterLimits[lgkmcnt] != 1 && !w.needsDepctr
	a.waitState.hasPendingStores = a.waitState.hasPendingStores && !w.needsVscnt
}

func (a *assembler) recordPendingOp(in *asmInst, at int32) {
	f := pendingOp{firstReg: in.Dst, endReg: in.Dst + isa.Operand(in.CountDstWords()), counter: lgkmcnt, queue: getCompletionQueue(in), instIndex: at}
	switch {
	case in.Format == isa.EXP:
		f.counter, f.queue = expcnt, exportQueue
	case in.Format == isa.DS:
		a.waitState.hasPendingLDSWrites = a.waitState.hasPendingLDSWrites || in.Op.Properties().Src[isa.SrcData] != 0
	case in.Format == isa.SMEM:
	case f.firstReg == f.endReg:
		a.waitState.hasPendingStores = true
		return
	default:
		f.counter = vmcnt
	}
	for i := range a.waitState.pendingOps {
		// Exports to different targets finish in any order.
		if g := &a.waitState.pendingOps[i]; g.counter == f.counter && g.queue != unorderedQueue && f.queue != unorderedQueue && g.queue != exportQueue {
			g.youngerOpCount = min(g.youngerOpCount+1, maxPendingOpCount)
		}
	}
	if f.firstReg != f.endReg {
		a.waitState.pendingOps = append(a.waitState.pendingOps, f)
	}
	for _, source := range in.Src {
		if in.Format == isa.EXP && source != isa.None {
			f.firstReg, f.endReg = source, source+1
			a.waitState.pendingOps = append(a.waitState.pendingOps, f)
		}
	}
}

// insertBarrierWaits waits for the accesses that the barrier at index i orders. A memory-only barrier needs no s_barrier.
func (a *assembler) insertBarrierWaits(i int) {
	in := &a.code[i]
	barrierBits := ir.BarrierFlags(in.Imm)
	in.Imm = 0
	for _, f := range a.waitState.pendingOps {
		if f.queue == vmemQueue && barrierBits&ir.BarrierMemory != 0 {
			in.waitcnt.tightenCounterLimit(f.counter, 0)
		}
	}
	a.waitForUnclobberedLoads(in)
	// A workgroup runs on one compute unit, which serves LDS in order.
	reads := slices.ContainsFunc(a.waitState.pendingOps, func(f pendingOp) bool { return f.queue == ldsQueue })
	in.waitcnt.needsDepctr = (a.waitState.hasPendingLDSWrites || reads) && barrierBits&ir.BarrierShared != 0
	in.waitcnt.needsVscnt = a.waitState.hasPendingStores && barrierBits&ir.BarrierMemory != 0
	a.retirePendingOps(&in.waitcnt)
	if barrierBits&ir.BarrierWorkgroup == 0 {
		in.role = roleWaitcntOnly
	}
}
