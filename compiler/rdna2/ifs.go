package rdna2

import (
	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/amdgpu"
	"github.com/shaderbench/shaderbench/compiler/mir"
)

// A uniform if is a scalar branch. A divergent if executes both arms under exec masks:
//
//	s_and_saveexec rest, c
//	s_xor rest, exec, rest     the inactive lanes
//	...
//	s_or_saveexec rest, rest   switch to the else lanes
//	s_xor exec, exec, rest
//	...
//	s_or exec, exec, rest
//
// The join only reactivates the saved lanes, so a lane that breaks or is discarded in an arm stays
// inactive without an update of any saved mask. mask_opt.go has the shorter sequences.

// execSaveMode says which lanes a divergent if saves.
type execSaveMode uint8

const (
	saveInactiveLanes execSaveMode = iota
	saveFullExec                   // all lanes that were active on entry
	saveNone                       // EXEC is not restored
)

func (s *selector) beginIf(v ir.Value, in *ir.Instr) {
	second := in.Link()
	end := s.irFunc.At(second).Link()
	divergent, jumps := s.hasFlag(v, flagWritesExec), s.irFunc.EndsInJump(second)
	if jumps {
		s.hoistBreakPhiOperands(s.findNextCodeInstr(v))
	} else {
		s.planIfPhis(v, end, divergent)
	}
	needsSecond := !s.isArmEmpty(second) || !jumps && s.needsPhiCopies(end)
	r := s.pushRegion(v)
	if !needsSecond {
		r.elseOrHeaderLabel = r.endLabel
	}
	if divergent {
		r.saveMode = s.chooseSaveMode(v, end, needsSecond)
		r.savedMask = s.emitExecRestrict(in.Args[0], false, r.saveMode, mir.Epilogue)
		r.skipTarget = selectValue(needsSecond, s.newLabel(), r.endLabel)
		r.skipSuccessor = r.skipTarget
		s.emitSkipBranch(r.skipTarget, r.skipSuccessor)
		s.addEdge(r.elseOrHeaderLabel, mir.LogicalCFG)
	} else {
		s.emitBranchIfFalse(in.Args[0], r.elseOrHeaderLabel)
		s.addEdge(r.elseOrHeaderLabel, mir.BothCFGs)
	}
	s.fallThroughToLabel(s.newLabel(), mir.BothCFGs)
	r.outerScope = s.scopes.EnterScope()
}

// emitBranchIfFalse jumps if a uniform Bool is false.
func (s *selector) emitBranchIfFalse(v ir.Value, to label) {
	inner, negated := s.stripNots(v, false)
	none := true // branch if the compare is false in all lanes
	if vote := s.getDeferredInstr(inner); vote != nil && (vote.Op == ir.Any || vote.Op == ir.All) {
		none = (vote.Op == ir.Any) != negated
		inner, negated = s.stripNots(vote.Args[0], vote.Op == ir.All)
	}
	if s.getDeferredCompare(inner) != nil && s.hasFlag(inner, flagVALU) {
		s.emitBranch(opBranchOnMask, to, s.selectCondition(inner, negated).mask).Imm[1] = selectValue[uint32](none, 0, 1)
		return
	}
	s.emitBranch(selectValue(s.emitBoolToSCC(v), isa.SCbranchScc0, isa.SCbranchScc1), to)
}

// emitExecRestrict restricts EXEC to the lanes where v is true (false if negated), and returns the saved mask.
func (s *selector) emitExecRestrict(v ir.Value, negated bool, saveMode execSaveMode, placement mir.InstrFlags) (saved mir.Operand) {
	if saveMode == saveFullExec && s.isExecAllOnes() {
		saved = allOnes
	} else if saveMode != saveNone {
		saved = s.newLaneMask()
	}
	if !s.tryEmitCmpx(v, negated, saved, placement) {
		c := s.selectCondition(v, negated)
		if !saved.IsValue() {
			s.setExec(selectValue(c.isNegated, s.laneMaskOps.andn2, s.laneMaskOps.and), execRegister, c.mask)
		} else {
			s.emit(selectValue(c.isNegated, s.laneMaskOps.andn1Saveexec, s.laneMaskOps.andSaveexec), 1, saved, c.mask)
		}
		s.setLastRole(roleRestrictExec, placement)
	}
	s.invalidateExecID()
	if saveMode == saveInactiveLanes {
		s.emitInPlaceUpdate(s.laneMaskOps.xor, saved, execRegister).Flags |= placement
	}
	return saved
}

