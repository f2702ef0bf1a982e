package workload

import (
	"bytes"
	"slices"
)

// CountModifiedWords returns the number of 32-bit words in which a buffer's contents differ from its initial contents.
func (b *Buffer) CountModifiedWords(contents []byte) (count int) {
	if b.IsProcedural {
		return len(contents) / 4
	}
	for word := range slices.Chunk(newInitialContents(b), 4) {
		if !bytes.HasPrefix(contents, word) {
			count++
		}
		contents = contents[len(word):]
	}
	return count
}
