package oracle

import (
	"maps"
	"slices"

	"github.com/shaderbench/shaderbench/bench/workload/inputgen"
	"github.com/shaderbench/shaderbench/compiler/ir"
)

// The limits of the search for coverage. None depends on time, so the result is deterministic.
const (
	// trialStepDivisor divides the step limit for a profile that could only add coverage.
	trialStepDivisor = 4
	// minCoverageGain is the percentage of the code that another profile must add to be reported.
	minCoverageGain = 1
	// maxConstantCount limits the integers, and the floats, that all uniforms are set to at once.
	maxConstantCount = 4
	// maxUnfinishedTrialCount ends the search for a shader that is too slow for it.
	maxUnfinishedTrialCount = 3
	maxTuningTrialCount     = 48
	// maxTunedUniformCount limits the uniforms of one condition that are tried without a constant to go by.
	maxTunedUniformCount = 3
)

// Values that are tried in the absence of a constant.
var (
	genericIntegers = []float64{0, 1, 4, 256}
	genericFloats   = []float64{0, 64}
	// Seven blocks leave a remainder for each stage of an unrolled loop, and 2047 has every low bit set.
	tuningIntegers = []float64{0, 1, 4, 256, 7 * 256, 2047}
)

// coverageSearch looks for inputs that run more of a shader's code.
type coverageSearch struct {
	*inputSearch
	bounds []inputgen.Assignment
	// uncoveredInstructions lists the instructions that no recorded trial has run.
	uncoveredInstructions           []ir.Value
	stepCount, unfinishedTrialCount int
}

// increaseCoverage replaces best by a profile that runs more code. Values that depend on names come last, so that
// a rename changes the work only where nothing else reaches the code.
func (s *inputSearch) increaseCoverage() {
	c := &coverageSearch{inputSearch: s, bounds: s.generator.ListBoundAssignments(), uncoveredInstructions: slices.Clone(s.bestTrial.skippedInstructions)}
	initial := s.bestTrial
	integerTrials := c.tryUniformValues()
	untuned := c.applyBounds(initial)
	if c.bestTrial == initial {
		c.bestTrial = untuned
	}
	c.tuneUniforms()
	// Giving all integers one value also changes loop counts, so it is reported only if tuning single ones does worse.
	tuned := c.bestTrial
	for _, t := range integerTrials {
		c.updateBestTrial(t)
	}
	if c.bestTrial != tuned {
		c.tuneUniforms()
	}
	hints := slices.DeleteFunc(s.generator.ListHintAssignments(), func(a inputgen.Assignment) bool {
		_, isTuned := s.bestTrial.profile.Overrides[a.Uniform]
		return isTuned
	})
	if len(hints) > 0 && c.canImprove() {
		if t := c.tryProfile(s.bestTrial.profile.ApplyAssignments(hints...)); t == c.bestTrial {
			c.tuneUniforms()
		}
	}
	if named := s.bestTrial.profile; c.canImprove() {
		named.UsesNames = true
		c.tryProfile(named)
	}
	if s.recordTrial(s.bestTrial); s.bestTrial != untuned && s.isFullLaunchWithinBudget(untuned) && !s.generator.HasDispatchSetting() {
		// An edit may change the tuning, and a probe has too few waves to show a loss of throughput.
		s.recordTrial(s.runFullLaunch(untuned.profile))
		s.recordTrial(untuned)
	}
}

func (c *coverageSearch) canImprove() bool { return c.bestTrial.computeScore() <= 100-minCoverageGain }

// computeScore rates a finished trial by its coverage, less a penalty if its results say little about the machine code.
func (t *inputTrial) computeScore() float64 {
	return t.coveragePercent - [...]float64{qualityUndefined: 50, qualityNoOutput: 25, qualityValid: 0}[t.quality]
}

func (c *coverageSearch) runProfile(profile inputgen.Profile) *inputTrial {
	t := c.runTrial(profile, inputgen.ProbeLaunch, c.MaxStepCount/trialStepDivisor)
	if c.stepCount += t.countSteps(); t.hasExceededStepLimit() {
		c.unfinishedTrialCount++
	}
	return t
}

func (c *coverageSearch) updateBestTrial(t *inputTrial) {
	if t.quality > qualityIncomplete && t.computeScore() >= c.bestTrial.computeScore()+minCoverageGain {
		c.bestTrial = t
	}
}

func (c *coverageSearch) tryProfile(profile inputgen.Profile) *inputTrial {
	t := c.runProfile(profile)
	c.updateBestTrial(t)
	return t
}

