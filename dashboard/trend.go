package dashboard

import (
	"math"

	"github.com/go-echarts/go-echarts/v2/charts"
	"github.com/go-echarts/go-echarts/v2/opts"
	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/compare"
	"github.com/shaderbench/shaderbench/store"
)

// CommitPoint is one commit on a time axis.
type CommitPoint struct {
	ID           string         `json:"id"`
	ShortID      string         `json:"short"`
	Subject      string         `json:"subject,omitempty"`
	Base         string         `json:"base,omitempty"`
	State        bench.RunState `json:"state"`
	ErrorMessage string         `json:"problem,omitempty"`
}

func buildPoints(runs []bench.Run) []CommitPoint {
	points := make([]CommitPoint, len(runs))
	for i, r := range runs {
		points[i] = CommitPoint{r.ID, bench.AbbreviateID(r.ID), r.Subject, r.Base, r.State, r.ErrorMessage}
	}
	return points
}

// Trend is one metric over some points.
type Trend struct {
	Metric bench.Metric `json:"metric"`
	Config bench.Config `json:"config"`
	// Values is the line that the chart draws: a shader's values, or a corpus's adjusted totals.
	Values store.Series `json:"values"`
	// Totals holds a corpus's measured totals. It is nil for a shader.
	Totals store.Series `json:"totals,omitempty"`
	// Annotations holds a label for the points that need one, by index.
	Annotations map[int]string `json:"marks,omitempty"`
	// IsRelative asks for percent from the first value.
	IsRelative bool `json:"-"`
	// FirstComparableIndex is the first point that compares with the one at SelectedIndex.
	FirstComparableIndex int `json:"since"`
	// SelectedIndex is the point that the caption describes.
	SelectedIndex int `json:"selected"`
}

// The annotations.
const (
	annotationRegressed   = "regressed"
	annotationNotCompared = "regressed; this metric was not compared"
	annotationNewModel    = "new timing model"
	annotationNewWorkload = "new workload"
)

func buildAnnotations(m bench.Metric, points []store.TrendPoint) map[int]string {
	annotations := map[int]string{}
	for i, point := range points {
		if point.HasModelChanged && m.IsModelDependent {
			annotations[i] = annotationNewModel
		} else if point.HasWorkloadChanged && m.IsDynamic {
			annotations[i] = annotationNewWorkload
		}
		if point.Verdict == bench.Regressed && annotations[i] == "" {
			annotations[i] = annotationRegressed
		} else if point.Verdict == bench.Regressed {
			annotations[i] = annotationNotCompared
		}
	}
	return annotations
}

// findEndpointIndices returns the first and last points that the caption compares, or -1 twice if all are gaps.
func (t Trend) findEndpointIndices() (first, last int) {
	first, last = -1, -1
	for i := t.FirstComparableIndex; i <= t.SelectedIndex; i++ {
		if !math.IsNaN(t.Values[i]) {
			if last = i; first < 0 {
				first = i
			}
		}
	}
	return first, last
}

// FindEndpoints returns the values whose change the caption gives.
func (t Trend) FindEndpoints() compare.Delta {
	if first, last := t.findEndpointIndices(); first >= 0 {
		return compare.Delta{Base: t.Values[first], Head: t.Values[last]}
	}
	return compare.Delta{}
}

// FormatCaptionValue formats the selected commit's own value or, for a corpus, the latest measured total.
func (t Trend) FormatCaptionValue() string {
	_, last := t.findEndpointIndices()
	switch {
	case last >= 0 && t.Totals != nil:
		return formatMetricValue(t.Metric, t.Totals[last])
	case last == t.SelectedIndex:
		return formatMetricValue(t.Metric, t.Values[last])
	}
	return "no value"
}

// BuildChart draws the trend as steps, since a value holds until the next commit changes it.
func (t Trend) BuildChart() chartOption {
	const gap, maxDottedPointCount = "-", 20
	first := t.FindEndpoints().Base
	isRelative := t.IsRelative && first != 0 // a change from zero has no percentage
	previous := first
	data := make([]opts.LineData, len(t.Values))
	for i, v := range t.Values {
		if isRelative {
			v = 100 * (v/first - 1)
		}
		if data[i].Value = math.Round(v*1000) / 1000; math.IsNaN(v) {
			data[i].Value = gap
		}
		switch data[i].Name = t.Annotations[i]; data[i].Name {
		case "":
		case annotationRegressed:
			data[i].Symbol, data[i].SymbolSize = "emptyTriangle", 7
			if (compare.Delta{Base: previous, Head: t.Values[i]}).ClassifyEffect(t.Metric.Direction) == compare.Hurt {
				data[i].Symbol, data[i].SymbolSize = "triangle", 12
			}
		default:
			data[i].Symbol, data[i].SymbolSize = "diamond", 11
		}
		if !math.IsNaN(v) {
			previous = t.Values[i]
		}
	}
	axis := opts.YAxis{Type: "value", Scale: opts.Bool(true), SplitNumber: 2}
	if isRelative {
		axis.AxisLabel = &opts.AxisLabel{Formatter: "{value}%"}
	}
	dotSize := 5
	if len(data) > maxDottedPointCount {
		dotSize = 1
	}
	line := charts.NewLine()
	line.SetGlobalOptions(charts.WithYAxisOpts(axis), charts.WithXAxisOpts(opts.XAxis{Type: "category"}))
	line.AddSeries(t.Metric.Name, data, charts.WithLineChartOpts(opts.LineChart{Step: "end", Symbol: "circle", SymbolSize: dotSize}))
	line.Validate()
	option := line.JSON()
	if option["isRelative"] = isRelative; t.Totals == nil {
		option["selectedIndex"] = t.SelectedIndex
	} else {
		option["totals"], option["isMean"] = t.Totals, t.Metric.Unit == bench.PercentUnit
	}
	return option
}
