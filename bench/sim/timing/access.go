package timing

import (
	"math/bits"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/sim/lanes"
)

// Direction says what an access does to memory.
type Direction uint8

// The directions.
const (
	Load Direction = iota
	Store
	Atomic
)

var (
	accessEvents = [...]eventKind{Load: eventLoad, Store: eventStore, Atomic: eventAtomic}
	accessKinds  = [...]bench.AccessKind{Load: bench.LoadAccess, Store: bench.StoreAccess, Atomic: bench.AtomicAccess}
)

// LaneAccess is a memory access with an offset for each lane.
type LaneAccess struct {
	Direction Direction
	// LaneBytes is the size of each lane's access.
	LaneBytes int
	Offsets   *lanes.Array
	Mask      uint64
	// Pattern caches the analysis of the instruction's last offsets, unless Mask has one lane. It may be nil.
	Pattern *lanes.AccessPattern
}

// siteStatistics sums the executions of one instruction.
type siteStatistics struct {
	stallTicks, divergentCount                                      uint64
	accessCount, cycleCount, minCycleCount, lineCount, minByteCount uint64
	kind                                                            bench.AccessKind
	// portTicks is the instruction's use of the unit that serves lastEvent, and levelTicks its use of each shared level.
	lastEvent  eventKind
	portTicks  uint64
	levelTicks [maxSharedLevelCount]uint64
}

func (s *siteStatistics) addAccess(kind bench.AccessKind, cycleCount, minCycleCount, lineCount, byteCount int) {
	s.kind = kind
	s.accessCount++
	s.cycleCount += uint64(cycleCount)
	s.minCycleCount += uint64(minCycleCount)
	s.lineCount += uint64(lineCount)
	s.minByteCount += uint64(byteCount)
}

// Shared memory and L0 have bankCount banks of one word, and serve that many lanes at a time.
const bankCount = 32

// countBankCycles returns the cycles that the offsets take, given their bank conflicts. Lanes that read one word get a broadcast.
func countBankCycles(offsets *lanes.Array, origin uint32, mask uint64) int {
	return countConflictCycles(offsets, origin, mask, true)
}

// countAtomicCycles is countBankCycles for atomics, which serialize on one word too.
func countAtomicCycles(offsets *lanes.Array, origin uint32, mask uint64) int {
	return countConflictCycles(offsets, origin, mask, false)
}

func countConflictCycles(offsets *lanes.Array, origin uint32, mask uint64, canBroadcast bool) (total int) {
	for first := 0; mask != 0; first, mask = first+bankCount, mask>>bankCount {
		// The distinct words of each bank form a linked list of lanes, numbered from 1.
		var lengths, heads [bankCount]uint8
		var links [bankCount + 1]uint8
		var words [bankCount + 1]uint32
		var longest uint8
		for rest := uint32(mask); rest != 0; rest &= rest - 1 {
			lane := bits.TrailingZeros32(rest)
			word := (offsets[first+lane] - origin&^3) / 4
			bank := word % bankCount
			other := heads[bank]
			for canBroadcast && other != 0 && words[other] != word {
				other = links[other]
			}
			if !canBroadcast || other == 0 {
				words[lane+1], links[lane+1], heads[bank] = word, heads[bank], uint8(lane+1)
				lengths[bank]++
				longest = max(longest, lengths[bank])
			}
		}
		total += int(longest)
	}
	return total
}

func (a *LaneAccess) countConflictCycles(count func(*lanes.Array, uint32, uint64) int) int {
	if lanes.HasOneLane(a.Mask) {
		return 1
	} else if a.Pattern == nil {
		return count(a.Offsets, 0, a.Mask)
	}
	return a.Pattern.EstimateCost(a.Offsets, a.Mask, count)
}

// countActiveHalves returns the number of 32-lane halves with an active lane, and at least 1.
func countActiveHalves(mask uint64) int {
	if uint32(mask) != 0 && mask>>32 != 0 {
		return 2
	}
	return 1
}

func divideRoundingUp(dividend, divisor int) int {
	if dividend <= divisor {
		return min(dividend, 1)
	}
	return int(uint32(dividend+divisor-1) / uint32(divisor))
}

