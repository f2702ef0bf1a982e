package rdna2

import (
	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/amdgpu"
	"github.com/shaderbench/shaderbench/compiler/mir"
)

// selectPackedIntegerOp emits an operation on two 16-bit integers, fused with a product that only it uses.
func (s *selector) selectPackedIntegerOp(in *ir.Instr) mir.Operand {
	a, b := in.Args[0], in.Args[1]
	for i := range 2 {
		if product := s.getDeferredInstr(in.Args[i]); product != nil && s.matchFusionPattern(in, product) != nil {
			return s.emitVALU(isa.VPkMadU16, s.selectPackedSource(product.Args[0]), s.selectPackedSource(product.Args[1]), s.selectPackedSource(in.Args[1-i]))
		}
	}
	if in.Op >= ir.PackedShl {
		a, b = b, a
	}
	return s.emitVALU(integerOps[in.Op].vector, s.selectPackedSource(a), s.selectPackedSource(b))
}

// selectPackedSource returns the word v as a source of a packed operation, which can swizzle the halves of a register.
func (s *selector) selectPackedSource(v ir.Value) mir.Operand {
	switch in := s.irFunc.At(v); in.Op {
	case ir.Const:
		half := int32(int16(in.Imm))
		if in.Imm>>16 != in.Imm&0xffff || half < -16 || half > 64 {
			return s.materializeConstant(uint32(in.Imm), false)
		}
		inline := newConstant(half)
		inline.Mods |= modHighReadsLow
		return inline
	case ir.Pack:
		if low, high := s.getSubdwordOperand(in.Args[0]), s.getSubdwordOperand(in.Args[1]); clearModifiers(low) == clearModifiers(high) {
			return s.buildPackedSource(low, high)
		}
	}
	return s.getOperand(v)
}
