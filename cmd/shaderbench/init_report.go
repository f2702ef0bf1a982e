package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/config"
	"github.com/shaderbench/shaderbench/bench/format"
	"github.com/shaderbench/shaderbench/bench/measure"
)

// writeLayoutSummary says what init found.
func writeLayoutSummary(w io.Writer, layout config.Corpus, fileCounts map[string]int) {
	var languages []string
	for _, language := range slices.Sorted(maps.Keys(fileCounts)) {
		languages = append(languages, fmt.Sprintf("%d %s", fileCounts[language], language))
	}
	for _, line := range []struct {
		label  string
		values []string
	}{{"paths", layout.Paths}, {"exclude", layout.Exclude}, {"include", layout.Include}, {"files", languages}} {
		if len(line.values) > 0 {
			fmt.Fprintf(w, "  %s: %s\n", line.label, format.SanitizeText(strings.Join(line.values, ", ")))
		}
	}
}

const maxReasonCount = 10

// sourceLocationPattern matches the file and line at the start of a reason.
var sourceLocationPattern = regexp.MustCompile(`^[^:]+:\d+: `)

// writeTrialSummary compiles the configured corpus for one target, and reports how many shaders compile and why the others do not.
func writeTrialSummary(ctx context.Context, w io.Writer, file string) error {
	cfg, err := config.Load(file)
	if err != nil {
		return err
	}
	set, err := measure.Run(ctx, cfg, measure.Request{Targets: cfg.Measure.Targets[:1], StaticOnly: true, OnProgress: newProgressBar("compiling")})
	if err != nil {
		// The configuration is right even if this machine cannot use it yet.
		fmt.Fprintln(w, "nothing was measured:", format.SanitizeText(err.Error()))
		return ctx.Err()
	}
	fmt.Fprintf(w, "%d of %d shaders compile and will be measured\n", set.CountStatus(bench.Static), set.Len())
	rowsByReason := map[string][]bench.Row{}
	for _, row := range set.Tables[0].Rows {
		if !row.Status.HasValidMetrics() {
			reason := row.Status.String() + ": " + sourceLocationPattern.ReplaceAllString(row.Reason, "")
			rowsByReason[reason] = append(rowsByReason[reason], row)
		}
	}
	reasons := slices.SortedFunc(maps.Keys(rowsByReason), func(a, b string) int {
		return cmp.Or(len(rowsByReason[b])-len(rowsByReason[a]), strings.Compare(a, b))
	})
	var lines []string
	for _, reason := range reasons[:min(len(reasons), maxReasonCount)] {
		rows := rowsByReason[reason]
		lines = append(lines, fmt.Sprintf("%d %s, such as %s: %s", len(rows), rows[0].Status, rows[0].Shader, rows[0].Reason))
	}
	if len(reasons) > maxReasonCount {
		lines = append(lines, fmt.Sprintf("and %d other reasons, which 'shaderbench measure --static' lists", len(reasons)-maxReasonCount))
	}
	for _, line := range append(lines, bench.SummarizeSkippedFiles(set.SkippedFiles)...) {
		fmt.Fprintln(w, " ", format.SanitizeText(line))
	}
	if set.CountStatus(bench.Failed) > 0 {
		fmt.Fprintf(w, "If your build passes defines or flags, add them to a [[corpus.front-end]] in %s.\n", file)
	}
	return nil
}
