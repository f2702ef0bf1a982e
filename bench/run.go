package bench

import (
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// Commit is a point in a history. Its ID is a git hash, or any name given to imported results.
type Commit struct {
	ID string `json:"id"`
	// Parent is the first parent, or empty if there is none or it is not known.
	Parent  string `json:"parent,omitempty"`
	Subject string `json:"subject,omitempty"`
	Author  string `json:"author,omitempty"`
	// Time is only shown. Order comes from Parent.
	Time time.Time `json:"time,omitzero"`
	// DeletedFiles lists the files that the commit removed or renamed, so that their shaders do not count as lost.
	DeletedFiles []string `json:"deleted,omitempty"`
	// RenamedFiles maps old paths to new ones, by git's rename detection. DeletedFiles has the old paths too.
	RenamedFiles map[string]string `json:"renamed,omitempty"`
	// AcceptGlobs holds the values of the commit's Shaderbench-Accept trailers, and those of the commits that it merges.
	AcceptGlobs []string `json:"accept,omitempty"`
}

// ErrNotFound is wrapped by the error for a commit, result or alert that is not recorded.
var ErrNotFound = errors.New("not found")

const maxIDBytes = 200

// Validate reports an id that could not be typed as an operand.
func (c Commit) Validate() error {
	for i, id := range []string{c.ID, c.Parent} {
		if i == 0 && id == "" || len(id) > maxIDBytes || !utf8.ValidString(id) || strings.ContainsFunc(id, unicode.IsControl) {
			return fmt.Errorf("commit id %.50q must be 1 to %d bytes of printable text", id, maxIDBytes)
		}
		if id != strings.TrimSpace(id) {
			return fmt.Errorf("commit id %.50q starts or ends with a space", id)
		}
	}
	if c.ID == c.Parent {
		return fmt.Errorf("commit %q cannot be its own parent", c.ID)
	}
	return nil
}

// AbbreviateID abbreviates a full git hash, and leaves any other id alone.
func AbbreviateID(id string) string {
	if len(id) >= 40 && strings.Trim(id, "0123456789abcdef") == "" {
		return id[:10]
	}
	return id
}

// RunState is the outcome of measuring a commit.
type RunState string

// The states of a run.
const (
	Unmeasured RunState = ""
	Complete   RunState = "complete"
	Incomplete RunState = "incomplete" // some shards have not arrived
	Broken     RunState = "broken"     // the build or the measuring command failed; see the log
)

// Verdict is the overall outcome of a comparison.
type Verdict string

// The verdicts. A run with no measured ancestor has none.
const (
	NoVerdict Verdict = ""
	Unchanged Verdict = "unchanged"
	Improved  Verdict = "improved"  // something improved past its threshold, and nothing regressed
	Changed   Verdict = "changed"   // something changed, but exceeded no threshold
	Regressed Verdict = "regressed" // a shader broke or was lost, or a threshold or budget was exceeded
)

// Combine returns the verdict on two parts of one comparison.
func (v Verdict) Combine(other Verdict) Verdict {
	for _, verdict := range []Verdict{Regressed, Improved, Changed, Unchanged} {
		if v == verdict || other == verdict {
			return verdict
		}
	}
	return NoVerdict
}

// Run is a commit with what is recorded about measuring it.
type Run struct {
	Commit
	State RunState `json:"state,omitempty"`
	// ErrorMessage says in one line why the run is broken or incomplete.
	ErrorMessage string `json:"problem,omitempty"`
	// Base is the nearest measured ancestor, against which Verdict and Summary hold.
	Base         string        `json:"base,omitempty"`
	Verdict      Verdict       `json:"verdict,omitempty"`
	Summary      string        `json:"summary,omitempty"`
	ResultCount  int           `json:"results,omitempty"`
	FailureCount int           `json:"failures,omitempty"` // failed or wrong results
	RecordedAt   time.Time     `json:"recorded,omitzero"`
	Duration     time.Duration `json:"durationNs,omitempty"`
	// InputHash identifies the files and settings that the runner measured. It is zero for imported results.
	InputHash Hash  `json:"inputs,omitempty"`
	Setup     Setup `json:"setup,omitzero"`
	// FailedAttempt is set if the latest attempt to measure the commit again gave no results, and these were kept.
	FailedAttempt *FailedAttempt `json:"failedAttempt,omitempty"`
}

// HasOtherSetup reports whether a runner measured both runs, with different tools or settings.
func (r Run) HasOtherSetup(other Run) bool {
	return r.InputHash != 0 && other.InputHash != 0 && r.Setup.Hash != other.Setup.Hash
}

// FailedAttempt describes a measurement that gave no results.
type FailedAttempt struct {
	ErrorMessage string    `json:"problem"`
	Time         time.Time `json:"time"`
}

// Recording is a measured commit to be stored.
type Recording struct {
	Commit
	// Set is nil for a broken run.
	Set *Set
	// ReplaceExisting discards what the commit had, unless there are no new results.
	// Otherwise the results are merged in, replacing those with the same key.
	ReplaceExisting bool
	ErrorMessage    string
	Log             string
	Duration        time.Duration
	InputHash       Hash
	Setup           Setup
}

// AlertState is the state of an alert.
type AlertState string

// The states of an alert.
const (
	AlertOpen         AlertState = "open"
	AlertAcknowledged AlertState = "acknowledged"
	AlertRecovered    AlertState = "recovered"
	AlertWithdrawn    AlertState = "withdrawn" // no branch contains its commit any more, or its targets are no longer measured
)

// AlertStates lists the states of an alert.
var AlertStates = []AlertState{AlertOpen, AlertAcknowledged, AlertRecovered, AlertWithdrawn}

// Alert records that a commit regressed. Base is its nearest measured ancestor, or the start of a longer range
// if a value drifted or a broken shader came back worse.
type Alert struct {
	ID     int64      `json:"id"`
	State  AlertState `json:"state"`
	Commit Commit     `json:"commit"`
	Base   string     `json:"base"`
	// Summary lists the most severe regressions, one on each line.
	Summary     string    `json:"summary"`
	Note        string    `json:"note,omitempty"`
	RecoveredBy string    `json:"recoveredBy,omitempty"`
	OpenedAt    time.Time `json:"opened"`
	UpdatedAt   time.Time `json:"updated"`
}
