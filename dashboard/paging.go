package dashboard

import (
	"cmp"
	"iter"
	"net/http"
	"slices"
)

// Pagination says which part of a list is shown.
type Pagination struct {
	Page      int `json:"page"`
	PageCount int `json:"pages"`
	ItemCount int `json:"total"`
}

// parsePagination reads the page number for a list, and returns the range of it to show.
func (q *requestQuery) parsePagination(total, size int) (p Pagination, start, end int) {
	return q.parsePageParameter("page", 1, total, size)
}

// parsePageParameter is parsePagination with the parameter's name and default.
func (q *requestQuery) parsePageParameter(name string, defaultPage, total, size int) (p Pagination, start, end int) {
	p = Pagination{q.parseInt(name, 1, defaultPage), max(1, (total+size-1)/size), total}
	if p.Page > p.PageCount {
		q.err = cmp.Or(q.err, newHTTPError(http.StatusNotFound, "there is no page %d; the last is %d", p.Page, p.PageCount))
		p.Page = p.PageCount
	}
	start = (p.Page - 1) * size
	return p, start, min(total, start+size)
}

// paginateGroups keeps the items from start to end of a list that is divided into groups, and drops the empty groups.
func paginateGroups[G, T any](groups []G, getItems func(*G) *[]T, start, end int) (kept []G) {
	for _, group := range groups {
		items := getItems(&group)
		length := len(*items)
		if start < length && end > 0 {
			*items = (*items)[max(0, start):min(length, end)]
			kept = append(kept, group)
		}
		start, end = start-length, end-length
	}
	return kept
}

func countGroupItems[G, T any](groups []G, getItems func(*G) *[]T) (count int) {
	for i := range groups {
		count += len(*getItems(&groups[i]))
	}
	return count
}

func paginateItems[T any](q *requestQuery, list []T, size int) ([]T, Pagination) {
	p, start, end := q.parsePagination(len(list), size)
	return list[start:end], p
}

// sortAndPaginateItems is paginate of some items once sorted.
func sortAndPaginateItems[T any](q *requestQuery, items iter.Seq[T], size int, order func(a, b T) int) ([]T, Pagination) {
	first, total := selectTopItems(items, q.parseInt("page", 1, 1)*size, order)
	p, start, end := q.parsePagination(total, size)
	return first[start:end], p
}

// selectTopItems returns the first keepCount items in order, and the number of all items. It discards an item as soon
// as it is known to sort after those.
func selectTopItems[T any](items iter.Seq[T], keepCount int, order func(a, b T) int) (first []T, total int) {
	isTrimmed := false
	for item := range items {
		if total++; isTrimmed && order(item, first[keepCount-1]) >= 0 {
			continue
		}
		if first = append(first, item); len(first) == 2*keepCount {
			slices.SortFunc(first, order)
			first, isTrimmed = first[:keepCount], true
		}
	}
	slices.SortFunc(first, order)
	return first[:min(len(first), keepCount)], total
}
