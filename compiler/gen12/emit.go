package gen12

import (
	isa "github.com/shaderbench/shaderbench/compiler/isa/gen12"
	"github.com/shaderbench/shaderbench/compiler/mir"
)

// newLaneValue returns a new value of n dwords for each channel.
func (s *selector) newLaneValue(n int) mir.Operand {
	size := uint8(n * s.simdWidth)
	v := s.mirFunc.NewValue(mir.Class{File: generalFile, Size: size})
	return mir.NewSubRegisterOperand(v, 0, int(size)).WithMods(dwordPerLaneRegion | uint16(isa.UD))
}

func newRegisterClass(n int) mir.Class {
	return mir.Class{File: generalFile, Size: uint8(n * dwordsPerRegister), Align: dwordsPerRegister, Flags: mir.WholeWave}
}

// newRegisters returns a new whole-wave value of n registers for per-channel data, with no fixed channel layout.
func (s *selector) newRegisters(n int) mir.Operand {
	o := s.newUniformRegisters(n)
	s.mirFunc.Values[o.Value].Flags |= mirroredClass
	return o
}

// newUniformRegisters returns a new whole-wave value of n registers that all channels share.
func (s *selector) newUniformRegisters(n int) mir.Operand {
	v := s.mirFunc.NewValue(newRegisterClass(n))
	return mir.NewSubRegisterOperand(v, 0, n*dwordsPerRegister).WithMods(dwordPerLaneRegion | uint16(isa.UD))
}

// newResult returns a new destination for an instruction with execution control c.
func (s *selector) newResult(c execControl, t isa.Type) mir.Operand {
	switch {
	case !c.hasFlag(noMask):
		return retypeOperand(s.newLaneValue(1), t)
	case c.hasFlag(perChannel|upperHalfOnly) && c.execSize() > 1:
		return retypeOperand(s.newRegisters((c.execSize()+dwordsPerRegister-1)/dwordsPerRegister), t)
	case c.execSize() > 1:
		return retypeOperand(s.newUniformRegisters((c.execSize()+dwordsPerRegister-1)/dwordsPerRegister), t)
	}
	class := mir.Class{File: generalFile, Size: 1, Align: dwordsPerRegister, Flags: mir.WholeWave}
	if c.hasFlag(perChannel) {
		class.Flags |= mirroredClass
	}
	if c.hasFlag(packedScalar) {
		class.Align = 1
	}
	return mir.NewSubRegisterOperand(s.mirFunc.NewValue(class), 0, 1).WithMods(uint16(t))
}

// emit adds an instruction. Its definitions are a destination, a flag or both; or its first use
// is the destination, marked ReadWrite. A flag that predicates it is its last use.
func (s *selector) emit(op mir.Op, c execControl, defs int, operands ...mir.Operand) *mir.Instr {
	in := s.mirFunc.Emit(op, defs, operands...)
	in.Mods = uint32(c)
	if !c.hasFlag(noMask) {
		in.ReadStates |= stateMask
	}
	if isOutOfOrder(op) && !s.isSIMD32() { // SIMD32 has too few registers to leave some unused
		in.Flags |= mir.ReadsLate
	}
	if c.hasFlag(usesDiscardFlag) {
		in.ReadStates |= stateDiscard
	}
	if defs > 0 && s.hasClassFlag(operands[0], mirroredClass) {
		s.markUniformUsesLateKill(s.mirFunc.Uses(in))
	}
	return in
}

// hasClassFlag reports whether o is a value whose class has flag.
func (s *selector) hasClassFlag(o mir.Operand, flag mir.ClassFlags) bool {
	return o.IsValue() && s.mirFunc.Values[o.Value].Flags&flag != 0
}

// markUniformUsesLateKill keeps a per-channel destination out of the registers of the uses that all channels share, which
// the later channels read after the earlier ones have written. The allocator does so by itself only for a lane value.
func (s *selector) markUniformUsesLateKill(uses []mir.Operand) {
	for i, o := range uses {
		if s.hasClassFlag(o, mir.WholeWave) && !s.hasClassFlag(o, mirroredClass) && o.Flags&mir.Tied == 0 {
			uses[i].Flags |= mir.LateKill
		}
	}
}

