package rdna2

import (
	isa "github.com/shaderbench/shaderbench/compiler/isa/amdgpu"
	"github.com/shaderbench/shaderbench/compiler/mir"
	"github.com/shaderbench/shaderbench/compiler/rdna2/abi"
)

// Fragment shader interlock (POPS). The hardware gives each wave its ID and that of the newest wave that
// it overlaps. The wave polls until that wave has left its ordered section, and signals when it leaves its own.

// enterOrderedSection waits for the overlapped waves.
func (s *selector) enterOrderedSection() {
	const (
		overlapBit = 31
		idMask     = 1<<10 - 1
		// The packer register has an enable bit, followed by a 2-bit packer ID.
		packerRegister = isa.HWRegPopsPacker | 2<<11
	)
	collision, poll, sleep, done := s.getArg(abi.Collision, 0), s.newLabel(), s.newLabel(), s.newLabel()
	s.emitSALU(isa.SBitcmp1B32, collision, newConstant(overlapBit))
	s.emitConditionalBranch(isa.SCbranchScc0, done, s.newLabel())

	packer := s.emitSALU(isa.SLshl1AddU32, s.extractBits(collision, 28, 2, false), newConstant(1))
	setPacker := s.emit(isa.SSetregB32, 0, packer)
	setPacker.Flags, setPacker.Imm[0] = mir.Fence, packerRegister
	// Wave IDs wrap around, so compare them relative to this wave's ID plus one.
	bias := s.emitSALU(isa.SNandB32, collision, newConstant(idMask))
	newest := s.emitAdd(s.extractBits(collision, 16, 10, false), bias)
	s.fallThroughToLabel(poll, mir.BothCFGs)

	s.emitSALU(isa.SCmpLtU32, newest, s.emitAdd(mir.NewFixedOperand(mir.Reg(isa.ExitingWave)), bias))
	s.emitConditionalBranch(isa.SCbranchScc1, done, sleep)
	s.emit(isa.SSleep, 0).Imm[0] = 64
	s.emitBranch(isa.SBranch, poll)
	s.addEdge(poll, mir.BothCFGs)
	s.bindLabel(done)
}

func (s *selector) emitConditionalBranch(op isa.Op, to, next label) {
	s.emitBranch(op, to)
	s.addEdge(to, mir.BothCFGs)
	s.fallThroughToLabel(next, mir.BothCFGs)
}

// leaveOrderedSection signals the end of the section. A barrier must have completed its memory accesses.
func (s *selector) leaveOrderedSection() { s.emit(isa.SSendmsg, 0).Imm[0] = isa.MessageOrderedDone }
