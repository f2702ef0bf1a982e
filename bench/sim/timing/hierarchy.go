package timing

import (
	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/compiler/gpu"
)

// The replay counts time in ticks, because a cache can deliver a line in a fraction of a cycle.
const ticksPerCycle = 64

// server is a resource that serves requests in order of arrival. Waves are replayed slightly out of order,
// so a request that arrives before the latest one waits only for the backlog, and not for the time between them.
type server struct {
	latestArrivalTick, freeTick uint64
	// reservedTicks sums all requests, and accountedTicks the part that earlier windows have counted.
	reservedTicks, accountedTicks uint64
}

// reserveTicks books the server, and returns the tick at which the request's service starts.
func (s *server) reserveTicks(now, duration uint64) uint64 {
	s.latestArrivalTick = max(s.latestArrivalTick, now)
	start := max(s.freeTick, s.latestArrivalTick)
	s.freeTick, s.reservedTicks = start+duration, s.reservedTicks+duration
	return now + start - s.latestArrivalTick
}

// consumeBusyTicks returns the ticks of service between the previous call and now.
func (s *server) consumeBusyTicks(now uint64) uint64 {
	backlog := min(s.freeTick-min(s.freeTick, now), s.reservedTicks-s.accountedTicks)
	busy := s.reservedTicks - backlog - s.accountedTicks
	s.accountedTicks += busy
	return busy
}

// cache approximates a fully associative LRU cache. Its clock advances with each line that becomes the most recent,
// so a line's age is the number of lines that have displaced it since.
type cache struct {
	server
	resource                bench.Resource
	lruClock, lineCapacity  uint32
	latencyTicks            uint64
	requestCount, missCount uint64

	// missQueue holds the outstanding misses of an L0, up to maxMissCount unless that is 0.
	missQueue    server
	maxMissCount uint64
	// If isInOrder, no result returns before lastFillTick, when the earlier misses of all waves have.
	isInOrder    bool
	lastFillTick uint64

	// The remaining fields describe a level that compute units share. The other units are not replayed.
	maxSharerCount int
	// lineTicks is the time to deliver a line, and sharedLineTicks that time at this unit's share of the bandwidth.
	lineTicks, sharedLineTicks float64
	serviceTicks               uint64
	// ageScale, in units of 1/ageScaleOne, adds the lines of the other units' resident workgroups to an age.
	ageScale uint64
	// workingSetLineCount is the number of lines that the resident workgroups of all those units load.
	workingSetLineCount uint64
	// canReorder is set if other units disturb the order of recency, and isReordered if any are active.
	canReorder, isReordered bool
	// hitCredit is the expected hit count under random order, less the actual one.
	hitCredit float64
}

const (
	// initialClock makes a line with a stamp of 0 older than any capacity.
	initialClock = 1 << 30
	ageScaleOne  = 16
)

// lookupLine reports whether the cache has the line with the given stamp, and makes it the most recent line.
func (c *cache) lookupLine(stamp *uint32, age uint64) (isHit bool) {
	c.requestCount++
	if isHit = age < uint64(c.lineCapacity); c.isReordered && *stamp != 0 {
		isHit = c.applyRandomOrder(isHit, age)
	}
	if age < uint64(c.lineCapacity/4) {
		return true // promoting every young line would count it many times over
	}
	c.lruClock++
	if *stamp = c.lruClock; !isHit {
		c.missCount++
	}
	return isHit
}

// applyRandomOrder turns misses into hits until the hit rate is the capacity over the working set. Unsynchronized units
// request their lines in random order, so the cache holds at least that share of them.
func (c *cache) applyRandomOrder(isHit bool, age uint64) bool {
	const minCredit = -8
	if lineCount := max(age, c.workingSetLineCount); lineCount <= uint64(c.lineCapacity) {
		c.hitCredit++
	} else {
		c.hitCredit += float64(c.lineCapacity) / float64(lineCount)
	}
	if !isHit && c.hitCredit < 1 {
		return false
	}
	if c.hitCredit--; c.hitCredit < minCredit {
		c.hitCredit = minCredit
	}
	return true
}

