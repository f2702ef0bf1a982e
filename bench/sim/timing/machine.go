package timing

// Pipeline is an arithmetic unit, of which each SIMD has one.
type Pipeline uint8

// The pipelines. Control flow uses none.
const (
	NoPipeline Pipeline = iota
	VectorPipeline
	ScalarPipeline
	TranscendentalPipeline
	pipelineCount
)

// InstructionClass indexes a machine's cost table.
type InstructionClass uint8

// The classes from VectorALU on take one pass for each MachineModel.LanesPerPass lanes.
const (
	NopOrWait InstructionClass = iota // waits and no-ops
	Branch                            // a jump not taken, or a change of mask
	TakenBranch
	Barrier
	ScalarALU
	ScalarFloatALU
	ScalarTranscendental
	VectorALU
	HalfRateALU
	QuarterRateALU
	Transcendental
	Division
	DoublePrecisionALU
	Interpolation
	instructionClassCount
)

// InstructionCost is the timing of an instruction, in cycles.
type InstructionCost struct {
	Pipeline Pipeline
	// IssueCycles is the time until the wave can start its next instruction.
	IssueCycles uint16
	// BusyCycles is the time until the pipeline can take another instruction.
	BusyCycles uint16
	// Latency is the time until the result can be used.
	Latency uint16
}

// MachineModel holds the timing that all GPUs of an architecture share. gpu.Device has the rest.
type MachineModel struct {
	// LanesPerPass is the number of lanes that an ALU processes in one pass.
	LanesPerPass int
	// MemoryIssueCycles is the time that a wave takes to send a memory operation.
	MemoryIssueCycles                  uint64
	SharedMemoryLatency, ExportLatency uint64
	// HasBankedL0 is set if L0 has the banks of shared memory, and also returns the results of image loads.
	HasBankedL0 bool
	// BufferTagsPerCycle and ImageTagsPerCycle are the lines that L0 looks up in one cycle.
	BufferTagsPerCycle, ImageTagsPerCycle int
	// QuadRowBytes, if not 0, is the part of an image row that four lanes can read in one pass. Wider quads take two.
	QuadRowBytes int
	// MinScalarLoadCycles is the shortest time between two scalar loads. On RDNA, two compute units share the port.
	MinScalarLoadCycles int
	// SlotCount bounds the slots of a wave's operations.
	SlotCount int
	costs     [instructionClassCount]InstructionCost
}

// NewRDNA2 returns the timing of gfx1030.
func NewRDNA2() MachineModel {
	return MachineModel{
		LanesPerPass: 32, MemoryIssueCycles: 1, SharedMemoryLatency: 20, ExportLatency: 16, HasBankedL0: true,
		BufferTagsPerCycle: 4, ImageTagsPerCycle: 4, MinScalarLoadCycles: 2, SlotCount: 4 * SlotsPerRing,
		costs: [instructionClassCount]InstructionCost{
			NopOrWait:          {NoPipeline, 1, 0, 1},
			Branch:             {NoPipeline, 1, 1, 1},
			TakenBranch:        {NoPipeline, 32, 1, 32},
			Barrier:            {NoPipeline, 8, 1, 8},
			ScalarALU:          {ScalarPipeline, 1, 1, 2},
			VectorALU:          {VectorPipeline, 1, 1, 5},
			HalfRateALU:        {VectorPipeline, 2, 2, 6},
			QuarterRateALU:     {VectorPipeline, 4, 4, 8},
			Transcendental:     {TranscendentalPipeline, 1, 4, 10},
			DoublePrecisionALU: {VectorPipeline, 16, 16, 22},
			Interpolation:      {VectorPipeline, 1, 1, 5},
		},
	}
}

// NewRDNA3 returns the timing of gfx1100 and gfx1201. Only the latter has the classes for scalar floats.
func NewRDNA3() MachineModel {
	m := NewRDNA2()
	m.costs[ScalarFloatALU] = InstructionCost{ScalarPipeline, 1, 1, 4}
	m.costs[ScalarTranscendental] = InstructionCost{TranscendentalPipeline, 1, 1, 7}
	m.costs[DoublePrecisionALU] = InstructionCost{VectorPipeline, 32, 32, 38}
	return m
}

// NewGen12 returns the timing of Tiger Lake.
func NewGen12() MachineModel {
	const tokenCount = 16 // a send without a token takes the slot after them
	return MachineModel{
		LanesPerPass: 8, MemoryIssueCycles: 2, SharedMemoryLatency: 50, ExportLatency: 100,
		BufferTagsPerCycle: 1, ImageTagsPerCycle: 4, QuadRowBytes: 32, MinScalarLoadCycles: 1, SlotCount: tokenCount + 1,
		costs: [instructionClassCount]InstructionCost{
			NopOrWait:      {NoPipeline, 1, 0, 1},
			Branch:         {NoPipeline, 8, 1, 8},
			TakenBranch:    {NoPipeline, 16, 1, 16},
			Barrier:        {NoPipeline, 30, 1, 30},
			VectorALU:      {VectorPipeline, 1, 1, 10},
			QuarterRateALU: {VectorPipeline, 4, 4, 13},
			Transcendental: {TranscendentalPipeline, 1, 4, 16},
			Division:       {TranscendentalPipeline, 1, 26, 28},
		},
	}
}

// ComputeCost returns the cost of a class for a lane count. Arithmetic on more than LanesPerPass lanes
// takes several passes, and the first pass of a dependent instruction need not wait for the last.
func (m *MachineModel) ComputeCost(class InstructionClass, lanes int) InstructionCost {
	c := m.costs[class]
	if passes := uint16((lanes + m.LanesPerPass - 1) / m.LanesPerPass); passes > 1 && class >= VectorALU {
		c.IssueCycles *= passes
		c.BusyCycles *= passes
		c.Latency = max(c.Latency, c.BusyCycles)
	}
	return c
}
