package gen12

import (
	isa "github.com/shaderbench/shaderbench/compiler/isa/gen12"
	"github.com/shaderbench/shaderbench/compiler/mir"
)

// Only some sources can be immediates. Other constants are loaded into scalars, which are reused throughout their scope.

// vectorImmediate is the latest mov that can take further constants, as a vector of four 8-bit floats.
type vectorImmediate struct {
	mir.CachedOperand        // its Key is the vector so far
	instrIndex, elementCount int
}

// computeConstantKey returns the bits to cache for constant o, and the source modifier that recovers o from them.
func computeConstantKey(o mir.Operand) (uint32, isa.Modifier) {
	const sign = 1 << 31
	if getOperandType(o) == isa.F && o.Bits()&sign != 0 {
		return o.Bits() &^ sign, isa.Negate
	}
	return o.Bits(), 0
}

// lookupConstant returns the cache entry that holds key, or else the one to replace, preferably an unused one.
func (s *selector) lookupConstant(key uint32) (entry *mir.CachedOperand, valid bool) {
	const probeCount = 4
	first := uint8(key * 0x9e3779b1 >> 24)
	entry = &s.constantCache[first]
	for i := range uint8(probeCount) {
		switch candidate := &s.constantCache[first+i]; {
		case !s.scopes.IsOpen(candidate.Scope):
			entry = candidate
		case candidate.Key == key:
			return candidate, true
		}
	}
	return entry, false
}

func (s *selector) isConstantMaterialized(constant mir.Operand) bool {
	key, _ := computeConstantKey(constant)
	_, valid := s.lookupConstant(key)
	return valid
}

// materializeConstant returns o, or if it is a constant a scalar that holds it.
func (s *selector) materializeConstant(o mir.Operand) mir.Operand {
	if !isConstant(o) {
		return o
	}
	key, sign := computeConstantKey(o)
	entry, valid := s.lookupConstant(key)
	if !valid {
		*entry = s.loadConstantBits(key)
	}
	return applyModifier(retypeOperand(entry.Operand, getOperandType(o)), sign)
}

// encodeRestrictedFloat encodes a float that is zero or has three bits of exponent and four of fraction.
func encodeRestrictedFloat(value uint32) (uint32, bool) {
	const lowestExponent = 124
	code := value>>19 - lowestExponent<<4
	if value == 0 {
		return 0, true
	}
	return code, value&(1<<19-1) == 0 && code > 0 && code < 1<<7
}

func (s *selector) loadConstantBits(value uint32) mir.CachedOperand {
	const perVector = 4
	code, short := encodeRestrictedFloat(value)
	p := &s.lastVectorImmediate
	if short && s.scopes.IsOpen(p.Scope) && p.elementCount < perVector {
		p.Key |= code << (8 * p.elementCount)
		p.elementCount++
		in := &s.mirFunc.Instrs[p.instrIndex]
		in.Mods = uint32(scalarExec.replaceExecSize(perVector))
		s.mirFunc.Defs(in)[0].Mods = uint16(isa.F)
		s.mirFunc.Uses(in)[0] = newImmediate(isa.VF, p.Key)
		return mir.CachedOperand{Key: value, Scope: p.Scope, Operand: extractDword(p.Operand, p.elementCount-1)}
	}
	operand := s.newResult(scalarExec|packedScalar, isa.UD)
	if short && !s.minimizePressure {
		class := &s.mirFunc.Values[operand.Value].Class
		class.Size, class.Align, operand.Size = perVector, perVector, perVector
		*p = vectorImmediate{s.scopes.NewCachedOperand(code, operand), len(s.mirFunc.Instrs), 1}
	}
	s.emit(toMachineOp(isa.Mov), scalarExec, 1, operand, newImmediate(isa.UD, value)).Flags |= mir.Remat
	return s.scopes.NewCachedOperand(value, extractDword(operand, 0))
}
