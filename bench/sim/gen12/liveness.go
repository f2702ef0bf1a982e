package gen12

import (
	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/sim"
	isa "github.com/shaderbench/shaderbench/compiler/isa/gen12"
)

// countLiveRegisters returns the number of live general registers along the code.
func (e *Executor) countLiveRegisters() []bench.LiveRegisterCount {
	code := make([]sim.RegisterUse, len(e.instructions))
	addRegisters := func(set *sim.RegisterSet, f footprint) {
		for r := int(f.firstRegisterIndex); r < min(int(f.firstRegisterIndex)+int(f.registerCount), isa.RegisterCount); r++ {
			set.Add(r)
		}
	}
	for i := range code {
		in := &e.instructions[i]
		access := &e.scoreboardChecker.accesses.values[in.accessID]
		code[i] = sim.RegisterUse{Offset: in.offset, JumpIndex: -1, CanFallThrough: !in.EOT}
		for _, f := range access.readFootprints {
			addRegisters(&code[i].ReadSet, f)
		}
		// Several values can share a register, so only a write of its first byte ends a live range.
		if f := access.writeFootprint; f.byteMask&1 != 0 {
			addRegisters(&code[i].WriteSet, f)
		}
		if in.executionKind == kindBranch {
			code[i].JumpIndex, _ = findBranchTargets(e.instructions, i)
		}
	}
	return sim.CountLiveRegisters(code)
}
