// Package softfloat defines every scalar floating-point operation once, for constant
// folding, the reference interpreter and the machine simulators.
//
// Values are bit patterns in the low bits of a uint64; higher bits of an operand
// are ignored. Results are rounded to nearest even, denormals are kept, and a NaN
// result is always the canonical one. The bits are the same on every platform.
package softfloat

import (
	"math"
	"math/bits"
)

// Format is an IEEE 754 binary format. Its value is its width in bits.
type Format uint8

// The formats that shaders use.
const (
	F16 Format = 16
	F32 Format = 32
	F64 Format = 64
)

// The canonical NaN of each format.
const (
	NaN16 = 0x7e00
	NaN32 = 0x7fc00000
	NaN64 = 0x7ff8000000000000
)

// SignBit returns the mask of the sign.
func (f Format) SignBit() uint64 { return 1 << (f - 1) }

// ToFloat64 returns the value of x, exactly.
func (f Format) ToFloat64(x uint64) float64 {
	switch f {
	case F32:
		return float64(math.Float32frombits(uint32(x)))
	case F16:
		return decodeHalf(uint16(x))
	}
	return math.Float64frombits(x)
}

// FromFloat64 rounds v to the format.
func (f Format) FromFloat64(v float64) uint64 {
	switch {
	case f == F32 && v == v:
		return uint64(math.Float32bits(float32(v)))
	case f == F32:
		return NaN32
	case f == F16:
		return uint64(encodeHalf(v, false))
	case v != v:
		return NaN64
	}
	return math.Float64bits(v)
}

// Convert rounds x, of format from, to f.
func (f Format) Convert(from Format, x uint64) uint64 { return f.FromFloat64(from.ToFloat64(x)) }

// ToHalfTowardZero rounds a 32-bit float to a half toward zero.
func ToHalfTowardZero(x uint64) uint64 { return uint64(encodeHalf(F32.ToFloat64(x), true)) }

// FromUint rounds an unsigned integer to the format.
func (f Format) FromUint(u uint64) uint64 {
	if excess := bits.Len64(u) - 53; excess > 0 && f != F64 {
		// A sticky bit prevents a double-rounding error.
		if low := uint64(1)<<excess - 1; u&low != 0 {
			u = u&^low | 1<<excess
		}
	}
	return f.FromFloat64(float64(u))
}

// FromInt rounds a signed integer to the format.
func (f Format) FromInt(i int64) uint64 {
	if i < 0 {
		return f.FromUint(-uint64(i)) | f.SignBit()
	}
	return f.FromUint(uint64(i))
}

// ToInt truncates x to a signed integer of the given width. It saturates, and NaN gives 0.
func (f Format) ToInt(x uint64, width int) int64 {
	v, lowest := f.ToFloat64(x), int64(-1)<<(width-1)
	switch {
	case v != v:
		return 0
	case v <= float64(lowest):
		return lowest
	case v >= -float64(lowest):
		return ^lowest
	}
	return int64(v)
}

// ToUint truncates x to an unsigned integer of the given width. It saturates, and NaN gives 0.
func (f Format) ToUint(x uint64, width int) uint64 {
	v := f.ToFloat64(x)
	switch {
	case !(v > 0):
		return 0
	case v >= computePowerOfTwo(width):
		return math.MaxUint64 >> (64 - width)
	}
	return uint64(v)
}

// computePowerOfTwo needs n within the normal range of a float64.
func computePowerOfTwo(n int) float64 { return math.Float64frombits(uint64(n+1023) << 52) }

func decodeHalf(h uint16) float64 {
	exponent, fraction := int(h>>10&31), float64(h&1023)
	var v float64
	switch {
	case exponent == 0:
		v = fraction * 0x1p-24
	case exponent < 31:
		v = (fraction + 1024) * computePowerOfTwo(exponent-25)
	case fraction == 0:
		v = math.Inf(1)
	default:
		return math.NaN()
	}
	return math.Float64frombits(math.Float64bits(v) | uint64(h>>15)<<63)
}

func encodeHalf(v float64, towardZero bool) uint16 {
	const infinity = 0x7c00
	raw := math.Float64bits(v)
	sign, magnitude := uint16(raw>>63)<<15, math.Abs(v)
	switch {
	case v != v:
		return NaN16
	case magnitude >= 0x1p16 && towardZero && !math.IsInf(v, 0):
		return sign | (infinity - 1)
	case magnitude >= 0x1p16:
		return sign | infinity
	}
	exponent := max(int(raw>>52&0x7ff)-1023, -14)
	significand := float64(magnitude * computePowerOfTwo(10-exponent))
	if !towardZero {
		significand = math.RoundToEven(significand)
	}
	// The leading bit of units, and any carry, add into the exponent field.
	return sign | (uint16(exponent+14)<<10 + uint16(significand))
}
