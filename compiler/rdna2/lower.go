package rdna2

import (
	"slices"

	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/amdgpu"
	"github.com/shaderbench/shaderbench/compiler/mir"
	"github.com/shaderbench/shaderbench/compiler/rdna2/abi"
)

// lower converts the machine IR to a list of hardware instructions and labels.
func (a *assembler) lower() {
	a.bindLabel(1)
	if a.launch.ScratchBytes != 0 {
		a.setUpScratch()
	}
	for b := range a.mirFunc.Blocks {
		if b > 0 {
			a.bindLabel(label(b + 1))
		}
		code := a.mirFunc.BlockInstrs(mir.BlockID(b))
		for i := range code {
			a.sourceLine = ir.Line(code[i].Line)
			a.lowerInstr(&code[i])
		}
	}
	a.labelIndices[exitLabel] = int32(len(a.code))
}

func (a *assembler) setUpScratch() {
	find := func(kind abi.Kind, index uint32) isa.Operand {
		return isa.NewSGPR(slices.Index(a.launch.Scalars, abi.Arg{Kind: kind, Index: index}))
	}
	low, high, offset := find(abi.ScratchBase, 0), find(abi.ScratchBase, 1), find(abi.ScratchOffset, 0)
	a.appendInst(newInst(isa.SAddU32, low, low, offset))
	a.appendInst(newInst(isa.SAddcU32, high, high, isa.Literal)).Literal = 1<<32 - abi.ScratchSwizzle
	a.appendInst(newInst(isa.SSetregB32, 0, low, 0)).Imm = isa.EncodeHWReg(isa.HWRegFlatScratchLo)
	a.appendInst(newInst(isa.SSetregB32, 0, high, 0)).Imm = isa.EncodeHWReg(isa.HWRegFlatScratchHi)
}

// getRegister returns the register of an operand that has one.
func (a *assembler) getRegister(o mir.Operand) isa.Operand {
	switch {
	case o.IsValue():
		return a.getValueRegister(&o)
	case o.Kind == mir.KindUndef:
		return isa.None
	case o.Reg >= firstSharedVGPR:
		return isa.NewVGPR(a.launch.VGPRs + int(o.Reg-firstSharedVGPR))
	}
	return isa.Operand(o.Reg)
}

func (a *assembler) getValueRegister(o *mir.Operand) isa.Operand {
	return isa.Operand(o.Reg) + selectValue(a.mirFunc.Values[o.Value].File == vectorFile, isa.V0, 0)
}

func (a *assembler) setSource(in *isa.Inst, i int, o mir.Operand) {
	if !isConst(o) {
		in.Src[i] = a.getRegister(o)
	} else if in.Src[i] = encodeConstant(o.Bits(), in.Op.Properties().Src[i]); in.Src[i] == isa.Literal {
		in.Literal = o.Bits()
	}
}

func (a *assembler) lowerInstr(m *mir.Instr) {
	defs, uses := a.mirFunc.Defs(m), a.mirFunc.Uses(m)
	if m.Op < mir.FirstTargetOp {
		a.lowerCopy(m, defs, uses)
		return
	}
	switch isa.Op(m.Op - mir.FirstTargetOp) {
	case opSetInactive:
		a.lowerSetInactive(defs, uses)
	case opConstDescriptor:
		first := a.getRegister(defs[0])
		a.appendInst(newInst(isa.SGetpcB64, first, 0, 0))
		a.appendInst(newInst(isa.SAddU32, first, first, isa.Literal)).role = roleConstOffset
		a.appendInst(newInst(isa.SPackLlB32B16, first+1, first+1, isa.Zero))
		a.emitMove(first+2, newConstant(m.Imm[0]), 1)
		a.emitMove(first+3, newConstant(abi.RawBuffer), 1)
	case opBranchOnMask:
		jump := isa.SCbranchVccz
		if mask := a.getRegister(uses[0]); mask != isa.VCC {
			jump = isa.SCbranchScc0
			a.appendInst(newInst(a.laneMaskOps.cmpLg, 0, mask, isa.Zero))
		}
		a.appendInst(newSOPP(jump+isa.Op(m.Imm[1]), 0)).label = a.getTargetLabel(m)
	default:
		switch instRole(m.Mods >> roleShift) {
		case roleExactRead:
			a.lowerExactRead(m, defs, uses)
		case roleExitWQM, roleExitWQMAfterDiscard:
			a.lowerTargetInstr(m, defs, uses)
			a.hoistWQMExit()
		default:
			a.lowerTargetInstr(m, defs, uses)
		}
	}
}

