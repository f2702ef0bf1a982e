package format

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/internal/lazyregexp"
)

// schedulerPrefix starts the one statistic that is text. It is kept as the result's reason.
const schedulerPrefix = "scheduled with mode "

// logMessage is a line of a shader-db log that carries a result.
type logMessage struct {
	path, stage, fields string
	// separator precedes the fields, and identifies the driver's form of line.
	separator string
	read      func(r *logReader, m logMessage) error
}

// statisticsSeparator follows the stage in the form that most drivers print.
const statisticsSeparator = " shader: "

// otherLogForms lists the results that have no stage before their separator.
var otherLogForms = []logMessage{
	{separator: " - Shader Stats:", read: (*logReader).readRadeonSI},
	{separator: " - type: ", read: (*logReader).readNouveau},
	{separator: failureSeparator, read: (*logReader).readFailure},
}

const failureSeparator = " - LLVM compile failed"

// statisticFieldPattern distinguishes a result with a malformed first value from another driver message.
var statisticFieldPattern = lazyregexp.New(`(?i)^\S* ?(inst|instrs|instructions)\b|, \d[\d.:]* [^\s,]+(,|$)`)

// mergedFieldsPattern matches a label that includes the next value, or part of another line.
var mergedFieldsPattern = lazyregexp.New(`(^|\s)[\d.:]+\s|[;|\t]| - `)

// splitLogLine recognises the results among the messages in a log.
func splitLogLine(line string) (m logMessage, ok bool) {
	if head, fields, ok := cutAtStatistics(line); ok {
		index := findStageSeparator(head)
		if index > 0 && (startsWithDigit(fields) || statisticFieldPattern.MatchString(fields)) {
			return logMessage{head[:index], head[index+len(" - "):], fields, statisticsSeparator, (*logReader).readFields}, true
		}
	}
	for _, m = range otherLogForms {
		if m.path, m.fields, ok = strings.Cut(line, m.separator); ok {
			return m, true
		}
	}
	return logMessage{}, false
}

// cutAtStatistics cuts line at statisticsSeparator. That usually has the first colon, which is quicker to find.
func cutAtStatistics(line string) (head, fields string, isFound bool) {
	if start := strings.IndexByte(line, ':') - len(" shader"); start >= 0 && strings.HasPrefix(line[start:], statisticsSeparator) {
		return line[:start], line[start+len(statisticsSeparator):], true
	}
	return strings.Cut(line, statisticsSeparator)
}

// findStageSeparator returns the index of the last " - " in head, or -1. strings.LastIndex is slower at so short a distance.
func findStageSeparator(head string) int {
	for index := len(head) - len(" - "); index >= 0; index-- {
		if head[index+1] == '-' && head[index] == ' ' && head[index+2] == ' ' {
			return index
		}
	}
	return -1
}

var asciiPunctuationReplacer = strings.NewReplacer("\u00a0", " ", "\t", " ", "\u2013", "-", "\u2014", "-")

// isMangledResult detects a result line that a web page or an editor has altered, so that it is not silently skipped.
func isMangledResult(line string) bool {
	line = asciiPunctuationReplacer.Replace(line)
	return isShaderDBResult(line) || isShaderDBResult(strings.ReplaceAll(strings.ToLower(line), "shader stats:", "Shader Stats:"))
}

func startsWithDigit(text string) bool { return text != "" && text[0]-'0' <= 9 }

func isShaderDBResult(line string) bool {
	_, ok := splitLogLine(line)
	return ok
}

type logReader struct {
	*setBuilder
	// labelledColumns caches the columns of the fields' labels by position, since most lines repeat the last one's.
	labelledColumns []labelledColumn
	fieldIndex      int
	// previousFieldCount is the number of fields in the line before.
	previousFieldCount int
	// parsedFields holds the statistics of a line that matched none of templates.
	parsedFields []templateField
	templates    []*resultTemplate
}

type labelledColumn struct {
	label string
	// column is nil for an identifier.
	column *bench.Column
}

