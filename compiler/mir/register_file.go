package mir

import (
	"math/bits"

	"github.com/shaderbench/shaderbench/internal/reuse"
)

// registerFileState is the state of one file during coloring.
//
// Lane values in opposite arms of an if may share a register, because their lanes are disjoint. A whole-wave value
// writes every lane, so within one outermost divergent arm or loop, the first kind of value that uses a unit
// reserves it. A lane value that is local to one block is never live in an inactive lane, and reserves nothing.
type registerFileState struct {
	bitmapWords []unitBitmaps
	shareCounts []int32 // for each unit, the live values beyond the first; copies share their source's units

	unitLimit       int // units that may be allocated
	occupancyLimit  int // units that cost no occupancy
	laneSearchStart int // the first units are left for whole-wave values if possible
	// tupleReserveUnitCount is the size of a tuple that did not fit. Smaller values that are live across blocks may be
	// impossible to relocate, so they avoid this many units at the top.
	tupleReserveUnitCount int
	roundRobinCursor      int // where the next round-robin search starts
	usedUnitCount         int
	isRoundRobin          bool
}

// unitBitmaps holds the state of 64 units, one bit each.
type unitBitmaps struct {
	liveMasks           [2]uint64 // by kind: holds a live value
	reservedMasks       [2]uint64 // by kind: is live, or has been in this region
	edgeReservationMask uint64    // reserved by a whole-wave value at the end of an earlier block
	sharedMask          uint64    // its shareCounts entry is not zero
	hintedMask          uint64    // the hint of an affinity set, or an avoided tuple
}

func (b *registerFileState) reset(units int) {
	b.clearLiveValues()
	*b = registerFileState{bitmapWords: reuse.ResizeZeroed(b.bitmapWords, (units+63)/64), shareCounts: b.shareCounts, unitLimit: units, occupancyLimit: units}
	if len(b.shareCounts) < units {
		b.shareCounts = make([]int32, units)
	}
}

// reserveUnits makes the first units unavailable to every value that reserves its units.
func (b *registerFileState) reserveUnits(units int) {
	for b.usedUnitCount < units {
		mask, next := splitAtWordBoundary(b.usedUnitCount, units)
		b.bitmapWords[b.usedUnitCount>>6].reservedMasks, b.usedUnitCount = [2]uint64{mask, mask}, next
	}
}

// clearLiveValues marks every unit as not live. Reservations remain.
func (b *registerFileState) clearLiveValues() {
	for i := range b.bitmapWords {
		w := &b.bitmapWords[i]
		for w.liveMasks = [2]uint64{}; w.sharedMask != 0; w.sharedMask &= w.sharedMask - 1 {
			b.shareCounts[i*64+bits.TrailingZeros64(w.sharedMask)] = 0
		}
	}
}

// leaveRegion releases the reservations on all free units.
func (b *registerFileState) leaveRegion(outermost bool) {
	for i := range b.bitmapWords {
		w := &b.bitmapWords[i]
		if w.reservedMasks = w.liveMasks; outermost {
			w.edgeReservationMask = 0
		}
	}
}

// releaseWholeWaveReservations releases the reservations of dead whole-wave values, except against phis.
func (b *registerFileState) releaseWholeWaveReservations() {
	for i := range b.bitmapWords {
		w := &b.bitmapWords[i]
		w.edgeReservationMask, w.reservedMasks[1] = w.edgeReservationMask|w.reservedMasks[1], w.liveMasks[1]
	}
}

// recordEdgeReservations records the whole-wave values that the copies for lane phis must not overwrite.
func (b *registerFileState) recordEdgeReservations() {
	for i := range b.bitmapWords {
		b.bitmapWords[i].edgeReservationMask |= b.bitmapWords[i].reservedMasks[1]
	}
}

// applyEdgeReservations makes the units from recordEdgeReservations unavailable to lane phis.
func (b *registerFileState) applyEdgeReservations() {
	for i := range b.bitmapWords {
		b.bitmapWords[i].reservedMasks[1] |= b.bitmapWords[i].edgeReservationMask
	}
}

// splitAtWordBoundary returns the part of the units [at, end) that lies in one word,
// and where the rest begins.
func splitAtWordBoundary(at, end int) (mask uint64, next int) {
	next = min(end, at|63+1)
	return ^uint64(0) >> (uint(64-(next-at)) & 63) << (uint(at) & 63), next
}

func (b *registerFileState) markUnitsLive(r *allocRequest, at int) {
	w, mask, kind := &b.bitmapWords[at>>6], computeUnitMask(at, r.size), r.cfgIndex&1
	if at&63+int(r.size) > 64 || w.liveMasks[kind]&mask != 0 {
		b.markUnitsLiveSlowPath(r, at)
		return
	}
	w.liveMasks[kind] |= mask
	w.reservedMasks[kind] |= mask & uint64(r.reservationMask)
}

