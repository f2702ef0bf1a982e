package store

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/compare"
)

// LoadResults loads a run's results for configs, or for all configs if none is given, without their details.
// commit is any name that ResolveCommit accepts. The error wraps ErrNotFound if the commit has no results.
func (s *Store) LoadResults(ctx context.Context, commit string, configs ...bench.Config) (*bench.Set, error) {
	return s.loadRunResults(ctx, Selection{commit, configs}, false)
}

// LoadDetailedResults is LoadResults with each row's code, profile and sources.
func (s *Store) LoadDetailedResults(ctx context.Context, commit string, configs ...bench.Config) (*bench.Set, error) {
	return s.loadRunResults(ctx, Selection{commit, configs}, true)
}

// ListRunConfigs lists the configs that a run has results for.
func (s *Store) ListRunConfigs(ctx context.Context, commit string) ([]bench.Config, error) {
	return readValue(ctx, s, func(t *txn) (configs []bench.Config, err error) {
		key, _, err := t.resolveCommit(commit)
		if err != nil {
			return nil, err
		}
		snapshots, err := t.loadSnapshotIDs(key)
		for _, c := range snapshots.listConfigs() {
			configs = append(configs, c.Config)
		}
		return configs, err
	})
}

// resolvedSelection is a Selection with its run and snapshots.
type resolvedSelection struct {
	runKey     int64
	commitID   string
	cpuSeconds float64
	snapshots  snapshotIDs
}

func (t *txn) resolveSelection(selection Selection) (r resolvedSelection, err error) {
	if r.runKey, r.commitID, err = t.resolveCommit(selection.Commit); err != nil {
		return r, err
	}
	if r.snapshots, err = t.loadSnapshotIDs(r.runKey); err == nil && len(r.snapshots) == 0 {
		err = t.explainMissingResults(r.runKey)
	}
	maps.DeleteFunc(r.snapshots, func(c configRecord, _ int64) bool { return !isRequested(c, selection.Configs) })
	return r, cmp.Or(err, t.queryRow("SELECT cpu_seconds FROM runs WHERE run_key = ?", queryArgs{r.runKey}, &r.cpuSeconds))
}

func (s *Store) loadRunResults(ctx context.Context, selection Selection, includeDetails bool) (*bench.Set, error) {
	resolved, err := readValue(ctx, s, func(t *txn) (resolvedSelection, error) { return t.resolveSelection(selection) })
	if err != nil {
		return nil, err
	}
	return s.loadSelection(ctx, resolved, includeDetails)
}

// forEachConfig calls load concurrently. Snapshots are immutable, so each call can use its own transaction.
func (s *Store) forEachConfig(ctx context.Context, configs []configRecord, load func(t *txn, index int) error) error {
	var group errgroup.Group
	group.SetLimit(min(runtime.GOMAXPROCS(0), maxReaderCount/2))
	for index := range configs {
		group.Go(func() error { return s.runReadTransaction(ctx, func(t *txn) error { return load(t, index) }) })
	}
	return group.Wait()
}

func (s *Store) loadSelection(ctx context.Context, selection resolvedSelection, includeDetails bool) (*bench.Set, error) {
	configs := selection.snapshots.listConfigs()
	set := &bench.Set{CPUSeconds: selection.cpuSeconds, Tables: make([]*bench.Table, len(configs))}
	err := s.forEachConfig(ctx, configs, func(t *txn, i int) (err error) {
		set.Tables[i], err = t.loadResultTable(configs[i], selection.snapshots[configs[i]], includeDetails)
		return t.wrapRunCorruptionError(err, selection.runKey)
	})
	if err != nil {
		return nil, fmt.Errorf("results of %s: %w", bench.AbbreviateID(selection.commitID), err)
	}
	return set, nil
}

