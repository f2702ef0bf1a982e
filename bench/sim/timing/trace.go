package timing

import "math/rand/v2"

// packedWork holds four 16-bit cycle counts: the time that straight-line code takes a wave in isolation,
// and then its use of each of the SIMD's pipelines.
type packedWork uint64

const (
	workFieldBits = 16
	// workOverflowMask is set once any count reaches 256, which bounds how long a wave runs without interleaving.
	workOverflowMask packedWork = 0xff00_ff00_ff00_ff00
)

func (w packedWork) extractCycles() uint64 { return uint64(uint16(w)) }

// BlockTiming is the precomputed timing of straight-line code that uses only the SIMD's pipelines.
type BlockTiming struct {
	work packedWork
	// remainingWork is empty unless work overflows.
	remainingWork []packedWork
}

// AddInstruction appends an instruction that takes the given time, stalls included.
func (b *BlockTiming) AddInstruction(cost InstructionCost, cycles uint64) {
	last := &b.work
	if n := len(b.remainingWork); n > 0 {
		last = &b.remainingWork[n-1]
	}
	if *last&workOverflowMask != 0 {
		b.remainingWork = append(b.remainingWork, 0)
		last = &b.remainingWork[len(b.remainingWork)-1]
	}
	if *last += packedWork(cycles); cost.Pipeline != NoPipeline {
		*last += packedWork(cost.BusyCycles) << (workFieldBits * cost.Pipeline)
	}
}

type eventKind uint8

// The kinds from eventLoad on have cache lines.
const (
	eventWork eventKind = iota
	eventWait
	eventWaitForStores
	eventBarrier
	eventShared
	eventExport
	eventFence
	eventLoad
	eventSample
	eventScalarLoad
	eventInstructionFetch
	eventStore
	// eventHalfStore writes at most half of each line, on average.
	eventHalfStore
	eventAtomic
)

// event is some arithmetic, followed by one operation.
type event struct {
	work packedWork
	// instructionIndex is the index of the operation's instruction.
	instructionIndex uint32
	// count is the cycles for which the operation occupies its unit, the slots of a wait, or the lanes on an atomic's address.
	count uint16
	kind  eventKind
	slot  Slot
}

// Slot names an operation in flight, so that a wait can refer to it. Each 64 slots form a ring.
type Slot uint8

// SlotsPerRing is the size of a ring of slots.
const SlotsPerRing = 64

// Operation identifies one execution of a memory instruction.
type Operation struct {
	// InstructionIndex is the index of the instruction.
	InstructionIndex int
	Slot             Slot
}

// An entry of Trace.lines is an index into the line table, with these flags.
const (
	lastLineFlag = 1 << 31
	// noLine stands for an access that always hits its first cache.
	noLine = 0
)

// Trace records what one wave does, for the model to replay among the other resident waves.
type Trace struct {
	pendingWork packedWork
	// staticCycles is the wave's time so far without stalls for memory or barriers, less pendingWork.
	staticCycles uint64
	// recordedCycles is the part of staticCycles that events covers. A very long wave is recorded only up to sizeLimit.
	recordedCycles uint64
	sizeLimit      int
	// waveIndex counts the shader's earlier waves.
	waveIndex uint64
	events    []event
	lines     []uint32
	model     *Model
}

// CurrentCycle returns the wave's time so far, without stalls for memory or barriers.
func (t *Trace) CurrentCycle() uint64 { return t.staticCycles + t.pendingWork.extractCycles() }

// ExecuteBlock records one execution of a block.
func (t *Trace) ExecuteBlock(b *BlockTiming) {
	if t.pendingWork += b.work; t.pendingWork&workOverflowMask != 0 {
		t.flushWork(b.remainingWork)
	}
}

// RecordStall records a delay of less than 2¹⁵ cycles that uses no resource.
func (t *Trace) RecordStall(cycles uint64) {
	if t.pendingWork += packedWork(cycles); t.pendingWork&workOverflowMask != 0 {
		t.flushWork(nil)
	}
}

