package compare

import (
	"fmt"
	"slices"

	"github.com/shaderbench/shaderbench/bench"
)

// TableSummaryVersion must rise whenever the same results would get another TableSummary, so that stored ones are ignored.
const TableSummaryVersion = 2

// TableSummary is all that a report says of a table without naming a shader. It can be stored as JSON.
type TableSummary struct {
	Title                  string
	BaseConfig, HeadConfig bench.Config
	Verdict                bench.Verdict
	OutcomeCounts          OutcomeCounts `json:"Tally"`
	Outcomes               PackedOutcomes
	IsAccepted             bool
	// Metrics list no changes.
	Metrics  []*MetricSummary
	Warnings []string
	// UnusedRuleWarnings has a warning for each budget or threshold that checks nothing in this table.
	UnusedRuleWarnings []string `json:"Idle"`
}

// Summarize summarises the table.
func (t *Table) Summarize() TableSummary {
	o := TableSummary{
		Title: t.FormatTitle(), BaseConfig: t.BaseConfig, HeadConfig: t.HeadConfig, Verdict: t.Verdict, IsAccepted: t.IsAccepted, Outcomes: t.packOutcomes(),
		Warnings: t.collectWarnings(), UnusedRuleWarnings: t.findUnusedRules(),
	}
	o.OutcomeCounts = countOutcomes(o.Outcomes)
	for _, glob := range t.acceptGlobs {
		if !t.headRows.hasShader(glob) && !t.baseRows.hasShader(glob) {
			o.UnusedRuleWarnings = append(o.UnusedRuleWarnings, fmt.Sprintf("Shaderbench-Accept: %s matches none of these shaders", glob))
		}
	}
	for _, s := range t.Metrics {
		summary := *s
		summary.Changes, summary.ranking = nil, nil
		o.Metrics = append(o.Metrics, &summary)
	}
	return o
}

// FindMetric returns the summary of the named metric, or nil.
func (o *TableSummary) FindMetric(name string) *MetricSummary { return findMetric(o.Metrics, name) }

func findMetric(summaries []*MetricSummary, name string) *MetricSummary {
	if index := slices.IndexFunc(summaries, func(s *MetricSummary) bool { return s.Name == name }); index >= 0 {
		return summaries[index]
	}
	return nil
}

// JoinSummaries returns the verdict, headline and warnings of table summaries, as a report without tables.
func JoinSummaries(summaries []TableSummary) *Report {
	r := &Report{Verdict: bench.Unchanged}
	for _, o := range summaries {
		r.addSummary(o)
	}
	r.warnAboutUnusedRules()
	r.mergeOutcomes()
	return r
}

func (r *Report) addSummary(o TableSummary) {
	r.TableSummaries, r.Verdict, r.Warnings = append(r.TableSummaries, o), r.Verdict.Combine(o.Verdict), append(r.Warnings, o.Warnings...)
}

// warnAboutUnusedRules names the rules that check nothing in any table, since a mistyped one would look satisfied.
func (r *Report) warnAboutUnusedRules() {
	if len(r.TableSummaries) == 0 {
		return
	}
	for _, warning := range r.TableSummaries[0].UnusedRuleWarnings {
		if !slices.ContainsFunc(r.TableSummaries, func(o TableSummary) bool { return !slices.Contains(o.UnusedRuleWarnings, warning) }) {
			r.Warnings = append(r.Warnings, warning)
		}
	}
}

func (r *Report) addWarning(format string, args ...any) {
	r.Warnings = append(r.Warnings, fmt.Sprintf(format, args...))
}

// massFailureFraction is the fraction of a corpus whose absence from the totals deserves a warning.
const massFailureFraction = 0.1

func (t *Table) collectWarnings() (warnings []string) {
	warn := func(format string, args ...any) { warnings = append(warnings, fmt.Sprintf(format, args...)) }
	title := t.FormatTitle()
	missing := 0
	for _, e := range t.Events {
		if e.IsRegression && e.Kind != LostCycles && e.Pair.Base != noRow {
			missing++
		}
	}
	if rowCount := t.baseRows.countRows(); float64(missing) > massFailureFraction*float64(rowCount) {
		warn("%s: %d of %d shaders broke or were lost; the totals cover only the other %d", title, missing, rowCount, t.SharedCount)
	}
	if t.HasModelChanged() {
		warn("%s: the timing model changed from %s to %s, so cycles are not compared", title, t.Base.TimingModel, t.Head.TimingModel)
	}
	if t.uncheckedCount > 0 {
		warn("%s: %s ran and passed in the base but went unchecked in the head", title, formatCount(t.uncheckedCount, "shader"))
	}
	if t.changedWorkloadCount > 0 {
		warn("%s: the workload of %s changed, so dynamic metrics are not compared there", title, formatCount(t.changedWorkloadCount, "shader"))
	}
	if t.slowerOnNewWorkloadCount > 0 {
		warn("%s: the workload of %s changed with the source, and the rise in cycles may come from either", title, formatCount(t.slowerOnNewWorkloadCount, "shader"))
	}
	for _, c := range t.Base.Columns {
		if t.SharedCount > 0 && t.Head.FindColumn(c.Name) == nil && (!c.IsDynamic || t.CountEvents(LostCycles) == 0) {
			warn("%s: %s is only in the base", title, c.Name)
		}
	}
	for _, c := range t.Head.Columns {
		if !c.IsNoisy && len(c.Samples)+countSampledRows(t.Base.FindColumn(c.Name)) > 0 {
			warn("%s: %s should be exact but differs between repeats; its median is compared", title, c.Name)
		}
	}
	return warnings
}

func countSampledRows(c *bench.Column) int {
	if c == nil {
		return 0
	}
	return len(c.Samples)
}
