package gen12

import (
	"sort"
	"strings"

	"github.com/shaderbench/shaderbench/bench/sim"
	"github.com/shaderbench/shaderbench/bench/sim/lanes"
	"github.com/shaderbench/shaderbench/bench/sim/timing"
	isa "github.com/shaderbench/shaderbench/compiler/isa/gen12"
	"github.com/shaderbench/shaderbench/compiler/softfloat"
	"github.com/shaderbench/shaderbench/internal/reuse"
)

// instructionKind selects the code that executes an instruction.
type instructionKind uint8

const (
	kindNop instructionKind = iota // sync and nop
	kindArithmetic
	// The following kinds end a block.
	kindSpecial // arithmetic on more than the general registers and its own flag bits
	kindSend
	kindBranch
	kindBarrier
)

// instruction is a decoded instruction with its precomputed properties. Those that every send or branch needs come first, for the host's cache.
type instruction struct {
	message *message
	// channelMask has a bit for each channel. noMaskChannelMask equals it for a NoMask instruction, and is otherwise 0.
	channelMask, noMaskChannelMask uint32
	executionKind                  instructionKind
	hasDynamicAccess               bool
	flagBit                        uint8
	issueTiming
	isa.Inst

	// plan executes only this instruction. It is built lazily.
	plan   executionPlan
	dst    operand
	src    [3]operand
	offset uint32
	// floatFormat is the execution type of floats, or 0 for integers.
	floatFormat softfloat.Format
	integerOp   integerFunc
	floatOp     floatFunc
	relation    lanes.Relation

	setsFlag, isSelect, writesAccumulator bool
	// hasFlagOperand is set if a flag register is an operand, and readsState if syncStateRegisters must run first.
	hasFlagOperand, readsState    bool
	needsRoundingCheck            bool
	accessID, lastDynamicAccessID int32
}

// computeEnabledChannels returns the instruction's channels that run under an execution mask, before any predicate.
func (in *instruction) computeEnabledChannels(mask uint32) uint32 {
	return mask>>(in.Channel&31)&in.channelMask | in.noMaskChannelMask
}

func (in *instruction) faultf(kind sim.FaultKind, format string, args ...any) *sim.Fault {
	f := sim.Faultf(kind, format, args...)
	f.Offset, f.Instruction = in.offset, strings.Join(strings.Fields(in.FormatAtOffset(int(in.offset))), " ")
	return f
}

// basicBlock is a basic block with a constant execution mask. Only its last instruction may do more than arithmetic.
type basicBlock struct {
	// joinIndex indexes thread.reconvergenceMasks. It is 0 if no channels reconverge here.
	joinIndex, index                                  int32
	executionCount, activeLaneTotal, takenBranchCount uint64
	instructions                                      []instruction
	// terminator is nil if the block has only arithmetic.
	terminator *instruction
	// fallthroughBlock is the fall-through block. For a branch, jumpTarget is its JIP, and reconvergence is where disabled channels resume.
	fallthroughBlock, jumpTarget, reconvergenceBlock *basicBlock
	transitionCache                                  [transitionCacheSize]cachedTransition

	isBranchTarget bool
	blockTiming    timing.BlockTiming
	// dynamicWaits lists the instructions that wait for a token or allocate one. blockTiming covers the code from the last of them on.
	dynamicWaits []dynamicWait

	// plan and hasArithmetic are computed when the block first executes.
	plan          executionPlan
	hasArithmetic bool
	// effects has already been applied at poison version cleanPoisonVersion, for the channels in cleanChannelMask.
	cleanPoisonVersion uint64
	cleanChannelMask   uint32
	// exactEffects applies under the execution mask exactMask, which is the block's first. generalEffects applies under any.
	exactMask                    uint32
	exactEffects, generalEffects []poisonEffect
	// fullEffects applies under a full mask.
	fullEffects []poisonEffect
}

func (b *basicBlock) body() []instruction {
	return b.instructions[:len(b.instructions)-int(boolToBit(b.terminator != nil))]
}

// cachedTransition caches a scoreboard transition. from is the scoreboard ID plus 1, so 0 denotes an empty entry.
type cachedTransition struct{ entryScoreboardKey, exitScoreboardID, dynamicAccessID int32 }

const transitionCacheSize = 8

