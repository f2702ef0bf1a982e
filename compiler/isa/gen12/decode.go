package gen12

import (
	"encoding/binary"
	"errors"
	"fmt"
)

var errTruncated = errors.New("truncated instruction")

// Decode decodes the instruction at the start of code. Its length is Size.
func Decode(code []byte) (in Inst, err error) {
	if err := in.Decode(code); err != nil {
		return Inst{}, err
	}
	return in, nil
}

// Decode decodes the instruction at the start of code into in, which must be the zero value.
func (in *Inst) Decode(code []byte) error {
	if len(code) < CompactInstructionBytes {
		return errTruncated
	}
	d := decoder{instructionBits: instructionBits{lo: binary.LittleEndian.Uint64(code)}}
	in.Op, in.Compacted = Op(d.getField(fOpcode)), d.isSet(fCompacted)
	switch {
	case in.Op.Format() == FormatInvalid:
		return fmt.Errorf("unknown opcode %#x", uint8(in.Op))
	case in.Compacted:
		d.instructionBits = expandCompact(d.lo)
	case len(code) < NativeInstructionBytes:
		return errTruncated
	default:
		d.hi = binary.LittleEndian.Uint64(code[8:])
	}
	if d.decode(in); d.invalidField != "" {
		return fmt.Errorf("%s with an invalid %s", in.Op, d.invalidField)
	}
	return nil
}

// CountInstructions returns the number of instructions in code, without decoding them.
func CountInstructions(code []byte) (n int) {
	for offset := 0; offset+CompactInstructionBytes <= len(code); n++ {
		w := instructionBits{lo: binary.LittleEndian.Uint64(code[offset:])}
		if offset += NativeInstructionBytes; w.isSet(fCompacted) {
			offset -= NativeInstructionBytes - CompactInstructionBytes
		}
	}
	return n
}

// WalkInstructions decodes code from start to end and calls visit with each instruction and its offset.
func WalkInstructions(code []byte, visit func(offset int, in *Inst)) error {
	var in Inst
	for offset := 0; offset < len(code); offset += in.Size() {
		var err error
		if in, err = Decode(code[offset:]); err != nil {
			return fmt.Errorf("offset %d: %w", offset, err)
		}
		visit(offset, &in)
	}
	return nil
}

type decoder struct {
	instructionBits
	invalidField string // a field that holds a reserved value
}

func (d *decoder) checkField(ok bool, field string) {
	if !ok {
		d.invalidField = field
	}
}

func (d *decoder) decode(in *Inst) {
	in.ExecSize = 1
	in.SWSB = d.decodeSWSB(in)
	format := in.Op.Format()
	if format == FormatNop {
		return
	}
	d.checkField(!in.Compacted || in.Op.isCompactable(), "compact form")
	d.checkField(d.getField(fExecSize) <= 5, "execution size")
	in.ExecSize <<= d.getField(fExecSize)
	in.Channel = uint8(d.getField(fChannel)) * 4
	in.Flag = uint8(d.getField(fFlag))
	in.Pred = Predicate(d.getField(fPred))
	d.checkField(in.Pred <= PredAll32, "predicate")
	in.PredInvert, in.NoMask, in.IsAtomic = d.isSet(fPredInvert), d.isSet(fNoMask), d.isSet(fAtomic)
	if names := lookupFunctionNames(in.Op); names != nil {
		in.Function = Function(d.getField(fCond))
		d.checkField(names[in.Function] != "", "function")
	} else if format != FormatBranch {
		in.Cond = Condition(d.getField(fCond))
		d.checkField(in.Cond == CondNone || conditionNames[in.Cond] != "", "condition")
	}
	switch format {
	case FormatBasic:
		in.AccWrite, in.Saturate = d.isSet(fAccWrite), d.isSet(fSaturate)
		d.decodeBasic(in)
	case FormatTernary:
		in.AccWrite, in.Saturate = d.isSet(fAccWrite), d.isSet(fSaturate)
		d.decodeTernary(in)
	case FormatSend:
		d.decodeSend(in)
	case FormatBranch:
		d.checkField(d.isSet(fSrc0IsImm), "target")
		in.JIP = int32(d.getField(fJIP))
		if in.Op.HasUIP() {
			in.UIP = int32(d.getField(fUIP))
		}
	case FormatSync:
		if d.isSet(fSrc0IsImm) {
			in.Src[0] = d.decodeImmediate(d.getField(fSrc0Type))
		}
	}
}

func (d *decoder) decodeSWSB(in *Inst) SWSB {
	code := uint8(d.getField(fSWSB))
	s := SWSB{Token: code & 15}
	switch {
	case code <= MaxRegisterDistance:
		return SWSB{Distance: code}
	case code >= 0x90:
		s.Distance, s.Mode = code>>4&7, TokenDst
		if in.IsOutOfOrder() {
			s.Mode = TokenSet
		}
	case code>>4 == 2:
		s.Mode = TokenDst
	case code>>4 == 3:
		s.Mode = TokenSrc
	default:
		s.Mode = TokenSet
		d.checkField(code>>4 == 4 && in.IsOutOfOrder(), "scoreboard annotation")
	}
	return s
}

