package dashboard

import (
	"encoding/json"
	"fmt"
	"net/http"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/format"
	"github.com/shaderbench/shaderbench/bench/track"
)

// newBodyError reports an invalid request body, and keeps the cause so that a size limit is recognised.
func newBodyError(err error) error {
	return fmt.Errorf("%w: %w", newHTTPError(http.StatusBadRequest, "%v", err), err)
}

func (s *server) handlePushCommits(w http.ResponseWriter, r *http.Request) error {
	var ancestry track.Ancestry
	if err := json.NewDecoder(r.Body).Decode(&ancestry); err != nil {
		return newBodyError(err)
	}
	if len(ancestry.Commits) == 0 {
		return newHTTPError(http.StatusBadRequest, "the list of commits is empty")
	}
	if err := s.Store.AddCommits(r.Context(), ancestry.Commits); err != nil {
		return err
	}
	if ancestry.Branch != "" {
		if err := s.Store.AdvanceBranch(r.Context(), ancestry.Branch, ancestry.Commits[0].ID); err != nil {
			return err
		}
	}
	return writeJSON(w, http.StatusOK, map[string]int{"commits": len(ancestry.Commits)})
}

func (s *server) handlePushRun(w http.ResponseWriter, r *http.Request) error {
	q := newRequestQuery(r)
	recording := bench.Recording{Commit: bench.Commit{ID: q.requireParameter("commit"), Parent: q.Get("parent")}, ReplaceExisting: q.parseChoice("replace", "0", "1") == "1"}
	if q.err != nil {
		return q.err
	}
	var err error
	if recording.Set, err = format.Read(r.Body, "the body", format.Options{Target: q.Get("target"), MaxBytes: s.computeMaxUploadBytes(), Directions: s.Config.CollectDirections()}); err != nil {
		return newBodyError(err)
	}
	run, err := s.Store.Record(r.Context(), recording)
	if err != nil {
		return err
	}
	// The runner sends the webhooks. It refuses when there is no repository, and sends them all the same.
	_ = s.Runner.RequestMeasurement(r.Context(), "")
	return writeJSON(w, http.StatusOK, run)
}

// handleResults sends every value of a run, as measure prints them.
func (s *server) handleResults(w http.ResponseWriter, r *http.Request) error {
	q := newRequestQuery(r)
	commit, name := q.requireParameter("commit"), parseEnum(q, "format", format.JSON, format.CSV, format.Bench)
	if q.err != nil {
		return q.err
	}
	set, err := s.Store.LoadResults(q.ctx, commit)
	if err != nil {
		return err
	}
	mediaTypes := map[format.OutputFormat]string{format.JSON: "application/json", format.CSV: "text/csv", format.Bench: "text/plain"}
	setMediaType(w, mediaTypes[name])
	// The body may be far larger than the results, so it is not held. A failure must not look like the end of the body.
	if format.Write(w, name, set) != nil {
		panic(http.ErrAbortHandler)
	}
	return nil
}
