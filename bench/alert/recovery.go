package alert

import (
	"iter"
	"slices"

	"github.com/shaderbench/shaderbench/bench"
)

// Result is a shader's status and its value for a condition's metric, which is NaN if there is none.
type Result struct {
	Status bench.Status
	Value  float64
}

// Observation is the part of one run that a condition depends on: the shader's result under its name
// and under each name that it was renamed to.
type Observation []Result

// Observer returns one run's observation for a condition. It lets the rules read only the results that they need.
type Observer func(Condition) Observation

// IsMet reports whether an observation satisfies the condition.
func (c Condition) IsMet(o Observation) bool {
	if c.Kind == MustExist && len(o) == 0 {
		return false
	}
	return !slices.ContainsFunc(o, func(r Result) bool {
		isWithinBound := c.Kind != MustBeWithinBound || c.Sign*r.Value <= c.Bound
		return !r.Status.HasValidMetrics() || !isWithinBound
	})
}

// HasRecovered reports whether a run meets all of a regression's conditions. One without conditions never recovers.
func HasRecovered(conditions iter.Seq[Condition], observe Observer) (recovered bool) {
	for c := range conditions {
		if recovered = c.IsMet(observe(c)); !recovered {
			break
		}
	}
	return recovered
}

// MatchConditions compares the conditions of two alerts by config, shader and metric, whatever their bounds.
// They are related if they share one, and newer is covered if older has all of its own.
func MatchConditions(older, newer []Condition) (isRelated, isCovered bool) {
	isOlder := make(map[Condition]bool, len(older))
	for _, c := range older {
		c.Bound = 0
		isOlder[c] = true
	}
	sharedCount := 0
	for _, c := range newer {
		if c.Bound = 0; isOlder[c] {
			sharedCount++
		}
	}
	return sharedCount > 0, sharedCount > 0 && sharedCount == len(newer)
}
