package inputgen

import "github.com/shaderbench/shaderbench/compiler/ir"

// markCountedArrays sets isLengthCount for each runtime array whose length the shader reads, and whose indices do
// not depend on the invocation. Every invocation then loops over all of it, as over a list of lights.
func (g *Generator) markCountedArrays() {
	f := g.function
	indices, isLengthRead := map[*binding][]ir.Value{}, map[*binding]bool{}
	for v := range f.End() {
		in := f.At(v)
		if in.Op == ir.BufferSize {
			isLengthRead[g.resourceBindings[f.At(in.Args[0]).Imm]] = true
		} else if region, _ := g.findMemoryRegion(v); region.binding != nil && !in.Op.IsImage() {
			if _, isConstant := f.Constant(in.Args[0]); !isConstant {
				indices[region.binding] = append(indices[region.binding], in.Args[0])
			}
		}
	}
	for b := range isLengthRead {
		if b.block == nil || indices[b] == nil {
			continue
		}
		b.block.isLengthCount = true
		visitBackwardSlice(f, indices[b], func(v ir.Value) []ir.Value {
			b.block.isLengthCount = b.block.isLengthCount && f.At(v).Op != ir.System
			return nil
		})
	}
}
