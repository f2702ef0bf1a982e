// Package baseline selects the two sides of a comparison, and loads or measures their results.
package baseline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/compare"
	"github.com/shaderbench/shaderbench/bench/config"
	"github.com/shaderbench/shaderbench/bench/corpus"
	"github.com/shaderbench/shaderbench/bench/format"
	"github.com/shaderbench/shaderbench/bench/measure"
	"github.com/shaderbench/shaderbench/bench/track"
)

// History is the part of the database that a comparison reads.
type History interface {
	ResolveCommit(ctx context.Context, name string) (string, error)
	LoadRun(ctx context.Context, id string) (bench.Run, error)
	ListRunConfigs(ctx context.Context, id string) ([]bench.Config, error)
	LoadResults(ctx context.Context, id string, configs ...bench.Config) (*bench.Set, error)
	LoadAlignedResults(ctx context.Context, ids [2]string, filter bench.Filter) ([2]*bench.Set, map[bench.Config]*compare.Alignment, error)
	LoadDetail(ctx context.Context, id string, c bench.Config, key bench.Key) (*bench.Detail, error)
	ReadChanges(ctx context.Context, base, head string) (bench.Commit, error)
}

// Options describe where results can come from, and how missing ones are measured.
type Options struct {
	Config  *config.Config
	Request measure.Request
	// History and Project are nil if there is no database or no repository.
	History History
	Project *track.Project
	// ProjectErr says why Project is nil. It is reported only if an operand is not found.
	ProjectErr error
	// UseMergeBase replaces the base by the merge base of the two revisions.
	UseMergeBase bool
	// KeepRows gives the report's tables all of their Rows. Two recorded runs compare faster without.
	KeepRows bool
	// Log receives progress messages, and NewProgressBar returns a measure.Request's Progress.
	Log            io.Writer
	NewProgressBar func(label string) func(done, total int)
}

// comparer finds or measures the results for both operands.
type comparer struct {
	Options
	ctx context.Context
	// warnings come from measuring, and are added to the report's.
	warnings []string
}

// Compare compares two operands, each a result file, a revision, a recorded id, a variant, a toolchain,
// or "." for the working tree. It records nothing.
func Compare(ctx context.Context, base, head string, options Options) (*compare.Report, error) {
	return (&comparer{Options: options, ctx: ctx}).compare(base, head)
}

func (c *comparer) compare(baseName, headName string) (*compare.Report, error) {
	base, err := c.resolveOperand(baseName)
	if err != nil {
		return nil, err
	}
	head, err := c.resolveOperand(headName)
	if err != nil {
		return nil, err
	}
	if c.UseMergeBase {
		if base, err = c.resolveMergeBase(base, head); err != nil {
			return nil, err
		}
	}
	changes, err := c.readChanges(base, head)
	if err != nil {
		return nil, err
	}
	configChanges, err := c.selectConfigs(&base, &head, changes.RenamedFiles)
	if err != nil {
		return nil, err
	}
	if err := c.createMeasurers(&base, &head); err != nil {
		return nil, err
	}
	if err := c.selectRecordedRuns(&base, &head); err != nil {
		return nil, err
	}
	sets, alignments, err := c.loadAlignedRuns(base, head)
	if err == nil && alignments == nil {
		sets, err = c.loadComparableSets(base, head)
	}
	if err != nil {
		return nil, err
	}
	for _, set := range sets {
		set.ApplyDirections(base.config.CollectDirections())
	}
	options := compare.Options{Policy: base.config.Policy, BaseName: base.label, HeadName: head.label, Alignments: alignments, DeferChangeLists: true}
	// A run may have been recorded with other targets than are measured now, and toolchains have different ones.
	options.SkipUnpairedConfigs = alignments != nil || (base.kind != fileOperand || head.kind != fileOperand) && sets[0].Len() > 0 && sets[1].Len() > 0
	options.DeletedFiles, options.RenamedFiles, options.AcceptGlobs = changes.DeletedFiles, changes.RenamedFiles, changes.AcceptGlobs
	// A file that moves under a new exclusion is lost, like one that is excluded in place.
	options.DeletedFiles = slices.DeleteFunc(options.DeletedFiles, func(oldPath string) bool {
		newPath, isRenamed := changes.RenamedFiles[oldPath]
		return isRenamed && base.config != head.config &&
			c.Project.WithConfig(head.config).IsExcluded(newPath) && !c.Project.WithConfig(base.config).IsExcluded(newPath)
	})
	report := compare.CompareSets(sets[0], sets[1], options)
	if len(report.Tables) == 0 {
		return nil, fmt.Errorf("the two sides have no target in common: %s", strings.Join(report.Warnings, "; "))
	}
	report.Warnings, report.ConfigChanges = append(c.warnings, report.Warnings...), configChanges
	loadBaseDetail, loadHeadDetail := c.newDetailLoader(base, sets[0], sets[1]), c.newDetailLoader(head, sets[1], sets[0])
	report.LoadDetail = func(isBase bool, config bench.Config, key bench.Key) (*bench.Detail, error) {
		if isBase {
			return loadBaseDetail(config, key)
		}
		return loadHeadDetail(config, key)
	}
	return report, nil
}

// loadComparableSets returns every row of both sides.
func (c *comparer) loadComparableSets(base, head operand) ([2]*bench.Set, error) {
	sets, err := c.loadOperands(base, head)
	if err != nil {
		return sets, err
	}
	if err := c.checkNotEmpty(sets, head); err != nil {
		return sets, err
	}
	return sets, c.rerunBaseOnHeadWorkloads(base, head, sets)
}

