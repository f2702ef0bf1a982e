package spirv

import (
	"math"

	"github.com/shaderbench/shaderbench/compiler/ir"
	"github.com/shaderbench/shaderbench/compiler/spirv/spv"
)

// componentwiseOp describes an instruction that is one IR operation on each component.
type componentwiseOp struct {
	op                           ir.Op
	swapsOperands, invertsResult bool
}

var componentwiseOps = [...]componentwiseOp{
	spv.OpConvertFToU: {op: ir.FToU}, spv.OpConvertFToS: {op: ir.FToS}, spv.OpConvertSToF: {op: ir.SToF}, spv.OpConvertUToF: {op: ir.UToF},
	spv.OpUConvert: {op: ir.UConvert}, spv.OpSConvert: {op: ir.SConvert}, spv.OpConvertPtrToU: {op: ir.UConvert}, spv.OpConvertUToPtr: {op: ir.UConvert},
	spv.OpSNegate: {op: ir.Neg}, spv.OpFNegate: {op: ir.FNeg}, spv.OpIAdd: {op: ir.Add}, spv.OpFAdd: {op: ir.FAdd}, spv.OpISub: {op: ir.Sub},
	spv.OpIMul: {op: ir.Mul}, spv.OpFMul: {op: ir.FMul}, spv.OpUDiv: {op: ir.UDiv}, spv.OpSDiv: {op: ir.SDiv}, spv.OpFDiv: {op: ir.FDiv},
	spv.OpUMod: {op: ir.URem}, spv.OpSRem: {op: ir.SRem},
	spv.OpLogicalEqual: {op: ir.Xor, invertsResult: true}, spv.OpLogicalNotEqual: {op: ir.Xor}, spv.OpLogicalOr: {op: ir.Or},
	spv.OpLogicalAnd: {op: ir.And}, spv.OpLogicalNot: {op: ir.Not},
	spv.OpIEqual: {op: ir.Eq}, spv.OpINotEqual: {op: ir.Ne},
	spv.OpUGreaterThan: {op: ir.ULt, swapsOperands: true}, spv.OpSGreaterThan: {op: ir.SLt, swapsOperands: true},
	spv.OpUGreaterThanEqual: {op: ir.ULe, swapsOperands: true}, spv.OpSGreaterThanEqual: {op: ir.SLe, swapsOperands: true},
	spv.OpULessThan: {op: ir.ULt}, spv.OpSLessThan: {op: ir.SLt}, spv.OpULessThanEqual: {op: ir.ULe}, spv.OpSLessThanEqual: {op: ir.SLe},
	spv.OpFOrdEqual: {op: ir.FEq}, spv.OpFUnordNotEqual: {op: ir.FNe},
	spv.OpFOrdLessThan: {op: ir.FLt}, spv.OpFUnordLessThan: {ir.FLe, true, true},
	spv.OpFOrdGreaterThan: {op: ir.FLt, swapsOperands: true}, spv.OpFUnordGreaterThan: {op: ir.FLe, invertsResult: true},
	spv.OpFOrdLessThanEqual: {op: ir.FLe}, spv.OpFUnordLessThanEqual: {ir.FLt, true, true},
	spv.OpFOrdGreaterThanEqual: {op: ir.FLe, swapsOperands: true}, spv.OpFUnordGreaterThanEqual: {op: ir.FLt, invertsResult: true},
	spv.OpShiftRightLogical: {op: ir.UShr}, spv.OpShiftRightArithmetic: {op: ir.SShr}, spv.OpShiftLeftLogical: {op: ir.Shl},
	spv.OpBitwiseOr: {op: ir.Or}, spv.OpBitwiseXor: {op: ir.Xor}, spv.OpBitwiseAnd: {op: ir.And}, spv.OpNot: {op: ir.Not},
	spv.OpBitReverse: {op: ir.BitReverse},
}

