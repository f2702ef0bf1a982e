package main

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/shaderbench/shaderbench/bench/compare"
	"github.com/shaderbench/shaderbench/dashboard"
)

// detailedReportWriters are the formats that show code and source lines.
var detailedReportWriters = map[string]func(w io.Writer, report *compare.Report, rowLimit int) error{
	"html": dashboard.WriteReport,
	"github": func(w io.Writer, report *compare.Report, _ int) error {
		return dashboard.WriteGitHubAnnotations(w, report)
	},
}

func listReportFormats() []string {
	return slices.Sorted(slices.Values(slices.AppendSeq(compare.ListFormats(), maps.Keys(detailedReportWriters))))
}

// reportOutput is one report to write. An empty path means standard output.
type reportOutput struct{ formatName, path string }

// parseReportOutputs reads --format and each --report.
func parseReportOutputs(formatName string, reports []string) ([]reportOutput, error) {
	outputs := []reportOutput{{formatName: formatName}}
	for _, report := range reports {
		name, path, _ := strings.Cut(report, "=")
		if path == "" {
			return nil, fmt.Errorf("--report %s: expected FORMAT=FILE", report)
		}
		outputs = append(outputs, reportOutput{name, path})
	}
	for i, output := range outputs {
		if outputs[i].formatName = strings.ToLower(output.formatName); !slices.Contains(listReportFormats(), outputs[i].formatName) {
			return nil, fmt.Errorf("unknown format %q; expected one of %s", output.formatName, strings.Join(listReportFormats(), ", "))
		}
	}
	return outputs, nil
}

func (o reportOutput) needsDetail() bool { return detailedReportWriters[o.formatName] != nil }

func (o reportOutput) writeReport(w io.Writer, report *compare.Report, rowLimit int) (err error) {
	if o.path != "" {
		file, createErr := os.Create(o.path)
		if createErr != nil {
			return createErr
		}
		defer func() { err = cmp.Or(err, file.Close()) }()
		w = file
	}
	if o.needsDetail() {
		return detailedReportWriters[o.formatName](w, report, rowLimit)
	}
	return report.Write(w, compare.Format(o.formatName), rowLimit)
}
