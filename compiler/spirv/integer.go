package spirv

import (
	"github.com/shaderbench/shaderbench/compiler/ir"
	"github.com/shaderbench/shaderbench/compiler/spirv/spv"
)

// emitExtendedArithmetic returns the low parts of a carrying or widening operation, then the high parts.
func (vb *valueBuilder) emitExtendedArithmetic(op spv.Op, a, b []ir.Value) []ir.Value {
	values := vb.allocateScalars(2 * len(a))
	low, high := values[:len(a)], values[len(a):]
	for i, x := range a {
		one, zero := vb.EmitConst(vb.TypeOf(x), 1), vb.EmitConst(vb.TypeOf(x), 0)
		switch y := b[i]; op {
		case spv.OpIAddCarry:
			low[i] = vb.EmitBinary(ir.Add, x, y)
			high[i] = vb.emitSelect(vb.EmitBinary(ir.ULt, low[i], x), one, zero)
		case spv.OpISubBorrow:
			low[i], high[i] = vb.EmitBinary(ir.Sub, x, y), vb.emitSelect(vb.EmitBinary(ir.ULt, x, y), one, zero)
		case spv.OpUMulExtended:
			low[i], high[i] = vb.EmitBinary(ir.Mul, x, y), vb.EmitBinary(ir.UMulHigh, x, y)
		default:
			low[i], high[i] = vb.EmitBinary(ir.Mul, x, y), vb.EmitBinary(ir.SMulHigh, x, y)
		}
	}
	return values
}

// selectIfFullWidth selects fullWidthValue if count equals the type's width, which a shift cannot express.
func (vb *valueBuilder) selectIfFullWidth(count, fullWidthValue, otherwise ir.Value) ir.Value {
	return vb.emitSelect(vb.emitEqualsConst(count, uint64(vb.TypeOf(fullWidthValue).Bits())), fullWidthValue, otherwise)
}

func (vb *valueBuilder) emitLowBitMask(t ir.Type, count ir.Value) ir.Value {
	return vb.EmitUnary(ir.Not, vb.EmitBinary(ir.Shl, vb.EmitConst(t, t.Mask()), count))
}

func (vb *valueBuilder) emitBitFieldInsert(base, insert, offset, count ir.Value) ir.Value {
	mask := vb.EmitBinary(ir.Shl, vb.emitLowBitMask(vb.TypeOf(base), count), offset)
	return vb.selectIfFullWidth(count, insert, vb.EmitTernary(ir.BitSelect, mask, vb.EmitBinary(ir.Shl, insert, offset), base))
}

func (vb *valueBuilder) emitBitFieldExtract(signed bool, base, offset, count ir.Value) ir.Value {
	t := vb.TypeOf(base)
	switch {
	case t == ir.B64 && signed:
		shift := vb.EmitBinary(ir.Sub, vb.EmitU32(64), count)
		field := vb.EmitBinary(ir.SShr, vb.EmitBinary(ir.Shl, base, vb.EmitBinary(ir.Sub, shift, offset)), shift)
		return vb.emitSelect(vb.emitEqualsConst(count, 0), vb.EmitConst(t, 0), field)
	case t == ir.B64:
		return vb.selectIfFullWidth(count, base, vb.EmitBinary(ir.And, vb.EmitBinary(ir.UShr, base, offset), vb.emitLowBitMask(t, count)))
	}
	op, wide := ir.UBitExtract, vb.EmitConversion(ir.UConvert, ir.B32, base)
	if signed {
		op = ir.SBitExtract
	}
	return vb.EmitConversion(ir.UConvert, t, vb.selectIfFullWidth(count, wide, vb.EmitTernary(op, wide, offset, count)))
}

func (tr *translator) translateIntegerDot(op spv.Op, in spv.Operands) ir.Value {
	const signed, unsigned = 0, 1 // or mixed, in the order of the opcodes
	kind, to := (op-spv.OpSDot)%3, tr.getScalarType(in.GetWord(0))
	a, b := tr.getValue(in.GetWord(2)), tr.getValue(in.GetWord(3))
	if len(a) == 1 {
		a, b = tr.emitBitcast(a, ir.B8), tr.emitBitcast(b, ir.B8)
	}
	var sum ir.Value
	switch bytes := len(a) == 4 && tr.TypeOf(a[0]) == ir.B8; {
	case bytes && kind == signed:
		sum = tr.EmitConversion(ir.SConvert, to, tr.EmitTernary(ir.SDot4, tr.getPackedBytes(in.GetWord(2)), tr.getPackedBytes(in.GetWord(3)), tr.EmitU32(0)))
	case bytes && kind == unsigned:
		sum = tr.EmitConversion(ir.UConvert, to, tr.EmitTernary(ir.UDot4, tr.getPackedBytes(in.GetWord(2)), tr.getPackedBytes(in.GetWord(3)), tr.EmitU32(0)))
	default:
		left, right := ir.SConvert, ir.UConvert
		switch kind {
		case signed:
			right = ir.SConvert
		case unsigned:
			left = ir.UConvert
		}
		sum = tr.emitLeftFold(ir.Add, tr.buildScalars(len(a), func(i int) ir.Value {
			return tr.EmitBinary(ir.Mul, tr.EmitConversion(left, to, a[i]), tr.EmitConversion(right, to, b[i]))
		}))
	}
	if op < spv.OpSDotAccSat {
		return sum
	}
	accumulator := tr.getScalar(in.GetWord(4))
	total, zero := tr.EmitBinary(ir.Add, sum, accumulator), tr.EmitConst(to, 0)
	if kind == unsigned {
		return tr.emitSelect(tr.EmitBinary(ir.ULt, total, sum), tr.EmitConst(to, to.Mask()), total)
	}
	negative := tr.EmitBinary(ir.SLt, accumulator, zero)
	overflowed := tr.EmitBinary(ir.Xor, negative, tr.EmitBinary(ir.SLt, total, sum))
	return tr.emitSelect(overflowed, tr.emitSelect(negative, tr.EmitConst(to, to.Mask()>>1+1), tr.EmitConst(to, to.Mask()>>1)), total)
}

func (tr *translator) getPackedBytes(id uint32) ir.Value {
	return tr.emitBitcast(tr.getValue(id), ir.B32)[0]
}