// checkNotEmpty rejects a comparison that would pass only because it has no shaders.
func (c *comparer) checkNotEmpty(sets [2]*bench.Set, head operand) error {
	if sets[0].Len()+sets[1].Len() == 0 {
		return errors.New("neither side has results for the given paths, targets and variants")
	}
	if sets[1].Len() == 0 && len(c.Request.Paths) == 0 {
		return fmt.Errorf("%s: %w", head.label, corpus.ErrNoShaders)
	}
	for _, path := range c.Request.Paths {
		if !slices.ContainsFunc(slices.Concat(sets[0].Tables, sets[1].Tables), func(t *bench.Table) bool { return t.HasShader(path) }) {
			return fmt.Errorf("neither side has a shader under %s", path)
		}
	}
	return nil
}

// resolveMergeBase keeps what has landed on the base since the head left it from counting against the head.
func (c *comparer) resolveMergeBase(base, head operand) (operand, error) {
	tip := head.commitHash
	if head.kind == treeOperand {
		tip = ResolveGitCommit(c.ctx, c.Project, "HEAD", false)
	}
	if base.commitHash == "" || tip == "" {
		return base, nil
	}
	id, err := c.Project.FindMergeBase(c.ctx, base.commitHash, tip)
	if err != nil {
		return base, err
	}
	fmt.Fprintf(c.Log, "comparing with %s, the merge base of %s and %s\n", bench.AbbreviateID(id), base.name, cmp.Or(head.name, "HEAD"))
	merged, err := c.resolveOperand(string(revOperand) + ":" + id)
	merged.label = fmt.Sprintf("%s (merge base with %s)", bench.AbbreviateID(id), base.name)
	return merged, err
}

// createMeasurers measures in checkouts when a side is a revision, or a working tree that has to be built.
func (c *comparer) createMeasurers(base, head *operand) (err error) {
	needsBuild := c.Project != nil && c.Project.HasCommands() && (base.kind == treeOperand || head.kind == treeOperand)
	if base.commitHash == "" && head.commitHash == "" && !needsBuild {
		return nil
	}
	c.Request.Paths = slices.Clone(c.Request.Paths)
	for i, path := range c.Request.Paths {
		if rel, inside := c.Project.MakeRelative(path); inside {
			c.Request.Paths[i] = rel
		} else if abs, err := filepath.Abs(path); err == nil && c.Project.Root != "" {
			c.Request.Paths[i] = filepath.ToSlash(abs)
		}
	}
	for _, o := range []*operand{base, head} {
		if o.measurer, err = c.Project.WithConfig(o.config).NewCommitMeasurer(c.Request); err != nil {
			return err
		}
		o.measurer.OnMissingPath = func(id, path string) {
			c.warnings = append(c.warnings, fmt.Sprintf("%s is not in %s", path, cmp.Or(bench.AbbreviateID(id), "the working tree")))
		}
	}
	return nil
}

// loadOperands reads two files at once. Other operands load one after the other, so that timings are not disturbed.
func (c *comparer) loadOperands(base, head operand) (sets [2]*bench.Set, err error) {
	loadHead := sync.OnceValues(func() (*bench.Set, error) { return c.loadOperand(head) })
	if base.kind == fileOperand && head.kind == fileOperand {
		go func() { _, _ = loadHead() }()
	}
	if sets[0], err = c.loadOperand(base); err == nil {
		sets[1], err = loadHead()
	}
	return sets, err
}

func (c *comparer) loadOperand(o operand) (set *bench.Set, err error) {
	switch {
	case o.kind == fileOperand:
		set, err = format.ReadFile(o.name, format.Options{})
	case o.usesRecordedRun:
		set, err = c.History.LoadResults(c.ctx, o.run.ID)
	case o.isMeasuredInCheckout():
		fmt.Fprintln(c.Log, "measuring", o.label)
		set, err = o.measurer.Measure(c.ctx, o.commitHash)
		if broken, ok := errors.AsType[*track.BrokenCommitError](err); ok && broken.IsCorpusEmpty {
			return &bench.Set{}, nil
		} else if ok {
			fmt.Fprint(c.Log, track.FormatLogTail(broken.Log))
		}
		if err != nil {
			err = fmt.Errorf("%s: %w", o.label, err)
		}
	default:
		return c.measureInProcess(o)
	}
	if err != nil {
		return nil, err
	}
	// These results were not measured with the paths and flags.
	return bench.Filter{Targets: c.Request.Targets, Variants: c.Request.Variants, Shaders: c.Request.Paths}.Apply(set), nil
}

func (c *comparer) measureInProcess(o operand) (*bench.Set, error) {
	request := c.Request
	request.OnProgress = c.NewProgressBar("measuring " + o.label)
	switch o.kind {
	case variantOperand:
		request.Variants = []string{o.name}
	case toolchainOperand:
		request.Toolchain = o.name
	}
	if o.measurer != nil {
		request.Dir = c.Project.Root
		if len(request.Paths)+len(o.config.Corpus.Paths) == 0 { // the other side is not the built-in corpus either
			request.Paths = o.measurer.ListCorpusPaths()
		}
	}
	return measure.Run(c.ctx, o.config, request)
}

func (c *comparer) readChanges(base, head operand) (changes bench.Commit, err error) {
	switch {
	case base.commitHash != "" && (head.commitHash != "" || head.kind == treeOperand):
		return c.Project.ReadChanges(c.ctx, base.commitHash, head.commitHash)
	case base.run.ID != "" && head.run.ID != "":
		return c.History.ReadChanges(c.ctx, base.run.ID, head.run.ID)
	}
	return changes, err
}
