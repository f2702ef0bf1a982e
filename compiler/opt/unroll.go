package opt

import (
	"math"
	"math/bits"

	"github.com/shaderbench/shaderbench/compiler/ir"
	"github.com/shaderbench/shaderbench/internal/reuse"
)

// The maximum cost of a fully unrolled loop: by default; with an unroll hint; when it indexes a constant table; and when
// unrolling allows a private array to be promoted. shaderUnrollBudget bounds the growth of the entire shader.
const (
	maxUnrollCost        = 320
	maxHintedUnrollCost  = 1024
	maxTableUnrollCost   = 2048
	maxArrayUnrollCost   = 16384
	shaderUnrollBudget   = 1 << 17
	maxUnrollTripCount   = 33 // a filter of radius 16
	maxExtendedTripCount = 256
	// The limits on the cost and the factor of partial unrolling.
	maxPartialUnrollCost       = 128
	maxHintedPartialUnrollCost = 256
	maxUnrollFactor            = 8
	// maxRotatedHeaderSize is the maximum number of instructions before an exit test that loop rotation moves.
	maxRotatedHeaderSize    = 8
	maxInductionChainLength = 6
)

type loopUnroller struct {
	tripCountEvaluator tripCountEvaluator
	bounds             ir.BoundsAnalysis
	// loopIndices holds an index into loops for each Loop.
	loopIndices []int32
	loops       []loopSummary
	openLoops   []int32
	// isConstantWhenUnrolled marks the values that become constants once the enclosing loops are unrolled.
	isConstantWhenUnrolled []bool
	// inductionMasks holds, for such a value, a bit for the depth of each loop whose induction variable it depends on.
	inductionMasks      []uint64
	remainingCostBudget int
	// inlinedLoop is the innermost Loop that is being copied without markers, and hasExited is set at its Break.
	inlinedLoop ir.Value
	hasExited   bool
	// untakenExit is an exit test that is known to be false in the iteration being copied, and takenExit one that is known
	// to be true.
	untakenExit, takenExit ir.Value
	peeled                 peeledLoop
}

type loopSummary struct {
	marker ir.Value
	// exitTests holds the first two top-level Ifs of the body that end in a Break.
	exitTests     [2]ir.Value
	cost, ifDepth int
	// foldedCost is the cost of the float arithmetic on induction variables, such as filter weights, that unrolling folds.
	foldedCost int
	// innerUnrollInstrCount is the number of instructions that unrolling the inner loops adds to the body.
	innerUnrollInstrCount      int
	breakCount, continueCount  int
	indexesArray, hasInnerLoop bool
	// keyCount is one more than the largest constant that selects compare indexPhi with, and keyCompareCount counts those
	// selects, which the cost does not include.
	indexPhi                  ir.Value
	keyCount, keyCompareCount int
	// dividesByInduction means that unrolling turns a division into a shift or a multiplication.
	dividesByInduction bool
	// indexesTable means that unrolling turns a load from Constant space into a constant. That shortens an iteration much
	// only without alwaysAccessesMemory, which is set by any other access outside an If.
	indexesTable, alwaysAccessesMemory bool
	// isStraightLine means that the body has no loop, no barrier, and no If other than its first exit test.
	isStraightLine bool
}

// UnrollLoops fully or partially unrolls loops with a known trip count, where profitable. It also rotates a loop whose exit test
// is uniform or is false in the first iteration, which saves a jump per iteration.
func (o *Optimizer) UnrollLoops(f *ir.Func) *ir.Func {
	if !f.MayContain(ir.Loop) {
		return f
	}
	o.AnalyzeUniformity(f)
	o.startRebuild(f, o.unrollInstr, Simplify)
	o.unroller.remainingCostBudget, o.unroller.inlinedLoop, o.unroller.peeled = shaderUnrollBudget, ir.None, peeledLoop{}
	o.unroller.bounds.Reset(f)
	if !o.analyzeLoops(f) {
		return f
	}
	return o.finishRebuild()
}

