package dashboard

import (
	"errors"
	"net/http"
	"slices"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/compare"
	"github.com/shaderbench/shaderbench/store"
)

type comparePage struct {
	Base          ComparisonOperand     `json:"base"`
	Head          ComparisonOperand     `json:"head"`
	Verdict       bench.Verdict         `json:"verdict"`
	SummaryLine   string                `json:"headline"`
	OutcomeCounts compare.OutcomeCounts `json:"tally"`
	Warnings      []string              `json:"warnings"`
	// Columns names the metrics of each table's overview.
	Columns []string        `json:"columns"`
	Tables  []TableOverview `json:"tables"`

	// The rest is of the chosen table, and from Metric on of the chosen metric.
	Title           string                   `json:"title"`
	SharedCount     int                      `json:"shared"`
	Events          []EventRow               `json:"events"`
	EventCount      int                      `json:"allEvents"`
	Metrics         []*compare.MetricSummary `json:"metrics"`
	Metric          *compare.MetricSummary   `json:"metric"`
	Histogram       Histogram                `json:"spread"`
	DirectoryGroups []compare.GroupSummary   `json:"byFolder"`
	StageGroups     []compare.GroupSummary   `json:"byStage"`
	RowFilter       string                   `json:"show"`
	SortOrder       string                   `json:"sort"`
	Shaders         []compare.Change         `json:"shaders"`
	Pagination      Pagination               `json:"paging"`
}

// TableOverview is one row of the list of tables.
type TableOverview struct {
	Title         string                `json:"title"`
	Config        bench.Config          `json:"config"`
	Verdict       bench.Verdict         `json:"verdict"`
	OutcomeCounts compare.OutcomeCounts `json:"tally"`
	// Totals follows the columns, with nil for a missing metric.
	Totals []*compare.MetricSummary `json:"totals"`
}

// EventRow is a shader that broke, was added, was removed, was renamed or is over its budget.
type EventRow struct {
	bench.Key
	Kind         string `json:"kind"`
	Text         string `json:"text"`
	IsRegression bool   `json:"regression"`
	// Commit is a side that has the shader.
	Commit string `json:"commit"`
}

const shadersPerPage = 100

func (s *server) loadComparePage(q *requestQuery) (any, error) {
	base, head, err := s.selectOperands(q)
	if errors.Is(err, errNoResults) {
		return s.newEmptyPage(nil), nil
	} else if err != nil {
		return nil, err
	}
	report, err := s.loadSummaryReport(q, &base, &head)
	if err != nil {
		return nil, err
	}
	c := &comparePage{Base: base, Head: head, Verdict: report.Verdict, SummaryLine: report.FormatSummaryLine(), OutcomeCounts: report.CountOutcomes(), Warnings: report.Warnings}
	if len(report.TableSummaries) == 0 {
		return c, nil
	}
	table, err := s.selectTable(q, report, base.Run.ID, head.Run.ID)
	if err != nil {
		return nil, err
	}
	c.Base.Config, c.Head.Config, c.Title, c.SharedCount = table.BaseConfig, table.HeadConfig, table.FormatTitle(), table.SharedCount
	c.Metrics, c.Columns = table.Metrics, selectPrimaryMetrics(listTableMetrics(table))
	for _, o := range report.TableSummaries {
		overview := TableOverview{Title: o.Title, Config: o.HeadConfig, Verdict: o.Verdict, OutcomeCounts: o.OutcomeCounts}
		for _, name := range c.Columns {
			overview.Totals = append(overview.Totals, o.FindMetric(name))
		}
		c.Tables = append(c.Tables, overview)
	}
	c.RowFilter = q.parseChoice("show", "changed", "hurt", "helped", "all", "events")
	c.SortOrder = q.parseChoice("sort", "worst", "best", "difference", "size", "name")
	c.addEvents(q, table)
	if summary := s.selectMetric(q, table); summary != nil {
		c.addMetric(q, table, summary)
	}
	return c, nil
}

func listTableMetrics(t *compare.Table) (metrics []bench.Metric) {
	for _, m := range t.Metrics {
		metrics = append(metrics, m.Metric)
	}
	return metrics
}

