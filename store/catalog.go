package store

import (
	"context"
	"slices"
	"strings"

	"github.com/shaderbench/shaderbench/bench"
)

// configRecord is a bench.Config with its row's id.
type configRecord struct {
	id int64
	bench.Config
}

func bindConfigFields(c *configRecord) queryArgs {
	return queryArgs{&c.id, &c.Toolchain, &c.Target, &c.Variant}
}

// usedConfigIDs is an SQL subquery that omits the configs whose runs were all forgotten or replaced.
const usedConfigIDs = " (SELECT g.id FROM configs g WHERE EXISTS (SELECT 1 FROM run_configs WHERE config_id = g.id)) "

// ListConfigs lists every toolchain, target and variant that has results, in insertion order.
func (s *Store) ListConfigs(ctx context.Context) ([]bench.Config, error) {
	return readValue(ctx, s, func(t *txn) ([]bench.Config, error) {
		return queryRows(t, "SELECT toolchain, target, variant FROM configs WHERE id IN"+usedConfigIDs+"ORDER BY id", nil,
			func(c *bench.Config) queryArgs { return queryArgs{&c.Toolchain, &c.Target, &c.Variant} })
	})
}

// ListMetrics lists every recorded metric, in report order.
func (s *Store) ListMetrics(ctx context.Context) ([]bench.Metric, error) {
	return readValue(ctx, s, func(t *txn) ([]bench.Metric, error) {
		metrics, err := t.queryMetrics("SELECT definition FROM metrics WHERE config_id IN" + usedConfigIDs + "GROUP BY name")
		slices.SortFunc(metrics, bench.CompareMetrics)
		return metrics, err
	})
}

// listConfigs returns the requested configs that exist, or all configs if requested is empty.
func (t *txn) listConfigs(requested []bench.Config) ([]configRecord, error) {
	all, err := queryRows(t, "SELECT id, toolchain, target, variant FROM configs WHERE id IN"+usedConfigIDs+"ORDER BY id", nil, bindConfigFields)
	return slices.DeleteFunc(all, func(c configRecord) bool { return !isRequested(c, requested) }), err
}

// isRequested reports whether requested contains c, or is empty.
func isRequested(c configRecord, requested []bench.Config) bool {
	return len(requested) == 0 || slices.Contains(requested, c.Config)
}

func (t *txn) findConfig(c bench.Config) (configRecord, error) {
	found := configRecord{Config: c}
	err := t.queryRow("SELECT id FROM configs WHERE toolchain = ? AND target = ? AND variant = ?", queryArgs{c.Toolchain, c.Target, c.Variant}, &found.id)
	return found, wrapNotFoundError(err, "results for %q", c)
}

func (t *txn) addConfig(c bench.Config) (configRecord, error) {
	if err := t.exec("INSERT OR IGNORE INTO configs (toolchain, target, variant) VALUES (?, ?, ?)", c.Toolchain, c.Target, c.Variant); err != nil {
		return configRecord{}, err
	}
	return t.findConfig(c)
}

func (t *txn) queryMetrics(query string, values ...any) ([]bench.Metric, error) {
	var m bench.Metric
	metrics := []bench.Metric{}
	err := t.forEachRow(query, values, queryArgs{jsonScanner{&m}}, func() error {
		metrics, m = append(metrics, m), bench.Metric{}
		return nil
	})
	return metrics, err
}

// loadConfigMetrics returns the latest definition of each metric of c, indexed by position.
func (t *txn) loadConfigMetrics(c configRecord) ([]bench.Metric, error) {
	return t.queryMetrics("SELECT definition FROM metrics WHERE config_id = ? ORDER BY metric_position", c.id)
}

// indexedMetric is a metric with its position in its config.
type indexedMetric struct {
	bench.Metric
	Position int `json:"position"`
}

func (t *txn) assignMetricPositions(c configRecord, columns []*bench.Column) ([]indexedMetric, error) {
	known, err := t.loadConfigMetrics(c)
	if err != nil {
		return nil, err
	}
	indexed := make([]indexedMetric, len(columns))
	for i, column := range columns {
		position := slices.IndexFunc(known, func(m bench.Metric) bool { return m.Name == column.Name })
		if position < 0 {
			position, known = len(known), append(known, bench.Metric{})
		}
		indexed[i] = indexedMetric{column.Metric, position}
		if known[position] != column.Metric {
			if err := t.exec("INSERT OR REPLACE INTO metrics VALUES (?, ?, ?, ?)", c.id, position, column.Name, toJSON(column.Metric)); err != nil {
				return nil, err
			}
		}
	}
	return indexed, nil
}

