package timing

import (
	"math/rand/v2"
	"slices"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/compiler/gpu"
	"github.com/shaderbench/shaderbench/internal/reuse"
)

// recordedGroup is the traces of a workgroup's waves. A wave of a draw is a workgroup of its own.
type recordedGroup struct {
	id     uint32
	traces []*Trace
	// referenceCount counts the replays and lists that still need the traces.
	referenceCount int
}

type residentGroup struct {
	*recordedGroup
	// id differs from that of the recorded workgroup in a copy.
	id uint32
	// liveWaveCount counts the waves that have not ended, which are all that a barrier waits for.
	liveWaveCount int
	blockedWaves  []*residentWave
	releaseTick   uint64
}

type residentWave struct {
	traceSegment
	// eventIndex and lineIndex count what has been replayed of the segment.
	eventIndex, lineIndex int
	// laterSegments follow the current one, last first, in a staggered wave.
	laterSegments []traceSegment
	// currentTick is the wave's time, and storeCompletionTick when its last store completes.
	currentTick, storeCompletionTick uint64
	group                            *residentGroup
	index, unitIndex                 int
	barrierInstructionIndex          uint32
	// operations is indexed by Slot. It is allocated separately, so that the other fields of all waves share few pages.
	operations []pendingOperation
}

type pendingOperation struct {
	completionTick uint64
	site           uint32
}

// unitPorts holds the servers of one compute unit, apart from its caches.
type unitPorts struct{ sharedMemory, texture, export server }

// replay interleaves the traces of the resident waves in order of time, on one compute unit or one pool of them.
type replay struct {
	hierarchy
	model *Model
	// sites is nil if the instructions are not profiled. unprofiledSite then stands for each.
	sites          []siteStatistics
	unprofiledSite siteStatistics
	// Each pipeline is one server for all SIMDs. Assigning waves to SIMDs would make the time jump with small edits.
	pipelines             [pipelineCount]server
	pipelineTicksPerCycle uint64
	units                 []unitPorts
	runnableWaves         waveQueue
	waves                 []*residentWave
	freeWaves             []*residentWave
	freeGroups            []*residentGroup
	residencyLimits       gpu.Residency
	// currentTick is the time of the last wave to be scheduled.
	currentTick                           uint64
	residentWaveCount, residentGroupTotal int
	nextUnitIndex                         int
	staggerGenerator                      rand.PCG

	windowStartTick uint64
	usage           resourceUsage
}

const (
	// quantumTicks is how far a wave may run ahead of the others.
	quantumTicks = 16 * ticksPerCycle
	// windowTicks is the shortest interval that is attributed to one bottleneck.
	windowTicks = 2048 * ticksPerCycle
)

func (r *replay) reset(m *Model, sites []siteStatistics) {
	*r = replay{hierarchy: r.hierarchy, model: m, sites: sites, units: r.units, runnableWaves: r.runnableWaves, waves: r.waves[:0], freeWaves: r.freeWaves[:0], freeGroups: r.freeGroups}
	r.runnableWaves.reset()
	r.hierarchy.reset(m.device)
}

// beginRun sets the size of an idle replay.
func (r *replay) beginRun(limits gpu.Residency) {
	r.residencyLimits, r.nextUnitIndex, r.pipelineTicksPerCycle = limits, 0, uint64(ticksPerCycle/(limits.UnitCount*r.model.device.SIMDCount))
	r.units = append(r.units[:0], make([]unitPorts, limits.UnitCount)...)
}

func (r *replay) canAdmitWaves(waveCount int) bool {
	return r.residentGroupTotal == 0 || r.residentGroupTotal < r.residencyLimits.MaxWorkgroupCount && r.residentWaveCount+waveCount <= r.residencyLimits.WaveSlotCount
}

// launchGroup replays until a workgroup fits, and makes it resident. If isStaggered, each long wave runs
// the segments of its trace in its own order, which needs a shader without barriers.
func (r *replay) launchGroup(recorded *recordedGroup, id uint32, isStaggered bool) {
	for !r.canAdmitWaves(len(recorded.traces)) {
		r.runUntilWaveEnds()
	}
	if len(r.freeGroups) == 0 {
		r.freeGroups = append(r.freeGroups, new(residentGroup))
	}
	g := popLastElement(&r.freeGroups)
	g.recordedGroup, g.id, g.liveWaveCount, g.releaseTick = recorded, id, len(recorded.traces), 0
	recorded.referenceCount++
	r.residentGroupTotal++
	for _, t := range recorded.traces {
		if len(r.freeWaves) == 0 {
			r.addWave()
		}
		w := popLastElement(&r.freeWaves)
		w.events, w.lines, w.eventIndex, w.lineIndex = t.events, t.lines, 0, 0
		w.laterSegments, w.group, w.storeCompletionTick = w.laterSegments[:0], g, 0
		if isStaggered && t.canDrift() {
			w.laterSegments = t.shuffleSegments(w.laterSegments, rand.New(&r.staggerGenerator))
			w.traceSegment = popLastElement(&w.laterSegments)
			clear(w.operations) // the first waits refer to operations that come later
		}
		if w.unitIndex, r.nextUnitIndex = r.nextUnitIndex, r.nextUnitIndex+1; r.nextUnitIndex == len(r.units) {
			r.nextUnitIndex = 0
		}
		w.currentTick = r.currentTick + uint64(r.model.device.LaunchCycles)*ticksPerCycle
		r.residentWaveCount++
		r.runnableWaves.scheduleWave(w.index, w.currentTick)
	}
}