// analyzeLoops computes the loopSummary of each loop, and reports whether any loop will be transformed.
func (o *Optimizer) analyzeLoops(f *ir.Func) (changes bool) {
	u := &o.unroller
	u.loopIndices, u.isConstantWhenUnrolled = reuse.ResizeZeroed(u.loopIndices, len(f.Instrs)), reuse.ResizeZeroed(u.isConstantWhenUnrolled, len(f.Instrs))
	u.inductionMasks = reuse.ResizeZeroed(u.inductionMasks, len(f.Instrs))
	u.loops, u.openLoops = append(u.loops[:0], loopSummary{}), append(u.openLoops[:0], 0)
	variablePhiEnd := ir.None // the end of the phis after the last loop whose trip count stays unknown
	for v := range f.End() {
		in, info := f.At(v), &u.loops[u.openLoops[len(u.openLoops)-1]]
		switch in.Op {
		case ir.Const:
			u.isConstantWhenUnrolled[v] = true
		case ir.Loop:
			u.loopIndices[v] = int32(len(u.loops))
			u.openLoops, u.loops = append(u.openLoops, int32(len(u.loops))), append(u.loops, loopSummary{marker: v, isStraightLine: true})
		case ir.EndLoop:
			if info.indexesArray { // its trip count must become constant too
				u.markIndexingLoops(u.inductionMasks[u.findCountedCondition(f, exitCondition{f.At(info.exitTests[0]).Args[0], true}, maxExitConditionDepth).value])
			}
			if !u.isConstantWhenUnrolled[f.At(info.exitTests[0]).Args[0]] {
				_, variablePhiEnd = f.Phis(v)
			}
			u.openLoops = u.openLoops[:len(u.openLoops)-1]
			outer := &u.loops[u.openLoops[len(u.openLoops)-1]]
			plan := o.planUnroll(info, f.Constant)
			changes = changes || plan != unrollPlan{}
			outer.cost += info.cost * max(1, plan.copyCount-1, plan.unrollFactor, plan.peelCount+1)
			outer.isStraightLine = outer.isStraightLine && info.isStraightLine && plan.copyCount > 0
			outer.innerUnrollInstrCount += info.countExpandedInstrs(f)*max(1, plan.copyCount-1, plan.unrollFactor, plan.peelCount+1) - int(v-info.marker)
			outer.hasInnerLoop = outer.hasInnerLoop || info.hasInnerLoop || plan.copyCount == 0
		case ir.If:
			if info.ifDepth++; info.ifDepth == 1 && info.exitTests[1] == ir.None && endsInBreak(f, in.Link()) {
				info.exitTests[min(info.exitTests[0], 1)] = v
			}
			info.isStraightLine = info.isStraightLine && v == info.exitTests[0]
		case ir.Barrier:
			info.isStraightLine = false
			info.cost++
		case ir.EndIf:
			info.ifDepth--
		case ir.Break:
			info.breakCount++
		case ir.Continue:
			info.continueCount++
		case ir.Phi:
			u.isConstantWhenUnrolled[v] = v >= variablePhiEnd && u.isInductionVariable(f, v)
			u.inductionMasks[v] = u.inductionMasks[f.Args(v)[0]] | 1<<min(len(u.openLoops)-1, 63)
		default:
			if info.marker != ir.None && o.rebuilder.IsLive(v) {
				u.accumulateCost(f, v, info)
			}
		}
	}
	return changes
}

func endsInBreak(f *ir.Func, marker ir.Value) bool {
	for marker--; f.At(marker).Op <= ir.Undef; marker-- {
	}
	return f.At(marker).Op == ir.Break
}

// isInductionVariable reports whether a phi starts from a value that unrolling makes constant and has a constant step,
// possibly in inner loops.
func (u *loopUnroller) isInductionVariable(f *ir.Func, phi ir.Value) bool {
	args := f.Args(phi)
	if !u.isConstantWhenUnrolled[args[0]] || len(args) == 1 {
		return u.isConstantWhenUnrolled[args[0]]
	}
	v := args[len(args)-1]
	for range maxInductionChainLength {
		switch step := f.At(v); {
		case v <= phi:
			return v == phi
		case step.Op == ir.Phi, step.Op.Has(ir.Arithmetic) && f.At(step.Args[1]).Op == ir.Const:
			v = f.Args(v)[0]
		}
	}
	return false
}

