package gen12

import (
	"math/bits"

	"github.com/shaderbench/shaderbench/compiler/gen12/abi"
	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/gen12"
	"github.com/shaderbench/shaderbench/compiler/mir"
)

// expandPseudo lowers the pseudo-instructions that selection makes.
func (l *lowerer) expandPseudo(in *mir.Instr) {
	c, uses := execControl(in.Mods), l.mirFunc.Uses(in)
	var dst isa.Operand
	if in.DefCount > 0 {
		dst = l.lowerOperand(l.mirFunc.Defs(in)[0])
	}
	switch in.Op {
	case opHaltTarget:
		// The hardware requires every channel to halt to a target before any continues past it.
		l.emit(isa.Halt, c)
		l.code = append(l.code, machineInstr{label: haltTarget})
	case opLaneIndices:
		if l.isUpperHalf {
			l.emitALU(isa.Add, c, dst, addByteOffset(dst, -l.mirrorDistance*isa.RegisterBytes), isa.NewImmediate(isa.UW, maxExecSize))
			return
		}
		halfControl := c.replaceExecSize(dwordsPerRegister)
		if l.emitMov(halfControl, dst, isa.NewImmediate(isa.UV, 0x76543210)); c.execSize() > dwordsPerRegister {
			l.emitALU(isa.Add, halfControl, advanceToChannel(dst, dwordsPerRegister), dst, isa.NewImmediate(isa.UW, dwordsPerRegister))
		}
	case opScratchBase:
		l.emitALU(isa.Add, c, dst, l.lowerOperand(uses[0]), isa.NewImmediate(isa.UD, uint32(l.countSpillBytes())))
	case opMulHigh:
		l.expandMultiplyHigh(c, dst, l.lowerOperand(uses[0]), l.lowerOperand(uses[1]))
	case opShuffle:
		l.expandShuffle(c, dst, l.lowerOperand(uses[0]), l.lowerOperand(uses[1]))
	case opCollectHalf:
		for i, use := range uses {
			if use.Kind != mir.KindUndef {
				l.emitMov(c, addByteOffset(dst, i*isa.RegisterBytes), advanceToChannel(l.lowerOperand(use), c.firstChannel()))
			}
		}
	case opJoinHalves:
		for half, use := range uses {
			l.emitMov(encodeChannels(half*dwordsPerRegister, dwordsPerRegister), advanceToChannel(dst, half*dwordsPerRegister), l.lowerOperand(use))
		}
	case opInterleaveAddresses:
		dst.HStride = 2
		for output := 0; output < c.execSize(); output += dwordsPerRegister {
			for word, use := range uses {
				channel := c.firstChannel() + output
				l.emitMov(encodeChannels(channel, dwordsPerRegister), addByteOffset(dst, 8*output+4*word), advanceToChannel(l.lowerOperand(use), channel))
			}
		}
	case opBarrier:
		l.expandBarrier(ir.BarrierFlags(in.Imm[0]))
	}
}

// deinterleaveBarycentrics turns i, j, i, j for 8 channels each into two SIMD16 values.
func (l *lowerer) deinterleaveBarycentrics(first int) {
	if first != 0 {
		l.emitSwap(scalarExec.replaceExecSize(dwordsPerRegister), newGRFOperand(first+1), newGRFOperand(first+2))
	}
}

// expandMultiplyHigh uses the accumulator, which holds only 8 integers.
func (l *lowerer) expandMultiplyHigh(c execControl, dst, a, b isa.Operand) {
	low := b
	low.Type, low.Imm, low.VStride, low.HStride = isa.UW, b.Imm&0xffff, 2*b.VStride, 2*b.HStride
	for channel := 0; channel < c.execSize(); channel += dwordsPerRegister {
		part := c.replaceExecSize(0) | encodeChannels(channel, min(c.execSize(), dwordsPerRegister))
		l.emitALU(isa.Mul, part, newARFOperand(isa.RegAccumulator, dst.Type, 0), advanceToChannel(a, channel), advanceToChannel(low, channel))
		l.emitALU(isa.Mach, part, advanceToChannel(dst, channel), advanceToChannel(a, channel), advanceToChannel(b, channel)).AccWrite = true
	}
	l.hasWrittenAccumulator = true
}

