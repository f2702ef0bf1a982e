package rdna2

import (
	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/amdgpu"
	"github.com/shaderbench/shaderbench/compiler/mir"
	"github.com/shaderbench/shaderbench/compiler/rdna2/abi"
)

type opcodePair = [2]isa.Op

// memoryOpcodes lists the per-lane load and store opcodes of one address space.
type memoryOpcodes struct {
	loadOpcodes, storeOpcodes [6]isa.Op // by getAccessSizeIndex
	// signedLoads and d16HiStores have the 1-byte and 2-byte opcodes. The stores read their data from bit 16.
	signedLoads, d16HiStores opcodePair
	// offsetLimit is the exclusive upper bound of the immediate offset.
	offsetLimit     uint32
	dependencyState mir.ImplicitState
}

// getAccessSizeIndex numbers the sizes 1, 2, 4, 8, 12 and 16 bytes.
func getAccessSizeIndex(bytes int) int { return selectValue(bytes < 4, bytes-1, bytes/4+1) }

var (
	bufferOpcodes = memoryOpcodes{
		[...]isa.Op{isa.BufferLoadUbyte, isa.BufferLoadUshort, isa.BufferLoadDword, isa.BufferLoadDwordx2, isa.BufferLoadDwordx3, isa.BufferLoadDwordx4},
		[...]isa.Op{isa.BufferStoreByte, isa.BufferStoreShort, isa.BufferStoreDword, isa.BufferStoreDwordx2, isa.BufferStoreDwordx3, isa.BufferStoreDwordx4},
		opcodePair{isa.BufferLoadSbyte, isa.BufferLoadSshort}, opcodePair{isa.BufferStoreByteD16Hi, isa.BufferStoreShortD16Hi}, 1 << 12, stateMemory,
	}
	globalOpcodes = memoryOpcodes{
		[...]isa.Op{isa.GlobalLoadUbyte, isa.GlobalLoadUshort, isa.GlobalLoadDword, isa.GlobalLoadDwordx2, isa.GlobalLoadDwordx3, isa.GlobalLoadDwordx4},
		[...]isa.Op{isa.GlobalStoreByte, isa.GlobalStoreShort, isa.GlobalStoreDword, isa.GlobalStoreDwordx2, isa.GlobalStoreDwordx3, isa.GlobalStoreDwordx4},
		opcodePair{isa.GlobalLoadSbyte, isa.GlobalLoadSshort}, opcodePair{isa.GlobalStoreByteD16Hi, isa.GlobalStoreShortD16Hi}, 1 << 11, stateMemory,
	}
	scratchOpcodes = memoryOpcodes{
		[...]isa.Op{isa.ScratchLoadUbyte, isa.ScratchLoadUshort, isa.ScratchLoadDword, isa.ScratchLoadDwordx2, isa.ScratchLoadDwordx3, isa.ScratchLoadDwordx4},
		[...]isa.Op{isa.ScratchStoreByte, isa.ScratchStoreShort, isa.ScratchStoreDword, isa.ScratchStoreDwordx2, isa.ScratchStoreDwordx3, isa.ScratchStoreDwordx4},
		opcodePair{isa.ScratchLoadSbyte, isa.ScratchLoadSshort}, opcodePair{isa.ScratchStoreByteD16Hi, isa.ScratchStoreShortD16Hi}, 1 << 11, stateScratch,
	}
	ldsOpcodes = memoryOpcodes{
		[...]isa.Op{isa.DSReadU8, isa.DSReadU16, isa.DSReadB32, isa.DSReadB64, isa.DSReadB96, isa.DSReadB128},
		[...]isa.Op{isa.DSWriteB8, isa.DSWriteB16, isa.DSWriteB32, isa.DSWriteB64, isa.DSWriteB96, isa.DSWriteB128},
		opcodePair{isa.DSReadI8, isa.DSReadI16}, opcodePair{isa.DSWriteB8D16Hi, isa.DSWriteB16D16Hi}, 1 << 16, stateLDS,
	}
)

// memoryAddress holds the address operands of a VMEM or LDS access. Absent operands are undefined.
type memoryAddress struct {
	opcodes         *memoryOpcodes
	space           ir.Space
	vaddr, resource mir.Operand
	saddr           mir.Operand // a buffer's offset, or the base of a flat instruction
	offset          uint32
	alignment       uint32
	elementBytes    int // size of one component
	flags           isa.Flags
	isReadOnly      bool
	// hasTwoOffsets says that offset already holds the two fields of a paired access.
	hasTwoOffsets bool
}

