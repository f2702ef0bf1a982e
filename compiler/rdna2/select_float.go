package rdna2

import (
	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/amdgpu"
	"github.com/shaderbench/shaderbench/compiler/mir"
	"github.com/shaderbench/shaderbench/compiler/softfloat"
)

// opcodesByWidth has an opcode for floats of 16, 32 and 64 bits.
type opcodesByWidth [3]isa.Op

func (ops *opcodesByWidth) getOpcode(t ir.Type) isa.Op { return ops[t-ir.B16] }

var floatOps = [ir.NumOps]opcodesByWidth{
	ir.FAdd:      {isa.VAddF16, isa.VAddF32, isa.VAddF64},
	ir.FMul:      {isa.VMulF16, isa.VMulF32, isa.VMulF64},
	ir.FFma:      {isa.VFmaF16, isa.VFmaF32, isa.VFmaF64},
	ir.FMin:      {isa.VMinF16, isa.VMinF32, isa.VMinF64},
	ir.FMax:      {isa.VMaxF16, isa.VMaxF32, isa.VMaxF64},
	ir.FSat:      {isa.VMaxF16, isa.VMaxF32, isa.VMaxF64},
	ir.FRcp:      {isa.VRcpF16, isa.VRcpF32, isa.VRcpF64},
	ir.FRsq:      {isa.VRsqF16, isa.VRsqF32, isa.VRsqF64},
	ir.FSqrt:     {isa.VSqrtF16, isa.VSqrtF32, isa.VSqrtF64},
	ir.FExp2:     {isa.VExpF16, isa.VExpF32},
	ir.FLog2:     {isa.VLogF16, isa.VLogF32},
	ir.FSin:      {isa.VSinF16, isa.VSinF32},
	ir.FCos:      {isa.VCosF16, isa.VCosF32},
	ir.FSinTurns: {isa.VSinF16, isa.VSinF32},
	ir.FCosTurns: {isa.VCosF16, isa.VCosF32},
	ir.FFloor:    {isa.VFloorF16, isa.VFloorF32, isa.VFloorF64},
	ir.FCeil:     {isa.VCeilF16, isa.VCeilF32, isa.VCeilF64},
	ir.FTrunc:    {isa.VTruncF16, isa.VTruncF32, isa.VTruncF64},
	ir.FRound:    {isa.VRndneF16, isa.VRndneF32, isa.VRndneF64},
	ir.FFract:    {isa.VFractF16, isa.VFractF32, isa.VFractF64},
	ir.FLdexp:    {isa.VLdexpF16, isa.VLdexpF32, isa.VLdexpF64},
	ir.FMantissa: {isa.VFrexpMantF16, isa.VFrexpMantF32, isa.VFrexpMantF64},
	ir.FExponent: {isa.VFrexpExpI16F16, isa.VFrexpExpI32F32, isa.VFrexpExpI32F64},
	ir.FEq:       {isa.VCmpEqF16, isa.VCmpEqF32, isa.VCmpEqF64},
	ir.FNe:       {isa.VCmpNeqF16, isa.VCmpNeqF32, isa.VCmpNeqF64},
	ir.FLt:       {isa.VCmpLtF16, isa.VCmpLtF32, isa.VCmpLtF64},
	ir.FLe:       {isa.VCmpLeF16, isa.VCmpLeF32, isa.VCmpLeF64},
}

const (
	floatOne     = 0x3f800000
	floatSignBit = 0x80000000
)

// selectFloatOp emits a float operation, with the clamp modifier if its only user is an FSat.
func (s *selector) selectFloatOp(v ir.Value, in *ir.Instr) mir.Operand {
	switch {
	case s.isPackedHigh(v):
		return s.shiftSubdwordToLow(s.getPackedResult(v))
	case isSourceModifier(in):
		return s.selectSignOp(v, in)
	case in.Op == ir.FSat && s.hasFlag(in.Args[0], flagClamped):
		return s.getOperand(in.Args[0])
	}
	result := s.selectFloatArithmetic(v, in)
	if s.err != nil {
		return result
	}
	last := s.getLastInstr()
	saturated := s.isOnlyUsedByFSat(v) && in.Op != ir.FExponent && last.Imm[1] == 0
	if saturated || in.Op == ir.FSat {
		last.Mods |= uint32(isa.Clamp)
		s.valueStates[v].flags |= flagClamped
	}
	return result
}

func (s *selector) isOnlyUsedByFSat(v ir.Value) bool {
	user := s.irFunc.At(s.valueStates[v].lastUser)
	return s.valueStates[v].useCount == 1 && user.Op == ir.FSat && user.Args[0] == v
}

