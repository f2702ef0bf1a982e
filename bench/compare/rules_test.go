package compare_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/compare"
)

func TestCycleChangeSelectsGatingMetrics(t *testing.T) {
	// A timing model marks cycles as simulated.
	const simulated = "model,source-hash,cycles,"
	for _, c := range []struct{ name, header, base, head, expectedSummaryLine string }{
		{"source, level, larger", simulated + "code-bytes,branches", "a,1,1,100,100,1", "a,1,2,100,200,2", "changed"},
		{"source, level, one more scalar register", simulated + "scalar-registers", "a,1,1,100,10", "a,1,2,100,11", "changed"},
		{"source, level, new spills", simulated + "spills", "a,1,1,100,0", "a,1,2,100,1", "regressed: 1 hurt"},
		{"source, faster, new spills", simulated + "spills,occupancy", "a,1,1,100,0,8", "a,1,2,50,1,4", "improved: 1 helped"},
		{"source, slower, smaller", simulated + "code-bytes", "a,1,1,100,100", "a,1,2,104,10", "regressed: 1 hurt"},
		{"source, one shader within its threshold", simulated + "loops", "a,1,1,100,0", "a,1,2,102,1", "changed"},
		{"source, one shader slightly faster", simulated + "loops", "a,1,1,100,0", "a,1,2,98,0", "changed"},
		{"source, two shaders within theirs", simulated + "loops", "a,1,1,100,0 / b,1,3,100,0", "a,1,2,102,0 / b,1,4,102,0", "regressed: total cycles +2.00%"},
		{"source, added code runs", simulated + "instructions,coverage", "a,1,1,100,100,50", "a,1,2,100,200,70", "changed"},
		{"source, added code never runs", simulated + "instructions,coverage", "a,1,1,100,100,50", "a,1,2,100,200,25", "regressed: 1 hurt"},
		{"compiler, level, larger", simulated + "code-bytes", "a,1,1,100,100", "a,1,1,100,104", "regressed: 1 hurt"},
		{"compiler, level, more registers", simulated + "registers", "a,1,1,100,10", "a,1,1,100,20", "changed"},
		{"compiler, faster, larger", simulated + "code-bytes", "a,1,1,100,100", "a,1,1,90,200", "improved: 1 helped"},
		{"compiler, total faster, total larger", simulated + "code-bytes", "a,1,1,100,100", "a,1,1,98,102", "improved"},
		{"faster on one target only", "target," + simulated + "loops", "a,x,1,1,100,0 / a,y,1,1,100,0", "a,x,1,2,50,0 / a,y,1,2,101,0", "improved: 1 helped"},
		{"slower on one target only", "target," + simulated + "loops", "a,x,1,1,100,0 / a,y,1,1,100,0", "a,x,1,2,50,0 / a,y,1,2,150,0", "regressed: 1 hurt"},
		{"slower with a new workload", simulated + "workload-hash", "a,1,1,100,1", "a,1,2,200,2", "regressed: 1 hurt"},
		{"faster with a new workload", simulated + "workload-hash", "a,1,1,100,1", "a,1,2,50,2", "changed: 1 not compared"},
		{"another front end", simulated + "code-bytes,front-end", "a,1,1,100,10,glslang 15", "a,1,1,200,20,glslang 16", "changed: 1 not compared"},
		{"simulation is turned off", simulated + "loops,reason", "a,1,1,100,0,", "a,1,1,,0," + bench.SimulationOffReason, "unchanged"},
		{"estimated cycles fall", "cycles,instructions", "a,100,100", "a,50,200", "regressed: 1 hurt"},
		{"an imported metric", "sends", "a,100", "a,104", "regressed: 1 hurt"},
		{"an option is removed", "source-hash,cycles", "a,1,100 / a:0=true,2,200", "a,3,100", "changed: 1 removed"},
	} {
		r := compare.CompareSets(parseResults(t, c.header, c.base), parseResults(t, c.header, c.head), compare.Options{})
		if got := r.FormatSummaryLine(); got != c.expectedSummaryLine {
			t.Errorf("%s: got %q, expected %q", c.name, got, c.expectedSummaryLine)
		}
		var stored []compare.TableSummary
		if text, err := json.Marshal(r.TableSummaries); err != nil || json.Unmarshal(text, &stored) != nil {
			t.Fatalf("%s: cannot store the summaries: %v", c.name, err)
		}
		if got := compare.JoinSummaries(stored).FormatSummaryLine(); got != c.expectedSummaryLine {
			t.Errorf("%s: stored summaries give %q, expected %q", c.name, got, c.expectedSummaryLine)
		}
	}
}

func TestAcceptGlobsCoverTotalsAndBudgets(t *testing.T) {
	base, head := parseResults(t, "cycles", "a,100 / b,100 / c,100"), parseResults(t, "cycles", "a,200 / b,102 / c,102")
	policy := compare.Policy{Budgets: []compare.Budget{{Match: "a", Max: map[string]float64{bench.Cycles: 150}}}}
	for globs, expectGateFailure := range map[string]bool{"a": true, "b c": true, "a b": false} {
		r := compare.CompareSets(base, head, compare.Options{Policy: policy, AcceptGlobs: strings.Fields(globs)})
		if r.Verdict != bench.Regressed || r.FailsGate() != expectGateFailure || r.Tables[0].IsAccepted == expectGateFailure {
			t.Errorf("accepting %s: %s, gate failure %v", globs, r.FormatSummaryLine(), r.FailsGate())
		}
	}
}

func TestSignificantNoisyChangeIsChanged(t *testing.T) {
	newTimings := func(samples ...float64) *bench.Set {
		set := &bench.Set{}
		set.Add(bench.Result{Row: bench.Row{Key: bench.Key{Shader: "a"}}, Samples: map[string][]float64{bench.CompileNS: samples}})
		return set
	}
	base := newTimings(401, 402, 403, 404, 405, 406)
	for expected, head := range map[bench.Verdict]*bench.Set{
		bench.Changed: newTimings(801, 802, 803, 804, 805, 806), bench.Unchanged: newTimings(400, 402.5, 403.5, 404.5, 405.5, 407),
	} {
		if got := compare.CompareSets(base, head, compare.Options{}).Verdict; got != expected {
			t.Errorf("got %s, expected %s", got, expected)
		}
	}
}
