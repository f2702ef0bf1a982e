package compare

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"golang.org/x/perf/benchmath"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/format"
)

// minIntervalSampleSize is the fewest changed shaders for which Mesa's commit messages give an interval.
const minIntervalSampleSize = 4

// writeMesaParagraph writes a metric in the form that Mesa's commit messages quote.
func (s *MetricSummary) writeMesaParagraph(w io.Writer) {
	fmt.Fprintf(w, "\ntotal %s in shared programs: %s\n%s in affected programs: %s\nhelped: %d\nHURT: %d\n",
		s.Name, formatMesaChange(s.Total), s.Name, formatMesaChange(s.AffectedTotal), s.HelpedCount, s.HurtCount)
	if s.HelpedCount+s.HurtCount < minIntervalSampleSize {
		return
	}
	helped, hurt := make([]Delta, 0, s.HelpedCount+1), make([]Delta, 0, s.HurtCount+1)
	for m, i := &s.ranking.comparer, 0; i < len(s.changedPairs); i++ {
		if d, _ := m.lookupDelta(s.changedPairs[i]); m.isComparable(s.changedPairs[i]) {
			// Both lists get the change, and only one keeps it, since a branch would be mispredicted half the time.
			worse := d.scalePercentChange(m.regressionSign)
			helped, hurt = append(helped, d)[:len(helped)+boolToInt(worse < 0)], append(hurt, d)[:len(hurt)+boolToInt(worse > 0)]
		}
	}
	absolute, relative := computeDifferences(helped, hurt)
	// A mean needs no sorted sample.
	byValue := benchmath.AssumeNormal.Summary(&benchmath.Sample{Values: absolute}, confidenceLevel)
	byPercent := benchmath.AssumeNormal.Summary(&benchmath.Sample{Values: relative}, confidenceLevel)
	writeDistribution(w, "helped stats (%s)", absolute[:len(helped)], relative[:len(helped)])
	writeDistribution(w, "HURT stats (%s)  ", absolute[len(helped):], relative[len(helped):])
	fmt.Fprintf(w, "95%% mean confidence interval for %s value: %.2f %.2f\n", s.Name, byValue.Lo, byValue.Hi)
	fmt.Fprintf(w, "95%% mean confidence interval for %s %%-change: %.2f%% %.2f%%\n", s.Name, byPercent.Lo, byPercent.Hi)
	rose, fell := byValue.Lo > 0 && byPercent.Lo > 0, byValue.Hi < 0 && byPercent.Hi < 0
	title := []rune(s.Name)
	subject := strings.ToUpper(string(title[0])) + string(title[1:])
	switch {
	case !rose && !fell:
		fmt.Fprintln(w, "Inconclusive result (the intervals include 0 or disagree).")
	case rose == (s.Direction == bench.HigherIsBetter):
		fmt.Fprintf(w, "%s are helped.\n", subject)
	default:
		fmt.Fprintf(w, "%s are HURT.\n", subject)
	}
}

// computeDifferences returns the signed changes and the same in percent, which is zero for a change from zero.
func computeDifferences(helped, hurt []Delta) (absolute, relative []float64) {
	absolute, relative = make([]float64, 0, len(helped)+len(hurt)), make([]float64, 0, len(helped)+len(hurt))
	for _, changes := range [...][]Delta{helped, hurt} {
		for _, c := range changes {
			percent := c.ComputePercentChange()
			if math.IsInf(percent, 0) {
				percent = 0
			}
			absolute, relative = append(absolute, c.Head-c.Base), append(relative, percent)
		}
	}
	return absolute, relative
}

// writeDistribution replaces each value of absolute and relative with its magnitude.
func writeDistribution(w io.Writer, label string, absolute, relative []float64) {
	if len(absolute) == 0 {
		return
	}
	line := func(kind string, values []float64, formatNumber func(float64) string) {
		sum := 0.0
		for i, v := range values {
			values[i] = math.Abs(v)
			sum += values[i]
		}
		fmt.Fprintf(w, label+" min: %s max: %s x̄: %s x̃: %s\n", kind,
			formatNumber(slices.Min(values)), formatNumber(slices.Max(values)), formatNumber(sum/float64(len(values))), formatNumber(bench.ComputeMedian(values)))
	}
	line("abs", absolute, format.FormatRounded)
	line("rel", relative, formatMesaPercent)
}

func formatMesaChange(d Delta) string {
	text := format.FormatRounded(d.Base) + " -> " + format.FormatRounded(d.Head)
	if d.Base != 0 && d.Head != 0 {
		text += " (" + formatMesaPercent(d.ComputePercentChange()) + ")"
	}
	return text
}

func formatMesaPercent(percent float64) string {
	if percent != 0 && math.Abs(percent) < 0.01 {
		return "<.01%"
	}
	return fmt.Sprintf("%.2f%%", percent)
}
