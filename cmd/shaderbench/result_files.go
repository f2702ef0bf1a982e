package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/config"
	"github.com/shaderbench/shaderbench/bench/format"
)

// resultFlags are the flags of the commands that take result files for a commit.
type resultFlags struct {
	commit, parent, branch, target string
	shouldReplaceExisting          bool
}

func (f *resultFlags) registerFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.commit, "commit", "", "the `ID` that the results belong to: a git revision, or any name")
	flags.StringVar(&f.parent, "parent", "", "the `ID` that comes before it (default: its first parent, if git knows it)")
	flags.StringVar(&f.branch, "branch", "", "advance the branch `NAME` to the commit")
	flags.StringVar(&f.target, "target", "", "the target `NAME` of results that have none (default: their format's name)")
	flags.BoolVar(&f.shouldReplaceExisting, "replace", false, "discard the results that the commit has, instead of adding to them")
}

// readSets reads result files, or standard input for "-". It returns each shard apart and all the rest as one set.
func (f *resultFlags) readSets(cmd *cobra.Command, cfg *config.Config, paths []string) ([]*bench.Set, error) {
	var sets []*bench.Set
	options := format.Options{Target: f.target, Directions: cfg.CollectDirections()}
	merged := false
	for _, path := range paths {
		var set *bench.Set
		var err error
		if path == "-" {
			set, err = format.Read(cmd.InOrStdin(), "standard input", options)
		} else {
			set, err = format.ReadFile(path, options)
		}
		if err != nil {
			return nil, err
		}
		if index := slices.IndexFunc(sets, func(s *bench.Set) bool { return s.Shard.IsUnsharded() }); index >= 0 && set.Shard.IsUnsharded() {
			sets[index].Merge(set)
			merged = true
		} else {
			sets = append(sets, set)
		}
	}
	for i := 0; merged && i < len(sets); i++ {
		if err := sets[i].Validate(); err != nil {
			return nil, fmt.Errorf("%s overlap: %w", strings.Join(paths, ", "), err)
		}
	}
	return sets, nil
}
