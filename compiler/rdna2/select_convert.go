package rdna2

import (
	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/amdgpu"
	"github.com/shaderbench/shaderbench/compiler/mir"
)

func (s *selector) selectConversion(in *ir.Instr) mir.Operand {
	a, from, to := in.Args[0], in.From(), in.Type
	switch in.Op {
	case ir.UConvert, ir.SConvert:
		if result, ok := s.trySelectByteAlignment(s.irFunc.At(a), to); ok {
			return result
		}
		return s.selectIntegerResize(a, from, to, in.Op == ir.SConvert)
	case ir.High:
		if from == ir.B64 {
			return s.getDwordOf64(a, 1)
		}
		return s.shiftSubdwordToLow(s.getHighSubdword(in))
	case ir.Pack:
		if to == ir.B64 {
			low, high := s.getOperand(a), s.getOperand(in.Args[1])
			return s.emitCollect(isVGPR(low) || isVGPR(high), low, high)
		}
		return s.packSubdwords(from, a, in.Args[1])
	case ir.FConvert:
		return s.convertFloat(a, from, to)
	case ir.UToF, ir.SToF:
		return s.convertIntegerToFloat(a, from, to, in.Op == ir.SToF)
	}
	if to != ir.B32 {
		return s.reportUnsupported("conversion to %d-bit integers", to.Bits())
	}
	signed := in.Op == ir.FToS
	switch from {
	case ir.B64:
		return s.selectVALU(selectValue(signed, isa.VCvtI32F64, isa.VCvtU32F64), a)
	case ir.B16:
		return s.emitVALU(selectValue(signed, isa.VCvtI32F32, isa.VCvtU32F32), s.selectVALU(isa.VCvtF32F16, a))
	}
	if floor := s.getDeferredInstr(a); floor != nil && floor.Op == ir.FFloor && signed {
		return s.selectVALU(isa.VCvtFlrI32F32, floor.Args[0])
	}
	return s.selectVALU(selectValue(signed, isa.VCvtI32F32, isa.VCvtU32F32), a)
}

// trySelectByteAlignment computes the low dword of pack(low, high) >> 8*(address & 3), which extracts a misaligned dword.
func (s *selector) trySelectByteAlignment(shift *ir.Instr, resultType ir.Type) (result mir.Operand, ok bool) {
	f := s.irFunc
	if resultType != ir.B32 || shift.Op != ir.UShr || shift.Type != ir.B64 || !shift.Is(ir.Divergent) || f.At(shift.Args[0]).Op != ir.Pack {
		return result, false
	}
	pair, bitCount := f.At(shift.Args[0]), f.At(shift.Args[1])
	if bitCount.Op != ir.Shl || !s.isConstantEqualTo(bitCount.Args[1], 3) {
		return result, false
	}
	byteCount := f.At(bitCount.Args[0])
	if byteCount.Op != ir.And || !s.isConstantEqualTo(byteCount.Args[1], 3) {
		return result, false
	}
	return s.emitVALU(isa.VAlignbyteB32, s.getOperand(pair.Args[1]), s.getOperand(pair.Args[0]), s.getOperand(byteCount.Args[0])), true
}

func (s *selector) selectIntegerResize(a ir.Value, from, to ir.Type, signed bool) mir.Operand {
	var low mir.Operand
	switch {
	case to <= from || from == ir.B32:
		low = s.getDword(a, 0)
	case s.getLoadExtension(a) == selectValue(signed, ir.SConvert, ir.UConvert):
		low = s.getOperand(a)
	default:
		o := s.getSubdwordOperand(a)
		low = s.extractBits(clearModifiers(o), getSubdwordShift(decodeSelectMods(o.Mods)), int(from.Bits()), signed)
	}
	if to != ir.B64 {
		return low
	}
	high := zeroConstant
	if signed {
		high = s.extractBits(low, 31, 1, true)
	}
	return s.emitCollect(isVGPR(low), low, high)
}

