package timing

import (
	"math"
	"slices"
)

const (
	waveIndexBits = 12
	// absentKey is the key of a wave that is not runnable.
	absentKey = math.MaxUint64
)

// waveQueue orders the runnable waves by their key, which is a wave's time above its index. It is a tournament tree,
// whose updates take a fixed path and so have no branch to mispredict, unlike those of a heap.
type waveQueue struct {
	// nodes holds the root at index 1, and a leaf for each wave in its upper half. A node is the lesser of its two children.
	nodes []uint64
}

func (q *waveQueue) reset() { q.nodes = append(q.nodes[:0], absentKey, absentKey) }

// reserve grows the tree to at least waveCount leaves.
func (q *waveQueue) reserve(waveCount int) {
	for leafCount := len(q.nodes) / 2; leafCount < waveCount; leafCount *= 2 {
		q.nodes = slices.Grow(q.nodes, 2*leafCount)[:4*leafCount]
		copy(q.nodes[2*leafCount:], q.nodes[leafCount:2*leafCount])
		for i := range leafCount {
			q.nodes[3*leafCount+i] = absentKey
		}
		for i := 2*leafCount - 1; i > 0; i-- {
			q.nodes[i] = min(q.nodes[2*i], q.nodes[2*i+1])
		}
	}
}

// findEarliestWave returns an index. The queue must not be empty.
func (q *waveQueue) findEarliestWave() int { return int(q.nodes[1] % (1 << waveIndexBits)) }

// findEarliestOtherTick returns the earliest time of the waves other than one.
func (q *waveQueue) findEarliestOtherTick(waveIndex int) uint64 {
	nodes, key := q.nodes, uint64(absentKey)
	for i := uint(len(nodes)/2 + waveIndex); i > 1; i /= 2 {
		key = min(key, nodes[i^1])
	}
	return key >> waveIndexBits
}

// scheduleWave adds a wave, or changes its time.
func (q *waveQueue) scheduleWave(waveIndex int, tick uint64) {
	q.setKey(waveIndex, tick<<waveIndexBits|uint64(waveIndex))
}

func (q *waveQueue) removeWave(waveIndex int) { q.setKey(waveIndex, absentKey) }

// setKey is not inlined, since the compiler then turns min into a branch.
//
//go:noinline
func (q *waveQueue) setKey(waveIndex int, key uint64) {
	nodes := q.nodes
	for i := uint(len(nodes)/2 + waveIndex); i > 1; i /= 2 {
		nodes[i] = key
		key = min(key, nodes[i^1])
	}
	nodes[1] = key
}
