package spirv

import (
	"github.com/shaderbench/shaderbench/compiler/ir"
	"github.com/shaderbench/shaderbench/compiler/spirv/spv"
)

// floatControls holds the execution modes that restrict float optimizations.
type floatControls struct {
	// preservedWidths is the bitwise or of the widths that have SignedZeroInfNanPreserve.
	preservedWidths uint32
	// fastMathDefaults holds the operands of each FPFastMathDefault: the ids of a type and of a constant.
	fastMathDefaults []spv.Operands
}

// convertFastMathMode returns the flags that keep the optimizer within an FPFastMathMode mask.
func convertFastMathMode(mode uint32) ir.Flags {
	const unrestricted = spv.FPFastMathNotNaN | spv.FPFastMathNotInf | spv.FPFastMathNSZ | spv.FPFastMathAllowRecip |
		spv.FPFastMathAllowContract | spv.FPFastMathAllowReassoc | spv.FPFastMathAllowTransform
	switch {
	case mode&spv.FPFastMathFast != 0 || mode&unrestricted == unrestricted:
		return 0
	case mode&spv.FPFastMathAllowContract != 0:
		return ir.ContractOnly
	}
	return ir.Exact
}

// resolveFloatDefaults computes the flags of the instructions that have no FPFastMathMode decoration.
func (tr *translator) resolveFloatDefaults() {
	controls := &tr.entryPoint.floatControls
	for t := ir.B16; t <= ir.B64; t++ {
		if len(controls.fastMathDefaults) > 0 {
			tr.defaultFloatFlags[t] = ir.Exact
		} else if controls.preservedWidths&uint32(t.Bits()) != 0 {
			tr.defaultFloatFlags[t] = ir.ContractOnly
		}
	}
	for _, operands := range controls.fastMathDefaults {
		tr.defaultFloatFlags[tr.getType(operands.GetWord(0)).scalarType] = convertFastMathMode(tr.getLiteral(operands.GetWord(1)))
	}
}

// computeFloatFlags returns the flags for the float operations of an instruction that has a result.
func (tr *translator) computeFloatFlags(op spv.Op, in spv.Operands) (flags ir.Flags) {
	result := tr.getID(in.GetWord(1))
	if result.isExact {
		return ir.Exact
	}
	if result.firstDecoration != 0 {
		if mode, ok := tr.findDecoration(in.GetWord(1), spv.DecorationFPFastMathMode); ok {
			return convertFastMathMode(mode)
		}
	}
	if tr.defaultFloatFlags == [ir.Handle + 1]ir.Flags{} {
		return 0
	}
	typeIDs, operand := [2]uint32{in.GetWord(0)}, in.GetWordOrZero(2)
	if op == spv.OpExtInst {
		operand = in.GetWordOrZero(4)
	}
	if int(operand) < len(tr.ids) {
		typeIDs[1] = tr.ids[operand].typeID
	}
	for _, id := range typeIDs {
		if id != 0 && tr.getType(id).numericKind == ir.FloatNumber {
			flags |= tr.defaultFloatFlags[tr.getType(id).scalarType]
		}
	}
	return flags
}

// markInvariantOperations sets Exact on every float operation that outputs depend on, so that other uses of an
// intermediate result cannot change how it is computed.
func (tr *translator) markInvariantOperations(outputs []ir.Value) {
	if len(outputs) == 0 {
		return
	}
	isVisited, worklist := make([]bool, len(tr.Instrs)), outputs
	hasControlDependence, hasScratchDependence := false, false
	for len(worklist) > 0 {
		v := worklist[len(worklist)-1]
		if worklist = worklist[:len(worklist)-1]; isVisited[v] {
			continue
		}
		in := tr.At(v)
		if isVisited[v] = true; in.Op.Has(ir.Float) {
			in.Flags |= ir.Exact
		}
		worklist = append(worklist, tr.Args(v)...)
		readsScratch := in.Op == ir.Load && in.Access().Space == ir.Scratch
		if in.Op == ir.Phi && !hasControlDependence || readsScratch && !hasScratchDependence {
			hasControlDependence, hasScratchDependence = true, hasScratchDependence || readsScratch
			for other := range tr.End() {
				if in := tr.At(other); in.Op == ir.If || readsScratch && in.Op == ir.Store && in.Access().Space == ir.Scratch {
					worklist = append(worklist, other)
				}
			}
		}
	}
}

// widenHalves converts 16-bit floats to 32 bits. Matrix and geometric functions use it, because their sums of products
// would otherwise overflow and accumulate rounding errors.
func (vb *valueBuilder) widenHalves(values []ir.Value) []ir.Value {
	if len(values) == 0 || vb.TypeOf(values[0]) != ir.B16 {
		return values
	}
	return vb.convertFloats(values, ir.B32)
}

func (vb *valueBuilder) convertFloats(values []ir.Value, to ir.Type) []ir.Value {
	if vb.TypeOf(values[0]) == to {
		return values
	}
	return vb.buildScalars(len(values), func(i int) ir.Value { return vb.EmitConversion(ir.FConvert, to, values[i]) })
}
