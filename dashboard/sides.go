package dashboard

import (
	"cmp"
	"errors"
	"net/http"
	"strings"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/compare"
	"github.com/shaderbench/shaderbench/store"
)

// ComparisonOperand is one side of a comparison.
type ComparisonOperand struct {
	Run    bench.Run    `json:"run"`
	Config bench.Config `json:"config"`
	ConfigOptions
	configs []bench.Config
}

// errNoResults says that no commit has results.
var errNoResults = errors.New("nothing is recorded yet")

// selectOperands reads what to compare. The head defaults to the latest run, and the base to the head's
// measured ancestor, or to the head itself if the sides differ in variant or toolchain.
func (s *server) selectOperands(q *requestQuery) (base, head ComparisonOperand, err error) {
	latest, err := s.selectRun(q, "head")
	if err != nil || latest == nil {
		return base, head, cmp.Or(err, errNoResults)
	}
	head.Run = *latest
	name := cmp.Or(q.Get("base"), head.Run.Base, head.Run.ID)
	if q.Get("base") == "" && q.parseConfig("base-") != q.parseConfig("head-") {
		name = head.Run.ID
	}
	if base.Run, err = s.loadRun(q.ctx, name); err != nil {
		return base, head, err
	}
	for prefix, side := range map[string]*ComparisonOperand{"base-": &base, "head-": &head} {
		if side.Run.State == bench.Broken || side.Run.State == bench.Unmeasured {
			return base, head, newHTTPError(http.StatusNotFound, "%s has no results: %s", bench.AbbreviateID(side.Run.ID), cmp.Or(side.Run.ErrorMessage, "it has not been measured"))
		}
		if side.configs, err = s.Store.ListRunConfigs(q.ctx, side.Run.ID); err != nil {
			return base, head, err
		}
		side.ConfigOptions, side.Config = collectConfigOptions(side.configs), q.parseConfig(prefix)
	}
	return base, head, nil
}

// loadReport compares everything that two commits share, or all targets of the variants and toolchains that are named.
func (s *server) loadReport(q *requestQuery, base, head *ComparisonOperand) (*compare.Report, error) {
	selections := []store.Selection{{Commit: base.Run.ID}, {Commit: head.Run.ID}}
	if base.Config != head.Config {
		for i, side := range []*ComparisonOperand{base, head} {
			side.Config.Target = ""
			one, err := s.selectNearestConfig(q, side.configs, side.Config)
			if err != nil {
				return nil, err
			}
			side.Config.Toolchain, side.Config.Variant = one.Toolchain, one.Variant
			selections[i].Configs = selectAllTargets(side.configs, one)
		}
	}
	report, err := s.Store.Compare(q.ctx, selections[0], selections[1])
	if err == nil && base.Config != head.Config {
		report.Base, report.Head = labelOperand(report.Base, base.Config, head.Config), labelOperand(report.Head, head.Config, base.Config)
	}
	return report, err
}

// labelOperand adds to a commit's name the variant and toolchain that tell it from the other side.
func labelOperand(commit string, c, other bench.Config) string {
	if c.Toolchain != other.Toolchain {
		commit += " " + c.Toolchain
	}
	if c.Variant != other.Variant {
		commit += " " + c.Variant
	}
	return commit
}

func (s *server) handleMarkdown(w http.ResponseWriter, r *http.Request) error {
	q := newRequestQuery(r)
	base, head, err := s.selectOperands(q)
	if errors.Is(err, errNoResults) {
		return newHTTPError(http.StatusNotFound, "%v", err)
	} else if err != nil {
		return err
	}
	report, err := s.loadReport(q, &base, &head)
	if err != nil {
		return err
	}
	var text strings.Builder
	if err := report.Write(&text, compare.Markdown, compare.DefaultRowLimit); err != nil {
		return err
	}
	return writeText(w, "text/plain", text.String())
}