// accumulateCost adds the cost of an instruction to info unless unrolling folds it.
func (u *loopUnroller) accumulateCost(f *ir.Func, v ir.Value, info *loopSummary) {
	in := f.At(v)
	u.isConstantWhenUnrolled[v] = in.Op.Has(ir.Arithmetic)
	for _, arg := range f.Args(v) {
		u.isConstantWhenUnrolled[v] = u.isConstantWhenUnrolled[v] && u.isConstantWhenUnrolled[arg]
		u.inductionMasks[v] |= u.inductionMasks[arg]
	}
	switch {
	case u.isConstantWhenUnrolled[v]:
		if in.Op.Has(ir.Float) && u.inductionMasks[v]>>min(len(u.openLoops)-1, 63) != 0 {
			info.foldedCost += estimateCost(in)
		}
	case in.Op == ir.Select && u.isConstantWhenUnrolled[in.Args[0]]:
		if f.At(in.Args[0]).Op == ir.Eq {
			u.markIndexingLoops(u.inductionMasks[in.Args[0]])
			info.recordIndexKey(f, f.At(in.Args[0]))
		}
	case isMemoryAccess(in.Op) && in.Access().Space == ir.Scratch && u.isConstantWhenUnrolled[in.Args[0]]:
		if array := f.ArrayAt(in.Access().Offset); array < len(f.Arrays) && f.Arrays[array].Size <= maxPromotedElementCount*wordBytes {
			u.markIndexingLoops(u.inductionMasks[in.Args[0]])
			info.recordArrayAccess(f, in)
		}
	case in.Op == ir.Load && in.Access().Space == ir.Constant && u.isConstantWhenUnrolled[in.Args[0]]:
		u.isConstantWhenUnrolled[v] = true
		u.forEachOpenLoop(u.inductionMasks[in.Args[0]], func(loop *loopSummary) { loop.indexesTable = true })
	case isDivision(in.Op) && u.isConstantWhenUnrolled[in.Args[1]] && u.inductionMasks[in.Args[1]] != 0:
		info.cost++
		u.forEachOpenLoop(u.inductionMasks[in.Args[1]], func(loop *loopSummary) { loop.dividesByInduction = true })
	default:
		info.cost += estimateCost(in)
		info.alwaysAccessesMemory = info.alwaysAccessesMemory || info.ifDepth == 0 && (isMemoryAccess(in.Op) || in.Op.IsImage())
	}
}

// markIndexingLoops sets indexesArray in the open loops at the depths in depthMask.
func (u *loopUnroller) markIndexingLoops(depthMask uint64) {
	u.forEachOpenLoop(depthMask, func(loop *loopSummary) { loop.indexesArray = true })
}

func (u *loopUnroller) forEachOpenLoop(depthMask uint64, visit func(loop *loopSummary)) {
	for ; depthMask != 0 && bits.TrailingZeros64(depthMask) < len(u.openLoops); depthMask &= depthMask - 1 {
		visit(&u.loops[u.openLoops[bits.TrailingZeros64(depthMask)]])
	}
}

// countExpandedInstrs returns the size of the loop's body once its inner loops are unrolled, before any folding.
func (info *loopSummary) countExpandedInstrs(f *ir.Func) int {
	return int(f.At(info.marker).Link()-info.marker) + info.innerUnrollInstrCount
}

type unrollPlan struct {
	// copyCount is the number of body copies for full unrolling, including the final one that exits.
	copyCount int
	// unrollFactor is the number of body copies in a rotated loop.
	unrollFactor int
	exitTest     ir.Value
	// guardTest, if set, is an exit test that the first iteration may take. An If on its condition encloses the loop.
	guardTest ir.Value
	// mayExitEarly means that exitTest may be true before the last copy of a fully unrolled loop.
	mayExitEarly bool
	// peelCount is the number of iterations that are copied before the loop.
	peelCount int
}

