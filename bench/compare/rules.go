package compare

import (
	"math"

	"github.com/shaderbench/shaderbench/bench"
)

// metricRoles is a set of the roles that metrics have in a verdict.
type metricRoles uint8

const (
	cyclesRole   metricRoles = 1 << iota
	sizeRole                 // bytes and instructions
	pressureRole             // spills and occupancy
	staticRole               // the other static metrics that predict speed, and imported metrics
	allRoles     = cyclesRole | sizeRole | pressureRole | staticRole
)

// builtinMetricRoles omits the built-in metrics that only explain a change.
var builtinMetricRoles = map[string]metricRoles{
	bench.Cycles:    cyclesRole,
	bench.CodeBytes: sizeRole, bench.Instructions: sizeRole,
	bench.Spills: pressureRole, bench.Occupancy: pressureRole,
	bench.Branches: staticRole, bench.Fills: staticRole, bench.ScratchBytes: staticRole,
}

// findMetricRole returns zero for a metric that decides only under a threshold of its own.
func findMetricRole(m bench.Metric) metricRoles {
	switch {
	case m.IsNoisy:
		return 0
	case isBuiltinMetric(m.Name):
		return builtinMetricRoles[m.Name]
	}
	return staticRole
}

// hasSimulatedCycles distinguishes cycles from a simulator from the estimates in an imported log.
func (t *Table) hasSimulatedCycles() bool {
	isSimulated := func(side *bench.Table) bool {
		return side.TimingModel != "" || side.Toolchain != bench.ImportedToolchain
	}
	return isSimulated(t.Base) && isSimulated(t.Head)
}

// assignDecidingRoles chooses, from each shared shader's change in cycles, which other metrics can make it regress.
func (t *Table) assignDecidingRoles() {
	t.decidingRoles = make([]metricRoles, t.headRows.indexLimit())
	cycles, instructions, coverage := t.newMetricComparer(bench.Cycles), t.newMetricComparer(bench.Instructions), t.newMetricComparer(bench.Coverage)
	canCyclesDecide := t.hasSimulatedCycles() && !cycles.isIgnored
	for _, p := range t.Pairs {
		t.decidingRoles[p.Head] = allRoles
		d, ok := cycles.lookupDelta(p)
		if !ok || !canCyclesDecide || d.Base == d.Head && t.changedInputs[p.Head] == 0 {
			continue
		}
		percent := d.ComputePercentChange()
		if t.changedInputs[p.Head] == sourceInput|workloadInput && percent > cycles.shaderThreshold && !cycles.hasModelChanged {
			// Otherwise any edit of the workload would hide a slower shader.
			t.changedInputs[p.Head] = sourceInput
			t.changedWorkloadCount--
			t.slowerOnNewWorkloadCount++
		}
		switch cause := cycles.findCauseIndex(p); {
		case t.changedInputs[p.Head]&finishedInput != 0:
			t.decidingRoles[p.Head] = cyclesRole
		case cause > sourceCauseIndex:
		case cause == compilerCauseIndex:
			t.decidingRoles[p.Head] = [...]metricRoles{allRoles, cyclesRole}[boolToInt(percent < -cycles.shaderThreshold)]
		case percent < -cycles.shaderThreshold:
			t.decidingRoles[p.Head] = cyclesRole
		case hasUnexecutedGrowth(&instructions, &coverage, p):
			t.decidingRoles[p.Head] = cyclesRole | pressureRole | sizeRole
		default:
			t.decidingRoles[p.Head] = cyclesRole | pressureRole
		}
	}
}

// hasUnexecutedGrowth reports whether a shader grew mostly by instructions that never ran, whose cost cycles cannot show.
func hasUnexecutedGrowth(instructions, coverage *metricComparer, p RowPair) bool {
	size, hasSize := instructions.lookupDelta(p)
	percent, hasCoverage := coverage.lookupDelta(p)
	growth := size.Head - size.Base
	unexecutedGrowth := math.Round((size.Head*(100-percent.Head) - size.Base*(100-percent.Base)) / 100)
	return hasSize && hasCoverage && growth > 0 && unexecutedGrowth > growth/2
}

// hasLostCycles reports whether a shader with valid metrics on both sides was simulated only in the base.
// Another toolchain or timing model, and turning simulation off, are not caused by the shader.
func (t *Table) hasLostCycles(baseCycles, headCycles *bench.Column, p RowPair) bool {
	_, hadCycles := baseCycles.ValueAt(int(p.Base))
	_, hasCycles := headCycles.ValueAt(int(p.Head))
	hasCycles = hasCycles && t.changedInputs[p.Head]&stepLimitInput == 0
	return hadCycles && !hasCycles && t.changedInputs[p.Head]&(unrelatedInput|stepLimitInput) != unrelatedInput &&
		t.hasSimulatedCycles() && t.Base.Toolchain == t.Head.Toolchain && !t.HasModelChanged() && t.changedInputs[p.Head]&frontEndInput == 0 &&
		t.headRows.rowAt(p.Head).Reason != bench.SimulationOffReason
}

// isDeciding reports whether the metric can make a shader regress under its general threshold.
func (m *metricComparer) isDeciding(p RowPair) bool {
	return m.decidingRoles[p.Head]&m.role != 0
}

// findShaderThreshold returns the percentage by which one shader's value may get worse.
func (m *metricComparer) findShaderThreshold(p RowPair) float64 {
	return m.shaderThresholds[boolToInt(m.isDeciding(p))]
}

