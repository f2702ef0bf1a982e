package reference

import (
	"github.com/shaderbench/shaderbench/bench/sim"
	"github.com/shaderbench/shaderbench/compiler/ir"
)

// findInvariantResources marks the resources that a compiler may assume constant while the shader runs.
// It returns nil if the shader writes none.
func findInvariantResources(f *ir.Func) []bool {
	isInvariant, writes := make([]bool, len(f.Interface.Resources)), false
	for v := range f.End() {
		var descriptor ir.Value
		switch in := f.At(v); {
		case in.Op == ir.Load && in.Is(ir.ReadOnly) && in.Access().Space == ir.Buffer:
			descriptor = in.Args[1]
		case in.Op.IsImage() && in.Op != ir.ImageSize && (in.Is(ir.ReadOnly) || !in.Op.Has(ir.Effect|ir.ReadsMemory)):
			descriptor = f.Args(v)[0]
		default:
			continue
		}
		isInvariant[f.At(descriptor).Imm] = true
	}
	for i, r := range f.Interface.Resources {
		isInvariant[i], writes = isInvariant[i] && !r.Written, writes || r.Written
	}
	if !writes {
		return nil
	}
	return isInvariant
}

// byteRange is a range of a buffer, as distances from the end of the backing array, which all its slices share.
type byteRange struct{ startFromEnd, limitFromEnd int }

func computeByteRange(d *sim.Descriptor) (last *byte, e byteRange) {
	data := d.Buffer.Data
	if d.Image != nil && len(d.Image.MipLevels) > 0 {
		data = d.Image.MipLevels[0]
	}
	if len(data) == 0 {
		return nil, byteRange{}
	}
	return &data[:cap(data)][cap(data)-1], byteRange{cap(data), cap(data) - len(data)}
}

// checkAliasing reports memory that is bound both as a written resource and as an invariant one.
// SPIR-V lets a compiler assume that resources do not alias unless they are decorated Aliased.
func (it *Interpreter) checkAliasing() error {
	if it.isInvariantByResource == nil {
		return nil
	}
	resources, written := it.function.Interface.Resources, map[*byte]byteRange{}
	for i, descriptors := range it.descriptors {
		for j := 0; resources[i].Written && j < len(descriptors); j++ {
			last, e := computeByteRange(&descriptors[j])
			if other, seen := written[last]; seen {
				e = byteRange{max(e.startFromEnd, other.startFromEnd), min(e.limitFromEnd, other.limitFromEnd)}
			}
			written[last] = e
		}
	}
	for i, descriptors := range it.descriptors {
		for j := 0; it.isInvariantByResource[i] && j < len(descriptors); j++ {
			if last, e := computeByteRange(&descriptors[j]); min(e.startFromEnd, written[last].startFromEnd) > max(e.limitFromEnd, written[last].limitFromEnd) {
				return sim.Faultf(sim.UndefinedBehavior, "set %d, binding %d is read while its memory is written through another binding",
					resources[i].Set, resources[i].Binding)
			}
		}
	}
	return nil
}
