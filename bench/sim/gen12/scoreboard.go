package gen12

import (
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/shaderbench/shaderbench/bench/sim"
	isa "github.com/shaderbench/shaderbench/compiler/isa/gen12"
)

// pipelineDepth is how many in-order instructions may be unfinished. Older ones need no annotation.
const pipelineDepth = 10

// footprint is a set of bytes in consecutive registers. Registers after the first two are accessed entirely.
type footprint struct {
	firstRegisterIndex, registerCount uint8
	byteMask                          uint64
}

func newRegisterFootprint(first, count int) footprint {
	if count == 0 {
		return footprint{}
	}
	return footprint{uint8(first), uint8(count), math.MaxUint64}
}

func (f footprint) extractByteMask(register uint8) uint32 {
	if register == f.firstRegisterIndex {
		return uint32(f.byteMask)
	}
	return uint32(f.byteMask >> 32)
}

// findOverlap returns a register in which two footprints overlap.
func (f footprint) findOverlap(g footprint) (register uint8, found bool) {
	for r := max(f.firstRegisterIndex, g.firstRegisterIndex); r < min(f.firstRegisterIndex+f.registerCount, g.firstRegisterIndex+g.registerCount); r++ {
		if f.extractByteMask(r)&g.extractByteMask(r) != 0 {
			return r, true
		}
	}
	return 0, false
}

// registerAccess holds the registers that one instruction reads and writes. address is a0, for indirect operands.
type registerAccess struct {
	readFootprints   [3]footprint
	addressFootprint footprint
	writeFootprint   footprint
	// readSet and writeSet have a bit for each register, modulo 64, for a fast disjointness test.
	readSet, writeSet uint64
}

func (f footprint) computeRegisterSet() uint64 {
	return bits.RotateLeft64(1<<f.registerCount-1, int(f.firstRegisterIndex))
}

// computeRegisterSets derives readSet and writeSet from the footprints.
func (a *registerAccess) computeRegisterSets() {
	a.readSet, a.writeSet = a.readFootprints[0].computeRegisterSet()|a.readFootprints[1].computeRegisterSet()|a.readFootprints[2].computeRegisterSet()|a.addressFootprint.computeRegisterSet(), a.writeFootprint.computeRegisterSet()
}

// scoreboard holds the accesses that are still pending, as IDs in scoreboardChecker.accesses.
type scoreboard struct {
	// inOrderAccessIDs starts with the most recent instruction.
	inOrderAccessIDs                            [pipelineDepth]int32
	pendingReadAccessIDs, pendingWriteAccessIDs [isa.TokenCount]int32
	// pendingTokenMask has a bit for each token with a pending read or write.
	pendingTokenMask uint32
}

// scoreboardChecker checks SWSB annotations. A block's result depends only on the scoreboard at its entry, and few
// distinct scoreboards occur, so scoreboards are interned and transitions are memoized.
type scoreboardChecker struct {
	accesses    internTable[registerAccess]
	scoreboards internTable[scoreboard]
	transitions map[transitionKey]int32
}

// transitionKey identifies a block and its entry scoreboard. dynamicAccessID is set if the block is an
// instruction whose registers are known only at run time.
type transitionKey struct{ scoreboardID, blockIndex, dynamicAccessID int32 }

// noChannelsFlag marks the dynamicAccessID of a block that runs with no channel enabled. Only its NoMask instructions access registers.
const noChannelsFlag = 1 << 30

// internTable assigns equal values the same ID. The zero value has ID 0.
type internTable[T comparable] struct {
	values []T
	ids    map[T]int32
}

func (n *internTable[T]) reset() {
	var zero T
	n.ids = resetMap(n.ids)
	n.values, n.ids[zero] = append(n.values[:0], zero), 0
}

// resetMap reuses a map unless it has grown large, as clearing would then stay slow.
func resetMap[K comparable](m map[K]int32) map[K]int32 {
	const large = 256
	if m == nil || len(m) > large {
		return map[K]int32{}
	}
	clear(m)
	return m
}

