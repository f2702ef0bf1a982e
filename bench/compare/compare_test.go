package compare_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"golang.org/x/perf/benchmath"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/compare"
	"github.com/shaderbench/shaderbench/bench/format"
)

// parseResults reads CSV whose rows are parted by " / ".
func parseResults(t *testing.T, header, rows string) *bench.Set {
	t.Helper()
	set, err := format.Read(strings.NewReader("shader,"+header+"\n"+strings.ReplaceAll(rows, " / ", "\n")), "test", format.Options{Target: "gpu"})
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func renderReport(t *testing.T, r *compare.Report, f compare.Format, limit int) string {
	t.Helper()
	var text strings.Builder
	if err := r.Write(&text, f, limit); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestCompareReportsExpectedVerdict(t *testing.T) {
	budget := compare.Policy{Budgets: []compare.Budget{{Match: "lit/**", Max: map[string]float64{"registers": 64}, Min: map[string]float64{"occupancy": 4}}}}
	budget.Thresholds.Ignore = []string{"registers", "occupancy"}
	for _, c := range []struct {
		name, header, base, head          string
		options                           compare.Options
		expectedSummaryLine, expectedText string
		expectGateFailure                 bool
	}{
		{name: "equal", header: "cycles", base: "a,1", head: "a,1", expectedSummaryLine: "unchanged"},
		{name: "smaller", header: "cycles", base: "a,100", head: "a,90", expectedSummaryLine: "improved: 1 helped", expectedText: "in affected programs: 100 -> 90 (-10.00%)"},
		{name: "one shader grows by 5%", header: "cycles", base: "a,100 / b,9000", head: "a,105 / b,8000", expectedSummaryLine: "regressed: 1 hurt, 1 helped", expectGateFailure: true},
		{name: "under both thresholds", header: "cycles", base: "a,100 / b,9000", head: "a,102 / b,9000", expectedSummaryLine: "changed"},
		{name: "only the total", header: "cycles", base: "a,100 / b,100", head: "a,102 / b,102", expectedSummaryLine: "regressed: total cycles +2.00%", expectedText: "total regressed", expectGateFailure: true},
		{name: "higher is better", header: "Max Waves", base: "a,8", head: "a,10", expectedSummaryLine: "improved: 1 helped"},
		{name: "golang/go 19565: a missing shader is no gain", header: "cycles", base: "a,900 / b,100", head: "b,100", expectedSummaryLine: "regressed: 1 lost", expectedText: "shared programs: 100 -> 100", expectGateFailure: true},
		{name: "rust 48750: an added shader is no loss", header: "cycles", base: "a,100", head: "a,100 / b,900", expectedSummaryLine: "changed: 1 gained", expectedText: "shared programs: 100 -> 100"},
		{name: "rustc-perf 249: a wrong shader's values do not count", header: "status,cycles", base: "a,ok,100 / b,ok,900", head: "a,ok,100 / b,wrong,1", expectedSummaryLine: "regressed: 1 broke", expectedText: "shared programs: 100 -> 100", expectGateFailure: true},
		{name: "rustc-perf 1075: mass failure", header: "status", base: "a,ok / b,ok / c,ok", head: "a,failed / b,unsupported / c,ok", expectedSummaryLine: "regressed: 2 broke", expectedText: "2 of 3 shaders broke or were lost", expectGateFailure: true},
		{name: "github-action-benchmark 204: zero baseline", header: "spills", base: "a,0 / b,0", head: "a,4 / b,0", expectedSummaryLine: "regressed: 1 hurt", expectedText: "from 0", expectGateFailure: true},
		{name: "report.py: a changed loop count hides nothing", header: "instructions,loops,code size", base: "a,100,1,400", head: "a,900,0,3600", expectedSummaryLine: "regressed: 1 hurt", expectedText: "total code-size in shared programs: 400 -> 3600", expectGateFailure: true},
		{name: "already broken", header: "status", base: "a,wrong / b,failed / c,ok", head: "a,wrong / c,ok / d,unsupported", expectedSummaryLine: "changed: 1 gained, 1 removed", expectedText: "a is still wrong"},
		{name: "arrives wrong", header: "status", base: "a,ok", head: "a,ok / b,wrong", expectedSummaryLine: "regressed: 1 broke", expectGateFailure: true},
		{name: "fixed", header: "status", base: "a,wrong", head: "a,ok", expectedSummaryLine: "improved: 1 fixed"},
		{name: "deleted", header: "cycles", base: "a,1 / b.amber:x,1", head: "a,1", options: compare.Options{DeletedFiles: []string{"b.amber"}}, expectedSummaryLine: "changed: 1 removed"},
		{name: "renamed permutations", header: "source-hash,cycles", base: "a:X,1,10 / a:Y,1,20", head: "b:Y,1,20 / b:X,1,10", expectedSummaryLine: "unchanged: 2 renamed", expectedText: "b:X was a:X"},
		{name: "by the source", header: "source-hash,cycles", base: "a,1,10", head: "a,2,20", expectedSummaryLine: "regressed: 1 hurt", expectedText: "REGRESSION (source)", expectGateFailure: true},
		{name: "by the workload", header: "workload-hash,cycles", base: "a,1,10", head: "a,2,20", expectedSummaryLine: "changed: 1 not compared", expectedText: "not compared: workload changed"},
		{name: "size despite the workload", header: "workload-hash,code-bytes", base: "a,1,10", head: "a,2,20", expectedSummaryLine: "regressed: 1 hurt", expectedText: "REGRESSION (compiler)", expectGateFailure: true},
		{name: "by the model", header: "model,cycles", base: "a,1,10", head: "a,2,20", expectedSummaryLine: "changed: 1 not compared", expectedText: "timing model changed from 1 to 2"},
		{name: "one sample", header: "compile-ns", base: "a,10", head: "a,900", expectedSummaryLine: "unchanged", expectedText: "~ (p=1.000 n=1)"},
		{name: "over budget", header: "registers,occupancy", base: "lit/a,60,4 / b,60,4", head: "lit/a,65,3 / b,99,1", options: compare.Options{Policy: budget}, expectedSummaryLine: "regressed: 1 over budget", expectedText: "above its budget of 64", expectGateFailure: true},
		{name: "still over budget", header: "registers", base: "lit/a,70", head: "lit/a,70", options: compare.Options{Policy: budget}, expectedSummaryLine: "unchanged: 1 over budget", expectedText: "occupancy of lit/** covers none", expectGateFailure: true},
		{name: "a mistyped threshold", header: "cycles", base: "a,1", head: "a,1", options: compare.Options{Policy: compare.Policy{Thresholds: compare.Thresholds{Metrics: map[string]compare.Threshold{"cycle": {}}}}}, expectedSummaryLine: "unchanged", expectedText: "threshold for cycle, but no such metric"},
		{name: "lost and new but broken", header: "status", base: "a,ok", head: "b,failed", expectedSummaryLine: "regressed: 1 broke, 1 lost", expectedText: "1 of 1 shaders broke", expectGateFailure: true},
		{name: "two variants", header: "variant,cycles", base: "a,default,10", head: "a,fast,5", expectedSummaryLine: "improved: 1 helped", expectedText: "gpu vs gpu fast"},
		{name: "a target goes", header: "target,cycles", base: "a,x,1 / a,y,1", head: "a,x,1", expectedSummaryLine: "regressed: 1 lost", expectedText: "y is only in the base", expectGateFailure: true},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := compare.CompareSets(parseResults(t, c.header, c.base), parseResults(t, c.header, c.head), c.options)
			text := renderReport(t, r, compare.Text, 0)
			if r.FormatSummaryLine() != c.expectedSummaryLine || r.FailsGate() != c.expectGateFailure || !strings.Contains(text, c.expectedText) {
				t.Errorf("gate %v; expected %v, %q and %q in\n%s", r.FailsGate(), c.expectGateFailure, c.expectedSummaryLine, c.expectedText, text)
			}
			for _, f := range compare.ListFormats() {
				if text := renderReport(t, r, compare.Format(f), 0); strings.Contains(text, "NaN") || strings.Contains(text, "Inf") {
					t.Errorf("%s:\n%s", f, text)
				}
			}
		})
	}
}

