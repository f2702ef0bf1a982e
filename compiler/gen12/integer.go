package gen12

import (
	"math"

	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/gen12"
	"github.com/shaderbench/shaderbench/compiler/mir"
)

// selectIntegerSource returns v as a source of op, folding modifiers and subword extractions. Only a first source
// can be a byte.
func (s *selector) selectIntegerSource(v ir.Value, op isa.Op, t isa.Type, first bool) mir.Operand {
	switch in := s.irFunc.At(v); {
	case in.Op == ir.Not && op.IsLogic() && s.needsMaterialization(v), in.Op == ir.Neg && t == isa.D && op != isa.Asr && op != isa.Sel && op != isa.Cmp:
		return applyModifier(retypeOperand(s.materializeConstant(s.selectOperand(in.Args[0])), t), isa.Negate)
	case op == isa.Add && in.Op == ir.Select && s.isBoolToInt(in) && s.needsMaterialization(v):
		return applyModifier(retypeOperand(s.materializeConstant(s.selectOperand(in.Args[0])), t), isa.Negate)
	case op == isa.Add || op.IsLogic() || first && (op == isa.Shl || op == isa.Shr):
		if o, ok := s.matchSubword(v, op == isa.Add, first); ok {
			return o
		}
	}
	o := retypeOperand(s.selectOperand(v), t)
	if op == isa.Add || op.IsLogic() {
		return s.shareConstant(v, o)
	}
	return o
}

// selectSubtrahend folds no sign extension, because the hardware negates a signed source at its own width.
func (s *selector) selectSubtrahend(v ir.Value) mir.Operand {
	if isSignExtension(s.irFunc.At(v).Op) {
		return retypeOperand(s.selectOperand(v), isa.D)
	}
	return s.selectIntegerSource(v, isa.Add, isa.D, false)
}

func (s *selector) selectIntegerOp(v ir.Value, in *ir.Instr, c execControl) mir.Operand {
	a, b, d := in.Args[0], in.Args[1], opcodeMappings[in.Op]
	if in.Op == ir.UBitExtract || in.Op == ir.SBitExtract || in.Op == ir.And && s.irFunc.At(a).Op == ir.UShr && s.needsMaterialization(a) {
		s.valueStates[v].scope = 0
		if o, ok := s.matchSubword(v, true, true); ok {
			return s.emitUnary(isa.Mov, c, isa.UD|getOperandType(o)&isa.B, o)
		}
	}
	switch in.Op {
	case ir.Add:
		return s.selectAdd(c, a, b)
	case ir.Or, ir.Xor:
		if x, by, ok := s.matchRotate(a, b); ok {
			return s.emitBinary(isa.Rol, c, isa.UD, s.selectOperand(x), s.selectOperand(by))
		}
	case ir.Sub:
		minuend := s.selectIntegerSource(a, isa.Add, isa.D, true)
		return s.emitCommutative(isa.Add, c, isa.D, minuend, negateOperand(s.selectSubtrahend(b)))
	case ir.Neg, ir.Abs:
		mod := isa.Negate
		if in.Op == ir.Abs {
			mod = isa.Abs
		}
		return s.emitBinary(isa.Add, c, isa.D, applyModifier(s.materializeConstant(retypeOperand(s.selectOperand(a), isa.D)), mod), newImmediate(isa.D, 0))
	case ir.Not:
		if in.Type == ir.Bool && s.irFunc.At(a).Op.IsCompare() && s.needsMaterialization(a) {
			return s.materializeMask(v)
		}
		return s.emitBinary(isa.Xor, c, isa.D, retypeOperand(s.selectOperand(a), isa.D), newImmediate(isa.D, allOnes))
	case ir.Mul:
		return s.selectMultiply(c, a, b, mir.NewUndefOperand())
	case ir.UMulHigh, ir.SMulHigh:
		return s.selectMultiplyHigh(c, in)
	case ir.BitSelect:
		other := s.selectOperand(in.Args[2])
		differing := s.emitCommutative(isa.Xor, c, isa.UD, s.selectOperand(b), other)
		return s.emitBinary(isa.Xor, c, isa.UD, s.emitBinary(isa.And, c, isa.UD, differing, s.selectOperand(a)), other)
	case ir.UBitExtract, ir.SBitExtract:
		return s.selectBitExtract(c, in)
	case ir.FindUMSB, ir.FindSMSB:
		x := s.selectOperand(a)
		if in.Op == ir.FindSMSB {
			x = s.emitBinary(isa.Xor, c, isa.UD, retypeOperand(s.emitBinary(isa.Asr, c, isa.D, retypeOperand(x, isa.D), newImmediate(isa.D, 31)), isa.UD), x)
		}
		return s.emitBinary(isa.Add, c, isa.D, negateOperand(retypeOperand(s.emitUnary(isa.Lzd, c, isa.UD, x), isa.D)), newImmediate(isa.D, 31))
	case ir.UDot4, ir.SDot4:
		t := isa.UD
		if in.Op == ir.SDot4 {
			t = isa.D
		}
		return s.emitTernary(isa.Dp4a, c, t, s.toTernarySource(retypeOperand(s.selectOperand(in.Args[2]), t)),
			s.materializeConstant(retypeOperand(s.selectOperand(a), t)), s.materializeConstant(retypeOperand(s.selectOperand(b), t)))
	}
	switch {
	case d.op == 0:
		s.reportUnsupported("%v", in.Op)
		return newImmediate(isa.UD, 0)
	case d.op == isa.Math:
		return s.emitBinary(d.op, c|d.control, d.dataType, retypeOperand(s.selectOperand(a), d.dataType), s.materializeConstant(retypeOperand(s.selectOperand(b), d.dataType)))
	case in.Op.Arity() == 1:
		return s.emitUnary(d.op, c, d.dataType, s.materializeConstant(s.selectOperand(a)))
	case in.Op.Has(ir.Commutative):
		return s.emitCommutative(d.op, c|d.control, d.dataType, s.selectIntegerSource(a, d.op, d.dataType, true), s.selectIntegerSource(b, d.op, d.dataType, false))
	}
	return s.emitBinary(d.op, c, d.dataType, s.selectIntegerSource(a, d.op, d.dataType, true), retypeOperand(s.selectOperand(b), d.dataType))
}

