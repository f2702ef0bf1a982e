package track

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/shaderbench/shaderbench/bench/corpus"
	"github.com/shaderbench/shaderbench/internal/filecache"
)

const symlinkMode, absentMode = "120000", "000000"

// treeChange is a file or a submodule that differs between two commits.
type treeChange struct{ path, oldMode, newMode, oldObjectID, newObjectID string }

func (c treeChange) hasMode(mode string) bool { return c.oldMode == mode || c.newMode == mode }

type gitRunner func(ctx context.Context, args ...string) (string, error)

// listTreeChanges compares object ids, so it reads only the directories that differ.
func listTreeChanges(ctx context.Context, runGit gitRunner, base, head string) (changes []treeChange, err error) {
	if base == head {
		return nil, nil
	}
	out, err := runGit(ctx, "diff-tree", "-r", "-z", "--raw", "--no-abbrev", "--no-renames", "--ignore-submodules=none", base, head, "--")
	for words := strings.Split(out, "\x00"); len(words) > 1; words = words[2:] {
		header := strings.Fields(strings.TrimPrefix(words[0], ":"))
		changes = append(changes, treeChange{words[1], header[0], header[1], header[2], header[3]})
	}
	return changes, err
}

// commitChanges is the difference between two commits.
type commitChanges struct {
	base, head string
	changes    []treeChange
}

// listCommitChanges keeps its last result, which the caller must not modify, since describing, hashing and measuring a new commit all need it.
func (r *Repository) listCommitChanges(ctx context.Context, base, head string) ([]treeChange, error) {
	if last := r.lastChanges.Load(); last != nil && last.base == base && last.head == head {
		return last.changes, nil
	}
	changes, err := listTreeChanges(ctx, r.runGit, base, head)
	if err == nil {
		r.lastChanges.Store(&commitChanges{base, head, changes})
	}
	return changes, err
}

// matchCorpusPath reports whether a configured path or glob may cover file, which is relative to the repository root.
func (p *Project) matchCorpusPath(configured, file string) bool {
	pattern := path.Join(p.configDir, filepath.ToSlash(configured))
	return pattern == "." || strings.HasPrefix(file+"/", pattern+"/") || doublestar.MatchUnvalidated(pattern, file) || doublestar.MatchUnvalidated(pattern+"/**", file)
}

// checkoutControlFiles change how other files are checked out.
var checkoutControlFiles = []string{".gitattributes", ".gitmodules", ".lfsconfig"}

// findAffectedFiles returns the files of the corpus that changes may have added, removed or given other results.
// isKnown is false if that may be any file. Paths are compared in lower case, as some file systems do.
func (r *CommitMeasurer) findAffectedFiles(base *snapshot, changes []treeChange) (affected map[string]bool, isKnown bool) {
	p, affected := r.project, map[string]bool{}
	// Only names are matched, so the root need not exist.
	rootDir := filepath.Join(p.workDir, "checkout")
	names := &corpus.Corpus{Corpus: p.cfg.Corpus, BaseDir: rootDir, RootDir: filepath.Join(rootDir, p.configDir)}
	names.Exclude = p.rebasePaths(names.Exclude)
	isChanged, isAddedName := map[string]bool{}, map[string]bool{}
	var submodules []string
	for _, change := range changes {
		covers := func(configured string) bool { return p.matchCorpusPath(configured, change.path) }
		isNamed := func(configured string) bool {
			return path.Join(p.configDir, filepath.ToSlash(configured)) == change.path
		}
		lowerPath := strings.ToLower(change.path)
		if change.hasMode(symlinkMode) || slices.Contains(checkoutControlFiles, path.Base(lowerPath)) || slices.ContainsFunc(base.MissingPaths, covers) ||
			change.hasMode(gitlinkMode) && r.overlapsCorpus(change.path) {
			return nil, false
		}
		if isChanged[lowerPath] = true; change.hasMode(gitlinkMode) {
			submodules = append(submodules, lowerPath+"/")
		} else if change.oldMode == absentMode {
			isAddedName[path.Base(lowerPath)] = true
		}
		if slices.ContainsFunc(base.PresentPaths, covers) && (names.MayUseFile(change.path) || slices.ContainsFunc(base.PresentPaths, isNamed)) {
			affected[change.path] = true
		}
	}
	externalHashes := map[string]filecache.Key{}
	for _, file := range base.files {
		mayDiffer := func(name string) bool {
			name = strings.ToLower(name)
			// A program that searches by itself may now find another file of the same name.
			return isChanged[name] || file.NeedsAllFiles && isAddedName[path.Base(name)] ||
				slices.ContainsFunc(submodules, func(dir string) bool { return strings.HasPrefix(name, dir) })
		}
		isAffected := file.IsVolatile || mayDiffer(file.Path) || slices.ContainsFunc(file.Dependencies, mayDiffer)
		for name, expected := range file.ExternalHashes {
			if _, isKnown := externalHashes[name]; !isKnown {
				externalHashes[name], _ = p.cache.HashFile(name)
			}
			isAffected = isAffected || externalHashes[name] != expected
		}
		if isAffected {
			affected[file.Path] = true
		}
	}
	return affected, true
}

// mayHaveLostPath reports whether changes may have removed the last file of a configured path.
func (p *Project) mayHaveLostPath(s *snapshot, changes []treeChange) bool {
	return slices.ContainsFunc(s.PresentPaths, func(configured string) bool {
		return slices.ContainsFunc(changes, func(c treeChange) bool { return c.newMode == absentMode && p.matchCorpusPath(configured, c.path) }) &&
			!slices.ContainsFunc(s.files, func(file measuredFile) bool { return p.matchCorpusPath(configured, file.Path) })
	})
}
