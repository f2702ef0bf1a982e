package rdna2

import (
	"math/bits"

	"github.com/shaderbench/shaderbench/compiler/ir"
	"github.com/shaderbench/shaderbench/compiler/option"
)

// functionAnalysis holds the function-wide facts that instruction selection needs in advance.
type functionAnalysis struct {
	// mayHaveUndefinedLanes is set if a value may come from an undefined phi operand or from an inactive lane.
	mayHaveUndefinedLanes bool
	// firstOutput is where the outputs begin, or the function's end.
	firstOutput ir.Value
	// lastWQMUse is the last instruction that needs helper lanes, or the end of the top-level
	// region that holds it.
	lastWQMUse                                                               ir.Value
	hasDiscard, hasDemote, hasDivergentDiscard, hasSubgroupOp, hasDerivative bool
}

// analyzeFunction computes region flags in a forward pass, then value uses in a backward pass.
func (s *selector) analyzeFunction() {
	s.funcAnalysis = functionAnalysis{firstOutput: s.irFunc.End()}
	s.bounds.Reset(s.irFunc)
	s.analyzeRegions()
	s.resetInputs()
	s.resetDescriptors()
	for v := s.irFunc.End() - 1; v > 0; v-- {
		if in := s.irFunc.At(v); in.Op > ir.Undef && (s.valueStates[v].useCount > 0 || in.Op.Has(ir.Effect)) {
			s.recordUses(v, in)
			if !in.Op.Has(ir.Arithmetic) {
				s.recordInputUse(v, in)
				if v <= s.funcAnalysis.lastWQMUse && (in.Op.Has(ir.Convergent|ir.Effect|ir.ReadsMemory) || in.Op == ir.Descriptor) {
					s.markHelperLaneInputs(v)
				}
			}
		}
	}
}

// openRegion is an If or Loop that encloses the current instruction of the forward pass.
type openRegion struct {
	marker ir.Value
	// isDivergentInLoop is set inside a divergent If of the innermost loop, and isDivergent inside any divergent region.
	isDivergentInLoop, isDivergent bool
}

func (s *selector) analyzeRegions() {
	stack := append(s.openRegions[:0], openRegion{})
	// helperFreeEnd is the end of the last arm that no helper lane enters.
	var block, helperFreeEnd ir.Value
	regionNeedsWQM := false
	for v := ir.Value(1); v < s.irFunc.End(); v++ {
		in, state, top := s.irFunc.At(v), &s.valueStates[v], &stack[len(stack)-1]
		if state.blockMarker = block; in.Op.Has(ir.Arithmetic) {
			continue
		}
		if in.Op.IsMarker() {
			block = v
		}
		switch in.Op {
		case ir.Const, ir.Undef:
			s.initConstant(v, in)
		case ir.Phi:
			// The backward pass visits back-edge operands before their phi.
			for _, arg := range s.irFunc.Args(v) {
				if s.irFunc.At(arg).Op == ir.Undef {
					s.funcAnalysis.mayHaveUndefinedLanes = true
				} else if arg > v {
					s.valueStates[arg].useCount += 2
					s.valueStates[arg].flags |= flagNeedsLaneMask | flagNeedsF32 | flagNeedsWQM | selectValue(s.prefersSGPRPhi(v), flagPrefersSGPR, 0)
				}
			}
		case ir.If:
			divergent := in.Is(ir.Divergent) || s.irFunc.At(in.Args[0]).Is(ir.Divergent)
			state.flags |= selectValue(divergent, flagWritesExec, 0)
			stack = append(stack, openRegion{v, top.isDivergentInLoop || divergent, top.isDivergent || divergent})
			if s.excludesHelperLanes(in.Args[0]) {
				helperFreeEnd = max(helperFreeEnd, in.Link())
			}
		case ir.Loop:
			stack = append(stack, openRegion{v, false, top.isDivergent || in.Is(ir.Divergent)})
		case ir.EndIf, ir.EndLoop:
			inherited := s.valueStates[top.marker].flags & selectValue(in.Op == ir.EndIf, flagHasDiscard|flagDivergentJump, flagHasDiscard)
			stack = stack[:len(stack)-1]
			s.valueStates[stack[len(stack)-1].marker].flags |= inherited
			if loop := &s.valueStates[top.marker]; s.opts.LoopExit == option.LoopExitLatch && loop.flags&(flagWritesExec|flagHasContinue) == flagWritesExec|flagHasContinue {
				loop.flags |= flagDivergentContinue
			}
			if regionNeedsWQM {
				s.funcAnalysis.lastWQMUse, regionNeedsWQM = v, len(stack) > 1
			}
		case ir.Break, ir.Continue:
			loop := &s.valueStates[in.Link()]
			loop.flags |= selectValue(in.Op == ir.Break, flagHasBreak, flagHasContinue)
			if in.Is(ir.Divergent) || top.isDivergentInLoop || loop.flags&flagDivergentContinue != 0 {
				state.flags |= flagWritesExec
				loop.flags |= flagWritesExec | selectValue(in.Op == ir.Continue, flagDivergentContinue, 0)
				s.valueStates[top.marker].flags |= flagDivergentJump
			}
		case ir.Kill, ir.Demote:
			s.valueStates[top.marker].flags |= flagHasDiscard
			s.funcAnalysis.hasDiscard, s.funcAnalysis.hasDemote = true, s.funcAnalysis.hasDemote || in.Op == ir.Demote
			s.funcAnalysis.hasDivergentDiscard = s.funcAnalysis.hasDivergentDiscard || top.isDivergent
		case ir.Output:
			s.funcAnalysis.firstOutput = min(s.funcAnalysis.firstOutput, v)
		default:
			if in.Op >= ir.ReadLane && in.Op <= ir.QuadSwizzle {
				s.funcAnalysis.mayHaveUndefinedLanes = true
			}
			if s.needsHelperLanes(in) && (v > helperFreeEnd || in.Op < ir.Ballot || in.Op == ir.Derivative) {
				s.funcAnalysis.mayHaveUndefinedLanes = s.funcAnalysis.mayHaveUndefinedLanes || len(stack) > 1 || s.funcAnalysis.hasDiscard
				state.flags |= flagNeedsWQM
				s.funcAnalysis.lastWQMUse, regionNeedsWQM = v, len(stack) > 1
				s.funcAnalysis.hasSubgroupOp = s.funcAnalysis.hasSubgroupOp || in.Op >= ir.Ballot && in.Op != ir.Derivative
				s.funcAnalysis.hasDerivative = s.funcAnalysis.hasDerivative || in.Op == ir.Derivative
			}
		}
	}
	s.openRegions = stack
}

