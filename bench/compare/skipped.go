package compare

import (
	"slices"

	"github.com/shaderbench/shaderbench/bench"
)

// addSkippedFiles warns of the head's files that were not measured, and counts the new and edited ones as not compared.
func (r *Report) addSkippedFiles(base, head *bench.Set) {
	r.Warnings = append(r.Warnings, bench.SummarizeSkippedFiles(head.SkippedFiles)...)
	baseHashes := map[string]bench.Hash{}
	for _, file := range base.SkippedFiles {
		baseHashes[file.Name] = file.ContentHash
	}
	var outcomes PackedOutcomes
	for _, file := range head.SkippedFiles {
		if baseHashes[file.Name] != file.ContentHash {
			outcomes = outcomes.appendRecord(hashKey(bench.Key{Shader: file.Name}), uncomparedOutcome)
		}
	}
	if outcomes != nil && len(r.TableSummaries) > 0 {
		// Outcomes count once over all tables, so one table can carry them.
		r.TableSummaries[0].Outcomes, r.Verdict = slices.Concat(r.TableSummaries[0].Outcomes, outcomes), r.Verdict.Combine(bench.Changed)
	}
}
