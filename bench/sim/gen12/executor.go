// Package gen12 runs Intel Gen12 (Tiger Lake) machine code, with checked execution and the timing model.
//
// New decodes the code once and rejects violations of hardware restrictions. Execution then checks the SWSB
// annotations along each path taken, and that no result depends on an uninitialized register.
package gen12

import (
	"slices"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/sim"
	"github.com/shaderbench/shaderbench/bench/sim/lanes"
	"github.com/shaderbench/shaderbench/bench/sim/texture"
	"github.com/shaderbench/shaderbench/bench/sim/timing"
	"github.com/shaderbench/shaderbench/bench/sim/workgroup"
	"github.com/shaderbench/shaderbench/compiler/gen12/abi"
	"github.com/shaderbench/shaderbench/compiler/gpu"
	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/gen12"
)

// Limits of the hardware.
const (
	maxScratchBytes = 2 << 20
)

var simdWidthsByStage = map[ir.Stage][]int{ir.Compute: {8, 16, 32}, ir.Fragment: {8, 16, 32}, ir.Vertex: {8}}

// Executor runs one shader. It implements sim.Executor.
type Executor struct {
	*arena
	launch       *abi.Launch
	payload      abi.Payload
	constantData []byte
	bindings

	allChannelsMask uint32
	initialPoison   poisonMask // at a thread's start
	groupID         [3]uint32
	sharedMemory    []byte
	// vertexWave or fragments is the wave being shaded.
	vertexWave   *sim.VertexWave
	fragmentWave *sim.FragmentWave

	stepBudget, remainingSteps uint64
	options                    sim.Options
	hasAtomics                 bool
}

// arena holds the allocations that the next executor reuses, because allocating takes longer than most shaders run.
type arena struct {
	program
	threads       []*thread
	waveScheduler workgroup.Scheduler
	model         *timing.Model
	sourceValues  [3]channelValues
	// The arrays are aligned only in allocations without pointers.
	imageAccess   *texture.WaveAccess
	sampleResults *[4]lanes.Array
}

func acquireArena(previous sim.Executor) *arena {
	e, ok := previous.(*Executor)
	if !ok {
		return &arena{model: new(timing.Model), imageAccess: new(texture.WaveAccess), sampleResults: new([4]lanes.Array)}
	}
	r := e.arena
	e.arena, r.threads = nil, r.threads[:0]
	return r
}

// New prepares code, which may read its constant data, to be launched as described.
// Code that the hardware cannot run gives a *sim.Fault.
func New(code, constantData []byte, launch *abi.Launch, options sim.Options) (*Executor, error) {
	e := &Executor{launch: launch, payload: launch.Payload(), constantData: constantData, stepBudget: options.StepLimit(), remainingSteps: options.StepLimit()}
	if !slices.Contains(simdWidthsByStage[launch.Stage], launch.Width) {
		return nil, sim.Faultf(sim.UnsupportedFeature, "unsupported SIMD width %d for a %s shader", launch.Width, launch.Stage)
	}
	if err := e.checkLimits(); err != nil {
		return nil, err
	}
	e.arena = acquireArena(options.RecycledExecutor)
	if err := e.decode(code); err != nil {
		return nil, err
	}
	e.options, e.allChannelsMask = options, uint32(sim.MaskFirstLanes(launch.Width))
	e.options.RecycledExecutor, e.options.ShouldReverseOrder = nil, false
	for i := range e.instructions {
		m := e.instructions[i].message
		e.hasAtomics = e.hasAtomics || m != nil && m.atomicOp != nil
	}
	e.initialPoison = computeInitialPoison(e.payload.End)
	usage := gpu.ResourceUsage{WaveSize: launch.Width, WorkgroupInvocationCount: int(e.countInvocations()), SharedMemoryBytes: int(launch.SharedBytes)}
	e.model.Reset(options.SelectGPU(gpu.ArchitectureGen12), &e.machine, timing.Shader{Usage: usage, InstructionCount: len(e.instructions), CodeBytes: len(code)})
	return e, e.Bind(&sim.Resources{})
}

func (e *Executor) checkLimits() error {
	launch := e.launch
	for _, limit := range [...]struct {
		name           string
		value, maximum uint64
	}{
		{"workgroup thread count", (e.countInvocations() + uint64(launch.Width) - 1) / uint64(launch.Width), uint64(gpu.Gen12.MaxWorkgroupWaveCount)},
		{"shared memory size in bytes", uint64(launch.SharedBytes), uint64(gpu.Gen12.SharedMemoryBytes)},
		{"scratch size in bytes", uint64(launch.ScratchBytes), maxScratchBytes},
		{"payload register count", uint64(e.payload.End), isa.RegisterCount},
		{"binding table length", uint64(len(launch.Surfaces)), isa.SurfaceBindless},
	} {
		if limit.value > limit.maximum {
			return sim.Faultf(sim.InvalidAccess, "%s %d exceeds the limit of %d", limit.name, limit.value, limit.maximum)
		}
	}
	return nil
}

func (e *Executor) countInvocations() uint64 {
	size := e.launch.WorkgroupSize
	return uint64(size[0]) * uint64(size[1]) * uint64(size[2])
}

// Width returns the number of channels in a thread.
func (e *Executor) Width() int { return e.launch.Width }

// Statistics returns the totals of all commands so far.
func (e *Executor) Statistics() sim.Statistics {
	all := make([]bench.InstructionProfile, 0, len(e.instructions))
	var jumps uint64
	for i := range e.blocks {
		b := &e.blocks[i]
		for j := range b.instructions {
			in := &b.instructions[j]
			all = append(all, bench.InstructionProfile{Offset: in.offset, ExecutionCount: b.executionCount, ActiveLaneSum: b.activeLaneTotal, Cycles: b.executionCount*uint64(in.staticCycles) + in.stallCycles})
		}
		all[len(all)-1].Cycles += b.takenBranchCount * e.takenBranchPenalty
		jumps += b.takenBranchCount
	}
	statistics := sim.SummarizeProfile(all, e.launch.Width, e.model.BuildReport(all, func(site int) timing.InstructionCost { return e.instructions[site].cost }), jumps)
	if e.options.ShouldCountLiveRegisters {
		statistics.Explanation.LiveRegisters = e.countLiveRegisters()
	}
	return statistics
}
