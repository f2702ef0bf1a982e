package ir

import (
	"math"
	"math/bits"

	"github.com/shaderbench/shaderbench/compiler/softfloat"
)

// Format returns the float format of the type's size.
func (t Type) Format() softfloat.Format { return softfloat.Format(t.Bits()) }

// Eval computes an Arithmetic instruction for one lane. Operands and result are zero above their width.
func Eval(in *Instr, a, b, c uint64) uint64 {
	switch op := in.Op; {
	case op.Has(Converts):
		return evalConversion(op, in.Type, in.From(), a, b) & in.Type.Mask()
	case op.Has(Float):
		return evalFloat(op, in.Type.Format(), a, b, c)
	default:
		return evalInteger(op, in.Type, a, b, c) & in.Type.Mask()
	}
}

// Identity returns the identity element of the operation for type t.
func (c Combine) Identity(t Type) uint64 {
	switch c {
	case CombineMul:
		return 1
	case CombineUMin, CombineAnd:
		return t.Mask()
	case CombineSMin:
		return t.Mask() >> 1
	case CombineSMax:
		return t.Mask()>>1 + 1
	case CombineFMul:
		return t.Format().FromFloat64(1)
	case CombineFMin:
		return t.Format().FromFloat64(math.Inf(1))
	case CombineFMax:
		return t.Format().FromFloat64(math.Inf(-1))
	}
	return 0
}

// Apply returns what memory holds after an atomic. Only CompareExchange reads expected.
func (c Combine) Apply(t Type, old, operand, expected uint64) uint64 {
	switch {
	case c == CompareExchange && old != expected:
		return old
	case c >= Exchange:
		return operand
	}
	return Eval(&Instr{Op: c.Op(), Type: t}, old, operand, 0)
}

func evalInteger(op Op, t Type, a, b, c uint64) uint64 {
	sa, sb := t.Signed(a), t.Signed(b)
	switch op {
	case Add:
		return a + b
	case Sub:
		return a - b
	case Mul:
		return a * b
	case UMulHigh, SMulHigh:
		return evalMulHigh(op == SMulHigh, t, a, b)
	case UDiv, SDiv, URem, SRem:
		return evalDivision(op, t, a, b)
	case Neg:
		return -a
	case Abs:
		return uint64(max(sa, -sa))
	case UMin:
		return min(a, b)
	case UMax:
		return max(a, b)
	case SMin:
		return uint64(min(sa, sb))
	case SMax:
		return uint64(max(sa, sb))
	case And:
		return a & b
	case Or:
		return a | b
	case Xor:
		return a ^ b
	case Not:
		return ^a
	case Shl:
		return a << (uint(b) % t.Bits())
	case UShr:
		return a >> (uint(b) % t.Bits())
	case SShr:
		return uint64(sa >> (uint(b) % t.Bits()))
	case BitSelect:
		return a&b | ^a&c
	case UBitExtract:
		return a >> (b % 32) & (1<<(c%32) - 1)
	case SBitExtract:
		return uint64(sa >> (b % 32) << (64 - c%32) >> (64 - c%32))
	case BitReverse:
		return bits.Reverse64(a) >> (64 - t.Bits())
	case UDot4, SDot4:
		for shift := 0; shift < 32; shift += 8 {
			if op == SDot4 {
				c += uint64(B8.Signed(a>>shift) * B8.Signed(b>>shift))
			} else {
				c += (a >> shift & 0xff) * (b >> shift & 0xff)
			}
		}
		return c
	case Select:
		if a != 0 {
			return b
		}
		return c
	}
	if op.IsPacked() {
		element := Instr{Op: elementOps[op-PackedAdd], Type: B16}
		return Eval(&element, a&0xffff, b&0xffff, 0) | Eval(&element, a>>16, b>>16, 0)<<16
	}
	panic("ir: " + op.String() + " is not arithmetic")
}

func evalMulHigh(signed bool, t Type, a, b uint64) uint64 {
	switch {
	case t != B64 && signed:
		return uint64(t.Signed(a) * t.Signed(b) >> t.Bits())
	case t != B64:
		return a * b >> t.Bits()
	}
	high, _ := bits.Mul64(a, b)
	if signed {
		high -= a>>63*b + b>>63*a
	}
	return high
}

