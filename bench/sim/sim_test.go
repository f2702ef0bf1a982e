package sim

import (
	"reflect"
	"testing"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/sim/timing"
)

func TestSummarizeProfileDistributesAllCycles(t *testing.T) {
	got := SummarizeProfile([]bench.InstructionProfile{
		{Offset: 0, ExecutionCount: 1, Cycles: 1, ActiveLaneSum: 32}, {Offset: 4},
		{Offset: 8, ExecutionCount: 2, Cycles: 1, ActiveLaneSum: 16}, {Offset: 12, ExecutionCount: 1, Cycles: 1, ActiveLaneSum: 16},
	}, 32, timing.Report{CycleCount: 100, SampleScale: 1}, 7)
	expected := Statistics{InstructionCount: 4, TakenBranchCount: 7, CycleCount: 100, ActiveLanePercent: 50, CoveragePercent: 75, Profile: []bench.InstructionProfile{
		{Offset: 0, ExecutionCount: 1, Cycles: 33, ActiveLaneSum: 32}, {Offset: 8, ExecutionCount: 2, Cycles: 33, ActiveLaneSum: 16}, {Offset: 12, ExecutionCount: 1, Cycles: 34, ActiveLaneSum: 16},
	}}
	if !reflect.DeepEqual(got, expected) {
		t.Errorf("got %+v, expected %+v", got, expected)
	}
}

func TestSliceAtChecksBufferBounds(t *testing.T) {
	start := ComputeBufferAddress(1)
	memory := Memory{{ComputeBufferAddress(0), make([]byte, 4)}, {start, make([]byte, 8)}}
	for address, expected := range map[uint64]int{0: 0, start - 1: 0, start: 4, start + 4: 4, start + 5: 0, start + 8: 0} {
		if got := len(memory.SliceAt(address, 4)); got != expected {
			t.Errorf("%#x reaches %d bytes, expected %d", address, got, expected)
		}
	}
}
