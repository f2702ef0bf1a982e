package workgroup

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/shaderbench/shaderbench/bench/sim"
	"github.com/shaderbench/shaderbench/bench/sim/timing"
)

var errWaveFault = errors.New("wave fault")

// fakeWaveRunner records the scheduler's calls.
type fakeWaveRunner struct {
	// scripts has the stops of each wave of each workgroup: b for a barrier, s for a spin and f for a fault.
	scripts              [][]string
	groupIndex           uint32
	remainingYieldPoints [8]string
	callTrace            []string
}

func (f *fakeWaveRunner) SelectWorkgroup(id [3]uint32, _ []byte) { f.groupIndex = id[0] }

func (f *fakeWaveRunner) CountSteps() uint64 { return uint64(len(f.callTrace)) * minProjectionSteps }

func (f *fakeWaveRunner) Launch(slot, waveIndex, laneCount int, _ *timing.Trace) (WaveState, error) {
	f.remainingYieldPoints[slot] = f.scripts[f.groupIndex][waveIndex] + "t"
	f.callTrace = append(f.callTrace, fmt.Sprintf("g%dw%d:slot%d:%d", f.groupIndex, waveIndex, slot, laneCount))
	return f.runWave(slot)
}

func (f *fakeWaveRunner) Resume(slot int) (WaveState, error) {
	f.callTrace = append(f.callTrace, fmt.Sprintf("g%d:slot%d", f.groupIndex, slot))
	return f.runWave(slot)
}

func (f *fakeWaveRunner) runWave(slot int) (WaveState, error) {
	stop := f.remainingYieldPoints[slot][0]
	if f.remainingYieldPoints[slot] = f.remainingYieldPoints[slot][1:]; stop == 'f' {
		return Terminated, errWaveFault
	}
	return map[byte]WaveState{'b': AtBarrier, 's': Spinning, 't': Terminated}[stop], nil
}

func TestRunDispatchOrdersWaves(t *testing.T) {
	var scheduler Scheduler
	for _, c := range []struct {
		name     string
		scripts  [][]string
		dispatch Dispatch
		expected string
	}{
		{"no barrier", [][]string{{"", ""}}, Dispatch{}, "g0w0:slot0:8 g0w1:slot0:3"},
		{"a wave ends early", [][]string{{"b", "bb"}}, Dispatch{}, "g0w0:slot0:8 g0w1:slot1:3 g0:slot0 g0:slot1 g0:slot1"},
		{"a fault", [][]string{{"bf", "b"}}, Dispatch{}, "g0w0:slot0:8 g0w1:slot1:3 g0:slot0 wave fault"},
		{"a spin delays the barrier", [][]string{{"sb", "b"}}, Dispatch{}, "g0w0:slot0:8 g0w1:slot1:3 g0:slot0 g0:slot1 g0:slot0"},
		{"a spin on a later workgroup", [][]string{{"ss", ""}, {"", ""}}, Dispatch{}, "g0w0:slot0:8 g0w1:slot1:3 g0:slot0 g1w0:slot1:8 g1w1:slot1:3 g0:slot0"},
		{"reverse order", [][]string{{"", ""}, {"", ""}}, Dispatch{Options: sim.Options{ShouldReverseOrder: true}}, "g1w1:slot0:3 g1w0:slot0:8 g0w1:slot0:3 g0w0:slot0:8"},
		{
			"a sample", [][]string{{"", ""}, nil, {"", ""}, nil}, Dispatch{SampleStrata: []sim.Stratum{{FirstIndex: 2, GroupCount: 1, ProbeIndices: []uint64{0}}}},
			"g2w0:slot0:8 g2w1:slot0:3 g0w0:slot0:8 g0w1:slot0:3",
		},
		{
			"too large", [][]string{{"", ""}, nil}, Dispatch{Options: sim.Options{MaxDispatchSteps: 3 * minProjectionSteps}},
			"g0w0:slot0:8 a dispatch of [2 1 1] workgroups of about 400064 instructions is too large to run",
		},
	} {
		runner := &fakeWaveRunner{scripts: c.scripts}
		c.dispatch.GroupCount, c.dispatch.InvocationCount, c.dispatch.WaveSize = [3]uint32{uint32(len(c.scripts)), 1, 1}, 11, 8
		if err := scheduler.RunDispatch(runner, c.dispatch); err != nil {
			runner.callTrace = append(runner.callTrace, err.Error())
		}
		if actual := strings.Join(runner.callTrace, " "); actual != c.expected {
			t.Errorf("%s: got %q, expected %q", c.name, actual, c.expected)
		}
	}
}

func TestSpinDetectorYieldsOnRepeatedRegistersOrIterationLimit(t *testing.T) {
	for step, expected := range map[RegisterHash]int{0: 33, 1: 1 << 14} {
		detector, count := NewSpinDetector(true), 1
		for hash := RegisterHash(0); !detector.CountIteration() || !detector.ShouldYield(hash); hash += step {
			count++
		}
		if count != expected {
			t.Errorf("with a hash step of %d, the wave yields after %d iterations, expected %d", step, count, expected)
		}
	}
}
