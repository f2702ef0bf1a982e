package store

import (
	"context"
	"errors"

	"github.com/shaderbench/shaderbench/bench"
)

// ListShaderConfigs lists the configs in which a run has a result for a shader, under any of its names.
func (s *Store) ListShaderConfigs(ctx context.Context, commit string, key bench.Key) ([]bench.Config, error) {
	return readValue(ctx, s, func(t *txn) (configs []bench.Config, err error) {
		run, _, err := t.resolveCommit(commit)
		if err != nil {
			return nil, err
		}
		snapshots, err := t.loadSnapshotIDs(run)
		for _, c := range snapshots.listConfigs() {
			history, err := t.loadShaderHistory(c.Config, key)
			if errors.Is(err, ErrNotFound) {
				continue
			} else if err != nil {
				return nil, err
			}
			if _, cells := history.findResult(snapshots[c]); cells != nil {
				configs = append(configs, c.Config)
			}
		}
		return configs, err
	})
}