// addWave adds a free wave, and reuses a previous shader's allocation. Indices break ties, so they always count from 0.
func (r *replay) addWave() {
	index := len(r.waves)
	if r.waves = slices.Grow(r.waves, 1)[:index+1]; r.waves[index] == nil {
		r.waves[index] = &residentWave{index: index}
	}
	r.waves[index].operations = reuse.Resize(r.waves[index].operations, r.model.machine.SlotCount)
	r.freeWaves = append(r.freeWaves, r.waves[index])
	r.runnableWaves.reserve(len(r.waves))
}

func popLastElement[T any](list *[]T) T {
	last := (*list)[len(*list)-1]
	*list = (*list)[:len(*list)-1]
	return last
}

// drainWaves replays until every wave has ended and every server is idle.
func (r *replay) drainWaves() {
	for r.residentWaveCount > 0 {
		r.runUntilWaveEnds()
	}
	r.visitServers(func(_ bench.Resource, s *server) { r.currentTick = max(r.currentTick, s.freeTick) })
	r.closeWindow()
}

func (r *replay) runUntilWaveEnds() {
	if n := len(r.model.lineTable.lines); n > len(r.lines) {
		if n > cap(r.lines) {
			r.lines = slices.Grow(r.lines, max(n-len(r.lines), len(r.lines)))
		}
		r.lines = append(r.lines, make([]lineState, n-len(r.lines))...)
	}
	for {
		index := r.runnableWaves.findEarliestWave()
		w := r.waves[index]
		if r.currentTick = max(r.currentTick, w.currentTick); r.currentTick-r.windowStartTick >= windowTicks {
			r.closeWindow()
		}
		if w.eventIndex == len(w.events) && w.currentTick >= w.storeCompletionTick {
			r.runnableWaves.removeWave(index)
			r.retireWave(w)
			return
		}
		if isAtBarrier := r.runWave(w, min(r.runnableWaves.findEarliestOtherTick(index)+quantumTicks, r.currentTick+windowTicks)); isAtBarrier {
			r.runnableWaves.removeWave(index)
			w.group.blockedWaves = append(w.group.blockedWaves, w)
			r.arriveAtBarrier(w)
		} else {
			r.runnableWaves.scheduleWave(index, w.currentTick)
		}
	}
}

func (r *replay) retireWave(w *residentWave) {
	g := w.group
	r.residentWaveCount--
	r.freeWaves = append(r.freeWaves, w)
	if g.liveWaveCount--; g.liveWaveCount > 0 {
		r.arriveAtBarrier(w)
		return
	}
	r.residentGroupTotal--
	r.model.releaseGroup(g.recordedGroup)
	r.freeGroups = append(r.freeGroups, g)
}

// arriveAtBarrier releases the barrier if it waited only for w, which has reached it or has ended.
func (r *replay) arriveAtBarrier(w *residentWave) {
	g := w.group
	if g.releaseTick = max(g.releaseTick, w.currentTick); len(g.blockedWaves) < g.liveWaveCount {
		return
	}
	for _, blocked := range g.blockedWaves {
		r.stallWave(blocked, g.releaseTick, blocked.barrierInstructionIndex)
		r.runnableWaves.scheduleWave(blocked.index, blocked.currentTick)
	}
	g.blockedWaves = g.blockedWaves[:0]
}

func (r *replay) findSite(index uint32) *siteStatistics {
	if int(index) < len(r.sites) {
		return &r.sites[index]
	}
	return &r.unprofiledSite
}

func (r *replay) stallWave(w *residentWave, until uint64, site uint32) {
	if until > w.currentTick {
		r.findSite(site).stallTicks += until - w.currentTick
		w.currentTick = until
	}
}

