package store

import (
	"cmp"
	"context"
	"database/sql"
	"math"
	"slices"

	"github.com/shaderbench/shaderbench/bench"
)

// Series holds one value for each run of a first-parent chain. NaN marks a missing value.
type Series []float64

// MarshalJSON encodes NaN as null.
func (s Series) MarshalJSON() ([]byte, error) {
	return append(appendValues([]byte{'['}, s, ','), ']'), nil
}

func (s Series) hasValue() bool {
	return slices.ContainsFunc(s, func(v float64) bool { return !math.IsNaN(v) })
}

func newEmptySeries(n int) Series { return slices.Repeat(Series{math.NaN()}, n) }

// Trends holds the totals along a first-parent chain.
type Trends struct {
	// Runs holds the recorded runs, oldest first, including broken and incomplete ones. The slices in Configs are parallel to it.
	Runs    []bench.Run   `json:"runs"`
	Configs []ConfigTrend `json:"configs"`
}

// ConfigTrend holds the trends of one config.
type ConfigTrend struct {
	bench.Config
	Points  []TrendPoint  `json:"steps"`
	Metrics []MetricTrend `json:"metrics"`
}

// TrendPoint annotates one point of a trend.
type TrendPoint struct {
	Verdict bench.Verdict `json:"verdict,omitempty"`
	// These report a timing model or a workload that differs from the previous point's.
	HasModelChanged    bool `json:"newModel,omitempty"`
	HasWorkloadChanged bool `json:"newWorkload,omitempty"`
}

// MetricTrend is the time series of one metric's total, or of its mean if the unit is percent.
type MetricTrend struct {
	bench.Metric
	// Total sums the valid results at each commit.
	Total Series `json:"total"`
	// AdjustedTotal changes only as the shaders that compare did, so it stays level when shaders are added or removed,
	// and returns to its level after a revert. It ends at the tip's total, whatever range is loaded.
	AdjustedTotal Series `json:"adjusted"`
}

// listRecordedAncestors returns the latest runs of tip's first-parent chain, oldest first, and their keys as a JSON array.
func (t *txn) listRecordedAncestors(tip string, limit int) ([]bench.Run, string, error) {
	runs, err := t.listFirstParents(tip, limit, "r.run_key IS NOT NULL")
	slices.Reverse(runs)
	keysJSON := make([]int64, len(runs))
	for i := range runs {
		keysJSON[i] = runs[i].key
	}
	return stripKeys(runs), toJSON(keysJSON), err
}

// TrendRange selects the runs of a trend.
type TrendRange struct {
	// Tip is the branch or commit whose history is shown.
	Tip string
	// End is the last commit of the range. Empty means Tip. If it is no ancestor of Tip, it takes Tip's place.
	End string
	// Limit is the maximum number of runs. Zero means all.
	Limit int
}

// LoadTrends returns the totals of a range of runs. It covers configs, or every config with results if none is given.
func (s *Store) LoadTrends(ctx context.Context, r TrendRange, configs ...bench.Config) (*Trends, error) {
	return readValue(ctx, s, func(t *txn) (*Trends, error) {
		chain, endIndex, err := t.loadRunChain(r)
		if err != nil {
			return nil, err
		}
		runs, _, err := t.listRecordedAncestors(cmp.Or(r.End, r.Tip), r.Limit)
		if err != nil {
			return nil, err
		}
		requested, err := t.listConfigs(configs)
		if err != nil {
			return nil, err
		}
		trends := &Trends{Runs: runs, Configs: []ConfigTrend{}}
		for _, c := range requested {
			trend, err := t.loadConfigTrend(c, chain, endIndex-len(runs), endIndex)
			if err != nil {
				return nil, err
			}
			if len(trend.Metrics) > 0 {
				trends.Configs = append(trends.Configs, trend)
			}
		}
		return trends, nil
	})
}

// loadRunChain returns the keys of all runs up to r's tip, oldest first, and the number of them up to its end.
func (t *txn) loadRunChain(r TrendRange) (chain []int64, endIndex int, err error) {
	tip, _, err := t.resolveCommit(r.Tip)
	if err != nil {
		return nil, 0, err
	}
	end, _, err := t.resolveCommit(cmp.Or(r.End, r.Tip))
	if err != nil {
		return nil, 0, err
	}
	if isOnChain, err := t.descendsFrom(tip, end); err != nil {
		return nil, 0, err
	} else if !isOnChain {
		tip = end
	}
	err = t.queryRow(ancestorsCTE+`SELECT json_group_array(run_key),
			count(*) FILTER (WHERE distance >= (SELECT a.depth - b.depth FROM commits a, commits b WHERE a.commit_key = ?1 AND b.commit_key = ?2))
		FROM ancestors CROSS JOIN runs ON run_key = commit_key`, queryArgs{tip, end}, jsonScanner{&chain}, &endIndex)
	slices.Reverse(chain)
	return chain, endIndex, err
}

