package compare

import (
	"math"
	"slices"
)

// changeRanking orders a summary's changed shaders as in Changes. A report that lists few of them sorts and builds only those.
type changeRanking struct {
	comparer metricComparer
	// items holds a sort key above an index of changedPairs, for each change.
	items []uint64
	// firstItems and lastItems are the two ends of the sorted items, or nil once items is sorted.
	firstItems, lastItems []uint64
}

// rankedEndLength is how many changes at each end of a ranking are found without a sort.
const rankedEndLength = 32

// rankChanges makes changeAt usable.
func (t *Table) rankChanges(s *MetricSummary) {
	if s.ranking != nil {
		return
	}
	r := &changeRanking{comparer: t.newMetricComparer(s.Name), items: make([]uint64, len(s.changedPairs))}
	for i, p := range s.changedPairs {
		d, _ := r.comparer.lookupDelta(p)
		r.items[i] = r.comparer.computeSortKey(d, p)<<32 | uint64(i)
	}
	if s.ranking = r; len(r.items) <= 2*rankedEndLength {
		slices.Sort(r.items)
		return
	}
	first := slices.Sorted(slices.Values(r.items[:rankedEndLength]))
	last := slices.Clone(first)
	for _, item := range r.items[rankedEndLength:] {
		if item < first[rankedEndLength-1] {
			position, _ := slices.BinarySearch(first, item)
			copy(first[position+1:], first[position:])
			first[position] = item
		}
		if item > last[0] {
			position, _ := slices.BinarySearch(last, item)
			copy(last, last[1:position])
			last[position-1] = item
		}
	}
	r.firstItems, r.lastItems = first, last
}

// pairAt returns the shader at an index of Changes, listed or not.
func (s *MetricSummary) pairAt(index int) RowPair {
	r := s.ranking
	if lastStart := len(r.items) - len(r.lastItems); index < len(r.firstItems) {
		return s.changedPairs[uint32(r.firstItems[index])]
	} else if index >= lastStart {
		return s.changedPairs[uint32(r.lastItems[index-lastStart])]
	} else if r.firstItems != nil {
		sortByUpperHalf(r.items)
		r.firstItems, r.lastItems = nil, nil
	}
	return s.changedPairs[uint32(r.items[index])]
}

// changeAt returns the change at an index of Changes, listed or not.
func (s *MetricSummary) changeAt(index int) Change {
	p := s.pairAt(index)
	d, _ := s.ranking.comparer.lookupDelta(p)
	return s.ranking.comparer.buildChange(p, d)
}

// appendChanges appends the changes from index start up to end.
func (s *MetricSummary) appendChanges(changes []Change, start, end int) []Change {
	changes = slices.Grow(changes, end-start)
	for index := start; index < end; index++ {
		changes = append(changes, s.changeAt(index))
	}
	return changes
}

// ListChanges fills in the Changes of one of the table's summaries, if Options.DeferChangeLists left them out.
func (t *Table) ListChanges(s *MetricSummary) {
	if t.rankChanges(s); len(s.Changes) != s.ChangedCount() {
		s.Changes = s.appendChanges(nil, 0, s.ChangedCount())
	}
}

// sortByUpperHalf sorts items by their upper 32 bits, with a stable radix sort of four passes.
func sortByUpperHalf(items []uint64) {
	scratch := make([]uint64, len(items))
	for shift := 32; shift < 64; shift += 8 {
		var starts [257]int
		for _, item := range items {
			starts[int(uint8(item>>shift))+1]++
		}
		for digit := range 256 {
			starts[digit+1] += starts[digit]
		}
		for _, item := range items {
			digit := uint8(item >> shift)
			scratch[starts[digit]] = item
			starts[digit]++
		}
		items, scratch = scratch, items
	}
}

// computeSortKey orders changes in 32 bits. The top two bits separate regressed, hurt, unrated and helped shaders.
func (m *metricComparer) computeSortKey(d Delta, p RowPair) uint64 {
	const sizeBits, fromZero = 30, 1e12
	percent := d.ComputePercentChange()
	worse := m.regressionSign * percent
	if percent = math.Abs(percent); percent > math.MaxFloat64 {
		percent = fromZero * (1 + math.Abs(d.Head))
	}
	size := uint64(math.Float32bits(float32(percent)) >> 1)
	largestFirst := 1<<sizeBits - 1 - size
	if m.regressionSign == 0 || worse == 0 || m.hasIncomparablePairs && !m.isComparable(p) {
		return 2<<sizeBits | largestFirst
	}
	// An index replaces branches, which the direction of a change would mispredict half the time.
	keys := [...]uint64{3<<sizeBits | size, 1<<sizeBits | largestFirst, largestFirst}
	return keys[boolToInt(worse > 0)+boolToInt(worse > m.findShaderThreshold(p))]
}
