package main

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"text/tabwriter"

	"github.com/shaderbench/shaderbench/bench"
)

// threshold is what a value must reach, and what it aims for. The aim shows which direction is better.
type threshold struct {
	requiredValue, targetValue float64
	format                     string
}

var (
	speedupThreshold     = threshold{7, 10, "%.1f times as fast"}
	ratioThreshold       = threshold{1, 0.9, "%.3f"}
	cyclesThreshold      = threshold{0.92, 0.85, "%.3f"}
	worstCyclesThreshold = threshold{1.25, 1.1, "%.3f"}
	throughputThreshold  = threshold{30, 100, "%.0f million"}
	corpusTimeThreshold  = threshold{2, 0.5, "%.2f s"}
)

func (g threshold) classify(value float64) string {
	switch worse := math.Copysign(1, g.requiredValue-g.targetValue); {
	case (value-g.targetValue)*worse <= 0:
		return "aim reached"
	case (value-g.requiredValue)*worse <= 0:
		return "reached"
	}
	return "MISSED"
}

// tableRow is one line of the table.
type tableRow struct {
	label       string
	shaderCount int
	value       float64
	threshold
	// sortedRatios holds our value over the peer's for each shader, the largest first.
	sortedRatios []shaderRatio
}

type shaderRatio struct {
	shader string
	ratio  float64
}

// resultPair is one shader as both sides compiled it.
type resultPair struct{ builtinResult, referenceResult bench.Result }

// pairResults returns the compute and fragment shaders that both sides got right. Drivers wrap vertex shaders in more code.
func pairResults(ours, theirs *bench.Table) (list []resultPair) {
	rows := map[bench.Key]int{}
	for i, r := range theirs.Rows {
		rows[r.Key] = i
	}
	for i, r := range ours.Rows {
		if j, both := rows[r.Key]; both && r.Stage != "vertex" && r.Status.HasValidMetrics() && theirs.Rows[j].Status.HasValidMetrics() {
			list = append(list, resultPair{ours.BuildResult(i), theirs.BuildResult(j)})
		}
	}
	return list
}

// computeGeomeanRow is that of our value over the peer's, for the shaders where both have one.
func computeGeomeanRow(label, metric string, list []resultPair) tableRow {
	r := tableRow{label: label, threshold: ratioThreshold}
	var logs float64
	for _, p := range list {
		if ours, theirs := p.builtinResult.Values[metric], p.referenceResult.Values[metric]; ours > 0 && theirs > 0 {
			r.sortedRatios, logs = append(r.sortedRatios, shaderRatio{p.builtinResult.Shader, ours / theirs}), logs+math.Log(ours/theirs)
		}
	}
	slices.SortStableFunc(r.sortedRatios, func(a, b shaderRatio) int { return cmp.Compare(b.ratio, a.ratio) })
	r.shaderCount, r.value = len(r.sortedRatios), math.Exp(logs/float64(len(r.sortedRatios)))
	return r
}

func computeSpeedupRow(label string, list []resultPair) tableRow {
	r := computeGeomeanRow(label, bench.CompileNS, list)
	r.value, r.threshold = 1/r.value, speedupThreshold
	return r
}

func sumMetric(metric string, list []resultPair) (ours, theirs float64) {
	for _, p := range list {
		ours, theirs = ours+p.builtinResult.Values[metric], theirs+p.referenceResult.Values[metric]
	}
	return ours, theirs
}

func compareWithReferenceCompiler(p referenceCompiler, ours, theirs *bench.Table) (rows []tableRow) {
	all := pairResults(ours, theirs)
	loopFree := slices.DeleteFunc(slices.Clone(all), func(p resultPair) bool {
		return p.builtinResult.Values[bench.Loops]+p.referenceResult.Values[bench.Loops] > 0
	})
	ran := slices.DeleteFunc(slices.Clone(all), func(p resultPair) bool {
		return p.builtinResult.Stage != "compute" || p.builtinResult.Status != bench.OK
	})
	bothRan := slices.DeleteFunc(slices.Clone(all), func(p resultPair) bool {
		return p.builtinResult.Status != bench.OK || p.referenceResult.Status != bench.OK
	})

	cycles := computeGeomeanRow("simulated cycles, geomean", bench.Cycles, bothRan)
	cycles.threshold = cyclesThreshold
	worstCycles := tableRow{label: "simulated cycles, worst shader", shaderCount: cycles.shaderCount, threshold: worstCyclesThreshold}
	if cycles.shaderCount > 0 {
		worstCycles.value = cycles.sortedRatios[0].ratio
	}
	ourTime, theirTime := sumMetric(bench.CompileNS, all)
	ourSpills, theirSpills := sumMetric(bench.Spills, all)
	executed, _ := sumMetric(bench.ExecutedInstructions, ran)
	simulated, _ := sumMetric(bench.SimulateNS, ran)
	rows = []tableRow{
		computeSpeedupRow("compile time, geomean", all),
		{label: "compile time, total", shaderCount: len(all), value: theirTime / ourTime, threshold: speedupThreshold},
		computeGeomeanRow("code bytes, geomean", bench.CodeBytes, all),
		computeGeomeanRow("code bytes, loop-free", bench.CodeBytes, loopFree),
		computeGeomeanRow("instructions, geomean", bench.Instructions, all),
		computeGeomeanRow("instructions, loop-free", bench.Instructions, loopFree),
		{label: "spills, total", shaderCount: len(all), value: ourSpills, threshold: threshold{theirSpills, 0, "%.0f"}},
		cycles, worstCycles,
	}
	for i := range rows {
		rows[i].label = p.formatLabel(rows[i].label)
	}
	return append(rows, tableRow{label: p.target + ": executed instructions a second, compute", shaderCount: len(ran), value: executed / simulated * 1e3, threshold: throughputThreshold})
}

// writeTable prints a Markdown table of the rows that have any shader.
func writeTable(w io.Writer, rows []tableRow, worst int) error {
	table := tabwriter.NewWriter(w, 0, 0, 1, ' ', 0)
	fmt.Fprint(table, "| What\t| Shaders\t| Measured\t| Must reach\t| Aim\t| Verdict\t|\n|---\t|--:\t|--:\t|--:\t|--:\t|---\t|\n")
	for _, r := range rows {
		if r.shaderCount > 0 {
			fmt.Fprintf(table, "| %s\t| %d\t| "+r.format+"\t| "+r.format+"\t| "+r.format+"\t| %s\t|\n", r.label, r.shaderCount, r.value, r.requiredValue, r.targetValue, r.classify(r.value))
		}
	}
	for _, r := range rows {
		for i, s := range r.sortedRatios[:min(max(worst, 0), len(r.sortedRatios))] {
			if i == 0 {
				fmt.Fprintf(table, "\nWorst for %s\n", r.label)
			}
			fmt.Fprintf(table, "%7.3f %s\n", s.ratio, s.shader)
		}
	}
	return table.Flush()
}
