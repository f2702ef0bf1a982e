package explain

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/format"
)

// Report explains one result. Its JSON form is the output of the explain command.
type Report struct {
	bench.Config
	bench.Row
	Cycles          float64 `json:"cycles,omitempty"`
	GPUMicroseconds float64 `json:"gpuMicroseconds,omitempty"`
	RegisterCount   float64 `json:"registers,omitempty"`
	CoveragePercent float64 `json:"coverage,omitempty"`
	// The remaining fields are nil if the code did not run, and Inputs also if a workload file ran it.
	Inputs *bench.InputDescription `json:"inputs,omitempty"`
	*Summary
	*Findings
}

// Summary is the part of bench.Explanation that refers to no instruction.
type Summary struct {
	GPU       string                  `json:"gpu"`
	Resources []bench.ResourceTime    `json:"resources"`
	Caches    []bench.CacheStatistics `json:"caches"`
	Occupancy bench.OccupancyLimit    `json:"occupancy"`
}

// NewReport explains a result that was measured with its detail. limit is as for ListFindings.
func NewReport(r bench.Result, limit int) Report {
	report := Report{Config: r.Config, Row: r.Row, Cycles: r.Values[bench.Cycles], GPUMicroseconds: r.Values[bench.GPUMicroseconds], RegisterCount: r.Values[bench.Registers]}
	if r.Detail != nil && r.Detail.Explanation != nil {
		e := r.Detail.Explanation
		report.CoveragePercent, report.Inputs = r.Values[bench.Coverage], limitBranches(r.Detail.Inputs, limit)
		report.Summary, report.Findings = &Summary{e.GPU, e.Resources, e.Caches, e.Occupancy}, new(ListFindings(r.Detail, limit))
	}
	return report
}

func formatNumber(value float64) string { return strconv.FormatFloat(roundToTenth(value), 'f', -1, 64) }

// WriteText writes the report for a terminal.
func (r *Report) WriteText(out io.Writer) error {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "%s on %s: %s\n", format.SanitizeText(r.Key.String()), format.SanitizeText(fmt.Sprint(r.Config)), r.Status)
	if r.Reason != "" {
		fmt.Fprintln(w, format.SanitizeText(r.Reason))
	}
	if r.Summary == nil {
		return w.Flush()
	}
	fmt.Fprintf(w, "%s cycles on one compute unit, %s µs on the whole %s\n", format.FormatExact(r.Cycles), format.FormatRounded(r.GPUMicroseconds), r.GPU)
	if r.IsSampled {
		fmt.Fprintln(w, "estimated from a sample of the workgroups")
	}
	if r.HasGeneratedInputs {
		fmt.Fprintln(w, "on generated inputs")
	}
	fmt.Fprintf(w, "bottleneck: %s\n\nresource\tbound\tbusy\thits\n", r.Bottleneck)
	r.writeResources(w)
	fmt.Fprintf(w, "\noccupancy: %s\n", DescribeOccupancy(r.Occupancy))
	if peak := r.MostLiveRegisters; peak != nil {
		fmt.Fprintf(w, "most live registers: %d at %s\n", peak.Count, format.SanitizeText(strings.TrimSpace(peak.String()+"  "+truncateSource(peak.Source))))
	}
	writeSection(w, "costliest lines", r.CostliestLines, func(c LineCost) (Location, string) { return c.Location, formatNumber(c.Percent) + "%" })
	writeSection(w, "divergent branches", r.DivergentBranches, func(b DivergentBranch) (Location, string) {
		return b.Location, fmt.Sprintf("%d times, %s%% of executions", b.DivergentCount, formatNumber(b.Percent))
	})
	describeAccess := func(a AccessFinding) (Location, string) {
		return a.Location, fmt.Sprintf("%s: %s %s, at best %s", a.Kind, formatNumber(a.Cost), a.Unit, formatNumber(a.MinCost))
	}
	writeSection(w, "bank conflicts", r.BankConflicts, describeAccess)
	writeSection(w, "uncoalesced accesses", r.UncoalescedAccesses, describeAccess)
	writeSection(w, "contended atomics", r.ContendedAtomics, describeAccess)
	writeSection(w, "slow samples", r.SlowSamples, describeAccess)
	if r.Inputs != nil {
		writeInputs(w, r.Inputs, r.CoveragePercent)
	}
	return w.Flush()
}

func (r *Report) writeResources(w io.Writer) {
	hits := map[bench.Resource]string{}
	for _, c := range r.Caches {
		hits[c.Cache] = fmt.Sprintf("\t%.0f%%", c.HitPercent)
	}
	for _, t := range r.Resources {
		busy := fmt.Sprintf("%.0f%%", t.BusyPercent)
		if t.Resource == bench.ExposedLatency {
			busy = "-"
		}
		fmt.Fprintf(w, "%s\t%.0f%%\t%s%s\n", t.Resource, t.BoundPercent, busy, cmp.Or(hits[t.Resource], "\t-"))
	}
	if rate, isUsed := hits[bench.InstructionCache]; isUsed {
		fmt.Fprintf(w, "%s\t-\t-%s\n", bench.InstructionCache, rate)
	}
}

// DescribeOccupancy says what limits the occupancy, and what would raise it.
func DescribeOccupancy(o bench.OccupancyLimit) string {
	text := fmt.Sprintf("%s of %d waves for each SIMD", format.FormatRounded(o.WavesPerSIMD), o.MaxWavesPerSIMD)
	if o.Limiter != "" {
		text += ", limited by " + o.Limiter
	}
	var reductions []string
	if o.ExcessRegisterCount > 0 {
		reductions = append(reductions, fmt.Sprintf("%d fewer registers", o.ExcessRegisterCount))
	}
	if o.ExcessSharedBytes > 0 {
		reductions = append(reductions, fmt.Sprintf("%d fewer bytes", o.ExcessSharedBytes))
	}
	if reductions != nil {
		text += fmt.Sprintf("; %s would allow %s", strings.Join(reductions, " and "), format.FormatRounded(o.NextWavesPerSIMD))
	}
	return text
}

func truncateSource(source string) string {
	const maxRuneCount = 70
	if runes := []rune(source); len(runes) > maxRuneCount {
		return string(runes[:maxRuneCount-1]) + "…"
	}
	return source
}

func writeSection[T any](w io.Writer, title string, entries []T, describe func(T) (Location, string)) {
	if len(entries) > 0 {
		fmt.Fprintf(w, "\n%s\n", title)
	}
	for _, entry := range entries {
		location, text := describe(entry)
		fmt.Fprintf(w, "  %s\t%s\t%s\n", text, format.SanitizeText(location.String()), format.SanitizeText(truncateSource(location.Source)))
	}
}
