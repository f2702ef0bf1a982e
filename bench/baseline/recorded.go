package baseline

import (
	"slices"
	"strings"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/compare"
	"github.com/shaderbench/shaderbench/bench/measure"
)

// selectRecordedRuns decides which sides come from the database.
func (c *comparer) selectRecordedRuns(base, head *operand) (err error) {
	if base.usesRecordedRun, err = c.canUseRecordedRun(*base, *head); err != nil {
		return err
	}
	if head.usesRecordedRun, err = c.canUseRecordedRun(*head, *base); err != nil {
		return err
	}
	// A path may reach beyond the corpus that was recorded, so that only the side that is measured would have it.
	for _, sides := range [][2]*operand{{base, head}, {head, base}} {
		if o, other := sides[0], sides[1]; len(c.Request.Paths) > 0 && o.isReproducible() && other.kind != fileOperand && !other.usesRecordedRun {
			o.usesRecordedRun = false
		}
	}
	return nil
}

// isReproducible reports whether the side's run was measured from a commit that git has, and not imported.
func (o operand) isReproducible() bool { return o.commitHash != "" && o.run.InputHash != 0 }

// canUseRecordedRun rejects a run that was made with other tools or settings, which would look like a change.
func (c *comparer) canUseRecordedRun(o, other operand) (bool, error) {
	switch {
	case o.kind != revOperand:
		return false, nil
	case o.commitHash == "":
		return true, nil
	case o.run.State != bench.Complete || c.Request.CompileCount != 0 || c.Request.Toolchain != "":
		return false, nil
	case !o.isReproducible():
		return true, nil
	}
	if isPartial, err := c.isPartialRun(o); err != nil || isPartial || other.kind == fileOperand {
		return !isPartial, err
	}
	// Paths, targets and variants only select among the results.
	measurer, err := c.Project.WithConfig(o.config).NewCommitMeasurer(measure.Request{StaticOnly: c.Request.StaticOnly})
	if err != nil {
		return false, err
	}
	return measurer.IsUpToDate(c.ctx, o.run)
}

// isPartialRun reports whether a recorded run lacks a target or a variant that was requested.
func (c *comparer) isPartialRun(o operand) (bool, error) {
	configs, err := c.History.ListRunConfigs(c.ctx, o.run.ID)
	lacks := func(requested, configured []string, field func(bench.Config) string) bool {
		return slices.ContainsFunc(requested, func(name string) bool {
			if name == bench.MatchAll {
				return !slices.Contains(configured, name)
			}
			return !slices.ContainsFunc(configs, func(config bench.Config) bool { return strings.EqualFold(field(config), name) })
		})
	}
	return lacks(c.Request.Targets, o.config.Measure.Targets, func(config bench.Config) string { return config.Target }) ||
		lacks(c.Request.Variants, o.config.Measure.Variants, func(config bench.Config) string { return config.Variant }), err
}

// loadAlignedRuns loads two recorded runs without the rows that they have in common. alignments is nil if the
// comparison needs every row.
func (c *comparer) loadAlignedRuns(base, head operand) (sets [2]*bench.Set, alignments map[bench.Config]*compare.Alignment, err error) {
	if !base.usesRecordedRun || !head.usesRecordedRun || c.KeepRows || len(c.Request.Paths) > 0 {
		return sets, nil, nil
	}
	sets, alignments, err = c.History.LoadAlignedResults(c.ctx, [2]string{base.run.ID, head.run.ID}, bench.Filter{Targets: c.Request.Targets, Variants: c.Request.Variants})
	for _, a := range alignments {
		if !slices.Contains(a.IsCommon, true) && (len(a.Base.Rows) == 0 || len(a.Head.Rows) == 0) {
			return sets, nil, nil
		}
		for position, index := range a.Head.Indices {
			if basePosition, isShared := slices.BinarySearch(a.Base.Indices, index); isShared && c.canRerunBase(base, head) &&
				needsRerun(&a.Base.Rows[basePosition], &a.Head.Rows[position]) {
				return sets, nil, nil
			}
		}
	}
	return sets, alignments, err
}
