// Package workgroup schedules the waves of a dispatch, for the reference interpreter and the machine simulators.
package workgroup

import (
	"math"
	"math/bits"
	"slices"

	"github.com/shaderbench/shaderbench/bench/sim"
	"github.com/shaderbench/shaderbench/bench/sim/timing"
	"github.com/shaderbench/shaderbench/internal/reuse"
)

// WaveRunner is an executor's set of wave contexts, indexed by slot. Slots are first used in ascending order from 0.
// Launch and Resume run a wave of the selected workgroup until it reaches a barrier, spins or terminates.
type WaveRunner interface {
	// SelectWorkgroup precedes the calls for a workgroup's waves.
	SelectWorkgroup(id [3]uint32, sharedMemory []byte)
	// Launch starts wave waveIndex in a slot, with its first laneCount lanes active. trace is nil without a timing model.
	Launch(slot, waveIndex, laneCount int, trace *timing.Trace) (WaveState, error)
	Resume(slot int) (WaveState, error)
	// CountSteps returns the instructions executed so far.
	CountSteps() uint64
}

// WaveState says whether a wave is running, or why it is not.
type WaveState uint8

// The states.
const (
	Running WaveState = iota
	AtBarrier
	Spinning
	Terminated
)

// Dispatch describes a grid of workgroups.
type Dispatch struct {
	GroupCount                             [3]uint32
	InvocationCount, WaveSize, SharedBytes int
	// WaveBytes is the memory of one wave's context, which limits how many can spin at once.
	WaveBytes int
	// SampleStrata, if not nil, selects the workgroups that run.
	SampleStrata []sim.Stratum
	Options      sim.Options
	// TimingModel is nil if the waves are not timed.
	TimingModel *timing.Model
}

// Further workgroups start while earlier ones spin, up to the wave slots of the largest GPU and a bound on memory.
const (
	maxResidentWaveCount = 2560
	maxResidentBytes     = 256 << 20
)

const (
	// launchStepCount is the cost of launching a wave, in instructions.
	launchStepCount = 32
	// minProjectionSteps is how much of a dispatch runs before its size is projected.
	minProjectionSteps = 200_000
)

type residentGroup struct {
	id                          [3]uint32
	sharedMemory                []byte
	blockedSlots, spinningSlots []int
	timingGroup                 timing.Workgroup
}

// Scheduler runs workgroups in order, and their waves in index order from one barrier to the next.
// A wave that spins yields to the other waves, and then to later workgroups. The zero value is ready to use.
type Scheduler struct {
	Dispatch
	runner                    WaveRunner
	stalledGroups, freeGroups []*residentGroup
	freeSlots                 []int
	slotCount, groupWaveCount int
	// totalWaveCount is the size of the whole dispatch, of which launchedWaveCount have started since firstStep.
	totalWaveCount               float64
	launchedWaveCount, firstStep uint64
}

// RunDispatch runs the workgroups of d to completion, and stops at the first error.
func (s *Scheduler) RunDispatch(runner WaveRunner, d Dispatch) error {
	s.Dispatch, s.runner, s.stalledGroups, s.freeSlots, s.slotCount = d, runner, s.stalledGroups[:0], s.freeSlots[:0], 0
	s.groupWaveCount = (d.InvocationCount + d.WaveSize - 1) / d.WaveSize
	overflow, groupCount := bits.Mul64(uint64(d.GroupCount[0])*uint64(d.GroupCount[1]), uint64(d.GroupCount[2]))
	if overflow != 0 || groupCount > math.MaxInt {
		groupCount = math.MaxInt // the step limit ends it sooner
	}
	s.totalWaveCount, s.launchedWaveCount, s.firstStep = float64(groupCount)*float64(s.groupWaveCount), 0, runner.CountSteps()
	strata := d.SampleStrata
	if strata == nil {
		strata = []sim.Stratum{{GroupCount: int(groupCount)}}
	}
	for _, stratum := range strata {
		if err := s.runStratum(stratum); err != nil {
			return err
		}
	}
	return nil
}

func (s *Scheduler) runStratum(stratum sim.Stratum) error {
	if s.TimingModel != nil {
		s.TimingModel.BeginRun(timing.Run{GroupCount: stratum.GroupCount, PopulationCount: stratum.PopulationCount, ProbeCount: len(stratum.ProbeIndices)})
	}
	maxStalledCount := min(maxResidentWaveCount, maxResidentBytes/(s.WaveBytes+s.SharedBytes+1)) / max(s.groupWaveCount, 1)
	for i := range uint64(stratum.GroupCount) + uint64(len(stratum.ProbeIndices)) {
		position := i
		if s.Options.ShouldReverseOrder {
			position = uint64(stratum.GroupCount) + uint64(len(stratum.ProbeIndices)) - 1 - i
		}
		index := stratum.FirstIndex + position
		if position >= uint64(stratum.GroupCount) {
			index = stratum.ProbeIndices[position-uint64(stratum.GroupCount)]
		}
		if err := s.launchGroup(index); err != nil {
			return err
		}
		if err := s.resumeStalledGroups(max(maxStalledCount-1, 0)); err != nil {
			return err
		}
	}
	return s.resumeStalledGroups(0)
}

