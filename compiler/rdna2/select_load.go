package rdna2

import (
	"math/bits"

	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/amdgpu"
	"github.com/shaderbench/shaderbench/compiler/mir"
	"github.com/shaderbench/shaderbench/compiler/rdna2/abi"
)

// canUseSMEM reports whether a load can use the scalar cache, which is not coherent with stores.
func (s *selector) canUseSMEM(in *ir.Instr) bool {
	access := in.Access()
	switch {
	case in.Is(ir.Divergent) || access.Space == ir.Shared || access.Space == ir.Scratch:
		return false
	case access.Space != ir.Push && access.Space != ir.Constant && !in.Is(ir.ReadOnly|ir.Unclobbered):
		return false
	case s.irFunc.At(in.Args[0]).Op == ir.Const && access.Space == ir.Push:
		return true
	}
	return s.computeAlignment(in) >= 4 || in.Count == 0 && in.Type < ir.B32 && access.Space != ir.Global
}

// getLoadExtension returns the extension to 32 bits that the load of subdword value v performs, or Nop.
func (s *selector) getLoadExtension(v ir.Value) ir.Op {
	in, state := s.irFunc.At(v), &s.valueStates[v]
	switch {
	case in.Op != ir.Load || in.Count != 0 || s.canUseSMEM(in):
		return ir.Nop
	case state.useCount == 1 && s.irFunc.At(state.lastUser).Op == ir.SConvert:
		return ir.SConvert
	}
	return ir.UConvert
}

func (s *selector) selectLoad(v ir.Value, in *ir.Instr) {
	first, skipped := len(s.operandPool), 0
	if s.canUseSMEM(in) {
		skipped = s.selectScalarLoad(v, in)
	} else {
		s.selectVectorLoad(v, in)
	}
	s.defineLoadResult(v, first+skipped)
}

// defineLoadResult records that the components of load v start at index first of operandPool.
func (s *selector) defineLoadResult(v ir.Value, first int) {
	if s.valueStates[v].poolIndex = int32(first); s.irFunc.At(v).Count == 0 {
		s.defineValue(v, s.shiftSubdwordToLow(s.operandPool[first]))
	}
}

// addComponents appends the components of a loaded chunk to operandPool.
func (s *selector) addComponents(data mir.Operand, t ir.Type, bytes int) {
	first := len(s.operandPool)
	s.emitSplit(data, countDwords(t))
	if t >= ir.B32 {
		return
	}
	perWord := 4 / int(t.Bytes())
	var storage [16]mir.Operand
	loaded := append(storage[:0], s.operandPool[first:]...)
	s.operandPool = s.operandPool[:first]
	for i := range bytes / int(t.Bytes()) {
		o := loaded[i/perWord]
		if k := isa.SDWASelect(i % perWord); k != 0 {
			o.Mods |= encodeSelectMods(selectValue(t == ir.B16, isa.Word1, k))
		}
		s.operandPool = append(s.operandPool, o)
	}
}

// emitScalarLoad emits an SMEM load of at least n dwords. op is the one-dword opcode.
func (s *selector) emitScalarLoad(op isa.Op, n int, base, offset mir.Operand, imm uint32) mir.Operand {
	dynamic := !isConst(offset)
	if !dynamic {
		offset, imm = nullSGPR, imm+offset.Bits()
	}
	if imm >= 1<<20 {
		offset, imm = s.legalizeLiteral(s.emitAdd(newConstant(imm), selectValue(dynamic, offset, zeroConstant))), 0
		if isConst(offset) {
			offset = s.materializeConstant(offset.Bits(), false)
		}
	}
	log := bits.Len(uint(n - 1))
	result := s.newSGPR(1 << log)
	in := s.emit(op+isa.Op(log), 1, result, base, offset)
	in.Flags |= mir.Remat
	if in.Imm[0] = imm; dynamic && op == isa.SLoadDword {
		setRole(in, roleNeedsActiveLane) // with EXEC zero the offset may be undefined, and there is no bounds check
	}
	return result
}

// shrinkScalarLoad narrows an SMEM load to size dwords at offset, so that they can be rematerialized instead of spilled.
func shrinkScalarLoad(in *mir.Instr, offset, size int) bool {
	for _, word := range [...]isa.Op{isa.SLoadDword, isa.SBufferLoadDword} {
		if first := toMIROp(word); in.Op >= first && in.Op <= first+4 && size&(size-1) == 0 {
			in.Op, in.Imm[0] = first+mir.Op(bits.TrailingZeros(uint(size))), in.Imm[0]+4*uint32(offset)
			return in.Imm[0] < 1<<20
		}
	}
	return false
}

