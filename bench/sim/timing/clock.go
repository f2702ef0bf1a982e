package timing

// CycleCounter computes the stalls of straight-line arithmetic in one wave. The zero value is the state at launch.
type CycleCounter struct {
	// CurrentCycle is the earliest time at which the next instruction can start.
	CurrentCycle uint64
	freeCycles   [pipelineCount]uint64
}

// IssueInstruction issues an instruction, and returns the cycle of its result.
func (c *CycleCounter) IssueInstruction(cost InstructionCost) (done uint64) {
	start := max(c.CurrentCycle, c.freeCycles[cost.Pipeline])
	c.CurrentCycle, c.freeCycles[cost.Pipeline] = start+uint64(cost.IssueCycles), start+uint64(cost.BusyCycles)
	return start + uint64(cost.Latency)
}

// StallUntil stalls the wave until cycle.
func (c *CycleCounter) StallUntil(cycle uint64) { c.CurrentCycle = max(c.CurrentCycle, cycle) }
