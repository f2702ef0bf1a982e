package store

import (
	"database/sql"
	"iter"
	"math"
	"slices"

	"github.com/shaderbench/shaderbench/bench/alert"
)

// mustExistSign encodes alert.MustExist in a recovery_conditions row without a metric.
const mustExistSign = 1

// encodeCondition returns the columns slot, metric_position, sign and bound.
func encodeCondition(c alert.Condition) queryArgs {
	switch c.Kind {
	case alert.MustBeValid:
		return queryArgs{c.ShaderID, nil, 0, 0}
	case alert.MustExist:
		return queryArgs{c.ShaderID, nil, mustExistSign, 0}
	}
	return queryArgs{c.ShaderID, c.MetricID, c.Sign, c.Bound}
}

// conditionColumns are the columns that conditionRow scans.
const conditionColumns = " config_id, slot, metric_position, sign, bound "

type conditionRow struct {
	condition alert.Condition
	position  sql.NullInt64
}

func (r *conditionRow) bindFields() queryArgs {
	return queryArgs{&r.condition.ConfigID, &r.condition.ShaderID, &r.position, &r.condition.Sign, &r.condition.Bound}
}

func (r *conditionRow) decodeCondition() alert.Condition {
	c := r.condition
	switch c.MetricID = int(r.position.Int64); {
	case r.position.Valid:
		c.Kind = alert.MustBeWithinBound
	case c.Sign == mustExistSign:
		c.Kind = alert.MustExist
	default:
		c.Kind = alert.MustBeValid
	}
	return c
}

// saveConditions stores the recovery conditions of a run's comparison for one config.
func (t *txn) saveConditions(run int64, c configRecord, conditions []alert.Condition) error {
	var rows []queryArgs
	for _, condition := range conditions {
		rows = append(rows, encodeCondition(condition))
	}
	if rows == nil {
		return nil
	}
	return t.exec("INSERT INTO recovery_conditions SELECT ?, ?, key, value ->> 0, value ->> 1, value ->> 2, value ->> 3 FROM json_each(?)",
		run, c.id, toJSON(rows))
}

// iterateConditions streams a regression's recovery conditions, since the first one usually decides the outcome.
func (l *alertLoader) iterateConditions(r regressionRef) iter.Seq[alert.Condition] {
	return l.queryConditions("run_key = ? AND config_id = ?", r.runKey, r.configID)
}

// listConditions returns a run's recovery conditions for all configs.
func (l *alertLoader) listConditions(run alert.CommitKey) []alert.Condition {
	return slices.Collect(l.queryConditions("run_key = ?", run))
}

func (l *alertLoader) queryConditions(sqlCondition string, values ...any) iter.Seq[alert.Condition] {
	return func(yield func(alert.Condition) bool) {
		var row conditionRow
		l.streamRows("SELECT"+conditionColumns+"FROM recovery_conditions WHERE "+sqlCondition, values, row.bindFields(),
			func() bool { return yield(row.decodeCondition()) })
	}
}

// testRecovery reports whether a snapshot meets a regression's conditions. If it does not, and isLatestSnapshot,
// it caches an unmet condition so that later runs can skip the regression.
func (l *alertLoader) testRecovery(r regressionRef, snapshotID int64, isLatestSnapshot bool) bool {
	var last alert.Condition
	hasRecovered := alert.HasRecovered(l.iterateConditions(r), func(c alert.Condition) alert.Observation {
		last = c
		return l.loadObservation(snapshotID, c)
	})
	// deleteMetConditions tests an entry when the shader's cells change, which covers neither other names nor timings.
	if !hasRecovered && isLatestSnapshot && last.ConfigID != 0 && len(l.loadAliases(last)) == 1 {
		l.recordError(l.exec(`INSERT OR REPLACE INTO unmet_conditions SELECT ?1, ?2, ?4, ?3, ?5, ?6, ?7
			WHERE NOT EXISTS (SELECT 1 FROM timings WHERE snapshot_id = ?3 AND metric_position = ?5)`,
			append(queryArgs{r.configID, r.runKey, snapshotID}, encodeCondition(last)...)...))
	}
	return hasRecovered
}

// deleteMetConditions removes the cached unmet conditions that a new snapshot may meet. isChanged is indexed by slot.
func (t *txn) deleteMetConditions(s *snapshot, isChanged []bool) error {
	flags := make([]byte, len(isChanged))
	for slot := range flags {
		if isChanged[slot] {
			flags[slot] = 1
		}
	}
	var row conditionRow
	var run int64
	var runs []int64
	err := t.forEachRow("SELECT"+conditionColumns+", run_key FROM unmet_conditions WHERE config_id = ? AND substr(?, slot + 1, 1) = x'01'",
		queryArgs{s.config.id, flags}, append(row.bindFields(), &run), func() error {
			c := row.decodeCondition()
			// A value that has no cell may be a timing.
			if result, exists := s.cells.readResult(c.ShaderID, c.MetricID); !exists || math.IsNaN(result.Value) || c.IsMet(alert.Observation{result}) {
				runs = append(runs, run)
			}
			return nil
		})
	if err != nil || runs == nil {
		return err
	}
	return t.exec("DELETE FROM unmet_conditions WHERE config_id = ?2 AND run_key"+inJSONArray, toJSON(runs), s.config.id)
}
