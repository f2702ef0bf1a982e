package gen12

import (
	"math/bits"
	"slices"

	"github.com/shaderbench/shaderbench/bench/sim/lanes"
	"github.com/shaderbench/shaderbench/bench/sim/timing"
	isa "github.com/shaderbench/shaderbench/compiler/isa/gen12"
)

// Stalls for in-order results and flags are computed once, in program order, and assumed to be over at a branch target.
// Stalls for tokens and shared functions are computed at run time.

const (
	// sourceReadLatency is the number of cycles from an out-of-order instruction's issue until it has read its sources.
	sourceReadLatency = 10
	// flagLatency is the number of cycles from an instruction's result until its flag is ready.
	flagLatency = 4
)

// issueTiming holds an instruction's static timing and its accumulated stalls.
type issueTiming struct {
	cost                                timing.InstructionCost
	sourceWaitMask, destinationWaitMask uint16
	// instructionIndex is the instruction's index. staticCycles is the static time of one execution, and stallCycles sums the dynamic stalls.
	instructionIndex, staticCycles uint32
	stallCycles                    uint64
}

// dynamicWait is an instruction that waits for tokens or allocates one.
type dynamicWait struct {
	*instruction
	// precedingTiming covers the block's code since the previous dynamic wait.
	precedingTiming timing.BlockTiming
}

// tokenTiming holds the cycles of the thread's trace at which each token's owner has read its sources and has completed.
// The completion of the sends in pendingSendMask is known only to the timing model.
type tokenTiming struct {
	sourceReadCycles, completionCycles [isa.TokenCount]uint64
	// allocatedMask has the tokens whose cycles are valid.
	allocatedMask, pendingSendMask uint16
}

func (in *instruction) computeCost(machine *timing.MachineModel) timing.InstructionCost {
	class, lanes := timing.VectorALU, int(in.ExecSize)
	switch {
	case in.executionKind == kindNop:
		class = timing.NopOrWait
	case in.executionKind == kindSend:
		return timing.InstructionCost{} // the message handler records the cost
	case in.executionKind == kindBranch:
		class = timing.Branch
	case in.executionKind == kindBarrier:
		class = timing.Barrier
	case in.Op == isa.Math && in.floatFormat == 0:
		class = timing.Division
	case in.Op == isa.Math:
		class = timing.Transcendental
	case in.src[0].hasPerRowAddress:
		class = timing.QuarterRateALU
	default:
		// A pass covers one register of the widest type, so 16-bit operations run at twice the rate.
		lanes = (lanes*max(computeExecutionTypeSize(&in.Inst), int(in.Dst.HStride)*in.Dst.Type.Size()) + 3) / 4
	}
	return machine.ComputeCost(class, lanes)
}

// computeFlagUsage returns the 16-bit flags that an instruction reads and writes. The hardware itself waits for them.
func (in *instruction) computeFlagUsage() (read, written uint8) {
	named := uint8(1<<((in.ExecSize+15)/16)-1) << (in.flagBit / 16)
	read, written = named*uint8(boolToBit(in.Pred != isa.PredNone)), named*uint8(boolToBit(in.setsFlag))
	if in.hasFlagOperand {
		computeFlagMask := func(o *operand) uint8 {
			if o.register != flagRegister {
				return 0
			}
			return uint8(1<<(o.dataType.Size()/4+1)-1) << (o.byteOffset % isa.RegisterBytes / 2)
		}
		read, written = read|computeFlagMask(&in.src[0])|computeFlagMask(&in.src[1]), written|computeFlagMask(&in.dst)
	}
	return read & 15, written & 15
}

// inOrderPipeline holds when the latest in-order results and the flags are ready.
type inOrderPipeline struct {
	resultReadyCycles [isa.MaxRegisterDistance + 1]uint32 // a ring
	issuedCount       uint8
	flagReadyCycles   [4]uint32
}

