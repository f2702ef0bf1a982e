package measure

import (
	"testing"

	"github.com/shaderbench/shaderbench/bench"
)

func TestSIMD32IsMeasuredOnlyWhenRequested(t *testing.T) {
	const target = "gen12-simd32"
	defaultPlan := newPlan(t, Request{})
	defaultPlan.Items = defaultPlan.Items[:1]
	for _, r := range runPlan(t, defaultPlan) {
		if r.Target == target {
			t.Errorf("%s was measured on %s by default", r.Shader, target)
		}
	}
	results := runPlan(t, newPlan(t, Request{Targets: []string{target}}))
	if len(results) == 0 {
		t.Fatalf("no results for %s", target)
	}
	expectStatus(t, results, bench.OK, "")
}
