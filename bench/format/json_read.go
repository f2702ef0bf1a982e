package format

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/shaderbench/shaderbench/bench"
)

func isJSONStart(line string) bool {
	rest, ok := strings.CutPrefix(line, "{")
	return ok && (rest == "" || strings.HasPrefix(strings.TrimSpace(rest), `"`))
}

// maxJSONValueBytes limits one result, or one field of the header.
const maxJSONValueBytes = 64 << 20

// jsonReader decodes one result at a time. The header's fields may come before or after the results.
type jsonReader struct {
	*setBuilder
	decoder *json.Decoder
	header  jsonHeader
	sources map[bench.Hash]string
}

func readJSON(b *setBuilder) error {
	r := &jsonReader{setBuilder: b, decoder: json.NewDecoder(b.input), sources: map[bench.Hash]string{}}
	if err := r.readDocument(); err != nil {
		return r.locateError(err)
	}
	if _, err := r.decoder.Token(); !errors.Is(err, io.EOF) {
		return r.locateError(errors.New("text follows the JSON document; a file holds one run"))
	}
	if r.header.Version < 1 {
		return errors.New(`not shaderbench JSON: it has no "version"`)
	}
	b.set.Shard, b.set.CPUSeconds, b.set.SkippedFiles = r.header.Shard, r.header.CPUSeconds, r.header.SkippedFiles
	for _, m := range r.header.Metrics {
		for _, t := range b.set.Tables {
			if c := t.FindColumn(m.Name); c != nil {
				if err := m.Validate(); err != nil {
					return err
				}
				c.Metric = m
			}
		}
	}
	return checkValueRange("cpuSeconds", r.header.CPUSeconds)
}

// locateError sets the line number to the decoder's position, or to that of a syntax error in the value after it.
func (r *jsonReader) locateError(err error) error {
	unread, _ := io.ReadAll(r.decoder.Buffered()) // it reads from memory
	if errors.As(err, new(*json.SyntaxError)) {
		unread = bytes.TrimLeft(unread, " \t\n")
		if syntax, ok := errors.AsType[*json.SyntaxError](json.NewDecoder(bytes.NewReader(unread)).Decode(new(json.RawMessage))); ok {
			unread = unread[min(max(0, int(syntax.Offset)-1), len(unread)):]
		}
		err = fmt.Errorf("bad JSON: %w", err)
	} else if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		unread, err = nil, errors.New("bad JSON: the document is truncated")
	}
	r.lineNumber = 1 + r.input.newlineCount - bytes.Count(unread, []byte("\n"))
	return rewriteTypeError(err)
}

// rewriteTypeError restates a JSON type mismatch without Go type names.
func rewriteTypeError(err error) error {
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		field := mismatch.Field[strings.LastIndexByte(mismatch.Field, '.')+1:]
		return fmt.Errorf("%q cannot take a JSON %s", cmp.Or(field, "results"), mismatch.Value)
	}
	return err
}

func (r *jsonReader) limitNextValue() {
	const decodedBytesPerByte = 4
	r.input.limitRecord(min(maxJSONValueBytes, r.input.computeMemoryLimit()/decodedBytesPerByte))
}

func (r *jsonReader) readDocument() error {
	r.limitNextValue()
	if _, err := r.decoder.Token(); err != nil {
		return err
	}
	for ; r.decoder.More(); r.limitNextValue() {
		key, err := r.decoder.Token()
		if err != nil {
			return err
		}
		if name, _ := key.(string); strings.EqualFold(name, "results") {
			err = r.readResults()
		} else {
			err = r.readHeaderField(name)
		}
		if err != nil {
			return err
		}
	}
	_, err := r.decoder.Token()
	return err
}

func (r *jsonReader) readHeaderField(name string) error {
	var value json.RawMessage
	if err := r.decoder.Decode(&value); err != nil {
		return err
	}
	document, err := json.Marshal(map[string]json.RawMessage{name: value})
	if err = cmp.Or(err, json.Unmarshal(document, &r.header)); err != nil {
		return fmt.Errorf("bad JSON: %w", rewriteTypeError(err))
	}
	if r.header.Version > JSONVersion {
		return fmt.Errorf("JSON version %d needs a newer shaderbench; this one reads up to %d", r.header.Version, JSONVersion)
	}
	return nil
}

func (r *jsonReader) readResults() error {
	if open, err := r.decoder.Token(); open != json.Delim('[') {
		return cmp.Or(err, errors.New(`"results" is not a list`))
	}
	for ; r.decoder.More(); r.limitNextValue() {
		var result jsonResult
		start := r.decoder.InputOffset()
		if err := r.decoder.Decode(&result); err != nil {
			return err
		}
		if result.Detail != nil || result.Samples != nil {
			if err := r.reserveMemory(int(r.decoder.InputOffset() - start)); err != nil {
				return err
			}
		}
		if err := r.addResult(result); err != nil {
			return err
		}
	}
	_, err := r.decoder.Token()
	return err
}

func (r *jsonReader) addResult(result jsonResult) error {
	row := result.Row
	row.Status = *cmp.Or(result.Status, new(bench.Static))
	if d := result.Detail; d != nil {
		row.Detail = &d.Detail
		for _, file := range d.Sources {
			if file.Hash != 0 {
				file.Text = cmp.Or(file.Text, r.sources[file.Hash])
				r.sources[file.Hash] = file.Text
			}
			row.Detail.Sources = append(row.Detail.Sources, file.SourceFile)
		}
	}
	if err := r.selectTable(result.Config); err != nil {
		return err
	}
	if err := cmp.Or(r.setVersions(result.Versions), r.addUniqueRow(row)); err != nil {
		return err
	}
	for name, samples := range result.Samples {
		if err := r.setSamples(name, samples...); err != nil {
			return err
		}
	}
	for name, v := range result.Values {
		if v == nil {
			continue
		}
		if err := r.setSamples(name, *v); err != nil {
			return err
		}
	}
	return nil
}

func (r *jsonReader) setSamples(name string, samples ...float64) error {
	c, err := r.table.FindColumn(name), error(nil)
	if c == nil {
		if !slices.ContainsFunc(r.header.Metrics, func(m bench.Metric) bool { return m.Name == name }) {
			name = normalizeMetricName(name)
		}
		if bench.IsIdentifierName(name) {
			return nil
		}
		c, err = r.ensureNamedColumn(name)
	}
	for _, v := range samples {
		err = cmp.Or(err, checkValueRange(name, v))
	}
	if err == nil {
		c.SetSamples(r.lastRowIndex(), samples)
	}
	return err
}
