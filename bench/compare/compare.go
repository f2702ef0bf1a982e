// Package compare holds the one comparison of two sets of results. The command, the pages,
// the gate and the alerts all use it, so they cannot disagree.
package compare

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/format"
)

// Options adjust a comparison. The zero value applies the default thresholds.
type Options struct {
	Policy
	// BaseName and HeadName label the two sides in reports.
	BaseName, HeadName string
	// DeletedFiles lists the files removed between base and head. Their shaders are not lost.
	DeletedFiles []string
	// RenamedFiles maps paths in the base to paths in the head. Their shaders are paired even if they were edited.
	RenamedFiles map[string]string
	// AcceptGlobs selects the shaders whose regressions are intended, as for bench.MatchShader.
	AcceptGlobs []string
	// SkipUnpairedConfigs skips a target, variant or toolchain that only one side has.
	// Otherwise its shaders are lost or gained.
	SkipUnpairedConfigs bool
	// DeferChangeLists leaves each summary's Changes, which may be the entire corpus, to Table.ListChanges.
	DeferChangeLists bool
	// Alignments replaces the Rows of both tables of a config.
	Alignments map[bench.Config]*Alignment `json:"-"`
}

// Report is the outcome of a comparison.
type Report struct {
	Base     string        `json:"base"`
	Head     string        `json:"head"`
	Verdict  bench.Verdict `json:"verdict"`
	Warnings []string      `json:"warnings,omitempty"`
	// AcceptGlobs repeats the option, and ConfigChanges describes each setting that the head changed.
	AcceptGlobs   []string `json:"accept,omitempty"`
	ConfigChanges []string `json:"configChanges,omitempty"`
	Tables        []*Table `json:"tables"`
	// TableSummaries has one for each table.
	TableSummaries []TableSummary `json:"-"`
	// LoadDetail, if set, returns the detail of a row that was loaded without it.
	LoadDetail func(isBase bool, c bench.Config, key bench.Key) (*bench.Detail, error) `json:"-"`
	// CPUSeconds holds the compile times that two shader-db logs give, base first.
	CPUSeconds [2]float64 `json:"cpuSeconds,omitzero"`

	outcomeCounts OutcomeCounts
}

// Table compares one table of the base with one of the head.
type Table struct {
	Base       *bench.Table  `json:"-"`
	Head       *bench.Table  `json:"-"`
	BaseConfig bench.Config  `json:"baseConfig"`
	HeadConfig bench.Config  `json:"headConfig"`
	Verdict    bench.Verdict `json:"verdict"`
	// IsAccepted is set if the verdict is Regressed, and Options.AcceptGlobs covers every regression.
	IsAccepted bool `json:"accepted,omitempty"`
	// Pairs are the shaders whose values count on both sides, renamed ones included.
	Pairs       []RowPair `json:"-"`
	SharedCount int       `json:"shared"`
	// Events lists the shaders that broke or were added, removed or renamed, regressions first.
	Events           []Event           `json:"events"`
	BudgetViolations []BudgetViolation `json:"breaches"`
	Metrics          []*MetricSummary  `json:"metrics"`
	// Notes is filled in by Report.Write.
	Notes []Note `json:"notes,omitempty"`

	baseRows, headRows rowSource
	// hasSameIndices is set if Base equals Head in every pair.
	hasSameIndices    bool
	policy            Policy
	acceptGlobs       []string
	significanceTests mannWhitneyCache
	// changedInputs says by head row which of a shared shader's inputs differ, so that no metric has to read the rows.
	changedInputs []inputMask
	// allChangedInputs is their union.
	allChangedInputs inputMask
	// substitutedCycles, if set, replaces the cycles of the base and of the head. See alignInputRuns.
	substitutedCycles [2]*bench.Column
	// These count the shared shaders that have another workload, and that ran only in the base.
	changedWorkloadCount, uncheckedCount int
	// slowerOnNewWorkloadCount counts the shaders that are compared although their workload changed with their source.
	slowerOnNewWorkloadCount int
	// decidingRoles says by head row which metrics can make a shared shader regress.
	decidingRoles []metricRoles
}

// RowPair holds a shader's index in the columns of the base and of the head. That is its row, unless the tables have an Alignment.
type RowPair struct{ Base, Head int32 }

