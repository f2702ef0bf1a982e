package rdna2

import (
	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/amdgpu"
	"github.com/shaderbench/shaderbench/compiler/mir"
)

// selectStoreData returns the registers for n bytes of a store's data, from a byte offset on.
func (s *selector) selectStoreData(data ir.Value, t ir.Type, at, n int) mir.Operand {
	size := int(t.Bytes())
	if n == size {
		return s.getVGPROperand(s.irFunc.Component(data, at/size))
	}
	var storage [4]mir.Operand
	parts := storage[:0]
	for end := at + n; at < end; at += max(size, 4) {
		if size >= 4 {
			parts = append(parts, s.getOperand(s.irFunc.Component(data, at/size)))
		} else {
			parts = append(parts, s.packSubdwords(t, s.irFunc.Args(data)[at/size:min(at+4, end)/size]...))
		}
	}
	return s.collectVGPRs(parts)
}

// getSubdwordStoreData returns the operand for a chunk of store data that is one subdword component, or an undefined operand.
func (s *selector) getSubdwordStoreData(data ir.Value, t ir.Type, at, n int) mir.Operand {
	if t >= ir.B32 || n != int(t.Bytes()) {
		return mir.NewUndefOperand()
	}
	return s.getSubdwordOperand(s.irFunc.Component(data, at/n))
}

// collectVGPRs returns parts in consecutive VGPRs.
func (s *selector) collectVGPRs(parts []mir.Operand) mir.Operand {
	if len(parts) == 1 {
		return s.copyToVGPR(parts[0])
	}
	return s.emitCollect(true, parts...)
}

func (s *selector) selectStore(in *ir.Instr) {
	a, data := s.selectAddress(in), in.Args[2]
	t := s.getAccessType(in)
	if a.space == ir.Scratch {
		s.resumeWQM()
	}
	for at, bytes := 0, int(t.Bytes())*in.Components(); at < bytes; {
		n, paired := a.computeChunkSize(at, bytes-at)
		if o := s.getSubdwordStoreData(data, t, at, n); decodeSelectMods(o.Mods) == isa.Word1 || decodeSelectMods(o.Mods) == isa.Byte2 {
			s.emitMemoryAccess(&a, a.opcodes.d16HiStores[n-1], at, mir.NewUndefOperand(), s.copyToVGPR(clearModifiers(o)))
		} else if paired && n/2 >= int(t.Bytes()) {
			first, second := s.selectStoreData(data, t, at, n/2), s.selectStoreData(data, t, at+n/2, n/2)
			s.emitMemoryAccess(&a, selectValue(n == 8, isa.DSWrite2B32, isa.DSWrite2B64), at, mir.NewUndefOperand(), first, second)
		} else if chunk := s.selectStoreData(data, t, at, n); paired {
			s.emitMemoryAccess(&a, isa.DSWrite2B32, at, mir.NewUndefOperand(), extractDword(chunk, 0), extractDword(chunk, 1))
		} else {
			s.emitMemoryAccess(&a, a.opcodes.storeOpcodes[getAccessSizeIndex(n)], at, mir.NewUndefOperand(), chunk)
		}
		at += n
	}
	s.resumeWQMAfterEffect()
}
