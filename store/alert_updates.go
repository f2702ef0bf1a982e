package store

import (
	"cmp"
	"slices"
	"time"

	"github.com/shaderbench/shaderbench/bench/alert"
)

// updateAlerts applies the alert rules after runs were compared again. reparented lists the commits with new parents.
func (t *txn) updateAlerts(runs, reparented []int64) error {
	if len(runs) == 0 {
		return nil
	}
	loader := newAlertLoader(t)
	acknowledged, err := loader.reconcileAlerts(runs)
	if err != nil {
		return err
	}
	if err := loader.updateRecoveries(runs, reparented); err != nil {
		return err
	}
	if len(runs) == 1 && runs[0] == t.newRunKey && len(reparented) == 0 {
		err = loader.resolveAfterExtension(t.newRunKey, 0)
	} else {
		err = loader.resolveAlerts()
	}
	if err != nil {
		return err
	}
	return t.updateAcceptedLevels(acknowledged)
}

// reconcileAlerts opens, moves and deletes the alerts of runs to match their verdicts. It returns the runs
// that have gained an acknowledged alert.
func (l *alertLoader) reconcileAlerts(runs []int64) (acknowledged []int64, err error) {
	compared, err := queryRows(l.txn, "SELECT run_key, verdict, coalesce(id, 0) FROM runs LEFT JOIN alerts USING (run_key) WHERE run_key"+inJSONArray+"ORDER BY run_key",
		queryArgs{toJSON(runs)}, func(r *alert.Run) queryArgs { return queryArgs{&r.Commit, &r.Verdict, &r.AlertID} })
	if err != nil {
		return nil, err
	}
	changes, now := alert.ReconcileAlerts(compared, l.loadTree), time.Now().Unix()
	opened := slices.Clone(changes.CommitsToOpen)
	for _, move := range changes.Reassignments {
		opened = append(opened, move.TargetCommit)
		l.recordError(l.exec("UPDATE alerts SET run_key = ?, is_notified = 0, updated_at = ? WHERE id = ?", move.TargetCommit, now, move.AlertID))
	}
	for _, run := range changes.CommitsToOpen {
		l.recordError(l.exec(`INSERT INTO alerts (run_key, opened_at, updated_at, is_acknowledged, note)
			SELECT ?1, ?2, ?2, coalesce(max(is_acknowledged), 0), coalesce(max(note), '') FROM retained_notes WHERE run_key = ?1`, run, now))
	}
	if len(changes.AlertsToDelete) > 0 {
		ids := toJSON(changes.AlertsToDelete)
		l.recordError(l.exec("INSERT OR REPLACE INTO retained_notes SELECT run_key, is_acknowledged, note FROM alerts WHERE id"+inJSONArray+"AND (is_acknowledged OR note != '')", ids))
		l.recordError(l.exec("DELETE FROM alerts WHERE id"+inJSONArray, ids))
	}
	l.recordError(l.exec(`UPDATE alerts SET is_accepted = NOT is_accepted WHERE run_key`+inJSONArray+
		`AND is_accepted != (SELECT min(is_accepted) FROM run_configs r WHERE r.run_key = alerts.run_key AND +`+isRegressed+")", toJSON(runs)))
	acknowledged, err = queryColumn[int64](l.txn, "SELECT run_key FROM alerts WHERE run_key"+inJSONArray+"AND is_acknowledged", toJSON(opened))
	return acknowledged, cmp.Or(l.err, err)
}

// inheritNotes copies the acknowledgement of a withdrawn alert to the alert of the commit that replaced its own:
// one that was recorded later, with the same parent or the same subject and author.
func (l *alertLoader) inheritNotes() error {
	type succession struct {
		oldRun, newRun alert.CommitKey
		isAcknowledged bool
		note           string
	}
	successions, err := queryRows(l.txn, `SELECT old.run_key, new.run_key, old.is_acknowledged, old.note
		FROM alerts old CROSS JOIN commits o ON o.commit_key = old.run_key
		CROSS JOIN alerts new ON new.id > old.id CROSS JOIN commits n ON n.commit_key = new.run_key
		WHERE old.is_withdrawn AND o.is_abandoned AND (old.is_acknowledged OR old.note != '')
			AND NOT new.is_withdrawn AND NOT new.is_acknowledged AND new.note = '' AND new.recovered_by_key IS NULL
			AND (n.parent_key = o.parent_key OR n.subject != '' AND (n.subject, n.author) = (o.subject, o.author))
		ORDER BY old.id DESC`, nil, func(s *succession) queryArgs { return queryArgs{&s.oldRun, &s.newRun, &s.isAcknowledged, &s.note} })
	if err != nil {
		return err
	}
	var acknowledged []int64
	isDone := map[alert.CommitKey]bool{}
	for _, s := range successions {
		isRelated, isCovered := alert.MatchConditions(l.listConditions(s.oldRun), l.listConditions(s.newRun))
		if isDone[s.newRun] || !isRelated {
			continue
		}
		isDone[s.newRun], s.isAcknowledged = true, s.isAcknowledged && isCovered
		if s.isAcknowledged {
			acknowledged = append(acknowledged, int64(s.newRun))
		}
		l.recordError(l.exec("UPDATE alerts SET is_acknowledged = ?2, note = ?3 WHERE run_key = ?1 AND (?2 OR ?3 != '')", s.newRun, s.isAcknowledged, s.note))
	}
	if l.err != nil {
		return l.err
	}
	return l.updateAcceptedLevels(acknowledged)
}
