package rdna2

import (
	"github.com/shaderbench/shaderbench/compiler/ir"
	"github.com/shaderbench/shaderbench/compiler/mir"
	"github.com/shaderbench/shaderbench/compiler/option"
)

// Whole quad mode (WQM) activates the helper lanes that derivatives need. Stores must run in exact mode, without them:
//
//	once                               precise
//	s_mov live, exec                   s_mov live, exec
//	s_wqm exec, exec                   s_wqm exec, exec
//	...                                ...
//	s_and_saveexec quads, live         s_and_saveexec quads, live
//	buffer_store                       buffer_store
//	s_mov exec, quads                  (all that no derivative depends on)
//	...                                s_mov exec, quads
//	image_sample                       image_sample
//	(arithmetic)                       s_mov exec, live
//	s_mov exec, live                   (arithmetic)
//
// Both leave WQM permanently at a top-level instruction after its last use.

// wqmState is the state of whole quad mode.
type wqmState struct {
	// isInWQM is set until exitWQM, even while WQM is suspended.
	isInWQM bool
	// savedWQMMask holds the WQM exec mask while WQM is suspended.
	savedWQMMask   mir.Operand
	savedWQMScope  mir.Scope
	savedWQMExecID execMaskID
}

func (s *selector) enterWQM() {
	if s.isInWQM {
		s.setExec(s.laneMaskOps.wqm, execRegister)
	}
}

// switchExecMode switches to WQM or exact mode, as in requires.
func (s *selector) switchExecMode(v ir.Value, in *ir.Instr) {
	if in.Op <= ir.Phi {
		return
	}
	precise := s.opts.WQM == option.WQMPrecise
	touchesMemory := in.Op.Has(ir.ReadsMemory) && in.Is(ir.Divergent)
	switch {
	case v > s.funcAnalysis.lastWQMUse && (precise || touchesMemory || in.Op.Has(ir.Effect)):
		s.exitWQM()
	case s.hasFlag(v, flagNeedsWQM) || in.Op.IsMarker() || in.Op == ir.Kill || in.Op == ir.Demote || !in.Is(ir.Divergent) && in.Type != ir.Void:
		s.resumeWQM()
	}
}

func (s *selector) exitWQM() {
	if !s.isInWQM {
		return
	}
	if s.savedWQMMask.IsValue() {
		s.leaveScope(s.savedWQMScope)
	} else {
		exit := s.setExec(s.laneMaskOps.mov, s.liveMask)
		if !s.funcAnalysis.hasDerivative && !s.funcAnalysis.hasSubgroupOp {
			setRole(exit, selectValue(s.funcAnalysis.hasDiscard, roleExitWQMAfterDiscard, roleExitWQM))
		}
	}
	s.wqmState = wqmState{}
	s.emitExitIfExecZero()
}

// suspendWQM switches to exact mode. Call it before a side effect, after its operands have been
// selected, and call resumeWQMAfterEffect after it.
func (s *selector) suspendWQM() {
	if s.isInWQM && !s.savedWQMMask.IsValue() {
		s.savedWQMExecID, s.savedWQMMask = s.execID, s.emitSALU(s.laneMaskOps.andSaveexec, s.liveMask)
		s.savedWQMScope = s.scopes.EnterScope()
		s.invalidateExecID()
	}
}

func (s *selector) resumeWQMAfterEffect() {
	if s.opts.WQM == option.WQMOnce {
		s.resumeWQM()
	}
}

// resumeWQM reactivates the helper lanes if WQM is suspended.
func (s *selector) resumeWQM() {
	if s.savedWQMMask.IsValue() {
		s.setExec(s.laneMaskOps.mov, s.savedWQMMask)
		s.leaveScope(s.savedWQMScope)
		s.savedWQMMask, s.execID = mir.NewUndefOperand(), s.savedWQMExecID
	}
}

// restrictExecToLiveQuads deactivates the quads that have no live lane.
func (s *selector) restrictExecToLiveQuads() {
	s.setExec(s.laneMaskOps.and, execRegister, s.emitSALU(s.laneMaskOps.wqm, s.liveMask))
}

// disableDeadQuads deactivates helper lanes that were inactive while the rest of their quad was demoted.
// Only subgroup operations can observe them.
func (s *selector) disableDeadQuads() bool {
	needed := s.isInWQM && s.funcAnalysis.hasSubgroupOp && s.funcAnalysis.hasDemote
	if needed {
		s.restrictExecToLiveQuads()
	}
	return needed
}

func (s *selector) emitHelperLaneMask() mir.Operand {
	if !s.isInWQM {
		return zeroConstant
	}
	return s.emitSALU(s.laneMaskOps.not, s.liveMask)
}
