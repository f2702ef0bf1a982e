package rdna2

import (
	"cmp"
	"slices"

	isa "github.com/shaderbench/shaderbench/compiler/isa/amdgpu"
)

// A literal costs four bytes at each use. A frequently used one is hoisted into an SGPR that register
// allocation left unused, which does not reduce occupancy:
//
//	v_mul_f32 v0, 0x3e6879c6, v0          s_mov_b32 s20, 0x3e6879c6
//	v_mul_f32 v1, 0x3e6879c6, v1    =>    v_mul_f32 v0, s20, v0
//	...                                   v_mul_f32 v1, s20, v1

// literalUse is a literal and the index of its instruction. With a count, it is instead a run of
// count such entries that starts at index.
type literalUse struct {
	bits                uint32
	instIndex, useCount int32
}

// minLiteralUseCount is the use count from which hoisting outweighs the size and cycle of the move.
const minLiteralUseCount = 4

// canReplaceLiteralWithSGPR reports whether the literal of in can be replaced by one SGPR.
func canReplaceLiteralWithSGPR(in *asmInst) bool {
	if in.role == roleConstOffset || !in.HasLiteral() || in.Op.Properties().HasTrait(isa.NoVOP3) {
		return false
	}
	for i, t := range in.Op.Properties().Src {
		if in.Src[i] == isa.Literal && t != isa.B32 && t != isa.F32 {
			return false
		}
	}
	return true
}

func (a *assembler) hoistLiterals() {
	uses := a.literalUses[:0]
	for i := range a.code {
		if in := &a.code[i]; in.Literal != 0 && canReplaceLiteralWithSGPR(in) {
			uses = append(uses, literalUse{bits: in.Literal, instIndex: int32(i)})
		}
	}
	slices.SortFunc(uses, func(x, y literalUse) int { return cmp.Compare(x.bits, y.bits) })
	end := len(uses)
	for first, next := 0, 0; first < end; first = next {
		for next < end && uses[next].bits == uses[first].bits {
			next++
		}
		if next-first >= minLiteralUseCount {
			uses = append(uses, literalUse{uses[first].bits, int32(first), int32(next - first)})
		}
	}
	a.literalUses = uses
	common := uses[end:]
	slices.SortStableFunc(common, func(x, y literalUse) int { return cmp.Compare(y.useCount, x.useCount) })
	common = common[:min(len(common), int(reservedSGPRPair)-a.launch.SGPRs)]
	if len(common) == 0 {
		return
	}
	first := isa.NewSGPR(a.launch.SGPRs)
	a.launch.SGPRs += len(common)
	for n, literal := range common {
		for _, use := range uses[literal.instIndex:][:literal.useCount] {
			in := &a.code[use.instIndex]
			for i, o := range in.Src {
				in.Src[i] = selectValue(o == isa.Literal, first+isa.Operand(n), o)
			}
		}
	}
	// The moves go after the first scalar loads, whose latency hides them.
	at := 1
	for in := &a.code[at]; in.Format.IsSALU() && in.role == 0 && in.Op != isa.SGetpcB64 && !readsSGPRAtOrAbove(&in.Inst, first); in = &a.code[at] {
		at++
	}
	for a.code[at].Format == isa.SMEM {
		at++
	}
	a.insertInstructionSlots(at, len(common))
	for n, literal := range common {
		move := newInst(isa.SMovB32, first+isa.Operand(n), isa.Literal, 0)
		move.Literal = literal.bits
		shrinkSALU(&move)
		a.code[at+n] = asmInst{Inst: move}
	}
}

func readsSGPRAtOrAbove(in *isa.Inst, first isa.Operand) bool {
	return slices.ContainsFunc(in.Src[:], func(o isa.Operand) bool { return o >= first && o < reservedSGPRPair })
}

// insertInstructionSlots inserts n entries before index at.
func (a *assembler) insertInstructionSlots(at, n int) {
	a.code = append(a.code, make([]asmInst, n)...)
	copy(a.code[at+n:], a.code[at:])
	for l, index := range a.labelIndices {
		if int(index) >= at {
			a.labelIndices[l] += int32(n)
		}
	}
}
