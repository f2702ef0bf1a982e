package gen12

import (
	"math"
	"math/bits"

	"github.com/shaderbench/shaderbench/bench/sim/lanes"
	isa "github.com/shaderbench/shaderbench/compiler/isa/gen12"
)

// planner compiles arithmetic instructions to plans, which execute them without tracking poison.
// Most instructions become operations of one lanes.Routine.
type planner struct {
	routine lanes.Routine
	stages  []planStage
	// assignedOpCount is how many of the routine's operations belong to a stage or a plan.
	assignedOpCount int32
}

// executionPlan is a range of stages followed by a final range of routine operations.
type executionPlan struct{ stages, operations indexRange }

func (p executionPlan) isEmpty() bool {
	return p.stages.first == p.stages.end && p.operations.first == p.operations.end
}

// indexRange is a half-open range of slice indices.
type indexRange struct{ first, end int32 }

// planStage is a range of routine operations, followed by a fallback for work that a routine cannot express.
type planStage struct {
	operations  indexRange
	instruction *instruction
	fallback    fallbackKind
	// For fallbackLoadSource, source is the operand and tempOffset locates the temporary that receives it.
	source     *operand
	tempOffset int16
}

type fallbackKind uint8

const (
	fallbackLoadSource fallbackKind = iota
	fallbackStoreResult
	fallbackMove      // for a plain move to a strided destination
	fallbackInterpret // for an instruction without a kernel
)

// planArithmetic returns the plan for a block's arithmetic instructions.
func (p *planner) planArithmetic(code []instruction) executionPlan {
	first := len(p.stages)
	for i := range code {
		if in := &code[i]; in.executionKind == kindArithmetic {
			p.emitInstruction(in)
		}
	}
	return p.finishPlan(first)
}

func (p *planner) planInstruction(in *instruction) executionPlan {
	first := len(p.stages)
	p.emitInstruction(in)
	return p.finishPlan(first)
}

func (p *planner) finishPlan(stage int) executionPlan {
	return executionPlan{indexRange{int32(stage), int32(len(p.stages))}, p.assignPendingOps()}
}

func (p *planner) assignPendingOps() indexRange {
	operations := indexRange{p.assignedOpCount, int32(p.routine.Len())}
	p.assignedOpCount = operations.end
	return operations
}

func (p *planner) emitInstruction(in *instruction) {
	var k kernel
	if !k.selectOps(in) {
		p.appendStage(planStage{instruction: in, fallback: fallbackInterpret})
		return
	}
	if p.tryEmitHighWordAdd(in) {
		return
	}
	if in.Op == isa.Mov && in.src[0].dataType >= isa.UV && in.dst.columnStride == 2 && in.NoMask && in.ExecSize > 1 &&
		!in.dst.dataType.IsFloat() && in.dst.dataType.Size() == 2 && in.Pred == isa.PredNone && !in.setsFlag {
		// A vector immediate fills the words of whole dwords.
		for i := range int(in.ExecSize / 2) {
			pair := in.src[0].decodeImmediateChannel(2*i)&math.MaxUint16 | in.src[0].decodeImmediateChannel(2*i+1)<<16
			p.routine.Append(lanes.Move, lanes.LaneControl{ForcedMask: 1}, lanes.NewScalarOperand(int(in.dst.byteOffset/4)+i), lanes.NewImmediateOperand(pair), lanes.Operand{}, lanes.Operand{})
		}
		return
	}
	if in.isPlainMove() && in.dst.layout == layoutStrided {
		p.appendStage(planStage{instruction: in, fallback: fallbackMove})
		return
	}
	var sources [3]lanes.Operand
	for i, source := range k.inputs {
		if source.operand != nil {
			sources[i] = p.emitSource(in, source, computeTempOffset(i))
		}
	}
	op, result, finalMask := k.op, in.locateOperand(computeTempOffset(resultTempIndex)), in.buildWriteMask()
	tempMask := in.buildFullMask()
	switch {
	case in.Op == isa.Csel:
		p.emitCompare(in, k.comparisonDomain, tempMask, result, sources[2], lanes.NewImmediateOperand(0))
		op, sources = lanes.Blend, [3]lanes.Operand{result, sources[0], sources[1]}
	case in.Op == isa.Rol || in.Op == isa.Ror:
		counts := [2]lanes.Operand{sources[1], in.locateOperand(computeTempOffset(2))}
		if in.src[1].layout == layoutImmediate && in.src[1].dataType < isa.UV {
			counts[1] = lanes.NewImmediateOperand(-in.src[1].immediateValue)
		} else {
			p.routine.Append(lanes.Sub, tempMask, counts[1], lanes.NewImmediateOperand(0), counts[0], lanes.Operand{})
		}
		left := boolToBit(in.Op == isa.Ror)
		p.routine.Append(lanes.ShrU, tempMask, result, sources[0], counts[1-left], lanes.Operand{})
		sources = [3]lanes.Operand{sources[0], counts[left], result}
	case k.operationKind == selectKernel:
		op, sources = lanes.Blend, [3]lanes.Operand{{}, sources[boolToBit(in.PredInvert)], sources[1-boolToBit(in.PredInvert)]}
		tempMask.FlagMode, finalMask.FlagMode = lanes.FlagIsA, lanes.FlagIsA
	}
	for _, next := range k.postOps[:k.postOpCount] {
		p.routine.Append(op, tempMask, result, sources[0], sources[1], sources[2])
		op, sources, tempMask.FlagMode, finalMask.FlagMode = next, [3]lanes.Operand{result}, 0, finalMask.FlagMode&^lanes.FlagIsA
	}
	dst, direct := in.locateOperand(in.dst.byteOffset), in.dst.layout == layoutPacked
	if direct {
		result = dst
	}
	if k.operationKind == compareKernel {
		finalMask.FlagMode |= lanes.SetsFlag
		p.emitCompare(in, k.comparisonDomain, finalMask, result, sources[0], sources[1])
	} else if direct {
		p.routine.Append(op, finalMask, result, sources[0], sources[1], sources[2])
	} else {
		p.routine.Append(op, tempMask, result, sources[0], sources[1], sources[2])
	}
	switch finalMask = in.buildWriteMask(); {
	case direct:
	case in.dst.layout == layoutDwordStrided || in.dst.layout == layoutBroadcast:
		shift, size := uint32(in.dst.byteOffset%4*8), 8*in.dst.dataType.Size()
		if shift != 0 {
			p.routine.Append(lanes.Shl, in.buildFullMask(), result, result, lanes.NewImmediateOperand(shift), lanes.Operand{})
		}
		p.routine.Append(lanes.Blend, finalMask, dst, lanes.NewImmediateOperand((1<<size-1)<<shift), result, dst)
	default:
		p.appendStage(planStage{instruction: in, fallback: fallbackStoreResult})
	}
	if in.setsFlag && k.operationKind != compareKernel {
		finalMask.FlagMode |= lanes.SetsFlag
		p.emitCompare(in, k.comparisonDomain, finalMask, in.locateOperand(nullRegister*isa.RegisterBytes), result, lanes.NewImmediateOperand(0))
	}
}

