package compare

import (
	"maps"
	"slices"

	"github.com/shaderbench/shaderbench/bench"
)

// MetricSummary compares one metric over the shared shaders that have it on both sides.
type MetricSummary struct {
	bench.Metric
	ShaderCount int `json:"shaders"`
	// IncomparableCount counts the shaders left out because their workload, their front end or the timing model changed.
	IncomparableCount int `json:"incomparable,omitempty"`
	// Total is the sum, or the mean of a metric in percent.
	Total Delta `json:"total"`
	// AffectedTotal is the same over the shaders that changed.
	AffectedTotal Delta `json:"affected"`
	// Geomean covers the shaders that are above zero on both sides.
	Geomean     Delta `json:"geomean"`
	HelpedCount int   `json:"helped"`
	HurtCount   int   `json:"hurt"`
	// IsRegression is true if the total exceeds its threshold. RegressionCount counts the shaders that exceed theirs.
	IsRegression    bool `json:"regression,omitempty"`
	RegressionCount int  `json:"regressions,omitempty"`
	// Significance is nil for an exact metric.
	Significance   *Significance  `json:"noise,omitempty"`
	CauseSummaries []CauseSummary `json:"byCause,omitempty"`
	// Changes lists the values that differ, beyond noise: the most hurt first, the most helped last.
	Changes []Change `json:"changes,omitempty"`

	// changedPairs holds the shaders of Changes in the order of their rows, and outcomes what each counts as in the headline.
	changedPairs []RowPair
	outcomes     []outcomeMask
	// ranking is nil until Table.rankChanges has sorted changedPairs.
	ranking *changeRanking
	// These count the regressions that are accepted, and the deciding values that improved past their threshold.
	acceptedCount, improvementCount  int
	isTotalAccepted, isTotalImproved bool
}

// CauseSummary adds up the changes that have one cause.
type CauseSummary struct {
	Cause       Cause `json:"cause"`
	ShaderCount int   `json:"shaders"`
	Delta
}

// FormatPercent formats the relative change of the total, or "~" if it is within noise.
func (s *MetricSummary) FormatPercent() string { return s.Significance.formatPercent(s.Total) }

// Effect says which way the total moved.
func (s *MetricSummary) Effect() Effect {
	if !s.Significance.isSignificant() {
		return NoEffect
	}
	return s.Total.ClassifyEffect(s.Direction)
}

func (t *Table) summarizeMetric(metric string, pairs []RowPair) *MetricSummary {
	m := t.newMetricComparer(metric)
	isRepeated := m.IsNoisy && countSampledRows(m.baseColumn) > 0 && countSampledRows(m.headColumn) > 0
	sums := m.sumValues(pairs, !m.IsNoisy || isRepeated)
	s := &MetricSummary{
		Metric: m.Metric, ShaderCount: sums.shaderCount, IncomparableCount: sums.incomparableCount, Total: Delta{sums.base.total, sums.head.total}, changedPairs: sums.differingPairs,
		Geomean: Delta{sums.base.computeGeomean(), sums.head.computeGeomean()},
	}
	var totals sampleTotals
	if isRepeated {
		s.changedPairs = slices.DeleteFunc(s.changedPairs, func(p RowPair) bool { return !m.significanceTests.isSignificant(m.lookupSamples(p)) })
		for _, p := range pairs {
			if _, ok := m.lookupDelta(p); ok && m.isComparable(p) {
				totals.add(m.lookupSamples(p))
			}
		}
	}
	if m.IsNoisy {
		if totals.baseTotals == nil {
			totals.add([]float64{s.Total.Base}, []float64{s.Total.Head})
		}
		s.Significance = m.significanceTests.computeSignificance(totals.baseTotals, totals.headTotals)
	}
	s.countChanges(&m)
	s.Total.averageIfPercent(s.Metric, s.ShaderCount)
	return s
}

// ChangedCount returns the number of Changes, listed or not.
func (s *MetricSummary) ChangedCount() int { return len(s.changedPairs) }

