package lanes

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"
)

// generateAccess returns memory, and offsets of which some are out of range. Half of the masks have one lane.
func generateAccess(random *rand.Rand) (data []byte, offsets *Array, mask uint64) {
	data, offsets, mask = make([]byte, random.IntN(200)), new(Array), random.Uint64()
	for i := range data {
		data[i] = byte(random.Uint32())
	}
	for i := range offsets {
		offsets[i] = uint32(random.IntN(len(data)+16) - 8)
	}
	if random.IntN(2) == 0 {
		mask = 1 << random.IntN(len(offsets))
	}
	return data, offsets, mask
}

func TestGatherNarrowLoadsElementsUpToEndOfData(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		data, offsets, mask := generateAccess(random)
		elementBytes, got := 1+random.IntN(2), new(Array)
		GatherNarrow(got, data, offsets, elementBytes, mask)
		for lane, offset := range offsets {
			var expected uint32
			for i := 0; i < elementBytes && mask>>lane&1 != 0 && uint64(offset)+uint64(elementBytes) <= uint64(len(data)); i++ {
				expected |= uint32(data[int(offset)+i]) << (8 * i)
			}
			if element := got[lane] & (1<<(8*elementBytes) - 1); element != expected {
				t.Fatalf("%d bytes at offset %d of %d: got %#x, expected %#x", elementBytes, offset, len(data), element, expected)
			}
		}
	}
}

func TestScatterWordsEqualsScatterOfEachWord(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 500 {
		data, offsets, mask := generateAccess(random)
		expected, wordOffsets, values := slices.Clone(data), *offsets, make([]Array, 1+random.IntN(4))
		for word := range values {
			for lane := range values[word] {
				values[word][lane], wordOffsets[lane] = random.Uint32(), offsets[lane]+uint32(4*word)
			}
			portableScatter(expected, &wordOffsets, &values[word], mask)
		}
		if ScatterWords(data, offsets, values, mask); !bytes.Equal(data, expected) {
			t.Fatalf("%d words with mask %#x: got %x, expected %x", len(values), mask, data, expected)
		}
	}
}
