package dashboard

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/track"
	"github.com/shaderbench/shaderbench/store"
)

// emptyPage replaces any view's data while no commit has results.
type emptyPage struct {
	IsEmpty bool         `json:"empty"`
	Status  track.Status `json:"status"`
	// BrokenRun is the latest run, if there is one.
	BrokenRun *bench.Run `json:"broken,omitempty"`
}

func (s *server) newEmptyPage(broken *bench.Run) *emptyPage {
	return &emptyPage{IsEmpty: true, Status: s.Runner.Status(), BrokenRun: broken}
}

// BranchSelection is the selected branch, and the list of all branches.
type BranchSelection struct {
	Branch   string         `json:"branch"`
	Branches []store.Branch `json:"branches"`
}

// listBranches lists the tracked branches first, because the database also keeps those that are no longer tracked.
func (s *server) listBranches(ctx context.Context) ([]store.Branch, error) {
	branches, err := s.Store.ListBranches(ctx)
	tracked := s.Runner.Status().Branches
	findRank := func(b store.Branch) uint { return uint(slices.Index(tracked, b.Name)) }
	slices.SortStableFunc(branches, func(a, b store.Branch) int { return cmp.Compare(findRank(a), findRank(b)) })
	return branches, err
}

func (s *server) selectBranch(q *requestQuery) (BranchSelection, error) {
	branches, err := s.listBranches(q.ctx)
	selection := BranchSelection{strings.TrimSpace(q.Get("branch")), branches}
	switch {
	case err != nil || slices.ContainsFunc(branches, func(b store.Branch) bool { return b.Name == selection.Branch }):
	case selection.Branch != "":
		// Any commit can stand for a branch. It is listed, so that the menu matches the page.
		var id string
		if id, err = s.resolveRevision(q.ctx, selection.Branch); errors.Is(err, store.ErrNotFound) {
			err = newHTTPError(http.StatusNotFound, "no branch or commit is named %q", selection.Branch)
		}
		selection = BranchSelection{id, append(branches, store.Branch{Name: id, Tip: id})}
	case len(branches) > 0:
		selection.Branch = branches[0].Name
	}
	return selection, err
}

// selectRun returns the run that a parameter names, or else the branch's latest complete one, or nil.
func (s *server) selectRun(q *requestQuery, name string) (*bench.Run, error) {
	if q.Get(name) != "" {
		run, err := s.loadRun(q.ctx, q.Get(name))
		return &run, err
	}
	line, err := s.selectBranch(q)
	if err != nil || line.Branch == "" {
		return nil, err
	}
	const recent, all = 50, 0
	for _, limit := range []int{recent, all} {
		runs, err := s.Store.ListFirstParents(q.ctx, line.Branch, limit)
		if index := slices.IndexFunc(runs, func(r bench.Run) bool { return r.State == bench.Complete }); index >= 0 || err != nil {
			return &append(runs, bench.Run{})[max(0, index)], err
		}
	}
	return nil, nil
}

// ConfigOptions lists the values that each part of some configs takes.
type ConfigOptions struct {
	Targets    []string `json:"targets"`
	Variants   []string `json:"variants"`
	Toolchains []string `json:"toolchains"`
}

func collectConfigOptions(configs []bench.Config) (s ConfigOptions) {
	add := func(list *[]string, value string) {
		if !slices.Contains(*list, value) {
			*list = append(*list, value)
		}
	}
	for _, c := range configs {
		add(&s.Targets, c.Target)
		add(&s.Variants, c.Variant)
		add(&s.Toolchains, c.Toolchain)
	}
	return s
}

// collectMenuOptions lists every toolchain, and the targets and variants of the selected one.
func collectMenuOptions(configs []bench.Config, selected bench.Config) ConfigOptions {
	options := collectConfigOptions(bench.NewConfigFilter(bench.Config{Toolchain: selected.Toolchain}).SelectConfigs(configs))
	options.Toolchains = collectConfigOptions(configs).Toolchains
	return options
}

// parseConfig reads the parameters of a config. Those with the prefix win over those without.
func (q *requestQuery) parseConfig(prefix string) bench.Config {
	get := func(name string) string { return cmp.Or(q.Get(prefix+name), q.Get(name)) }
	return bench.Config{Toolchain: get("toolchain"), Target: q.Get("target"), Variant: get("variant")}
}