func (p *program) computeStaticTiming() {
	var pipe inOrderPipeline
	var now uint32
	p.dynamicWaits, p.machine = slices.Grow(p.dynamicWaits[:0], len(p.instructions)), timing.NewGen12()
	p.takenBranchPenalty = uint64(p.machine.ComputeCost(timing.TakenBranch, 1).IssueCycles - p.machine.ComputeCost(timing.Branch, 1).IssueCycles)
	for i := range p.blocks {
		b := &p.blocks[i]
		if b.isBranchTarget {
			pipe = inOrderPipeline{}
		}
		firstWaiting := len(p.dynamicWaits)
		for j := range b.instructions {
			in := &b.instructions[j]
			in.cost = in.computeCost(&p.machine)
			stallCycles := pipe.issueInstruction(in, now) - now
			b.blockTiming.AddInstruction(timing.InstructionCost{}, uint64(stallCycles))
			if in.sourceWaitMask, in.destinationWaitMask = decodeTokenWaits(&in.Inst); in.sourceWaitMask|in.destinationWaitMask != 0 {
				p.dynamicWaits = append(p.dynamicWaits, dynamicWait{in, b.blockTiming})
				b.dynamicWaits, b.blockTiming = p.dynamicWaits[firstWaiting:], timing.BlockTiming{}
			}
			b.blockTiming.AddInstruction(in.cost, uint64(in.cost.IssueCycles))
			in.staticCycles = stallCycles + uint32(in.cost.IssueCycles)
			if now += in.staticCycles; in.executionKind == kindSend {
				now += uint32(p.machine.MemoryIssueCycles)
			}
		}
	}
}

// issueInstruction returns when an instruction can start, at the earliest now, and records when its results are ready.
func (p *inOrderPipeline) issueInstruction(in *instruction, now uint32) (start uint32) {
	start = now
	if in.SWSB.Distance != 0 {
		start = max(start, p.resultReadyCycles[(p.issuedCount-in.SWSB.Distance)%uint8(len(p.resultReadyCycles))])
	}
	read, written := in.computeFlagUsage()
	for ; read != 0; read &= read - 1 {
		start = max(start, p.flagReadyCycles[bits.TrailingZeros8(read)])
	}
	done := start + uint32(in.cost.Latency)
	for ; written != 0; written &= written - 1 {
		p.flagReadyCycles[bits.TrailingZeros8(written)] = done + flagLatency
	}
	if !in.IsOutOfOrder() && in.Op != isa.Sync {
		p.resultReadyCycles[p.issuedCount%uint8(len(p.resultReadyCycles))] = done
		p.issuedCount++
	}
	return start
}

// recordBlock adds one execution of a block to the thread's trace, up to the issue of its terminator.
func (t *thread) recordBlock(b *basicBlock) {
	trace, k := t.trace, &t.tokenTiming
	for i := range b.dynamicWaits {
		in, ready := b.dynamicWaits[i].instruction, uint64(0)
		trace.ExecuteBlock(&b.dynamicWaits[i].precedingTiming)
		token := in.SWSB.Token & 15
		switch {
		case in.Op == isa.Sync && in.Function != isa.SyncNop:
			for set := uint32(k.allocatedMask); set != 0; set &= set - 1 {
				ready = max(ready, t.waitForToken(in, uint8(bits.TrailingZeros32(set))&15))
			}
		case k.allocatedMask>>token&1 != 0:
			ready = t.waitForToken(in, token)
		}
		k.pendingSendMask &^= in.destinationWaitMask
		now := trace.CurrentCycle()
		if ready > now {
			in.stallCycles += ready - now
			trace.RecordStall(ready - now)
			now = trace.CurrentCycle()
		}
		if in.SWSB.Mode == isa.TokenSet {
			k.sourceReadCycles[token], k.completionCycles[token] = now+sourceReadLatency, now+uint64(in.cost.Latency)
			k.allocatedMask |= 1 << token
		}
	}
	trace.ExecuteBlock(&b.blockTiming)
}

