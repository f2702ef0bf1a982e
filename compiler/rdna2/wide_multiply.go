package rdna2

import (
	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/amdgpu"
	"github.com/shaderbench/shaderbench/compiler/mir"
)

// One quarter-rate instruction gives both halves of a product, and can add a 64-bit value to it:
//
//	v_mul_lo_u32 v2, v0, v1        =>     v_mad_u64_u32 v[2:3], vcc, v0, v1, 0
//	v_mul_hi_u32 v3, v0, v1

// areHalvesOfOneProduct reports whether low and high multiply the same operands.
func areHalvesOfOneProduct(low, high *ir.Instr) bool {
	return low.Op == ir.Mul && (high.Op == ir.UMulHigh || high.Op == ir.SMulHigh) && low.Args == high.Args && low.Is(ir.Divergent)
}

func (s *selector) emitWideMultiplyAdd(high *ir.Instr, addend mir.Operand) mir.Operand {
	op := selectValue(high.Op == ir.SMulHigh, isa.VMadI64I32, isa.VMadU64U32)
	product, _ := s.emitVALUWithCarry(op, s.getOperand(high.Args[0]), s.getOperand(high.Args[1]), addend)
	return product
}

// trySelectWideProduct emits the multiplication v together with the other half of its product, if that follows it in the block.
func (s *selector) trySelectWideProduct(v ir.Value, in *ir.Instr) (result mir.Operand, ok bool) {
	if s.hasFlag(v, flagPaired) {
		return s.valueStates[v].operand, true
	}
	if !s.irFunc.MayContain(ir.UMulHigh, ir.SMulHigh) || s.hasFlag(v, flagDeferred) {
		return result, false
	}
	for w := v + 1; w < min(v+maxFoldDistance, s.irFunc.End()) && !s.irFunc.At(w).Op.Has(ir.Effect); w++ {
		low, high := in, s.irFunc.At(w)
		if in.Op != ir.Mul {
			low, high = high, low
		}
		if state := &s.valueStates[w]; areHalvesOfOneProduct(low, high) && !s.canUseMul24(low) && state.useCount > 0 && state.flags&flagPaired == 0 &&
			s.hasFlag(w, flagNeedsWQM) == s.hasFlag(v, flagNeedsWQM) {
			s.emitSplit(s.emitWideMultiplyAdd(high, zeroConstant), 1)
			halves := s.operandPool[len(s.operandPool)-2:]
			state.operand, state.flags = halves[selectValue(in == low, 1, 0)], state.flags|flagPaired
			return halves[selectValue(in == low, 0, 1)], true
		}
	}
	return result, false
}

// trySelectWideMultiplyAdd emits a 64-bit sum with a product that only it uses. The separate product is then dead.
func (s *selector) trySelectWideMultiplyAdd(sum *ir.Instr) (result mir.Operand, ok bool) {
	for i, arg := range sum.Args[:2] {
		pack, addend := s.irFunc.At(arg), sum.Args[1-i]
		if pack.Op != ir.Pack || s.valueStates[arg].useCount+s.valueStates[pack.Args[0]].useCount+s.valueStates[pack.Args[1]].useCount != 3 {
			continue
		}
		if high := s.irFunc.At(pack.Args[1]); areHalvesOfOneProduct(s.irFunc.At(pack.Args[0]), high) {
			return s.emitWideMultiplyAdd(high, s.getOperand(addend)), true
		}
	}
	return result, false
}
