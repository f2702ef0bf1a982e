package rdna2

import (
	"math/bits"

	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/amdgpu"
	"github.com/shaderbench/shaderbench/compiler/mir"
)

// trySelectIntegerIdiom emits one instruction for in and the operands that only it uses, whose own code is then dead.
func (s *selector) trySelectIntegerIdiom(in *ir.Instr) (result mir.Operand, ok bool) {
	a, b := s.findExclusiveOperand(in, 0), s.findExclusiveOperand(in, 1)
	switch in.Op {
	case ir.Not:
		if a.Op == ir.Xor {
			return s.selectVALU(isa.VXnorB32, a.Args[0], a.Args[1]), true
		}
	case ir.Sub:
		if a.Op == ir.UMax && b.Op == ir.UMin && a.Args == b.Args {
			return s.emitVALU(isa.VSadU32, s.getOperand(a.Args[0]), s.getOperand(a.Args[1]), zeroConstant), true
		}
	case ir.Add:
		for i, count := range [...]*ir.Instr{a, b} {
			if count.Op == ir.BitCount && count.From() == ir.B32 && count.Is(ir.Divergent) {
				return s.selectVALU(isa.VBcntU32B32, count.Args[0], in.Args[1-i]), true
			}
		}
	case ir.Or:
		if a.Op != ir.Shl {
			a, b = b, a
		}
		if a.Op == ir.Shl && b.Op == ir.UShr && a.Args[0] == b.Args[0] && (s.isNegatedShiftCount(a.Args[1], b.Args[1]) || s.isNegatedShiftCount(b.Args[1], a.Args[1])) {
			return s.selectVALU(isa.VAlignbitB32, a.Args[0], a.Args[0], b.Args[1]), true
		}
	}
	return result, false
}

// findExclusiveOperand returns operand i of in if it has no other use and is in the same block, and otherwise a Nop.
func (s *selector) findExclusiveOperand(in *ir.Instr, i int) *ir.Instr {
	return s.irFunc.At(selectValue(s.findSingleUser(in.Args[i]) != ir.None, in.Args[i], ir.None))
}

// isNegatedShiftCount reports whether count is the negation of other, modulo 32.
func (s *selector) isNegatedShiftCount(count, other ir.Value) bool {
	in := s.irFunc.At(count)
	negated := in.Args[0]
	if in.Op == ir.Sub && s.isConstantEqualTo(in.Args[0], 32) {
		negated = in.Args[1]
	} else if in.Op != ir.Neg {
		return false
	}
	mask := s.irFunc.At(negated)
	return negated == other || mask.Op == ir.And && mask.Args[0] == other && s.isConstantEqualTo(mask.Args[1], 31)
}

// The conversions of fields at the same position in several bytes of a word share one mask:
//
//	v_bfe_u32 v1, v0, 8, 4         v_and_b32 v1, 0x0f0f0f0f, v0
//	v_cvt_f32_u32 v2, v1     =>    v_cvt_f32_ubyte1 v2, v1
//	v_bfe_u32 v1, v0, 16, 4        v_cvt_f32_ubyte2 v3, v1
//	v_cvt_f32_u32 v3, v1

// byteField is a field of less than 8 bits, at the same position in each byte of word.
type byteField struct {
	word         ir.Value
	shift, width uint8
}

// matchByteField matches a value that is one field of one byte of a word.
func (s *selector) matchByteField(v ir.Value) (field byteField, byteIndex int, ok bool) {
	in, offset, mask := s.irFunc.At(v), uint64(0), uint64(1<<32-1)
	if k, isConstant := s.irFunc.Constant(in.Args[1]); in.Op == ir.And && isConstant {
		v, mask = in.Args[0], k
		in = s.irFunc.At(v)
	}
	if k, isConstant := s.irFunc.Constant(in.Args[1]); in.Op == ir.UShr && isConstant {
		v, offset = in.Args[0], k%32
	}
	mask &= (1<<32 - 1) >> offset
	field = byteField{v, uint8(offset % 8), uint8(bits.Len64(mask))}
	return field, int(offset / 8), mask&(mask+1) == 0 && field.width > 0 && field.width < 8 && field.shift+field.width <= 8
}

// trySelectFieldToFloat converts the field v to a 32-bit float, if enough conversions follow to pay for a mask of all bytes.
func (s *selector) trySelectFieldToFloat(v ir.Value) (result mir.Operand, ok bool) {
	field, byteIndex, ok := s.matchByteField(v)
	if !ok || s.valueStates[v].useCount != 1 || !s.irFunc.At(v).Is(ir.Divergent) {
		return result, false
	}
	key := uint32(field.word)<<6 | uint32(field.shift)<<3 | uint32(field.width)
	cached := &s.maskedBytes[(uint32(field.word)*4+uint32(field.shift/field.width))%uint32(len(s.maskedBytes))]
	if !s.scopes.IsCacheHit(cached, key) {
		if s.countFieldConversions(field, s.valueStates[v].lastUser) < 2+min(int(field.shift), 1) {
			return result, false
		}
		word := s.getOperand(field.word)
		if field.shift != 0 {
			word = s.emitVALU(isa.VLshrrevB32, newConstant(int(field.shift)), word)
		}
		*cached = s.scopes.NewCachedOperand(key, s.emitVALU(isa.VAndB32, newConstant((uint32(1)<<field.width-1)*0x01010101), word))
	}
	return s.emitVALU(isa.VCvtF32Ubyte0+isa.Op(byteIndex), cached.Operand), true
}

func (s *selector) countFieldConversions(field byteField, first ir.Value) (count int) {
	for v := first; v < min(first+maxFoldDistance, s.irFunc.End()) && !s.irFunc.At(v).Op.IsMarker(); v++ {
		if in := s.irFunc.At(v); in.Op == ir.UToF && in.Type == ir.B32 && s.valueStates[in.Args[0]].useCount == 1 {
			if other, _, ok := s.matchByteField(in.Args[0]); ok && other == field {
				count++
			}
		}
	}
	return count
}
