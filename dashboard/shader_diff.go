package dashboard

import (
	"cmp"
	"slices"
	"sync"

	"github.com/shaderbench/shaderbench/bench/explain"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/compare"
	"github.com/shaderbench/shaderbench/dashboard/listing"
)

// shaderDiff explains how one shader changed. The diff page and the HTML report show it.
type shaderDiff struct {
	BaseResult bench.Row `json:"baseResult"`
	HeadResult bench.Row `json:"headResult"`
	// IsAdded and IsRemoved are set if the base or the head lacks the shader.
	IsAdded   bool `json:"added,omitempty"`
	IsRemoved bool `json:"removed,omitempty"`
	// Metrics are the exact metrics that both sides have.
	Metrics []*compare.MetricSummary `json:"figures"`
	// HasComparableCycles is false if a side has no cycles, or if their workloads or timing models differ.
	HasComparableCycles bool `json:"cyclesCompare"`
	// HasIncomparableCycles is set if both sides have cycles all the same.
	HasIncomparableCycles bool `json:"-"`
	// Cause says in one line why the cycles rose, or is empty.
	Cause string `json:"cause,omitempty"`
	// ChangedLines are the source lines whose cycles changed most or, without comparable cycles, whose instruction count did.
	ChangedLines []listing.LineChange `json:"lines"`
	// ErrorLine is the source line that the head's error names.
	ErrorLine *listing.LocatedLine `json:"errorLine,omitempty"`
	// HasCode is false if either side's code was not kept.
	HasCode bool `json:"hasCode"`
	listing.Diff
	IsFolded bool                 `json:"folded"`
	Sources  []listing.SourceDiff `json:"sources"`
	// BaseFiles and HeadFiles name the files that instructions refer to by index.
	BaseFiles []string `json:"baseFiles"`
	HeadFiles []string `json:"headFiles"`
}

// annotatedCode is one side of a diff.
type annotatedCode struct {
	code    []listing.Instruction
	sources []listing.Source
}

func annotateResult(r *bench.Result) annotatedCode {
	if r == nil {
		return annotatedCode{}
	}
	code := listing.BuildAssembly(r)
	return annotatedCode{code, listing.AnnotateSources(r, code)}
}

func (a annotatedCode) listFileNames() []string {
	names := make([]string, len(a.sources))
	for i, source := range a.sources {
		names[i] = source.Name
	}
	return names
}

// diffShader compares two results, of which one may be nil. With canFold, a long listing keeps only the changes and their context.
func diffShader(base, head *bench.Result, hideRenaming, canFold bool) *shaderDiff {
	const maxUnfoldedLength, contextLength, maxChangedLineCount = 40, 4, 8
	d := &shaderDiff{BaseResult: cmp.Or(base, head).Row, HeadResult: cmp.Or(head, base).Row, IsAdded: base == nil, IsRemoved: head == nil}
	var before annotatedCode
	var group sync.WaitGroup
	group.Go(func() { before = annotateResult(base) })
	after := annotateResult(head)
	group.Wait()
	d.BaseFiles, d.HeadFiles = before.listFileNames(), after.listFileNames()
	if base != nil && head != nil {
		d.Metrics = compareResults(*base, *head)
		d.HasComparableCycles = slices.ContainsFunc(d.Metrics, func(m *compare.MetricSummary) bool { return m.Name == bench.Cycles })
		d.HasIncomparableCycles = !d.HasComparableCycles && base.Values[bench.Cycles] > 0 && head.Values[bench.Cycles] > 0
		if d.HasComparableCycles && head.Values[bench.Cycles] > base.Values[bench.Cycles] && base.Detail != nil && head.Detail != nil {
			d.Cause = explain.DescribeCause(base.Detail, head.Detail)
		}
	}
	if head != nil && head.Status.IsFailure() {
		d.ErrorLine = listing.FindErrorLine(after.sources, head.Reason)
	}
	d.HasCode = (before.code != nil || d.IsAdded) && (after.code != nil || d.IsRemoved)

	// A side whose sources were not kept must not look as if they had been deleted.
	if (len(before.sources) > 0 || d.IsAdded) && (len(after.sources) > 0 || d.IsRemoved) {
		group.Go(func() {
			aligned := listing.AlignSources(before.sources, after.sources)
			if d.HasCode && base != nil && head != nil {
				d.ChangedLines = listing.FindChangedLines(aligned, d.HasComparableCycles, maxChangedLineCount)
			}
			if base == nil || head == nil || base.SourceHash != head.SourceHash {
				d.Sources = listing.FoldSources(aligned)
			}
		})
	}
	options := listing.DiffOptions{HideRenaming: hideRenaming, IgnoreCycles: !d.HasComparableCycles, Context: -1}
	if d.IsFolded = canFold && max(len(before.code), len(after.code)) > maxUnfoldedLength; d.IsFolded {
		options.Context = contextLength
	}
	if d.HasCode {
		d.Diff = listing.DiffAssembly(before.code, after.code, options)
	}
	group.Wait()
	return d
}

// compareResults runs the one comparison on a single shader.
func compareResults(base, head bench.Result) (summaries []*compare.MetricSummary) {
	var before, after bench.Set
	base.Key = head.Key
	before.Add(base)
	after.Add(head)
	for _, m := range compare.CompareTables(before.Tables[0], after.Tables[0], compare.Options{DeferChangeLists: true}).Metrics {
		if !m.IsNoisy && m.ShaderCount > 0 {
			summaries = append(summaries, m)
		}
	}
	return summaries
}

func getBlockRows(b *listing.Block) *[]listing.Row[listing.Instruction] { return &b.Rows }

func getSourceRows(d *listing.SourceDiff) *[]listing.Row[listing.SourceLine] { return &d.Rows }
