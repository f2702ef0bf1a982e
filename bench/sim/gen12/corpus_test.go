package gen12

import (
	"slices"
	"testing"
	"time"

	"github.com/shaderbench/shaderbench/bench/corpus"
	"github.com/shaderbench/shaderbench/bench/sim"
	"github.com/shaderbench/shaderbench/bench/workload"
	"github.com/shaderbench/shaderbench/compiler"
	"github.com/shaderbench/shaderbench/compiler/ir"
	"github.com/shaderbench/shaderbench/compiler/option"
	"github.com/shaderbench/shaderbench/internal/cputime"
)

// timedExecutor accumulates the CPU time of dispatches.
type timedExecutor struct {
	*Executor
	elapsedTime *time.Duration
}

func (t timedExecutor) Dispatch(groups [3]uint32) error {
	defer func(start time.Duration) { *t.elapsedTime += cputime.ReadProcessTime() - start }(cputime.ReadProcessTime())
	return t.Executor.Dispatch(groups)
}

// BenchmarkCorpus runs the built-in compute workloads at SIMD16, including decoding. They are
// short, so it also runs each ten times after decoding once.
func BenchmarkCorpus(b *testing.B) {
	b.Run("once", func(b *testing.B) { benchmarkCorpus(b, 1) })
	b.Run("ten times", func(b *testing.B) { benchmarkCorpus(b, 10) })
}

func benchmarkCorpus(b *testing.B, runs int) {
	items, err := corpus.ListBuiltinItems()
	if err != nil {
		b.Fatal(err)
	}
	target, _ := compiler.TargetNamed("gen12-simd16")
	var units []*corpus.Unit
	var programs []*compiler.Program
	for _, item := range items {
		unit, err := new(corpus.Corpus).LoadItem(b.Context(), item)
		if err != nil {
			b.Fatal(err)
		}
		program, err := new(compiler.Compiler).Compile(unit.Shaders[0].BuildCompilerInput(), compiler.Options{Target: target, Passes: option.Default()})
		if err != nil {
			b.Fatal(err)
		}
		if len(unit.Shaders) == 1 && program.Interface.Stage == ir.Compute {
			units, programs = append(units, unit), append(programs, program)
		}
	}
	// Each workload's minimum time is reported, to exclude noise from other processes.
	best, instructions := slices.Repeat([]time.Duration{time.Hour}, len(programs)), make([]uint64, len(programs))
	for b.Loop() {
		for i, program := range programs {
			start := cputime.ReadProcessTime()
			e, err := New(program.Code, program.ConstData, program.Gen12, sim.Options{})
			elapsed := cputime.ReadProcessTime() - start
			for run := 0; run < runs && err == nil; run++ {
				shader := workload.Executable{Executor: timedExecutor{e, &elapsed}, Interface: program.Interface}
				_, err = workload.Run(b.Context(), units[i].Workload, workload.Executables{units[i].Shaders[0].Program: shader})
			}
			if err != nil {
				b.Fatal(err)
			}
			best[i], instructions[i] = min(best[i], elapsed), e.Statistics().InstructionCount
		}
	}
	var count, seconds float64
	for i := range best {
		count, seconds = count+float64(instructions[i]), seconds+best[i].Seconds()
		if testing.Verbose() {
			b.Logf("%s: %d instructions in %v", units[i].Shaders[0].Shader, instructions[i], best[i])
		}
	}
	b.ReportMetric(count/seconds, "instructions/s")
}