// loadComparedSets loads both sides of a comparison. If they have configs in common, only those are compared, so it
// aligns them, and leaves the other tables empty. cache may be nil.
func (s *Store) loadComparedSets(ctx context.Context, sides [2]resolvedSelection, cache *chainCache) (sets [2]*bench.Set, alignments map[bench.Config]*compare.Alignment, err error) {
	shared := slices.DeleteFunc(sides[0].snapshots.listConfigs(), func(c configRecord) bool { return sides[1].snapshots[c] == 0 })
	if len(shared) == 0 {
		if sets[0], err = s.loadSelection(ctx, sides[0], false); err == nil {
			sets[1], err = s.loadSelection(ctx, sides[1], false)
		}
		return sets, nil, err
	}
	aligned := make([]*alignedTables, len(shared))
	err = s.forEachConfig(ctx, shared, func(t *txn, i int) (err error) {
		t.chainCache = cache
		aligned[i], err = t.loadAlignedTables(shared[i], [2]int64{sides[0].snapshots[shared[i]], sides[1].snapshots[shared[i]]})
		return t.wrapRunCorruptionError(err, sides[1].runKey)
	})
	if err != nil {
		return sets, nil, err
	}
	alignments = map[bench.Config]*compare.Alignment{}
	for side, selection := range sides {
		sets[side] = &bench.Set{CPUSeconds: selection.cpuSeconds}
		for _, c := range selection.snapshots.listConfigs() {
			table := &bench.Table{Config: c.Config}
			if i := slices.Index(shared, c); i >= 0 {
				table, alignments[c.Config] = aligned[i].tables[side].Table, &aligned[i].alignment
			}
			sets[side].Tables = append(sets[side].Tables, table)
		}
	}
	return sets, alignments, nil
}

// LoadAlignedResults loads two runs' results for the configs that filter selects, for compare.Options.Alignments.
// If alignments is not nil, the tables have no Rows, and one that only one run has is empty.
func (s *Store) LoadAlignedResults(ctx context.Context, commits [2]string, filter bench.Filter) (sets [2]*bench.Set, alignments map[bench.Config]*compare.Alignment, err error) {
	var sides [2]resolvedSelection
	for i, commit := range commits {
		if sides[i], err = readValue(ctx, s, func(t *txn) (resolvedSelection, error) { return t.resolveSelection(Selection{Commit: commit}) }); err != nil {
			return sets, nil, err
		}
		maps.DeleteFunc(sides[i].snapshots, func(c configRecord, _ int64) bool { return !filter.MatchConfig(c.Config) })
	}
	return s.loadComparedSets(ctx, sides, nil)
}

func (t *txn) loadResultTable(c configRecord, snapshotID int64, includeDetails bool) (*bench.Table, error) {
	loaded, err := t.loadTable(c, snapshotID)
	if err != nil || !includeDetails {
		return loaded.Table, err
	}
	detailHashes := loaded.encoded.decodeColumn(detailColumn)
	for row := 0; err == nil && row < len(loaded.slots); row++ {
		loaded.Rows[row].Detail, err = t.loadDetail(bench.Hash(readCellOrZero(detailHashes, loaded.slots[row])))
	}
	return loaded.Table, err
}

func (t *txn) explainMissingResults(key int64) error {
	run, err := t.loadRun(key)
	if err != nil {
		return err
	}
	reason := "it has not been measured"
	if run.ErrorMessage != "" {
		reason = fmt.Sprintf("its run is %s: %s", run.State, run.ErrorMessage)
	}
	return fmt.Errorf("results of %s %w: %s", bench.AbbreviateID(run.ID), ErrNotFound, reason)
}

// Selection is one side of a comparison: a commit and its configs. Empty Configs selects all.
type Selection struct {
	Commit  string
	Configs []bench.Config
}

// Compare compares recorded results under the store's policy. To compare two variants or toolchains,
// select one on each side.
// The changes of a metric are listed only by Table.ListChanges, and the tables may have no Rows.
func (s *Store) Compare(ctx context.Context, base, head Selection) (*compare.Report, error) {
	var sides [2]resolvedSelection
	var options compare.Options
	var pair snapshotPair
	err := s.runReadTransaction(ctx, func(t *txn) (err error) {
		for i, side := range []Selection{base, head} {
			if sides[i], err = t.resolveSelection(side); err != nil {
				return err
			}
		}
		if options, err = t.loadCompareOptions(sides[0].runKey, sides[1].runKey); err != nil {
			return err
		}
		pair, err = t.selectSnapshotPair(sides[0].runKey, sides[1].runKey)
		return err
	})
	if err != nil {
		return nil, err
	}
	for i, paired := range []runSnapshots{pair.base, pair.head} {
		for c, id := range sides[i].snapshots {
			sides[i].snapshots[c] = cmp.Or(paired[c.id], id)
		}
	}
	sets, alignments, err := s.loadComparedSets(ctx, sides, s.chainCache)
	if err != nil {
		return nil, err
	}
	options.BaseName, options.HeadName = bench.AbbreviateID(sides[0].commitID), bench.AbbreviateID(sides[1].commitID)
	options.SkipUnpairedConfigs, options.DeferChangeLists, options.Alignments = true, true, alignments
	report := compare.CompareSets(sets[0], sets[1], options)
	if !pair.isComparable {
		report.Warnings = append(report.Warnings, "the two runs were measured with different tools or settings, which may cause their differences")
	}
	return report, nil
}
