package opt

import "github.com/shaderbench/shaderbench/compiler/ir"

// removeRedundantBarriers removes each barrier that has no memory access before it, or none after it. It merges
// consecutive barriers that have no access between them.
func removeRedundantBarriers(f *ir.Func) {
	if !f.MayContain(ir.Barrier) {
		return
	}
	// An access in a loop executes both before and after the rest of the loop.
	first, last, loop := f.End(), ir.None, ir.None
	for v := range f.End() {
		switch in := f.At(v); {
		case in.Op == ir.Loop && loop == ir.None:
			loop = v
		case in.Op == ir.EndLoop && in.Link() == loop:
			loop = ir.None
		case !isCrossLaneAccess(in):
		case loop != ir.None:
			first, last = min(first, loop), f.RegionEnd(loop)
		default:
			first, last = min(first, v), v
		}
	}
	const removableFlags = ir.BarrierWorkgroup | ir.BarrierShared | ir.BarrierMemory
	previous := ir.None
	for v := range f.End() {
		switch in := f.At(v); {
		case in.Op != ir.Barrier || in.Imm == 0 || in.Imm&^removableFlags != 0:
			if in.Op.Has(ir.Effect) || isCrossLaneAccess(in) {
				previous = ir.None
			}
		case v < first || v > last:
			*in = ir.Instr{}
		case previous != ir.None:
			f.At(previous).Imm |= in.Imm
			*in = ir.Instr{}
		default:
			previous = v
		}
	}
}

// isCrossLaneAccess reports whether an instruction accesses memory that another lane may write or read.
func isCrossLaneAccess(in *ir.Instr) bool {
	return (isMemoryAccess(in.Op) && in.Access().Space != ir.Scratch || in.Op.IsImage() && in.Op.Has(ir.Effect|ir.ReadsMemory)) && !in.Is(ir.ReadOnly)
}
