package format

import (
	"bufio"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/shaderbench/shaderbench/bench"
)

const commitColumn = "commit"

// EscapeCell sanitizes text, and prefixes it with an apostrophe if a spreadsheet would evaluate it as a formula.
func EscapeCell(text string) string {
	text = SanitizeText(text)
	if isFormula(text) {
		return "'" + text
	}
	return text
}

func unescapeCell(cell string) string {
	if isFormula(cell) {
		return strings.TrimPrefix(cell, "'")
	}
	return cell
}

func isFormula(text string) bool {
	text = strings.TrimLeft(text, "' ")
	return text != "" && strings.IndexByte("=+-@\t\r", text[0]) >= 0
}

func newCSVWriter(w *bufio.Writer, measured []bench.Metric) func(Run) error {
	// The built-in metrics always have columns, so that scripts can rely on them.
	metrics := slices.Concat(bench.ListBuiltinMetrics(), measured)
	slices.SortFunc(metrics, bench.CompareMetrics)
	metrics = slices.CompactFunc(metrics, func(a, b bench.Metric) bool { return a.Name == b.Name })
	out, started := csv.NewWriter(w), false
	var record []string
	write := func(commit, shard string, field func(csvField) string, formatValue func(int) string) {
		record = record[:0]
		if commit != "" {
			record = append(record, EscapeCell(commit))
		}
		for _, f := range leadingFields {
			record = append(record, field(f))
		}
		for i := range metrics {
			record = append(record, formatValue(i))
		}
		for _, f := range trailingFields {
			record = append(record, field(f))
		}
		if shard != "" {
			record = append(record, shard)
		}
		_ = out.Write(record) // out.Error reports it
	}
	return func(run Run) error {
		shard, last := "", ""
		if !run.Shard.IsUnsharded() {
			shard, last = run.Shard.String(), shardColumn
		}
		if !started {
			first := ""
			if run.Commit != "" {
				first = commitColumn
			}
			write(first, last, func(f csvField) string { return f.name }, func(i int) string { return metrics[i].Name })
			started = true
		}
		for _, t := range run.Tables {
			columns := make([]*bench.Column, len(metrics))
			for i, m := range metrics {
				columns[i] = t.FindColumn(m.Name)
			}
			r := bench.Result{Config: t.Config, Versions: t.Versions}
			for row := range t.Rows {
				r.Row = t.Rows[row]
				write(run.Commit, shard, func(f csvField) string { return f.format(&r) }, func(i int) string {
					if v, ok := columns[i].ValueAt(row); ok {
						return FormatExact(v)
					}
					return ""
				})
			}
		}
		if shard != "" && run.Len() == 0 { // an empty shard must arrive too
			write(run.Commit, shard, func(csvField) string { return "" }, func(int) string { return "" })
		}
		out.Flush()
		return out.Error()
	}
}

func isCSVHeader(line string) bool { return detectDelimiter(line, "shader") != 0 }

func readCSV(b *setBuilder) error {
	firstCommit := ""
	return readDelimitedRows(b, "shader", func(s *csvSchema, cells []string) error {
		if err := s.checkCellCount(cells); err != nil {
			return err
		}
		shard := s.findCell(cells, shardColumn)
		isShard := shardPattern.MatchString(shard)
		if isShard {
			if err := b.addShard(shard); err != nil || s.findCell(cells, "shader") == "" {
				return err
			}
		}
		r := bench.Result{Row: bench.Row{Status: bench.Static}}
		for _, f := range csvFields {
			if cell := s.findCell(cells, f.name); cell != "" {
				if err := f.parse(&r, cell); err != nil {
					return fmt.Errorf("column %s: %w", f.name, err)
				}
			}
		}
		if strings.EqualFold(r.Shader, "total") && r.Stage == "" && b.set.Len() > 0 {
			return errors.New("a row of totals would count as a shader; remove it")
		}
		commit := s.findCell(cells, commitColumn)
		if firstCommit = cmp.Or(firstCommit, commit); commit != firstCommit {
			return fmt.Errorf("results of commits %q and %q; a file holds one run", firstCommit, commit)
		}
		if err := b.selectTable(r.Config); err != nil {
			return err
		}
		if err := cmp.Or(b.setVersions(r.Versions), b.addUniqueRow(r.Row)); err != nil {
			return err
		}
		for i, name := range s.columnNames {
			if cells[i] == "" || name == commitColumn || name == shardColumn && isShard || slices.ContainsFunc(csvFields, func(f csvField) bool { return f.name == name }) {
				continue
			}
			if err := s.parseMetricCell(b, name, cells[i]); err != nil {
				return err
			}
		}
		return nil
	})
}
