package format

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// maxHeaderBytes limits the length of lines that are tested as a header.
const maxHeaderBytes = 64 << 10

const maxRowBytes = 1 << 20

// csvSchema describes the current header of a delimited file.
type csvSchema struct {
	delimiter   rune
	columnNames []string
	columnIndex map[string]int
	cellParser
}

// detectDelimiter returns the delimiter that splits a line into cells of which one is the named column, or zero.
func detectDelimiter(line, column string) rune {
	firstWord, _, _ := strings.Cut(column, "-")
	if len(line) > maxHeaderBytes || !strings.Contains(strings.ToLower(line), firstWord) {
		return 0
	}
	for _, delimiter := range ",;\t|" {
		cells := strings.Split(line, string(delimiter))
		if len(cells) > 1 && slices.ContainsFunc(cells, func(cell string) bool { return normalizeMetricName(cell) == column }) {
			return delimiter
		}
	}
	return 0
}

// readDelimitedRows calls row for each row below the first header that has the key column.
// It skips preceding titles and empty rows. A later header replaces the first, as in concatenated files.
func readDelimitedRows(b *setBuilder, key string, row func(s *csvSchema, cells []string) error) error {
	s := &csvSchema{cellParser: cellParser{textColumns: map[string]string{}}}
	for number, line := range b.input.iterateLines() {
		if s.delimiter = detectDelimiter(line, key); s.delimiter != 0 {
			b.input.unreadLine(number)
			break
		}
	}
	skipped := b.input.newlineCount
	reader := csv.NewReader(b.input)
	reader.Comma, reader.FieldsPerRecord, reader.ReuseRecord = s.delimiter, -1, true
	reader.TrimLeadingSpace = s.delimiter != '\t'
	for {
		b.input.limitRecord(maxRowBytes)
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return s.resolveAmbiguousCells(b)
		}
		if parseErr, ok := errors.AsType[*csv.ParseError](err); ok {
			b.lineNumber = skipped + parseErr.StartLine
			return parseErr.Err
		} else if err != nil {
			return err
		}
		line, _ := reader.FieldPos(0)
		b.lineNumber = skipped + line
		for i := range cells {
			cells[i] = strings.TrimSpace(cells[i])
		}
		switch {
		case !slices.ContainsFunc(cells, func(cell string) bool { return cell != "" }):
		case s.columnNames == nil || s.isHeader(cells, key):
			err = s.setHeader(cells)
		default:
			err = row(s, cells)
		}
		if err != nil {
			return err
		}
	}
}

// isHeader distinguishes a repeated header from a result. A shader may be named "shader", but its values are numbers.
func (s *csvSchema) isHeader(cells []string, key string) bool {
	for _, cell := range cells {
		if _, isNumber := parseNumber(cell); isNumber {
			return false
		}
	}
	known := 0
	for _, cell := range cells {
		if _, ok := s.columnIndex[normalizeMetricName(cell)]; ok && cell != "" {
			known++
		}
	}
	return known > 1 && slices.ContainsFunc(cells, func(cell string) bool { return normalizeMetricName(cell) == key })
}

func (s *csvSchema) setHeader(cells []string) error {
	s.columnNames, s.columnIndex = nil, map[string]int{}
	for i, cell := range cells {
		name := normalizeMetricName(cell)
		if _, repeated := s.columnIndex[name]; repeated && name != "" {
			return fmt.Errorf("column %q is in the header twice", cell)
		}
		s.columnNames, s.columnIndex[name] = append(s.columnNames, name), i
	}
	for len(s.columnNames) > 0 && s.columnNames[len(s.columnNames)-1] == "" {
		s.columnNames = s.columnNames[:len(s.columnNames)-1]
	}
	return nil
}

func (s *csvSchema) checkCellCount(cells []string) error {
	n := len(cells)
	for n > len(s.columnNames) && cells[n-1] == "" {
		n--
	}
	if n != len(s.columnNames) {
		return fmt.Errorf("the row has %d cells and the header %d", n, len(s.columnNames))
	}
	return nil
}

func (s *csvSchema) findCell(cells []string, column string) string {
	if i, ok := s.columnIndex[column]; ok && i < len(cells) {
		return cells[i]
	}
	return ""
}