func (s *selector) selectFloatArithmetic(v ir.Value, in *ir.Instr) mir.Operand {
	a, t := in.Args[0], s.irFunc.At(in.Args[0]).Type
	op := floatOps[in.Op].getOpcode(t)
	if op == 0 {
		return s.reportUnsupported("%d-bit %s", t.Bits(), in.Op)
	}
	switch in.Op {
	case ir.FSat:
		return s.selectVALU(op, a, a)
	case ir.FSin, ir.FCos:
		multiply := floatOps[ir.FMul].getOpcode(t)
		if !s.scopes.IsCacheHit(&s.lastScaledAngle, uint32(a)) {
			radians := s.selectSource(a, multiply.Properties().Src[0], true)
			s.lastScaledAngle = s.scopes.NewCachedOperand(uint32(a), s.emitVALU(multiply, newConstant(softfloat.Format(t.Bits()).FromFloat64(softfloat.InvTwoPi)), radians))
		}
		return s.emitVALU(op, s.lastScaledAngle.Operand)
	case ir.FMin, ir.FMax:
		if result, ok := s.tryFuseOperand(v, in); ok {
			return result
		}
	case ir.FAdd, ir.FMul, ir.FFma:
		if t == ir.B32 && (s.isDeferredF16ToF32(a) || s.isDeferredF16ToF32(in.Args[1]) || s.isDeferredF16ToF32(in.Args[2])) {
			operands := s.selectFMAMixSources(in)
			return s.emitVALU(isa.VFmaMixF32, operands[:]...)
		}
		if in.Op == ir.FFma {
			var operands [3]mir.Operand
			s.selectSources(operands[:], op, in.Args[:]...)
			if isVGPR(operands[2]) && t != ir.B64 {
				operands[2].Flags |= mir.PreferTied
			}
			return s.emitVALU(op, operands[:]...)
		}
	case ir.FLdexp:
		if t == ir.B16 { // its exponent has 16 bits too
			return s.emitVALU(op, s.getOperand(a), s.emitVALU(isa.VMed3I32, s.getOperand(in.Args[1]), newConstant(-64), newConstant(64)))
		}
	case ir.FExponent:
		if t == ir.B16 {
			return s.extractBits(s.selectVALU(op, a), 0, 16, true)
		}
	}
	return s.selectVALUWithDPP(op, in)
}

// isDeferredF16ToF32 reports whether v is a conversion from f16 that has been deferred to its users.
func (s *selector) isDeferredF16ToF32(v ir.Value) bool {
	v, _ = s.stripModifiers(v)
	in := s.getDeferredInstr(v)
	return in != nil && in.Op == ir.FConvert && in.From() == ir.B16
}

// selectFMAMixSources returns the v_fma_mix operands for an FAdd, FMul or FFma, with f16 conversions folded.
func (s *selector) selectFMAMixSources(in *ir.Instr) [3]mir.Operand {
	// Adding -0, or multiplying by 1, changes nothing.
	operands := [3]mir.Operand{1: newConstant(floatOne), 2: zeroConstant}
	operands[2].Mods = modNeg
	for i, arg := range in.Args[:in.Op.Arity()] {
		if in.Op == ir.FAdd {
			i *= 2
		}
		if !s.isDeferredF16ToF32(arg) {
			operands[i] = s.selectSource(arg, isa.F32, false)
			continue
		}
		conversion, mods := s.stripModifiers(arg)
		o := s.selectSource(s.irFunc.At(conversion).Args[0], isa.F16, true)
		if mods&modAbs != 0 {
			o.Mods &^= modNeg
		}
		o.Mods = o.Mods&^modSelect ^ mods&modNeg | mods&modAbs | encodeSelectMods(selectValue(decodeSelectMods(o.Mods) == isa.Word1, isa.Word1, isa.Word0))
		operands[i] = o
	}
	for i, o := range operands {
		if isConst(o) && o.Mods&modSelect != 0 { // a constant would be interpreted as f32
			operands[i] = s.materializeConstant(o.Bits(), false)
			operands[i].Mods = o.Mods
		} else {
			operands[i] = s.legalizeLiteral(o)
		}
	}
	return operands
}

// selectSignOp computes an FNeg or FAbs that its user could not fold.
func (s *selector) selectSignOp(v ir.Value, in *ir.Instr) mir.Operand {
	inner, mods := s.stripModifiers(v)
	sign := uint32(selectValue(in.Type == ir.B16, 0x8000, floatSignBit))
	return s.buildValuePerDword(in.Type, func(i int) mir.Operand {
		o := s.getDword(inner, i)
		switch {
		case i < countDwords(in.Type)-1 || mods == 0:
			return o
		case mods == modAbs:
			return s.emitALU(isa.SAndB32, isa.VAndB32, newConstant(sign-1), o)
		case mods == modNeg:
			return s.emitALU(isa.SXorB32, isa.VXorB32, newConstant(sign), o)
		}
		return s.emitALU(isa.SOrB32, isa.VOrB32, newConstant(sign), o)
	})
}
