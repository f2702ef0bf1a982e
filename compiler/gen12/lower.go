package gen12

import (
	"slices"

	"github.com/shaderbench/shaderbench/compiler/gen12/abi"
	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/gen12"
	"github.com/shaderbench/shaderbench/compiler/mir"
)

// lowerer expands allocated machine IR into hardware instructions.
type lowerer struct {
	mirFunc       *mir.Func
	registerUsage [mir.MaxFileCount]mir.RegisterUsage
	payload       abi.Payload
	registerLayout
	// allLanesControl covers the channels of an instruction, and branchControl those of the thread.
	allLanesControl, branchControl execControl
	// isUpperHalf is set while an instruction is lowered for channels 16 to 31.
	isUpperHalf           bool
	nestingDepth          int // of ifs and loops
	sourceLine            ir.Line
	code                  []machineInstr
	hasWrittenAccumulator bool // the accumulator has been written
}

func (l *lowerer) lowerFunction(m *mir.Func, launch *abi.Launch, usage [mir.MaxFileCount]mir.RegisterUsage) []machineInstr {
	*l = lowerer{mirFunc: m, registerUsage: usage, payload: launch.Payload(), registerLayout: newRegisterLayout(launch), code: slices.Grow(l.code[:0], len(m.Instrs))}
	l.allLanesControl, l.branchControl = encodeChannels(0, min(launch.Width, maxExecSize)), encodeChannels(0, launch.Width)
	if launch.Width == maxExecSize {
		l.deinterleaveBarycentrics(l.payload.Perspective)
		l.deinterleaveBarycentrics(l.payload.Linear)
	}
	for b := range m.Blocks {
		switch m.Blocks[b].Tag {
		case tagLoopHeader:
			l.code = append(l.code, machineInstr{label: loopHeader})
			l.nestingDepth++
		case tagEndIf:
			l.emit(isa.EndIf, l.allLanesControl)
		}
		code := m.BlockInstrs(mir.BlockID(b))
		for i := range code {
			in := &code[i]
			l.sourceLine = ir.Line(in.Line)
			l.isUpperHalf = execControl(in.Mods).hasFlag(upperHalfOnly)
			if l.lowerInstr(in); l.isSIMD32() && l.runsInBothHalves(in) {
				l.isUpperHalf = true
				l.lowerInstr(in)
			}
			l.isUpperHalf = false
		}
	}
	return l.code
}

func (l *lowerer) lowerInstr(in *mir.Instr) {
	switch {
	case in.Op < mir.FirstTargetOp:
		l.expandCopy(in)
	case isSend(in.Op):
		l.lowerSend(in)
	case in.Op < opHaltTarget:
		l.lowerNative(in)
	default:
		l.expandPseudo(in)
	}
}

// emit adds an instruction, which stays valid until the next.
func (l *lowerer) emit(op isa.Op, c execControl) *machineInstr {
	l.code = append(l.code, machineInstr{sourceLine: l.sourceLine})
	s := &l.code[len(l.code)-1]
	s.Op, s.ExecSize, s.Channel = op, uint8(c.execSize()), uint8(c.firstChannel())
	s.Cond, s.Function = isa.Condition(c>>conditionShift&15), isa.Function(c>>functionShift&15)
	s.Pred, s.PredInvert = isa.Predicate(c>>predicateShift&15), c.hasFlag(invertPredicate)
	s.NoMask, s.Saturate, s.EOT = c.hasFlag(noMask), c.hasFlag(saturate), c.hasFlag(endOfThread)
	if c.hasFlag(usesDiscardFlag) {
		s.Flag = l.getDiscardFlagNumber()
	}
	if op.Format() == isa.FormatBranch {
		s.ExecSize = uint8(l.branchControl.execSize())
		l.nestingDepth += convertBoolToInt(op == isa.If) - convertBoolToInt(op == isa.EndIf || op == isa.While)
	} else if l.isUpperHalf && (!s.NoMask || s.accessesFlags()) {
		s.Channel += maxExecSize
	}
	return s
}

func (l *lowerer) emitALU(op isa.Op, c execControl, dst, a, b isa.Operand) *machineInstr {
	s := l.emit(op, c)
	s.Dst, s.Src[0], s.Src[1] = toDestination(dst), clampRegion(a, c), clampRegion(b, c)
	return s
}

