package workgroup

import (
	"hash/maphash"

	"github.com/shaderbench/shaderbench/bench/sim"
)

// SpinDetector decides when a looping wave must yield. A wave spins if an iteration leaves its registers as they
// were, because only another wave can then end the loop. One that counts its attempts yields after many iterations.
// Other waves never yield, so that the order of their atomics and stores stays the same on every executor.
type SpinDetector struct {
	// iterationCount counts backward branches since the last yield. The registers are compared from checkIteration on.
	iterationCount, checkIteration, firstCheckIteration, maxIterationCount uint32
	registerHash                                                           uint64
}

// comparedIterationCount covers a spin loop with a few nested backward branches.
const comparedIterationCount = 4

// NewSpinDetector returns the state of a wave at launch. Code with atomics is checked sooner, as most spin loops use them.
func NewSpinDetector(hasAtomics bool) SpinDetector {
	if hasAtomics {
		return SpinDetector{checkIteration: 32, firstCheckIteration: 32, maxIterationCount: 1 << 14}
	}
	return SpinDetector{checkIteration: 1024, firstCheckIteration: 1024, maxIterationCount: 1 << 18}
}

// CountIteration counts a backward branch, and reports whether the caller must call ShouldYield.
func (d *SpinDetector) CountIteration() bool {
	d.iterationCount++
	return d.iterationCount >= d.checkIteration
}

// ShouldYield takes a hash of all the wave's registers and masks.
func (d *SpinDetector) ShouldYield(registerHash RegisterHash) bool {
	switch sinceCheck := d.iterationCount - d.checkIteration; {
	case d.iterationCount >= d.maxIterationCount || sinceCheck > 0 && uint64(registerHash) == d.registerHash:
		d.iterationCount, d.checkIteration = 0, d.firstCheckIteration
		return true
	case sinceCheck == 0:
		d.registerHash = uint64(registerHash)
	case sinceCheck == comparedIterationCount:
		d.checkIteration *= 2
	}
	return false
}

// RegisterHash is a hash of a wave's state. Hashes are only compared for equality, so the random seed affects no result.
type RegisterHash uint64

var registerHashSeed = maphash.MakeSeed()

// AddWord adds a scalar or a mask to the hash.
func (h *RegisterHash) AddWord(word uint64) {
	*h = (*h ^ *h>>29 ^ RegisterHash(word)) * 0x9e3779b97f4a7c15
}

// AddLanes adds a vector register to the hash.
func (h *RegisterHash) AddLanes(values *sim.Lanes) {
	h.AddWord(maphash.Comparable(registerHashSeed, *values))
}
