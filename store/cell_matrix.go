package store

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"unsafe"

	"github.com/shaderbench/shaderbench/bench"
)

// The columns of a cellMatrix, in the order of result_changes.cells.
const (
	statusColumn    = iota // the status plus one
	attributeColumn        // twice the id of the attributes, plus one for generated inputs
	reasonColumn
	sourceColumn
	workloadColumn
	codeColumn
	detailColumn
	firstValueColumn // plus the metric's position
)

// cellMatrix holds a config's deterministic results, indexed by column and then by slot. A zero cell or an
// out-of-range index means absent. Snapshots are stored as deltas between matrices.
type cellMatrix [][]uint64

func (g cellMatrix) cellAt(column, slot int) uint64 {
	if column < len(g) && slot < len(g[column]) {
		return g[column][slot]
	}
	return 0
}

func (g cellMatrix) columnAt(column int) []uint64 {
	if column < len(g) {
		return g[column]
	}
	return nil
}

// selectCells returns a copy of a column's cells at slots.
func (g cellMatrix) selectCells(column int, slots []int) []uint64 {
	cells, selected := g.columnAt(column), make([]uint64, len(slots))
	for i, slot := range slots {
		selected[i] = readCellOrZero(cells, slot)
	}
	return selected
}

// growColumn extends a column to at least slots cells, and returns it.
func (g *cellMatrix) growColumn(column, slots int) []uint64 {
	for len(*g) <= column {
		*g = append(*g, nil)
	}
	if length := len((*g)[column]); length == 0 {
		(*g)[column] = make([]uint64, slots)
	} else if length < slots {
		(*g)[column] = append((*g)[column], make([]uint64, slots-length)...)
	}
	return (*g)[column]
}

// encodeValue reverses the bits of v, so that integers encode in few bytes.
func encodeValue(v float64) uint64 { return bits.Reverse64(math.Float64bits(v)) + 1 }

// decodeValue is the inverse of encodeValue. An absent cell decodes to NaN.
func decodeValue(cell uint64) float64 { return math.Float64frombits(bits.Reverse64(cell - 1)) }

// viewAsCells returns the memory of values, so that a column can be decoded in place.
func viewAsCells(values []float64) []uint64 {
	return unsafe.Slice((*uint64)(unsafe.Pointer(unsafe.SliceData(values))), len(values))
}

// maxRunLength keeps one wide cell from widening a whole column.
const maxRunLength = 64

// encodeDelta encodes the delta from old to g, and sets changed[slot] for each modified slot unless changed is nil.
// The encoding is a list of runs. Each has varints for its column, first slot, length and width,
// followed by its cells of width bytes each.
func (g cellMatrix) encodeDelta(old cellMatrix, changed []bool) []byte {
	const typicalCellBytes = 4
	var zeros []uint64
	padCells := func(cells []uint64, length int) []uint64 {
		if len(cells) == length {
			return cells
		} else if len(zeros) < length {
			zeros = make([]uint64, length)
		}
		if len(cells) == 0 {
			return zeros[:length]
		}
		return slices.Concat(cells, zeros[len(cells):length])
	}
	data := []byte{}
	if old == nil {
		data = make([]byte, 0, typicalCellBytes*len(g)*len(g.columnAt(statusColumn)))
	}
	for c := range max(len(g), len(old)) {
		end := max(len(g.columnAt(c)), len(old.columnAt(c)))
		now, before := padCells(g.columnAt(c), end)[:end], padCells(old.columnAt(c), end)[:end]
		for slot := 0; slot < end; {
			for slot < end && now[slot] == before[slot] {
				slot++
			}
			first, limit := slot, min(end, slot+maxRunLength)
			for slot < limit && now[slot] != before[slot] {
				slot++
			}
			if slot > first {
				data = appendRun(data, c, first, now[first:slot])
			}
			for i := first; i < slot && changed != nil; i++ {
				changed[i] = true
			}
		}
	}
	return data
}

func appendRun(data []byte, column, firstSlot int, cells []uint64) []byte {
	var allBits uint64
	for _, cell := range cells {
		allBits |= cell
	}
	width := (bits.Len64(allBits) + 7) / 8
	for _, v := range [...]int{column, firstSlot, len(cells), width} {
		data = binary.AppendUvarint(data, uint64(v))
	}
	for _, cell := range cells {
		data = binary.LittleEndian.AppendUint64(data, cell)[:len(data)+width]
	}
	return data
}

func readCellOrZero(cells []uint64, slot int) uint64 {
	if slot < len(cells) {
		return cells[slot]
	}
	return 0
}

// appendJSON appends one slot's cells in the format of result_changes.cells.
func (g cellMatrix) appendJSON(text []byte, slot int) []byte {
	if g.cellAt(statusColumn, slot) == 0 {
		return append(text, "[0]"...)
	}
	separator := byte('[')
	for c := range max(len(g), firstValueColumn) {
		text, separator = append(text, separator), ','
		switch cell := g.cellAt(c, slot); {
		case c < sourceColumn:
			text = strconv.AppendUint(text, cell, 10)
		case c < firstValueColumn:
			text = append(append(append(text, '"'), bench.Hash(cell).String()...), '"')
		default:
			text = appendValue(text, decodeValue(cell))
		}
	}
	return append(text, ']')
}

// appendValue appends v as JSON, with null for NaN.
func appendValue(text []byte, v float64) []byte {
	switch {
	case math.IsNaN(v):
		return append(text, "null"...)
	case v == math.Trunc(v) && math.Abs(v) < 1<<53:
		return strconv.AppendInt(text, int64(v), 10)
	}
	return strconv.AppendFloat(text, v, 'g', -1, 64)
}
