package store

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"math"
	"math/bits"
	"slices"
	"sync"
)

// storedDelta is a verified row of snapshots, with its runs grouped by column.
type storedDelta struct {
	snapshotID        int64
	versions, metrics string
	columnRuns        [][]byte
	// checkpointValues is set in a checkpoint. It decodes a value column once, by slot, for the snapshots whose deltas leave it unchanged.
	checkpointValues []func() []float64
	// decodedBytes is the most memory that those values can take.
	decodedBytes int
}

type chainKey struct{ configID, checkpointID int64 }

// encodedSnapshot is a snapshot whose columns are decoded on demand.
type encodedSnapshot struct {
	snapshotHeader
	slotCount int
	// chain starts with the checkpoint, and ends with the snapshot's own delta.
	chain []storedDelta
}

// loadEncodedSnapshot reads only the deltas that the transaction has not read for another snapshot.
func (t *txn) loadEncodedSnapshot(c configRecord, id int64) (*encodedSnapshot, error) {
	e := &encodedSnapshot{snapshotHeader: snapshotHeader{id: id, config: c}}
	if err := t.queryRow("SELECT checkpoint_id, delta_bytes FROM snapshots WHERE id = ?", queryArgs{id}, &e.checkpointID, &e.deltaBytes); err != nil {
		return nil, err
	}
	keys, err := t.loadShaderKeys(c)
	if err != nil {
		return nil, err
	}
	e.slotCount = len(keys)
	chain, firstID := t.deltaChains[chainKey{c.id, e.checkpointID}], e.checkpointID
	if chain == nil {
		chain = t.chainCache.getChain(e.checkpointID)
	}
	if len(chain) > 0 {
		firstID = chain[len(chain)-1].snapshotID + 1
	}
	var delta storedDelta
	var checksum int64
	var data []byte
	// The columns are in stored order. Reading versions before data would make SQLite read the pages of data twice.
	err = t.forEachRow("SELECT id, metrics, data, versions, checksum FROM snapshots WHERE config_id = ? AND id BETWEEN ? AND ? ORDER BY id",
		queryArgs{c.id, firstID, id}, queryArgs{&delta.snapshotID, &delta.metrics, blobScanner{&data}, &delta.versions, &checksum}, func() (err error) {
			if err = verifyChecksum(checksum, viewBytes(delta.versions), viewBytes(delta.metrics), data); err == nil {
				delta.columnRuns, err = splitRunsByColumn(data, e.slotCount)
			}
			if delta.checkpointValues, delta.decodedBytes = nil, 0; len(chain) == 0 {
				delta.checkpointValues = newValueDecoders(delta.columnRuns, e.slotCount)
				delta.decodedBytes = 8 * e.slotCount * max(0, len(delta.columnRuns)-firstValueColumn)
			}
			chain = append(chain, delta)
			return err
		})
	if err != nil {
		return nil, t.wrapSnapshotCorruptionError(err, delta.snapshotID)
	}
	index := slices.IndexFunc(chain, func(d storedDelta) bool { return d.snapshotID == id })
	if index < 0 {
		return nil, t.wrapSnapshotCorruptionError(ErrCorrupt, id)
	}
	t.chainCache.putChain(e.checkpointID, chain)
	t.deltaChains[chainKey{c.id, e.checkpointID}], e.chain = chain, chain[:index+1]
	return e, cmp.Or(json.Unmarshal([]byte(chain[index].versions), &e.versions), json.Unmarshal([]byte(chain[index].metrics), &e.metrics))
}

// maxColumns limits the allocation that a corrupt snapshot can cause.
const maxColumns = 1 << 16

// cellRun is the header of a run in the output of cellMatrix.encodeDelta.
type cellRun struct{ column, firstSlot, length, width uint64 }

// readRunHeader returns the header at the start of data, and its size, which is zero if it is malformed.
func readRunHeader(data []byte) (run cellRun, size int) {
	// Usually only the slot takes more than one byte.
	if len(data) >= 8 {
		word := binary.LittleEndian.Uint64(data)
		slotBytes := bits.TrailingZeros64(^word>>8&0x808080)/8 + 1
		if rest := word >> (8 + 8*slotBytes); slotBytes <= 3 && word&0x80 == 0 && rest&0x8080 == 0 {
			slot := (word>>8&0x7f | word>>9&0x3f80 | word>>10&0x1fc000) & (1<<(7*slotBytes) - 1)
			return cellRun{word & 0x7f, slot, rest & 0x7f, rest >> 8 & 0x7f}, 3 + slotBytes
		}
	}
	var fields [4]uint64
	for i := range fields {
		value, fieldSize := binary.Uvarint(data[size:])
		if fieldSize <= 0 {
			return run, 0
		}
		fields[i], size = value, size+fieldSize
	}
	return cellRun{fields[0], fields[1], fields[2], fields[3]}, size
}

// splitRunsByColumn validates a delta, whose runs are in order of column.
func splitRunsByColumn(data []byte, slotCount int) (columnRuns [][]byte, err error) {
	for columnStart, offset := 0, 0; offset < len(data); {
		run, size := readRunHeader(data[offset:])
		if size == 0 || run.column >= maxColumns || int(run.column) < len(columnRuns)-1 || run.width > 8 ||
			run.firstSlot > uint64(slotCount) || run.length > uint64(slotCount)-run.firstSlot || int(run.length*run.width) > len(data)-offset-size {
			return nil, ErrCorrupt
		}
		for len(columnRuns) <= int(run.column) {
			columnRuns, columnStart = append(columnRuns, nil), offset
		}
		offset += size + int(run.length*run.width)
		columnRuns[run.column] = data[columnStart:offset]
	}
	return columnRuns, nil
}

