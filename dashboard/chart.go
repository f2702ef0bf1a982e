package dashboard

import (
	"github.com/go-echarts/go-echarts/v2/charts"
	"github.com/go-echarts/go-echarts/v2/opts"
	"github.com/shaderbench/shaderbench/bench/compare"
)

// chartOption is an ECharts option as plain data. static/charts.js adds colours, tooltips and clicks.
type chartOption = map[string]any

// HistogramBin counts the shaders whose value moved by a range of percent.
type HistogramBin struct {
	Label       string         `json:"label"`
	Effect      compare.Effect `json:"effect"`
	ShaderCount int            `json:"shaders"`
}

// Histogram is a histogram of changes.
type Histogram []HistogramBin

// BuildChart draws the histogram. Each bar is named by its effect.
func (s Histogram) BuildChart() chartOption {
	labels, data := make([]string, len(s)), make([]opts.BarData, len(s))
	for i, bin := range s {
		labels[i], data[i] = bin.Label, opts.BarData{Name: string(bin.Effect), Value: bin.ShaderCount}
	}
	bar := charts.NewBar()
	bar.SetGlobalOptions(charts.WithYAxisOpts(opts.YAxis{Type: "value", MinInterval: 1, SplitNumber: 3}))
	bar.SetXAxis(labels).AddSeries("shaders", data)
	bar.Validate()
	return bar.JSON()
}

// Tradeoff plots variants by the percent that they change two metrics.
type Tradeoff struct {
	XMetric string          `json:"x"`
	YMetric string          `json:"y"`
	Points  []TradeoffPoint `json:"points"`
}

// TradeoffPoint is one variant.
type TradeoffPoint struct {
	Variant string  `json:"variant"`
	X       float64 `json:"x"`
	Y       float64 `json:"y"`
}

// BuildChart draws the variants as a scatter plot.
func (t Tradeoff) BuildChart() chartOption {
	data := make([]opts.ScatterData, len(t.Points))
	for i, p := range t.Points {
		data[i] = opts.ScatterData{Name: p.Variant, Value: []float64{p.X, p.Y}, SymbolSize: 9}
	}
	percent := &opts.AxisLabel{Formatter: "{value}%"}
	scatter := charts.NewScatter()
	scatter.SetGlobalOptions(
		charts.WithXAxisOpts(opts.XAxis{Type: "value", Name: t.XMetric, NameLocation: "middle", NameGap: 26, AxisLabel: percent}),
		charts.WithYAxisOpts(opts.YAxis{Type: "value", Name: t.YMetric, NameLocation: "middle", NameGap: 44, AxisLabel: percent}))
	scatter.AddSeries("variants", data)
	scatter.Validate()
	return scatter.JSON()
}
