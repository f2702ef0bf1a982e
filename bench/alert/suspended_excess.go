package alert

import "slices"

// maxSuspendedExcesses limits what is stored for a value whose regressions are neither reverted nor acknowledged.
const maxSuspendedExcesses = 8

// SuspendedExcess is the excess that a value had before an unacknowledged regression. It applies again after a revert.
type SuspendedExcess struct {
	Ratio              float64
	LastAcceptedCommit CommitKey
	IsReported         bool
	// RegressionRatio compares the present value with the one before the regression.
	RegressionRatio float64
}

// applyChange returns the excess after a change from the commit base. A regression counts as reverted once an
// improvement brings its RegressionRatio to recoveryRatio or below.
func (e Excess) applyChange(change ValueChange, base CommitKey, recoveryRatio float64, isAcknowledged bool) Excess {
	reset := Excess{ShaderID: e.ShaderID, Ratio: 1}
	if change.Ratio == 0 || change.IsRegression && isAcknowledged {
		return reset
	}
	e.Suspended = slices.Clone(e.Suspended) // earlier Levels share the slice
	for i := range e.Suspended {
		e.Suspended[i].RegressionRatio *= change.Ratio
	}
	if change.IsRegression {
		if e.isAboveLevel() {
			e.Suspended = append(e.Suspended, SuspendedExcess{e.Ratio, e.LastAcceptedCommit, e.IsReported, change.Ratio})
		}
		reset.Suspended = e.Suspended[max(0, len(e.Suspended)-maxSuspendedExcesses):]
		return reset
	}
	if !e.isAboveLevel() {
		e.LastAcceptedCommit = base
	}
	e.Ratio *= change.Ratio
	index := slices.IndexFunc(e.Suspended, func(s SuspendedExcess) bool { return s.RegressionRatio <= recoveryRatio+ratioTolerance })
	if index >= 0 && change.Ratio < 1 {
		s := e.Suspended[index]
		e = Excess{e.ShaderID, s.Ratio * s.RegressionRatio, s.LastAcceptedCommit, s.IsReported, e.Suspended[:index]}
	}
	if !e.isAboveLevel() {
		reset.Suspended = e.Suspended
		return reset
	}
	return e
}

func (e Excess) isAboveLevel() bool { return e.Ratio > 1+ratioTolerance }
