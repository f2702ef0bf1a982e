// Package oracle decides whether machine code is ok, static or wrong. It compares the buffers that the code
// writes with a workload's expectations and with the reference interpreter's results.
package oracle

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/corpus"
	"github.com/shaderbench/shaderbench/bench/sim/reference"
	"github.com/shaderbench/shaderbench/bench/workload"
	"github.com/shaderbench/shaderbench/bench/workload/inputgen"
	"github.com/shaderbench/shaderbench/compiler"
	"github.com/shaderbench/shaderbench/compiler/ir"
)

// Oracle validates candidates for the shaders of one workload. It caches the reference's results,
// which most targets and variants share. It is not safe for concurrent use.
type Oracle struct {
	// MaxStepCount limits each shader's instructions on the reference interpreter, counted in waves of sim.MaxLanes lanes.
	MaxStepCount int
	// ConfigureInputs, if set, applies the user's settings before a bare shader's inputs are generated.
	ConfigureInputs func(*inputgen.Generator) error
	RunStore        RunStore

	frontEnd *compiler.Compiler
	// workload is nil until a bare shader's inputs have been generated.
	workload           *workload.Workload
	hasGeneratedInputs bool
	generator          *inputgen.Generator
	// reportedTrial ran workload, and otherTrials are kept for comparisons with other versions of the shader.
	reportedTrial *inputTrial
	otherTrials   []*inputTrial
	// fullWorkload is set if workload samples its oversize dispatches. canAbortOversizeDispatch is set while they are looked for.
	fullWorkload             *workload.Workload
	canAbortOversizeDispatch bool
	// smallerLaunchOracle has the same generated inputs for fewer invocations. It is nil until needed.
	smallerLaunchOracle *Oracle
	// Every list of programs, widths or functions is parallel to shaders.
	shaders  []*corpus.Shader
	programs []*workload.Program

	irCache     map[irCacheKey]*ir.Func
	resultCache resultCache
	// lastInterpreters are those of the last run in maxWaveWidthMode, whose decoded code the next one reuses.
	lastInterpreters []*reference.Interpreter
}

// New returns an oracle for the shaders that w runs. If w is nil, shaders holds one bare shader or a recorded pipeline's
// stages, and the oracle generates their inputs. frontEnd translates SPIR-V for the reference interpreter.
func New(frontEnd *compiler.Compiler, w *workload.Workload, shaders []*corpus.Shader) *Oracle {
	o := &Oracle{MaxStepCount: workloadStepLimit, frontEnd: frontEnd, workload: w, shaders: shaders, irCache: map[irCacheKey]*ir.Func{}}
	if w == nil {
		o.MaxStepCount, o.hasGeneratedInputs = generatedInputStepLimit, true
	}
	for _, shader := range shaders {
		program := shader.Program
		if w == nil {
			program = &workload.Program{Stage: shader.Stage}
		}
		o.programs = append(o.programs, program)
	}
	return o
}

// Workload returns the given or generated workload. For a bare shader it is nil until Validate has generated one.
func (o *Oracle) Workload() *workload.Workload { return o.workload }

// Programs returns the workload's program for each shader.
func (o *Oracle) Programs() []*workload.Program { return o.programs }

// Candidate is the machine code of all of an oracle's shaders, for one target and variant.
type Candidate struct {
	// WaveWidths holds each shader's wave size.
	WaveWidths []int
	// IsExternal is set for code from a driver or LLVM, which is checked only to Vulkan's precision.
	IsExternal bool
	// StaticReason, if not empty, says why the code cannot be simulated.
	StaticReason string
	// Run executes a workload on the code. The run that counts is that of Oracle.Workload. interfaces holds each
	// shader's reflection data, or nil for a kernel. maxSteps limits each shader's instructions.
	Run func(ctx context.Context, w *workload.Workload, interfaces []*ir.Interface, maxSteps uint64) (*workload.Result, error)
	// CaptureRelaxation returns a shader's IR before and after the one pass that may change floating-point
	// results. It is not called for external code.
	CaptureRelaxation func(*corpus.Shader) (before, after *ir.Func, err error)
}

// ValidationResult is the result of validating a candidate.
type ValidationResult struct {
	Status bench.Status
	Reason string
	// FaultingProgram is the program whose code faulted, or nil.
	FaultingProgram *workload.Program
	// HasValidRun is set if the code ran to completion and was not found wrong, so that its dynamic metrics count.
	HasValidRun bool
}

func newStaticResult(reason error) ValidationResult {
	return ValidationResult{Status: bench.Static, Reason: reason.Error()}
}
func newMismatchResult(reason error) ValidationResult {
	return ValidationResult{Status: bench.Wrong, Reason: reason.Error()}
}

// Validate runs a candidate and decides whether it computes what the shaders specify.
func (o *Oracle) Validate(ctx context.Context, candidate Candidate) ValidationResult {
	v := &validation{Oracle: o, Candidate: candidate, ctx: ctx}
	if o.shaders[0].Language != "" {
		return v.validateKernels()
	}
	if size := o.findUnsupportedSubgroupSize(slices.Max(candidate.WaveWidths)); size != 0 {
		return ValidationResult{Status: bench.Unsupported, Reason: fmt.Sprintf("subgroups of %d", size)}
	}
	wideFuncs, wideErr := o.translateShaders(slices.Repeat([]int{maxWaveWidth}, len(o.shaders)))
	funcs, err := o.translateShaders(candidate.WaveWidths)
	if err = cmp.Or(err, wideErr); err != nil {
		return ValidationResult{Status: bench.Static, Reason: cmp.Or(candidate.StaticReason, "no reference: "+err.Error())}
	}
	if o.workload == nil {
		if err := o.generateInputs(ctx, wideFuncs); err != nil {
			return ValidationResult{Status: bench.Failed, Reason: err.Error()}
		}
	}
	v.unoptimizedIR = funcs
	if !slices.ContainsFunc(funcs, dependsOnWaveSize) && hashFuncs(funcs) == hashFuncs(wideFuncs) {
		// All targets can share one run of the reference.
		v.preferredMode = maxWaveWidthMode
	}
	return v.validateAgainstReference()
}

// findUnsupportedSubgroupSize returns the first required subgroup size that differs from width, or 0.
func (o *Oracle) findUnsupportedSubgroupSize(width int) int {
	if o.workload == nil {
		return 0
	}
	for _, command := range o.workload.Commands {
		if p := workload.FindPipeline(command); p != nil && p.SubgroupSize != 0 && p.SubgroupSize != width {
			return p.SubgroupSize
		}
	}
	return 0
}
