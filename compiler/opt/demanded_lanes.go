package opt

import (
	"math/bits"

	"github.com/shaderbench/shaderbench/compiler/ir"
	"github.com/shaderbench/shaderbench/internal/reuse"
)

// removeUnobservedSelects replaces a Select by its first operand if no user observes the lanes that take the second. In a
// tree reduction, only the lanes that add contribute to the result:
//
//	y = select(lane < 2, x + shuffle(x, lane^2), x); readlane(y, 0)  =>  y = x + shuffle(x, lane^2); readlane(y, 0)
//
// It modifies f in place.
func (o *Optimizer) removeUnobservedSelects(f *ir.Func) *ir.Func {
	const allLanes = ^uint64(0)
	demandedLanes := reuse.ResizeZeroed(o.sharedPromoter.demandedLanes, len(f.Instrs))
	o.sharedPromoter.demandedLanes = demandedLanes
	for v := range f.End() {
		if f.At(v).Op == ir.Phi {
			for _, arg := range f.Args(v) {
				demandedLanes[arg] = allLanes
			}
		}
	}
	// activeLanes holds, for each enclosing region, the lanes that may be active.
	activeLanes := []uint64{allLanes}
	for v := f.End() - 1; v > ir.None; v-- {
		in, last := f.At(v), len(activeLanes)-1
		demanded := demandedLanes[v] & activeLanes[last]
		var sourceLanes ir.LaneValues
		switch {
		case in.Op == ir.EndIf || in.Op == ir.EndLoop:
			activeLanes = append(activeLanes, activeLanes[last])
		case in.Op == ir.Else:
			activeLanes[last] &= f.ComputeLaneMask(f.At(f.At(in.Link()).Link()).Args[0], true)
		case in.Op == ir.If || in.Op == ir.Loop:
			activeLanes, demanded = activeLanes[:last], allLanes
		case in.Op == ir.Select && demanded&f.ComputeLaneMask(in.Args[0], false) == 0 && in.Type != ir.Bool:
			f.Replace(v, ir.Instr{Op: ir.Or, Type: in.Type, Args: [3]ir.Value{in.Args[1], in.Args[1]}}) // the rebuild folds it
		case (in.Op == ir.Shuffle || in.Op == ir.ReadLane) && f.EvalLanes(in.Args[1], &sourceLanes):
			for demanded &= f.ComputeFullLaneMask(); demanded != 0; demanded &= demanded - 1 {
				demandedLanes[in.Args[0]] |= 1 << (sourceLanes[bits.TrailingZeros64(demanded)] % uint64(f.Width))
			}
			demandedLanes[in.Args[1]] = allLanes
		case in.Op == ir.Store:
			demanded = activeLanes[last]
		case !in.Op.Has(ir.Arithmetic) && in.Op != ir.Vector:
			demanded = allLanes
		}
		for _, arg := range f.Args(v) {
			demandedLanes[arg] |= demanded
		}
	}
	return o.rebuild(f, nil)
}
