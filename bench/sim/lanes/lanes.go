package lanes

import (
	"encoding/binary"
	"math"
	"math/bits"
	"unsafe"
)

// Run sets dst to op(a, b, c). Operands that op does not use must still be arrays.
func Run(op Op, dst, a, b, c *Array, mask uint64) { run(op, dst, a, b, c, mask) }

// Copy sets dst to src.
func Copy(dst, src *Array, mask uint64) {
	if lane := bits.TrailingZeros64(mask) % 64; HasOneLane(mask) {
		dst[lane] = src[lane]
	} else {
		run(Move, dst, src, src, src, mask)
	}
}

// Fill sets dst to one value.
func Fill(dst *Array, value uint32, mask uint64) { fill(dst, value, mask) }

// NewSplatArray returns a new array with one value in every lane.
func NewSplatArray(value uint32) *Array {
	array := new(Array)
	for i := range array {
		array[i] = value
	}
	return array
}

// Select sets each lane of dst from one of two arrays, by its bit of condition.
func Select(dst, ifClear, ifSet *Array, condition, mask uint64) {
	selectLanes(dst, ifClear, ifSet, condition, mask)
}

// Compare returns the lanes of the mask in which comparing a with b has an outcome in r.
func Compare(d ComparisonDomain, r Relation, a, b *Array, mask uint64) uint64 {
	return compare(d, r, a, b, mask)
}

// LoadWords fills dst with the consecutive words at the start of data.
func LoadWords(dst []uint32, data []byte) {
	if data = data[:4*len(dst)]; isVectorized { // A vectorized host is little-endian.
		copy(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(dst))), len(data)), data)
		return
	}
	for i := range dst {
		dst[i] = binary.LittleEndian.Uint32(data[4*i:])
	}
}

// Gather loads each lane's word from its byte offset in data. Words out of range are 0.
func Gather(dst *Array, data []byte, offsets *Array, mask uint64) {
	if len(data) < 32 || len(data) > math.MaxInt32 || HasOneLane(mask) {
		portableGather(dst, data, offsets, mask)
		return
	}
	gather(dst, data, offsets, mask)
}

// GatherNarrow is Gather for elements of 1 or 2 bytes, which leaves the bits above them unspecified. dst must not be offsets.
func GatherNarrow(dst *Array, data []byte, offsets *Array, elementBytes int, mask uint64) {
	// Gather loads 4 bytes, so lanes within 3 bytes of the end are loaded separately.
	scalarMask := mask
	if !HasOneLane(mask) {
		Fill(dst, uint32(max(len(data)-3, 0)), mask)
		scalarMask = Compare(Unsigned, Greater|Equal, offsets, dst, mask)
		Gather(dst, data, offsets, mask)
	}
	for i := range IterateMask(scalarMask) {
		dst[i] = 0
		if first, last := uint64(offsets[i]), uint64(offsets[i])+uint64(elementBytes-1); last < uint64(len(data)) {
			dst[i] = uint32(data[first]) | uint32(data[last])<<8
		}
	}
}

// ScatterWords stores consecutive words for each lane, one from each array, as a call of Scatter for each would.
// It may overwrite offsets, which wrap at 32 bits.
func ScatterWords(data []byte, offsets *Array, values []Array, mask uint64) {
	if HasOneLane(mask) {
		lane := bits.TrailingZeros64(mask) % 64
		for word := range values {
			if offset := uint64(offsets[lane] + uint32(4*word)); offset+4 <= uint64(len(data)) {
				binary.LittleEndian.PutUint32(data[offset:], values[word][lane])
			}
		}
		return
	}
	if len(values) == 4 && ScatterRows(data, offsets, (*[4]Array)(values), mask) {
		return
	}
	for word := range values {
		if word > 0 {
			Run(Add, offsets, offsets, splatOfFour, splatOfFour, mask)
		}
		Scatter(data, offsets, &values[word], mask)
	}
}

var splatOfFour = NewSplatArray(4)

// GatherWords loads up to four consecutive words for each lane, one into each array.
// The offsets, which wrap at 32 bits, must not be among the arrays.
func GatherWords(dst []Array, data []byte, offsets *Array, mask uint64) {
	if len(dst) == 1 {
		Gather(&dst[0], data, offsets, mask)
		return
	}
	if len(dst) > 1 && len(dst) <= 4 && len(data) >= 16 && len(data) <= math.MaxInt32 && !HasOneLane(mask) {
		mask = gatherRows(dst, data, offsets, mask)
	}
	for i := range IterateMask(mask) {
		for word := range dst {
			dst[word][i] = 0
			if offset := uint64(offsets[i] + uint32(4*word)); offset+4 <= uint64(len(data)) {
				dst[word][i] = binary.LittleEndian.Uint32(data[offset:])
			}
		}
	}
}

// Scatter stores each lane's word at its byte offset in data, lowest lane first. Words out of range are dropped.
func Scatter(data []byte, offsets, values *Array, mask uint64) {
	if len(data) < 32 || len(data) > math.MaxInt32 || HasOneLane(mask) {
		portableScatter(data, offsets, values, mask)
		return
	}
	scatter(data, offsets, values, mask)
}

// ScatterRows stores four consecutive words for each lane, one from each array, as four calls of Scatter would.
// It reports false, and stores nothing, if the access does not qualify for this fast path.
func ScatterRows(data []byte, offsets *Array, values *[4]Array, mask uint64) bool {
	return isVectorized && len(data) >= 16 && len(data) <= math.MaxInt32 && (mask == math.MaxUint32 || mask == math.MaxUint64) &&
		scatterRows(data, offsets, values, bits.OnesCount64(mask))
}

// Permute sets each lane of dst, which must not be src, to the lane of src at a byte offset.
func Permute(dst, src, offsets *Array, mask uint64) {
	if isVectorized {
		gather(dst, unsafe.Slice((*byte)(unsafe.Pointer(src)), unsafe.Sizeof(*src)), offsets, mask)
		return
	}
	for i := range IterateMask(mask) {
		dst[i] = src[offsets[i]/4]
	}
}
