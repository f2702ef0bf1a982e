package store_test

import (
	"encoding/json"
	"math/rand/v2"
	"path/filepath"
	"testing"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/compare"
	"github.com/shaderbench/shaderbench/store"
)

func formatSummary(r *compare.Report) string {
	return string(must(json.Marshal([]any{r.FormatSummaryLine(), r.Warnings, r.TableSummaries})))
}

func TestComparisonSummaryMatchesFullComparison(t *testing.T) {
	ctx, path, random := t.Context(), filepath.Join(t.TempDir(), "test.db"), rand.New(rand.NewPCG(5, 6))
	limit := map[string]float64{bench.CodeBytes: 1}
	policy := compare.Policy{Budgets: []compare.Budget{{Match: "**", Targets: []string{"other"}, Max: limit}, {Match: "absent", Max: limit}}}
	f := storeFixture{t, must(store.Open(ctx, path, store.Options{Policy: policy})), path}
	defer f.Close()
	const commits = 8
	for _, n := range random.Perm(commits) {
		set, other := generateRandomSet(random), parseSizeSet("a=100 b=1")
		other.Tables[0].Target = "other"
		set.Merge(other)
		f.recordSet(n, set)
	}
	for n := 1; n < commits; n++ {
		c := newCommit(n)
		summary := must(f.LoadComparisonSummary(ctx, c.Parent, c.ID))
		if summary == nil {
			t.Fatalf("%s has no comparison summary", c.ID)
		}
		assertEqual(t, "summary of "+c.ID, formatSummary(summary), formatSummary(must(f.Compare(ctx, store.Selection{Commit: c.Parent}, store.Selection{Commit: c.ID}))))
	}

	assertEqual(t, "summary against another base", must(f.LoadComparisonSummary(ctx, "c0", "c2")), nil)
	defaultPolicyStore := must(store.Open(ctx, path, store.Options{}))
	defer defaultPolicyStore.Close()
	assertEqual(t, "summary under another policy", must(defaultPolicyStore.LoadComparisonSummary(ctx, "c0", "c1")), nil)
	requireNoError(t, f.AddCommits(ctx, []bench.Commit{{ID: "c1", DeletedFiles: []string{"a"}}}))
	assertEqual(t, "summary after a deleted file is recorded", must(f.LoadComparisonSummary(ctx, "c0", "c1")), nil)
}