func (s *Scheduler) launchGroup(index uint64) error {
	if len(s.freeGroups) == 0 {
		s.freeGroups = append(s.freeGroups, new(residentGroup))
	}
	g := s.freeGroups[len(s.freeGroups)-1]
	s.freeGroups = s.freeGroups[:len(s.freeGroups)-1]
	id := [3]uint32{uint32(index)}
	if width, height := uint64(s.GroupCount[0]), uint64(s.GroupCount[1]); index >= width {
		id = [3]uint32{uint32(index % width), uint32(index / width % height), uint32(index / width / height)}
	}
	if g.id = id; s.SharedBytes+len(g.sharedMemory) > 0 {
		g.sharedMemory = reuse.ResizeZeroed(g.sharedMemory, s.SharedBytes)
	}
	if s.runner.SelectWorkgroup(id, g.sharedMemory); s.TimingModel != nil {
		g.timingGroup = s.TimingModel.BeginWorkgroup()
	}
	for i, waveCount := 0, s.groupWaveCount; i < waveCount; i++ {
		waveIndex := i
		if s.Options.ShouldReverseOrder {
			waveIndex = waveCount - 1 - i
		}
		slot, laneCount := s.allocateSlot(), min(s.InvocationCount-waveIndex*s.WaveSize, s.WaveSize)
		var trace *timing.Trace
		if s.TimingModel != nil {
			trace = s.TimingModel.BeginWave(g.timingGroup, laneCount)
		}
		state, err := s.runner.Launch(slot, waveIndex, laneCount, trace)
		if err == nil {
			err = s.checkProjection()
		}
		if err != nil {
			return err
		}
		s.recordState(g, slot, state)
	}
	return s.runGroup(g)
}

// checkProjection counts a launch, and stops a dispatch whose steps so far project past the limit.
func (s *Scheduler) checkProjection() error {
	if s.launchedWaveCount++; s.Options.MaxDispatchSteps == 0 || s.SampleStrata != nil || len(s.stalledGroups) > 0 {
		return nil
	}
	stepCount := s.runner.CountSteps() - s.firstStep + launchStepCount*s.launchedWaveCount
	if stepCount < minProjectionSteps {
		return nil
	}
	stepsPerWave := float64(stepCount) / float64(s.launchedWaveCount)
	if s.totalWaveCount == float64(s.groupWaveCount) || stepsPerWave*s.totalWaveCount <= float64(s.Options.MaxDispatchSteps) {
		return nil
	}
	return &sim.OversizeError{GroupCount: s.GroupCount, StepsPerGroup: uint64(stepsPerWave * float64(s.groupWaveCount))}
}

// allocateSlot reuses the slot that was freed last, so that a shader without barriers needs only slot 0.
func (s *Scheduler) allocateSlot() (slot int) {
	if n := len(s.freeSlots); n > 0 {
		slot, s.freeSlots = s.freeSlots[n-1], s.freeSlots[:n-1]
		return slot
	}
	s.slotCount++
	return s.slotCount - 1
}

func (s *Scheduler) recordState(g *residentGroup, slot int, state WaveState) {
	switch state {
	case AtBarrier:
		g.blockedSlots = append(g.blockedSlots, slot)
	case Spinning:
		g.spinningSlots = append(g.spinningSlots, slot)
	default:
		s.freeSlots = append(s.freeSlots, slot)
	}
}

// runGroup continues the selected workgroup until it ends, or stalls because all its spinning waves keep spinning.
// A wave that terminates no longer participates in barriers.
func (s *Scheduler) runGroup(g *residentGroup) error {
	for len(g.blockedSlots)+len(g.spinningSlots) > 0 {
		list, spinningCount := &g.blockedSlots, len(g.spinningSlots)
		if spinningCount > 0 {
			list = &g.spinningSlots
		}
		// The list is filtered in place: recordState appends at most one slot for each one read.
		slots := *list
		*list = slots[:0]
		for _, slot := range slots {
			state, err := s.runner.Resume(slot)
			if err != nil {
				return err
			}
			s.recordState(g, slot, state)
		}
		if spinningCount > 0 && len(g.spinningSlots) == spinningCount {
			s.stalledGroups = append(s.stalledGroups, g)
			return nil
		}
	}
	if s.freeGroups = append(s.freeGroups, g); s.TimingModel != nil {
		s.TimingModel.EndWorkgroup(g.timingGroup)
	}
	return nil
}

// resumeStalledGroups runs the stalled workgroups in turn, until at most maxCount remain.
func (s *Scheduler) resumeStalledGroups(maxCount int) error {
	for len(s.stalledGroups) > maxCount {
		groups := slices.Clone(s.stalledGroups)
		s.stalledGroups = s.stalledGroups[:0]
		for _, g := range groups {
			s.runner.SelectWorkgroup(g.id, g.sharedMemory)
			if err := s.runGroup(g); err != nil {
				return err
			}
		}
	}
	return nil
}