// totalChange accumulates the changes that count towards a total's threshold.
type totalChange struct {
	// difference is the sum of head minus base.
	difference               float64
	hurtCounts, helpedCounts changeCounts
}

// changeCounts counts the shaders that moved in one direction.
type changeCounts struct {
	shaderCount int
	// minorEditCount counts those whose source changed, and that stayed within their own threshold.
	minorEditCount int
}

// add accumulates a change if weight is 1, and nothing if it is 0. minorEdit is also 0 or 1.
func (c *totalChange) add(d Delta, worse float64, weight, minorEdit int) {
	c.difference += (d.Head - d.Base) * float64(weight)
	hurt := weight & boolToInt(worse > 0)
	c.hurtCounts.add(hurt, minorEdit)
	c.helpedCounts.add(weight-hurt, minorEdit)
}

func (c *changeCounts) add(weight, minorEdit int) {
	c.shaderCount += weight
	c.minorEditCount += weight & minorEdit
}

// classifyEffect says which way the accumulated changes move a total past its threshold, if they do. The default
// threshold is for many small changes, so it leaves one edited shader to its own, however small the corpus.
func (c *totalChange) classifyEffect(m *metricComparer, baseSum float64) Effect {
	worse, counts := Delta{baseSum, baseSum + c.difference}.ComputeRegressionPercent(m.Direction), c.helpedCounts
	if worse > 0 {
		counts = c.hurtCounts
	}
	isDefault := m.explicitThreshold.Total == nil && m.policy.Thresholds.Total == nil
	if math.Abs(worse) <= m.totalThreshold || isDefault && counts == (changeCounts{1, 1}) {
		return NoEffect
	}
	return classifyEffect(worse)
}

// applyTotalTradeOff clears the regression of a static total if total cycles fell past their threshold.
func (t *Table) applyTotalTradeOff() {
	if cycles := t.FindMetric(bench.Cycles); cycles == nil || !cycles.isTotalImproved || !t.hasSimulatedCycles() {
		return
	}
	for _, s := range t.Metrics {
		if t.policy.Thresholds.Metrics[s.Name].Total == nil {
			s.IsRegression, s.isTotalAccepted = false, false
		}
	}
}

// isAccepted reports whether an accept glob matches either name of a shader.
func (t *Table) isAccepted(p RowPair) bool {
	return len(t.acceptGlobs) > 0 && (p.Head != noRow && bench.MatchAnyPattern(t.acceptGlobs, t.headRows.keyAt(p.Head).Shader) ||
		p.Base != noRow && bench.MatchAnyPattern(t.acceptGlobs, t.baseRows.keyAt(p.Base).Shader))
}

// computeVerdict sets Verdict and IsAccepted.
func (t *Table) computeVerdict() {
	t.Verdict = bench.Unchanged
	hasUnacceptedRegression := false
	addVerdict := func(condition bool, verdict bench.Verdict) {
		if condition {
			t.Verdict = t.Verdict.Combine(verdict)
		}
	}
	addRegression := func(isRegression, isAccepted bool) {
		addVerdict(isRegression, bench.Regressed)
		hasUnacceptedRegression = hasUnacceptedRegression || isRegression && !isAccepted
	}
	for i := range t.Events {
		e := &t.Events[i]
		addRegression(e.IsRegression, e.IsAccepted)
		addVerdict(e.Kind == Fixed, bench.Improved)
		addVerdict(e.Kind == Gained || e.Kind == Removed || t.isUncompared(e), bench.Changed)
	}
	for _, b := range t.BudgetViolations {
		addRegression(b.IsRegression, b.IsAccepted)
	}
	for _, s := range t.Metrics {
		addRegression(s.IsRegression, s.isTotalAccepted)
		addRegression(s.RegressionCount > 0, s.acceptedCount == s.RegressionCount)
		addVerdict(s.isTotalImproved || s.improvementCount > 0 && s.Effect() != Hurt, bench.Improved)
		addVerdict(s.ChangedCount() > 0 || s.IncomparableCount > 0 || s.IsNoisy && s.Effect() != NoEffect, bench.Changed)
	}
	addVerdict(t.lacksSharedMetric(), bench.Changed)
	t.IsAccepted = t.Verdict == bench.Regressed && !hasUnacceptedRegression
}

// isUncompared reports whether a shader without valid metrics on either side leaves the verdict without evidence.
func (t *Table) isUncompared(e *Event) bool {
	return e.Kind == StillBroken && (e.HasSourceChanged || t.SharedCount == 0)
}

// lacksSharedMetric reports whether the shared shaders have metrics, but none on both sides.
func (t *Table) lacksSharedMetric() bool {
	return t.SharedCount > 0 && len(t.Metrics) == 0 && len(t.Base.Columns)+len(t.Head.Columns) > 0
}

// hasEvidence reports whether a value was compared or, where there is none to compare, a status.
func (t *Table) hasEvidence() bool {
	for _, s := range t.Metrics {
		if s.ShaderCount > 0 {
			return true
		}
	}
	if t.SharedCount > 0 {
		return len(t.Base.Columns)+len(t.Head.Columns) == 0
	}
	for _, e := range t.Events {
		if e.HeadStatus != nil && e.HeadStatus.HasValidMetrics() || e.BaseStatus != nil && e.BaseStatus.HasValidMetrics() {
			return true
		}
	}
	return false
}
