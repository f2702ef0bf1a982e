package texture

import (
	"encoding/binary"
	"math"

	"github.com/shaderbench/shaderbench/compiler/softfloat"
)

// Texel is red, green, blue and alpha as a shader holds them: the bits of floats, or integers.
type Texel [4]uint32

// NewFloatTexel makes a texel of four floats.
func NewFloatTexel(v [4]float32) Texel {
	return Texel{math.Float32bits(v[0]), math.Float32bits(v[1]), math.Float32bits(v[2]), math.Float32bits(v[3])}
}

// ToFloats reads the texel as four floats.
func (t Texel) ToFloats() [4]float32 {
	return [4]float32{math.Float32frombits(t[0]), math.Float32frombits(t[1]), math.Float32frombits(t[2]), math.Float32frombits(t[3])}
}

const floatOne = 0x3f800000

// encodeConstantOne returns the number 1 as a shader sees it in this format.
func (f *Format) encodeConstantOne() uint32 {
	if f.IsInteger() {
		return 1
	}
	return floatOne
}

// findTexelIndex returns the index of component c in a Texel, or -1. A 64-bit component occupies two elements.
func (f *Format) findTexelIndex(c Component) int {
	switch {
	case c.BitWidth == 64 && c.Channel <= Green:
		return 2 * int(c.Channel)
	case c.BitWidth < 64 && c.Channel <= Alpha:
		return int(c.Channel)
	case c.Channel == Depth, c.Channel == Stencil && len(f.Components) == 1:
		return 0
	}
	return -1
}

// Unpack converts the texel at the start of b. Missing colours are 0 and a missing alpha is 1. Depth comes as red,
// and so does stencil where there is no depth.
func (f *Format) Unpack(b []byte) (t Texel) {
	f.unpack(&t, b)
	return t
}

func (f *Format) unpack(t *Texel, b []byte) {
	t[0], t[1], t[2], t[3] = 0, 0, 0, f.encodeConstantOne()
	if f.hasRawDwords {
		for i := range min(len(f.Components), len(t)) {
			t[i] = binary.LittleEndian.Uint32(b[4*i:])
		}
		return
	}
	if f.hasUNormBytes {
		for i := range f.Components {
			c := &f.Components[i]
			t[c.Channel&3] = byteToFloat[b[c.BitOffset>>3]]
		}
		return
	}
	for _, c := range f.Components {
		switch slot := f.findTexelIndex(c); {
		case slot < 0:
		case c.BitWidth == 64:
			t[slot], t[slot+1] = binary.LittleEndian.Uint32(b[c.BitOffset/8:]), binary.LittleEndian.Uint32(b[c.BitOffset/8+4:])
		default:
			t[slot] = c.Decode(c.Load(b))
		}
	}
}

// Pack is the inverse of Unpack. It preserves the bits that Unpack does not read.
func (f *Format) Pack(b []byte, t Texel) {
	if f.hasUNormBytes {
		for i := range f.Components {
			c := &f.Components[i]
			b[c.BitOffset>>3] = uint8(math.RoundToEven(float64(clamp(math.Float32frombits(t[c.Channel&3]), 0, 1)) * math.MaxUint8))
		}
		return
	}
	for _, c := range f.Components {
		switch slot := f.findTexelIndex(c); {
		case slot < 0:
		case c.BitWidth == 64:
			binary.LittleEndian.PutUint64(b[c.BitOffset/8:], uint64(t[slot])|uint64(t[slot+1])<<32)
		default:
			c.Store(b, c.Encode(t[slot]))
		}
	}
}

func (c Component) bitMask() uint32 { return 1<<c.BitWidth - 1 }

// Load returns the raw bits of a component of at most 32 bits from the texel at the start of b.
func (c Component) Load(b []byte) uint32 {
	switch c.BitWidth | c.BitOffset&7<<8 {
	case 8:
		return uint32(b[c.BitOffset>>3])
	case 32:
		return binary.LittleEndian.Uint32(b[c.BitOffset>>3:])
	}
	var word uint32
	for i, octet := range b[c.BitOffset/8 : (c.BitOffset+c.BitWidth+7)/8] {
		word |= uint32(octet) << (8 * i)
	}
	return word >> (c.BitOffset % 8) & c.bitMask()
}

