package sim

import (
	"math"
	"math/bits"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/sim/timing"
)

// Statistics holds the dynamic statistics of a shader. The reference interpreter sets only Instructions and Coverage.
type Statistics struct {
	// InstructionCount counts each instruction once for each wave that ran it.
	InstructionCount uint64
	TakenBranchCount uint64
	CycleCount       uint64
	// ActiveLanePercent is the percentage of lanes that were active, over all instructions run.
	ActiveLanePercent float64
	// CoveragePercent is the percentage of the code's instructions that ran.
	CoveragePercent float64
	// Profile has the instructions that ran. Their cycles add up to Cycles.
	Profile []bench.InstructionProfile
	// Microseconds is the time on the whole GPU.
	Microseconds float64
	Explanation  *bench.Explanation
}

// SummarizeProfile computes statistics from a profile with an entry for every instruction, executed or not.
// It distributes the report's cycles over the entries in proportion to their Cycles,
// and scales the counts of a sample to its population.
func SummarizeProfile(profile []bench.InstructionProfile, width int, report timing.Report, takenBranches uint64) Statistics {
	scale := func(count uint64) uint64 { return uint64(math.Round(float64(count) * report.SampleScale)) }
	cycles := report.CycleCount
	f := Statistics{CycleCount: cycles, TakenBranchCount: scale(takenBranches), Microseconds: report.Microseconds, Explanation: report.Explanation}
	var lanes, waveCycles uint64
	for _, p := range profile {
		if p.ExecutionCount > 0 {
			p.ExecutionCount, p.ActiveLaneSum = max(scale(p.ExecutionCount), 1), scale(p.ActiveLaneSum)
			f.Profile = append(f.Profile, p)
			f.InstructionCount += p.ExecutionCount
			lanes += p.ActiveLaneSum
			waveCycles += p.Cycles
		}
	}
	if waveCycles == 0 {
		return f
	}
	f.ActiveLanePercent = 100 * float64(lanes) / float64(f.InstructionCount*uint64(width))
	f.CoveragePercent = 100 * float64(len(f.Profile)) / float64(len(profile))
	var cumulativeWaveCycles, distributed uint64
	for i := range f.Profile {
		cumulativeWaveCycles += f.Profile[i].Cycles
		high, low := bits.Mul64(cumulativeWaveCycles, cycles)
		cumulativeCycles, _ := bits.Div64(high, low, waveCycles)
		f.Profile[i].Cycles, distributed = cumulativeCycles-distributed, cumulativeCycles
	}
	return f
}