// tryUniformValues gives all integers, or all floats, one value, and records each such profile that runs new code.
// These profiles are the same for every version of the shader, so they are what a comparison falls back on.
// It returns the trials of other integers without selecting any.
func (c *coverageSearch) tryUniformValues() (integerTrials []*inputTrial) {
	for _, profile := range c.listUniformProfiles(c.bestTrial.profile) {
		if c.unfinishedTrialCount >= maxUnfinishedTrialCount || c.bestTrial.quality == qualityValid && !c.isBlockedByKind(profile.HasFloat) {
			continue
		}
		t, uncoveredCount := c.runProfile(profile), len(c.uncoveredInstructions)
		if profile.HasFloat {
			c.updateBestTrial(t)
		} else {
			integerTrials = append(integerTrials, t)
		}
		if t.quality >= qualityNoOutput {
			c.uncoveredInstructions = slices.DeleteFunc(c.uncoveredInstructions, func(v ir.Value) bool {
				_, isSkipped := slices.BinarySearch(t.skippedInstructions, v)
				return !isSkipped
			})
		}
		if len(c.uncoveredInstructions) < uncoveredCount || t.hasExceededStepLimit() {
			c.recordTrial(t)
		}
	}
	return integerTrials
}

// isBlockedByKind reports whether a float uniform, or else an integer one, decides a branch to uncovered code.
func (c *coverageSearch) isBlockedByKind(isFloat bool) bool {
	return slices.ContainsFunc(c.generator.FindBlockingBranches(c.uncoveredInstructions), func(b inputgen.BlockingBranch) bool {
		return slices.ContainsFunc(b.Uniforms, func(u inputgen.Uniform) bool { return u.IsFloat() == isFloat })
	})
}

// listUniformProfiles varies base by the generic values, and then by the constants that guard the most code.
// The order does not depend on the size of the code, which an edit changes.
func (c *coverageSearch) listUniformProfiles(base inputgen.Profile) (profiles []inputgen.Profile) {
	branches := c.generator.FindBlockingBranches(c.uncoveredInstructions)
	listValues := func(isFloat bool, generic []float64) []float64 {
		constants := map[float64]bool{}
		for _, branch := range branches {
			for _, candidate := range branch.Candidates {
				if candidate.Uniform.IsFloat() == isFloat && !slices.Contains(generic, candidate.Value) && len(constants) < maxConstantCount {
					constants[candidate.Value] = true
				}
			}
		}
		return slices.Concat(generic, slices.Sorted(maps.Keys(constants)))
	}
	for _, value := range listValues(false, genericIntegers) {
		if int64(value) != base.Integer {
			profiles = append(profiles, inputgen.Profile{Integer: int64(value)})
		}
	}
	for _, value := range listValues(true, genericFloats) {
		base.Float, base.HasFloat = value, true
		profiles = append(profiles, base)
	}
	return profiles
}

// applyBounds returns a trial in which all invocations pass the shader's bounds checks, unless that costs coverage or the full launch.
func (c *coverageSearch) applyBounds(before *inputTrial) *inputTrial {
	if !slices.ContainsFunc(c.bounds, func(a inputgen.Assignment) bool { return before.profile.EvaluateUniform(a.Uniform) < a.Value }) {
		return before
	}
	t := c.runProfile(before.profile.ApplyAssignments(c.bounds...))
	// The code for invocations that fail the check no longer runs.
	const maxCoverageLoss = 15
	if t.quality >= before.quality && t.countSteps() >= before.countSteps() && t.coveragePercent >= before.coveragePercent-maxCoverageLoss &&
		(c.generator.HasDispatchSetting() || c.isFullLaunchWithinBudget(t)) {
		return t
	}
	return before
}

// tuneUniforms changes one uniform at a time, starting with the branch that skips the most code, and keeps each change that raises the coverage.
func (c *coverageSearch) tuneUniforms() {
	c.bestTrial = c.applyBounds(c.bestTrial)
	isTried := map[inputgen.Assignment]bool{}
	for range maxTuningTrialCount {
		candidate, exists := c.findUntriedCandidate(isTried)
		if !exists || c.unfinishedTrialCount >= maxUnfinishedTrialCount || c.stepCount > c.MaxStepCount {
			return
		}
		isTried[candidate] = true
		c.tryProfile(c.bestTrial.profile.ApplyAssignments(candidate))
	}
}

func (c *coverageSearch) findUntriedCandidate(isTried map[inputgen.Assignment]bool) (candidate inputgen.Assignment, exists bool) {
	branches := slices.DeleteFunc(c.generator.FindBlockingBranches(c.bestTrial.skippedInstructions), func(b inputgen.BlockingBranch) bool {
		return 100*b.SkippedCount < minCoverageGain*c.bestTrial.instructionCount
	})
	for _, branch := range branches {
		candidates := branch.Candidates
		for _, uniform := range branch.Uniforms[:min(len(branch.Uniforms), maxTunedUniformCount)] {
			values := tuningIntegers
			if uniform.IsFloat() {
				values = genericFloats
			}
			for _, value := range values {
				candidates = append(candidates, inputgen.Assignment{Uniform: uniform, Value: value})
			}
		}
		for _, a := range candidates {
			if !isTried[a] && a.Uniform.CanAssign(a.Value) && c.bestTrial.profile.EvaluateUniform(a.Uniform) != a.Value {
				return a, true
			}
		}
	}
	return inputgen.Assignment{}, false
}
