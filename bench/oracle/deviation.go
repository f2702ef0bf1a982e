package oracle

import (
	"bytes"
	"encoding/binary"
	"math"

	"github.com/shaderbench/shaderbench/bench/workload"
	"github.com/shaderbench/shaderbench/compiler/softfloat"
)

const (
	// floatTolerance is the error that Vulkan allows in its least precise functions, such as sine.
	floatTolerance = 0x1p-11
	// A word's deviation is its largest change in any perturbed run. The word is stable if that is below
	// maxStableDeviation, relative to its value.
	maxStableDeviation = 0x1p-6
	// These multiply the deviation. A difference is explained up to the first, and is an outlier beyond the second,
	// or beyond the third if the word is not stable.
	explainedMargin, stableOutlierMargin, unstableOutlierMargin = 2, 8, 64
)

// wordPosition identifies a 32-bit word of a workload's buffers.
type wordPosition struct{ bufferIndex, offset int }

// readWord pads the end of the buffer with zeros.
func (p wordPosition) readWord(result *workload.Result) uint32 {
	var word [4]byte
	contents := result.Contents[p.bufferIndex]
	copy(word[:], contents[min(p.offset, len(contents)):])
	return binary.LittleEndian.Uint32(word[:])
}

// wordDifference is a word's distance from its expected value.
type wordDifference struct {
	wordPosition
	expectedWord uint32
	distance     float64
}

func (d wordDifference) exceedsBound(bound float64) bool {
	return d.distance > computeTolerance(d.expectedWord, floatTolerance)+bound
}

func (d wordDifference) isExplainedBy(deviation float64) bool {
	return !d.exceedsBound(explainedMargin * deviation)
}

// isOutlier reports whether a word differs by far more than its deviation.
func (d wordDifference) isOutlier(deviation float64) bool {
	if deviation <= computeTolerance(d.expectedWord, maxStableDeviation) {
		return d.exceedsBound(stableOutlierMargin * deviation)
	}
	// An integer that rounding changes may take any value.
	return computeTolerance(d.expectedWord, 1) != 0 && d.exceedsBound(unstableOutlierMargin*deviation)
}

// computeDistance compares two words as floats. Small integers are denormals, so their distance is linear too.
func computeDistance(word, expected uint32) float64 {
	x, y := float64(math.Float32frombits(word)), float64(math.Float32frombits(expected))
	switch distance := math.Abs(x - y); {
	case word == expected || word == softfloat.NaN32 && math.IsNaN(y):
		return 0
	case math.IsNaN(distance):
		return math.Inf(1)
	case isSmallFloatForZero(word, expected):
		return 0
	default:
		return distance
	}
}

// isSmallFloatForZero reports whether word is a float within floatTolerance of an expected word that is too small to be one.
func isSmallFloatForZero(word, expected uint32) bool {
	return computeTolerance(expected, 1) == 0 && computeTolerance(word, 1) != 0 && math.Abs(float64(math.Float32frombits(word))) <= floatTolerance
}

// computeTolerance scales a relative error by a word's magnitude, or by 1 if that is smaller.
// Words that are too small to be floats are integers, and have no tolerance.
func computeTolerance(word uint32, relativeError float64) float64 {
	const minFloatMagnitude = 0x1p-100
	if magnitude := math.Abs(float64(math.Float32frombits(word))); magnitude >= minFloatMagnitude {
		return relativeError * max(min(magnitude, math.MaxFloat32), 1)
	}
	return 0
}

// forEachDifference calls visit for each word of got that is not equal to the expected one.
func forEachDifference(got, expected *workload.Result, ignored bufferSet, visit func(wordDifference)) {
	for i, contents := range expected.Contents {
		if ignored[i] || bytes.Equal(contents, got.Contents[i]) {
			continue
		}
		for p := (wordPosition{i, 0}); p.offset < max(len(contents), len(got.Contents[i])); p.offset += 4 {
			d := wordDifference{wordPosition: p, expectedWord: p.readWord(expected)}
			if d.distance = computeDistance(p.readWord(got), d.expectedWord); d.distance != 0 {
				visit(d)
			}
		}
	}
}

// deviationTable holds the two largest changes of each word over the perturbed runs, by buffer.
// The list of a buffer ends at its last word that has changed.
type deviationTable map[int][][2]float32

func (t deviationTable) addDifference(d wordDifference) {
	words := t[d.bufferIndex]
	if missing := d.offset/4 + 1 - len(words); missing > 0 {
		words = append(words, make([][2]float32, missing)...)
		t[d.bufferIndex] = words
	}
	largest, distance := &words[d.offset/4], float32(d.distance)
	largest[0], largest[1] = max(largest[0], distance), max(largest[1], min(largest[0], distance))
}

func (t deviationTable) findDeviation(p wordPosition) float64 {
	if words := t[p.bufferIndex]; p.offset/4 < len(words) {
		return float64(words[p.offset/4][0])
	}
	return 0
}

// countOutliers returns the number of words in which one perturbed run is an outlier among the others.
func (t deviationTable) countOutliers(expected *workload.Result) (count int) {
	for bufferIndex, words := range t {
		for i, largest := range words {
			p := wordPosition{bufferIndex, 4 * i}
			if (wordDifference{p, p.readWord(expected), float64(largest[0])}).isOutlier(float64(largest[1])) {
				count++
			}
		}
	}
	return count
}
