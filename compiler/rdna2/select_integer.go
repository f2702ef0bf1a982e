package rdna2

import (
	"math/bits"

	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/amdgpu"
	"github.com/shaderbench/shaderbench/compiler/mir"
)

// integerOps has the opcodes for 32-bit operations that are one instruction on either unit.
var integerOps = [ir.NumOps]struct{ scalar, vector isa.Op }{
	ir.Add:        {isa.SAddI32, isa.VAddNcU32},
	ir.Sub:        {isa.SSubI32, isa.VSubNcU32},
	ir.Mul:        {isa.SMulI32, isa.VMulLoU32},
	ir.UMulHigh:   {isa.SMulHiU32, isa.VMulHiU32},
	ir.SMulHigh:   {isa.SMulHiI32, isa.VMulHiI32},
	ir.Abs:        {isa.SAbsI32, 0},
	ir.UMin:       {isa.SMinU32, isa.VMinU32},
	ir.UMax:       {isa.SMaxU32, isa.VMaxU32},
	ir.SMin:       {isa.SMinI32, isa.VMinI32},
	ir.SMax:       {isa.SMaxI32, isa.VMaxI32},
	ir.And:        {isa.SAndB32, isa.VAndB32},
	ir.Or:         {isa.SOrB32, isa.VOrB32},
	ir.Xor:        {isa.SXorB32, isa.VXorB32},
	ir.Not:        {isa.SNotB32, isa.VNotB32},
	ir.Shl:        {isa.SLshlB32, isa.VLshlrevB32},
	ir.UShr:       {isa.SLshrB32, isa.VLshrrevB32},
	ir.SShr:       {isa.SAshrI32, isa.VAshrrevI32},
	ir.BitSelect:  {0, isa.VBfiB32},
	ir.BitReverse: {isa.SBrevB32, isa.VBfrevB32},
	ir.BitCount:   {isa.SBcnt1I32B32, 0},
	ir.FindLSB:    {isa.SFf1I32B32, isa.VFfblB32},
	ir.FindUMSB:   {isa.SFlbitI32B32, isa.VFfbhU32},
	ir.FindSMSB:   {isa.SFlbitI32, isa.VFfbhI32},
	ir.PackedAdd:  {0, isa.VPkAddU16},
	ir.PackedSub:  {0, isa.VPkSubU16},
	ir.PackedMul:  {0, isa.VPkMulLoU16},
	ir.PackedUMin: {0, isa.VPkMinU16},
	ir.PackedUMax: {0, isa.VPkMaxU16},
	ir.PackedSMin: {0, isa.VPkMinI16},
	ir.PackedSMax: {0, isa.VPkMaxI16},
	ir.PackedShl:  {0, isa.VPkLshlrevB16},
	ir.PackedUShr: {0, isa.VPkLshrrevB16},
	ir.PackedSShr: {0, isa.VPkAshrrevI16},
	ir.UDot4:      {0, isa.VDot4U32U8},
	ir.SDot4:      {0, isa.VDot4I32I8},
}

// hasScalarForm reports whether the SALU can do an arithmetic operation.
func hasScalarForm(in *ir.Instr, f *ir.Func) bool {
	switch in.Op {
	case ir.UBitExtract, ir.SBitExtract:
		return f.At(in.Args[1]).Op == ir.Const && f.At(in.Args[2]).Op == ir.Const
	case ir.ULt, ir.ULe, ir.SLt, ir.SLe:
		return f.At(in.Args[0]).Type != ir.B64
	case ir.Eq, ir.Ne, ir.Neg, ir.BitSelect, ir.Select, ir.UConvert, ir.SConvert, ir.Pack, ir.High, ir.FNeg, ir.FAbs:
		return true
	}
	return integerOps[in.Op].scalar != 0
}

// shouldUseSALU reports whether in is uniform, and either has SGPR operands or has a user that prefers an SGPR.
func (s *selector) shouldUseSALU(v ir.Value, in *ir.Instr) bool {
	if in.Is(ir.Divergent) || !hasScalarForm(in, s.irFunc) {
		return false
	}
	if s.prefersSALU(v, in) && in.Type != ir.Bool {
		return true
	}
	// A VALU comparison reaches SCC without a v_readfirstlane.
	return (in.Op == ir.Select && in.Type == ir.B32 || s.isInSGPR(in.Args[0])) && s.isInSGPR(in.Args[1]) && s.isInSGPR(in.Args[2])
}

// isInSGPR reports whether the SALU can read uniform value v without a new v_readfirstlane.
func (s *selector) isInSGPR(v ir.Value) bool {
	state := &s.valueStates[v]
	if state.flags&flagVALU == 0 {
		return true
	}
	if state.flags&flagDeferred != 0 || !isVGPR(state.operand) {
		return false
	}
	known := s.findCrossFileCopy(state.operand)
	return known != nil && s.scopes.IsOpen(known.scope)
}

