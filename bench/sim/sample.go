package sim

import "fmt"

// Stratum is one part of a sample of a dispatch's workgroups, which are numbered with x fastest.
type Stratum struct {
	// PopulationCount is the number of workgroups that the stratum stands for.
	PopulationCount uint64
	// The workgroups from FirstIndex on run together, and give the time for each unit of work.
	FirstIndex uint64
	GroupCount int
	// ProbeIndices lists further workgroups, spread over the population, which give its mean work.
	ProbeIndices []uint64
}

// OversizeError stops a dispatch that would exceed Options.MaxDispatchSteps, so that it can be sampled instead.
type OversizeError struct {
	GroupCount [3]uint32
	// StepsPerGroup is estimated from the waves that ran.
	StepsPerGroup uint64
}

func (e *OversizeError) Error() string {
	return fmt.Sprintf("a dispatch of %v workgroups of about %d instructions is too large to run", e.GroupCount, e.StepsPerGroup)
}
