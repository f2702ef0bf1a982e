package spirv

import (
	"github.com/shaderbench/shaderbench/compiler/ir"
	"github.com/shaderbench/shaderbench/compiler/spirv/spv"
)

// translateAMD translates AMD's instruction sets, to operations that every target has.
func (tr *translator) translateAMD(set idKind, number uint32, operands spv.Operands) []ir.Value {
	switch {
	case set == idTrinarySet:
		return tr.emitTrinaryMinMax(number, tr.getValue(operands.GetWord(0)), tr.getValue(operands.GetWord(1)), tr.getValue(operands.GetWord(2)))
	case set == idExplicitVertexSet:
		vertex := uint8(min(tr.getLiteral(operands.GetWord(1)), 2))
		return tr.readInputScalars(tr.getPointer(operands.GetWord(0)), func(l varyingScalar) ir.Value {
			l.vertexIndex = vertex
			return tr.readVarying(&l, l.componentIndex, nil)
		})
	case set == idBallotSet:
		return tr.translateBallotAMD(number, operands)
	case number == spv.AMDTime:
		return tr.wrapScalar(tr.emitReadClock(spv.ScopeSubgroup))
	}
	face := tr.emitCubeFace(tr.getValue(operands.GetWord(0)))
	if number == spv.AMDCubeFaceIndex {
		return face[:1]
	}
	return face[1:]
}

// emitTrinaryMinMax translates SPV_AMD_shader_trinary_minmax: min, max and mid, each for float, unsigned and signed.
func (vb *valueBuilder) emitTrinaryMinMax(number uint32, a, b, c []ir.Value) []ir.Value {
	kind := (number - 1) % 3
	lower, upper := [...]ir.Op{ir.FMin, ir.UMin, ir.SMin}[kind], [...]ir.Op{ir.FMax, ir.UMax, ir.SMax}[kind]
	return vb.buildScalars(len(a), func(i int) ir.Value {
		minimum, maximum := vb.EmitBinary(lower, a[i], b[i]), vb.EmitBinary(upper, a[i], b[i])
		switch (number - 1) / 3 {
		case 0:
			return vb.EmitBinary(lower, minimum, c[i])
		case 1:
			return vb.EmitBinary(upper, maximum, c[i])
		}
		return vb.EmitBinary(upper, minimum, vb.EmitBinary(lower, maximum, c[i]))
	})
}

// emitCubeFace returns the cube face index of a direction, and the two coordinates on that face.
func (vb *valueBuilder) emitCubeFace(direction []ir.Value) []ir.Value {
	x, y, z := direction[0], direction[1], direction[2]
	selectByAxis := vb.newMajorAxisSelector(direction)
	major := selectByAxis(x, y, z)
	negative := vb.EmitBinary(ir.FLt, major, vb.emitFloatConst(x, 0))
	negate := func(v ir.Value) ir.Value { return vb.EmitUnary(ir.FNeg, v) }
	applySign := func(v ir.Value) ir.Value { return vb.emitSelect(negative, negate(v), v) }
	scale := vb.emitFMulConst(vb.EmitUnary(ir.FRcp, vb.EmitUnary(ir.FAbs, major)), 0.5)
	projectToFace := func(v ir.Value) ir.Value { return vb.emitFAdd(vb.emitFMul(v, scale), vb.emitFloatConst(x, 0.5)) }
	index := vb.emitFAdd(selectByAxis(vb.emitFloatConst(x, 0), vb.emitFloatConst(x, 2), vb.emitFloatConst(x, 4)), vb.emitSelect(negative, vb.emitFloatConst(x, 1), vb.emitFloatConst(x, 0)))
	return []ir.Value{index, projectToFace(selectByAxis(applySign(negate(z)), x, applySign(x))), projectToFace(selectByAxis(negate(y), applySign(z), negate(y)))}
}

func (tr *translator) translateBallotAMD(number uint32, operands spv.Operands) []ir.Value {
	values := tr.getValue(operands.GetWord(0))
	var source ir.Value
	switch number {
	case spv.AMDMbcnt:
		return tr.wrapScalar(tr.EmitUnary(ir.CountBelow, tr.EmitConversion(ir.UConvert, tr.BallotType(), values[0])))
	case spv.AMDWriteInvocation:
		written, isTargetLane := tr.getValue(operands.GetWord(1)), tr.EmitBinary(ir.Eq, tr.emitLaneID(), tr.getScalar(operands.GetWord(2)))
		return tr.buildScalars(len(values), func(i int) ir.Value { return tr.emitSelect(isTargetLane, written[i], values[i]) })
	case spv.AMDSwizzle:
		inQuad := tr.extractDynamicComponent(tr.getValue(operands.GetWord(1)), tr.EmitBinary(ir.And, tr.emitLaneID(), tr.EmitU32(3)))
		source = tr.EmitTernary(ir.BitSelect, tr.EmitU32(3), inQuad, tr.emitLaneID())
	default:
		masks := tr.getValue(operands.GetWord(1))
		inHalf := tr.EmitBinary(ir.Xor, tr.EmitBinary(ir.Or, tr.EmitBinary(ir.And, tr.emitLaneID(), masks[0]), masks[1]), masks[2])
		source = tr.EmitTernary(ir.BitSelect, tr.EmitU32(uint32(min(tr.Width, 32)-1)), inHalf, tr.emitLaneID())
	}
	// An inactive source lane gives zero.
	isSourceActive, shuffled := tr.extractBallotBit(tr.EmitUnary(ir.Ballot, tr.EmitBool(true)), source), tr.emitShuffle(values, source)
	return tr.buildScalars(len(shuffled), func(i int) ir.Value {
		return tr.emitSelect(isSourceActive, shuffled[i], tr.EmitConst(tr.TypeOf(shuffled[i]), 0))
	})
}
