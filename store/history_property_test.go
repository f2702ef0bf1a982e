package store_test

import (
	"flag"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/store"
)

var historyCount = flag.Uint64("histories", 8, "number of random histories to check against the model")

// branchEvent moves a branch, or deletes it if tip is nil.
type branchEvent struct {
	branch string
	tip    *modelCommit
}

type historyGenerator struct {
	*rand.Rand
	modelHistory
	events []branchEvent
	// isGradual makes most edits small rises of every shader, so that totals drift too.
	isGradual bool
}

func selectRandom[T any](r *rand.Rand, items []T) T { return items[r.IntN(len(items))] }

func (g *historyGenerator) setBranch(name string, tip *modelCommit) {
	for _, c := range g.branches[name].listPath() {
		c.isAbandoned = c.isAbandoned || !slices.Contains(tip.listPath(), c)
	}
	if g.branches[name], g.events = tip, append(g.events, branchEvent{name, tip}); tip == nil {
		delete(g.branches, name)
	}
}

// editSources returns a copy of sources with one random edit. Small rises are common, so that values drift.
func (g *historyGenerator) editSources(sources modelSizes) modelSizes {
	edited := maps.Clone(sources)
	shader := selectRandom(g.Rand, []string{"a", "a", "a", "b", "b", "c", "d"})
	size, choice := sources[shader], g.IntN(20)
	if g.isGradual && g.IntN(5) > 0 {
		choice = 10
	}
	switch {
	case size <= 0:
		edited[shader] = selectRandom(g.Rand, []float64{1000, 1100, 3000})
	case choice == 0 && shader != "a":
		delete(edited, shader)
	case choice <= 2:
		edited[shader] = brokenSize
	case choice <= 5:
		edited[shader] = math.Round(size * selectRandom(g.Rand, []float64{0.8, 0.95, 0.99, 1.05, 1.5}))
	case choice <= 10:
		for name, size := range sources {
			edited[name] = max(brokenSize, math.Floor(size*1.009))
		}
	default:
		edited[shader] = math.Floor(size * 1.029)
	}
	return edited
}

func (g *historyGenerator) addCommit(branch string, parent *modelCommit, sources modelSizes) {
	c := &modelCommit{id: fmt.Sprint("c", len(g.commits)), parent: parent, sources: sources}
	if parent != nil {
		for _, shader := range slices.Sorted(maps.Keys(parent.sources)) {
			if _, isKept := sources[shader]; !isKept && g.IntN(2) == 0 { // otherwise it is lost
				c.deletedFiles = append(c.deletedFiles, shader)
			}
		}
	}
	if g.isGradual || g.IntN(10) > 0 {
		c.results = map[string]modelSizes{"first": sources}
		if _, hasShader := sources["b"]; hasShader && g.IntN(4) > 0 {
			c.results["second"] = modelSizes{"b": sources["b"], "constant": 5000}
		}
	}
	g.commits = append(g.commits, c)
	g.setBranch(branch, c)
}

func generateHistory(seed uint64) *historyGenerator {
	g := &historyGenerator{Rand: rand.New(rand.NewPCG(seed, 14)), modelHistory: modelHistory{branches: map[string]*modelCommit{}}}
	g.isGradual = seed%4 == 3
	g.addCommit("main", nil, modelSizes{"a": 1000, "b": 1000, "c": 3000})
	for len(g.commits) < 40 {
		branch := selectRandom(g.Rand, append(slices.Sorted(maps.Keys(g.branches)), "main", "main"))
		tip := g.branches[branch]
		path := tip.listPath()
		recent := selectRandom(g.Rand, path[max(0, len(path)-4):])
		switch choice := g.IntN(24); {
		case choice == 0:
			g.setBranch(fmt.Sprint("topic", len(g.events)), recent)
		case choice == 1 && branch != "main":
			g.setBranch(branch, nil)
		case choice == 2: // a force push
			g.setBranch(branch, recent)
		case choice == 3 && tip.parent != nil: // an amend
			g.addCommit(branch, tip.parent, g.editSources(tip.sources))
		case choice <= 6 && (!g.isGradual || choice == 6): // a revert
			g.addCommit(branch, tip, recent.sources)
		default:
			g.addCommit(branch, tip, g.editSources(tip.sources))
		}
	}
	return g
}

func (c *modelCommit) buildRecording() bench.Recording {
	r := bench.Recording{Commit: bench.Commit{ID: c.id, DeletedFiles: c.deletedFiles}, ErrorMessage: "build failed"}
	if c.parent != nil {
		r.Parent = c.parent.id
	}
	for _, target := range slices.Sorted(maps.Keys(c.results)) {
		if r.Set == nil {
			r.Set = &bench.Set{}
		}
		for _, shader := range slices.Sorted(maps.Keys(c.results[target])) {
			result := bench.Result{Config: testConfig, Row: bench.Row{Key: bench.Key{Shader: shader}, Status: bench.Failed}}
			if size := c.results[target][shader]; size != brokenSize {
				result.Status, result.Values = bench.OK, map[string]float64{bench.CodeBytes: size}
			}
			result.Target = target
			r.Set.Add(result)
		}
	}
	return r
}

