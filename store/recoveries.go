package store

import (
	"slices"

	"github.com/shaderbench/shaderbench/bench/alert"
)

// regressionRef identifies a run's regression in one config.
type regressionRef struct {
	runKey   alert.CommitKey
	configID int64
}

// isRegressed is the SQL condition of the index regressions_by_config.
const isRegressed = " verdict = 'regressed' "

// updateRecoveries updates the table recoveries after runs were compared again, and reparented commits got new parents.
func (l *alertLoader) updateRecoveries(runs, reparented []int64) error {
	// These have new conditions, or a recovery whose results have changed.
	invalidated, err := queryColumn[int64](l.txn, "SELECT run_key FROM recoveries WHERE recovered_by_key"+inJSONArray+"UNION SELECT value FROM json_each(?1)", toJSON(runs))
	if err != nil {
		return err
	}
	if err := l.searchRecoveries(invalidated); err != nil {
		return err
	}
	// A new parent gives the runs below it new ancestors, whose alerts they may close.
	for _, commit := range reparented {
		var hasAlertedAncestor bool
		if err := l.queryOptionalRow(ancestorsCTE+"SELECT 1 FROM ancestors CROSS JOIN alerts ON run_key = commit_key WHERE distance > 0 LIMIT 1", queryArgs{commit}, &hasAlertedAncestor); err != nil {
			return err
		}
		if hasAlertedAncestor {
			descendants, err := queryColumn[int64](l.txn, descendantsCTE+"SELECT run_key FROM descendants CROSS JOIN runs ON run_key = commit_key", commit)
			if err != nil {
				return err
			}
			runs = slices.Concat(runs, descendants)
		}
	}
	for _, run := range runs {
		if err := l.addRecoveries(alert.CommitKey(run)); err != nil {
			return err
		}
	}
	return l.err
}

// searchRecoveries replaces the recoveries of runs, by testing their descendants.
func (l *alertLoader) searchRecoveries(runs []int64) error {
	if err := l.exec("DELETE FROM recoveries WHERE run_key"+inJSONArray, toJSON(runs)); err != nil {
		return err
	}
	regressions, err := queryRows(l.txn, "SELECT run_key, config_id FROM run_configs WHERE run_key"+inJSONArray+"AND +"+isRegressed, queryArgs{toJSON(runs)},
		func(r *regressionRef) queryArgs { return queryArgs{&r.runKey, &r.configID} })
	if err != nil {
		return err
	}
	for _, r := range regressions {
		var conditions []alert.Condition
		var recoveries []alert.CommitKey
		var commit alert.CommitKey
		var snapshotID int64
		err := l.forEachRow(descendantsCTE+"SELECT commit_key, snapshot_id FROM descendants CROSS JOIN run_configs ON run_key = commit_key AND config_id = ?2",
			queryArgs{r.runKey, r.configID}, queryArgs{&commit, &snapshotID}, func() error {
				if conditions == nil {
					conditions = slices.Collect(l.iterateConditions(r))
				}
				hasRecoveredEarlier := len(recoveries) > 0 && l.loadTree().FindRecovery(r.runKey, commit, recoveries) != 0
				if !hasRecoveredEarlier && alert.HasRecovered(slices.Values(conditions), l.newObserver(snapshotID)) {
					recoveries = append(recoveries, commit)
				}
				return l.err
			})
		if err != nil {
			return err
		}
		if err := l.exec("INSERT INTO recoveries SELECT ?, ?, value FROM json_each(?) WHERE value IS NOT NULL", r.runKey, r.configID, toJSON(recoveries)); err != nil {
			return err
		}
	}
	return nil
}

// addRecoveries records which regressions of its ancestors a run recovers from.
func (l *alertLoader) addRecoveries(run alert.CommitKey) error {
	type runSnapshot struct {
		configID, id int64
		isLatest     bool
	}
	snapshots, err := queryRows(l.txn, "SELECT config_id, snapshot_id, snapshot_id = (SELECT max(id) FROM snapshots WHERE config_id = r.config_id) FROM run_configs r WHERE run_key = ?",
		queryArgs{run}, func(s *runSnapshot) queryArgs { return queryArgs{&s.configID, &s.id, &s.isLatest} })
	if err != nil {
		return err
	}
	for _, s := range snapshots {
		for _, regressedRun := range l.listRecoveryCandidates(run, s.configID, s.id) {
			if l.testRecovery(regressionRef{regressedRun, s.configID}, s.id, s.isLatest) && l.loadTree().DescendsFrom(run, regressedRun) {
				l.recordError(l.exec("INSERT OR IGNORE INTO recoveries VALUES (?, ?, ?)", regressedRun, s.configID, run))
			}
		}
	}
	return l.err
}

// listRecoveryCandidates returns the other runs that regressed in a config, except those that have a cached unmet condition
// for the run's snapshot, and those that have recovered in the run's ancestry.
func (l *alertLoader) listRecoveryCandidates(run alert.CommitKey, configID, snapshotID int64) (candidates []alert.CommitKey) {
	var recoveredRuns, recoveries []alert.CommitKey
	// ORDER BY makes SQLite merge the two indexes.
	l.recordError(l.queryRow(`SELECT (SELECT group_concat(run_key) FROM (
			SELECT run_key FROM run_configs INDEXED BY regressions_by_config WHERE config_id = ?1 AND`+isRegressed+`
			EXCEPT SELECT run_key FROM unmet_conditions WHERE config_id = ?1 AND snapshot_id <= ?2 ORDER BY 1)),
		group_concat(run_key), group_concat(recovered_by_key) FROM recoveries WHERE config_id = ?1`,
		queryArgs{configID, snapshotID}, keyListScanner{&candidates}, keyListScanner{&recoveredRuns}, keyListScanner{&recoveries}))
	isExcluded := make(map[alert.CommitKey]bool, len(recoveredRuns))
	for i, regressedRun := range recoveredRuns {
		// A regression on another branch may meet its conditions at every run, and so has no cached one.
		if tree := l.loadTree(); !tree.DescendsFrom(run, regressedRun) || tree.FindRecovery(regressedRun, run, recoveries[i:i+1]) != 0 {
			isExcluded[regressedRun] = true
		}
	}
	return slices.DeleteFunc(candidates, func(candidate alert.CommitKey) bool { return candidate == run || isExcluded[candidate] })
}
