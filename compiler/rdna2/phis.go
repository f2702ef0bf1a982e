package rdna2

import (
	"iter"
	"slices"

	"github.com/shaderbench/shaderbench/compiler/ir"
	"github.com/shaderbench/shaderbench/compiler/mir"
)

// A phi is planned before its region starts, gets an incoming value at the end of each predecessor,
// and is emitted at the join. Its operands are stored in operandPool.

// phiKind says how a phi is lowered.
type phiKind uint8

const (
	logicalPhi  phiKind = iota // in VGPRs, on the logical CFG
	linearPhi                  // in SGPRs, on the linear CFG
	laneMaskPhi                // a lane mask that each edge merges into; see bool_phi.go
	vgprBoolPhi                // a Bool as 0 or 1 in a VGPR
	trivialPhi                 // has only one edge
)

// iterateLivePhis yields the live phis after a marker.
func (s *selector) iterateLivePhis(marker ir.Value) iter.Seq[ir.Value] {
	return func(yield func(ir.Value) bool) {
		for v, end := s.irFunc.Phis(marker); v < end; v++ {
			if s.valueStates[v].useCount > 0 && s.irFunc.At(v).Op == ir.Phi && !yield(v) {
				return
			}
		}
	}
}

func (s *selector) hasPhis(marker ir.Value) bool {
	for range s.iterateLivePhis(marker) {
		return true
	}
	return false
}

// needsPhiCopies reports whether the edges to a marker need blocks for copies.
func (s *selector) needsPhiCopies(marker ir.Value) bool {
	for v := range s.iterateLivePhis(marker) {
		if s.valueStates[v].phiKind != laneMaskPhi {
			return true
		}
	}
	return false
}

func (s *selector) getPhiOperands(v ir.Value) []mir.Operand {
	return s.operandPool[s.valueStates[v].poolIndex:][:len(s.irFunc.Args(v))]
}

// prefersSGPRPhi is the heuristic that decides whether phi v is allocated to SGPRs.
func (s *selector) prefersSGPRPhi(v ir.Value) bool {
	return !s.irFunc.At(v).Is(ir.Divergent) && !s.dependsOnVALU(v, 3)
}

// dependsOnVALU searches up to depth operands back from uniform value v for an operation that needs the VALU.
func (s *selector) dependsOnVALU(v ir.Value, depth int) bool {
	switch in := s.irFunc.At(v); {
	case in.Op == ir.Phi || in.Op == ir.Select || in.Op == ir.Extract || isSourceModifier(in):
		args := s.irFunc.Args(v)
		for _, arg := range args[:min(len(args), 4)] {
			if depth > 0 && s.irFunc.At(arg).Type != ir.Bool && s.dependsOnVALU(arg, depth-1) {
				return true
			}
		}
		return false
	case in.Op == ir.Load:
		return !s.canUseSMEM(in) && !s.hasFlag(v, flagPrefersSGPR)
	default:
		return in.Op.IsImage() || in.Op == ir.UToF || in.Op == ir.SToF || in.Op.Has(ir.Float) && in.Op != ir.FToU && in.Op != ir.FToS
	}
}

// planPhis chooses the kind of each phi after marker. isDivergent says that lanes take different edges.
func (s *selector) planPhis(marker ir.Value, isDivergent bool) {
	for v := range s.iterateLivePhis(marker) {
		state := &s.valueStates[v]
		state.poolIndex = int32(len(s.operandPool))
		s.operandPool = append(s.operandPool, make([]mir.Operand, len(s.irFunc.Args(v))+1)...)
		switch {
		case s.irFunc.At(v).Type == ir.Bool:
			state.phiKind = s.chooseBoolPhiKind(v, isDivergent)
		case (!isDivergent || s.hasSingleBackEdgeValue(marker, v)) && s.prefersSGPRPhi(v):
			state.phiKind = linearPhi
		}
	}
}

// hasSingleBackEdgeValue reports whether a header phi has the same incoming value on all back edges,
// including the one at the end of the body. The latch alone can then supply it.
func (s *selector) hasSingleBackEdgeValue(marker, phi ir.Value) bool {
	in, incoming := s.irFunc.At(marker), s.irFunc.Args(phi)
	if in.Op != ir.Loop || s.irFunc.EndsInJump(in.Link()) {
		return false
	}
	// A v_readfirstlane at the end of the body would miss the lanes that have continued.
	return !slices.ContainsFunc(incoming[2:], func(v ir.Value) bool { return v != incoming[1] }) && s.isConstantIncrement(phi, incoming[1])
}

