package dashboard

import (
	"strings"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/store"
)

const matchesPerPage = 50

type searchPage struct {
	SearchText string                     `json:"text"`
	Shaders    []store.ShaderSearchResult `json:"shaders"`
	Commits    []bench.Run                `json:"commits"`
	// ShaderCount and CommitCount are the matches on all pages.
	ShaderCount int `json:"shaderCount"`
	CommitCount int `json:"commitCount"`
	// Limit is the most of each that one page lists. Pagination follows the longer list.
	Limit      int        `json:"limit"`
	Pagination Pagination `json:"paging"`
}

func (s *server) loadSearchPage(q *requestQuery) (_ any, err error) {
	v := &searchPage{SearchText: strings.TrimSpace(q.Get("q")), Limit: matchesPerPage}
	if v.SearchText != "" {
		query := store.SearchQuery{Text: v.SearchText, Offset: (q.parseInt("page", 1, 1) - 1) * matchesPerPage, Limit: matchesPerPage}
		if v.Shaders, v.ShaderCount, err = s.Store.SearchShaders(q.ctx, query); err != nil {
			return nil, err
		}
		v.Commits, v.CommitCount, err = s.Store.SearchCommits(q.ctx, query)
	}
	v.Pagination, _, _ = q.parsePagination(max(v.ShaderCount, v.CommitCount), matchesPerPage)
	return v, err
}
