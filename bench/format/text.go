package format

import (
	"bufio"
	"fmt"
	"math"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/shaderbench/shaderbench/bench"
)

// textMetrics are those that fit a terminal. The other formats have them all.
var textMetrics = []string{
	bench.CodeBytes, bench.Instructions, bench.Branches, bench.Cycles,
	bench.Registers, bench.Spills, bench.CompileNS,
}

func newTextWriter(w *bufio.Writer, _ []bench.Metric) func(Run) error {
	return func(run Run) error {
		if run.Commit != "" {
			fmt.Fprintf(w, "commit %s\n\n", SanitizeText(run.Commit))
		}
		for _, t := range run.Tables {
			if err := writeTextTable(w, t); err != nil {
				return err
			}
		}
		var counts []string
		for status := bench.OK; status <= bench.Wrong; status++ {
			if n := run.CountStatus(status); n > 0 {
				counts = append(counts, fmt.Sprintf("%d %s", n, status))
			}
		}
		scope := ""
		if !run.Shard.IsUnsharded() {
			scope = " in shard " + run.Shard.String()
		}
		noun := "results"
		if run.Len() == 1 {
			noun = "result"
		}
		_, err := fmt.Fprintf(w, "%d %s%s: %s\n", run.Len(), noun, scope, strings.Join(counts, ", "))
		return err
	}
}

func writeTextTable(w *bufio.Writer, t *bench.Table) error {
	columns := slices.DeleteFunc(slices.Clone(t.Columns), func(c *bench.Column) bool {
		return t.Toolchain != bench.ImportedToolchain && !slices.Contains(textMetrics, c.Name)
	})
	title := SanitizeText(t.String())
	nameWidth, stageWidth := len(title), len("stage")
	for i := range t.Rows {
		nameWidth, stageWidth = max(nameWidth, len(t.Rows[i].Shader)), max(stageWidth, len(t.Rows[i].Stage))
	}
	table := tabwriter.NewWriter(w, 0, 0, 0, ' ', tabwriter.AlignRight)
	line := func(name, stage, status string, cell func(*bench.Column) string) {
		fmt.Fprintf(table, "%-*s  %-*s  %-11s", nameWidth, SanitizeText(name), stageWidth, SanitizeText(stage), status)
		for n, c := range columns {
			if n == 0 {
				fmt.Fprint(table, "\t")
			}
			fmt.Fprintf(table, "  %s\t", cell(c))
		}
		fmt.Fprintln(table)
	}
	line(title, "stage", "status", func(c *bench.Column) string { return c.Name })
	for i := range t.Rows {
		row := &t.Rows[i]
		line(row.Shader, row.Stage, row.Status.String(), func(c *bench.Column) string {
			if v, ok := c.ValueAt(i); ok {
				return FormatRounded(v)
			}
			return "-"
		})
	}
	line("total", "", "", func(c *bench.Column) string {
		if total := t.ComputeTotal(c.Name); !math.IsNaN(total) {
			return FormatRounded(total)
		}
		return "-"
	})
	if err := table.Flush(); err != nil {
		return err
	}
	coverages := t.FindColumn(bench.Coverage)
	for i := range t.Rows {
		if row := &t.Rows[i]; !row.Status.HasValidMetrics() {
			fmt.Fprintf(w, "%s: %s: %s\n", SanitizeText(row.Shader), row.Status, SanitizeText(row.Reason))
		} else if coverage, ok := coverages.ValueAt(i); ok && coverage < bench.LowCoveragePercent {
			fmt.Fprintf(w, "%s: low coverage: only %.0f%% of the code ran\n", SanitizeText(row.Shader), math.Floor(coverage))
		}
	}
	return w.WriteByte('\n')
}
