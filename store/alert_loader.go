package store

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"sync"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/alert"
)

// alertLoader loads the inputs of package alert on demand. Its iterators and observers cannot return
// errors, so it records the first one in err, which the caller must check before committing.
type alertLoader struct {
	*txn
	err            error
	tree           *alert.CommitTree
	hasRenames     func() bool
	droppedConfigs map[tipConfig]bool
	aliases        map[shaderRef][]int
	cells          map[shaderRef]cachedCells
}

// shaderRef identifies a shader of one config.
type shaderRef struct {
	configID int64
	slot     int
}

// cachedCells holds a shader's cells, which are the same in the snapshots of [firstID, endID).
type cachedCells struct {
	firstID, endID int64
	cells          cellMatrix
}

func newAlertLoader(t *txn) *alertLoader {
	l := &alertLoader{txn: t, droppedConfigs: map[tipConfig]bool{}, aliases: map[shaderRef][]int{}, cells: map[shaderRef]cachedCells{}}
	l.hasRenames = sync.OnceValue(func() (isFound bool) {
		l.recordError(t.queryOptionalRow("SELECT 1 FROM shader_renames", nil, &isFound))
		return isFound
	})
	return l
}

func (l *alertLoader) recordError(err error) { l.err = cmp.Or(l.err, err) }

var errStopIteration = errors.New("iteration stopped")

// streamRows scans each row of a query into dest, until visit returns false.
func (l *alertLoader) streamRows(query string, values, dest queryArgs, visit func() bool) {
	err := l.forEachRow(query, values, dest, func() error {
		if !visit() {
			return errStopIteration
		}
		return nil
	})
	if !errors.Is(err, errStopIteration) {
		l.recordError(err)
	}
}

// keyListScanner scans the group_concat of commit keys, which is several times faster than scanning a row for each.
type keyListScanner struct{ dest *[]alert.CommitKey }

func (s keyListScanner) Scan(source any) error {
	for text, _ := source.(string); text != ""; {
		var key float64
		key, text = parseNextValue(text)
		*s.dest = append(*s.dest, alert.CommitKey(key))
	}
	return nil
}

func (l *alertLoader) loadTree() *alert.CommitTree {
	if l.tree == nil {
		var keys, parentKeys []alert.CommitKey
		l.recordError(l.queryRow("SELECT group_concat(commit_key), group_concat(coalesce(parent_key, 0)) FROM commits", nil, keyListScanner{&keys}, keyListScanner{&parentKeys}))
		parents := make([]alert.CommitKey, slices.Max(append(keys, 0))+1)
		for i, key := range keys {
			parents[key] = parentKeys[i]
		}
		l.tree = alert.NewCommitTree(parents)
	}
	return l.tree
}

func (l *alertLoader) newObserver(snapshotID int64) alert.Observer {
	return func(c alert.Condition) alert.Observation { return l.loadObservation(snapshotID, c) }
}

// loadObservation loads the results that condition c depends on.
func (l *alertLoader) loadObservation(snapshotID int64, c alert.Condition) (o alert.Observation) {
	for _, slot := range l.loadAliases(c) {
		result, exists := l.loadCells(shaderRef{c.ConfigID, slot}, snapshotID).readResult(0, c.MetricID)
		if !exists {
			continue
		}
		if c.Kind == alert.MustBeWithinBound && math.IsNaN(result.Value) {
			column := bench.Column{Values: []float64{result.Value}}
			l.recordError(l.loadTimings(snapshotID, c.MetricID, []int{slot}, &column))
			result.Value = column.Values[0]
		}
		o = append(o, result)
	}
	return o
}

// readResult returns a slot's status and its value for the metric at position, which is NaN for a timing.
func (g cellMatrix) readResult(slot, position int) (result alert.Result, exists bool) {
	status := g.cellAt(statusColumn, slot)
	return alert.Result{Status: bench.Status(status - 1), Value: decodeValue(g.cellAt(firstValueColumn+position, slot))}, status != 0
}

// loadAliases returns the slot of a condition's shader, and the slots that it was renamed to.
func (l *alertLoader) loadAliases(c alert.Condition) []int {
	shader := shaderRef{c.ConfigID, c.ShaderID}
	if l.aliases[shader] == nil {
		slots := []int{shader.slot}
		for i := 0; l.hasRenames() && i < min(len(slots), maxShaderAliases); i++ {
			renamed, err := queryColumn[int](l.txn, "SELECT new_slot FROM shader_renames WHERE config_id = ? AND old_slot = ?", shader.configID, slots[i])
			l.recordError(err)
			slots = append(slots, slices.DeleteFunc(renamed, func(slot int) bool { return slices.Contains(slots, slot) })...)
		}
		l.aliases[shader] = slots
	}
	return l.aliases[shader]
}

// loadCells returns a shader's cells in a snapshot, as a matrix with one slot.
func (l *alertLoader) loadCells(shader shaderRef, snapshotID int64) cellMatrix {
	if latest := l.latestSnapshots[shader.configID]; latest != nil && latest.id == snapshotID {
		cells := make(cellMatrix, len(latest.cells))
		for column := range cells {
			cells[column] = []uint64{latest.cells.cellAt(column, shader.slot)}
		}
		return cells
	}
	if cached := l.cells[shader]; cached.firstID <= snapshotID && snapshotID < cached.endID {
		return cached.cells
	}
	var cached cachedCells
	var text []byte
	var checksum int64
	l.recordError(l.queryOptionalRow(`SELECT snapshot_id, cells, checksum, coalesce((
			SELECT snapshot_id`+fromShaderChanges+`AND snapshot_id > ?3
				AND first_snapshot_id >= (SELECT max(first_snapshot_id) FROM change_segments WHERE config_id = ?1 AND first_snapshot_id <= ?3)
			ORDER BY first_snapshot_id, snapshot_id LIMIT 1), ?4)`+
		fromShaderChanges+`AND first_snapshot_id <= ?3 AND snapshot_id <= ?3 ORDER BY first_snapshot_id DESC, snapshot_id DESC LIMIT 1`,
		queryArgs{shader.configID, shader.slot, snapshotID, int64(math.MaxInt64)}, &cached.firstID, &text, &checksum, &cached.endID))
	if text != nil {
		var err error
		cached.cells, err = l.decodeCells(shader, cached.firstID, text, checksum)
		l.recordError(err)
		l.cells[shader] = cached
	}
	return cached.cells
}