// countChanges applies the thresholds. Total must still be a sum.
func (s *MetricSummary) countChanges(m *metricComparer) {
	s.outcomes = make([]outcomeMask, len(s.changedPairs))
	// In the loop, no branch and no address of a store depends on a value, since either would stall on its division.
	var deciding, unaccepted totalChange
	byCause := make([]CauseSummary, len(Causes))
	hasAcceptGlobs, isExact, hasTotalThreshold := len(m.acceptGlobs) > 0, boolToInt(!s.IsNoisy), boolToInt(m.explicitThreshold.Total != nil)
	affected := 0
	for i, p := range s.changedPairs {
		d, cause := Delta{m.baseValues[p.Base], m.headValues[p.Head]}, compilerCauseIndex
		if m.allChangedInputs != 0 || m.hasModelChanged {
			cause = m.findCauseIndex(p)
		}
		byCause[cause].ShaderCount++
		byCause[cause].add(d)
		if cause > sourceCauseIndex {
			continue
		}
		affected++
		s.AffectedTotal.add(d)
		// A noisy value has moved only if that is significant, so it needs no second test.
		worse, isDeciding := d.scalePercentChange(m.regressionSign), boolToInt(m.isDeciding(p))
		threshold := m.shaderThresholds[isDeciding]
		s.HelpedCount, s.HurtCount = s.HelpedCount+boolToInt(worse < 0), s.HurtCount+boolToInt(worse > 0)
		// Thresholds are not negative, so a value cannot both regress and improve.
		regressed, improved := boolToInt(worse > threshold), isExact&boolToInt(worse < -threshold)
		s.RegressionCount, s.improvementCount = s.RegressionCount+regressed, s.improvementCount+improved
		s.outcomes[i] = hurtOutcome*outcomeMask(regressed) | helpedOutcome*outcomeMask(improved)
		minorEdit := boolToInt(cause == sourceCauseIndex) &^ (regressed | improved)
		deciding.add(d, worse, isDeciding|hasTotalThreshold, minorEdit)
		if hasAcceptGlobs && worse > 0 && m.isAccepted(p) {
			s.acceptedCount, s.outcomes[i] = s.acceptedCount+regressed, s.outcomes[i]|acceptedOutcome*outcomeMask(regressed)
		} else if hasAcceptGlobs {
			unaccepted.add(d, worse, isDeciding|hasTotalThreshold, minorEdit)
		}
	}
	if !hasAcceptGlobs {
		unaccepted = deciding
	}
	worse := s.Total.ComputeRegressionPercent(s.Direction)
	if s.IsNoisy { // its total may differ significantly although no shader's value does
		s.IsRegression = s.Significance.isSignificant() && worse > m.totalThreshold
		s.isTotalAccepted = s.IsRegression && deciding != unaccepted && unaccepted.classifyEffect(m, s.Total.Base) != Hurt
	} else {
		s.IsRegression = worse > m.totalThreshold && deciding.classifyEffect(m, s.Total.Base) == Hurt
		s.isTotalAccepted = s.IsRegression && unaccepted.classifyEffect(m, s.Total.Base) != Hurt
		s.isTotalImproved = worse < -m.totalThreshold && deciding.classifyEffect(m, s.Total.Base) == Helped
	}
	s.AffectedTotal.averageIfPercent(s.Metric, affected)
	for cause, causeSummary := range byCause {
		if causeSummary.Cause = Causes[cause]; causeSummary.ShaderCount > 0 {
			causeSummary.averageIfPercent(s.Metric, causeSummary.ShaderCount)
			s.CauseSummaries = append(s.CauseSummaries, causeSummary)
		}
	}
}

// boolToInt counts without a branch, which the direction of a change would mispredict half the time.
func boolToInt(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

func (d *Delta) add(other Delta) {
	d.Base += other.Base
	d.Head += other.Head
}

func (d *Delta) averageIfPercent(m bench.Metric, n int) {
	if m.Unit == bench.PercentUnit && n > 0 {
		d.Base /= float64(n)
		d.Head /= float64(n)
	}
}

// GroupSummary is the summary of one metric over part of a corpus.
type GroupSummary struct {
	Label string `json:"label"`
	*MetricSummary
}

// SummarizeGroups summarises a metric for each label that the shared shaders get, such as their directory or stage.
// The summaries list no changes.
func (t *Table) SummarizeGroups(metric string, label func(bench.Key) string) []GroupSummary {
	members := map[string]*[]RowPair{}
	var group *[]RowPair
	var previous string
	for _, p := range t.Pairs {
		if name := label(t.HeadKeyAt(p.Head)); group == nil || name != previous {
			if group, previous = members[name], name; group == nil {
				group = new([]RowPair)
				members[name] = group
			}
		}
		*group = append(*group, p)
	}
	groups := make([]GroupSummary, 0, len(members))
	for _, name := range slices.Sorted(maps.Keys(members)) {
		groups = append(groups, GroupSummary{name, t.summarizeMetric(metric, *members[name])})
	}
	return groups
}

// sampleTotals holds a corpus's total for each repeat that all of its shaders have.
type sampleTotals struct{ baseTotals, headTotals []float64 }

func (r *sampleTotals) add(base, head []float64) {
	r.baseTotals, r.headTotals = addSamples(r.baseTotals, base), addSamples(r.headTotals, head)
}

func addSamples(totals, samples []float64) []float64 {
	if totals == nil {
		return slices.Clone(samples)
	}
	totals = totals[:min(len(totals), len(samples))]
	for i := range totals {
		totals[i] += samples[i]
	}
	return totals
}
