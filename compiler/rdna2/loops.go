package rdna2

import (
	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/amdgpu"
	"github.com/shaderbench/shaderbench/compiler/mir"
	"github.com/shaderbench/shaderbench/compiler/option"
)

// A uniform loop uses scalar branches. In a divergent loop a jump deactivates its lanes, the latch
// reactivates those that continued, and the loop repeats while any lane is active:
//
//	    s_mov left, 0
//	L0: ...
//	    s_or left, left, exec      in the arm of a break
//	    ...
//	    s_cbranch_execnz L0
//	    s_mov exec, left
//
// With mask-opt, a loop without a discard saves EXEC on entry instead of accumulating the break mask.

// loopState is the part of a region that only loops have.
type loopState struct {
	accumulatesBreakMask bool // each break adds its lanes to savedMask
	// continueMask has the lanes that are reactivated at the latch, and breakMask those that exit there.
	continueMask, breakMask mir.Operand
	latchLabel              label
	exitCount               int
}

func (s *selector) beginLoop(v ir.Value, in *ir.Instr) {
	s.planLoopPhis(v, in.Link())
	s.selectIncomingValues(v, 0)
	r := s.pushRegion(v)
	r.loopIndex = len(s.regions) - 1
	if r.flags&flagWritesExec != 0 {
		execAllOnes := s.isExecAllOnes()
		r.skipTarget, r.skipSuccessor = r.endLabel, r.endLabel
		atLatch := s.opts.LoopExit == option.LoopExitLatch
		if r.accumulatesBreakMask = !s.opts.MaskOpt || r.flags&flagHasDiscard != 0 || atLatch; r.accumulatesBreakMask {
			r.savedMask = s.emitSALU(s.laneMaskOps.mov, zeroConstant)
		} else if isRestoreDead := s.isExecRestoreDead(in.Link()); !isRestoreDead && execAllOnes {
			r.savedMask = allOnes
		} else if !isRestoreDead {
			r.savedMask = s.emitSALU(s.laneMaskOps.mov, execRegister)
		}
		if r.flags&flagDivergentContinue != 0 || atLatch {
			r.latchLabel = s.newLabel()
			r.skipTarget = selectValue(atLatch, r.latchLabel, r.endLabel)
		}
	}
	s.fallThroughToLabel(r.elseOrHeaderLabel, mir.BothCFGs)
	r.outerScope = s.scopes.EnterScope()
	s.invalidateExecID()
	s.emitHeaderPhis(v, in.Link())
	if r.flags&flagDivergentContinue != 0 {
		r.continueMask = s.emitSALU(s.laneMaskOps.mov, zeroConstant)
		// The loop exits after the latch, but an edge from there would be critical, with no block for copies.
		s.addEdge(r.endLabel, mir.LinearCFG)
	}
	s.beginLatchExit(r)
	if r.flags&flagHasBreak == 0 { // only a discard ends the loop, but the exit block needs a predecessor
		s.addEdge(r.endLabel, mir.BothCFGs)
		s.fallThroughToLabel(s.newLabel(), mir.BothCFGs)
	}
}

// getJumpTarget returns the marker whose phis have an incoming edge from a Break or Continue.
func (s *selector) getJumpTarget(in *ir.Instr) ir.Value {
	return selectValue(in.Op == ir.Break, s.irFunc.At(in.Link()).Link(), in.Link())
}

func (s *selector) selectJump(v ir.Value, in *ir.Instr) {
	r := s.getCurrentRegion()
	loop := &s.regions[r.loopIndex]
	to := selectValue(in.Op == ir.Break, loop.endLabel, loop.elseOrHeaderLabel)
	isDivergent := s.hasFlag(v, flagWritesExec) || loop.latchLabel != 0
	s.selectIncomingValues(s.getJumpTarget(in), in.Edge())
	switch {
	case in.Op == ir.Continue && isDivergent:
		s.emitInPlaceUpdate(s.laneMaskOps.or, loop.continueMask, execRegister)
		for i := r.loopIndex; i < len(s.regions); i++ { // from here on, lanes may be inactive until the latch
			if inner := &s.regions[i]; inner.skipSuccessor == loop.endLabel {
				inner.skipTarget, inner.skipSuccessor = loop.latchLabel, loop.latchLabel
			}
		}
	case in.Op == ir.Break && loop.accumulatesBreakMask:
		s.emitInPlaceUpdate(s.laneMaskOps.or, selectValue(loop.breakMask.IsValue(), loop.breakMask, loop.savedMask), execRegister)
	}
	if in.Op == ir.Break {
		loop.exitCount++
	}
	s.isUnreachable = true
	if !isDivergent {
		s.emitBranch(isa.SBranch, to)
		s.addEdge(to, mir.BothCFGs)
		return
	}
	s.addEdge(to, mir.LogicalCFG)
	if r.flags&flagWritesExec != 0 && r != loop {
		return // the join deactivates the lanes
	}
	if r.skipTarget != loop.endLabel {
		s.setExec(s.laneMaskOps.mov, zeroConstant).Flags |= mir.Epilogue
	}
	if r.skipTarget != r.skipSuccessor { // the jump passes through the latch, which uses these masks
		s.mirFunc.Emit(mir.OpKeepAlive, 0, loop.breakMask, loop.continueMask).Flags |= mir.Epilogue
	}
	s.emitBranch(isa.SBranch, r.skipTarget)
	s.addEdge(r.skipSuccessor, mir.LinearCFG)
}

func (s *selector) endLoop(v ir.Value, in *ir.Instr) {
	r, header := s.getCurrentRegion(), in.Link()
	if !s.isUnreachable {
		s.selectIncomingValues(header, in.Edge())
		s.addEdge(r.elseOrHeaderLabel, selectValue(r.latchLabel != 0, mir.LogicalCFG, mir.BothCFGs))
	}
	hasBackEdge := !s.isUnreachable || r.flags&flagDivergentContinue != 0
	if r.latchLabel != 0 {
		s.fallThroughToLabel(r.latchLabel, mir.LinearCFG)
		if r.flags&flagDivergentContinue != 0 {
			s.updateHeaderBoolPhis(header)
			s.setExec(s.laneMaskOps.or, execRegister, r.continueMask).Flags |= mir.Epilogue
		}
		s.emitLatchExit(r)
		if hasBackEdge {
			s.addEdge(r.elseOrHeaderLabel, mir.LinearCFG)
		}
		if !hasBackEdge {
			s.addEdge(r.endLabel, mir.LinearCFG)
		}
	}
	if hasBackEdge {
		s.emitBranch(selectValue(r.flags&flagWritesExec != 0, isa.SCbranchExecnz, isa.SBranch), r.elseOrHeaderLabel)
	}
	s.leaveScope(r.outerScope)
	s.patchHeaderPhis(header)
	s.bindLabel(r.endLabel)
	s.emitPhis(v, r.exitCount)
	if r.savedMask.Kind != mir.KindUndef {
		s.setExec(s.laneMaskOps.mov, r.savedMask).Flags |= mir.Prologue
	}
	s.popRegion(v)
}
