package amdgpu

import (
	"math"
	"math/bits"

	"github.com/shaderbench/shaderbench/bench/sim/lanes"
	isa "github.com/shaderbench/shaderbench/compiler/isa/amdgpu"
	"github.com/shaderbench/shaderbench/compiler/softfloat"
)

// laneFunc64 is one lane of an operation with a 64-bit operand or result.
type laneFunc64 func(a, b, c uint64) uint64

func wrapUnaryFunc(f func(uint64) uint64) laneFunc64 {
	return func(a, _, _ uint64) uint64 { return f(a) }
}

func wrapBinaryFunc(f func(a, b uint64) uint64) laneFunc64 {
	return func(a, b, _ uint64) uint64 { return f(a, b) }
}

func propagateNaN(f func(a, b uint64) uint64) laneFunc64 {
	return func(a, b, _ uint64) uint64 {
		return selectValue(softfloat.F64.IsNaN(a) || softfloat.F64.IsNaN(b), softfloat.F64.FromFloat64(math.NaN()), f(a, b))
	}
}

var laneFuncs64 = map[isa.Op]laneFunc64{
	isa.VAddF64:         wrapBinaryFunc(softfloat.F64.Add),
	isa.VMulF64:         wrapBinaryFunc(softfloat.F64.Mul),
	isa.VMinF64:         wrapBinaryFunc(softfloat.F64.Min),
	isa.VMaxF64:         wrapBinaryFunc(softfloat.F64.Max),
	isa.VMinimumF64:     propagateNaN(softfloat.F64.Min),
	isa.VMaximumF64:     propagateNaN(softfloat.F64.Max),
	isa.VFmaF64:         softfloat.F64.FMA,
	isa.VRcpF64:         wrapUnaryFunc(softfloat.F64.Rcp),
	isa.VRsqF64:         wrapUnaryFunc(softfloat.F64.Rsq),
	isa.VSqrtF64:        wrapUnaryFunc(softfloat.F64.Sqrt),
	isa.VTruncF64:       wrapUnaryFunc(softfloat.F64.Trunc),
	isa.VCeilF64:        wrapUnaryFunc(softfloat.F64.Ceil),
	isa.VFloorF64:       wrapUnaryFunc(softfloat.F64.Floor),
	isa.VRndneF64:       wrapUnaryFunc(softfloat.F64.RoundEven),
	isa.VFractF64:       wrapUnaryFunc(softfloat.F64.Fract),
	isa.VLdexpF64:       func(a, b, _ uint64) uint64 { return softfloat.F64.Ldexp(a, int32(b)) },
	isa.VFrexpMantF64:   wrapUnaryFunc(newFrexpMantissa(softfloat.F64)),
	isa.VFrexpExpI32F64: wrapUnaryFunc(newFrexpExponent(softfloat.F64)),
	isa.VCvtI32F64:      func(a, _, _ uint64) uint64 { return uint64(softfloat.F64.ToInt(a, 32)) },
	isa.VCvtU32F64:      func(a, _, _ uint64) uint64 { return softfloat.F64.ToUint(a, 32) },
	isa.VCvtF64I32:      func(a, _, _ uint64) uint64 { return softfloat.F64.FromInt(signExtend32(a)) },
	isa.VCvtF64U32:      wrapUnaryFunc(softfloat.F64.FromUint),
	isa.VCvtF32F64:      func(a, _, _ uint64) uint64 { return softfloat.F32.Convert(softfloat.F64, a) },
	isa.VCvtF64F32:      func(a, _, _ uint64) uint64 { return softfloat.F64.Convert(softfloat.F32, a) },
	isa.VDivFixupF64:    newDivFixup(softfloat.F64),
}

func (pd *predecoder) decodeOp64(f laneFunc64) instructionHandler {
	return pd.decodePerLaneOp(func(_ *wave, _ int, a, b, c uint64) uint64 { return f(a, b, c) })
}

// decodePerLaneOp decodes an operation of up to 64 bits that is computed one lane at a time.
func (pd *predecoder) decodePerLaneOp(f func(w *wave, lane int, a, b, c uint64) uint64) instructionHandler {
	if pd.OMod != 0 {
		return nil
	}
	src, low, high := [3]sourcePair{pd.decodeSourcePair(0), pd.decodeSourcePair(1), pd.decodeSourcePair(2)}, pd.Dst, pd.Dst+isa.Operand(pd.CountDstWords()-1)
	format, saturate := toFloatFormat(pd.isaOpcodeDescriptor.Dst), pd.HasFlag(isa.Clamp) && pd.isaOpcodeDescriptor.Dst.IsFloat()
	return func(w *wave) {
		a, aPoison := src[0].read(w)
		b, bPoison := src[1].read(w)
		c, cPoison := src[2].read(w)
		lows, highs := w.lookupVectorRegister(low), w.lookupVectorRegister(high)
		for i := range lanes.IterateMask(w.execMask) {
			value := f(w, i, a.readLane(i), b.readLane(i), c.readLane(i))
			if saturate {
				value = format.Saturate(value)
			}
			highs[i] = uint32(value >> 32)
			lows[i] = uint32(value)
		}
		w.setPoison(low, aPoison|bPoison|cPoison)
		w.setPoison(high, aPoison|bPoison|cPoison)
	}
}

