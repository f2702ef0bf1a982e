package main

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/explain"
	"github.com/shaderbench/shaderbench/bench/format"
	"github.com/shaderbench/shaderbench/bench/measure"
)

var explainWriters = map[format.OutputFormat]func(io.Writer, []explain.Report) error{
	format.Text: func(w io.Writer, reports []explain.Report) error {
		for i := range reports {
			if i > 0 {
				fmt.Fprintln(w)
			}
			if err := reports[i].WriteText(w); err != nil {
				return err
			}
		}
		return nil
	},
	format.JSON: func(w io.Writer, reports []explain.Report) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		return encoder.Encode(map[string]any{"results": reports})
	},
}

func newExplainCommand(g *globalFlags) *cobra.Command {
	request := measure.Request{KeepDetail: true, CompileCount: 1}
	var formatName string
	var limit int
	cmd := &cobra.Command{
		Use:   "explain FILE[:NAME]",
		Short: "Show why a shader costs what it does",
		Long: "Explain measures a shader, and prints what bounds its cycles, what limits its occupancy, and the source lines to look at.\n" +
			"With no --target it takes the first one that measure would. It exits with 1 if a shader is failed or wrong.",
		Example: "  shaderbench explain blur.frag\n  shaderbench explain blur.amber:horizontal --gpu steam-deck --format json",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			outputFormat, err := format.LookupFormat(explainWriters, formatName)
			if err != nil {
				return err
			}
			if limit < 0 {
				return fmt.Errorf("--limit must be at least 0, not %d", limit)
			}
			cfg, err := g.loadConfig()
			if err != nil {
				return err
			}
			file, name := splitShaderName(args[0])
			request.Paths, cfg.Measure.Static = []string{file}, false
			plan, err := measure.NewPlan(cmd.Context(), cfg, request)
			if err != nil {
				return err
			}
			if len(request.Targets) == 0 {
				plan.Targets = plan.Targets[:1]
			}
			plan.Items = selectNamedItems(plan.Items, name)
			set, err := plan.Run(cmd.Context())
			if err != nil {
				return err
			}
			reports, err := buildExplainReports(set, name, limit)
			if err != nil {
				return err
			}
			if err := explainWriters[outputFormat](cmd.OutOrStdout(), reports); err != nil {
				return err
			}
			if slices.ContainsFunc(reports, func(r explain.Report) bool { return r.Status.IsFailure() }) {
				return errCheckFailed
			}
			return nil
		},
	}
	addCompilerFlags(cmd, &request)
	addGPUFlag(cmd, &request)
	formatNames := format.ListFormatNames(explainWriters)
	cmd.Flags().IntVar(&limit, "limit", 5, "list at most `N` lines of each kind, or all for 0")
	cmd.Flags().StringVar(&formatName, "format", string(format.Text), "output `FORMAT`: "+strings.Join(formatNames, ", "))
	registerCompletions(cmd, "format", formatNames)
	return cmd
}

// buildExplainReports explains the shaders called FILE:name, or all if name is empty.
func buildExplainReports(set *bench.Set, name string, limit int) (reports []explain.Report, err error) {
	var names []string
	for _, t := range set.Tables {
		names = nil
		for i := range t.Rows {
			if names = append(names, t.Rows[i].Shader); name == "" || strings.HasSuffix(t.Rows[i].Shader, ":"+name) {
				reports = append(reports, explain.NewReport(t.BuildResult(i), limit))
			}
		}
	}
	if reports == nil {
		return nil, newUnknownShaderError(name, names)
	}
	return reports, nil
}
