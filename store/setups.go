package store

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/shaderbench/shaderbench/bench"
)

// RecordAlternateResults stores the results of a complete run's commit under another setup, and keeps the run's own.
// They serve only for comparisons with runs of that setup. A nil Set records that the commit broke under it.
func (s *Store) RecordAlternateResults(ctx context.Context, r bench.Recording) error {
	set := &bench.Set{}
	if r.Set != nil {
		set = r.Set
	}
	if err := set.Validate(); err != nil {
		return wrapInvalidError(err)
	}
	err := s.runWriteTransaction(ctx, func(t *txn) error {
		var runKey int64
		err := t.queryRow("SELECT run_key FROM runs JOIN commits ON commit_key = run_key WHERE id = ? AND state = ?", queryArgs{r.ID, bench.Complete}, &runKey)
		if err != nil {
			return wrapNotFoundError(err, "complete run of %q", r.ID)
		}
		snapshots := snapshotIDs{}
		if err := t.saveTables(set, snapshots); err != nil {
			return err
		}
		if err := t.saveAlternateResults(runKey, r.Setup, snapshots); err != nil {
			return err
		}
		return t.updateComparisons([]int64{runKey}, nil)
	})
	if err != nil {
		return fmt.Errorf("recording %s in %s: %w", bench.AbbreviateID(r.ID), s.path, err)
	}
	return nil
}

func (t *txn) saveSetup(setup bench.Setup) error {
	if setup.Hash == 0 {
		return nil
	}
	return t.exec("INSERT OR IGNORE INTO setups VALUES (?, ?)", int64(setup.Hash), setup.Description)
}

func (t *txn) saveAlternateResults(runKey int64, setup bench.Setup, snapshots snapshotIDs) error {
	if err := t.saveSetup(setup); err != nil {
		return err
	}
	byConfigID := runSnapshots{}
	for c, id := range snapshots {
		byConfigID[c.id] = id
	}
	return t.exec("INSERT OR REPLACE INTO alternate_results VALUES (?, ?, ?)", runKey, int64(setup.Hash), toJSON(byConfigID))
}

// ListSetupHashes returns the hash of a run's own setup, followed by those of its alternate results.
func (s *Store) ListSetupHashes(ctx context.Context, id string) ([]bench.Hash, error) {
	return readValue(ctx, s, func(t *txn) ([]bench.Hash, error) {
		key, err := t.findCommitKey(id)
		if err != nil {
			return nil, err
		}
		return queryRows(t, "SELECT setup_hash FROM runs WHERE run_key = ?1 UNION ALL SELECT setup_hash FROM alternate_results WHERE run_key = ?1",
			queryArgs{key}, func(h *bench.Hash) queryArgs { return queryArgs{hashScanner{h}} })
	})
}

// runSnapshots maps the id of each config of a run to the id of its snapshot.
type runSnapshots map[int64]int64

// loadSnapshotsBySetup returns a run's own and alternate snapshots, by the hash of their setup.
func (t *txn) loadSnapshotsBySetup(run int64) (map[bench.Hash]runSnapshots, error) {
	bySetup := map[bench.Hash]runSnapshots{}
	var hash bench.Hash
	var snapshots runSnapshots
	return bySetup, t.forEachRow(`SELECT setup_hash, snapshots FROM alternate_results WHERE run_key = ?1
		UNION ALL SELECT setup_hash, (SELECT json_group_object(config_id, snapshot_id) FROM run_configs WHERE run_key = ?1) FROM runs WHERE run_key = ?1`,
		queryArgs{run}, queryArgs{hashScanner{&hash}, jsonScanner{&snapshots}}, func() error {
			bySetup[hash], snapshots = snapshots, nil
			return nil
		})
}

// snapshotPair holds the snapshots through which two runs are compared.
type snapshotPair struct {
	base, head runSnapshots
	// isComparable is false if the runs have no setup in common. The snapshots are then the runs' own.
	isComparable bool
	// hasSameSetup is set if the snapshots are the runs' own, and compare.
	hasSameSetup bool
}

// selectSnapshotPair returns the runs' own snapshots or, if their setups differ, those of a setup that both have.
func (t *txn) selectSnapshotPair(baseKey, headKey int64) (pair snapshotPair, err error) {
	var runs [2]keyedRun
	var bySetup [2]map[bench.Hash]runSnapshots
	for i, key := range []int64{baseKey, headKey} {
		if runs[i], err = t.loadRun(key); err != nil {
			return pair, err
		}
		if bySetup[i], err = t.loadSnapshotsBySetup(key); err != nil {
			return pair, err
		}
	}
	baseSetup, headSetup := runs[0].Setup.Hash, runs[1].Setup.Hash
	pair = snapshotPair{base: bySetup[0][baseSetup], head: bySetup[1][headSetup]}
	if !runs[0].HasOtherSetup(runs[1].Run) {
		pair.isComparable, pair.hasSameSetup = true, true
		return pair, nil
	}
	for _, setup := range append([]bench.Hash{headSetup, baseSetup}, slices.Sorted(maps.Keys(bySetup[1]))...) {
		if base, head := bySetup[0][setup], bySetup[1][setup]; len(base) > 0 && len(head) > 0 {
			return snapshotPair{base: base, head: head, isComparable: true}, nil
		}
	}
	return pair, nil
}
