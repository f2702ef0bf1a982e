package rdna2

import (
	"slices"

	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/amdgpu"
	"github.com/shaderbench/shaderbench/compiler/mir"
	"github.com/shaderbench/shaderbench/compiler/option"
	"github.com/shaderbench/shaderbench/compiler/rdna2/abi"
)

// A discard deactivates its lanes. If no live lane remains, the wave can branch to a shared exit block:
//
//	top-level                         any-depth
//	v_cmpx_nlt a, b                   v_cmp_lt vcc, a, b
//	s_cbranch_execz exit              s_andn2 live, live, vcc
//	                                  s_cbranch_scc0 exit
//	                                  s_andn2 exec, exec, vcc
//
// Inside a divergent region, EXEC can be zero while inactive lanes are still live, so any-depth needs
// the live mask. With early-exit=off the branch remains only where it is required for correctness.

// liveMaskState tracks the live lanes of a fragment shader.
type liveMaskState struct {
	// liveMask has the covered lanes that have not been discarded. Only WQM and early-exit=any-depth define it.
	liveMask mir.Operand
	// coverageMask is the initial liveMask of a shader in WQM.
	coverageMask mir.Operand
	// canExecBeZero is set if a discard may have removed the last lane without taking the early exit.
	canExecBeZero bool
	wqmState
}

func (s *selector) initLiveMask() {
	s.liveMaskState = liveMaskState{}
	s.isInWQM = s.funcAnalysis.lastWQMUse != ir.None
	if s.isInWQM || s.funcAnalysis.hasDivergentDiscard && s.opts.EarlyExit == option.EarlyExitAnyDepth {
		s.liveMask = s.emitSALU(s.laneMaskOps.mov, execRegister)
	}
	if s.coverageMask = s.liveMask; s.isInWQM && s.funcAnalysis.hasDiscard {
		s.coverageMask = s.emitSALU(s.laneMaskOps.mov, execRegister)
	}
	s.enterWQM()
}

// minEarlyExitDistance is the profitability threshold: an early exit must skip more instructions than this.
const minEarlyExitDistance = 4

func (s *selector) selectDiscard(v ir.Value, in *ir.Instr) {
	topLevel := s.getCurrentRegion().skipTarget == exitLabel
	exited := false
	if !s.liveMask.IsValue() || !s.isInWQM && s.opts.EarlyExit != option.EarlyExitAnyDepth {
		s.emitExecRestrict(in.Args[0], true, saveNone, 0)
	} else {
		discardedLanes := s.emitAndExec(s.selectCondition(in.Args[0], false))
		s.emitInPlaceUpdate(s.laneMaskOps.andn2, s.liveMask, discardedLanes)
		exitEnabled := s.opts.EarlyExit == option.EarlyExitAnyDepth || topLevel && s.opts.EarlyExit == option.EarlyExitTopLevel
		if exited = exitEnabled && (s.funcAnalysis.firstOutput-v > minEarlyExitDistance || len(s.regions) > 1); exited {
			s.getLastInstr().Flags |= mir.Fence
			s.emitBranch(isa.SCbranchScc0, exitLabel).Flags = mir.Fence
		}
		if s.isInWQM && in.Op == ir.Demote {
			s.restrictExecToLiveQuads()
		} else {
			s.setExec(s.laneMaskOps.andn2, execRegister, discardedLanes)
		}
	}
	s.canExecBeZero = s.canExecBeZero || !exited
	s.emitSkipToReconvergence(v)
}

// emitExitIfExecZero emits the skip branch for code outside all divergent regions.
func (s *selector) emitExitIfExecZero() {
	if s.canExecBeZero {
		in := s.emitBranch(isa.SCbranchExecz, exitLabel)
		in.Flags, in.ReadStates = mir.Fence, stateExec
		setRole(in, roleEarlyExit)
	}
}

// appendEarlyExitBlock appends the shared exit block if any branch targets it.
func (a *assembler) appendEarlyExitBlock() {
	used, execMayBeNonZero := false, false
	for i := range a.code {
		if in := &a.code[i]; in.isJump() && in.label == exitLabel {
			used, execMayBeNonZero = true, execMayBeNonZero || in.Op != isa.SCbranchExecz
		}
	}
	if !used {
		return
	}
	a.bindLabel(exitLabel)
	if slices.Contains(a.launch.Scalars, abi.Arg{Kind: abi.Collision}) {
		a.appendInst(newSOPP(isa.SBarrier, int32(ir.BarrierMemory)))
		a.appendInst(newSOPP(isa.SSendmsg, isa.MessageOrderedDone))
	}
	if execMayBeNonZero {
		a.appendInst(newInst(a.laneMaskOps.mov, isa.Exec, isa.Zero, 0))
	}
	a.appendInst(isa.Inst{Op: isa.Exp, Format: isa.EXP, Imm: isa.TargetNull, Flags: isa.Done | isa.ValidMask, Src: [4]isa.Operand{isa.None, isa.None, isa.None, isa.None}})
	a.appendInst(isa.Inst{Op: isa.SEndpgm, Format: isa.SOPP})
}
