package workload

import (
	"encoding/binary"
	"math"
	"strconv"

	"github.com/shaderbench/shaderbench/bench/sim/texture"
	"github.com/shaderbench/shaderbench/compiler/softfloat"
)

// NumericType is the numeric encoding of a Field.
type NumericType uint8

// The kinds. Normalised and packed texels are written as raw integers.
const (
	Unsigned NumericType = iota
	Signed
	Float
)

// Field is one scalar component of an element.
type Field struct {
	Offset, Size int
	NumericType  NumericType
}

// ElementType is the layout of one element of a buffer.
type ElementType struct {
	Fields []Field
	// Stride is the size of an element with its padding.
	Stride int
	// Format is nil for matrices and structures.
	Format *texture.Format
	// Alignment is the base alignment as a member of a structure.
	Alignment int
}

// NewTexelType returns the type whose elements are the texels of a format.
func NewTexelType(format *texture.Format) *ElementType {
	t := &ElementType{Stride: format.ByteSize, Format: format, Alignment: format.ByteSize}
	if format.IsPacked || format.Components[0].BitWidth == 24 {
		t.Fields = []Field{{Size: format.ByteSize}}
		return t
	}
	for _, c := range format.Components {
		f := Field{Offset: c.BitOffset / 8, Size: c.BitWidth / 8}
		switch c.NumericFormat {
		case texture.SInt, texture.SNorm, texture.SScaled:
			f.NumericType = Signed
		case texture.SFloat:
			f.NumericType = Float
		}
		t.Fields = append(t.Fields, f)
	}
	return t
}

// Load returns the field's bits from an element, sign-extended if it is Signed.
func (f Field) Load(element []byte) uint64 {
	var word [8]byte
	copy(word[:f.Size], element[f.Offset:])
	return f.ExtendBits(binary.LittleEndian.Uint64(word[:]))
}

// ExtendBits truncates bits to the size of the field, then sign-extends them if it is Signed.
func (f Field) ExtendBits(bits uint64) uint64 {
	unused := 64 - 8*f.Size
	if f.NumericType == Signed {
		return uint64(int64(bits<<unused) >> unused)
	}
	return bits << unused >> unused
}

// Store writes the field's bits into an element.
func (f Field) Store(element []byte, bits uint64) {
	var word [8]byte
	binary.LittleEndian.PutUint64(word[:], bits)
	copy(element[f.Offset:], word[:f.Size])
}

// DecodeNumber returns the value of bits from Load.
func (f Field) DecodeNumber(bits uint64) float64 {
	switch f.NumericType {
	case Unsigned:
		return float64(bits)
	case Signed:
		return float64(int64(bits))
	}
	return softfloat.Format(8 * f.Size).ToFloat64(bits)
}

// EncodeFloat returns the bits of the value in a Float field.
func (f Field) EncodeFloat(v float64) uint64 { return softfloat.Format(8 * f.Size).FromFloat64(v) }

// FormatValue formats the bits that Load returned.
func (f Field) FormatValue(bits uint64) string {
	switch f.NumericType {
	case Unsigned:
		return strconv.FormatUint(bits, 10)
	case Signed:
		return strconv.FormatInt(int64(bits), 10)
	}
	return strconv.FormatFloat(f.DecodeNumber(bits), 'g', -1, max(8*f.Size, 32))
}

// DecodeChannel returns the number that a shader would read from a component of a pixel.
func (t *ElementType) DecodeChannel(component int, pixel []byte) float64 {
	c := t.Format.Components[component]
	switch {
	case c.BitWidth == 64:
		return t.Fields[component].DecodeNumber(t.Fields[component].Load(pixel))
	case c.NumericFormat == texture.UInt:
		return float64(c.Load(pixel))
	case c.NumericFormat == texture.SInt:
		return float64(int32(c.Decode(c.Load(pixel))))
	}
	return float64(math.Float32frombits(c.Decode(c.Load(pixel))))
}
