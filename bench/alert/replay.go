package alert

import (
	"maps"
	"slices"
)

// RecordedStep is a step with the state of its alert.
type RecordedStep struct {
	*Step
	IsAcknowledged bool
}

// Replay returns the levels that Advance gives after each of steps in turn. It does not copy the excesses at each step.
func (l Levels) Replay(steps []RecordedStep) Levels {
	tables := map[int]*excessTable{}
	flushTables := func() {
		excesses := make(map[int][]Excess, len(l.Excesses))
		maps.Copy(excesses, l.Excesses)
		for metricID, table := range tables {
			if excesses[metricID] = table.listExcesses(); len(excesses[metricID]) == 0 {
				delete(excesses, metricID)
			}
		}
		l.Excesses = excesses
		clear(tables)
	}
	for _, step := range steps {
		if len(step.Removed)+len(step.Renames) > 0 {
			flushTables()
			l, _ = l.Advance(step.Step, step.IsAcknowledged)
			continue
		}
		l.LastGoodResults = l.advanceLastGoodResults(step.Step)
		for _, m := range step.Metrics {
			if tables[m.MetricID] == nil {
				tables[m.MetricID] = newExcessTable(l.Excesses[m.MetricID])
			}
			for _, change := range m.Changes {
				entry := tables[m.MetricID].ensureEntry(change.ShaderID)
				var hasDrifted bool
				if *entry, hasDrifted = m.applyChange(*entry, change, step.Base, step.IsAcknowledged); hasDrifted && step.IsAcknowledged {
					*entry = Excess{ShaderID: change.ShaderID, Ratio: 1}
				}
			}
		}
	}
	flushTables()
	return l
}

// excessTable holds one metric's excesses, which may be empty, for updates in place.
type excessTable struct {
	entries []Excess
	// indices holds the index in entries plus one, by shader id from TotalID.
	indices []int32
}

func newExcessTable(excesses []Excess) *excessTable {
	t := &excessTable{entries: make([]Excess, 0, len(excesses)+len(excesses)/4)}
	for _, e := range slices.Backward(excesses) {
		*t.ensureEntry(e.ShaderID) = e
	}
	return t
}

func (t *excessTable) ensureEntry(shaderID int) *Excess {
	position := shaderID - TotalID
	if position >= len(t.indices) {
		t.indices = append(t.indices, make([]int32, position+1-len(t.indices))...)
	}
	if t.indices[position] == 0 {
		t.entries = append(t.entries, Excess{ShaderID: shaderID, Ratio: 1})
		t.indices[position] = int32(len(t.entries))
	}
	return &t.entries[t.indices[position]-1]
}

func (t *excessTable) listExcesses() []Excess {
	excesses := make([]Excess, 0, len(t.entries))
	for _, index := range t.indices {
		if index != 0 && !t.entries[index-1].isEmpty() {
			excesses = append(excesses, t.entries[index-1])
		}
	}
	return excesses
}
