package gen12

import (
	"math"
	"math/bits"

	"github.com/shaderbench/shaderbench/bench/sim"
	"github.com/shaderbench/shaderbench/bench/sim/lanes"
	isa "github.com/shaderbench/shaderbench/compiler/isa/gen12"
	"github.com/shaderbench/shaderbench/compiler/softfloat"
)

// This file defines arithmetic channel by channel. Integers are exact until they reach the destination, and floats
// are bit patterns in the execution format. An implicit accumulator is the third operand.

type (
	integerFunc func(a, b, c int64) int64
	floatFunc   func(f softfloat.Format, a, b, c uint64) uint64
)

func wrapUint32Func(f func(uint32) int) integerFunc {
	return func(a, _, _ int64) int64 { return int64(f(uint32(a))) }
}

// encodeBitIndex returns count, or -1 if it is 32 because the bit scan found no set bit.
func encodeBitIndex(count int) int { return count | -(count >> 5) }

var integerFuncs = [256]integerFunc{
	isa.Mov:  func(a, _, _ int64) int64 { return a },
	isa.Not:  func(a, _, _ int64) int64 { return ^a },
	isa.And:  func(a, b, _ int64) int64 { return a & b },
	isa.Or:   func(a, b, _ int64) int64 { return a | b },
	isa.Xor:  func(a, b, _ int64) int64 { return a ^ b },
	isa.Shl:  func(a, b, _ int64) int64 { return a << (b & 31) },
	isa.Shr:  func(a, b, _ int64) int64 { return int64(uint32(a) >> (b & 31)) },
	isa.Asr:  func(a, b, _ int64) int64 { return a >> (b & 31) },
	isa.Add:  func(a, b, _ int64) int64 { return a + b },
	isa.Addc: func(a, b, _ int64) int64 { return a + b },
	isa.Subb: func(a, b, _ int64) int64 { return a - b },
	isa.Avg:  func(a, b, _ int64) int64 { return (a + b + 1) >> 1 },
	isa.Mul:  func(a, b, _ int64) int64 { return a * b },
	isa.Mac:  func(a, b, c int64) int64 { return a*b + c },
	isa.Mad:  func(a, b, c int64) int64 { return a + b*c },
	// The accumulator must hold the product with the low word of b.
	isa.Mach: func(a, b, c int64) int64 { return c + a*(b&^math.MaxUint16) },
	isa.Lzd:  wrapUint32Func(bits.LeadingZeros32),
	isa.Cbit: wrapUint32Func(bits.OnesCount32),
	isa.Fbl:  wrapUint32Func(func(a uint32) int { return encodeBitIndex(bits.TrailingZeros32(a)) }),
	isa.Fbh: func(a, _, _ int64) int64 {
		return int64(encodeBitIndex(bits.LeadingZeros32(uint32(a ^ a>>63))))
	},
	isa.Bfrev: func(a, _, _ int64) int64 { return int64(bits.Reverse32(uint32(a))) },
	isa.Bfi1:  func(a, b, _ int64) int64 { return (1<<(a&31) - 1) << (b & 31) },
	isa.Bfi2:  func(a, b, c int64) int64 { return b<<(bits.TrailingZeros32(uint32(a))&31)&a | c&^a },
}

// lookupIntegerOp returns the integer semantics of an instruction, or nil if it has none.
func lookupIntegerOp(in *isa.Inst) integerFunc {
	switch in.Op {
	case isa.Rol, isa.Ror:
		size := int64(8 * in.Src[0].Type.Size())
		return func(a, b, _ int64) int64 {
			if in.Op == isa.Ror {
				b = -b
			}
			a, b = a&(1<<size-1), b&(size-1)
			return (a<<b | a>>(size-b)) & (1<<size - 1)
		}
	case isa.Bfe:
		extract := selectExtractOp(in.Dst.Type).ScalarFunc()
		return func(a, b, c int64) int64 { return widenToInt64(extract(uint32(c), uint32(b), uint32(a)), in.Dst.Type) }
	case isa.Dp4a:
		left, right := in.Src[1].Type&^3, in.Src[2].Type&^3
		return func(sum, b, c int64) int64 {
			for shift := 0; shift < 32; shift += 8 {
				sum += widenToInt64(extendElement(uint32(b>>shift), left), left) * widenToInt64(extendElement(uint32(c>>shift), right), right)
			}
			return sum
		}
	case isa.Math:
		if in.Function < isa.MathDivide {
			return nil
		}
		return func(a, b, _ int64) int64 {
			switch {
			case b == 0:
				return -1
			case in.Function == isa.MathRemainder:
				return a % b
			}
			return a / b
		}
	}
	return integerFuncs[in.Op]
}

