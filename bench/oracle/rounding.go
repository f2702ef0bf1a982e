package oracle

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/corpus"
	"github.com/shaderbench/shaderbench/bench/sim/reference"
	"github.com/shaderbench/shaderbench/bench/workload"
	"github.com/shaderbench/shaderbench/bench/workload/inputgen"
	"github.com/shaderbench/shaderbench/compiler/ir"
	"github.com/shaderbench/shaderbench/compiler/spirv/spv"
)

// An external compiler may fuse, reorder and approximate floating-point operations, within Vulkan's precision. That can
// change a branch or an index, so the size of a difference proves nothing. The reference therefore runs again
// with random errors that exceed any compiler's. A word that stays the same in all of those runs has one correct value.

const (
	// A result is wrong only after maxPerturbedRunCount runs. A branch that rounding can change does so in
	// about half of them.
	minPerturbedRunCount, maxPerturbedRunCount = 8, 32
	// maxPerturbedLaneSteps bounds the work of all those runs together.
	maxPerturbedLaneSteps = 200_000_000
	// A result is ok if rounding explains all differences, and at most one in this many of the words written to each buffer has one.
	writtenWordsPerDifference = 4
	// The bounds of an operation's relative error: 2 and 16 units in the last place, and one unit of a 16-bit float.
	minRelativeError, defaultRelativeError, approximateRelativeError = 0x1p-22, 0x1p-19, 0x1p-10
)

var errPerturbationLimit = errors.New("the perturbed runs exceed their step limit")

func hasFloatRounding(f *ir.Func) bool {
	return slices.ContainsFunc(f.Instrs, func(in ir.Instr) bool {
		return in.Op.Has(ir.Float) || in.IsFloatReduction() || in.Op == ir.Output || in.Op >= ir.Sample && in.Op <= ir.Gather
	})
}

// hasApproximateOperations reports whether a shader has relaxed precision, or a function that each compiler
// approximates with its own formula: the tangent, and the inverse and hyperbolic functions.
func hasApproximateOperations(shader *corpus.Shader) bool {
	words, err := spv.Decode(shader.SPIRV, nil)
	if err != nil {
		return true
	}
	for _, in := range words.IterateInstructions() {
		function := in.Operands.GetWordOrZero(3)
		if in.Op == spv.OpDecorate && in.Operands.GetWordOrZero(1) == spv.DecorationRelaxedPrecision || in.Op == spv.OpExtInst && function >= spv.GLSLTan && function <= spv.GLSLAtan2 {
			return true
		}
	}
	return false
}

// roundingAnalysis compares a candidate's differences from the reference with those of perturbed runs.
type roundingAnalysis struct {
	differences []wordDifference
	deviations  deviationTable
	// undefinedBehavior is the first of the perturbed runs.
	undefinedBehavior error
	// shouldStopWithoutOutliers ends the perturbed runs once findMiscompiledWord finds no word.
	shouldStopWithoutOutliers bool
}

func (a *roundingAnalysis) countUnexplainedDifferences() (count int) {
	for _, d := range a.differences {
		if !d.isExplainedBy(a.deviations.findDeviation(d.wordPosition)) {
			count++
		}
	}
	return count
}

// needsAnotherRun reports whether one more run could explain the last few differences, or help to prove the code wrong.
func (a *roundingAnalysis) needsAnotherRun(runCount int, expected *workload.Result) bool {
	if a.shouldStopWithoutOutliers {
		return runCount < maxPerturbedRunCount && a.findMiscompiledWord(expected) != nil
	}
	count := a.countUnexplainedDifferences()
	return count > 0 && runCount < maxPerturbedRunCount &&
		(runCount < minPerturbedRunCount || count*minPerturbedRunCount <= len(a.differences) || a.findMiscompiledWord(expected) != nil)
}

// findMiscompiledWord returns the first outlier, or nil. A hash of floats changes a few words that
// look stable, but does so in the perturbed runs too, so the candidate must have more outliers than all of those.
func (a *roundingAnalysis) findMiscompiledWord(expected *workload.Result) *wordDifference {
	outliers := slices.DeleteFunc(slices.Clone(a.differences), func(d wordDifference) bool { return !d.isOutlier(a.deviations.findDeviation(d.wordPosition)) })
	if len(outliers) == 0 || len(outliers) <= a.deviations.countOutliers(expected) {
		return nil
	}
	return &outliers[0]
}

func (v *validation) measureDeviations(a *roundingAnalysis, expected *runResult, ignored bufferSet) error {
	maxError := defaultRelativeError
	if slices.ContainsFunc(v.shaders, hasApproximateOperations) {
		maxError = approximateRelativeError
	}
	for run := 0; a.needsAnotherRun(run, expected.Result); run++ {
		if uint64(run)*expected.laneStepCount > maxPerturbedLaneSteps {
			return errPerturbationLimit
		}
		// Large errors skip some results that a compiler's own reach, so every fourth run has small ones.
		mode := v.preferredMode
		mode.perturbation = reference.Perturbation{RelativeError: maxError, Seed: uint64(run)}
		if run%4 == 3 {
			mode.perturbation.RelativeError = minRelativeError
		}
		perturbed := v.runReference(v.ctx, v.unoptimizedIR, mode)
		if perturbed.err != nil {
			return perturbed.err
		}
		a.undefinedBehavior = cmp.Or(a.undefinedBehavior, perturbed.undefinedBehavior)
		forEachDifference(perturbed.Result, expected.Result, ignored, a.deviations.addDifference)
		// A word that rounding turns into a small float is no integer, so it has a float's tolerance.
		a.differences = slices.DeleteFunc(a.differences, func(d wordDifference) bool {
			return d.distance <= floatTolerance && isSmallFloatForZero(d.readWord(perturbed.Result), d.expectedWord)
		})
	}
	return nil
}