// loadSummaryReport is loadReport without the tables, if the store has cached summaries.
func (s *server) loadSummaryReport(q *requestQuery, base, head *ComparisonOperand) (*compare.Report, error) {
	if base.Config == head.Config {
		if report, err := s.Store.LoadComparisonSummary(q.ctx, base.Run.ID, head.Run.ID); report != nil || err != nil {
			return report, err
		}
	}
	return s.loadReport(q, base, head)
}

// selectTable returns the matching table with the most severe verdict.
func (s *server) selectTable(q *requestQuery, report *compare.Report, base, head string) (*compare.Table, error) {
	var configs []bench.Config
	for _, o := range report.TableSummaries {
		configs = append(configs, o.HeadConfig)
	}
	first, err := s.selectNearestConfig(q, configs, q.parseConfig("head-"))
	if err != nil {
		return nil, err
	}
	severity := func(index int) int {
		o := &report.TableSummaries[index]
		if o.OutcomeCounts.BrokenCount+o.OutcomeCounts.LostCount > 0 {
			return 4
		}
		return slices.Index([]bench.Verdict{bench.Unchanged, bench.Improved, bench.Changed, bench.Regressed}, o.Verdict)
	}
	selected := slices.Index(configs, first)
	for _, c := range bench.NewConfigFilter(q.parseConfig("head-")).SelectConfigs(configs) {
		if index := slices.Index(configs, c); severity(index) > severity(selected) {
			selected = index
		}
	}
	if report.Tables != nil {
		return report.Tables[selected], nil
	}
	one := configs[selected : selected+1]
	if report, err = s.Store.Compare(q.ctx, store.Selection{Commit: base, Configs: one}, store.Selection{Commit: head, Configs: one}); err != nil {
		return nil, err
	} else if len(report.Tables) == 0 {
		return nil, newHTTPError(http.StatusNotFound, "the results for %s have just been replaced", one[0])
	}
	return report.Tables[0], nil
}

// selectMetric defaults to the first metric that regressed, or else the first exact one that changed.
func (s *server) selectMetric(q *requestQuery, t *compare.Table) *compare.MetricSummary {
	if len(t.Metrics) == 0 {
		return nil
	}
	if name := s.parseMetric(q, listMetricNames(listTableMetrics(t))); name != "" {
		return t.FindMetric(name)
	}
	for _, predicate := range []func(*compare.MetricSummary) bool{
		func(m *compare.MetricSummary) bool { return m.IsRegression || m.RegressionCount > 0 },
		func(m *compare.MetricSummary) bool { return m.Name == bench.Cycles && m.ChangedCount() > 0 },
		func(m *compare.MetricSummary) bool { return !m.IsNoisy && m.ChangedCount() > 0 },
	} {
		if index := slices.IndexFunc(t.Metrics, predicate); index >= 0 {
			return t.Metrics[index]
		}
	}
	return t.Metrics[0]
}

func (c *comparePage) addEvents(q *requestQuery, t *compare.Table) {
	const limit = 10
	// Events are formatted only for the page shown, so both kinds are numbered in one list first.
	regression := func(i int) bool {
		if i < len(t.Events) {
			return t.Events[i].IsRegression
		}
		return t.BudgetViolations[i-len(t.Events)].IsRegression
	}
	var first, rest []int
	for i := range len(t.Events) + len(t.BudgetViolations) {
		if regression(i) {
			first = append(first, i)
		} else {
			rest = append(rest, i)
		}
	}
	order := append(first, rest...)
	if c.EventCount = len(order); c.RowFilter == "events" {
		order, c.Pagination = paginateItems(q, order, shadersPerPage)
	} else {
		order = order[:min(limit, len(order))]
	}
	for _, i := range order {
		if i >= len(t.Events) {
			b := t.BudgetViolations[i-len(t.Events)]
			c.Events = append(c.Events, EventRow{b.Key, "over budget", b.Describe(), b.IsRegression, c.Head.Run.ID})
			continue
		}
		e, commit := t.Events[i], c.Head.Run.ID
		if e.HeadStatus == nil {
			commit = c.Base.Run.ID
		}
		c.Events = append(c.Events, EventRow{e.Key, string(e.Kind), e.Describe(), e.IsRegression, commit})
	}
}