// AccessSharedMemory records an access to shared memory, which is repeated repeatCount times with the same pattern.
func (t *Trace) AccessSharedMemory(op Operation, a *LaneAccess, repeatCount int) {
	count := countBankCycles
	if a.Direction == Atomic {
		count = countAtomicCycles
	}
	minCycleCount := divideRoundingUp(a.LaneBytes, 4) * countActiveHalves(a.Mask)
	cycleCount := max(a.countConflictCycles(count), minCycleCount)
	t.appendEvent(eventShared, op, cycleCount*repeatCount)
	t.model.siteStatistics[op.InstructionIndex].addAccess(bench.SharedAccess, cycleCount*repeatCount, minCycleCount*repeatCount, 0, 0)
}

// countTransferCycles returns the cycles in which the L0 port moves wordCount words for each lane of mask.
func (m *Model) countTransferCycles(mask uint64, wordCount int) int {
	return divideRoundingUp(4*m.countPassLanes(mask)*wordCount, m.device.L0.BytesPerCycle)
}

// countPassLanes returns the lanes of the SIMD passes that have an active lane, and at least those of one pass.
func (m *Model) countPassLanes(mask uint64) (count int) {
	width := m.machine.LanesPerPass & 63
	for passMask := uint64(1)<<uint(width) - 1; mask != 0; mask >>= uint(width) {
		if mask&passMask != 0 {
			count += width
		}
	}
	return max(count, width)
}

// AccessBuffer records an access at offsets from a device address. Lanes at or past limit are out of range, and reach no cache.
func (t *Trace) AccessBuffer(op Operation, a *LaneAccess, address, limit uint64) {
	m, cycleCount := t.model, 0
	if a.Pattern != nil || m.machine.HasBankedL0 {
		cycleCount = a.countConflictCycles(countBankCycles)
	}
	if !t.appendEvent(accessEvents[a.Direction], op, 0) {
		return
	}
	first, laneCount, lastByte := t.beginLines(), bits.OnesCount64(a.Mask), uint64(a.LaneBytes-1)
	if laneCount == 1 {
		if offset := uint64(a.Offsets[bits.TrailingZeros64(a.Mask)%64]); offset < limit {
			t.appendLineRange(address+offset, address+offset+lastByte)
		}
	} else if low, high, isDense := findDenseRange(a, uint32(m.device.LineBytes)); isDense && uint64(high) < limit {
		t.appendLineRange(address+uint64(low), address+uint64(high)+lastByte)
	} else {
		t.appendLaneLines(a, address, limit)
	}
	lineCount, minCycleCount := t.endLines(first), m.countTransferCycles(a.Mask, (a.LaneBytes+3)/4)
	if !m.machine.HasBankedL0 {
		cycleCount = 0
	}
	cycleCount = max(cycleCount, minCycleCount, divideRoundingUp(lineCount, m.machine.BufferTagsPerCycle))
	if a.Direction == Atomic {
		cycleCount, minCycleCount = countLanesPerAddress(a.Offsets, a.Mask), 1
	}
	t.completeAccess(accessEvents[a.Direction], accessKinds[a.Direction], cycleCount, minCycleCount, lineCount, laneCount*a.LaneBytes)
}

// appendLaneLines appends the lines of an access in the order of its lanes.
func (t *Trace) appendLaneLines(a *LaneAccess, address, limit uint64) {
	shift, lastByte, previousLine := t.model.lineShift%64, uint64(a.LaneBytes-1), ^uint64(0)
	for lane, mask := 0, a.Mask; mask != 0; lane, mask = lane+1, mask>>1 {
		offset := uint64(a.Offsets[lane&63])
		firstLine, lastLine := (address+offset)>>shift, (address+offset+lastByte)>>shift
		if (firstLine^previousLine)|(lastLine^previousLine) != 0 && mask&1 != 0 && offset < limit {
			t.appendLineRange(address+offset, address+offset+lastByte)
			previousLine = lastLine
		}
	}
}

// completeAccess fills in the last event, once its lines are known.
func (t *Trace) completeAccess(kind eventKind, accessKind bench.AccessKind, cycles, minCycles, lineCount, byteCount int) {
	if table := &t.model.lineTable; kind == eventStore {
		table.storedLineCount += table.runLineCount - table.requestStartLineCount
		if 2*byteCount <= lineCount*t.model.device.LineBytes {
			kind = eventHalfStore
		}
	}
	e := &t.events[len(t.events)-1]
	e.kind, e.count = kind, uint16(cycles)
	t.model.siteStatistics[e.instructionIndex].addAccess(accessKind, cycles, minCycles, lineCount, byteCount)
}

