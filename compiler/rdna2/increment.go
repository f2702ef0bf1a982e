package rdna2

import (
	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/amdgpu"
	"github.com/shaderbench/shaderbench/compiler/mir"
)

// A conditional increment is one addition with the condition as its carry:
//
//	v_add_nc_u32 v1, 1, v0           =>     v_add_co_ci_u32 v0, vcc, 0, v0, vcc
//	v_cndmask_b32 v0, v0, v1, vcc

// conditionalIncrement is base ± (condition ? 1 : 0). foldedValue is the operand that this form makes unnecessary.
type conditionalIncrement struct{ base, condition, foldedValue ir.Value }

// matchConditionalIncrement matches select(c, a+1, a) and a ± select(c, 1, 0).
func (s *selector) matchConditionalIncrement(in *ir.Instr) (m conditionalIncrement, ok bool) {
	switch {
	case in.Type != ir.B32:
	case in.Op == ir.Select:
		sum := s.irFunc.At(in.Args[1])
		return conditionalIncrement{in.Args[2], in.Args[0], in.Args[1]}, sum.Op == ir.Add && sum.Args[0] == in.Args[2] && s.isConstantEqualTo(sum.Args[1], 1)
	case in.Op == ir.Add || in.Op == ir.Sub:
		for i := selectValue(in.Op == ir.Sub, 1, 0); i < 2; i++ {
			if bit := s.irFunc.At(in.Args[i]); bit.Op == ir.Select && bit.Is(ir.Divergent) && s.isConstantEqualTo(bit.Args[1], 1) && s.isConstantEqualTo(bit.Args[2], 0) {
				return conditionalIncrement{in.Args[1-i], bit.Args[0], in.Args[i]}, true
			}
		}
	}
	return m, false
}

// trySelectConditionalIncrement emits v as an addition with carry, if it is one whose inner operation was deferred.
func (s *selector) trySelectConditionalIncrement(v ir.Value, in *ir.Instr) (result mir.Operand, ok bool) {
	m, ok := s.matchConditionalIncrement(in)
	if !ok || s.getDeferredInstr(m.foldedValue) == nil {
		return result, false
	}
	if !s.hasFlag(v, flagVALU) {
		base := s.getSGPROperand(m.base)
		if s.emitBoolToSCC(m.condition) {
			return s.emitSALU(isa.SAddcU32, base, zeroConstant), true
		}
		return s.emitSALU(isa.SSubbU32, base, allOnes), true
	}
	base, c := s.getVGPROperand(m.base), s.selectCondition(m.condition, false)
	if isConst(c.mask) { // the instruction takes only a register
		c.mask = s.emitSALU(s.laneMaskOps.mov, c.mask)
	}
	if addend := selectValue(c.isNegated, allOnes, zeroConstant); c.isNegated != (in.Op == ir.Sub) {
		result, _ = s.emitVALUWithCarry(isa.VSubCoCiU32, base, addend, c.mask)
	} else {
		result, _ = s.emitVALUWithCarry(isa.VAddCoCiU32, addend, base, c.mask)
	}
	return result, true
}

// maxCarryDistance bounds the search for the comparison that computes the carry of an addition or a subtraction.
const maxCarryDistance = 6

// trySelectWithCarryOut emits the divergent sum or difference v together with a following a + b < a or a < b, which is its
// carry or borrow.
func (s *selector) trySelectWithCarryOut(v ir.Value, in *ir.Instr) bool {
	if s.isInWQM || !s.irFunc.MayContain(ir.ULt) {
		return false
	}
	for w := v + 1; w < min(v+maxCarryDistance, s.irFunc.End()) && s.irFunc.At(w).Op.Has(ir.Arithmetic); w++ {
		compare, state := s.irFunc.At(w), &s.valueStates[w]
		if compare.Op != ir.ULt || state.useCount == 0 || s.hasFlag(w, flagPaired) {
			continue
		}
		isCarry := in.Op == ir.Add && compare.Args[0] == v && (compare.Args[1] == in.Args[0] || compare.Args[1] == in.Args[1])
		if (isCarry || in.Op == ir.Sub && compare.Args == in.Args) && !s.hasFoldedOperand(v, in) {
			result, carry := s.emitVALUWithCarry(selectValue(isCarry, isa.VAddCoU32, isa.VSubCoU32), s.getOperand(in.Args[0]), s.getOperand(in.Args[1]))
			s.defineValue(v, result)
			state.operand, state.flags = carry, state.flags|flagVALU|flagPaired
			return true
		}
	}
	return false
}
