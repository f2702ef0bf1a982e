package bench

import (
	"strconv"
	"strings"

	"github.com/shaderbench/shaderbench/internal/lazyregexp"
)

// Earlier releases gave two statistics of the drivers these names, in the drivers' own units.
const (
	maxWavesAlias    = "max-waves"
	scratchSizeAlias = "scratch-memory-size"
)

// MetricAlias is another name for a metric in the results of one table.
type MetricAlias struct {
	Name, OtherName string
	// Scale is the value under OtherName divided by that under Name.
	Scale float64
}

var (
	driverTargetPattern = lazyregexp.New(`-(w|simd)(\d+)$`)
	// gcnFamilyPattern matches the AMD GPUs that have only waves of 64 lanes.
	gcnFamilyPattern = lazyregexp.New(`^(tahiti|pitcairn|verde|oland|hainan|bonaire|kaveri|kabini|hawaii|tonga|iceland|carrizo|fiji|stoney|polaris|vega|raven|renoir|mi\d|gfx9)`)
)

// FindMetricAlias returns the other name of the metric that was renamed for the table's driver, as seen from the name
// that the table has a column for. It reports false if there is none.
func (t *Table) FindMetricAlias() (MetricAlias, bool) {
	match := driverTargetPattern.FindStringSubmatch(t.Target)
	if match == nil || !strings.HasPrefix(t.ToolchainVersion, "Mesa") {
		return MetricAlias{}, false
	}
	waveSize, _ := strconv.ParseFloat(match[2], 64) // The pattern has matched digits.
	// ANV counts the scratch memory of a thread. RADV counts a wave of 64 lanes twice on GPUs that have waves of 32.
	alias := MetricAlias{ScratchBytes, scratchSizeAlias, waveSize}
	if match[1] == "w" {
		if alias = (MetricAlias{Occupancy, maxWavesAlias, waveSize / 32}); gcnFamilyPattern.MatchString(t.Target) {
			alias.Scale = 1
		}
	}
	hasName, hasOtherName := t.FindColumn(alias.Name) != nil, t.FindColumn(alias.OtherName) != nil
	if hasOtherName {
		alias = MetricAlias{alias.OtherName, alias.Name, 1 / alias.Scale}
	}
	return alias, hasName != hasOtherName && waveSize > 0
}

// CanonicalizeMetricName returns the present name of a metric that drivers' results once had under another.
func CanonicalizeMetricName(name string) string {
	switch name {
	case maxWavesAlias:
		return Occupancy
	case scratchSizeAlias:
		return ScratchBytes
	}
	return name
}
