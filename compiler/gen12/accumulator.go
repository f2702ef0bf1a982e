package gen12

import (
	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/gen12"
	"github.com/shaderbench/shaderbench/compiler/mir"
)

// A mad takes no float immediate, but a mac does, and adds to the accumulator. That saves 8 bytes and an instruction
// for each constant factor that has no other use:
//
//	mul     r8 r2 0.299             mul acc0 r2 0.299
//	mov (1) r3 0.587                mac r10  r4 0.587
//	mad     r10 r8 r4 r3
//
// The addend is deferred to its user, so that no other instruction writes the accumulator in between.

// minAccumulateCount is the number of macs that pays for clearing the accumulator at the end of the thread.
const minAccumulateCount = 3

// findAccumulatedAddends marks the addends to compute in the accumulator. In SIMD32 the halves would have to share it.
func (s *selector) findAccumulatedAddends() {
	if s.irFunc.Width > maxExecSize || s.minimizePressure || !s.irFunc.MayContain(ir.FFma) {
		return
	}
	s.accumulatedAddends = s.accumulatedAddends[:0]
	for v := range s.irFunc.End() {
		if in := s.irFunc.At(v); in.Op == ir.FFma && in.Type == ir.B32 && s.isSingleUseFactor(in.Args[1]) && s.canAccumulate(in.Args[2]) {
			s.accumulatedAddends = append(s.accumulatedAddends, in.Args[2])
		}
	}
	if len(s.accumulatedAddends) >= minAccumulateCount {
		for _, v := range s.accumulatedAddends {
			s.valueStates[v].isAccumulated = true
		}
	}
}

func (s *selector) isSingleUseFactor(v ir.Value) bool {
	bits, isConstant := s.irFunc.Constant(v)
	return isConstant && !isCompactFloat(uint32(bits)) && s.valueStates[v].registerUseCount == 1 && s.valueStates[v].savedByteCount == 0
}

func (s *selector) canAccumulate(addend ir.Value) bool {
	op := s.irFunc.At(addend).Op
	return (op == ir.FMul || op == ir.FAdd || op == ir.FFma) && !s.valueStates[addend].isScalar && s.canFoldIntoUser(addend)
}

// selectMultiplyAccumulateSources computes the addend of a multiply-add in the accumulator, and returns the factors.
func (s *selector) selectMultiplyAccumulateSources(in *ir.Instr) (x, y mir.Operand) {
	x, y = s.materializeConstant(s.selectFloatSource(in.Args[0])), s.selectFloatSource(in.Args[1])
	s.selectOperand(in.Args[2])
	return x, y
}

func newAccumulatorOperand() mir.Operand {
	return retypeOperand(mir.NewFixedOperand(fixedAccumulator), isa.F)
}
