package rdna2

import (
	"math/bits"

	isa "github.com/shaderbench/shaderbench/compiler/isa/amdgpu"
)

// shrinkVALU chooses the shortest encoding that the registers of a VALU instruction allow.
func shrinkVALU(in *isa.Inst) {
	switch in.Op {
	case isa.VMovB32:
		if reversed := findBitReversedInline(in); reversed != isa.Literal && in.Ext == 0 {
			in.Op, in.Src[0] = isa.VBfrevB32, reversed
		}
	case isa.VAddF32, isa.VAddF16:
		if (in.Neg == 1 || in.Neg == 2) && in.Abs == 0 { // the sub and subrev opcodes follow each add opcode
			in.Op += isa.Op(3 - in.Neg)
			in.Neg = 0
		}
	case isa.VMulF32, isa.VMulF16:
		foldNegations(in)
	case isa.VFmaF32, isa.VFmaF16:
		foldNegations(in)
		shrinkFMA(in)
	case isa.VDot4I32I8:
		if in.Src[2] == in.Dst && (in.Src[0].IsVector() || in.Src[1].IsVector()) {
			in.Op, in.OpSelHi = isa.VDot4cI32I8, 0
		}
	}
	info := in.Op.Properties()
	if in.Format = info.Format; in.Format >= isa.VOP3 || in.Ext != 0 || in.Op == isa.VFmamkF32 || in.Op == isa.VFmamkF16 {
		return
	}
	if in.Format != isa.VOP1 && in.Src[0].IsVector() && !in.Src[1].IsVector() && variantsByOpcode[in.Op].commuted != 0 {
		in.Op = variantsByOpcode[in.Op].commuted
		swapSources(in)
	}
	if hasModifiers(in) || in.Format != isa.VOP1 && !in.Src[1].IsVector() ||
		info.Traits&(isa.WritesMask|isa.WritesExec) == isa.WritesMask && in.SDst != isa.VCC || info.Src[2] == isa.Mask && in.Src[2] != isa.VCC {
		in.Format = isa.VOP3
	}
}

func hasModifiers(in *isa.Inst) bool { return in.Abs|in.Neg|in.OpSel != 0 || in.HasFlag(isa.Clamp) }

func swapSources(in *isa.Inst) {
	swapBits := func(b uint8) uint8 { return b&^3 | b&1<<1 | b>>1&1 }
	in.Src[0], in.Src[1], in.Abs, in.Neg = in.Src[1], in.Src[0], swapBits(in.Abs), swapBits(in.Neg)
}

// findBitReversedInline returns the inline constant that is the bit reversal of the first source's literal, or Literal.
func findBitReversedInline(in *isa.Inst) isa.Operand {
	if in.Src[0] != isa.Literal {
		return isa.Literal
	}
	return isa.EncodeInline(uint64(bits.Reverse32(in.Literal)), isa.B32)
}

// foldNegations removes neg modifiers from the factors of a product: two cancel, and one folds into a constant.
func foldNegations(in *isa.Inst) {
	if in.Neg&3 == 3 {
		in.Neg &^= 3
	}
	t := in.Op.Properties().Src[0]
	for i, o := range in.Src[:2] {
		if in.Neg&3 == 0 || in.Abs>>i&1 != 0 || !o.IsInline() && (o != isa.Literal || in.Src[2] == o || in.Src[1-i] == o) {
			continue
		}
		negated := uint32(o.DecodeConstant(t, in.Literal)) ^ uint32(selectValue(t == isa.F16, 0x8000, floatSignBit))
		if inline := isa.EncodeInline(uint64(negated), t); inline != isa.Literal {
			in.Src[i], in.Neg = inline, in.Neg&^3
		} else if o == isa.Literal {
			in.Literal, in.Neg = negated, in.Neg&^3
		}
	}
}

// shrinkFMA uses the forms that accumulate, or that have a literal factor or addend.
func shrinkFMA(in *isa.Inst) {
	if hasModifiers(in) {
		return
	}
	if !in.Src[1].IsVector() {
		swapSources(in)
	}
	half := in.Op == isa.VFmaF16
	switch {
	case in.Src[1].IsVector() && in.Src[2] == in.Dst:
		in.Op = selectValue(half, isa.VFmacF16, isa.VFmacF32)
	case in.Src[1].IsVector() && in.Src[2] == isa.Literal:
		in.Op = selectValue(half, isa.VFmaakF16, isa.VFmaakF32)
	case in.Src[2].IsVector() && (in.Src[0] == isa.Literal || in.Src[1] == isa.Literal):
		if in.Src[1] != isa.Literal {
			swapSources(in)
		}
		in.Op = selectValue(half, isa.VFmamkF16, isa.VFmamkF32)
	}
}

// shrinkSALU replaces a literal by a 16-bit immediate or an inline constant where it can.
func shrinkSALU(in *isa.Inst) {
	if !in.HasLiteral() {
		return
	}
	signed, other := int32(int16(in.Literal)) == int32(in.Literal), selectValue(in.Src[0] == isa.Literal, in.Src[1], in.Src[0])
	var op isa.Op
	switch {
	case in.Op == isa.SMovB32 && signed:
		op = isa.SMovkI32
	case in.Op == isa.SMovB32 && findBitReversedInline(in) != isa.Literal:
		in.Op, in.Src[0] = isa.SBrevB32, findBitReversedInline(in)
	case in.Op == isa.SAddI32 && signed && other == in.Dst:
		op = isa.SAddkI32
	case in.Op == isa.SMulI32 && signed && other == in.Dst:
		op = isa.SMulkI32
	case in.Format == isa.SOPC && other.IsScalar():
		op = selectValue(in.Src[0] == isa.Literal, variantsByOpcode[in.Op].commuted, in.Op)
		if unsigned := op >= isa.SCmpEqU32; unsigned && in.Literal > 0xffff || !unsigned && !signed {
			return
		}
		op = variantsByOpcode[op].cmpk
	}
	if op != 0 {
		*in = isa.Inst{Op: op, Format: isa.SOPK, Dst: in.Dst, Src: [4]isa.Operand{other}, Imm: int32(int16(in.Literal))}
	}
}