func readShaderDB(b *setBuilder) error {
	if err := b.selectTable(bench.Config{}); err != nil {
		return err
	}
	r := &logReader{setBuilder: b}
	b.input.isBufferReused = true
	inListing, lastResult, knownColumns := false, 0, 0
	for number, line := range b.input.iterateLines() {
		b.lineNumber = number
		switch {
		case strings.HasSuffix(line, "Shader Disassembly Begin"):
			inListing = true
		case strings.HasSuffix(line, "Shader Disassembly End"):
			inListing = false
		case inListing:
		case strings.HasPrefix(line, "Thread ") && strings.Contains(line, " seconds and compiled "):
			var thread int
			var seconds float64
			if _, err := fmt.Sscanf(line, "Thread %d took %f seconds", &thread, &seconds); err == nil && checkValueRange("", seconds) == nil {
				b.set.CPUSeconds += seconds
			}
		default:
			m, ok := splitLogLine(line)
			if !ok && isMangledResult(line) {
				return errors.New("the result's spaces, dashes or letter case are not as shader-db prints them")
			} else if !ok {
				continue
			}
			r.previousFieldCount, r.fieldIndex, lastResult, knownColumns = r.fieldIndex, 0, number, len(b.table.Columns)
			if err := r.readResult(&m); err != nil {
				return err
			}
		}
	}
	if inListing {
		return errors.New("the log ends inside a disassembly; it is truncated")
	}
	unterminated := lastResult == b.input.newlineCount+1
	if unterminated && r.previousFieldCount > 0 && (r.fieldIndex < r.previousFieldCount || len(b.table.Columns) > knownColumns) {
		return errors.New("the log ends in the middle of a result; it is truncated")
	}
	return nil
}

func (r *logReader) readResult(m *logMessage) error {
	if t := r.findTemplate(m); t != nil {
		return r.addMatchedResult(t, m)
	}
	r.parsedFields = r.parsedFields[:0]
	if err := m.read(r, *m); err != nil || m.separator == failureSeparator {
		return err
	}
	r.addTemplate(*m)
	return nil
}

func (r *logReader) beginRow(m logMessage) error {
	return r.addNumberedRow(&bench.Row{Key: bench.Key{Shader: m.path, Stage: m.stage}, Status: bench.Static})
}

// addStatistic records one statistic of the latest row.
func (r *logReader) addStatistic(label, number string) error {
	if r.fieldIndex == len(r.labelledColumns) {
		r.labelledColumns = append(r.labelledColumns, labelledColumn{})
	}
	cached := &r.labelledColumns[r.fieldIndex]
	r.fieldIndex++
	if cached.label != label || label == "" {
		if mergedFieldsPattern.MatchString(label) {
			return fmt.Errorf("cannot read %q: expected a comma after each metric name", number+" "+label)
		}
		*cached = labelledColumn{label: strings.Clone(label)}
		if name := normalizeMetricName(cached.label); !bench.IsIdentifierName(name) {
			var err error
			if cached.column, err = r.ensureNamedColumn(name); err != nil {
				return err
			}
		}
	}
	r.parsedFields = append(r.parsedFields, templateField{labelledColumn: *cached, number: number})
	if cached.column == nil {
		r.setIdentifier(label, number)
		return nil
	}
	v, ok := parseNumber(number)
	if !ok {
		return fmt.Errorf("%s: %q is not a number", label, number)
	}
	return r.setValue(cached.column, v)
}

func (r *logReader) setIdentifier(label, text string) {
	if strings.EqualFold(label, "hash") { // ACO's checksum of the code
		_ = parseStatisticHash(&r.table.Rows[r.lastRowIndex()].CodeHash, text) // another form is only an identifier
	}
}

// readFields reads Intel's line and the form that Mesa generates for other drivers.
func (r *logReader) readFields(m logMessage) error {
	if err := r.beginRow(m); err != nil {
		return err
	}
	for rest := strings.TrimSuffix(m.fields, "."); rest != ""; {
		var field string
		field, rest, _ = cutByte(rest, ',')
		if rest != "" && rest[0] != ' ' {
			return fmt.Errorf("cannot read %q: a comma must be followed by a space", field+","+rest)
		}
		if err := r.readField(strings.TrimSpace(field)); err != nil {
			return err
		}
	}
	return nil
}