// isRoundingAllowed reports whether the candidate may differ from a reference run that completed.
func (v *validation) isRoundingAllowed() bool {
	return v.IsExternal && slices.ContainsFunc(v.unoptimizedIR, hasFloatRounding) && v.runReference(v.ctx, v.unoptimizedIR, nativeMode).err == nil
}

// listDifferences returns the words that differ from the reference's by more than floatTolerance.
func (v *validation) listDifferences(got *workload.Result, mode executionMode, ignored bufferSet) (differences []wordDifference) {
	forEachDifference(got, v.runReference(v.ctx, v.unoptimizedIR, mode).Result, ignored, func(d wordDifference) {
		if d.distance -= computeTolerance(d.expectedWord, v.workload.Buffers[d.bufferIndex].ExportError); !d.isExplainedBy(0) {
			differences = append(differences, d)
		}
	})
	return differences
}

// validateWithTolerance decides on buffers that differ from the reference's as mismatch describes.
func (v *validation) validateWithTolerance(got *workload.Result, ignored bufferSet, mismatch error) ValidationResult {
	if !v.isRoundingAllowed() {
		return newMismatchResult(mismatch)
	}
	expected := v.runReference(v.ctx, v.unoptimizedIR, nativeMode)
	analysis := &roundingAnalysis{differences: v.listDifferences(got, nativeMode, ignored), deviations: deviationTable{}}
	if len(analysis.differences) == 0 {
		return ValidationResult{Status: bench.OK}
	}
	err := v.measureDeviations(analysis, expected, ignored)
	switch d := analysis.findMiscompiledWord(expected.Result); {
	case err == nil && d != nil:
		return newMismatchResult(fmt.Errorf("%w, and rounding cannot explain the difference", v.describeDifference(*d, got)))
	case err == nil && analysis.countUnexplainedDifferences() == 0 && v.hasFewDifferences(analysis.differences, expected.Result):
		return ValidationResult{Status: bench.OK}
	case errors.Is(err, errPerturbationLimit) && d != nil:
		if smaller := v.selectSmallerLaunch(); smaller != nil {
			if verdict := smaller.validateAgainstReference(); verdict.Status == bench.Wrong {
				return verdict
			}
		}
	}
	difference := v.describeDifference(analysis.differences[0], got)
	if analysis.undefinedBehavior != nil {
		return classifyRunWithoutReference(got, fmt.Errorf("%w, which may explain this: %w", analysis.undefinedBehavior, difference))
	}
	return classifyRunWithoutReference(got, fmt.Errorf("rounding may explain this: %w", difference))
}

// findRelaxationError checks the built-in compiler's relaxed IR, which its code is compared with, with the tolerance for a driver.
func (v *validation) findRelaxationError() error {
	if len(v.irAfterRelaxation) < len(v.shaders) {
		return nil
	}
	expected, relaxed := v.runReference(v.ctx, v.unoptimizedIR, v.preferredMode), v.runReference(v.ctx, v.irAfterRelaxation, v.preferredMode)
	if cmp.Or(expected.err, relaxed.err) != nil {
		return nil
	}
	analysis := &roundingAnalysis{differences: v.listDifferences(relaxed.Result, v.preferredMode, nil), deviations: deviationTable{}, shouldStopWithoutOutliers: true}
	if len(analysis.differences) > 0 && v.reportedTrial != nil && v.reportedTrial.launch == inputgen.FullLaunch {
		return v.selectSmallerLaunch().findRelaxationError() // perturbed runs are slow
	}
	err := v.measureDeviations(analysis, expected, nil)
	if d := analysis.findMiscompiledWord(expected.Result); err == nil && d != nil {
		return fmt.Errorf("relaxed IR: %w, and rounding cannot explain the difference", v.describeDifference(*d, relaxed.Result))
	}
	return nil
}

// selectSmallerLaunch returns the validation of the candidate on the next smaller launch of the same generated inputs, or nil.
func (v *validation) selectSmallerLaunch() *validation {
	if v.reportedTrial == nil || v.reportedTrial.launch == inputgen.MinimalLaunch {
		return nil
	}
	if v.smallerLaunchOracle == nil {
		o, trial := *v.Oracle, &inputTrial{profile: v.reportedTrial.profile, launch: v.reportedTrial.launch + 1}
		o.workload = o.generator.GenerateWorkload(o.programs, trial.profile, trial.launch)
		o.fullWorkload, o.reportedTrial, o.resultCache, o.lastInterpreters = nil, trial, resultCache{}, nil
		v.smallerLaunchOracle = &o
	}
	smaller := *v
	smaller.Oracle = v.smallerLaunchOracle
	return &smaller
}

func (v *validation) describeDifference(d wordDifference, got *workload.Result) error {
	word := d.readWord(got)
	return fmt.Errorf("buffer %s, offset %d: got %#x (%g as a float), but the reference has %#x (%g)",
		v.workload.Buffers[d.bufferIndex].Name, d.offset, word, math.Float32frombits(word), d.expectedWord, math.Float32frombits(d.expectedWord))
}

func (v *validation) hasFewDifferences(differences []wordDifference, expected *workload.Result) bool {
	counts := map[int]int{}
	for _, d := range differences {
		counts[d.bufferIndex]++
	}
	for i, count := range counts {
		if count*writtenWordsPerDifference > v.workload.Buffers[i].CountModifiedWords(expected.Contents[i]) {
			return false
		}
	}
	return true
}
