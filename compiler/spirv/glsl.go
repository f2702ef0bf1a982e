package spirv

import (
	"math"

	"github.com/shaderbench/shaderbench/compiler/ir"
	"github.com/shaderbench/shaderbench/compiler/spirv/spv"
)

var glslComponentwiseOps = [...]ir.Op{
	spv.GLSLRound: ir.FRound, spv.GLSLRoundEven: ir.FRound, spv.GLSLTrunc: ir.FTrunc, spv.GLSLFAbs: ir.FAbs, spv.GLSLSAbs: ir.Abs,
	spv.GLSLFloor: ir.FFloor, spv.GLSLCeil: ir.FCeil, spv.GLSLFract: ir.FFract, spv.GLSLSin: ir.FSin, spv.GLSLCos: ir.FCos,
	spv.GLSLExp2: ir.FExp2, spv.GLSLLog2: ir.FLog2, spv.GLSLSqrt: ir.FSqrt, spv.GLSLInverseSqrt: ir.FRsq,
	spv.GLSLFMin: ir.FMin, spv.GLSLUMin: ir.UMin, spv.GLSLSMin: ir.SMin, spv.GLSLFMax: ir.FMax, spv.GLSLUMax: ir.UMax, spv.GLSLSMax: ir.SMax,
	spv.GLSLFma: ir.FFma, spv.GLSLNMin: ir.FMin, spv.GLSLNMax: ir.FMax, spv.GLSLNClamp: ir.Nop,
}

// translateExtInst translates an OpExtInst.
func (tr *translator) translateExtInst(in spv.Operands) []ir.Value {
	set, number, operands := tr.getID(in.GetWord(2)).kind, in.GetWord(3), in.SliceFrom(4)
	if set != idGLSLSet {
		return tr.translateAMD(set, number, operands)
	}
	switch number {
	case spv.GLSLDeterminant:
		return tr.convertFloats(tr.wrapScalar(tr.emitDeterminant(operands.GetWord(0))), tr.getScalarType(in.GetWord(0)))
	case spv.GLSLMatrixInverse:
		return tr.convertFloats(tr.emitMatrixInverse(operands.GetWord(0)), tr.TypeOf(tr.getValue(operands.GetWord(0))[0]))
	case spv.GLSLNMin, spv.GLSLNMax, spv.GLSLNClamp:
		tr.FloatFlags |= ir.ContractOnly // these define their result for a NaN operand
	case spv.GLSLInterpolateAtCentroid, spv.GLSLInterpolateAtSample:
		return tr.emitLoad(tr.getPointer(operands.GetWord(0)))
	case spv.GLSLInterpolateAtOffset:
		return tr.interpolateAtOffset(tr.getPointer(operands.GetWord(0)), tr.getValue(operands.GetWord(1))[:2])
	case spv.GLSLModf, spv.GLSLFrexp:
		first, second := tr.emitModfOrFrexp(number == spv.GLSLModf, tr.getValue(operands.GetWord(0)), tr.getTypeOf(operands.GetWord(1)).elementTypeID)
		tr.emitStore(tr.getPointer(operands.GetWord(1)), second)
		return first
	case spv.GLSLModfStruct, spv.GLSLFrexpStruct:
		return tr.concatScalars(tr.emitModfOrFrexp(number == spv.GLSLModfStruct, tr.getValue(operands.GetWord(0)), tr.getMember(tr.getType(in.GetWord(0)), 1).typeID))
	}
	var values [3][]ir.Value
	for i, id := range operands {
		values[i] = tr.getValue(id)
	}
	a, b, c := values[0], values[1], values[2]
	switch {
	case number >= spv.GLSLPackSnorm4x8 && number <= spv.GLSLUnpackDouble2x32:
		return tr.emitPackOrUnpack(number, a)
	case number >= spv.GLSLLength && number <= spv.GLSLRefract:
		return tr.convertFloats(tr.emitGeometricFunction(number, tr.widenHalves(a), tr.widenHalves(b), tr.widenHalves(c)), tr.TypeOf(a[0]))
	}
	to, result := tr.getScalarType(in.GetWord(0)), tr.allocateScalars(len(a))
	for i, x := range a {
		var y, z ir.Value
		if b != nil {
			y = b[i]
		}
		if c != nil {
			z = c[i]
		}
		if op := glslComponentwiseOps[number]; op == ir.Nop {
			result[i] = tr.emitScalarGLSL(number, to, x, y, z)
		} else {
			result[i] = tr.EmitTernary(op, x, y, z)
		}
	}
	return result
}