func TestDuplicateRowsAreAllCompared(t *testing.T) {
	log := func(first int) *bench.Set {
		set, _ := format.Read(strings.NewReader(fmt.Sprintf("a - FS shader: %d inst\na - FS shader: 7 inst\n", first)), "log", format.Options{})
		return set
	}
	if got := compare.CompareSets(log(10), log(90), compare.Options{}).FormatSummaryLine(); got != "regressed: 1 hurt" {
		t.Error(got)
	}
}

func generateTimings(r *rand.Rand, scale float64) *bench.Set {
	set := &bench.Set{}
	for i := range 200 {
		samples := make([]float64, 6)
		for n := range samples {
			samples[n] = math.Round(scale * (100 + 30*r.Float64()))
		}
		set.Add(bench.Result{Config: bench.Config{Target: "gpu"}, Row: bench.Row{Key: bench.Key{Shader: fmt.Sprint(i)}}, Samples: map[string][]float64{bench.CompileNS: samples}})
	}
	return set
}

func TestNoisyMetricsAgreeWithBenchmath(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	base, head := generateTimings(r, 10), generateTimings(r, 11)
	report := compare.CompareSets(base, head, compare.Options{})
	table := report.Tables[0]
	sample := func(set *bench.Set, row int32) *benchmath.Sample {
		return benchmath.NewSample(slices.Clone(set.Tables[0].Columns[0].SamplesAt(int(row))), &benchmath.DefaultThresholds)
	}
	significant := 0
	for _, p := range table.Pairs {
		change, _ := table.CompareShader(bench.CompileNS, p)
		expected := benchmath.AssumeNothing.Compare(sample(base, p.Base), sample(head, p.Head))
		if change.Significance.PValue != expected.P {
			t.Fatalf("%s: p is %v, expected %v", change.Shader, change.Significance.PValue, expected.P)
		}
		if expected.P < expected.Alpha {
			significant++
		}
	}
	if s := table.Metrics[0]; s.HurtCount+s.HelpedCount != significant || s.Effect() != compare.Hurt || report.FailsGate() {
		t.Errorf("%d significant; have %d hurt, total %s, gate %v", significant, s.HurtCount, s.Effect(), report.FailsGate())
	}
	var policy compare.Policy
	policy.Thresholds.Metrics = map[string]compare.Threshold{bench.CompileNS: {Total: new(5.0)}}
	if !compare.CompareSets(base, head, compare.Options{Policy: policy}).FailsGate() {
		t.Error("a set threshold does not fail the gate")
	}
}