func (s *selector) computeAlignment(in *ir.Instr) uint32 {
	access := in.Access()
	if bits, ok := s.irFunc.Constant(in.Args[0]); ok {
		access.Offset, access.Align = access.Offset+uint32(bits), 16
	}
	return access.Alignment()
}

// getAccessType returns the type of each component that a memory operation moves.
func (s *selector) getAccessType(in *ir.Instr) ir.Type {
	if in.Op == ir.Store {
		return s.irFunc.At(s.irFunc.Component(in.Args[2], 0)).Type
	}
	return in.Type
}

func (s *selector) selectAddress(in *ir.Instr) memoryAddress {
	access, t := in.Access(), s.getAccessType(in)
	a := memoryAddress{space: access.Space, offset: access.Offset, elementBytes: int(t.Bytes())}
	a.alignment = max(s.computeAlignment(in), min(t.Bytes(), 4))
	a.isReadOnly = in.Is(ir.ReadOnly) || a.space == ir.Push || a.space == ir.Constant
	a.opcodes = [...]*memoryOpcodes{
		ir.Buffer: &bufferOpcodes, ir.Constant: &bufferOpcodes, ir.Push: &globalOpcodes,
		ir.Global: &globalOpcodes, ir.Shared: &ldsOpcodes, ir.Scratch: &scratchOpcodes,
	}[a.space]
	if in.Is(ir.Coherent) && a.opcodes.dependencyState == stateMemory {
		a.flags = selectValue(in.Op == ir.Load, isa.GLC|isa.DLC, isa.GLC)
	}
	// The offset of the access's last chunk must fit the immediate offset field.
	maxOffset := a.opcodes.offsetLimit - selectValue(t.Bytes()*uint32(in.Components()) > 4, t.Bytes()*uint32(in.Components()), 1)
	if a.space == ir.Global {
		s.selectGlobalAddress(&a, in.Args[0], maxOffset)
		return a
	}
	base := s.getOperand(in.Args[0])
	if isConst(base) {
		base, a.offset = zeroConstant, a.offset+base.Bits()
	}
	// Only a VGPR address wraps around when the immediate offset is added to it.
	wraps := in.Is(ir.MayWrap) && base != zeroConstant
	excess := a.splitOffset(maxOffset)
	switch {
	case a.opcodes == &bufferOpcodes && isVGPR(base) && !wraps:
		a.vaddr, a.saddr = base, s.legalizeLiteral(newConstant(excess))
	case wraps && a.offset != 0:
		s.setAddressBase(&a, s.copyToVGPR(s.addConstantOffset(base, excess)))
	default:
		s.setAddressBase(&a, s.addConstantOffset(base, excess))
	}
	switch a.space {
	case ir.Buffer:
		a.resource = s.getDescriptorPart(in.Args[1], abi.Buffer)
	case ir.Constant:
		a.resource = s.constDataDescriptor
	}
	return a
}

// splitOffset removes from a.offset the excess that the immediate field cannot hold.
// The excess is aligned, so that adjacent accesses can share it.
func (a *memoryAddress) splitOffset(maxOffset uint32) (excess uint32) {
	const lowestInline = 1<<32 - 16
	switch rest := a.offset % a.opcodes.offsetLimit; {
	case a.offset >= lowestInline:
		excess = lowestInline
	case rest <= maxOffset:
		excess = a.offset - rest
	default:
		excess = a.offset
	}
	a.offset -= excess
	return excess
}

// setAddressBase assigns the 32-bit address base to vaddr or saddr.
func (s *selector) setAddressBase(a *memoryAddress, base mir.Operand) {
	switch {
	case a.space == ir.Shared:
		a.vaddr = s.copyToVGPR(base)
	case a.space == ir.Push:
		a.vaddr, a.saddr = s.copyToVGPR(base), s.getArg(abi.PushPointer, 0)
	case isVGPR(base):
		a.vaddr, a.saddr = base, selectValue(a.space == ir.Scratch, mir.NewUndefOperand(), zeroConstant)
	case a.space != ir.Scratch:
		a.saddr = s.legalizeLiteral(base)
	case !isConst(base):
		a.saddr = base
	case base != zeroConstant:
		a.saddr = s.materializeConstant(base.Bits(), false)
	}
}

