package gen12

// The general register file.
const (
	RegisterCount = 128
	RegisterBytes = 32
)

// Type is the data type of an operand. Its value is the hardware encoding, except for packed vector immediates.
type Type uint8

// The types. Tiger Lake encodes the 64-bit ones but cannot execute them.
const (
	UB Type = 0
	UW Type = 1
	UD Type = 2
	UQ Type = 3
	B  Type = 4
	W  Type = 5
	D  Type = 6
	Q  Type = 7
	HF Type = 9
	F  Type = 10
	DF Type = 11
	UV Type = packedVectorBit | UB // immediate: eight unsigned nibbles
	V  Type = packedVectorBit | B  // immediate: eight signed nibbles
	VF Type = packedVectorBit | 8  // immediate: four 8-bit floats

	packedVectorBit Type = 16
)

var typeNames = [32]string{
	UB: "ub", UW: "uw", UD: "ud", UQ: "uq", B: "b", W: "w", D: "d", Q: "q",
	HF: "hf", F: "f", DF: "df", UV: "uv", V: "v", VF: "vf",
}

func (t Type) String() string { return typeNames[t&31] }

// Size returns the size of one element in bytes; for a packed vector immediate, after unpacking.
func (t Type) Size() int {
	switch t {
	case UV, V:
		return 2
	case VF:
		return 4
	}
	return 1 << (t & 3)
}

// IsFloat reports whether t is a floating-point type.
func (t Type) IsFloat() bool { return t&8 != 0 }

// IsSigned reports whether t is a signed integer type.
func (t Type) IsSigned() bool { return t&12 == 4 }

// File is the register file of an operand.
type File uint8

// The files. The zero Operand is the null register.
const (
	ARF      File = iota // an architecture register
	GRF                  // a general register
	Imm                  // an immediate
	Indirect             // general registers at the byte address in a0.Sub, plus int32(Imm)
)

// The architecture registers. The low four bits select among those of a kind.
const (
	RegNull          = 0x00
	RegAddress       = 0x10
	RegAccumulator   = 0x20
	RegFlag          = 0x30
	RegChannelEnable = 0x40
	RegState         = 0x70
	RegControl       = 0x80
	RegTimestamp     = 0xc0
)

// Modifier is a set of source modifiers.
type Modifier uint8

// The source modifiers. Abs applies first.
const (
	Abs Modifier = 1 << iota
	Negate
)

// Region maps channel i to element i/Width*VStride + i%Width*HStride. A destination has only HStride.
type Region struct{ VStride, Width, HStride uint8 }

// VStrideVxH is the VStride of an indirect source that takes each row's address from the next word of a0.
const VStrideVxH = 255

// The usual source regions.
var (
	Scalar = Region{0, 1, 0}
	Packed = Region{8, 8, 1}
)

// Operand is a source or a destination.
type Operand struct {
	File File
	Type Type
	Num  uint8 // register number
	Sub  uint8 // byte offset in the register; if Indirect, the word of a0
	Region
	Mod Modifier
	Imm uint32 // a 16-bit value is in the low half
}

// NewImmediate returns an immediate operand.
func NewImmediate(t Type, bits uint32) Operand {
	if t&^packedVectorBit == t && t.Size() == 2 {
		bits &= 0xffff
	}
	return Operand{File: Imm, Type: t, Imm: bits}
}

// IsNull reports whether o is the null register.
func (o Operand) IsNull() bool { return o.File == ARF && o.Num == RegNull }

// Offset returns the byte address of a direct operand in its file.
func (o Operand) Offset() int { return int(o.Num)*RegisterBytes + int(o.Sub) }

// ComputeExtent returns the size of the byte range that a direct operand spans for the given number of channels.
func (o Operand) ComputeExtent(channels int) int {
	last := (channels - 1) * int(o.HStride)
	if w := int(o.Width); w != 0 && w < channels {
		last = (channels/w-1)*int(o.VStride) + (w-1)*int(o.HStride)
	}
	return (last + 1) * o.Type.Size()
}