// packSubdwords packs up to four subdword values into one register.
func (s *selector) packSubdwords(t ir.Type, parts ...ir.Value) mir.Operand {
	result := s.getSubdwordOperand(parts[0])
	if len(parts) == 2 && t == ir.B16 {
		if in := s.getDeferredInstr(parts[1]); in != nil && isF32ToF16(in) {
			return s.convertToHalf(in.Args[0], s.shiftSubdwordToLow(result))
		}
		second := s.getSubdwordOperand(parts[1])
		switch low, high := decodeSelectMods(result.Mods) == isa.Word1, decodeSelectMods(second.Mods) == isa.Word1; {
		case clearModifiers(result) == clearModifiers(second) && !low && high:
			return clearModifiers(result)
		case !isVGPR(result) && !isVGPR(second):
			return s.emitSALU(selectValue(high, isa.SPackLhB32B16, isa.SPackLlB32B16), s.shiftSubdwordToLow(result), clearModifiers(second))
		case low && !high:
			return s.emitVALU(isa.VAlignbitB32, clearModifiers(second), clearModifiers(result), newConstant(16))
		case low || s.valueStates[parts[0]].useCount > 1 && isVGPR(result): // writing one half would need a copy first
			selects := selectValue(low, 0x0302, 0x0100) | selectValue(high, 0x0706, 0x0504)<<16
			return s.emitVALU(isa.VPermB32, clearModifiers(second), clearModifiers(result), newConstant(selects))
		}
	}
	result = s.shiftSubdwordToLow(result)
	for i, v := range parts[1:] {
		result = s.emitSubdwordWrite(isa.VMovB32, result, s.getSubdwordOperand(v), selectValue(t == ir.B16, isa.Word1, isa.Byte1+isa.SDWASelect(i)))
	}
	return result
}

func isF32ToF16(in *ir.Instr) bool {
	return in.Op == ir.FConvert && in.From() == ir.B32 && in.Type == ir.B16
}

// convertToHalf converts f32 value v to f16. If low is defined, the result is packed into its high half.
func (s *selector) convertToHalf(v ir.Value, low mir.Operand) mir.Operand {
	if in := s.getDeferredInstr(v); in != nil && (in.Op == ir.FFma || in.Op == ir.FAdd || in.Op == ir.FMul) {
		operands := s.selectFMAMixSources(in)
		return s.emitVALU(selectValue(low.Kind == mir.KindUndef, isa.VFmaMixloF16, isa.VFmaMixhiF16), operands[0], operands[1], operands[2], low.WithFlags(mir.Tied))
	}
	if low.Kind == mir.KindUndef {
		return s.selectVALU(isa.VCvtF16F32, v)
	}
	return s.emitSubdwordWrite(isa.VCvtF16F32, low, s.selectSource(v, isa.F32, false), isa.Word1)
}

func (s *selector) convertFloat(a ir.Value, from, to ir.Type) mir.Operand {
	switch {
	case from == ir.B32 && to == ir.B16:
		return s.convertToHalf(a, mir.NewUndefOperand())
	case from == ir.B32:
		return s.selectVALU(isa.VCvtF64F32, a)
	case to == ir.B32:
		return s.selectVALU(selectValue(from == ir.B16, isa.VCvtF32F16, isa.VCvtF32F64), a)
	case to == ir.B64:
		return s.emitVALU(isa.VCvtF64F32, s.selectVALU(isa.VCvtF32F16, a))
	}
	// To avoid double rounding, the bits that the first conversion would drop become a sticky bit.
	dropped := s.emitVALU(isa.VMinU32, newConstant(1), s.getDwordOf64(a, 0))
	exact := s.emitCollect(true, zeroConstant, s.emitVALU(isa.VOrB32, dropped, s.getDwordOf64(a, 1)))
	return s.emitVALU(isa.VCvtF16F32, s.emitVALU(isa.VCvtF32F64, exact))
}

func (s *selector) convertIntegerToFloat(a ir.Value, from, to ir.Type, signed bool) mir.Operand {
	switch {
	case from != ir.B32:
		return s.reportUnsupported("conversion from %d-bit integers", from.Bits())
	case to == ir.B64:
		return s.selectVALU(selectValue(signed, isa.VCvtF64I32, isa.VCvtF64U32), a)
	}
	if to == ir.B32 && s.funcAnalysis.lastWQMUse == ir.None {
		if result, ok := s.trySelectFieldToFloat(a); ok {
			return result
		}
	}
	o := s.selectSource(a, isa.B32, true)
	if isConst(o) {
		o = s.copyToVGPR(o)
	}
	part, negative := decodeSelectMods(o.Mods), o.Mods&modSignExtend != 0
	switch {
	case to == ir.B16 && part <= isa.Byte3 && (signed || !negative):
		return s.emitVALU(isa.VCvtF16I16, o)
	case to == ir.B16 && s.computeMaxActiveBits(a) < 16:
		return s.emitVALU(isa.VCvtF16U16, o)
	case part <= isa.Byte3 && !negative:
		o = s.emitVALU(isa.VCvtF32Ubyte0+isa.Op(part), clearModifiers(o))
	default:
		o = s.emitVALU(selectValue(signed, isa.VCvtF32I32, isa.VCvtF32U32), o)
	}
	if to == ir.B16 { // double rounding is harmless: an integer that is inexact in f32 overflows f16
		return s.emitVALU(isa.VCvtF16F32, o)
	}
	return o
}
