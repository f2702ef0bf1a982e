package store_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/compare"
	"github.com/shaderbench/shaderbench/store"
)

// resultMutations are the ways in which one result can differ between commits.
var resultMutations = []func(r *bench.Result, random *rand.Rand){
	func(r *bench.Result, random *rand.Rand) { r.Values[bench.Cycles] = float64(90 + random.IntN(20)) },
	func(r *bench.Result, random *rand.Rand) { r.Values[bench.Spills] = float64(random.IntN(3)) },
	func(r *bench.Result, random *rand.Rand) { r.Values[bench.Coverage] = 100 * random.Float64() },
	func(r *bench.Result, _ *rand.Rand) { delete(r.Values, bench.Cycles) },
	func(r *bench.Result, random *rand.Rand) { r.Status = bench.Status(random.IntN(int(bench.Wrong) + 1)) },
	func(r *bench.Result, random *rand.Rand) { r.SourceHash = bench.Hash(random.Uint64()) },
	func(r *bench.Result, random *rand.Rand) { r.WorkloadHash = bench.Hash(random.Uint64()) },
	func(r *bench.Result, random *rand.Rand) { r.CodeHash = bench.Hash(random.Uint64()) },
	func(r *bench.Result, random *rand.Rand) { r.FrontEnd = fmt.Sprint("glslang ", random.IntN(2)) },
	func(r *bench.Result, random *rand.Rand) { r.Reason = fmt.Sprint("reason ", random.IntN(2)) },
	func(r *bench.Result, _ *rand.Rand) { r.Shader += "-renamed" },
	func(r *bench.Result, random *rand.Rand) {
		r.InputRuns = bench.InputRuns(fmt.Sprintf(`i%d/full/64=%d "x"/probe/1=7`, random.IntN(2), 90+random.IntN(20)))
	},
	func(r *bench.Result, random *rand.Rand) {
		level := float64(1000 * (1 + random.IntN(2)))
		r.Samples = map[string][]float64{bench.CompileNS: {level, level + 1, level + 2, level + 3, level + 4.5}}
	},
}

// Store.Compare builds rows only for the shaders that differ, and must equal a comparison of whole tables.
func TestStoredComparisonMatchesComparisonOfLoadedResults(t *testing.T) {
	const shaderCount, commitCount = 1100, 8
	ctx, path, random := t.Context(), filepath.Join(t.TempDir(), "test.db"), rand.New(rand.NewPCG(7, 8))
	policy := compare.Policy{Budgets: []compare.Budget{{Match: "d3", Max: map[string]float64{bench.Spills: 0}}, {Match: "absent", Max: map[string]float64{bench.Cycles: 1}}}}
	f := storeFixture{t, must(store.Open(ctx, path, store.Options{Policy: policy})), path}
	defer f.Close()
	var results []bench.Result
	for n := range commitCount {
		for i := len(results); i < shaderCount+n; i++ {
			results = append(results, bench.Result{
				Config: testConfig, Row: bench.Row{Key: bench.Key{Shader: fmt.Sprintf("d%d/%d-%d", i/100, n, i)}, SourceHash: bench.Hash(random.Uint64())},
				Values: map[string]float64{bench.Cycles: 100, bench.Spills: float64(i % 50 / 49), bench.Coverage: 100 * random.Float64()},
			})
		}
		// The largest count starts a checkpoint.
		for range []int{0, 1, 30, 3000}[n%4] {
			r := &results[random.IntN(len(results))]
			r.Values = maps.Clone(r.Values)
			selectRandom(random, resultMutations)(r, random)
		}
		set := &bench.Set{}
		for i, r := range results {
			if n%3 != 2 || i%400 != 7 {
				set.Add(r)
			}
		}
		f.recordSet(n, set)
	}
	formatReport := func(r *compare.Report) (lines []string) {
		var text strings.Builder
		for _, format := range []compare.Format{compare.Markdown, compare.JSON} {
			requireNoError(t, r.Write(&text, format, compare.DefaultRowLimit))
		}
		return strings.Split(text.String(), "\n")
	}
	for _, pair := range [][2]int{{0, 0}, {0, 1}, {1, 2}, {2, 0}, {2, 3}, {4, 5}, {6, 5}, {7, 1}, {3, 4}} {
		base, head := newCommit(pair[0]).ID, newCommit(pair[1]).ID
		got := formatReport(must(f.Compare(ctx, store.Selection{Commit: base}, store.Selection{Commit: head})))
		expected := formatReport(compare.CompareSets(must(f.LoadResults(ctx, base)), must(f.LoadResults(ctx, head)), compare.Options{Policy: policy, BaseName: base, HeadName: head}))
		sets, alignments, err := f.LoadAlignedResults(ctx, [2]string{base, head}, bench.Filter{})
		requireNoError(t, err)
		aligned := formatReport(compare.CompareSets(sets[0], sets[1], compare.Options{Policy: policy, BaseName: base, HeadName: head, Alignments: alignments}))
		for i := range min(len(got), len(aligned), len(expected)) {
			if got[i] != expected[i] || aligned[i] != expected[i] {
				t.Fatalf("line %d of %s..%s is %q from Compare and %q from LoadAlignedResults; expected %q", i+1, base, head, got[i], aligned[i], expected[i])
			}
		}
	}
}