// findDenseRange returns the lowest and highest offset of an access that touches every line between them, if that is quick to show.
func findDenseRange(a *LaneAccess, lineBytes uint32) (low, high uint32, isDense bool) {
	if a.Mask == 0 {
		return 0, 0, false
	}
	if a.Pattern != nil {
		if below, above, isDense := a.Pattern.ComputeDenseExtent(lineBytes); isDense {
			origin := a.Offsets[bits.TrailingZeros64(a.Mask)%64]
			return origin - below, origin + above, origin-below <= origin+above
		}
	} else if length := lanes.CountContiguousBytes(a.Offsets, a.Mask); length > 0 {
		return a.Offsets[0], a.Offsets[0] + uint32(length-4), a.Offsets[0] <= a.Offsets[0]+uint32(length)
	}
	return 0, 0, false
}

// countLanesPerAddress returns the largest number of lanes with the same offset, and at least 1.
func countLanesPerAddress(offsets *lanes.Array, mask uint64) int {
	if lanes.HasOneLane(mask) {
		return 1
	}
	const bucketCount = 256
	var counts, owners [bucketCount]uint8
	longest := uint8(1)
	for lane := range lanes.IterateMask(mask) {
		bucket := uint8(offsets[lane] * 0x9e3779b1 >> 24)
		for counts[bucket] != 0 && offsets[owners[bucket]%64] != offsets[lane] {
			bucket++
		}
		owners[bucket], counts[bucket] = uint8(lane), counts[bucket]+1
		longest = max(longest, counts[bucket])
	}
	return int(longest)
}

// beginLines starts the lines of the last event, and returns the argument of endLines.
func (t *Trace) beginLines() int {
	table := &t.model.lineTable
	table.requestID, table.requestStartLineCount = table.requestID+1, table.runLineCount
	return len(t.lines)
}

func (t *Trace) appendLineRange(firstAddress, lastAddress uint64) {
	m := t.model
	for line, lastLine := firstAddress>>(m.lineShift%64), lastAddress>>(m.lineShift%64); line <= lastLine; line++ {
		t.appendLine(line)
	}
}

func (t *Trace) endLines(first int) (lineCount int) {
	if lineCount = len(t.lines) - first; lineCount == 0 {
		t.lines = append(t.lines, noLine)
	}
	t.lines[len(t.lines)-1] |= lastLineFlag
	return lineCount
}

func (t *Trace) accessRange(kind eventKind, op Operation, address uint64, byteCount, cycles int) {
	if t.appendEvent(kind, op, cycles) {
		first := t.beginLines()
		if address != ResidentAddress {
			t.appendLineRange(address, address+uint64(byteCount-1))
		}
		t.endLines(first)
	}
}

// ResidentAddress stands for data that the driver supplies, such as descriptors and push constants, which always hit.
const ResidentAddress = 0

// LoadScalar records a load through the scalar cache.
func (t *Trace) LoadScalar(op Operation, address uint64, byteCount int) {
	m := t.model
	t.accessRange(eventScalarLoad, op, address, byteCount, max(divideRoundingUp(byteCount, m.device.ScalarCache.BytesPerCycle), m.machine.MinScalarLoadCycles))
}

// AccessBlock records a load or store of consecutive bytes through L0.
func (t *Trace) AccessBlock(op Operation, direction Direction, address uint64, byteCount int) {
	t.accessRange(accessEvents[direction], op, address, byteCount, divideRoundingUp(byteCount, t.model.device.LineBytes))
}

// The model's own address spaces, which no buffer uses.
const (
	codeAddress    = 1 << 56
	scratchAddress = 2 << 56
)

// FetchInstructions records that the wave reaches the code at offsets from first up to end.
// A simulator needs to call it only if Model.ShouldRecordFetches.
func (t *Trace) FetchInstructions(site int, first, end uint32) {
	if end > first {
		t.accessRange(eventInstructionFetch, Operation{InstructionIndex: site}, codeAddress+uint64(first), int(end-first), 0)
	}
}

// ComputeScratchAddress returns the address of the wave's scratch memory, which belongs to its wave slot.
func (t *Trace) ComputeScratchAddress() uint64 {
	return scratchAddress + t.waveIndex%uint64(t.model.occupancy.WavesPerUnit)<<32
}
