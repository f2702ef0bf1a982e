package opt

import "github.com/shaderbench/shaderbench/compiler/ir"

// canRotate reports whether a loop starts with a few arithmetic instructions or loads of push constants, and an If that
// contains only a Break.
func canRotate(f *ir.Func, info *loopSummary) bool {
	test := info.exitTests[0]
	_, start := f.Phis(info.marker)
	return test != ir.None && !isLastInBody(f, info.marker, test) && isCheapExitTest(f, start, test)
}

// isLastInBody reports whether the If test ends the body of loop, as in a do-while loop.
func isLastInBody(f *ir.Func, loop, test ir.Value) bool {
	return f.RegionEnd(test)+1 == f.At(loop).Link()
}

// hasUniformSecondExit reports whether a cheap uniform exit test follows the first.
func hasUniformSecondExit(f *ir.Func, info *loopSummary) bool {
	test := info.exitTests[1]
	return test != ir.None && !f.At(test).Is(ir.Divergent) && isCheapExitTest(f, f.RegionEnd(info.exitTests[0])+1, test)
}

// isCheapExitTest reports whether the code from start to the Break of test is short, and can be executed twice.
func isCheapExitTest(f *ir.Func, start, test ir.Value) bool {
	for v, instrCount := start, 0; v < f.At(test).Link(); v++ {
		in := f.At(v)
		if in.Op <= ir.Undef || in.Op == ir.System || v == test || in.Op == ir.Break {
			continue
		}
		isPushLoad := in.Op == ir.Load && in.Access().Space == ir.Push && f.At(in.Args[0]).Op == ir.Const
		if instrCount++; instrCount > maxRotatedHeaderSize || !in.Op.Has(ir.Arithmetic) && !isPushLoad {
			return false
		}
	}
	return true
}

// rotateLoop turns loop { test; rest } into loop { rest; rest; ...; test }.
func (o *Optimizer) rotateLoop(loop ir.Value, plan unrollPlan) {
	r := &o.rebuilder
	end, rest := r.OldFunc.RegionEnd(loop), r.OldFunc.RegionEnd(plan.exitTest)+1
	r.OpenLoop(loop, nil)
	for range plan.unrollFactor {
		r.CopyRange(loop+1, plan.exitTest)
		if r.CopyRange(rest, end); !r.IsUnreachable() {
			r.SetPhiOperands(loop, 1)
			o.definePhisFromEdge(loop, 1)
		}
	}
	r.CopyRange(loop+1, rest)
	r.CloseLoop(loop)
}

// unrollBottomTestedLoop turns loop { body; test } into loop { body; body; ...; test }.
func (o *Optimizer) unrollBottomTestedLoop(loop ir.Value, plan unrollPlan) {
	r := &o.rebuilder
	r.OpenLoop(loop, nil)
	for range plan.unrollFactor - 1 {
		r.CopyRange(loop+1, plan.exitTest)
		o.definePhisFromEdge(loop, 1)
	}
	r.CopyBody(loop)
	r.CloseLoop(loop)
}

// guardLoop turns loop { test; rest } into if !test { loop { rest; test } }, with that loop rotated or unrolled. Code that is
// hoisted out of the loop stays inside the guard, so a loop without iterations does not execute it.
func (o *Optimizer) guardLoop(info *loopSummary, plan unrollPlan) {
	r, loop := &o.rebuilder, info.marker
	f := r.OldFunc
	exit := plan.guardTest
	for f.At(exit).Op != ir.Break {
		exit++
	}
	o.definePhisFromEdge(loop, 0)
	if r.CopyRange(loop+1, plan.exitTest); plan.guardTest != plan.exitTest {
		r.CopyRange(f.RegionEnd(plan.exitTest)+1, plan.guardTest)
	}
	r.CopyRange(plan.guardTest+1, exit)
	end := f.RegionEnd(loop)
	results := o.declarePhiVars(end)
	o.writePhiVars(end, f.At(exit).Edge(), results)
	r.BeginIf(r.EmitUnary(ir.Not, r.MapValue(f.At(plan.guardTest).Args[0])), ir.PreferBranch)
	o.copyEnteredLoop(info, plan)
	o.forEachLivePhi(end, results, func(phi ir.Value, result ir.Var) { r.WriteVar(result, r.MapValue(phi)) })
	r.EndIf()
	o.forEachLivePhi(end, results, func(phi ir.Value, result ir.Var) { r.DefineValue(phi, r.ReadAndClearVar(result)) })
}
