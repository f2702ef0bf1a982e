package texture

import (
	"math"
	"math/bits"
	"slices"

	"github.com/shaderbench/shaderbench/bench/sim/lanes"
)

// WaveAccess does Fetch or Store on the first level of an image for all the lanes of a wave at once, at 1 to 3 coordinates.
// It supports the formats of 32-bit components and those of four UNorm bytes. The zero value is ready to use.
type WaveAccess struct {
	offsets, tempArray, words lanes.Array
	channels                  [4]lanes.Array
	// axisBounds and axisStrides are those of each axis of the last image, whose extent and texel size are in shape.
	axisBounds, axisStrides [3]lanes.Array
	cachedLayout            [4]int32
}

var (
	splatEight   = lanes.NewSplatArray(8)
	splatByteMax = lanes.NewSplatArray(math.Float32bits(math.MaxUint8))
	// Adding roundingBias to a small float leaves the nearest integer in the low bits.
	roundingBias   = lanes.NewSplatArray(math.Float32bits(1 << 23))
	byteBitOffsets = [4]*lanes.Array{lanes.NewSplatArray(0), splatEight, lanes.NewSplatArray(16), lanes.NewSplatArray(24)}
)

func (f *Format) detectRawDwords() bool {
	for i, c := range f.Components {
		if c.BitWidth != 32 || c.Channel != Channel(i) || !slices.Contains([]NumericFormat{UInt, SInt, SFloat}, c.NumericFormat) {
			return false
		}
	}
	return true
}

// CanAccess reports whether Fetch and Store support img, which may be nil.
func (*WaveAccess) CanAccess(img *Image) bool {
	return img != nil && img.ProceduralTexels == nil && len(img.MipLevels) > 0 && len(img.MipLevels[0]) <= math.MaxInt32 &&
		(img.Format.hasRawDwords || img.Format.hasUNormBytes && img.Format.ByteSize == 4)
}

// computeOffsets finds the offsets of the texels, and returns the lanes that are in range.
func (a *WaveAccess) computeOffsets(img *Image, coord []*lanes.Array, mask uint64) uint64 {
	extent, stride, coveringMask := img.computeExtent(0), uint32(img.Format.ByteSize), lanes.RoundUpMask(mask)
	if shape := [...]int32{extent[0], extent[1], extent[2], int32(stride)}; shape != a.cachedLayout {
		a.cachedLayout = shape
		for axis, bound := range extent {
			lanes.Fill(&a.axisBounds[axis], uint32(bound), math.MaxUint64)
			lanes.Fill(&a.axisStrides[axis], stride, math.MaxUint64)
			stride *= uint32(bound)
		}
	}
	if min(extent[0], extent[1], extent[2]) == 0 {
		return 0
	}
	offsets := byteBitOffsets[0]
	for axis, coordinates := range coord {
		mask = lanes.Compare(lanes.Unsigned, lanes.Less, coordinates, &a.axisBounds[axis], mask)
		lanes.Run(lanes.Mad, &a.offsets, coordinates, &a.axisStrides[axis], offsets, coveringMask)
		offsets = &a.offsets
	}
	return mask
}

// Fetch reads a texel for each lane, and returns its channels, which are valid until the next call.
// Channels that channelMask does not select are unspecified.
func (a *WaveAccess) Fetch(img *Image, channelMask uint8, coord []*lanes.Array, mask uint64) *[4]lanes.Array {
	f, inBounds, coveringMask := img.Format, a.computeOffsets(img, coord, mask), lanes.RoundUpMask(mask)
	if f.hasRawDwords {
		for c := range a.channels {
			if channelMask>>c&1 != 0 && (inBounds != mask || c >= len(f.Components)) {
				lanes.Fill(&a.channels[c], 0, coveringMask)
			}
		}
		if len(f.Components) <= int(Alpha) {
			lanes.Fill(&a.channels[Alpha], f.encodeConstantOne(), inBounds)
		}
		lanes.GatherWords(a.channels[:min(len(f.Components), bits.Len8(channelMask))], img.MipLevels[0], &a.offsets, inBounds)
		return &a.channels
	}
	if inBounds != mask {
		lanes.Fill(&a.words, 0, coveringMask)
	}
	lanes.Gather(&a.words, img.MipLevels[0], &a.offsets, inBounds)
	for _, c := range f.Components {
		if channel := &a.channels[c.Channel]; channelMask>>c.Channel&1 != 0 {
			lanes.Run(lanes.ExtractU, channel, &a.words, byteBitOffsets[c.BitOffset/8], splatEight, coveringMask)
			lanes.Run(lanes.SToF, channel, channel, splatEight, splatEight, coveringMask)
			lanes.Run(lanes.DivF, channel, channel, splatByteMax, splatEight, coveringMask)
		}
	}
	return &a.channels
}

// Store writes a texel for each lane, lowest lane first.
func (a *WaveAccess) Store(img *Image, channels [4]*lanes.Array, coord []*lanes.Array, mask uint64) {
	f, data, inBounds := img.Format, img.MipLevels[0], a.computeOffsets(img, coord, mask)
	if inBounds == 0 {
		return
	}
	if f.hasRawDwords {
		for i := range f.Components {
			lanes.Scatter(data[4*i:], &a.offsets, channels[i], inBounds)
		}
		return
	}
	mask = lanes.RoundUpMask(mask)
	for i := range f.Components {
		c := f.Components[i]
		if f.IsPacked {
			c = f.Components[len(f.Components)-1-i]
		}
		lanes.Run(lanes.SaturateF, &a.tempArray, channels[c.Channel], splatEight, splatEight, mask)
		lanes.Run(lanes.FmaF, &a.tempArray, &a.tempArray, splatByteMax, roundingBias, mask)
		lanes.Run(lanes.Funnel, &a.words, &a.tempArray, &a.words, splatEight, mask)
	}
	lanes.Scatter(data, &a.offsets, &a.words, inBounds)
}
