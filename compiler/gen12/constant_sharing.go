package gen12

import (
	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/gen12"
	"github.com/shaderbench/shaderbench/compiler/mir"
	"github.com/shaderbench/shaderbench/compiler/softfloat"
)

// An immediate of more than 12 bits prevents compaction. A constant is therefore read from a register wherever the
// compacted instructions save more than its load costs:
//
//	mul r4 r2 0.299    16 bytes         mov (1) r3 0.299    16 bytes
//	mul r8 r6 0.299    16               mul r4 r2 r3        8
//	mul r12 r10 0.299  16               mul r8 r6 r3        8
//	                                    mul r12 r10 r3      8

// frequentUseCount is the number of uses for which a constant keeps its register even in a shader that spills.
const frequentUseCount = 12

func isCompactFloat(bits uint32) bool { return bits&compactFloatLowBits == 0 }

func isCompactInteger(bits uint32) bool { return bits+compactImmediateLimit < 2*compactImmediateLimit }

// toHalfImmediate returns a float as the 16-bit immediate of a multiply-add, if it fits.
func toHalfImmediate(bits uint32) (mir.Operand, bool) {
	const smallestNormal, droppedBits = 0x400, 1<<13 - 1
	if bits&droppedBits != 0 {
		return mir.NewUndefOperand(), false
	}
	half := softfloat.F16.Convert(softfloat.F32, uint64(bits))
	return newImmediate(isa.HF, uint32(half)), softfloat.F32.Convert(softfloat.F16, half) == uint64(bits) && softfloat.F16.Abs(half) >= smallestNormal
}

// recordConstantUse estimates what user gains if the 32-bit constant v is in a register.
func (s *selector) recordConstantUse(user *ir.Instr, v ir.Value) {
	info, bits := &s.valueStates[v], uint32(s.irFunc.At(v).Imm)
	// In SIMD32, an instruction that reads or writes a flag compacts only for the lower half.
	hasLongImmediate, instrCount := false, int32(max(1, s.irFunc.Width/maxExecSize))
	switch op := user.Op; {
	case op == ir.FFma:
		if _, hasLongImmediate = toHalfImmediate(bits); !hasLongImmediate || v != user.Args[2] {
			info.registerUseCount++
		}
	case op == ir.FAdd || op == ir.FMul || op == ir.FMin || op == ir.FMax:
		hasLongImmediate = !isCompactFloat(bits)
	case op == ir.Vector || op == ir.Store:
		hasLongImmediate = !isCompactFloat(bits)
	case op == ir.Add || op == ir.And || op == ir.Or || op == ir.Xor:
		hasLongImmediate = !isCompactInteger(bits)
	case op >= ir.FEq && op <= ir.FLe:
		hasLongImmediate, instrCount = !isCompactFloat(bits), 1
	case op == ir.Select && s.simdWidth == maxExecSize:
		hasLongImmediate, instrCount = !isCompactFloat(bits) && !isCompactInteger(bits) || v == user.Args[1] && isOrderedComparison(s.irFunc.At(user.Args[0]).Op), 1
	}
	if !user.Is(ir.Divergent) {
		instrCount = 1 // probably a scalar
	}
	if hasLongImmediate {
		info.savedByteCount += instrCount * isa.CompactInstructionBytes
	}
}

// isOrderedComparison reports whether op has no inverse condition, because of NaNs.
func isOrderedComparison(op ir.Op) bool { return op == ir.FLt || op == ir.FLe }

// isProfitableInRegister reports whether the uses of the constant v amortize its load.
func (s *selector) isProfitableInRegister(v ir.Value) bool {
	in, info := s.irFunc.At(v), &s.valueStates[v]
	if s.minimizePressure {
		return info.savedByteCount/isa.CompactInstructionBytes+info.registerUseCount >= frequentUseCount
	}
	loadBytes := int32(isa.CompactInstructionBytes << convertBoolToInt(!isCompactFloat(uint32(in.Imm))))
	return info.savedByteCount > loadBytes || info.savedByteCount > 0 && info.registerUseCount > 0
}

// shareConstant returns source o, which is for value v, as a scalar if it is a constant that compacts better there.
func (s *selector) shareConstant(v ir.Value, o mir.Operand) mir.Operand {
	t := getOperandType(o)
	if !isConstant(o) || t.Size() != 4 || s.irFunc.At(v).Op != ir.Const ||
		t == isa.F && isCompactFloat(o.Bits()) || t != isa.F && isCompactInteger(o.Bits()) {
		return o
	}
	return s.tryMaterializeConstant(v, o)
}

// tryMaterializeConstant returns the constant o, which is for value v, as a scalar if it is already in one or is worth it.
func (s *selector) tryMaterializeConstant(v ir.Value, o mir.Operand) mir.Operand {
	if s.isConstantMaterialized(o) || s.isProfitableInRegister(v) {
		return s.materializeConstant(o)
	}
	return o
}

// shareCopiedConstant is shareConstant for the source of a move, which compacts only with a float immediate.
func (s *selector) shareCopiedConstant(v ir.Value, o mir.Operand) mir.Operand {
	if !isConstant(o) || isCompactFloat(o.Bits()) || s.irFunc.At(v).Op != ir.Const || s.irFunc.TypeOf(v) != ir.B32 {
		return o
	}
	return s.tryMaterializeConstant(v, o)
}

// hoistConstants loads, before the region [from, to), the first constants that it reads from registers. It skips a
// constant that the function needs there fewer than minUseCount times.
func (s *selector) hoistConstants(from, to ir.Value, minUseCount int32) {
	const maxCount = 24
	if s.minimizePressure {
		minUseCount = frequentUseCount
	}
	start := len(s.mirFunc.Instrs)
	for v := from; v < to && len(s.mirFunc.Instrs) < start+maxCount; v++ {
		in := s.irFunc.At(v)
		if !in.Op.Has(ir.Arithmetic) {
			continue
		}
		for _, arg := range in.Args {
			if s.irFunc.At(arg).Op != ir.Const || s.valueStates[arg].registerUseCount < minUseCount && !s.isProfitableInRegister(arg) {
				continue
			}
			if in.Op.Has(ir.Float) {
				s.materializeConstant(s.selectFloatSource(arg))
			} else {
				s.materializeConstant(s.selectOperand(arg))
			}
		}
	}
}

// selectAddend returns the float32 addend v of a multiply-add, as a half immediate if it is not worth a register.
func (s *selector) selectAddend(v ir.Value) mir.Operand {
	o := s.selectFloatSource(v)
	if half, fits := toHalfImmediate(o.Bits()); isConstant(o) && fits && !s.isConstantMaterialized(o) && !s.isProfitableInRegister(v) {
		return half
	}
	return s.materializeConstant(o)
}

// alignScalarSources moves one of two scalars of a multiply-add to the start of a register, as compaction requires.
func (s *selector) alignScalarSources(sources []mir.Operand) {
	var movable *mir.Class
	unalignedCount := 0
	for _, o := range sources {
		if !isScalar(o) || isConstant(o) {
			continue
		}
		if !o.IsValue() || o.Offset != 0 {
			unalignedCount++
		} else if class := &s.mirFunc.Values[o.Value].Class; class.Align < dwordsPerRegister {
			movable, unalignedCount = class, unalignedCount+1
		}
	}
	if movable != nil && unalignedCount > 1 && s.canAlignScalars() {
		movable.Align = dwordsPerRegister
	}
}