// The caches nearest to the waves. The compute units that pool their wave slots have one L0 each.
const (
	maxPooledUnitCount    = 2
	scalarCacheIndex      = maxPooledUnitCount
	instructionCacheIndex = scalarCacheIndex + 1
	firstLevelCount       = instructionCacheIndex + 1
	maxSharedLevelCount   = 4
)

// lineState is the state of one line in every cache.
type lineState struct {
	// readyTick is when the latest fill or atomic completes.
	readyTick uint64
	// firstLevelTimestamps shares one entry between the scalar and instruction caches, which hold different lines.
	firstLevelTimestamps  [scalarCacheIndex + 1]uint32
	sharedLevelTimestamps [maxSharedLevelCount - 1]uint32
	// lastGroupID is the workgroup that last requested the line from a shared level.
	lastGroupID uint32
}

// hierarchy is the caches and DRAM as one compute unit sees them.
type hierarchy struct {
	firstLevels [firstLevelCount]cache
	// sharedLevels ends with DRAM. Stores and atomics go straight to coherentLevelIndex.
	sharedLevels       []cache
	coherentLevelIndex int
	lines              []lineState
	atomicUnit         server
	atomicTicks        uint64
	// warmLineCount is the number of lines that may still be found in the coherent level at their first use.
	warmLineCount int
	// activeUnitCount is the number of units that run the command, and residentGroupCount the workgroups on this one.
	activeUnitCount, residentGroupCount uint32
	// firstUseScale is the share of the bandwidth cost of a line's first use that other units do not also need.
	firstUseScale float64
	// currentSiteStatistics belongs to the instruction whose lines are being requested.
	currentSiteStatistics *siteStatistics
}

func (h *hierarchy) reset(d *gpu.Device) {
	newCache := func(resource bench.Resource, c gpu.Cache, sharerCount int) cache {
		return cache{
			resource: resource, lruClock: initialClock, ageScale: ageScaleOne, lineCapacity: uint32(c.SizeKiB << 10 / d.LineBytes), latencyTicks: uint64(c.Latency) * ticksPerCycle,
			maxSharerCount: sharerCount, lineTicks: float64(d.LineBytes*ticksPerCycle) / float64(c.BytesPerCycle),
		}
	}
	l0 := newCache(bench.L0Cache, d.L0, 1)
	l0.maxMissCount, l0.isInOrder = uint64(d.OutstandingMissCount), d.HasInOrderL0
	*h = hierarchy{
		firstLevels:  [...]cache{l0, l0, newCache(bench.ScalarCache, d.ScalarCache, 1), newCache(bench.InstructionCache, d.InstructionCache, 1)},
		sharedLevels: h.sharedLevels[:0], lines: h.lines[:0], atomicTicks: uint64(d.AtomicCycles) * ticksPerCycle,
	}
	if d.L1.SizeKiB > 0 {
		h.sharedLevels, h.coherentLevelIndex = append(h.sharedLevels, newCache(bench.L1Cache, d.L1, d.UnitsPerL1)), 1
	}
	if d.L2.SizeKiB > 0 {
		h.sharedLevels = append(h.sharedLevels, newCache(bench.L2Cache, d.L2, d.UnitCount))
	}
	if d.L3.SizeKiB > 0 {
		h.sharedLevels = append(h.sharedLevels, newCache(bench.L3Cache, d.L3, d.UnitCount))
	}
	dram := newCache(bench.DRAM, gpu.Cache{Latency: d.DRAM.Latency, BytesPerCycle: 1}, d.UnitCount)
	dram.lineTicks *= float64(d.ClockMHz) / float64(10*d.DRAM.GBPerSecond*d.DRAM.EfficiencyPercent)
	h.sharedLevels = append(h.sharedLevels, dram)
	for i := range h.coherentLevelIndex + 1 {
		h.sharedLevels[i].canReorder = true
	}
}

