package dashboard

import (
	"net/http"

	"github.com/shaderbench/shaderbench/bench/corpus"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/track"
)

const commitsPerPage = 50

type commitsPage struct {
	BranchSelection
	Status     track.Status `json:"status"`
	Runs       []bench.Run  `json:"runs"`
	Pagination Pagination   `json:"paging"`
}

func (s *server) loadCommitsPage(q *requestQuery) (any, error) {
	line, err := s.selectBranch(q)
	c := &commitsPage{BranchSelection: line, Status: s.Runner.Status()}
	var length, start, end int
	if err == nil && line.Branch != "" {
		length, err = s.Store.CountFirstParents(q.ctx, line.Branch)
	}
	if c.Pagination, start, end = q.parsePagination(length, commitsPerPage); end > 0 {
		c.Runs, err = s.Store.ListFirstParents(q.ctx, line.Branch, end)
		c.Runs = c.Runs[min(start, len(c.Runs)):] // the branch may have moved meanwhile
	}
	return c, err
}

type runPage struct {
	Run     bench.Run      `json:"run"`
	Status  track.Status   `json:"status"`
	Configs []bench.Config `json:"configs"`
	Log     string         `json:"log"`
	// Failures is one page of the failed and wrong shaders.
	Failures   []ShaderFailure `json:"failures"`
	Pagination Pagination      `json:"paging"`
}

// ShaderFailure is a shader that is failed or wrong for one reason, in one config or several.
type ShaderFailure struct {
	bench.Key
	Status  bench.Status   `json:"status"`
	Reason  string         `json:"reason"`
	Configs []bench.Config `json:"configs"`
}

func collectFailures(set *bench.Set) (failures []ShaderFailure) {
	type identity struct {
		bench.Key
		reason string
	}
	indices := map[identity]int{}
	for _, t := range set.Tables {
		for i := range t.Rows {
			row := &t.Rows[i]
			if !row.Status.IsFailure() {
				continue
			}
			index, found := indices[identity{row.Key, row.Reason}]
			if !found {
				index, failures = len(failures), append(failures, ShaderFailure{Key: row.Key, Status: row.Status, Reason: row.Reason})
				indices[identity{row.Key, row.Reason}] = index
			}
			failures[index].Configs = append(failures[index].Configs, t.Config)
		}
	}
	return failures
}

// hasNoShaders reports whether a run is broken only because its commit precedes the first shader.
func hasNoShaders(run bench.Run) bool {
	return run.State == bench.Broken && run.ErrorMessage == corpus.ErrNoShaders.Error()
}

func (s *server) loadRunPage(q *requestQuery) (any, error) {
	v := &runPage{Status: s.Runner.Status()}
	var err error
	if v.Run, err = s.loadRun(q.ctx, q.requireParameter("commit")); err != nil || v.Run.State == bench.Unmeasured {
		return v, err
	}
	if v.Run.State != bench.Broken {
		if v.Configs, err = s.Store.ListRunConfigs(q.ctx, v.Run.ID); err != nil {
			return nil, err
		}
	}
	if v.Run.FailureCount > 0 {
		set, err := s.Store.LoadResults(q.ctx, v.Run.ID)
		if err != nil {
			return nil, err
		}
		v.Failures, v.Pagination = paginateItems(q, collectFailures(set), shadersPerPage)
	}
	v.Log, err = s.Store.LoadLog(q.ctx, v.Run.ID)
	return v, err
}

func (s *server) handleMeasure(w http.ResponseWriter, r *http.Request) error {
	if err := s.Runner.RequestMeasurement(r.Context(), r.URL.Query().Get("commit")); err != nil {
		return err
	}
	return redirectOrWriteJSON(w, r, buildURL("/commits"), s.Runner.Status())
}
