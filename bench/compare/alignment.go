package compare

import (
	"iter"
	"slices"

	"github.com/shaderbench/shaderbench/bench"
)

// Alignment replaces the rows of two tables whose columns share one index for each shader. The rows that
// cannot have an event are then neither built nor read.
type Alignment struct {
	Keys []bench.Key
	// IsCommon marks the shaders whose rows are valid and equal but for their code, and that have cycles on both sides or on neither.
	IsCommon []bool
	// Base and Head hold the other rows.
	Base, Head SparseRows

	// keyHashes, if set, caches hashKey for each of Keys. Zero means not computed.
	keyHashes []uint64
}

// shareKeyHashes gives the alignments that share their Keys one cache of hashes.
func shareKeyHashes(alignments map[bench.Config]*Alignment) {
	type keyList struct {
		first  *bench.Key
		length int
	}
	caches := map[keyList][]uint64{}
	for _, a := range alignments {
		if len(a.Keys) > 0 {
			list := keyList{&a.Keys[0], len(a.Keys)}
			if caches[list] == nil {
				caches[list] = make([]uint64, len(a.Keys))
			}
			a.keyHashes = caches[list]
		}
	}
}

// SparseRows holds some of a table's rows, with the index of each in ascending order.
type SparseRows struct {
	Rows    []bench.Row
	Indices []int32
}

// rowSource gives the rows of one side by their index in its columns.
type rowSource struct {
	SparseRows
	// alignment is nil if Rows is complete. Indices is then unused.
	alignment *Alignment
}

func newRowSources(base, head *bench.Table, a *Alignment) (baseRows, headRows rowSource) {
	if a != nil {
		return rowSource{a.Base, a}, rowSource{a.Head, a}
	}
	return rowSource{SparseRows: SparseRows{Rows: base.Rows}}, rowSource{SparseRows: SparseRows{Rows: head.Rows}}
}

// indexLimit is above the index of every row.
func (s *rowSource) indexLimit() int {
	if s.alignment != nil {
		return len(s.alignment.Keys)
	}
	return len(s.Rows)
}

// toIndex converts a position in Rows, or noRow.
func (s *rowSource) toIndex(position int32) int32 {
	if s.alignment != nil && position != noRow {
		return s.Indices[position]
	}
	return position
}

func (s *rowSource) isCommon(index int32) bool {
	return s.alignment != nil && s.alignment.IsCommon[index]
}

// rowAt returns nil for a shader that is common or absent.
func (s *rowSource) rowAt(index int32) *bench.Row {
	if s.alignment == nil {
		return &s.Rows[index]
	}
	if position, isFound := slices.BinarySearch(s.Indices, index); isFound {
		return &s.Rows[position]
	}
	return nil
}

func (s *rowSource) keyAt(index int32) bench.Key {
	if s.alignment != nil {
		return s.alignment.Keys[index]
	}
	return s.Rows[index].Key
}

func (s *rowSource) hashKeyAt(index int32) uint64 {
	if s.alignment == nil || s.alignment.keyHashes == nil {
		return hashKey(s.keyAt(index))
	}
	hash := &s.alignment.keyHashes[index]
	if *hash == 0 {
		*hash = hashKey(s.keyAt(index))
	}
	return *hash
}

func (s *rowSource) hasValidMetrics(index int32) bool {
	if s.isCommon(index) {
		return true
	}
	row := s.rowAt(index)
	return row != nil && row.Status.HasValidMetrics()
}

func (s *rowSource) countRows() int {
	count := len(s.Rows)
	for index := range s.indexLimit() {
		count += boolToInt(s.isCommon(int32(index)))
	}
	return count
}

// hasShader reports whether pattern selects any shader.
func (s *rowSource) hasShader(pattern string) bool {
	for index := range int32(s.indexLimit()) {
		if (s.isCommon(index) || s.rowAt(index) != nil) && bench.MatchShader(pattern, s.keyAt(index).Shader) {
			return true
		}
	}
	return false
}

// HeadKeyAt returns the key of the shader at an index of the head.
func (t *Table) HeadKeyAt(index int32) bench.Key { return t.headRows.keyAt(index) }

// HasValidHeadMetrics reports whether the head has a result with valid metrics at an index.
func (t *Table) HasValidHeadMetrics(index int32) bool { return t.headRows.hasValidMetrics(index) }

// HasOtherWorkloadHash reports whether the workload hashes of a shared shader differ.
func (t *Table) HasOtherWorkloadHash(p RowPair) bool {
	return !t.headRows.isCommon(p.Head) && t.baseRows.rowAt(p.Base).WorkloadHash.DiffersFrom(t.headRows.rowAt(p.Head).WorkloadHash)
}

// SumHeadValues adds up a metric over the results of the head that have valid metrics.
func (t *Table) SumHeadValues(metric string) (sum float64) {
	column := t.Head.FindColumn(metric)
	for index := range t.IterateValidHeadKeys() {
		value, _ := column.ValueAt(int(index))
		sum += value
	}
	return sum
}

// IterateValidHeadKeys yields the index and the key of each shader that has valid metrics in the head.
func (t *Table) IterateValidHeadKeys() iter.Seq2[int32, bench.Key] {
	return func(yield func(int32, bench.Key) bool) {
		for index := range int32(t.headRows.indexLimit()) {
			if t.headRows.hasValidMetrics(index) && !yield(index, t.HeadKeyAt(index)) {
				return
			}
		}
	}
}
