package track

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/internal/subprocess"
)

// ErrNoRepository reports a directory that is not inside a git repository.
var ErrNoRepository = errors.New("not in a git repository")

// Repository is a git repository on this machine.
type Repository struct {
	// Root is the top of the working tree, or empty if there is none.
	Root string
	// gitDir is git's --git-dir, and commonDir its --git-common-dir, which holds the objects.
	gitDir, commonDir string
	lastChanges       atomic.Pointer[commitChanges]
}

// OpenRepository opens the repository that contains dir.
func OpenRepository(ctx context.Context, dir string) (*Repository, error) {
	if _, err := os.Stat(dir); err != nil { // exec would report a missing dir as a missing git
		return nil, fmt.Errorf("directory %s does not exist", dir)
	}
	out, err := runGit(ctx, dir, "rev-parse", "--path-format=absolute", "--git-dir", "--git-common-dir", "--is-inside-work-tree", "--show-cdup")
	if err != nil {
		if strings.Contains(err.Error(), "not a git repository") {
			err = ErrNoRepository
		}
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	lines := strings.Split(out, "\n")
	if len(lines) < 3 || !filepath.IsAbs(lines[0]) {
		return nil, errors.New("git 2.31 or later is needed")
	}
	r := &Repository{gitDir: lines[0], commonDir: lines[1]}
	if lines[2] != "true" {
		return r, nil
	}
	// --show-toplevel would fail in a bare repository. The path from --show-cdup is relative to dir with its links resolved.
	if dir, err = filepath.Abs(dir); err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	r.Root = filepath.Join(dir, lines[len(lines)-1])
	return r, err
}

// gitCommand holds the working directory, standard input and extra environment of a git invocation.
type gitCommand struct {
	dir, stdin string
	env        []string
}

func runGit(ctx context.Context, dir string, args ...string) (string, error) {
	return gitCommand{dir: dir}.run(ctx, args...)
}

func (c gitCommand) run(ctx context.Context, args ...string) (string, error) {
	cmd := subprocess.NewProcessGroupCommand(ctx, "git", args...)
	var stdout, stderr bytes.Buffer
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = c.dir, strings.NewReader(c.stdin), &stdout, &stderr
	cmd.Env = slices.Concat(slices.DeleteFunc(os.Environ(), isGitLocationVariable),
		[]string{"LC_ALL=C", "GIT_TERMINAL_PROMPT=0", "GIT_OPTIONAL_LOCKS=0"}, c.env)
	if err := cmd.Run(); err != nil {
		if message := strings.TrimSpace(stderr.String()); message != "" && ctx.Err() == nil {
			return "", fmt.Errorf("git %s: %s", args[0], redactCredentials(message))
		}
		return "", fmt.Errorf("git %s: %w", args[0], err)
	}
	return strings.TrimSuffix(stdout.String(), "\n"), nil
}

// isGitLocationVariable matches the variables that git sets for hooks, which would redirect commands to the user's repository.
func isGitLocationVariable(variable string) bool {
	name, _, _ := strings.Cut(variable, "=")
	return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR", "GIT_PREFIX"}, name)
}

func (r *Repository) selectCommandDir() string {
	if r.Root != "" {
		return r.Root
	}
	return r.gitDir
}

func (r *Repository) runGit(ctx context.Context, args ...string) (string, error) {
	return runGit(ctx, r.selectCommandDir(), args...)
}

// ResolveRevision returns the hash of the commit that a revision names.
func (r *Repository) ResolveRevision(ctx context.Context, revision string) (string, error) {
	id, err := r.runGit(ctx, "rev-parse", "--quiet", "--verify", "--end-of-options", revision+"^{commit}")
	if err != nil || strings.HasPrefix(id, "^") {
		return "", errors.Join(fmt.Errorf("%q is not a commit in %s", revision, r.selectCommandDir()), ctx.Err())
	}
	return id, nil
}

// ReadCurrentBranch returns the branch that is checked out, or HEAD if none is.
func (r *Repository) ReadCurrentBranch(ctx context.Context) string {
	if name, err := r.runGit(ctx, "symbolic-ref", "--quiet", "--short", "HEAD"); err == nil {
		return name
	}
	return "HEAD"
}

// FindMergeBase returns the best common ancestor of a and b.
func (r *Repository) FindMergeBase(ctx context.Context, a, b string) (string, error) {
	id, err := r.runGit(ctx, "merge-base", a, b)
	if err != nil {
		return "", fmt.Errorf("%s and %s have no merge base; a shallow clone needs its history (git fetch --unshallow)", bench.AbbreviateID(a), bench.AbbreviateID(b))
	}
	return id, nil
}

// ListFirstParents returns up to limit first-parent commits from tip, newest first. If after is not empty,
// commits reachable from it are excluded.
func (r *Repository) ListFirstParents(ctx context.Context, tip, after string, limit int) ([]string, error) {
	args := []string{"rev-list", "--first-parent", "--max-count=" + strconv.Itoa(limit), tip}
	if after != "" {
		args = append(args, "^"+after)
	}
	out, err := r.runGit(ctx, append(args, "--")...)
	return strings.Fields(out), err
}

// MakeRelative returns path relative to Root, with forward slashes, and whether it is inside Root.
func (r *Repository) MakeRelative(path string) (string, bool) {
	abs, err := filepath.Abs(path)
	if err != nil || r.Root == "" {
		return "", false
	}
	// Git resolves the symbolic links in Root, so resolve those of path's longest existing prefix.
	for dir, rest := abs, ""; dir != filepath.Dir(dir); dir, rest = filepath.Dir(dir), filepath.Join(filepath.Base(dir), rest) {
		if real, err := filepath.EvalSymlinks(dir); err == nil {
			abs = filepath.Join(real, rest)
			break
		}
	}
	rel, err := filepath.Rel(r.Root, abs)
	return filepath.ToSlash(rel), err == nil && filepath.IsLocal(rel)
}