// program is decoded code, whose allocations the next executor can reuse.
type program struct {
	instructions      []instruction
	blocks            []basicBlock
	joinCount         int32
	scoreboardChecker scoreboardChecker
	planner
	// changesRounding is set if any instruction writes cr0.
	changesRounding bool
	machine         timing.MachineModel
	// takenBranchPenalty is the additional cost of a taken branch.
	takenBranchPenalty uint64

	isBlockStart   []bool
	blockIndices   []int32
	dynamicWaits   []dynamicWait
	messages       reuse.Slab[message]
	poisonEffects  reuse.Slab[poisonEffect]
	accessPatterns reuse.Slab[lanes.AccessPattern]
	effectBuilder  effectBuilder
}

func (p *program) decode(code []byte) error {
	p.instructions, p.stages, p.assignedOpCount, p.joinCount, p.changesRounding = reuse.ResizeZeroed(p.instructions, isa.CountInstructions(code)), p.stages[:0], 0, 0, false
	p.scoreboardChecker.reset(len(p.instructions))
	p.routine.Reset()
	p.messages.Reset()
	p.accessPatterns.Reset()
	p.poisonEffects.Reset()
	all, offset := p.instructions, 0
	for i := range all {
		in := &all[i]
		if err := in.Decode(code[offset:]); err != nil {
			return sim.Faultf(sim.IllegalInstruction, "offset %d: %v", offset, err)
		}
		in.instructionIndex, in.offset, offset = uint32(i), uint32(offset), offset+in.Size()
		p.changesRounding = p.changesRounding || in.Dst.File == isa.ARF && in.Dst.Num == isa.RegControl
	}
	if offset < len(code) {
		return sim.Faultf(sim.IllegalInstruction, "offset %d: truncated instruction", offset)
	}
	if len(all) == 0 {
		return sim.Faultf(sim.InvalidControlFlow, "the code is empty")
	}
	for i := range all {
		in := &all[i]
		if fault := p.prepareInstruction(in); fault != nil {
			return fault
		}
	}
	if err := p.buildBlocks(all); err != nil {
		return err
	}
	p.computeStaticTiming()
	return nil
}

func (p *program) prepareInstruction(in *instruction) *sim.Fault {
	in.channelMask, in.flagBit = uint32(sim.MaskFirstLanes(int(in.ExecSize))), 16*in.Flag+in.Channel
	if (in.Pred != isa.PredNone || in.Cond != isa.CondNone) && int(in.flagBit&31)+int(in.ExecSize) > 32 || in.flagBit >= 64 {
		return in.faultf(sim.IllegalInstruction, "the channels run past the end of their flag register")
	}
	if in.NoMask {
		in.noMaskChannelMask = in.channelMask
	}
	switch in.Op.Format() {
	case isa.FormatBasic, isa.FormatTernary:
		return p.prepareArithmetic(in)
	case isa.FormatSend:
		in.executionKind, in.message, in.hasDynamicAccess = kindSend, p.messages.New(), in.DescInA0 || in.ExDescInA0
		if !in.hasDynamicAccess {
			return p.prepareMessage(in, in.Desc, in.ExDesc)
		}
	case isa.FormatBranch:
		in.executionKind = kindBranch
	case isa.FormatSync:
		if in.Function == isa.SyncBarrier {
			in.executionKind = kindBarrier
		}
	}
	return nil
}

func (p *program) prepareArithmetic(in *instruction) *sim.Fault {
	if violation := checkRestrictions(&in.Inst); violation != "" {
		return in.faultf(sim.IllegalInstruction, "%s", violation)
	}
	if in.Cond == isa.CondOverflow || in.Op == isa.Math && in.Function == isa.MathDivide {
		return in.faultf(sim.UnsupportedFeature, "unsupported form of %s", in.Op)
	}
	channels := int(in.ExecSize)
	in.dst.initFromEncoding(&in.Dst, channels)
	accessed := p.scoreboardChecker.newAccess(in)
	accessed.writeFootprint = in.dst.computeFootprint(0, channels)
	in.hasDynamicAccess, in.hasFlagOperand = in.dst.layout == layoutIndirect, in.dst.register == flagRegister
	for i := range in.SourceCount() {
		o := &in.src[i]
		o.initFromEncoding(&in.Src[i], channels)
		accessed.readFootprints[i] = o.computeFootprint(0, channels)
		in.hasFlagOperand = in.hasFlagOperand || o.register == flagRegister
		in.readsState = in.readsState || o.register == channelEnableRegister || o.register == timestampRegister
		in.hasDynamicAccess = in.hasDynamicAccess || o.layout == layoutIndirect
	}
	if in.hasSourceOverlapHazard() {
		return in.faultf(sim.Hazard, "the first half of the instruction overwrites a source of the second")
	}
	if in.hasDynamicAccess {
		accessed.addressFootprint = newRegisterFootprint(addressRegister, 1)
	}
	accessed.computeRegisterSets()

	if in.Src[0].Type.IsFloat() {
		in.floatFormat, in.floatOp = softfloat.Format(8*computeExecutionTypeSize(&in.Inst)), lookupFloatOp(&in.Inst)
	} else {
		in.integerOp = lookupIntegerOp(&in.Inst)
	}
	in.relation, in.isSelect = conditionRelations[in.Cond], in.Op == isa.Sel || in.Op == isa.Csel
	in.setsFlag = in.Cond != isa.CondNone && !in.isSelect
	in.writesAccumulator = in.AccWrite || in.dst.isAccumulator() || in.Op == isa.Mach || in.Op == isa.Addc || in.Op == isa.Subb
	in.needsRoundingCheck, in.executionKind = p.changesRounding && in.dependsOnRoundingMode(), kindArithmetic
	if in.readsState || in.hasDynamicAccess || in.writesAccumulator || in.Op == isa.Mac || in.needsRoundingCheck || in.Pred > isa.PredNormal {
		in.executionKind = kindSpecial
	}
	return nil
}

