package spv

import (
	"bytes"
	"encoding/binary"
	"fmt"
)

// Operands is the words of an instruction after the first, the result type and result id included.
type Operands []uint32

// MissingOperandError is the panic value of At, From and Slice for an instruction that is too short.
// A parser recovers it at its entry point, where it knows the instruction.
type MissingOperandError struct{ MissingWordCount int }

func (e MissingOperandError) Error() string {
	return fmt.Sprintf("an operand is missing: the word count is too small by at least %d", e.MissingWordCount)
}

// GetWord returns a required operand.
func (o Operands) GetWord(index int) uint32 {
	if uint(index) >= uint(len(o)) {
		panic(MissingOperandError{index + 1 - len(o)})
	}
	return o[index]
}

// GetWordOrZero returns an operand, or 0 if it is absent.
func (o Operands) GetWordOrZero(index int) uint32 {
	if index < len(o) {
		return o[index]
	}
	return 0
}

// SliceFrom returns the operands from an index on, of which there may be none. Those before it are required.
func (o Operands) SliceFrom(index int) Operands {
	if index > len(o) {
		panic(MissingOperandError{index - len(o)})
	}
	return o[index:]
}

// Slice returns the required operands from start up to end.
func (o Operands) Slice(start, end int) Operands {
	if end > len(o) {
		panic(MissingOperandError{end - len(o)})
	}
	return o[start:end]
}

// DecodeString decodes the literal string at the start of the operands.
func (o Operands) DecodeString() string {
	var buffer [64]byte
	encoded := buffer[:0]
	for _, word := range o {
		if encoded = binary.LittleEndian.AppendUint32(encoded, word); word>>24 == 0 {
			break
		}
	}
	encoded, _, _ = bytes.Cut(encoded, []byte{0})
	return string(encoded)
}
