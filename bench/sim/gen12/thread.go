package gen12

import (
	"math/bits"

	"github.com/shaderbench/shaderbench/bench/sim"
	"github.com/shaderbench/shaderbench/bench/sim/timing"
	"github.com/shaderbench/shaderbench/bench/sim/workgroup"
	isa "github.com/shaderbench/shaderbench/compiler/isa/gen12"
)

// thread is one hardware thread, which runs a wave.
type thread struct {
	// registerFile is allocated separately, so that it is aligned.
	registerFile *[registerFileWordCount]uint32
	poisonMask   poisonMask
	// poisonVersion changes whenever a poison bit is set, and is unique across threads.
	poisonVersion uint64
	// All threads share these.
	*planner
	sourceValues *[3]channelValues

	accumulatorHigh [2 * wordsPerRegister]int32

	// nextBlock is the next block, or nil once the thread has ended.
	nextBlock *basicBlock
	// A dispatched channel that is not in executionMask is in the reconvergenceMasks entry of the block where it resumes.
	executionMask, dispatchMask uint32
	reconvergenceMasks          []uint32
	// haltedMask holds the channels that have executed a halt.
	undispatchedMask, haltedMask uint32
	// coverageMask is the channels that may have side effects.
	coverageMask        uint32
	hasSignalledBarrier bool // a barrier message awaits its sync.bar
	scratch             scratchMemory

	scoreboardID int32
	trace        *timing.Trace
	spinDetector workgroup.SpinDetector
	// isSpinning is set if the thread last stopped to yield, and not at a barrier.
	isSpinning  bool
	tokenTiming tokenTiming
}

// runThread continues a thread until it ends, waits at a barrier or spins.
func (e *Executor) runThread(t *thread) (fault *sim.Fault) {
	for b := t.nextBlock; b != nil; b = t.nextBlock {
		if b.joinIndex != 0 {
			t.executionMask |= t.reconvergenceMasks[b.joinIndex]
			t.reconvergenceMasks[b.joinIndex] = 0
		}
		if e.remainingSteps < uint64(len(b.instructions)) {
			return b.instructions[0].faultf(sim.StepLimitExceeded, "after %d instructions", e.stepBudget)
		}
		if b.executionCount == 0 {
			b.plan = e.planArithmetic(b.body())
			b.hasArithmetic = !b.plan.isEmpty()
		}
		e.remainingSteps -= uint64(len(b.instructions))
		b.executionCount++
		b.activeLaneTotal += uint64(bits.OnesCount32(t.executionMask))
		in, dynamicAccessID := b.terminator, int32(0)
		if in != nil && in.hasDynamicAccess {
			if dynamicAccessID, fault = e.resolveDynamicAccess(t, in); fault != nil {
				return fault
			}
		}
		if t.executionMask == 0 {
			dynamicAccessID |= noChannelsFlag
		}
		if cached := &b.transitionCache[uint32(t.scoreboardID)%transitionCacheSize]; cached.entryScoreboardKey == t.scoreboardID+1 && cached.dynamicAccessID == dynamicAccessID {
			t.scoreboardID = cached.exitScoreboardID
		} else if fault = e.checkScoreboard(t, b, dynamicAccessID); fault != nil {
			return fault
		}
		if b.hasArithmetic {
			e.runBlockBody(t, b)
		}
		if e.model.ShouldRecordFetches {
			last := &b.instructions[len(b.instructions)-1]
			t.trace.FetchInstructions(int(b.instructions[0].instructionIndex), b.instructions[0].offset, last.offset+uint32(last.Size()))
		}
		t.recordBlock(b)
		if t.nextBlock = b.fallthroughBlock; in == nil {
			continue
		}
		switch in.executionKind {
		case kindSend:
			if fault = e.executeSend(t, in); fault == nil && in.EOT {
				return t.terminate(in)
			}
		case kindBranch:
			var taken bool
			if taken, fault = t.executeBranch(in, b); taken {
				t.nextBlock = b.jumpTarget
				t.trace.RecordStall(e.takenBranchPenalty)
				b.takenBranchCount++
				// brw counts distances as if no halt jumped. With every pixel discarded, the stale outputs are not written.
				if in.Op == isa.Halt && t.haltedMask == t.dispatchMask && e.launch.AllowsUndefinedOutputs {
					t.scoreboardID = e.scoreboardChecker.retireInOrderAccesses(t.scoreboardID)
				}
				if t.isSpinning = b.jumpTarget.index <= b.index && t.spinDetector.CountIteration() && t.spinDetector.ShouldYield(t.hashRegisters()); t.isSpinning {
					return nil
				}
			}
		case kindSpecial:
			fault = t.executeWithPoison(in)
		case kindBarrier:
			if pass, _ := t.evaluatePredicate(in); pass != 0 && t.nextBlock != nil {
				return t.enterBarrier(in)
			}
		}
		if fault != nil {
			return fault
		}
	}
	return sim.Faultf(sim.InvalidControlFlow, "the thread runs past the end of the code")
}