func (o *Optimizer) planUnroll(info *loopSummary, lookupConstant func(ir.Value) (uint64, bool)) unrollPlan {
	f, u := o.rebuilder.OldFunc, &o.unroller
	if info.continueCount > 0 {
		return unrollPlan{}
	}
	loop := f.At(info.marker)
	if info.breakCount == 1 && endsInBreak(f, loop.Link()) {
		return unrollPlan{copyCount: 1}
	}
	// Twice foldedCost is deducted from the cost, up to half of it.
	limit := min(maxUnrollTripCount, maxUnrollCost/max(info.cost-2*info.foldedCost, info.cost/2, 1))
	switch {
	case !o.Options.Unroll || loop.Is(ir.PreferBranch):
		limit = 0
	case info.indexesArray:
		limit = min(maxExtendedTripCount, maxArrayUnrollCost/max(info.cost, 1))
	case info.hasInnerLoop && !info.dividesByInduction:
		limit = 0
	case loop.Is(ir.PreferFlat), info.dividesByInduction:
		limit = min(maxExtendedTripCount, maxHintedUnrollCost/max(info.cost, 1))
	}
	if limit > 0 && info.indexesTable && !info.alwaysAccessesMemory {
		limit = max(limit, min(maxUnrollTripCount, maxTableUnrollCost/max(info.cost, 1)))
	}
	if limit = min(limit, u.remainingCostBudget/info.countExpandedInstrs(f)); limit < 1 && o.Options.Unroll && canRotate(f, info) {
		limit = 1 // unrolling one iteration duplicates only the exit test
	}
	var plan unrollPlan
	for i, test := range info.exitTests {
		if test == ir.None {
			break
		}
		exit := exitCondition{f.At(test).Args[0], true}
		minTripCount, maxTripCount, ok := computeAffineTripCount(f, info.marker, test, &u.bounds, lookupConstant)
		if !ok {
			minTripCount, ok = u.tripCountEvaluator.computeTripCount(f, info.marker, exit, limit, lookupConstant)
			maxTripCount = minTripCount
			if minTripCount > limit {
				maxTripCount = math.MaxInt
			}
		}
		if ok && minTripCount == maxTripCount && maxTripCount <= limit {
			return unrollPlan{copyCount: maxTripCount + 1, exitTest: test}
		}
		if counted := u.findCountedCondition(f, exit, maxExitConditionDepth); !ok && limit > 1 && counted.value != ir.None {
			if tripCount, ok := u.tripCountEvaluator.computeTripCount(f, info.marker, counted, limit, lookupConstant); ok && tripCount <= limit {
				return unrollPlan{copyCount: tripCount + 1, exitTest: test, mayExitEarly: true}
			}
		}
		if ok && minTripCount == maxTripCount && o.Options.Unroll && isLastInBody(f, info.marker, test) {
			if factor := chooseUnrollFactor(loop, info, maxTripCount+1); factor > 1 {
				return unrollPlan{unrollFactor: factor, exitTest: test}
			}
		}
		if i > 0 || !canRotate(f, info) {
			continue
		}
		switch tripCount := computeRelativeTripCount(f, info.marker, test); {
		case tripCount > 0 && tripCount <= limit:
			return unrollPlan{copyCount: tripCount + 1, exitTest: test, guardTest: test}
		case !ok && info.keyCount <= limit && shouldPeel(f, info):
			plan = unrollPlan{peelCount: info.keyCount, exitTest: test}
		case ok && minTripCount > 0 || isLoopAlwaysEntered(f, info, lookupConstant):
			plan = unrollPlan{unrollFactor: 1, exitTest: test}
			if hasUniformSecondExit(f, info) {
				plan.guardTest = info.exitTests[1]
			}
			if ok && minTripCount == maxTripCount && o.Options.Unroll {
				plan.unrollFactor = chooseUnrollFactor(loop, info, maxTripCount)
			}
		case !f.At(f.At(test).Args[0]).Is(ir.Divergent):
			plan = unrollPlan{unrollFactor: 1, exitTest: test, guardTest: test}
		}
	}
	return plan
}

// chooseUnrollFactor returns the partial unroll factor, which divides the trip count.
func chooseUnrollFactor(loop *ir.Instr, info *loopSummary, trips int) int {
	limit := maxPartialUnrollCost
	if loop.Is(ir.PreferFlat) {
		limit = maxHintedPartialUnrollCost
	}
	if info.breakCount == 1 && info.isStraightLine && !loop.Is(ir.PreferBranch) {
		for n := min(maxUnrollFactor, limit/max(info.cost, 1), trips/2); n > 1; n-- {
			if trips%n == 0 {
				return n
			}
		}
	}
	return 1
}