func (tr *translator) translateComponentwise(d *componentwiseOp, in spv.Operands) []ir.Value {
	a := tr.getValue(in.GetWord(2))
	values := tr.allocateScalars(len(a))
	if d.op.Arity() == 1 {
		to := tr.getScalarType(in.GetWord(0))
		for i, x := range a {
			values[i] = tr.EmitConversion(d.op, to, x)
		}
		return values
	}
	b := tr.getValue(in.GetWord(3))
	if d.swapsOperands {
		a, b = b, a
	}
	for i := range values {
		y := b[i]
		if d.op >= ir.Shl && d.op <= ir.SShr {
			y = tr.EmitConversion(ir.UConvert, ir.B32, y)
		}
		if values[i] = tr.EmitBinary(d.op, a[i], y); d.invertsResult {
			values[i] = tr.EmitUnary(ir.Not, values[i])
		}
	}
	return values
}

func (vb *valueBuilder) emitFSub(x, y ir.Value) ir.Value {
	return vb.EmitBinary(ir.FAdd, x, vb.EmitUnary(ir.FNeg, y))
}
func (vb *valueBuilder) emitFAdd(x, y ir.Value) ir.Value { return vb.EmitBinary(ir.FAdd, x, y) }
func (vb *valueBuilder) emitFMul(x, y ir.Value) ir.Value { return vb.EmitBinary(ir.FMul, x, y) }

// emitFloatConst returns a float constant of the size of x.
func (vb *valueBuilder) emitFloatConst(x ir.Value, value float64) ir.Value {
	return vb.EmitFloat(vb.TypeOf(x), value)
}

func (vb *valueBuilder) emitFMulConst(x ir.Value, factor float64) ir.Value {
	return vb.emitFMul(x, vb.emitFloatConst(x, factor))
}

func (vb *valueBuilder) emitSelect(condition, ifTrue, ifFalse ir.Value) ir.Value {
	return vb.EmitTernary(ir.Select, condition, ifTrue, ifFalse)
}

// emitLeftFold combines scalars from left to right.
func (vb *valueBuilder) emitLeftFold(op ir.Op, values []ir.Value) ir.Value {
	result := values[0]
	for _, v := range values[1:] {
		result = vb.EmitBinary(op, result, v)
	}
	return result
}

// translateArithmetic translates the instructions that take more than one IR operation.
func (tr *translator) translateArithmetic(op spv.Op, in spv.Operands) []ir.Value {
	a, to := tr.getValue(in.GetWord(2)), tr.getType(in.GetWord(0))
	switch op {
	case spv.OpAny:
		return tr.wrapScalar(tr.emitLeftFold(ir.Or, a))
	case spv.OpAll:
		return tr.wrapScalar(tr.emitLeftFold(ir.And, a))
	case spv.OpBitcast:
		return tr.emitBitcast(a, tr.getScalarType(in.GetWord(0)))
	case spv.OpSelect:
		ifTrue, ifFalse := tr.getTypedValue(in.GetWord(3), to), tr.getTypedValue(in.GetWord(4), to)
		if len(a) != 1 && len(a) != len(ifTrue) {
			failMalformed("condition %d has %d components, expected 1 or %d", in.GetWord(2), len(a), len(ifTrue))
		}
		return tr.buildScalars(len(ifTrue), func(i int) ir.Value {
			if ifTrue[i] == ifFalse[i] {
				return ifTrue[i]
			}
			return tr.emitSelect(a[i%len(a)], ifTrue[i], ifFalse[i])
		})
	case spv.OpIAddCarry, spv.OpISubBorrow, spv.OpUMulExtended, spv.OpSMulExtended:
		return tr.emitExtendedArithmetic(op, a, tr.getValue(in.GetWord(3)))
	case spv.OpBitFieldInsert:
		insert := tr.getValue(in.GetWord(3))
		return tr.buildScalars(len(a), func(i int) ir.Value {
			return tr.emitBitFieldInsert(a[i], insert[i], tr.getScalarAsU32(in.GetWord(4)), tr.getScalarAsU32(in.GetWord(5)))
		})
	case spv.OpBitFieldSExtract, spv.OpBitFieldUExtract:
		return tr.buildScalars(len(a), func(i int) ir.Value {
			return tr.emitBitFieldExtract(op == spv.OpBitFieldSExtract, a[i], tr.getScalarAsU32(in.GetWord(3)), tr.getScalarAsU32(in.GetWord(4)))
		})
	case spv.OpFConvert:
		mode, _ := tr.findDecoration(in.GetWord(1), spv.DecorationFPRoundingMode)
		return tr.buildScalars(len(a), func(i int) ir.Value { return tr.emitRoundedConvert(a[i], to.scalarType, mode) })
	case spv.OpFmaKHR:
		b, c := tr.getValue(in.GetWord(3)), tr.getValue(in.GetWord(4))
		tr.FloatFlags = ir.Exact
		return tr.buildScalars(len(a), func(i int) ir.Value { return tr.EmitTernary(ir.FFma, a[i], b[i], c[i]) })
	}
	b := a
	if len(in) > 3 {
		b = tr.getValue(in.GetWord(3))
	}
	return tr.buildScalars(len(a), func(i int) ir.Value { return tr.emitScalarArithmetic(op, to.scalarType, a[i], b[i]) })
}

