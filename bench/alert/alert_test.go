package alert_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/alert"
	"github.com/shaderbench/shaderbench/bench/compare"
)

// assertEqual compares formatted values, so that nil and empty slices are equal.
func assertEqual[T any](t *testing.T, label string, actual, expected T) {
	t.Helper()
	if fmt.Sprint(actual) != fmt.Sprint(expected) {
		t.Errorf("%s: got %+v, expected %+v", label, actual, expected)
	}
}

func TestReconcileAlertsMovesObsoleteAlertsBeforeOpeningNewOnes(t *testing.T) {
	newRegression := func(commit alert.CommitKey, id alert.ID) alert.Run {
		return alert.Run{Commit: commit, Verdict: bench.Regressed, AlertID: id}
	}
	obsolete := alert.Run{Commit: 3, Verdict: bench.Unchanged, AlertID: 7}
	for name, test := range map[string]struct {
		runs     []alert.Run
		expected alert.ChangeSet
	}{
		"consistent": {[]alert.Run{newRegression(1, 5), {Commit: 2, Verdict: bench.Changed}}, alert.ChangeSet{}},
		"open":       {[]alert.Run{newRegression(1, 0)}, alert.ChangeSet{CommitsToOpen: []alert.CommitKey{1}}},
		"delete":     {[]alert.Run{obsolete, {Commit: 4, AlertID: 8}}, alert.ChangeSet{AlertsToDelete: []alert.ID{7, 8}}},
		"move": {
			[]alert.Run{newRegression(1, 0), newRegression(2, 0), obsolete},
			alert.ChangeSet{Reassignments: []alert.Reassignment{{AlertID: 7, TargetCommit: 2}}, CommitsToOpen: []alert.CommitKey{1}},
		},
		"another branch": {[]alert.Run{newRegression(5, 0), obsolete}, alert.ChangeSet{CommitsToOpen: []alert.CommitKey{5}, AlertsToDelete: []alert.ID{7}}},
	} {
		assertEqual(t, name, alert.ReconcileAlerts(test.runs, func() *alert.CommitTree { return testTree }), test.expected)
	}
}

func TestStateFollowsFlagPrecedence(t *testing.T) {
	for state, expected := range map[bench.AlertState][]alert.StateFlags{
		bench.AlertOpen:         {0},
		bench.AlertWithdrawn:    {alert.Withdrawn, alert.Acknowledged | alert.Withdrawn},
		bench.AlertAcknowledged: {alert.Acknowledged},
		bench.AlertRecovered:    {1, 3, 5, 7},
		"":                      {0, 1, 2, 3, 4, 5, 6, 7},
	} {
		assertEqual(t, string(state), alert.ListFlags(state), expected)
	}
}

// testTree has the chain 1-2-3-4, the commit 5 that forks from 2, and the disconnected commit 6.
var testTree = alert.NewCommitTree([]alert.CommitKey{2: 1, 3: 2, 4: 3, 5: 2, 6: 0})

type commitKeys = []alert.CommitKey

func TestCommitTreeAnswersAncestryQueries(t *testing.T) {
	assertEqual(t, "ancestors of 3", slices.DeleteFunc(commitKeys{1, 2, 3, 4, 5, 6}, func(c alert.CommitKey) bool { return !testTree.DescendsFrom(3, c) }), commitKeys{1, 2, 3})
	assertEqual(t, "leaves", testTree.ListLeaves(), commitKeys{4, 5, 6})
	assertEqual(t, "left by a rebase", fmt.Sprint(testTree.ListExclusiveCommits(4, commitKeys{5})), "[4 3] true")
	assertEqual(t, "no common ancestor", fmt.Sprint(testTree.ListExclusiveCommits(2, commitKeys{6})), "[2 1] false")
	assertEqual(t, "continued tip", testTree.ExtendTips(commitKeys{2, 3}, commitKeys{4, 6}), commitKeys{2, 4})
}

