package timing

import (
	"cmp"
	"slices"

	"github.com/shaderbench/shaderbench/compiler/gpu"
)

// Run describes consecutive workgroups of a command.
type Run struct {
	// GroupCount is the number of workgroups that will run, or 0 if it is not known.
	GroupCount int
	// PopulationCount is the number of workgroups that a sample stands for, or 0 if the run is the whole command.
	PopulationCount uint64
	// ProbeCount is the number of further workgroups that follow. They are spread over the population, and measure only its mean work.
	ProbeCount int
}

// runState is the state of the current Run.
type runState struct {
	Run
	isOpen          bool
	residencyLimits gpu.Residency
	traceSizeLimit  int
	// footprint covers all lines, and loadFootprint leaves out those that are only stored.
	footprint, loadFootprint footprint
	// isStaggered is set once a sample has a wave that the replay desynchronizes.
	isStaggered bool
	// firstGroups holds as many workgroups as are resident at once.
	firstGroups []*recordedGroup
	// The cycles are those of the waves in isolation. recordedCycles leaves out the ends of very long waves.
	staticCycles, recordedCycles, probeCycles uint64
	startTick                                 uint64
	// steadyGroupCount is the number of launches, up to the last, over which a long sample is timed. They start at steadyStartTick.
	steadyGroupCount               int
	steadyStartTick, steadyEndTick uint64
}

// commandState is the state of the current dispatch or draw.
type commandState struct {
	groupCount uint64
	unitCycles float64
	// firstRun is kept to time a command that leaves the GPU partly idle.
	firstRun      runState
	maxWaveCycles uint64
	// longestGroup is the workgroup with the highest estimate of its time, which is longestGroupCycles.
	longestGroup       *recordedGroup
	longestGroupCycles uint64
}

// BeginRun starts the workgroups of a dispatch, or those of one part of its sample.
func (m *Model) BeginRun(r Run) {
	m.endRun()
	limits := m.occupancy.PooledResidency
	if count := max(uint64(r.GroupCount), r.PopulationCount); limits.UnitCount > maxPooledUnitCount || count < uint64(2*limits.WorkgroupCount) {
		limits = m.occupancy.SingleUnitResidency
	}
	residentWaveCount := min(cmp.Or(r.GroupCount, limits.WorkgroupCount), limits.WorkgroupCount) * m.usage.CountWorkgroupWaves()
	m.run = runState{Run: r, isOpen: true, residencyLimits: limits, traceSizeLimit: maxResidentEvents / residentWaveCount, startTick: m.unitReplay.currentTick}
	if r.PopulationCount > 0 {
		// The first half warms the caches, and whole generations keep the phase of the launches from mattering.
		m.run.steadyGroupCount = r.GroupCount / 2 / limits.WorkgroupCount * limits.WorkgroupCount
		if r.GroupCount < 4*limits.WorkgroupCount {
			m.run.steadyGroupCount = 0
		}
		m.unitReplay.warmLineCount = 0
	}
	m.lineTable.firstGroupID, m.lineTable.runLineCount, m.lineTable.storedLineCount = m.lineTable.groupID+1, 0, 0
	m.unitReplay.beginRun(limits)
}

// EndWorkgroup hands a workgroup whose waves have all terminated to the replay.
func (m *Model) EndWorkgroup(g Workgroup) {
	r := &m.run
	var staticCycles, recordedCycles uint64
	for _, t := range g.traces {
		t.flushWork(nil)
		staticCycles, recordedCycles = staticCycles+t.staticCycles, recordedCycles+t.recordedCycles
		m.command.maxWaveCycles = max(m.command.maxWaveCycles, t.staticCycles)
	}
	m.totals.staticCycles += float64(staticCycles)
	m.retainLongestGroup(g.recordedGroup)
	if r.PopulationCount > 0 && r.footprint.groupCount == uint64(r.GroupCount) {
		r.probeCycles += staticCycles
		m.releaseGroup(g.recordedGroup)
		return
	}
	r.staticCycles, r.recordedCycles = r.staticCycles+staticCycles, r.recordedCycles+recordedCycles
	r.footprint.addWorkgroup(m.lineTable.runLineCount)
	r.loadFootprint.addWorkgroup(m.lineTable.runLineCount - m.lineTable.storedLineCount)
	r.isStaggered = m.canStaggerWaves() && (r.isStaggered || slices.ContainsFunc(g.traces, (*Trace).canDrift))
	if len(r.firstGroups) < r.residencyLimits.WorkgroupCount {
		g.referenceCount++
		r.firstGroups = append(r.firstGroups, g.recordedGroup)
	}
	// The estimates converge as the run grows, so they are updated only at powers of two.
	if count := r.footprint.groupCount; count&(count-1) == 0 {
		m.partitionSharedLevels()
	}
	m.unitReplay.launchGroup(g.recordedGroup, g.id, r.isStaggered)
	m.releaseGroup(g.recordedGroup)
	switch int(r.footprint.groupCount) {
	case r.GroupCount:
		r.steadyEndTick = m.unitReplay.currentTick
		r.traceSizeLimit = 0
	case r.GroupCount - r.steadyGroupCount:
		r.steadyStartTick = m.unitReplay.currentTick
	}
}