// cacheSharingConfig describes the compute units that run at the same time as the replayed ones.
type cacheSharingConfig struct {
	activeUnitCount, replayedUnitCount, residentGroupCount int
	// distinctGroupCount is less than residentGroupCount if copies of a sample's workgroups fill the units.
	distinctGroupCount int
	loadFootprint      footprint
	isStaggered        bool
}

// partitionSharedLevels gives the replayed units their part of each shared level's bandwidth and capacity.
func (h *hierarchy) partitionSharedLevels(s cacheSharingConfig, unitCount int) {
	h.activeUnitCount, h.residentGroupCount = uint32(s.activeUnitCount), uint32(s.residentGroupCount)
	// estimateWorkingSet returns the lines that sharerCount units load, and their ratio to those of the replayed workgroups.
	estimateWorkingSet := func(sharerCount int) (lineCount, ageScale uint64) {
		countGroups := func(unitCount int) int {
			return max(unitCount, s.replayedUnitCount) * s.residentGroupCount / s.replayedUnitCount
		}
		estimate := s.loadFootprint.estimateInterleavedLineCount(countGroups(sharerCount), countGroups(s.activeUnitCount))
		return uint64(estimate), max(uint64(ageScaleOne*estimate/s.loadFootprint.estimateLineCount(s.distinctGroupCount)), ageScaleOne)
	}
	for i := range maxPooledUnitCount {
		if h.firstLevels[i].ageScale = ageScaleOne; s.isStaggered {
			// A unit's real workgroups are further apart in the grid than the sample's, and find fewer of each other's lines.
			_, h.firstLevels[i].ageScale = estimateWorkingSet(s.replayedUnitCount)
		}
	}
	for i := range h.sharedLevels {
		c := &h.sharedLevels[i]
		sharerCount := max(divideRoundingUp(s.activeUnitCount*min(c.maxSharerCount, unitCount), unitCount), s.replayedUnitCount)
		c.sharedLineTicks = c.lineTicks * float64(sharerCount) / float64(s.replayedUnitCount)
		c.serviceTicks, c.isReordered = uint64(c.sharedLineTicks+0.5), c.canReorder && sharerCount > 1
		c.workingSetLineCount, c.ageScale = estimateWorkingSet(sharerCount)
	}
}

// invalidateFirstLevels empties the data caches of the compute unit, as the barrier between two commands does.
func (h *hierarchy) invalidateFirstLevels() {
	for i := range instructionCacheIndex {
		h.firstLevels[i].lruClock += h.firstLevels[i].lineCapacity
	}
}

// requestLine passes a request down from a shared level, and returns its queueing delay and the latency of the level that has the line.
// A write of half a line takes half the time at that first level.
func (h *hierarchy) requestLine(line *lineState, firstLevel int, now uint64, groupID uint32, isHalfLine bool) (delay, latency uint64) {
	isResidentReuse := max(groupID, line.lastGroupID)-min(groupID, line.lastGroupID) < h.residentGroupCount
	isFirstUse := line.lastGroupID == 0
	line.lastGroupID = groupID
	for i := firstLevel; ; i++ {
		c := &h.sharedLevels[i]
		serviceTicks := c.serviceTicks
		if isFirstUse && i > h.coherentLevelIndex {
			serviceTicks = uint64(c.sharedLineTicks * h.firstUseScale)
		} else if isHalfLine && i == firstLevel {
			serviceTicks /= 2
		}
		h.currentSiteStatistics.levelTicks[i%maxSharedLevelCount] += serviceTicks
		if delay = max(delay, c.reserveTicks(now, serviceTicks)-now); i == len(h.sharedLevels)-1 {
			return delay, c.latencyTicks
		}
		stamp := &line.sharedLevelTimestamps[i]
		age := uint64(c.lruClock - *stamp)
		if isFirstUse && i == h.coherentLevelIndex && h.warmLineCount > 0 {
			h.warmLineCount--
			c.requestCount++
			h.preloadLine(line)
			return delay, c.latencyTicks
		}
		if isResidentReuse {
			if age = age * c.ageScale / ageScaleOne; *stamp != 0 {
				age = min(age, max(c.workingSetLineCount, uint64(c.lruClock-*stamp)))
			}
		}
		if c.lookupLine(stamp, age) {
			return delay, c.latencyTicks
		}
	}
}

