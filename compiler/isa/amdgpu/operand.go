package amdgpu

// Operand is a register or constant in the hardware's nine-bit source encoding.
// A tuple is named by its first register.
type Operand uint16

// The special operands, and the sizes of the register files.
const (
	VCC          Operand = 106
	VCCHi        Operand = 107
	M0           Operand = 124
	Null         Operand = 125
	Exec         Operand = 126
	ExecHi       Operand = 127
	Zero         Operand = 128
	SharedBase   Operand = 235
	SharedLimit  Operand = 236
	PrivateBase  Operand = 237
	PrivateLimit Operand = 238
	ExitingWave  Operand = 239
	VCCZ         Operand = 251
	ExecZ        Operand = 252
	SCC          Operand = 253
	Literal      Operand = 255 // the value is Inst.Literal
	V0           Operand = 256
	None         Operand = 512 // no operand; prints as "off"

	SGPRCount = 106
	VGPRCount = 256

	firstTrapTemp      Operand = 108
	lastPositiveInline Operand = 192
	lastNegativeInline Operand = 208
	firstInlineFloat   Operand = 240
	lastInlineFloat    Operand = 248
)

// NewSGPR returns scalar register n.
func NewSGPR(n int) Operand { return Operand(n) }

// NewVGPR returns vector register n.
func NewVGPR(n int) Operand { return V0 + Operand(n) }

// IsScalar reports whether o is a scalar register, VCC, M0 and EXEC included.
func (o Operand) IsScalar() bool { return o < Zero }

// IsVector reports whether o is a vector register.
func (o Operand) IsVector() bool { return o >= V0 && o < None }

// IsInline reports whether o is a constant that needs no literal word.
func (o Operand) IsInline() bool {
	return o >= Zero && o <= lastNegativeInline || o >= firstInlineFloat && o <= lastInlineFloat
}

// Index returns the number of a register within its file.
func (o Operand) Index() int { return int(o & 255) }

var inlineFloats = [...]struct {
	text   string
	half   uint16
	single uint32
	double uint64
}{
	{"0.5", 0x3800, 0x3f000000, 0x3fe0 << 48},
	{"-0.5", 0xb800, 0xbf000000, 0xbfe0 << 48},
	{"1.0", 0x3c00, 0x3f800000, 0x3ff0 << 48},
	{"-1.0", 0xbc00, 0xbf800000, 0xbff0 << 48},
	{"2.0", 0x4000, 0x40000000, 0x4000 << 48},
	{"-2.0", 0xc000, 0xc0000000, 0xc000 << 48},
	{"4.0", 0x4400, 0x40800000, 0x4010 << 48},
	{"-4.0", 0xc400, 0xc0800000, 0xc010 << 48},
	{"0.15915494", 0x3118, 0x3e22f983, 0x3fc45f306dc9c882},
}

// DecodeConstant returns the bits of an inline constant, or of the given literal, as an
// operand of type t reads them. Integers are sign-extended to 64 bits. A literal is
// the high half of a double and the low half of anything else.
func (o Operand) DecodeConstant(t Type, literal uint32) uint64 {
	switch {
	case o == Literal && t == F64:
		return uint64(literal) << 32
	case o == Literal:
		return uint64(literal)
	case o <= lastPositiveInline:
		return uint64(o - Zero)
	case o <= lastNegativeInline:
		return -uint64(o - lastPositiveInline)
	}
	f := &inlineFloats[o-firstInlineFloat]
	switch t {
	case B16, F16, F16x2:
		return uint64(f.half)
	case B64, F64:
		return f.double
	}
	return uint64(f.single)
}

// EncodeInline returns the inline constant that gives an operand of type t these bits, or Literal.
func EncodeInline(bits uint64, t Type) Operand {
	n := int64(bits)
	switch t {
	case B16, F16:
		n = int64(int16(bits))
	case B16x2, F16x2, B32, F32:
		n = int64(int32(bits))
	}
	switch {
	case n >= 0 && n <= 64:
		return Zero + Operand(n)
	case n >= -16 && n < 0:
		return lastPositiveInline + Operand(-n)
	}
	if (t == B32 || t == F32) && bits&(1<<23-1) != 0 && uint32(bits) != inlineFloats[len(inlineFloats)-1].single {
		return Literal // the others are powers of two
	}
	for i := range inlineFloats {
		f := &inlineFloats[i]
		if t == F16 && uint16(bits) == f.half || t == F16x2 && uint32(bits) == uint32(f.half) || (t == B32 || t == F32) && uint32(bits) == f.single ||
			(t == B64 || t == F64) && bits == f.double {
			return firstInlineFloat + Operand(i)
		}
	}
	return Literal
}
