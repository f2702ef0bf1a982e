package compare

import (
	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/explain"
)

// maxCauseCount bounds the details that one table loads.
const maxCauseCount = 1000

// listCauses explains the shaders whose cycles regressed, among the first limit of the table's changes.
func (r *Report) listCauses(t *Table, limit int) (notes []Note, err error) {
	for _, s := range t.Metrics {
		for i := 0; s.Name == bench.Cycles && i < min(s.ChangedCount(), limit); i++ {
			c := s.changeAt(i)
			if !c.IsRegression && (!s.IsRegression || c.Effect != Hurt) {
				continue
			}
			base, err := r.FindDetail(t, true, c.Pair.Base)
			if err != nil {
				return nil, err
			} else if base == nil {
				continue
			}
			head, err := r.FindDetail(t, false, c.Pair.Head)
			if err != nil {
				return nil, err
			}
			if text := explain.DescribeCause(base, head); text != "" {
				notes = append(notes, Note{CycleCause, c.Key, text})
			}
		}
	}
	return notes, nil
}

// FindDetail returns the detail of a row of one side of t, and loads it if the row was read without it. It may be nil.
func (r *Report) FindDetail(t *Table, isBase bool, rowIndex int32) (*bench.Detail, error) {
	side, rows := t.Head, &t.headRows
	if isBase {
		side, rows = t.Base, &t.baseRows
	}
	if row := rows.rowAt(rowIndex); row != nil && row.Detail != nil {
		return row.Detail, nil
	} else if r.LoadDetail == nil {
		return nil, nil
	}
	return r.LoadDetail(isBase, side.Config, rows.keyAt(rowIndex))
}
