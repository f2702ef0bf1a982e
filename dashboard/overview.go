package dashboard

import (
	"net/http"
	"slices"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/track"
	"github.com/shaderbench/shaderbench/store"
)

// defaultCommitLimit is the number of commits that a trend shows unless asked otherwise.
const defaultCommitLimit = 200

type overviewPage struct {
	BranchSelection
	ConfigOptions
	Config         bench.Config  `json:"config"`
	LatestRun      bench.Run     `json:"latest"`
	Alerts         []bench.Alert `json:"alerts"`
	OpenAlertCount int           `json:"openAlerts"`
	Status         track.Status  `json:"status"`
	CommitLimit    int           `json:"range"`
	Metrics        []string      `json:"metrics"`
	Points         []CommitPoint `json:"points"`
	// Trends has a list for each metric shown, with a trend for each target.
	Trends [][]Trend `json:"trends"`
	// Breakdown divides one trend's latest total among the shaders. It is nil if no metric shown can be added up.
	Breakdown *CostBreakdown `json:"breakdown,omitempty"`
	// IsZoomed is set if the parameters from and to chose the range.
	IsZoomed bool `json:"zoomed,omitempty"`
}

// ListRangeChoices returns the menu's commit counts, among them the present one. Zero stands for all.
func (o *overviewPage) ListRangeChoices() []int {
	choices := slices.Compact(slices.Sorted(slices.Values([]int{0, 25, 50, defaultCommitLimit, 1000, o.CommitLimit})))
	return append(choices[1:], 0)
}

func (s *server) loadOverviewPage(q *requestQuery) (any, error) {
	const alertsShown = 3
	o := &overviewPage{Status: s.Runner.Status(), CommitLimit: q.parseInt("range", 0, defaultCommitLimit)}
	var err error
	if o.BranchSelection, err = s.selectBranch(q); err != nil || o.Branch == "" {
		return s.newEmptyPage(nil), err
	}
	configs, err := s.listConfigs(q)
	if err != nil {
		return nil, err
	}
	if len(configs) > 0 {
		if o.Config, err = s.selectNearestConfig(q, configs, q.parseConfig("")); err != nil {
			return nil, err
		}
	}
	o.ConfigOptions = collectMenuOptions(configs, o.Config)
	tip, err := s.selectZoomEnd(q, o)
	if err != nil {
		return nil, err
	}
	trends, err := s.Store.LoadTrends(q.ctx, store.TrendRange{Tip: o.Branch, End: tip, Limit: o.CommitLimit}, selectAllTargets(configs, o.Config)...)
	if err != nil || len(trends.Runs) == 0 {
		return s.newEmptyPage(nil), err
	}
	if o.LatestRun = trends.Runs[len(trends.Runs)-1]; len(trends.Configs) == 0 {
		return s.newEmptyPage(&o.LatestRun), nil
	}
	first, err := s.findZoomStart(q, o, trends.Runs)
	if err != nil {
		return nil, err
	}
	o.Points = buildPoints(trends.Runs[first:])
	o.addTrends(s, q, trends.Configs, first)
	if trend := o.selectBreakdownTrend(); trend != nil {
		if o.Breakdown, err = s.loadCostBreakdown(q.ctx, *trend, trends.Runs[first:]); err != nil {
			return nil, err
		}
	}

	counts, err := s.Store.CountAlerts(q.ctx)
	if err != nil {
		return nil, err
	}
	o.OpenAlertCount = counts[bench.AlertOpen]
	o.Alerts, err = s.Store.ListAlerts(q.ctx, store.AlertFilter{State: bench.AlertOpen, Limit: alertsShown})
	return o, err
}

// listConfigs returns the configs of the latest run, followed by those that only other runs have.
func (s *server) listConfigs(q *requestQuery) ([]bench.Config, error) {
	all, err := s.Store.ListConfigs(q.ctx)
	if err != nil {
		return nil, err
	}
	latest, err := s.selectRun(q, "")
	if err != nil || latest == nil {
		return all, err
	}
	configs, err := s.Store.ListRunConfigs(q.ctx, latest.ID)
	return append(configs, slices.DeleteFunc(all, func(c bench.Config) bool { return slices.Contains(configs, c) })...), err
}

// selectZoomEnd returns the last commit to show. A zoom is dropped if it is not on the branch that is named.
func (s *server) selectZoomEnd(q *requestQuery, o *overviewPage) (string, error) {
	tip := o.Branch
	if q.Get("to") != "" {
		id, err := s.resolveRevision(q.ctx, q.Get("to"))
		if err != nil {
			return "", err
		}
		if q.Get("branch") != "" {
			runs, err := s.Store.ListFirstParents(q.ctx, o.Branch, 0)
			if !slices.ContainsFunc(runs, func(r bench.Run) bool { return r.ID == id }) {
				return tip, err
			}
		}
		tip, o.IsZoomed = id, true
	}
	if q.Get("from") != "" {
		o.CommitLimit, o.IsZoomed = 0, true
	}
	return tip, nil
}

// selectBreakdownTrend prefers cycles, on the selected target.
func (o *overviewPage) selectBreakdownTrend() (selected *Trend) {
	for _, row := range o.Trends {
		t := &row[max(0, slices.IndexFunc(row, func(t Trend) bool { return t.Config == o.Config }))]
		if t.Metric.Unit != bench.PercentUnit && (selected == nil || t.Metric.Name == bench.Cycles) {
			selected = t
		}
	}
	return selected
}

func (s *server) findZoomStart(q *requestQuery, o *overviewPage, runs []bench.Run) (int, error) {
	if !o.IsZoomed || q.Get("from") == "" {
		return 0, nil
	}
	id, err := s.resolveRevision(q.ctx, q.Get("from"))
	first := slices.IndexFunc(runs, func(r bench.Run) bool { return r.ID == id })
	if err == nil && first < 0 {
		err = newHTTPError(http.StatusBadRequest, "from=%s is not a measured ancestor of the last commit shown", q.Get("from"))
	}
	return first, err
}

func (o *overviewPage) addTrends(s *server, q *requestQuery, configs []store.ConfigTrend, first int) {
	var metrics []bench.Metric
	for _, c := range configs {
		for _, m := range c.Metrics {
			metrics = append(metrics, m.Metric)
		}
	}
	slices.SortFunc(metrics, bench.CompareMetrics)
	metrics = slices.Compact(metrics)
	o.Metrics = listMetricNames(metrics)
	relative := q.parseChoice("scale", "absolute", "relative") == "relative"
	for _, name := range s.selectVisibleMetrics(q, metrics) {
		var row []Trend
		for _, c := range configs {
			if index := slices.IndexFunc(c.Metrics, func(m store.MetricTrend) bool { return m.Name == name }); index >= 0 {
				m := c.Metrics[index]
				row = append(row, Trend{
					Metric: m.Metric, Config: c.Config, Values: m.AdjustedTotal[first:], Totals: m.Total[first:],
					Annotations: buildAnnotations(m.Metric, c.Points[first:]), IsRelative: relative, SelectedIndex: len(o.Points) - 1,
				})
			}
		}
		o.Trends = append(o.Trends, row)
	}
}