// CompareSets compares two sets. Tables pair up by Config; where none does, by as much of it as the two
// sides share, so that two variants or two toolchains can be compared.
func CompareSets(base, head *bench.Set, options Options) *Report {
	r := &Report{Base: options.BaseName, Head: options.HeadName, Verdict: bench.Unchanged, AcceptGlobs: options.AcceptGlobs, Tables: []*Table{}}
	if base.CPUSeconds > 0 && head.CPUSeconds > 0 {
		r.CPUSeconds = [2]float64{base.CPUSeconds, head.CPUSeconds}
	}
	shareKeyHashes(options.Alignments)
	for _, pair := range pairTables(base.Tables, head.Tables) {
		b, h := pair[0], pair[1]
		switch {
		case h == nil:
			r.addWarning("%s is only in the base", b.Config)
			h = &bench.Table{Config: b.Config}
		case b == nil:
			r.addWarning("%s is only in the head", h.Config)
			b = &bench.Table{Config: h.Config}
		}
		if options.SkipUnpairedConfigs && (pair[0] == nil || pair[1] == nil) {
			continue
		}
		t := CompareTables(b, h, options)
		r.Tables = append(r.Tables, t)
		r.addSummary(t.Summarize())
	}
	r.warnAboutUnusedRules()
	r.addSkippedFiles(base, head)
	r.mergeOutcomes()
	if !base.Shard.IsUnsharded() || !head.Shard.IsUnsharded() {
		r.addWarning("at least one side is only a shard of its corpus")
	}
	return r
}

// CompareTables compares two tables.
func CompareTables(base, head *bench.Table, options Options) *Table {
	base = alignMetricNames(base, head)
	t := &Table{
		Base: base, Head: head, BaseConfig: base.Config, HeadConfig: head.Config,
		Events: []Event{}, BudgetViolations: []BudgetViolation{}, policy: options.resolveAlias(head), acceptGlobs: options.AcceptGlobs,
	}
	t.baseRows, t.headRows = newRowSources(base, head, options.Alignments[head.Config])
	baseRows := t.matchRows(options.DeletedFiles, options.RenamedFiles)
	t.assignDecidingRoles()
	t.Metrics = make([]*MetricSummary, len(head.Columns))
	var group sync.WaitGroup
	for i, c := range head.Columns {
		group.Go(func() {
			if t.Metrics[i] = t.summarizeMetric(c.Name, t.Pairs); !options.DeferChangeLists {
				t.ListChanges(t.Metrics[i])
			}
		})
	}
	group.Wait()
	t.Metrics = slices.DeleteFunc(t.Metrics, func(s *MetricSummary) bool { return s.ShaderCount+s.IncomparableCount == 0 })
	t.checkBudgets(baseRows)
	t.applyTotalTradeOff()
	t.computeVerdict()
	return t
}

// FormatTitle names the table's Config, or both when they differ.
func (t *Table) FormatTitle() string {
	if t.BaseConfig == t.HeadConfig {
		return t.HeadConfig.String()
	}
	return t.BaseConfig.String() + " vs " + t.HeadConfig.String()
}

// FindMetric returns the summary of the named metric, or nil.
func (t *Table) FindMetric(name string) *MetricSummary { return findMetric(t.Metrics, name) }

// CountEvents returns the number of events of one kind.
func (t *Table) CountEvents(kind EventKind) int {
	n := 0
	for i := range t.Events {
		if t.Events[i].Kind == kind {
			n++
		}
	}
	return n
}

// FailsGate reports a regression, or a shader over its budget even if the base was too, that is not accepted.
func (r *Report) FailsGate() bool {
	return slices.ContainsFunc(r.Tables, func(t *Table) bool {
		return t.Verdict == bench.Regressed && !t.IsAccepted || slices.ContainsFunc(t.BudgetViolations, func(b BudgetViolation) bool { return !b.IsAccepted })
	})
}

// CheckEvidence returns an error if no value or status was compared, as when every shader is broken on both sides.
func (r *Report) CheckEvidence() error {
	if r.Verdict == bench.Regressed || slices.ContainsFunc(r.Tables, (*Table).hasEvidence) {
		return nil
	}
	for _, t := range r.Tables {
		if events := t.filterEvents(StillBroken); events != nil && t.SharedCount == 0 {
			return fmt.Errorf("nothing was compared: no shader has valid metrics on both sides; %s %s", format.SanitizeText(events[0].String()), events[0].Describe())
		}
	}
	return errors.New("nothing was compared: the two sides have no comparable metric of any shader in common")
}

// ChangedWorkloadCount counts the shared shaders whose workload changed.
func (t *Table) ChangedWorkloadCount() int { return t.changedWorkloadCount }

// HasModelChanged reports whether the two sides used different timing models.
func (t *Table) HasModelChanged() bool {
	return t.Base.TimingModel != "" && t.Head.TimingModel != "" && t.Base.TimingModel != t.Head.TimingModel
}