func (r *logReader) readField(field string) error {
	first, rest, _ := cutByte(field, ' ')
	switch {
	case rest == "":
	case startsWithDigit(strings.TrimPrefix(first, "-")):
		// "0:0 spills:fills" holds a value for each of its labels.
		for {
			number, numbers, moreNumbers := cutByte(first, ':')
			label, labels, moreLabels := cutByte(rest, ':')
			if moreNumbers != moreLabels {
				break
			}
			if err := r.addStatistic(label, number); err != nil || !moreNumbers {
				return err
			}
			first, rest = numbers, labels
		}
	case strings.EqualFold(first, "scheduled"):
		return r.setReason(field)
	case strings.EqualFold(rest, "scheduler mode"):
		return r.setReason(schedulerPrefix + first)
	case strings.EqualFold(first, "promoted"):
		number, _, _ := cutByte(rest, ' ')
		return r.addStatistic("promoted constants", number)
	case strings.EqualFold(first, "compacted"):
		before, after, _ := strings.Cut(rest, " to ")
		if after, ok := strings.CutSuffix(after, " bytes"); ok {
			return cmp.Or(r.addStatistic("uncompacted bytes", before), r.addStatistic(bench.CodeBytes, after))
		}
	default:
		if label, number, ok := strings.Cut(field, ": "); ok {
			return r.addStatistic(label, number)
		} else if bench.IsIdentifierName(normalizeMetricName(rest)) {
			return r.addStatistic(rest, first)
		}
	}
	return fmt.Errorf("cannot read %q: expected a number and a name", field)
}

func (r *logReader) setReason(reason string) error {
	r.table.Rows[r.lastRowIndex()].Reason = r.copyText(reason)
	return r.reserveMemory(len(reason))
}

func cutByte(text string, separator byte) (before, after string, found bool) {
	if i := strings.IndexByte(text, separator); i >= 0 {
		return text[:i], text[i+1:], true
	}
	return text, "", false
}

var nouveauStages = map[string]string{"0": "VS", "1": "FS", "2": "GS", "3": "TCS", "4": "TES", "5": "CS"}

func (r *logReader) readNouveau(m logMessage) error {
	kind, fields, ok := strings.Cut(m.fields, ", ")
	if !ok {
		return fmt.Errorf("the result has type %q but no metric values", kind)
	}
	m.stage, m.fields = cmp.Or(nouveauStages[kind], kind), fields
	return r.readFields(m)
}

// readRadeonSI reads "Label words: 1 Label: 2 (PS, W64)", with or without commas and the tail.
func (r *logReader) readRadeonSI(m logMessage) error {
	rest, tail, hasTail := cutByte(m.fields, '(')
	stage, waveSize, _ := strings.Cut(tail, ", W")
	m.stage = stage
	if err := r.beginRow(m); err != nil {
		return err
	}
	for rest = strings.TrimSpace(rest); rest != "" || r.fieldIndex == 0; rest = strings.TrimSpace(rest) {
		label, after, ok := strings.Cut(rest, ": ")
		if !ok {
			return fmt.Errorf("cannot read %q: expected a name, a colon and a number", rest)
		}
		if label == "Code Size" {
			label = bench.CodeBytes
		}
		var number string
		number, rest, _ = cutByte(after, ' ')
		if err := r.addStatistic(label, strings.TrimSuffix(number, ",")); err != nil {
			return err
		}
	}
	if hasTail {
		return r.addStatistic("subgroup size", strings.TrimSuffix(waveSize, ")"))
	}
	return nil
}

func (r *logReader) readFailure(m logMessage) error {
	r.fieldIndex = r.previousFieldCount
	return r.addNumberedRow(&bench.Row{Key: bench.Key{Shader: m.path}, Status: bench.Failed, Reason: "LLVM compile failed"})
}
