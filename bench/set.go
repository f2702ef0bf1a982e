package bench

import (
	"fmt"
	"maps"
	"math"
	"math/bits"
	"slices"
)

// Set holds results, in a table for each Config. The zero Set is empty and ready to use.
type Set struct {
	Tables []*Table
	Shard  Shard
	// CPUSeconds is the time that a shader-db log gives for all of its compiling, or zero.
	CPUSeconds float64
	// SkippedFiles are kept in JSON, but not in other formats or the database.
	SkippedFiles []SkippedFile
}

// Table holds the results of one Config, with the values stored by column.
type Table struct {
	Config
	Versions
	Rows []Row
	// Columns are in the order of CompareMetrics.
	Columns []*Column
}

// Column holds one metric for the rows of a table.
type Column struct {
	Metric
	// Values is indexed by row, with NaN for a missing value. It may be shorter than the table: use At.
	Values []float64
	// Samples holds, by row, the repeats of a noisy metric that was measured more than once.
	Samples map[int][]float64
}

// FindTable returns the table of a Config, or nil.
func (s *Set) FindTable(config Config) *Table {
	for _, t := range s.Tables {
		if t.Config == config {
			return t
		}
	}
	return nil
}

// EnsureTable returns the table of a Config, adding it if there is none.
func (s *Set) EnsureTable(config Config) *Table {
	t := s.FindTable(config)
	if t == nil {
		t = &Table{Config: config}
		s.Tables = append(s.Tables, t)
	}
	return t
}

// Add appends a result. Its metrics are described by LookupMetric, unless its table already has their columns.
func (s *Set) Add(r Result) {
	t := s.EnsureTable(r.Config)
	t.FillVersions(r.Versions)
	row := len(t.Rows)
	t.Rows = append(t.Rows, r.Row)
	for name, samples := range r.Samples {
		t.AddColumn(LookupMetric(name)).SetSamples(row, samples)
	}
	for name, value := range r.Values {
		t.AddColumn(LookupMetric(name)).SetValue(row, value)
	}
}

// timedOutputMetrics maps each of our times to a metric that the timed step always produces.
var timedOutputMetrics = map[string]string{CompileNS: Instructions, SimulateNS: Cycles}

// AddTimingColumns gives each table the columns of times that measuring it would, since cached results have no times.
func (s *Set) AddTimingColumns() {
	for _, t := range s.Tables {
		for timing, timedOutput := range timedOutputMetrics {
			if t.FindColumn(timedOutput) != nil {
				t.AddColumn(LookupMetric(timing))
			}
		}
	}
}

// Len returns the number of results.
func (s *Set) Len() int {
	n := 0
	for _, t := range s.Tables {
		n += len(t.Rows)
	}
	return n
}

// CountStatus returns the number of results with a status.
func (s *Set) CountStatus(status Status) int {
	n := 0
	for _, t := range s.Tables {
		for i := range t.Rows {
			if t.Rows[i].Status == status {
				n++
			}
		}
	}
	return n
}

// ListMetrics returns every metric that some table has, in the order of CompareMetrics.
func (s *Set) ListMetrics() []Metric {
	byName := map[string]Metric{}
	for _, t := range s.Tables {
		for _, c := range t.Columns {
			byName[c.Name] = c.Metric
		}
	}
	return slices.SortedFunc(maps.Values(byName), CompareMetrics)
}

// Filter returns a copy with only the results that keep accepts, and no empty tables.
func (s *Set) Filter(keep func(Config, *Row) bool) *Set {
	kept := &Set{Shard: s.Shard, CPUSeconds: s.CPUSeconds, SkippedFiles: s.SkippedFiles}
	for _, t := range s.Tables {
		var rows []int
		for i := range t.Rows {
			if keep(t.Config, &t.Rows[i]) {
				rows = append(rows, i)
			}
		}
		if len(rows) > 0 {
			kept.EnsureTable(t.Config).appendRows(t, rows)
		}
	}
	return kept
}

// Merge appends the results of another set. Validate tells whether the two overlapped.
func (s *Set) Merge(other *Set) {
	s.CPUSeconds += other.CPUSeconds
	for _, t := range other.Tables {
		rows := make([]int, len(t.Rows))
		for i := range rows {
			rows[i] = i
		}
		s.EnsureTable(t.Config).appendRows(t, rows)
	}
}

// Validate reports a result without a name, a repeated one, or a value that is not finite.
func (s *Set) Validate() error {
	for _, t := range s.Tables {
		seen := NewKeyIndex(len(t.Rows), t.KeyAt)
		for i := range t.Rows {
			key := t.Rows[i].Key
			if key.Shader == "" || t.Target == "" {
				return fmt.Errorf("result %d of %q lacks a shader or target name", i+1, t.Config)
			}
			if _, isAdded := seen.Add(key, i); !isAdded {
				return fmt.Errorf("%s has two results for %s", key, t.Config)
			}
		}
		for _, c := range t.Columns {
			if err := c.Validate(); err != nil {
				return err
			}
			if i := slices.IndexFunc(c.Values, func(v float64) bool { return math.IsInf(v, 0) }); i >= 0 {
				return fmt.Errorf("%s: %s is infinite", t.Rows[i].Key, c.Name)
			}
		}
	}
	return s.Shard.Validate()
}

// FindColumn returns the column of the named metric, or nil. A nil column can be read and is empty.
func (t *Table) FindColumn(name string) *Column {
	for _, c := range t.Columns {
		if c.Name == name {
			return c
		}
	}
	return nil
}

