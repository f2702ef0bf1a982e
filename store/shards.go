package store

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/format"
)

// shardGroup identifies the shards that are merged: those with the same count and configs, so that a CI
// matrix may also split by target. An empty shard has no configs, and matches every group.
type shardGroup struct {
	shardCount int
	configs    string
}

// addShard stores a pending shard, and returns the merged sets that it completes. A shard that is resent
// after its group was merged is returned unmerged, and replaces its earlier results.
func (t *txn) addShard(run int64, set *bench.Set) ([]*bench.Set, error) {
	var names []string
	for _, table := range set.Tables {
		if len(table.Rows) > 0 {
			names = append(names, toJSON(table.Config))
		}
	}
	slices.Sort(names)
	key := queryArgs{run, set.Shard.Count, strings.Join(names, ""), set.Shard.Index}
	merged := false
	if err := t.queryOptionalRow("SELECT data IS NULL FROM shards WHERE run_key = ? AND shard_count = ? AND configs = ? AND shard_index = ?", key, &merged); err != nil || merged {
		resent := *set
		resent.CPUSeconds = 0 // keep the run's total over all shards
		return []*bench.Set{&resent}, err
	}
	var text bytes.Buffer
	if err := format.Write(&text, format.JSON, set); err != nil {
		return nil, err
	}
	if err := t.exec("INSERT OR REPLACE INTO shards VALUES (?, ?, ?, ?, ?)", append(key, sharedEncoder().EncodeAll(text.Bytes(), nil))...); err != nil {
		return nil, err
	}
	groups, err := t.listPendingShardGroups(run)
	if err != nil {
		return nil, err
	}
	var complete []*bench.Set
	for _, g := range groups {
		missing, err := t.listMissingShards(run, g)
		if err != nil {
			return nil, err
		} else if len(missing) > 0 {
			continue
		}
		combined, err := t.mergeShards(run, g)
		if err != nil {
			return nil, err
		}
		complete = append(complete, combined)
	}
	return complete, nil
}

// listPendingShardGroups lists the unmerged groups. Empty shards form a group only while no other exists.
func (t *txn) listPendingShardGroups(run int64) ([]shardGroup, error) {
	return queryRows(t, `SELECT DISTINCT shard_count, configs FROM shards s WHERE run_key = ?1 AND data IS NOT NULL
		AND (configs != '' OR NOT EXISTS (SELECT 1 FROM shards WHERE run_key = ?1 AND shard_count = s.shard_count AND configs != ''))`,
		queryArgs{run}, func(g *shardGroup) queryArgs { return queryArgs{&g.shardCount, &g.configs} })
}

func (t *txn) listMissingShards(run int64, g shardGroup) (missing []string, err error) {
	parts, err := queryColumn[int](t, "SELECT shard_index FROM shards WHERE run_key = ? AND shard_count = ? AND configs IN (?, '') ORDER BY shard_index", run, g.shardCount, g.configs)
	for part := 1; part <= g.shardCount; part++ {
		if _, length := slices.BinarySearch(parts, part); !length {
			missing = append(missing, strconv.Itoa(part))
		}
	}
	return missing, err
}

func (t *txn) mergeShards(run int64, g shardGroup) (*bench.Set, error) {
	const group = " WHERE run_key = ? AND shard_count = ? AND configs = ?"
	combined := &bench.Set{}
	var data []byte
	err := t.forEachRow("SELECT data FROM shards"+group+" ORDER BY shard_index", queryArgs{run, g.shardCount, g.configs}, queryArgs{&data}, func() error {
		text, err := decompressFrame(data)
		if err != nil {
			return err
		}
		part, err := format.Read(bytes.NewReader(text), "stored shard", format.Options{})
		if err != nil {
			return err
		}
		combined.Merge(part)
		for _, table := range part.Tables {
			if err := checkSameTimingModel(table.Config, combined.FindTable(table.Config).Versions, table.Versions); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, t.wrapRunCorruptionError(err, run)
	}
	if err := combined.Validate(); err != nil {
		return nil, wrapInvalidError(fmt.Errorf("the shards overlap: %w", err))
	}
	return combined, t.exec("UPDATE shards SET data = NULL"+group, run, g.shardCount, g.configs)
}

// describeMissingShards names the shards that a run still needs. It returns "" if there are none.
func (t *txn) describeMissingShards(run int64) (string, error) {
	const maxListed = 16
	groups, err := t.listPendingShardGroups(run)
	if err != nil || len(groups) == 0 {
		return "", err
	}
	missing, err := t.listMissingShards(run, groups[0])
	if len(missing) > maxListed {
		missing = append(missing[:maxListed], "...")
	}
	return fmt.Sprintf("waiting for shard %s of %d", strings.Join(missing, ", "), groups[0].shardCount), err
}