// matchRotate recognizes the two shifts that make a rotation to the left by a constant.
func (s *selector) matchRotate(a, b ir.Value) (x, by ir.Value, ok bool) {
	left, right := s.irFunc.At(a), s.irFunc.At(b)
	if left.Op == ir.UShr {
		left, right = right, left
	}
	if left.Op != ir.Shl || right.Op != ir.UShr || left.Args[0] != right.Args[0] {
		return ir.None, ir.None, false
	}
	up, isUpConstant := s.irFunc.Constant(left.Args[1])
	down, isDownConstant := s.irFunc.Constant(right.Args[1])
	return left.Args[0], left.Args[1], isUpConstant && isDownConstant && up%32+down%32 == 32
}

func negateOperand(o mir.Operand) mir.Operand {
	if isConstant(o) {
		return newImmediate(getOperandType(o), -o.Bits())
	}
	return applyModifier(o, isa.Negate)
}

// newImmediate16 returns a constant in 16 bits, if it fits.
func newImmediate16(value uint32) (mir.Operand, bool) {
	if int32(value) == int32(int16(value)) {
		return newImmediate(isa.W, value), true
	}
	return newImmediate(isa.UW, value), value <= math.MaxUint16
}

// toTernarySource returns o in a form that is valid as the first source of a three-source integer instruction.
func (s *selector) toTernarySource(o mir.Operand) mir.Operand {
	if isConstant(o) && o.Bits() <= math.MaxInt16 {
		return extractField(o, isa.UW|getOperandType(o)&isa.B, 0)
	}
	return s.materializeConstant(o)
}

// selectAdd selects an addition, as a multiply-add if an operand is a deferred product or shift.
func (s *selector) selectAdd(c execControl, a, b ir.Value) mir.Operand {
	for range 2 {
		if in := s.irFunc.At(a); s.needsMaterialization(a) && s.irFunc.At(b).Op != ir.Const && s.valueStates[a].isScalar == c.hasFlag(noMask) {
			if in.Op == ir.Mul {
				return s.selectMultiply(c, in.Args[0], in.Args[1], retypeOperand(s.selectOperand(b), isa.D))
			}
			if by, ok := s.irFunc.Constant(in.Args[1]); in.Op == ir.Shl && ok && by < 16 {
				addend := retypeOperand(s.selectOperand(b), isa.D)
				return s.emitTernary(isa.Mad, c, isa.D, s.materializeConstant(addend), s.materializeConstant(retypeOperand(s.selectOperand(in.Args[0]), isa.D)), newImmediate(isa.UW, 1<<by))
			}
		}
		a, b = b, a
	}
	return s.emitCommutative(isa.Add, c, isa.D, s.selectIntegerSource(a, isa.Add, isa.D, true), s.selectIntegerSource(b, isa.Add, isa.D, false))
}