// isConstantIncrement reports whether v is phi plus a constant, which is always selected for the SALU.
func (s *selector) isConstantIncrement(phi, v ir.Value) bool {
	in := s.irFunc.At(v)
	return in.Op == ir.Add && in.Type == ir.B32 && in.Args[0] == phi && s.irFunc.At(in.Args[1]).Op == ir.Const
}

// planIfPhis plans the phis of an if. If the else arm is empty, its incoming values are copied
// before the branch, so that the arm needs no code.
func (s *selector) planIfPhis(marker, end ir.Value, divergent bool) {
	s.planPhis(end, divergent)
	empty := s.isArmEmpty(s.irFunc.At(marker).Link())
	for v := range s.iterateLivePhis(end) {
		if s.valueStates[v].phiKind == laneMaskPhi {
			s.initMergeVariable(v, selectValue(empty, s.irFunc.Args(v)[1], ir.None), 0)
		} else if empty {
			s.hoistPhiOperand(v, 1, end)
		}
	}
}

func (s *selector) planLoopPhis(marker, end ir.Value) {
	s.planPhis(marker, s.hasFlag(marker, flagDivergentContinue))
	s.planPhis(end, s.hasFlag(marker, flagWritesExec))
	for v := range s.iterateLivePhis(marker) {
		args := s.irFunc.Args(v)
		s.reuseOuterPhiOperand(v, 0, args[len(args)-1])
	}
	for v := range s.iterateLivePhis(end) {
		if s.valueStates[v].phiKind == laneMaskPhi {
			s.initMergeVariable(v, ir.None, 0)
		}
	}
}

// hoistBreakPhiOperands copies a loop's exit phi operands before an if that holds only a Break, so that the arm needs no code.
func (s *selector) hoistBreakPhiOperands(first ir.Value) {
	if in := s.irFunc.At(first); in.Op == ir.Break && s.hasFlag(first, flagWritesExec) {
		end := s.getJumpTarget(in)
		for v := range s.iterateLivePhis(end) {
			if arg := s.irFunc.Args(v)[in.Edge()]; s.valueStates[v].phiKind == logicalPhi && !s.hasFlag(arg, flagVALU) {
				s.hoistPhiOperand(v, in.Edge(), end)
			}
		}
	}
}

// hoistPhiOperand copies an incoming value now if it could not be coalesced with the phi.
func (s *selector) hoistPhiOperand(v ir.Value, edge int, end ir.Value) {
	if s.reuseOuterPhiOperand(v, edge, v) {
		return
	}
	arg := s.irFunc.Args(v)[edge]
	o := s.selectPhiOperand(v, arg)
	vector := s.valueStates[v].phiKind != linearPhi
	isLiveAfterPhi := s.valueStates[arg].lastUser > end && s.irFunc.At(s.valueStates[arg].lastUser).Op != ir.Phi || arg < s.regions[s.getCurrentRegion().loopIndex].marker
	if o.Kind != mir.KindUndef && (isVGPR(o) != vector || isConst(o) || isLiveAfterPhi && s.valueStates[v].phiKind != vgprBoolPhi) {
		o = s.emitCollect(vector, o)
	}
	s.getPhiOperands(v)[edge] = o
}

// reuseOuterPhiOperand gives phi v, for one edge, the copy that hoistPhiOperand made for the enclosing if, if result reaches
// that if's phi. Nested ifs with one default value then initialize their register once.
func (s *selector) reuseOuterPhiOperand(v ir.Value, edge int, result ir.Value) bool {
	const maxPhiChainLength = 2
	f, outerIf := s.irFunc, s.getCurrentRegion().marker
	if f.At(outerIf).Op != ir.If || s.funcAnalysis.lastWQMUse > outerIf || f.TypeOf(v) == ir.Bool || f.EndsInJump(f.At(outerIf).Link()) || !s.isArmEmpty(f.At(outerIf).Link()) {
		return false
	}
	first, end := f.Phis(f.RegionEnd(outerIf))
	for range maxPhiChainLength {
		if result = s.valueStates[result].lastUser; f.At(result).Op != ir.Phi {
			break
		}
		if result >= first && result < end && f.Args(result)[1] == f.Args(v)[edge] && s.valueStates[result].phiKind == s.valueStates[v].phiKind {
			s.getPhiOperands(v)[edge] = s.getPhiOperands(result)[1]
			return true
		}
	}
	return false
}

