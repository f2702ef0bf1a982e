package inputgen

import (
	"cmp"
	"math"
	"slices"

	"github.com/shaderbench/shaderbench/compiler/ir"
)

// maxConditionSize bounds the values that are searched for the uniforms of one condition.
const maxConditionSize = 128

// BlockingBranch is a branch on uniforms that kept code from running.
type BlockingBranch struct {
	// Instruction is the If.
	Instruction ir.Value
	// SkippedCount is the number of instructions that it kept from running.
	SkippedCount int
	// Uniforms lists those that its condition depends on, nearest first.
	Uniforms []Uniform
	// Candidates are values, derived from the constants in the condition, that may change its outcome.
	Candidates []Assignment
}

// FindBlockingBranches attributes the instructions that did not run, given in ascending order, to the branches on uniforms
// that skipped them. Those that skipped the most come first.
func (g *Generator) FindBlockingBranches(skipped []ir.Value) []BlockingBranch {
	f := g.function
	var branches []BlockingBranch
	var openIfs []ir.Value // None for one that did not run
	skippedCounts, guard := map[ir.Value]int{}, ir.None
	for v := range f.End() {
		isSkipped := len(skipped) > 0 && skipped[0] == v
		if isSkipped {
			skipped = skipped[1:]
		}
		op := f.At(v).Op
		// Else and EndIf only delimit an arm, which may be empty.
		if isSkipped && op != ir.Else && op != ir.EndIf {
			skippedCounts[guard]++
		}
		switch {
		case op == ir.If && isSkipped:
			openIfs = append(openIfs, ir.None)
		case op == ir.If:
			openIfs, guard = append(openIfs, v), v
			branches = append(branches, BlockingBranch{Instruction: v})
		case op == ir.Else:
			guard = cmp.Or(openIfs[len(openIfs)-1], guard)
		case op == ir.EndIf:
			// What follows is skipped only if the If always left its loop.
			guard, openIfs = cmp.Or(openIfs[len(openIfs)-1], guard), openIfs[:len(openIfs)-1]
		}
	}
	for i := range branches {
		if b := &branches[i]; skippedCounts[b.Instruction] > 0 {
			b.SkippedCount = skippedCounts[b.Instruction]
			g.analyzeCondition(b)
		}
	}
	branches = slices.DeleteFunc(branches, func(b BlockingBranch) bool { return b.Uniforms == nil })
	slices.SortStableFunc(branches, func(a, b BlockingBranch) int { return b.SkippedCount - a.SkippedCount })
	return branches
}

// analyzeCondition fills a branch's Uniforms and Candidates by a breadth-first search from its condition.
func (g *Generator) analyzeCondition(b *BlockingBranch) {
	// operand is a value with the constants at which the nearest operation that it feeds changes its result.
	type operand struct {
		value     ir.Value
		constants []float64
	}
	f, isQueued := g.function, map[ir.Value]bool{}
	queue := []operand{{value: f.At(b.Instruction).Args[0]}}
	for i := 0; i < len(queue) && i < maxConditionSize; i++ {
		v, constants := queue[i].value, queue[i].constants
		if uniform, isUniform := g.findLoadedUniform(v); isUniform {
			b.addUniform(uniform, constants)
			continue
		}
		in, sources := f.At(v), f.Args(v)
		if critical := listCriticalValues(f, v); critical != nil {
			constants = critical
		}
		if in.Op == ir.Phi {
			sources = append(slices.Clip(sources), findPhiCondition(f, v))
		} else if !in.Op.Has(ir.Arithmetic) {
			constants = nil
		}
		for _, source := range sources {
			// A uniform may be compared with several constants, so it is visited once for each use.
			if _, isUniform := g.findLoadedUniform(source); source != ir.None && f.At(source).Op != ir.Const && (isUniform || !isQueued[source]) {
				isQueued[source], queue = true, append(queue, operand{source, constants})
			}
		}
	}
}

func (b *BlockingBranch) addUniform(uniform Uniform, constants []float64) {
	if !slices.Contains(b.Uniforms, uniform) {
		b.Uniforms = append(b.Uniforms, uniform)
	}
	for _, value := range constants {
		if !uniform.IsFloat() {
			value = math.Round(value)
		}
		if candidate := (Assignment{uniform, value}); uniform.CanAssign(value) && !slices.Contains(b.Candidates, candidate) {
			b.Candidates = append(b.Candidates, candidate)
		}
	}
}

// CanAssign reports whether the uniform's type holds a value, and the user has not set the uniform.
func (u Uniform) CanAssign(value float64) bool {
	return u.member.settings == nil && u.member.canRepresentValue(value)
}

// findPhiCondition returns the condition that selects among a phi's operands, or None for a loop's phi.
func findPhiCondition(f *ir.Func, phi ir.Value) ir.Value {
	marker := phi
	for !f.At(marker).Op.IsMarker() {
		marker--
	}
	if f.At(marker).Op != ir.EndIf {
		return ir.None
	}
	return f.At(f.At(marker).Link()).Args[0]
}

// listCriticalValues returns values of the other operand on both sides of a comparison or a mask with a constant.
func listCriticalValues(f *ir.Func, v ir.Value) []float64 {
	in := f.At(v)
	if !in.Op.IsCompare() && (in.Op != ir.And || in.Type == ir.Bool) {
		return nil
	}
	for _, operand := range in.Args[:2] {
		bits, isConstant := f.Constant(operand)
		switch operandType := f.At(operand).Type; {
		case !isConstant:
		case in.Op == ir.And:
			return []float64{float64(bits), float64(bits & -bits), 0}
		case in.Op == ir.Eq || in.Op == ir.Ne:
			return []float64{float64(operandType.Signed(bits))}
		case in.Op == ir.FEq || in.Op == ir.FNe:
			return []float64{operandType.Format().ToFloat64(bits)}
		case in.Op.Has(ir.Float):
			constant := operandType.Format().ToFloat64(bits)
			return []float64{constant + 0.5, constant - 0.5}
		default:
			constant := float64(operandType.Signed(bits))
			return []float64{constant + 1, constant - 1}
		}
	}
	return nil
}