func TestMesaStatisticsMatchExpectedText(t *testing.T) {
	r := compare.CompareSets(parseResults(t, "instructions", "a,100 / b,200 / c,400 / d,100 / e,50"), parseResults(t, "instructions", "a,90 / b,180 / c,388 / d,86 / e,50"), compare.Options{})
	// The differences have mean -14 and standard deviation 4.32, and t(3) is 3.182.
	const expected = `total instructions in shared programs: 850 -> 794 (-6.59%)
instructions in affected programs: 800 -> 744 (-7.00%)
helped: 4
HURT: 0
helped stats (abs) min: 10 max: 20 x̄: 14 x̃: 13
helped stats (rel) min: 3.00% max: 14.00% x̄: 9.25% x̃: 10.00%
95% mean confidence interval for instructions value: -20.87 -7.13
95% mean confidence interval for instructions %-change: -16.53% -1.97%
Instructions are helped.
`
	if got := renderReport(t, r, compare.Text, 0); !strings.Contains(got, expected) {
		t.Error(got)
	}
	if got, expected := r.Tables[0].Metrics[0].Geomean.Base, math.Pow(100*200*400*100*50, 0.2); math.Abs(got-expected) > 1e-9 {
		t.Errorf("geomean %v, expected %v", got, expected)
	}
}

// servo 33261.
func TestMarkdownFitsCommentLimit(t *testing.T) {
	for _, targets := range []int{1, 150} {
		var base, head []string
		for i := range 3000 {
			name := fmt.Sprintf("%s/%d,t%d,", strings.Repeat("long", 40), i, i%targets)
			base, head = append(base, name+"100,100"), append(head, name+"150,50")
		}
		header := "target,code-bytes,cycles"
		r := compare.CompareSets(parseResults(t, header, strings.Join(base, "\n")), parseResults(t, header, strings.Join(head[1:], "\n")), compare.Options{})
		text := renderReport(t, r, compare.Markdown, 0)
		if len(text) > 65535 || !strings.Contains(text, "**lost**") || strings.Count(text, "<details>") != strings.Count(text, "</details>") {
			t.Errorf("%d targets: %d bytes, ending %q", targets, len(text), text[len(text)-200:])
		}
	}
}

