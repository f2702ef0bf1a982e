package softfloat

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

func TestHalfRoundsToNearestEven(t *testing.T) {
	for h := range uint64(0x7c00) {
		low, high := F16.ToFloat64(h), min(F16.ToFloat64(h+1), 0x1p16)
		middle := (low + high) / 2
		got := [...]uint64{F16.FromFloat64(low), F16.FromFloat64(math.Nextafter(middle, 0)), F16.FromFloat64(middle),
			F16.FromFloat64(-math.Nextafter(middle, high)), ToHalfTowardZero(F32.FromFloat64(high) - 1)}
		if expected := [...]uint64{h, h, h + h&1, 0x8001 + h, h}; got != expected {
			t.Fatalf("near %#x: got %#x, expected %#x", h, got, expected)
		}
	}
}

func TestFMARoundsOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 50000 {
		// Products of 13-bit mantissas often land on a tie, which a tiny addend must break.
		a, b := F32.FromFloat64(random.NormFloat64())&^0x7ff, F32.FromFloat64(random.NormFloat64())&^0x7ff
		c := F32.FromFloat64(math.Ldexp(random.NormFloat64(), -random.IntN(90)))
		exact := new(big.Float).SetPrec(400).SetFloat64(F32.ToFloat64(a) * F32.ToFloat64(b))
		expected, _ := exact.Add(exact, big.NewFloat(F32.ToFloat64(c))).Float32()
		if got := F32.FMA(a, b, c); got != uint64(math.Float32bits(expected)) {
			t.Fatalf("fma(%#x, %#x, %#x) = %#x, expected %v", a, b, c, got, expected)
		}
	}
}

func TestTranscendentalsAreWithinOneULP(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 50000 {
		x := F32.FromFloat64(math.Ldexp(random.NormFloat64(), random.IntN(12)-6))
		v := F32.ToFloat64(x)
		for i, c := range []struct {
			actual   uint64
			expected float64
		}{
			{F32.Exp2(x), math.Exp2(v)}, {F32.Log2(x), math.Log2(v)},
			{F32.SinTurns(x), math.Sin(2 * math.Pi * v)}, {F32.CosTurns(x), math.Cos(2 * math.Pi * v)},
		} {
			if c.actual-F32.FromFloat64(c.expected)+1 > 2 && !(math.Abs(F32.ToFloat64(c.actual)-c.expected) < 1e-12) {
				t.Fatalf("function %d of %v = %v, expected %v", i, v, F32.ToFloat64(c.actual), c.expected)
			}
		}
	}
}

func TestSpecialValuesProduceDefinedResults(t *testing.T) {
	const negativeZero, one, infinity, oddNaN = 0x80000000, 0x3f800000, 0x7f800000, 0xffc00123
	for name, c := range map[string][2]uint64{
		"canonical NaN":   {F32.Add(oddNaN, one), NaN32},
		"min of NaN":      {F32.Min(oddNaN, one), one},
		"min of zeros":    {F32.Min(0, negativeZero), negativeZero},
		"max of zeros":    {F32.Max(negativeZero, 0), 0},
		"saturate NaN":    {F32.Saturate(oddNaN), 0},
		"fract below one": {F32.Fract(F32.FromFloat64(-1e-30)), one - 1},
		"exp2 denormal":   {F32.Exp2(F32.FromFloat64(-149)), 1},
		"log2 denormal":   {F32.Log2(1), F32.FromFloat64(-149)},
		"sine of inf":     {F32.SinTurns(infinity), NaN32},
		"cosine of zero":  {F32.CosTurns(0), one},
		"int saturates":   {uint64(F32.ToInt(infinity, 32)), math.MaxInt32},
		"uint saturates":  {F32.ToUint(infinity, 64), math.MaxUint64},
		"sticky integer":  {F32.FromUint(1<<63 | 1<<39 | 1), F32.FromFloat64(0x1p63) + 1},
		"half overflow":   {ToHalfTowardZero(F32.FromFloat64(1e9)), 0x7bff},
		"neg":             {F16.Neg(0xabcd3c00), 0xbc00},
	} {
		if c[0] != c[1] {
			t.Errorf("%s: got %#x, expected %#x", name, c[0], c[1])
		}
	}
}