// runBlockBody executes a block's arithmetic as one plan, or per instruction if it reads poison.
func (e *Executor) runBlockBody(t *thread, b *basicBlock) {
	if b.cleanPoisonVersion == t.poisonVersion && t.executionMask&^b.cleanChannelMask == 0 {
		t.runPlan(b.plan)
		return
	}
	effects := b.exactEffects
	if effects == nil || t.executionMask != b.exactMask {
		effects = e.selectPoisonEffects(b, t.executionMask)
	}
	if t.tryApplyEffects(effects) {
		b.cleanPoisonVersion, b.cleanChannelMask = t.poisonVersion, t.executionMask
		t.runPlan(b.plan)
		return
	}
	body := b.body()
	for i := range body {
		if in := &body[i]; in.executionKind == kindArithmetic {
			_ = t.executeWithPoison(in) // only special instructions can fault
		}
	}
}

// executeBranch disables the diverging channels, and reports whether the thread jumps to the JIP.
func (t *thread) executeBranch(in *instruction, b *basicBlock) (taken bool, fault *sim.Fault) {
	pass, poisoned := in.channelMask, uint32(0)
	if in.Pred != isa.PredNone {
		pass, poisoned = t.evaluatePredicate(in)
	}
	if in.Op == isa.Jmpi {
		if poisoned&1 != 0 {
			return false, in.faultf(sim.UninitializedRead, "the predicate")
		}
		return pass&1 != 0, nil
	}
	if in.Channel != 0 || t.dispatchMask&^in.channelMask != 0 {
		return false, in.faultf(sim.IllegalInstruction, "a branch must cover all the thread's channels")
	}
	if poisoned &= t.executionMask; poisoned != 0 {
		return false, in.faultf(sim.UninitializedRead, "the predicate of channel %d", bits.TrailingZeros32(poisoned))
	}
	disabledChannels := t.executionMask
	switch in.Op {
	case isa.If, isa.While:
		disabledChannels &^= pass
	case isa.EndIf:
		disabledChannels = 0
	case isa.Break, isa.Cont:
		disabledChannels &= pass
	case isa.Halt:
		disabledChannels &= pass
		t.haltedMask |= disabledChannels
	}
	if t.executionMask &^= disabledChannels; t.executionMask != 0 && disabledChannels != 0 {
		t.trace.RecordDivergence(int(in.instructionIndex))
	}
	t.reconvergenceMasks[b.reconvergenceBlock.joinIndex] |= disabledChannels
	if in.Op == isa.While {
		return t.executionMask != 0, nil
	}
	return t.executionMask == 0 && b.jumpTarget != b.fallthroughBlock && (b.fallthroughBlock == nil || t.reconvergenceMasks[b.fallthroughBlock.joinIndex] == 0), nil
}

func (t *thread) enterBarrier(in *instruction) *sim.Fault {
	if !t.hasSignalledBarrier {
		return in.faultf(sim.InvalidControlFlow, "the thread waits at a barrier that it has not signalled")
	}
	t.hasSignalledBarrier, t.isSpinning = false, false
	t.trace.WaitAtBarrier(int(in.instructionIndex))
	return nil
}

func (t *thread) terminate(in *instruction) *sim.Fault {
	switch {
	case t.executionMask != t.dispatchMask:
		return in.faultf(sim.InvalidControlFlow, "the thread ends while channels %#x have not reconverged", t.dispatchMask&^t.executionMask)
	case t.haltedMask != 0 && t.haltedMask != t.dispatchMask:
		return in.faultf(sim.InvalidControlFlow, "once a channel halts, all must, but channels %#x did not", t.dispatchMask&^t.haltedMask)
	}
	t.nextBlock = nil
	return nil
}

func (t *thread) hashRegisters() (hash workgroup.RegisterHash) {
	hash.AddWord(uint64(t.executionMask))
	for first := 0; first < isa.RegisterCount*wordsPerRegister; first += sim.MaxLanes {
		hash.AddLanes((*sim.Lanes)(t.registerFile[first:]))
	}
	return hash
}