func (o *Optimizer) unrollInstr(v ir.Value) bool {
	r, u := &o.rebuilder, &o.unroller
	switch in := r.OldFunc.At(v); {
	case in.Op == ir.Break && in.Link() == u.inlinedLoop:
		o.definePhisFromEdge(r.OldFunc.RegionEnd(in.Link()), in.Edge())
		u.hasExited = true
		return true
	case in.Op == ir.Break && in.Link() == u.peeled.loop:
		o.emitPeeledBreak(in)
		return true
	case in.Op == ir.Eq && u.peeled.excludesKey(r.OldFunc, in):
		r.DefineValue(v, r.EmitBool(false))
		return true
	case u.peeled.counter != ir.None && u.peeled.isOutOfBounds(r.OldFunc, in):
		if in.Op == ir.Load {
			r.DefineValue(v, r.EmitConst(in.Type, 0))
		}
		return true
	case u.hasExited, v == u.untakenExit:
		return true
	case v == u.takenExit:
		r.CopyRange(v+1, in.Link())
		return true
	case in.Op != ir.Loop:
		return false
	}
	info := &u.loops[u.loopIndices[v]]
	plan := o.planUnroll(info, func(old ir.Value) (uint64, bool) { return r.Constant(r.MapValue(old)) })
	u.remainingCostBudget = max(0, u.remainingCostBudget-max(plan.copyCount-1, plan.peelCount)*int(r.OldFunc.At(v).Link()-v))
	switch {
	case plan == unrollPlan{}:
		return false
	case plan.peelCount > 0:
		o.peelLoop(info, plan)
	case plan.guardTest != ir.None:
		o.guardLoop(info, plan)
	default:
		o.copyEnteredLoop(info, plan)
	}
	return true
}

// copyEnteredLoop unrolls or rotates a loop that needs no guard, or is inside one.
func (o *Optimizer) copyEnteredLoop(info *loopSummary, plan unrollPlan) {
	switch {
	case plan.copyCount > 0:
		o.unrollLoopFully(info, plan)
	case isLastInBody(o.rebuilder.OldFunc, info.marker, plan.exitTest):
		o.unrollBottomTestedLoop(info.marker, plan)
	default:
		o.rotateLoop(info.marker, plan)
	}
}

// definePhisFromEdge maps the phis after a marker to their operands for one edge, as a parallel copy.
func (o *Optimizer) definePhisFromEdge(marker ir.Value, edge int) {
	r := &o.rebuilder
	first, end := r.OldFunc.Phis(marker)
	o.instrOrder = o.instrOrder[:0]
	for phi := first; phi < end; phi++ {
		if r.IsLive(phi) {
			o.instrOrder = append(o.instrOrder, phi, r.MapValue(r.OldFunc.Args(phi)[edge]))
		}
	}
	for i := 0; i < len(o.instrOrder); i += 2 {
		r.DefineValue(o.instrOrder[i], o.instrOrder[i+1])
	}
}

// unrollLoopFully copies a loop's body once per iteration. With several exits, the copies stay inside a loop that executes once.
func (o *Optimizer) unrollLoopFully(info *loopSummary, plan unrollPlan) {
	r, u := &o.rebuilder, &o.unroller
	loop, end, outer := info.marker, r.OldFunc.RegionEnd(info.marker), u.inlinedLoop
	untakenExit, takenExit := u.untakenExit, u.takenExit
	hasSeveralExits := info.breakCount > 1 || plan.mayExitEarly
	if u.inlinedLoop = loop; hasSeveralExits {
		u.inlinedLoop = ir.None
		r.OpenLoop(loop, nil)
	}
	for iteration := 0; iteration < plan.copyCount && !r.IsUnreachable(); iteration++ {
		if u.untakenExit, u.takenExit = plan.exitTest, ir.None; iteration == plan.copyCount-1 {
			u.untakenExit, u.takenExit = ir.None, plan.exitTest
		} else if plan.mayExitEarly {
			u.untakenExit = ir.None
		}
		o.definePhisFromEdge(loop, min(iteration, 1))
		r.CopyRange(loop+1, end)
	}
	if hasSeveralExits {
		r.CloseLoop(loop)
	}
	u.inlinedLoop, u.hasExited, u.untakenExit, u.takenExit = outer, false, untakenExit, takenExit
}