func (s *selector) emitUnary(op isa.Op, c execControl, t isa.Type, a mir.Operand) mir.Operand {
	dst := s.newResult(c, t)
	s.emit(toMachineOp(op), c, 1, dst, a)
	return dst
}

func (s *selector) emitBinary(op isa.Op, c execControl, t isa.Type, a, b mir.Operand) mir.Operand {
	a = s.materializeConstant(a)
	dst := s.newResult(c, t)
	s.emit(toMachineOp(op), c, 1, dst, a, b)
	return dst
}

// emitCommutative is emitBinary, but swaps the sources if a is a constant.
func (s *selector) emitCommutative(op isa.Op, c execControl, t isa.Type, a, b mir.Operand) mir.Operand {
	if isConstant(a) {
		a, b = b, a
	}
	return s.emitBinary(op, c, t, a, b)
}

func (s *selector) emitTernary(op isa.Op, c execControl, t isa.Type, a, b, d mir.Operand) mir.Operand {
	dst := s.newResult(c, t)
	s.emitWithResult(op, c, dst, a, b, d)
	return dst
}

// emitWithResult emits an instruction whose first operand is a new destination.
func (s *selector) emitWithResult(op isa.Op, c execControl, operands ...mir.Operand) {
	if class := &s.mirFunc.Values[operands[0].Value].Class; class.Align == 1 && op.Format() == isa.FormatTernary {
		class.Align = 2 // a ternary destination is aligned to 8 bytes
	}
	s.emit(toMachineOp(op), c, 1, operands...)
}

// emitPartialWrite writes a part of an existing value.
func (s *selector) emitPartialWrite(op isa.Op, c execControl, dst, a, b mir.Operand) {
	s.emit(toMachineOp(op), c, 0, dst.WithFlags(mir.ReadWrite), a, b)
}

// isLaneValue reports whether o is an ordinary lane value.
func (s *selector) isLaneValue(o mir.Operand) bool {
	return o.IsValue() && s.mirFunc.Values[o.Value].Flags&mir.WholeWave == 0
}

// toCopySource returns o in a form that the allocator's copies can read.
func (s *selector) toCopySource(c execControl, o mir.Operand) mir.Operand {
	switch o.Kind {
	case mir.KindFixed:
		return s.emitUnary(isa.Mov, c, isa.UD, retypeOperand(o, isa.UD))
	case mir.KindConst:
		return mir.NewConstOperand(o.Bits())
	case mir.KindUndef:
		return mir.NewUndefOperand()
	}
	return o
}

// collectParts returns consecutive lane registers that hold the parts.
func (s *selector) collectParts(parts ...mir.Operand) mir.Operand {
	if len(parts) == 1 && s.isLaneValue(parts[0]) {
		return parts[0]
	}
	return s.emitCollect(parts)
}

// maxMessageComponentCount is the maximum number of components in one message.
const maxMessageComponentCount = 12

func (s *selector) emitCollect(parts []mir.Operand) mir.Operand {
	var operands [1 + maxMessageComponentCount]mir.Operand
	for i, part := range parts {
		operands[1+i] = s.toCopySource(s.allLanesControl, part)
	}
	operands[0] = s.newLaneValue(len(parts))
	s.mirFunc.Emit(mir.OpCollect, 1, operands[:1+len(parts)]...)
	return operands[0]
}

// emitSplit is the inverse of emitCollect. It gives each part its own live range.
func (s *selector) emitSplit(tuple mir.Operand, parts []mir.Operand) {
	if len(parts) == 1 {
		parts[0] = tuple
		return
	}
	var operands [1 + maxMessageComponentCount]mir.Operand
	for i := range parts {
		parts[i] = s.newLaneValue(1)
		operands[i] = parts[i]
	}
	operands[len(parts)] = tuple
	s.mirFunc.Emit(mir.OpSplit, len(parts), operands[:len(parts)+1]...)
}
