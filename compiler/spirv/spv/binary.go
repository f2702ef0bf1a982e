// Package spv is SPIR-V's binary form: opcodes, enumerants, and the encoding of modules, instructions
// and strings. It knows nothing of the IR.
package spv

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
	"math/bits"
	"slices"
	"unsafe"
)

// The module header.
const (
	Magic           = 0x07230203
	HeaderWordCount = 5
	// MaxIDBound is the specification's universal limit.
	MaxIDBound = 1<<22 - 1
)

// Binary is the words of a module. Decode guarantees a header, and that each instruction's word count is in range.
type Binary []uint32

// Instruction is one instruction of a Binary.
type Instruction struct {
	Op       Op
	Operands Operands
}

// MalformedError reports a module that violates the specification.
type MalformedError struct {
	// WordOffset and Op identify the instruction. WordOffset is 0 if the error concerns the whole module.
	WordOffset int
	Op         Op
	Message    string
}

func (e *MalformedError) Error() string {
	if e.WordOffset == 0 {
		return "malformed SPIR-V: " + e.Message
	}
	return fmt.Sprintf("malformed SPIR-V at byte %d: %s: %s", 4*e.WordOffset, e.Op, e.Message)
}

// HasMagic reports whether data starts with the magic number, in either byte order.
func HasMagic(data []byte) bool {
	return len(data) >= 4 && (binary.LittleEndian.Uint32(data) == Magic || binary.BigEndian.Uint32(data) == Magic)
}

// Decode converts a module of either byte order to words. It reuses the memory of buffer, which may be nil.
func Decode(data []byte, buffer Binary) (Binary, error) {
	switch {
	case bytes.HasPrefix(data, []byte("version https://git-lfs")):
		return nil, errors.New("not SPIR-V but a Git LFS pointer; run git lfs pull")
	case !HasMagic(data):
		return nil, errors.New("not SPIR-V: the magic number is missing")
	case len(data) < HeaderWordCount*4 || len(data)%4 != 0:
		return nil, fmt.Errorf("truncated SPIR-V: %d bytes", len(data))
	}
	words := slices.Grow(buffer[:0], len(data)/4)[:len(data)/4]
	// Modules with debug information are mostly text, so one copy is much faster than decoding each word.
	copy(unsafe.Slice((*byte)(unsafe.Pointer(&words[0])), len(data)), data)
	if words[0] != Magic {
		for i, word := range words {
			words[i] = bits.ReverseBytes32(word)
		}
	}
	for offset := HeaderWordCount; offset < len(words); {
		wordCount, remaining := int(words[offset]>>16), len(words)-offset
		if wordCount == 0 || wordCount > remaining {
			return nil, &MalformedError{offset, Op(words[offset]), fmt.Sprintf("word count %d is not between 1 and the %d words that remain", wordCount, remaining)}
		}
		offset += wordCount
	}
	return words, nil
}

// Version returns the header's SPIR-V version.
func (b Binary) Version() (major, minor uint32) { return b[1] >> 16, b[1] >> 8 & 0xff }

// IDBound returns the header's bound, which exceeds every id.
func (b Binary) IDBound() uint32 { return b[3] }

// DecodeInstruction decodes the instruction that starts at a word offset, and returns the offset of the next.
func (b Binary) DecodeInstruction(offset int) (op Op, operands Operands, next int) {
	next = offset + int(b[offset]>>16)
	return Op(b[offset]), Operands(b[offset+1 : next : next]), next
}

// IterateInstructions iterates over all instructions, with their word offsets.
func (b Binary) IterateInstructions() iter.Seq2[int, Instruction] {
	return func(yield func(int, Instruction) bool) {
		for offset := HeaderWordCount; offset < len(b); {
			op, operands, next := b.DecodeInstruction(offset)
			if !yield(offset, Instruction{op, operands}) {
				return
			}
			offset = next
		}
	}
}

// IterateDeclarations iterates over the instructions before the first function, with their word offsets.
func (b Binary) IterateDeclarations() iter.Seq2[int, Instruction] {
	return func(yield func(int, Instruction) bool) {
		for offset, instruction := range b.IterateInstructions() {
			if instruction.Op == OpFunction || !yield(offset, instruction) {
				return
			}
		}
	}
}

// IsKnown reports whether this package defines the opcode.
func (op Op) IsKnown() bool {
	_, ok := _Op_map[op]
	return ok
}
