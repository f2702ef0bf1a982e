package opt

import (
	"math"

	"github.com/shaderbench/shaderbench/compiler/ir"
)

// isNativeConversion reports whether both targets support a conversion. Each native conversion has a 32-bit source or
// result.
func isNativeConversion(op ir.Op, to, from ir.Type) bool {
	switch op {
	case ir.UConvert:
		return to == ir.B32 || from == ir.B32 && to != ir.B64
	case ir.SConvert:
		return to == ir.B32 && from < to
	case ir.FConvert:
		return to == ir.B32 || from == ir.B32
	case ir.UToF, ir.SToF:
		return from == ir.B32 && to != ir.B16
	case ir.FToU, ir.FToS:
		return to == ir.B32 && from != ir.B16
	}
	return min(to, from) != ir.B8
}

func (e emitter) lowerConversion(in ir.Instr) ir.Value {
	op, x, to, from := in.Op, in.Args[0], in.Type, in.From()
	switch op {
	case ir.UConvert, ir.SConvert:
		if to < from {
			return e.EmitConversion(ir.UConvert, to, e.extendTo32(ir.Nop, x))
		}
		if x = e.extendTo32(op, x); to != ir.B64 {
			return e.EmitConversion(ir.UConvert, to, x)
		}
		if op == ir.SConvert {
			return e.emitPack(x, e.emitSignMask(x))
		}
		return e.emitPack(x, e.EmitU32(0))
	case ir.Pack:
		return e.EmitConversion(ir.UConvert, to, e.EmitBinary(ir.Or, e.extendTo32(ir.UConvert, x), e.emitOpImm(ir.Shl, e.extendTo32(ir.Nop, in.Args[1]), 8)))
	case ir.High:
		return e.EmitConversion(ir.UConvert, to, e.emitOpImm(ir.UShr, e.extendTo32(ir.Nop, x), 8))
	case ir.FConvert:
		single := e.EmitConversion(op, ir.B32, x)
		if from == ir.B64 {
			single = e.roundToOdd(single, x)
		}
		return e.EmitConversion(op, to, single)
	case ir.UToF, ir.SToF:
		return e.lowerIntegerToFloat(op, to, x)
	}
	return e.lowerFloatToInteger(op, to, x)
}

// roundToOdd converts single, the nearest float to double, to round-to-odd, which prevents a double rounding error.
func (e emitter) roundToOdd(single, double ir.Value) ir.Value {
	extended := e.EmitConversion(ir.FConvert, ir.B64, single)
	truncated := e.EmitBinary(ir.Sub, single, e.emitBoolToInt(e.EmitBinary(ir.FLt, e.EmitUnary(ir.FAbs, double), e.EmitUnary(ir.FAbs, extended))))
	return e.EmitBinary(ir.Or, truncated, e.emitBoolToInt(e.EmitBinary(ir.FNe, extended, double)))
}

func (e emitter) lowerIntegerToFloat(op ir.Op, to ir.Type, x ir.Value) ir.Value {
	switch from := e.TypeOf(x); {
	case to == ir.B16: // an integer that is inexact as a float32 overflows a float16
		return e.EmitConversion(ir.FConvert, to, e.EmitConversion(op, ir.B32, x))
	case from < ir.B32:
		return e.EmitConversion(op, to, e.extendTo32(op-ir.UToF+ir.UConvert, x))
	}
	low, high := e.splitHalves(x)
	switch {
	case to == ir.B64:
		return e.EmitTernary(ir.FFma, e.EmitConversion(op, to, high), e.EmitFloat(to, 1<<32), e.EmitConversion(ir.UToF, to, low))
	case op == ir.SToF:
		return e.EmitBinary(ir.Or, e.EmitConversion(ir.UToF, to, e.EmitUnary(ir.Abs, x)), e.emitOpImm(ir.And, high, 1<<31))
	}
	// Keep the top 32 bits, with a sticky bit for the discarded ones.
	dropped := e.emitOpImm(ir.Add, e.EmitUnary(ir.FindUMSB, high), 1)
	rest, top := e.splitHalves(e.EmitBinary(ir.Shl, x, e.EmitBinary(ir.Sub, e.EmitU32(32), dropped)))
	return e.EmitBinary(ir.FMul, e.EmitConversion(op, to, e.EmitBinary(ir.Or, top, e.emitOpImm(ir.UMin, rest, 1))), e.emitPowerOfTwo(dropped))
}