func (tr *translator) getScalarAsU32(id uint32) ir.Value {
	return tr.EmitConversion(ir.UConvert, ir.B32, tr.getScalar(id))
}

func (tr *translator) emitScalarArithmetic(op spv.Op, to ir.Type, x, y ir.Value) ir.Value {
	switch op {
	case spv.OpFSub:
		return tr.emitFSub(x, y)
	case spv.OpSMod:
		zero, remainder := tr.EmitConst(to, 0), tr.EmitBinary(ir.SRem, x, y)
		differs := tr.EmitBinary(ir.And, tr.EmitBinary(ir.SLt, tr.EmitBinary(ir.Xor, remainder, y), zero), tr.EmitBinary(ir.Ne, remainder, zero))
		if divisor, ok := tr.Constant(y); ok && to.Signed(divisor) > 0 {
			if divisor&(divisor-1) == 0 {
				return tr.EmitBinary(ir.And, x, tr.EmitConst(to, divisor-1))
			}
			differs = tr.EmitBinary(ir.SLt, remainder, zero)
		}
		return tr.emitSelect(differs, tr.EmitBinary(ir.Add, remainder, y), remainder)
	case spv.OpFRem:
		return tr.emitFSub(x, tr.emitFMul(y, tr.EmitUnary(ir.FTrunc, tr.EmitBinary(ir.FDiv, x, y))))
	case spv.OpFMod:
		return tr.emitFSub(x, tr.emitFMul(y, tr.EmitUnary(ir.FFloor, tr.EmitBinary(ir.FDiv, x, y))))
	case spv.OpQuantizeToF16:
		tr.FloatFlags = ir.Exact
		rounded := tr.EmitConversion(ir.FConvert, to, tr.EmitConversion(ir.FConvert, ir.B16, x))
		return tr.emitSelect(tr.EmitBinary(ir.FLt, tr.EmitUnary(ir.FAbs, rounded), tr.emitFloatConst(x, 0x1p-14)), tr.emitSignBit(x), rounded)
	case spv.OpIsNan:
		tr.FloatFlags = ir.Exact
		return tr.EmitBinary(ir.FNe, x, x)
	case spv.OpIsInf:
		tr.FloatFlags = ir.Exact
		return tr.EmitBinary(ir.FEq, tr.EmitUnary(ir.FAbs, x), tr.emitFloatConst(x, math.Inf(1)))
	case spv.OpFOrdNotEqual:
		return tr.EmitBinary(ir.Or, tr.EmitBinary(ir.FLt, x, y), tr.EmitBinary(ir.FLt, y, x))
	case spv.OpFUnordEqual:
		return tr.EmitUnary(ir.Not, tr.emitScalarArithmetic(spv.OpFOrdNotEqual, to, x, y))
	case spv.OpBitCount:
		return tr.EmitConversion(ir.UConvert, to, tr.EmitUnary(ir.BitCount, x))
	case spv.OpDPdx, spv.OpDPdxCoarse:
		return tr.emitDerivative(x, 0)
	case spv.OpDPdy, spv.OpDPdyCoarse:
		return tr.emitDerivative(x, ir.DerivativeY)
	case spv.OpDPdxFine:
		return tr.emitDerivative(x, ir.DerivativeFine)
	case spv.OpDPdyFine:
		return tr.emitDerivative(x, ir.DerivativeY|ir.DerivativeFine)
	case spv.OpFwidth, spv.OpFwidthFine, spv.OpFwidthCoarse:
		// Each OpFwidth variant follows its OpDPdx and OpDPdy in the opcode numbering.
		return tr.emitFAdd(tr.EmitUnary(ir.FAbs, tr.emitScalarArithmetic(op-2, to, x, y)), tr.EmitUnary(ir.FAbs, tr.emitScalarArithmetic(op-1, to, x, y)))
	}
	panic("spirv: " + op.String() + " has a signature but no translation")
}