// markUnitsLiveSlowPath is markUnitsLive for units that may already be live, or span several words.
func (b *registerFileState) markUnitsLiveSlowPath(r *allocRequest, at int) {
	kind := r.cfgIndex
	for end := at + int(r.size); at < end; {
		mask, next := splitAtWordBoundary(at, end)
		w := &b.bitmapWords[at>>6]
		for both := w.liveMasks[kind&1] & mask; both != 0; both &= both - 1 {
			b.shareCounts[at&^63+bits.TrailingZeros64(both)]++
			w.sharedMask |= both
		}
		w.liveMasks[kind&1] |= mask
		w.reservedMasks[kind&1] |= mask & uint64(r.reservationMask)
		at = next
	}
}

// computeUnitMask returns the bits of size units from at, if they lie in one word.
func computeUnitMask(at int, size uint8) uint64 { return ^uint64(0) >> (-size & 63) << (at & 63) }

func (b *registerFileState) releaseUnits(r *allocRequest, at int, releaseReservation bool) {
	kind := r.cfgIndex
	for end := at + int(r.size); at < end; {
		mask, next := splitAtWordBoundary(at, end)
		w := &b.bitmapWords[at>>6]
		both := w.sharedMask & mask
		mask &^= both
		for ; both != 0; both &= both - 1 {
			unit := at&^63 + bits.TrailingZeros64(both)
			if b.shareCounts[unit]--; b.shareCounts[unit] == 0 {
				w.sharedMask &^= both & -both
			}
		}
		w.releaseMask(kind, mask, releaseReservation)
		at = next
	}
}

func (w *unitBitmaps) releaseMask(kind uint8, mask uint64, releaseReservation bool) {
	if w.liveMasks[kind&1] &^= mask; releaseReservation {
		w.reservedMasks[kind&1] &^= mask
	}
}

// setHintedUnits sets or clears the hinted bits of the units [at, at+size).
func (b *registerFileState) setHintedUnits(at, size int, requested bool) {
	for end := min(at+size, len(b.bitmapWords)*64); at < end; {
		mask, next := splitAtWordBoundary(at, end)
		if requested {
			b.bitmapWords[at>>6].hintedMask |= mask
		} else {
			b.bitmapWords[at>>6].hintedMask &^= mask
		}
		at = next
	}
}

// allocRequest describes the register to search for.
type allocRequest struct {
	size, alignment, cfgIndex uint8
	file                      FileID
	reservationMask           int8 // all ones to reserve the units for its kind
	avoidHintedMask           int8 // all ones to avoid hinted units
}

func (w *unitBitmaps) computeBlockedMask(r *allocRequest) uint64 {
	return w.liveMasks[0] | w.liveMasks[1] | w.reservedMasks[^r.cfgIndex&1]&uint64(r.reservationMask) | w.hintedMask&uint64(r.avoidHintedMask)
}

// isFree reports whether the units that start at unit at satisfy r.
func (b *registerFileState) isFree(r *allocRequest, at int) bool {
	for end := at + int(r.size); at < end; {
		mask, next := splitAtWordBoundary(at, end)
		if b.bitmapWords[at>>6].computeBlockedMask(r)&mask != 0 {
			return false
		}
		at = next
	}
	return true
}

// canReserveUnits reports whether the other kind of value has no reservation on the units from at.
func (b *registerFileState) canReserveUnits(r *allocRequest, at int) bool {
	for end := at + int(r.size); at < end; {
		mask, next := splitAtWordBoundary(at, end)
		if b.bitmapWords[at>>6].reservedMasks[^r.cfgIndex&1]&uint64(r.reservationMask)&mask != 0 {
			return false
		}
		at = next
	}
	return true
}

// alignmentMasks[n] has the bits whose position is a multiple of 1<<n.
var alignmentMasks = [8]uint64{
	^uint64(0), 0x5555555555555555, 0x1111111111111111, 0x0101010101010101, 0x0001000100010001, 0x0000000100000001, 1, 1,
}

// findFreeUnits returns the lowest start of a free register within the units [from, end), or none.
func (b *registerFileState) findFreeUnits(r *allocRequest, from, end int) int {
	aligned := alignmentMasks[bits.TrailingZeros(uint(r.alignment))&7]
	for ; from+int(r.size) <= end; from = from | 63 + 1 {
		starts := ^b.bitmapWords[from>>6].computeBlockedMask(r) & aligned & (^uint64(0) << (uint(from) & 63))
		for ; starts != 0; starts &= starts - 1 {
			at := from&^63 + bits.TrailingZeros64(starts)
			if at+int(r.size) > end {
				return noIndex
			}
			if r.size == 1 || b.isFree(r, at) {
				return at
			}
		}
	}
	return noIndex
}
