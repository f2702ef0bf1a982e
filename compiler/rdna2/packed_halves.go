package rdna2

import (
	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/amdgpu"
	"github.com/shaderbench/shaderbench/compiler/mir"
)

// Two f16 operations with the same opcode are merged if their operands share registers. The result is
// packed too, so that a vector stays packed from its load to its store:
//
//	v_mul_f16 v2, v0, v1                          v_pk_mul_f16 v2, v0, v1
//	v_mul_f16_sdwa v3, v0.word1, v1.word1

var packedOps = [ir.NumOps]isa.Op{
	ir.FAdd: isa.VPkAddF16, ir.FMul: isa.VPkMulF16, ir.FFma: isa.VPkFmaF16, ir.FMin: isa.VPkMinF16, ir.FMax: isa.VPkMaxF16,
	ir.FSat: isa.VPkMaxF16,
}

// halfOperands holds the register and subdword select of each operand of an f16 operation.
type halfOperands [3]mir.Operand

// tryPackHalves emits an operation together with a later one, and reports whether it found one.
func (s *selector) tryPackHalves(v ir.Value, in *ir.Instr) bool {
	first, ok := s.findHalfOperands(in, v)
	for w := v + 1; ok && w < min(v+maxFoldDistance, s.irFunc.End()) && !s.irFunc.At(w).Op.IsMarker(); w++ {
		other := s.irFunc.At(w)
		if other.Op != in.Op || other.Type != ir.B16 || s.valueStates[w].useCount == 0 || s.hasFlag(w, flagPaired) || s.hasFlag(w, flagNeedsWQM) != s.hasFlag(v, flagNeedsWQM) {
			continue
		}
		second, ready := s.findHalfOperands(other, v)
		if !ready {
			continue
		}
		if !canShareRegister(first[0], second[0]) && !canShareRegister(first[1], second[1]) {
			second[0], second[1] = second[1], second[0]
		}
		separateCount, lowHighCount, highLowCount := countOperandPairs(first, second)
		// Packing an operand costs the instruction that merging saves, so the users must be packed too.
		user, otherUser := s.irFunc.At(s.valueStates[v].lastUser), s.irFunc.At(s.valueStates[w].lastUser)
		feedsPackedUser := user == otherUser && user.Op == ir.Pack || user != otherUser && user.Op == otherUser.Op && packedOps[user.Op] != 0
		if lowHighCount+highLowCount == 0 || separateCount > selectValue(feedsPackedUser, 1, 0) {
			continue
		}
		if highLowCount > lowHighCount {
			v, w, first, second = w, v, second, first
		}
		s.emitPackedOp(in.Op, v, w, first, second)
		return true
	}
	return false
}

func canShareRegister(a, b mir.Operand) bool {
	return clearModifiers(a) == clearModifiers(b) || isConst(a) && isConst(b)
}

func isHighHalf(o mir.Operand) bool { return decodeSelectMods(o.Mods) == isa.Word1 }

// countOperandPairs counts the operand pairs in separate registers, and those in one register in each order.
func countOperandPairs(first, second halfOperands) (separateCount, lowHighCount, highLowCount int) {
	for i, a := range first {
		switch b := second[i]; {
		case !canShareRegister(a, b):
			separateCount++
		case isHighHalf(b) && !isHighHalf(a):
			lowHighCount++
		case isHighHalf(a) && !isHighHalf(b):
			highLowCount++
		}
	}
	return separateCount, lowHighCount, highLowCount
}

func (s *selector) emitPackedOp(op ir.Op, low, high ir.Value, lows, highs halfOperands) {
	for i := range op.Arity() {
		lows[i] = s.buildPackedSource(lows[i], highs[i])
	}
	lows[1] = selectValue(op == ir.FSat, lows[0], lows[1])
	if op == ir.FSat && s.hasFlag(s.irFunc.At(low).Args[0], flagClamped) && s.hasFlag(s.irFunc.At(high).Args[0], flagClamped) && lows[0] == clearModifiers(lows[0]) {
		s.defineValue(low, lows[0])
	} else {
		s.defineValue(low, s.emitVALU(packedOps[op], lows[:max(op.Arity(), 2)]...))
		if op == ir.FSat || s.isOnlyUsedByFSat(low) && s.isOnlyUsedByFSat(high) {
			s.getLastInstr().Mods |= uint32(isa.Clamp)
			s.valueStates[low].flags |= flagClamped
			s.valueStates[high].flags |= flagClamped
		}
	}
	s.valueStates[low].flags |= flagPaired
	s.valueStates[high].flags |= flagPaired | flagDeferred | flagVALU
	s.valueStates[high].relatedIndex = int32(low)
}

func (s *selector) buildPackedSource(low, high mir.Operand) mir.Operand {
	signs := low.Mods&modNeg | selectValue[uint16](high.Mods&modNeg != 0, modNegHigh, 0)
	low.Mods, high.Mods = low.Mods&^modNeg, high.Mods&^modNeg
	switch {
	case clearModifiers(low) == clearModifiers(high):
		low.Mods |= selectValue[uint16](isHighHalf(high), 0, modHighReadsLow)
	case isConst(low) && isConst(high):
		low = s.materializeConstant(low.Bits()|high.Bits()<<16, false)
	default:
		low = s.emitVALU(isa.VPackB32F16, low, high)
	}
	low.Mods |= signs
	return low
}

func (s *selector) findHalfOperands(in *ir.Instr, position ir.Value) (operands halfOperands, ok bool) {
	for i, arg := range in.Args[:in.Op.Arity()] {
		if operands[i], ok = s.findHalfOperand(arg, position); !ok {
			break
		}
	}
	return operands, ok
}

// findHalfOperand returns the operand of f16 value v, if it is available at position without emitting code.
func (s *selector) findHalfOperand(v, position ir.Value) (o mir.Operand, ok bool) {
	v, mods := s.stripModifiers(v)
	in := s.irFunc.At(v)
	if (in.Op == ir.High || in.Op == ir.UConvert) && in.From() == ir.B32 {
		mods |= selectValue(in.Op == ir.High, encodeSelectMods(isa.Word1), 0)
		v, in = in.Args[0], s.irFunc.At(in.Args[0])
	}
	switch {
	case in.Op == ir.Extract && in.Args[0] < position:
		o = s.getComponent(in)
	case in.Type == ir.B16 && s.hasFlag(v, flagPaired) && packedOps[in.Op] != 0:
		o = s.getPackedResult(v)
	case v < position && s.getDeferredInstr(v) == nil:
		o = s.valueStates[v].operand
	default:
		return o, false
	}
	o.Mods |= mods
	return o, mods&modAbs == 0 && (!isConst(o) || o.Bits()>>16 == 0 && !isHighHalf(o))
}

// isPackedHigh reports whether a value is the upper result of a pair.
func (s *selector) isPackedHigh(v ir.Value) bool {
	return s.valueStates[v].flags&(flagPaired|flagDeferred) == flagPaired|flagDeferred
}

// getPackedResult returns the operand for either result of a packed operation.
func (s *selector) getPackedResult(v ir.Value) mir.Operand {
	if !s.isPackedHigh(v) {
		return s.valueStates[v].operand
	}
	o := s.valueStates[s.valueStates[v].relatedIndex].operand
	o.Mods |= encodeSelectMods(isa.Word1)
	return o
}
