package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/shaderbench/shaderbench/compiler"
	"github.com/shaderbench/shaderbench/compiler/option"
)

func newPassesCommand(g *globalFlags) *cobra.Command {
	return &cobra.Command{
		Use:   "passes",
		Short: "List the compiler's passes, their values and the variants",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			cfg, err := g.loadConfig()
			if err != nil {
				return err
			}
			w := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			fmt.Fprintln(w, "pass\tvalues\tdefault\tmachine\tmeaning")
			for _, p := range option.Passes {
				fmt.Fprintf(w, "%s\t%s\t%s\t%s\t%s\n", p.Name, strings.Join(p.Values, ", "), p.Default, p.Machine, p.Meaning)
			}
			fmt.Fprintln(w, "\nVariants, for --variant:")
			for _, v := range option.Variants() {
				fmt.Fprintln(w, " ", v.Name)
			}
			for _, name := range slices.Sorted(maps.Keys(cfg.Variants)) {
				fmt.Fprintf(w, "  %s (from %s)\n", name, cfg.Path)
			}
			fmt.Fprintln(w, "\nPipeline, for compile --after:\n ", strings.Join(compiler.PassNames(), ", "))
			for i, t := range compiler.Targets {
				if i == 0 || t.Machine != compiler.Targets[i-1].Machine {
					fmt.Fprintf(w, "  then on %s: %s\n", t.Machine, strings.Join(t.PassNames()[len(compiler.PassNames()):], ", "))
				}
			}
			return w.Flush()
		},
	}
}
