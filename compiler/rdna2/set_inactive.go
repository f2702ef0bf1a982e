package rdna2

import (
	isa "github.com/shaderbench/shaderbench/compiler/isa/amdgpu"
	"github.com/shaderbench/shaderbench/compiler/mir"
	"github.com/shaderbench/shaderbench/compiler/option"
)

// set_inactive yields x in the active lanes and k in the inactive ones, and enters whole wave mode (WWM):
//
//	invert                       select
//	v_mov_b32 t, x               s_or_saveexec saved, -1
//	s_not exec, exec             v_cndmask_b32 t, k, x, saved
//	v_mov_b32 t, k
//	s_not exec, exec
//	s_or_saveexec saved, -1
//
// t and the values computed from it occupy all lanes of their VGPRs, so inactive lanes lose no data.
// The sequence is one pseudo-instruction until after register allocation, so that no reload is inserted in it.

// emitSetInactive returns the WWM value and the saved EXEC. For each further value of the same WWM
// section, pass that mask as saved.
func (s *selector) emitSetInactive(x, k, saved mir.Operand) (wwmValue, mask mir.Operand) {
	if s.isExecAllOnes() {
		return s.copyToVGPR(x), saved
	}
	if saved.IsValue() {
		s.setExec(s.laneMaskOps.mov, saved)
	}
	if s.isInWWM = false; isConst(x) || !isVGPR(x) && isConst(k) && encodeConstant(k.Bits(), isa.B32) == isa.Literal {
		x = s.copyToVGPR(x)
	}
	s.isInWWM = true
	wwmValue, mask = s.newVGPR(1), s.newLaneMask()
	s.mirFunc.Values[mask.Value].Hint = mir.Reg(isa.VCC)
	s.emit(opSetInactive, 2, wwmValue.WithFlags(mir.EarlyClobber), mask.WithFlags(mir.EarlyClobber), x, k)
	return wwmValue, mask
}

// exitWWM restores the mask that was saved, if any.
func (s *selector) exitWWM(saved mir.Operand) {
	if saved.IsValue() {
		before := s.execID
		s.setExec(s.laneMaskOps.mov, saved).Flags |= mir.Fence
		s.execID, s.isInWWM = before, false
	}
}

// copyFromWWM copies the active lanes of a WWM value to an ordinary VGPR value.
func (s *selector) copyFromWWM(o mir.Operand) mir.Operand {
	if isVGPR(o) && s.mirFunc.Values[o.Value].Flags&mir.WholeWave != 0 {
		return s.emitVALU(isa.VMovB32, o)
	}
	return o
}

func (a *assembler) lowerSetInactive(defs, uses []mir.Operand) {
	wwmValue, saved := a.getRegister(defs[0]), a.getRegister(defs[1])
	allLanes := newInst(a.laneMaskOps.orSaveexec, saved, isa.EncodeInline(^uint64(0), isa.B64), 0)
	if a.opts.SetInactive == option.SetInactiveSelect {
		a.appendInst(allLanes)
		in := a.appendInst(isa.Inst{Op: isa.VCndmaskB32, Dst: wwmValue})
		for i, o := range [...]mir.Operand{uses[1], uses[0], defs[1]} {
			a.setSource(&in.Inst, i, o)
		}
		shrinkVALU(&in.Inst)
		return
	}
	for _, o := range uses {
		a.emitMove(wwmValue, o, 1)
		a.appendInst(newInst(a.laneMaskOps.not, isa.Exec, isa.Exec, 0))
	}
	a.appendInst(allLanes)
}