func (l *lowerer) expandShuffle(c execControl, dst, from, offsets isa.Operand) {
	source := isa.Operand{File: isa.Indirect, Type: isa.UD, Region: isa.Scalar}
	if c.execSize() > 1 {
		source.VStride = isa.VStrideVxH
	}
	if l.isUpperHalf { // the offsets count from the lower half
		from = addByteOffset(from, -l.mirrorDistance*isa.RegisterBytes)
	}
	l.emitALU(isa.Add, c|noMask, newARFOperand(isa.RegAddress, isa.UW, 0), offsets, isa.NewImmediate(isa.UW, uint32(from.Offset())))
	s := l.emitMov(c, dst, source)
	s.indirectRange.firstRegister, s.indirectRange.registerCount = from.Num, uint8(l.mirrorDistance+l.allLanesControl.execSize()/dwordsPerRegister)
}

func (l *lowerer) expandBarrier(kinds ir.BarrierFlags) {
	fences := 0
	fence := func(surface int) *machineInstr {
		d := isa.Fence.EncodeDescriptor(isa.FenceCommitEnable, surface) | isa.HeaderPresent | isa.EncodeLengths(1, 1)
		fences++
		return l.emitMessage(scalarExec, isa.Fence.Unit(), d, 0, newGRFOperand(tempRegister+fences-1), newGRFOperand(0), isa.Operand{})
	}
	if kinds&ir.BarrierEnterOrdered != 0 {
		fence(0).Op = isa.Sendc
	} else if kinds&(ir.BarrierMemory|ir.BarrierLeaveOrdered) != 0 {
		fence(0)
	}
	if kinds&ir.BarrierShared != 0 {
		// A fence for shared memory can overtake earlier writes (Wa_14014063774).
		l.emit(isa.Sync, scalarExec|encodeFunction(isa.SyncAllWrite))
		fence(isa.SurfaceShared)
	}
	if fences == 0 && kinds&ir.BarrierWorkgroup == 0 {
		return
	}
	// Overwriting the fences' replies waits for them.
	id := addByteOffset(newGRFOperand(0), 4*abi.BarrierID)
	id.Region = isa.Scalar
	l.emitALU(isa.And, scalarExec.replaceExecSize(dwordsPerRegister*max(fences, 1)), newGRFOperand(tempRegister), id, isa.NewImmediate(isa.UD, abi.BarrierIDMask))
	if kinds&ir.BarrierWorkgroup != 0 {
		l.emitMessage(scalarExec, isa.UnitGateway, isa.BarrierMessage|isa.EncodeLengths(1, 0), 0, isa.Operand{}, newGRFOperand(tempRegister), isa.Operand{})
		l.emit(isa.Sync, scalarExec|encodeFunction(isa.SyncBarrier))
	}
}

// expandCopy lowers the pseudo-instructions that the allocator leaves.
func (l *lowerer) expandCopy(in *mir.Instr) {
	defs, uses := l.mirFunc.Defs(in), l.mirFunc.Uses(in)
	switch in.Op {
	case mir.OpMove:
		c, dst := l.lowerCopyOperand(defs[0])
		if from := uses[0]; isConstant(from) {
			l.emitMov(c, dst, isa.NewImmediate(dst.Type, from.Bits()))
		} else {
			_, src := l.lowerCopyOperand(from)
			l.emitMov(c, dst, src)
		}
	case mir.OpSwap:
		c, a := l.lowerCopyOperand(defs[0])
		_, b := l.lowerCopyOperand(defs[1])
		l.emitSwap(c, a, b)
	case mir.OpSpill:
		l.emitSpillOrFill(uses[0], int(in.Imm[0]), isa.ScratchBlockWrite)
	case mir.OpReload:
		l.emitSpillOrFill(defs[0], int(in.Imm[0]), 0)
	}
}