// runWave replays a wave's events until its time passes horizon, it ends or it reaches a barrier.
func (r *replay) runWave(w *residentWave, horizon uint64) (isAtBarrier bool) {
	for w.eventIndex < len(w.events) {
		e := &w.events[w.eventIndex]
		w.eventIndex++
		if e.work != 0 {
			w.currentTick = r.runArithmetic(e.work, w.currentTick)
		}
		switch e.kind {
		case eventWork:
		case eventWait:
			for i := range Slot(e.count) {
				op := &w.operations[e.slot&^(SlotsPerRing-1)|(e.slot+i)%SlotsPerRing]
				r.stallWave(w, op.completionTick, op.site)
			}
		case eventWaitForStores:
			r.stallWave(w, w.storeCompletionTick, e.instructionIndex)
		case eventBarrier:
			w.barrierInstructionIndex = e.instructionIndex
			return true
		case eventInstructionFetch:
			r.currentSiteStatistics = r.findSite(e.instructionIndex)
			r.stallWave(w, r.loadLines(w, instructionCacheIndex, w.currentTick), e.instructionIndex)
		default:
			w.operations[e.slot].completionTick, w.operations[e.slot].site = r.issueOperation(w, e), e.instructionIndex
			w.currentTick += r.model.machine.MemoryIssueCycles * ticksPerCycle
		}
		if len(w.laterSegments) > 0 && w.eventIndex == len(w.events) {
			w.traceSegment, w.eventIndex, w.lineIndex = popLastElement(&w.laterSegments), 0, 0
		}
		if w.currentTick > horizon {
			return false
		}
	}
	w.currentTick = max(w.currentTick, w.storeCompletionTick) // a wave keeps its slot until its stores are acknowledged
	return false
}

// runArithmetic returns when work that starts at tick start ends.
func (r *replay) runArithmetic(work packedWork, start uint64) (end uint64) {
	end = start + work.extractCycles()*ticksPerCycle
	for p := VectorPipeline; p < pipelineCount; p++ {
		if work >>= workFieldBits; work == 0 {
			break
		}
		if busy := work.extractCycles() * r.pipelineTicksPerCycle; busy != 0 {
			end = max(end, r.pipelines[p].reserveTicks(start, busy)+busy)
		}
	}
	return end
}

// issueOperation returns when a memory operation completes.
func (r *replay) issueOperation(w *residentWave, e *event) uint64 {
	m, ports, duration := r.model, &r.units[w.unitIndex], uint64(e.count)*ticksPerCycle
	site := r.findSite(e.instructionIndex)
	r.currentSiteStatistics, site.lastEvent, site.portTicks = site, e.kind, site.portTicks+duration
	// The latencies include the first cycle of service.
	traverse := func(s *server) uint64 { return s.reserveTicks(w.currentTick, duration) + duration - ticksPerCycle }
	switch e.kind {
	case eventShared:
		return traverse(&ports.sharedMemory) + m.machine.SharedMemoryLatency*ticksPerCycle
	case eventExport:
		return traverse(&ports.export) + m.machine.ExportLatency*ticksPerCycle
	case eventFence:
		return max(w.storeCompletionTick, w.currentTick+r.firstLevels[0].latencyTicks)
	case eventScalarLoad:
		return r.loadLines(w, scalarCacheIndex, traverse(&r.firstLevels[scalarCacheIndex].server))
	case eventLoad:
		return r.loadLines(w, w.unitIndex, traverse(&r.firstLevels[w.unitIndex].server))
	case eventSample:
		return r.loadLines(w, w.unitIndex, traverse(&ports.texture)) + uint64(m.device.Texture.Latency-m.device.L0.Latency)*ticksPerCycle
	}
	var completion uint64
	start := traverse(&r.firstLevels[w.unitIndex].server)
	for _, line := range w.consumeLines() {
		if line &^= lastLineFlag; e.kind != eventAtomic {
			completion = max(completion, r.storeLine(line, w.currentTick, w.group.id, e.kind == eventHalfStore))
		} else {
			completion = max(completion, r.applyAtomic(line, w.currentTick, w.group.id, uint64(e.count), m.lineTable.lines[line].groupCount))
		}
	}
	completion = max(completion, start+r.sharedLevels[r.coherentLevelIndex].latencyTicks)
	w.storeCompletionTick = max(w.storeCompletionTick, completion)
	return completion
}

func (w *residentWave) consumeLines() (lines []uint32) {
	lines = w.lines[w.lineIndex:]
	lines = lines[:countRequestLines(lines)]
	w.lineIndex += len(lines)
	return lines
}

func (r *replay) loadLines(w *residentWave, cacheIndex int, start uint64) (completion uint64) {
	for _, line := range w.consumeLines() {
		completion = max(completion, r.loadLine(cacheIndex, line&^lastLineFlag, start, w.group.id))
	}
	return completion
}