func (vb *valueBuilder) emitScalarGLSL(number uint32, to ir.Type, x, y, z ir.Value) ir.Value {
	switch number {
	case spv.GLSLFSign:
		positive := vb.emitSelect(vb.EmitBinary(ir.FLt, vb.emitFloatConst(x, 0), x), vb.emitFloatConst(x, 1), x)
		return vb.emitSelect(vb.EmitBinary(ir.FLe, vb.emitFloatConst(x, 0), positive), positive, vb.emitFloatConst(x, -1))
	case spv.GLSLSSign:
		return vb.EmitBinary(ir.SMin, vb.EmitBinary(ir.SMax, x, vb.EmitConst(to, to.Mask())), vb.EmitConst(to, 1))
	case spv.GLSLRadians:
		return vb.emitFMulConst(x, math.Pi/180)
	case spv.GLSLDegrees:
		return vb.emitFMulConst(x, 180/math.Pi)
	case spv.GLSLPow:
		return vb.emitPow(x, y)
	case spv.GLSLExp:
		return vb.emitExp(x)
	case spv.GLSLLog:
		return vb.emitLog(x)
	case spv.GLSLFClamp, spv.GLSLNClamp:
		return vb.emitClamp(x, y, z)
	case spv.GLSLUClamp:
		return vb.EmitBinary(ir.UMin, vb.EmitBinary(ir.UMax, x, y), z)
	case spv.GLSLSClamp:
		return vb.EmitBinary(ir.SMin, vb.EmitBinary(ir.SMax, x, y), z)
	case spv.GLSLFMix:
		if vb.FloatFlags != 0 {
			return vb.emitFAdd(vb.emitFMul(x, vb.emitFSub(vb.emitFloatConst(x, 1), z)), vb.emitFMul(y, z))
		}
		return vb.emitFAdd(x, vb.emitFMul(vb.emitFSub(y, x), z))
	case spv.GLSLStep:
		return vb.emitSelect(vb.EmitBinary(ir.FLt, y, x), vb.emitFloatConst(x, 0), vb.emitFloatConst(x, 1))
	case spv.GLSLSmoothStep:
		t := vb.EmitUnary(ir.FSat, vb.EmitBinary(ir.FDiv, vb.emitFSub(z, x), vb.emitFSub(y, x)))
		return vb.emitFMul(vb.emitFMul(t, t), vb.emitFAdd(vb.emitFMulConst(t, -2), vb.emitFloatConst(t, 3)))
	case spv.GLSLLdexp:
		if vb.TypeOf(y) == ir.B64 {
			// Truncation could turn a large exponent into a small one.
			const limit = 1 << 16
			y = vb.EmitBinary(ir.SMax, vb.EmitBinary(ir.SMin, y, vb.EmitConst(ir.B64, limit)), vb.EmitConst(ir.B64, 1<<64-limit))
		}
		return vb.EmitBinary(ir.FLdexp, x, vb.EmitConversion(ir.SConvert, ir.B32, y))
	case spv.GLSLFindILsb:
		return vb.EmitConversion(ir.SConvert, to, vb.EmitUnary(ir.FindLSB, x))
	case spv.GLSLFindSMsb:
		return vb.EmitConversion(ir.SConvert, to, vb.EmitUnary(ir.FindSMSB, x))
	case spv.GLSLFindUMsb:
		return vb.EmitConversion(ir.SConvert, to, vb.EmitUnary(ir.FindUMSB, x))
	}
	// The polynomials are fitted to 32 bits, and 16-bit intermediates would overflow.
	wide := max(to, ir.B32)
	if y != ir.None {
		y = vb.EmitConversion(ir.FConvert, wide, y)
	}
	return vb.EmitConversion(ir.FConvert, to, vb.emitTrigonometricFunction(number, vb.EmitConversion(ir.FConvert, wide, x), y))
}

