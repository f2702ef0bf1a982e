package main

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/compare"
	"github.com/shaderbench/shaderbench/compiler"
	"github.com/shaderbench/shaderbench/compiler/option"
)

// tableRow sets one value of a pass against the default, over the targets that the pass affects.
type tableRow struct {
	pass  option.Pass
	value string
	// changedCount counts the shaders whose code differs on some target.
	changedCount int
	// Branches are summed, since a geomean would leave out the shaders that lose their last one.
	codeBytesDelta, branchesDelta, cyclesDelta compare.Delta
}

func (r *tableRow) isBetterThanDefault() bool {
	const roundingError = 1e-9
	if math.Abs(r.cyclesDelta.ComputePercentChange()) > roundingError {
		return r.cyclesDelta.ComputePercentChange() < 0
	}
	return r.codeBytesDelta.ComputePercentChange() < -roundingError
}

func compareValues(set *bench.Set) (rows []tableRow, err error) {
	if n := set.CountStatus(bench.Wrong) + set.CountStatus(bench.Failed); n > 0 {
		return nil, fmt.Errorf("%d results are wrong or failed; see shaderbench measure --variant all", n)
	}
	for _, pass := range option.Passes {
		for _, value := range pass.Values {
			r := tableRow{pass: pass, value: value}
			if value != pass.Default {
				r.computeDeltas(set)
			}
			rows = append(rows, r)
		}
	}
	return rows, nil
}

func (r *tableRow) computeDeltas(set *bench.Set) {
	r.codeBytesDelta, r.cyclesDelta = compare.Delta{Base: 1, Head: 1}, compare.Delta{Base: 1, Head: 1}
	var tables []*compare.Table
	for _, target := range compiler.Targets {
		config := bench.Config{Toolchain: bench.BuiltinToolchain, Target: target.Name, Variant: bench.DefaultVariant}
		base := set.FindTable(config)
		config.Variant = r.pass.Variant(r.value)
		if head := set.FindTable(config); base != nil && head != nil && r.pass.Affects(target.Machine) {
			tables = append(tables, compare.CompareTables(base, head, compare.Options{}))
		}
	}
	changed := map[bench.Key]bool{}
	for _, t := range tables {
		summary := func(metric string) *compare.MetricSummary {
			return cmp.Or(t.FindMetric(metric), new(compare.MetricSummary))
		}
		accumulateGeomean(&r.codeBytesDelta, summary(bench.CodeBytes).Geomean, len(tables))
		accumulateGeomean(&r.cyclesDelta, summary(bench.Cycles).Geomean, len(tables))
		r.branchesDelta.Base += summary(bench.Branches).Total.Base
		r.branchesDelta.Head += summary(bench.Branches).Total.Head
		for _, p := range t.Pairs {
			if head := &t.Head.Rows[p.Head]; head.CodeHash != t.Base.Rows[p.Base].CodeHash {
				changed[head.Key] = true
			}
		}
	}
	r.changedCount = len(changed)
}

// accumulateGeomean takes one of n factors into a geomean.
func accumulateGeomean(mean *compare.Delta, factor compare.Delta, n int) {
	if factor.Base > 0 {
		mean.Head *= math.Pow(factor.Head/factor.Base, 1/float64(n))
	}
}

func formatMarkdown(rows []tableRow) string {
	var text strings.Builder
	text.WriteString("| Pass | Value | Shaders changed | Bytes | Branches | Cycles |\n|---|---|--:|--:|--:|--:|\n")
	for _, r := range rows {
		name := ""
		if r.value == r.pass.Values[0] {
			name = "`" + r.pass.Name + "`"
		}
		if r.value == r.pass.Default {
			fmt.Fprintf(&text, "| %s | **`%s`** (default) | | | | |\n", name, r.value)
			continue
		}
		fmt.Fprintf(&text, "| %s | `%s` | %d | %s | %s | %s |\n", name, r.value, r.changedCount,
			r.codeBytesDelta.FormatPercent(), r.branchesDelta.FormatPercent(), r.cyclesDelta.FormatPercent())
	}
	return text.String()
}
