package bench

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/shaderbench/shaderbench/internal/lazyregexp"
)

// InputRuns lists a bare shader's runs on generated inputs, so that two results can be compared under the same
// input profile. The first run is the one that the row's metrics describe. It is text, such as
// "i64/full/3072=9120 i64/probe/256=1504 i256/probe/256=unfinished".
type InputRuns string

// FullLaunchName ends the profile of a run that fills a compute unit.
const FullLaunchName = "full"

// InputRun is one run of a shader on generated inputs.
type InputRun struct {
	// Profile names the values of the inputs and the class of the launch. They are separated by a slash, as in "i64/full".
	Profile         string
	InvocationCount int
	// Cycles is 0 if the run exceeded its step limit.
	Cycles uint64
	// IsNearStepLimit marks a run that a small slowdown would keep from finishing. The text marks it with "!".
	IsNearStepLimit bool
}

// IsFinished reports whether the run ended within its step limit.
func (r InputRun) IsFinished() bool { return r.Cycles > 0 }

// FormatInputRuns encodes a list of runs.
func FormatInputRuns(runs []InputRun) InputRuns {
	entries := make([]string, len(runs))
	for i, run := range runs {
		outcome := strconv.FormatUint(run.Cycles, 10)
		if !run.IsFinished() {
			outcome = "unfinished"
		} else if run.IsNearStepLimit {
			outcome += "!"
		}
		entries[i] = fmt.Sprintf("%s/%d=%s", run.Profile, run.InvocationCount, outcome)
	}
	return InputRuns(strings.Join(entries, " "))
}

var inputRunPattern = lazyregexp.New(`^(.+)/([1-9][0-9]{0,14})=(?:unfinished|([0-9]{1,18})(!?))$`)

// Parse decodes the list. It skips malformed entries, which then match no other run.
func (text InputRuns) Parse() []InputRun {
	var runs []InputRun
	for entry := range strings.FieldsSeq(string(text)) {
		if m := inputRunPattern.FindStringSubmatch(entry); m != nil {
			invocationCount, _ := strconv.Atoi(m[2])
			cycles, _ := strconv.ParseUint(m[3], 10, 64)
			runs = append(runs, InputRun{m[1], invocationCount, cycles, m[4] != ""})
		}
	}
	return runs
}

// SharesProfile reports whether both lists have a run of some profile.
func (text InputRuns) SharesProfile(other InputRuns) bool {
	otherRuns := other.Parse()
	return slices.ContainsFunc(text.Parse(), func(run InputRun) bool {
		return slices.ContainsFunc(otherRuns, func(otherRun InputRun) bool { return otherRun.Profile == run.Profile })
	})
}