// AddColumn returns the column with the metric's name, adding it if there is none.
func (t *Table) AddColumn(m Metric) *Column {
	if c := t.FindColumn(m.Name); c != nil {
		return c
	}
	c := &Column{Metric: m}
	index, _ := slices.BinarySearchFunc(t.Columns, m, func(c *Column, m Metric) int { return CompareMetrics(c.Metric, m) })
	t.Columns = slices.Insert(t.Columns, index, c)
	return c
}

// ComputeTotal adds up a metric over the results with valid metrics, or averages one in percent. With no value it is NaN,
// and so is a total of times that cached results lack.
func (t *Table) ComputeTotal(metric string) float64 {
	isValid := make([]bool, len(t.Rows))
	for i := range t.Rows {
		isValid[i] = t.Rows[i].Status.HasValidMetrics()
	}
	total, _ := t.ComputeMaskedTotal(metric, isValid)
	return total
}

// ComputeMaskedTotal is ComputeTotal over the indices that isValid marks. It does not read Rows.
func (t *Table) ComputeMaskedTotal(metric string, isValid []bool) (total float64, valueCount int) {
	c, timedOutput := t.FindColumn(metric), t.FindColumn(timedOutputMetrics[metric])
	for i := range isValid {
		if !isValid[i] {
			continue
		} else if v, ok := c.ValueAt(i); ok {
			total, valueCount = total+v, valueCount+1
		} else if _, lacksTime := timedOutput.ValueAt(i); lacksTime {
			return math.NaN(), 0
		}
	}
	if valueCount == 0 || c.Unit == PercentUnit {
		total /= float64(valueCount)
	}
	return total, valueCount
}

// BuildResult returns one row with its values.
func (t *Table) BuildResult(row int) Result {
	r := Result{Config: t.Config, Versions: t.Versions, Row: t.Rows[row], Values: make(map[string]float64, len(t.Columns))}
	for _, c := range t.Columns {
		if v, ok := c.ValueAt(row); ok {
			r.Values[c.Name] = v
		}
		if samples := c.Samples[row]; samples != nil {
			if r.Samples == nil {
				r.Samples = map[string][]float64{}
			}
			r.Samples[c.Name] = samples
		}
	}
	return r
}

// FillVersions sets the versions that the table does not have yet.
func (t *Table) FillVersions(v Versions) {
	if t.ToolchainVersion == "" {
		t.ToolchainVersion = v.ToolchainVersion
	}
	if t.TimingModel == "" {
		t.TimingModel = v.TimingModel
	}
}

func (t *Table) appendRows(source *Table, rows []int) {
	t.FillVersions(source.Versions)
	first := len(t.Rows)
	t.Rows = slices.Grow(t.Rows, len(rows))
	for _, i := range rows {
		t.Rows = append(t.Rows, source.Rows[i])
	}
	for _, sourceColumn := range source.Columns {
		c := t.AddColumn(sourceColumn.Metric)
		for n, i := range rows {
			c.SetSamples(first+n, sourceColumn.Samples[i])
			if v, ok := sourceColumn.ValueAt(i); ok {
				c.SetValue(first+n, v)
			}
		}
	}
}

// ValueAt returns a row's value, and whether it has one.
func (c *Column) ValueAt(row int) (float64, bool) {
	if c == nil || row >= len(c.Values) || math.IsNaN(c.Values[row]) {
		return 0, false
	}
	return c.Values[row], true
}

// SamplesAt returns a row's repeats, or its one value, or nil. The caller must not change them.
func (c *Column) SamplesAt(row int) []float64 {
	if _, ok := c.ValueAt(row); !ok {
		return nil
	}
	if samples := c.Samples[row]; samples != nil {
		return samples
	}
	return c.Values[row : row+1 : row+1]
}

// SetValue sets a row's value.
func (c *Column) SetValue(row int, value float64) {
	for len(c.Values) <= row {
		c.Values = append(c.Values, math.NaN())
	}
	c.Values[row] = value + 0 // so that no value is negative zero
}

// SetSamples sets a row's repeats, and its value to their median.
func (c *Column) SetSamples(row int, samples []float64) {
	if len(samples) == 0 {
		return
	}
	c.SetValue(row, ComputeMedian(samples))
	if len(samples) > 1 {
		if c.Samples == nil {
			c.Samples = map[int][]float64{}
		}
		c.Samples[row] = samples
	}
}

// ComputeMedian returns the middle of one or more values.
func ComputeMedian(values []float64) float64 {
	if len(values) == 1 {
		return values[0]
	}
	upper := len(values) / 2
	ordered := slices.Clone(values)
	partitionAt(ordered, upper)
	return slices.Max(ordered[:(len(values)+1)/2])/2 + ordered[upper]/2
}

// partitionAt moves the value that a sort would put at index there, with no larger value before it. It is quickselect,
// which sorts what remains after a logarithmic number of passes.
func partitionAt(values []float64, index int) {
	const maxSortedLength = 32
	for passCount := 2 * bits.Len(uint(len(values))); passCount > 0 && len(values) > maxSortedLength; passCount-- {
		pivot := values[len(values)/2]
		lowerCount := moveToFront(values, pivot)
		if index < lowerCount {
			values = values[:lowerCount]
			continue
		}
		end := lowerCount + moveToFront(values[lowerCount:], math.Nextafter(pivot, math.Inf(1)))
		if index < end {
			return
		}
		values, index = values[end:], index-end
	}
	slices.Sort(values)
}

// moveToFront moves the values below limit to the front, without a branch on each, and returns their number.
func moveToFront(values []float64, limit float64) (count int) {
	for i, value := range values {
		values[i], values[count] = values[count], value
		increment := 0
		if value < limit {
			increment = 1
		}
		count += increment
	}
	return count
}
