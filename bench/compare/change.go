package compare

import (
	"fmt"
	"iter"
	"math"

	"github.com/shaderbench/shaderbench/bench"
)

// Cause is what a change is attributed to.
type Cause string

// The causes. Values changed by the last three are shown but not compared.
const (
	CauseCompiler    Cause = "compiler"
	CauseSource      Cause = "source"
	CauseWorkload    Cause = "workload"
	CauseTimingModel Cause = "model"
	CauseFrontEnd    Cause = "front-end"
)

// Causes lists the causes in the order of reports.
var Causes = []Cause{
	compilerCauseIndex: CauseCompiler, sourceCauseIndex: CauseSource, workloadCauseIndex: CauseWorkload, modelCauseIndex: CauseTimingModel, frontEndCauseIndex: CauseFrontEnd,
}

const (
	compilerCauseIndex = iota
	sourceCauseIndex
	workloadCauseIndex
	modelCauseIndex
	frontEndCauseIndex
)

// IsComparable reports whether values on either side of such a change measure the same thing.
func (c Cause) IsComparable() bool { return c == CauseCompiler || c == CauseSource }

// Effect says which way a value moved.
type Effect string

// The effects. A value that is equal, within noise, neutral or not comparable has none.
const (
	NoEffect Effect = ""
	Helped   Effect = "helped"
	Hurt     Effect = "hurt"
)

// Delta is a value on both sides.
type Delta struct {
	Base float64 `json:"base"`
	Head float64 `json:"head"`
}

// ComputePercentChange returns the relative change. It is infinite, never NaN, for a change from zero.
func (d Delta) ComputePercentChange() float64 {
	if d.Base == d.Head {
		return 0
	}
	return 100 * (d.Head - d.Base) / math.Abs(d.Base)
}

// FormatPercent formats the relative change: "+4.00%", "~" for none, or "from 0".
func (d Delta) FormatPercent() string {
	switch p := d.ComputePercentChange(); {
	case p == 0:
		return "~"
	case math.IsInf(p, 0):
		return "from 0"
	case math.Abs(p) < 0.005:
		return fmt.Sprintf("%+f", p)[:len("+")] + "<.01%"
	default:
		return fmt.Sprintf("%+.2f%%", p)
	}
}

// ComputeRegressionPercent returns by how many percent the value got worse: negative if it got better, zero if neither can be said.
func (d Delta) ComputeRegressionPercent(better bench.Direction) float64 {
	return d.scalePercentChange(findRegressionSign(better))
}

// findRegressionSign returns the sign of a change for the worse, or zero.
func findRegressionSign(better bench.Direction) float64 {
	switch better {
	case bench.LowerIsBetter:
		return 1
	case bench.HigherIsBetter:
		return -1
	}
	return 0
}

func (d Delta) scalePercentChange(sign float64) float64 {
	if sign == 0 { // the change may be infinite
		return 0
	}
	return sign * d.ComputePercentChange()
}

// ClassifyEffect says which way the value moved.
func (d Delta) ClassifyEffect(better bench.Direction) Effect {
	return classifyEffect(d.ComputeRegressionPercent(better))
}

func classifyEffect(worse float64) Effect {
	switch {
	case worse > 0:
		return Hurt
	case worse < 0:
		return Helped
	}
	return NoEffect
}

// Change is one value of one shader on both sides.
type Change struct {
	bench.Key
	Pair RowPair `json:"-"`
	Delta
	Cause        Cause  `json:"cause"`
	Effect       Effect `json:"effect,omitempty"`
	IsRegression bool   `json:"regression,omitempty"`
	// IsAccepted marks a regression that Options.AcceptGlobs covers.
	IsAccepted bool `json:"accepted,omitempty"`
	// IsTradeOff marks a value that got worse while the shader's cycles fell past their threshold.
	IsTradeOff bool `json:"tradeOff,omitempty"`
	// isMinor marks an exact value that the rules do not hold against the shader.
	isMinor bool
	// Significance is nil for an exact metric.
	Significance *Significance `json:"noise,omitempty"`
}

// FormatPercent formats the relative change, or "~" if it is within noise.
func (c Change) FormatPercent() string { return c.Significance.formatPercent(c.Delta) }

// CompareShader compares one value of a shared shader, changed or not. It is false if a side lacks the value.
func (t *Table) CompareShader(metric string, p RowPair) (Change, bool) {
	m := t.newMetricComparer(metric)
	d, ok := m.lookupDelta(p)
	if !ok {
		return Change{}, false
	}
	return m.buildChange(p, d), true
}

// PairDelta is a Change without its significance test, which makes it cheap to filter and sort.
type PairDelta struct {
	Pair RowPair
	Delta
	IsComparable bool
	// IsDeciding is set if the metric has a threshold for this shader, given the change in its cycles.
	IsDeciding bool
}

