package texture

import (
	"bytes"
	"iter"
	"maps"
	"slices"
)

// pageTexelCount is the number of consecutive texels that the first write to one of them allocates.
const pageTexelCount = 16

// ProceduralTexels is the content of an image whose texels are computed on demand, so that its size costs nothing.
// Only the pages that a shader writes have memory.
type ProceduralTexels struct {
	palette    []byte
	seed       uint64
	texelBytes int
	// decodedPalette saves unpacking a texel for each filter tap.
	decodedPalette []Texel
	writtenPages   map[int][]byte // of the first level, by page index
}

// NewProceduralImage returns an image in which a hash of seed and position selects each texel from palette,
// which holds one or more packed texels. The other parameters are those of NewImage. Only the first level is writable.
func NewProceduralImage(format *Format, dim Dim, width, height, depthOrLayers, levels int, palette []byte, seed uint64) *Image {
	img := NewImage(format, dim, width, height, depthOrLayers, 0)
	img.MipLevels = make([][]byte, levels)
	img.ProceduralTexels = &ProceduralTexels{
		palette: palette, seed: seed, texelBytes: format.ByteSize,
		writtenPages: map[int][]byte{},
	}
	for texel := range slices.Chunk(palette, format.ByteSize) {
		img.ProceduralTexels.decodedPalette = append(img.ProceduralTexels.decodedPalette, format.Unpack(texel))
	}
	return img
}

func (p *ProceduralTexels) computePaletteIndex(level int32, index int) int {
	hash := (p.seed + uint64(index)<<4 + uint64(level)) * 0x9e3779b97f4a7c15
	hash = (hash ^ hash>>32) * 0xd6e8feb86659fd93
	return int((hash >> 32) * uint64(len(p.decodedPalette)) >> 32)
}

func (p *ProceduralTexels) computeInitialTexel(level int32, index int) []byte {
	return p.palette[p.computePaletteIndex(level, index)*p.texelBytes:][:p.texelBytes]
}

func (p *ProceduralTexels) decodeTexel(t *Texel, format *Format, level int32, index int) {
	if len(p.writtenPages) == 0 {
		*t = p.decodedPalette[p.computePaletteIndex(level, index)]
	} else {
		format.unpack(t, p.readTexel(level, index))
	}
}

// readTexel returns a texel's bytes, which the caller must not modify.
func (p *ProceduralTexels) readTexel(level int32, index int) []byte {
	if level == 0 && len(p.writtenPages) > 0 {
		if page := p.writtenPages[index/pageTexelCount]; page != nil {
			return page[index%pageTexelCount*p.texelBytes:][:p.texelBytes]
		}
	}
	return p.computeInitialTexel(level, index)
}

// allocateTexel returns the writable memory of a texel of the first level.
func (p *ProceduralTexels) allocateTexel(index int) []byte {
	pageIndex := index / pageTexelCount
	page := p.writtenPages[pageIndex]
	if page == nil {
		page = make([]byte, 0, pageTexelCount*p.texelBytes)
		for i := range pageTexelCount {
			page = append(page, p.computeInitialTexel(0, pageIndex*pageTexelCount+i)...)
		}
		p.writtenPages[pageIndex] = page
	}
	return page[index%pageTexelCount*p.texelBytes:][:p.texelBytes]
}

// IterateModifiedTexels yields the index and bytes of each texel that differs from its initial value, in order of index.
func (p *ProceduralTexels) IterateModifiedTexels() iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		for _, pageIndex := range slices.Sorted(maps.Keys(p.writtenPages)) {
			index := pageIndex * pageTexelCount
			for texel := range slices.Chunk(p.writtenPages[pageIndex], p.texelBytes) {
				if !bytes.Equal(texel, p.computeInitialTexel(0, index)) && !yield(index, texel) {
					return
				}
				index++
			}
		}
	}
}
