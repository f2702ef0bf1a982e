package compare

import (
	"math"
	"slices"
	"strconv"
	"unsafe"
)

// valueSums accumulates one metric over the shaders that have it on both sides. It is the only work that a
// comparison does for each unchanged value, so it goes by blocks, in loops without calls or unpredictable branches.
type valueSums struct {
	base, head                     sideSums
	shaderCount, incomparableCount int
	// differingPairs lists the shaders whose values differ, comparable or not.
	differingPairs []RowPair
}

// sideSums holds the sum of one side's values, and the product of those that are above zero on both sides.
type sideSums struct {
	total float64
	// The product is mantissa times 2 to the exponent, which may be far outside the range of a float64.
	mantissa              float64
	exponent, factorCount int64
}

// sumBlockLength is how many mantissas can be multiplied without overflow.
const sumBlockLength = 512

type valueBlock [sumBlockLength]float64

// sumValues omits differingPairs unless shouldListPairs is set.
func (m *metricComparer) sumValues(pairs []RowPair, shouldListPairs bool) valueSums {
	sums := valueSums{base: sideSums{mantissa: 1}, head: sideSums{mantissa: 1}}
	var baseBuffer, headBuffer valueBlock
	var differing [sumBlockLength]RowPair
	listPairs := func(block []RowPair, count uint) {
		if sums.differingPairs == nil && count > 0 { // the first block predicts the rest, which saves growing the list
			sums.differingPairs = make([]RowPair, 0, min(len(pairs), len(pairs)*int(count+count/4)/len(block)))
		}
		sums.differingPairs = append(sums.differingPairs, differing[:count]...)
	}
	for block := range slices.Chunk(pairs, sumBlockLength) {
		if base, head := m.findAdjacentValues(block); base != nil {
			if isEqual := viewAsText(base) == viewAsText(head); isEqual && sums.addEqualValues(head) {
				continue
			} else if !isEqual && sums.addValues(base, head) {
				if shouldListPairs {
					listPairs(block, selectDifferingPairs(block, base, head, &differing))
				}
				continue
			}
		}
		valueCount, differingCount := m.gatherValues(block, &baseBuffer, &headBuffer, &differing)
		if shouldListPairs {
			listPairs(block, differingCount)
		}
		if m.hasIncomparablePairs {
			presentCount := valueCount
			valueCount = m.gatherComparableValues(block, &baseBuffer, &headBuffer)
			sums.incomparableCount += int(presentCount - valueCount)
		}
		if base, head := baseBuffer[:valueCount], headBuffer[:valueCount]; differingCount > 0 || !sums.addEqualValues(head) {
			sums.addValues(base, head)
		}
	}
	return sums
}

// findAdjacentValues returns the values of pairs without a copy, if they are adjacent and comparable on both sides.
func (m *metricComparer) findAdjacentValues(pairs []RowPair) (base, head []float64) {
	start, end := int(pairs[0].Head), int(pairs[len(pairs)-1].Head)+1
	if !m.hasSameIndices || m.hasIncomparablePairs || end-start != len(pairs) || end > min(len(m.baseValues), len(m.headValues)) {
		return nil, nil
	}
	return m.baseValues[start:end], m.headValues[start:end]
}

// viewAsText returns the memory of values, which compares faster than they do.
func viewAsText(values []float64) string {
	return unsafe.String((*byte)(unsafe.Pointer(&values[0])), len(values)*int(unsafe.Sizeof(values[0])))
}

// selectDifferingPairs stores the pairs whose values in base and head differ, and returns their number.
func selectDifferingPairs(pairs []RowPair, base, head []float64, differing *[sumBlockLength]RowPair) (count uint) {
	base, head = base[:len(pairs)], head[:len(pairs)]
	for i, p := range pairs {
		differing[count%sumBlockLength] = p
		count += uint(boolToInt(base[i] != head[i]))
	}
	return count
}

// addValues adds a block of values for each side, unless one is missing.
func (s *valueSums) addValues(base, head []float64) (isAdded bool) {
	baseSums, headSums := sumBlock(base, head), sumBlock(head, base)
	if isAdded = !math.IsNaN(baseSums.total + headSums.total); isAdded {
		s.base.add(baseSums)
		s.head.add(headSums)
		s.shaderCount += len(head)
	}
	return isAdded
}

// addEqualValues adds a block of values that both sides have, unless one is missing.
func (s *valueSums) addEqualValues(values []float64) (isAdded bool) {
	block := sumBlock(values, values)
	if isAdded = !math.IsNaN(block.total); isAdded {
		s.base.add(block)
		s.head.add(block)
		s.shaderCount += len(values)
	}
	return isAdded
}

// gatherValues stores the values of the pairs that have both, and the pairs whose values differ.
func (m *metricComparer) gatherValues(pairs []RowPair, base, head *valueBlock, differing *[sumBlockLength]RowPair) (valueCount, differingCount uint) {
	baseValues, headValues := m.baseValues, m.headValues
	for _, p := range pairs {
		if uint(p.Base) >= uint(len(baseValues)) || uint(p.Head) >= uint(len(headValues)) {
			continue
		}
		if b, h := baseValues[p.Base], headValues[p.Head]; !math.IsNaN(b + h) {
			base[valueCount%sumBlockLength], head[valueCount%sumBlockLength], differing[differingCount%sumBlockLength] = b, h, p
			valueCount, differingCount = valueCount+1, differingCount+uint(boolToInt(b != h))
		}
	}
	return valueCount, differingCount
}

func (m *metricComparer) gatherComparableValues(pairs []RowPair, base, head *valueBlock) (valueCount uint) {
	for _, p := range pairs {
		if d, ok := m.lookupDelta(p); ok && m.isComparable(p) {
			base[valueCount], head[valueCount] = d.Base, d.Head
			valueCount++
		}
	}
	return valueCount
}

// sumBlock sums at most sumBlockLength values. others holds the other side's.
func sumBlock(values, others []float64) sideSums {
	const mantissaBits, exponentBias = 52, 1023
	const mantissaMask, oneBits = 1<<mantissaBits - 1, exponentBias << mantissaBits
	total, mantissa := 0.0, 1.0
	var exponent, factorCount int64
	others = others[:len(values)]
	for i, value := range values {
		// mask is all ones if both values are above zero. Otherwise the factor is 1.
		valueBits, otherBits := int64(math.Float64bits(value)), int64(math.Float64bits(others[i]))
		mask := (-valueBits & -otherBits &^ (valueBits | otherBits)) >> 63
		valueBits &= mask
		total, mantissa = total+value, mantissa*math.Float64frombits(uint64(valueBits&mantissaMask|oneBits))
		exponent, factorCount = exponent+valueBits>>mantissaBits, factorCount-mask
	}
	return sideSums{total, mantissa, exponent - exponentBias*factorCount, factorCount}
}

func (s *sideSums) add(block sideSums) {
	mantissa, shift := math.Frexp(s.mantissa * block.mantissa)
	*s = sideSums{s.total + block.total, mantissa, s.exponent + block.exponent + int64(shift), s.factorCount + block.factorCount}
}

// computeGeomean returns zero if the product has no factors.
func (s *sideSums) computeGeomean() float64 {
	if s.factorCount == 0 {
		return 0
	}
	// The last digits are rounding noise, which would keep the geomean of equal values from equalling them.
	const digits = 13
	mean := math.Exp2((float64(s.exponent) + math.Log2(s.mantissa)) / float64(s.factorCount))
	mean, _ = strconv.ParseFloat(strconv.FormatFloat(mean, 'g', digits, 64), 64)
	return mean
}