// setLastRole sets the role of the last instruction, and its placement in the block.
func (s *selector) setLastRole(r instRole, placement mir.InstrFlags) {
	setRole(s.getLastInstr(), r)
	s.getLastInstr().Flags |= placement
}

// endArm selects an arm's incoming phi values and adds its edge to the join, unless the arm ends in a jump.
func (s *selector) endArm(r *controlFlowRegion, end ir.Value, edge int) {
	if !s.isUnreachable {
		s.selectIncomingValues(end, edge)
		s.addEdge(r.endLabel, selectValue(r.flags&flagWritesExec != 0, mir.LogicalCFG, mir.BothCFGs))
	}
	s.leaveScope(r.outerScope)
}

func (s *selector) beginElse(in *ir.Instr) {
	r := s.getCurrentRegion()
	if r.elseOrHeaderLabel == r.endLabel {
		return
	}
	s.endArm(r, in.Link(), 0)
	if r.flags&flagWritesExec == 0 {
		if !s.isUnreachable {
			s.emitBranch(isa.SBranch, r.endLabel)
		}
		s.bindLabel(r.elseOrHeaderLabel)
		s.execID = r.outerExecID
	} else {
		s.fallThroughToLabel(r.skipTarget, mir.LinearCFG)
		s.invertExec(r)
		r.skipTarget, r.skipSuccessor = r.endLabel, r.endLabel
		s.emitSkipBranch(r.endLabel, r.endLabel)
		s.fallThroughToLabel(r.elseOrHeaderLabel, mir.LinearCFG)
	}
	s.scopes.EnterScope()
	s.isUnreachable = false
	if r.flags&(flagHasDiscard|flagWritesExec) == flagHasDiscard|flagWritesExec && s.disableDeadQuads() {
		s.emitSkipToReconvergence(s.irFunc.At(r.marker).Link())
	}
}

func (s *selector) invertExec(r *controlFlowRegion) {
	switch {
	case r.saveMode == saveFullExec:
		s.setExec(s.laneMaskOps.andn2, r.savedMask, execRegister)
	case s.opts.MaskOpt:
		s.emit(s.laneMaskOps.andn2Saveexec, 0, r.savedMask.WithFlags(mir.ReadWrite))
	default:
		s.emit(s.laneMaskOps.orSaveexec, 0, r.savedMask.WithFlags(mir.ReadWrite))
		s.setLastRole(roleInvertExec, mir.Epilogue)
		s.setExec(s.laneMaskOps.xor, execRegister, r.savedMask)
	}
	s.setLastRole(roleInvertExec, mir.Epilogue)
	s.invalidateExecID()
}

func (s *selector) endIf(v ir.Value, in *ir.Instr) {
	r := s.getCurrentRegion()
	second := s.irFunc.At(in.Link()).Link()
	jumped, firstJumped := s.isUnreachable, s.irFunc.EndsInJump(second)
	s.endArm(r, v, selectValue(r.elseOrHeaderLabel == r.endLabel, 0, 1))
	if r.flags&flagWritesExec != 0 {
		s.addEdge(r.endLabel, mir.LinearCFG)
	}
	s.bindLabel(r.endLabel)
	if firstJumped {
		s.markTrivialPhis(v)
	} else {
		s.emitPhis(v, selectValue(jumped, 1, 2))
	}
	switch {
	case r.flags&flagWritesExec == 0 || r.saveMode == saveNone:
	case jumped && r.saveMode == saveFullExec:
		s.setExec(s.laneMaskOps.andn2, r.savedMask, execRegister)
		s.setLastRole(roleRestoreInactive, mir.Prologue)
	case jumped:
		s.setExec(s.laneMaskOps.mov, r.savedMask).Flags |= mir.Prologue
	case r.saveMode == saveInactiveLanes:
		s.setExec(s.laneMaskOps.or, execRegister, r.savedMask)
		s.setLastRole(roleRestoreExec, mir.Prologue)
	case !s.isExecRestoreDead(v):
		s.setExec(s.laneMaskOps.mov, r.savedMask)
		s.setLastRole(roleRestoreExec, mir.Prologue)
	}
	s.popRegion(v)
}