func TestResolveNeedsRecoveryOnEveryBranch(t *testing.T) {
	for name, test := range map[string]struct {
		tips, recoveries commitKeys
		droppedAt        alert.CommitKey
		expected         alert.Resolution
	}{
		"fixed on one branch":  {tips: commitKeys{4, 5}, recoveries: commitKeys{3}},
		"fixed on both":        {tips: commitKeys{4, 5}, recoveries: commitKeys{4, 3, 5}, expected: alert.Resolution{RecoveredBy: 3}},
		"fix pushed away":      {tips: commitKeys{2}, recoveries: commitKeys{3}},
		"dropped on the other": {tips: commitKeys{4, 5}, recoveries: commitKeys{3}, droppedAt: 5, expected: alert.Resolution{RecoveredBy: 3}},
		"dropped":              {tips: commitKeys{5}, droppedAt: 5, expected: alert.Resolution{IsWithdrawn: true}},
		"on no branch":         {tips: commitKeys{1}, expected: alert.Resolution{IsWithdrawn: true}},
	} {
		branches := alert.Branches{Tree: testTree, Tips: test.tips, Leaves: testTree.ListLeaves(), IsConfigDropped: func(tip alert.CommitKey, _ int64) bool { return tip == test.droppedAt }}
		assertEqual(t, name, branches.Resolve(alert.Regression{Commit: 2, IsAbandoned: true, Recoveries: map[int64]commitKeys{1: test.recoveries}}), test.expected)
	}
}

func TestConfigIsDroppedAfterLongerGapThanBefore(t *testing.T) {
	assertEqual(t, "measured", alert.IsConfigDropped(slices.Values([]bool{true, false, true})), false)
	assertEqual(t, "omitted once", alert.IsConfigDropped(slices.Values([]bool{false, true, true})), true)
	assertEqual(t, "nightly", alert.IsConfigDropped(slices.Values([]bool{false, false, true, false, false, true})), false)
}

// newTable has a shader for each value of metric. A negative value is a wrong result.
func newTable(metric string, values ...float64) *bench.Table {
	set := &bench.Set{}
	for i, v := range values {
		r := bench.Result{Row: bench.Row{Key: bench.Key{Shader: fmt.Sprint("s", i)}}, Values: map[string]float64{metric: v}}
		if v < 0 {
			r.Status = bench.Wrong
		}
		set.Add(r)
	}
	return set.Tables[0]
}

// deriveConditions identifies a shader by its row, the config as 1 and the metric as 2.
func deriveConditions(metric string, base, head []float64, policy compare.Policy) []alert.Condition {
	rows := make([]int, len(base))
	for i := range rows {
		rows[i] = i
	}
	comparison := compare.CompareTables(newTable(metric, base...), newTable(metric, head...), compare.Options{Policy: policy})
	return alert.DeriveConditions(comparison, policy.Thresholds, alert.Identifiers{ConfigID: 1, BaseShaderIDs: rows, HeadShaderIDs: rows, MetricIDs: map[string]int{metric: 2}})
}

func newBound(shader int, sign, bound float64) alert.Condition {
	return alert.Condition{Kind: alert.MustBeWithinBound, ConfigID: 1, ShaderID: shader, MetricID: 2, Sign: sign, Bound: bound}
}

func TestDeriveConditionsCoversEachKindOfRegression(t *testing.T) {
	assertEqual(t, "improvement", deriveConditions(bench.CodeBytes, []float64{100}, []float64{50}, compare.Policy{}), nil)
	assertEqual(t, "broken, lost and larger", deriveConditions(bench.CodeBytes, []float64{100, 100, 100}, []float64{200, -1}, compare.Policy{}),
		[]alert.Condition{
			{Kind: alert.MustBeValid, ConfigID: 1, ShaderID: 1}, {Kind: alert.MustExist, ConfigID: 1, ShaderID: 2},
			newBound(0, 1, 103), newBound(0, 1, 150),
		})
	budget := compare.Policy{Budgets: []compare.Budget{{Match: "**", Max: map[string]float64{bench.CodeBytes: 10_000}}}}
	assertEqual(t, "budget", deriveConditions(bench.CodeBytes, []float64{9999}, []float64{10_001}, budget), []alert.Condition{newBound(0, 1, 10_000)})
}

func TestDeriveConditionsLimitsConditionCount(t *testing.T) {
	for shaderCount, expected := range map[int]int{20: 20 + 10, 150: 100} {
		base, head := slices.Repeat([]float64{100}, shaderCount), slices.Repeat([]float64{200}, shaderCount)
		assertEqual(t, fmt.Sprint(shaderCount, " shaders"), len(deriveConditions(bench.CodeBytes, base, head, compare.Policy{})), expected)
	}
}

func newObservation(results ...alert.Result) alert.Observation {
	return results
}

