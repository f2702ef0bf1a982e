package gen12

import (
	isa "github.com/shaderbench/shaderbench/compiler/isa/gen12"
	"github.com/shaderbench/shaderbench/compiler/mir"
)

// The allocator counts general registers in dwords, from r2 below SIMD32. The thread header in r0 and the payload in r1 are
// preserved. The top two registers are temporaries for expanding pseudo-instructions.
const (
	dwordsPerRegister = isa.RegisterBytes / 4
	firstRegister     = 2
	tempRegister      = isa.RegisterCount - 2
	// firstEOTRegister is the lowest register from which a thread's last message may come.
	firstEOTRegister = 112
)

const (
	flagFile mir.FileID = iota
	generalFile
)

var flagClass = mir.Class{File: flagFile, Size: 1, Flags: mir.WholeWave}

// What instructions read and write besides registers.
const (
	stateMask mir.ImplicitState = 1 << iota
	stateDiscard
	stateMemory // buffers and images
	stateShared
	stateScratch
	stateOutput
	stateAccumulator
)

// toMachineOp numbers the hardware instructions. These pseudo-instructions are expanded after allocation.
const (
	opHaltTarget  = mir.FirstTargetOp + 128 + iota // where halted channels resume
	opLaneIndices                                  // 0, 1, 2... as packed words
	opScratchBase                                  // adds the size of the spill area to its use
	opMulHigh
	opShuffle             // reads use 0 at the byte offsets in the words of use 1
	opCollectHalf         // takes 8 channels of each use, for a SIMD8 message
	opJoinHalves          // makes a lane value of two replies to such messages
	opInterleaveAddresses // interleaves low and high dwords, for a 64-bit message
	opBarrier             // Imm[0] is a set of ir.Barriers
	opSample              // a send, with the latency of the sampler
	opSendShared          // a send, with the latency of shared memory
	opCount
)

// The tags of blocks that are branch targets. They are not instructions, so that no copy is inserted before them.
const (
	tagLoopHeader = iota + 1
	tagEndIf
)

func toMachineOp(op isa.Op) mir.Op { return mir.FirstTargetOp + mir.Op(op) }

func isSend(op mir.Op) bool {
	return op == toMachineOp(isa.Send) || op == opSample || op == opSendShared
}

func isOutOfOrder(op mir.Op) bool { return op == toMachineOp(isa.Math) || isSend(op) }

// Latencies for the scheduler, in instructions.
const (
	aluLatency     = 4
	mathLatency    = 10
	sharedLatency  = 24
	memoryLatency  = 80
	samplerLatency = 120
)

var machineOps = func() []mir.OpDescriptor {
	ops := make([]mir.OpDescriptor, opCount)
	for op := range isa.Op(128) {
		ops[toMachineOp(op)] = mir.OpDescriptor{Name: op.String(), Latency: aluLatency}
		if op.Format() == isa.FormatBranch {
			ops[toMachineOp(op)].Flags = mir.Branch
		}
	}
	ops[toMachineOp(isa.Halt)].Flags = mir.Fence
	ops[toMachineOp(isa.Mac)].ReadStates = stateAccumulator
	ops[toMachineOp(isa.Math)].Latency = mathLatency
	ops[toMachineOp(isa.Send)].Latency = memoryLatency
	ops[opHaltTarget] = mir.OpDescriptor{Name: "halt_target", Flags: mir.Fence}
	ops[opLaneIndices] = mir.OpDescriptor{Name: "lane_numbers", Flags: mir.Remat, Latency: aluLatency}
	ops[opScratchBase] = mir.OpDescriptor{Name: "scratch_base", Latency: aluLatency}
	ops[opMulHigh] = mir.OpDescriptor{Name: "mul_high", WrittenStates: stateAccumulator, Latency: aluLatency}
	ops[opShuffle] = mir.OpDescriptor{Name: "shuffle", Latency: aluLatency}
	ops[opCollectHalf] = mir.OpDescriptor{Name: "half", Latency: aluLatency}
	ops[opJoinHalves] = mir.OpDescriptor{Name: "join_halves", Latency: aluLatency}
	ops[opInterleaveAddresses] = mir.OpDescriptor{Name: "addresses", Latency: aluLatency}
	ops[opBarrier] = mir.OpDescriptor{Name: "barrier", WrittenStates: stateMemory | stateShared}
	ops[opSample] = mir.OpDescriptor{Name: "sample", Latency: samplerLatency}
	ops[opSendShared] = mir.OpDescriptor{Name: "send_shared", Latency: sharedLatency}
	return ops
}()

// initTarget fills in the allocator's view of the machine. The scheduler gets one flag, since few instructions compact with any but f0.0.
func initTarget(t *mir.Target, layout *registerLayout, width int, reservesDiscardFlag bool) {
	flags := layout.countFlags() - convertBoolToInt(reservesDiscardFlag)
	t.Ops, t.ExecMaskState, t.TransientState = machineOps, stateMask, stateAccumulator
	t.Files = append(t.Files[:0],
		mir.RegisterFile{Name: "f", UnitCount: flags, MaxMoveUnits: 1, MaxBudgetUnitCount: 1, SlotsPerHostUnit: layout.countFlags() / 2, SpillHostFile: generalFile},
		mir.RegisterFile{Name: "r", UnitCount: layout.registerCount * dwordsPerRegister, LaneUnitCount: width, MaxMoveUnits: dwordsPerRegister, IsRoundRobin: true})
}

// execControl is the Mods of a machine instruction: its execution size, channel offset, predicate and modifiers.
type execControl uint32

const (
	channelShift   = 6
	conditionShift = 10
	functionShift  = 14
	predicateShift = 18

	invertPredicate execControl = 1 << (predicateShift + iota) // the first of the single-bit flags
	noMask
	saturate
	endOfThread
	usesDiscardFlag // the predicate and condition use the discard flag, not an operand
	packedScalar    // a scalar result may share its register, at the cost of compaction
	perChannel      // in SIMD32, a NoMask instruction runs for each half
	upperHalfOnly   // in SIMD32, a NoMask instruction runs once, on the mirrors of its operands

	// scalarExec runs an instruction a single time for the whole thread.
	scalarExec = 1 | noMask
)

func encodeChannels(first, count int) execControl  { return execControl(first/4<<channelShift | count) }
func encodeCondition(c isa.Condition) execControl  { return execControl(c) << conditionShift }
func encodeFunction(f isa.Function) execControl    { return execControl(f) << functionShift }
func encodePredicate(p isa.Predicate) execControl  { return execControl(p) << predicateShift }
func (c execControl) hasFlag(bit execControl) bool { return c&bit != 0 }
func (c execControl) execSize() int                { return int(c & (1<<channelShift - 1)) }
func (c execControl) firstChannel() int            { return int(c>>channelShift&15) * 4 }
func (c execControl) replaceExecSize(count int) execControl {
	return c&^(1<<channelShift-1) | execControl(count)
}