// selectConfig returns the first matching config, preferring the default variant.
func selectConfig(configs []bench.Config, expected bench.Config) (bench.Config, error) {
	found := bench.NewConfigFilter(expected).SelectConfigs(configs)
	if len(found) == 0 {
		return expected, newHTTPError(http.StatusNotFound, "there are no results for target %q, variant %q and toolchain %q",
			cmp.Or(expected.Target, "any"), cmp.Or(expected.Variant, "any"), cmp.Or(expected.Toolchain, "any"))
	}
	return found[max(0, slices.IndexFunc(found, func(c bench.Config) bool { return c.Variant == bench.DefaultVariant }))], nil
}

// selectNearestConfig is selectConfig for a page's menus, which can combine recorded names into a config that has no
// results. The variant is then dropped first, and the toolchain last. The API and unknown names get the error.
func (s *server) selectNearestConfig(q *requestQuery, configs []bench.Config, requested bench.Config) (bench.Config, error) {
	selected, err := selectConfig(configs, requested)
	if err == nil || strings.HasPrefix(q.Path, apiPrefix) {
		return selected, err
	}
	recorded, listErr := s.Store.ListConfigs(q.ctx)
	toolchain, target, variant := requested.Toolchain, requested.Target, requested.Variant
	for _, part := range []bench.Config{{Toolchain: toolchain}, {Target: target}, {Variant: variant}} {
		if len(bench.NewConfigFilter(part).SelectConfigs(recorded)) == 0 {
			return selected, cmp.Or(listErr, err)
		}
	}
	for _, relaxed := range []bench.Config{{Toolchain: toolchain, Target: target}, {Toolchain: toolchain, Variant: variant}, {Toolchain: toolchain}, {Target: target}, {}} {
		if nearest, relaxedErr := selectConfig(configs, relaxed); relaxedErr == nil {
			q.Notices = append(q.Notices, fmt.Sprintf("Showing %s, because %v.", nearest, err))
			return nearest, nil
		}
	}
	return selected, err
}

// parseMetric returns the parameter metric if it is among choices, and otherwise "". A recorded metric that is
// not among them gives a notice, because a link keeps its metric when it leads to another target.
func (s *server) parseMetric(q *requestQuery, choices []string) string {
	name := q.Get("metric")
	if name == "" || slices.Contains(choices, name) {
		return name
	}
	if recorded, err := s.Store.ListMetrics(q.ctx); err == nil && slices.Contains(listMetricNames(recorded), name) {
		q.Notices = append(q.Notices, fmt.Sprintf("These results have no %s, so the default metrics are shown.", name))
	} else {
		q.addError("metric must be one of %s, not %q", strings.Join(choices, ", "), name)
	}
	return ""
}

// selectVisibleMetrics reads the parameter metric: one name, all, or by default the primary ones.
func (s *server) selectVisibleMetrics(q *requestQuery, metrics []bench.Metric) []string {
	names := listMetricNames(metrics)
	switch choice := s.parseMetric(q, append([]string{"headline", "all"}, names...)); choice {
	case "", "headline":
		return selectPrimaryMetrics(metrics)
	case "all":
		return names
	default:
		return []string{choice}
	}
}

// selectAllTargets returns the configs with the variant and toolchain of one.
func selectAllTargets(configs []bench.Config, one bench.Config) []bench.Config {
	one.Target = ""
	return bench.NewConfigFilter(one).SelectConfigs(configs)
}

// selectPrimaryMetrics picks the metrics to show first: size, branches and cycles, or as many of another tool's.
func selectPrimaryMetrics(metrics []bench.Metric) (names []string) {
	headline := []string{bench.CodeBytes, bench.Branches, bench.Cycles}
	for _, m := range metrics {
		if slices.Contains(headline, m.Name) {
			names = append(names, m.Name)
		}
	}
	for _, m := range metrics {
		if len(names) < len(headline) && !slices.Contains(names, m.Name) && m.Direction != bench.Neutral {
			names = append(names, m.Name)
		}
	}
	slices.SortFunc(names, func(a, b string) int { return bench.CompareMetrics(bench.Metric{Name: a}, bench.Metric{Name: b}) })
	return names
}

func listMetricNames(metrics []bench.Metric) []string {
	names := make([]string, len(metrics))
	for i, m := range metrics {
		names[i] = m.Name
	}
	return names
}