func (a *assembler) lowerTargetInstr(m *mir.Instr, defs, uses []mir.Operand) {
	a.code = append(a.code, asmInst{}) // initialized in place, since a copy would stall store forwarding
	in, op := &a.code[len(a.code)-1], isa.Op(m.Op-mir.FirstTargetOp)
	in.Op, in.Format, in.Flags, in.Imm = op, op.Properties().Format, isa.Flags(m.Mods&(1<<roleShift-1)), int32(m.Imm[0])
	in.role, in.sourceLine = instRole(m.Mods>>roleShift), a.sourceLine
	if in.isJump() {
		in.label = a.getTargetLabel(m)
	} else {
		a.lowerOperands(&in.Inst, m, defs, uses)
	}
}

func (a *assembler) getTargetLabel(jump *mir.Instr) label {
	return label(a.labelBlocks[jump.Imm[0]] + 1)
}

func (a *assembler) lowerOperands(in *isa.Inst, m *mir.Instr, defs, uses []mir.Operand) {
	info := in.Op.Properties()
	switch {
	case len(defs) > 0 && info.Format == isa.VOPC:
		in.SDst = a.getRegister(defs[0])
	case len(defs) > 0:
		if in.Dst = a.getRegister(defs[0]); len(defs) > 1 {
			in.SDst = a.getRegister(defs[1])
		}
	case info.Format.IsSALU():
		for _, o := range uses {
			if o.Flags&mir.ReadWrite != 0 {
				in.Dst = a.getRegister(o)
			}
		}
	}
	n := 0
	for i, t := range &info.Src {
		if t == 0 {
			continue
		}
		if o := &uses[n]; o.IsValue() {
			in.Src[i] = a.getValueRegister(o)
		} else {
			a.setSource(in, i, *o)
		}
		n++
	}
	e := unpackEncodingFields(m.Imm[1])
	switch format := info.Format; {
	case format.IsVALU():
		setModifiers(in, e, uses[:n])
		shrinkVALU(in)
	case format.IsSALU():
		shrinkSALU(in)
	case format == isa.VINTRP || format == isa.EXP:
		in.Channels, in.Attribute = e.byte0, e.byte1
	case format == isa.MIMG:
		in.Channels, in.Dim = e.byte0, isa.Dim(e.byte1)
		if in.HasFlag(isa.TFE) {
			uses = uses[:len(uses)-1] // drop the zero-initialized result
		}
		adjacent := true
		for i, o := range uses[n:] {
			in.NSA[i] = uint8(o.Reg)
			adjacent = adjacent && a.getRegister(o) == in.Src[isa.SrcAddress]+isa.Operand(i+1)
		}
		if !adjacent {
			in.NSAWordCount = uint8(len(uses)-n+3) / 4
		}
	}
}

func setModifiers(in *isa.Inst, e encodingFields, sources []mir.Operand) {
	in.Ext, in.DstSel, in.SrcSel = isa.Extension(e.byte0), isa.Dword, [2]isa.SDWASelect{isa.Dword, isa.Dword}
	switch in.Ext {
	case isa.DPP16:
		in.DPP, in.Imm, in.RowMask, in.BankMask = uint32(in.Imm), 0, e.byte1, 15
	case isa.SDWA:
		in.DstSel, in.DstUnused = isa.SDWASelect(e.byte1), isa.UnusedPreserve
	}
	mix := in.Op >= isa.VFmaMixF32 && in.Op <= isa.VFmaMixhiF16
	if in.Format == isa.VOP3P && !mix {
		in.OpSelHi = 7
	}
	for i, o := range sources {
		if o.Mods&^modVGPR == 0 {
			continue
		}
		bit := func(set bool) uint8 { return selectValue[uint8](set, 1<<i, 0) }
		in.Neg |= bit(o.Mods&modNeg != 0)
		in.NegHi |= bit(o.Mods&modNegHigh != 0)
		in.OpSelHi &^= bit(o.Mods&modHighReadsLow != 0)
		*selectValue(mix, &in.NegHi, &in.Abs) |= bit(o.Mods&modAbs != 0)
		switch part := decodeSelectMods(o.Mods); {
		case part == isa.Dword:
		case in.Op.Properties().HasTrait(isa.HasSDWA):
			in.Ext, in.SrcSel[i] = isa.SDWA, part
			in.SignExtend |= bit(o.Mods&modSignExtend != 0)
		default:
			in.OpSel |= bit(part == isa.Word1)
			in.OpSelHi |= bit(mix)
		}
	}
}