func decodeStride(code uint32) uint8 { return uint8(1 << code >> 1) }

func (d *decoder) decodeLocation(o *Operand, code, dataType uint32, indirect bool) {
	o.Type, o.HStride = Type(dataType), decodeStride(code&3)
	d.checkField(typeNames[o.Type] != "", "type")
	if indirect {
		o.File, o.Sub = Indirect, uint8(code>>operandAddressShift&15)
		o.Imm = uint32(int32(code<<20) >> 22)
		return
	}
	o.File, o.Sub, o.Num = File(code>>operandFileShift&1), uint8(code>>operandSubShift&31), uint8(code>>operandNumShift)
	d.checkRegister(o)
}

func (d *decoder) checkRegister(o *Operand) {
	if o.File == GRF {
		d.checkField(o.Num < RegisterCount, "register")
	} else {
		d.checkField(o.Num&15 < architectureRegisters[o.Num>>4].registerCount, "register")
	}
}

func (d *decoder) decodeSource(o *Operand, code, dataType, mod uint32) {
	d.decodeLocation(o, code, dataType, code&operandIndirect != 0)
	o.Mod = Modifier(mod)
	width, vstride := code>>operandWidthShift&7, code>>operandVStrideShift
	o.Width, o.VStride = 1<<width, decodeStride(vstride)
	if vstride == vxhEncoding && o.File == Indirect {
		o.VStride, vstride = VStrideVxH, 0
	}
	d.checkField(width <= 4 && vstride <= 6, "region")
}

func (d *decoder) decodeImmediate(dataType uint32) Operand {
	t := Type(dataType)
	if t&3 == 0 {
		t |= packedVectorBit
	}
	d.checkField(typeNames[t] != "" && t.Size() <= 4, "immediate type")
	return NewImmediate(t, d.getField(fImm))
}

func (d *decoder) decodeBasic(in *Inst) {
	d.decodeLocation(&in.Dst, d.getField(fDst), d.getField(fDstType), d.isSet(fDstIndirect))
	d.checkField(in.Dst.HStride != 0, "destination stride")
	if d.isSet(fSrc0IsImm) {
		d.checkField(in.SourceCount() == 1, "immediate")
		in.Src[0] = d.decodeImmediate(d.getField(fSrc0Type))
	} else {
		d.decodeSource(&in.Src[0], d.getField(fSrc0), d.getField(fSrc0Type), d.getField(fSrc0Mod))
	}
	switch {
	case in.SourceCount() == 1:
	case d.isSet(fSrc1IsImm):
		in.Src[1] = d.decodeImmediate(d.getField(fSrc1Type))
	default:
		d.decodeSource(&in.Src[1], d.getField(fSrc1), d.getField(fSrc1Type), d.getField(fSrc1Mod))
	}
}

func (d *decoder) decodeTernary(in *Inst) {
	float := d.getField(fTernaryFloat) << 3
	d.decodeLocation(&in.Dst, d.getField(fDst), float|d.getField(fTernaryDstType), false)
	in.Dst.HStride = 1 << (d.getField(fDst) & 1)
	for i := range ternarySourceFields {
		fields, o := &ternarySourceFields[i], &in.Src[i]
		dataType := float | d.getField(fields.dataType)
		if d.isSet(fields.isImm) {
			d.checkField(dataType&3 == 1 && typeNames[dataType] != "", "immediate type")
			*o = NewImmediate(Type(dataType), d.getField(fields.register))
			continue
		}
		d.decodeLocation(o, d.getField(fields.register), dataType, false)
		o.Mod = Modifier(d.getField(fields.mod))
		o.VStride = 8 * o.HStride
		if fields.vstride != nil {
			o.VStride = ternaryVStrides[d.gatherBits(fields.vstride)]
		}
		// The width is not encoded: rows are contiguous.
		switch {
		case o.HStride == 0:
			o.Width = 1
		case o.VStride == 0:
			o.Width = min(in.ExecSize, 16)
		default:
			o.Width = max(o.VStride/o.HStride, 1)
		}
	}
}

func (d *decoder) decodeSend(in *Inst) {
	for i, o := range [3]*Operand{&in.Dst, &in.Src[0], &in.Src[1]} {
		o.File, o.Num = File(d.getField(sendOperandFields[i].file)), uint8(d.getField(sendOperandFields[i].registerNumber))
		d.checkRegister(o)
		d.checkField(o.File == GRF || o.IsNull(), "register")
	}
	in.EOT, in.DescInA0, in.ExDescInA0 = d.isSet(fEOT), d.isSet(fDescInA0), d.isSet(fExDescInA0)
	if !in.DescInA0 {
		in.Desc = Descriptor(d.gatherBits(descFields))
	}
	if in.ExDescInA0 {
		in.ExDesc = d.getField(fExDescDword)
	} else {
		in.ExDesc = d.gatherBits(exDescFields) << exLengthShift
	}
}
