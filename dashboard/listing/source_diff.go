package listing

import (
	"cmp"
	"hash/maphash"
	"math"
	"slices"
)

// SourceDiff aligns the lines of one file.
type SourceDiff struct {
	Name string            `json:"name"`
	Rows []Row[SourceLine] `json:"rows"`
	// BaseFileIndex and HeadFileIndex are -1 on a side that lacks the file.
	BaseFileIndex int `json:"baseFile"`
	HeadFileIndex int `json:"headFile"`
}

// AlignSources pairs files by name, and aligns all lines of each pair. A file that is left over on both sides
// pairs up too if most of its lines are equal, because it was renamed.
func AlignSources(base, head []Source) (diffs []SourceDiff) {
	unpaired := map[string]int{}
	for i, source := range slices.Backward(base) {
		unpaired[source.Name] = i
	}
	baseIndices, isPaired := make([]int, len(head)), make([]bool, len(base))
	for i, source := range head {
		index, found := unpaired[source.Name]
		if baseIndices[i] = -1; found {
			baseIndices[i], isPaired[index] = index, true
			delete(unpaired, source.Name)
		}
	}
	for i, source := range head {
		for index := 0; index < len(base) && baseIndices[i] < 0; index++ {
			if !isPaired[index] && isMostlyEqual(base[index].Lines, source.Lines) {
				baseIndices[i], isPaired[index] = index, true
			}
		}
		var baseLines []SourceLine
		if baseIndices[i] >= 0 {
			baseLines = base[baseIndices[i]].Lines
		}
		diffs = append(diffs, SourceDiff{source.Name, alignLines(baseLines, source.Lines, hashLineText), baseIndices[i], i})
	}
	for i, source := range base {
		if !isPaired[i] {
			diffs = append(diffs, SourceDiff{source.Name, alignLines(source.Lines, nil, hashLineText), i, -1})
		}
	}
	return diffs
}

func hashLineText(line *SourceLine) uint64 { return maphash.String(hashSeed, line.Text) }

// isMostlyEqual reports whether at least half of the longer file's lines are in both files, as git's rename detection does.
func isMostlyEqual(a, b []SourceLine) bool {
	counts, sharedCount := make(map[string]int, len(a)), 0
	for _, line := range a {
		counts[line.Text]++
	}
	for _, line := range b {
		if counts[line.Text]--; counts[line.Text] >= 0 {
			sharedCount++
		}
	}
	return sharedCount > 0 && 2*sharedCount >= max(len(a), len(b))
}

// FoldSources returns the files that differ, with only the changed lines and their context.
func FoldSources(aligned []SourceDiff) (diffs []SourceDiff) {
	const context = 3
	for _, d := range aligned {
		if d.Rows = foldRows(d.Rows, markContextRows(d.Rows, context)); len(d.Rows) > 1 || len(d.Rows) == 1 && d.Rows[0].HiddenCount == 0 {
			diffs = append(diffs, d)
		}
	}
	return diffs
}

// LineChange is the cost of one source line on both sides.
type LineChange struct {
	// LocatedLine is the head's line or, if IsRemoved, the base's.
	LocatedLine
	IsRemoved bool    `json:"removed,omitempty"`
	IsEdited  bool    `json:"edited,omitempty"`
	BaseCost  float64 `json:"base"`
	HeadCost  float64 `json:"head"`
}

// FindChangedLines returns up to limit lines whose cost changed most. The cost is cycles if useCycles is set,
// and otherwise the instruction count.
func FindChangedLines(aligned []SourceDiff, useCycles bool, limit int) (changes []LineChange) {
	getCost := func(line *SourceLine) float64 {
		switch {
		case line == nil:
			return 0
		case useCycles:
			return float64(line.Cycles)
		}
		return float64(line.InstructionCount)
	}
	for _, d := range aligned {
		for _, row := range d.Rows {
			c := LineChange{IsRemoved: row.Head == nil, IsEdited: row.Change != Unchanged, BaseCost: getCost(row.Base), HeadCost: getCost(row.Head)}
			if c.BaseCost == c.HeadCost {
				continue
			}
			if c.LocatedLine = (LocatedLine{d.HeadFileIndex, d.Name, *cmp.Or(row.Head, row.Base)}); c.IsRemoved {
				c.FileIndex = d.BaseFileIndex
			}
			changes = insertRankedItem(changes, c, limit, func(a, b LineChange) int {
				return cmp.Compare(math.Abs(b.HeadCost-b.BaseCost), math.Abs(a.HeadCost-a.BaseCost))
			})
		}
	}
	return changes
}
