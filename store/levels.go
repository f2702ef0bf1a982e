package store

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/alert"
)

// advancedStep is a step with what follows from applying it to the levels before it.
type advancedStep struct {
	step       *alert.Step
	nextLevels alert.Levels
	drifts     []alert.Drift
	// findingsHash covers all that the run's comparison takes from earlier runs than its base.
	findingsHash int64
}

func advanceStep(levels alert.Levels, step *alert.Step, isAcknowledged bool) advancedStep {
	a := advancedStep{step: step}
	a.nextLevels, a.drifts = levels.Advance(step, isAcknowledged)
	if lastGood, incomparableCommits := levels.FindLastGoodResults(step); len(lastGood)+len(incomparableCommits)+len(a.drifts) > 0 {
		a.findingsHash = int64(bench.ComputeHash(fmt.Append(nil, lastGood, incomparableCommits, a.drifts)))
	}
	return a
}

// storedStep is a row of history_steps. step is nil for a run that was recorded before steps were.
type storedStep struct {
	step                     *alert.Step
	findingsHash, levelsHash int64
	isAcknowledged           bool
}

func (t *txn) loadStep(run int64, c configRecord) (s storedStep, err error) {
	var data []byte
	var checksum int64
	err = t.queryOptionalRow(`SELECT findings_hash, levels_hash, coalesce(is_acknowledged, 0), checksum, data
		FROM history_steps LEFT JOIN alerts USING (run_key) WHERE run_key = ? AND config_id = ?`,
		queryArgs{run, c.id}, &s.findingsHash, &s.levelsHash, &s.isAcknowledged, &checksum, &data)
	if err != nil || data == nil {
		return s, err
	}
	if err := verifyChecksum(checksum, data); err != nil {
		return storedStep{}, t.wrapRunCorruptionError(err, run)
	}
	s.step, err = alert.DecodeStep(data)
	return s, err
}

// listNearestDescendants returns the first run with results for c on each path from a commit's children.
func (t *txn) listNearestDescendants(commit int64, c configRecord) ([]int64, error) {
	return queryColumn[int64](t, `WITH RECURSIVE descendants (commit_key, is_measured) AS (
			SELECT ?1, 0 UNION ALL
			SELECT c.commit_key, EXISTS (SELECT 1 FROM run_configs WHERE run_key = c.commit_key AND config_id = ?2)
			FROM commits c JOIN descendants a ON c.parent_key = a.commit_key WHERE NOT a.is_measured)
		SELECT commit_key FROM descendants WHERE is_measured`, commit, c.id)
}

// pendingRun is a run whose levels must be computed again from those of its base.
type pendingRun struct {
	runKey int64
	// base gives the levels of the run's base.
	base *levelHistory
	// isOutdated is set if the run or its base has changed, so that its stored step does not hold.
	isOutdated bool
	// distance is the number of steps that were updated on the path to the run.
	distance int
}

// Hashing levels costs more than a step, so a long replay looks only at every hashInterval-th key for levels that did not change.
const hashInterval = 16

func (p pendingRun) shouldHashLevels() bool {
	return p.distance < hashInterval || p.runKey%hashInterval == 0
}

// propagateLevels updates the steps and levels of a commit and its descendants for c, as far as the levels change.
// isOutdated says that the commit has new results or a new parent. It adds the runs that it compares again to compared.
func (t *txn) propagateLevels(commit int64, c configRecord, isOutdated bool, compared map[int64]bool) error {
	defer t.clearSnapshotCache(c)
	var isMeasured bool
	if err := t.queryOptionalRow("SELECT 1 FROM run_configs WHERE run_key = ? AND config_id = ?", queryArgs{commit, c.id}, &isMeasured); err != nil {
		return err
	}
	firstRuns, err := []int64{commit}, error(nil)
	if !isMeasured {
		if firstRuns, err = t.listNearestDescendants(commit, c); err != nil || len(firstRuns) == 0 {
			return err
		}
	}
	var baseKey int64
	if err := t.queryOptionalRow(ancestorsCTE+"SELECT commit_key FROM ancestors CROSS JOIN run_configs ON run_key = commit_key AND config_id = ?2 WHERE distance > 0 LIMIT 1",
		queryArgs{commit, c.id}, &baseKey); err != nil {
		return err
	}
	base := &levelHistory{txn: t, runKey: baseKey, config: c}
	var stack []pendingRun
	for _, run := range firstRuns {
		stack = append(stack, pendingRun{run, base, isOutdated, 0})
	}
	for len(stack) > 0 {
		p := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		children, err := t.listNearestDescendants(p.runKey, c)
		if err != nil {
			return err
		}
		next, hasChanged, err := t.updateStep(p, c, len(children) == 0, compared)
		if err != nil {
			return err
		}
		if areChildrenOutdated := isOutdated && p.runKey == commit; hasChanged || areChildrenOutdated {
			for _, child := range children {
				stack = append(stack, pendingRun{child, &levelHistory{t, p.runKey, c, &next}, areChildrenOutdated, p.distance + 1})
			}
		}
	}
	return nil
}

// updateStep returns the levels after a run, and whether they may have changed. It compares the run again only if it
// is outdated or its findings change. It does not compute the levels after a leaf.
func (t *txn) updateStep(p pendingRun, c configRecord, isLeaf bool, compared map[int64]bool) (next alert.Levels, hasChanged bool, err error) {
	stored, err := t.loadStep(p.runKey, c)
	if isCorruptionError(err) {
		p.isOutdated = true
	} else if err != nil || stored.step == nil && !p.isOutdated {
		return next, false, err
	}
	var a advancedStep
	if !p.isOutdated {
		if a, err = p.base.advanceStep(stored.step, stored.isAcknowledged, isLeaf); err != nil {
			return next, false, err
		}
		p.isOutdated = a.findingsHash != stored.findingsHash
	}
	if p.isOutdated {
		if a, err = t.compareWithAncestor(p.runKey, p.base, isLeaf); errors.Is(err, errCorruptHead) {
			return next, false, nil
		} else if err != nil {
			return next, false, err
		}
		compared[p.runKey] = true
	}
	var levelsHash int64 // zero is unknown
	if !isLeaf && p.shouldHashLevels() {
		levelsHash = int64(bench.ComputeHash(a.nextLevels.Encode()))
	}
	if hasChanged = levelsHash == 0 || levelsHash != stored.levelsHash; p.isOutdated {
		data := a.step.Encode()
		err = t.exec("INSERT OR REPLACE INTO history_steps VALUES (?, ?, ?, ?, ?, ?)", p.runKey, c.id, a.findingsHash, levelsHash, computeChecksum(data), data)
	} else if levelsHash != stored.levelsHash {
		err = t.exec("UPDATE history_steps SET levels_hash = ? WHERE run_key = ? AND config_id = ?", levelsHash, p.runKey, c.id)
	}
	if err != nil || !hasChanged {
		return a.nextLevels, false, err
	}
	wasCached, err := t.hasCachedLevels(p.runKey, c)
	if err = cmp.Or(err, t.deleteCachedLevels(p.runKey, c)); err == nil && !isLeaf && (wasCached || p.runKey%levelsRetentionInterval == 0) {
		err = t.saveCachedLevels(p.runKey, c, a.nextLevels)
	}
	return a.nextLevels, true, err
}