// isPlainMove reports whether an instruction copies elements unchanged, from other registers than those that it writes.
func (in *instruction) isPlainMove() bool {
	source, dst := &in.src[0], &in.dst
	return in.Op == isa.Mov && source.dataType == dst.dataType && source.modifier == 0 && !in.Saturate && !in.setsFlag &&
		(source.layout != layoutPacked || source.register+1 < dst.register || dst.register+1 < source.register)
}

// tryEmitHighWordAdd emits one operation for the addition that ends a lowered dword multiplication.
func (p *planner) tryEmitHighWordAdd(in *instruction) (done bool) {
	dst, a, b := &in.dst, &in.src[0], &in.src[1]
	isWords := func(o *operand, offset int16) bool {
		return o.dataType == isa.UW && o.modifier == 0 && o.byteOffset%4 == offset && (o.layout == layoutDwordStrided || in.ExecSize == 1 && o.layout == layoutBroadcast)
	}
	if in.Op != isa.Add || a.byteOffset != dst.byteOffset || !isWords(dst, 2) || !isWords(a, 2) || !isWords(b, 0) {
		return false
	}
	p.routine.Append(lanes.ShlAdd, in.buildWriteMask(), in.locateOperand(dst.byteOffset), in.locateOperand(b.byteOffset), lanes.NewImmediateOperand(16), in.locateOperand(dst.byteOffset))
	return true
}

var comparisonOps = [...][4]lanes.Op{
	lanes.Signed:   {lanes.IsEqual, lanes.IsNotEqual, lanes.IsLessS, lanes.IsAtLeastS},
	lanes.Unsigned: {lanes.IsEqual, lanes.IsNotEqual, lanes.IsLessU, lanes.IsAtLeastU},
	lanes.Float:    {lanes.IsEqualF, lanes.IsNotEqualF, lanes.IsLessF, lanes.IsAtLeastF},
}

// emitCompare emits the comparison for an instruction's conditional modifier.
func (p *planner) emitCompare(in *instruction, domain lanes.ComparisonDomain, cover lanes.LaneControl, dst, a, b lanes.Operand) {
	if in.Cond == isa.CondGT || in.Cond == isa.CondLE {
		a, b = b, a
	}
	test := [...]int{isa.CondEQ: 0, isa.CondNE: 1, isa.CondLT: 2, isa.CondGT: 2, isa.CondGE: 3, isa.CondLE: 3}[in.Cond]
	p.routine.Append(comparisonOps[domain][test], cover, dst, a, b, lanes.Operand{})
}

// locateOperand returns the location of the instruction's channels, starting at the dword that contains byte offset.
func (in *instruction) locateOperand(offset int16) lanes.Operand {
	if in.ExecSize == 1 {
		return lanes.NewScalarOperand(int(offset / 4))
	}
	return lanes.NewArrayOperand(int(offset / 4))
}

