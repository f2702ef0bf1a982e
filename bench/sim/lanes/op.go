package lanes

import (
	"math"
	"math/bits"

	"github.com/shaderbench/shaderbench/compiler/softfloat"
)

// Op is an operation on up to three 32-bit operands a, b and c.
type Op uint8

// The operations. S and U mark signed and unsigned integers, F floats, and H halves in the low
// 16 bits, whose results have the high bits clear. Shift counts and field positions use five bits.
const (
	Move Op = iota
	Not
	And
	Or
	Xor
	Add
	Sub
	Mul
	MulHighS
	MulHighU
	Shl
	ShrS
	ShrU
	MinS
	MinU
	MaxS
	MaxU
	Mad      // a*b + c
	Mad24S   // the same on the low 24 bits of a and b
	Mad24U   // likewise
	Add3     // a + b + c
	Or3      // a | b | c
	AndOr    // a&b | c
	ShlAdd   // a<<b + c
	ShlOr    // a<<b | c
	AddShl   // (a+b) << c
	Blend    // a&b | ^a&c
	ExtractU // c bits of a, from bit b
	ExtractS // likewise
	Funnel   // the low word of (a<<32 | b) >> c
	AddF
	SubF
	MulF
	DivF
	FmaF
	MinF
	MaxF
	SaturateF
	RcpF
	SqrtF
	FloorF
	CeilF
	TruncF
	RoundEvenF
	FractF
	RsqF
	Exp2F
	Log2F
	SinTurnsF
	CosTurnsF
	SToF
	UToF
	FToS
	FToU
	HToF
	FToH
	FToHTowardZero
	AddH
	SubH
	MulH
	FmaH

	// Comparisons give all ones or zero.

	IsEqual
	IsNotEqual
	IsLessS
	IsAtLeastS
	IsLessU
	IsAtLeastU
	IsEqualF
	IsNotEqualF // true if either is NaN
	IsLessF
	IsAtLeastF
	PopCount
	Reverse
	LeadingZeros
	TrailingZeros
	opCount
)

// ScalarFunc is the definition of an operation on one lane.
type ScalarFunc func(a, b, c uint32) uint32

// ScalarFunc returns the operation's definition.
func (op Op) ScalarFunc() ScalarFunc { return scalarFunctions[op] }

// AdaptUnaryFunc adapts a function of package softfloat to 32-bit lanes.
func AdaptUnaryFunc(f func(uint64) uint64) ScalarFunc {
	return func(a, _, _ uint32) uint32 { return uint32(f(uint64(a))) }
}

// AdaptBinaryFunc adapts a function of package softfloat to 32-bit lanes.
func AdaptBinaryFunc(f func(a, b uint64) uint64) ScalarFunc {
	return func(a, b, _ uint32) uint32 { return uint32(f(uint64(a), uint64(b))) }
}

func adaptTernaryFunc(f func(a, b, c uint64) uint64) ScalarFunc {
	return func(a, b, c uint32) uint32 { return uint32(f(uint64(a), uint64(b), uint64(c))) }
}

func newComparison(d ComparisonDomain, r Relation) ScalarFunc {
	return func(a, b, _ uint32) uint32 {
		if d.isRelationTrue(r, a, b) {
			return math.MaxUint32
		}
		return 0
	}
}