// selectPhiOperand returns arg in the representation that the phi's kind requires.
func (s *selector) selectPhiOperand(phi, arg ir.Value) mir.Operand {
	in, kind := s.irFunc.At(arg), s.valueStates[phi].phiKind
	switch {
	case in.Op == ir.Undef:
		return mir.NewUndefOperand()
	case kind == vgprBoolPhi:
		return s.emitBoolToVGPR(arg)
	case in.Type == ir.Bool:
		o := s.materializeLaneMask(s.selectCondition(arg, false))
		if isConst(o) {
			o.Size = uint8(s.irFunc.Width / 32)
		}
		return o
	case kind == linearPhi:
		return s.getSGPROperand(arg)
	}
	return s.getOperand(arg)
}

// selectIncomingValues computes the operands of one edge to a marker.
func (s *selector) selectIncomingValues(marker ir.Value, edge int) {
	for v := range s.iterateLivePhis(marker) {
		arg := s.irFunc.Args(v)[edge]
		switch {
		case s.valueStates[v].phiKind == laneMaskPhi && edge == 0 && s.irFunc.At(marker).Op == ir.Loop:
			s.valueStates[v].operand = s.emitSALU(s.laneMaskOps.mov, s.materializeLaneMask(s.selectCondition(arg, false)))
		case s.valueStates[v].phiKind == laneMaskPhi:
			s.emitLaneMaskMerge(v, arg)
		case s.getPhiOperands(v)[edge].Kind == mir.KindUndef:
			o := s.selectPhiOperand(v, arg)
			s.getPhiOperands(v)[edge] = o
		}
	}
}

// emitPhis starts a block with the phis of a marker, which has the given number of live edges.
func (s *selector) emitPhis(marker ir.Value, edges int) {
	for v := range s.iterateLivePhis(marker) {
		state, t := &s.valueStates[v], s.irFunc.At(v).Type
		if t == ir.Bool {
			state.flags |= flagVALU
		}
		if state.phiKind == laneMaskPhi {
			if s.irFunc.At(marker).Op != ir.Loop {
				state.operand = *s.getMergeVariable(v)
			}
			continue
		}
		result := s.newValue(state.phiKind != linearPhi, selectValue(t == ir.Bool && state.phiKind == linearPhi, s.irFunc.Width/32, countDwords(t)))
		n := max(edges, 1)
		if state.phiKind == linearPhi && s.hasFlag(marker, flagDivergentContinue) {
			n = 2
		}
		s.emitMIR(mir.OpPhi, result, s.operandPool[state.poolIndex:][:n])
		s.defineValue(v, result)
		state.relatedIndex = int32(len(s.mirFunc.Instrs) - 1)
	}
}

func (s *selector) emitHeaderPhis(marker, end ir.Value) {
	s.emitPhis(marker, s.irFunc.At(end).Edge()+selectValue(s.irFunc.EndsInJump(end), 0, 1))
	s.finalizePhis(marker)
	for v := range s.iterateLivePhis(marker) {
		if s.valueStates[v].phiKind == laneMaskPhi {
			s.initMergeVariable(v, ir.None, 1)
		}
	}
}

// patchHeaderPhis sets the back-edge operands of the header phis, once the loop body has been selected.
func (s *selector) patchHeaderPhis(marker ir.Value) {
	for v := range s.iterateLivePhis(marker) {
		if state := &s.valueStates[v]; state.phiKind != laneMaskPhi {
			copy(s.mirFunc.Uses(&s.mirFunc.Instrs[state.relatedIndex]), s.getPhiOperands(v))
		}
	}
}

// markTrivialPhis handles the join of an if whose then arm ends in a jump: each phi equals its second operand.
func (s *selector) markTrivialPhis(marker ir.Value) {
	for v := range s.iterateLivePhis(marker) {
		s.valueStates[v].phiKind = trivialPhi
	}
}

// finalizePhis emits the code that the phis after marker need once EXEC has been restored.
func (s *selector) finalizePhis(marker ir.Value) {
	for v := range s.iterateLivePhis(marker) {
		switch state := &s.valueStates[v]; state.phiKind {
		case vgprBoolPhi:
			state.operand, state.maskedByExecID = s.emitVGPRToBool(state.operand), s.execID
		case trivialPhi:
			state.flags |= flagVALU
			s.defineValue(v, s.getOperand(s.irFunc.Args(v)[1]))
		}
	}
}
