package format

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/shaderbench/shaderbench/bench"
)

// cellParser reads the metric values of a delimited file.
type cellParser struct {
	// textColumns holds the first cell of each unknown column that has had only text so far.
	textColumns map[string]string
	// hasDecimalPoint and hasDecimalComma record what the unambiguous cells use.
	hasDecimalPoint, hasDecimalComma bool
	ambiguousCells                   []ambiguousCell
}

// percentMetricNames lists the built-in metrics that are percentages.
var percentMetricNames = func() (names []string) {
	for _, m := range bench.ListBuiltinMetrics() {
		if m.Unit == bench.PercentUnit {
			names = append(names, m.Name)
		}
	}
	return names
}()

// ambiguousCell is a number such as 15,029, whose separator could mark thousands or decimals.
type ambiguousCell struct {
	text                 string
	column               *bench.Column
	rowIndex, lineNumber int
}

// parseMetricCell parses cell as the last row's value for the metric name. It ignores identifiers and text-only columns.
func (s *csvSchema) parseMetricCell(b *setBuilder, name, cell string) error {
	switch {
	case isMissingValue(cell) || bench.IsIdentifierName(name):
		return nil
	case name == "":
		return fmt.Errorf("cell %q is in a column that has no name", cell)
	}
	v, isAmbiguous, ok := s.parseCell(name, cell)
	switch {
	case ok:
	case s.textColumns[name] != "":
		return nil
	case b.table.FindColumn(name) == nil && bench.LookupMetric(name).Unit == "" && !strings.ContainsFunc(cell, unicode.IsDigit):
		s.textColumns[strings.Clone(name)] = strings.Clone(cell)
		return b.reserveMemory(rowBytes + len(name) + len(cell))
	default:
		return fmt.Errorf("column %s: %q is not a number such as 1234.5", name, cell)
	}
	if previous := s.textColumns[name]; previous != "" {
		return fmt.Errorf("column %s has both numbers and text such as %q", name, previous)
	}
	if err := b.setValueByName(name, v); err != nil || !isAmbiguous {
		return err
	}
	s.ambiguousCells = append(s.ambiguousCells, ambiguousCell{strings.Clone(cell), b.table.FindColumn(name), b.lastRowIndex(), b.lineNumber})
	return b.reserveMemory(rowBytes / 4)
}

// parseCell returns a cell's value. That of an ambiguous cell is provisional.
func (s *csvSchema) parseCell(name, cell string) (v float64, isAmbiguous, ok bool) {
	if n, digits := parseLeadingInteger(cell); digits == len(cell) {
		return float64(n), false, true
	}
	switch strings.ToLower(cell) {
	case "true":
		return 1, false, true
	case "false":
		return 0, false, true
	}
	isPercent := slices.Contains(percentMetricNames, name)
	if isPercent {
		cell = strings.TrimSpace(strings.TrimSuffix(cell, "%"))
	}
	withPoint, isValidWithPoint := parseLocalizedNumber(cell, '.')
	withComma, isValidWithComma := parseLocalizedNumber(cell, ',')
	switch {
	case !isValidWithPoint || !isValidWithComma:
		s.hasDecimalPoint, s.hasDecimalComma = s.hasDecimalPoint || isValidWithPoint, s.hasDecimalComma || isValidWithComma
		if isValidWithComma {
			return withComma, false, true
		}
		return withPoint, false, isValidWithPoint
	case isPercent: // a percentage has no thousands
		return math.Copysign(min(math.Abs(withPoint), math.Abs(withComma)), withPoint), false, true
	}
	return withPoint, withPoint != withComma, true
}

// resolveAmbiguousCells sets the values of the ambiguous cells, once the whole file has shown its convention.
func (s *csvSchema) resolveAmbiguousCells(b *setBuilder) error {
	for _, cell := range s.ambiguousCells {
		v, _ := parseLocalizedNumber(cell.text, '.')
		withComma, _ := parseLocalizedNumber(cell.text, ',')
		switch {
		case s.hasDecimalComma && !s.hasDecimalPoint:
			v = withComma
		case !s.hasDecimalComma && (s.hasDecimalPoint || s.delimiter == ','):
		case cell.column.IsInteger() && (v == math.Trunc(v)) != (withComma == math.Trunc(withComma)):
			v = math.Copysign(max(math.Abs(v), math.Abs(withComma)), v)
		default:
			b.lineNumber = cell.lineNumber
			return fmt.Errorf("column %s: %q could have a thousands separator or decimals; save the file with commas between cells and plain numbers", cell.column.Name, cell.text)
		}
		cell.column.SetValue(cell.rowIndex, v)
	}
	return nil
}