func (vb *valueBuilder) isFloatConst(v ir.Value, value float64) bool {
	bits, ok := vb.Constant(v)
	return ok && bits == vb.TypeOf(v).Format().FromFloat64(value)
}

func (vb *valueBuilder) emitClamp(x, low, high ir.Value) ir.Value {
	if vb.isFloatConst(low, 0) && vb.isFloatConst(high, 1) {
		return vb.EmitUnary(ir.FSat, x)
	}
	return vb.EmitBinary(ir.FMin, vb.EmitBinary(ir.FMax, x, low), high)
}

func (vb *valueBuilder) emitPow(x, y ir.Value) ir.Value {
	return vb.EmitUnary(ir.FExp2, vb.emitFMul(vb.EmitUnary(ir.FLog2, x), y))
}
func (vb *valueBuilder) emitExp(x ir.Value) ir.Value {
	return vb.EmitUnary(ir.FExp2, vb.emitFMulConst(x, math.Log2E))
}
func (vb *valueBuilder) emitLog(x ir.Value) ir.Value {
	return vb.emitFMulConst(vb.EmitUnary(ir.FLog2, x), math.Ln2)
}

// emitModfOrFrexp returns the two results of modf or frexp.
func (tr *translator) emitModfOrFrexp(modf bool, a []ir.Value, secondTypeID uint32) (first, second []ir.Value) {
	tr.checkType(secondTypeID, anyNumber)
	secondType := tr.getScalarType(secondTypeID)
	first, second = tr.allocateScalars(len(a)), tr.allocateScalars(len(a))
	for i, x := range a {
		if modf {
			second[i] = tr.EmitUnary(ir.FTrunc, x)
			first[i] = tr.emitFSub(x, second[i])
		} else {
			first[i], second[i] = tr.EmitUnary(ir.FMantissa, x), tr.EmitConversion(ir.SConvert, secondType, tr.EmitUnary(ir.FExponent, x))
		}
	}
	return first, second
}

func (vb *valueBuilder) emitPackOrUnpack(number uint32, a []ir.Value) []ir.Value {
	part, signed := ir.B16, false
	switch number {
	case spv.GLSLPackDouble2x32:
		return vb.emitBitcast(a, ir.B64)
	case spv.GLSLUnpackDouble2x32:
		return vb.emitBitcast(a, ir.B32)
	case spv.GLSLPackHalf2x16:
		return vb.emitBitcast(vb.buildScalars(2, func(i int) ir.Value { return vb.EmitConversion(ir.FConvert, ir.B16, a[i]) }), ir.B32)
	case spv.GLSLUnpackHalf2x16:
		halves := vb.emitBitcast(a, ir.B16)
		return vb.buildScalars(2, func(i int) ir.Value { return vb.EmitConversion(ir.FConvert, ir.B32, halves[i]) })
	case spv.GLSLPackSnorm4x8, spv.GLSLUnpackSnorm4x8:
		part, signed = ir.B8, true
	case spv.GLSLPackUnorm4x8, spv.GLSLUnpackUnorm4x8:
		part = ir.B8
	case spv.GLSLPackSnorm2x16, spv.GLSLUnpackSnorm2x16:
		signed = true
	}
	scale, lowerBound, toInteger, toFloat, extend := float64(part.Mask()), 0.0, ir.FToU, ir.UToF, ir.UConvert
	if signed {
		scale, lowerBound, toInteger, toFloat, extend = float64(part.Mask()>>1), -1, ir.FToS, ir.SToF, ir.SConvert
	}
	if number <= spv.GLSLPackUnorm2x16 {
		return vb.emitBitcast(vb.buildScalars(len(a), func(i int) ir.Value {
			scaled := vb.emitFMulConst(vb.emitClamp(a[i], vb.emitFloatConst(a[i], lowerBound), vb.emitFloatConst(a[i], 1)), scale)
			return vb.EmitConversion(ir.UConvert, part, vb.EmitConversion(toInteger, ir.B32, vb.EmitUnary(ir.FRound, scaled)))
		}), ir.B32)
	}
	parts := vb.emitBitcast(a, part)
	return vb.buildScalars(len(parts), func(i int) ir.Value {
		v := vb.EmitBinary(ir.FDiv, vb.EmitConversion(toFloat, ir.B32, vb.EmitConversion(extend, ir.B32, parts[i])), vb.EmitFloat(ir.B32, scale))
		if signed {
			return vb.EmitBinary(ir.FMax, v, vb.emitFloatConst(v, -1))
		}
		return v
	})
}