func (s *selector) selectIntegerOp(v ir.Value, in *ir.Instr) mir.Operand {
	if in.Type != ir.B32 || s.irFunc.At(in.Args[0]).Type != ir.B32 {
		return s.selectNon32BitIntegerOp(v, in)
	}
	vector := s.hasFlag(v, flagVALU)
	switch in.Op {
	case ir.UBitExtract, ir.SBitExtract:
		offset, isConstant := s.irFunc.Constant(in.Args[1])
		if width, ok := s.irFunc.Constant(in.Args[2]); ok && isConstant {
			return s.extractBits(s.getALUOperand(in.Args[0], vector), int(offset%32), int(width%32), in.Op == ir.SBitExtract)
		}
		return s.selectVALU(selectValue(in.Op == ir.SBitExtract, isa.VBfeI32, isa.VBfeU32), in.Args[:]...)
	case ir.And:
		if offset, width, ok := s.matchShiftAndMask(in, s.getDeferredInstr(in.Args[0])); ok {
			return s.extractBits(s.getALUOperand(s.irFunc.At(in.Args[0]).Args[0], vector), int(offset), int(width), false)
		}
	case ir.Neg:
		return s.emitALU(isa.SSubI32, isa.VSubNcU32, zeroConstant, s.getALUOperand(in.Args[0], vector))
	case ir.FindUMSB, ir.FindSMSB:
		// The hardware counts from the most significant bit. XOR with 31 gives the bit index, and keeps -1 negative.
		var leading mir.Operand
		if ops := integerOps[in.Op]; vector {
			leading = s.selectVALU(ops.vector, in.Args[0])
		} else {
			leading = s.emitSALU(ops.scalar, s.getSGPROperand(in.Args[0]))
		}
		return s.emitALU(isa.SMaxI32, isa.VMaxI32, allOnes, s.emitALU(isa.SXorB32, isa.VXorB32, newConstant(31), leading))
	}
	if vector {
		return s.selectVectorIntegerOp(v, in)
	}
	return s.selectScalarIntegerOp(in)
}

// getALUOperand returns v as an operand for the VALU if vector is set, and otherwise for the SALU.
func (s *selector) getALUOperand(v ir.Value, vector bool) mir.Operand {
	if vector {
		return s.getOperand(v)
	}
	return s.getSGPROperand(v)
}

func (s *selector) selectScalarIntegerOp(in *ir.Instr) mir.Operand {
	switch in.Op {
	case ir.Add, ir.And, ir.Or:
		for i := range 2 {
			inner := s.getDeferredInstr(in.Args[i])
			if inner == nil {
				continue
			}
			if shift, ok := s.irFunc.Constant(inner.Args[1]); in.Op == ir.Add && inner.Op == ir.Shl && ok && shift-1 < 4 {
				return s.emitSALU(isa.SLshl1AddU32+isa.Op(shift-1), s.getSGPROperand(inner.Args[0]), s.getSGPROperand(in.Args[1-i]))
			}
			if in.Op != ir.Add && inner.Op == ir.Not {
				return s.emitSALU(selectValue(in.Op == ir.And, isa.SAndn2B32, isa.SOrn2B32), s.getSGPROperand(in.Args[1-i]), s.getSGPROperand(inner.Args[0]))
			}
		}
	case ir.BitSelect:
		mask := s.getSGPROperand(in.Args[0])
		return s.emitSALU(isa.SOrB32, s.emitSALU(isa.SAndB32, s.getSGPROperand(in.Args[1]), mask), s.emitSALU(isa.SAndn2B32, s.getSGPROperand(in.Args[2]), mask))
	}
	if in.Op.Arity() == 1 {
		return s.emitSALU(integerOps[in.Op].scalar, s.getSGPROperand(in.Args[0]))
	}
	return s.emitSALU(integerOps[in.Op].scalar, s.getSGPROperand(in.Args[0]), s.getSGPROperand(in.Args[1]))
}

func (s *selector) selectVectorIntegerOp(v ir.Value, in *ir.Instr) mir.Operand {
	if in.Op.IsPacked() {
		return s.selectPackedIntegerOp(in)
	}
	if result, ok := s.trySelectIntegerIdiom(in); ok {
		return result
	}
	if result, ok := s.trySelectBytePermutation(v, in); ok {
		return result
	}
	if high, low, shift, ok := s.matchFunnelShift(in); ok {
		return s.emitVALU(isa.VAlignbitB32, s.getOperand(high), s.getOperand(low), newConstant(shift))
	}
	if result, ok := s.tryFuseOperand(v, in); ok {
		return result
	}
	a, b, op := in.Args[0], in.Args[1], integerOps[in.Op].vector
	switch in.Op {
	case ir.Shl, ir.UShr, ir.SShr:
		return s.selectVALU(op, b, a)
	case ir.Abs:
		return s.emitVALU(isa.VMaxI32, s.getOperand(a), s.emitVALU(isa.VSubNcU32, zeroConstant, s.getOperand(a)))
	case ir.BitCount:
		return s.emitVALU(isa.VBcntU32B32, s.getOperand(a), zeroConstant)
	case ir.SDot4:
		return s.emitVALU(op, s.getOperand(a), s.getOperand(b), s.getOperand(in.Args[2]).WithFlags(mir.PreferTied))
	case ir.UMulHigh, ir.SMulHigh:
		if product, ok := s.trySelectWideProduct(v, in); ok {
			return product
		}
	case ir.Mul:
		if s.canUseMul24(in) {
			return s.selectVALU(isa.VMulU32U24, a, b)
		}
		if product, ok := s.trySelectWideProduct(v, in); ok {
			return product
		}
		if k, ok := s.irFunc.Constant(b); ok {
			if product, ok := s.tryMultiplyByShifts(a, k); ok {
				return product
			}
		}
	case ir.And, ir.Or:
		for i := range 2 {
			if inner := s.getDeferredInstr(in.Args[i]); inner != nil && inner.Op == ir.Not {
				x, y := s.getOperand(inner.Args[0]), s.getOperand(in.Args[1-i])
				return s.emitVALU(isa.VBfiB32, x, selectValue(in.Op == ir.And, zeroConstant, y), selectValue(in.Op == ir.And, y, allOnes))
			}
		}
	}
	if op == 0 {
		return s.reportUnsupported("%s on the VALU", in.Op)
	}
	return s.selectVALUWithDPP(op, in)
}

