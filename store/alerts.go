package store

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/alert"
)

// alertFlags is an SQL expression for the alert.Flags of the alert with the alias a.
var alertFlags = fmt.Sprintf("((a.recovered_by_key IS NOT NULL) * %d + (a.is_acknowledged OR a.is_accepted) * %d + a.is_withdrawn * %d)",
	alert.Recovered, alert.Acknowledged, alert.Withdrawn)

// stateScanner scans alertFlags as the alert's state.
type stateScanner struct{ dest *bench.AlertState }

func (s stateScanner) Scan(source any) error {
	flags, _ := source.(int64)
	*s.dest = alert.StateFlags(flags).ResolveState()
	return nil
}

// queryAlerts returns the alerts that the SQL clauses select. The alerts table has the alias a.
func (t *txn) queryAlerts(clauses string, values ...any) ([]bench.Alert, error) {
	alerts, err := queryRows(t, `SELECT a.id, `+alertFlags+`, c.id, coalesce(p.id, ''), c.subject, c.author, c.commit_time,
			coalesce((SELECT (SELECT id FROM commits WHERE commit_key = since_key) FROM run_configs
				WHERE run_key = a.run_key AND +`+isRegressed+`ORDER BY since_key IS NOT NULL, config_id), b.id, ''),
			coalesce((SELECT group_concat(findings, char(10)) FROM run_configs WHERE run_key = a.run_key AND findings != ''), ''),
			a.note, coalesce(v.id, ''), a.opened_at, a.updated_at
		FROM alerts a CROSS JOIN commits c ON c.commit_key = a.run_key`+runJoins+"LEFT JOIN commits v ON v.commit_key = a.recovered_by_key "+clauses, values,
		func(a *bench.Alert) queryArgs {
			c := &a.Commit
			return queryArgs{
				&a.ID, stateScanner{&a.State}, &c.ID, &c.Parent, &c.Subject, &c.Author, unixTimeScanner{&c.Time}, &a.Base,
				&a.Summary, &a.Note, &a.RecoveredBy, unixTimeScanner{&a.OpenedAt}, unixTimeScanner{&a.UpdatedAt},
			}
		})
	const maxLines = 2 * maxReportedRegressions
	for i := range alerts {
		lines := strings.Split(alerts[i].Summary, "\n")
		alerts[i].Summary = strings.Join(lines[:min(len(lines), maxLines)], "\n")
	}
	return alerts, err
}

// AlertFilter selects alerts. Its zero value selects all.
type AlertFilter struct {
	State bench.AlertState
	// Commit is a full id.
	Commit        string
	Offset, Limit int
}

const alertOrder = " ORDER BY c.depth DESC, c.commit_time DESC, c.id DESC "

// ListAlerts returns the alerts that match f, by their commit's position, newest first.
func (s *Store) ListAlerts(ctx context.Context, f AlertFilter) ([]bench.Alert, error) {
	if f.State != "" && !slices.Contains(bench.AlertStates, f.State) {
		return nil, wrapInvalidError(fmt.Errorf("unknown alert state %q; expected one of %v", f.State, bench.AlertStates))
	}
	if f.Limit <= 0 {
		f.Limit = -1
	}
	return readValue(ctx, s, func(t *txn) ([]bench.Alert, error) {
		return t.queryAlerts(`WHERE a.id IN (SELECT a.id FROM alerts a CROSS JOIN commits c ON c.commit_key = a.run_key
			WHERE `+alertFlags+inJSONArray+"AND ?2 IN ('', c.id)"+alertOrder+"LIMIT ?3 OFFSET ?4)"+alertOrder,
			toJSON(alert.ListFlags(f.State)), f.Commit, f.Limit, f.Offset)
	})
}

// CountAlerts returns the number of alerts in each state.
func (s *Store) CountAlerts(ctx context.Context) (map[bench.AlertState]int, error) {
	return readValue(ctx, s, func(t *txn) (map[bench.AlertState]int, error) {
		counts := map[bench.AlertState]int{}
		var state bench.AlertState
		var count int
		return counts, t.forEachRow("SELECT "+alertFlags+", count(*) FROM alerts a GROUP BY 1", nil, queryArgs{stateScanner{&state}, &count}, func() error {
			counts[state] += count
			return nil
		})
	})
}

// LoadAlert returns one alert.
func (s *Store) LoadAlert(ctx context.Context, id int64) (bench.Alert, error) {
	return readValue(ctx, s, func(t *txn) (bench.Alert, error) {
		alerts, err := t.queryAlerts("WHERE a.id = ?", id)
		if err != nil {
			return bench.Alert{}, err
		} else if len(alerts) == 0 {
			return bench.Alert{}, wrapNotFoundError(ErrNotFound, "alert %d", id)
		}
		return alerts[0], nil
	})
}

// MaxNoteBytes is the maximum size of an alert's note.
const MaxNoteBytes = 4096

// AcknowledgeAlert acknowledges an alert and replaces its note unless note is blank.
func (s *Store) AcknowledgeAlert(ctx context.Context, id int64, note string) error {
	if len(note) > MaxNoteBytes {
		return wrapInvalidError(fmt.Errorf("note size %d bytes exceeds the limit of %d bytes", len(note), MaxNoteBytes))
	}
	if strings.TrimSpace(note) == "" {
		note = ""
	}
	return s.runWriteTransaction(ctx, func(t *txn) error {
		var run int64
		err := t.queryRow("UPDATE alerts SET is_acknowledged = 1, note = coalesce(nullif(?, ''), note), updated_at = ? WHERE id = ? RETURNING run_key",
			queryArgs{note, time.Now().Unix(), id}, &run)
		if err != nil {
			return wrapNotFoundError(err, "alert %d", id)
		}
		return t.updateAcceptedLevels([]int64{run})
	})
}

// ListUnsentAlerts returns the open alerts that have not been posted to the webhook, oldest first.
func (s *Store) ListUnsentAlerts(ctx context.Context) ([]bench.Alert, error) {
	return readValue(ctx, s, func(t *txn) ([]bench.Alert, error) {
		return t.queryAlerts("WHERE NOT a.is_notified AND "+alertFlags+inJSONArray+"ORDER BY a.id", toJSON(alert.ListFlags(bench.AlertOpen)))
	})
}

// MarkAlertSent records that an alert was delivered, unless the alert has since moved to another commit.
func (s *Store) MarkAlertSent(ctx context.Context, a bench.Alert) error {
	return s.runWriteTransaction(ctx, func(t *txn) error {
		return t.exec("UPDATE alerts SET is_notified = 1 WHERE id = ? AND run_key = (SELECT commit_key FROM commits WHERE id = ?)", a.ID, a.Commit.ID)
	})
}
