package opt

import "github.com/shaderbench/shaderbench/compiler/ir"

// Jump threading removes the Bool phi of a short-circuit condition whose second operand cannot be flattened:
//
//	if a { b = ... }; c = phi(b, false); if c { X }       =>  if a { b = ...; if b { X } }
//	if a { b = ... }; c = phi(b, false); if !c { break }  =>  if !a { break }; b = ...; if !b { break }

// maxThreadedIfCount bounds the Ifs of one condition that are nested in each other.
const maxThreadedIfCount = 6

// threadedEdge describes an If whose empty else arm decides the condition of nextIf, through phi.
type threadedEdge struct {
	phi, nextIf ir.Value
	phiValue    bool
	// breaks means that the edge leads to a Break, and otherwise it leads to an empty arm.
	breaks bool
}

func findThreadedEdge(f *ir.Func, v ir.Value) (edge threadedEdge, ok bool) {
	end := f.RegionEnd(v)
	firstPhi, endPhi := f.Phis(end)
	if f.At(v).Link()+1 != end || firstPhi == endPhi || f.EndsInJump(f.At(v).Link()) {
		return edge, false
	}
	edge.nextIf = endPhi
	for edge.nextIf < f.End()-1 && (f.At(edge.nextIf).Op <= ir.Undef || f.At(edge.nextIf).Op == ir.Not && edge.nextIf == endPhi) {
		edge.nextIf++
	}
	if edge.nextIf >= f.End() || f.At(edge.nextIf).Op != ir.If {
		return edge, false
	}
	next := f.At(edge.nextIf)
	edge.phi = next.Args[0]
	isNegated := f.At(edge.phi).Op == ir.Not
	if isNegated {
		edge.phi = f.At(edge.phi).Args[0]
	}
	if edge.phi < firstPhi || edge.phi >= endPhi {
		return edge, false
	}
	if edge.phiValue, ok = evalWhenFalse(f, f.At(v).Args[0], f.Args(edge.phi)[1]); !ok {
		return edge, false
	}
	if edge.breaks = edge.phiValue != isNegated; edge.breaks {
		return edge, next.Link() == edge.nextIf+2 && f.At(edge.nextIf+1).Op == ir.Break
	}
	return edge, next.Link()+1 == f.RegionEnd(edge.nextIf) && !f.EndsInJump(next.Link())
}

// evalWhenFalse returns the value of the Bool v in the lanes where condition is false, if that is known.
func evalWhenFalse(f *ir.Func, condition, v ir.Value) (value, ok bool) {
	c, in := f.At(condition), f.At(v)
	switch {
	case in.Op == ir.Const:
		return in.Imm != 0, true
	case v == condition:
		return false, true
	}
	return true, c.Op == ir.Not && c.Args[0] == v || in.Op == ir.Not && in.Args[0] == condition || areComplementaryCompares(c, in) || areComplementaryCompares(in, c)
}

func areComplementaryCompares(a, b *ir.Instr) bool {
	switch a.Op {
	case ir.Eq, ir.FEq:
		return b.Op == a.Op+1 && a.Args == b.Args
	case ir.ULt, ir.SLt:
		return b.Op == a.Op+1 && a.Args[0] == b.Args[1] && a.Args[1] == b.Args[0]
	}
	return false
}

// tryThreadJumps copies the If first with the Ifs that it decides nested in it, and reports whether there are any.
func (o *Optimizer) tryThreadJumps(first ir.Value) bool {
	r, f := &o.rebuilder, o.rebuilder.OldFunc
	var storage [maxThreadedIfCount]threadedEdge
	edges := storage[:0]
	for v := first; len(edges) < maxThreadedIfCount && !canFlatten(f, v); {
		edge, ok := findThreadedEdge(f, v)
		if !ok || !r.IsLive(edge.nextIf) || !o.isOnlyConditionBetween(v, edge.nextIf) {
			break
		}
		edges, v = append(edges, edge), edge.nextIf
	}
	if len(edges) == 0 {
		return false
	}
	o.copyThreadedIfs(first, edges)
	o.rewrittenEnd = f.RegionEnd(edges[len(edges)-1].nextIf)
	return true
}

// isOnlyConditionBetween reports whether the code between two Ifs computes at most a condition that only the second uses.
func (o *Optimizer) isOnlyConditionBetween(first, second ir.Value) bool {
	f := o.rebuilder.OldFunc
	_, gap := f.Phis(f.RegionEnd(first))
	return f.At(gap).Op != ir.Not || gap == f.At(second).Args[0] && o.rebuilder.UseCount(gap) == 1
}

func (o *Optimizer) copyThreadedIfs(first ir.Value, edges []threadedEdge) {
	r, f := &o.rebuilder, o.rebuilder.OldFunc
	if len(edges) == 0 {
		if canFlatten(f, first) {
			o.copyPredicated(first, f.RegionEnd(first), r.EmitBool(true))
		} else {
			r.CopyInstr(first)
		}
		return
	}
	joins := []ir.Value{f.RegionEnd(first)}
	for _, edge := range edges {
		joins = append(joins, f.RegionEnd(edge.nextIf))
	}
	results := make([][]ir.Var, len(joins))
	for i, join := range joins {
		results[i] = o.declarePhiVars(join)
	}
	copyArm := func(isThen bool) {
		if isThen {
			r.CopyRange(first+1, f.At(first).Link())
			if !r.IsUnreachable() {
				o.definePhisFromEdge(joins[0], 0)
				r.CopyRange(joins[0]+1, edges[0].nextIf)
				o.copyThreadedIfs(edges[0].nextIf, edges[1:])
			}
		} else {
			o.rewrittenEnd = ir.None // the other arm has copied the same range
			o.definePhisFromEdge(joins[0], 1)
			for i, edge := range edges { // each of these folds
				r.DefineValue(edge.phi, r.EmitBool(edge.phiValue))
				r.CopyRange(joins[i]+1, edge.nextIf)
				r.CopyInstr(edge.nextIf)
			}
		}
		for i, join := range joins {
			o.forEachLivePhi(join, results[i], func(phi ir.Value, result ir.Var) { r.WriteVar(result, r.MapValue(phi)) })
		}
	}
	condition, breaks := r.MapValue(f.At(first).Args[0]), edges[len(edges)-1].breaks
	if breaks {
		condition = r.EmitUnary(ir.Not, condition)
	}
	r.BeginIf(condition, f.At(first).Flags)
	copyArm(!breaks)
	r.BeginElse()
	copyArm(breaks)
	r.EndIf()
	for i, join := range joins {
		o.forEachLivePhi(join, results[i], func(phi ir.Value, result ir.Var) { r.DefineValue(phi, r.ReadAndClearVar(result)) })
	}
}

func hasThreadedEdge(f *ir.Func, v ir.Value) bool {
	_, ok := findThreadedEdge(f, v)
	return ok
}
