package mir

import "github.com/shaderbench/shaderbench/internal/reuse"

// This file chooses a register for one value.

// initLiveRanges computes the allocation request of each value, and gives it an affinity set of its own.
func (c *colorer) initLiveRanges() {
	values := c.function.Values
	c.liveRanges, c.affinities = reuse.ResizeZeroed(c.liveRanges, len(values)), reuse.ResizeZeroed(c.affinities, len(values))
	liveRanges, sets, states := c.liveRanges[:len(values)], c.affinities[:len(values)], c.liveness.values[:len(values)]
	c.kindMasks, liveRanges[0].file = [fileAndSpillAreaCount]CFGMask{}, fileAndSpillAreaCount
	for v := 1; v < len(values); v++ {
		info, r, set := &values[v], &liveRanges[v], &sets[v]
		alignment, isLiveAcrossBlocks := uint8(c.function.computeAlignment(info.Class)), states[v].isLiveAcrossBlocks()
		r.size, r.alignment, r.cfgIndex, r.file, r.hasHint = info.Size, alignment, uint8(info.getCFGIndex()), info.File, info.Hint != NoReg
		if r.cfgIndex != 0 || info.File >= MaxFileCount || isLiveAcrossBlocks {
			r.reservationMask = -1
		}
		c.kindMasks[info.File] |= CFGMask(1 + r.cfgIndex)
		set.unassignedCount, set.isLiveAcrossBlocks, set.size, set.alignment = 1, isLiveAcrossBlocks, info.Size, alignment
		set.minRegister, set.registerHints[0], set.registerHints[1] = info.MinRegister, NoReg, NoReg
	}
}

// tryAllocateUnconstrained is a fast path of allocateValue, for a value that has no hint, no other member in its affinity
// set and no interfering use, and that fits without lowering the occupancy.
func (c *colorer) tryAllocateUnconstrained(v Value) bool {
	r, set := &c.liveRanges[v], &c.affinities[v]
	b := &c.fileStates[r.file]
	if set.parent != 0 || set.unassignedCount != 1 || set.registerHints[0] != NoReg || set.size != r.size || r.hasHint || b.isRoundRobin || b.tupleReserveUnitCount != 0 {
		return false
	}
	from := int(set.minRegister)
	if r.cfgIndex == 0 {
		from = max(from, b.laneSearchStart)
	}
	request := r.allocRequest
	request.avoidHintedMask = -1
	at := b.findFreeUnits(&request, from, b.occupancyLimit)
	if at != noIndex {
		c.occupyRegister(v, at)
	}
	return at != noIndex
}

// isRegisterAllowed reports whether v's constraints permit the register that starts at unit at, ignoring live values.
func (c *colorer) isRegisterAllowed(v Value, at int) bool {
	info := &c.function.Values[v]
	b, size := &c.fileStates[info.File], int(info.Size)
	if at < int(info.MinRegister) || at&int(c.liveRanges[v].alignment-1) != 0 {
		return false
	}
	if at+size > c.computeUpperBound(b, v) && (at != int(info.Hint) || !c.function.Target.isHintOnly(info.File, at)) {
		return false
	}
	return c.findInterference(at, size) == noIndex
}

// computeUpperBound returns the end of the units that v may take.
func (c *colorer) computeUpperBound(b *registerFileState, v Value) int {
	if info := &c.function.Values[v]; info.MinRegister != 0 && c.function.Target.isHintOnly(info.File, int(info.MinRegister)) {
		return c.function.Target.Files[info.File].UnitCount
	}
	if 2*int(c.liveRanges[v].size) < b.tupleReserveUnitCount && c.liveness.values[v].isLiveAcrossBlocks() {
		return (b.unitLimit - b.tupleReserveUnitCount) &^ 3
	}
	return b.unitLimit
}

// findInterference returns the end of an interfering use that overlaps the units [at, at+size), or none.
func (c *colorer) findInterference(at, size int) int {
	for _, o := range c.interferingUses {
		start := int(c.regs[o.Value]) + int(o.Offset)
		if end := start + int(o.Size); at < end && start < at+size {
			return end
		}
	}
	return noIndex
}

// canAssign reports whether the register at unit at is allowed for v and free.
func (c *colorer) canAssign(v Value, at int) bool {
	if at < 0 || !c.isRegisterAllowed(v, at) {
		return false
	}
	r := &c.liveRanges[v].allocRequest
	return c.fileStates[r.file].isFree(r, at)
}

// canAssignShared is like canAssign, but ignores live values, since v shares its register with them.
func (c *colorer) canAssignShared(v Value, at int) bool {
	r := &c.liveRanges[v].allocRequest
	return c.isRegisterAllowed(v, at) && c.fileStates[r.file].canReserveUnits(r, at)
}

func (c *colorer) allocateValue(v Value) { c.allocateWithPreference(v, noIndex) }

