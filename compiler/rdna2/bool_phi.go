package rdna2

import (
	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/amdgpu"
	"github.com/shaderbench/shaderbench/compiler/mir"
	"github.com/shaderbench/shaderbench/compiler/option"
)

// An SALU write ignores EXEC, so each incoming edge of a divergent Bool phi must merge its
// lanes into a lane mask variable:
//
//	plain                        folded                    vector
//	s_andn2 v, v, exec           s_or v, v, x              v_cndmask w, 0, 1, x
//	s_and t, x, exec                                       ...
//	s_or v, v, t                                           v_cmp_ne v, 0, w
//
// Each lane takes one edge, so its bit still has the initial value there. The folded form initializes
// the variable with one incoming value, emits nothing on the edges with that value, and simplifies the others.

func (s *selector) chooseBoolPhiKind(v ir.Value, isDivergent bool) phiKind {
	if s.opts.BoolPhi == option.BoolPhiVector && (isDivergent || s.irFunc.At(v).Is(ir.Divergent)) {
		return vgprBoolPhi
	}
	return selectValue(isDivergent, laneMaskPhi, linearPhi)
}

func (s *selector) emitBoolToVGPR(v ir.Value) mir.Operand {
	c := s.selectCondition(v, false)
	if isConst(c.mask) {
		return newConstant(selectValue((c.mask == allOnes) != c.isNegated, 1, 0))
	}
	return s.emitVALU(isa.VCndmaskB32, newConstant(selectValue(c.isNegated, 1, 0)), newConstant(selectValue(c.isNegated, 0, 1)), c.mask)
}

func (s *selector) emitVGPRToBool(wide mir.Operand) mir.Operand {
	return s.emitVALU(isa.VCmpNeU32, zeroConstant, wide)
}

// getMergeVariable returns the variable of a laneMaskPhi, which follows the phi's operands in operandPool.
func (s *selector) getMergeVariable(v ir.Value) *mir.Operand {
	return &s.operandPool[int(s.valueStates[v].poolIndex)+len(s.irFunc.Args(v))]
}

// initMergeVariable defines the variable into which the edges of phi v merge, from firstEdge on.
// Its initial value is initial, or a constant if initial is None.
func (s *selector) initMergeVariable(v, initial ir.Value, firstEdge int) {
	if initial == ir.None && s.opts.BoolPhi == option.BoolPhiFolded {
		for _, arg := range s.irFunc.Args(v)[firstEdge:] {
			if bits, ok := s.irFunc.Constant(arg); ok && (initial == ir.None || bits == 0) {
				initial = arg
			}
		}
	}
	c := laneMaskCondition{mask: zeroConstant}
	if initial != ir.None {
		c = s.selectCondition(initial, false)
	}
	variable := s.emitSALU(selectValue(c.isNegated, s.laneMaskOps.not, s.laneMaskOps.mov), c.mask)
	*s.getMergeVariable(v), s.valueStates[v].relatedIndex = variable, int32(initial)
}

// emitLaneMaskMerge sets the active lanes of phi v to arg.
func (s *selector) emitLaneMaskMerge(v, arg ir.Value) {
	variable, initial := *s.getMergeVariable(v), ir.Value(s.valueStates[v].relatedIndex)
	if s.opts.BoolPhi == option.BoolPhiPlain {
		mask := s.materializeLaneMask(s.selectCondition(arg, false))
		s.emitInPlaceUpdate(s.laneMaskOps.andn2, variable, execRegister)
		s.emitInPlaceUpdate(s.laneMaskOps.or, variable, s.emitSALU(s.laneMaskOps.and, mask, execRegister))
		return
	}
	bits, isConstant := s.irFunc.Constant(arg)
	start, known := s.irFunc.Constant(initial)
	switch known = known || initial == ir.None || s.irFunc.At(initial).Op == ir.Undef; {
	case arg == initial || s.irFunc.At(arg).Op == ir.Undef || isConstant && known && bits == start:
	case isConstant:
		s.emitInPlaceUpdate(selectValue(bits != 0, s.laneMaskOps.or, s.laneMaskOps.andn2), variable, execRegister)
	case known && start != 0:
		s.emitInPlaceUpdate(s.laneMaskOps.andn2, variable, s.emitAndExec(s.selectCondition(arg, true)))
	default:
		lanes := s.emitAndExec(s.selectCondition(arg, false))
		if !known {
			s.emitInPlaceUpdate(s.laneMaskOps.andn2, variable, execRegister)
		}
		s.emitInPlaceUpdate(s.laneMaskOps.or, variable, lanes)
	}
}

// updateHeaderBoolPhis copies, at the loop latch, each merge variable to its header phi for the next iteration.
func (s *selector) updateHeaderBoolPhis(header ir.Value) {
	for v := range s.iterateLivePhis(header) {
		if state := &s.valueStates[v]; state.phiKind == laneMaskPhi {
			s.emit(s.laneMaskOps.mov, 0, *s.getMergeVariable(v), state.operand.WithFlags(mir.ReadWrite))
		}
	}
}
