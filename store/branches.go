package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/alert"
)

// SetBranch points a branch at a commit that has been added.
func (s *Store) SetBranch(ctx context.Context, name, id string) error {
	return s.updateBranch(ctx, name, id, func(l *alertLoader, oldTip, newTip int64) error {
		if _, err := l.moveBranch(name, oldTip, newTip, true); err != nil {
			return err
		}
		return l.exec("DELETE FROM detached_tips WHERE name = ?", name)
	})
}

// AdvanceBranch is SetBranch for results that may arrive in any order. It does not move the branch to an ancestor
// of its tip, and moves it to the newest of its commits once the commits between them have arrived.
func (s *Store) AdvanceBranch(ctx context.Context, name, id string) error {
	return s.updateBranch(ctx, name, id, func(l *alertLoader, tip, commit int64) error {
		isAhead, err := l.descendsFrom(tip, commit)
		if err != nil {
			return err
		}
		if !isAhead {
			if isConnected, err := l.moveBranch(name, tip, commit, false); err != nil {
				return err
			} else if !isConnected {
				l.recordError(l.exec("INSERT OR IGNORE INTO detached_tips VALUES (?, ?)", name, tip))
			}
			tip = commit
		}
		return cmp.Or(l.err, l.reattachTips(name, tip))
	})
}

func (s *Store) updateBranch(ctx context.Context, name, id string, move func(l *alertLoader, oldTip, commit int64) error) error {
	if (bench.Commit{ID: name}).Validate() != nil {
		return wrapInvalidError(fmt.Errorf("%.50q is not a valid branch name", name))
	}
	return s.runWriteTransaction(ctx, func(t *txn) error {
		commit, err := t.findCommitKey(id)
		if err != nil {
			return err
		}
		tip, err := t.findBranchTip(name)
		if err != nil || tip == commit {
			return err
		}
		loader := newAlertLoader(t)
		if err := move(loader, tip, commit); err != nil {
			return err
		}
		if newTip, err := t.findBranchTip(name); err != nil {
			return err
		} else if tip != 0 && newTip == commit {
			return loader.resolveAfterExtension(commit, tip)
		}
		return loader.resolveAlerts()
	})
}

// findBranchTip returns zero if there is no such branch.
func (t *txn) findBranchTip(name string) (tip int64, err error) {
	err = t.queryOptionalRow("SELECT tip_key FROM branches WHERE name = ?", queryArgs{name}, &tip)
	return tip, err
}

// moveBranch sets a branch's tip, and abandons the commits that it leaves. If the tips have no common ancestor,
// it abandons them only if isAncestryComplete, since the commits that connect them may not have arrived.
func (l *alertLoader) moveBranch(name string, oldTip, newTip int64, isAncestryComplete bool) (isConnected bool, err error) {
	if err := l.exec("INSERT INTO branches VALUES (?, ?) ON CONFLICT DO UPDATE SET tip_key = excluded.tip_key", name, newTip); err != nil || oldTip == 0 {
		return true, err
	}
	if isFastForward, err := l.descendsFrom(newTip, oldTip); err != nil || isFastForward {
		return true, err
	}
	left, isConnected := l.loadTree().ListExclusiveCommits(alert.CommitKey(oldTip), []alert.CommitKey{alert.CommitKey(newTip)})
	if isConnected || isAncestryComplete {
		l.recordError(l.abandonCommits(left))
	}
	return isConnected, l.err
}

// abandonCommits marks commits that a branch has left. The mark has no effect while a branch contains the commit.
func (t *txn) abandonCommits(commits []alert.CommitKey) error {
	return t.exec("UPDATE commits SET is_abandoned = 1 WHERE commit_key"+inJSONArray, toJSON(commits))
}

// reattachTips removes a branch's detached tips that are now related to its tip, and advances it to one that is ahead.
func (l *alertLoader) reattachTips(name string, tip int64) error {
	detached, err := queryColumn[int64](l.txn, "SELECT tip_key FROM detached_tips JOIN commits ON commit_key = tip_key WHERE name = ? ORDER BY depth DESC", name)
	if err != nil {
		return err
	}
	for _, commit := range detached {
		isAhead := l.loadTree().DescendsFrom(alert.CommitKey(commit), alert.CommitKey(tip))
		if isAhead {
			tip = commit
			l.recordError(l.exec("UPDATE branches SET tip_key = ? WHERE name = ?", tip, name))
		}
		if l.loadTree().DescendsFrom(alert.CommitKey(tip), alert.CommitKey(commit)) {
			l.recordError(l.exec("DELETE FROM detached_tips WHERE name = ? AND tip_key = ?", name, commit))
		}
	}
	return l.err
}

// DeleteBranch removes a branch if it exists, and withdraws the alerts that no other branch contains. Its runs are kept.
func (s *Store) DeleteBranch(ctx context.Context, name string) error {
	return s.runWriteTransaction(ctx, func(t *txn) error {
		loader := newAlertLoader(t)
		if _, err := loader.deleteBranch(name); errors.Is(err, ErrNotFound) {
			return nil
		} else if err != nil {
			return err
		}
		return loader.resolveAlerts()
	})
}

// deleteBranch returns the commits that only the branch contained, newest first.
func (l *alertLoader) deleteBranch(name string) ([]alert.CommitKey, error) {
	var tip alert.CommitKey
	if err := l.queryRow("SELECT tip_key FROM branches WHERE name = ?", queryArgs{name}, &tip); err != nil {
		return nil, wrapNotFoundError(err, "branch %q", name)
	}
	otherTips, err := queryColumn[alert.CommitKey](l.txn, "SELECT tip_key FROM branches WHERE name != ?", name)
	if err != nil {
		return nil, err
	}
	exclusive, _ := l.loadTree().ListExclusiveCommits(tip, otherTips)
	return exclusive, cmp.Or(l.err, l.deleteBranchRows(name), l.abandonCommits(exclusive))
}

func (t *txn) deleteBranchRows(name string) error {
	return cmp.Or(t.exec("DELETE FROM branches WHERE name = ?", name), t.exec("DELETE FROM detached_tips WHERE name = ?", name))
}

// Branch is the tip of a first-parent chain.
type Branch struct {
	// Name is the tip's id for an unnamed branch: imported results, or commits that a rebase made unreachable.
	Name    string `json:"name"`
	Tip     string `json:"tip"`
	IsNamed bool   `json:"named"`
}

// maxUnnamedBranches limits the unnamed branches that ListBranches returns.
const maxUnnamedBranches = 20

// ListBranches lists the named branches in creation order, followed by the most recently recorded unnamed ones.
// Every Name is a valid tip for ListFirstParents.
func (s *Store) ListBranches(ctx context.Context) ([]Branch, error) {
	return readValue(ctx, s, func(t *txn) ([]Branch, error) {
		return queryRows(t, `SELECT * FROM (SELECT name, id, 1 FROM branches JOIN commits ON commit_key = tip_key ORDER BY branches.rowid)
			UNION ALL SELECT * FROM (
				SELECT id, id, 0 FROM runs JOIN commits ON commit_key = run_key
				WHERE NOT EXISTS (SELECT 1 FROM commits WHERE parent_key = run_key) AND run_key NOT IN (SELECT tip_key FROM branches)
				ORDER BY recorded_at DESC, run_key DESC LIMIT ?)`,
			queryArgs{maxUnnamedBranches}, func(b *Branch) queryArgs { return queryArgs{&b.Name, &b.Tip, &b.IsNamed} })
	})
}
