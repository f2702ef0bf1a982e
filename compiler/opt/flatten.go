package opt

import (
	"slices"

	"github.com/shaderbench/shaderbench/compiler/ir"
)

// The maximum total cost of both arms of an If that is flattened.
const (
	maxFlattenCost       = 14
	maxHintedFlattenCost = 48
	// maxUniformFlattenCost bounds the divergent arithmetic under a uniform condition if the If can merge with the next
	// instead, so that a wave executes only one arm. A lone If would keep the loads around it from overlapping.
	maxUniformFlattenCost = 6
	// maxFreePhiCount is the number of selects that cost no more than masking an If without an else arm.
	maxFreePhiCount = 4
	// texelFetchCost is low, because the condition of a fetch is usually a bounds check that rarely fails.
	texelFetchCost = 3
)

// Flatten is if-conversion: it executes both arms of a small If in all lanes, and selects between their results:
//
//	if c { x = a+1 }; y = phi(x, a)  =>  y = select(c, a+1, a)
//	if c { kill true }               =>  kill c
//	if c { if d { ... } }            =>  if c && d { ... }
//	if c { A }; if c { B }           =>  if c { A; B }
//
// It also does the reverse for a long run of selects on a uniform index (guardSelectRun).
func (o *Optimizer) Flatten(f *ir.Func) *ir.Func {
	if !o.Options.Flatten || !f.MayContain(ir.If, ir.Eq) {
		return f
	}
	o.AnalyzeUniformity(f)
	for v := range f.End() {
		if f.At(v).Op == ir.If && (canFlatten(f, v) || findSoleNestedIf(f, v) != ir.None || findNextMergeableIf(f, v, v) != ir.None || hasThreadedEdge(f, v)) ||
			f.At(v).Op == ir.Select && (o.findSelectRunEnd(f, v) != ir.None || o.matchSelectChain(f, v, &o.selectChain)) {
			o.rewrittenEnd = ir.None
			return o.rebuild(f, o.flattenIf)
		}
	}
	return f
}

// estimateCost estimates the number of machine instructions for an IR instruction.
func estimateCost(in *ir.Instr) int {
	switch in.Op {
	case ir.Nop, ir.Const, ir.Undef, ir.Vector, ir.Extract, ir.Descriptor, ir.FNeg, ir.FAbs, ir.FSat, ir.System, ir.Barycentric, ir.Else, ir.EndIf:
		return 0
	case ir.UDiv, ir.SDiv, ir.URem, ir.SRem:
		return 8
	case ir.FDiv, ir.FRcp, ir.FRsq, ir.FSqrt, ir.FExp2, ir.FLog2, ir.FSin, ir.FCos, ir.FSinTurns, ir.FCosTurns, ir.Interpolate:
		return 2
	}
	return 1
}

// isPure reports whether an instruction gives the same result wherever its operands are visible.
func isPure(in *ir.Instr) bool {
	return in.Op > ir.Phi && !in.Op.Has(ir.Effect|ir.Convergent) && (!in.Op.Has(ir.ReadsMemory) || in.Is(ir.ReadOnly) && !in.Is(ir.Coherent))
}

// isSpeculatable reports whether an instruction is pure and safe to execute speculatively.
func isSpeculatable(f *ir.Func, in *ir.Instr) bool {
	switch {
	case !isPure(in) || in.Op.IsImage():
		return false
	case in.Op == ir.Descriptor:
		return f.At(in.Args[0]).Op == ir.Const && f.Interface.Resources[in.Imm].Count == 1
	case in.Op == ir.Load:
		return in.Access().Space != ir.Global && (in.Args[1] == ir.None || isSpeculatable(f, f.At(in.Args[1])))
	}
	return true
}

// findSpeculationEnd returns the first instruction in [from, to) that cannot be speculated within the cost limit, or to.
func findSpeculationEnd(f *ir.Func, from, to ir.Value, limit int, allowNested bool) ir.Value {
	for v := from; v < to; v++ {
		switch in := f.At(v); {
		case in.Op <= ir.Undef:
		case in.Op == ir.If && !in.Is(ir.PreferBranch), in.Op == ir.Else, in.Op == ir.EndIf, in.Op == ir.Phi, in.Op == ir.Kill, in.Op == ir.Demote:
			if limit -= estimateCost(in); !allowNested || limit < 0 {
				return v
			}
		case in.Op == ir.Fetch && allowNested && isSpeculatable(f, f.At(f.Args(v)[0])):
			if limit -= texelFetchCost; limit < 0 {
				return v
			}
		case in.Op == ir.Load && in.Is(ir.Divergent), isDivision(in.Op) && f.At(in.Args[1]).Op != ir.Const, !isSpeculatable(f, in):
			return v
		default:
			if limit -= estimateCost(in); limit < 0 {
				return v
			}
		}
	}
	return to
}

