package toolchain_test

import (
	"fmt"
	"math"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/measure"
	"github.com/shaderbench/shaderbench/bench/toolchain/mesabin"
	isa "github.com/shaderbench/shaderbench/compiler/isa/amdgpu"
	"github.com/shaderbench/shaderbench/internal/testenv"
)

// documentedCorrelations repeats the table in docs/simulation.md, for documentedProgramCount generated programs.
var documentedCorrelations = map[string][]struct {
	estimateName                                string
	allProgramsCorrelation, loopFreeCorrelation float64
}{
	"radv": {{"latency", 0.74, 0.81}, {"inverse-throughput", 0.71, 0.70}, {"llvm-mca", 0.77, 0.77}},
	"anv":  {{"estimated-cycles", 0.64, 0.70}},
}

const documentedProgramCount, correlationTolerance = 600, 0.05

// With -v, this prints the rank correlations for docs/simulation.md.
func TestCyclesCorrelateWithStaticEstimates(t *testing.T) {
	if testing.Short() {
		t.Skip("it compiles hundreds of shaders with each driver")
	}
	paths := listComputePaths(t, documentedProgramCount)
	for _, d := range testDrivers {
		t.Run(d.name, func(t *testing.T) {
			plan := newPlan(t, newConfig(t, d.name, newPeerSettings(t, d.peerToolName)), measure.Request{Paths: paths, Targets: []string{d.target}, KeepDetail: true})
			if _, err := mesabin.FindLayout(plan.Toolchain.Version()); err != nil {
				t.Skip(err)
			}
			results := slices.DeleteFunc(runPlan(t, plan), func(r bench.Result) bool { return r.Status != bench.OK })
			loopFree := slices.DeleteFunc(slices.Clone(results), func(r bench.Result) bool { return r.Values[bench.Loops] > 0 })
			if d.name == "radv" {
				addMCAEstimates(t, results)
			}
			for _, documented := range documentedCorrelations[d.name] {
				expectCorrelation(t, results, documented.estimateName, documented.allProgramsCorrelation)
				expectCorrelation(t, loopFree, documented.estimateName, documented.loopFreeCorrelation)
			}
		})
	}
}

// expectCorrelation compares the simulated cycles for each wave with a static estimate.
func expectCorrelation(t *testing.T, results []bench.Result, estimate string, documented float64) {
	t.Helper()
	var simulated, estimated []float64
	for _, r := range results {
		simulated, estimated = append(simulated, r.Values[bench.Cycles]/float64(r.Detail.Profile[0].ExecutionCount)), append(estimated, r.Values[estimate])
	}
	rho := computeRankCorrelation(simulated, estimated)
	if t.Logf("%s: rank correlation %.2f over %d shaders", estimate, rho, len(results)); !(rho >= documented-correlationTolerance) {
		t.Errorf("%s: expected a rank correlation of at least %.2f", estimate, documented-correlationTolerance)
	}
}

var mcaCyclesPattern = regexp.MustCompile(`Total Cycles: +(\d+)`)

// mcaCrashPattern matches the loads into half a register, on which llvm-mca 22 corrupts its heap.
var mcaCrashPattern = regexp.MustCompile(`(?m)^buffer_load_\w+_d16.*\n`)

// addMCAEstimates has llvm-mca time one pass over each wave64 shader, with no branch taken.
func addMCAEstimates(t *testing.T, results []bench.Result) {
	var text strings.Builder
	for _, r := range results {
		text.WriteString("; LLVM-MCA-BEGIN\n")
		if err := isa.RDNA2.WalkInstructions(r.Detail.Code, func(_ int, in *isa.Inst) { fmt.Fprintln(&text, in.FormatText(64)) }); err != nil {
			t.Fatal(err)
		}
		text.WriteString("; LLVM-MCA-END\n")
	}
	mca := exec.Command(testenv.RequireProgram(t, "llvm-mca-22"), "-mtriple=amdgcn", "-mcpu=gfx1030", "-mattr=+wavefrontsize64",
		"-iterations=1", "-all-views=false", "-summary-view", "-skip-unsupported-instructions=parse-failure")
	mca.Stdin = strings.NewReader(mcaCrashPattern.ReplaceAllString(text.String(), ""))
	var log strings.Builder
	mca.Stderr = &log
	output, err := mca.Output()
	found := mcaCyclesPattern.FindAllSubmatch(output, -1)
	if err != nil || len(found) != len(results) {
		t.Fatalf("llvm-mca timed %d of %d shaders: %v\n%.1000s", len(found), len(results), err, &log)
	}
	for i, m := range found {
		results[i].Values["llvm-mca"], _ = strconv.ParseFloat(string(m[1]), 64)
	}
}

// computeRankCorrelation returns Spearman's coefficient, with ties given their mean rank.
func computeRankCorrelation(a, b []float64) float64 {
	computeCenteredRanks := func(values []float64) (ranks []float64) {
		sorted := slices.Sorted(slices.Values(values))
		for _, v := range values {
			first, _ := slices.BinarySearch(sorted, v)
			end, _ := slices.BinarySearch(sorted, math.Nextafter(v, math.Inf(1)))
			ranks = append(ranks, float64(first+end-len(values)))
		}
		return ranks
	}
	var ab, aa, bb float64
	rankB := computeCenteredRanks(b)
	for i, x := range computeCenteredRanks(a) {
		ab, aa, bb = ab+x*rankB[i], aa+x*x, bb+rankB[i]*rankB[i]
	}
	return ab / math.Sqrt(aa*bb)
}
