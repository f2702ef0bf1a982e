package texture

import "cmp"

// Filter chooses between the nearest texel or level and a blend of the neighbours.
type Filter uint8

// The filters.
const (
	Nearest Filter = iota
	Linear
)

// AddressMode says which texel a coordinate outside the image means.
type AddressMode uint8

// The address modes, in Vulkan's order.
const (
	Repeat AddressMode = iota
	MirroredRepeat
	ClampToEdge
	ClampToBorder
	MirrorClampToEdge
)

// BorderColor is the colour outside an image under ClampToBorder. It is float or integer as the image is.
type BorderColor uint8

// The border colours.
const (
	TransparentBlack BorderColor = iota
	OpaqueBlack
	OpaqueWhite
)

// CompareOp is the test of a comparing sampler, and of the depth and stencil tests.
type CompareOp uint8

// The comparisons, in Vulkan's order.
const (
	Never CompareOp = iota
	Less
	Equal
	LessOrEqual
	Greater
	NotEqual
	GreaterOrEqual
	Always
)

// EvaluateCompareOp reports whether "reference op stored" holds.
func EvaluateCompareOp[T cmp.Ordered](op CompareOp, reference, stored T) bool {
	switch {
	case reference < stored:
		return op&Less != 0
	case reference == stored:
		return op&Equal != 0
	case reference > stored:
		return op&Greater != 0
	}
	return op == NotEqual || op == Always
}

// Sampler is the state of a Vulkan sampler. With a zero MaxLod it reads only the first level.
type Sampler struct {
	MagFilter, MinFilter, MipFilter Filter
	AddressModes                    [3]AddressMode
	BorderColor                     BorderColor
	MinLod, MaxLod                  float32
	UnnormalizedCoordinates         bool
	CompareOp                       CompareOp // used by lookups that compare
}

// wrapCoordinate maps a texel index into [0, size). Only ClampToBorder leaves it outside.
func (m AddressMode) wrapCoordinate(i, size int32) int32 {
	if uint32(i) < uint32(size) {
		return i
	}
	switch m {
	case Repeat:
		if i %= size; i < 0 {
			i += size
		}
		return i
	case MirroredRepeat:
		i = Repeat.wrapCoordinate(i, 2*size)
		return min(i, 2*size-1-i)
	case ClampToEdge:
		return min(max(i, 0), size-1)
	case MirrorClampToEdge:
		return min(max(i, -1-i), size-1)
	}
	return i
}

// encodeTexel returns the border colour in the channels that a format has.
func (b BorderColor) encodeTexel(f *Format) Texel {
	t := Texel{3: f.encodeConstantOne()}
	for _, c := range f.Components {
		switch slot := f.findTexelIndex(c); {
		case slot >= 0 && b == OpaqueWhite:
			t[slot] = f.encodeConstantOne()
		case slot == int(Alpha) && b == TransparentBlack:
			t[slot] = 0
		}
	}
	return t
}