func canFlatten(f *ir.Func, v ir.Value) bool {
	limit, end := maxFlattenCost, f.RegionEnd(v)
	if f.At(v).Is(ir.PreferFlat) {
		limit = maxHintedFlattenCost
	}
	if firstPhi, endPhi := f.Phis(end); f.At(v).Is(ir.Divergent) && f.At(v).Link()+1 == end && endPhi-firstPhi > maxFreePhiCount {
		limit -= int(endPhi - firstPhi)
	}
	if f.At(v).Is(ir.PreferBranch) || findSpeculationEnd(f, v+1, end, limit, true) != end {
		return false
	}
	if f.At(v).Is(ir.PreferFlat | ir.Divergent) {
		return true
	}
	// A uniform condition is no bounds check, so it may skip every fetch.
	hasFetch := slices.ContainsFunc(f.Instrs[v:end], func(in ir.Instr) bool { return in.Op == ir.Fetch && in.Is(ir.Divergent) })
	return !hasFetch && (estimateDivergentCost(f, v+1, end) <= maxUniformFlattenCost || findNextMergeableIf(f, v, v) == ir.None)
}

// estimateDivergentCost returns the cost of the divergent instructions in [from, to), apart from those that give a Bool.
func estimateDivergentCost(f *ir.Func, from, to ir.Value) (cost int) {
	for v := from; v < to; v++ {
		if in := f.At(v); in.Is(ir.Divergent) && in.Type != ir.Bool {
			cost += estimateCost(in)
		}
	}
	return cost
}

// isSimpleIf reports whether an If has no else arm, no phis and no PreferBranch hint.
func isSimpleIf(f *ir.Func, v ir.Value) bool {
	end := f.RegionEnd(v)
	first, last := f.Phis(end)
	return f.At(v).Link()+1 == end && first == last && !f.At(v).Is(ir.PreferBranch)
}

// findSoleNestedIf returns the simple If nested in the simple If v, if v otherwise contains only cheap speculatable code.
func findSoleNestedIf(f *ir.Func, v ir.Value) ir.Value {
	elseMarker := f.At(v).Link()
	if last := f.At(elseMarker - 1); last.Op == ir.EndIf && isSimpleIf(f, v) && isSimpleIf(f, last.Link()) &&
		findSpeculationEnd(f, v+1, last.Link(), maxFlattenCost/2, false) == last.Link() {
		return last.Link()
	}
	return ir.None
}

func (o *Optimizer) flattenIf(v ir.Value) bool {
	r, f := &o.rebuilder, o.rebuilder.OldFunc
	if v < o.rewrittenEnd {
		return true
	}
	if f.At(v).Op != ir.If {
		return f.At(v).Op == ir.Select && (o.guardSelectRun(v) || o.rewriteSelectChain(v))
	}
	if canFlatten(f, v) {
		o.copyPredicated(v, f.RegionEnd(v), r.EmitBool(true))
		return true
	}
	inner := findSoleNestedIf(f, v)
	if inner == ir.None || !r.IsLive(inner) {
		return o.tryThreadJumps(v) || o.mergeAdjacentIfs(v)
	}
	r.CopyRange(v+1, inner)
	r.BeginIf(r.EmitBinary(ir.And, r.MapValue(f.At(v).Args[0]), r.MapValue(f.At(inner).Args[0])), 0)
	r.CopyRange(inner+1, f.At(inner).Link())
	r.EndIf()
	return true
}

// copyPredicated copies a range with its Ifs converted to selects. predicate is true in the lanes that would have executed
// it.
func (o *Optimizer) copyPredicated(from, to, predicate ir.Value) {
	r, f := &o.rebuilder, o.rebuilder.OldFunc
	for v := from; v < to; v++ {
		in := f.At(v)
		if in.Op <= ir.Phi || !r.IsLive(v) {
			continue
		}
		switch r.Line = f.Lines[v]; in.Op {
		case ir.If:
			condition, end := r.MapValue(in.Args[0]), f.RegionEnd(v)
			o.copyPredicated(v+1, in.Link(), r.EmitBinary(ir.And, predicate, condition))
			if in.Link()+1 < end {
				o.copyPredicated(in.Link()+1, end, r.EmitBinary(ir.And, predicate, r.EmitUnary(ir.Not, condition)))
			}
			for phi, last := f.Phis(end); phi < last; phi++ {
				if args := f.Args(phi); r.IsLive(phi) {
					operands := [3]ir.Value{condition, r.MapValue(args[0]), r.MapValue(args[1])}
					r.DefineValue(phi, r.Emit(ir.Instr{Op: ir.Select, Type: f.TypeOf(phi), Flags: in.Flags & ir.PreferFlat, Args: operands}))
				}
			}
			v = end
		case ir.Kill, ir.Demote:
			r.EmitUnary(in.Op, r.EmitBinary(ir.And, predicate, r.MapValue(in.Args[0])))
		default:
			r.CopyInstr(v)
		}
	}
}
