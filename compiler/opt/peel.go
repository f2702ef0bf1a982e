package opt

import "github.com/shaderbench/shaderbench/compiler/ir"

// A loop with an unknown trip count, whose counter indexes an array in registers, has a select for each element. Peeling one
// iteration for each element folds them all. The remaining loop only runs for indices out of range, and is often dead:
//
//	for i < n { a[i] = x }  =>  if 0 < n { a[0] = x }; if 1 < n { a[1] = x }; ...; for i < n { }

const (
	maxPeelCount = 16
	// maxPeeledCostPerSelect is the cost of an iteration, for each select that peeling saves, above which the code is too large.
	maxPeeledCostPerSelect = 4
)

// peeledLoop describes the innermost loop that is being peeled.
type peeledLoop struct {
	loop ir.Value
	// exitVars holds the variables for the phis after the loop.
	exitVars []ir.Var
	// In the body of the remaining loop, counter is at least minCounter.
	counter    ir.Value
	minCounter uint64
}

func (p *peeledLoop) excludesKey(f *ir.Func, equality *ir.Instr) bool {
	key, isConstant := f.Constant(equality.Args[1])
	return equality.Args[0] == p.counter && isConstant && key < p.minCounter
}

// isCounter reports whether the loop's first exit test compares a limit with the phi v.
func (info *loopSummary) isCounter(f *ir.Func, v ir.Value) bool {
	return v > info.marker && f.At(v).Op == ir.Phi && f.At(f.At(info.exitTests[0]).Args[0]).Args[1] == v
}

// recordIndexKey records the condition of a select, if it compares the counter with a small constant.
func (info *loopSummary) recordIndexKey(f *ir.Func, equality *ir.Instr) {
	index := equality.Args[0]
	if key, ok := f.Constant(equality.Args[1]); ok && key < maxPeelCount && info.isCounter(f, index) {
		info.indexPhi, info.keyCount, info.keyCompareCount = index, max(info.keyCount, int(key)+1), info.keyCompareCount+1
	}
}

// matchElementAccess returns the index of a scalar access to a private array, if that is the array's only index, and the array's length.
func matchElementAccess(f *ir.Func, in *ir.Instr) (index ir.Value, length uint32, ok bool) {
	address := f.At(in.Args[0])
	if in.Op != ir.Load && in.Op != ir.Store || in.Access().Space != ir.Scratch || in.Count != 0 || address.Op != ir.Mul && address.Op != ir.Shl {
		return ir.None, 0, false
	}
	factor, isConstant := f.Constant(address.Args[1])
	array, stride := f.ArrayAt(in.Access().Offset), computeAddressStride(f, in.Args[0], 0)
	if !isConstant || array == len(f.Arrays) || int32(factor) <= 0 {
		return ir.None, 0, false
	}
	return address.Args[0], (f.Arrays[array].Size + stride - 1) / stride, true
}

// recordArrayAccess records an access to a private array, if the counter is its index.
func (info *loopSummary) recordArrayAccess(f *ir.Func, in *ir.Instr) {
	if index, length, ok := matchElementAccess(f, in); ok && length <= maxPeelCount && info.isCounter(f, index) {
		info.indexPhi, info.keyCount, info.keyCompareCount = index, max(info.keyCount, int(length)), info.keyCompareCount+int(length)
	}
}

// isOutOfBounds reports whether in accesses a private array at the counter of the remaining loop, beyond the array's end.
func (p *peeledLoop) isOutOfBounds(f *ir.Func, in *ir.Instr) bool {
	if !isMemoryAccess(in.Op) {
		return false
	}
	index, length, ok := matchElementAccess(f, in)
	return ok && index == p.counter && uint64(length) <= p.minCounter
}

// shouldPeel reports whether a loop counts up by one from a small constant to an invariant limit, and is mostly selects on the counter.
func shouldPeel(f *ir.Func, info *loopSummary) bool {
	c, ok := matchCountedLoop(f, info.marker, info.exitTests[0])
	if !ok || c.counter != info.indexPhi || c.isInclusive || c.isTestAfterStep || info.hasInnerLoop || info.cost > maxPeeledCostPerSelect*info.keyCompareCount {
		return false
	}
	start, isStartConstant := f.Constant(c.start)
	step, isStepConstant := f.Constant(c.step)
	limit := f.At(c.limit)
	isLimitInvariant := c.limit < info.marker || limit.Op == ir.Load && f.At(limit.Args[0]).Op == ir.Const // canRotate allows only push constants
	return isStartConstant && isStepConstant && start+1 < uint64(info.keyCount) && step == 1 && isLimitInvariant
}

