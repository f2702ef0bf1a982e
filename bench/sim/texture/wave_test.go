package texture

import (
	"bytes"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/shaderbench/shaderbench/bench/sim/lanes"
)

func TestWaveAccessMatchesSingleTexels(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var access WaveAccess
	for _, name := range []string{"R8G8B8A8_UNORM", "B8G8R8A8_UNORM", "A8B8G8R8_UNORM_PACK32", "R32_UINT", "R32G32_SINT", "R32G32B32_SFLOAT", "R32G32B32A32_SFLOAT"} {
		for round := range 300 {
			dim := []Dim{Dim1D, Dim2D, Dim3D, DimCube}[round%4]
			got, expected := NewImage(MustParseFormat(name), dim, 5, 4, 6, 1), NewImage(MustParseFormat(name), dim, 5, 4, 6, 1)
			if !access.CanAccess(got) {
				t.Fatalf("%s is not supported", name)
			}
			var values [4]lanes.Array
			var coordinates [64][3]int32
			coord, mask := make([]*lanes.Array, 1+round%3), random.Uint64()|-uint64(round%5/4)
			for axis := range coord {
				coord[axis] = new(lanes.Array)
				for lane := range coordinates {
					coordinates[lane][axis] = random.Int32N(8) - 1
					coord[axis][lane] = uint32(coordinates[lane][axis])
				}
			}
			for lane := range lanes.IterateMask(mask) {
				tie := math.Float32bits((float32(random.IntN(256))+0.5)/255) + random.Uint32N(3) - 1
				texel := Texel{random.Uint32(), math.Float32bits(random.Float32()), tie, random.Uint32() | 0x7f000000}
				values[0][lane], values[1][lane], values[2][lane], values[3][lane] = texel[0], texel[1], texel[2], texel[3]
				expected.Store(coordinates[lane], 0, texel)
			}
			access.Store(got, [4]*lanes.Array{&values[0], &values[1], &values[2], &values[3]}, coord, mask)
			if !bytes.Equal(got.MipLevels[0], expected.MipLevels[0]) {
				t.Fatalf("%s, round %d: stored %x, expected %x", name, round, got.MipLevels[0], expected.MipLevels[0])
			}
			fetched := access.Fetch(got, 15, coord, math.MaxUint64)
			for lane, coordinate := range coordinates {
				if texel := (Texel{fetched[0][lane], fetched[1][lane], fetched[2][lane], fetched[3][lane]}); texel != expected.Fetch(coordinate, 0) {
					t.Fatalf("%s at %v: fetched %x, expected %x", name, coordinate, texel, expected.Fetch(coordinate, 0))
				}
			}
		}
	}
}
