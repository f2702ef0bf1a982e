package inputgen

import (
	"cmp"
	"math/bits"

	"github.com/shaderbench/shaderbench/compiler/ir"
)

// minAxisBound is a bound for one axis of several. It is often a row pitch too, so a larger one would index past the arrays.
const minAxisBound = 256

// ListBoundAssignments raises each uniform that a branch compares with an invocation's id, so that a bounds check
// passes in every invocation of a full launch.
func (g *Generator) ListBoundAssignments() (assignments []Assignment) {
	f := g.function
	// axisMasks has a bit for each axis of the id that a value depends on, and bounds holds a uniform that it depends on.
	axisMasks, bounds := make([]uint8, f.End()), make([]Uniform, f.End())
	for v := range f.End() {
		in := f.At(v)
		if in.Op == ir.System && (in.Builtin() == ir.GroupID || in.Builtin() == ir.VertexIndex) {
			axisMasks[v] = 1 << in.Component()
		}
		if uniform, isUniform := g.findLoadedUniform(v); isUniform && uniform.member.affectsControl {
			bounds[v] = uniform
		}
		for i := 0; in.Op.Has(ir.Arithmetic) && i < in.Op.Arity(); i++ {
			axisMasks[v], bounds[v] = axisMasks[v]|axisMasks[in.Args[i]], cmp.Or(bounds[v], bounds[in.Args[i]])
		}
		for i := 0; in.Op.IsCompare() && i < 2; i++ {
			id, bound := in.Args[i], in.Args[1-i]
			if axisMasks[id] == 0 || axisMasks[bound] != 0 || bounds[bound].member == nil {
				continue
			}
			if value := float64(g.computeBound(axisMasks[id])); bounds[bound].CanAssign(value) {
				assignments = append(assignments, Assignment{bounds[bound], value})
			}
		}
	}
	return assignments
}

// computeBound returns a number above every value of an index made of the given axes of the id.
func (g *Generator) computeBound(axisMask uint8) int {
	if bits.OnesCount8(axisMask) > 1 || !g.usesGroupAxis[1] {
		return max(fullInvocationCount, g.CountInvocations(FullLaunch))
	}
	axis := bits.TrailingZeros8(axisMask)
	return max(minAxisBound, int(g.computeGroupCount(FullLaunch)[axis]*g.function.Interface.WorkgroupSize[axis]))
}
