package opt

import (
	"fmt"
	"strings"
	"testing"
)

func TestComparesAreRematerializedOnlyUnderPressure(t *testing.T) {
	const elements = 30
	var text strings.Builder
	for i := range elements {
		fmt.Fprintf(&text, "%%is%d = eq %%1, %[1]d\n", i)
	}
	for _, array := range []string{"a", "b"} {
		fmt.Fprintf(&text, "%%%s0 = add %%6, %%7\n", array)
		for i := range elements {
			fmt.Fprintf(&text, "%%%s%d = select %%is%d, %[3]d, %%%[1]s%[3]d\n%%shifted%[1]s%[3]d = shl %%%[1]s%[2]d, 1\noutput %%shifted%[1]s%[3]d\n", array, i+1, i)
		}
	}
	text.WriteString("store %a30, %5, %6\n%loaded = load %b30, %5\noutput %loaded\n") // merging queries the bounds of these offsets
	for maxLiveBools, expected := range map[int32]int{elements / 2: 2 * elements, elements: elements} {
		o, f := parseTestCase(t, "", text.String())
		o.Features.MaxLiveBools = maxLiveBools
		if got := strings.Count(o.MergeAccesses(f).String(), " eq."); got != expected {
			t.Errorf("MaxLiveBools %d: got %d comparisons, expected %d", maxLiveBools, got, expected)
		}
	}
}