// requireQuads rejects a derivative in a shader whose lanes are not grouped in quads.
func (tr *translator) requireQuads() {
	if tr.Interface.Stage != ir.Fragment && tr.entryPoint.derivativeGroupMode == 0 {
		failUnsupported("derivatives without quads")
	}
}

func (tr *translator) emitDerivative(x ir.Value, kind ir.DerivativeFlags) ir.Value {
	tr.requireQuads()
	return tr.Emit(ir.Instr{Op: ir.Derivative, Type: tr.TypeOf(x), Args: [3]ir.Value{x}, Imm: kind})
}

// emitSignBit returns zero with the sign of a float.
func (vb *valueBuilder) emitSignBit(x ir.Value) ir.Value {
	t := vb.TypeOf(x)
	return vb.EmitBinary(ir.And, x, vb.EmitConst(t, t.Format().SignBit()))
}

// emitRoundedConvert converts a float. A directed rounding mode adjusts the nearest value by one ULP where needed.
func (vb *valueBuilder) emitRoundedConvert(x ir.Value, to ir.Type, mode uint32) ir.Value {
	if mode == spv.FPRoundingModeRTE || to >= vb.TypeOf(x) {
		return vb.EmitConversion(ir.FConvert, to, x)
	}
	vb.FloatFlags = ir.Exact
	nearest := vb.EmitConversion(ir.FConvert, to, x)
	roundTrip, awayFromZero := vb.EmitConversion(ir.FConvert, vb.TypeOf(x), nearest), vb.EmitBinary(ir.FLt, vb.emitFloatConst(x, 0), x)
	needsAdjustment := vb.EmitBinary(ir.FLt, roundTrip, x)
	switch mode {
	case spv.FPRoundingModeRTZ:
		needsAdjustment, awayFromZero = vb.EmitBinary(ir.FLt, vb.EmitUnary(ir.FAbs, x), vb.EmitUnary(ir.FAbs, roundTrip)), vb.EmitBool(false)
	case spv.FPRoundingModeRTP:
	default:
		needsAdjustment, awayFromZero = vb.EmitBinary(ir.FLt, x, roundTrip), vb.EmitUnary(ir.Not, awayFromZero)
	}
	return vb.emitSelect(needsAdjustment, vb.EmitBinary(ir.Add, nearest, vb.emitSelect(awayFromZero, vb.EmitConst(to, 1), vb.EmitConst(to, to.Mask()))), nearest)
}

// emitBitcast repacks scalars into another width, the first in the lowest bits.
func (vb *valueBuilder) emitBitcast(values []ir.Value, to ir.Type) []ir.Value {
	for t := vb.TypeOf(values[0]); t != to; t = vb.TypeOf(values[0]) {
		if t < to && len(values)%2 != 0 {
			failMalformed("%d scalars of %d bits cannot be packed into scalars of %d bits", len(values), t.Bits(), to.Bits())
		}
		from := values
		if t < to {
			values = vb.buildScalars(len(from)/2, func(i int) ir.Value { return vb.EmitBinary(ir.Pack, from[2*i], from[2*i+1]) })
			continue
		}
		values = vb.buildScalars(len(from)*2, func(i int) ir.Value {
			if i%2 == 0 {
				return vb.EmitConversion(ir.UConvert, t-1, from[i/2])
			}
			return vb.EmitUnary(ir.High, from[i/2])
		})
	}
	return values
}
