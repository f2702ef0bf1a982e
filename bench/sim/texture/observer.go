package texture

import (
	"math/bits"

	"github.com/shaderbench/shaderbench/bench/sim/lanes"
)

// TexelObserver is told which texels an instruction accesses, for the timing model.
type TexelObserver interface {
	// ObserveTexel reports one lane's load, store or atomic.
	ObserveTexel(level int32, at [3]int32)
	// ObserveFootprint reports one lane's sample of one level.
	ObserveFootprint(level int32, x, y, z TexelRange, isFiltered bool)
}

// TexelRange is the first and last texel index along an axis.
type TexelRange struct{ First, Last int32 }

// ReportTexel tells observer, which may be nil, of an access to a texel that is in range.
func (img *Image) ReportTexel(observer TexelObserver, at [3]int32, level int32) {
	if observer != nil && uint32(level) < uint32(len(img.MipLevels)) {
		extent := img.computeExtent(int(level))
		if _, isInBounds := computeTexelIndex(&extent, at[0], at[1], at[2]); isInBounds {
			observer.ObserveTexel(level, at)
		}
	}
}

// ReportTexels is ReportTexel for the first level, at 1 to 3 coordinates in each lane of mask.
func (img *Image) ReportTexels(observer TexelObserver, coordinates []*lanes.Array, mask uint64) {
	extent := img.computeExtent(0)
	for ; mask != 0 && observer != nil; mask &= mask - 1 {
		var at [3]int32
		for axis, values := range coordinates {
			at[axis] = int32(values[bits.TrailingZeros64(mask)%64])
		}
		if _, isInBounds := computeTexelIndex(&extent, at[0], at[1], at[2]); isInBounds {
			observer.ObserveTexel(0, at)
		}
	}
}

// reportFootprint tells observer of the texels that have been located. The border counts as the nearest edge.
func (p *filterFootprint) reportFootprint(observer TexelObserver, filter Filter, isFiltered bool) {
	findRange := func(axis int) TexelRange {
		limit := p.levelSize[axis] - 1
		r := TexelRange{First: max(min(p.texelIndices[axis][0], limit), 0)}
		if r.Last = r.First; filter == Linear {
			r.Last = max(min(p.texelIndices[axis][1], limit), 0)
		}
		return r
	}
	observer.ObserveFootprint(p.mipLevel, findRange(0), findRange(1), findRange(2), isFiltered)
}
