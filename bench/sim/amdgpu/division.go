package amdgpu

import (
	"math"

	isa "github.com/shaderbench/shaderbench/compiler/isa/amdgpu"
	"github.com/shaderbench/shaderbench/compiler/softfloat"
)

// A correctly rounded division scales its operands away from the ends of the range
// (v_div_scale), refines a reciprocal, scales back (v_div_fmas) and handles special cases (v_div_fixup).

func (pd *predecoder) decodeDivisionStep() instructionHandler {
	f := toFloatFormat(pd.isaOpcodeDescriptor.Dst)
	scale := 2 * int32(f)
	var flags uint64
	if !pd.isaOpcodeDescriptor.HasTrait(isa.WritesMask) {
		vcc := pd.decodeMaskOperand(isa.VCC)
		return pd.decodePerLaneOp(func(w *wave, lane int, a, b, c uint64) uint64 {
			switch scaled, _ := vcc.read(w); {
			case scaled>>lane&1 == 0:
				return f.FMA(a, b, c)
			case math.Abs(f.ToFloat64(c)) >= 2:
				return f.Ldexp(f.FMA(a, b, c), scale)
			}
			return f.Ldexp(f.FMA(a, b, c), -scale)
		})
	}
	dst := pd.decodeScalarDestination(pd.SDst, isa.Mask)
	run := pd.decodePerLaneOp(func(_ *wave, lane int, x, denominator, numerator uint64) uint64 {
		value, flag := scaleDivisionOperand(f, x, denominator, numerator)
		flags |= boolToBit(flag) << lane
		return value
	})
	if run == nil {
		return nil
	}
	return func(w *wave) {
		flags = 0
		run(w)
		w.writeMask(dst, flags, 0)
	}
}

// scaleDivisionOperand scales x, which equals denominator or numerator. It reports whether the quotient is scaled too.
func scaleDivisionOperand(f softfloat.Format, x, denominator, numerator uint64) (uint64, bool) {
	scale, maxExponentDifference, tinyExponent := int32(64), 96, 23
	if f == softfloat.F64 {
		scale, maxExponentDifference, tinyExponent = 128, 768, 53
	}
	scaleIfOperand := func(operand uint64, by int32) uint64 { return f.Ldexp(x, by*int32(boolToBit(x == operand))) }
	tinyReciprocal, tinyQuotient := extractBiasedExponent(f, f.Rcp(denominator)) == 0, extractBiasedExponent(f, f.Div(numerator, denominator)) == 0
	switch {
	case f.Abs(numerator) == 0 || f.Abs(denominator) == 0:
		return f.FromFloat64(math.NaN()), false
	case extractBiasedExponent(f, numerator)-extractBiasedExponent(f, denominator) >= maxExponentDifference:
		return scaleIfOperand(denominator, scale), true
	case extractBiasedExponent(f, denominator) == 0:
		return f.Ldexp(x, scale), false
	case tinyReciprocal && tinyQuotient:
		return scaleIfOperand(denominator, -scale), true
	case tinyReciprocal:
		return f.Ldexp(x, -scale), false
	case tinyQuotient:
		return scaleIfOperand(numerator, scale), true
	case extractBiasedExponent(f, numerator) <= tinyExponent:
		return f.Ldexp(x, scale), false
	}
	return x, false
}

func newDivFixup(f softfloat.Format) laneFunc64 {
	return func(quotient, denominator, numerator uint64) uint64 {
		exact := f.Div(numerator, denominator)
		if v := f.ToFloat64(exact); v == 0 || v != v || math.IsInf(v, 0) {
			return exact
		}
		return f.Abs(quotient) | exact&f.SignBit()
	}
}
