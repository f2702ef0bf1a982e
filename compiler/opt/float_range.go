package opt

import (
	"math"

	"github.com/shaderbench/shaderbench/compiler/ir"
)

// floatRange bounds a float that is not a NaN.
type floatRange struct{ low, high float64 }

var unboundedRange = floatRange{math.Inf(-1), math.Inf(1)}

// maxRangeDepth bounds the operands that computeFloatRange follows.
const maxRangeDepth = 3

func computeFloatRange(f *ir.Func, v ir.Value, depth int) floatRange {
	in := f.At(v)
	switch in.Op {
	case ir.Const:
		if value := in.Type.Format().ToFloat64(in.Imm); !math.IsNaN(value) {
			return floatRange{value, value}
		}
	case ir.FSat, ir.FFract:
		return floatRange{0, 1}
	case ir.FSin, ir.FCos, ir.FSinTurns, ir.FCosTurns:
		return floatRange{-1, 1}
	case ir.FAbs, ir.FExp2, ir.FSqrt, ir.UToF:
		return floatRange{0, math.Inf(1)}
	case ir.FNeg:
		r := computeFloatRange(f, in.Args[0], depth)
		return floatRange{-r.high, -r.low}
	case ir.FMin, ir.FMax, ir.FAdd, ir.FMul, ir.FFma:
		if depth > 0 {
			return computeOperationRange(f, in, depth-1)
		}
	}
	return unboundedRange
}

func computeOperationRange(f *ir.Func, in *ir.Instr, depth int) floatRange {
	x, y := computeFloatRange(f, in.Args[0], depth), computeFloatRange(f, in.Args[1], depth)
	switch in.Op {
	case ir.FMin:
		return floatRange{min(x.low, y.low), min(x.high, y.high)}
	case ir.FMax:
		return floatRange{max(x.low, y.low), max(x.high, y.high)}
	case ir.FAdd:
		return x.add(y)
	}
	product := x.multiply(y)
	first, isFirstNegated := stripNegations(f, in.Args[0])
	if second, isNegated := stripNegations(f, in.Args[1]); first == second && isNegated == isFirstNegated {
		product.low = 0
	} else if first == second {
		product.high = 0
	}
	if in.Op == ir.FFma {
		return product.add(computeFloatRange(f, in.Args[2], depth))
	}
	return product
}

func (r floatRange) add(other floatRange) floatRange {
	if sum := (floatRange{r.low + other.low, r.high + other.high}); sum.low <= sum.high {
		return sum
	}
	return unboundedRange
}

func (r floatRange) multiply(other floatRange) floatRange {
	product := floatRange{math.Inf(1), math.Inf(-1)}
	for _, corner := range [...]float64{r.low * other.low, r.low * other.high, r.high * other.low, r.high * other.high} {
		if math.IsNaN(corner) { // zero times an unbounded value
			corner = 0
		}
		product = floatRange{min(product.low, corner), max(product.high, corner)}
	}
	return product
}

func isAtMostOne(m ruleMatch) bool {
	return computeFloatRange(m.builder.Func, m.boundValues[varA], maxRangeDepth).high <= 1
}
