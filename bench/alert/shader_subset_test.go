package alert

import (
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
)

func generateStep(random *rand.Rand, base CommitKey) *Step {
	const shaderCount = 80
	ids := random.Perm(shaderCount)
	step := &Step{Base: base, HasSameSetup: true, Removed: ids[:1], Broken: ids[1:2], Renames: map[int]int{ids[2]: ids[3], ids[4]: ids[5]}}
	for metricID := range 2 {
		m := MetricStep{MetricID: metricID, MaxRatio: 1.1}
		for id := range shaderCount {
			if ratio := 0.95 + 0.15*random.Float64(); random.IntN(3) == 0 {
				m.Changes = append(m.Changes, ValueChange{id, ratio, ratio > 1.08})
			}
		}
		step.Metrics = append(step.Metrics, m)
	}
	return step
}

func TestReplayOfCandidatesFindsSameDrifts(t *testing.T) {
	const stepCount, replayLength = 60, 6
	random := rand.New(rand.NewPCG(1, 2))
	var steps []*Step
	levels, driftCount := []Levels{{}}, 0
	for n := range stepCount {
		step := generateStep(random, CommitKey(n+1))
		next, expected := levels[n].Advance(step, false)
		steps, levels, driftCount = append(steps, step), append(levels, next), driftCount+len(expected)

		first := max(0, n-replayLength)
		shaderIDs := step.ListDriftCandidates()
		for _, earlier := range slices.Backward(steps[first:]) {
			shaderIDs = earlier.AddFormerIDs(shaderIDs)
		}
		subset := levels[first].SelectShaders(shaderIDs)
		for _, earlier := range steps[first:n] {
			subset, _ = subset.Advance(earlier.SelectShaders(shaderIDs), false)
		}
		if _, got := subset.Advance(step.SelectShaders(step.ListDriftCandidates()), false); fmt.Sprint(got) != fmt.Sprint(expected) {
			t.Fatalf("step %d: got drifts %v, expected %v", n, got, expected)
		}

		var pages []Levels
		pagesByNumber := next.SplitPages()
		for _, number := range slices.Sorted(maps.Keys(pagesByNumber)) {
			pages = append(pages, pagesByNumber[number])
		}
		if !bytes.Equal(JoinPages(pages).Encode(), next.Encode()) {
			t.Fatalf("step %d: the joined pages differ from the levels", n)
		}
	}
	if driftCount == 0 {
		t.Fatal("no step has a drift")
	}
}

func TestReplayEqualsAdvancingByEachStep(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var steps []RecordedStep
	levels := []Levels{{}}
	for n := range 60 {
		step := RecordedStep{generateStep(random, CommitKey(n+1)), random.IntN(4) == 0}
		if random.IntN(5) > 0 {
			step.Removed, step.Renames = nil, nil
		}
		next, _ := levels[n].Advance(step.Step, step.IsAcknowledged)
		steps, levels = append(steps, step), append(levels, next)
		first := random.IntN(n + 1)
		before := levels[first].Encode()
		if !bytes.Equal(levels[first].Replay(steps[first:]).Encode(), next.Encode()) || !bytes.Equal(levels[first].Encode(), before) {
			t.Fatalf("replaying steps %d to %d gives other levels, or modifies its input", first, n)
		}
	}
}