// IteratePairDeltas yields the values of a summary that are among its Changes, or else all, in the order of their rows.
func (t *Table) IteratePairDeltas(s *MetricSummary, all bool) iter.Seq[PairDelta] {
	m, pairs := t.newMetricComparer(s.Name), s.changedPairs
	if all {
		pairs = t.Pairs
	}
	return func(yield func(PairDelta) bool) {
		for _, p := range pairs {
			if d, ok := m.lookupDelta(p); ok && !yield(PairDelta{p, d, m.isComparable(p), !math.IsInf(m.findShaderThreshold(p), 1)}) {
				return
			}
		}
	}
}

// metricComparer compares one metric of a table.
type metricComparer struct {
	*Table
	bench.Metric
	baseColumn, headColumn          *bench.Column
	baseValues, headValues          []float64
	shaderThreshold, totalThreshold float64
	regressionSign                  float64
	// shaderThresholds holds the results of findShaderThreshold for a shader that the metric does not decide, and for one that it does.
	shaderThresholds [2]float64
	// explicitThreshold is set under the metric's name, and so applies whatever the cycles did.
	explicitThreshold          Threshold
	role                       metricRoles
	hasModelChanged, isIgnored bool
	// hasIncomparablePairs is false if isComparable holds for every pair.
	hasIncomparablePairs bool
}

func (t *Table) newMetricComparer(name string) metricComparer {
	m := metricComparer{Table: t, Metric: bench.LookupMetric(name), baseColumn: t.Base.FindColumn(name), headColumn: t.Head.FindColumn(name)}
	if m.headColumn != nil {
		m.Metric, m.headValues = m.headColumn.Metric, m.headColumn.Values
	}
	if m.baseColumn != nil {
		m.baseValues = m.baseColumn.Values
	}
	if name == bench.Cycles && t.substitutedCycles[0] != nil {
		m.baseValues, m.headValues = t.substitutedCycles[0].Values, t.substitutedCycles[1].Values
	}
	m.shaderThreshold, m.totalThreshold = t.policy.Thresholds.Lookup(m.Metric)
	m.explicitThreshold, m.role, m.isIgnored = t.policy.Thresholds.Metrics[name], findMetricRole(m.Metric), t.policy.Thresholds.ignoresMetric(m.Metric)
	if m.isIgnored {
		m.role = 0
	}
	if m.shaderThresholds = [2]float64{m.shaderThreshold, m.shaderThreshold}; m.explicitThreshold.Shader == nil {
		m.shaderThresholds[0] = math.Inf(1)
	}
	m.hasModelChanged, m.regressionSign = m.IsModelDependent && t.HasModelChanged(), findRegressionSign(m.Direction)
	m.hasIncomparablePairs = m.classifyInputs(t.allChangedInputs) > sourceCauseIndex
	return m
}

func (m *metricComparer) lookupDelta(p RowPair) (Delta, bool) {
	if int(p.Base) >= len(m.baseValues) || int(p.Head) >= len(m.headValues) {
		return Delta{}, false
	}
	d := Delta{m.baseValues[p.Base], m.headValues[p.Head]}
	return d, !math.IsNaN(d.Base + d.Head)
}

// findCauseIndex returns an index into Causes, which is quicker to count by than a name.
func (m *metricComparer) findCauseIndex(p RowPair) int {
	return m.classifyInputs(m.changedInputs[p.Head])
}

func (m *metricComparer) classifyInputs(changed inputMask) (causeIndex int) {
	switch {
	case changed&frontEndInput != 0:
		return frontEndCauseIndex
	case m.IsDynamic && (changed&workloadInput != 0 || changed&profileInput != 0 && m.Name != bench.Cycles):
		return workloadCauseIndex
	case m.hasModelChanged:
		return modelCauseIndex
	case changed&sourceInput != 0:
		return sourceCauseIndex
	}
	return compilerCauseIndex
}

func (m *metricComparer) isComparable(p RowPair) bool { return m.findCauseIndex(p) <= sourceCauseIndex }

func (m *metricComparer) lookupSamples(p RowPair) (base, head []float64) {
	return m.baseColumn.SamplesAt(int(p.Base)), m.headColumn.SamplesAt(int(p.Head))
}

func (m *metricComparer) buildChange(p RowPair, d Delta) Change {
	c := Change{Key: m.HeadKeyAt(p.Head), Pair: p, Delta: d, Cause: Causes[m.findCauseIndex(p)]}
	if m.IsNoisy {
		c.Significance = m.significanceTests.computeSignificance(m.lookupSamples(p))
	}
	if c.Cause.IsComparable() && c.Significance.isSignificant() {
		worse := d.ComputeRegressionPercent(m.Direction)
		c.Effect, c.IsRegression = classifyEffect(worse), worse > m.findShaderThreshold(p)
		c.IsAccepted = c.IsRegression && m.isAccepted(p)
		c.IsTradeOff = worse > 0 && !c.IsRegression && !m.IsDynamic && !m.IsNoisy && m.decidingRoles[p.Head] == cyclesRole
		c.isMinor = !m.IsNoisy && !c.IsRegression && !m.isIgnored
	}
	return c
}