func (l *lowerer) emitMov(c execControl, dst, src isa.Operand) *machineInstr {
	return l.emitALU(isa.Mov, c, dst, src, isa.Operand{})
}

// toDestination turns a source's view of a register into a destination's.
func toDestination(o isa.Operand) isa.Operand {
	if o.HStride == 0 && o.File == isa.ARF && !o.IsNull() {
		o.HStride = 1
	} else if o.HStride == 0 {
		o.HStride = uint8(4 / o.Type.Size())
	}
	o.VStride, o.Width, o.Mod = 0, 0, 0
	return o
}

// clampRegion narrows a source's rows to the channels of an instruction, as the hardware demands.
func clampRegion(o isa.Operand, c execControl) isa.Operand {
	switch n := uint8(c.execSize()); {
	case o.Width == 0:
	case n == 1:
		o.Region = isa.Scalar
	case o.Width > n:
		o.Width, o.VStride = n, n*o.HStride
	}
	return o
}

// newGRFOperand returns consecutive dwords from the start of a register.
func newGRFOperand(register int) isa.Operand {
	return isa.Operand{File: isa.GRF, Type: isa.UD, Num: uint8(register), Region: isa.Packed}
}

func newARFOperand(number uint8, t isa.Type, sub int) isa.Operand {
	return isa.Operand{Type: t, Num: number, Sub: uint8(sub * t.Size()), Region: isa.Scalar}
}

func newFlagOperand(number uint8, t isa.Type) isa.Operand {
	return newARFOperand(isa.RegFlag+number/2, t, int(number%2))
}

// getDiscardFlagNumber returns the flag that holds a fragment thread's helper and discarded channels.
func (l *lowerer) getDiscardFlagNumber() uint8 { return toFlagNumber(mir.Reg(l.countFlags() - 1)) }

// addByteOffset returns o some bytes further on in the file.
func addByteOffset(o isa.Operand, bytes int) isa.Operand {
	at := o.Offset() + bytes
	o.Num, o.Sub = uint8(at/isa.RegisterBytes), uint8(at%isa.RegisterBytes)
	return o
}

// advanceToChannel returns the part of o that starts at a channel.
func advanceToChannel(o isa.Operand, channel int) isa.Operand {
	if o.File != isa.GRF {
		return o
	}
	return addByteOffset(o, channel/int(o.Width)*int(o.VStride)*o.Type.Size())
}

func (l *lowerer) isFlag(o mir.Operand) bool {
	return o.IsValue() && l.mirFunc.Values[o.Value].File == flagFile
}

func (l *lowerer) lowerOperand(o mir.Operand) isa.Operand {
	t, dword := getOperandType(o), int(o.Reg)
	switch {
	case o.Kind == mir.KindUndef:
		return isa.Operand{}
	case o.Kind == mir.KindConst:
		return isa.NewImmediate(t, o.Bits())
	case l.isFlag(o):
		return newFlagOperand(toFlagNumber(o.Reg), l.getFlagType())
	case o.Kind == mir.KindValue:
		dword += l.baseRegister * dwordsPerRegister
	case o.Reg == fixedChannelEnable:
		return newARFOperand(isa.RegChannelEnable, t, 0)
	case o.Reg == fixedAccumulator:
		l.hasWrittenAccumulator = true
		return newARFOperand(isa.RegAccumulator, t, 0)
	case o.Reg == fixedTimestamp:
		pair := newARFOperand(isa.RegTimestamp, t, 0)
		pair.Region = isa.Region{VStride: 2, Width: 2, HStride: 1}
		return pair
	case o.Reg == fixedDiscardFlag || o.Reg == fixedUpperDiscardFlag:
		return newFlagOperand(l.getDiscardFlagNumber()+uint8(o.Reg-fixedDiscardFlag), isa.UW)
	}
	if l.isUpperHalf {
		dword += l.computeUpperHalfDistance(o) * dwordsPerRegister
	}
	return isa.Operand{
		File: isa.GRF, Type: t, Num: uint8(dword / dwordsPerRegister), Sub: uint8(dword%dwordsPerRegister*4 + int(o.Mods>>byteShift&3)),
		Region: decodeRegion(o), Mod: getOperandModifier(o),
	}
}