func (f storeFixture) applyBranchEvent(e branchEvent) {
	if e.tip == nil {
		requireNoError(f.T, f.DeleteBranch(f.Context(), e.branch))
		return
	}
	requireNoError(f.T, f.AddCommits(f.Context(), []bench.Commit{e.tip.buildRecording().Commit}))
	requireNoError(f.T, f.SetBranch(f.Context(), e.branch, e.tip.id))
}

// arrivalOrders holds the ways in which a history can reach the store.
var arrivalOrders = map[string]func(storeFixture, *historyGenerator){
	"in order": func(f storeFixture, g *historyGenerator) {
		for _, e := range g.events {
			if f.applyBranchEvent(e); e.tip != nil {
				must(f.Record(f.Context(), e.tip.buildRecording()))
			}
		}
	},
	"results precede the branches": func(f storeFixture, g *historyGenerator) {
		for _, e := range g.events {
			if e.tip != nil {
				must(f.Record(f.Context(), e.tip.buildRecording()))
			}
			f.applyBranchEvent(e)
		}
	},
	"results lag behind the branches": func(f storeFixture, g *historyGenerator) {
		pending := slices.Clone(g.commits)
		g.Shuffle(len(pending), reflect.Swapper(pending))
		for _, e := range g.events {
			f.applyBranchEvent(e)
			if index := slices.IndexFunc(pending, func(c *modelCommit) bool { return slices.Contains(e.tip.listPath(), c) }); index >= 0 && g.IntN(2) == 0 {
				must(f.Record(f.Context(), pending[index].buildRecording()))
				pending = slices.Delete(pending, index, index+1)
			}
		}
		for _, c := range pending {
			must(f.Record(f.Context(), c.buildRecording()))
		}
	},
	"imports in any order, some of them wrong at first": func(f storeFixture, g *historyGenerator) {
		var mistaken []*modelCommit
		for _, index := range g.Perm(len(g.commits)) {
			c := g.commits[index]
			r := c.buildRecording()
			if c.results != nil && g.IntN(5) == 0 {
				r.Set, mistaken = selectRandom(g.Rand, g.commits).buildRecording().Set, append(mistaken, c)
			}
			must(f.Record(f.Context(), r))
		}
		for _, e := range g.events {
			f.applyBranchEvent(e)
		}
		for _, c := range mistaken {
			r := c.buildRecording()
			r.ReplaceExisting = true
			must(f.Record(f.Context(), r))
		}
	},
}

func (f storeFixture) checkAgainstModel(h *modelHistory) (summaries map[string]string) {
	depths := map[string]int{}
	for _, c := range h.commits {
		depths[c.id] = len(c.listPath())
	}
	var alerts []string
	summaries, previousDepth := map[string]string{}, math.MaxInt
	for _, a := range must(f.ListAlerts(f.Context(), store.AlertFilter{})) {
		alerts = append(alerts, fmt.Sprint(a.Commit.ID, " ", a.State, " ", max(0, depths[a.RecoveredBy]-depths[a.Commit.ID])))
		assertEqual(f.T, "alerts are listed newest first", depths[a.Commit.ID] <= previousDepth, true)
		// The order of findings follows the order in which targets and shaders were first recorded.
		summaries[a.Commit.ID], previousDepth = fmt.Sprint(a.RecoveredBy, strings.Count(a.Summary, "\n")), depths[a.Commit.ID]
	}
	slices.Sort(alerts)
	assertEqual(f.T, "alerts", alerts, h.describeAlerts())
	for branch, tip := range h.branches {
		end := tip.listPath()[len(tip.listPath())/2]
		for _, r := range []store.TrendRange{{Tip: branch}, {Tip: branch, End: end.id, Limit: 3}} {
			trends := must(f.LoadTrends(f.Context(), r))
			endIndex := depths[trends.Runs[len(trends.Runs)-1].ID]
			startIndex := endIndex - len(trends.Runs)
			for _, trend := range trends.Configs {
				measured, adjusted := computeTrend(tip, trend.Target)
				assertEqual(f.T, fmt.Sprint("trend of ", trend.Target, r), fmt.Sprint(trend.Metrics[0].Total, trend.Metrics[0].AdjustedTotal),
					fmt.Sprint(measured[startIndex:endIndex], adjusted[startIndex:endIndex]))
			}
		}
	}
	return summaries
}

func TestRandomHistoriesMatchModelInAnyArrivalOrder(t *testing.T) {
	for seed := range *historyCount {
		var expected map[string]string
		for name, recordHistory := range arrivalOrders {
			t.Run(fmt.Sprint(seed, " ", name), func(t *testing.T) {
				f, g := newStoreFixture(t), generateHistory(seed)
				recordHistory(f, g)
				summaries := f.checkAgainstModel(&g.modelHistory)
				if expected == nil {
					expected = summaries
				}
				assertEqual(t, "recovering commits and findings", summaries, expected)
			})
		}
	}
}