// retainLongestGroup estimates a workgroup's time as that of its arithmetic, and of a hit in L0 for each of its lines.
func (m *Model) retainLongestGroup(g *recordedGroup) {
	c, cycles := &m.command, uint64(0)
	for _, t := range g.traces {
		cycles += t.recordedCycles + uint64(len(t.lines)*m.device.L0.Latency)
	}
	if c.longestGroup != nil {
		if cycles <= c.longestGroupCycles {
			return
		}
		m.releaseGroup(c.longestGroup)
	}
	g.referenceCount++
	c.longestGroup, c.longestGroupCycles = g, cycles
}

// canStaggerWaves reports whether the run samples the steady state of a dispatch without barriers. Long waves are
// desynchronized there on hardware, whereas the replay's FIFO queues would keep them in lockstep.
func (m *Model) canStaggerWaves() bool {
	return !m.hasBarrier && m.run.PopulationCount >= uint64(2*m.device.UnitCount*m.run.residencyLimits.WorkgroupCount)
}

// partitionSharedLevels makes the unit one of a full GPU, unless the command is a single workgroup.
func (m *Model) partitionSharedLevels() {
	r, activeUnitCount := &m.run, m.device.UnitCount
	if max(r.footprint.groupCount, r.PopulationCount) == 1 {
		activeUnitCount = 1
	}
	loadFootprint := r.loadFootprint
	if r.GroupCount == 1 && m.command.firstRun.isOpen {
		loadFootprint = m.command.firstRun.loadFootprint // one workgroup does not show how the footprint grows
	}
	distinctGroupCount := r.residencyLimits.WorkgroupCount
	if r.PopulationCount > 0 {
		distinctGroupCount = min(distinctGroupCount, r.GroupCount)
	}
	m.unitReplay.partitionSharedLevels(cacheSharingConfig{activeUnitCount, r.residencyLimits.UnitCount, r.residencyLimits.WorkgroupCount, distinctGroupCount, loadFootprint, r.isStaggered}, m.device.UnitCount)
	if m.unitReplay.firstUseScale = 1; r.PopulationCount > 0 && r.steadyGroupCount == 0 {
		// A short sample is all cold misses. Data that the other units need too is fetched only once for all.
		poolCount := max(activeUnitCount/r.residencyLimits.UnitCount, 1)
		m.unitReplay.firstUseScale = r.footprint.estimateMultiplicity(poolCount, max(r.GroupCount, r.residencyLimits.WorkgroupCount)) / float64(poolCount)
	}
}

// computeTruncationScale returns the factor by which the waves are longer than their traces.
func (r *runState) computeTruncationScale() float64 {
	return float64(max(r.staticCycles, 1)) / float64(max(r.recordedCycles, 1))
}