func (l *lowerer) lowerNative(in *mir.Instr) {
	c, uses := execControl(in.Mods), l.mirFunc.Uses(in)
	s := l.emit(isa.Op(in.Op-mir.FirstTargetOp), c)
	if l.isUpperHalf && l.nestingDepth == 0 && s.Op == isa.Sel && !s.accessesFlags() && !s.Saturate {
		// A minimum or maximum compacts only from channel 0. Outside control flow, no disabled channel holds a live value.
		s.Channel, s.NoMask = 0, true
	}
	if s.Pred != isa.PredNone && !c.hasFlag(usesDiscardFlag) {
		s.Flag = toFlagNumber(uses[len(uses)-1].Reg)
	}
	if s.Op.Format() == isa.FormatBranch {
		return
	}
	if uses[0].Flags&mir.ReadWrite != 0 {
		s.Dst, uses = toDestination(l.lowerOperand(uses[0])), uses[1:]
	} else {
		s.Dst = toDestination(isa.Operand{Type: getOperandType(uses[0])})
	}
	for _, def := range l.mirFunc.Defs(in) {
		if l.isFlag(def) {
			s.Flag = toFlagNumber(def.Reg)
		} else {
			s.Dst = toDestination(l.lowerOperand(def))
		}
	}
	for i := range s.SourceCount() {
		s.Src[i] = clampRegion(l.lowerOperand(uses[i]), c)
	}
	if s.Op == isa.Math && s.Dst.Type != isa.F && s.ExecSize > dwordsPerRegister {
		// The math unit takes half floats and integers 8 at a time.
		s.ExecSize = dwordsPerRegister
		upper := *s
		upper.Channel, upper.Dst = s.Channel+dwordsPerRegister, addByteOffset(s.Dst, isa.RegisterBytes)
		upper.Src[0], upper.Src[1] = advanceToChannel(s.Src[0], dwordsPerRegister), advanceToChannel(s.Src[1], dwordsPerRegister)
		l.code = append(l.code, upper)
	}
}

func toPayloadOperand(o isa.Operand) isa.Operand { return isa.Operand{File: o.File, Num: o.Num} }

func (l *lowerer) emitMessage(c execControl, unit isa.Function, d isa.Descriptor, extended uint32, dst, first, second isa.Operand) *machineInstr {
	s := l.emit(isa.Send, c)
	if s.Function = unit; unit == isa.UnitRender {
		s.Op = isa.Sendc // waits for earlier threads at the same pixels
	}
	s.Dst, s.Src[0], s.Src[1] = toPayloadOperand(dst), toPayloadOperand(first), toPayloadOperand(second)
	s.Desc, s.ExDesc = d, extended
	s.source1RegisterCount = uint8(s.ExLength())
	return s
}

func (l *lowerer) lowerSend(in *mir.Instr) {
	const descriptorDword = 2
	c, uses := execControl(in.Mods), l.mirFunc.Uses(in)
	unit, first, dst := isa.Function(c>>functionShift&15), l.lowerOperand(uses[useSource0]), isa.Operand{}
	if in.DefCount > 0 {
		dst = l.lowerOperand(l.mirFunc.Defs(in)[0])
	}
	descriptor := isa.Descriptor(in.Imm[0])
	if unit == isa.UnitRender && l.isUpperHalf {
		descriptor |= isa.RenderWriteUpperSlots
	} else if unit == isa.UnitRender && l.isSIMD32() {
		c &^= endOfThread
	}
	if c.hasFlag(endOfThread) && first.Num < firstEOTRegister {
		l.emitMov(scalarExec.replaceExecSize(dwordsPerRegister), newGRFOperand(tempRegister), first)
		first = newGRFOperand(tempRegister)
	}
	if c.hasFlag(endOfThread) && l.hasWrittenAccumulator {
		// A thread must not end with its accumulator in use (Wa_14010017096).
		l.emitMov(scalarExec.replaceExecSize(16), newARFOperand(isa.RegAccumulator, isa.F, 0), isa.NewImmediate(isa.F, 0))
	}
	bindless := uses[useHandle].Kind != mir.KindUndef
	if bindless && !l.isUpperHalf {
		l.emitALU(isa.Or, scalarExec, newARFOperand(isa.RegAddress, isa.UD, descriptorDword),
			l.lowerOperand(uses[useHandle]), isa.NewImmediate(isa.UD, in.Imm[1]|uint32(unit)))
	}
	s := l.emitMessage(c, unit, descriptor, in.Imm[1], dst, first, l.lowerOperand(uses[useSource1]))
	if bindless {
		s.ExDescInA0, s.ExDesc = true, descriptorDword
	}
}
