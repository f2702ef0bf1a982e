package compare

import (
	"encoding/binary"
	"fmt"
	"hash/fnv"
	"math/bits"
	"slices"
	"strings"

	"github.com/shaderbench/shaderbench/bench"
)

// OutcomeCounts counts shaders by what happened to them.
type OutcomeCounts struct {
	BrokenCount     int `json:"broke,omitempty"`
	LostCount       int `json:"lost,omitempty"`
	LostCyclesCount int `json:"lostCycles,omitempty"`
	OverBudgetCount int `json:"overBudget,omitempty"`
	// HurtCount counts the shaders with a value that regressed, and HelpedCount the others with one that improved past its threshold.
	HurtCount   int `json:"hurt,omitempty"`
	HelpedCount int `json:"helped,omitempty"`
	// AcceptedCount counts the shaders, among those above, whose regressions are accepted.
	AcceptedCount int `json:"accepted,omitempty"`
	// UncomparedCount counts the shaders that may have changed in ways that could not be compared.
	UncomparedCount int `json:"notCompared,omitempty"`
	FixedCount      int `json:"fixed,omitempty"`
	GainedCount     int `json:"gained,omitempty"`
	RemovedCount    int `json:"removed,omitempty"`
	RenamedCount    int `json:"renamed,omitempty"`
}

// outcomeMask is a set of the things that happened to a shader, with a bit for each entry of listCounters.
type outcomeMask uint16

const (
	brokeOutcome outcomeMask = 1 << iota
	lostOutcome
	lostCyclesOutcome
	overBudgetOutcome
	hurtOutcome
	helpedOutcome
	acceptedOutcome
	uncomparedOutcome
	fixedOutcome
	gainedOutcome
	removedOutcome
	renamedOutcome
)

var outcomeByEventKind = map[EventKind]outcomeMask{
	Broke: brokeOutcome, Lost: lostOutcome, LostCycles: lostCyclesOutcome, Fixed: fixedOutcome, Gained: gainedOutcome, Removed: removedOutcome, Renamed: renamedOutcome,
}

type outcomeCounter struct {
	count *int
	label string
}

func (c *OutcomeCounts) listCounters() []outcomeCounter {
	return []outcomeCounter{
		{&c.BrokenCount, "broke"}, {&c.LostCount, "lost"}, {&c.LostCyclesCount, "no longer simulated"}, {&c.OverBudgetCount, "over budget"},
		{&c.HurtCount, "hurt"}, {&c.HelpedCount, "helped"}, {&c.AcceptedCount, "accepted"}, {&c.UncomparedCount, "not compared"},
		{&c.FixedCount, "fixed"}, {&c.GainedCount, "gained"}, {&c.RemovedCount, "removed"}, {&c.RenamedCount, "renamed"},
	}
}

// String lists the counts that are not zero.
func (c OutcomeCounts) String() string {
	var parts []string
	for _, counter := range c.listCounters() {
		if *counter.count > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", *counter.count, counter.label))
		}
	}
	return strings.Join(parts, ", ")
}

// PackedOutcomes has a record for each shader with an outcome: a 48-bit hash of its key, then its outcomeMask.
// It lets stored summaries count a shader once over all targets, without holding its name.
type PackedOutcomes []byte

const outcomeRecordBytes, outcomeMaskBits = 8, 16

func (p PackedOutcomes) appendRecord(keyHash uint64, mask outcomeMask) PackedOutcomes {
	return binary.BigEndian.AppendUint64(p, keyHash<<outcomeMaskBits|uint64(mask))
}

func hashKey(key bench.Key) uint64 {
	hash := fnv.New64a()
	for _, part := range [...]string{key.Shader, "\x00", key.Stage} {
		hash.Write([]byte(part))
	}
	return hash.Sum64()
}

// countOutcomes counts each shader once for each outcome that it has in any list. One that is hurt is not also helped.
func countOutcomes(lists ...PackedOutcomes) (counts OutcomeCounts) {
	countsByMask := countMergedMasks(lists)
	counters := counts.listCounters()
	for index, shaderCount := range countsByMask {
		if shaderCount == 0 {
			continue
		}
		mask := outcomeMask(index)
		if mask&(brokeOutcome|lostCyclesOutcome|hurtOutcome) != 0 {
			mask &^= helpedOutcome
		}
		if mask&lostCyclesOutcome != 0 { // its static metrics then decide, but it is one regression
			mask &^= hurtOutcome
		}
		for bit, counter := range counters {
			*counter.count += shaderCount * int(mask>>bit&1)
		}
	}
	return counts
}

