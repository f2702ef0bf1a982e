package bench

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// Direction says which way a metric improves.
type Direction string

// The directions. A Neutral metric is reported but never helps, hurts or fails a gate.
const (
	LowerIsBetter  Direction = "lower"
	HigherIsBetter Direction = "higher"
	Neutral        Direction = "neither"
)

// Metric describes one value of a result.
type Metric struct {
	// Name is the column's name in every format: lower case, with hyphens between words.
	Name      string    `json:"name"`
	Unit      string    `json:"unit,omitempty"`
	Direction Direction `json:"better"`
	// IsNoisy marks a value that differs between repeats, so that comparing it takes statistics.
	IsNoisy bool `json:"noisy,omitempty"`
	// IsDynamic marks a value that comes from running the code and so depends on the workload.
	IsDynamic bool `json:"dynamic,omitempty"`
	// IsModelDependent marks a value that also depends on the timing model.
	IsModelDependent bool `json:"modelled,omitempty"`
}

// Names of the metrics that shaderbench measures itself.
const (
	CodeBytes            = "code-bytes"
	Instructions         = "instructions"
	Branches             = "branches"
	Cycles               = "cycles"
	Loops                = "loops"
	ExecutedInstructions = "executed-instructions"
	CompileNS            = "compile-ns"
	SimulateNS           = "simulate-ns"
	Registers            = "registers"
	ScalarRegisters      = "scalar-registers"
	Spills               = "spills"
	Fills                = "fills"
	ScratchBytes         = "scratch-bytes"
	SharedBytes          = "shared-bytes"
	Occupancy            = "occupancy"
	TakenBranches        = "taken-branches"
	ActiveLanes          = "active-lanes"
	Coverage             = "coverage"
	GPUMicroseconds      = "gpu-microseconds"
)

// PercentUnit is the unit of fractions. Reports average such metrics instead of adding them up.
const PercentUnit = "%"

// builtinMetrics is the one table of our metrics, in the order of every report's columns.
var builtinMetrics = []Metric{
	{Name: CodeBytes, Unit: "bytes", Direction: LowerIsBetter},
	{Name: Instructions, Unit: "instructions", Direction: LowerIsBetter},
	{Name: Branches, Unit: "instructions", Direction: LowerIsBetter},
	{Name: Cycles, Unit: "cycles", Direction: LowerIsBetter, IsDynamic: true, IsModelDependent: true},
	{Name: Loops, Unit: "loops", Direction: LowerIsBetter},
	{Name: ExecutedInstructions, Unit: "instructions", Direction: LowerIsBetter, IsDynamic: true},
	{Name: CompileNS, Unit: "ns", Direction: LowerIsBetter, IsNoisy: true},
	{Name: SimulateNS, Unit: "ns", Direction: LowerIsBetter, IsNoisy: true, IsDynamic: true},
	{Name: Registers, Unit: "registers", Direction: LowerIsBetter},
	{Name: ScalarRegisters, Unit: "registers", Direction: LowerIsBetter},
	{Name: Spills, Unit: "spills", Direction: LowerIsBetter},
	{Name: Fills, Unit: "fills", Direction: LowerIsBetter},
	{Name: ScratchBytes, Unit: "bytes", Direction: LowerIsBetter},
	{Name: SharedBytes, Unit: "bytes", Direction: LowerIsBetter},
	{Name: Occupancy, Unit: "waves", Direction: HigherIsBetter},
	{Name: TakenBranches, Unit: "instructions", Direction: LowerIsBetter, IsDynamic: true},
	{Name: ActiveLanes, Unit: PercentUnit, Direction: HigherIsBetter, IsDynamic: true},
	{Name: Coverage, Unit: PercentUnit, Direction: Neutral, IsDynamic: true},
	{Name: GPUMicroseconds, Unit: "microseconds", Direction: LowerIsBetter, IsDynamic: true, IsModelDependent: true},
}

// ListBuiltinMetrics returns the metrics that shaderbench measures itself.
func ListBuiltinMetrics() []Metric { return slices.Clone(builtinMetrics) }

// LookupMetric returns our metric of that name, or else a description of another tool's metric, inferred from its name.
func LookupMetric(name string) Metric {
	if i := findMetricIndex(name); i < len(builtinMetrics) {
		return builtinMetrics[i]
	}
	m := Metric{Name: name, Direction: inferDirection(name)}
	if strings.HasSuffix(name, "-ns") {
		m.Unit, m.IsNoisy = "ns", true
	}
	return m
}

// NormalizeMetricName turns a label such as "PSO duration (ns)" into a name such as "pso-duration-ns".
func NormalizeMetricName(label string) string {
	words := strings.FieldsFunc(strings.ToLower(label), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '/'
	})
	return strings.Join(words, "-")
}

// Validate reports a description that reports and the store could not use.
func (m Metric) Validate() error {
	if m.Name == "" || m.Name != NormalizeMetricName(m.Name) {
		return fmt.Errorf("metric name %q must be lower-case words joined by hyphens", m.Name)
	}
	if m.Direction != LowerIsBetter && m.Direction != HigherIsBetter && m.Direction != Neutral {
		return fmt.Errorf("metric %s: better is %q; expected lower, higher or neither", m.Name, m.Direction)
	}
	return nil
}

// CompareMetrics orders metrics for display: ours in the table's order, then the others by name.
func CompareMetrics(a, b Metric) int {
	if d := findMetricIndex(a.Name) - findMetricIndex(b.Name); d != 0 {
		return d
	}
	return strings.Compare(a.Name, b.Name)
}

func findMetricIndex(name string) int {
	for i := range builtinMetrics {
		if builtinMetrics[i].Name == name {
			return i
		}
	}
	return len(builtinMetrics)
}
