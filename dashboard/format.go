package dashboard

import (
	"fmt"
	"html/template"
	"math"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/compare"
	"github.com/shaderbench/shaderbench/bench/format"
)

var templateFuncs = template.FuncMap{
	"link":        buildURL,
	"asset":       func(name string) string { return "./static/" + name + "?v=" + assetVersion() },
	"short":       bench.AbbreviateID,
	"number":      formatNumber,
	"metricValue": formatMetricValue,
	"effect":      compare.Delta.ClassifyEffect,
	"add":         func(a, b int) int { return a + b },
	"list":        func(items ...any) []any { return items },
	"lines":       func(text string) []string { return strings.Split(strings.TrimSpace(text), "\n") },
	"date":        func(t time.Time) string { return t.UTC().Format("2006-01-02 15:04 UTC") },
	"since":       func(t time.Time) time.Duration { return time.Since(t).Round(time.Second) },
	"rounded":     func(d time.Duration) time.Duration { return d.Round(10 * time.Millisecond) },
	"cycles":      func(base, head uint64) compare.Delta { return compare.Delta{Base: float64(base), Head: float64(head)} },
	"signed":      formatSignedDifference,
	"changes":     formatChangeCounts,
	"geomean":     toGeomeanSummary,
	"diffLink":    buildComparisonURL,
	"plural":      formatPlural,
	"codeLine":    func(text string) template.HTML { return escapeLine(strings.TrimSpace(text)) },
	"delta":       func(base, head float64) compare.Delta { return compare.Delta{Base: base, Head: head} },
	"percentOf": func(part, total uint64) string {
		return fmt.Sprintf("%.0f%%", 100*float64(part)/float64(max(1, total)))
	},
	"location":         renderLocation,
	"assemblyRows":     renderAssemblyRows,
	"sourceRows":       renderSourceRows,
	"assemblyDiffRows": renderAssemblyDiffRows,
	"sourceDiffRows":   renderSourceDiffRows,
	"hasNoShaders":     hasNoShaders,
}

var englishPrinter = message.NewPrinter(language.English)

// formatNumber formats an integer or a float64 with thousands separators. From 1,000 up it drops the fraction.
func formatNumber(value any) string {
	f, isFloat := value.(float64)
	switch {
	case !isFloat:
		return englishPrinter.Sprintf("%d", value)
	case math.Abs(f) >= 1000:
		return englishPrinter.Sprintf("%.0f", f)
	}
	return format.FormatRounded(f)
}

// formatPlural formats a count with its noun, such as "1 result" or "2 results".
func formatPlural(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return formatNumber(count) + " " + noun + "s"
}

// formatMetricValue formats a value of a metric, with the unit where the metric's name does not give it.
func formatMetricValue(m bench.Metric, value float64) string {
	switch m.Unit {
	case "ns":
		step := math.Pow(10, max(0, math.Floor(math.Log10(max(1, value)))-2))
		return time.Duration(value).Round(time.Duration(step)).String()
	case bench.PercentUnit:
		return strconv.FormatFloat(value, 'f', 1, 64) + "%"
	}
	return formatNumber(value)
}

func formatSignedDifference(d compare.Delta) string {
	if d.Head > d.Base {
		return "+" + formatNumber(d.Head-d.Base)
	}
	return formatNumber(d.Head - d.Base)
}

// toGeomeanSummary returns a summary whose total is the geomean, or is left alone where zeros leave none.
func toGeomeanSummary(s *compare.MetricSummary) *compare.MetricSummary {
	if s.Geomean.Base == 0 {
		return s
	}
	return &compare.MetricSummary{Metric: s.Metric, Total: s.Geomean, Significance: s.Significance}
}

// computeHeatLevel grades a cost from 0 to 5 against the highest.
func computeHeatLevel(cost, highest uint64) int {
	if cost == 0 {
		return 0
	}
	return int(math.Round(5 * math.Sqrt(float64(cost)/float64(highest))))
}

// buildComparisonURL names both sides of a comparison, and a bench.Key unless key is nil.
func buildComparisonURL(path string, base, head ComparisonOperand, key any) string {
	pairs := []any{"base", base.Run.ID, "head", head.Run.ID, key, head.Config}
	if base.Config != head.Config {
		pairs = append(pairs, "base-variant", base.Config.Variant, "base-toolchain", base.Config.Toolchain)
	}
	return buildURL(path, pairs...)
}
