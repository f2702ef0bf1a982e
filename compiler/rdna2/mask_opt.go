package rdna2

import (
	"slices"

	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/amdgpu"
)

// The mask-opt pass shortens the exec mask sequences of ifs.go and loops.go:
//
//	v_cmp_lt vcc, a, b              s_mov s0, exec
//	s_and_saveexec s0, vcc          v_cmpx_lt a, b
//	s_xor s0, s0, exec       =>     ...
//	...                             s_mov exec, s0
//	s_or exec, exec, s0
//
// A restore directly before another restore or the end of the program is omitted, together with its save.

// chooseSaveMode decides what a divergent if must save.
func (s *selector) chooseSaveMode(v, end ir.Value, hasSecond bool) execSaveMode {
	switch {
	case !s.opts.MaskOpt || s.hasFlag(v, flagHasDiscard):
		return saveInactiveLanes
	case s.hasFlag(v, flagDivergentJump):
		return selectValue(s.hasOnlyTrailingJump(v), saveFullExec, saveInactiveLanes)
	case !hasSecond && s.isExecRestoreDead(end):
		return saveNone
	}
	return saveFullExec
}

// hasOnlyTrailingJump reports whether the then arm of v is straight-line code that ends in a jump. Its
// lanes are then still active at the join, which can subtract them from the saved EXEC.
func (s *selector) hasOnlyTrailingJump(v ir.Value) bool {
	second := s.irFunc.At(v).Link()
	return s.irFunc.EndsInJump(second) && s.valueStates[s.valueStates[second].blockMarker].blockMarker == v
}

// isExecRestoreDead reports whether no instruction would use the EXEC that is restored at marker end.
func (s *selector) isExecRestoreDead(end ir.Value) bool {
	if !s.opts.MaskOpt || s.hasPhis(end) {
		return false
	}
	next := s.findNextCodeInstr(end)
	if next == ir.None {
		return s.canEndWithAnyExec()
	}
	if s.irFunc.At(next).Op == ir.Else && s.isArmEmpty(next) {
		next = s.irFunc.At(next).Link()
	}
	if s.irFunc.At(next).Op != ir.EndIf || s.hasPhis(next) {
		return false
	}
	// The outer if overwrites EXEC, or its restore is dead too.
	outer := s.irFunc.At(next).Link()
	if s.hasFlag(outer, flagWritesExec) {
		return !s.hasFlag(outer, flagHasDiscard|flagDivergentJump)
	}
	return s.findNextCodeInstr(next) == ir.None && s.canEndWithAnyExec()
}

// canEndWithAnyExec reports whether the end of the program needs no particular EXEC value.
func (s *selector) canEndWithAnyExec() bool {
	return s.irFunc.Interface.Stage != ir.Vertex && !s.funcAnalysis.hasDiscard && s.funcAnalysis.lastWQMUse == ir.None
}

// optimizeExecMasks removes the EXEC updates around arms that are empty after register allocation.
func (a *assembler) optimizeExecMasks() {
	for i := range a.code {
		switch in := &a.code[i]; in.role {
		case roleRestoreExec:
			skip := a.findPreviousInst(i)
			if last := &a.code[skip]; a.opts.MaskOpt && in.Op == a.laneMaskOps.mov && last.role == roleRestoreExec {
				last.role = roleDeleted
			}
			if a.code[skip].role != roleSkipBranch || a.code[a.findPreviousInst(skip)].role != roleInvertExec {
				continue
			}
			a.code[skip].role = roleDeleted
			for flip := a.findPreviousInst(skip); a.code[flip].role == roleInvertExec; flip = a.findPreviousInst(flip) {
				a.code[flip].role = roleDeleted
			}
		case roleSaveExec:
			// A branch to a label between the two would bypass the earlier save.
			previous := a.findPreviousInst(i)
			if last := &a.code[previous]; last.role == roleRestoreExec && last.Op == a.laneMaskOps.mov && last.Src[0] == in.Dst &&
				!slices.ContainsFunc(a.code[previous:i], func(entry asmInst) bool { return entry.role == roleLabel }) {
				in.role = roleDeleted
			}
		case roleRestoreInactive:
			if skip := a.findPreviousInst(i); a.code[skip].role == roleSkipBranch && a.code[a.findPreviousInst(skip)].role == roleRestrictExec {
				a.collapseJumpOnlyArm(a.findPreviousInst(skip), skip, i)
			}
		}
	}
}

// collapseJumpOnlyArm replaces an arm that holds only a jump by one instruction that deactivates its lanes.
func (a *assembler) collapseJumpOnlyArm(narrow, skip, join int) {
	in := &a.code[narrow]
	if in.Op.Properties().Format == isa.VOPC {
		save := &a.code[a.findPreviousInst(narrow)]
		if save.role != roleSaveExec {
			return
		}
		save.role, in.Op = roleDeleted, variantsByOpcode[in.Op].inverse
	} else {
		in.Inst = newInst(selectValue(in.Op == a.laneMaskOps.andSaveexec, a.laneMaskOps.andn2, a.laneMaskOps.and), isa.Exec, isa.Exec, in.Src[0])
	}
	a.code[skip].role, a.code[join].role = roleDeleted, roleDeleted
}
