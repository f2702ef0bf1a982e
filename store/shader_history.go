package store

import (
	"cmp"
	"context"
	"encoding/json"
	"sort"

	"github.com/shaderbench/shaderbench/bench"
)

// LoadResult loads one result with its detail. If the shader had another name at that commit, the result has that name.
func (s *Store) LoadResult(ctx context.Context, commit string, c bench.Config, key bench.Key) (bench.Result, error) {
	return readValue(ctx, s, func(t *txn) (bench.Result, error) {
		n, _, err := t.resolveCommit(commit)
		if err != nil {
			return bench.Result{}, err
		}
		history, err := t.loadShaderHistory(c, key)
		if err != nil {
			return bench.Result{}, err
		}
		r := bench.Result{Config: c, Values: map[string]float64{}}
		var snapshotID, checksum int64
		var versions, metricsJSON, data []byte
		if err := t.queryOptionalRow("SELECT f.id, metrics, data, versions, checksum FROM run_configs s JOIN snapshots f ON f.id = snapshot_id WHERE run_key = ? AND s.config_id = ?",
			queryArgs{n, history.config.id}, &snapshotID, &metricsJSON, &data, &versions, &checksum); err != nil {
			return r, err
		}
		slot, cells := history.findResult(snapshotID)
		if cells == nil {
			return r, wrapNotFoundError(ErrNotFound, "result of %q for %s at %s", key, c, bench.AbbreviateID(commit))
		}
		var metrics []indexedMetric
		if err := cmp.Or(verifyChecksum(checksum, versions, metricsJSON, data), json.Unmarshal(versions, &r.Versions), json.Unmarshal(metricsJSON, &metrics)); err != nil {
			return r, t.wrapRunCorruptionError(err, n)
		}
		decoder, err := t.newRowDecoder(cells)
		if err != nil {
			return r, t.wrapRunCorruptionError(err, n)
		}
		decoder.decode(&r.Row, history.keys[slot], cells, 0)
		if r.Detail, err = t.loadDetail(bench.Hash(cells.cellAt(detailColumn, 0))); err != nil {
			return r, t.wrapRunCorruptionError(err, n)
		}
		table := &bench.Table{Config: c, Versions: r.Versions, Rows: []bench.Row{r.Row}}
		for _, m := range metrics {
			column := table.AddColumn(m.Metric)
			column.SetValue(0, decodeValue(cells.cellAt(firstValueColumn+m.Position, 0)))
			if m.IsNoisy {
				if err := t.loadTimings(snapshotID, m.Position, []int{slot}, column); err != nil {
					return r, err
				}
			}
		}
		return table.BuildResult(0), nil
	})
}

// LoadDetail returns only the detail of a result, which may be nil, and reads far less than LoadResult. It does not follow renames.
func (s *Store) LoadDetail(ctx context.Context, commitID string, c bench.Config, key bench.Key) (*bench.Detail, error) {
	return readValue(ctx, s, func(t *txn) (detail *bench.Detail, err error) {
		var runKey, snapshotID int64
		config := configRecord{Config: c}
		if err := t.queryRow(`SELECT run_key, config_id, snapshot_id FROM commits k CROSS JOIN configs g CROSS JOIN run_configs ON run_key = commit_key AND config_id = g.id
			WHERE k.id = ? AND toolchain = ? AND target = ? AND variant = ?`, queryArgs{commitID, c.Toolchain, c.Target, c.Variant}, &runKey, &config.id, &snapshotID); err != nil {
			return nil, wrapNotFoundError(err, "results for %s at %s", c, bench.AbbreviateID(commitID))
		}
		slot, err := t.findSlot(config, key)
		if err != nil {
			return nil, err
		}
		loader := newAlertLoader(t)
		cells := loader.loadCells(shaderRef{config.id, slot}, snapshotID)
		if err = loader.err; err == nil {
			detail, err = t.loadDetail(bench.Hash(cells.cellAt(detailColumn, 0)))
		}
		return detail, t.wrapRunCorruptionError(err, runKey)
	})
}

// shaderHistory holds every change to a shader's result, across renames.
type shaderHistory struct {
	config configRecord
	keys   []bench.Key
	// slots holds the slot of each of the shader's names, starting with the requested one.
	slots   []int
	changes [][]resultChange
}

// maxShaderAliases limits the names of one shader, since files with identical sources look like renames of each other.
const maxShaderAliases = 32

func (t *txn) loadShaderHistory(c bench.Config, key bench.Key) (l shaderHistory, err error) {
	if l.config, err = t.findConfig(c); err != nil {
		return l, err
	}
	if l.keys, err = t.loadShaderKeys(l.config); err != nil {
		return l, err
	}
	slot, err := t.findSlot(l.config, key)
	if err != nil {
		return l, err
	}
	l.slots, err = queryColumn[int](t, `WITH RECURSIVE aliases (slot) AS (
			SELECT ?2 UNION SELECT iif(old_slot = slot, new_slot, old_slot) FROM aliases
			JOIN shader_renames ON config_id = ?1 AND slot IN (old_slot, new_slot) LIMIT ?3)
		SELECT slot FROM aliases`, l.config.id, slot, maxShaderAliases)
	if err != nil {
		return l, err
	}
	l.changes = make([][]resultChange, len(l.slots))
	for i, slot := range l.slots {
		if l.changes[i], err = t.loadResultChanges(l.config, slot); err != nil {
			return l, err
		}
	}
	return l, nil
}

// findResult returns the shader's slot and cells in a snapshot. The cells are nil if the shader is absent.
func (l shaderHistory) findResult(snapshotID int64) (int, cellMatrix) {
	for i, changes := range l.changes {
		next := sort.Search(len(changes), func(n int) bool { return changes[n].snapshotID > snapshotID })
		if next > 0 && changes[next-1].cells.cellAt(statusColumn, 0) != 0 {
			return l.slots[i], changes[next-1].cells
		}
	}
	return 0, nil
}
