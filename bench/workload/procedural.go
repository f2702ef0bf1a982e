package workload

import (
	"encoding/binary"
	"fmt"

	"github.com/shaderbench/shaderbench/bench/sim/texture"
)

// In a Result, the contents of a procedural image are a record for each modified texel: its index and its four channels.
const texelRecordBytes = 4 + 4*len(texture.Texel{})

func newProceduralImage(b *Buffer) *texture.Image {
	return texture.NewProceduralImage(b.Type.Format, b.Dim, b.Width, b.Height, b.Depth, b.MipLevelCount, b.FillPattern, b.Seed)
}

func encodeModifiedTexels(image *texture.Image) (records []byte) {
	for index, texel := range image.ProceduralTexels.IterateModifiedTexels() {
		records = binary.LittleEndian.AppendUint32(records, uint32(index))
		for _, channel := range image.Format.Unpack(texel) {
			records = binary.LittleEndian.AppendUint32(records, channel)
		}
	}
	return records
}

// describeTexelMismatch describes the first record in which two unequal lists of modified texels differ.
func (b *Buffer) describeTexelMismatch(got, expected []byte, expectedName string) error {
	for min(len(got), len(expected)) > 0 && [texelRecordBytes]byte(got) == [texelRecordBytes]byte(expected) {
		got, expected = got[texelRecordBytes:], expected[texelRecordBytes:]
	}
	index := b.ElementCount()
	for _, records := range [][]byte{got, expected} {
		if len(records) > 0 {
			index = min(index, int(binary.LittleEndian.Uint32(records)))
		}
	}
	formatTexel := func(records []byte) string {
		if len(records) == 0 || int(binary.LittleEndian.Uint32(records)) != index {
			return "its initial value"
		}
		var texel texture.Texel
		for i := range texel {
			texel[i] = binary.LittleEndian.Uint32(records[4+4*i:])
		}
		return fmt.Sprintf("%#x", texel)
	}
	return fmt.Errorf("image %s, texel %d,%d,%d: got %s, but %s has %s",
		b.Name, index%b.Width, index/b.Width%b.Height, index/b.Width/b.Height, formatTexel(got), expectedName, formatTexel(expected))
}