// allocateWithPreference tries v's hint, the hints of its affinity set and preferred, and then searches the file.
func (c *colorer) allocateWithPreference(v Value, preferred int) {
	info := &c.function.Values[v]
	if info.Hint != NoReg && c.canAssign(v, int(info.Hint)) {
		c.assignRegister(v, int(info.Hint))
		return
	}
	root, offset := c.affinities.findRoot(v)
	w := &c.affinities[root]
	for _, hint := range w.registerHints {
		if hint != NoReg && c.canAssign(v, int(hint)+offset) {
			c.assignRegister(v, int(hint)+offset)
			return
		}
	}
	if preferred != noIndex && c.canAssign(v, preferred) {
		c.assignRegister(v, preferred)
		return
	}
	b := &c.fileStates[info.File]
	r, limit := c.liveRanges[v].allocRequest, c.computeUpperBound(b, v)
	occupancyLimit := min(b.occupancyLimit, limit)
	if r.size, r.alignment, r.avoidHintedMask = w.size, w.alignment, -1; w.isLiveAcrossBlocks {
		r.reservationMask = -1
	}
	if w.unassignedCount > 1 || r.size == info.Size {
		if at := c.searchRegisterFile(b, &r, int(w.minRegister), occupancyLimit); at != noIndex {
			c.assignRegister(v, at+offset)
			return
		}
	}
	r = c.liveRanges[v].allocRequest
	r.avoidHintedMask = -1
	at := c.searchRegisterFile(b, &r, int(info.MinRegister), occupancyLimit)
	if at == noIndex {
		if c.function.Instrs[c.position].Op != OpPhi {
			c.releaseWholeWaveReservations()
		}
		r.avoidHintedMask = 0
		at = c.searchRegisterFile(b, &r, int(info.MinRegister), limit)
	}
	if at == noIndex && !b.isRoundRobin {
		at = c.evictForTuple(v)
	}
	if at == noIndex {
		c.failedFile, c.failedValueSize, c.failedMinRegister = int(info.File), int(info.Size), int(info.MinRegister)
		return
	}
	c.assignRegister(v, at)
}

// searchRegisterFile returns the first unit of a free register within the units [from, end), or none.
func (c *colorer) searchRegisterFile(b *registerFileState, r *allocRequest, from, end int) int {
	if r.cfgIndex != 0 {
		return c.findFreeRegister(b, r, from, end)
	}
	for _, start := range [...]int{b.roundRobinCursor, b.laneSearchStart} {
		if start <= from {
			continue
		}
		if at := c.findFreeRegister(b, r, start, end); at != noIndex {
			b.advanceCursor(at + int(r.size))
			return at
		}
	}
	at := c.findFreeRegister(b, r, from, end)
	b.advanceCursor(at + int(r.size))
	return at
}

func (b *registerFileState) advanceCursor(to int) {
	if b.isRoundRobin {
		b.roundRobinCursor = to
	}
}

func (c *colorer) findFreeRegister(b *registerFileState, r *allocRequest, from, end int) int {
	for {
		at := b.findFreeUnits(r, from, end)
		if at == noIndex {
			return noIndex
		}
		if from = c.findInterference(at, int(r.size)); from == noIndex {
			return at
		}
	}
}

// occupyRegister gives v its register.
func (c *colorer) occupyRegister(v Value, at int) {
	liveRange := &c.liveRanges[v]
	b := &c.fileStates[liveRange.file]
	c.regs[v], liveRange.defPosition, liveRange.isAssigned, c.valuesAssignedInBlock = Reg(at), c.position, true, append(c.valuesAssignedInBlock, v)
	b.markUnitsLive(&liveRange.allocRequest, at)
	if end := at + int(liveRange.size); end > b.usedUnitCount && !c.function.Target.isHintOnly(liveRange.file, at) {
		b.usedUnitCount = end
	}
}

// assignRegister gives v its register and updates the hints of its affinity set.
func (c *colorer) assignRegister(v Value, at int) {
	c.occupyRegister(v, at)
	root, offset := c.affinities.findRoot(v)
	b, w := &c.fileStates[c.liveRanges[v].file], &c.affinities[root]
	w.unassignedCount--
	switch base := at - offset; {
	case w.unassignedCount == 0:
		if w.registerHints[0] != NoReg {
			c.setAffinityHints(b, w, NoReg, NoReg)
		}
	case base < int(w.minRegister) || base&int(w.alignment-1) != 0 || base+int(w.size) > b.unitLimit || Reg(base) == w.registerHints[0]:
	case w.registerHints[0] == NoReg:
		c.setAffinityHints(b, w, Reg(base), NoReg)
	default:
		c.setAffinityHints(b, w, w.registerHints[0], Reg(base))
	}
}

// preferLoopPhiRegister makes the register of loop phi v the first hint of its affinity set, since a copy to it
// would run in every iteration.
func (c *colorer) preferLoopPhiRegister(v Value) {
	root, offset := c.affinities.findRoot(v)
	w := &c.affinities[root]
	if base := int(c.regs[v]) - offset; w.unassignedCount > 0 && base >= 0 && Reg(base) != w.registerHints[0] {
		c.setAffinityHints(&c.fileStates[c.function.Values[v].File], w, Reg(base), w.registerHints[0])
	}
}

// setAffinityHints replaces the hints of w. Other values avoid the first hint while they can.
func (c *colorer) setAffinityHints(b *registerFileState, w *affinitySet, first, second Reg) {
	if first != w.registerHints[0] {
		if w.registerHints[0] != NoReg {
			b.setHintedUnits(int(w.registerHints[0]), int(w.size), false)
		}
		if first != NoReg {
			b.setHintedUnits(int(first), int(w.size), true)
		}
	}
	w.registerHints = [2]Reg{first, second}
}
