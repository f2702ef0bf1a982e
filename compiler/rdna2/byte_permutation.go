package rdna2

import (
	"cmp"

	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/amdgpu"
	"github.com/shaderbench/shaderbench/compiler/mir"
)

// An expression that only moves whole bytes of one or two words becomes one instruction:
//
//	x & 0xff | (y >> 8 & 0xff) << 16  =>  v_perm_b32 y, x, 0x0c050c00

const (
	// allZeroSelectors makes v_perm_b32 give zero in each byte.
	allZeroSelectors = 0x0c0c0c0c
	// minPermutationOpCount is the number of replaced operations above what one fused instruction covers.
	minPermutationOpCount = 3
	maxPermutationDepth   = 5
)

// bytePermutation holds the words that the bytes of an expression come from.
type bytePermutation struct {
	sources         [2]ir.Value
	replacedOpCount int
}

func (s *selector) trySelectBytePermutation(v ir.Value, in *ir.Instr) (result mir.Operand, ok bool) {
	if in.Op != ir.Or {
		return result, false
	}
	var p bytePermutation
	selectors, ok := s.traceOperationBytes(&p, v, 0xffffffff, maxPermutationDepth)
	if _, _, _, isFunnelShift := s.matchFunnelShift(in); !ok || isFunnelShift || p.replacedOpCount < minPermutationOpCount || p.sources[0] == ir.None {
		return result, false
	}
	return s.emitVALU(isa.VPermB32, s.getOperand(cmp.Or(p.sources[1], p.sources[0])), s.getOperand(p.sources[0]), newConstant(selectors)), true
}

// traceBytes returns the selectors for the bytes of v in demandedMask, and adds their sources to p.
func (s *selector) traceBytes(p *bytePermutation, v ir.Value, demandedMask uint32, depth int) (selectors uint32, ok bool) {
	if saved := *p; depth > 0 && s.valueStates[v].useCount == 1 {
		if selectors, ok = s.traceOperationBytes(p, v, demandedMask, depth-1); ok {
			return selectors, true
		}
		*p = saved
	}
	for i, source := range p.sources {
		if source == v || source == ir.None {
			p.sources[i] = v
			return maskSelectors(0x03020100+uint32(i)*0x04040404, demandedMask&expandToBytes(s.bounds.ComputeBound(v).MaybeSetBits)), true
		}
	}
	return 0, false
}

func (s *selector) traceOperationBytes(p *bytePermutation, v ir.Value, demandedMask uint32, depth int) (selectors uint32, ok bool) {
	in := s.irFunc.At(v)
	bits, isConstant := s.irFunc.Constant(in.Args[1])
	k := uint32(bits)
	p.replacedOpCount++
	switch {
	case !in.Is(ir.Divergent):
	case in.Op == ir.Or && !isConstant:
		firstMask, secondMask := expandToBytes(s.bounds.ComputeBound(in.Args[0]).MaybeSetBits), expandToBytes(s.bounds.ComputeBound(in.Args[1]).MaybeSetBits)
		if firstMask&secondMask&demandedMask != 0 {
			break
		}
		if first, ok := s.traceBytes(p, in.Args[0], demandedMask&firstMask, depth); ok {
			second, ok := s.traceBytes(p, in.Args[1], demandedMask&secondMask, depth)
			return first&firstMask | second&^firstMask, ok
		}
	case !isConstant:
	case in.Op == ir.And && expandToBytes(k) == k:
		return s.traceBytes(p, in.Args[0], demandedMask&k, depth)
	case in.Op == ir.Shl && k%8 == 0 && k < 32:
		selectors, ok = s.traceBytes(p, in.Args[0], demandedMask>>k, depth)
		return maskSelectors(selectors<<k, 0xffffffff<<k), ok
	case in.Op == ir.UShr && k%8 == 0 && k < 32:
		selectors, ok = s.traceBytes(p, in.Args[0], demandedMask<<k, depth)
		return maskSelectors(selectors>>k, 0xffffffff>>k), ok
	}
	return 0, false
}

// maskSelectors selects zero for the bytes outside byteMask.
func maskSelectors(selectors, byteMask uint32) uint32 {
	return selectors&byteMask | allZeroSelectors&^byteMask
}

// expandToBytes sets all bits of each byte of mask that is not zero.
func expandToBytes(mask uint32) uint32 {
	const low7 = 0x7f7f7f7f
	return ((mask&low7 + low7) | mask) &^ low7 >> 7 * 0xff
}
