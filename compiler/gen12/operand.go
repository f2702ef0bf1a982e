package gen12

import (
	"math/bits"

	isa "github.com/shaderbench/shaderbench/compiler/isa/gen12"
	"github.com/shaderbench/shaderbench/compiler/mir"
)

// The Mods of a machine operand hold its type, source modifier, byte offset and region.
const (
	operandTypeMask = 1<<5 - 1
	modShift        = 5
	byteShift       = 7
	regionShift     = 9
	// dwordPerLaneRegion is the region that has each channel in its own dword, whatever the type.
	// Without a region an operand is a scalar.
	dwordPerLaneRegion = 7 << regionShift
)

func retypeOperand(o mir.Operand, t isa.Type) mir.Operand {
	o.Mods = o.Mods&^operandTypeMask | uint16(t)
	return o
}

func getOperandType(o mir.Operand) isa.Type { return isa.Type(o.Mods & operandTypeMask) }

func newImmediate(t isa.Type, value uint32) mir.Operand {
	return retypeOperand(mir.NewConstOperand(value), t)
}

func isConstant(o mir.Operand) bool { return o.Kind == mir.KindConst }

func isScalar(o mir.Operand) bool { return o.Mods>>regionShift == 0 }

func getOperandModifier(o mir.Operand) isa.Modifier { return isa.Modifier(o.Mods >> modShift & 3) }

// applyModifier applies a source modifier to a register, on top of those that it has.
func applyModifier(o mir.Operand, m isa.Modifier) mir.Operand {
	if m&isa.Abs != 0 {
		o.Mods = o.Mods&^(3<<modShift) | uint16(isa.Abs)<<modShift
	}
	o.Mods ^= uint16(m&isa.Negate) << modShift
	return o
}

// extractField views the byte or word at an offset in each dword of o.
func extractField(o mir.Operand, t isa.Type, offset int) mir.Operand {
	if isConstant(o) {
		value := o.Bits() >> (8 * offset) & (1<<(8*t.Size()) - 1)
		// There are no byte immediates: their codes stand for vectors.
		switch t {
		case isa.UB:
			t = isa.UW
		case isa.B:
			t, value = isa.W, uint32(uint16(int8(value)))
		}
		return newImmediate(t, value)
	}
	o.Mods += uint16(offset) << byteShift
	return retypeOperand(o, t)
}

// applyRegion views o through a region, counted in elements of its type. Rows are at most 8 wide.
func applyRegion(o mir.Operand, vstride, width, hstride int) mir.Operand {
	code := bits.Len(uint(vstride)) | bits.Len(uint(width/2))<<3 | bits.Len(uint(hstride))<<5
	o.Mods = o.Mods&(1<<regionShift-1) | uint16(code)<<regionShift
	return o
}

// advanceBytes views the rest of o from a byte offset on.
func advanceBytes(o mir.Operand, bytes int) mir.Operand {
	bytes += int(o.Mods >> byteShift & 3)
	o.Mods = o.Mods&^(3<<byteShift) | uint16(bytes%4)<<byteShift
	o.Offset += uint8(bytes / 4)
	o.Size -= uint8(bytes / 4)
	return o
}

// extractDword returns one dword of o as a scalar.
func extractDword(o mir.Operand, i int) mir.Operand {
	if o.Kind == mir.KindFixed {
		o.Reg += mir.Reg(i)
	} else {
		o.Offset += uint8(i)
	}
	o.Size, o.Mods = 1, uint16(isa.UD)
	return o
}

// newFixedRegister is a general register outside allocation. Its Reg counts dwords from r0.
func newFixedRegister(number int) mir.Operand {
	o := retypeOperand(mir.NewFixedOperand(mir.Reg(number*dwordsPerRegister)), isa.UD)
	o.Size = dwordsPerRegister
	o.Mods |= dwordPerLaneRegion
	return o
}

// The architecture registers that selection names, numbered past the general ones.
const (
	fixedChannelEnable mir.Reg = isa.RegisterCount*dwordsPerRegister + iota
	fixedDiscardFlag
	fixedUpperDiscardFlag // its bits for channels 16 to 31
	fixedAccumulator
	fixedTimestamp // as a pair of dwords
)

// decodeRegion returns an operand's region as a source.
func decodeRegion(o mir.Operand) isa.Region {
	code := o.Mods >> regionShift
	if code == dwordPerLaneRegion>>regionShift {
		stride := uint8(4 / getOperandType(o).Size())
		return isa.Region{VStride: 8 * stride, Width: 8, HStride: stride}
	}
	return isa.Region{VStride: 1 << (code & 7) >> 1, Width: 1 << (code >> 3 & 3), HStride: 1 << (code >> 5) >> 1}
}