// preloadLine puts a line into the coherent level and the caches below it, at no cost.
func (h *hierarchy) preloadLine(line *lineState) {
	for i := h.coherentLevelIndex; i < len(h.sharedLevels)-1; i++ {
		h.sharedLevels[i].lruClock++
		line.sharedLevelTimestamps[i] = h.sharedLevels[i].lruClock
	}
}

// loadLine returns when a line arrives through a first-level cache, for a request that leaves its port at now.
func (h *hierarchy) loadLine(cacheIndex int, lineIndex uint32, now uint64, groupID uint32) uint64 {
	c := &h.firstLevels[cacheIndex]
	if lineIndex == noLine {
		return now + c.latencyTicks
	}
	line := &h.lines[lineIndex]
	stamp := &line.firstLevelTimestamps[min(cacheIndex, scalarCacheIndex)]
	if cacheIndex == instructionCacheIndex && *stamp == 0 {
		// Code is loaded once for a whole frame, so only the misses for capacity count.
		c.lruClock++
		*stamp, line.lastGroupID = c.lruClock, groupID
		h.preloadLine(line)
	}
	readyTick := now + c.latencyTicks
	age := uint64(c.lruClock - *stamp)
	if line.lastGroupID != groupID {
		age = age * c.ageScale / ageScaleOne
	}
	if !c.lookupLine(stamp, age) {
		delay, latency := h.requestLine(line, 0, now, groupID, false)
		// The line's own time leaves out this unit's queue, which does not delay the other unit of a pool.
		line.readyTick = max(line.readyTick, now+delay+latency)
		if c.maxMissCount != 0 {
			// By Little's law, a miss takes the queue for its own latency divided by the queue's length.
			duration := (latency - min(latency, c.latencyTicks)) / c.maxMissCount
			readyTick += c.missQueue.reserveTicks(now, duration) + duration - now
		}
		if c.isInOrder {
			c.lastFillTick = max(c.lastFillTick, readyTick, line.readyTick)
		}
	}
	return max(readyTick, line.readyTick, c.lastFillTick)
}

// storeLine returns when the coherent level acknowledges a write. A line that it lacks costs the bandwidth of its write-back.
func (h *hierarchy) storeLine(lineIndex uint32, now uint64, groupID uint32, isHalfLine bool) uint64 {
	var delay uint64
	if lineIndex != noLine {
		delay, _ = h.requestLine(&h.lines[lineIndex], h.coherentLevelIndex, now, groupID, isHalfLine)
	}
	return now + delay + h.sharedLevels[h.coherentLevelIndex].latencyTicks
}

// applyAtomic returns when atomicCount atomics on one address complete. They queue behind the earlier ones on the line,
// and interleave with those of the other units, if sharerCount workgroups use the line.
func (h *hierarchy) applyAtomic(lineIndex uint32, now uint64, groupID uint32, atomicCount uint64, sharerCount uint32) uint64 {
	if lineIndex == noLine {
		return h.storeLine(lineIndex, now, groupID, false)
	}
	line := &h.lines[lineIndex]
	delay, latency := h.requestLine(line, h.coherentLevelIndex, now, groupID, false)
	duration := atomicCount * h.atomicTicks * uint64(min(sharerCount, h.activeUnitCount))
	line.readyTick = max(line.readyTick, now+delay+latency) + duration
	// The unit counts as busy while any line is.
	u, end := &h.atomicUnit, line.readyTick-h.sharedLevels[h.coherentLevelIndex].latencyTicks
	if end > u.freeTick {
		u.reservedTicks, u.freeTick = u.reservedTicks+min(duration, end-u.freeTick), end
	}
	return line.readyTick
}
