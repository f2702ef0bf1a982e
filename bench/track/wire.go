package track

import "github.com/shaderbench/shaderbench/bench"

// The endpoints that a push uses, in this order. Both are idempotent.
const (
	// CommitsPath takes an Ancestry as JSON.
	CommitsPath = "/api/v1/commits"
	// RunsPath takes a result file of any format, plain or gzipped, with the query parameters
	// commit and, optionally, parent, target and replace. It responds with the bench.Run.
	RunsPath = "/api/v1/runs"
)

// Ancestry gives a commit's position in the history to a server that lacks the repository.
type Ancestry struct {
	// Commits are the commit and its first-parent ancestors, newest first.
	Commits []bench.Commit `json:"commits"`
	// Branch, if set, is advanced to the first commit.
	Branch string `json:"branch,omitempty"`
}
