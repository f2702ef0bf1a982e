package mir

import (
	"slices"

	"github.com/shaderbench/shaderbench/internal/reuse"
)

// When a file is too fragmented for a tuple, coloring splits live ranges: it moves live values to other registers.
// It moves a value only if the move dominates all its later uses, so no edge needs fix-up copies.

// relocation moves a value to another register at some position in the code.
type relocation struct {
	value                     Value
	sourceReg, destinationReg Reg
	block                     BlockID
	insertIndex               int32 // the instruction that the move precedes; none to restore the old register with no move
}

// canRelocate reports whether live value v can move before the current instruction.
func (c *colorer) canRelocate(v Value) bool {
	liveRange := &c.liveRanges[v]
	switch {
	case liveRange.defPosition == c.position || c.function.Instrs[c.position].Flags&(Prologue|Epilogue|Branch) != 0:
		return false
	case c.function.Values[v].Flags&WholeWave == 0 && c.hasMaskChangeInBody && (liveRange.defPosition <= c.lastMaskWrite || c.function.Values[v].Flags&NoSpill != 0):
		return false // the move might run on other lanes than the definition did
	}
	return c.canRelocatePermanently(v) || c.liveness.isKilledInBlock(c.function, c.cfg, v, c.currentBlock)
}

// canRelocatePermanently reports whether the current instruction dominates every later use of v.
func (c *colorer) canRelocatePermanently(v Value) bool {
	return c.liveness.values[v].defBlock == c.currentBlock || !c.cfg.blocks[c.currentBlock].isNested
}

// evictForTuple frees a register for v and returns its first unit, or none.
func (c *colorer) evictForTuple(v Value) int {
	const maxAttempts = 8
	info := &c.function.Values[v]
	if info.File >= MaxFileCount || c.function.Instrs[c.position].Op == OpPhi {
		return noIndex
	}
	c.valuesAssignedInBlock = slices.DeleteFunc(c.valuesAssignedInBlock, func(value Value) bool { return !c.liveRanges[value].isAssigned })
	c.rankEvictionCandidates(v)
	for _, gap := range c.evictionCandidates[:min(len(c.evictionCandidates), maxAttempts)] {
		if c.evictRange(info.Class, int(gap.firstUnit)) {
			return int(gap.firstUnit)
		}
	}
	return noIndex
}

type evictionCandidate struct{ firstUnit, cost int32 }

// rankEvictionCandidates lists the possible registers for v, in order of eviction cost.
func (c *colorer) rankEvictionCandidates(v Value) {
	const infiniteCost = 1 << 16
	class := c.function.Values[v].Class
	b := &c.fileStates[class.File]
	c.evictionCosts = reuse.ResizeZeroed(c.evictionCosts, len(b.bitmapWords)*64)
	for _, value := range c.valuesAssignedInBlock {
		if other := c.function.Values[value].Class; other.File == class.File {
			cost := int32(other.Size)
			if !c.canRelocate(value) {
				cost = infiniteCost
			}
			for unit := range int(other.Size) {
				c.evictionCosts[int(c.regs[value])+unit] += cost
			}
		}
	}
	c.evictionCandidates = c.evictionCandidates[:0]
	for at := 0; at+int(class.Size) <= b.unitLimit; at += c.function.computeAlignment(class) {
		cost := int32(0)
		for unit := at; unit < at+int(class.Size); unit++ {
			cost += c.evictionCosts[unit]
		}
		if cost < infiniteCost && c.canAssignShared(v, at) {
			c.evictionCandidates = append(c.evictionCandidates, evictionCandidate{int32(at), cost})
		}
	}
	slices.SortStableFunc(c.evictionCandidates, func(a, b evictionCandidate) int { return int(a.cost - b.cost) })
}

// evictRange relocates every value in the register of class that starts at unit at. On failure it changes nothing.
func (c *colorer) evictRange(class Class, at int) bool {
	b, first, end := &c.fileStates[class.File], len(c.relocations), at+int(class.Size)
	for _, v := range c.valuesAssignedInBlock {
		other := &c.function.Values[v]
		if from := int(c.regs[v]); other.File == class.File && from < end && at < from+int(other.Size) {
			c.relocations = append(c.relocations, relocation{v, Reg(from), NoReg, c.currentBlock, c.position})
		}
	}
	moves := c.relocations[first:]
	slices.SortStableFunc(moves, func(a, b relocation) int {
		return int(c.function.Values[b.value].Size) - int(c.function.Values[a.value].Size)
	})
	interferingUses := c.interferingUses
	c.interferingUses = c.collectUsesInFile(class.File) // the instruction has not yet read the uses that it kills
	placed := 0
	for ; placed < len(moves); placed++ {
		other := &c.function.Values[moves[placed].value]
		r := c.liveRanges[moves[placed].value].allocRequest
		to := c.findFreeRegister(b, &r, int(other.MinRegister), min(at, c.computeUpperBound(b, moves[placed].value)))
		if to == noIndex {
			to = c.findFreeRegister(b, &r, max(end, int(other.MinRegister)), c.computeUpperBound(b, moves[placed].value))
		}
		if to == noIndex {
			break
		}
		moves[placed].destinationReg = Reg(to)
		b.markUnitsLive(&r, to)
	}
	c.interferingUses = interferingUses
	for _, m := range moves[:placed] {
		other, left := c.function.Values[m.value].Class, m.destinationReg
		if placed == len(moves) {
			c.regs[m.value], left, b.usedUnitCount = m.destinationReg, m.sourceReg, max(b.usedUnitCount, int(m.destinationReg)+int(other.Size))
		}
		b.releaseUnits(&c.liveRanges[m.value].allocRequest, int(left), c.canReleaseReservations)
	}
	if placed < len(moves) {
		c.relocations = c.relocations[:first]
	}
	return placed == len(moves)
}

func (c *colorer) collectUsesInFile(file FileID) []Operand {
	c.usesInFile = c.usesInFile[:0]
	for _, o := range c.function.Uses(&c.function.Instrs[c.position]) {
		if o.IsValue() && c.function.Values[o.Value].File == file {
			c.usesInFile = append(c.usesInFile, o)
		}
	}
	return c.usesInFile
}

// undoLocalRelocations undoes, at the end of a block, its relocations of values that it kills. Other paths still
// have those values in their old registers.
func (c *colorer) undoLocalRelocations(first int) {
	for i := len(c.relocations) - 1; i >= first; i-- {
		if m := c.relocations[i]; !c.canRelocatePermanently(m.value) {
			c.relocations = append(c.relocations, relocation{m.value, m.destinationReg, m.sourceReg, m.block, noIndex})
			c.regs[m.value] = m.sourceReg
		}
	}
}

// restoreInitialRegisters leaves each value in its first register, for lowering to replay the moves.
func (c *colorer) restoreInitialRegisters() {
	for _, m := range slices.Backward(c.relocations) {
		c.regs[m.value] = m.sourceReg
	}
}

// emitRelocations replays the relocations of block b that come before an instruction.
func (l *copyLowerer) emitRelocations(b BlockID, before int32) {
	for ; len(l.relocations) > 0 && l.relocations[0].block == b && l.relocations[0].insertIndex == before; l.relocations = l.relocations[1:] {
		m := l.relocations[0]
		if l.regs[m.value] = m.destinationReg; before != noIndex {
			l.addMoves(m.value, m.destinationReg, newPhysicalOperand(m.value, m.sourceReg, l.function.Values[m.value].Size))
			l.emitParallelCopy()
		}
	}
}