func (t *Trace) flushWork(remaining []packedWork) {
	t.appendEvent(eventWork, Operation{}, 0)
	for _, t.pendingWork = range remaining {
		t.appendEvent(eventWork, Operation{}, 0)
	}
}

// appendEvent ends the pending work with an operation, and reports whether the trace is still recording.
func (t *Trace) appendEvent(kind eventKind, op Operation, count int) bool {
	work := t.pendingWork
	t.staticCycles, t.pendingWork = t.staticCycles+work.extractCycles(), 0
	const linesPerEvent = 4 // by size
	if len(t.events)+len(t.lines)/linesPerEvent >= t.sizeLimit {
		return false
	}
	// The fields are stored in place, because copying a struct that was just built stalls on store forwarding.
	t.events, t.recordedCycles = append(t.events, event{}), t.staticCycles
	e := &t.events[len(t.events)-1]
	e.work, e.instructionIndex, e.count, e.kind, e.slot = work, uint32(op.InstructionIndex), uint16(count), kind, op.Slot
	return true
}

// RecordWait records a wait for count consecutive slots of a ring.
func (t *Trace) RecordWait(first Slot, count int) {
	t.appendEvent(eventWait, Operation{Slot: first}, count)
}

// WaitForStores records a wait for all of the wave's stores and atomics.
func (t *Trace) WaitForStores(site int) {
	t.appendEvent(eventWaitForStores, Operation{InstructionIndex: site}, 0)
}

// WaitAtBarrier records a workgroup barrier.
func (t *Trace) WaitAtBarrier(site int) {
	t.model.hasBarrier = true
	t.appendEvent(eventBarrier, Operation{InstructionIndex: site}, 0)
}

// RecordFence records an operation that completes after the wave's stores and atomics.
func (t *Trace) RecordFence(op Operation) { t.appendEvent(eventFence, op, 0) }

// RecordExport records an output that takes the export unit the given cycles.
func (t *Trace) RecordExport(op Operation, cycles int) {
	t.appendEvent(eventExport, op, max(cycles, 1))
}

// UseSharedMemory records an operation without bank conflicts, such as a permutation of lanes.
func (t *Trace) UseSharedMemory(op Operation, cycles int) {
	t.appendEvent(eventShared, op, max(cycles, 1))
}

// RecordDivergence records that an instruction disabled some of the wave's active lanes.
func (t *Trace) RecordDivergence(site int) { t.model.siteStatistics[site].divergentCount++ }

// canDrift reports whether the wave is long enough to desynchronize from the others.
func (t *Trace) canDrift() bool {
	const minEventCount = 512
	return len(t.events) >= minEventCount
}

// traceSegment is consecutive events of a trace, with their lines.
type traceSegment struct {
	events []event
	lines  []uint32
}

// shuffleSegments cuts the trace at pseudorandom points, and returns the segments in pseudorandom order. It reuses the memory of list.
func (t *Trace) shuffleSegments(list []traceSegment, random *rand.Rand) []traceSegment {
	const maxSegmentLength = 2048
	list = list[:0]
	for rest := (traceSegment{t.events, t.lines}); len(rest.events) > 0; {
		eventCount, lineCount := min(1+random.IntN(min(len(t.events)/2, maxSegmentLength)+1), len(rest.events)), 0
		for _, e := range rest.events[:eventCount] {
			if e.kind >= eventLoad {
				lineCount += countRequestLines(rest.lines[lineCount:])
			}
		}
		list = append(list, traceSegment{rest.events[:eventCount], rest.lines[:lineCount]})
		rest = traceSegment{rest.events[eventCount:], rest.lines[lineCount:]}
	}
	random.Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
	return list
}

// countRequestLines returns the length of the first request in a list of lines.
func countRequestLines(lines []uint32) (count int) {
	for count = 1; lines[count-1] < lastLineFlag; count++ {
	}
	return count
}
