package compare

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/format"
)

func (r *Report) writeText(w io.Writer, limit int) error {
	fmt.Fprintf(w, "base: %s\nhead: %s\n%s\n", format.SanitizeText(r.Base), format.SanitizeText(r.Head), r.FormatSummaryLine())
	for _, warning := range r.Warnings {
		fmt.Fprintf(w, "warning: %s\n", format.SanitizeText(warning))
	}
	for _, glob := range r.AcceptGlobs {
		fmt.Fprintf(w, "accepted: %s\n", format.SanitizeText(glob))
	}
	for _, change := range r.ConfigChanges {
		fmt.Fprintf(w, "configuration: %s\n", format.SanitizeText(change))
	}
	for _, t := range r.Tables {
		t.writeFindingsText(w, limit)
	}
	for _, t := range r.Tables {
		fmt.Fprintf(w, "\n== %s: %s shared ==\n\n", format.SanitizeText(t.FormatTitle()), formatCount(t.SharedCount, "shader"))
		rows := [][]string{summaryTableHeader}
		for _, s := range t.Metrics {
			rows = append(rows, formatSummaryRow(s))
		}
		writeAlignedRows(w, rows)
		for _, s := range t.Metrics {
			s.writeChangesText(w, limit)
			// Those who bring shader-db logs expect a paragraph for every metric.
			if !s.IsNoisy && (s.HelpedCount+s.HurtCount > 0 || t.HeadConfig.Toolchain == bench.ImportedToolchain) {
				s.writeMesaParagraph(w)
			}
		}
		fmt.Fprintf(w, "\nLOST:   %d\nGAINED: %d\n", t.CountEvents(Lost), t.CountEvents(Gained))
	}
	if r.CPUSeconds[0] > 0 {
		fmt.Fprintf(w, "\nTotal CPU time (seconds): %s\n", formatMesaChange(Delta{r.CPUSeconds[0], r.CPUSeconds[1]}))
	}
	return nil
}

func (t *Table) writeFindingsText(w io.Writer, limit int) {
	for i, group := range t.listFindings(limit) {
		if i == 0 {
			fmt.Fprintf(w, "\n%s\n", format.SanitizeText(t.FormatTitle()))
		}
		separator := ": "
		if slices.Contains(EventKinds, EventKind(group.label)) { // an event's description is a predicate
			separator = " "
		}
		for _, f := range group.findings {
			fmt.Fprintf(w, "%-13s %s\n", strings.ToUpper(group.label)+":", format.SanitizeText(f.key.String()+separator+f.detail))
		}
		writeOmittedCount(w, group.omittedCount)
	}
}

func writeOmittedCount(w io.Writer, n int) {
	if n > 0 {
		fmt.Fprintf(w, "... and %d more (--limit 0 lists all)\n", n)
	}
}

// writeChangesText writes benchstat's table of one metric, with a row for each shader that changed.
func (s *MetricSummary) writeChangesText(w io.Writer, limit int) {
	changes, omitted := s.selectChanges(limit)
	if len(changes) == 0 {
		return
	}
	rows := [][]string{{s.Name, "base", "head", "vs base", ""}}
	for _, c := range changes {
		row := append([]string{format.SanitizeText(c.Key.String())}, formatDeltaCells(c.Delta, c.Significance)...)
		rows = append(rows, append(row, c.formatAnnotation()))
	}
	if s.Geomean.Base > 0 {
		rows = append(rows, append(append([]string{"geomean of all"}, formatDeltaCells(s.Geomean, nil)...), ""))
	}
	if len(s.CauseSummaries) > 1 {
		for _, c := range s.CauseSummaries {
			label := fmt.Sprintf("%s changed by the %s", formatCount(c.ShaderCount, "shader"), c.Cause)
			rows = append(rows, append(append([]string{label}, formatDeltaCells(c.Delta, nil)...), ""))
		}
	}
	fmt.Fprintln(w)
	writeAlignedRows(w, rows)
	writeOmittedCount(w, omitted)
}

// writeAlignedRows aligns the first and last columns left and the values between them right,
// a mix that text/tabwriter does not offer.
func writeAlignedRows(w io.Writer, rows [][]string) {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	last := len(widths) - 1
	for _, row := range rows {
		line := fmt.Sprintf("%-*s", widths[0], row[0])
		for i := 1; i < last; i++ {
			line += fmt.Sprintf("  %*s", widths[i], row[i])
		}
		fmt.Fprintln(w, strings.TrimRight(line+"  "+row[last], " "))
	}
}
