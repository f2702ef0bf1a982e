package dashboard

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/dashboard/listing"
	"github.com/shaderbench/shaderbench/store"
)

// linesPerPage bounds the assembly, and the source, on one page.
const linesPerPage = 500

// These bound the page's description of generated inputs. The explain command lists all.
const maxInputCount, maxBlockingBranchCount = 200, 3

type shaderPage struct {
	Run    bench.Run    `json:"run"`
	Config bench.Config `json:"config"`
	ConfigOptions
	Result  bench.Row     `json:"result"`
	Values  []MetricValue `json:"figures"`
	Metrics []string      `json:"metrics"`
	Points  []CommitPoint `json:"points"`
	Trends  []Trend       `json:"trends"`
	// Assembly is one page of the code, which starts at instruction FirstInstructionIndex.
	Assembly              []listing.Instruction `json:"assembly"`
	FirstInstructionIndex int                   `json:"first"`
	Pagination            Pagination            `json:"paging"`
	// Sources lists every file, with only the lines of one page. The pages run through all files in order.
	Sources          []listing.Source      `json:"sources"`
	SourcePagination Pagination            `json:"sourcePaging"`
	CostliestLines   []listing.LocatedLine `json:"costliestLines"`
	// Explanation leaves out the lists that have an entry for each instruction.
	Explanation   *bench.Explanation `json:"explanation,omitempty"`
	LiveRegisters RegisterPressure   `json:"liveRegisters,omitempty"`
	// Inputs is nil unless they were generated. It lists at most maxInputCount values.
	Inputs            *bench.InputDescription `json:"inputs,omitempty"`
	OmittedInputCount int                     `json:"omittedInputs,omitempty"`
	// ErrorLine is the source line that the result's error names.
	ErrorLine *listing.LocatedLine `json:"errorLine,omitempty"`
	// TotalCycles is the sum over all instructions.
	TotalCycles uint64 `json:"-"`
	// MaxInstructionCycles and MaxLineCycles are the most cycles of an instruction and of a source line.
	MaxInstructionCycles uint64 `json:"-"`
	MaxLineCycles        uint64 `json:"-"`
	// SelectedFileIndex and SelectedLine name the source line whose instructions are marked.
	SelectedFileIndex, SelectedLine int `json:"-"`
	// fileLineOffsets holds the number of lines before each file, and then that of all lines.
	fileLineOffsets []int
}

// MetricValue is one metric of one result.
type MetricValue struct {
	bench.Metric
	Value float64 `json:"value"`
}

// parseShaderKey reads a shader's name. Without a stage, that of the first shader of the name is taken.
func (s *server) parseShaderKey(q *requestQuery) (bench.Key, error) {
	key := bench.Key{Shader: q.requireParameter("shader"), Stage: q.Get("stage")}
	if key.Stage != "" || key.Shader == "" {
		return key, nil
	}
	found, err := s.findShader(q, key)
	return found.Key, err
}

// findShader returns the configs that have ever had a shader. An empty stage matches any.
func (s *server) findShader(q *requestQuery, key bench.Key) (store.ShaderSearchResult, error) {
	const maxStageCount = 50 // the shortest names come first, and several stages can share one
	found, _, err := s.Store.SearchShaders(q.ctx, store.SearchQuery{Text: key.Shader, Limit: maxStageCount})
	for _, shader := range found {
		if shader.Shader == key.Shader && shader.Stage == cmp.Or(key.Stage, shader.Stage) {
			return shader, nil
		}
	}
	return store.ShaderSearchResult{Key: key}, err
}

func (s *server) loadShaderPage(q *requestQuery) (any, error) {
	key, err := s.parseShaderKey(q)
	if err != nil {
		return nil, err
	}
	run, err := s.selectRun(q, "commit")
	if err != nil || run == nil {
		return s.newEmptyPage(nil), err
	}
	v := &shaderPage{Run: *run, SelectedFileIndex: q.parseInt("file", 0, 0), SelectedLine: q.parseInt("line", 0, 0)}
	result, err := s.loadSelectedResult(q, v, key)
	if errors.Is(err, store.ErrNotFound) && q.Get("commit") == "" {
		if v.Run, err = s.findLastRunWithShader(q, key, err); err == nil {
			result, err = s.loadSelectedResult(q, v, key)
		}
	}
	if err != nil {
		return nil, err
	}
	history, err := s.loadShaderHistory(q, v.Run.ID, v.Config, key)
	if err != nil {
		return nil, err
	}
	v.Result, v.Points = result.Row, buildPoints(history.Runs)
	v.addHistory(s, q, history, &result)
	v.addCode(q, &result)
	return v, nil
}

