package baseline

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/corpus"
	"github.com/shaderbench/shaderbench/bench/measure"
)

// rerunBaseOnHeadWorkloads makes cycles comparable where both a shader and its workload were edited. It runs the base's
// shader on the head's workload, and replaces the dynamic metrics in sets[0]. A shader for which that fails keeps them.
func (c *comparer) rerunBaseOnHeadWorkloads(base, head operand, sets [2]*bench.Set) error {
	if !c.canRerunBase(base, head) {
		return nil
	}
	names := listShadersToRerun(sets)
	if names == nil {
		return nil
	}
	fmt.Fprintf(c.Log, "running the shaders of %s on the workloads of %s\n", base.label, head.label)
	baseShaders := map[bench.Key]*corpus.Shader{}
	err := base.measurer.VisitPlan(c.ctx, base.commitHash, names, func(plan *measure.Plan) error {
		for _, item := range plan.Items {
			unit, err := plan.Load(c.ctx, item)
			if err != nil {
				return err
			}
			for _, shader := range unit.Shaders {
				baseShaders[shader.Key] = shader
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	rerunNames := map[string]bool{}
	err = head.measurer.VisitPlan(c.ctx, head.commitHash, names, func(plan *measure.Plan) error {
		for _, item := range plan.Items {
			results, err := plan.MeasureSubstitutes(c.ctx, item, baseShaders)
			if err != nil {
				return err
			}
			for _, r := range results {
				if replaceDynamicMetrics(sets[0], r) {
					rerunNames[r.Shader] = true
				}
			}
		}
		return nil
	})
	if len(rerunNames) > 0 {
		c.warnings = append(c.warnings, "the workload changed too, so the base's shader ran on the head's workload: "+summarizeNames(rerunNames))
	}
	return err
}

func (c *comparer) canRerunBase(base, head operand) bool {
	// A project with commands has its own compiler at each commit.
	return base.commitHash != "" && (head.commitHash != "" || head.kind == treeOperand) && !c.Project.HasCommands()
}

// needsRerun reports whether a shader's source and workload both changed, and its results share no input profile.
func needsRerun(base, head *bench.Row) bool {
	return base.SourceHash.DiffersFrom(head.SourceHash) && base.WorkloadHash.DiffersFrom(head.WorkloadHash) && !base.InputRuns.SharesProfile(head.InputRuns)
}

func summarizeNames(names map[string]bool) string {
	const maxListedCount = 3
	list := slices.Sorted(maps.Keys(names))
	if len(list) > maxListedCount {
		return fmt.Sprintf("%s and %d more", strings.Join(list[:maxListedCount], ", "), len(list)-maxListedCount)
	}
	return strings.Join(list, ", ")
}

// listShadersToRerun names the simulated shaders for which needsRerun holds.
func listShadersToRerun(sets [2]*bench.Set) (names []string) {
	for _, headTable := range sets[1].Tables {
		baseTable := sets[0].FindTable(headTable.Config)
		if baseTable == nil {
			continue
		}
		headCycles := headTable.FindColumn(bench.Cycles)
		for i, baseIndex := range pairRows(headTable, baseTable) {
			head := &headTable.Rows[i]
			if _, hasCycles := headCycles.ValueAt(i); !hasCycles || baseIndex < 0 {
				continue
			}
			if needsRerun(&baseTable.Rows[baseIndex], head) {
				names = append(names, head.Shader)
			}
		}
	}
	return names
}

// replaceDynamicMetrics moves a result's workload and dynamic metrics into the set's row for the same code, and reports whether it did.
func replaceDynamicMetrics(set *bench.Set, r bench.Result) bool {
	table := set.FindTable(r.Config)
	if _, hasCycles := r.Values[bench.Cycles]; table == nil || !hasCycles || table.TimingModel != r.TimingModel {
		return false
	}
	index := slices.IndexFunc(table.Rows, func(row bench.Row) bool { return row.Key == r.Key })
	if index < 0 || table.Rows[index].CodeHash != r.CodeHash || !table.Rows[index].Status.HasValidMetrics() {
		return false
	}
	// The row keeps its status, which the base's own expectations decided.
	row := &table.Rows[index]
	row.WorkloadHash, row.InputRuns, row.Bottleneck, row.IsSampled, row.Detail = r.WorkloadHash, r.InputRuns, r.Bottleneck, r.IsSampled, r.Detail
	for _, column := range table.Columns {
		if value, hasValue := r.Values[column.Name]; column.IsDynamic && hasValue && !column.IsNoisy {
			column.SetValue(index, value)
		} else if column.IsDynamic {
			column.SetValue(index, math.NaN())
		}
	}
	return true
}