// buildWriteMask returns the channels that an instruction writes.
func (in *instruction) buildWriteMask() lanes.LaneControl {
	c := in.buildFullMask()
	c.LaneMask, c.ForcedMask, c.FirstLane = in.channelMask, in.noMaskChannelMask, in.Channel
	if in.Pred != isa.PredNone && in.Op != isa.Sel {
		c.FlagMode = lanes.IfSet << boolToBit(in.PredInvert)
	}
	return c
}

// buildFullMask returns the mask of all channels, for intermediate values in a temporary array.
func (in *instruction) buildFullMask() lanes.LaneControl {
	return lanes.LaneControl{ForcedMask: in.channelMask, FlagBit: 8*flagRegister*isa.RegisterBytes + uint16(in.flagBit)}
}

func (p *planner) appendStage(s planStage) {
	s.operations = p.assignPendingOps()
	p.stages = append(p.stages, s)
}

// emitSource emits the operations that extend, modify and convert a source, and returns the location of the result.
func (p *planner) emitSource(in *instruction, source kernelInput, temp int16) (at lanes.Operand) {
	known, value := source.layout == layoutImmediate && source.dataType < isa.UV, source.decodeImmediateChannel(0)
	apply := func(op lanes.Op, b uint32, c lanes.Operand) {
		if known {
			value = op.ScalarFunc()(value, b, 0)
			return
		}
		p.routine.Append(op, in.buildFullMask(), in.locateOperand(temp), at, lanes.NewImmediateOperand(b), c)
		at = in.locateOperand(temp)
	}
	size := uint32(8 * source.dataType.Size())
	switch {
	case known:
	case source.layout == layoutBroadcast || source.layout == layoutPacked || source.layout == layoutDwordStrided:
		if at = in.locateOperand(source.byteOffset); source.layout == layoutBroadcast {
			at = lanes.NewScalarOperand(int(source.byteOffset / 4))
		}
		if size < 32 {
			apply(selectExtractOp(source.dataType), uint32(source.byteOffset%4*8), lanes.NewImmediateOperand(size))
		}
	default:
		p.appendStage(planStage{instruction: in, fallback: fallbackLoadSource, source: source.operand, tempOffset: temp})
		at = in.locateOperand(temp)
	}
	switch sign := uint32(1) << (size - 1); {
	case source.modifier == 0 || source.isSubtrahend:
	case in.Op.IsLogic():
		apply(lanes.Xor, math.MaxUint32, lanes.Operand{})
	case !source.dataType.IsFloat():
		apply(lanes.Mul, math.MaxUint32, lanes.Operand{})
	case source.modifier == isa.Negate:
		apply(lanes.Xor, sign, lanes.Operand{})
	case source.modifier == isa.Abs:
		apply(lanes.And, ^sign, lanes.Operand{})
	default:
		apply(lanes.Or, sign, lanes.Operand{})
	}
	if source.convertsFromHalf {
		apply(lanes.HToF, 0, lanes.Operand{})
	}
	if known {
		at = lanes.NewImmediateOperand(value)
	}
	return at
}

func (t *thread) runPlan(p executionPlan) {
	for i := p.stages.first; i < p.stages.end; i++ {
		s := &t.stages[i]
		t.routine.Run(int(s.operations.first), int(s.operations.end), t.registerFile[:], t.executionMask)
		switch mask := s.instruction.computeEnabledChannels(t.executionMask); {
		case mask == 0:
		case s.fallback == fallbackLoadSource:
			t.loadOperand(s.source, t.viewLanes(s.tempOffset), mask)
		default:
			t.runFallback(s.instruction, s.fallback, mask)
		}
	}
	t.routine.Run(int(p.operations.first), int(p.operations.end), t.registerFile[:], t.executionMask)
}

func (t *thread) runFallback(in *instruction, w fallbackKind, mask uint32) {
	result, predicateMask := t.viewTempArray(resultTempIndex), in.channelMask
	if in.Pred != isa.PredNone {
		predicateMask, _ = t.evaluatePredicate(in)
	}
	if in.Op != isa.Sel {
		mask &= predicateMask
	}
	var outcome uint32
	switch w {
	case fallbackMove:
		if o := &in.src[0]; o.layout == layoutBroadcast && lanes.HasOneLane(uint64(mask)) {
			result[bits.TrailingZeros32(mask)] = t.readElement(int(o.byteOffset), o.dataType)
		} else {
			result = t.loadOperand(o, result, mask)
		}
	case fallbackInterpret:
		outcome = t.interpretArithmetic(in, result, mask, predicateMask)
	}
	if t.storeOperand(&in.dst, result, mask); w == fallbackInterpret && in.setsFlag {
		word, shift := t.locateFlagWord(in), in.flagBit%32
		*word = *word&^(mask<<shift) | outcome&mask<<shift
	}
}
