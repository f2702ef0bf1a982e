package lanes

import (
	"math/bits"
	"unsafe"
)

// AccessPattern caches the relative offsets and the cost of an instruction's last access, which the next one usually repeats.
type AccessPattern struct {
	offsets Array
	mask    uint64
	cost    int
	// contiguousBytes is the length of the access if it is contiguous, or else 0.
	contiguousBytes int
	// maxBackwardDistance and maxForwardDistance give the extreme offsets, relative to the first lane's. maxGap is the longest step to a new extreme.
	maxBackwardDistance, maxForwardDistance, maxGap uint32
	_                                               [28]byte // keeps slice elements aligned
}

var wordOffsets = func() *Array {
	offsets := new(Array)
	for i := range offsets {
		offsets[i] = uint32(4 * i)
	}
	return offsets
}()

// EstimateCost returns estimate's result for offsets, with the offset of the mask's first lane as the origin.
// estimate must be the same function in every call.
func (p *AccessPattern) EstimateCost(offsets *Array, mask uint64, estimate func(offsets *Array, origin uint32, mask uint64) int) int {
	lowest, highest := uint(bits.TrailingZeros64(mask))%64, uint(bits.Len64(mask)-1)%64
	first, extent := offsets[lowest], offsets[highest]-offsets[lowest]
	if mask != p.mask || extent != p.offsets[highest]-p.offsets[lowest] || !hasUniformDelta(offsets, &p.offsets, first-p.offsets[lowest], mask) {
		p.offsets, p.mask, p.cost, p.contiguousBytes = *offsets, mask, estimate(offsets, first, mask), CountContiguousBytes(offsets, mask)
		p.maxGap = 0
	}
	return p.cost
}

// ComputeDenseExtent returns how far the cached offsets reach below and above the first lane's. isDense is set only
// if no gap between them exceeds maxGap bytes.
func (p *AccessPattern) ComputeDenseExtent(maxGap uint32) (below, above uint32, isDense bool) {
	if p.maxGap == 0 {
		first := p.offsets[bits.TrailingZeros64(p.mask)%64]
		var low, high, gap int64
		for rest := p.mask; rest != 0; rest &= rest - 1 {
			offset := int64(int32(p.offsets[bits.TrailingZeros64(rest)%64] - first))
			gap, low, high = max(gap, low-offset, offset-high), min(low, offset), max(high, offset)
		}
		p.maxBackwardDistance, p.maxForwardDistance, p.maxGap = uint32(-low), uint32(high), uint32(max(gap, 1))
	}
	return p.maxBackwardDistance, p.maxForwardDistance, p.maxGap <= maxGap
}

// SliceContiguous returns both sides of the copy for an access with the cached pattern, or nil if it is not contiguous.
func (p *AccessPattern) SliceContiguous(data []byte, first uint32, values *Array) (inData, inValues []byte) {
	return SliceContiguous(data, first, p.contiguousBytes, values)
}

// CountContiguousBytes returns the length in bytes of an access to consecutive words from lane 0 on, or 0 if it is not a single copy.
func CountContiguousBytes(offsets *Array, mask uint64) int {
	// A copy needs a little-endian host, which isVectorized implies.
	last := uint(bits.Len64(mask)-1) % 64
	if isVectorized && mask&(mask+1) == 0 && offsets[last]-offsets[0] == uint32(4*last) && hasUniformDelta(offsets, wordOffsets, offsets[0], mask) {
		return 4 * bits.Len64(mask)
	}
	return 0
}

// SliceContiguous returns both sides of a contiguous access: length bytes of data from offset first, and the bytes of values.
// They are nil if length is 0 or the access is out of range.
func SliceContiguous(data []byte, first uint32, length int, values *Array) (inData, inValues []byte) {
	end := uint64(first) + uint64(length)
	if length == 0 || end > uint64(len(data)) {
		return nil, nil
	}
	return data[first:end], (*[4 * len(values)]byte)(unsafe.Pointer(values))[:length]
}
