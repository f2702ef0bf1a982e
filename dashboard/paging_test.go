package dashboard

import (
	"cmp"
	"math/rand/v2"
	"net/url"
	"slices"
	"strconv"
	"testing"
)

func TestSortedPagesConcatenateToSortedList(t *testing.T) {
	const size = 7
	for _, total := range []int{0, 1, size, 2 * size, 2*size + 1, 100} {
		items := rand.New(rand.NewPCG(1, 2)).Perm(total)
		var joined []int
		for page, pages := 1, 1; page <= pages; page++ {
			q := &requestQuery{values: url.Values{"page": {strconv.Itoa(page)}}}
			part, paging := sortAndPaginateItems(q, slices.Values(items), size, cmp.Compare[int])
			requireNoError(t, q.err)
			joined, pages = append(joined, part...), paging.PageCount
		}
		if slices.Sort(items); !slices.Equal(joined, items) {
			t.Errorf("%d items came as %v", total, joined)
		}
	}
}
