package rdna2

import (
	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/amdgpu"
	"github.com/shaderbench/shaderbench/compiler/mir"
)

func (s *selector) selectBarrier(in *ir.Instr) {
	oneWave := s.irFunc.Interface.Invocations() <= uint32(s.irFunc.Width)
	needsSync := in.Imm&ir.BarrierWorkgroup != 0 && !oneWave
	// The LDS accesses of one wave complete in order. The waitcnt pass computes the waits.
	barrierBits := in.Imm & selectValue(oneWave, ir.BarrierMemory, ir.BarrierMemory|ir.BarrierShared)
	isFragment := s.irFunc.Interface.Stage == ir.Fragment
	if isFragment && in.Imm&ir.BarrierEnterOrdered != 0 {
		s.resumeWQM()
		s.enterOrderedSection()
	}
	if isFragment && in.Imm&ir.BarrierLeaveOrdered != 0 {
		barrierBits |= ir.BarrierMemory
	}
	if barrierBits != 0 || needsSync {
		fence := s.emit(isa.SBarrier, 0)
		fence.Flags, fence.WrittenStates = mir.SideEffect, stateLDS|stateMemory
		fence.Imm[0] = uint32(barrierBits | selectValue(needsSync, ir.BarrierWorkgroup, 0))
		fence.ReadStates = stateExec
	}
	if isFragment && in.Imm&ir.BarrierLeaveOrdered != 0 {
		s.leaveOrderedSection()
	}
}
