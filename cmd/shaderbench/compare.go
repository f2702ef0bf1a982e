package main

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/shaderbench/shaderbench/bench/baseline"
	"github.com/shaderbench/shaderbench/bench/compare"
	"github.com/shaderbench/shaderbench/bench/measure"
)

func newCompareCommand(g *globalFlags) *cobra.Command {
	request := measure.Request{UseResultCache: true}
	var formatName string
	var reports []string
	var gate bool
	var limit int
	cmd := &cobra.Command{
		Use:   "compare BASE HEAD [PATH...]",
		Short: "Show what changed between two sets of results",
		Long: "Each of BASE and HEAD is a result file, . for the working tree, a recorded id, a git revision, a variant\n" +
			"or a toolchain. Write file:, rev:, variant: or toolchain: before a name that could be several.\n" +
			"What is not recorded is measured. Each PATH narrows the comparison to the shaders under it.",
		Example: "  shaderbench compare HEAD .\n  shaderbench compare main HEAD --fail-on-regression --format markdown\n" +
			"  shaderbench compare before.log after.log",
		Args: cobra.MinimumNArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			outputs, err := parseReportOutputs(formatName, reports)
			if err != nil {
				return err
			}
			if limit < 0 || cmd.Flags().Changed("count") && request.CompileCount < 1 {
				return errors.New("--limit must be at least 0, and --count at least 1")
			}
			if err := checkWorkerCount(cmd, request.WorkerCount); err != nil {
				return err
			}
			isDetailed := slices.ContainsFunc(outputs, reportOutput.needsDetail)
			request.Paths, request.KeepDetail = args[2:], !request.StaticOnly || isDetailed
			options := baseline.Options{Request: request, UseMergeBase: gate, KeepRows: isDetailed, Log: cmd.ErrOrStderr(), NewProgressBar: newProgressBar}
			if options.Config, err = g.loadConfig(); err != nil {
				return err
			}
			if err := g.checkReportPaths(options.Config, outputs, args); err != nil {
				return err
			}
			options.Project, options.ProjectErr = openOptionalProject(cmd.Context(), options.Config)
			if !baseline.IsFileOperand(args[0]) || !baseline.IsFileOperand(args[1]) {
				if s, err := g.openStore(cmd.Context(), options.Config, mustExist); err == nil {
					defer s.Close()
					options.History = s
				} else if !errors.Is(err, fs.ErrNotExist) {
					return err
				}
			}
			delayFirstCollection()
			report, err := baseline.Compare(cmd.Context(), args[0], args[1], options)
			if err != nil {
				return err
			}
			for _, output := range outputs {
				if err := output.writeReport(cmd.OutOrStdout(), report, limit); err != nil {
					return err
				}
			}
			if err := report.CheckEvidence(); err != nil {
				return err
			}
			if gate && report.FailsGate() {
				return errCheckFailed
			}
			return nil
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&formatName, "format", string(compare.Text), "output `FORMAT`: "+strings.Join(listReportFormats(), ", "))
	flags.StringArrayVar(&reports, "report", nil, "also write a report to a file, as `FORMAT=FILE`")
	flags.BoolVar(&gate, "fail-on-regression", false, "exit with 1 on a regression, and compare with the merge base of two revisions")
	flags.IntVar(&limit, "limit", compare.DefaultRowLimit, "list at most `N` shaders of each kind, or 0 for all")
	flags.StringSliceVar(&request.Targets, "target", nil, "compare only `TARGET`")
	flags.StringSliceVar(&request.Variants, "variant", nil, "compare only `VARIANT`")
	flags.StringVar(&request.Toolchain, "toolchain", "", "measure with the toolchain `NAME`")
	flags.BoolVar(&request.StaticOnly, "static", false, "when measuring, skip simulation")
	flags.IntVar(&request.CompileCount, "count", 0, "when measuring, compile each shader `N` times, so that compile times compare")
	addJobsFlag(cmd, &request.WorkerCount)
	registerCompletions(cmd, "format", listReportFormats())
	return cmd
}
