package spirv

import (
	"github.com/shaderbench/shaderbench/compiler/ir"
	"github.com/shaderbench/shaderbench/compiler/spirv/spv"
)

// findScalarRange returns the range of scalars that literal indices pick from a composite.
func (tr *translator) findScalarRange(t *dataType, indices spv.Operands) (start, end int) {
	for _, index := range indices {
		if !t.isComposite() || index >= t.elementCount {
			failMalformed("index %d is out of range for %s", index, formatType(t))
		}
		part, offset := tr.getConstituent(t, index, scalarLayout)
		t, start = tr.getType(part), start+int(offset)
	}
	return start, start + t.countScalars()
}

func (tr *translator) translateComposite(op spv.Op, in spv.Operands) []ir.Value {
	n := tr.getType(in.GetWord(0)).countScalars()
	if op == spv.OpCompositeConstruct {
		values, filled := tr.allocateScalars(n), 0
		for _, id := range in.SliceFrom(2) {
			part := tr.getValue(id)
			if filled+len(part) > n {
				failMalformed("constituent %d exceeds the %d scalars of the result type", id, n)
			}
			filled += copy(values[filled:], part)
		}
		return values[:filled]
	}
	first := tr.getValue(in.GetWord(2))
	switch op {
	case spv.OpCompositeExtract:
		start, end := tr.findScalarRange(tr.getTypeOf(in.GetWord(2)), in.SliceFrom(3))
		return first[start:end:end]
	case spv.OpCompositeInsert:
		start, end := tr.findScalarRange(tr.getType(in.GetWord(0)), in.SliceFrom(4))
		if len(first) != end-start {
			failMalformed("object %d has %d scalars, expected %d", in.GetWord(2), len(first), end-start)
		}
		values := tr.concatScalars(tr.getTypedValue(in.GetWord(3), tr.getType(in.GetWord(0))), nil)
		copy(values[start:end], first)
		return values
	case spv.OpVectorShuffle:
		const undefined = 0xffffffff
		second := tr.getValue(in.GetWord(3))
		return tr.buildScalars(len(in)-4, func(i int) ir.Value {
			switch from := in[4+i]; {
			case from == undefined:
				return tr.EmitConst(tr.getScalarType(in.GetWord(0)), 0)
			case int(from) < len(first):
				return first[from]
			case int(from) >= len(first)+len(second):
				failMalformed("component %d is out of range for vectors of %d and %d components", from, len(first), len(second))
				return ir.None
			default:
				return second[int(from)-len(first)]
			}
		})
	case spv.OpVectorExtractDynamic:
		return tr.wrapScalar(tr.extractDynamicComponent(first, tr.emitBoundsCheck(tr.getScalar(in.GetWord(3)), uint32(len(first)))))
	case spv.OpVectorInsertDynamic:
		index := tr.emitBoundsCheck(tr.getScalar(in.GetWord(4)), uint32(n))
		return tr.buildScalars(n, func(i int) ir.Value {
			return tr.EmitTernary(ir.Select, tr.emitEqualsConst(index, uint64(i)), tr.getScalar(in.GetWord(3)), first[i])
		})
	case spv.OpTranspose:
		columns := int(tr.getTypeOf(in.GetWord(2)).elementCount)
		return tr.buildScalars(n, func(i int) ir.Value { return first[i%columns*(n/columns)+i/columns] })
	case spv.OpCompositeConstructReplicateEXT:
		if len(first) == 0 && n > 0 {
			failMalformed("value %d has no scalars, but the result type has %d", in.GetWord(2), n)
		}
		return tr.buildScalars(n, func(i int) ir.Value { return first[i%len(first)] })
	}
	return first
}

func (vb *valueBuilder) extractDynamicComponent(vector []ir.Value, index ir.Value) ir.Value {
	v := vector[0]
	for i, other := range vector[1:] {
		v = vb.EmitTernary(ir.Select, vb.emitEqualsConst(index, uint64(i+1)), other, v)
	}
	return v
}

func (vb *valueBuilder) emitEqualsConst(v ir.Value, bits uint64) ir.Value {
	return vb.EmitBinary(ir.Eq, v, vb.EmitConst(vb.TypeOf(v), bits))
}
