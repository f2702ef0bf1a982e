package dashboard

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/compare"
)

type variantsPage struct {
	Run bench.Run `json:"run"`
	// Config is the baseline of the chosen target.
	Config bench.Config `json:"config"`
	ConfigOptions
	Metrics []string `json:"metrics"`
	// Columns names the metrics of the matrix.
	Columns  []string     `json:"columns"`
	Rows     []VariantRow `json:"rows"`
	Tradeoff Tradeoff     `json:"tradeoff"`
	// Wins lists the shaders of the chosen target for which another variant is best in Metric.
	Metric       string        `json:"metric"`
	BestVariants []BestVariant `json:"wins"`
	Pagination   Pagination    `json:"paging"`
}

// VariantRow holds one variant's summaries, by column and then target, with nil where one is missing.
type VariantRow struct {
	Variant string                     `json:"variant"`
	Cells   [][]*compare.MetricSummary `json:"cells"`
	// BrokenCount counts the results that work with the baseline and not with this variant.
	BrokenCount int `json:"broken"`
}

// BestVariant is the best variant for a shader.
type BestVariant struct {
	compare.Change
	Variant     string `json:"variant"`
	improvement float64
}

func (s *server) loadVariantsPage(q *requestQuery) (any, error) {
	run, err := s.selectRun(q, "commit")
	if err != nil || run == nil {
		return s.newEmptyPage(nil), err
	}
	configs, err := s.Store.ListRunConfigs(q.ctx, run.ID)
	if err != nil {
		return nil, err
	}
	v := &variantsPage{Run: *run}
	if v.Config, err = s.selectNearestConfig(q, configs, q.parseConfig("")); err != nil {
		return nil, err
	}
	v.ConfigOptions = collectMenuOptions(configs, v.Config)
	configs = bench.NewConfigFilter(bench.Config{Toolchain: v.Config.Toolchain}).SelectConfigs(configs)
	if len(v.Variants) < 2 {
		return v, nil
	}
	set, err := s.Store.LoadResults(q.ctx, run.ID, configs...)
	if err != nil {
		return nil, err
	}
	var metrics []bench.Metric
	for _, column := range set.FindTable(v.Config).Columns {
		metrics = append(metrics, column.Metric)
	}
	v.Metrics, v.Columns = listMetricNames(metrics), s.selectVisibleMetrics(q, metrics)
	if len(v.Columns) == 0 {
		return v, nil
	}
	if v.Metric = v.Columns[len(v.Columns)-1]; slices.Contains(v.Columns, bench.Cycles) {
		v.Metric = bench.Cycles
	}
	headline := append(selectPrimaryMetrics(metrics), v.Metric)
	v.Tradeoff = Tradeoff{XMetric: headline[0], YMetric: headline[max(0, len(headline)-2)]}
	v.Tradeoff.Points = []TradeoffPoint{{Variant: v.Config.Variant}}
	for _, t := range set.Tables {
		t.Columns = slices.DeleteFunc(t.Columns, func(c *bench.Column) bool {
			return !slices.Contains(v.Columns, c.Name) && !slices.Contains(headline, c.Name)
		})
	}
	best := map[bench.Key]BestVariant{}
	for _, name := range v.Variants {
		if name != v.Config.Variant {
			v.addVariant(set, name, best)
		}
	}
	v.BestVariants, v.Pagination = sortAndPaginateItems(q, maps.Values(best), shadersPerPage/2, func(a, b BestVariant) int {
		return cmp.Or(cmp.Compare(b.improvement, a.improvement), strings.Compare(a.Shader, b.Shader), strings.Compare(a.Stage, b.Stage))
	})
	return v, nil
}

func (v *variantsPage) addVariant(set *bench.Set, name string, best map[bench.Key]BestVariant) {
	row := VariantRow{Variant: name, Cells: make([][]*compare.MetricSummary, len(v.Columns))}
	for i := range row.Cells {
		row.Cells[i] = make([]*compare.MetricSummary, len(v.Targets))
	}
	for index, target := range v.Targets {
		base := set.FindTable(bench.Config{Toolchain: v.Config.Toolchain, Target: target, Variant: v.Config.Variant})
		head := set.FindTable(bench.Config{Toolchain: v.Config.Toolchain, Target: target, Variant: name})
		if base == nil || head == nil {
			continue
		}
		t := compare.CompareTables(base, head, compare.Options{DeferChangeLists: true})
		row.BrokenCount += t.CountEvents(compare.Broke)
		for i, column := range v.Columns {
			row.Cells[i][index] = summarizeVariantMetric(t, column)
		}
		if target == v.Config.Target {
			v.addTradeoffAndBestVariants(t, name, best)
		}
	}
	v.Rows = append(v.Rows, row)
}

// summarizeVariantMetric drops the geomean if a shader changed from or to zero, because the geomean leaves that shader out.
func summarizeVariantMetric(t *compare.Table, metric string) *compare.MetricSummary {
	summary := t.FindMetric(metric)
	if summary == nil {
		return nil
	}
	for change := range t.IteratePairDeltas(summary, false) {
		if change.IsComparable && (change.Base <= 0 || change.Head <= 0) {
			withoutGeomean := *summary
			withoutGeomean.Geomean = compare.Delta{}
			return &withoutGeomean
		}
	}
	return summary
}

func (v *variantsPage) addTradeoffAndBestVariants(t *compare.Table, name string, best map[bench.Key]BestVariant) {
	if x, y := summarizeVariantMetric(t, v.Tradeoff.XMetric), summarizeVariantMetric(t, v.Tradeoff.YMetric); x != nil && y != nil {
		p := TradeoffPoint{name, toGeomeanSummary(x).Total.ComputePercentChange(), toGeomeanSummary(y).Total.ComputePercentChange()}
		if size := math.Abs(p.X) + math.Abs(p.Y); size > 0 && !math.IsInf(size, 0) {
			v.Tradeoff.Points = append(v.Tradeoff.Points, p)
		}
	}
	m := t.FindMetric(v.Metric)
	if m == nil {
		return
	}
	for move := range t.IteratePairDeltas(m, false) {
		if gain, key := -move.ComputeRegressionPercent(m.Direction), t.Head.Rows[move.Pair.Head].Key; move.IsComparable && gain > 0 && gain > best[key].improvement {
			change, _ := t.CompareShader(m.Name, move.Pair)
			best[key] = BestVariant{change, name, gain}
		}
	}
}
