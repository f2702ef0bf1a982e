// Command accuracy compares the timing model with times measured on GPUs, and prints a Markdown table.
// SHADERBENCH_HARDWARE_DATA names the directory of the measurements, which docs/timing.md lists.
// Arguments name a file, a toolchain or a GPU, and a row must match all of them.
package main

import (
	"cmp"
	"context"
	"encoding/csv"
	"errors"
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/config"
	"github.com/shaderbench/shaderbench/bench/measure"
)

// record is one row of a file of measurements, by column.
type record map[string]string

func (r record) parseFloat(column string) float64 {
	value, err := strconv.ParseFloat(r[column], 64)
	if err != nil {
		return math.NaN()
	}
	return value
}

func (r record) parseInt(column string) int { return int(r.parseFloat(column)) }

// microbenchmark is a workload that repeats one measurement.
type microbenchmark struct {
	label, script string
	measuredValue float64
	// baselineScript, if set, is a shorter run whose time is subtracted, to leave the steady state.
	baselineScript string
	// convertTime converts the modelled time to the unit of the measurement.
	convertTime func(cycles, microseconds float64) float64
}

type suite struct {
	name, gpu, target, toolchain string
	// isRelative is set if the measurements are from another GPU, so that only their order counts.
	isRelative      bool
	buildBenchmarks func(record) []microbenchmark
}

func main() {
	rowStep := flag.Int("step", 1, "use every `N`th row of each file")
	isVerbose := flag.Bool("v", false, "print every measurement")
	configPath := flag.String("config", "", "a configuration `FILE` with a [toolchain.radv] section, which adds the row for RADV")
	flag.Parse()
	if err := runSuites(*configPath, max(*rowStep, 1), *isVerbose, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "accuracy:", err)
		os.Exit(1)
	}
}

func runSuites(configPath string, rowStep int, isVerbose bool, names []string) (err error) {
	cfg := config.NewDefault()
	if configPath != "" {
		if cfg, err = config.Load(configPath); err != nil {
			return err
		}
	}
	dataDirectory := os.Getenv("SHADERBENCH_HARDWARE_DATA")
	if dataDirectory == "" {
		return errors.New("SHADERBENCH_HARDWARE_DATA must name the directory of the measurements")
	}
	scriptDirectory, err := os.MkdirTemp("", "accuracy")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scriptDirectory)
	fmt.Println("| Measurements | GPU | Compiler | Points | Median error | Rank correlation |\n|---|---|---|--:|--:|--:|")
	for _, s := range suites {
		isExcluded := slices.ContainsFunc(names, func(name string) bool { return name != s.name && name != s.toolchain && name != s.gpu })
		if isExcluded || s.toolchain == "radv" && configPath == "" {
			continue
		}
		records, err := readRecords(filepath.Join(dataDirectory, s.name+".csv"))
		if err != nil {
			return err
		}
		var measured, predicted, relativeErrors []float64
		for i := 0; i < len(records); i += rowStep {
			records[i]["gpu"] = s.gpu // a file may have a column for each GPU
			for _, t := range s.buildBenchmarks(records[i]) {
				value, err := s.predictMeasurement(cfg, t, scriptDirectory)
				if err != nil {
					return fmt.Errorf("%s, %s: %w", s.name, t.label, err)
				}
				measured, predicted, relativeErrors = append(measured, t.measuredValue), append(predicted, value), append(relativeErrors, math.Abs(value/t.measuredValue-1))
				if isVerbose {
					fmt.Printf("%s: measured %.4g, modelled %.4g\n", t.label, t.measuredValue, value)
				}
			}
		}
		medianError := "-"
		if !s.isRelative {
			medianError = fmt.Sprintf("%.1f%%", 100*computeMedian(relativeErrors))
		}
		fmt.Printf("| %s | `%s` | `%s` | %d | %s | %.2f |\n", s.name, s.gpu, s.toolchain, len(measured), medianError, computeRankCorrelation(measured, predicted))
	}
	return nil
}

func readRecords(path string) (records []record, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	rows, err := csv.NewReader(file).ReadAll()
	if err != nil || len(rows) < 2 {
		return nil, errors.Join(fmt.Errorf("%s: expected a header and rows", path), err)
	}
	for _, row := range rows[1:] {
		r := record{}
		for i, column := range rows[0] {
			r[column] = row[i]
		}
		records = append(records, r)
	}
	return records, nil
}

func (s suite) predictMeasurement(cfg *config.Config, t microbenchmark, directory string) (float64, error) {
	cycles, microseconds, err := s.measureScript(cfg, t.script, directory)
	if err != nil || t.baselineScript == "" {
		return t.convertTime(cycles, microseconds), err
	}
	baseCycles, baseMicroseconds, err := s.measureScript(cfg, t.baselineScript, directory)
	return t.convertTime(cycles-baseCycles, microseconds-baseMicroseconds), err
}

func (s suite) measureScript(cfg *config.Config, script, directory string) (cycles, microseconds float64, err error) {
	const name = "twin.amber"
	if err := os.WriteFile(filepath.Join(directory, name), []byte(script), 0o600); err != nil {
		return 0, 0, err
	}
	set, err := measure.Run(context.Background(), cfg, measure.Request{Dir: directory, Paths: []string{name}, GPU: s.gpu, Toolchain: s.toolchain, Targets: []string{s.target}})
	if err != nil {
		return 0, 0, err
	}
	table := set.Tables[0]
	if row := table.Rows[0]; row.Bottleneck == "" || !row.Status.HasValidMetrics() {
		return 0, 0, fmt.Errorf("%s: %s", row.Status, row.Reason)
	}
	return table.ComputeTotal(bench.Cycles), table.ComputeTotal(bench.GPUMicroseconds), nil
}

func computeMedian(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[len(sorted)/2] + sorted[(len(sorted)-1)/2]) / 2
}

// computeRankCorrelation returns Spearman's coefficient. Equal values share their mean rank.
func computeRankCorrelation(a, b []float64) float64 {
	computeCenteredRank := func(values []float64, value float64) (rank float64) {
		for _, other := range values {
			rank += float64(cmp.Compare(value, other))
		}
		return rank
	}
	var covariance, varianceA, varianceB float64
	for i := range a {
		x, y := computeCenteredRank(a, a[i]), computeCenteredRank(b, b[i])
		covariance, varianceA, varianceB = covariance+x*y, varianceA+x*x, varianceB+y*y
	}
	return covariance / math.Sqrt(varianceA*varianceB)
}
