package softfloat

import "math"

// A float64 has more than twice the precision of the narrower formats, so for the
// basic operations rounding twice gives the correctly rounded result.

// Add returns a+b.
func (f Format) Add(a, b uint64) uint64 { return f.FromFloat64(f.ToFloat64(a) + f.ToFloat64(b)) }

// Sub returns a-b.
func (f Format) Sub(a, b uint64) uint64 { return f.FromFloat64(f.ToFloat64(a) - f.ToFloat64(b)) }

// Mul returns a*b.
func (f Format) Mul(a, b uint64) uint64 { return f.FromFloat64(f.ToFloat64(a) * f.ToFloat64(b)) }

// Div returns a/b.
func (f Format) Div(a, b uint64) uint64 { return f.FromFloat64(f.ToFloat64(a) / f.ToFloat64(b)) }

// FMA returns a*b+c, rounded once.
func (f Format) FMA(a, b, c uint64) uint64 {
	x, y, z := f.ToFloat64(a), f.ToFloat64(b), f.ToFloat64(c)
	if f == F64 {
		return f.FromFloat64(math.FMA(x, y, z))
	}
	// The product is exact. Rounding the sum to odd makes the second rounding harmless.
	product := float64(x * y)
	sum := product + z
	part := sum - product
	roundingError := (product - (sum - part)) + (z - part)
	raw := math.Float64bits(sum)
	if raw&1 == 0 && (roundingError < 0 || roundingError > 0) {
		if (roundingError > 0) == (sum > 0) {
			raw++
		} else {
			raw--
		}
	}
	return f.FromFloat64(math.Float64frombits(raw))
}

// Neg flips the sign bit, even of a NaN.
func (f Format) Neg(x uint64) uint64 { return f.Abs(x) | ^x&f.SignBit() }

// Abs clears the sign bit, even of a NaN.
func (f Format) Abs(x uint64) uint64 { return x & (f.SignBit() - 1) }

// IsNaN reports whether x is any NaN.
func (f Format) IsNaN(x uint64) bool { return math.IsNaN(f.ToFloat64(x)) }

// Min returns the smaller operand. It ignores a NaN operand, and -0 is below +0.
func (f Format) Min(a, b uint64) uint64 { return f.FromFloat64(min(f.replaceNaNOperand(a, b))) }

// Max returns the larger operand. It ignores a NaN operand, and +0 is above -0.
func (f Format) Max(a, b uint64) uint64 { return f.FromFloat64(max(f.replaceNaNOperand(a, b))) }

// replaceNaNOperand replaces an operand that is NaN by the other.
func (f Format) replaceNaNOperand(a, b uint64) (x, y float64) {
	x, y = f.ToFloat64(a), f.ToFloat64(b)
	if x != x {
		return y, y
	}
	if y != y {
		return x, x
	}
	return x, y
}

// Saturate returns Min(Max(x, 0), 1), so NaN and -0 give +0.
func (f Format) Saturate(x uint64) uint64 {
	if v := f.ToFloat64(x); v > 0 {
		return f.FromFloat64(min(v, 1))
	}
	return 0
}

// Rcp returns 1/x.
func (f Format) Rcp(x uint64) uint64 { return f.FromFloat64(1 / f.ToFloat64(x)) }

// Sqrt returns the square root.
func (f Format) Sqrt(x uint64) uint64 { return f.FromFloat64(math.Sqrt(f.ToFloat64(x))) }

// Rsq returns the reciprocal of the square root, both taken in float64.
func (f Format) Rsq(x uint64) uint64 { return f.FromFloat64(1 / math.Sqrt(f.ToFloat64(x))) }

// Floor rounds down to an integer.
func (f Format) Floor(x uint64) uint64 { return f.FromFloat64(math.Floor(f.ToFloat64(x))) }

// Ceil rounds up to an integer.
func (f Format) Ceil(x uint64) uint64 { return f.FromFloat64(math.Ceil(f.ToFloat64(x))) }

// Trunc rounds toward zero to an integer.
func (f Format) Trunc(x uint64) uint64 { return f.FromFloat64(math.Trunc(f.ToFloat64(x))) }

// RoundEven rounds to the nearest integer, ties to even.
func (f Format) RoundEven(x uint64) uint64 { return f.FromFloat64(math.RoundToEven(f.ToFloat64(x))) }

// Fract returns x-Floor(x), clamped below 1.
func (f Format) Fract(x uint64) uint64 {
	result := f.Sub(x, f.Floor(x))
	if f.ToFloat64(result) == 1 {
		return result - 1
	}
	return result
}

// Ldexp returns x times 2 to the power n.
func (f Format) Ldexp(x uint64, n int32) uint64 {
	return f.FromFloat64(math.Ldexp(f.ToFloat64(x), int(max(min(n, 4096), -4096))))
}

// Frexp splits x into a mantissa of magnitude in [0.5, 1) and an exponent. Zero, infinity and NaN have exponent 0.
func (f Format) Frexp(x uint64) (mantissa uint64, exponent int32) {
	m, e := math.Frexp(f.ToFloat64(x))
	return f.FromFloat64(m), int32(e)
}
