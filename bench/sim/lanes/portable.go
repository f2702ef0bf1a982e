// Package lanes applies one operation to all the lanes of a wave. It uses AVX2 where the processor
// has it, and otherwise the portable versions, which define the results.
//
// Every function takes a mask, and changes only the lanes in it. It may read and write back the
// others, up to the multiple of 8 that covers the mask's highest lane. A destination may be the same
// array as a source but must not overlap one otherwise. Any register file of uint32 can
// be viewed as arrays, by (*lanes.Array)(file[i:]), if it is padded at its end.
package lanes

import (
	"encoding/binary"
	"iter"
	"math/bits"
)

// Array holds one value for each lane.
type Array = [64]uint32

// IterateMask yields the lanes of a mask, lowest first.
func IterateMask(mask uint64) iter.Seq[int] {
	return func(yield func(int) bool) {
		for ; mask != 0 && yield(bits.TrailingZeros64(mask)&63); mask &= mask - 1 {
		}
	}
}

// HasOneLane reports whether a mask has exactly one lane, for which scalar code is faster than vector code.
func HasOneLane(mask uint64) bool { return mask != 0 && mask&(mask-1) == 0 }

// QuadLeaderMask has the lowest lane of each quad.
const QuadLeaderMask = 0x1111111111111111

// FindActiveQuads returns the lowest lane of each quad that has a lane in the mask.
func FindActiveQuads(mask uint64) uint64 {
	return (mask | mask>>1 | mask>>2 | mask>>3) & QuadLeaderMask
}

// ExpandToQuads returns every lane of each quad that has a lane in the mask.
func ExpandToQuads(mask uint64) uint64 { return FindActiveQuads(mask) * 15 }

// RoundUpMask rounds a mask up to whole groups of 8 lanes from lane 0 on, on which this package is fastest.
func RoundUpMask(mask uint64) uint64 { return 1<<((bits.Len64(mask)+7)&^7) - 1 }

// MapScalarFunc is Run for an operation that has only a scalar definition.
func MapScalarFunc(f ScalarFunc, dst, a, b, c *Array, mask uint64) {
	for i := range IterateMask(mask) {
		dst[i] = f(a[i], b[i], c[i])
	}
}

func portableScatter(data []byte, offsets, values *Array, mask uint64) {
	for i := range IterateMask(mask) {
		if offset := uint64(offsets[i]); offset+4 <= uint64(len(data)) {
			binary.LittleEndian.PutUint32(data[offset:offset+4], values[i])
		}
	}
}

func hasUniformDeltaPortable(a, b *Array, delta uint32, mask uint64) bool {
	for i := range IterateMask(mask) {
		if a[i]-b[i] != delta {
			return false
		}
	}
	return true
}

func portableRun(op Op, dst, a, b, c *Array, mask uint64) {
	MapScalarFunc(scalarFunctions[op], dst, a, b, c, mask)
}

func portableFill(dst *Array, value uint32, mask uint64) {
	for i := range IterateMask(mask) {
		dst[i] = value
	}
}

func portableSelect(dst, ifClear, ifSet *Array, condition, mask uint64) {
	for i := range IterateMask(mask) {
		if condition>>i&1 != 0 {
			dst[i] = ifSet[i]
		} else {
			dst[i] = ifClear[i]
		}
	}
}

func comparePortable(d ComparisonDomain, r Relation, a, b *Array, mask uint64) (result uint64) {
	for i := range IterateMask(mask) {
		if d.isRelationTrue(r, a[i], b[i]) {
			result |= 1 << i
		}
	}
	return result
}

func portableGather(dst *Array, data []byte, offsets *Array, mask uint64) {
	for i := range IterateMask(mask) {
		offset := uint64(offsets[i])
		dst[i] = 0
		if offset+4 <= uint64(len(data)) {
			dst[i] = binary.LittleEndian.Uint32(data[offset:])
		}
	}
}