// findBranchTargets returns the index of the instruction that a branch jumps to, and of the one at which the channels
// that it disables reconverge. Either is -1 if its offset is not an instruction boundary.
func findBranchTargets(all []instruction, i int) (jump, reconvergence int) {
	find := func(distance int32) int {
		target := int(all[i].offset) + int(distance)
		at, found := sort.Find(len(all), func(j int) int { return target - int(all[j].offset) })
		if !found {
			return -1
		}
		return at
	}
	jump = find(all[i].JIP)
	switch all[i].Op {
	case isa.While:
		reconvergence = i + 1
	case isa.Break, isa.Cont:
		// The UIP of both is the loop's while. Channels that break reconverge after it.
		if reconvergence = find(all[i].UIP); reconvergence < 0 || all[reconvergence].Op != isa.While {
			return jump, -1
		}
		reconvergence += int(boolToBit(all[i].Op == isa.Break))
	case isa.Halt:
		reconvergence = find(all[i].UIP)
	default:
		reconvergence = jump
	}
	return jump, reconvergence
}

// buildBlocks splits the code into basic blocks.
func (p *program) buildBlocks(all []instruction) error {
	p.isBlockStart, p.blockIndices = reuse.ResizeZeroed(p.isBlockStart, len(all)+1), reuse.Resize(p.blockIndices, len(all))
	starts, blockAt, count := p.isBlockStart, p.blockIndices, 0
	for i := range all {
		in := &all[i]
		starts[i] = starts[i] || i == 0 || in.hasDynamicAccess
		starts[i+1] = starts[i+1] || in.executionKind >= kindSpecial
		if in.executionKind == kindBranch {
			jump, reconvergence := findBranchTargets(all, i)
			if jump < 0 || reconvergence < 0 || reconvergence == len(all) {
				return in.faultf(sim.InvalidControlFlow, "the branch has an invalid target")
			}
			starts[jump], starts[reconvergence] = true, true
		}
	}
	for _, start := range starts[:len(all)] {
		count += int(boolToBit(start))
	}
	p.blocks, count = reuse.ResizeZeroed(p.blocks, count), 0
	for first, i := 0, 0; i < len(all); i++ {
		if blockAt[i] = int32(count); starts[i+1] || i+1 == len(all) {
			p.blocks[count].instructions, p.blocks[count].index = all[first:i+1], int32(count)
			first, count = i+1, count+1
		}
	}
	for n, i := 0, -1; n < len(p.blocks); n++ {
		b := &p.blocks[n]
		if i += len(b.instructions); all[i].executionKind >= kindSpecial {
			b.terminator = &all[i]
		}
		if n+1 < len(p.blocks) {
			b.fallthroughBlock = &p.blocks[n+1]
		}
		if all[i].executionKind == kindBranch {
			jump, reconvergence := findBranchTargets(all, i)
			if b.jumpTarget, b.reconvergenceBlock = &p.blocks[blockAt[jump]], &p.blocks[blockAt[reconvergence]]; b.reconvergenceBlock.joinIndex == 0 {
				p.joinCount++
				b.reconvergenceBlock.joinIndex = p.joinCount
			}
			b.jumpTarget.isBranchTarget = true
		}
	}
	return nil
}
