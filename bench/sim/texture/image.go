package texture

// Dim is the shape of an image.
type Dim uint8

// The shapes. An input attachment is Dim2D.
const (
	Dim1D Dim = iota
	Dim2D
	Dim3D
	DimCube
	DimBuffer
)

// Image is a view of texels. Several views may share memory.
//
// Coordinates list the image's axes and then the layer: (x, layer) in one dimension and (x, y, layer) in two.
// An image that is not an array is an array of one layer, reached with layer 0.
type Image struct {
	Format *Format
	Dim    Dim
	// Width, Height and Depth are the size of the first level, and 1 along an axis that the image lacks.
	Width, Height, Depth int
	// LayerCount is at least 1. Each face of a cube counts as a layer.
	LayerCount int
	// MipLevels holds each mip level without padding: rows, then slices or layers.
	MipLevels [][]byte
	// ProceduralTexels, if set, supplies the texels, and every entry of MipLevels is nil.
	ProceduralTexels *ProceduralTexels
}

// NewImage allocates an image of zeros. The last size is the depth of a 3D image and the layers of any other.
func NewImage(format *Format, dim Dim, width, height, depthOrLayers, levels int) *Image {
	img := &Image{Format: format, Dim: dim, Width: width, Height: height, Depth: 1, LayerCount: depthOrLayers}
	if dim == Dim3D {
		img.Depth, img.LayerCount = depthOrLayers, 1
	}
	for level := range levels {
		img.MipLevels = append(img.MipLevels, make([]byte, img.ComputeLevelSize(level)))
	}
	return img
}

// NewTexelBuffer views data as a row of texels.
func NewTexelBuffer(format *Format, data []byte) *Image {
	return &Image{Format: format, Dim: DimBuffer, Width: len(data) / format.ByteSize, Height: 1, Depth: 1, LayerCount: 1, MipLevels: [][]byte{data}}
}

// ComputeLevelSize returns the length that a level's memory must have.
func (img *Image) ComputeLevelSize(level int) int {
	e := img.computeExtent(level)
	return int(e[0]) * int(e[1]) * int(e[2]) * img.Format.ByteSize
}

// NewViewFromLevel returns a view whose first level is the given one, which must exist.
func (img *Image) NewViewFromLevel(level int) *Image {
	view := *img
	view.Width, view.Height, view.Depth = computeMipSize(img.Width, level), computeMipSize(img.Height, level), computeMipSize(img.Depth, level)
	view.MipLevels = img.MipLevels[level:]
	return &view
}

func computeMipSize(size, level int) int { return max(size>>level, min(size, 1)) }

// AxisCount returns how many coordinates come before the layer. A cube's face has two.
func (img *Image) AxisCount() int {
	switch img.Dim {
	case Dim2D, DimCube:
		return 2
	case Dim3D:
		return 3
	}
	return 1
}

// computeExtent returns the bound of each coordinate at a level.
func (img *Image) computeExtent(level int) [3]int32 {
	width := int32(computeMipSize(img.Width, level))
	switch img.Dim {
	case Dim2D, DimCube:
		return [3]int32{width, int32(computeMipSize(img.Height, level)), int32(img.LayerCount)}
	case Dim3D:
		return [3]int32{width, int32(computeMipSize(img.Height, level)), int32(computeMipSize(img.Depth, level))}
	}
	return [3]int32{width, int32(img.LayerCount), 1}
}

// QuerySize implements a size query: the length of each axis and then the number of layers, or of cubes.
// A level that does not exist has size zero.
func (img *Image) QuerySize(level int32) [3]uint32 {
	if uint32(level) >= uint32(len(img.MipLevels)) {
		return [3]uint32{}
	}
	e := img.computeExtent(int(level))
	if img.Dim == DimCube {
		e[2] /= cubeFaceCount
	}
	return [3]uint32{uint32(e[0]), uint32(e[1]), uint32(e[2])}
}

// SliceTexel returns the memory of one texel, or nil if it is out of range. Atomics work on it in place.
// Coordinates that the shader does not give must be 0. The layer of a cube is 6 × cube + face.
func (img *Image) SliceTexel(coord [3]int32, level int32) []byte {
	return img.findTexel(coord, level, true)
}

func (img *Image) findTexel(coord [3]int32, level int32, isWritable bool) []byte {
	if uint32(level) >= uint32(len(img.MipLevels)) {
		return nil
	}
	e := img.computeExtent(int(level))
	index, inBounds := computeTexelIndex(&e, coord[0], coord[1], coord[2])
	switch {
	case !inBounds:
		return nil
	case img.ProceduralTexels == nil:
		return img.MipLevels[level][index*img.Format.ByteSize:][:img.Format.ByteSize]
	case !isWritable:
		return img.ProceduralTexels.readTexel(level, index)
	case level == 0:
		return img.ProceduralTexels.allocateTexel(index)
	}
	return nil
}

func computeTexelIndex(extent *[3]int32, x, y, z int32) (index int, inBounds bool) {
	inBounds = uint32(x) < uint32(extent[0]) && uint32(y) < uint32(extent[1]) && uint32(z) < uint32(extent[2])
	return (int(z)*int(extent[1])+int(y))*int(extent[0]) + int(x), inBounds
}

// Fetch reads one texel without a sampler. Out of range, every channel is 0.
func (img *Image) Fetch(coord [3]int32, level int32) Texel {
	if b := img.findTexel(coord, level, false); b != nil {
		return img.Format.Unpack(b)
	}
	return Texel{}
}

// Store writes one texel, and nothing if it is out of range.
func (img *Image) Store(coord [3]int32, level int32, t Texel) {
	if b := img.SliceTexel(coord, level); b != nil {
		img.Format.Pack(b, t)
	}
}