func (o *Optimizer) peelLoop(info *loopSummary, plan unrollPlan) {
	r, f, u := &o.rebuilder, o.rebuilder.OldFunc, &o.unroller
	loop, end, body := info.marker, f.RegionEnd(info.marker), f.RegionEnd(plan.exitTest)+1
	carried, liveOut := o.declarePhiVars(loop), o.declarePhiVars(end)
	outer := u.peeled
	u.peeled = peeledLoop{loop: loop, exitVars: liveOut}
	o.writePhiVars(loop, 0, carried)
	if info.breakCount > 1 {
		r.BeginLoop(nil, liveOut, 0)
	}
	for counter := uint32(f.At(f.Args(info.indexPhi)[0]).Imm); counter < uint32(plan.peelCount); counter++ {
		o.readPhiVars(loop, carried)
		r.DefineValue(info.indexPhi, r.EmitU32(counter))
		r.CopyRange(loop+1, plan.exitTest)
		r.BeginIf(r.EmitUnary(ir.Not, r.MapValue(f.At(plan.exitTest).Args[0])), 0)
		r.CopyRange(body, end)
		o.writePhiVars(loop, 1, carried)
		r.EndIf()
	}
	r.BeginLoop(carried, liveOut, f.At(loop).Flags&^ir.Divergent)
	o.readPhiVars(loop, carried)
	r.CopyRange(loop+1, body)
	u.peeled.counter, u.peeled.minCounter = info.indexPhi, uint64(plan.peelCount)
	r.CopyRange(body, end)
	o.writePhiVars(loop, 1, carried)
	if r.EndLoop(); info.breakCount > 1 {
		r.EmitBreak()
		r.EndLoop()
	}
	o.readPhiVars(end, liveOut)
	for _, variable := range append(carried, liveOut...) {
		r.ReadAndClearVar(variable)
	}
	u.peeled = outer
}

func (o *Optimizer) emitPeeledBreak(jump *ir.Instr) {
	o.writePhiVars(o.rebuilder.OldFunc.RegionEnd(jump.Link()), jump.Edge(), o.unroller.peeled.exitVars)
	o.rebuilder.EmitBreak()
}

// declarePhiVars returns a new variable for each live phi after an old marker.
func (o *Optimizer) declarePhiVars(marker ir.Value) (variables []ir.Var) {
	for phi, end := o.rebuilder.OldFunc.Phis(marker); phi < end; phi++ {
		if o.rebuilder.IsLive(phi) {
			variables = append(variables, o.rebuilder.NewVar(o.rebuilder.OldFunc.TypeOf(phi)))
		}
	}
	return variables
}

// writePhiVars assigns the operands for one edge to the variables of the phis after marker.
func (o *Optimizer) writePhiVars(marker ir.Value, edge int, variables []ir.Var) {
	r := &o.rebuilder
	o.forEachLivePhi(marker, variables, func(phi ir.Value, variable ir.Var) { r.WriteVar(variable, r.MapValue(r.OldFunc.Args(phi)[edge])) })
}

// readPhiVars maps the phis after marker to the current values of their variables.
func (o *Optimizer) readPhiVars(marker ir.Value, variables []ir.Var) {
	o.forEachLivePhi(marker, variables, func(phi ir.Value, variable ir.Var) { o.rebuilder.DefineValue(phi, o.rebuilder.ReadVar(variable)) })
}

func (o *Optimizer) forEachLivePhi(marker ir.Value, variables []ir.Var, visit func(phi ir.Value, variable ir.Var)) {
	for phi, end := o.rebuilder.OldFunc.Phis(marker); phi < end; phi++ {
		if o.rebuilder.IsLive(phi) {
			visit(phi, variables[0])
			variables = variables[1:]
		}
	}
}
