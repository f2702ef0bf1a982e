package amdgpu

import "encoding/binary"

func convertBoolToBit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

// Encode appends the instruction's RDNA2 encoding to code. The caller must ensure that it is legal.
func Encode(code []byte, in *Inst) []byte {
	info := in.Op.Properties()
	encodeSource := func(i int) uint64 { return uint64(in.Src[i]&511) & -convertBoolToBit(info.Src[i] != 0) }
	src := [4]uint64{encodeSource(0), encodeSource(1), encodeSource(2), encodeSource(3)}
	var dst uint64
	if info.Dst != 0 {
		dst = uint64(in.Dst & 255)
	}
	opcode, imm := uint64(info.rdna2Opcode), uint64(uint16(in.Imm))
	var w uint64
	switch in.Format {
	case SOP2:
		w = 2<<30 | opcode<<23 | dst<<16 | src[1]<<8 | src[0]
	case SOPK:
		w = 0xb<<28 | opcode<<23 | (dst|src[0])<<16 | imm
	case SOP1:
		w = 0x17d<<23 | dst<<16 | opcode<<8 | src[0]
	case SOPC:
		w = 0x17e<<23 | opcode<<16 | src[1]<<8 | src[0]
	case SOPP:
		w = 0x17f<<23 | opcode<<16 | imm
	case SMEM:
		w = 0x3d<<26 | opcode<<18 | dst<<6 | src[0]>>1 | uint64(in.Imm&0x1fffff)<<32 | src[1]<<57
	case VOP1:
		w = 0x3f<<25 | dst<<17 | (opcode-firstVOP1Opcode)<<9 | in.encodeSrc0(src[0])
	case VOP2:
		if info.HasTrait(HasLiteralFactor) {
			src[1] = src[2]
		}
		w = (opcode-firstVOP2Opcode)<<25 | dst<<17 | src[1]&255<<9 | in.encodeSrc0(src[0])
	case VOPC:
		w = 0x3e<<25 | opcode<<17 | src[1]&255<<9 | in.encodeSrc0(src[0])
	case VOP3:
		w = in.encodeVOP3(info, dst, &src)
	case VOP3P:
		w = 0x33<<26 | opcode<<16 | uint64(in.OpSelHi>>2&1)<<14 | uint64(in.OpSel&7)<<11 | uint64(in.NegHi)<<8 | dst |
			src[0]<<32 | src[1]<<41 | src[2]<<50 | uint64(in.OpSelHi&3)<<59 | uint64(in.Neg)<<61
	case VINTRP:
		w = 0x32<<26 | dst<<18 | opcode<<16 | uint64(in.Attribute)<<10 | uint64(in.Channels)<<8 | src[0]&255 | imm
	case EXP:
		w = 0x3e<<26 | imm<<4 | uint64(in.Channels) | src[0]&255<<32 | src[1]&255<<40 | src[2]&255<<48 | src[3]&255<<56
	default:
		w = in.encodeMemory(opcode, dst, &src)
	}
	if in.Flags != 0 {
		for _, f := range flagBits[RDNA2][in.Format] {
			w |= convertBoolToBit(in.HasFlag(f.flag)) << f.bit
		}
	}
	if in.Ext != 0 || formatSizes[RDNA2][in.Format] == 8 {
		code = binary.LittleEndian.AppendUint64(code, w)
	} else {
		code = binary.LittleEndian.AppendUint32(code, uint32(w))
	}
	if in.HasLiteral() {
		return binary.LittleEndian.AppendUint32(code, in.Literal)
	}
	if in.NSAWordCount == 0 {
		return code
	}
	return append(code, in.NSA[:4*in.NSAWordCount]...)
}

