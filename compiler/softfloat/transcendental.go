package softfloat

import "math"

// These functions are for F16 and F32, where they are within one ULP.
// They evaluate power series, because the results of package math depend on the platform.

// InvTwoPi is the number of turns in a radian.
const InvTwoPi = 1 / (2 * math.Pi)

// PowerSeries holds the coefficients of a polynomial, highest power first.
type PowerSeries [10]float64

// Exp2Series returns the series in x for 2 to the power x, where |x| <= 1/2.
func Exp2Series() PowerSeries { return exp2Series }

// Log2Series returns the series in s*s for log2((1+s)/(1-s))/s.
func Log2Series() PowerSeries { return log2Series }

// SineSeries returns the series in t*t for sin(2*pi*t)/t, where |t| <= 1/4.
func SineSeries() PowerSeries { return sineSeries }

var (
	exp2Series = buildSeries(1, func(k float64) float64 { return math.Ln2 / k })
	log2Series = buildSeries(2/math.Ln2, func(k float64) float64 { return (2*k - 1) / (2*k + 1) })
	sineSeries = buildSeries(2*math.Pi, func(k float64) float64 { return -4 * math.Pi * math.Pi / (2 * k * (2*k + 1)) })
)

// buildSeries builds coefficients from the constant term and the ratio of term k to the one before.
func buildSeries(term float64, ratio func(k float64) float64) (s PowerSeries) {
	for k := range s {
		s[len(s)-1-k] = term
		term *= ratio(float64(k + 1))
	}
	return s
}

func (s *PowerSeries) evaluate(x float64) float64 {
	sum := s[0]
	for _, c := range s[1:] {
		sum = math.FMA(sum, x, c)
	}
	return sum
}

// Exp2 returns 2 to the power x.
func (f Format) Exp2(x uint64) uint64 {
	v := f.ToFloat64(x)
	if v != v {
		return f.FromFloat64(v)
	}
	v = max(min(v, 200), -200)
	integerPart := math.RoundToEven(v)
	return f.FromFloat64(exp2Series.evaluate(v-integerPart) * computePowerOfTwo(int(integerPart)))
}

// Log2 returns the logarithm to base 2.
func (f Format) Log2(x uint64) uint64 {
	v := f.ToFloat64(x)
	switch {
	case v == 0:
		return f.FromFloat64(math.Inf(-1))
	case !(v > 0):
		return f.FromFloat64(math.NaN())
	case math.IsInf(v, 1):
		return f.FromFloat64(v)
	}
	exponent := int(math.Float64bits(v*math.Sqrt2)>>52) - 1023
	mantissa := float64(v * computePowerOfTwo(-exponent))
	s := (mantissa - 1) / (mantissa + 1)
	return f.FromFloat64(math.FMA(log2Series.evaluate(s*s), s, float64(exponent)))
}

// SinTurns returns the sine of x turns.
func (f Format) SinTurns(x uint64) uint64 {
	v := f.ToFloat64(x)
	t := v - math.RoundToEven(v)
	magnitude := math.Abs(t)
	return f.FromFloat64(computeQuarterTurnSine(math.Copysign(min(magnitude, 0.5-magnitude), t)))
}

// CosTurns returns the cosine of x turns.
func (f Format) CosTurns(x uint64) uint64 {
	v := f.ToFloat64(x)
	return f.FromFloat64(computeQuarterTurnSine(0.25 - math.Abs(v-math.RoundToEven(v))))
}

func computeQuarterTurnSine(t float64) float64 { return sineSeries.evaluate(t*t) * t }

// Sin returns the sine of x radians, after a conversion to turns rounded to the format.
func (f Format) Sin(x uint64) uint64 { return f.SinTurns(f.Mul(x, f.FromFloat64(InvTwoPi))) }

// Cos returns the cosine of x radians, after a conversion to turns rounded to the format.
func (f Format) Cos(x uint64) uint64 { return f.CosTurns(f.Mul(x, f.FromFloat64(InvTwoPi))) }
