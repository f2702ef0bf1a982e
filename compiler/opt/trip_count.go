package opt

import (
	"math"
	"slices"

	"github.com/shaderbench/shaderbench/compiler/ir"
)

// maxExitTestValueCount is the most values that the exit test of a counted loop may depend on.
const maxExitTestValueCount = 24

// tripCountEvaluator computes a trip count by evaluating the instructions that a loop's exit test depends on.
type tripCountEvaluator struct {
	// values lists those instructions in order. currentBits and nextBits hold their results in this iteration and the next.
	values                []ir.Value
	currentBits, nextBits [maxExitTestValueCount + 1]uint64
	operandIndices        [maxExitTestValueCount][3]uint8
}

// exitCondition is a Bool, and the result for which a loop exits.
type exitCondition struct {
	value  ir.Value
	isTrue bool
}

// findCountedCondition returns a condition that implies exit and that unrolling makes constant, as i < 8 is in
// i < 8 && a[i] > x. Its value is None if there is none.
func (u *loopUnroller) findCountedCondition(f *ir.Func, exit exitCondition, depth int) exitCondition {
	switch in := f.At(exit.value); {
	case u.isConstantWhenUnrolled[exit.value] && in.Op != ir.Phi:
		return exit
	case depth == 0:
	case in.Op == ir.Not:
		return u.findCountedCondition(f, exitCondition{in.Args[0], !exit.isTrue}, depth-1)
	case in.Op == ir.Or && exit.isTrue, in.Op == ir.And && !exit.isTrue:
		if first := u.findCountedCondition(f, exitCondition{in.Args[0], exit.isTrue}, depth-1); first.value != ir.None {
			return first
		}
		return u.findCountedCondition(f, exitCondition{in.Args[1], exit.isTrue}, depth-1)
	case in.Op == ir.Phi:
		return u.findCountedCondition(f, findShortCircuitCondition(f, exit), depth-1)
	}
	return exitCondition{}
}

// findShortCircuitCondition returns the condition under which an If gives the phi exit.value the result exit.isTrue.
func findShortCircuitCondition(f *ir.Func, exit exitCondition) exitCondition {
	condition := f.FindJoinCondition(exit.value)
	if condition == ir.None {
		return exitCondition{}
	}
	for edge, operand := range f.Args(exit.value) {
		isThenEdge := edge == 0
		if bits, ok := f.Constant(operand); ok && (bits != 0) == exit.isTrue || operand == condition && isThenEdge == exit.isTrue {
			return exitCondition{condition, isThenEdge}
		}
	}
	return exitCondition{}
}

// computeTripCount returns the number of iterations before exit holds, up to limit+1. lookupConstant supplies
// the values that are defined before the loop.
func (c *tripCountEvaluator) computeTripCount(f *ir.Func, loop ir.Value, exit exitCondition, limit int, lookupConstant func(ir.Value) (uint64, bool)) (trips int, ok bool) {
	c.values = c.values[:0]
	if !c.collectDependencies(f, loop, exit.value, lookupConstant) {
		return 0, false
	}
	slices.Sort(c.values)
	index := func(v ir.Value) uint8 {
		if i := slices.Index(c.values, v); i >= 0 {
			return uint8(i)
		}
		return maxExitTestValueCount
	}
	for i, v := range c.values {
		switch in := f.At(v); {
		case v < loop || in.Op == ir.Const:
			c.currentBits[i], _ = lookupConstant(v)
		case in.Op == ir.Phi:
			c.nextBits[i], _ = lookupConstant(f.Args(v)[0])
			c.operandIndices[i][0] = index(f.Args(v)[1])
		default:
			c.operandIndices[i] = [3]uint8{index(in.Args[0]), index(in.Args[1]), index(in.Args[2])}
		}
	}
	for condition := index(exit.value); trips <= limit; trips++ {
		for i, v := range c.values {
			if in, at := f.At(v), c.operandIndices[i]; v > loop && in.Op == ir.Phi {
				c.currentBits[i] = c.nextBits[i]
			} else if v > loop && in.Op != ir.Const {
				c.currentBits[i] = ir.Eval(in, c.currentBits[at[0]], c.currentBits[at[1]], c.currentBits[at[2]])
			}
		}
		if (c.currentBits[condition] != 0) == exit.isTrue {
			break
		}
		for i := range c.values {
			c.nextBits[i] = c.currentBits[c.operandIndices[i][0]]
		}
	}
	return trips, true
}

func (c *tripCountEvaluator) collectDependencies(f *ir.Func, loop, v ir.Value, lookupConstant func(ir.Value) (uint64, bool)) bool {
	if slices.Contains(c.values, v) {
		return true
	}
	if len(c.values) == maxExitTestValueCount {
		return false
	}
	c.values = append(c.values, v)
	in, args := f.At(v), f.Args(v)
	if v < loop || in.Op == ir.Const {
		_, ok := lookupConstant(v)
		return ok
	}
	if in.Op == ir.Phi {
		_, headerEnd := f.Phis(loop)
		if v >= headerEnd {
			return false
		}
		_, ok := lookupConstant(args[0])
		return ok && c.collectDependencies(f, loop, args[1], lookupConstant)
	}
	if !in.Op.Has(ir.Arithmetic) {
		return false
	}
	for _, arg := range args {
		if !c.collectDependencies(f, loop, arg, lookupConstant) {
			return false
		}
	}
	return true
}

