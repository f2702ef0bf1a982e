package rdna2

import (
	isa "github.com/shaderbench/shaderbench/compiler/isa/amdgpu"
	"github.com/shaderbench/shaderbench/compiler/mir"
)

// lowerCopy expands the register allocator's moves, swaps, spills and reloads. No expansion clobbers SCC.
func (a *assembler) lowerCopy(m *mir.Instr, defs, uses []mir.Operand) {
	switch m.Op {
	case mir.OpMove:
		a.emitMove(a.getRegister(defs[0]), uses[0], int(defs[0].Size))
		a.combineMovePair()
	case mir.OpSwap:
		x, y := a.getRegister(defs[0]), a.getRegister(defs[1])
		if x.IsVector() {
			a.appendInst(newInst(isa.VSwapB32, x, y, 0))
			return
		}
		a.appendInst(newInst(isa.SMovB32, reservedSGPRPair, x, 0))
		a.appendInst(newInst(isa.SMovB32, x, y, 0))
		a.appendInst(newInst(isa.SMovB32, y, reservedSGPRPair, 0))
	case mir.OpSpill:
		a.emitSpillOrReload(uses[0], m.Imm[0], true)
	case mir.OpReload:
		a.emitSpillOrReload(defs[0], m.Imm[0], false)
	}
}

func (a *assembler) emitMove(to isa.Operand, from mir.Operand, size int) {
	op := selectValue(to.IsVector(), isa.VMovB32, selectValue(size == 2, isa.SMovB64, isa.SMovB32))
	in := &a.appendInst(newInst(op, to, 0, 0)).Inst
	if a.setSource(in, 0, from); to.IsVector() {
		shrinkVALU(in)
	} else {
		shrinkSALU(in)
	}
}

// combineMovePair merges the last two instructions if they set a VGPR pair to an SGPR pair or to zero:
//
//	v_mov_b32 v0, s4; v_mov_b32 v1, s5  =>  v_lshrrev_b64 v[0:1], 0, s[4:5]
func (a *assembler) combineMovePair() {
	low, high := &a.code[len(a.code)-2], &a.code[len(a.code)-1]
	if low.Op != isa.VMovB32 || high.Op != isa.VMovB32 || low.role != 0 || low.Ext != 0 || low.Format != isa.VOP1 || high.Dst != low.Dst+1 {
		return
	}
	from := low.Src[0]
	if from == isa.Zero && high.Src[0] == isa.Zero || from < reservedSGPRPair && from%2 == 0 && high.Src[0] == from+1 {
		low.Inst = newInst(isa.VLshrrevB64, low.Dst, isa.Zero, from)
		a.code = a.code[:len(a.code)-1]
	}
}

// emitSpillOrReload spills or reloads o. SGPRs spill to lanes of a VGPR, and VGPRs to scratch memory.
func (a *assembler) emitSpillOrReload(o mir.Operand, slot uint32, save bool) {
	first, size := a.getRegister(o), uint32(o.Size)
	if !first.IsVector() {
		wave := uint32(a.launch.Wave)
		for i := range size {
			reg, host := first+isa.Operand(i), isa.NewVGPR(int(a.registerUsage[scalarFile].HostBase)+int((slot+i)/wave))
			lane := isa.Zero + isa.Operand((slot+i)%wave)
			in := selectValue(save, newInst(isa.VWritelaneB32, host, reg, lane), newInst(isa.VReadlaneB32, reg, host, lane))
			a.appendInst(in).role = roleNeedsActiveLane
		}
		return
	}
	for i := uint32(0); i < size; i += 4 {
		reg, offset, base := first+isa.Operand(i), a.spillBaseOffset+4*(slot+i), isa.None
		if offset >= scratchOpcodes.offsetLimit {
			a.emitMove(reservedSGPRPair, newConstant(offset), 1)
			base, offset = reservedSGPRPair, 0
		}
		op := selectValue(save, &scratchOpcodes.storeOpcodes, &scratchOpcodes.loadOpcodes)[getAccessSizeIndex(4*int(min(size-i, 4)))]
		a.appendInst(isa.Inst{Op: op, Format: isa.SCRATCH, Dst: reg, Src: [4]isa.Operand{isa.None, reg, base}, Imm: int32(offset)})
	}
}