func (c *scoreboardChecker) reset(instructions int) {
	c.transitions = resetMap(c.transitions)
	c.accesses.reset()
	c.accesses.values = slices.Grow(c.accesses.values, instructions)
	c.scoreboards.reset()
}

func (n *internTable[T]) intern(value T) int32 {
	id, known := n.ids[value]
	if !known {
		id = int32(len(n.values))
		n.values, n.ids[value] = append(n.values, value), id
	}
	return id
}

// add assigns a new ID without interning the value.
func (n *internTable[T]) add(value T) int32 {
	n.values = append(n.values, value)
	return int32(len(n.values) - 1)
}

// newAccess gives an instruction an empty access to fill in.
func (c *scoreboardChecker) newAccess(in *instruction) *registerAccess {
	in.accessID = c.accesses.add(registerAccess{})
	return &c.accesses.values[in.accessID]
}

// maxCachedTransitions bounds the checker's memory.
const maxCachedTransitions = 1 << 16

// checkScoreboard checks a block, and advances the thread's scoreboard to the block's exit.
func (e *Executor) checkScoreboard(t *thread, b *basicBlock, dynamicAccessID int32) *sim.Fault {
	c := &e.scoreboardChecker
	if len(c.transitions)+len(c.scoreboards.values) >= maxCachedTransitions+2*len(e.blocks) {
		e.flushScoreboardCache()
	}
	// A transition enters the map only when it is evicted from the block's cache.
	cached, next, known := &b.transitionCache[t.scoreboardID%transitionCacheSize], int32(0), false
	if cached.entryScoreboardKey != 0 {
		next, known = c.transitions[transitionKey{t.scoreboardID, b.index, dynamicAccessID}]
		c.transitions[transitionKey{cached.entryScoreboardKey - 1, b.index, cached.dynamicAccessID}] = cached.exitScoreboardID
	}
	if !known {
		state := c.scoreboards.values[t.scoreboardID]
		for i := range b.instructions {
			in, id := &b.instructions[i], dynamicAccessID&^noChannelsFlag
			if dynamicAccessID&noChannelsFlag != 0 && !in.NoMask {
				id = 0
			} else if !in.hasDynamicAccess {
				id = in.accessID
			}
			if violation := c.applyInstruction(&state, in, id); violation != "" {
				return in.faultf(sim.MissingWait, "%s", violation)
			}
		}
		// Interning is worthwhile only where control flow diverges or merges.
		if b.jumpTarget != nil || b.fallthroughBlock == nil || b.fallthroughBlock.isBranchTarget || b.instructions[0].hasDynamicAccess {
			next = c.scoreboards.intern(state)
		} else {
			next = c.scoreboards.add(state)
		}
	}
	*cached, t.scoreboardID = cachedTransition{t.scoreboardID + 1, next, dynamicAccessID}, next
	return nil
}

// retireInOrderAccesses returns the ID of a scoreboard that has only the pending out-of-order accesses of another.
func (c *scoreboardChecker) retireInOrderAccesses(scoreboardID int32) int32 {
	state := c.scoreboards.values[scoreboardID]
	clear(state.inOrderAccessIDs[:])
	return c.scoreboards.intern(state)
}

func (e *Executor) flushScoreboardCache() {
	c := &e.scoreboardChecker
	old := c.scoreboards.values
	c.scoreboards = internTable[scoreboard]{}
	c.scoreboards.reset()
	clear(c.transitions)
	for _, t := range e.threads {
		t.scoreboardID = c.scoreboards.intern(old[t.scoreboardID])
	}
	for i := range e.blocks {
		clear(e.blocks[i].transitionCache[:])
	}
}