func (e emitter) lowerFloatToInteger(op ir.Op, to ir.Type, x ir.Value) ir.Value {
	from := e.TypeOf(x)
	switch {
	case from == ir.B16:
		return e.EmitConversion(op, to, e.EmitConversion(ir.FConvert, ir.B32, x))
	case to < ir.B32 && op == ir.FToU:
		return e.EmitConversion(ir.UConvert, to, e.emitOpImm(ir.UMin, e.EmitConversion(op, ir.B32, x), to.Mask()))
	case to < ir.B32:
		limit := int64(to.Mask() >> 1)
		return e.EmitConversion(ir.UConvert, to, e.emitClamp(e.EmitConversion(op, ir.B32, x), -limit-1, limit))
	case op == ir.FToS:
		sign := e.emitSelect(e.emitOpImm(ir.FLt, x, 0), e.EmitU32(math.MaxUint32), e.EmitU32(0))
		sign = e.emitPack(sign, sign)
		limit := e.EmitBinary(ir.Sub, e.EmitConst(to, math.MaxInt64), sign)
		return e.emitConditionalNegate(sign, e.EmitBinary(ir.UMin, e.EmitConversion(ir.FToU, to, e.EmitUnary(ir.FAbs, x)), limit))
	}
	high := e.EmitConversion(op, ir.B32, e.EmitBinary(ir.FMul, x, e.EmitFloat(from, 0x1p-32)))
	low := e.EmitConversion(op, ir.B32, e.EmitTernary(ir.FFma, e.EmitConversion(ir.UToF, from, high), e.EmitFloat(from, -0x1p32), x))
	return e.emitPack(e.emitSelect(e.EmitBinary(ir.FLe, e.EmitFloat(from, 0x1p64), x), high, low), high)
}

// The layout of a 32-bit float.
const (
	fractionBits = 23
	exponentBias = 127
)

// emitPowerOfTwo returns the 32-bit float 2ⁿ, for n in the normal range.
func (e emitter) emitPowerOfTwo(n ir.Value) ir.Value {
	return e.emitOpImm(ir.Shl, e.emitOpImm(ir.Add, n, exponentBias), fractionBits)
}

// lowerExponentOp expands FLdexp, FMantissa and FExponent of 16-bit and 32-bit floats.
func (e emitter) lowerExponentOp(in ir.Instr) ir.Value {
	x := e.EmitConversion(ir.FConvert, ir.B32, in.Args[0])
	if in.Op == ir.FLdexp {
		return e.EmitConversion(ir.FConvert, in.Type, e.lowerLdexp(x, in.Args[1]))
	}
	const denormalShift = 24
	denormal := e.EmitBinary(ir.FLt, e.EmitUnary(ir.FAbs, x), e.EmitFloat(ir.B32, 0x1p-126))
	x = e.EmitBinary(ir.FMul, x, e.emitSelect(denormal, e.EmitFloat(ir.B32, 1<<denormalShift), e.EmitFloat(ir.B32, 1)))
	field := e.emitOpImm(ir.And, e.emitOpImm(ir.UShr, x, fractionBits), 0xff)
	isNormal := e.emitOpImm(ir.ULt, e.emitOpImm(ir.Sub, field, 1), 0xfe)
	if in.Op == ir.FExponent {
		return e.emitSelect(isNormal, e.EmitBinary(ir.Sub, field, e.emitSelect(denormal, e.EmitU32(exponentBias-1+denormalShift), e.EmitU32(exponentBias-1))), e.EmitU32(0))
	}
	mantissa := e.EmitBinary(ir.Or, e.emitOpImm(ir.And, x, 1<<31|(1<<fractionBits-1)), e.EmitFloat(ir.B32, 0.5))
	return e.EmitConversion(ir.FConvert, in.Type, e.emitSelect(isNormal, mantissa, x))
}

// lowerLdexp multiplies x by 2ⁿ in three steps. The first two avoid the denormal range, so that only the last one rounds.
func (e emitter) lowerLdexp(x, n ir.Value) ir.Value {
	const minExponent, negativeStep = 1 - exponentBias, 1 - exponentBias + fractionBits + 1
	signed := func(k int32) ir.Value { return e.EmitU32(uint32(k)) }
	for range 2 {
		step := e.emitSelect(e.EmitBinary(ir.SLt, n, signed(minExponent)), signed(negativeStep), signed(0))
		step = e.emitSelect(e.EmitBinary(ir.SLt, signed(exponentBias), n), signed(exponentBias), step)
		if step != signed(0) {
			x, n = e.EmitBinary(ir.FMul, x, e.emitPowerOfTwo(step)), e.EmitBinary(ir.Sub, n, step)
		}
	}
	return e.EmitBinary(ir.FMul, x, e.emitPowerOfTwo(e.emitClamp(n, minExponent, exponentBias)))
}
