package gen12

import (
	"github.com/shaderbench/shaderbench/compiler/gen12/abi"
	isa "github.com/shaderbench/shaderbench/compiler/isa/gen12"
	"github.com/shaderbench/shaderbench/compiler/mir"
)

// An operand spans at most two registers and a message has at most 16 channels, so SIMD32 code is selected and allocated
// as SIMD16 code for channels 0 to 15. Each value with per-channel data has a mirror for channels 16 to 31, at a fixed
// distance in the register file, and expansion emits each per-channel instruction for both halves:
//
//	%3 = add %1, %2          add (16|M0)  r8  r4  r6
//	                         add (16|M16) r70 r66 r68
//
// The payload lies below both halves and is not allocated. Only branches, flags and subgroup operations see 32 channels.

const (
	// maxExecSize is the number of channels in an instruction or a message.
	maxExecSize = 16
	// maxSIMD32PushRegisterCount and maxSIMD32InputSlotCount leave each half enough registers.
	maxSIMD32PushRegisterCount = 16
	maxSIMD32InputSlotCount    = 24

	// mirroredClass marks a whole-wave value that holds per-channel data. Every lane value has a mirror too.
	mirroredClass = mir.FirstTargetClassFlag
)

// registerLayout maps the allocator's units to general registers.
type registerLayout struct {
	baseRegister, registerCount int
	// mirrorDistance is the number of registers from a value to its mirror, or 0 below SIMD32.
	mirrorDistance int
}

func newRegisterLayout(launch *abi.Launch) registerLayout {
	if launch.Width <= maxExecSize {
		return registerLayout{baseRegister: firstRegister, registerCount: tempRegister - firstRegister}
	}
	count := (tempRegister - launch.Payload().End) / 4 * 2 // a lane value starts at an even register
	return registerLayout{tempRegister - 2*count, count, count}
}

func (r *registerLayout) isSIMD32() bool { return r.mirrorDistance != 0 }

// toAllocatorUnit returns the allocator's number for the start of a register.
func (r *registerLayout) toAllocatorUnit(register int) mir.Reg {
	return mir.Reg((register - r.baseRegister) * dwordsPerRegister)
}

// getFlagType returns the type that has a bit for each channel.
func (r *registerLayout) getFlagType() isa.Type {
	if r.isSIMD32() {
		return isa.UD
	}
	return isa.UW
}

// toFlagNumber returns the hardware's number, from 0 for f0.0 to 3 for f1.1, of an allocated flag.
func toFlagNumber(unit mir.Reg) uint8 {
	return [...]uint8{0, 2, 1, 3}[unit] // f1.0 is second because some comparisons compact with it
}

// countFlags returns the number of flags. The last is the discard flag, in a shader that needs one.
func (r *registerLayout) countFlags() int { return 8 / r.getFlagType().Size() }

func (l *lowerer) isMirrored(o mir.Operand) bool {
	if !o.IsValue() {
		return false
	}
	class := l.mirFunc.Values[o.Value].Class
	return class.File == generalFile && class.Flags&(mir.WholeWave|mirroredClass) != mir.WholeWave
}

// runsInBothHalves reports whether a SIMD32 thread needs an instruction for each half of its channels.
func (l *lowerer) runsInBothHalves(in *mir.Instr) bool {
	if in.Op < mir.FirstTargetOp {
		operands := l.mirFunc.Operands[in.FirstOperandIndex:]
		return l.isMirrored(operands[0]) || in.Op == mir.OpSwap && l.isMirrored(operands[1])
	}
	c, isBranch := execControl(in.Mods), in.Op == opHaltTarget || in.Op < opHaltTarget && isa.Op(in.Op-mir.FirstTargetOp).Format() == isa.FormatBranch
	return !isBranch && (!c.hasFlag(noMask) || c.hasFlag(perChannel))
}

// computeUpperHalfDistance returns the number of registers from an operand to its part for channels 16 to 31.
func (l *lowerer) computeUpperHalfDistance(o mir.Operand) int {
	switch register := int(o.Reg) / dwordsPerRegister; {
	case l.isMirrored(o):
		return l.mirrorDistance
	case o.Kind != mir.KindFixed || isScalar(o) || register == 0:
		return 0
	case register == 1:
		return 1
	}
	return l.payload.UpperHalfDistance
}

// emitReadUpperLane returns a scalar with an element of the mirror of o.
func (s *selector) emitReadUpperLane(element mir.Operand) mir.Operand {
	return s.emitUnary(isa.Mov, scalarExec|upperHalfOnly, getOperandType(element), element)
}

// addMirrorOffsets turns byte offsets of 32 consecutive lanes into offsets from the lower half, in place.
func (s *selector) addMirrorOffsets(c execControl, offsets mir.Operand) {
	const halfBytes = 4 * maxExecSize
	scaled := offsets
	scaled.Value = s.mirFunc.NewValue(s.mirFunc.Values[offsets.Value].Class)
	s.emit(toMachineOp(isa.Shr), c, 1, scaled, offsets, newImmediate(isa.UW, 6))
	s.emitPartialWrite(isa.Mul, c, scaled, scaled, newImmediate(isa.UW, uint32(s.mirrorDistance*isa.RegisterBytes-halfBytes)))
	s.emitPartialWrite(isa.Add, c, offsets, offsets, scaled)
}

// copyPayloadChannels defines the per-channel inputs of a SIMD32 fragment thread, whose halves are not a mirror apart.
func (s *selector) copyPayloadChannels() {
	for _, first := range [...]int{s.layout.Perspective, s.layout.Linear} {
		for component := 0; component < 2 && first != 0; component++ {
			s.registers[first+2*component] = s.joinHalves([2]mir.Operand{newFixedRegister(first + component), newFixedRegister(first + 2 + component)})
		}
	}
	for _, first := range [...]int{s.layout.SourceDepth, s.layout.SourceW} {
		if first != 0 {
			s.registers[first] = s.emitUnary(isa.Mov, s.allLanesControl, isa.UD, newFixedRegister(first))
		}
	}
}

// emitRowScan is the scan of a float sum or product within each half, in the order that ir.InclusiveScan defines for 32 lanes.
func (s *selector) emitRowScan(op isa.Op, lanes, identity mir.Operand) mir.Operand {
	const paddingCount = maxExecSize / 2
	t, c := getOperandType(lanes), (scalarExec | perChannel).replaceExecSize(paddingCount)
	padded := retypeOperand(s.newRegisters(3), t)
	getElements := func(o mir.Operand, first int) mir.Operand { return applyElementStride(o, first, 1) }
	if op == isa.Add {
		identity = newImmediate(t, 1<<(8*t.Size()-1)) // only adding -0.0 preserves the sign of a zero
	}
	s.emit(toMachineOp(isa.Mov), c, 1, getElements(padded, 0), identity)
	for first := 0; first < maxExecSize; first += paddingCount {
		s.emitPartialWrite(isa.Mov, c, getElements(padded, paddingCount+first), getElements(lanes, first), mir.NewUndefOperand())
	}
	for distance := 1; distance < maxExecSize; distance *= 2 {
		for first := maxExecSize; first > 0; first -= paddingCount {
			s.emitPartialWrite(op, c, getElements(padded, first), applyUnitWidth(getElements(padded, first-distance)), getElements(padded, first))
		}
	}
	return getElements(padded, paddingCount)
}
