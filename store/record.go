package store

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/shaderbench/shaderbench/bench"
)

// Record atomically stores a commit's run, compares it with its nearest measured ancestor and descendants,
// and updates the alerts. It is idempotent. A shard stays pending until all shards of its run have arrived.
func (s *Store) Record(ctx context.Context, r bench.Recording) (bench.Run, error) {
	if r.Set != nil {
		if err := r.Set.Validate(); err != nil {
			return bench.Run{}, wrapInvalidError(err)
		}
	}
	return s.recordRun(ctx, r, func(t *txn, runKey int64, snapshots snapshotIDs) error {
		if r.Set == nil {
			return nil
		}
		sets := []*bench.Set{r.Set}
		if !r.Set.Shard.IsUnsharded() {
			var err error
			if sets, err = t.addShard(runKey, r.Set); err != nil {
				return err
			}
		}
		for _, set := range sets {
			if err := t.saveTables(set, snapshots); err != nil {
				return err
			}
			if err := t.exec("UPDATE runs SET cpu_seconds = ?1 WHERE run_key = ?2 AND ?1 NOT IN (0, cpu_seconds)", set.CPUSeconds, runKey); err != nil {
				return err
			}
		}
		return nil
	})
}

// ReuseResults records a commit with the results of a complete run that had the same Inputs.
// It returns false, and records nothing, if there is no such run.
func (s *Store) ReuseResults(ctx context.Context, r bench.Recording) (bench.Run, bool, error) {
	var sourceKey int64
	var id string
	err := s.runReadTransaction(ctx, func(t *txn) error {
		return t.queryOptionalRow("SELECT run_key, id FROM runs JOIN commits ON commit_key = run_key WHERE inputs_hash = ? AND inputs_hash != 0 AND NOT is_pruned AND state = ? AND id != ?",
			queryArgs{int64(r.InputHash), bench.Complete, r.ID}, &sourceKey, &id)
	})
	if err != nil || sourceKey == 0 {
		return bench.Run{}, false, err
	}
	r.Log = fmt.Sprintf("Not measured again: reused the results of %s, which has the same inputs.\n", id)
	run, err := s.recordRun(ctx, r, func(t *txn, _ int64, snapshots snapshotIDs) error {
		sourceSnapshots, err := t.loadSnapshotIDs(sourceKey)
		maps.Copy(snapshots, sourceSnapshots)
		return err
	})
	return run, true, err
}

// snapshotIDs maps each config of a run to its snapshot.
type snapshotIDs map[configRecord]int64

// listConfigs returns the configs in insertion order.
func (f snapshotIDs) listConfigs() []configRecord {
	return slices.SortedFunc(maps.Keys(f), func(a, b configRecord) int { return int(a.id - b.id) })
}

func (t *txn) loadSnapshotIDs(run int64) (snapshotIDs, error) {
	snapshots := snapshotIDs{}
	var c configRecord
	var id int64
	return snapshots, t.forEachRow("SELECT id, toolchain, target, variant, snapshot_id FROM run_configs JOIN configs ON id = config_id WHERE run_key = ?",
		queryArgs{run}, append(bindConfigFields(&c), &id), func() error {
			snapshots[c] = id
			return nil
		})
}

// saveFunc stores a run's new results, and updates snapshots to refer to them.
type saveFunc func(t *txn, runKey int64, snapshots snapshotIDs) error

// recordRun runs the transaction that Record and ReuseResults share.
func (s *Store) recordRun(ctx context.Context, r bench.Recording, save saveFunc) (bench.Run, error) {
	var run keyedRun
	err := s.runWriteTransaction(ctx, func(t *txn) error {
		reparented, err := t.addCommits([]bench.Commit{r.Commit})
		if err != nil {
			return err
		}
		runKey, err := t.findCommitKey(r.ID)
		if err != nil {
			return err
		}
		hasChanged, err := t.saveRun(runKey, r, save)
		if err != nil {
			return err
		}
		changed := reparented
		if hasChanged {
			changed = []int64{runKey}
		}
		if err := t.updateComparisons(changed, reparented); err != nil {
			return err
		}
		run, err = t.loadRun(runKey)
		return err
	})
	if err != nil {
		return bench.Run{}, fmt.Errorf("recording %s in %s: %w", bench.AbbreviateID(r.ID), s.path, err)
	}
	return run.Run, nil
}

