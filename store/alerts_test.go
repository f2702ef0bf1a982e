package store_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/store"
)

// recordHistory records a commit on main for each text of parseSizeSet.
func (f storeFixture) recordHistory(texts ...string) (last bench.Run) {
	for n, text := range texts {
		last = f.recordOnBranch("main", newCommit(n), text)
	}
	return last
}

func (f storeFixture) recordOnBranch(branch string, commit bench.Commit, text string) bench.Run {
	run := must(f.Record(f.Context(), bench.Recording{Commit: commit, Set: parseSizeSet(text)}))
	requireNoError(f.T, f.AdvanceBranch(f.Context(), branch, commit.ID))
	return run
}

func (f storeFixture) loadCommitAlert(commit string) bench.Alert {
	return must(f.ListAlerts(f.Context(), store.AlertFilter{Commit: commit}))[0]
}

func (f storeFixture) acknowledgeAlert(commit, note string) {
	requireNoError(f.T, f.AcknowledgeAlert(f.Context(), f.loadCommitAlert(commit).ID, note))
}

func (f storeFixture) assertAlerts(label string, expected ...string) {
	f.Helper()
	assertEqual(f.T, label, f.describeAlerts(), expected)
}

func TestFailedAttemptKeepsResultsAlertAndNote(t *testing.T) {
	f := newStoreFixture(t)
	f.recordHistory("a=100", "a=200")
	f.acknowledgeAlert("c1", "known")
	for _, attempt := range []bench.Recording{{ErrorMessage: "build failed", Log: "compiler output"}, {Set: &bench.Set{}}} {
		attempt.Commit, attempt.ReplaceExisting, attempt.InputHash = newCommit(1), true, 5
		run := must(f.Record(t.Context(), attempt))
		assertEqual(t, "run", fmt.Sprint(run.State, " ", run.ResultCount, " ", run.Verdict), "complete 1 regressed")
		assertEqual(t, "failed attempt", run.FailedAttempt.ErrorMessage, cmp.Or(attempt.ErrorMessage, "no results"))
		assertEqual(t, "log", strings.HasSuffix(must(f.LoadLog(t.Context(), "c1")), attempt.Log), true)
		assertEqual(t, "note", f.loadCommitAlert("c1").Note, "known")
	}
	assertEqual(t, "failed attempt after a success", f.recordSet(1, parseSizeSet("a=200")).FailedAttempt, nil)
}

func TestNotePersistsAfterBlankNoteAndReplacedResults(t *testing.T) {
	f := newStoreFixture(t)
	f.recordHistory("a=100", "a=200")
	for _, note := range []string{"known", "", " \n"} {
		f.acknowledgeAlert("c1", note)
	}
	f.recordSet(1, parseSizeSet("a=100"))
	f.assertAlerts("without the regression")
	f.recordSet(1, parseSizeSet("a=200"))
	f.assertAlerts("with it again", "c0..c1 acknowledged")
	assertEqual(t, "note", f.loadCommitAlert("c1").Note, "known")
}

func TestRestoredShaderIsComparedWithLastGoodResult(t *testing.T) {
	f := newStoreFixture(t)
	run := f.recordHistory("a=100 b=1", "a=failed b=1", "a2=wrong b=1", "a2=300 b=1")
	assertEqual(t, "run", fmt.Sprint(run.Verdict, ": ", run.Summary), "regressed: 1 fixed, worse than the last good result at c0")
	f.assertAlerts("alerts", "c0..c1 recovered c3", "c0..c3 open", "c1..c2 recovered c3")
	assertEqual(t, "finding", strings.HasPrefix(f.loadCommitAlert("c3").Summary, "gpu: a2: code-bytes 100 -> 300"), true)
	assertEqual(t, "verdict of a return at the old size", f.recordSet(3, parseSizeSet("a2=100 b=1")).Verdict, bench.Improved)
}

