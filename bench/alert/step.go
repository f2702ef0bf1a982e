package alert

import (
	"cmp"
	"math"
	"slices"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/compare"
)

// Step is all that Levels needs of one comparison. It is small, so a late result can replay the later steps
// without loading their results.
type Step struct {
	Base           CommitKey
	BaseSnapshotID int64
	// HasSameSetup is false if the tools, the settings or the timing model changed.
	HasSameSetup bool
	// These hold shader ids from before Renames. A shader is broken if it has lost its valid result or its cycles,
	// and has returned if it has gained either.
	Broken, Returned, Removed []int
	// Renames maps old shader ids to new ones.
	Renames map[int]int
	Metrics []MetricStep
}

// MetricStep lists the changes of one metric, in order of shader id.
type MetricStep struct {
	MetricID int
	// MaxRatio is the drift threshold, as a ratio.
	MaxRatio float64
	Changes  []ValueChange
}

// ValueChange is one value's change, as for Excess.Ratio. A Ratio of zero makes the new value the accepted level.
type ValueChange struct {
	ShaderID int
	Ratio    float64
	// IsRegression is set if the change has its own alert. It then sets the accepted level until it is reverted.
	IsRegression bool
}

// AddEvents records which shaders broke, returned, were removed and were renamed in a comparison.
func (s *Step) AddEvents(comparison *compare.Table, ids Identifiers) {
	for _, e := range comparison.Events {
		if e.Pair.Base < 0 {
			if e.HeadStatus.HasValidMetrics() {
				s.Returned = append(s.Returned, ids.HeadShaderIDs[e.Pair.Head])
			}
			continue
		}
		shaderID := ids.BaseShaderIDs[e.Pair.Base]
		switch {
		case e.Kind == compare.Fixed:
			s.Returned = append(s.Returned, shaderID)
		case e.Kind == compare.Removed:
			s.Removed = append(s.Removed, shaderID)
		case e.IsRegression && e.BaseStatus.HasValidMetrics():
			s.Broken = append(s.Broken, shaderID)
		}
		if e.Pair.Head >= 0 && ids.HeadShaderIDs[e.Pair.Head] != shaderID {
			if s.Renames == nil {
				s.Renames = map[int]int{}
			}
			s.Renames[shaderID] = ids.HeadShaderIDs[e.Pair.Head]
		}
	}
	baseCycles, headCycles := comparison.Base.FindColumn(bench.Cycles), comparison.Head.FindColumn(bench.Cycles)
	for _, p := range comparison.Pairs {
		if _, hadCycles := baseCycles.ValueAt(int(p.Base)); !hadCycles {
			if _, hasCycles := headCycles.ValueAt(int(p.Head)); hasCycles {
				s.Returned = append(s.Returned, ids.BaseShaderIDs[p.Base])
			}
		}
	}
}

// AddChanges records the changes of a comparison that count towards drift.
func (s *Step) AddChanges(comparison *compare.Table, ids Identifiers) {
	for _, summary := range comparison.Metrics {
		threshold := comparison.FindDriftThreshold(summary.Metric)
		if math.IsInf(threshold, 1) {
			continue
		}
		m := MetricStep{MetricID: ids.MetricIDs[summary.Name], MaxRatio: 1 + threshold/100}
		if summary.Direction == bench.HigherIsBetter {
			m.MaxRatio = 1 / max(0, 1-threshold/100)
		}
		total, hasAccepted := compare.Delta{Base: summary.Total.Base, Head: summary.Total.Base}, false
		for d := range comparison.IterateDriftDeltas(summary) {
			m.Changes = append(m.Changes, newValueChange(ids.HeadShaderIDs[d.Pair.Head], d.Delta, summary.Direction, d.IsRegression, d.IsAccepted))
			total.Head, hasAccepted = total.Head+(d.Head-d.Base), hasAccepted || d.IsAccepted
		}
		if len(m.Changes) == 0 {
			continue
		}
		if summary.Unit != bench.PercentUnit { // its total is a mean
			m.Changes = append(m.Changes, newValueChange(TotalID, total, summary.Direction, summary.IsRegression, hasAccepted))
		}
		slices.SortFunc(m.Changes, func(a, b ValueChange) int { return cmp.Compare(a.ShaderID, b.ShaderID) })
		s.Metrics = append(s.Metrics, m)
	}
}

// newValueChange returns a change. One that is accepted, or that has no ratio, sets a new level.
func newValueChange(shaderID int, d compare.Delta, direction bench.Direction, isRegression, isAccepted bool) ValueChange {
	switch {
	case isAccepted || d.Base <= 0 || d.Head <= 0:
		return ValueChange{ShaderID: shaderID}
	case direction == bench.HigherIsBetter:
		return ValueChange{shaderID, d.Base / d.Head, isRegression}
	}
	return ValueChange{shaderID, d.Head / d.Base, isRegression}
}

func (s *Step) applyRename(shaderID int) int {
	if newID, ok := s.Renames[shaderID]; ok {
		return newID
	}
	return shaderID
}

// reassignExcesses applies the step's removals and renames, and does not modify excesses.
func (s *Step) reassignExcesses(excesses []Excess) []Excess {
	if len(s.Removed)+len(s.Renames) == 0 {
		return excesses
	}
	// A rename's target may be the name of a lost shader, whose excess it supersedes.
	isObsolete := make(map[int]bool, len(s.Removed)+len(s.Renames))
	for _, shaderID := range s.Removed {
		isObsolete[shaderID] = true
	}
	for _, newID := range s.Renames {
		isObsolete[newID] = true
	}
	kept := make([]Excess, 0, len(excesses))
	for _, e := range excesses {
		if !isObsolete[e.ShaderID] {
			e.ShaderID = s.applyRename(e.ShaderID)
			kept = append(kept, e)
		}
	}
	slices.SortFunc(kept, func(a, b Excess) int { return cmp.Compare(a.ShaderID, b.ShaderID) })
	return kept
}
