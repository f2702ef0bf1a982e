package store

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/compare"
)

// computeFingerprint hashes the inputs of a comparison of two snapshots. It returns false if the policy cannot be encoded as JSON.
func computeFingerprint(base, head int64, options compare.Options) (int64, bool) {
	text, err := json.Marshal(queryArgs{compare.TableSummaryVersion, options, base, head})
	return int64(bench.ComputeHash(text)), err == nil
}

func (t *txn) saveComparisonSummary(run int64, c configRecord, base, head snapshotTable, options compare.Options, result *compare.Table) error {
	fingerprint, _ := computeFingerprint(base.snapshotID, head.snapshotID, options)
	data := sharedEncoder().EncodeAll([]byte(toJSON(result.Summarize())), nil)
	return t.exec("INSERT OR REPLACE INTO comparison_summaries VALUES (?, ?, ?, ?)", run, c.id, fingerprint, data)
}

func decodeComparisonSummary(data []byte) (summary compare.TableSummary, err error) {
	if data, err = decompressFrame(data); err != nil {
		return summary, err
	}
	err = json.Unmarshal(data, &summary)
	return summary, err
}

// LoadComparisonSummary returns the stored summary of Compare for two commit ids, without the report's Tables. It loads no
// results, and returns nil unless exactly that comparison was made when head was recorded.
func (s *Store) LoadComparisonSummary(ctx context.Context, base, head string) (*compare.Report, error) {
	return readValue(ctx, s, func(t *txn) (_ *compare.Report, err error) {
		var runs [2]int64
		var snapshots [2]snapshotIDs
		for i, id := range []string{base, head} {
			if runs[i], err = t.findCommitKey(id); err != nil {
				return nil, err
			}
			if snapshots[i], err = t.loadSnapshotIDs(runs[i]); err != nil {
				return nil, err
			}
		}
		configs := snapshots[1].listConfigs()
		if len(configs) == 0 || !slices.Equal(snapshots[0].listConfigs(), configs) {
			return nil, nil
		}
		pair, err := t.selectSnapshotPair(runs[0], runs[1])
		if err != nil {
			return nil, err
		}
		options, err := t.loadCompareOptions(runs[0], runs[1])
		if err != nil {
			return nil, err
		}
		summaries := make([]compare.TableSummary, len(configs))
		for i, c := range configs {
			var data []byte
			fingerprint, ok := computeFingerprint(pair.base[c.id], pair.head[c.id], options)
			if !ok {
				return nil, nil
			}
			err := t.queryOptionalRow("SELECT data FROM comparison_summaries WHERE run_key = ? AND config_id = ? AND fingerprint = ?", queryArgs{runs[1], c.id, fingerprint}, &data)
			if err != nil || data == nil {
				return nil, err
			}
			if summaries[i], err = decodeComparisonSummary(data); err != nil {
				return nil, t.wrapRunCorruptionError(err, runs[1])
			}
		}
		return compare.JoinSummaries(summaries), nil
	})
}
