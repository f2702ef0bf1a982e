package alert

import (
	"cmp"
	"math"
	"slices"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/compare"
)

// ConditionKind selects what a Condition requires of a shader.
type ConditionKind uint8

// Every kind requires a valid result. Only MustExist fails for an absent shader.
const (
	MustBeValid       ConditionKind = iota // for a shader that broke
	MustExist                              // for a shader that was lost
	MustBeWithinBound                      // for a metric that regressed
)

// Condition is a recovery condition: a descendant of an alert's commit must satisfy all of them to close it.
type Condition struct {
	Kind ConditionKind
	// ConfigID, ShaderID and MetricID come from Identifiers.
	ConfigID           int64
	ShaderID, MetricID int
	// MustBeWithinBound requires Sign * value <= Bound. Sign is -1 for a lower bound, and 1 for an upper bound.
	Sign, Bound float64
}

// Identifiers assigns the config, shaders and metrics of a comparison identifiers that are stable across runs.
type Identifiers struct {
	ConfigID int64
	// BaseShaderIDs and HeadShaderIDs are indexed by row, and MetricIDs by name. HeadShaderIDs is ascending.
	BaseShaderIDs, HeadShaderIDs []int
	MetricIDs                    map[string]int
}

const (
	// maxConditions limits the conditions of one config to its most severe findings.
	maxConditions = 100
	// maxTotalContributors limits the shaders that represent a regressed total.
	maxTotalContributors = 10
)

// DeriveConditions returns the recovery conditions for a comparison's regressions, most severe first.
func DeriveConditions(comparison *compare.Table, thresholds compare.Thresholds, ids Identifiers) (conditions []Condition) {
	add := func(c Condition) {
		if len(conditions) < maxConditions {
			c.ConfigID = ids.ConfigID
			conditions = append(conditions, c)
		}
	}
	addBound := func(headRow int, metric string, sign, bound float64) {
		add(Condition{Kind: MustBeWithinBound, ShaderID: ids.HeadShaderIDs[headRow], MetricID: ids.MetricIDs[metric], Sign: sign, Bound: bound})
	}
	for _, e := range comparison.Events {
		if e.IsRegression && e.Kind == compare.Lost {
			add(Condition{Kind: MustExist, ShaderID: ids.BaseShaderIDs[e.Pair.Base]})
		} else if e.IsRegression && e.Kind == compare.LostCycles {
			addBound(int(e.Pair.Head), bench.Cycles, 1, math.MaxFloat64)
		} else if e.IsRegression {
			add(Condition{Kind: MustBeValid, ShaderID: ids.HeadShaderIDs[e.Pair.Head]})
		}
	}
	for _, b := range comparison.BudgetViolations {
		if sign := math.Copysign(1, b.Value-b.Limit); b.IsRegression {
			addBound(b.RowIndex, b.Metric, sign, sign*b.EffectiveLimit)
		}
	}
	for _, s := range comparison.Metrics {
		sign := findSign(s.Direction)
		threshold, _ := thresholds.Lookup(s.Metric)
		for _, change := range s.Changes[:s.RegressionCount] {
			addBound(int(change.Pair.Head), s.Name, sign, sign*change.Base+math.Abs(change.Base)*threshold/100)
		}
		if !s.IsRegression {
			continue
		}
		// A total has recovered when its largest contributors have each undone at least half of their change.
		hurt := slices.Clone(s.Changes[:s.HurtCount])
		slices.SortStableFunc(hurt, func(a, b compare.Change) int {
			return cmp.Compare(sign*(b.Head-b.Base), sign*(a.Head-a.Base))
		})
		for _, change := range hurt[:min(len(hurt), maxTotalContributors)] {
			addBound(int(change.Pair.Head), s.Name, sign, sign*(change.Base+change.Head)/2)
		}
	}
	return conditions
}

// findSign returns the Sign of a bound that keeps a value from getting worse.
func findSign(direction bench.Direction) float64 {
	if direction == bench.HigherIsBetter {
		return -1
	}
	return 1
}