// countedLoop describes a loop that adds step to the phi counter, and exits when that reaches or exceeds limit.
type countedLoop struct {
	counter, start, step, limit ir.Value
	// isInclusive means that the iteration in which counter equals limit does not exit.
	isInclusive bool
	// isTestAfterStep means that the exit test compares counter plus step.
	isTestAfterStep bool
}

func matchCountedLoop(f *ir.Func, loop, test ir.Value) (c countedLoop, ok bool) {
	compare := f.At(f.At(test).Args[0])
	if compare.Op < ir.ULt || compare.Op > ir.SLe || compare.From() != ir.B32 {
		return c, false
	}
	phi := compare.Args[1]
	if f.At(phi).Op == ir.Add {
		phi = f.At(phi).Args[0]
	}
	if first, end := f.Phis(loop); phi < first || phi >= end {
		return c, false
	}
	next := f.At(f.Args(phi)[1])
	c = countedLoop{phi, f.Args(phi)[0], next.Args[1], compare.Args[0], compare.Op == ir.ULt || compare.Op == ir.SLt, compare.Args[1] != phi}
	return c, next.Op == ir.Add && next.Args[0] == phi && (!c.isTestAfterStep || compare.Args[1] == f.Args(phi)[1])
}

// computeRelativeTripCount returns the trip count of a loop whose limit is its start plus a constant, or 0. If that sum
// wraps, the loop has no iterations.
func computeRelativeTripCount(f *ir.Func, loop, test ir.Value) int {
	c, ok := matchCountedLoop(f, loop, test)
	step, isConstant := f.Constant(c.step)
	if !ok || c.isTestAfterStep || !isConstant || step == 0 {
		return 0
	}
	split := func(v ir.Value) (base ir.Value, offset uint32) {
		if in := f.At(v); in.Op == ir.Add && f.At(in.Args[1]).Op == ir.Const {
			return in.Args[0], uint32(f.At(in.Args[1]).Imm)
		}
		return v, 0
	}
	startBase, startOffset := split(c.start)
	limitBase, limitOffset := split(c.limit)
	distance := uint64(limitOffset - startOffset)
	// An inclusive limit may be the largest integer, which the counter never exceeds.
	if startBase != limitBase || c.isInclusive || distance%step != 0 || distance > math.MaxInt32 {
		return 0
	}
	return int(distance / step)
}

// computeAffineTripCount returns the minimum and maximum trip count of a loop that counts up by a constant step to a
// constant limit. The start value only needs an upper bound.
func computeAffineTripCount(f *ir.Func, loop, test ir.Value, bounds *ir.BoundsAnalysis, lookupConstant func(ir.Value) (uint64, bool)) (minTrips, maxTrips int, ok bool) {
	const unknown = 1 << 29 // smaller values neither wrap nor become negative
	c, ok := matchCountedLoop(f, loop, test)
	if !ok {
		return 0, 0, false
	}
	invariant := func(v ir.Value) uint64 {
		if v < loop || f.At(v).Op == ir.Const {
			if bits, ok := lookupConstant(v); ok {
				return bits
			}
		}
		return unknown
	}
	limit, step, low, high := invariant(c.limit), invariant(c.step), invariant(c.start), invariant(c.start)
	if limit >= unknown || step >= unknown || step == 0 {
		return 0, 0, false
	}
	if high >= unknown {
		low, high = 0, uint64(bounds.ComputeBound(c.start).Max)
	}
	if c.isInclusive {
		limit++
	}
	if c.isTestAfterStep {
		low, high = low+step, high+step
	}
	trips := func(start uint64) int { return int((limit - min(start, limit) + step - 1) / step) }
	return trips(high), trips(low), high < unknown
}

func isLoopAlwaysEntered(f *ir.Func, info *loopSummary, lookupConstant func(ir.Value) (uint64, bool)) bool {
	exits, ok := evalFirstIteration(f, info.marker, f.At(info.exitTests[0]).Args[0], lookupConstant)
	return ok && exits == 0
}

// evalFirstIteration evaluates a value at the top of a loop in the first iteration.
func evalFirstIteration(f *ir.Func, loop, v ir.Value, lookupConstant func(ir.Value) (uint64, bool)) (bits uint64, ok bool) {
	in := f.At(v)
	if v < loop || in.Op == ir.Const {
		return lookupConstant(v)
	}
	if in.Op == ir.Phi {
		return lookupConstant(f.Args(v)[0])
	}
	if !in.Op.Has(ir.Arithmetic) {
		return 0, false
	}
	var operands [3]uint64
	for i, arg := range f.Args(v) {
		if operands[i], ok = evalFirstIteration(f, loop, arg, lookupConstant); !ok {
			return 0, false
		}
	}
	return ir.Eval(in, operands[0], operands[1], operands[2]), true
}
