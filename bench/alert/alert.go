// Package alert holds the rules for when alerts open, move, close and are withdrawn, as pure functions.
// Package store loads their inputs and saves their outputs.
package alert

import (
	"math"
	"slices"

	"github.com/shaderbench/shaderbench/bench"
)

// ID identifies an alert. Zero means none.
type ID int64

// Run is a run that has just been compared with its base.
type Run struct {
	Commit  CommitKey
	Verdict bench.Verdict
	// AlertID is the run's existing alert, if any.
	AlertID ID
}

// Reassignment reassigns an alert, with its note, to another commit.
type Reassignment struct {
	AlertID      ID
	TargetCommit CommitKey
}

// ChangeSet lists the edits that make the alerts match the verdicts.
type ChangeSet struct {
	Reassignments  []Reassignment
	CommitsToOpen  []CommitKey
	AlertsToDelete []ID
}

// ReconcileAlerts returns the changes that give each regressed run, and no other, one alert. Measuring a commit inside a
// regressed range shifts the regression to that commit, so the nearest obsolete alert on the same path is moved in
// preference to opening one. loadTree is called only if there is an obsolete alert.
func ReconcileAlerts(runs []Run, loadTree func() *CommitTree) (changes ChangeSet) {
	var obsolete, missing []Run
	for _, run := range runs {
		if hasRegressed := run.Verdict == bench.Regressed; run.AlertID != 0 && !hasRegressed {
			obsolete = append(obsolete, run)
		} else if run.AlertID == 0 && hasRegressed {
			missing = append(missing, run)
		}
	}
	for _, run := range obsolete {
		index := loadTree().findNearestOnPath(run.Commit, missing)
		if index < 0 {
			changes.AlertsToDelete = append(changes.AlertsToDelete, run.AlertID)
			continue
		}
		changes.Reassignments = append(changes.Reassignments, Reassignment{run.AlertID, missing[index].Commit})
		missing = slices.Delete(missing, index, index+1)
	}
	for _, run := range missing {
		changes.CommitsToOpen = append(changes.CommitsToOpen, run.Commit)
	}
	return changes
}

// findNearestOnPath returns the index of the run that is commit's nearest ancestor or descendant, or -1.
func (t *CommitTree) findNearestOnPath(commit CommitKey, runs []Run) int {
	nearest, minDistance := -1, math.MaxInt
	for i, run := range runs {
		offset := t.depth(run.Commit) - t.depth(commit)
		if distance := max(offset, -offset); distance < minDistance && (t.DescendsFrom(commit, run.Commit) || t.DescendsFrom(run.Commit, commit)) {
			nearest, minDistance = i, distance
		}
	}
	return nearest
}