// loadSelectedResult loads a shader's result in v.Run, and sets the page's config and menus. Only the configs that
// have the shader are choices.
func (s *server) loadSelectedResult(q *requestQuery, v *shaderPage, key bench.Key) (bench.Result, error) {
	configs, err := s.Store.ListShaderConfigs(q.ctx, v.Run.ID, key)
	if err != nil {
		return bench.Result{}, err
	}
	if len(configs) == 0 {
		return bench.Result{}, fmt.Errorf("shader %q %w at %s", key, store.ErrNotFound, bench.AbbreviateID(v.Run.ID))
	}
	if v.Config, err = s.selectNearestConfig(q, configs, q.parseConfig("")); err != nil {
		return bench.Result{}, err
	}
	v.ConfigOptions = collectMenuOptions(configs, v.Config)
	return s.Store.LoadResult(q.ctx, v.Run.ID, v.Config, key)
}

// findLastRunWithShader finds a shader that the latest run lacks, because it was removed or is on another branch.
// It returns notFound if no branch has had it.
func (s *server) findLastRunWithShader(q *requestQuery, key bench.Key, notFound error) (bench.Run, error) {
	shader, err := s.findShader(q, key)
	selection, branchErr := s.selectBranch(q)
	if err = cmp.Or(err, branchErr); err != nil {
		return bench.Run{}, err
	}
	for _, branch := range append([]store.Branch{{Name: selection.Branch}}, selection.Branches...) {
		for _, c := range shader.Configs {
			history, err := s.Store.LoadHistory(q.ctx, branch.Name, 0, c, key)
			if err != nil {
				return bench.Run{}, err
			}
			for i, point := range slices.Backward(history.Points) {
				if point != nil {
					q.Notices = append(q.Notices, fmt.Sprintf("The latest run on %s does not have this shader. This is its last result on %s.",
						bench.AbbreviateID(selection.Branch), bench.AbbreviateID(branch.Name)))
					return history.Runs[i], nil
				}
			}
		}
	}
	return bench.Run{}, notFound
}

// loadShaderHistory goes up to the branch's tip if that keeps a commit in view, and else up to the commit.
func (s *server) loadShaderHistory(q *requestQuery, commit string, c bench.Config, key bench.Key) (*store.History, error) {
	line, err := s.selectBranch(q)
	if err != nil {
		return nil, err
	}
	limit := q.parseInt("range", 0, defaultCommitLimit)
	history, err := s.Store.LoadHistory(q.ctx, line.Branch, limit, c, key)
	if err == nil && slices.ContainsFunc(history.Runs, func(r bench.Run) bool { return r.ID == commit }) {
		return history, nil
	}
	return s.Store.LoadHistory(q.ctx, commit, limit, c, key)
}

func (v *shaderPage) addHistory(s *server, q *requestQuery, history *store.History, result *bench.Result) {
	var metrics []bench.Metric
	for _, m := range history.Metrics {
		metrics = append(metrics, m.Metric)
		if value, ok := result.Values[m.Name]; ok {
			v.Values = append(v.Values, MetricValue{m.Metric, value})
		}
	}
	v.Metrics = listMetricNames(metrics)
	steps := make([]store.TrendPoint, len(history.Points))
	var before *store.HistoryPoint
	for i, point := range history.Points {
		if point != nil && before != nil {
			steps[i] = store.TrendPoint{HasModelChanged: point.TimingModel != before.TimingModel, HasWorkloadChanged: point.WorkloadHash.DiffersFrom(before.WorkloadHash)}
		}
		before = cmp.Or(point, before)
	}
	visible := s.selectVisibleMetrics(q, metrics)
	for _, m := range history.Metrics {
		if slices.Contains(visible, m.Name) && slices.ContainsFunc(m.Values, func(x float64) bool { return !math.IsNaN(x) }) {
			t := Trend{Metric: m.Metric, Config: v.Config, Values: m.Values, Annotations: buildAnnotations(m.Metric, steps)}
			t.SelectedIndex = slices.IndexFunc(history.Runs, func(r bench.Run) bool { return r.ID == v.Run.ID })
			for index := range t.Annotations {
				if index <= t.SelectedIndex {
					t.FirstComparableIndex = max(t.FirstComparableIndex, index)
				}
			}
			v.Trends = append(v.Trends, t)
		}
	}
}

