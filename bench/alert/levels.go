package alert

import (
	"cmp"
	"maps"
	"slices"
)

// TotalID stands for a metric's total in place of a shader's id.
const TotalID = -1

// ratioTolerance absorbs the rounding of a product of ratios, so that a revert cancels its change.
const ratioTolerance = 1e-9

// Levels is what the rules remember of a config along a first-parent chain. Its zero value starts a chain.
// It is immutable, so branches can share it.
type Levels struct {
	// Excesses lists the values that are worse than their accepted level, by metric id and in order of shader id.
	Excesses map[int][]Excess
	// LastGoodResults locates the last good result of each shader that is broken or lost, by shader id.
	LastGoodResults map[int]ResultRef
}

// Excess is how far a value has moved from its accepted level.
type Excess struct {
	ShaderID int
	// Ratio is above 1: the value over its level, or the inverse where higher is better.
	Ratio float64
	// LastAcceptedCommit is the last commit that had the accepted level.
	LastAcceptedCommit CommitKey
	// IsReported is set from the drift's alert until the value recovers or the alert is acknowledged.
	IsReported bool
	// Suspended is in order of commit, oldest first. Ratio may be 1 if it has entries.
	Suspended []SuspendedExcess
}

// ResultRef locates a shader's result in an earlier run.
type ResultRef struct {
	Commit     CommitKey
	SnapshotID int64
	ShaderID   int
	// HasOtherSetup is set once the setup has changed, so that the result no longer compares.
	HasOtherSetup bool
}

// Drift is a value that has just moved past its drift threshold.
type Drift struct {
	MetricID int
	Excess
	// RecoveryRatio is the ratio at which the value has recovered.
	RecoveryRatio float64
	// Contributors holds the shaders' excesses if the value is a total.
	Contributors []Excess
}

// FindLastGoodResults returns the last good result of each shader of step.Returned that has one under
// the step's setup, and the commits of those under another setup.
func (l Levels) FindLastGoodResults(step *Step) (found map[int]ResultRef, incomparableCommits []CommitKey) {
	found = map[int]ResultRef{}
	for _, shaderID := range step.Returned {
		if ref, ok := l.LastGoodResults[shaderID]; ok && step.HasSameSetup && !ref.HasOtherSetup {
			found[shaderID] = ref
		} else if ok {
			incomparableCommits = append(incomparableCommits, ref.Commit)
		}
	}
	return found, incomparableCommits
}

// Advance returns the levels after a step, and the drifts that the step completes. If the step's alert
// isAcknowledged, the drifted values become the accepted levels.
func (l Levels) Advance(step *Step, isAcknowledged bool) (next Levels, drifts []Drift) {
	next = Levels{Excesses: map[int][]Excess{}, LastGoodResults: l.advanceLastGoodResults(step)}
	for metricID, excesses := range l.Excesses {
		if excesses = step.reassignExcesses(excesses); len(excesses) > 0 {
			next.Excesses[metricID] = excesses
		}
	}
	for _, m := range step.Metrics {
		excesses, metricDrifts := m.advanceExcesses(next.Excesses[m.MetricID], step.Base, isAcknowledged)
		if drifts, next.Excesses[m.MetricID] = append(drifts, metricDrifts...), excesses; len(excesses) == 0 {
			delete(next.Excesses, m.MetricID)
		}
	}
	return next, drifts
}

func (l Levels) advanceLastGoodResults(step *Step) map[int]ResultRef {
	if step.HasSameSetup && len(step.Broken)+len(step.Returned)+len(step.Removed)+len(step.Renames) == 0 {
		return l.LastGoodResults
	}
	lastGood := map[int]ResultRef{}
	for shaderID, ref := range l.LastGoodResults {
		ref.HasOtherSetup = ref.HasOtherSetup || !step.HasSameSetup
		lastGood[shaderID] = ref
	}
	for _, shaderID := range step.Broken {
		if ref, ok := lastGood[shaderID]; !ok || ref.HasOtherSetup {
			lastGood[shaderID] = ResultRef{Commit: step.Base, SnapshotID: step.BaseSnapshotID, ShaderID: shaderID}
		}
	}
	for _, shaderID := range slices.Concat(step.Returned, step.Removed) {
		delete(lastGood, shaderID)
	}
	renamed := map[int]ResultRef{}
	for oldID, newID := range step.Renames {
		if ref, ok := lastGood[oldID]; ok {
			renamed[newID] = ref
			delete(lastGood, oldID)
		}
	}
	maps.Copy(lastGood, renamed) // a rename's target may be the name of a lost shader, whose result it supersedes
	return lastGood
}

// advanceExcesses merges the step's changes into excesses.
func (m MetricStep) advanceExcesses(excesses []Excess, base CommitKey, isAcknowledged bool) (next []Excess, drifts []Drift) {
	next = make([]Excess, 0, len(excesses)+len(m.Changes))
	for _, change := range m.Changes {
		unchangedCount := 0
		for unchangedCount < len(excesses) && excesses[unchangedCount].ShaderID < change.ShaderID {
			unchangedCount++
		}
		next, excesses = append(next, excesses[:unchangedCount]...), excesses[unchangedCount:]
		e := Excess{ShaderID: change.ShaderID, Ratio: 1}
		if len(excesses) > 0 && excesses[0].ShaderID == change.ShaderID {
			e, excesses = excesses[0], excesses[1:]
		}
		e, hasDrifted := m.applyChange(e, change, base, isAcknowledged)
		if hasDrifted {
			drifts = append(drifts, Drift{MetricID: m.MetricID, Excess: e, RecoveryRatio: m.computeRecoveryRatio()})
		}
		if e.isEmpty() {
			continue
		}
		next = append(next, e)
	}
	next = append(next, excesses...)
	if len(drifts) > 0 && drifts[0].ShaderID == TotalID {
		drifts[0].Contributors = slices.DeleteFunc(slices.Clone(next[1:]), func(e Excess) bool { return !e.isAboveLevel() })
	}
	if isAcknowledged {
		next = slices.DeleteFunc(next, func(e Excess) bool {
			_, hasDrifted := slices.BinarySearchFunc(drifts, e.ShaderID, func(d Drift, id int) int { return cmp.Compare(d.ShaderID, id) })
			return hasDrifted
		})
	}
	return next, drifts
}

// computeRecoveryRatio is below MaxRatio, which keeps a value near the threshold from alerting repeatedly.
func (m MetricStep) computeRecoveryRatio() float64 { return (1 + m.MaxRatio) / 2 }

// applyChange returns a value's excess after one of the step's changes, and whether that completes a drift.
func (m MetricStep) applyChange(e Excess, change ValueChange, base CommitKey, isAcknowledged bool) (_ Excess, hasDrifted bool) {
	recoveryRatio := m.computeRecoveryRatio()
	switch e = e.applyChange(change, base, recoveryRatio, isAcknowledged); {
	case e.Ratio <= recoveryRatio+ratioTolerance:
		e.IsReported = false
	case e.Ratio > m.MaxRatio+ratioTolerance && !e.IsReported && change.Ratio > 1:
		e.IsReported, hasDrifted = true, true
	}
	return e, hasDrifted
}

// isEmpty reports whether the value needs no entry in Levels.
func (e Excess) isEmpty() bool { return !e.isAboveLevel() && len(e.Suspended) == 0 }
