package rdna2

import (
	isa "github.com/shaderbench/shaderbench/compiler/isa/amdgpu"
	"github.com/shaderbench/shaderbench/compiler/mir"
)

// An instruction of the machine IR has its operands in the order of isa.Inst: Dst, SDst, then the
// sources that the opcode has. Further uses only constrain registers. An instruction that updates
// a variable in place has no definition, and its Dst is the use marked Update.

func (s *selector) emit(op isa.Op, defs int, operands ...mir.Operand) *mir.Instr {
	return s.mirFunc.Emit(toMIROp(op), defs, operands...)
}

func (s *selector) emitMIR(op mir.Op, result mir.Operand, uses []mir.Operand) *mir.Instr {
	in := s.mirFunc.Emit(op, 1, result)
	s.mirFunc.Operands = append(s.mirFunc.Operands, uses...)
	in.UseCount = uint16(len(uses))
	return in
}

// getLastInstr returns the instruction just emitted.
func (s *selector) getLastInstr() *mir.Instr { return &s.mirFunc.Instrs[len(s.mirFunc.Instrs)-1] }

// emitSALU emits an SALU operation and returns its result, if it has one.
func (s *selector) emitSALU(op isa.Op, sources ...mir.Operand) mir.Operand {
	info := op.Properties()
	if len(sources) == 2 && isConst(sources[0]) && isConst(sources[1]) && encodeConstant(sources[1].Bits(), isa.B32) == isa.Literal {
		sources[0] = s.legalizeLiteral(sources[0])
	}
	var result mir.Operand
	if info.Dst == 0 {
		s.emit(op, 0, sources...)
	} else {
		result = s.newSGPR(info.Dst.CountWords(s.irFunc.Width))
		s.emitMIR(toMIROp(op), result, sources)
	}
	for _, o := range sources {
		if o == execRegister {
			s.getLastInstr().ReadStates |= stateExec
		}
	}
	return result
}

// setExec emits an SALU operation that writes EXEC.
func (s *selector) setExec(op isa.Op, sources ...mir.Operand) *mir.Instr {
	in := s.emitMIR(toMIROp(op), execRegister, sources)
	in.ReadStates |= stateExec
	in.WrittenStates |= stateExec
	s.invalidateExecID()
	return in
}

// emitInPlaceUpdate emits variable = op(variable, source).
func (s *selector) emitInPlaceUpdate(op isa.Op, variable, source mir.Operand) *mir.Instr {
	in := s.emit(op, 0, variable.WithFlags(mir.ReadWrite), source)
	if source == execRegister {
		in.ReadStates |= stateExec
	}
	return in
}

// emitVALU emits a VALU operation and returns its result, which is a lane mask for a compare.
func (s *selector) emitVALU(op isa.Op, sources ...mir.Operand) mir.Operand {
	info := op.Properties()
	s.legalizeConstantBus(info, sources)
	var result mir.Operand
	switch {
	case info.Format == isa.VOPC:
		result = s.newVCCHintedMask()
	case info.HasTrait(isa.ScalarDst):
		result = s.newSGPR(1)
	default:
		result = s.newVGPR(info.Dst.CountWords(s.irFunc.Width))
	}
	if in := s.emitMIR(toMIROp(op), result, sources); info.HasTrait(isa.ScalarDst) || op == isa.VWritelaneB32 {
		setRole(in, roleNeedsActiveLane)
	}
	return result
}

// emitVALUWithCarry emits a VALU operation that also has a carry-out.
func (s *selector) emitVALUWithCarry(op isa.Op, sources ...mir.Operand) (result, carry mir.Operand) {
	s.legalizeConstantBus(op.Properties(), sources)
	result, carry = s.newVGPR(op.Properties().Dst.CountWords(s.irFunc.Width)), s.newVCCHintedMask()
	var operands [5]mir.Operand
	s.emit(op, 2, append(append(operands[:0], result, carry), sources...)...)
	return result, carry
}

