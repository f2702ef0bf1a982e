package explain

import (
	"fmt"
	"io"
	"strings"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/format"
)

// limitBranches returns a description with up to limit blocking branches, or all for a limit of 0.
func limitBranches(inputs *bench.InputDescription, limit int) *bench.InputDescription {
	if inputs == nil || limit == 0 || len(inputs.Branches) <= limit {
		return inputs
	}
	limited := *inputs
	limited.Branches = inputs.Branches[:limit]
	return &limited
}

// writeInputs lists the values that a bare shader ran on, and the uniforms to set for more coverage.
func writeInputs(w io.Writer, inputs *bench.InputDescription, coveragePercent float64) {
	fmt.Fprintf(w, "\ninputs: %d invocations", inputs.InvocationCount)
	if groups := inputs.GroupCount; len(groups) == 3 {
		fmt.Fprintf(w, " in %dx%dx%d workgroups", groups[0], groups[1], groups[2])
	}
	fmt.Fprintf(w, ", which ran %s%% of the code\n", formatNumber(coveragePercent))
	for _, v := range inputs.Values {
		fmt.Fprintf(w, "  %s\t%s\t%s\t%s\n", format.SanitizeText(v.Name), v.Type, v.Origin, truncateSource(v.Value))
	}
	if len(inputs.Branches) == 0 {
		return
	}
	fmt.Fprintln(w, "\nuniforms whose branches kept code from running; set them in [[corpus.input]]")
	for _, b := range inputs.Branches {
		location := "-"
		if b.Line > 0 {
			location = Location{File: b.File, Line: b.Line}.String()
		}
		fmt.Fprintf(w, "  %s%%\t%s\t%s\n", formatNumber(b.SkippedPercent), format.SanitizeText(location), format.SanitizeText(strings.Join(b.Uniforms, ", ")))
	}
}