func (in *Inst) encodeVOP3(info *OpcodeProperties, dst uint64, src *[4]uint64) uint64 {
	modifiers := uint64(in.OpSel)<<3 | uint64(in.Abs)
	switch {
	case info.HasTrait(WritesExec):
		dst = uint64(Exec)
	case info.Format == VOPC:
		dst = uint64(in.SDst)
	case info.HasTrait(WritesMask):
		modifiers = uint64(in.SDst)
	case info.IsAccumulator():
		src[2] = 0
	}
	return 0x35<<26 | uint64(info.rdna2Opcode)<<16 | modifiers<<8 | dst |
		src[0]<<32 | src[1]<<41 | src[2]<<50 | uint64(in.OMod)<<59 | uint64(in.Neg)<<61
}

// encodeSrc0 returns the low nine bits of a VOP1, VOP2 or VOPC instruction, and its extension dword.
func (in *Inst) encodeSrc0(src uint64) uint64 {
	if in.Ext == 0 {
		return src
	}
	src0Code, word := uint64(src0SDWA), src&255
	abs, neg := uint64(in.Abs), uint64(in.Neg)
	switch in.Ext {
	case DPP8:
		src0Code = src0DPP8 + convertBoolToBit(in.HasFlag(FetchInactive))
		word |= uint64(in.DPP) << 8
	case DPP16:
		src0Code = src0DPP16
		word |= uint64(in.DPP)<<8 | convertBoolToBit(in.HasFlag(FetchInactive))<<18 | convertBoolToBit(in.HasFlag(BoundCtrl))<<19 |
			neg&1<<20 | abs&1<<21 | neg&2<<21 | abs&2<<22 | uint64(in.BankMask)<<24 | uint64(in.RowMask)<<28
	case SDWA:
		if in.Format != VOPC {
			word |= uint64(in.DstSel)<<8 | uint64(in.DstUnused)<<11 | convertBoolToBit(in.HasFlag(Clamp))<<13 | uint64(in.OMod)<<14
		} else if in.SDst != VCC && !in.Op.Properties().HasTrait(WritesExec) {
			word |= uint64(in.SDst)<<8 | 1<<15
		}
		for i := range 1 + convertBoolToBit(in.Format != VOP1) {
			part := uint64(in.SrcSel[i]) | uint64(in.SignExtend)>>i&1<<3 | neg>>i&1<<4 | abs>>i&1<<5 | convertBoolToBit(!in.Src[i].IsVector())<<7
			word |= part << (16 + 8*i)
		}
	}
	return src0Code | word<<32
}

func (in *Inst) encodeMemory(opcode, dst uint64, src *[4]uint64) uint64 {
	address, data, imm := src[SrcAddress]&255, src[SrcData]&255, uint64(uint16(in.Imm))
	if in.Format == DS {
		return 0x36<<26 | opcode<<18 | imm | address<<32 | data<<40 | src[2]&255<<48 | dst<<56
	}
	if in.Format >= FLAT && in.Format <= GLOBAL {
		base := src[SrcResource]
		if in.Format == FLAT || in.Src[SrcResource] == None {
			base = uint64(Null)
			if in.Format == SCRATCH && in.Src[SrcAddress] == None {
				base = noScratchAddress
			}
		}
		return 0x37<<26 | opcode<<18 | uint64(in.Format-FLAT)<<14 | imm&0xfff | address<<32 | data<<40 | base<<48 | dst<<56
	}
	if in.Op.Properties().Src[SrcData] == 0 {
		data = dst
	}
	w := address<<32 | data<<40 | src[SrcResource]>>2<<48
	switch in.Format {
	case MUBUF:
		return w | 0x38<<26 | opcode<<18 | imm | src[SrcOffset]<<56
	case MTBUF:
		return w | 0x3a<<26 | uint64(in.DataFormat)<<19 | opcode&7<<16 | opcode>>3<<53 | imm | src[SrcOffset]<<56
	}
	return w | 0x3c<<26 | opcode&127<<18 | opcode>>7 | uint64(in.Channels)<<8 | uint64(in.Dim)<<3 | uint64(in.NSAWordCount)<<1 | src[SrcSampler]>>2<<53
}
