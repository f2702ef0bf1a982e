package bench

import (
	"slices"
	"strings"

	"github.com/shaderbench/shaderbench/internal/lazyregexp"
)

// externalMetricDirections lists the statistics of other tools for which lower is not better. It covers Mesa's
// src/util/shader_stats.xml, under both the name and the display name of each statistic.
var externalMetricDirections = map[string]Direction{
	"threads": HigherIsBetter, "thread-count": HigherIsBetter,
	"waves": HigherIsBetter, "maxwaves": HigherIsBetter, "max-waves": HigherIsBetter, "max-waves-per-core": HigherIsBetter,
	"subgroups-per-simd": HigherIsBetter, "vopd": HigherIsBetter, "max-dispatch-width": HigherIsBetter,
	"vmem-score": HigherIsBetter, "smem-score": HigherIsBetter,
	"subgroup-size": Neutral, "dispatch-width": Neutral, "max-polygons": Neutral, "promoted-constants": Neutral, "inlineuniforms": Neutral,
}

var (
	// ratePattern matches the name of an amount of work for each unit of time, or of a similar figure of merit.
	ratePattern = lazyregexp.New(`(/-?|(^|-)per-)([mnuµ]?s|sec|second|min|minute|h|hour|cycle|clock|clk)(-|$)|` +
		`(^|-)(throughput|bandwidth|speedup|occupancy|fps|ipc|mips|iops|qps|[kmgt]?flops|[kmgt]bps|(frame|fill|hit)-?rate|hit-ratio)(-|$)`)
	// costPattern matches the words that make a rate a cost, as in "inverse throughput" or "misses/s".
	costPattern = lazyregexp.New(`(^|-)(inverse|inv|reciprocal|errors?|failures?|faults?|miss(es)?|stalls?|allocs?)([-/]|$)`)
)

// inferDirection returns the direction of another tool's metric.
func inferDirection(name string) Direction {
	if direction, ok := externalMetricDirections[name]; ok {
		return direction
	} else if ratePattern.MatchString(name) && !costPattern.MatchString(name) {
		return HigherIsBetter
	}
	return LowerIsBetter
}

var identifierWords = []string{
	"id", "uid", "pid", "uuid", "guid", "checksum", "crc", "crc32", "crc64", "md5", "sha", "sha1", "sha256", "digest", "fingerprint",
	"seed", "timestamp", "version", "revision",
}

// IsIdentifierName reports whether a normalized name is that of a hash or another identifier, which is not a metric.
func IsIdentifierName(name string) bool {
	if strings.Contains(name, "/") || strings.Contains(name, "-per-") {
		return false
	}
	lastWord := name[strings.LastIndexByte(name, '-')+1:]
	return strings.HasSuffix(lastWord, "hash") || slices.Contains(identifierWords, lastWord)
}

// IsInteger reports whether the metric is known to count whole things. Some drivers estimate fractions of cycles.
func (m Metric) IsInteger() bool {
	return slices.Contains([]string{"bytes", "instructions", "loops", "registers", "spills", "fills"}, m.Unit)
}

// ApplyDirections overrides the direction of the named metrics.
func (s *Set) ApplyDirections(directions map[string]Direction) {
	for _, t := range s.Tables {
		for _, c := range t.Columns {
			if direction, ok := directions[c.Name]; ok {
				c.Direction = direction
			}
		}
	}
}