func (vb *valueBuilder) emitLength(a []ir.Value) ir.Value {
	if len(a) == 1 {
		return vb.EmitUnary(ir.FAbs, a[0])
	}
	return vb.EmitUnary(ir.FSqrt, vb.emitDot(a, a))
}

func (vb *valueBuilder) emitGeometricFunction(number uint32, a, b, c []ir.Value) []ir.Value {
	n, zero, one := len(a), vb.emitFloatConst(a[0], 0), vb.emitFloatConst(a[0], 1)
	switch number {
	case spv.GLSLLength:
		return vb.wrapScalar(vb.emitLength(a))
	case spv.GLSLDistance:
		return vb.wrapScalar(vb.emitLength(vb.buildScalars(n, func(i int) ir.Value { return vb.emitFSub(a[i], b[i]) })))
	case spv.GLSLCross:
		return vb.buildScalars(3, func(i int) ir.Value {
			return vb.emitFSub(vb.emitFMul(a[(i+1)%3], b[(i+2)%3]), vb.emitFMul(a[(i+2)%3], b[(i+1)%3]))
		})
	case spv.GLSLNormalize:
		factor := vb.EmitUnary(ir.FRsq, vb.emitDot(a, a))
		return vb.buildScalars(n, func(i int) ir.Value { return vb.emitFMul(a[i], factor) })
	case spv.GLSLFaceForward:
		facing := vb.EmitBinary(ir.FLt, vb.emitDot(c, b), zero)
		return vb.buildScalars(n, func(i int) ir.Value { return vb.emitSelect(facing, a[i], vb.EmitUnary(ir.FNeg, a[i])) })
	case spv.GLSLReflect:
		factor := vb.emitFMulConst(vb.emitDot(b, a), -2)
		return vb.buildScalars(n, func(i int) ir.Value { return vb.emitFAdd(a[i], vb.emitFMul(b[i], factor)) })
	}
	eta, cosine := vb.EmitConversion(ir.FConvert, vb.TypeOf(a[0]), c[0]), vb.emitDot(b, a)
	k := vb.emitFSub(one, vb.emitFMul(vb.emitFMul(eta, eta), vb.emitFSub(one, vb.emitFMul(cosine, cosine))))
	factor, reflected := vb.emitFAdd(vb.emitFMul(eta, cosine), vb.EmitUnary(ir.FSqrt, k)), vb.EmitBinary(ir.FLt, k, zero)
	return vb.buildScalars(n, func(i int) ir.Value {
		return vb.emitSelect(reflected, zero, vb.emitFSub(vb.emitFMul(eta, a[i]), vb.emitFMul(factor, b[i])))
	})
}