// endRun finishes the replay of the current run, and adds its estimate to the command.
func (m *Model) endRun() {
	r, unit := &m.run, &m.unitReplay
	if !r.isOpen || r.footprint.groupCount == 0 {
		*r = runState{}
		return
	}
	m.partitionSharedLevels()
	groupCount := int(r.footprint.groupCount)
	populationCount, replayedCount := cmp.Or(r.PopulationCount, r.footprint.groupCount), groupCount
	// Copies fill the last generation of a short sample.
	for i := 0; r.steadyGroupCount == 0 && replayedCount%r.residencyLimits.WorkgroupCount != 0 && uint64(replayedCount) < populationCount; i++ {
		unit.launchGroup(r.firstGroups[i%len(r.firstGroups)], m.lineTable.firstGroupID+uint32(replayedCount), r.isStaggered)
		replayedCount++
	}
	unit.drainWaves()
	ticksPerGroup := float64(unit.currentTick-r.startTick) / float64(replayedCount)
	if r.steadyGroupCount > 0 {
		ticksPerGroup = float64(r.steadyEndTick-r.steadyStartTick) / float64(r.steadyGroupCount)
	}
	meanCycles := float64(max(r.staticCycles, 1)) / float64(groupCount)
	weight := float64(populationCount)
	if r.ProbeCount > 0 {
		weight *= float64(r.probeCycles) / float64(r.ProbeCount) / meanCycles
	}
	cycles := float64(ticksPerGroup / ticksPerCycle * weight * float64(r.residencyLimits.UnitCount) * r.computeTruncationScale())
	m.totals.estimatedStaticCycles += float64(meanCycles * weight)
	m.totals.usage.addScaled(&unit.usage, cycles/max(unit.usage.sumBoundTime(), 1))
	m.command.groupCount, m.command.unitCycles, unit.usage = m.command.groupCount+populationCount, m.command.unitCycles+cycles, resourceUsage{}
	if m.command.firstRun.isOpen {
		m.releaseFirstGroups(r)
	} else {
		m.command.firstRun = *r
	}
	*r = runState{}
}

func (m *Model) releaseFirstGroups(r *runState) {
	for _, g := range r.firstGroups {
		m.releaseGroup(g)
	}
}

// EndCommand finishes the current dispatch or draw. No later wave overlaps with it.
func (m *Model) EndCommand() {
	if m.endRun(); m.command.groupCount > 0 {
		m.totals.unitCycles += m.command.unitCycles
		m.totals.gpuCycles += m.estimateGPUCycles()
		m.releaseFirstGroups(&m.command.firstRun)
		m.releaseGroup(m.command.longestGroup)
		m.unitReplay.invalidateFirstLevels()
		m.gpuReplay.invalidateFirstLevels()
	}
	m.command = commandState{}
}

// estimateGPUCycles returns the time of the current command when all compute units share its workgroups.
func (m *Model) estimateGPUCycles() float64 {
	c, unitCount := &m.command, uint64(m.device.UnitCount)
	groupsPerUnit, limits := (c.groupCount+unitCount-1)/unitCount, m.occupancy.SingleUnitResidency
	throughputCycles := c.unitCycles * float64(groupsPerUnit) / float64(c.groupCount)
	if m.usage.CountWorkgroupWaves() > 1 && c.groupCount*uint64(m.device.PooledUnitCount) <= unitCount {
		limits.UnitCount = m.device.PooledUnitCount // a workgroup spreads over the idle units of its pool
	}
	if c.groupCount == 1 && limits.UnitCount == 1 || groupsPerUnit >= uint64(2*limits.WorkgroupCount) {
		return max(throughputCycles, float64(c.maxWaveCycles))
	}
	// With so few workgroups, latency counts: time one unit's first generation on its own.
	r, first := &m.gpuReplay, &c.firstRun
	residentCount, activeUnitCount := min(int(groupsPerUnit), limits.WorkgroupCount), int(min(c.groupCount, unitCount))
	r.beginRun(limits)
	r.partitionSharedLevels(cacheSharingConfig{activeUnitCount * limits.UnitCount, limits.UnitCount, residentCount, residentCount, first.loadFootprint, false}, m.device.UnitCount)
	r.firstUseScale = first.footprint.estimateMultiplicity(activeUnitCount, residentCount) / float64(activeUnitCount)
	coherent := &r.sharedLevels[r.coherentLevelIndex]
	r.warmLineCount = int(uint64(coherent.lineCapacity) * ageScaleOne / coherent.ageScale)
	start := r.currentTick
	for i := range residentCount {
		g := first.firstGroups[i%len(first.firstGroups)]
		if groupsPerUnit == 1 {
			g = c.longestGroup
		}
		r.launchGroup(g, g.id, false)
	}
	r.drainWaves()
	cycles := float64(r.currentTick-start) / ticksPerCycle * first.computeTruncationScale()
	if c.groupCount < unitCount {
		return max(cycles, float64(c.maxWaveCycles))
	}
	return max(cycles, throughputCycles, float64(c.maxWaveCycles))
}
