package opt

import "github.com/shaderbench/shaderbench/compiler/ir"

// maxInterveningCost is the maximum cost of the code between two Ifs that is hoisted in order to merge them.
const maxInterveningCost = 16

// findNextMergeableIf returns the If that follows v and has the same condition, if the two can be merged. A divergent v must
// have no else arm, so that side effects keep their order.
func findNextMergeableIf(f *ir.Func, first, v ir.Value) ir.Value {
	end := f.RegionEnd(v)
	_, gapStart := f.Phis(end)
	if f.At(v).Link()+1 != end && f.At(v).Is(ir.Divergent) || f.EndsInJump(f.At(v).Link()) || f.EndsInJump(end) {
		return ir.None
	}
	next := findSpeculationEnd(f, gapStart, f.End()-1, maxInterveningCost, false)
	if next >= f.End() || f.At(next).Op != ir.If || f.At(next).Args[0] != f.At(v).Args[0] || f.EndsInJump(f.At(next).Link()) {
		return ir.None
	}
	for moved := gapStart; moved < next; moved++ {
		for _, arg := range f.Args(moved) {
			if arg > first && f.At(arg).Op == ir.Phi {
				return ir.None
			}
		}
	}
	return next
}

// mergeAdjacentIfs merges consecutive Ifs on one condition, which unrolling produces. It reports whether it merged any.
func (o *Optimizer) mergeAdjacentIfs(first ir.Value) bool {
	r, f := &o.rebuilder, o.rebuilder.OldFunc
	base := len(o.ifStack)
	for v := first; v != ir.None && r.IsLive(v); v = findNextMergeableIf(f, first, v) {
		o.ifStack = append(o.ifStack, v)
	}
	ifs := o.ifStack[base:]
	defer func() { o.ifStack = o.ifStack[:base] }()
	if len(ifs) == 1 {
		return false
	}
	for i, v := range ifs {
		if i > 0 {
			r.CopyRange(f.RegionEnd(ifs[i-1])+1, v)
		}
		r.DeclarePhis(f.RegionEnd(v))
	}
	r.BeginIf(r.MapValue(f.At(first).Args[0]), f.At(first).Flags&^ir.Divergent)
	for edge := range 2 {
		for _, v := range ifs {
			elseMarker, end := f.At(v).Link(), f.RegionEnd(v)
			if edge == 0 {
				r.CopyRange(v+1, elseMarker)
			} else {
				r.CopyRange(elseMarker+1, end)
			}
			if r.SetPhiOperands(end, edge); !r.IsUnreachable() {
				o.definePhisFromEdge(end, edge)
			}
		}
		if edge == 0 {
			r.BeginElse()
			o.rewrittenEnd = ir.None // the first else arm precedes the last then arm
		}
	}
	r.EndIf()
	for _, v := range ifs {
		r.ResolvePhis(f.RegionEnd(v))
	}
	o.rewrittenEnd = f.RegionEnd(ifs[len(ifs)-1])
	return true
}
