package spv

import (
	"slices"
	"testing"
)

func TestDecodeInvertsEncodeInBothByteOrders(t *testing.T) {
	var section Section
	section.Add(OpExtension, EncodeString("four")...)
	section.Add(OpFunction, 1, 2, 0, 3)
	data := Encode(Version13, 4, section)
	for range 2 {
		words, err := Decode(data, nil)
		if err != nil {
			t.Fatal(err)
		}
		var declarations []string
		for _, instruction := range words.IterateDeclarations() {
			declarations = append(declarations, instruction.Op.String(), instruction.Operands.DecodeString())
		}
		if major, minor := words.Version(); major != 1 || minor != 3 || words.IDBound() != 4 {
			t.Errorf("got version %d.%d and id bound %d, expected 1.3 and 4", major, minor, words.IDBound())
		}
		if expected := []string{"OpExtension", "four"}; !slices.Equal(declarations, expected) {
			t.Errorf("got declarations %q, expected %q", declarations, expected)
		}
		for word := range slices.Chunk(data, 4) {
			slices.Reverse(word)
		}
	}
}

func TestDecodeRejectsWordCountOutOfRange(t *testing.T) {
	for wordCount, expected := range map[uint32]string{
		0: "malformed SPIR-V at byte 20: OpLoad: word count 0 is not between 1 and the 2 words that remain",
		3: "malformed SPIR-V at byte 20: OpLoad: word count 3 is not between 1 and the 2 words that remain",
	} {
		if _, err := Decode(Encode(Version10, 1, Section{wordCount<<16 | uint32(OpLoad), 0}), nil); err == nil || err.Error() != expected {
			t.Errorf("got %v, expected %s", err, expected)
		}
	}
}