// saveRun stores a run, and reports whether its comparisons are outdated. A failure never replaces existing results.
func (t *txn) saveRun(runKey int64, r bench.Recording, save saveFunc) (hasChanged bool, err error) {
	if err := t.exec("INSERT OR IGNORE INTO runs (run_key, state, recorded_at) VALUES (?, ?, ?)", runKey, bench.Broken, time.Now().Unix()); err != nil {
		return false, err
	}
	previous, err := t.loadRun(runKey)
	if err != nil {
		return false, err
	}
	before, err := t.loadSnapshotIDs(runKey)
	if err != nil {
		return false, err
	}
	isFailure := r.Set == nil && r.ErrorMessage != "" || r.Set != nil && r.Set.Len() == 0 && r.Set.Shard.IsUnsharded()
	if isFailure && len(before) > 0 {
		return false, t.exec("INSERT OR REPLACE INTO failed_attempts VALUES (?, ?, ?, ?)", runKey, cmp.Or(r.ErrorMessage, noResultsMessage), time.Now().Unix(), r.Log)
	}
	if err := t.exec("DELETE FROM failed_attempts WHERE run_key = ?", runKey); err != nil {
		return false, err
	}
	if len(before) == 0 {
		t.newRunKey = runKey
	}
	after := maps.Clone(before)
	if r.ReplaceExisting {
		clear(after)
		t.isRepairing = len(before) > 0
		if err := t.exec("DELETE FROM shards WHERE run_key = ?", runKey); err != nil {
			return false, err
		}
	}
	if err := save(t, runKey, after); err != nil {
		return false, err
	}
	if hasChanged = !maps.Equal(before, after); hasChanged {
		if err := t.setRunSnapshots(runKey, after); err != nil {
			return false, err
		}
	}
	if r.ReplaceExisting || r.InputHash != 0 {
		if len(before) > 0 && previous.HasOtherSetup(bench.Run{InputHash: r.InputHash, Setup: r.Setup}) {
			if err := t.saveAlternateResults(runKey, previous.Setup, before); err != nil {
				return false, err
			}
		}
		if err := t.setRunSetup(runKey, r); err != nil {
			return false, err
		}
	}
	return hasChanged || t.isRepairing, t.setRunState(runKey, r, len(after) > 0)
}

// setRunSetup records what a run was measured with. Its own results supersede alternate ones of that setup.
func (t *txn) setRunSetup(runKey int64, r bench.Recording) error {
	return cmp.Or(t.saveSetup(r.Setup),
		t.exec("DELETE FROM alternate_results WHERE run_key = ? AND setup_hash = ?", runKey, int64(r.Setup.Hash)),
		t.exec("UPDATE runs SET is_pruned = 0, duration_ns = ?, inputs_hash = ?, setup_hash = ? WHERE run_key = ?", r.Duration, int64(r.InputHash), int64(r.Setup.Hash), runKey))
}

func (t *txn) saveTables(set *bench.Set, snapshots snapshotIDs) error {
	for _, table := range set.Tables {
		if len(table.Rows) == 0 {
			continue
		}
		c, err := t.addConfig(table.Config)
		if err != nil {
			return err
		}
		if snapshots[c], err = t.saveTable(c, table, inheritance{snapshotID: snapshots[c]}); err != nil {
			return err
		}
	}
	return nil
}

// comparisonTables lists the tables whose rows depend on a run's snapshots.
var comparisonTables = []string{"run_configs", "recovery_conditions", "unmet_conditions", "comparison_summaries", "history_steps", "history_levels"}

func (t *txn) setRunSnapshots(runKey int64, snapshots snapshotIDs) error {
	for _, table := range comparisonTables {
		if err := t.exec("DELETE FROM "+table+" WHERE run_key = ?", runKey); err != nil {
			return err
		}
	}
	for c, snapshotID := range snapshots {
		if err := t.exec("INSERT INTO run_configs (run_key, config_id, snapshot_id) VALUES (?, ?, ?)", runKey, c.id, snapshotID); err != nil {
			return err
		}
	}
	return t.exec(`UPDATE runs SET recorded_at = ?2, (result_count, failure_count) = (
			SELECT total(f.result_count), total(f.failure_count) FROM run_configs JOIN snapshots f ON f.id = snapshot_id WHERE run_configs.run_key = ?1)
		WHERE run_key = ?1`, runKey, time.Now().Unix())
}

const noResultsMessage = "no results"

func (t *txn) setRunState(runKey int64, r bench.Recording, hasResults bool) error {
	missing, err := t.describeMissingShards(runKey)
	if err != nil {
		return err
	}
	state, problem := bench.Complete, ""
	switch {
	case missing != "":
		state, problem = bench.Incomplete, missing
	case !hasResults:
		state, problem = bench.Broken, cmp.Or(r.ErrorMessage, noResultsMessage)
	}
	if r.Log != "" {
		if err := t.exec("INSERT OR REPLACE INTO logs VALUES (?, ?)", runKey, r.Log); err != nil {
			return err
		}
	}
	return t.exec("UPDATE runs SET state = ?1, error_message = ?2 WHERE run_key = ?3 AND (state, error_message) != (?1, ?2)", state, problem, runKey)
}

func checkSameTimingModel(c bench.Config, a, b bench.Versions) error {
	if a.TimingModel != "" && b.TimingModel != "" && a.TimingModel != b.TimingModel {
		return wrapInvalidError(fmt.Errorf("%s would mix results of timing models %q and %q", c, a.TimingModel, b.TimingModel))
	}
	return nil
}