func TestRestoredCycleCountIsComparedWithLastValidValue(t *testing.T) {
	f := newStoreFixture(t)
	for n, cycles := range []float64{100, 0, 0, 300} {
		set := parseSizeSet("a=10")
		if cycles > 0 {
			set.Tables[0].AddColumn(bench.LookupMetric(bench.Cycles)).SetValue(0, cycles)
		}
		f.recordSet(n, set)
	}
	f.assertAlerts("alerts", "c0..c1 recovered c3", "c0..c3 open")
}

func TestDriftAlertsOnceUntilAcknowledged(t *testing.T) {
	f := newStoreFixture(t)
	for _, n := range rand.New(rand.NewPCG(1, 2)).Perm(30) {
		f.recordOnBranch("main", newCommit(n), fmt.Sprint("a=", math.Round(1000*math.Pow(1.009, float64(n)))))
	}
	assertEqual(t, "tip", must(f.ResolveCommit(t.Context(), "main")), "c29")
	f.assertAlerts("alerts", "c0..c11 open")
	assertEqual(t, "findings", f.loadCommitAlert("c11").Summary,
		"gpu: the total: code-bytes drifted +10.40% over c0..c11, from 1000 to 1104\ngpu: a: code-bytes drifted +10.40% over c0..c11, from 1000 to 1104")
	f.acknowledgeAlert("c11", "")
	f.assertAlerts("after the acknowledgement", "c0..c11 acknowledged", "c11..c22 open")
	f.recordOnBranch("main", newCommit(30), "a=1104")
	f.assertAlerts("back at the accepted level", "c0..c11 acknowledged", "c11..c22 recovered c30")
}

func TestAlertStateTracksBranchUpdates(t *testing.T) {
	f := newStoreFixture(t)
	f.recordHistory("a=100", "a=200")
	f.recordOnBranch("topic", bench.Commit{ID: "fix", Parent: "c1"}, "a=100")
	f.recordOnBranch("topic", bench.Commit{ID: "slow", Parent: "fix"}, "a=300")
	f.assertAlerts("fixed on another branch", "c0..c1 open", "fix..slow open")
	requireNoError(t, f.DeleteBranch(t.Context(), "topic"))
	f.assertAlerts("that branch deleted", "c0..c1 open", "fix..slow withdrawn")
	f.recordOnBranch("main", newCommit(2), "a=100")
	f.assertAlerts("fixed", "c0..c1 recovered c2", "fix..slow withdrawn")
	requireNoError(t, f.SetBranch(t.Context(), "main", "c1"))
	f.assertAlerts("the fix pushed away", "c0..c1 open", "fix..slow withdrawn")
}

func TestAlertIsWithdrawnWhileItsTargetIsDropped(t *testing.T) {
	f := newStoreFixture(t)
	f.recordHistory("a=100", "a=200")
	set := parseSizeSet("a=200")
	set.Tables[0].Target = "other"
	f.recordSet(2, set)
	f.assertAlerts("dropped", "c0..c1 withdrawn")
	f.recordSet(3, parseSizeSet("a=200"))
	f.assertAlerts("measured again", "c0..c1 open")
}

func TestAmendedCommitInheritsNote(t *testing.T) {
	f := newStoreFixture(t)
	f.recordHistory("a=100 b=100", "a=200 b=100")
	f.acknowledgeAlert("c1", "known")
	for _, amend := range []struct{ id, results, expected string }{
		{"reworded", "a=210 b=100", "acknowledged known"}, {"unrelated", "a=100 b=200", "open "}, {"extended", "a=200 b=200", "open known"},
	} {
		f.recordOnBranch("main", bench.Commit{ID: amend.id, Parent: "c0"}, amend.results)
		a := f.loadCommitAlert(amend.id)
		assertEqual(t, amend.id, fmt.Sprint(a.State, " ", a.Note), amend.expected)
	}
	assertEqual(t, "the first alert", f.loadCommitAlert("c1").State, bench.AlertWithdrawn)
}