// loadShaderKeys returns the shader keys of c, indexed by slot. The caller must not modify the slice.
func (t *txn) loadShaderKeys(c configRecord) ([]bench.Key, error) {
	if keys, ok := t.shaderKeys[c.id]; ok {
		return keys, nil
	}
	s := t.store
	s.mu.Lock()
	defer s.mu.Unlock()
	keys := s.shaderKeys[c.id]
	// Scanning concatenated strings is five times faster than scanning a row for each key.
	var names, stages string
	var count int
	err := t.queryRow(`SELECT count(*), coalesce(group_concat(name, char(0)), ''), coalesce(group_concat(stage, char(0)), '')
		FROM (SELECT name, stage FROM shaders WHERE config_id = ? AND slot >= ? ORDER BY slot)`, queryArgs{c.id, len(keys)}, &count, &names, &stages)
	if err != nil {
		return nil, err
	}
	keys = slices.Grow(keys, count)
	for range count {
		var key bench.Key
		key.Shader, names, _ = strings.Cut(names, "\x00")
		key.Stage, stages, _ = strings.Cut(stages, "\x00")
		keys = append(keys, key)
	}
	// Most configs have the same shaders. Sharing their list saves memory, and lets a comparison hash each key once.
	for id, other := range s.shaderKeys {
		if count > 0 && id != c.id && slices.Equal(keys, other) {
			keys = slices.Clip(other)
			break
		}
	}
	s.shaderKeys[c.id], t.shaderKeys[c.id] = keys, slices.Clip(keys)
	return t.shaderKeys[c.id], nil
}

// slotIndex indexes the first keyCount keys of a config.
type slotIndex struct {
	*bench.KeyIndex
	keyCount int
}

// findSlot returns the slot of a committed shader.
func (t *txn) findSlot(c configRecord, key bench.Key) (int, error) {
	keys, err := t.loadShaderKeys(c)
	if err != nil {
		return 0, err
	}
	s := t.store
	s.mu.Lock()
	defer s.mu.Unlock()
	index := s.slotIndices[c.id]
	if index == nil {
		index = &slotIndex{KeyIndex: bench.NewKeyIndex(len(keys), func(slot int) bench.Key { return s.shaderKeys[c.id][slot] })}
		s.slotIndices[c.id] = index
	}
	for all := s.shaderKeys[c.id]; index.keyCount < len(all); index.keyCount++ {
		index.Add(all[index.keyCount], index.keyCount)
	}
	if slot := index.Find(key); slot >= 0 && slot < len(keys) {
		return slot, nil
	}
	return 0, wrapNotFoundError(ErrNotFound, "shader %q for %s", key, c.Config)
}

// assignSlots returns the slot of each row, adding the shaders that are new.
func (t *txn) assignSlots(c configRecord, rows []bench.Row) ([]int, error) {
	keys, err := t.loadShaderKeys(c)
	if err != nil {
		return nil, err
	}
	slots, known := make([]int, len(rows)), len(keys)
	var index *bench.KeyIndex
	var added [][2]string
	for i := range rows {
		key := rows[i].Key
		if slots[i] = i; i < known && keys[i] == key {
			continue
		}
		if index == nil {
			index = bench.NewKeyIndex(known, func(slot int) bench.Key { return keys[slot] })
			for slot, key := range keys {
				index.Add(key, slot)
			}
		}
		slot := index.Find(key)
		if slot < 0 {
			key = bench.Key{Shader: sanitizeName(key.Shader), Stage: sanitizeName(key.Stage)}
			slot = index.Find(key)
		}
		if slot < 0 {
			slot, keys, added = len(keys), append(keys, key), append(added, [2]string{key.Shader, key.Stage})
		}
		slots[i] = slot
	}
	if t.shaderKeys[c.id] = keys; added == nil {
		return slots, nil
	}
	return slots, t.exec("INSERT INTO shaders SELECT ?, ? + key, value ->> 0, value ->> 1 FROM json_each(?)", c.id, known, toJSON(added))
}

// sanitizeName replaces invalid UTF-8, as a JSON round trip would, and NUL, which loadShaderKeys uses as a separator.
func sanitizeName(name string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(name, "\ufffd"), "\x00", "\ufffd")
}
