package timing

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestWaveQueueFindsTwoEarliestWaves(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var q waveQueue
	q.reset()
	var keys []uint64
	for step := range 2000 {
		if step%20 == 0 {
			keys = append(keys, absentKey)
			q.reserve(len(keys))
		}
		if index, tick := random.IntN(len(keys)), random.Uint64N(50); random.IntN(3) == 0 {
			q.removeWave(index)
			keys[index] = absentKey
		} else {
			q.scheduleWave(index, tick)
			keys[index] = tick<<waveIndexBits | uint64(index)
		}
		sorted := append(slices.Sorted(slices.Values(keys)), absentKey)
		if sorted[0] == absentKey {
			continue
		}
		index := q.findEarliestWave()
		if tick := q.findEarliestOtherTick(index); keys[index] != sorted[0] || tick != sorted[1]>>waveIndexBits {
			t.Fatalf("step %d: got wave %d and next tick %d, expected the keys %#x", step, index, tick, sorted[:2])
		}
	}
}