// applyInstruction applies one instruction's waits, and then checks and records its access.
func (c *scoreboardChecker) applyInstruction(s *scoreboard, in *instruction, id int32) (violation string) {
	if distance := in.SWSB.Distance; distance != 0 {
		clear(s.inOrderAccessIDs[distance-1:])
	}
	for rest := uint32(in.sourceWaitMask|in.destinationWaitMask) & s.pendingTokenMask; rest != 0; rest &= rest - 1 {
		token := bits.TrailingZeros32(rest)
		if s.pendingReadAccessIDs[token] = 0; in.destinationWaitMask>>token&1 != 0 || s.pendingWriteAccessIDs[token] == 0 {
			s.pendingWriteAccessIDs[token], s.pendingTokenMask = 0, s.pendingTokenMask&^(1<<token)
		}
	}
	if in.Op == isa.Sync {
		return ""
	}
	current := &c.accesses.values[id]
	if violation := c.findConflict(s, current, in.IsOutOfOrder()); violation != "" {
		return violation
	}
	switch {
	case !in.IsOutOfOrder():
		copy(s.inOrderAccessIDs[1:], s.inOrderAccessIDs[:])
		s.inOrderAccessIDs[0] = id
	case in.SWSB.Mode == isa.TokenSet:
		s.pendingReadAccessIDs[in.SWSB.Token], s.pendingTokenMask = id, s.pendingTokenMask|1<<in.SWSB.Token
		if current.writeFootprint.registerCount != 0 {
			s.pendingWriteAccessIDs[in.SWSB.Token] = id
		}
	case !in.EOT:
		return "an out-of-order instruction does not allocate a token"
	}
	return ""
}

// decodeTokenWaits returns the tokens whose owners must have read their sources or written their results.
// Allocating a token waits for its previous owner.
func decodeTokenWaits(in *isa.Inst) (read, written uint16) {
	switch in.SWSB.Mode {
	case isa.TokenSrc:
		read = 1 << in.SWSB.Token
	case isa.TokenDst, isa.TokenSet:
		written = 1 << in.SWSB.Token
	}
	listed := uint16(math.MaxUint16)
	if in.Src[0].File == isa.Imm {
		listed = uint16(in.Src[0].Imm)
	}
	switch {
	case in.Op == isa.Sync && in.Function == isa.SyncAllRead:
		read |= listed
	case in.Op == isa.Sync && in.Function == isa.SyncAllWrite:
		written |= listed
	}
	return read, written
}

// findConflict describes a pending access that current must wait for. Writes between in-order instructions never conflict.
func (c *scoreboardChecker) findConflict(s *scoreboard, current *registerAccess, outOfOrder bool) string {
	for age, id := range s.inOrderAccessIDs {
		old := &c.accesses.values[id]
		if id == 0 || !outOfOrder && old.writeSet&current.readSet == 0 {
			continue
		}
		r, found := findAnyOverlap(old.writeFootprint, current.readFootprints[0], current.readFootprints[1], current.readFootprints[2], current.addressFootprint)
		if !found && outOfOrder {
			r, found = findAnyOverlap(current.writeFootprint, old.readFootprints[0], old.readFootprints[1], old.readFootprints[2], old.writeFootprint)
		}
		if found {
			return fmt.Sprintf("%s needs @%d", formatRegister(r), min(age+1, isa.MaxRegisterDistance))
		}
	}
	for rest := s.pendingTokenMask; rest != 0; rest &= rest - 1 {
		token := bits.TrailingZeros32(rest)
		if id := s.pendingWriteAccessIDs[token]; c.accesses.values[id].writeSet&(current.readSet|current.writeSet) != 0 {
			if r, found := findAnyOverlap(c.accesses.values[id].writeFootprint, current.readFootprints[0], current.readFootprints[1], current.readFootprints[2], current.writeFootprint); found {
				return fmt.Sprintf("%s needs $%d.dst", formatRegister(r), token)
			}
		}
		if id := s.pendingReadAccessIDs[token]; c.accesses.values[id].readSet&current.writeSet != 0 {
			if r, found := findAnyOverlap(current.writeFootprint, c.accesses.values[id].readFootprints[:]...); found {
				return fmt.Sprintf("%s needs $%d.src", formatRegister(r), token)
			}
		}
	}
	return ""
}

func findAnyOverlap(f footprint, others ...footprint) (register uint8, found bool) {
	for _, other := range others {
		if register, found = f.findOverlap(other); found {
			break
		}
	}
	return register, found
}

func formatRegister(register uint8) string {
	if register == addressRegister {
		return "a0"
	}
	return fmt.Sprint("r", register)
}