func wrapUnaryFunc(f func(softfloat.Format, uint64) uint64) floatFunc {
	return func(format softfloat.Format, a, _, _ uint64) uint64 { return f(format, a) }
}

var floatFuncs = [256]floatFunc{
	isa.Mov:  func(_ softfloat.Format, a, _, _ uint64) uint64 { return a },
	isa.Add:  func(f softfloat.Format, a, b, _ uint64) uint64 { return f.Add(a, b) },
	isa.Mul:  func(f softfloat.Format, a, b, _ uint64) uint64 { return f.Mul(a, b) },
	isa.Mad:  func(f softfloat.Format, a, b, c uint64) uint64 { return f.FMA(b, c, a) },
	isa.Mac:  softfloat.Format.FMA,
	isa.Frc:  wrapUnaryFunc(softfloat.Format.Fract),
	isa.Rndd: wrapUnaryFunc(softfloat.Format.Floor),
	isa.Rndu: wrapUnaryFunc(softfloat.Format.Ceil),
	isa.Rnde: wrapUnaryFunc(softfloat.Format.RoundEven),
	isa.Rndz: wrapUnaryFunc(softfloat.Format.Trunc),
}

var mathFuncs = [16]floatFunc{
	isa.MathInv: wrapUnaryFunc(softfloat.Format.Rcp), isa.MathSqrt: wrapUnaryFunc(softfloat.Format.Sqrt), isa.MathRsqrt: wrapUnaryFunc(softfloat.Format.Rsq),
	isa.MathLog: wrapUnaryFunc(softfloat.Format.Log2), isa.MathExp: wrapUnaryFunc(softfloat.Format.Exp2),
	isa.MathSin: wrapUnaryFunc(softfloat.Format.Sin), isa.MathCos: wrapUnaryFunc(softfloat.Format.Cos),
}

// lookupFloatOp returns the floating-point semantics of an instruction, or nil if it has none.
func lookupFloatOp(in *isa.Inst) floatFunc {
	if in.Op == isa.Math {
		return mathFuncs[in.Function]
	}
	return floatFuncs[in.Op]
}

// isCompareOrSelect reports whether an operation compares or selects, which it can do with any type.
func isCompareOrSelect(op isa.Op) bool {
	return op == isa.Sel || op == isa.Csel || op == isa.Cmp || op == isa.Cmpn
}

var conditionRelations = [16]lanes.Relation{
	isa.CondEQ: lanes.Equal, isa.CondNE: lanes.Less | lanes.Greater | lanes.Unordered,
	isa.CondGT: lanes.Greater, isa.CondGE: lanes.Greater | lanes.Equal,
	isa.CondLT: lanes.Less, isa.CondLE: lanes.Less | lanes.Equal,
	isa.CondUnordered: lanes.Unordered,
}

// widenToInt64 turns an extended element into its exact value.
func widenToInt64(element uint32, t isa.Type) int64 {
	if t.IsSigned() {
		return int64(int32(element))
	}
	return int64(element)
}

// channelValues is a value of the execution type for each channel.
type channelValues [maxChannels]int64

