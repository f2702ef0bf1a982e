package texture

import (
	"bytes"
	"math"
	"math/rand/v2"
	"testing"
)

func TestUnpackDecodesEachFormat(t *testing.T) {
	for _, c := range []struct {
		format   string
		data     []byte
		expected Texel
	}{
		{"B8G8R8A8_UNORM", []byte{0, 51, 255, 0}, NewFloatTexel([4]float32{1, 0.2, 0, 0})},
		{"R8G8_SNORM", []byte{0x80, 0x7f}, NewFloatTexel([4]float32{-1, 1, 0, 1})},
		{"R16_SINT", []byte{0xfe, 0xff}, Texel{0xfffffffe, 0, 0, 1}},
		{"R16G16_SFLOAT", []byte{0, 0x3c, 0, 0xc0}, NewFloatTexel([4]float32{1, -2, 0, 1})},
		{"A2B10G10R10_UINT_PACK32", []byte{1, 8, 0x30, 0x80}, Texel{1, 2, 3, 2}},
		{"B10G11R11_UFLOAT_PACK32", []byte{0xc0, 0x03, 0x20, 0x70}, NewFloatTexel([4]float32{1, 2, 0.5, 1})},
		{"D24_UNORM_S8_UINT", []byte{255, 255, 255, 0}, NewFloatTexel([4]float32{1, 0, 0, 1})},
		{"R8_SRGB", []byte{255}, NewFloatTexel([4]float32{1, 0, 0, 1})},
	} {
		if got := MustParseFormat(c.format).Unpack(c.data); got != c.expected {
			t.Errorf("%s: got %x, expected %x", c.format, got, c.expected)
		}
	}
}

func TestPackInvertsUnpack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, name := range []string{"R8G8B8A8_SRGB", "B8G8R8A8_UNORM", "R5G6B5_UNORM_PACK16", "R16G16_SSCALED", "R32G32_SINT", "R64_UINT", "D16_UNORM"} {
		f := MustParseFormat(name)
		for range 500 {
			data, repacked := make([]byte, f.ByteSize), make([]byte, f.ByteSize)
			for i := range data {
				data[i] = byte(random.Uint32())
			}
			if f.Pack(repacked, f.Unpack(data)); !bytes.Equal(data, repacked) {
				t.Fatalf("%s: %x came back as %x", name, data, repacked)
			}
		}
	}
}

func TestParseFormatRejectsInvalidNames(t *testing.T) {
	for _, name := range []string{"", "R8", "R7_UNORM", "R8R8_UNORM", "R8_SFLOAT", "R5G6B5_UNORM_PACK32", "BC1_RGB_UNORM_BLOCK"} {
		if _, err := ParseFormat(name); err == nil {
			t.Errorf("%q was accepted", name)
		}
	}
}

// newIndexedImage makes an image in which each texel holds 1000 × level + 100 × layer + 10 × y + x.
func newIndexedImage(dim Dim, size, layers, levels int) *Image {
	img := NewImage(MustParseFormat("R32_SFLOAT"), dim, size, size, layers, levels)
	for level := range int32(levels) {
		e := img.computeExtent(int(level))
		for i := range e[0] * e[1] * e[2] {
			x, y, z := i%e[0], i/e[0]%e[1], i/e[0]/e[1]
			img.Store([3]int32{x, y, z}, level, Texel{math.Float32bits(float32(1000*level + 100*z + 10*y + x))})
		}
	}
	return img
}

func TestSampleAppliesFilterAndAddressMode(t *testing.T) {
	flat, cubes := newIndexedImage(Dim2D, 4, 2, 2), newIndexedImage(DimCube, 4, 12, 1)
	mode := func(m AddressMode) Sampler {
		return Sampler{AddressModes: [3]AddressMode{m, m, m}, BorderColor: OpaqueWhite}
	}
	for name, c := range map[string]struct {
		image    *Image
		sampler  Sampler
		request  SampleRequest
		expected float32
	}{
		"nearest":        {flat, Sampler{}, SampleRequest{Coord: [3]float32{0.6, 0.3, 1}}, 112},
		"linear":         {flat, Sampler{MagFilter: Linear}, SampleRequest{Coord: [3]float32{0.5, 0.5}}, 16.5},
		"repeat":         {flat, mode(Repeat), SampleRequest{Coord: [3]float32{-0.1, 0}}, 3},
		"mirror":         {flat, mode(MirroredRepeat), SampleRequest{Coord: [3]float32{1.3, 0}}, 2},
		"border":         {flat, mode(ClampToBorder), SampleRequest{Coord: [3]float32{2, 0.5}}, 1},
		"offset":         {flat, Sampler{}, SampleRequest{Offset: [3]int32{-1, 1}}, 13},
		"between levels": {flat, Sampler{MipFilter: Linear, MaxLod: 1}, SampleRequest{Lod: 0.25}, 250},
		"comparison":     {flat, Sampler{MagFilter: Linear, CompareOp: Less}, SampleRequest{Coord: [3]float32{0.5, 0.5}, IsCompareEnabled: true, DepthReference: 11.5}, 0.75},
		"volume":         {newIndexedImage(Dim3D, 4, 4, 1), Sampler{MagFilter: Linear}, SampleRequest{Coord: [3]float32{0.125, 0.125, 0.5}}, 150},
		"cube array":     {cubes, Sampler{}, SampleRequest{Coord: ProjectCube(-1, 0.9, 0.9, 1)}, 703},
		"cube edge":      {cubes, Sampler{MagFilter: Linear}, SampleRequest{Coord: ProjectCube(1, 0.25, 1, 0)}, (413 + 10) / 2.0},
	} {
		if got := c.image.Sample(&c.sampler, &c.request).ToFloats()[0]; got != c.expected {
			t.Errorf("%s: got %v, expected %v", name, got, c.expected)
		}
	}
}

func TestGatherLodSizeAndFetchReturnExpectedValues(t *testing.T) {
	img := newIndexedImage(Dim2D, 4, 2, 2)
	if got := img.Gather(&Sampler{}, &SampleRequest{Coord: [3]float32{0.5, 0.5}}, 0).ToFloats(); got != [4]float32{21, 22, 12, 11} {
		t.Errorf("gather gave %v", got)
	}
	if got := img.ComputeQuadLod([3]float32{}, [3]float32{0.5}, [3]float32{0, 0.25}); got != 1 {
		t.Errorf("two texels for each pixel gave level %v", got)
	}
	if got := img.QuerySize(1); got != [3]uint32{2, 2, 2} {
		t.Errorf("the second level has size %v", got)
	}
	if got := img.Fetch([3]int32{4}, 0); got != (Texel{}) {
		t.Errorf("a fetch out of range gave %v", got)
	}
}

func BenchmarkBilinear(b *testing.B) {
	img, sampler := NewImage(MustParseFormat("R8G8B8A8_UNORM"), Dim2D, 64, 64, 1, 1), &Sampler{MagFilter: Linear}
	for i := range img.MipLevels[0] {
		img.MipLevels[0][i] = byte(7 * i)
	}
	for b.Loop() {
		img.Sample(sampler, &SampleRequest{Coord: [3]float32{0.3, 0.6}})
	}
}
