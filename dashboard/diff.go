package dashboard

import (
	"errors"
	"sync"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/store"
)

// A row of a diff has two sides with links, so a page holds fewer of them than of a listing's lines.
const diffRowsPerPage = 300

type diffPage struct {
	Base ComparisonOperand `json:"base"`
	Head ComparisonOperand `json:"head"`
	*shaderDiff
	Pagination       Pagination `json:"paging"`
	SourcePagination Pagination `json:"sourcePaging"`
}

func (s *server) loadDiffPage(q *requestQuery) (any, error) {
	key, err := s.parseShaderKey(q)
	if err != nil {
		return nil, err
	}
	d := new(diffPage)
	if d.Base, d.Head, err = s.selectOperands(q); errors.Is(err, errNoResults) {
		return s.newEmptyPage(nil), nil
	} else if err != nil {
		return nil, err
	}
	if d.Head.Config, err = selectConfig(d.Head.configs, d.Head.Config); err != nil {
		return nil, err
	}
	// Without a choice of its own the base takes the head's, even if it has no such results.
	d.Base.Config.Target = d.Head.Config.Target
	if q.parseConfig("base-") == q.parseConfig("head-") {
		d.Base.Config = d.Head.Config
	} else if d.Base.Config, err = selectConfig(d.Base.configs, d.Base.Config); err != nil {
		return nil, err
	}
	var results [2]*bench.Result
	var errs [2]error
	var group sync.WaitGroup
	for i, side := range []*ComparisonOperand{&d.Base, &d.Head} {
		group.Go(func() {
			var result bench.Result
			if result, errs[i] = s.Store.LoadResult(q.ctx, side.Run.ID, side.Config, key); errs[i] == nil {
				results[i] = &result
			}
		})
	}
	group.Wait()
	for i, err := range errs {
		// One side may lack the shader.
		if err != nil && (!errors.Is(err, store.ErrNotFound) || results[1-i] == nil) {
			return nil, err
		}
	}
	d.shaderDiff = diffShader(results[0], results[1], q.parseChoice("renaming", "hide", "show") == "hide", q.parseChoice("context", "near", "all") == "near")
	var start, end int
	d.Pagination, start, end = q.parsePagination(countGroupItems(d.Blocks, getBlockRows), diffRowsPerPage)
	d.Blocks = paginateGroups(d.Blocks, getBlockRows, start, end)
	d.SourcePagination, start, end = q.parsePageParameter("source-page", 1, countGroupItems(d.Sources, getSourceRows), diffRowsPerPage)
	d.Sources = paginateGroups(d.Sources, getSourceRows, start, end)
	return d, nil
}

// BuildLineURL links to a source line on the shader page of the base or the head.
func (d *diffPage) BuildLineURL(isBase bool, fileIndex, line int) string {
	side, key := d.Head, d.HeadResult.Key
	if isBase {
		side, key = d.Base, d.BaseResult.Key
	}
	return buildURL("/shader", "commit", bench.AbbreviateID(side.Run.ID), key, side.Config, "file", fileIndex, "line", line) + "#source"
}

// Changes returns what the templates that the HTML report shares take.
func (d *diffPage) Changes() *shaderDiff { return d.shaderDiff }