// loadChannelValues reads a source and applies its modifiers.
func (t *thread) loadChannelValues(in *instruction, o *operand, values *channelValues, mask uint32) {
	elements := t.loadOperand(o, t.viewTempArray(0), mask)
	channels := values[:bits.Len32(mask)]
	valueMask := widenToInt64(math.MaxUint32, o.dataType)
	for i := range channels {
		channels[i] = int64(int32(elements[i])) & valueMask
	}
	sourceFormat := toFloatFormat(o.dataType)
	if o.modifier == 0 && (in.floatFormat == 0 || in.floatFormat == sourceFormat) {
		return
	}
	for i, v := range channels {
		abs, negate := o.modifier&isa.Abs != 0, o.modifier&isa.Negate != 0
		switch {
		case in.floatFormat != 0:
			x := uint64(v)
			if abs {
				x = sourceFormat.Abs(x)
			}
			if negate {
				x = sourceFormat.Neg(x)
			}
			if sourceFormat != in.floatFormat {
				x = in.floatFormat.Convert(sourceFormat, x)
			}
			v = int64(x)
		case in.Op.IsLogic():
			v = ^v
		case abs && negate:
			v = min(v, -v)
		case abs:
			v = max(v, -v)
		default:
			v = -v
		}
		// A modifier acts at the width of a signed source, so the most negative value keeps its sign. The accumulator is wider.
		if o.dataType.IsSigned() && !o.isAccumulator() {
			v = widenToInt64(extendElement(uint32(v), o.dataType), o.dataType)
		}
		channels[i] = v
	}
}

func (in *instruction) evaluateCondition(a, b int64) bool {
	if in.floatFormat != 0 {
		return lanes.IsRelationTrue(in.relation, in.floatFormat.ToFloat64(uint64(a)), in.floatFormat.ToFloat64(uint64(b)))
	}
	return lanes.IsRelationTrue(in.relation, a, b)
}

// interpretArithmetic is the reference implementation of every arithmetic instruction. predicateMask selects the
// source of a predicated sel. It returns the channels in which the conditional modifier is true.
func (t *thread) interpretArithmetic(in *instruction, out *lanes.Array, mask, predicateMask uint32) (outcome uint32) {
	a, b, c := &t.sourceValues[0], &t.sourceValues[1], &t.sourceValues[2]
	for i := range in.SourceCount() {
		t.loadChannelValues(in, &in.src[i], &t.sourceValues[i], mask)
	}
	if in.Op == isa.Mac || in.Op == isa.Mach {
		t.loadAccumulator(in, c, mask)
	}
	needsNoConversion := !in.Saturate && !in.setsFlag &&
		(in.integerOp != nil && !in.dst.dataType.IsFloat() || in.floatOp != nil && in.floatFormat == softfloat.F32 && in.dst.dataType == isa.F)
	for ; mask != 0; mask &= mask - 1 {
		i := bits.TrailingZeros32(mask) & 31
		v, first := a[i], false
		switch {
		case in.integerOp != nil:
			v = in.integerOp(v, b[i], c[i])
		case in.floatOp != nil:
			v = int64(in.floatOp(in.floatFormat, uint64(v), uint64(b[i]), uint64(c[i])))
		case in.Op == isa.Cmp || in.Op == isa.Cmpn:
			// With a NaN operand, cmpn gives the result that makes a following sel take the other operand.
			bit := in.evaluateCondition(v, b[i])
			if in.Op == isa.Cmpn && in.floatFormat != 0 && in.floatFormat.IsNaN(uint64(b[i])) {
				bit = in.Cond != isa.CondNE
			}
			out[i] = -boolToBit(bit)
			outcome |= boolToBit(bit) << i
			continue
		case in.Op == isa.Csel:
			first = in.evaluateCondition(c[i], 0)
		case in.Cond == isa.CondNone:
			first = predicateMask>>i&1 != 0
		case in.floatFormat != 0 && in.Cond == isa.CondLT:
			v, first = int64(in.floatFormat.Min(uint64(v), uint64(b[i]))), true
		case in.floatFormat != 0 && in.Cond == isa.CondGE:
			v, first = int64(in.floatFormat.Max(uint64(v), uint64(b[i]))), true
		default:
			first = in.evaluateCondition(v, b[i])
		}
		if in.isSelect && !first {
			v = b[i]
		}
		if in.writesAccumulator {
			v = t.writeAccumulator(in, i, v)
		}
		if needsNoConversion {
			out[i] = uint32(v)
		} else if out[i] = t.convertResult(in, v); in.setsFlag {
			outcome |= boolToBit(in.evaluateResultCondition(out[i])) << i
		}
	}
	return outcome
}

func boolToBit(b bool) uint32 {
	if b {
		return 1
	}
	return 0
}