// waitForToken returns the cycle until which an instruction waits for an allocated token, and records its wait for a send.
func (t *thread) waitForToken(in *instruction, token uint8) (ready uint64) {
	k, bit := &t.tokenTiming, uint16(1)<<(token&15)
	if in.sourceWaitMask&bit != 0 {
		ready = k.sourceReadCycles[token&15]
	}
	if in.destinationWaitMask&bit != 0 {
		if ready = max(ready, k.completionCycles[token&15]); k.pendingSendMask&bit != 0 {
			t.trace.RecordWait(timing.Slot(token), 1)
		}
	}
	return ready
}

// issueOperation names a send that is about to be recorded in the trace.
func (e *Executor) issueOperation(t *thread, in *instruction) timing.Operation {
	if in.stallCycles += e.machine.MemoryIssueCycles; in.SWSB.Mode != isa.TokenSet {
		return timing.Operation{InstructionIndex: int(in.instructionIndex), Slot: isa.TokenCount}
	}
	t.tokenTiming.pendingSendMask |= 1 << (in.SWSB.Token & 15)
	return timing.Operation{InstructionIndex: int(in.instructionIndex), Slot: timing.Slot(in.SWSB.Token & 15)}
}

func (m *message) classifyDirection() timing.Direction {
	switch {
	case m.atomicOp != nil:
		return timing.Atomic
	case m.isWrite:
		return timing.Store
	}
	return timing.Load
}

// recordScatteredAccess records an access of laneBytes bytes at each channel's address.
func (e *Executor) recordScatteredAccess(t *thread, in *instruction, p *channelAddresses, mask uint32, laneBytes int) {
	access := timing.LaneAccess{Direction: in.message.classifyDirection(), LaneBytes: laneBytes, Offsets: p.offsets, Mask: uint64(mask)}
	switch op := e.issueOperation(t, in); {
	case p.isShared:
		// Bank conflicts do not depend on a shift by whole dwords. A descriptor in a0 may be decoded any number of times.
		if m := in.message; m.sharedPattern == nil && m.alignmentMask != 0 && !in.hasDynamicAccess {
			m.sharedPattern = e.accessPatterns.New()
		}
		access.Pattern = in.message.sharedPattern
		t.trace.AccessSharedMemory(op, &access, 1)
	case p.highWords != nil:
		// A buffer may cross a multiple of 4 GiB, so the offsets are made relative to the first channel's buffer.
		first := bits.TrailingZeros32(mask)
		buffer := e.memory.FindBuffer(uint64(p.highWords[first])<<32 | uint64(p.offsets[first]))
		access.Offsets = &e.sampleResults[0]
		for channel := range lanes.IterateMask(uint64(mask)) {
			access.Offsets[channel] = p.offsets[channel] - uint32(buffer.Address)
		}
		t.trace.AccessBuffer(op, &access, buffer.Address, uint64(len(buffer.Data)))
	default:
		t.trace.AccessBuffer(op, &access, p.address, uint64(len(p.data)))
	}
}

// recordBlockAccess records an access to consecutive bytes at an offset in an address space.
func (e *Executor) recordBlockAccess(t *thread, in *instruction, space *addressSpace, offset uint64) {
	const sharedBytesPerCycle = 128
	switch op, size := e.issueOperation(t, in), in.message.sizeBytes; {
	case space.isShared:
		t.trace.UseSharedMemory(op, size/sharedBytesPerCycle)
	case in.Function != isa.UnitConstant:
		t.trace.AccessBlock(op, in.message.classifyDirection(), space.address+offset, size)
	case space.address == timing.ResidentAddress:
		t.trace.LoadScalar(op, timing.ResidentAddress, size)
	default:
		t.trace.LoadScalar(op, space.address+offset, size)
	}
}
