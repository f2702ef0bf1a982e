package timing

import (
	"cmp"
	"slices"

	"github.com/shaderbench/shaderbench/bench"
)

// resources starts with the pipelines, in their order.
var resources = [...]bench.Resource{
	bench.VectorALU, bench.ScalarALU, bench.TranscendentalALU, bench.TextureUnit, bench.SharedMemory, bench.ExportUnit, bench.AtomicUnit,
	bench.L0Cache, bench.ScalarCache, bench.L1Cache, bench.L2Cache, bench.L3Cache, bench.DRAM, bench.ExposedLatency,
}

const latencyIndex = len(resources) - 1

func findResourceIndex(resource bench.Resource) int { return slices.Index(resources[:], resource) }

// resourceUsage holds, for each of resources, the time in which it was busy and in which it was the busiest.
type resourceUsage [len(resources)]struct{ busyTime, boundTime float64 }

func (u *resourceUsage) addScaled(other *resourceUsage, scale float64) {
	for i := range u {
		u[i].busyTime += float64(other[i].busyTime * scale)
		u[i].boundTime += float64(other[i].boundTime * scale)
	}
}

func (u *resourceUsage) sumBoundTime() (total float64) {
	for i := range u {
		total += u[i].boundTime
	}
	return total
}

func (u *resourceUsage) listResourceTimes() (list []bench.ResourceTime) {
	total := u.sumBoundTime()
	for i, resource := range resources {
		if times := u[i]; times.busyTime+times.boundTime > 0 {
			list = append(list, bench.ResourceTime{Resource: resource, BoundPercent: roundMean(100*times.boundTime, total), BusyPercent: roundMean(100*times.busyTime, total)})
		}
	}
	slices.SortStableFunc(list, func(a, b bench.ResourceTime) int {
		return cmp.Or(cmp.Compare(b.BoundPercent, a.BoundPercent), cmp.Compare(b.BusyPercent, a.BusyPercent))
	})
	return list
}

func (r *replay) visitServers(visit func(bench.Resource, *server)) {
	for p := VectorPipeline; p < pipelineCount; p++ {
		visit(resources[p-VectorPipeline], &r.pipelines[p])
	}
	for i := range r.units {
		visit(bench.TextureUnit, &r.units[i].texture)
		visit(bench.SharedMemory, &r.units[i].sharedMemory)
		visit(bench.ExportUnit, &r.units[i].export)
	}
	visit(bench.AtomicUnit, &r.atomicUnit)
	for i := range instructionCacheIndex {
		visit(r.firstLevels[i].resource, &r.firstLevels[i].server)
	}
	for i := range r.sharedLevels {
		visit(r.sharedLevels[i].resource, &r.sharedLevels[i].server)
	}
}

// closeWindow attributes the time since the last call: to the busiest resource while it was busy, and the rest to latency.
func (r *replay) closeWindow() {
	var busyTicks [len(resources)]uint64
	length, busiest := r.currentTick-r.windowStartTick, 0
	r.visitServers(func(resource bench.Resource, s *server) {
		if ticks := s.consumeBusyTicks(r.currentTick); ticks > 0 {
			// Waves run ahead of the window's end, so service beyond its length belongs to the next one.
			s.accountedTicks -= ticks - min(ticks, length)
			i := findResourceIndex(resource)
			busyTicks[i] = max(busyTicks[i], min(ticks, length))
		}
	})
	for i, ticks := range busyTicks {
		if r.usage[i].busyTime += float64(ticks); ticks > busyTicks[busiest] {
			busiest = i
		}
	}
	r.usage[busiest].boundTime += float64(busyTicks[busiest])
	r.usage[latencyIndex].boundTime += float64(length - busyTicks[busiest])
	r.windowStartTick = r.currentTick
}
