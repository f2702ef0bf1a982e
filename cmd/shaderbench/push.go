package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/baseline"
	"github.com/shaderbench/shaderbench/bench/config"
	"github.com/shaderbench/shaderbench/bench/track"
)

const serverEnvVar = "SHADERBENCH_SERVER"

func newPushCommand(g *globalFlags) *cobra.Command {
	var flags resultFlags
	var address string
	cmd := &cobra.Command{
		Use:   "push FILE... --server URL",
		Short: "Send result files to a server",
		Long: "Push sends any file that import reads, or - for standard input, with the commit's ancestry.\n" +
			"The commit is HEAD unless --commit names another. The token comes from $" + track.TokenVariable + ".\n" +
			"A push retries by itself and is safe to repeat.",
		Example: "  shaderbench measure --shard 1/4 --format json | shaderbench push - --server https://shaders.example.com",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			ctx := cmd.Context()
			server := track.Server{URL: cmp.Or(address, os.Getenv(serverEnvVar)), Token: os.Getenv(track.TokenVariable)}
			if !config.IsHTTPURL(server.URL) {
				return errors.New("--server or $" + serverEnvVar + " must give an http:// or https:// URL")
			}
			cfg, err := g.loadConfig()
			if err != nil {
				return err
			}
			sets, err := flags.readSets(cmd, cfg, paths)
			if err != nil {
				return err
			}
			project, err := openOptionalProject(ctx, cfg)
			if err != nil {
				return err
			}
			ancestry, err := collectAncestry(ctx, project, flags)
			if err != nil {
				return err
			}
			run, err := server.Push(ctx, ancestry, sets, flags.shouldReplaceExisting)
			if err == nil {
				fmt.Fprintln(cmd.OutOrStdout(), formatRun(run))
			}
			return err
		},
	}
	flags.registerFlags(cmd)
	cmd.Flags().StringVar(&address, "server", "", "the server's `URL` (default $"+serverEnvVar+")")
	return cmd
}

func collectAncestry(ctx context.Context, project *track.Project, flags resultFlags) (track.Ancestry, error) {
	// The server needs the first parents back to the nearest commit that it has results for.
	const maxAncestorCount = 500
	a := track.Ancestry{Branch: flags.branch, Commits: []bench.Commit{{ID: flags.commit}}}
	if id := baseline.ResolveGitCommit(ctx, project, cmp.Or(flags.commit, "HEAD"), false); id != "" {
		ids, err := project.ListFirstParents(ctx, id, "", maxAncestorCount)
		if err != nil {
			return a, err
		}
		if a.Commits, err = project.ReadCommits(ctx, ids...); err != nil {
			return a, err
		}
	} else if flags.commit == "" {
		return a, errors.New("outside a git repository, --commit must name the commit")
	}
	if flags.parent != "" {
		a.Commits[0].Parent = cmp.Or(baseline.ResolveGitCommit(ctx, project, flags.parent, false), flags.parent)
	}
	return a, a.Commits[0].Validate()
}