func evalDivision(op Op, t Type, a, b uint64) uint64 {
	switch {
	case b == 0 && (op == URem || op == SRem):
		return a
	case b == 0:
		return t.Mask()
	case op == UDiv:
		return a / b
	case op == URem:
		return a % b
	case op == SDiv:
		return uint64(t.Signed(a) / t.Signed(b))
	}
	return uint64(t.Signed(a) % t.Signed(b))
}

func evalFloat(op Op, f softfloat.Format, a, b, c uint64) uint64 {
	switch op {
	case FAdd:
		return f.Add(a, b)
	case FMul:
		return f.Mul(a, b)
	case FFma:
		return f.FMA(a, b, c)
	case FDiv:
		return f.Div(a, b)
	case FNeg:
		return f.Neg(a)
	case FAbs:
		return f.Abs(a)
	case FMin:
		return f.Min(a, b)
	case FMax:
		return f.Max(a, b)
	case FSat:
		return f.Saturate(a)
	case FRcp:
		return f.Rcp(a)
	case FRsq:
		return f.Rsq(a)
	case FSqrt:
		return f.Sqrt(a)
	case FExp2:
		return f.Exp2(a)
	case FLog2:
		return f.Log2(a)
	case FSin:
		return f.Sin(a)
	case FSinTurns:
		return f.SinTurns(a)
	case FCosTurns:
		return f.CosTurns(a)
	case FCos:
		return f.Cos(a)
	case FFloor:
		return f.Floor(a)
	case FCeil:
		return f.Ceil(a)
	case FTrunc:
		return f.Trunc(a)
	case FRound:
		return f.RoundEven(a)
	case FFract:
		return f.Fract(a)
	case FLdexp:
		return f.Ldexp(a, int32(b))
	case FMantissa:
		mantissa, _ := f.Frexp(a)
		return mantissa
	}
	panic("ir: " + op.String() + " is not arithmetic")
}

func evalConversion(op Op, to, from Type, a, b uint64) uint64 {
	f := from.Format()
	switch op {
	case Eq:
		return convertBoolToBit(a == b)
	case Ne:
		return convertBoolToBit(a != b)
	case ULt:
		return convertBoolToBit(a < b)
	case ULe:
		return convertBoolToBit(a <= b)
	case SLt:
		return convertBoolToBit(from.Signed(a) < from.Signed(b))
	case SLe:
		return convertBoolToBit(from.Signed(a) <= from.Signed(b))
	case FEq:
		return convertBoolToBit(f.ToFloat64(a) == f.ToFloat64(b))
	case FNe:
		return convertBoolToBit(f.ToFloat64(a) != f.ToFloat64(b))
	case FLt:
		return convertBoolToBit(f.ToFloat64(a) < f.ToFloat64(b))
	case FLe:
		return convertBoolToBit(f.ToFloat64(a) <= f.ToFloat64(b))
	case BitCount:
		return uint64(bits.OnesCount64(a))
	case FindLSB:
		return uint64(bits.Len64(a&-a) - 1)
	case FindUMSB:
		return uint64(bits.Len64(a) - 1)
	case FindSMSB:
		signed := from.Signed(a)
		return uint64(bits.Len64(uint64(signed^signed>>63)) - 1)
	case FExponent:
		_, exponent := f.Frexp(a)
		return uint64(exponent)
	case UConvert:
		return a
	case SConvert:
		return uint64(from.Signed(a))
	case FConvert:
		return to.Format().Convert(f, a)
	case UToF:
		return to.Format().FromUint(a)
	case SToF:
		return to.Format().FromInt(from.Signed(a))
	case FToU:
		return f.ToUint(a, int(to.Bits()))
	case FToS:
		return uint64(f.ToInt(a, int(to.Bits())))
	case Pack:
		return a | b<<from.Bits()
	case High:
		return a >> to.Bits()
	}
	panic("ir: " + op.String() + " is not arithmetic")
}

func convertBoolToBit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

// IsFloatReduction reports whether in is a subgroup reduction or scan of floats.
func (in *Instr) IsFloatReduction() bool {
	return in.Op >= Reduce && in.Op <= ExclusiveScan && in.Combine() >= CombineFAdd
}
