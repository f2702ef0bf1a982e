package rdna2

import (
	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/amdgpu"
	"github.com/shaderbench/shaderbench/compiler/mir"
)

// A sample reads the coordinates of its quad's helper lanes even if they are inactive. An image read whose result no helper
// lane needs therefore runs in exact mode, and fetches no texels for them:
//
//	s_and_saveexec s104, covered
//	image_sample
//	s_mov exec, s104
//
// The switches are inserted after register allocation, because a copy of a coordinate must run in WQM.

// markHelperLaneInputs sets flagFeedsHelperLanes on all values that the operands of user depend on.
func (s *selector) markHelperLaneInputs(user ir.Value) {
	worklist := append(s.helperLaneWorklist[:0], user)
	for len(worklist) > 0 {
		v := worklist[len(worklist)-1]
		worklist = worklist[:len(worklist)-1]
		for _, arg := range s.irFunc.Args(v) {
			if s.irFunc.At(arg).Is(ir.Divergent) && !s.hasFlag(arg, flagFeedsHelperLanes) {
				s.valueStates[arg].flags |= flagFeedsHelperLanes
				worklist = append(worklist, arg)
			}
		}
	}
	s.helperLaneWorklist = worklist
}

// restrictReadToCoveredLanes makes the last instruction, which computes the image read v, run in exact mode if it can.
func (s *selector) restrictReadToCoveredLanes(v ir.Value) {
	if !s.isInWQM || s.savedWQMMask.IsValue() || s.hasFlag(v, flagFeedsHelperLanes) || !s.irFunc.At(v).Is(ir.Divergent) {
		return
	}
	in := s.getLastInstr()
	s.mirFunc.Operands = append(s.mirFunc.Operands, s.coverageMask)
	in.UseCount++
	in.WrittenStates |= stateSCC
	setRole(in, roleExactRead)
}

// lowerExactRead lowers an image read whose last use is the coverage mask. Adjacent reads share their switches.
func (a *assembler) lowerExactRead(m *mir.Instr, defs, uses []mir.Operand) {
	if last := len(a.code) - 1; a.code[last].role == roleResumeWQM {
		a.code = a.code[:last]
	} else {
		a.appendInst(newInst(a.laneMaskOps.andSaveexec, reservedSGPRPair, a.getRegister(uses[len(uses)-1]), 0)).role = roleSuspendWQM
	}
	a.lowerTargetInstr(m, defs, uses[:len(uses)-1])
	a.appendInst(newInst(a.laneMaskOps.mov, isa.Exec, reservedSGPRPair, 0)).role = roleResumeWQM
}

// hoistWQMExit moves the last instruction, which leaves WQM, up to the last read of its block that needs helper lanes.
// Only samples may need them.
func (a *assembler) hoistWQMExit() {
	exit := len(a.code) - 1
	first, hasPassedSample := exit, false
	for i := exit - 1; !hasPassedSample || first != i+1; i-- {
		in := &a.code[i]
		if in.role == roleSuspendWQM {
			first = i
		} else if in.Format == isa.MIMG && in.role == roleExactRead {
			hasPassedSample = hasPassedSample || hasImplicitDerivatives(in.Op)
		} else if in.role != roleResumeWQM && (!in.isInstruction() || in.isJump() || in.role == roleNeedsActiveLane || in.Format == isa.MIMG || writesExec(&in.Inst)) {
			break
		}
	}
	if first == exit {
		return
	}
	for i := first + 1; i < exit; i++ {
		if in := &a.code[i]; in.role == roleSuspendWQM || in.role == roleResumeWQM {
			in.role = roleDeleted
		}
	}
	a.code[first].Inst = newInst(a.laneMaskOps.and, isa.Exec, isa.Exec, a.code[first].Src[0])
	if a.code[exit].role == roleExitWQM {
		a.code = a.code[:exit]
	}
}

func hasImplicitDerivatives(op isa.Op) bool {
	return op >= isa.ImageSample && op <= isa.ImageGetLod && op.ImageArgs()&(isa.ArgLevel|isa.ArgLevelZero|isa.ArgGradients) == 0
}

func writesExec(in *isa.Inst) bool {
	return in.Format.IsSALU() && in.Dst == isa.Exec || in.Op.Properties().HasTrait(isa.WritesExec)
}