// countColumns returns one more than the last column that has ever had a cell in the chain.
func (e *encodedSnapshot) countColumns() (count int) {
	for _, delta := range e.chain {
		count = max(count, len(delta.columnRuns))
	}
	return count
}

func (e *encodedSnapshot) listColumnRuns(column int) (runs [][]byte) {
	for _, delta := range e.chain {
		if column < len(delta.columnRuns) && delta.columnRuns[column] != nil {
			runs = append(runs, delta.columnRuns[column])
		}
	}
	return runs
}

// hasSameColumn reports whether a column has the same encoding in other, which may be nil.
func (e *encodedSnapshot) hasSameColumn(other *encodedSnapshot, column int) bool {
	return other != nil && slices.EqualFunc(e.listColumnRuns(column), other.listColumnRuns(column), bytes.Equal)
}

// decodeColumn returns a column's cells by slot, or nil if it has none.
func (e *encodedSnapshot) decodeColumn(column int) (cells []uint64) {
	for _, runs := range e.listColumnRuns(column) {
		if cells == nil {
			cells = make([]uint64, e.slotCount)
		}
		applyRuns(cells, runs)
	}
	return cells
}

// decodeValues returns the values of a metric's column by slot. They may be shared, and shorter than slotCount.
func (e *encodedSnapshot) decodeValues(column int) []float64 {
	deltaRuns, checkpoint := e.listColumnRuns(column), e.chain[0]
	switch {
	case deltaRuns == nil:
		return nil
	case len(deltaRuns) == 1 && column < len(checkpoint.columnRuns) && checkpoint.columnRuns[column] != nil:
		return checkpoint.checkpointValues[column]()
	}
	return decodeValueRuns(e.slotCount, deltaRuns...)
}

func newValueDecoders(columnRuns [][]byte, slotCount int) (decoders []func() []float64) {
	for _, runs := range columnRuns {
		decoders = append(decoders, sync.OnceValue(func() []float64 { return decodeValueRuns(slotCount, runs) }))
	}
	return decoders
}

// decodeValueRuns applies the validated runs of one value column in each delta. A slot that no run sets is NaN.
func decodeValueRuns(slotCount int, deltaRuns ...[]byte) []float64 {
	values, initializedCount := make([]float64, slotCount), 0
	extendTo := func(end int) {
		for ; initializedCount < end; initializedCount++ {
			values[initializedCount] = decodeValue(0)
		}
	}
	for _, runs := range deltaRuns {
		for len(runs) > 0 {
			run, size := readRunHeader(runs)
			extendTo(int(run.firstSlot))
			initializedCount = max(initializedCount, int(run.firstSlot+run.length))
			decodeValueRun(viewAsCells(values[run.firstSlot:][:run.length]), runs[size:], int(run.width))
			runs = runs[size+int(run.length*run.width):]
		}
	}
	extendTo(slotCount)
	return values
}

// reversedBits holds each 12-bit number with its bits in reverse order.
var reversedBits = func() (table [1 << 12]uint16) {
	for i := range table {
		table[i] = bits.Reverse16(uint16(i)) >> 4
	}
	return table
}()

// decodeValueRun is decodeRun followed by decodeValue, and stores the bits of each value. The cells of integers
// below two million have at most four bytes, which are faster to reverse by table.
func decodeValueRun(values []uint64, data []byte, width int) {
	if width > 4 || cap(data) < width*len(values)+4 {
		decodeRun(values, data, width)
		for i, cell := range values {
			values[i] = math.Float64bits(decodeValue(cell))
		}
		return
	}
	data = data[:cap(data)]
	mask, offset := uint32(uint64(1)<<(8*width)-1), 0
	for i := range values {
		reversed := binary.LittleEndian.Uint32(data[offset:offset+4:offset+4])&mask - 1
		values[i] = uint64(reversedBits[reversed&0xfff])<<52 | uint64(reversedBits[reversed>>12&0xfff])<<40 | uint64(reversedBits[reversed>>24])<<28
		offset += width
	}
}

// applyRuns decodes the validated runs of one column into cells.
func applyRuns(cells []uint64, runs []byte) {
	for len(runs) > 0 {
		run, size := readRunHeader(runs)
		decodeRun(cells[run.firstSlot:][:run.length], runs[size:], int(run.width))
		runs = runs[size+int(run.length*run.width):]
	}
}

// decodeRun reads cells of width bytes each. It loads eight bytes at a time, and so may read up to the capacity of data.
func decodeRun(cells []uint64, data []byte, width int) {
	if size := width*len(cells) + 8; cap(data) >= size {
		data = data[:size]
	} else {
		data = append(make([]byte, 0, size), data[:size-8]...)[:size]
	}
	mask, offset := uint64(1)<<(8*width)-1, 0
	for i := range cells {
		cells[i] = binary.LittleEndian.Uint64(data[offset:offset+8:offset+8]) & mask
		offset += width
	}
}
