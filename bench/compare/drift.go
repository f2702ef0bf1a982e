package compare

import (
	"cmp"
	"iter"
	"math"

	"github.com/shaderbench/shaderbench/bench"
)

// DefaultDriftThreshold is the percentage by which a value may get worse over any number of commits.
const DefaultDriftThreshold = 10.0

// FindDriftThreshold returns a metric's drift threshold in percent, infinite if it cannot drift.
// The default is never stricter than the thresholds of a single commit.
func (t *Table) FindDriftThreshold(m bench.Metric) float64 {
	thresholds := t.policy.Thresholds
	shader, total := thresholds.Lookup(m)
	own := thresholds.Metrics[m.Name].Drift
	switch {
	case m.IsNoisy || thresholds.ignoresMetric(m) || own == nil && math.IsInf(shader, 1):
		return math.Inf(1)
	case math.IsInf(total, 1):
		total = 0
	}
	return *cmp.Or(own, thresholds.Drift, new(max(DefaultDriftThreshold, shader, total)))
}

// DriftDelta is a change of one shader that counts towards its drift.
type DriftDelta struct {
	Pair RowPair
	Delta
	// IsRegression is set if the change exceeds the threshold of a single commit, and IsAccepted if an accept glob covers it.
	IsRegression, IsAccepted bool
}

// IterateDriftDeltas yields every comparable improvement of a metric, and the rises where the metric decides.
func (t *Table) IterateDriftDeltas(s *MetricSummary) iter.Seq[DriftDelta] {
	m := t.newMetricComparer(s.Name)
	return func(yield func(DriftDelta) bool) {
		for _, p := range s.changedPairs {
			d, _ := m.lookupDelta(p)
			worse, threshold := d.ComputeRegressionPercent(m.Direction), m.findShaderThreshold(p)
			isCounted := m.isComparable(p) && (worse < 0 || m.explicitThreshold.Drift != nil || !math.IsInf(threshold, 1))
			if isCounted && !yield(DriftDelta{p, d, worse > threshold, worse > 0 && m.isAccepted(p)}) {
				return
			}
		}
	}
}