func TestAcceptTrailerAcknowledgesOnlyItsOwnRange(t *testing.T) {
	f := newStoreFixture(t)
	requireNoError(t, f.AddCommits(t.Context(), []bench.Commit{{ID: "c1", Parent: "c0", AcceptGlobs: []string{"a"}}}))
	f.recordSet(0, parseSizeSet("a=100"))
	f.recordSet(2, parseSizeSet("a=400"))
	f.assertAlerts("over both commits", "c0..c2 acknowledged")
	assertEqual(t, "alerts to send", len(must(f.ListUnsentAlerts(t.Context()))), 0)
	f.recordSet(1, parseSizeSet("a=200"))
	f.assertAlerts("for each commit", "c0..c1 acknowledged", "c1..c2 open")
}

func TestHistoryFollowsRenamedAndEditedFile(t *testing.T) {
	f := newStoreFixture(t)
	requireNoError(t, f.AddCommits(t.Context(), []bench.Commit{
		{ID: "c1", Parent: "c0", DeletedFiles: []string{"a"}, RenamedFiles: map[string]string{"a": "b"}},
		{ID: "c2", Parent: "c1", DeletedFiles: []string{"b"}, RenamedFiles: map[string]string{"b": "c"}},
	}))
	f.recordSet(0, parseSizeSet("a=100"))
	assertEqual(t, "summary", f.recordSet(2, parseSizeSet("c=200")).Summary, "1 hurt, 1 renamed")
	assertEqual(t, "history", must(f.LoadHistory(t.Context(), "c2", 0, testConfig, bench.Key{Shader: "c"})).Metrics[0].Values, store.Series{100, 200})
}

func TestRunsAreComparedThroughSharedSetup(t *testing.T) {
	f, ctx := newStoreFixture(t), t.Context()
	newRecording := func(n int, setup bench.Hash, text string) bench.Recording {
		return bench.Recording{Commit: newCommit(n), Set: parseSizeSet(text), ReplaceExisting: true, InputHash: bench.Hash(n + 1), Setup: bench.Setup{Hash: setup}}
	}
	must(f.Record(ctx, newRecording(0, 1, "a=100")))
	must(f.Record(ctx, newRecording(1, 1, "a=200")))
	assertEqual(t, "verdict without a shared setup", must(f.Record(ctx, newRecording(2, 2, "a=900"))).Verdict, bench.NoVerdict)
	requireNoError(t, f.RecordAlternateResults(ctx, newRecording(1, 2, "a=900")))
	assertEqual(t, "verdict", must(f.LoadRun(ctx, "c2")).Verdict, bench.Unchanged)
	assertEqual(t, "comparison", must(f.Compare(ctx, store.Selection{Commit: "c1"}, store.Selection{Commit: "c2"})).Verdict, bench.Unchanged)
	trend := must(f.LoadTrends(ctx, store.TrendRange{Tip: "c2"})).Configs[0].Metrics[0]
	assertEqual(t, "trend", fmt.Sprint(trend.Total, trend.AdjustedTotal), "[100 200 900] [800 900 900]")
	must(f.Record(ctx, newRecording(1, 2, "a=900")))
	assertEqual(t, "setups after measuring again", must(f.ListSetupHashes(ctx, "c1")), []bench.Hash{2, 1})
	f.assertAlerts("alerts", "c0..c1 open")
}

func TestAdjustedMeanReturnsAfterRevert(t *testing.T) {
	f := newStoreFixture(t)
	for n, text := range []string{"a=80", "a=40", "a=40 b=60", "a=80 b=60"} {
		set := parseSizeSet(text)
		set.Tables[0].Columns[0].Metric = bench.LookupMetric(bench.ActiveLanes)
		f.recordSet(n, set)
	}
	trend := must(f.LoadTrends(t.Context(), store.TrendRange{Tip: "c3"})).Configs[0].Metrics[0]
	assertEqual(t, "trend", fmt.Sprint(trend.Total, trend.AdjustedTotal), "[80 40 50 70] [70 50 50 70]")
}

func TestRestoredShaderDoesNotMaskTotalRegression(t *testing.T) {
	f := newStoreFixture(t)
	f.recordHistory("a=100 b=9000", "a=100 b=failed", "a=102 b=9000", "a=100 b=9000")
	f.assertAlerts("alerts", "c0..c1 recovered c2", "c1..c2 recovered c3")
}