// loadConfigTrend returns the trend of chain[start:end]. It reads the totals of the whole chain, which the adjusted ones depend on.
func (t *txn) loadConfigTrend(c configRecord, chain []int64, start, end int) (ConfigTrend, error) {
	trend := ConfigTrend{Config: c.Config, Points: make([]TrendPoint, end-start)}
	metrics, err := t.loadConfigMetrics(c)
	if err != nil {
		return trend, err
	}
	var index int
	var point TrendPoint
	err = t.forEachRow("SELECT key, verdict, model_changed, workload_changed"+fromRunConfigs+" WHERE verdict != ''", queryArgs{toJSON(chain[start:end]), c.id},
		queryArgs{&index, stringScanner[bench.Verdict]{&point.Verdict}, &point.HasModelChanged, &point.HasWorkloadChanged}, func() error {
			trend.Points[index] = point
			return nil
		})
	if err != nil {
		return trend, err
	}
	encoded, err := t.loadEncodedTotals(c, chain)
	for position, m := range metrics {
		if total, adjusted := computeTotalSeries(encoded, position); total != nil && total[start:end].hasValue() {
			trend.Metrics = append(trend.Metrics, MetricTrend{m, total[start:end], adjusted[start:end]})
		}
	}
	slices.SortFunc(trend.Metrics, func(a, b MetricTrend) int { return bench.CompareMetrics(a.Metric, b.Metric) })
	return trend, err
}

// History is the time series of one shader along a first-parent chain, across renames.
type History struct {
	// Runs is as in Trends. Points and each metric's Values are parallel to it.
	Runs    []bench.Run     `json:"runs"`
	Points  []*HistoryPoint `json:"points"`
	Metrics []MetricHistory `json:"metrics"`
}

// HistoryPoint is a shader's result at one commit, without metric values. It is nil where the shader is absent.
type HistoryPoint struct {
	bench.Row
	TimingModel string `json:"model,omitempty"`
}

// MetricHistory holds a shader's values for one metric, with NaN where the result is not valid.
type MetricHistory struct {
	bench.Metric
	Values Series `json:"values"`
}

// maxTimingPoints bounds a noisy metric's history, for which each run costs a read from disk.
const maxTimingPoints = 200

// LoadHistory returns a shader's results for the latest limit runs up to tip, or for all runs if limit is zero.
// Noisy metrics cover at most maxTimingPoints runs.
func (s *Store) LoadHistory(ctx context.Context, tip string, limit int, c bench.Config, key bench.Key) (*History, error) {
	return readValue(ctx, s, func(t *txn) (*History, error) {
		history, err := t.loadShaderHistory(c, key)
		if err != nil {
			return nil, err
		}
		runs, keysJSON, err := t.listRecordedAncestors(tip, limit)
		if err != nil {
			return nil, err
		}
		h := &History{Runs: runs, Points: make([]*HistoryPoint, len(runs))}
		metrics, err := t.loadConfigMetrics(history.config)
		if err != nil {
			return nil, err
		}
		for _, m := range metrics {
			h.Metrics = append(h.Metrics, MetricHistory{m, newEmptySeries(len(runs))})
		}
		locations, err := t.fillHistory(h, history, keysJSON)
		if err != nil {
			return nil, err
		}
		for position, m := range h.Metrics {
			if m.IsNoisy {
				if err := t.fillTimings(m.Values, position, locations); err != nil {
					return nil, err
				}
			}
		}
		h.Metrics = slices.DeleteFunc(h.Metrics, func(m MetricHistory) bool {
			return !m.Values.hasValue()
		})
		slices.SortFunc(h.Metrics, func(a, b MetricHistory) int { return bench.CompareMetrics(a.Metric, b.Metric) })
		return h, nil
	})
}

// fillHistory sets the points and deterministic values. It returns a JSON array of [point, snapshot, slot] for the valid results.
func (t *txn) fillHistory(h *History, l shaderHistory, keysJSON string) (string, error) {
	var matrices []cellMatrix
	for _, changes := range l.changes {
		for _, c := range changes {
			matrices = append(matrices, c.cells)
		}
	}
	decoder, err := t.newRowDecoder(matrices...)
	if err != nil {
		return "", err
	}
	locations := [][3]int64{}
	var point int
	var snapshotID int64
	var model string
	err = t.forEachRow(`SELECT key, snapshot_id, timing_model FROM json_each(?) CROSS JOIN run_configs s ON run_key = value AND s.config_id = ?
		CROSS JOIN snapshots f ON f.id = snapshot_id`, queryArgs{keysJSON, l.config.id}, queryArgs{&point, &snapshotID, &model}, func() error {
		slot, cells := l.findResult(snapshotID)
		if cells == nil {
			return nil
		}
		p := &HistoryPoint{TimingModel: model}
		decoder.decode(&p.Row, l.keys[slot], cells, 0)
		if h.Points[point] = p; p.Status.HasValidMetrics() {
			locations = append(locations, [3]int64{int64(point), snapshotID, int64(slot)})
			for position, m := range h.Metrics {
				m.Values[point] = decodeValue(cells.cellAt(firstValueColumn+position, 0))
			}
		}
		return nil
	})
	return toJSON(locations[max(0, len(locations)-maxTimingPoints):]), err
}

func (t *txn) fillTimings(values Series, position int, locations string) error {
	var point int
	var snapshotID int64
	var value sql.NullFloat64
	var isIntact bool
	err := t.forEachRow(`SELECT value ->> 0, snapshot_id, checksum = checksum(metric_values, samples), iif(json_valid(metric_values), metric_values ->> ((value ->> 2) % ?3), NULL)
		FROM json_each(?1) CROSS JOIN timings ON snapshot_id = value ->> 1 AND metric_position = ?2 AND page = (value ->> 2) / ?3`,
		queryArgs{locations, position, slotsPerPage}, queryArgs{&point, &snapshotID, &isIntact, &value}, func() error {
			if !isIntact {
				return ErrCorrupt
			}
			if value.Valid {
				values[point] = value.Float64
			}
			return nil
		})
	return t.wrapSnapshotCorruptionError(err, snapshotID)
}
