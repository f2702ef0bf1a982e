package compare

import (
	"bufio"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"sync"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/format"
)

// Format names a report format.
type Format string

// The report formats.
const (
	Text     Format = "text"
	Markdown Format = "markdown"
	CSV      Format = "csv"
	JSON     Format = "json"
)

// DefaultRowLimit is how many shaders a list in a text or Markdown report usually shows.
const DefaultRowLimit = 20

var reportWriters = map[Format]func(r *Report, w io.Writer, limit int) error{
	Text:     (*Report).writeText,
	Markdown: (*Report).writeMarkdown,
	CSV:      (*Report).writeCSV,
	JSON:     (*Report).writeJSON,
}

// ListFormats lists the report formats.
func ListFormats() []string { return format.ListFormatNames(reportWriters) }

// ParseFormat checks the name of a report format, in any letter case.
func ParseFormat(text string) (Format, error) { return format.LookupFormat(reportWriters, text) }

// Write writes the report. In text and Markdown each list shows at most limit shaders, or with zero
// all that fit. CSV and JSON are never truncated.
func (r *Report) Write(w io.Writer, f Format, limit int) error {
	f, err := ParseFormat(string(f))
	if err != nil {
		return err
	}
	causeLimit := maxCauseCount
	if limit > 0 && (f == Text || f == Markdown) {
		causeLimit = min(limit, maxCauseCount)
	}
	for _, t := range r.Tables {
		var listing sync.WaitGroup
		for _, s := range t.Metrics {
			listing.Go(func() {
				if t.rankChanges(s); f == JSON {
					t.ListChanges(s)
				}
			})
		}
		notes := t.listNotes()
		listing.Wait()
		causes, err := r.listCauses(t, causeLimit)
		if err != nil {
			return err
		}
		t.Notes = append(causes, notes...)
	}
	buffered := bufio.NewWriter(w)
	if err := reportWriters[f](r, buffered, limit); err != nil {
		return err
	}
	return buffered.Flush()
}

func (r *Report) writeJSON(w io.Writer, _ int) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", " ")
	return encoder.Encode(r)
}

// writeCSV writes a row for each event, budget violation, total and changed value. The first column tells which.
func (r *Report) writeCSV(w io.Writer, _ int) error {
	out := csv.NewWriter(w)
	_ = out.Write(strings.Fields("kind shader stage target variant toolchain metric base head percent p helped hurt cause regression note"))
	for _, t := range r.Tables {
		write := func(kind string, key bench.Key, metric string, values [6]string, cause Cause, regression bool, note string) {
			c := t.HeadConfig
			record := []string{kind, format.EscapeCell(key.Shader), format.EscapeCell(key.Stage), format.EscapeCell(c.Target), format.EscapeCell(c.Variant), format.EscapeCell(c.Toolchain), metric}
			record = append(record, values[:]...)
			_ = out.Write(append(record, string(cause), strconv.FormatBool(regression), format.EscapeCell(note))) // out.Error reports it
		}
		for _, e := range t.Events {
			write(string(e.Kind), e.Key, "", [6]string{}, "", e.IsRegression, e.Describe())
		}
		for _, b := range t.BudgetViolations {
			write("over-budget", b.Key, b.Metric, [6]string{1: format.FormatExact(b.Value)}, "", b.IsRegression, b.Describe())
		}
		for _, n := range t.Notes {
			write(string(n.Kind), n.Key, "", [6]string{}, "", false, n.Text)
		}
		for _, s := range t.Metrics {
			total := formatCSVValues(s.Total, s.Significance)
			total[4], total[5] = strconv.Itoa(s.HelpedCount), strconv.Itoa(s.HurtCount)
			write("total", bench.Key{}, s.Name, total, "", s.IsRegression, "")
			write("affected", bench.Key{}, s.Name, formatCSVValues(s.AffectedTotal, nil), "", false, "")
			write("geomean", bench.Key{}, s.Name, formatCSVValues(s.Geomean, nil), "", false, "")
			for index := range s.ChangedCount() {
				c := s.changeAt(index)
				kind := string(c.Effect)
				if c.Effect == NoEffect {
					kind = "changed"
				}
				write(kind, c.Key, s.Name, formatCSVValues(c.Delta, c.Significance), c.Cause, c.IsRegression, strings.Trim(formatAcceptance(c.IsAccepted), " ()"))
			}
		}
	}
	out.Flush()
	return out.Error()
}

func formatCSVValues(d Delta, n *Significance) [6]string {
	values := [6]string{format.FormatExact(d.Base), format.FormatExact(d.Head)}
	if p := d.ComputePercentChange(); !math.IsInf(p, 0) {
		values[2] = strconv.FormatFloat(p, 'f', 4, 64)
	}
	if n != nil {
		values[3] = strconv.FormatFloat(n.PValue, 'f', 4, 64)
	}
	return values
}

// formatSummaryRow formats a metric's line of the summary table, under summaryTableHeader.
func formatSummaryRow(s *MetricSummary) []string {
	row := append([]string{s.Name}, formatDeltaCells(s.Total, s.Significance)...)
	geomean := s.Geomean.FormatPercent()
	if s.ShaderCount == 0 {
		row[1], row[2], row[3], geomean = "-", "-", "-", "-"
	}
	var notes []string
	if s.IsRegression {
		notes = append(notes, "total regressed"+formatAcceptance(s.isTotalAccepted))
	}
	if s.RegressionCount > 0 {
		notes = append(notes, formatCount(s.RegressionCount, "shader")+" regressed"+formatAcceptance(s.acceptedCount == s.RegressionCount))
	}
	if s.IncomparableCount > 0 {
		notes = append(notes, fmt.Sprintf("%d not compared", s.IncomparableCount))
	}
	return append(row, geomean, strconv.Itoa(s.HelpedCount), strconv.Itoa(s.HurtCount), strings.Join(notes, ", "))
}

var summaryTableHeader = []string{"metric", "base", "head", "vs base", "geomean", "helped", "hurt", ""}

// filterEvents returns the events of one kind, which are contiguous.
func (t *Table) filterEvents(kind EventKind) []Event {
	for i := range t.Events {
		if t.Events[i].Kind == kind {
			return t.Events[i : i+t.CountEvents(kind)]
		}
	}
	return nil
}
