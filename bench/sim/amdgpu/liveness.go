package amdgpu

import (
	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/sim"
	isa "github.com/shaderbench/shaderbench/compiler/isa/amdgpu"
)

// countLiveRegisters returns the number of live VGPRs along the code.
func (s *Simulator) countLiveRegisters() []bench.LiveRegisterCount {
	code := make([]sim.RegisterUse, len(s.decodedInstructions))
	addVectors := func(set *sim.RegisterSet, operands []isa.Operand) {
		for _, o := range operands {
			if o.IsVector() {
				set.Add(o.Index())
			}
		}
	}
	for i := range code {
		in, decoded := &s.instructions[i], &s.decodedInstructions[i]
		code[i] = sim.RegisterUse{Offset: in.offset, JumpIndex: -1, CanFallThrough: decoded.Op != isa.SEndpgm && decoded.Op != isa.SBranch}
		addVectors(&code[i].ReadSet, s.listSources(in))
		addVectors(&code[i].WriteSet, s.listDestinations(in))
		if decoded.Op.Properties().HasTrait(isa.IsBranch) {
			if target, isFound := s.findInstruction(int64(decoded.ComputeBranchTarget(int(in.offset)))); isFound {
				code[i].JumpIndex = target
			}
		}
	}
	return sim.CountLiveRegisters(code)
}