func (s *selector) needsHelperLanes(in *ir.Instr) bool {
	return in.Op.Has(ir.Convergent) && in.Op != ir.Barrier && in.Op != ir.IsHelper && s.irFunc.Interface.Stage == ir.Fragment
}

// excludesHelperLanes reports whether an arm under condition, such as that of a combined atomic, never has helper lanes.
func (s *selector) excludesHelperLanes(condition ir.Value) bool {
	in := s.irFunc.At(condition)
	return in.Op == ir.Not && s.irFunc.At(in.Args[0]).Op == ir.IsHelper && !s.irFunc.MayContain(ir.Demote)
}

// isSourceModifier reports whether in is a negation or absolute value, which most users can fold.
func isSourceModifier(in *ir.Instr) bool {
	return in.Op == ir.FNeg || in.Op == ir.FAbs || in.Op == ir.Not && in.Type == ir.Bool
}

func (s *selector) recordUses(v ir.Value, in *ir.Instr) {
	state := &s.valueStates[v]
	uses, last, isModifier := int32(1), v, isSourceModifier(in)
	if isModifier || in.Op == ir.Vector {
		uses, last = state.useCount, state.lastUser
	}
	propagatedFlags := state.flags & flagNeedsWQM
	// Helper lanes store to scratch memory too, since they may load the value again.
	isHelperStore := in.Op == ir.Store && in.Access().Space == ir.Scratch && v <= s.funcAnalysis.lastWQMUse
	if in.Op == ir.Phi || in.Op == ir.If || in.Op == ir.Kill || in.Op == ir.Demote || isHelperStore {
		propagatedFlags = flagNeedsWQM
	}
	scalar := !in.Is(ir.Divergent) && s.prefersSGPROperands(v, in)
	switch {
	case isModifier:
		propagatedFlags |= state.flags & (flagNeedsLaneMask | flagNeedsF32)
	case in.Type == ir.B32 && (in.Op == ir.FFma || in.Op == ir.FMul || in.Op == ir.FAdd):
	case in.Op == ir.If && state.flags&flagWritesExec == 0, in.Op == ir.Select && scalar && in.Type != ir.Bool:
		propagatedFlags |= flagNeedsF32
	default:
		propagatedFlags |= flagNeedsLaneMask | flagNeedsF32
	}
	if scalar {
		propagatedFlags |= flagPrefersSGPR
	}
	states := s.valueStates
	for _, arg := range s.irFunc.Args(v) {
		a := &states[arg]
		a.useCount += uses
		a.lastUser = max(a.lastUser, last)
		a.flags |= propagatedFlags
	}
	switch in.Op {
	case ir.ReadLane:
		states[in.Args[1]].flags |= flagPrefersSGPR
	case ir.Extract:
		states[in.Args[0]].usedComponentMask |= 1 << in.Imm
	}
}

// prefersSGPROperands reports whether the operands of a uniform instruction should be in SGPRs.
func (s *selector) prefersSGPROperands(v ir.Value, in *ir.Instr) bool {
	switch in.Op {
	case ir.Load:
		return s.canUseSMEM(in)
	case ir.Phi:
		return s.prefersSGPRPhi(v)
	}
	return in.Op == ir.Descriptor || s.prefersSALU(v, in) && hasScalarForm(in, s.irFunc)
}

// prefersSALU reports whether a uniform instruction should use the SALU even if an operand is in a VGPR. A high
// multiplication has a quarter of the rate on the VALU, and follows the reciprocal in a division.
func (s *selector) prefersSALU(v ir.Value, in *ir.Instr) bool {
	return s.hasFlag(v, flagPrefersSGPR) || in.Op == ir.UMulHigh
}

// computeMaxActiveBits returns an upper bound on the number of significant bits in v.
func (s *selector) computeMaxActiveBits(v ir.Value) int {
	return bits.Len32(s.bounds.ComputeBound(v).Max)
}
