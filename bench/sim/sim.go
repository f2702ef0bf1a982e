// Package sim defines the interface and data types that the reference interpreter and the
// machine simulators share, so that one workload runs on all of them.
package sim

import "github.com/shaderbench/shaderbench/compiler/gpu"

// MaxLanes is the width of the widest wave.
const MaxLanes = 64

// Lanes holds one 32-bit value for each lane of a wave.
type Lanes = [MaxLanes]uint32

// Executor runs one shader. It is not safe for concurrent use.
//
// A command is a call of Bind followed by one Dispatch or by the waves of one draw.
// An error that the shader causes is a *Fault, after which the executor must not be used.
type Executor interface {
	// Width returns the number of lanes in a wave.
	Width() int
	// Bind starts a command. The shader reads and writes the resources in place.
	Bind(*Resources) error
	// Dispatch runs a compute shader over a grid of workgroups, x fastest. Within a group,
	// consecutive local indices fill the waves, which run in turn from barrier to barrier.
	Dispatch(groups [3]uint32) error
	// ShadeVertices runs one wave of a vertex shader and fills in its outputs.
	ShadeVertices(*VertexWave) error
	// ShadeFragments runs one wave of a fragment shader and fills in its outputs.
	ShadeFragments(*FragmentWave) error
	// Statistics returns the totals of all commands so far.
	Statistics() Statistics
}

// Options configure an executor.
type Options struct {
	// MaxSteps limits the instructions that all commands together may execute, counted once for each wave.
	// Zero means DefaultMaxSteps.
	MaxSteps uint64
	// ShouldReverseOrder makes the reference interpreter reverse the order of workgroups, waves and a wave's atomics,
	// to detect order-dependent results. The machine simulators ignore it.
	ShouldReverseOrder bool
	// MaxDispatchSteps, if not 0, stops a dispatch with an *OversizeError once its instructions are projected to exceed it.
	MaxDispatchSteps uint64
	// GPU is the device that a machine simulator models. Nil means the default of its architecture.
	GPU *gpu.Device
	// ShouldCountLiveRegisters adds the live registers to the explanation.
	ShouldCountLiveRegisters bool
	// RecycledExecutor is an optional executor that is no longer needed. A new executor of the same type reuses its memory.
	RecycledExecutor Executor
}

// DefaultMaxSteps is a few seconds of simulation.
const DefaultMaxSteps = 200_000_000

// StepLimit returns the number of steps allowed.
func (o Options) StepLimit() uint64 {
	if o.MaxSteps == 0 {
		return DefaultMaxSteps
	}
	return o.MaxSteps
}

// SelectGPU returns the device to model for code of an architecture.
func (o Options) SelectGPU(architecture gpu.Architecture) *gpu.Device {
	if o.GPU != nil && o.GPU.Architecture == architecture {
		return o.GPU
	}
	return gpu.FindDefaultDevice(architecture)
}

// MaskFirstLanes returns the mask of the first n lanes, or of all if n exceeds MaxLanes.
func MaskFirstLanes(n int) uint64 { return 1<<uint(n) - 1 }

// ComputeLocalID returns the position in a workgroup of the invocation with the given local index.
func ComputeLocalID(size [3]uint32, index uint32) [3]uint32 {
	return [3]uint32{index % size[0], index / size[0] % size[1], index / (size[0] * size[1])}
}