func (v *shaderPage) addCode(q *requestQuery, result *bench.Result) {
	const maxCostliestLineCount = 6
	annotated := annotateResult(result)
	code := annotated.code
	v.Sources, v.CostliestLines = annotated.sources, listing.FindCostliestLines(annotated.sources, maxCostliestLineCount)
	if result.Status.IsFailure() {
		v.ErrorLine = listing.FindErrorLine(v.Sources, result.Reason)
	}
	if result.Detail != nil && result.Detail.Inputs != nil {
		inputs := *result.Detail.Inputs
		v.Inputs, v.OmittedInputCount = &inputs, max(0, len(inputs.Values)-maxInputCount)
		inputs.Values, inputs.Branches = inputs.Values[:len(inputs.Values)-v.OmittedInputCount], inputs.Branches[:min(len(inputs.Branches), maxBlockingBranchCount)]
	}
	if result.Detail != nil && result.Detail.Explanation != nil {
		explanation := *result.Detail.Explanation
		v.LiveRegisters = sampleRegisterPressure(explanation.LiveRegisters, annotated)
		explanation.Accesses, explanation.DivergentBranches, explanation.LiveRegisters = nil, nil, nil
		v.Explanation = &explanation
	}
	for _, in := range code {
		v.MaxInstructionCycles, v.TotalCycles = max(v.MaxInstructionCycles, in.Cycles), v.TotalCycles+in.Cycles
	}
	if len(v.CostliestLines) > 0 {
		v.MaxLineCycles = v.CostliestLines[0].Cycles
	}
	if v.SelectedLine == 0 && (v.ErrorLine != nil || v.MaxLineCycles > 0) {
		line := cmp.Or(v.ErrorLine, &append(v.CostliestLines, listing.LocatedLine{})[0])
		v.SelectedFileIndex, v.SelectedLine = line.FileIndex, line.Number
	}

	// Both listings open at the selected line.
	first := slices.IndexFunc(code, func(in listing.Instruction) bool {
		return v.SelectedLine > 0 && in.Line == v.SelectedLine && in.FileIndex == v.SelectedFileIndex
	})
	var end int
	v.Pagination, v.FirstInstructionIndex, end = q.parsePageParameter("page", max(0, first)/linesPerPage+1, len(code), linesPerPage)
	v.Assembly = code[v.FirstInstructionIndex:end]
	v.paginateSources(q)
}

func (v *shaderPage) paginateSources(q *requestQuery) {
	v.fileLineOffsets = []int{0}
	for i, source := range v.Sources {
		v.fileLineOffsets = append(v.fileLineOffsets, v.fileLineOffsets[i]+len(source.Lines))
	}
	var start, end int
	v.SourcePagination, start, end = q.parsePageParameter("source-page", max(1, v.findSourcePage(v.SelectedFileIndex, v.SelectedLine)), v.fileLineOffsets[len(v.Sources)], linesPerPage)
	for i := range v.Sources {
		lines := v.Sources[i].Lines
		clamp := func(position int) int { return min(max(position-v.fileLineOffsets[i], 0), len(lines)) }
		v.Sources[i].Lines = lines[clamp(start):clamp(end)]
	}
}

// findSourcePage returns the page of the source that has a line, or 0 if there is no such line.
func (v *shaderPage) findSourcePage(fileIndex, line int) int {
	if fileIndex < 0 || fileIndex >= len(v.Sources) || line < 1 || v.fileLineOffsets[fileIndex]+line > v.fileLineOffsets[fileIndex+1] {
		return 0
	}
	return (v.fileLineOffsets[fileIndex]+line-1)/linesPerPage + 1
}