// legalizeConstantBus copies sources to VGPRs until at most two use the constant bus, of which
// one may be a literal.
func (s *selector) legalizeConstantBus(info *isa.OpcodeProperties, sources []mir.Operand) {
	var busOperands [2]mir.Operand
	n, literal := 0, false
	for i := min(len(sources), 3) - 1; i >= 0; i-- { // backwards, since a lane mask must stay in SGPRs
		if isVGPR(sources[i]) {
			continue
		}
		o := clearModifiers(sources[i])
		if info.Src[i] == 0 || isConst(o) && encodeConstant(o.Bits(), info.Src[i]) != isa.Literal || n > 0 && (o == busOperands[0] || o == busOperands[1]) {
			continue
		}
		switch {
		case n < len(busOperands) && (!literal || !isConst(o)):
			busOperands[n], literal = o, literal || isConst(o)
			n++
		case n < len(busOperands) && info.Src[i] == isa.F32 && (i == 0 || isVGPR(sources[0])) && !s.isInWWM:
			sources[i] = s.legalizeLiteral(sources[i]) // a scalar move runs in parallel with vector arithmetic
			busOperands[n] = clearModifiers(sources[i])
			n++
		case isConst(o) && info.Src[i] == isa.F64:
			moved := s.emitCollect(true, zeroConstant, o)
			moved.Mods |= sources[i].Mods
			sources[i] = moved
		default:
			sources[i] = s.copyToVGPR(sources[i]).WithFlags(sources[i].Flags)
		}
	}
}

// emitALU emits an operation on the SALU if no operand is in a VGPR.
func (s *selector) emitALU(scalarOp, vectorOp isa.Op, a, b mir.Operand) mir.Operand {
	if isVGPR(a) || isVGPR(b) {
		return s.emitVALU(vectorOp, a, b)
	}
	return s.emitSALU(scalarOp, a, b)
}

func (s *selector) emitAdd(a, b mir.Operand) mir.Operand {
	switch {
	case isConst(a) && isConst(b):
		return newConstant(a.Bits() + b.Bits())
	case b == zeroConstant:
		return a
	}
	return s.emitALU(isa.SAddI32, isa.VAddNcU32, a, b)
}

// dwordPair holds the dwords of a value, the low one first.
type dwordPair [2]mir.Operand

// emitAdd64 emits a 64-bit addition or subtraction.
func (s *selector) emitAdd64(a, b dwordPair, subtract bool) (sum dwordPair) {
	if !isVGPR(a[0]) && !isVGPR(a[1]) && !isVGPR(b[0]) && !isVGPR(b[1]) {
		sum[0] = s.emitSALU(selectValue(subtract, isa.SSubU32, isa.SAddU32), a[0], b[0])
		sum[1] = s.emitSALU(selectValue(subtract, isa.SSubbU32, isa.SAddcU32), a[1], b[1])
		return sum
	}
	var carry mir.Operand
	sum[0], carry = s.emitVALUWithCarry(selectValue(subtract, isa.VSubCoU32, isa.VAddCoU32), a[0], b[0])
	sum[1], _ = s.emitVALUWithCarry(selectValue(subtract, isa.VSubCoCiU32, isa.VAddCoCiU32), a[1], b[1], carry)
	return sum
}

// extractBits emits a bit-field extraction from o.
func (s *selector) extractBits(o mir.Operand, offset, width int, signed bool) mir.Operand {
	switch {
	case offset+width >= 32 && isVGPR(o):
		return s.emitVALU(selectValue(signed, isa.VAshrrevI32, isa.VLshrrevB32), newConstant(offset), o)
	case offset+width >= 32:
		return s.emitSALU(selectValue(signed, isa.SAshrI32, isa.SLshrB32), o, newConstant(offset))
	case offset == 0 && !signed:
		return s.emitALU(isa.SAndB32, isa.VAndB32, newConstant(1<<width-1), o)
	case isVGPR(o):
		return s.emitVALU(selectValue(signed, isa.VBfeI32, isa.VBfeU32), o, newConstant(offset), newConstant(width))
	case offset == 0 && (width == 8 || width == 16):
		return s.emitSALU(selectValue(width == 8, isa.SSextI32I8, isa.SSextI32I16), o)
	}
	return s.emitSALU(selectValue(signed, isa.SBfeI32, isa.SBfeU32), o, newConstant(width<<16|offset))
}

// encodingFields packs into Imm[1] the encoding fields that mir.Instr lacks: extension and DPP row mask
// or SDWA select; channel and attribute; or channel mask and image dimension.
type encodingFields struct{ byte0, byte1, byte2 uint8 }

func (e encodingFields) pack() uint32 {
	return uint32(e.byte0) | uint32(e.byte1)<<8 | uint32(e.byte2)<<16
}

func unpackEncodingFields(imm uint32) encodingFields {
	return encodingFields{uint8(imm), uint8(imm >> 8), uint8(imm >> 16)}
}

// emitSubdwordWrite emits an SDWA operation that overwrites one subdword of old.
func (s *selector) emitSubdwordWrite(op isa.Op, old, source mir.Operand, part isa.SDWASelect) mir.Operand {
	result := s.emitVALU(op, s.legalizeLiteral(source), old.WithFlags(mir.Tied))
	s.getLastInstr().Imm[1] = encodingFields{byte0: uint8(isa.SDWA), byte1: uint8(part)}.pack()
	return result
}
