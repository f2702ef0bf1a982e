package gen12

import (
	"encoding/binary"
	"math/bits"
)

// Encode appends in to code, in 8 bytes if compact is set and the instruction has a compact form.
func Encode(code []byte, in *Inst, compact bool) []byte {
	w := in.encode()
	if compact {
		if compacted, ok := w.encodeCompact(); ok {
			return binary.LittleEndian.AppendUint64(code, compacted)
		}
	}
	return binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(code, w.lo), w.hi)
}

// HasCompactForm reports whether the instruction can be encoded in 8 bytes.
func (in *Inst) HasCompactForm() bool {
	w := in.encode()
	_, ok := w.encodeCompact()
	return ok
}

// SetBranchTargets changes the JIP and UIP of the encoded branch at the start of code.
func SetBranchTargets(code []byte, jip, uip int32) {
	binary.LittleEndian.PutUint32(code[12:], uint32(jip))
	if Op(code[0]).HasUIP() {
		binary.LittleEndian.PutUint32(code[8:], uint32(uip))
	}
}

func (in *Inst) encode() (w instructionBits) {
	w.setField(fOpcode, uint32(in.Op))
	w.setField(fSWSB, in.SWSB.encode())
	w.setField(fExecSize, uint32(bits.Len8(in.ExecSize>>1)))
	w.setField(fChannel, uint32(in.Channel/4))
	w.setField(fFlag, uint32(in.Flag))
	w.setField(fPred, uint32(in.Pred))
	w.setFlag(fPredInvert, in.PredInvert)
	w.setFlag(fNoMask, in.NoMask)
	w.setFlag(fAtomic, in.IsAtomic)
	w.setFlag(fAccWrite, in.AccWrite)
	w.setFlag(fSaturate, in.Saturate)
	w.setField(fCond, uint32(in.Cond)|uint32(in.Function))
	switch in.Op.Format() {
	case FormatBasic:
		w.encodeBasic(in)
	case FormatTernary:
		w.encodeTernary(in)
	case FormatSend:
		w.encodeSend(in)
	case FormatBranch:
		w.setField(fSrc0IsImm, 1)
		w.setField(fJIP, uint32(in.JIP))
		if in.Op.HasUIP() {
			w.setField(fSrc1IsImm, 1)
			w.setField(fUIP, uint32(in.UIP))
		}
	case FormatSync:
		w.setField(fDst, 1)
		if in.Src[0].File == Imm {
			w.encodeSource0(&in.Src[0])
		}
	}
	return w
}

func (s SWSB) encode() uint32 {
	if s.Mode == TokenNone {
		return uint32(s.Distance)
	}
	if s.Distance != 0 {
		return 0x80 | uint32(s.Distance)<<4 | uint32(s.Token)
	}
	return [4]uint32{TokenSet: 0x40, TokenDst: 0x20, TokenSrc: 0x30}[s.Mode&3] | uint32(s.Token)
}

// encodeStride encodes 0, 1, 2, 4 and so on as 0, 1, 2, 3.
func encodeStride(stride uint8) uint32 { return uint32(bits.Len8(stride)) }

// encodeLocation encodes the register and horizontal stride.
func (o *Operand) encodeLocation() uint32 {
	if o.File == Indirect {
		return encodeStride(o.HStride) | o.Imm&0x3ff<<operandFileShift | uint32(o.Sub)<<operandAddressShift
	}
	return encodeStride(o.HStride) | uint32(o.File)<<operandFileShift |
		uint32(o.Sub)<<operandSubShift | uint32(o.Num)<<operandNumShift
}

func (o *Operand) encodeSource() uint32 {
	code := o.encodeLocation() | encodeStride(o.Width>>1)<<operandWidthShift
	if o.File == Indirect {
		code |= operandIndirect
	}
	if o.VStride == VStrideVxH {
		return code | vxhEncoding<<operandVStrideShift
	}
	return code | encodeStride(o.VStride)<<operandVStrideShift
}

// encodeImmediate returns the 32 bits that hold o, in which a 16-bit value appears twice.
func (o *Operand) encodeImmediate() uint32 {
	if o.Type&3 == 1 {
		return o.Imm & 0xffff * 0x10001
	}
	return o.Imm
}

func (w *instructionBits) encodeSource0(o *Operand) {
	w.setField(fSrc0Type, uint32(o.Type))
	if o.File == Imm {
		w.setField(fSrc0IsImm, 1)
		w.setField(fImm, o.encodeImmediate())
		return
	}
	w.setField(fSrc0Mod, uint32(o.Mod))
	w.setField(fSrc0, o.encodeSource())
}

func (w *instructionBits) encodeBasic(in *Inst) {
	w.setFlag(fDstIndirect, in.Dst.File == Indirect)
	w.setField(fDstType, uint32(in.Dst.Type))
	w.setField(fDst, in.Dst.encodeLocation())
	w.encodeSource0(&in.Src[0])
	if in.SourceCount() == 1 {
		return
	}
	o := &in.Src[1]
	w.setField(fSrc1Type, uint32(o.Type))
	if o.File == Imm {
		w.setField(fSrc1IsImm, 1)
		w.setField(fImm, o.encodeImmediate())
		return
	}
	w.setField(fSrc1Mod, uint32(o.Mod))
	w.setField(fSrc1, o.encodeSource())
}

func (w *instructionBits) encodeTernary(in *Inst) {
	w.setFlag(fTernaryFloat, in.Dst.Type.IsFloat())
	w.setField(fTernaryDstType, uint32(in.Dst.Type))
	w.setField(fDst, in.Dst.encodeLocation()&^3|uint32(in.Dst.HStride>>1))
	for i := range ternarySourceFields {
		fields, o := &ternarySourceFields[i], &in.Src[i]
		w.setField(fields.dataType, uint32(o.Type))
		if o.File == Imm {
			w.setField(fields.isImm, 1)
			w.setField(fields.register, o.Imm)
			continue
		}
		w.setField(fields.mod, uint32(o.Mod))
		w.setField(fields.register, o.encodeLocation())
		w.scatterBits(fields.vstride, uint64(min(encodeStride(o.VStride>>1), 3)))
	}
}

func (w *instructionBits) encodeSend(in *Inst) {
	for i, o := range [3]*Operand{&in.Dst, &in.Src[0], &in.Src[1]} {
		w.setField(sendOperandFields[i].file, uint32(o.File))
		w.setField(sendOperandFields[i].registerNumber, uint32(o.Num))
	}
	w.setFlag(fEOT, in.EOT)
	if in.DescInA0 {
		w.setField(fDescInA0, 1)
	} else {
		w.scatterBits(descFields, uint64(in.Desc))
	}
	if in.ExDescInA0 {
		w.setField(fExDescInA0, 1)
		w.setField(fExDescDword, in.ExDesc)
	} else {
		w.scatterBits(exDescFields, uint64(in.ExDesc>>exLengthShift))
	}
}