// tryMultiplyByShifts multiplies v by a constant factor in at most two full-rate instructions. v_mul_lo_u32 takes four cycles.
func (s *selector) tryMultiplyByShifts(v ir.Value, factor uint64) (product mir.Operand, ok bool) {
	switch low := bits.TrailingZeros64(factor); {
	case bits.OnesCount64(factor) == 2:
		x := s.getOperand(v)
		if product = s.emitVALU(isa.VLshlAddU32, x, newConstant(bits.Len64(factor)-1-low), x); low != 0 {
			product = s.emitVALU(isa.VLshlrevB32, newConstant(low), product)
		}
	case bits.OnesCount64(factor) == 3 && low == 0:
		x := s.getOperand(v)
		product = s.emitVALU(isa.VLshlAddU32, x, newConstant(bits.TrailingZeros64(factor-1)), x)
		product = s.emitVALU(isa.VLshlAddU32, x, newConstant(bits.Len64(factor)-1), product)
	case bits.OnesCount32(uint32(factor)+1) == 1 && factor != 0:
		x := s.getOperand(v)
		product = s.emitVALU(isa.VSubNcU32, s.emitVALU(isa.VLshlrevB32, newConstant(bits.Len64(factor)), x), x)
	default:
		return product, false
	}
	return product, true
}

// selectNon32BitIntegerOp selects the subdword and 64-bit (ballot) integer operations that remain after lowering.
func (s *selector) selectNon32BitIntegerOp(v ir.Value, in *ir.Instr) mir.Operand {
	a, ops, vector := in.Args[0], integerOps[in.Op], s.hasFlag(v, flagVALU)
	switch wide := s.irFunc.At(a).Type == ir.B64; {
	case in.Op == ir.And || in.Op == ir.Or || in.Op == ir.Xor:
		return s.buildValuePerDword(in.Type, func(i int) mir.Operand {
			return s.emitALU(ops.scalar, ops.vector, s.getDword(a, i), s.getDword(in.Args[1], i))
		})
	case wide && (in.Op == ir.Add || in.Op == ir.Sub):
		if in.Op == ir.Add {
			if sum, ok := s.trySelectWideMultiplyAdd(in); ok {
				return sum
			}
		}
		operand := func(v ir.Value) dwordPair {
			if vector {
				return dwordPair{s.getDwordOf64(v, 0), s.getDwordOf64(v, 1)}
			}
			return dwordPair{s.copyToSGPR(s.getDwordOf64(v, 0)), s.copyToSGPR(s.getDwordOf64(v, 1))}
		}
		sum := s.emitAdd64(operand(a), operand(in.Args[1]), in.Op == ir.Sub)
		return s.emitCollect(isVGPR(sum[0]), sum[:]...)
	case wide && in.Op >= ir.Shl && in.Op <= ir.SShr:
		if !vector {
			return s.emitSALU(ops.scalar+1, s.getSGPROperand(a), s.getSGPROperand(in.Args[1])) // each 64-bit shift follows its 32-bit one
		}
		amount, shifted := s.getOperand(in.Args[1]), s.getOperand(a)
		if !isVGPR(shifted) { // 64-bit shifts have a constant bus limit of one
			amount = s.copyToVGPR(amount)
		}
		return s.emitVALU([...]isa.Op{isa.VLshlrevB64, isa.VLshrrevB64, isa.VAshrrevI64}[in.Op-ir.Shl], amount, shifted)
	case wide && in.Op == ir.BitCount && vector:
		return s.emitVALU(isa.VBcntU32B32, s.getDwordOf64(a, 1), s.emitVALU(isa.VBcntU32B32, s.getDwordOf64(a, 0), zeroConstant))
	case wide && in.Op == ir.BitCount:
		return s.emitSALU(isa.SBcnt1I32B64, s.getSGPROperand(a))
	case wide && in.Op == ir.FindLSB && !in.Is(ir.Divergent):
		return s.emitSALU(isa.SFf1I32B64, s.getSGPROperand(a))
	}
	return s.reportUnsupported("%d-bit %s", s.irFunc.At(a).Type.Bits(), in.Op)
}
