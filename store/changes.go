package store

import (
	"encoding/json"
	"math"
	"strconv"

	"github.com/shaderbench/shaderbench/bench"
)

// saveChanges inserts a result_changes row for each changed slot, and tests its cached unmet conditions.
func (t *txn) saveChanges(d *snapshotBuilder, changed []bool) error {
	text, rowCount := []byte{'{'}, 0
	for slot, marked := range changed {
		if !marked {
			continue
		}
		if rowCount++; rowCount > 1 {
			text = append(text, ',')
		}
		text = append(strconv.AppendInt(append(text, '"'), int64(slot), 10), '"', ':')
		text = d.cells.appendJSON(text, slot)
	}
	cells := string(append(text, '}'))
	if err := t.deleteMetConditions(&d.snapshot, changed); err != nil {
		return err
	}
	segmentID, err := t.reserveChangeRows(d, rowCount, len(changed))
	if err != nil {
		return err
	}
	return t.exec("INSERT INTO result_changes SELECT ?, key, ?, value, checksum(value) FROM json_each(?)", segmentID, d.id, cells)
}

// reserveChangeRows returns the segment for a new snapshot's rows. Small segments make a run write few pages,
// and large ones make a shader's result quick to find.
func (t *txn) reserveChangeRows(d *snapshotBuilder, rowCount, slotCount int) (segmentID int64, err error) {
	const minSegmentRowCount = 4096
	var freeRowCount int
	if err := t.queryOptionalRow("SELECT id, free_row_count FROM change_segments WHERE config_id = ? ORDER BY first_snapshot_id DESC LIMIT 1",
		queryArgs{d.config.id}, &segmentID, &freeRowCount); err != nil {
		return 0, err
	}
	if freeRowCount > 0 {
		return segmentID, t.exec("UPDATE change_segments SET free_row_count = ? WHERE id = ?", freeRowCount-rowCount, segmentID)
	}
	err = t.queryRow("INSERT INTO change_segments VALUES (NULL, ?, ?, ?) RETURNING id", queryArgs{d.config.id, d.id, max(minSegmentRowCount, slotCount/4) - rowCount}, &segmentID)
	return segmentID, err
}

// fromShaderChanges selects the changes of the shader with config id ?1 and slot ?2.
const fromShaderChanges = " FROM change_segments g CROSS JOIN result_changes ON segment_id = g.id AND slot = ?2 WHERE config_id = ?1 "

// resultChange holds one shader's cells from snapshotID onwards, as a matrix with one slot.
type resultChange struct {
	snapshotID int64
	cells      cellMatrix
}

// loadResultChanges returns a shader's changes in ascending snapshot order.
func (t *txn) loadResultChanges(c configRecord, slot int) ([]resultChange, error) {
	var changes []resultChange
	var snapshotID, checksum int64
	var text []byte
	err := t.forEachRow("SELECT snapshot_id, cells, checksum"+fromShaderChanges+"ORDER BY first_snapshot_id, snapshot_id",
		queryArgs{c.id, slot}, queryArgs{&snapshotID, &text, &checksum}, func() error {
			cells, err := t.decodeCells(shaderRef{c.id, slot}, snapshotID, text, checksum)
			changes = append(changes, resultChange{snapshotID, cells})
			return err
		})
	return changes, err
}

// decodeCells decodes a row of result_changes. The table only indexes the snapshots, so a damaged row is read from its snapshot.
func (t *txn) decodeCells(shader shaderRef, snapshotID int64, text []byte, checksum int64) (cellMatrix, error) {
	if verifyChecksum(checksum, text) == nil {
		return parseCells(text)
	}
	f, err := t.loadSnapshot(configRecord{id: shader.configID}, snapshotID)
	if err != nil {
		return nil, err
	}
	return parseCells(f.cells.appendJSON(nil, shader.slot))
}

// parseCells is the inverse of cellMatrix.appendJSON.
func parseCells(text []byte) (cellMatrix, error) {
	var values []any
	if err := json.Unmarshal(text, &values); err != nil {
		return nil, ErrCorrupt
	}
	g := make(cellMatrix, len(values))
	for c, value := range values {
		var cell uint64
		switch v := value.(type) {
		case string:
			if (*bench.Hash)(&cell).UnmarshalText([]byte(v)) != nil {
				return nil, ErrCorrupt
			}
		case float64:
			if cell = uint64(math.Abs(v)); c >= firstValueColumn {
				cell = encodeValue(v)
			}
		}
		g[c] = []uint64{cell}
	}
	return g, nil
}