func TestShaderNamesAreEscaped(t *testing.T) {
	const name = "=@all|`<img>\x1b[2J"
	r := compare.CompareSets(parseResults(t, "cycles", name+",1"), parseResults(t, "cycles", name+",2"), compare.Options{})
	for f, expected := range map[compare.Format]string{
		compare.Markdown: "| `` =@all\\|`<img> [2J `` |",
		compare.Text:     "=@all|`<img> [2J",
		compare.CSV:      "hurt,'=@all|`<img> [2J",
	} {
		if text := renderReport(t, r, f, 0); !strings.Contains(text, expected) {
			t.Errorf("%s lacks %q:\n%s", f, expected, text)
		}
	}
}

// FuzzCompare checks that any two readable files give a report in every format.
func FuzzCompare(f *testing.F) {
	f.Add("shader,status,cycles,x-ns,coverage\na,ok,0,1,5\nb,wrong,-2,1,5\n", "shader,cycles,x-ns,coverage\na,1e-300,2,0\nc,1e99,1,\n")
	f.Add("BenchmarkA 1 2 ns/op\nBenchmarkA 1 2 ns/op\n", "BenchmarkA 1 0 ns/op\nBenchmarkA 1 3 ns/op\n")
	f.Fuzz(func(t *testing.T, baseText, headText string) {
		base, baseErr := format.Read(strings.NewReader(baseText), "base", format.Options{MaxBytes: 1 << 20})
		head, headErr := format.Read(strings.NewReader(headText), "head", format.Options{MaxBytes: 1 << 20})
		if baseErr != nil || headErr != nil {
			return
		}
		r := compare.CompareSets(base, head, compare.Options{})
		for _, f := range compare.ListFormats() {
			renderReport(t, r, compare.Format(f), 1)
		}
		if same := compare.CompareSets(base, base, compare.Options{}); same.CountOutcomes().UncomparedCount == 0 && same.Verdict != bench.Unchanged {
			t.Errorf("a file against itself is %s", same.FormatSummaryLine())
		}
	})
}

func TestChangesAreSortedBySeverity(t *testing.T) {
	base := parseResults(t, "workload-hash,cycles", "a,1,100 / b,1,100 / c,1,0 / d,1,100 / e,1,100 / f,1,100 / g,1,100 / h,1,0")
	head := parseResults(t, "workload-hash,cycles", "a,1,50 / b,1,101 / c,1,2 / d,2,900 / e,1,99 / f,1,300 / g,1,100 / h,1,7")
	table := compare.CompareSets(base, head, compare.Options{}).Tables[0]
	order := ""
	for _, c := range table.Metrics[0].Changes {
		order += c.Shader
	}
	groups := table.SummarizeGroups(bench.Cycles, func(k bench.Key) string { return fmt.Sprint(k.Shader < "c") })
	if order != "hcfbdea" || groups[1].Total != (compare.Delta{Base: 200, Head: 151}) || groups[0].HurtCount != 3 {
		t.Errorf("order %s, groups %+v %+v", order, groups[0].MetricSummary, groups[1].MetricSummary)
	}
}

func TestDeferredChangeListsGiveSameReport(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var rows [2][]string
	for i := range 500 {
		for side := range rows {
			rows[side] = append(rows[side], fmt.Sprintf("s%d,%d", i, 90+random.IntN(20)))
		}
	}
	base, head := parseResults(t, "cycles", strings.Join(rows[0], " / ")), parseResults(t, "cycles", strings.Join(rows[1], " / "))
	for _, limit := range []int{1, 32, 33, 0} {
		got := renderReport(t, compare.CompareSets(base, head, compare.Options{DeferChangeLists: true}), compare.Text, limit)
		if expected := renderReport(t, compare.CompareSets(base, head, compare.Options{}), compare.Text, limit); got != expected {
			t.Errorf("with limit %d the report is\n%s\nexpected\n%s", limit, got, expected)
		}
	}
}
