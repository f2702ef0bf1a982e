package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/spf13/cobra"

	"github.com/shaderbench/shaderbench/bench/config"
	"github.com/shaderbench/shaderbench/bench/corpus"
	"github.com/shaderbench/shaderbench/bench/track"
)

func newInitCommand(g *globalFlags) *cobra.Command {
	return &cobra.Command{
		Use:   "init [PATH...]",
		Short: "Find the shaders and write a commented " + config.FileName,
		Long: "Init scans this directory, or each PATH, for shaders and their include directories, and writes a configuration\n" +
			"that tracks them on the current branch. It then reports how many shaders compile, and why the others do not.",
		Example: "  shaderbench init\n  shaderbench init assets/shaders",
		RunE: func(cmd *cobra.Command, paths []string) error {
			file, log := cmp.Or(g.configFlag, config.FileName), cmd.ErrOrStderr()
			if err := writeInitialConfig(cmd.Context(), log, file, paths); errors.Is(err, fs.ErrExist) {
				return fmt.Errorf("%s already exists; edit it, or remove it first", file)
			} else if err != nil {
				return err
			}
			if err := writeTrialSummary(cmd.Context(), log, file); err != nil {
				return err
			}
			fmt.Fprintf(log, "Add %s* to .gitignore, then run 'shaderbench serve'.\n", config.DefaultDatabase)
			return nil
		},
	}
}

func writeInitialConfig(ctx context.Context, log io.Writer, file string, paths []string) (err error) {
	dir, branch := filepath.Dir(file), "main"
	for i, path := range paths {
		if paths[i], err = resolveCorpusPath(dir, path); err != nil {
			return err
		}
	}
	if _, err := os.Lstat(file); err == nil {
		return fs.ErrExist
	}
	var ignoredPaths []string
	if repository, err := track.OpenRepository(ctx, dir); err == nil {
		branch = repository.ReadCurrentBranch(ctx)
		ignoredPaths, _ = track.ListIgnoredPaths(ctx, dir) // a bare repository has none
	}
	layout, fileCounts, err := corpus.DetectLayout(ctx, dir, paths, ignoredPaths)
	if err != nil {
		return err
	}
	text, err := config.RenderInitialConfig(branch, layout)
	if err != nil {
		return err
	}
	out, err := os.OpenFile(file, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = out.Write(text)
	if err := errors.Join(err, out.Close()); err != nil {
		return err
	}
	fmt.Fprintln(log, "wrote", file)
	writeLayoutSummary(log, layout, fileCounts)
	return nil
}

// resolveCorpusPath checks that an argument names something, and formats it as a configuration in dir must.
func resolveCorpusPath(dir, path string) (string, error) {
	if _, err := os.Stat(path); err != nil {
		if found, _ := doublestar.FilepathGlob(path); len(found) == 0 {
			return "", fmt.Errorf("%s: %w", path, fs.ErrNotExist)
		}
	}
	dir, dirErr := filepath.Abs(dir)
	path, err := filepath.Abs(path)
	if rel, err := filepath.Rel(dir, path); err == nil {
		path = rel
	}
	return filepath.ToSlash(path), errors.Join(dirErr, err)
}
