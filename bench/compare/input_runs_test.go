package compare

import (
	"testing"

	"github.com/shaderbench/shaderbench/bench"
)

func newGeneratedSet(sourceHash bench.Hash, runs bench.InputRuns) *bench.Set {
	reported, set := runs.Parse()[0], new(bench.Set)
	set.Add(bench.Result{
		Config: bench.Config{Toolchain: bench.BuiltinToolchain, Target: "gpu"},
		Row: bench.Row{
			Key: bench.Key{Shader: "a"}, SourceHash: sourceHash, WorkloadHash: bench.ComputeHash([]byte(reported.Profile)),
			HasGeneratedInputs: true, InputRuns: runs,
		},
		Values: map[string]float64{bench.Cycles: float64(reported.Cycles)},
	})
	return set
}

func TestComparisonSelectsOneInputProfile(t *testing.T) {
	for name, c := range map[string]struct {
		base, head bench.InputRuns
		expected   Delta
		failsGate  bool
	}{
		"the head has no full launch": {"a/full/3072=900 a/probe/256=100", "a/probe/256=800", Delta{100, 800}, true},
		"both were tuned differently": {"b/full/3072=50 a/probe/256=100 a/full/3072=900", "c/full/3072=70 a/probe/256=100 a/full/3072=990", Delta{900, 990}, true},
		"another profile got slower":  {"a/full/3072=900 a/probe/256=100 b/probe/256=200", "a/full/3072=900 a/probe/256=100 b/probe/256=400", Delta{200, 400}, true},
		"a trivial path got slower":   {"a/full/3072=900 a/probe/256=100 b/probe/256=10", "a/full/3072=900 a/probe/256=100 b/probe/256=15", Delta{900, 900}, false},
		"a gain outweighs it":         {"a/full/3072=900 a/probe/256=100 b/probe/256=50", "a/full/3072=450 a/probe/256=50 b/probe/256=70", Delta{900, 450}, false},
		"whole workgroups add work":   {"a/full/3072=3000", "a/full/3200=3120", Delta{3120, 3120}, false},
		"the base was near the limit": {"a/probe/256=900! b/probe/256=100", "b/probe/256=101 a/probe/256=unfinished", Delta{100, 101}, false},
		"the head exceeds the limit":  {"a/probe/256=900 b/probe/256=100", "b/probe/256=101 a/probe/256=unfinished", Delta{900, 101}, true},
	} {
		report := CompareSets(newGeneratedSet(1, c.base), newGeneratedSet(2, c.head), Options{})
		if change, _ := report.Tables[0].CompareShader(bench.Cycles, RowPair{}); change.Delta != c.expected || report.FailsGate() != c.failsGate {
			t.Errorf("%s: got %v and verdict %s, expected %v", name, change.Delta, report.Verdict, c.expected)
		}
	}
}
