// Package timing models how long a GPU takes to run a shader's waves.
//
// A simulator runs waves one after another, and records a Trace of each: its arithmetic, the cache lines of its memory
// operations, and its waits. The Model replays the traces of the resident waves in order of time on one compute unit,
// where they contend for pipelines and caches. The other units appear only as a claim on the shared caches and DRAM.
// Floating-point products are converted explicitly, which prevents fused multiply-adds, so that all platforms agree.
package timing

import (
	"math/bits"
	"slices"

	"github.com/shaderbench/shaderbench/compiler/gpu"
	"github.com/shaderbench/shaderbench/internal/reuse"
)

// ModelVersion changes with anything that changes the cycles of the same code on the same workload.
const ModelVersion = "3"

// maxResidentEvents bounds the traces of the resident waves. The time of longer waves is extrapolated.
const maxResidentEvents = 2 << 20

// Shader is what the model needs to know about the code.
type Shader struct {
	Usage gpu.ResourceUsage
	// InstructionCount bounds Operation.Site.
	InstructionCount, CodeBytes int
}

// Model times the commands of one shader. The zero value is ready for Reset.
type Model struct {
	// ShouldRecordFetches is set if the code exceeds the instruction cache.
	ShouldRecordFetches bool

	device     *gpu.Device
	machine    *MachineModel
	usage      gpu.ResourceUsage
	occupancy  gpu.Occupancy
	lineShift  uint8
	hasBarrier bool

	lineTable      lineTable
	imageIDs       map[any]uint64
	imageAccess    imageAccess
	siteStatistics []siteStatistics
	freeTraces     []*Trace
	freeGroups     []*recordedGroup

	// unitReplay runs every workgroup. gpuReplay runs one unit's part of a command that is too small to keep the GPU full.
	unitReplay, gpuReplay replay
	command               commandState
	run                   runState
	totals                modelTotals
}

// modelTotals sums the finished commands.
type modelTotals struct {
	unitCycles, gpuCycles float64
	usage                 resourceUsage
	// staticCycles sums the waves that ran. estimatedStaticCycles includes those that a sample stands for.
	staticCycles, estimatedStaticCycles float64
	waveCount, invocationCount          uint64
}

// Reset prepares the model for a shader on a device, and keeps its allocations.
func (m *Model) Reset(device *gpu.Device, machine *MachineModel, shader Shader) {
	m.device, m.machine, m.usage, m.occupancy = device, machine, shader.Usage, device.ComputeOccupancy(shader.Usage)
	m.lineShift = uint8(bits.Len(uint(device.LineBytes)) - 1)
	m.ShouldRecordFetches = shader.CodeBytes > device.InstructionCache.SizeKiB<<10
	m.siteStatistics, m.imageIDs, m.imageAccess = reuse.ResizeZeroed(m.siteStatistics, shader.InstructionCount), map[any]uint64{}, imageAccess{}
	m.command, m.run, m.totals, m.hasBarrier = commandState{}, runState{}, modelTotals{}, false
	m.lineTable.reset()
	m.unitReplay.reset(m, m.siteStatistics)
	m.gpuReplay.reset(m, nil)
	m.unitReplay.warmLineCount = int(m.unitReplay.sharedLevels[m.unitReplay.coherentLevelIndex].lineCapacity)
}

// Workgroup collects the traces of one workgroup's waves.
type Workgroup struct{ *recordedGroup }

// BeginWorkgroup starts the next workgroup of the current run.
func (m *Model) BeginWorkgroup() Workgroup {
	if len(m.freeGroups) == 0 {
		m.freeGroups = append(m.freeGroups, new(recordedGroup))
	}
	g := popLastElement(&m.freeGroups)
	m.lineTable.groupID++
	g.id, g.referenceCount = m.lineTable.groupID, 1
	return Workgroup{g}
}

// BeginWave returns the trace of a workgroup's next wave, which has laneCount invocations.
func (m *Model) BeginWave(g Workgroup, laneCount int) *Trace {
	if len(m.freeTraces) == 0 {
		m.freeTraces = append(m.freeTraces, new(Trace))
	}
	t := popLastElement(&m.freeTraces)
	t.model, t.events, t.lines, t.sizeLimit, t.waveIndex = m, t.events[:0], t.lines[:0], m.run.traceSizeLimit, m.totals.waveCount
	if g := m.command.longestGroup; g != nil && cap(t.events) < len(g.traces[0].events) && m.run.traceSizeLimit > 0 {
		// Waves are usually alike, and growing a trace by steps allocates several times its size.
		t.events, t.lines = make([]event, 0, len(g.traces[0].events)), slices.Grow(t.lines, len(g.traces[0].lines))
	}
	t.pendingWork, t.staticCycles, t.recordedCycles = 0, 0, 0
	g.traces = append(g.traces, t)
	m.totals.waveCount++
	m.totals.invocationCount += uint64(laneCount)
	return t
}

func (m *Model) releaseGroup(g *recordedGroup) {
	if g.referenceCount--; g.referenceCount == 0 {
		for _, t := range g.traces { //nolint:staticcheck // faster than memmove for the few traces of most groups
			m.freeTraces = append(m.freeTraces, t)
		}
		g.traces = g.traces[:0]
		m.freeGroups = append(m.freeGroups, g)
	}
}

// BeginDrawWave starts a wave of a vertex or fragment shader, which is a workgroup of its own.
func (m *Model) BeginDrawWave(laneCount int) (Workgroup, *Trace) {
	if !m.run.isOpen {
		m.BeginRun(Run{})
	}
	g := m.BeginWorkgroup()
	return g, m.BeginWave(g, laneCount)
}
