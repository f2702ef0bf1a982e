package rdna2

import (
	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/amdgpu"
	"github.com/shaderbench/shaderbench/compiler/mir"
)

// Two LDS accesses at constant offsets from one address can be merged into one instruction:
//
//	ds_read_b32 v1, v0 offset:8        =>     ds_read2_b32 v[1:2], v0 offset0:2 offset1:34
//	ds_read_b32 v2, v0 offset:136
//
// A pair of loads is emitted at the first load, and a pair of stores at the second store.

// maxLDSPairDistance is the size in instructions of the search window for the second access.
const maxLDSPairDistance = 40

// ldsPairOps has the opcodes by direction (load, store), stride (1, 64) and size (4, 8 bytes).
var ldsPairOps = [2][2]opcodePair{
	{{isa.DSRead2B32, isa.DSRead2B64}, {isa.DSRead2st64B32, isa.DSRead2st64B64}},
	{{isa.DSWrite2B32, isa.DSWrite2B64}, {isa.DSWrite2st64B32, isa.DSWrite2st64B64}},
}

// getPairableBytes returns the size of an access that can be half of a pair, or 0.
func (s *selector) getPairableBytes(in *ir.Instr) uint32 {
	bytes := s.getAccessType(in).Bytes() * uint32(in.Components())
	if in.Access().Space != ir.Shared || bytes != 4 && bytes != 8 || s.computeAlignment(in) < bytes {
		return 0
	}
	return bytes
}

// ldsPairEncoding is the encoding of two offsets in one read2 or write2 instruction.
type ldsPairEncoding struct {
	baseOffset uint32 // to add to the address
	offsets    uint32
	stride64   int // 1 if the offsets are in units of 64 elements
}

func encodeLDSPairOffsets(first, second, bytes uint32) (p ldsPairEncoding, ok bool) {
	low := min(first, second)
	for _, p.baseOffset = range [...]uint32{0, low &^ (256*bytes - 1)} {
		for p.stride64 = range 2 {
			a, b, unit := first-p.baseOffset, second-p.baseOffset, bytes<<(6*p.stride64)
			if a != b && (a|b)%unit == 0 && max(a, b)/unit < 256 {
				p.offsets = a/unit | b/unit<<8
				return p, true
			}
		}
	}
	return p, false
}

// findPairableAccess returns a later access that can be merged with v, with no conflicting access or side effect between them.
func (s *selector) findPairableAccess(v ir.Value, in *ir.Instr, bytes uint32) ir.Value {
	for w := v + 1; w < min(v+maxLDSPairDistance, s.irFunc.End()); w++ {
		other := s.irFunc.At(w)
		accesses := other.Op >= ir.Load && other.Op <= ir.Atomic
		if accesses && other.Op == in.Op && other.Args[0] == in.Args[0] && !s.hasFlag(w, flagPaired) && s.getPairableBytes(other) == bytes {
			if _, ok := encodeLDSPairOffsets(in.Access().Offset, other.Access().Offset, bytes); ok {
				return w
			}
		}
		if accesses && other.Access().Space == ir.Shared && (in.Op != ir.Load || other.Op != ir.Load) || !accesses && other.Op.Has(ir.Effect) {
			break
		}
	}
	return ir.None
}

// tryPairLDSAccess selects a load or store as half of a pair, and reports whether it is one.
func (s *selector) tryPairLDSAccess(v ir.Value, in *ir.Instr) bool {
	bytes := s.getPairableBytes(in)
	if bytes == 0 {
		return false
	}
	if s.hasFlag(v, flagPaired) {
		if in.Op == ir.Store {
			s.emitLDSPair(ir.Value(s.valueStates[v].relatedIndex), v, bytes)
		}
		return true
	}
	partner := s.findPairableAccess(v, in, bytes)
	if partner == ir.None {
		return false
	}
	s.valueStates[partner].flags |= flagPaired
	if s.valueStates[partner].relatedIndex = int32(v); in.Op == ir.Load {
		s.emitLDSPair(v, partner, bytes)
	}
	return true
}

func (s *selector) emitLDSPair(v, w ir.Value, bytes uint32) {
	first, second := s.irFunc.At(v), s.irFunc.At(w)
	p, _ := encodeLDSPairOffsets(first.Access().Offset, second.Access().Offset, bytes)
	a := memoryAddress{opcodes: &ldsOpcodes, space: ir.Shared, offset: p.offsets, hasTwoOffsets: true}
	a.vaddr = s.copyToVGPR(s.addConstantOffset(s.getOperand(first.Args[0]), p.baseOffset))
	op := ldsPairOps[first.Op-ir.Load][p.stride64][bytes/8]
	if first.Op == ir.Store {
		data := func(in *ir.Instr) mir.Operand {
			return s.selectStoreData(in.Args[2], s.getAccessType(in), 0, int(bytes))
		}
		s.emitMemoryAccess(&a, op, 0, mir.NewUndefOperand(), data(first), data(second))
		return
	}
	both := s.newVGPR(int(bytes / 2))
	s.emitMemoryAccess(&a, op, 0, both)
	halves := len(s.operandPool)
	s.emitSplit(both, int(bytes/4))
	for i, load := range [...]ir.Value{v, w} {
		start := len(s.operandPool)
		s.addComponents(s.operandPool[halves+i], s.irFunc.At(load).Type, int(bytes))
		s.defineLoadResult(load, start)
	}
}
