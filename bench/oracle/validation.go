package oracle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/sim"
	"github.com/shaderbench/shaderbench/bench/workload"
	"github.com/shaderbench/shaderbench/compiler/ir"
)

// Machine code counts as non-terminating after stepsPerReferenceStep for each of the reference's steps, plus baseMachineStepLimit.
const (
	stepsPerReferenceStep = 256
	baseMachineStepLimit  = 1_000_000
	maxMachineStepLimit   = 1_000_000_000
)

func computeMachineStepLimit(reference *runResult, waveWidth int) uint64 {
	return reference.laneStepCount/uint64(waveWidth)*stepsPerReferenceStep + baseMachineStepLimit
}

// validation is the state of one call of Validate.
type validation struct {
	*Oracle
	Candidate
	ctx context.Context
	// unoptimizedIR is the IR as translated, or nil for kernels. The other two are nil until needed.
	unoptimizedIR, irBeforeRelaxation, irAfterRelaxation []*ir.Func
	// preferredMode is the mode in which the reference runs first.
	preferredMode executionMode
}

func (v *validation) runCandidate(maxSteps uint64) (*workload.Result, error) {
	interfaces := make([]*ir.Interface, len(v.shaders))
	for i, f := range v.unoptimizedIR {
		interfaces[i] = f.Interface
	}
	return v.Run(v.ctx, v.workload, interfaces, maxSteps)
}

func (v *validation) validateAgainstReference() ValidationResult {
	expected := v.runFirstReference()
	switch kind := sim.ExtractFaultKind(expected.err); {
	case expected.err != nil && (kind == 0 || kind.IsMiscompile()):
		return ValidationResult{Status: bench.Failed, Reason: "reference: " + expected.err.Error()}
	case v.StaticReason != "":
		return ValidationResult{Status: bench.Static, Reason: v.StaticReason}
	case kind == sim.StepLimitExceeded:
		return newStaticResult(expected.err)
	case expected.err != nil:
		return v.validateAgainstExpectations(expected.err)
	}
	maxSteps := computeMachineStepLimit(expected, slices.Min(v.WaveWidths))
	got, err := v.runCandidate(min(maxSteps, maxMachineStepLimit))
	switch {
	case err != nil:
		return v.classifyFault(err, maxSteps > maxMachineStepLimit)
	case got.ExpectationErr != nil && expected.ExpectationErr != nil:
		return newMismatchResult(fmt.Errorf("%w (the reference fails too)", got.ExpectationErr))
	case got.ExpectationErr != nil && expected.undefinedBehavior != nil:
		return newMismatchResult(fmt.Errorf("%w (after %w)", got.ExpectationErr, expected.undefinedBehavior))
	case got.ExpectationErr != nil:
		return newMismatchResult(got.ExpectationErr)
	}
	verdict := v.validateOutput(got)
	if verdict.Status == bench.OK {
		if err := v.findRelaxationError(); err != nil {
			verdict = newMismatchResult(err)
		}
	}
	if verdict.Status == bench.Wrong {
		if undefined := v.findUndefinedBehavior(); undefined != nil {
			verdict = classifyRunWithoutReference(got, undefined)
		}
	}
	verdict.HasValidRun = verdict.Status.HasValidMetrics()
	return verdict
}

// validateAgainstExpectations handles a workload on which the reference stopped with referenceErr.
func (v *validation) validateAgainstExpectations(referenceErr error) ValidationResult {
	got, err := v.runCandidate(sim.DefaultMaxSteps)
	if sim.ExtractFaultKind(err).IsMiscompile() && sim.ExtractFaultKind(referenceErr) != sim.UndefinedBehavior {
		return newMismatchResult(err)
	}
	if err != nil || got.ExpectationCount == 0 {
		return newStaticResult(referenceErr)
	}
	if got.ExpectationErr != nil {
		return newMismatchResult(fmt.Errorf("%w (after %w)", got.ExpectationErr, referenceErr))
	}
	return ValidationResult{Status: bench.OK, HasValidRun: true}
}

// classifyRunWithoutReference handles a run that met its expectations, but whose buffers the reference cannot check.
func classifyRunWithoutReference(got *workload.Result, reason error) ValidationResult {
	if got.ExpectationCount > 0 {
		return ValidationResult{Status: bench.OK}
	}
	return newStaticResult(reason)
}

// dataDependentFaults are those that correct code can raise when the shader computes undefined values.
var dataDependentFaults = []sim.FaultKind{sim.StepLimitExceeded, sim.UninitializedRead, sim.InvalidAccess, sim.InvalidControlFlow}

// classifyFault decides on a run that stopped with err. If isStepLimitCapped, correct code may reach the step limit too.
func (v *validation) classifyFault(err error, isStepLimitCapped bool) ValidationResult {
	verdict := newMismatchResult(err)
	switch kind := sim.ExtractFaultKind(err); {
	case kind == 0:
		verdict.Status = bench.Failed
	case kind == sim.StepLimitExceeded && !isStepLimitCapped, kind.IsMiscompile():
		if slices.Contains(dataDependentFaults, kind) {
			if undefined := v.findUndefinedBehavior(); undefined != nil {
				return newStaticResult(undefined)
			}
		}
	default:
		return newStaticResult(err)
	}
	if programErr, ok := errors.AsType[*workload.ProgramError](err); ok {
		verdict.FaultingProgram = programErr.Program
	}
	return verdict
}

// findUndefinedBehavior returns the reason why the shaders have no single correct result, or nil.
func (v *validation) findUndefinedBehavior() error {
	if v.unoptimizedIR == nil {
		return nil
	}
	if v.hasGeneratedInputs {
		if err := v.generator.CheckConsistency(); err != nil {
			return err
		}
		if err := v.generator.CheckDescriptorTypes(); err != nil && v.IsExternal {
			return err
		}
	}
	snapshots := [][]*ir.Func{v.unoptimizedIR}
	if !v.IsExternal && v.loadRelaxedIR() == nil {
		// Relaxed floats may lead to undefined behaviour, but the earlier passes must not introduce any.
		if r := v.runReference(v.ctx, v.irBeforeRelaxation, nativeMode); r.err == nil && r.undefinedBehavior == nil {
			snapshots = append(snapshots, v.irAfterRelaxation)
		}
	}
	for _, funcs := range snapshots {
		r := v.runReference(v.ctx, funcs, nativeMode)
		if err := cmp.Or(r.err, r.undefinedBehavior); err != nil && !sim.ExtractFaultKind(err).IsMiscompile() {
			return err
		}
	}
	if v.IsExternal {
		return v.findUndefinedValueUse()
	}
	return nil
}

// loadRelaxedIR fills irBeforeRelaxation and irAfterRelaxation, once.
func (v *validation) loadRelaxedIR() error {
	for _, shader := range v.shaders[len(v.irAfterRelaxation):] {
		before, after, err := v.CaptureRelaxation(shader)
		if err != nil {
			return err
		}
		v.irBeforeRelaxation, v.irAfterRelaxation = append(v.irBeforeRelaxation, before), append(v.irAfterRelaxation, after)
	}
	return nil
}
