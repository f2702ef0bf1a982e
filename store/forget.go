package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/alert"
)

// ForgetRequest names what Forget removes.
type ForgetRequest struct {
	// Commits holds ids or hash prefixes.
	Commits []string
	// Branches are removed with the runs that no other branch contains, unless KeepRuns is set.
	Branches []string
	KeepRuns bool
	// IsDryRun leaves the database as it is.
	IsDryRun bool
}

// ForgetResult lists what Forget removes.
type ForgetResult struct {
	// Runs is in order of position, newest first.
	Runs     []bench.Run
	Alerts   []bench.Alert
	Branches []string
	// RemainingRunCount is the number of runs that the database keeps.
	RemainingRunCount int
}

var errDryRun = errors.New("dry run")

// Forget removes runs and branches, and compares the later runs with what remains. A branch whose tip is removed
// moves to the tip's parent, or is removed if another branch contains that.
func (s *Store) Forget(ctx context.Context, request ForgetRequest) (forgotten ForgetResult, err error) {
	err = s.runWriteTransaction(ctx, func(t *txn) error {
		keys, err := t.selectForgottenCommits(request)
		if err != nil {
			return err
		}
		runs, err := queryRows(t, "SELECT "+runColumns+"FROM commits c"+runJoins+"WHERE r.run_key"+inJSONArray+"ORDER BY c.depth DESC", queryArgs{toJSON(keys)}, bindRunFields)
		if err != nil {
			return err
		}
		forgotten = ForgetResult{Runs: stripKeys(runs), Branches: slices.Clone(request.Branches)}
		if forgotten.Alerts, err = t.queryAlerts("WHERE a.run_key"+inJSONArray+alertOrder, toJSON(keys)); err != nil {
			return err
		}
		if err := t.deleteRuns(keys); err != nil {
			return err
		}
		if request.IsDryRun {
			// The result does not depend on the comparisons of later runs, which may still refer to the deleted commits.
			err = t.exec("PRAGMA defer_foreign_keys = ON")
		} else {
			err = t.updateComparisons(keys, nil)
		}
		if err != nil {
			return err
		}
		for _, key := range keys {
			branches, err := t.deleteLeaf(key)
			if err != nil {
				return err
			}
			forgotten.Branches = append(forgotten.Branches, branches...)
		}
		if err := t.queryRow("SELECT count(*) FROM runs", nil, &forgotten.RemainingRunCount); err != nil {
			return err
		} else if request.IsDryRun {
			return errDryRun
		}
		return newAlertLoader(t).resolveAlerts()
	})
	if errors.Is(err, errDryRun) {
		err = nil
	}
	return forgotten, err
}

// selectForgottenCommits deletes the request's branches, and returns the commits whose runs go, descendants first.
func (t *txn) selectForgottenCommits(request ForgetRequest) ([]int64, error) {
	var keys []alert.CommitKey
	for _, name := range request.Commits {
		key, id, err := t.resolveCommit(name)
		if err != nil {
			return nil, err
		}
		if tip, err := t.findBranchTip(name); err != nil {
			return nil, err
		} else if tip != 0 && id != name {
			return nil, wrapInvalidError(fmt.Errorf("%q is a branch, not a commit", name))
		}
		if run, err := t.loadRun(key); err != nil {
			return nil, err
		} else if run.State == bench.Unmeasured {
			return nil, wrapNotFoundError(ErrNotFound, "run of %q", name)
		}
		keys = append(keys, alert.CommitKey(key))
	}
	loader := newAlertLoader(t)
	for _, name := range request.Branches {
		exclusive, err := loader.deleteBranch(name)
		if err != nil {
			return nil, err
		}
		if !request.KeepRuns {
			keys = append(keys, exclusive...)
		}
	}
	return queryColumn[int64](t, "SELECT commit_key FROM commits WHERE commit_key"+inJSONArray+"ORDER BY depth DESC", toJSON(keys))
}

// deleteRuns keeps the snapshots, on which later ones depend, and leaves their details to Prune.
func (t *txn) deleteRuns(keys []int64) error {
	for _, table := range slices.Concat(comparisonTables, []string{"alerts", "retained_notes", "logs", "failed_attempts", "shards", "alternate_results", "runs"}) {
		if err := t.exec("DELETE FROM "+table+" WHERE run_key"+inJSONArray, toJSON(keys)); err != nil {
			return err
		}
	}
	return nil
}

// deleteLeaf deletes a commit unless it has children, and returns the branches that it deletes with it.
func (t *txn) deleteLeaf(key int64) (deletedBranches []string, err error) {
	var parent int64
	err = t.queryRow(`SELECT coalesce((SELECT commit_key FROM commits WHERE commit_key = c.parent_key AND is_known), 0) FROM commits c
		WHERE commit_key = ?1 AND NOT EXISTS (SELECT 1 FROM commits WHERE parent_key = ?1)`, queryArgs{key}, &parent)
	if errors.Is(err, ErrNotFound) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	names, err := queryColumn[string](t, "SELECT name FROM branches WHERE tip_key = ?", key)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		// The first branch is the default one, so it stays even where a later one contains its new tip.
		olderTips, err := queryColumn[int64](t, "SELECT tip_key FROM branches WHERE rowid < (SELECT rowid FROM branches WHERE name = ?) AND tip_key != ?", name, key)
		isRedundant := parent == 0
		for i := 0; err == nil && !isRedundant && i < len(olderTips); i++ {
			isRedundant, err = t.descendsFrom(olderTips[i], parent)
		}
		if err == nil && isRedundant {
			deletedBranches, err = append(deletedBranches, name), t.deleteBranchRows(name)
		} else if err == nil {
			err = t.exec("UPDATE branches SET tip_key = ? WHERE name = ?", parent, name)
		}
		if err != nil {
			return nil, err
		}
	}
	return deletedBranches, cmp.Or(t.exec("DELETE FROM detached_tips WHERE tip_key = ?", key), t.exec("DELETE FROM commits WHERE commit_key = ?", key))
}