// selectScalarLoad appends a uniform load's components to operandPool, after skipped components of alignment padding.
func (s *selector) selectScalarLoad(v ir.Value, in *ir.Instr) (skipped int) {
	access, size := in.Access(), int(in.Type.Bytes())
	bytes, imm, op := size*in.Components(), access.Offset, isa.SBufferLoadDword
	var base, offset mir.Operand
	if access.Space == ir.Global {
		op, base, offset = isa.SLoadDword, s.getSGPROperand(in.Args[0]), zeroConstant
	} else if offset = s.getSGPROperand(in.Args[0]); isConst(offset) || in.Is(ir.MayWrap) || imm%4 != 0 || s.computeAlignment(in) < 4 {
		offset, imm = s.addConstantOffset(offset, imm), 0
	}
	if isConst(offset) {
		skipped, offset = int(offset.Bits()%4)/size, newConstant(offset.Bits()&^3)
		bytes += skipped * size
	}
	if access.Space == ir.Push && isConst(offset) {
		if words, isConstant := s.computePushWordMask(v, in); isConstant && words&^s.usedArgMasks[abi.PushWord] == 0 {
			s.addInlinePushConstants(in.Type, words, int(offset.Bits()/4), bytes)
			return skipped
		}
	}
	switch access.Space {
	case ir.Buffer:
		base = s.getDescriptorPart(in.Args[1], abi.Buffer)
	case ir.Constant:
		base = s.constDataDescriptor
	case ir.Push:
		op, base = isa.SLoadDword, s.getArg(abi.PushPointer, 0)
	}
	if !isConst(offset) && s.computeAlignment(in) < 4 {
		// A subdword value lies within one dword. The load ignores the low two address bits, and the shift uses only those.
		word := s.emitScalarLoad(op, 1, base, offset, 0)
		s.operandPool = append(s.operandPool, s.emitSALU(isa.SLshrB32, word, s.emitSALU(isa.SLshlB32, offset, newConstant(3))))
		return 0
	}
	first := len(s.operandPool)
	for at := 0; at < bytes; at += 64 {
		n := min(bytes-at, 64)
		data := s.emitScalarLoad(op, (n+3)/4, base, offset, imm+uint32(at))
		if access.Space == ir.Global {
			s.getLastInstr().Mods = uint32(roleNeedsActiveLane) << roleShift
		}
		if load := s.getLastInstr(); in.Is(ir.Unclobbered) {
			load.Flags &^= mir.Remat
			load.ReadStates |= stateMemory
			load.Mods = uint32(roleUnclobberedLoad) << roleShift
		}
		s.addComponents(data, in.Type, n)
	}
	for i := 0; access.Space == ir.Push && isConst(offset) && in.Type == ir.B32 && i < in.Components(); i++ {
		if word := int(offset.Bits()/4) + i; s.usedArgMasks[abi.PushWord]>>word&1 != 0 {
			s.operandPool[first+i] = s.getArg(abi.PushWord, word)
		}
	}
	return skipped
}

// addInlinePushConstants appends to operandPool the components that are passed in user SGPRs.
func (s *selector) addInlinePushConstants(t ir.Type, used uint64, first, bytes int) {
	pushWord := func(i int) mir.Operand {
		if used>>i&1 == 0 {
			return zeroConstant
		}
		return s.getArg(abi.PushWord, i)
	}
	for i := first; 4*(i-first) < bytes; i += countDwords(t) {
		s.addComponents(s.buildValuePerDword(t, func(k int) mir.Operand { return pushWord(i + k) }), t, 4)
	}
}

func (s *selector) selectVectorLoad(v ir.Value, in *ir.Instr) {
	a := s.selectAddress(in)
	for at, bytes := 0, int(in.Type.Bytes())*in.Components(); at < bytes; {
		n, paired := a.computeChunkSize(at, bytes-at)
		op := a.opcodes.loadOpcodes[getAccessSizeIndex(n)]
		if n < 4 && s.getLoadExtension(v) == ir.SConvert {
			op = a.opcodes.signedLoads[n-1]
		}
		data := s.newVGPR((n + 3) / 4)
		if paired {
			s.emitMemoryAccess(&a, selectValue(n == 8, isa.DSRead2B32, isa.DSRead2B64), at, data)
		} else {
			s.emitMemoryAccess(&a, op, at, data)
		}
		s.addComponents(data, in.Type, n)
		at += n
	}
}