func (pd *predecoder) decodeShift64() instructionHandler {
	count, value, dst, op := pd.decodeSource(0), pd.decodeSourcePair(1), pd.Dst, pd.Op
	return func(w *wave) {
		counts, countPoison := count.read(w)
		x, poison := value.read(w)
		lows, highs := w.lookupVectorRegister(dst), w.lookupVectorRegister(dst+1)
		for i := range lanes.IterateMask(w.execMask) {
			shifted, n := x.readLane(i), counts[i]&63
			switch op {
			case isa.VLshlrevB64:
				shifted <<= n
			case isa.VLshrrevB64:
				shifted >>= n
			default:
				shifted = uint64(int64(shifted) >> n)
			}
			lows[i], highs[i] = uint32(shifted), uint32(shifted>>32)
		}
		w.setPoison(dst, poison|countPoison)
		w.setPoison(dst+1, poison|countPoison)
	}
}

// addWithCarry sets dst, which must be a temporary, to a+b or a-b with a carry, and returns the carry out.
func addWithCarry(op lanes.Op, dst, a, b *lanes.Array, carry, mask uint64) uint64 {
	if lanes.HasOneLane(mask) {
		lane := bits.TrailingZeros64(mask) % 64
		operand := uint64(b[lane]) + carry>>lane&1
		result := uint64(a[lane]) + selectValue(op == lanes.Sub, -operand, operand)
		dst[lane] = uint32(result)
		return result >> 32 & 1 << lane
	}
	lanes.Run(op, dst, a, b, splatOfZero, mask)
	if carry &= mask; carry != 0 {
		lanes.Run(op, dst, dst, splatOfOne, splatOfZero, carry)
	}
	wrapped := lanes.Less
	if op == lanes.Sub {
		wrapped = lanes.Greater
	}
	out := lanes.Compare(lanes.Unsigned, wrapped, dst, a, mask&^carry)
	if carry != 0 {
		out |= lanes.Compare(lanes.Unsigned, wrapped|lanes.Equal, dst, a, carry)
	}
	return out
}

func (pd *predecoder) decodeCarryOp() instructionHandler {
	first, second, carryIn := pd.decodeSource(0), pd.decodeSource(1), pd.decodeScalarSource(2)
	dst, carryOut, clamp := pd.decodeDestination(), pd.decodeScalarDestination(pd.SDst, isa.Mask), pd.HasFlag(isa.Clamp)
	op, limit := lanes.Sub, uint32(0)
	switch pd.Op {
	case isa.VAddCoU32, isa.VAddCoCiU32:
		op, limit = lanes.Add, math.MaxUint32
	case isa.VSubrevCoU32, isa.VSubrevCoCiU32:
		first, second = second, first
	}
	return func(w *wave) {
		a, aPoison := first.read(w)
		b, bPoison := second.read(w)
		carry, carryPoison := carryIn.read(w)
		sum, poison := &w.tempArrays[tempAuxiliary], aPoison|bPoison|carryPoison
		carry = addWithCarry(op, sum, a, b, carry, w.execMask)
		if clamp {
			lanes.Fill(sum, limit, carry)
		}
		lanes.Copy(dst.selectOutputArray(w), sum, w.execMask)
		dst.commit(w, poison)
		w.writeMask(carryOut, carry, poison)
	}
}

// decodeMultiplyAdd64 tracks the poison of the two result words separately, because compilers use the instruction
// for 32-bit results with an addend whose high word is uninitialized.
func (pd *predecoder) decodeMultiplyAdd64() instructionHandler {
	if pd.HasFlag(isa.Clamp) {
		return nil
	}
	first, second, addend := pd.decodeSource(0), pd.decodeSource(1), pd.decodeSourcePair(2)
	dst, carryOut, multiplyHigh := pd.Dst, pd.decodeScalarDestination(pd.SDst, isa.Mask), lanes.MulHighU
	if pd.Op == isa.VMadI64I32 {
		multiplyHigh = lanes.MulHighS
	}
	return func(w *wave) {
		a, aPoison := first.read(w)
		b, bPoison := second.read(w)
		cLow, lowPoison := addend.low.read(w)
		cHigh, highPoison := addend.high.read(w)
		low, high, product := &w.tempArrays[tempResult], &w.tempArrays[tempAuxiliary], &w.tempArrays[tempOffsets]
		lanes.Run(lanes.Mad, low, a, b, cLow, w.execMask)
		lanes.Run(multiplyHigh, product, a, b, splatOfZero, w.execMask)
		carry := addWithCarry(lanes.Add, high, product, cHigh, lanes.Compare(lanes.Unsigned, lanes.Less, low, cLow, w.execMask), w.execMask)
		if multiplyHigh == lanes.MulHighS {
			// Bit 64 of a signed sum also takes the sign extensions of both terms.
			lanes.Run(lanes.Xor, product, product, cHigh, splatOfZero, w.execMask)
			carry ^= lanes.Compare(lanes.Signed, lanes.Less, product, splatOfZero, w.execMask)
		}
		lanes.Run(lanes.Move, w.lookupVectorRegister(dst), low, low, low, w.execMask)
		lanes.Run(lanes.Move, w.lookupVectorRegister(dst+1), high, high, high, w.execMask)
		lowPoison |= aPoison | bPoison
		w.setPoison(dst, lowPoison)
		w.setPoison(dst+1, lowPoison|highPoison)
		w.writeMask(carryOut, carry, lowPoison|highPoison)
	}
}
