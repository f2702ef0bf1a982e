package inputgen

import (
	"github.com/shaderbench/shaderbench/compiler/ir"
)

// visitBackwardSlice calls visit once for each value that the roots depend on. visit returns further values to add.
func visitBackwardSlice(f *ir.Func, roots []ir.Value, visit func(ir.Value) []ir.Value) {
	isVisited := make([]bool, f.End())
	for worklist := roots; len(worklist) > 0; {
		v := worklist[len(worklist)-1]
		if worklist = worklist[:len(worklist)-1]; v != ir.None && !isVisited[v] {
			isVisited[v] = true
			worklist = append(append(worklist, f.Args(v)...), visit(v)...)
		}
	}
}

// markUsedGroupAxes fills usesGroupAxis. A shader that loads a whole id often uses only its first component.
func (g *Generator) markUsedGroupAxes() {
	var roots []ir.Value
	for v := range g.function.End() {
		if op := g.function.At(v).Op; op == ir.If || op.Has(ir.Effect) {
			roots = append(roots, v)
		}
	}
	visitBackwardSlice(g.function, roots, func(v ir.Value) []ir.Value {
		if in := g.function.At(v); in.Op == ir.System && in.Builtin() == ir.GroupID {
			g.usesGroupAxis[in.Component()] = true
		}
		return nil
	})
}

// memoryRegion is an address space or a binding. A load is assumed to see every store to its region.
type memoryRegion struct {
	space   ir.Space
	binding *binding
}

// findMemoryRegion returns the region that an instruction accesses, if it accesses one.
func (g *Generator) findMemoryRegion(v ir.Value) (region memoryRegion, accessesMemory bool) {
	f := g.function
	switch in := f.At(v); {
	case in.Op.IsImage():
		return memoryRegion{binding: g.resourceBindings[f.At(f.ImageArgs(v).Image).Imm]}, in.Op != ir.ImageSize && in.Op != ir.QueryLod
	case in.Op != ir.Load && in.Op != ir.Store && in.Op != ir.Atomic:
		return memoryRegion{}, false
	case in.Access().Space == ir.Buffer:
		return memoryRegion{binding: g.resourceBindings[f.At(in.Args[1]).Imm]}, true
	default:
		return memoryRegion{space: in.Access().Space}, true
	}
}

// markControlInputs sets affectsControl in each input that can reach a branch condition or an address.
func (g *Generator) markControlInputs() {
	f, stores := g.function, map[memoryRegion][]ir.Value{}
	var roots []ir.Value
	for v := range f.End() {
		in := f.At(v)
		if region, accessesMemory := g.findMemoryRegion(v); accessesMemory && in.Op.Has(ir.Effect) {
			stores[region] = append(stores[region], v)
		}
		switch {
		case in.Op.IsImage():
			operands := f.ImageArgs(v)
			operands.Data, operands.Compare = ir.None, ir.None
			list := operands.List()
			roots = append(roots, list[:]...)
		case in.Op == ir.Load || in.Op == ir.Store || in.Op == ir.Atomic:
			roots = append(roots, in.Args[:2]...)
		case in.Op == ir.If || in.Op == ir.Kill || in.Op == ir.Demote:
			roots = append(roots, in.Args[0])
		}
	}
	visitBackwardSlice(f, roots, func(v ir.Value) []ir.Value {
		in := f.At(v)
		if (in.Op == ir.Attribute || in.Op == ir.Interpolate || in.Op == ir.FlatInput) && g.varyings[in.Slot()] != nil {
			g.varyings[in.Slot()].affectsControl = true
		}
		region, accessesMemory := g.findMemoryRegion(v)
		if !accessesMemory || in.Op == ir.Store || in.Op == ir.ImageStore {
			return nil
		}
		g.markLoadedInputs(v, region)
		reachingStores := stores[region]
		delete(stores, region)
		return reachingStores
	})
}

func (g *Generator) markLoadedInputs(load ir.Value, region memoryRegion) {
	var members []*member
	switch in := g.function.At(load); {
	case in.Op.IsImage():
		region.binding.affectsControl = true
	case region.space == ir.Global:
		for _, pointee := range g.pointees {
			members = append(members, pointee.members...)
		}
	default:
		for component := range in.Components() {
			if m, _ := g.findLoadedComponent(load, component); m != nil {
				members = append(members, m)
			}
		}
	}
	for _, m := range members {
		m.affectsControl = true
	}
}

// findLoadedComponent returns the scalar that a load from a buffer or the push constants reads as its given component,
// or nil. An index that is not constant counts as 0.
func (g *Generator) findLoadedComponent(load ir.Value, component int) (*member, int) {
	in := g.function.At(load)
	var source *block
	if region, _ := g.findMemoryRegion(load); region.binding != nil {
		source = region.binding.block
	} else if region.space == ir.Push {
		source = g.pushConstants
	}
	if source == nil {
		return nil, 0
	}
	offset := in.Access().Offset + uint32(component)*in.Type.Bytes()
	if address, isConstant := g.function.Constant(in.Args[0]); isConstant {
		offset += uint32(address)
	}
	return source.findComponent(offset)
}

// findLoadedUniform returns the uniform that a value is, if it is one.
func (g *Generator) findLoadedUniform(v ir.Value) (uniform Uniform, isUniform bool) {
	component := 0
	if in := g.function.At(v); in.Op == ir.Extract {
		v, component = in.Args[0], int(in.Imm)
	} else if in.Count > 1 {
		return Uniform{}, false
	}
	if g.function.At(v).Op != ir.Load {
		return Uniform{}, false
	}
	m, component := g.findLoadedComponent(v, component)
	return Uniform{m, component}, m != nil && len(m.dimensions) == 0 && m.scalarLayout.Number != ir.AddressNumber
}
