package mir

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

var programCount = flag.Uint64("programs", 150, "random programs for each target")

// runAllocatorPasses runs and verifies all the allocator's passes.
func runAllocatorPasses(a *Allocator, f *Func, schedulingEnabled bool) error {
	a.Reset(f, schedulingEnabled)
	return RunPasses(a, allocatorPasses, true, nil)
}

func findPassIndex(name string) int { return slices.Index(ListPassNames(allocatorPasses), name) }

// fillOperandSizes gives the operands their sizes, as dead code elimination would, and removes nothing.
func fillOperandSizes(f *Func) *Func {
	new(deadCodeEliminator).markLiveInstrs(f)
	return f
}

func TestAllocationPreservesSemantics(t *testing.T) {
	for name, target := range map[string]*Target{
		"split": newSplitFileTarget(108, 256), "split, few registers": newSplitFileTarget(20, 24),
		"unified": newUnifiedFileTarget(256), "unified, few registers": newUnifiedFileTarget(28),
	} {
		t.Run(name, func(t *testing.T) {
			var a Allocator
			var f Func
			spills := 0
			for seed := range *programCount {
				generateProgram(&f, target, seed, 10+int(seed%29)*10, 4+int(seed%7)*12)
				expected, before := interpretFunc(fillOperandSizes(&f), false), f.String()
				if err := runAllocatorPasses(&a, &f, seed%2 == 0); err != nil {
					t.Fatalf("seed %d: %v\n%s", seed, err, before)
				}
				if actual := interpretFunc(&f, true); !slices.Equal(actual, expected) {
					t.Fatalf("seed %d: the output changed\n%s\n%s", seed, before, f.FormatListing())
				}
				usage := a.Usage()
				spills += usage[0].SpillCount + usage[1].SpillCount
			}
			if small := target.Files[1].UnitCount < 128; small && spills == 0 {
				t.Error("no program spilled")
			}
		})
	}
}

// Gen12 has one flag to allocate in a SIMD32 fragment shader that stores, and no instruction names two.
func TestFileOfOneUnitSufficesForUnaryInstructions(t *testing.T) {
	target := newUnifiedFileTarget(256)
	target.Files[0].UnitCount = 1
	var a Allocator
	var f Func
	for seed := range *programCount {
		rng := rand.New(rand.NewPCG(seed, 2))
		f.Reset(target)
		f.StartBlock()
		lanes := NewVirtualOperand(f.AddInput(Class{File: 1, Size: uint8(target.Files[1].LaneUnitCount)}, 0))
		flags := []Operand{emitDef(&f, opHash, scalarClass)}
		for range 30 {
			switch source := flags[rng.IntN(len(flags))]; rng.IntN(4) {
			case 0:
				flags = append(flags, emitDef(&f, opHash, scalarClass, source))
			case 1:
				flags = append(flags, emitDef(&f, opHash, scalarClass, source.WithFlags(Tied)))
			case 2:
				flags = append(flags, emitDef(&f, opHash, scalarClass, NewConstOperand(rng.Uint32()).WithFlags(Tied)))
			default:
				f.Emit(opStore, 0, lanes, source)
			}
		}
		expected, before := interpretFunc(fillOperandSizes(&f), false), f.String()
		if err := runAllocatorPasses(&a, &f, seed%2 == 0); err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, before)
		}
		if actual := interpretFunc(&f, true); !slices.Equal(actual, expected) {
			t.Fatalf("seed %d: the output changed\n%s\n%s", seed, before, f.FormatListing())
		}
	}
}

func TestPreSpillPreservesSemantics(t *testing.T) {
	phiOperands := 0
	for seed := range uint64(20) {
		var a Allocator
		var f Func
		generateProgram(&f, []*Target{newSplitFileTarget(20, 24), newUnifiedFileTarget(28)}[seed%2], seed, 400, 60)
		expected := interpretFunc(fillOperandSizes(&f), false)
		a.Reset(&f, seed%4 < 2)
		a.preSpiller.selectValues(&f, &a.cfg, int(seed)*10)
		for i := range f.Instrs {
			if in := &f.Instrs[i]; in.Op == OpPhi && slices.ContainsFunc(f.Uses(in), func(o Operand) bool { return a.preSpiller.values[o.getValueOrZero()].slot != 0 }) {
				phiOperands++
			}
		}
		a.preSpiller.insertSpillCode(&f, &a.insertions)
		if err := a.liveness.analyze(&f, &a.cfg); err != nil {
			t.Fatal(err)
		}
		if err := RunPasses(&a, allocatorPasses[findPassIndex("pre-spill")+1:], true, nil); err != nil || !slices.Equal(interpretFunc(&f, true), expected) {
			t.Fatalf("seed %d: the output changed, or allocation failed with error %v", seed, err)
		}
		if a.preSpiller.slotUnitCounts[1] == 0 {
			t.Errorf("seed %d: no value was pre-spilled", seed)
		}
	}
	if phiOperands == 0 {
		t.Error("no phi operand was pre-spilled, so a long chain of loops would fail with ErrTooLarge")
	}
}

func TestPreSpillEndsPhiOperandIntervalsAtTheirEdges(t *testing.T) {
	const exits = 100
	var f Func
	f.Reset(newSplitFileTarget(20, 24))
	operands := []Operand{NewVirtualOperand(f.NewValue(vectorClass))}
	for b := range BlockID(exits) {
		f.StartBlock()
		operands = append(operands, emitDef(&f, opConst, vectorClass))
		f.AddEdge(b, exits, BothCFGs)
	}
	f.StartBlock()
	f.Emit(OpPhi, 1, operands...)
	var a Allocator
	if a.cfg.build(&f); a.preSpiller.selectValues(&f, &a.cfg, exits) {
		t.Error("block-local values were selected for pre-spilling")
	}
}

func TestReusedAllocatorMakesNoHeapAllocations(t *testing.T) {
	var a Allocator
	var source, f Func
	generateProgram(&source, newSplitFileTarget(20, 24), 1, 400, 60)
	f.Edges = source.Edges
	run := func() {
		f.copyFrom(&source)
		a.Reset(&f, true)
		if err := RunPasses(&a, allocatorPasses, false, nil); err != nil {
			t.Fatal(err)
		}
	}
	for range 4 {
		run()
	}
	if n := testing.AllocsPerRun(5, run); n != 0 {
		t.Errorf("%v heap allocations for each run, expected 0", n)
	}
}

func BenchmarkAllocatorPasses(b *testing.B) {
	for name, target := range map[string]*Target{"split": newSplitFileTarget(108, 256), "unified": newUnifiedFileTarget(256), "spilling": newUnifiedFileTarget(28)} {
		for _, size := range []int{250, 25_000, 250_000} {
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) {
				var a Allocator
				var source, f Func
				generateProgram(&source, target, 1, size, 32)
				f.Edges = source.Edges
				for b.Loop() {
					f.copyFrom(&source)
					a.Reset(&f, true)
					if err := RunPasses(&a, allocatorPasses, false, nil); err != nil {
						b.Fatal(err)
					}
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*size), "ns/instruction")
			})
		}
	}
}
