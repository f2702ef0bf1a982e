package opt

import "github.com/shaderbench/shaderbench/compiler/ir"

// extendTo32 extends a narrow integer to B32. If conversion is Nop, the high bits are unspecified.
func (e emitter) extendTo32(conversion ir.Op, x ir.Value) ir.Value {
	if conversion != ir.Nop {
		return e.EmitConversion(conversion, ir.B32, x)
	}
	if in := e.At(x); in.Op == ir.UConvert && in.From() == ir.B32 {
		return in.Args[0]
	}
	return e.EmitConversion(ir.UConvert, ir.B32, x)
}

// lowerNarrowInteger promotes an 8-bit or 16-bit integer operation to 32 bits.
func (e emitter) lowerNarrowInteger(in ir.Instr) ir.Value {
	width := uint64(e.TypeOf(in.Args[0]).Bits())
	conversion := ir.UConvert
	switch in.Op {
	case ir.Add, ir.Sub, ir.Neg, ir.And, ir.Or, ir.Xor, ir.Not, ir.Shl, ir.BitSelect, ir.BitReverse:
		conversion = ir.Nop
	case ir.SMulHigh, ir.SDiv, ir.SRem, ir.Abs, ir.SMin, ir.SMax, ir.SShr, ir.FindSMSB, ir.SLt, ir.SLe:
		conversion = ir.SConvert
	}
	var args [3]ir.Value
	for i := range in.Op.Arity() {
		if i == 1 && isShift(in.Op) {
			args[i] = e.emitOpImm(ir.And, in.Args[i], width-1)
		} else {
			args[i] = e.extendTo32(conversion, in.Args[i])
		}
	}
	var result ir.Value
	switch in.Op {
	case ir.UMulHigh, ir.SMulHigh:
		result = e.emitOpImm(ir.UShr, e.EmitBinary(ir.Mul, args[0], args[1]), width)
	case ir.BitReverse:
		result = e.emitOpImm(ir.UShr, e.EmitUnary(in.Op, args[0]), 32-width)
	default:
		result = e.EmitTernary(in.Op, args[0], args[1], args[2])
	}
	return e.EmitConversion(ir.UConvert, in.Type, result)
}

// lowerNarrowSubgroupOp promotes a subgroup operation on narrow values to 32 bits.
func (e emitter) lowerNarrowSubgroupOp(in ir.Instr) ir.Value {
	t, shift := in.Type, uint64(0)
	if op := in.Combine().Op(); op >= ir.UMin && op <= ir.SMax {
		shift = uint64(32 - t.Bits()) // in the top bits, the ordering and the identity are those of a B32
	}
	in.Type, in.Args[0] = ir.B32, e.emitOpImm(ir.Shl, e.extendTo32(ir.Nop, in.Args[0]), shift)
	return e.EmitConversion(ir.UConvert, t, e.emitOpImm(ir.UShr, e.Emit(in), shift))
}