// evaluateResultCondition tests a result against zero, after its conversion and saturation.
func (in *instruction) evaluateResultCondition(result uint32) bool {
	t := in.dst.dataType
	if t.IsFloat() {
		return lanes.IsRelationTrue(in.relation, toFloatFormat(t).ToFloat64(uint64(result)), 0)
	}
	return lanes.IsRelationTrue(in.relation, widenToInt64(extendElement(result, t), t), 0)
}

// The rounding modes in cr0.0.
const (
	roundingModeShift = 4
	roundToEven       = 0
	roundTowardZero   = 3
)

func (t *thread) readRoundingMode() uint32 {
	return t.registerFile[controlRegister*wordsPerRegister] >> roundingModeShift & 3
}

// dependsOnRoundingMode reports whether the rounding mode can change an instruction's result.
func (in *instruction) dependsOnRoundingMode() bool {
	return in.narrowsToHalf() || in.floatFormat == 0 && in.dst.dataType.IsFloat() && !isCompareOrSelect(in.Op) ||
		in.floatFormat != 0 && (in.Op == isa.Add || in.Op == isa.Mul || in.Op == isa.Mad || in.Op == isa.Mac)
}

func (in *instruction) narrowsToHalf() bool {
	return in.Op == isa.Mov && in.floatFormat == softfloat.F32 && in.dst.dataType == isa.HF
}

func (t *thread) checkRounding(in *instruction) *sim.Fault {
	if mode := t.readRoundingMode(); mode != roundToEven && (!in.narrowsToHalf() || mode != roundTowardZero) {
		return in.faultf(sim.UnsupportedFeature, "unsupported rounding mode %d", mode)
	}
	return nil
}

// convertResult converts a result from the execution type to the destination type.
func (t *thread) convertResult(in *instruction, v int64) uint32 {
	to := in.dst.dataType
	size := 8 * to.Size()
	x := uint64(v)
	switch {
	case !to.IsFloat() && in.floatFormat == 0:
		if in.Saturate && to.IsSigned() {
			v = min(max(v, -1<<(size-1)), 1<<(size-1)-1)
		} else if in.Saturate {
			v = min(max(v, 0), 1<<size-1)
		}
		return uint32(v)
	case to.IsSigned():
		return uint32(in.floatFormat.ToInt(x, size))
	case !to.IsFloat():
		return uint32(in.floatFormat.ToUint(x, size))
	case in.floatFormat == 0:
		x = toFloatFormat(to).FromInt(v)
	case in.floatFormat == toFloatFormat(to):
	case in.narrowsToHalf() && t.readRoundingMode() == roundTowardZero:
		x = softfloat.ToHalfTowardZero(x)
	default:
		x = toFloatFormat(to).Convert(in.floatFormat, x)
	}
	if in.Saturate {
		x = toFloatFormat(to).Saturate(x)
	}
	return uint32(x)
}

// computeAccumulatorIndex returns the dword of the accumulators that a channel of an instruction uses.
func (in *instruction) computeAccumulatorIndex(channel int) int {
	if in.dst.isAccumulator() {
		return (in.dst.computeChannelOffset(channel)/4 - accumulatorRegister*wordsPerRegister) & 15
	}
	return (int(in.Channel)%wordsPerRegister + channel) & 15
}

func (t *thread) loadAccumulator(in *instruction, values *channelValues, mask uint32) {
	for i := range lanes.IterateMask(uint64(mask)) {
		at := in.computeAccumulatorIndex(i)
		values[i] = int64(t.accumulatorHigh[at])<<32 | int64(t.registerFile[accumulatorRegister*wordsPerRegister+at])
	}
}

// writeAccumulator stores a channel's result in the accumulator, and returns the value for the destination.
func (t *thread) writeAccumulator(in *instruction, channel int, v int64) (result int64) {
	at, accumulated := in.computeAccumulatorIndex(channel), v
	switch in.Op {
	case isa.Addc, isa.Subb:
		accumulated = v >> 32 & 1
	case isa.Mach:
		v >>= 32
	}
	t.accumulatorHigh[at] = int32(accumulated >> 32)
	if !in.dst.isAccumulator() {
		t.registerFile[accumulatorRegister*wordsPerRegister+at] = uint32(accumulated)
	}
	return v
}
