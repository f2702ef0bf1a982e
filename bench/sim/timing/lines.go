package timing

import (
	"math/bits"
	"slices"

	"github.com/shaderbench/shaderbench/internal/reuse"
)

// lineTable gives each cache line that a shader touches a dense index. Only identity matters to the caches,
// so the cycles do not depend on where buffers are placed.
type lineTable struct {
	// buckets is an open-addressed hash table of indices into lines, of which 0 is unused.
	buckets []uint32
	lines   []lineRecord
	// hashShift leaves as many bits of a hash as index buckets.
	hashShift uint8
	// requestID numbers the accesses, and groupID the workgroups, from 1.
	requestID, groupID uint32
	// firstGroupID is the first workgroup of the current run, and runLineCount the distinct lines of that run.
	firstGroupID uint32
	runLineCount uint64
	// storedLineCount is the part of runLineCount that stores touched first. requestStartLineCount is runLineCount before the current access.
	storedLineCount, requestStartLineCount uint64
}

type lineRecord struct {
	key                        uint64
	lastRequestID, lastGroupID uint32
	// groupCount is the number of workgroups that have touched the line.
	groupCount uint32
}

const initialBucketCount = 1 << 10

func (t *lineTable) reset() {
	*t = lineTable{buckets: t.buckets, lines: append(t.lines[:0], lineRecord{})}
	t.rehash(initialBucketCount)
}

func (t *lineTable) rehash(bucketCount int) {
	t.buckets, t.hashShift = reuse.ResizeZeroed(t.buckets, bucketCount), uint8(bits.LeadingZeros64(uint64(bucketCount-1)))
	for i := 1; i < len(t.lines); i++ {
		*t.findBucket(t.lines[i].key) = uint32(i)
	}
}

// findBucket keeps each 16 consecutive lines adjacent, for the host's cache.
func (t *lineTable) findBucket(key uint64) *uint32 {
	const runLength = 16
	mask := uint64(len(t.buckets) - 1)
	for i := key/runLength*0x9e3779b97f4a7c15>>(t.hashShift%64) + key%runLength; ; i += runLength + 1 {
		if bucket := &t.buckets[i&mask]; *bucket == 0 || t.lines[*bucket].key == key {
			return bucket
		}
	}
}

// addLine returns the index of a new line, whose bucket is empty.
func (t *lineTable) addLine(key uint64, bucket *uint32) uint32 {
	index := uint32(len(t.lines))
	if *bucket, t.lines = index, append(t.lines, lineRecord{key: key}); 2*len(t.lines) > len(t.buckets) {
		t.rehash(4 * len(t.buckets))
		t.lines = slices.Grow(t.lines, len(t.buckets)/2+1-len(t.lines)) // append alone would copy them many times
	}
	return index
}

// appendLine appends a line's index to the trace, unless the current request already has it.
func (t *Trace) appendLine(key uint64) {
	table := &t.model.lineTable
	bucket := table.findBucket(key)
	index := *bucket
	if index == 0 {
		index = table.addLine(key, bucket)
	}
	line := &table.lines[index]
	if line.lastRequestID == table.requestID {
		return
	}
	if line.lastRequestID = table.requestID; line.lastGroupID != table.groupID {
		if line.lastGroupID < table.firstGroupID {
			table.runLineCount++
		}
		line.lastGroupID, line.groupCount = table.groupID, line.groupCount+1
	}
	t.lines = append(t.lines, index)
}

// footprint describes how the distinct cache lines of a run grow with its workgroups.
type footprint struct{ groupCount, firstGroupLineCount, lineCount uint64 }

// estimateLineCount extrapolates the distinct lines of groupCount workgroups.
func (f footprint) estimateLineCount(groupCount int) float64 {
	// The first workgroup may exit early, so it counts as at least the mean. No later one then adds more than it.
	firstLineCount := max(float64(f.firstGroupLineCount), float64(f.lineCount)/float64(max(f.groupCount, 1)))
	growth := (float64(f.lineCount) - firstLineCount) / float64(max(f.groupCount, 2)-1)
	return max(firstLineCount, 1) + float64(growth*float64(groupCount-1))
}

// addWorkgroup counts a workgroup, after which the run has lineCount lines.
func (f *footprint) addWorkgroup(lineCount uint64) {
	if f.groupCount, f.lineCount = f.groupCount+1, lineCount; f.groupCount == 1 {
		f.firstGroupLineCount = lineCount
	}
}

// estimateInterleavedLineCount returns the distinct lines of groupCount workgroups that are spread evenly over
// spanCount consecutive ones, as the dispatcher spreads a grid over the shader arrays.
func (f footprint) estimateInterleavedLineCount(groupCount, spanCount int) float64 {
	return min(float64(f.estimateLineCount(1)*float64(groupCount)), f.estimateLineCount(spanCount))
}

// estimateMultiplicity returns how many times more lines unitCount compute units touch than one, if each runs
// groupCount workgroups. It is 1 if all workgroups read the same data, and unitCount if they share none.
func (f footprint) estimateMultiplicity(unitCount, groupCount int) float64 {
	return f.estimateLineCount(unitCount*groupCount) / f.estimateLineCount(groupCount)
}
