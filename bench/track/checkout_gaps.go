package track

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/corpus"
	"github.com/shaderbench/shaderbench/internal/lazyregexp"
)

// missingFilePattern matches a front end's or a script's error about a file that it could not find.
var missingFilePattern = lazyregexp.New(`(?i)include|import|no such file|cannot open|not found`)

// listFailedRows returns the rows of set, which may be nil, that did not compile.
func listFailedRows(set *bench.Set) (rows []*bench.Row) {
	for i := 0; set != nil && i < len(set.Tables); i++ {
		for n := range set.Tables[i].Rows {
			if row := &set.Tables[i].Rows[n]; row.Status == bench.Failed {
				rows = append(rows, row)
			}
		}
	}
	return rows
}

// checkMissingFiles returns an error if results may be missing or failed because a submodule or a filtered file could
// not be checked out. One that the shaders do not need, such as a texture in Git LFS, is no error.
func (r *CommitMeasurer) checkMissingFiles(ctx context.Context, c *checkout, set *bench.Set) error {
	failedRows := listFailedRows(set)
	lacksFile := slices.ContainsFunc(failedRows, func(row *bench.Row) bool { return missingFilePattern.MatchString(row.Reason) })
	var causes []error
	for _, s := range c.missingSubmodules {
		entries, _ := os.ReadDir(filepath.Join(c.dir, s.path)) // the build may have checked it out
		if len(entries) == 0 && (lacksFile || r.overlapsCorpus(s.path)) {
			causes = append(causes, fmt.Errorf("cannot check out the submodule %s: %w", s.path, s.err))
		}
	}
	if causes != nil {
		return errors.Join(causes...)
	}
	return c.checkFilters(ctx, func(file string) bool {
		if sniffedSourcePattern.MatchString(file) && r.overlapsCorpus(file) {
			return true
		}
		return slices.ContainsFunc(failedRows, func(row *bench.Row) bool {
			return strings.Contains(row.Reason, path.Base(file)) || bench.MatchShaderFile(row.Shader, func(name string) bool { return name == file })
		})
	})
}

// sniffedSourcePattern matches the files that are shaders only if they define an entry point, which an unfiltered file does not.
var sniffedSourcePattern = lazyregexp.New(`(?i)\.(glsl|hlsl|slang|wgsl|[vf]sh?|csh)$`)

// IsExcluded reports whether [corpus] exclude matches name, which is relative to the repository root.
func (p *Project) IsExcluded(name string) bool {
	return bench.MatchAnyPattern(p.rebasePaths(p.cfg.Corpus.Exclude), p.makeConfigRelative(name))
}

// overlapsCorpus reports whether the corpus may have files at or under name, which is relative to the repository root.
func (r *CommitMeasurer) overlapsCorpus(name string) bool {
	if r.project.IsExcluded(name) {
		return false
	}
	return slices.ContainsFunc(r.ListCorpusPaths(), func(pattern string) bool {
		dir := filepath.ToSlash(pattern)
		if strings.ContainsAny(dir, "*?[{") {
			dir, _ = doublestar.SplitPattern(dir)
		}
		return dir == "." || strings.HasPrefix(name+"/", dir+"/") || strings.HasPrefix(dir, name+"/")
	})
}

// checkFilters returns an error for the first needed file, here or in a submodule, that its filter did not convert.
func (c *checkout) checkFilters(ctx context.Context, isNeeded func(file string) bool) error {
	listing, err := c.runGit(ctx, "ls-files", "-z", "--", ":(exclude,attr:!filter)")
	if err != nil {
		return err
	}
	for file := range strings.SplitSeq(listing, "\x00") {
		if file == "" || !isNeeded(file) {
			continue
		}
		if cause := c.findFilterProblem(ctx, file); cause != "" {
			// Without an index, the next checkout filters every file again.
			_ = os.Remove(c.joinGitPath("index"))
			return fmt.Errorf("cannot check out %s: %s", file, cause)
		}
	}
	for _, nested := range c.submodules {
		dir, _ := filepath.Rel(c.dir, nested.dir) // it is a subdirectory
		if err := nested.checkFilters(ctx, func(file string) bool { return isNeeded(path.Join(filepath.ToSlash(dir), file)) }); err != nil {
			return fmt.Errorf("submodule %s: %w", dir, err)
		}
	}
	return nil
}

// findFilterProblem says why a file with a filter attribute is unconverted, or returns "".
func (c *checkout) findFilterProblem(ctx context.Context, file string) string {
	attribute, _ := c.runGit(ctx, "check-attr", "filter", "--", file)
	name := attribute[strings.LastIndex(attribute, " ")+1:]
	_, err := c.runGit(ctx, "config", "--get-regexp", `^filter\.`+regexp.QuoteMeta(name)+`\.`)
	isPointer := isLFSPointer(filepath.Join(c.dir, file))
	switch {
	case isPointer && err != nil:
		return "it is in Git LFS, which is not installed (git lfs install)"
	case isPointer:
		return "it is in Git LFS, and its object could not be downloaded (git lfs fetch --all)"
	case err != nil && name != "lfs" && name != "unset":
		return fmt.Sprintf("its filter %q is not in git's configuration", name)
	}
	return ""
}

func isLFSPointer(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	prefix, _ := io.ReadAll(io.LimitReader(file, int64(len(corpus.LFSPointerPrefix))))
	return bytes.Equal(prefix, []byte(corpus.LFSPointerPrefix))
}