// countMergedMasks counts the shaders by the union of their masks in all lists. A map is several times slower.
func countMergedMasks(lists []PackedOutcomes) *[renamedOutcome << 1]int {
	var counts [renamedOutcome << 1]int
	var recordCount uint
	for _, list := range lists {
		recordCount += uint(len(list) / outcomeRecordBytes)
	}
	merged := make([]uint64, 1<<bits.Len(recordCount+recordCount/4))
	positionMask := uint64(len(merged) - 1)
	for _, list := range lists {
		for ; len(list) >= outcomeRecordBytes; list = list[outcomeRecordBytes:] {
			record := binary.BigEndian.Uint64(list)
			position := record >> outcomeMaskBits & positionMask
			for merged[position] != 0 && (merged[position]^record)>>outcomeMaskBits != 0 {
				position = (position + 1) & positionMask
			}
			counts[merged[position]%uint64(len(counts))]--
			merged[position] |= record
			counts[merged[position]%uint64(len(counts))]++
		}
	}
	counts[0] = 0
	return &counts
}

func (t *Table) packOutcomes() (packed PackedOutcomes) {
	masks := make([]outcomeMask, t.headRows.indexLimit())
	for i := range t.Events {
		e := &t.Events[i]
		mask := outcomeByEventKind[e.Kind] | acceptedOutcome*outcomeMask(boolToInt(e.IsAccepted)) | uncomparedOutcome*outcomeMask(boolToInt(t.isUncompared(e)))
		if e.Pair.Head == noRow {
			packed = packed.appendRecord(hashKey(e.Key), mask)
		} else {
			masks[e.Pair.Head] |= mask
		}
	}
	for _, b := range t.BudgetViolations {
		masks[b.RowIndex] |= overBudgetOutcome | acceptedOutcome*outcomeMask(boolToInt(b.IsAccepted))
	}
	lacksSharedMetric := t.lacksSharedMetric()
	for _, s := range t.Metrics {
		for i, p := range s.changedPairs {
			masks[p.Head] |= s.outcomes[i]
		}
	}
	if lacksSharedMetric || slices.ContainsFunc(t.Metrics, func(s *MetricSummary) bool { return s.IncomparableCount > 0 }) {
		cycles := t.newMetricComparer(bench.Cycles)
		for _, p := range t.Pairs {
			if _, hasCycles := cycles.lookupDelta(p); lacksSharedMetric || t.changedInputs[p.Head]&frontEndInput != 0 || hasCycles && !cycles.isComparable(p) {
				masks[p.Head] |= uncomparedOutcome
			}
		}
	}
	recordCount := 0
	for _, mask := range masks {
		recordCount += boolToInt(mask != 0)
	}
	packed = slices.Grow(packed, recordCount*outcomeRecordBytes)
	for row, mask := range masks {
		if mask != 0 {
			packed = packed.appendRecord(t.headRows.hashKeyAt(int32(row)), mask)
		}
	}
	return packed
}

// CountOutcomes counts the table's shaders.
func (t *Table) CountOutcomes() OutcomeCounts { return countOutcomes(t.packOutcomes()) }

// CountOutcomes counts shaders, each once however many tables have it.
func (r *Report) CountOutcomes() OutcomeCounts { return r.outcomeCounts }

// mergeOutcomes sets outcomeCounts once all summaries are added.
func (r *Report) mergeOutcomes() {
	var lists []PackedOutcomes
	for _, summary := range r.TableSummaries {
		lists = append(lists, summary.Outcomes)
	}
	r.outcomeCounts = countOutcomes(lists...)
}

// FormatOutcomes says what happened, such as "1 broke, 2 hurt, 5 helped". It names a total that regressed although no shader did.
func (r *Report) FormatOutcomes() string {
	counts := r.CountOutcomes()
	text := counts.String()
	for _, summary := range r.TableSummaries {
		for _, s := range summary.Metrics {
			if s.IsRegression && counts.HurtCount+counts.LostCyclesCount == 0 {
				return strings.TrimSuffix(fmt.Sprintf("total %s %s, %s", s.Name, s.FormatPercent(), text), ", ")
			}
		}
	}
	return text
}

// FormatSummaryLine returns the headline: the verdict, then the outcomes.
func (r *Report) FormatSummaryLine() string {
	return strings.TrimSuffix(string(r.Verdict)+": "+r.FormatOutcomes(), ": ")
}
