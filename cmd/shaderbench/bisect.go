package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/format"
	"github.com/shaderbench/shaderbench/bench/track"
)

func newBisectCommand(g *globalFlags) *cobra.Command {
	var filter track.BisectFilter
	cmd := &cobra.Command{
		Use:   "bisect GOOD BAD",
		Short: "Find the commit behind a change in a shader",
		Long: "Bisect halves the first-parent commits from GOOD to BAD, and records those that it measures.\n" +
			"It follows the most severe change that fits the flags, and skips commits that do not build.",
		Example: "  shaderbench bisect v1.0 main --shader blur.comp --metric cycles",
		Args:    cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx, out := cmd.Context(), cmd.OutOrStdout()
			return g.runWithTracker(cmd, func(t tracker) error {
				t.OnRecorded = func(run bench.Run) { fmt.Fprintln(cmd.ErrOrStderr(), formatRun(run)) }
				pollErr := t.PollBranches(ctx)
				var ends [2]string
				for i, name := range args {
					var err error
					if ends[i], err = t.project.ResolveRevision(ctx, name); err != nil {
						return errors.Join(pollErr, err)
					}
				}
				result, err := t.Bisect(ctx, ends[0], ends[1], filter)
				if err != nil {
					return err
				}
				fmt.Fprintln(out, format.SanitizeText(result.ChangeDescription))
				if len(result.Candidates) == 1 {
					fmt.Fprintln(out, "was changed by")
				} else {
					fmt.Fprintln(out, "was changed by one of these, which cannot be distinguished because results are missing")
				}
				for _, run := range result.Candidates {
					fmt.Fprintln(out, run.ID, format.SanitizeText(run.Subject))
				}
				return nil
			})
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&filter.Shader, "shader", "", "follow the shader with this `NAME`, file, directory or glob")
	flags.StringVar(&filter.Metric, "metric", "", "follow the `METRIC`, such as code-bytes or cycles")
	flags.StringVar(&filter.Target, "target", "", "look only at `TARGET`")
	flags.StringVar(&filter.Variant, "variant", "", "look only at `VARIANT`")
	return cmd
}