func (s *selector) selectGlobalAddress(a *memoryAddress, v ir.Value, maxOffset uint32) {
	var excess uint32
	if a.offset > maxOffset {
		excess, a.offset = a.offset, 0
	}
	base, offset, split := s.matchBasePlusOffset(s.getDeferredInstr(v))
	switch {
	case split && excess == 0:
		a.vaddr, a.saddr = s.getVGPROperand(offset), s.getOperand(base)
	case !s.hasFlag(v, flagVALU) && !isVGPR(s.getOperand(v)):
		a.vaddr, a.saddr = s.copyToVGPR(newConstant(excess)), s.getOperand(v)
	case excess != 0:
		sum := s.emitAdd64(dwordPair{s.getDwordOf64(v, 0), s.getDwordOf64(v, 1)}, dwordPair{newConstant(excess), zeroConstant}, false)
		a.vaddr = s.emitCollect(true, sum[:]...)
	default:
		a.vaddr = s.getVGPROperand(v)
	}
}

// matchBasePlusOffset matches the sum of an SGPR address and a 32-bit VGPR offset, which the hardware can add.
func (s *selector) matchBasePlusOffset(sum *ir.Instr) (base, offset ir.Value, ok bool) {
	if sum == nil || sum.Op != ir.Add || sum.Type != ir.B64 {
		return 0, 0, false
	}
	for i := range 2 {
		base, wide := sum.Args[i], s.irFunc.At(sum.Args[1-i])
		if wide.Op == ir.Pack && s.valueStates[wide.Args[1]].operand == zeroConstant && !s.hasFlag(base, flagVALU) && s.hasFlag(wide.Args[0], flagVALU) {
			return base, wide.Args[0], true
		}
	}
	return 0, 0, false
}

// computeChunkSize returns how many bytes one instruction can transfer, starting at byte offset at.
// LDS needs natural alignment, but read2 and write2 transfer two halves that are each aligned.
func (a *memoryAddress) computeChunkSize(at, remainingBytes int) (bytes int, paired bool) {
	mask := a.alignment | uint32(at)
	alignment := int(mask & -mask)
	switch {
	case alignment < 4 || remainingBytes < 4:
		return selectValue(min(alignment, remainingBytes) >= 2, 2, 1), false
	case a.space != ir.Shared || alignment >= 16:
		return min(remainingBytes&^3, 16), false
	case remainingBytes < 8:
		return 4, false
	}
	offset := int(a.offset) + at
	switch {
	case alignment == 8 && remainingBytes >= 16 && offset%8 == 0 && offset/8 < 255:
		return 16, true
	case alignment == 8:
		return 8, false
	case offset%4 == 0 && offset/4 < 255:
		return 8, true
	}
	return max(4, a.elementBytes), false
}

// emitMemoryAccess emits op at byte offset at from address a. result may be undefined.
func (s *selector) emitMemoryAccess(a *memoryAddress, op isa.Op, at int, result mir.Operand, data ...mir.Operand) {
	if len(data) > 0 && a.space != ir.Scratch {
		s.suspendWQM()
	}
	var storage [5]mir.Operand
	operands, flags, imm := storage[:0], a.flags, a.offset+uint32(at)
	if result.IsValue() {
		operands = append(operands, result)
	}
	defs := len(operands)
	operands = append(append(operands, a.vaddr), data...)
	switch info := op.Properties(); {
	case a.opcodes == &bufferOpcodes:
		operands = append(operands, a.resource, a.saddr)
		flags |= selectValue(a.vaddr.IsValue(), isa.OffEn, 0)
	case a.space != ir.Shared:
		operands = append(operands, a.saddr)
	case info.HasTrait(isa.HasTwoOffsets) && !a.hasTwoOffsets:
		imm /= selectValue[uint32](op == isa.DSRead2B32 || op == isa.DSWrite2B32, 4, 8)
		imm |= (imm + 1) << 8
	}
	in := s.emit(op, defs, operands...)
	in.Mods, in.Imm[0] = uint32(flags), imm
	addMemoryDependency(in, a.opcodes.dependencyState, len(data) > 0, a.isReadOnly)
}

// addMemoryDependency orders a memory instruction against those that it may alias.
func addMemoryDependency(in *mir.Instr, memory mir.ImplicitState, writes, readOnly bool) {
	if writes {
		in.WrittenStates |= memory
	} else if !readOnly {
		in.ReadStates |= memory
	}
}
