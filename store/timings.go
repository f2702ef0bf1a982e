package store

import (
	"encoding/binary"
	"fmt"
	"maps"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/shaderbench/shaderbench/bench"
)

// slotsPerPage is the number of slots in one row of the timings table. The view snapshot_values hard-codes it too.
const slotsPerPage = 128

// setTimings copies a noisy column, indexed by row, into the snapshot.
func (d *snapshotBuilder) setTimings(position int, column *bench.Column, slots []int) {
	bySlot := d.timings[position]
	if bySlot == nil {
		bySlot = &bench.Column{Samples: map[int][]float64{}}
		d.timings[position] = bySlot
	}
	for row, v := range column.Values {
		if !math.IsNaN(v) {
			bySlot.SetValue(slots[row], v)
		}
	}
	for row, samples := range column.Samples {
		bySlot.Samples[slots[row]] = samples
	}
}

// encodeTimingPages returns a JSON array of [position, page, values, samples]. samples is a string that holds
// each slot's samples, separated by spaces and terminated by a comma.
func (d *snapshotBuilder) encodeTimingPages() []byte {
	text := []byte{'['}
	for _, position := range slices.Sorted(maps.Keys(d.timings)) {
		column := d.timings[position]
		for first := 0; first < len(column.Values); first += slotsPerPage {
			if len(text) > 1 {
				text = append(text, ',')
			}
			end := min(first+slotsPerPage, len(column.Values))
			text = fmt.Appendf(text, "[%d,%d,[", position, first/slotsPerPage)
			text = append(appendValues(text, column.Values[first:end], ','), `],"`...)
			for slot := first; slot < end && len(column.Samples) > 0; slot++ {
				text = append(appendValues(text, column.Samples[slot], ' '), ',')
			}
			text = append(text, `"]`...)
		}
	}
	return append(text, ']')
}

func appendValues(text []byte, values []float64, separator byte) []byte {
	for i, v := range values {
		if i > 0 {
			text = append(text, separator)
		}
		text = appendValue(text, v)
	}
	return text
}

func (t *txn) saveTimings(snapshotID int64, pages []byte) error {
	return t.exec("INSERT INTO timings SELECT ?, value ->> 0, value ->> 1, value ->> 2, value ->> 3, checksum(value ->> 2, value ->> 3) FROM json_each(?)", snapshotID, string(pages))
}

// loadTimings fills column, whose rows correspond to slots, which must be ascending.
func (t *txn) loadTimings(snapshotID int64, position int, slots []int, column *bench.Column) error {
	for row := range column.Values {
		column.Values[row] = math.NaN()
	}
	if len(slots) == 0 {
		return nil
	}
	// Scanning one concatenation is several times faster than scanning a row for each page.
	var headers, values, samples string
	err := t.queryRow(`SELECT coalesce(group_concat(printf('%d,%d,%d,%d,', page, octet_length(metric_values), octet_length(samples), checksum), ''), ''),
			coalesce(group_concat(metric_values, ''), ''), coalesce(group_concat(samples, ''), '')
		FROM timings WHERE snapshot_id = ? AND metric_position = ? AND page BETWEEN ? AND ?`,
		queryArgs{snapshotID, position, slots[0] / slotsPerPage, slots[len(slots)-1] / slotsPerPage}, &headers, &values, &samples)
	for err == nil && headers != "" {
		var page, valueBytes, sampleBytes, checksum float64
		for _, field := range []*float64{&page, &valueBytes, &sampleBytes, &checksum} {
			*field, headers = parseNextValue(headers)
		}
		pageValues, pageSamples := values[:min(int(valueBytes), len(values))], samples[:min(int(sampleBytes), len(samples))]
		values, samples = values[len(pageValues):], samples[len(pageSamples):]
		if err = verifyChecksum(int64(checksum), viewBytes(pageValues), viewBytes(pageSamples)); err == nil {
			parseTimingPage(int(page)*slotsPerPage, strings.Trim(pageValues, "[]"), pageSamples, slots, column)
		}
	}
	return t.wrapSnapshotCorruptionError(err, snapshotID)
}

func parseTimingPage(firstSlot int, values, samples string, slots []int, column *bench.Column) {
	row := firstSlot
	if row >= len(slots) || slots[row] != firstSlot {
		row, _ = slices.BinarySearch(slots, firstSlot)
	}
	if end := row + slotsPerPage; samples == "" && end <= len(slots) && slots[end-1] == firstSlot+slotsPerPage-1 {
		parseValues(values, column.Values[row:end])
		return
	}
	for slot := firstSlot; values != "" && row < len(slots); slot++ {
		var value float64
		var samplesText string
		if value, values = parseNextValue(values); samples != "" {
			samplesText, samples, _ = strings.Cut(samples, ",")
		}
		if slots[row] == slot {
			if column.Values[row] = value; samplesText != "" {
				parseSamples(column, row, samplesText)
			}
			row++
		}
	}
}

// parseValues parses the values of adjacent slots. It is fastest for integers of up to seven digits.
func parseValues(text string, values []float64) {
	count, data := 0, viewBytes(text)
	for ; count < len(values)-1 && len(data) >= 8; count++ {
		word := binary.LittleEndian.Uint64(data)
		if n, digitCount := parseDigits(word); digitCount > 0 && byte(word>>(8*uint(digitCount))) == ',' {
			values[count], data = float64(int64(n)), data[digitCount+1:]
		} else {
			var rest string
			values[count], rest = parseNextValue(text[len(text)-len(data):])
			data = viewBytes(rest)
		}
	}
	for text = text[len(text)-len(data):]; count < len(values) && text != ""; count++ {
		values[count], text = parseNextValue(text)
	}
}

// parseDigits returns the value and the length of the decimal number at the start of eight little-endian bytes.
func parseDigits(word uint64) (n uint64, digitCount int) {
	const ones = 0x0101010101010101
	word ^= '0' * ones
	digitCount = bits.TrailingZeros64((word|(word+0x76*ones))&(0x80*ones)) / 8
	word <<= (64 - 8*digitCount) & 63
	word = (word*10 + word>>8) & 0x00ff00ff00ff00ff
	word = (word*100 + word>>16) & 0x0000ffff0000ffff
	return (word*10000 + word>>32) & 0xffffffff, digitCount
}

func parseSamples(column *bench.Column, row int, text string) {
	if column.Samples == nil {
		column.Samples = make(map[int][]float64, len(column.Values))
	}
	samplesText := make([]float64, 0, strings.Count(text, " ")+1)
	for text != "" {
		var value float64
		value, text = parseNextValue(text)
		samplesText = append(samplesText, value)
	}
	column.Samples[row] = samplesText
}

// parseNextValue parses the first value in the output of appendValues. Short integers take a fast path.
func parseNextValue(text string) (value float64, rest string) {
	n, end := 0, 0
	for ; end < len(text) && end < 15 && text[end]-'0' <= 9; end++ {
		n = n*10 + int(text[end]-'0')
	}
	if end == len(text) && end > 0 {
		return float64(n), ""
	} else if end < len(text) && (text[end] == ',' || text[end] == ' ') {
		return float64(n), text[end+1:]
	} else if rest, isNull := strings.CutPrefix(text, "null,"); isNull {
		return math.NaN(), rest
	}
	if end = strings.IndexAny(text, ", "); end >= 0 {
		text, rest = text[:end], text[end+1:]
	}
	value, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return math.NaN(), rest
	}
	return value, rest
}
