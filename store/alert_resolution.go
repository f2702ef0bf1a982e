package store

import (
	"slices"
	"time"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/alert"
)

// storedResolution is an alert that may be closed, with its stored state.
type storedResolution struct {
	alert.Regression
	alert.Resolution
}

// resolveAlerts updates which alerts are recovered or withdrawn. It, or resolveAfterExtension, follows every change of
// results, parents or branches.
func (l *alertLoader) resolveAlerts() error {
	// Any other alert is open, and stays so. A config that every run has cannot have been dropped.
	return l.resolveSelectedAlerts(`SELECT run_key FROM alerts WHERE recovered_by_key IS NOT NULL OR is_withdrawn
		UNION ALL SELECT commit_key FROM commits WHERE is_abandoned
		UNION ALL SELECT run_key FROM recoveries
		UNION ALL SELECT run_key FROM run_configs WHERE` + isRegressed + `AND config_id IN (
			SELECT id FROM configs WHERE (SELECT count(*) FROM run_configs WHERE config_id = id) < (SELECT count(*) FROM runs WHERE result_count > 0))`)
}

// resolveAfterExtension is resolveAlerts after a commit was added, got its first results, or replaced oldTip as a branch's
// tip; oldTip is otherwise zero. If that only extends a branch, most alerts cannot have changed, and are not loaded.
func (l *alertLoader) resolveAfterExtension(commit, oldTip int64) error {
	chain, err := l.listLeafChain(commit)
	if err != nil {
		return err
	}
	tips := []int64{oldTip}
	if oldTip == 0 {
		if tips, err = queryColumn[int64](l.txn, "SELECT tip_key FROM branches"); err != nil {
			return err
		}
	}
	if chain == nil || len(tips) > 0 && !slices.ContainsFunc(tips, func(tip int64) bool { return slices.Contains(chain, tip) }) {
		return l.resolveAlerts()
	}
	// A config that both ends of the chain have is dropped at neither.
	return l.resolveSelectedAlerts(`SELECT commit_key FROM commits WHERE commit_key = ?1 AND is_abandoned
		UNION ALL SELECT run_key FROM recoveries WHERE recovered_by_key = ?1
		UNION ALL SELECT run_key FROM run_configs WHERE`+isRegressed+`AND config_id IN (
			SELECT id FROM configs WHERE EXISTS (SELECT 1 FROM runs WHERE run_key = ?1 AND state = ?3)
				AND (SELECT count(*) FROM runs JOIN run_configs USING (run_key) WHERE run_key IN (?1, ?2) AND config_id = id AND state = ?3) < 2)`,
		commit, chain[len(chain)-1], bench.Complete)
}

// listLeafChain returns a commit and its ancestors up to the nearest one with results. It returns nil unless the
// commit has no children, and each of the others has one.
func (t *txn) listLeafChain(commit int64) (chain []int64, err error) {
	var key int64
	var hasResults bool
	err = t.forEachRow(`WITH RECURSIVE chain (commit_key, has_results) AS (
			SELECT ?1, 0 WHERE NOT EXISTS (SELECT 1 FROM commits WHERE parent_key = ?1)
			UNION ALL SELECT c.parent_key, EXISTS (SELECT 1 FROM run_configs WHERE run_key = c.parent_key) FROM chain JOIN commits c USING (commit_key)
			WHERE NOT has_results AND (SELECT count(*) FROM commits WHERE parent_key = c.parent_key) = 1)
		SELECT * FROM chain`, queryArgs{commit}, queryArgs{&key, &hasResults}, func() error {
		chain = append(chain, key)
		return nil
	})
	if !hasResults {
		return nil, err
	}
	return chain, err
}

// resolveSelectedAlerts resolves the alerts of the runs that an SQL query selects.
func (l *alertLoader) resolveSelectedAlerts(runQuery string, values ...any) error {
	var candidates []storedResolution
	var row storedResolution
	err := l.forEachRow(`SELECT a.run_key, is_abandoned, coalesce(a.recovered_by_key, 0), is_withdrawn,
			(SELECT json_group_object(config_id, json((SELECT json_group_array(v.recovered_by_key) FROM recoveries v WHERE v.run_key = a.run_key AND v.config_id = r.config_id)))
				FROM run_configs r WHERE r.run_key = a.run_key AND +`+isRegressed+`)
		FROM alerts a CROSS JOIN commits ON commit_key = a.run_key WHERE a.run_key IN (`+runQuery+")",
		values, queryArgs{&row.Commit, &row.IsAbandoned, &row.RecoveredBy, &row.IsWithdrawn, jsonScanner{&row.Recoveries}}, func() error {
			candidates, row.Recoveries = append(candidates, row), nil
			return nil
		})
	if err == nil && len(candidates) > 0 {
		err = l.saveResolutions(candidates)
	}
	if err != nil {
		return err
	}
	return l.inheritNotes()
}

func (l *alertLoader) saveResolutions(candidates []storedResolution) (err error) {
	branches := alert.Branches{Tree: l.loadTree(), IsConfigDropped: l.isConfigDropped}
	if branches.Tips, err = queryColumn[alert.CommitKey](l.txn, "SELECT tip_key FROM branches ORDER BY name"); err != nil {
		return err
	}
	branches.Leaves = branches.Tree.ListLeaves()
	imported, err := queryColumn[alert.CommitKey](l.txn, "SELECT run_key FROM runs JOIN commits ON commit_key = run_key WHERE run_key"+inJSONArray+"AND inputs_hash = 0 AND NOT is_abandoned",
		toJSON(branches.Leaves))
	if err != nil {
		return err
	}
	branches.Tips = branches.Tree.ExtendTips(branches.Tips, imported)
	for _, c := range candidates {
		if resolution := branches.Resolve(c.Regression); resolution != c.Resolution {
			l.recordError(l.exec("UPDATE alerts SET recovered_by_key = nullif(?, 0), is_withdrawn = ?, updated_at = ? WHERE run_key = ?",
				resolution.RecoveredBy, resolution.IsWithdrawn, time.Now().Unix(), c.Commit))
		}
	}
	return l.err
}

// tipConfig identifies a config on the branch that ends at tip.
type tipConfig struct {
	tip      alert.CommitKey
	configID int64
}

func (l *alertLoader) isConfigDropped(tip alert.CommitKey, configID int64) bool {
	isDropped, isKnown := l.droppedConfigs[tipConfig{tip, configID}]
	if !isKnown {
		isDropped = alert.IsConfigDropped(func(yield func(bool) bool) {
			var isMeasured bool
			l.streamRows(ancestorsCTE+`SELECT EXISTS (SELECT 1 FROM run_configs WHERE run_key = commit_key AND config_id = ?2)
				FROM ancestors CROSS JOIN runs r ON r.run_key = commit_key WHERE state = ?3`,
				queryArgs{tip, configID, bench.Complete}, queryArgs{&isMeasured}, func() bool { return yield(isMeasured) })
		})
		l.droppedConfigs[tipConfig{tip, configID}] = isDropped
	}
	return isDropped
}
