package ir

import (
	"math"
	"math/bits"
	"slices"
)

// Bound is the range and the known bits of a value of up to 32 bits, read as unsigned. A B64 is always unbounded.
type Bound struct {
	Max uint32
	// MaybeSetBits has the bits that are not known to be zero.
	MaybeSetBits uint32
}

var fullRangeBound = Bound{math.MaxUint32, math.MaxUint32}

// BoundsAnalysis computes the bounds of a function's values on demand, in linear time overall. The function may grow between
// queries.
type BoundsAnalysis struct {
	function *Func
	cache    []Bound
}

// Reset clears the cache and selects the function f.
func (b *BoundsAnalysis) Reset(f *Func) { b.function, b.cache = f, b.cache[:0] }

// ComputeBound returns the bound of a value.
func (b *BoundsAnalysis) ComputeBound(v Value) Bound {
	switch in := &b.function.Instrs[v]; {
	case in.Op == Const && in.Type != B64:
		return Bound{uint32(in.Imm), uint32(in.Imm)}
	case int(v) < len(b.cache):
	case in.Type == B32 && !hasKnownBounds[in.Op]:
		return fullRangeBound
	case in.Type == B32 && in.Op == System:
		return b.function.computeSystemBound(in)
	default:
		b.extendCache(int(v) + 1)
	}
	return b.cache[v]
}

// extendCache computes the bounds of the values below end.
func (b *BoundsAnalysis) extendCache(end int) {
	first := len(b.cache)
	b.cache = slices.Grow(b.cache, end-first)[:end]
	instrs := b.function.Instrs[first:end]
	bounds := b.cache[first:][:len(instrs)]
	for i := range instrs {
		switch in := &instrs[i]; {
		case in.Type < B32:
			bounds[i] = Bound{uint32(in.Type.Mask()), uint32(in.Type.Mask())}
		case in.Type > B32 || !hasKnownBounds[in.Op]:
			bounds[i] = fullRangeBound
		case in.Op == Const:
			bounds[i] = Bound{uint32(in.Imm), uint32(in.Imm)}
		default:
			bounds[i] = b.computeInstrBound(Value(first+i), in)
		}
	}
}

// hasKnownBounds marks the operations whose result may have less than the full range.
var hasKnownBounds = [256]bool{
	Const: true, System: true, Phi: true, CountBelow: true, BitCount: true, UConvert: true, ReadFirst: true, ReadLane: true,
	Add: true, Sub: true, Mul: true, UMulHigh: true, UDiv: true, URem: true, And: true, Or: true, Xor: true, UMin: true, UMax: true,
	SMin: true, SMax: true, Select: true, Shl: true, UShr: true, UBitExtract: true,
}

// newUpperBound returns the bound of a value with trailingZeros zero bits. The value may wrap if limit exceeds 32 bits.
func newUpperBound(limit uint64, trailingZeros int) Bound {
	limit = min(limit, math.MaxUint32)
	return newMaskedBound(uint32(limit), math.MaxUint32<<trailingZeros)
}

func newMaskedBound(limit, ones uint32) Bound {
	ones &= 1<<bits.Len32(limit) - 1
	return Bound{min(limit, ones), ones}
}

func (x Bound) countTrailingZeros() int { return bits.TrailingZeros32(x.MaybeSetBits) }

func (x Bound) computeUnion(y Bound) Bound {
	return Bound{max(x.Max, y.Max), x.MaybeSetBits | y.MaybeSetBits}
}

func (b *BoundsAnalysis) computeInstrBound(v Value, in *Instr) Bound {
	switch in.Op {
	case System:
		return b.function.computeSystemBound(in)
	case Phi:
		return b.computePhiBound(v)
	case CountBelow, BitCount:
		return newUpperBound(uint64(b.function.TypeOf(in.Args[0]).Bits()), 0)
	case UConvert, ReadFirst, ReadLane:
		return b.cache[in.Args[0]]
	}
	x, y, z := b.cache[in.Args[0]], b.cache[in.Args[1]], b.cache[in.Args[2]]
	k, constant := b.function.Constant(in.Args[1])
	switch op := in.Op; {
	case op == Add && x.MaybeSetBits&y.MaybeSetBits == 0, op == Or, op == Xor:
		return newMaskedBound(newUpperBound(uint64(x.Max)+uint64(y.Max), 0).Max, x.MaybeSetBits|y.MaybeSetBits)
	case op == Add:
		return newUpperBound(uint64(x.Max)+uint64(y.Max), min(x.countTrailingZeros(), y.countTrailingZeros()))
	case op == Sub && b.function.Instrs[in.Args[0]].Op == Const && y.Max <= x.Max:
		return newUpperBound(uint64(x.Max), min(x.countTrailingZeros(), y.countTrailingZeros()))
	case op == Sub:
		return newUpperBound(math.MaxUint32, min(x.countTrailingZeros(), y.countTrailingZeros()))
	case op == Mul:
		return newUpperBound(uint64(x.Max)*uint64(y.Max), x.countTrailingZeros()+y.countTrailingZeros())
	case op == UMulHigh:
		return newUpperBound(uint64(x.Max)*uint64(y.Max)>>32, 0)
	case op == UDiv && constant && k != 0:
		return newUpperBound(uint64(x.Max)/k, 0)
	case op == URem && constant && k != 0:
		return newUpperBound(min(uint64(x.Max), k-1), 0)
	case op == And:
		return newMaskedBound(min(x.Max, y.Max), x.MaybeSetBits&y.MaybeSetBits)
	case op == UMin, op == SMin && max(x.Max, y.Max) <= math.MaxInt32:
		return newMaskedBound(min(x.Max, y.Max), x.MaybeSetBits|y.MaybeSetBits)
	case op == SMax && min(x.Max, y.Max) <= math.MaxInt32:
		return newMaskedBound(min(max(x.Max, y.Max), math.MaxInt32), x.MaybeSetBits|y.MaybeSetBits)
	case op == UMax, op == SMin, op == SMax:
		return x.computeUnion(y)
	case op == Select:
		return y.computeUnion(z)
	case op == Shl && constant:
		return newMaskedBound(newUpperBound(uint64(x.Max)<<(k%32), 0).Max, x.MaybeSetBits<<(k%32))
	case op == Shl:
		return newUpperBound(uint64(x.Max)<<min(y.Max, 31), x.countTrailingZeros())
	case op == UShr && constant:
		return Bound{x.Max >> (k % 32), x.MaybeSetBits >> (k % 32)}
	case op == UShr:
		return newUpperBound(uint64(x.Max), 0)
	case op == UBitExtract:
		return newUpperBound(min(uint64(x.Max), 1<<min(z.Max, 31)-1), 0)
	}
	return fullRangeBound
}

func (b *BoundsAnalysis) computePhiBound(v Value) Bound {
	args := b.function.Args(v)
	if len(args) == 0 { // its loop is still being built
		return fullRangeBound
	}
	var bound Bound
	for _, arg := range args {
		if arg >= v {
			return fullRangeBound
		}
		bound = bound.computeUnion(b.cache[arg])
	}
	return bound
}

func (f *Func) computeSystemBound(in *Instr) Bound {
	switch in.Builtin() {
	case LocalID:
		return newUpperBound(uint64(f.Interface.WorkgroupSize[in.Component()]-1), 0)
	case LocalIndex:
		return newUpperBound(uint64(f.Interface.Invocations()-1), 0)
	case SubgroupID:
		return newUpperBound(uint64(f.Interface.Invocations()-1)/uint64(f.Width), 0)
	case LaneID:
		return newUpperBound(uint64(f.Width-1), 0)
	}
	return fullRangeBound
}