// matchFactor16 returns a value as a 16-bit source, if it fits one.
func (s *selector) matchFactor16(v ir.Value) (mir.Operand, bool) {
	if k, ok := s.irFunc.Constant(v); ok {
		return newImmediate16(uint32(k))
	}
	if o, ok := s.matchSubword(v, true, false); ok {
		return o, true
	}
	if s.bounds.ComputeBound(v).Max > math.MaxUint16 {
		return mir.NewUndefOperand(), false
	}
	return extractField(s.selectOperand(v), isa.UW, 0), true
}

// selectMultiply selects a*b plus an optional addend. The multiplier is 32 by 16 bits wide.
func (s *selector) selectMultiply(c execControl, a, b ir.Value, addend mir.Operand) mir.Operand {
	if s.irFunc.At(a).Op == ir.Const {
		a, b = b, a
	}
	if word, ok := s.matchFactor16(b); ok {
		return s.emitProduct(c, s.selectOperand(a), word, addend)
	}
	if word, ok := s.matchFactor16(a); ok {
		return s.emitProduct(c, s.selectOperand(b), word, addend)
	}
	if k, constant := s.irFunc.Constant(b); constant {
		x := s.materializeConstant(s.selectOperand(a))
		partial := s.emitProduct(c, x, newImmediate(isa.UW, uint32(k)&math.MaxUint16), addend)
		return s.emitProduct(c, newImmediate(isa.D, uint32(k)&^math.MaxUint16), extractField(x, isa.UW, 0), partial)
	}
	// a*b = a*low(b) + (a<<16)*high(b), where the shift is cheapest for a scalar, and is shared by consecutive products.
	if s.valueStates[b].isScalar && s.lastShiftedFactor.Key != uint32(a) || s.lastShiftedFactor.Key == uint32(b) && !s.valueStates[a].isScalar {
		a, b = b, a
	}
	x, y := s.materializeConstant(s.selectOperand(a)), s.materializeConstant(s.selectOperand(b))
	if !s.scopes.IsCacheHit(&s.lastShiftedFactor, uint32(a)) {
		shiftControl := s.allLanesControl
		if isScalar(x) {
			shiftControl = scalarExec | c&packedScalar
		}
		s.lastShiftedFactor = s.scopes.NewCachedOperand(uint32(a), s.emitBinary(isa.Shl, shiftControl, isa.UD, x, newImmediate(isa.UD, 16)))
	}
	return s.emitProduct(c, s.lastShiftedFactor.Operand, extractField(y, isa.UW, 2), s.emitProduct(c, x, extractField(y, isa.UW, 0), addend))
}

// emitProduct multiplies a dword by a word, and adds addend unless it is Undef.
func (s *selector) emitProduct(c execControl, dword, word, addend mir.Operand) mir.Operand {
	dword = s.materializeConstant(retypeOperand(dword, isa.D))
	if addend.Kind == mir.KindUndef {
		return s.emitBinary(isa.Mul, c, isa.D, dword, word)
	}
	return s.emitTernary(isa.Mad, c, isa.D, s.materializeConstant(addend), dword, word)
}

func (s *selector) selectMultiplyHigh(c execControl, in *ir.Instr) mir.Operand {
	t := isa.UD
	if in.Op == ir.SMulHigh {
		t = isa.D
	}
	a, b := retypeOperand(s.selectOperand(in.Args[0]), t), retypeOperand(s.selectOperand(in.Args[1]), t)
	if isConstant(a) {
		a, b = b, a
	}
	a = s.materializeConstant(a)
	dst := s.newResult(c, t)
	s.emit(opMulHigh, c, 1, dst, a, b)
	return dst
}

func (s *selector) selectBitExtract(c execControl, in *ir.Instr) mir.Operand {
	t := isa.UD
	if in.Op == ir.SBitExtract {
		t = isa.D
	}
	x, offset, count := retypeOperand(s.selectOperand(in.Args[0]), t), retypeOperand(s.selectOperand(in.Args[1]), t), retypeOperand(s.selectOperand(in.Args[2]), t)
	if !isConstant(offset) || !isConstant(count) || count.Bits()%32 == 0 {
		return s.emitTernary(isa.Bfe, c, t, s.toTernarySource(count), s.materializeConstant(offset), s.materializeConstant(x))
	}
	// Two compact shifts are as short as one bfe, which would need a register for the offset.
	low := offset.Bits() % 32
	above := 32 - min(low+count.Bits()%32, 32)
	if above != 0 {
		x = s.emitBinary(isa.Shl, c, t, x, newImmediate(t, above))
	}
	if t == isa.D {
		return s.emitBinary(isa.Asr, c, t, x, newImmediate(t, above+low))
	}
	return s.emitBinary(isa.Shr, c, t, x, newImmediate(t, above+low))
}
