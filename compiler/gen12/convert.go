package gen12

import (
	"math"
	"math/bits"

	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/gen12"
	"github.com/shaderbench/shaderbench/compiler/mir"
)

func (s *selector) selectConversion(in *ir.Instr, c execControl) mir.Operand {
	a, from := in.Args[0], in.From()
	if source := s.irFunc.At(a); (in.Op == ir.FToU || in.Op == ir.FToS) && isPixelCenter(source) {
		return s.emitUnary(isa.Mov, c, isa.UD, s.dwordPool[s.valueStates[a].partsIndex])
	}
	switch in.Op {
	case ir.FConvert:
		return s.emitUnary(isa.Mov, c, toFloatType(in.Type), s.selectFloatSource(a))
	case ir.FToU:
		return s.emitUnary(isa.Mov, c, toUnsignedType(in.Type), s.selectFloatSource(a))
	case ir.FToS:
		return s.emitUnary(isa.Mov, c, toSignedType(toUnsignedType(in.Type)), s.selectFloatSource(a))
	case ir.UToF, ir.SToF:
		o, ok := s.matchSubword(a, in.Op == ir.SToF, true)
		if t := toUnsignedType(from); !ok && in.Op == ir.SToF {
			o = retypeOperand(s.materializeConstant(s.selectOperand(a)), toSignedType(t))
		} else if !ok {
			o = retypeOperand(s.materializeConstant(s.selectOperand(a)), t)
		}
		return s.emitUnary(isa.Mov, c, toFloatType(in.Type), o)
	case ir.High:
		return s.emitBinary(isa.Shr, c, isa.UD, s.selectOperand(a), newImmediate(isa.UD, uint32(in.Type.Bits())))
	case ir.Pack:
		t := toUnsignedType(from)
		high, dst := s.materializeConstant(s.selectTypedSource(in.Args[1], t)), s.newResult(c, t)
		s.emit(toMachineOp(isa.Mov), c, 1, extractField(dst, t, t.Size()), high, s.toCopySource(c, s.selectOperand(a)).WithFlags(mir.Tied))
		return dst
	}
	if in.Type <= from {
		return s.selectOperand(a)
	}
	t := toUnsignedType(from)
	if in.Op == ir.SConvert {
		return s.emitUnary(isa.Mov, c, isa.D, s.selectTypedSource(a, toSignedType(t)))
	}
	if o := s.selectTypedSource(a, t); t == isa.UW || o.Mods>>byteShift&3 != 0 {
		return s.emitUnary(isa.Mov, c, isa.UD, o)
	}
	return s.emitBinary(isa.And, c, isa.UD, s.selectOperand(a), newImmediate(isa.UD, math.MaxUint8)) // shorter than a mov
}

// matchSubword returns a deferred extraction of a byte or word as a region of its source.
func (s *selector) matchSubword(v ir.Value, allowSigned, allowByte bool) (mir.Operand, bool) {
	in := s.irFunc.At(v)
	if !s.needsMaterialization(v) || in.Type != ir.B32 || !in.Op.Has(ir.Arithmetic) {
		return mir.NewUndefOperand(), false
	}
	source := in.Args[0]
	k, constant := s.irFunc.Constant(in.Args[1])
	var offset, count uint64
	switch in.Op {
	case ir.UConvert, ir.SConvert:
		count, constant = uint64(in.From().Bits()), true
		if high := s.irFunc.At(source); high.Op == ir.High && high.From() != ir.B64 {
			source, offset = high.Args[0], count
		}
	case ir.UShr, ir.SShr:
		offset, count = k, 32-k
	case ir.UBitExtract, ir.SBitExtract:
		if n, ok := s.irFunc.Constant(in.Args[2]); ok {
			offset, count = k, n
		}
	case ir.And:
		if k&(k+1) == 0 {
			count = uint64(bits.Len64(k))
		}
		if shift := s.irFunc.At(source); shift.Op == ir.UShr && count != 0 {
			if by, ok := s.irFunc.Constant(shift.Args[1]); ok && by%count == 0 && by < 32 {
				source, offset = shift.Args[0], by
			}
		}
	}
	isSigned := isSignExtension(in.Op)
	if !constant || count != 16 && (count != 8 || !allowByte) || offset%count != 0 || offset >= 32 || isSigned && !allowSigned {
		return mir.NewUndefOperand(), false
	}
	t := isa.Type(count / 16)
	if isSigned {
		t = toSignedType(t)
	}
	return extractField(s.materializeConstant(s.selectOperand(source)), t, int(offset/8)), true
}

// isSignExtension reports whether op can extend the sign of a byte or a word.
func isSignExtension(op ir.Op) bool {
	return op == ir.SConvert || op == ir.SShr || op == ir.SBitExtract
}
