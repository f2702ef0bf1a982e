package spirv

import (
	"fmt"
	"math"

	"github.com/shaderbench/shaderbench/compiler/ir"
	"github.com/shaderbench/shaderbench/compiler/spirv/spv"
)

// Polynomials, highest power first. The first two are from Hastings, Approximations for Digital Computers (1955).
var (
	// atanCoefficients in x² gives atan(x)/x for |x| ≤ 1.
	atanCoefficients = []float64{-0.01172120, 0.05265332, -0.11643287, 0.19354346, -0.33262347, 0.99997726}
	// acosCoefficients in x gives acos(x)/√(1-x) for 0 ≤ x ≤ 1.
	acosCoefficients = []float64{-0.0187293, 0.0742610, -0.2121144, 1.5707288}
	// asinCoefficients in x² gives asin(x)/x for |x| < ½: Taylor's, with the tail folded into the first coefficient.
	asinCoefficients = []float64{0.054, 3.0 / 40, 1.0 / 6, 1}
)

func (vb *valueBuilder) emitPolynomial(x ir.Value, series []float64) ir.Value {
	sum := vb.emitFloatConst(x, series[0])
	for _, coefficient := range series[1:] {
		sum = vb.EmitTernary(ir.FFma, sum, x, vb.emitFloatConst(x, coefficient))
	}
	return sum
}

// emitCopySign copies the sign of sign to a non-negative magnitude.
func (vb *valueBuilder) emitCopySign(magnitude, sign ir.Value) ir.Value {
	t := vb.TypeOf(sign)
	return vb.EmitTernary(ir.BitSelect, vb.EmitConst(t, t.Mask()>>1), magnitude, sign)
}

// emitAcosOfAbs returns the arc cosine of |x|.
func (vb *valueBuilder) emitAcosOfAbs(x ir.Value) ir.Value {
	size := vb.EmitUnary(ir.FAbs, x)
	return vb.emitFMul(vb.EmitUnary(ir.FSqrt, vb.emitFSub(vb.emitFloatConst(x, 1), size)), vb.emitPolynomial(size, acosCoefficients))
}

// emitFirstQuadrantAtan returns the arc tangent of y/x, neither of which is negative.
func (vb *valueBuilder) emitFirstQuadrantAtan(y, x ir.Value) ir.Value {
	ratio := vb.EmitUnary(ir.FSat, vb.EmitBinary(ir.FDiv, vb.EmitBinary(ir.FMin, y, x), vb.EmitBinary(ir.FMax, y, x)))
	small := vb.emitFMul(ratio, vb.emitPolynomial(vb.emitFMul(ratio, ratio), atanCoefficients))
	return vb.emitSelect(vb.EmitBinary(ir.FLt, x, y), vb.emitFSub(vb.emitFloatConst(x, math.Pi/2), small), small)
}

// emitSupplementIfNegative returns π minus an angle where x is negative.
func (vb *valueBuilder) emitSupplementIfNegative(angle, x ir.Value) ir.Value {
	return vb.emitSelect(vb.EmitBinary(ir.FLt, x, vb.emitFloatConst(x, 0)), vb.emitFSub(vb.emitFloatConst(x, math.Pi), angle), angle)
}

func (vb *valueBuilder) emitTrigonometricFunction(number uint32, x, y ir.Value) ir.Value {
	one := vb.emitFloatConst(x, 1)
	switch number {
	case spv.GLSLTan:
		return vb.EmitBinary(ir.FDiv, vb.EmitUnary(ir.FSin, x), vb.EmitUnary(ir.FCos, x))
	case spv.GLSLAsin:
		near := vb.emitFMul(x, vb.emitPolynomial(vb.emitFMul(x, x), asinCoefficients))
		far := vb.emitCopySign(vb.emitFSub(vb.emitFloatConst(x, math.Pi/2), vb.emitAcosOfAbs(x)), x)
		return vb.emitSelect(vb.EmitBinary(ir.FLt, vb.EmitUnary(ir.FAbs, x), vb.emitFloatConst(x, 0.5)), near, far)
	case spv.GLSLAcos:
		return vb.emitSupplementIfNegative(vb.emitAcosOfAbs(x), x)
	case spv.GLSLAtan:
		return vb.emitCopySign(vb.emitFirstQuadrantAtan(vb.EmitUnary(ir.FAbs, x), one), x)
	case spv.GLSLAtan2:
		return vb.emitCopySign(vb.emitSupplementIfNegative(vb.emitFirstQuadrantAtan(vb.EmitUnary(ir.FAbs, x), vb.EmitUnary(ir.FAbs, y)), y), x)
	case spv.GLSLSinh:
		return vb.emitFMulConst(vb.emitFSub(vb.emitExp(x), vb.emitExp(vb.EmitUnary(ir.FNeg, x))), 0.5)
	case spv.GLSLCosh:
		return vb.emitFMulConst(vb.emitFAdd(vb.emitExp(x), vb.emitExp(vb.EmitUnary(ir.FNeg, x))), 0.5)
	case spv.GLSLTanh:
		// From 10 on the result rounds to 1, and the power would soon overflow.
		power := vb.EmitUnary(ir.FExp2, vb.emitFMulConst(vb.EmitBinary(ir.FMin, x, vb.emitFloatConst(x, 10)), 2*math.Log2E))
		return vb.EmitBinary(ir.FDiv, vb.emitFSub(power, one), vb.emitFAdd(power, one))
	case spv.GLSLAsinh:
		return vb.emitCopySign(vb.emitLog(vb.emitFAdd(vb.EmitUnary(ir.FAbs, x), vb.EmitUnary(ir.FSqrt, vb.emitFAdd(vb.emitFMul(x, x), one)))), x)
	case spv.GLSLAcosh:
		return vb.emitLog(vb.emitFAdd(x, vb.EmitUnary(ir.FSqrt, vb.emitFSub(vb.emitFMul(x, x), one))))
	case spv.GLSLAtanh:
		return vb.emitFMulConst(vb.EmitUnary(ir.FLog2, vb.EmitBinary(ir.FDiv, vb.emitFAdd(one, x), vb.emitFSub(one, x))), math.Ln2/2)
	}
	panic(fmt.Sprintf("spirv: GLSL.std.450 instruction %d has a signature but no translation", number))
}
