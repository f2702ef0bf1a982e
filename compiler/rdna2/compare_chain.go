package rdna2

import (
	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/amdgpu"
	"github.com/shaderbench/shaderbench/compiler/mir"
)

// With mask-opt, each term of a conjunction restricts EXEC itself, which needs no lane masks:
//
//	v_cmp_lt vcc, a, b               v_cmpx_lt a, b
//	v_cmp_lt s0, c, d        =>      v_cmpx_lt c, d
//	s_and vcc, vcc, s0
//	s_and exec, exec, vcc
//
// EXEC must never depend on an undefined value, so a shader in which one term may guard such a value keeps its lane masks.

const maxConjunctionTermCount = 8

// conjunctionTerm is a compare with its operands, or else a lane mask.
type conjunctionTerm struct {
	compareOp isa.Op
	operands  [2]mir.Operand
	condition laneMaskCondition
}

// isPartOfIfCondition reports whether the logical operation v only contributes to the condition of a divergent if without a jump.
func (s *selector) isPartOfIfCondition(v ir.Value) bool {
	for range maxConjunctionTermCount {
		if v = s.findSingleUser(v); s.irFunc.At(v).Op != ir.And && s.irFunc.At(v).Op != ir.Or {
			break
		}
	}
	in := s.irFunc.At(v)
	return s.opts.MaskOpt && !s.funcAnalysis.mayHaveUndefinedLanes && in.Op == ir.If && s.hasFlag(v, flagWritesExec) && !s.irFunc.EndsInJump(in.Link())
}

// collectTerms appends the terms of the conjunction v, or of its complement if negated, and selects their operands.
// remainingTermCount is the number of further terms that it may add beyond one.
func (s *selector) collectTerms(terms []conjunctionTerm, v ir.Value, negated bool, remainingTermCount *int) []conjunctionTerm {
	v, negated = s.stripNots(v, negated)
	var term conjunctionTerm
	switch in := s.getDeferredInstr(v); {
	case in != nil && in.Op == selectValue(negated, ir.Or, ir.And) && *remainingTermCount > 0:
		*remainingTermCount--
		return s.collectTerms(s.collectTerms(terms, in.Args[0], negated, remainingTermCount), in.Args[1], negated, remainingTermCount)
	case in != nil && in.Op.IsCompare() && s.hasFlag(v, flagVALU):
		term.compareOp = s.getVectorCompareOp(in, negated)
		s.selectSources(term.operands[:], term.compareOp, in.Args[0], in.Args[1])
		s.legalizeConstantBus(term.compareOp.Properties(), term.operands[:])
	default:
		term.condition = s.selectCondition(v, negated)
	}
	return append(terms, term)
}

// tryEmitCmpx restricts EXEC with v_cmpx if v is a compare with no other user, or a deferred conjunction.
func (s *selector) tryEmitCmpx(v ir.Value, negated bool, saved mir.Operand, placement mir.InstrFlags) bool {
	v, negated = s.stripNots(v, negated)
	in := s.getDeferredInstr(v)
	if in == nil || !s.opts.MaskOpt || !s.hasFlag(v, flagVALU) || !in.Op.IsCompare() && in.Op != selectValue(negated, ir.Or, ir.And) {
		return false
	}
	var storage [maxConjunctionTermCount]conjunctionTerm
	terms := s.collectTerms(storage[:0], v, negated, new(maxConjunctionTermCount-1))
	if saved.IsValue() {
		s.emit(s.laneMaskOps.mov, 1, saved, execRegister).ReadStates |= stateExec
		s.setLastRole(roleSaveExec, placement)
	}
	for i := range terms {
		if term := &terms[i]; term.compareOp != 0 {
			s.emit(variantsByOpcode[term.compareOp].cmpx, 0, term.operands[:]...)
		} else {
			s.setExec(selectValue(term.condition.isNegated, s.laneMaskOps.andn2, s.laneMaskOps.and), execRegister, term.condition.mask)
		}
		s.setLastRole(roleRestrictExec, placement)
	}
	return true
}