// lowerCopyOperand returns the execution control for copying o, and o as an untyped hardware operand.
func (l *lowerer) lowerCopyOperand(o mir.Operand) (execControl, isa.Operand) {
	if o.Mods = dwordPerLaneRegion | uint16(isa.UD); l.mirFunc.Values[o.Value].Flags&mir.WholeWave == 0 {
		return l.allLanesControl, l.lowerOperand(o)
	}
	if o.Size == 1 {
		o.Mods = uint16(isa.UD)
	}
	return scalarExec.replaceExecSize(min(int(o.Size), dwordsPerRegister)), l.lowerOperand(o)
}

func (l *lowerer) emitSwap(c execControl, a, b isa.Operand) {
	temp := newGRFOperand(tempRegister)
	temp.Type = a.Type
	l.emitMov(c, temp, a)
	l.emitMov(c, a, b)
	l.emitMov(c, b, temp)
}

func countSpillRegisters(u mir.RegisterUsage) int {
	return (u.SlotCount + dwordsPerRegister - 1) / dwordsPerRegister
}

// countSpillBytes returns the size of the spill area. In SIMD32, the slots of the mirrors follow the others.
func (l *lowerer) countSpillBytes() int {
	return countSpillRegisters(l.registerUsage[generalFile]) * isa.RegisterBytes << convertBoolToInt(l.isSIMD32())
}

// emitSpillOrFill stores o to slot if direction is isa.ScratchBlockWrite, and otherwise loads it.
func (l *lowerer) emitSpillOrFill(o mir.Operand, slot int, direction isa.Descriptor) {
	c, value := l.lowerCopyOperand(o)
	if l.isUpperHalf {
		slot += countSpillRegisters(l.registerUsage[generalFile]) * dwordsPerRegister
	}
	switch {
	case l.isFlag(o):
		slotOperand := addByteOffset(newGRFOperand(l.baseRegister), 4*int(l.registerUsage[flagFile].HostBase)+value.Type.Size()*slot)
		slotOperand.Type = value.Type
		if direction == 0 {
			slotOperand, value = value, slotOperand
		}
		l.emitMov(scalarExec, slotOperand, value)
	case o.Size < dwordsPerRegister:
		// Scratch messages transfer whole registers.
		slotOperand := addByteOffset(newGRFOperand(tempRegister), 4*(slot%dwordsPerRegister))
		l.emitScratchBlocks(scalarExec.replaceExecSize(dwordsPerRegister), tempRegister, 1, slot/dwordsPerRegister, 0)
		if direction == 0 {
			l.emitMov(c, value, slotOperand)
			return
		}
		l.emitMov(c, slotOperand, value)
		l.emitScratchBlocks(scalarExec.replaceExecSize(dwordsPerRegister), tempRegister, 1, slot/dwordsPerRegister, direction)
	default:
		l.emitScratchBlocks(c, int(value.Num), int(o.Size)/dwordsPerRegister, slot/dwordsPerRegister, direction)
	}
}

func (l *lowerer) emitScratchBlocks(c execControl, register, count, offset int, direction isa.Descriptor) {
	for count > 0 {
		n := min(4, 1<<(bits.Len(uint(count))-1))
		d := isa.EncodeScratchDescriptor(offset, n) | direction
		if direction == 0 {
			l.emitMessage(c, isa.UnitData0, d|isa.EncodeLengths(1, n), 0, newGRFOperand(register), newGRFOperand(0), isa.Operand{})
		} else {
			l.emitMessage(c, isa.UnitData0, d|isa.EncodeLengths(1, 0), isa.EncodeExLength(n), isa.Operand{}, newGRFOperand(0), newGRFOperand(register))
		}
		register, count, offset = register+n, count-n, offset+n
	}
}