var scalarFunctions = [opCount]ScalarFunc{
	Move:     func(a, _, _ uint32) uint32 { return a },
	Not:      func(a, _, _ uint32) uint32 { return ^a },
	And:      func(a, b, _ uint32) uint32 { return a & b },
	Or:       func(a, b, _ uint32) uint32 { return a | b },
	Xor:      func(a, b, _ uint32) uint32 { return a ^ b },
	Add:      func(a, b, _ uint32) uint32 { return a + b },
	Sub:      func(a, b, _ uint32) uint32 { return a - b },
	Mul:      func(a, b, _ uint32) uint32 { return a * b },
	MulHighS: func(a, b, _ uint32) uint32 { return uint32(int64(int32(a)) * int64(int32(b)) >> 32) },
	MulHighU: func(a, b, _ uint32) uint32 { return uint32(uint64(a) * uint64(b) >> 32) },
	Shl:      func(a, b, _ uint32) uint32 { return a << (b & 31) },
	ShrS:     func(a, b, _ uint32) uint32 { return uint32(int32(a) >> (b & 31)) },
	ShrU:     func(a, b, _ uint32) uint32 { return a >> (b & 31) },
	MinS:     func(a, b, _ uint32) uint32 { return uint32(min(int32(a), int32(b))) },
	MinU:     func(a, b, _ uint32) uint32 { return min(a, b) },
	MaxS:     func(a, b, _ uint32) uint32 { return uint32(max(int32(a), int32(b))) },
	MaxU:     func(a, b, _ uint32) uint32 { return max(a, b) },
	Mad:      func(a, b, c uint32) uint32 { return a*b + c },
	Mad24S:   func(a, b, c uint32) uint32 { return uint32((int32(a<<8)>>8)*(int32(b<<8)>>8)) + c },
	Mad24U:   func(a, b, c uint32) uint32 { return (a&0xffffff)*(b&0xffffff) + c },
	Add3:     func(a, b, c uint32) uint32 { return a + b + c },
	Or3:      func(a, b, c uint32) uint32 { return a | b | c },
	AndOr:    func(a, b, c uint32) uint32 { return a&b | c },
	ShlAdd:   func(a, b, c uint32) uint32 { return a<<(b&31) + c },
	ShlOr:    func(a, b, c uint32) uint32 { return a<<(b&31) | c },
	AddShl:   func(a, b, c uint32) uint32 { return (a + b) << (c & 31) },
	Funnel:   func(a, b, c uint32) uint32 { return a<<(32-c&31) | b>>(c&31) },
	Blend:    func(a, b, c uint32) uint32 { return a&b | c&^a },
	ExtractU: func(a, b, c uint32) uint32 { return a >> (b & 31) & (1<<(c&31) - 1) },
	ExtractS: func(a, b, c uint32) uint32 { return uint32(int32(a) >> (b & 31) << (32 - c&31) >> (32 - c&31)) },

	AddF:       AdaptBinaryFunc(softfloat.F32.Add),
	SubF:       AdaptBinaryFunc(softfloat.F32.Sub),
	MulF:       AdaptBinaryFunc(softfloat.F32.Mul),
	DivF:       AdaptBinaryFunc(softfloat.F32.Div),
	FmaF:       adaptTernaryFunc(softfloat.F32.FMA),
	MinF:       AdaptBinaryFunc(softfloat.F32.Min),
	MaxF:       AdaptBinaryFunc(softfloat.F32.Max),
	SaturateF:  AdaptUnaryFunc(softfloat.F32.Saturate),
	RcpF:       AdaptUnaryFunc(softfloat.F32.Rcp),
	SqrtF:      AdaptUnaryFunc(softfloat.F32.Sqrt),
	RsqF:       AdaptUnaryFunc(softfloat.F32.Rsq),
	FloorF:     AdaptUnaryFunc(softfloat.F32.Floor),
	CeilF:      AdaptUnaryFunc(softfloat.F32.Ceil),
	TruncF:     AdaptUnaryFunc(softfloat.F32.Trunc),
	RoundEvenF: AdaptUnaryFunc(softfloat.F32.RoundEven),
	FractF:     AdaptUnaryFunc(softfloat.F32.Fract),
	Exp2F:      AdaptUnaryFunc(softfloat.F32.Exp2),
	Log2F:      AdaptUnaryFunc(softfloat.F32.Log2),
	SinTurnsF:  AdaptUnaryFunc(softfloat.F32.SinTurns),
	CosTurnsF:  AdaptUnaryFunc(softfloat.F32.CosTurns),

	SToF:           func(a, _, _ uint32) uint32 { return uint32(softfloat.F32.FromInt(int64(int32(a)))) },
	UToF:           AdaptUnaryFunc(softfloat.F32.FromUint),
	FToS:           func(a, _, _ uint32) uint32 { return uint32(softfloat.F32.ToInt(uint64(a), 32)) },
	FToU:           func(a, _, _ uint32) uint32 { return uint32(softfloat.F32.ToUint(uint64(a), 32)) },
	HToF:           func(a, _, _ uint32) uint32 { return uint32(softfloat.F32.Convert(softfloat.F16, uint64(a))) },
	FToH:           func(a, _, _ uint32) uint32 { return uint32(softfloat.F16.Convert(softfloat.F32, uint64(a))) },
	FToHTowardZero: AdaptUnaryFunc(softfloat.ToHalfTowardZero),
	AddH:           AdaptBinaryFunc(softfloat.F16.Add),
	SubH:           AdaptBinaryFunc(softfloat.F16.Sub),
	MulH:           AdaptBinaryFunc(softfloat.F16.Mul),
	FmaH:           adaptTernaryFunc(softfloat.F16.FMA),

	IsEqual:     newComparison(Signed, Equal),
	IsNotEqual:  newComparison(Signed, Less|Greater),
	IsLessS:     newComparison(Signed, Less),
	IsAtLeastS:  newComparison(Signed, Equal|Greater),
	IsLessU:     newComparison(Unsigned, Less),
	IsAtLeastU:  newComparison(Unsigned, Equal|Greater),
	IsEqualF:    newComparison(Float, Equal),
	IsNotEqualF: newComparison(Float, Less|Greater|Unordered),
	IsLessF:     newComparison(Float, Less),
	IsAtLeastF:  newComparison(Float, Equal|Greater),

	PopCount:      func(a, _, _ uint32) uint32 { return uint32(bits.OnesCount32(a)) },
	Reverse:       func(a, _, _ uint32) uint32 { return bits.Reverse32(a) },
	LeadingZeros:  func(a, _, _ uint32) uint32 { return uint32(bits.LeadingZeros32(a)) },
	TrailingZeros: func(a, _, _ uint32) uint32 { return uint32(bits.TrailingZeros32(a)) },
}

// Relation is a set of outcomes of a comparison, for example Less|Equal.
type Relation uint8

// The outcomes. Unordered means that a float operand is NaN.
const (
	Less Relation = 1 << iota
	Equal
	Greater
	Unordered
)

// IsRelationTrue reports whether comparing a with b has an outcome in the set.
func IsRelationTrue[T int64 | uint64 | float64](r Relation, a, b T) bool {
	switch {
	case a < b:
		return r&Less != 0
	case a == b:
		return r&Equal != 0
	case a > b:
		return r&Greater != 0
	}
	return r&Unordered != 0
}

// ComparisonDomain says how a comparison reads its operands.
type ComparisonDomain uint8

// The domains.
const (
	Signed ComparisonDomain = iota
	Unsigned
	Float
)

func (d ComparisonDomain) isRelationTrue(r Relation, a, b uint32) bool {
	switch d {
	case Signed:
		return IsRelationTrue(r, int64(int32(a)), int64(int32(b)))
	case Unsigned:
		return IsRelationTrue(r, uint64(a), uint64(b))
	}
	return IsRelationTrue(r, softfloat.F32.ToFloat64(uint64(a)), softfloat.F32.ToFloat64(uint64(b)))
}
