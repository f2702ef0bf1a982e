package gen12

import (
	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/gen12"
	"github.com/shaderbench/shaderbench/compiler/mir"
)

// emitAddressPayload returns base+offset as the payload of a message with execution control c.
func (s *selector) emitAddressPayload(c execControl, base mir.Operand, offset uint32) mir.Operand {
	if c.hasFlag(noMask) {
		c = scalarExec.replaceExecSize(dwordsPerRegister)
	}
	switch {
	case isConstant(base):
		return s.emitUnary(isa.Mov, c, isa.UD, newImmediate(isa.UD, base.Bits()+offset))
	case offset != 0:
		return s.emitBinary(isa.Add, c, isa.UD, base, newImmediate(isa.UD, offset))
	case s.isLaneValue(base):
		return base
	}
	return s.emitUnary(isa.Mov, c, isa.UD, base)
}

// selectAddressPayload is emitAddressPayload for an IR value. A deferred value is computed directly into the payload.
func (s *selector) selectAddressPayload(c execControl, v ir.Value, offset uint32) mir.Operand {
	if in := s.irFunc.At(v); offset == 0 && c.hasFlag(noMask) && in.Op.Has(ir.Arithmetic) && in.Op < ir.Select && s.needsMaterialization(v) {
		return s.selectIntegerOp(v, in, scalarExec.replaceExecSize(dwordsPerRegister))
	}
	return s.emitAddressPayload(c, s.selectOperand(v), offset)
}

// emitGlobalAddress returns the halves of an access's 64-bit address.
func (s *selector) emitGlobalAddress(in *ir.Instr, offset uint32) (low, high mir.Operand) {
	low, high = s.selectDwordOrZero(in.Args[0], 0), s.selectDwordOrZero(in.Args[0], 1)
	if offset == 0 {
		return low, high
	}
	low = s.emitBinary(isa.Add, s.allLanesControl, isa.UD, low, newImmediate(isa.UD, offset))
	carry := s.newLaneValue(1)
	s.emit(toMachineOp(isa.Cmp), s.allLanesControl|encodeCondition(isa.CondLT), 2, carry, s.newFlag(), low, newImmediate(isa.UD, offset))
	return low, s.emitBinary(isa.Add, s.allLanesControl, isa.D, negateOperand(retypeOperand(carry, isa.D)), retypeOperand(high, isa.D))
}

func (s *selector) interleaveDwords(c execControl, low, high mir.Operand) mir.Operand {
	dst := s.newRegisters(2 * c.execSize() / dwordsPerRegister)
	s.emit(opInterleaveAddresses, c, 1, dst.WithFlags(mir.EarlyClobber), retypeOperand(low, isa.UD), retypeOperand(high, isa.UD))
	return dst
}

// emitScratchAddress returns each lane's byte address in scratch memory, where the lanes' dwords are interleaved.
func (s *selector) emitScratchAddress(in *ir.Instr, offset uint32) mir.Operand {
	base, width := s.selectOperand(in.Args[0]), uint32(s.irFunc.Width)
	if isConstant(base) {
		at := base.Bits() + offset
		return s.emitAddressPayload(s.allLanesControl, s.scratchLaneOffsets, at&^3*width+at&3)
	}
	scale := newImmediate(isa.UW, width)
	if in.Access().Align >= 4 {
		return s.emitAddressPayload(s.allLanesControl, s.emitTernary(isa.Mad, s.allLanesControl, isa.UD, s.scratchLaneOffsets, base, scale), offset&^3*width+offset&3)
	}
	base = s.emitAddressPayload(s.allLanesControl, base, offset)
	within := s.emitBinary(isa.And, s.allLanesControl, isa.UD, base, newImmediate(isa.UD, 3))
	aligned := s.emitBinary(isa.Xor, s.allLanesControl, isa.UD, base, within)
	return s.emitTernary(isa.Mad, s.allLanesControl, isa.UD, s.emitBinary(isa.Add, s.allLanesControl, isa.UD, s.scratchLaneOffsets, within), aligned, scale)
}

// dataPortMessages holds the message for [64-bit address][single element][write].
var dataPortMessages = [2][2][2]isa.DataMessage{
	{{isa.UntypedRead, isa.UntypedWrite}, {isa.ByteRead, isa.ByteWrite}},
	{{isa.A64UntypedRead, isa.A64UntypedWrite}, {isa.A64ByteRead, isa.A64ByteWrite}},
}