func TestIsMetChecksPresenceStatusAndBound(t *testing.T) {
	conditions := []alert.Condition{{Kind: alert.MustBeValid}, {Kind: alert.MustExist}, newBound(0, 1, 100), newBound(0, -1, -100)}
	for name, test := range map[string]struct {
		observation alert.Observation
		expected    []bool
	}{
		"absent":             {newObservation(), []bool{true, false, true, true}},
		"wrong":              {newObservation(alert.Result{Status: bench.Wrong, Value: 100}), []bool{false, false, false, false}},
		"at the bound":       {newObservation(alert.Result{Status: bench.Static, Value: 100}), []bool{true, true, true, true}},
		"above":              {newObservation(alert.Result{Value: 101}), []bool{true, true, false, true}},
		"no value":           {newObservation(alert.Result{Value: math.NaN()}), []bool{true, true, false, false}},
		"below once renamed": {newObservation(alert.Result{Value: 100}, alert.Result{Value: 99}), []bool{true, true, true, false}},
	} {
		for i, c := range conditions {
			assertEqual(t, fmt.Sprintf("%s: %+v", name, c), c.IsMet(test.observation), test.expected[i])
		}
	}
}

// collectDrifts returns the index of each step at which a metric drifts, when one shader takes values in turn.
func collectDrifts(t *testing.T, metric string, policy compare.Policy, isAcknowledged bool, values ...float64) (indices []int) {
	var levels alert.Levels
	for i := 1; i < len(values); i++ {
		step := &alert.Step{Base: alert.CommitKey(i), HasSameSetup: true}
		step.AddChanges(compare.CompareTables(newTable(metric, values[i-1], 1e6), newTable(metric, values[i], 1e6), compare.Options{Policy: policy}),
			alert.Identifiers{HeadShaderIDs: []int{0, 1}})
		step, err := alert.DecodeStep(step.Encode())
		if err != nil {
			t.Fatal(err)
		}
		next, drifts := levels.Advance(step, isAcknowledged)
		if levels, err = alert.DecodeLevels(next.Encode()); err != nil {
			t.Fatal(err)
		}
		if len(drifts) > 0 {
			indices = append(indices, i)
		}
	}
	return indices
}

func TestDriftIsReportedOncePerAcceptedLevel(t *testing.T) {
	rising := []float64{100, 102, 104, 106, 108, 110, 112, 114, 116, 118, 120, 122, 124}
	withThreshold := func(threshold compare.Threshold) compare.Policy {
		return compare.Policy{Thresholds: compare.Thresholds{Threshold: threshold}}
	}
	var defaults compare.Policy
	assertEqual(t, "unacknowledged", collectDrifts(t, bench.CodeBytes, defaults, false, rising...), []int{6})
	assertEqual(t, "acknowledged", collectDrifts(t, bench.CodeBytes, defaults, true, rising...), []int{6, 12})
	assertEqual(t, "own threshold", collectDrifts(t, bench.CodeBytes, withThreshold(compare.Threshold{Drift: new(15.0)}), false, rising...), []int{8})
	assertEqual(t, "looser shader threshold", collectDrifts(t, bench.CodeBytes, withThreshold(compare.Threshold{Shader: new(50.0)}), false, 100, 140), nil)
	assertEqual(t, "explaining metric", collectDrifts(t, bench.Registers, defaults, false, rising...), nil)
	assertEqual(t, "higher is better", collectDrifts(t, bench.Occupancy, defaults, false, 100, 98, 96, 94, 92, 90, 88), []int{6})
	assertEqual(t, "around the threshold", collectDrifts(t, bench.CodeBytes, defaults, false, 100, 103, 106, 109, 111, 109, 111, 104, 107, 110, 112), []int{4, 10})
	assertEqual(t, "after an improvement", collectDrifts(t, bench.CodeBytes, defaults, false, 200, 100, 103, 106, 109, 112), []int{5})
	reverted := []float64{100, 103, 106, 109, 200, 109, 111}
	assertEqual(t, "after a reverted regression", collectDrifts(t, bench.CodeBytes, defaults, false, reverted...), []int{6})
	assertEqual(t, "after an acknowledged regression", collectDrifts(t, bench.CodeBytes, defaults, true, reverted...), nil)
	assertEqual(t, "after a partial revert", collectDrifts(t, bench.CodeBytes, defaults, false, 100, 103, 106, 109, 200, 150, 153), nil)
	assertEqual(t, "after two reverts", collectDrifts(t, bench.CodeBytes, defaults, false, 100, 103, 106, 109, 200, 204, 400, 204, 109, 111), []int{9})
	assertEqual(t, "reported before the revert", collectDrifts(t, bench.CodeBytes, defaults, false, 100, 103, 106, 109, 112, 200, 112, 114), []int{4})
	assertEqual(t, "after a regression", collectDrifts(t, bench.CodeBytes, defaults, false, 100, 103, 106, 112, 115), nil)
}