// Store writes the raw bits of a component of at most 32 bits into the texel at the start of b.
func (c Component) Store(b []byte, raw uint32) {
	mask, word := c.bitMask()<<(c.BitOffset%8), raw<<(c.BitOffset%8)
	for i := c.BitOffset / 8; mask != 0; i++ {
		b[i] = b[i]&^byte(mask) | byte(word&mask)
		mask, word = mask>>8, word>>8
	}
}

var byteToFloat = func() (table [256]uint32) {
	for i := range table {
		table[i] = math.Float32bits(float32(i) / math.MaxUint8)
	}
	return table
}()

var srgbToLinear = func() (table [256]uint32) {
	for i := range table {
		v := float64(i) / 255
		linear := v / 12.92
		if v > 0.04045 {
			linear = math.Pow((v+0.055)/1.055, 2.4)
		}
		table[i] = math.Float32bits(float32(linear))
	}
	return table
}()

// Decode converts raw bits to what a shader sees.
func (c Component) Decode(raw uint32) uint32 {
	signed := int32(raw<<(32-c.BitWidth)) >> (32 - c.BitWidth)
	switch c.NumericFormat {
	case UNorm:
		return math.Float32bits(float32(raw) / float32(c.bitMask()))
	case SNorm:
		return math.Float32bits(max(float32(signed)/float32(c.bitMask()>>1), -1))
	case UScaled:
		return math.Float32bits(float32(raw))
	case SScaled:
		return math.Float32bits(float32(signed))
	case SInt:
		return uint32(signed)
	case SRGB:
		return srgbToLinear[uint8(raw)]
	case UFloat:
		// The small floats are half floats without the sign and the lowest bits.
		return convertFromFloat16(raw << (15 - c.BitWidth))
	case SFloat:
		if c.BitWidth == 16 {
			return convertFromFloat16(raw)
		}
	}
	return raw
}

// Encode converts a shader's value to raw bits, clamping it to the component's range.
func (c Component) Encode(value uint32) uint32 {
	v := float64(math.Float32frombits(value))
	unsignedMax, signedMax := float64(c.bitMask()), float64(c.bitMask()>>1)
	switch c.NumericFormat {
	case UNorm:
		return roundAndClamp(v*unsignedMax, 0, unsignedMax)
	case SNorm:
		return roundAndClamp(v*signedMax, -signedMax, signedMax) & c.bitMask()
	case UScaled:
		return roundAndClamp(v, 0, unsignedMax)
	case SScaled:
		return roundAndClamp(v, -signedMax-1, signedMax) & c.bitMask()
	case UInt:
		return min(value, c.bitMask())
	case SInt:
		return roundAndClamp(float64(int32(value)), -signedMax-1, signedMax) & c.bitMask()
	case SRGB:
		if v <= 0.0031308 {
			return roundAndClamp(v*12.92*unsignedMax, 0, unsignedMax)
		}
		return roundAndClamp((1.055*math.Pow(v, 1/2.4)-0.055)*unsignedMax, 0, unsignedMax)
	case UFloat:
		if v <= 0 {
			return 0
		}
		if !math.IsInf(v, 1) {
			v = min(v, maxFloat16)
		}
		return uint32(softfloat.F16.FromFloat64(v)) >> (15 - c.BitWidth) & c.bitMask()
	}
	if c.BitWidth == 16 {
		return uint32(softfloat.F16.FromFloat64(v))
	}
	return value
}

const maxFloat16 = 65504

func convertFromFloat16(raw uint32) uint32 {
	return uint32(softfloat.F32.Convert(softfloat.F16, uint64(raw)))
}

// roundAndClamp returns the nearest integer between low and high, and 0 for NaN.
func roundAndClamp(v, low, high float64) uint32 {
	if math.IsNaN(v) {
		return 0
	}
	return uint32(int64(math.RoundToEven(min(max(v, low), high))))
}
