package track

import (
	"time"

	"github.com/shaderbench/shaderbench/bench"
)

// Status is the state of a Runner.
type Status struct {
	// IsTracking is false when there is no repository to follow.
	IsTracking bool `json:"tracking"`
	// Branches names the tracked branches, as of the latest poll.
	Branches []string `json:"branches,omitempty"`
	// CurrentJob is nil while nothing is being measured.
	CurrentJob *JobStatus `json:"current,omitempty"`
	// Queue holds the first pending commits in scheduled order. PendingCount is the total number of pending commits.
	Queue        []bench.Commit `json:"queue"`
	PendingCount int            `json:"due"`
	// NextPollTime is the time of the next scheduled poll.
	NextPollTime time.Time `json:"next,omitzero"`
	// ErrorMessage is the error of the latest poll, fetch or webhook delivery, if any.
	ErrorMessage string `json:"problem,omitempty"`
}

// JobStatus is the measurement of one commit.
type JobStatus struct {
	Commit bench.Commit `json:"commit"`
	// Phase is "checkout", "build", "measure" or "record".
	Phase     string    `json:"phase"`
	StartTime time.Time `json:"started"`
	// Log is the end of what the job has printed so far.
	Log string `json:"log"`
}
