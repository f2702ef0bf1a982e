package spv

import (
	"encoding/binary"
	"slices"
)

// Version words of the header.
const (
	Version10 = 0x10000
	Version13 = 0x10300
)

// Section is a sequence of encoded instructions.
type Section []uint32

// Add appends an instruction.
func (s *Section) Add(op Op, operands ...uint32) {
	*s = append(append(*s, uint32(len(operands)+1)<<16|uint32(op)), operands...)
}

// EncodeString returns the operands of a literal string.
func EncodeString(s string) []uint32 {
	padded := append([]byte(s), make([]byte, 4-len(s)%4)...)
	words := make([]uint32, len(padded)/4)
	for i := range words {
		words[i] = binary.LittleEndian.Uint32(padded[4*i:])
	}
	return words
}

// Encode returns a little-endian module of a header and the sections.
func Encode(version, idBound uint32, sections ...Section) []byte {
	var data []byte
	for _, word := range append(Section{Magic, version, 0, idBound, 0}, slices.Concat(sections...)...) {
		data = binary.LittleEndian.AppendUint32(data, word)
	}
	return data
}
