package store_test

import (
	"slices"
	"testing"
	"time"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/store"
)

func TestForgetRemovesRunsFromHistory(t *testing.T) {
	for seed := range uint64(3) {
		f, g := newStoreFixture(t), generateHistory(seed)
		arrivalOrders["in order"](f, g)
		// Only commits with children are forgotten, so they stay in the model as commits without results.
		var request store.ForgetRequest
		for _, c := range g.commits {
			if p := c.parent; p != nil && p.results != nil && g.IntN(4) == 0 {
				p.results, request.Commits = nil, append(request.Commits, p.id)
			}
		}
		assertEqual(t, "forgotten runs", len(must(f.Forget(t.Context(), request)).Runs), len(request.Commits))
		for _, c := range g.commits {
			if slices.Contains(request.Commits, c.id) { // the model's trends have a point for each commit
				must(f.Record(t.Context(), c.buildRecording()))
			}
		}
		f.checkAgainstModel(&g.modelHistory)
		checkDatabaseFile(t, f.openBackup())
	}
}

func TestDeletingRecoveryRunReopensAlert(t *testing.T) {
	f := newStoreFixture(t)
	f.recordHistory("a=100", "a=200", "a=100")
	before := must(readContents(t.Context(), f.Store))
	must(f.Forget(t.Context(), store.ForgetRequest{Commits: []string{"c2"}, IsDryRun: true}))
	assertEqual(t, "contents after a dry run", must(readContents(t.Context(), f.Store)), before)
	must(f.Forget(t.Context(), store.ForgetRequest{Commits: []string{"c2"}}))
	f.assertAlerts("alerts", "c0..c1 open")
	assertEqual(t, "branches", must(f.ListBranches(t.Context())), []store.Branch{{Name: "main", Tip: "c1", IsNamed: true}})
}

func TestPruneKeepsValuesAndDetailsInUse(t *testing.T) {
	f, ctx := newStoreFixture(t), t.Context()
	for n, size := range []float64{100, 100, 200, 200, 200} {
		set := newDetailedSet(n)
		set.Tables[0].FindColumn(bench.CodeBytes).SetValue(0, size)
		must(f.Record(ctx, bench.Recording{Commit: newCommit(n), Set: set, Log: "log", InputHash: bench.Hash(n + 1)}))
	}
	requireNoError(t, f.SetBranch(ctx, "main", "c4"))
	assertEqual(t, "nothing is old", must(f.Prune(ctx, time.Now().Add(-time.Hour), false)), store.PruneResult{})
	cutoff := time.Now().Add(time.Hour)
	plan := must(f.Prune(ctx, cutoff, true))
	assertEqual(t, "planned logs", plan.LogCount, 2)
	assertEqual(t, "pruned", must(f.Prune(ctx, cutoff, false)), plan)
	for n, isKept := range []bool{false, true, true, false, true} {
		id := newCommit(n).ID
		result := must(f.LoadResult(ctx, id, testConfig, bench.Key{Shader: "a"}))
		assertEqual(t, "detail and log of "+id, []bool{result.Detail != nil, must(f.LoadLog(ctx, id)) != ""}, []bool{isKept, isKept})
		assertEqual(t, "values of "+id, len(result.Values), 2)
	}
	_, isReused, err := f.ReuseResults(ctx, bench.Recording{Commit: newCommit(5), InputHash: 1})
	requireNoError(t, err)
	assertEqual(t, "a pruned run is reused", isReused, false)
	f.recordSet(0, newDetailedSet(0))
	assertEqual(t, "detail after recording again", must(f.LoadDetailedResults(ctx, "c0")).Tables[0].Rows[0].Detail, newDetailedSet(0).Tables[0].Rows[0].Detail)
}
