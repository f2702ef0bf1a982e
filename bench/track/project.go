// Package track follows a git repository: it schedules the pending commits, builds and measures each
// in a private checkout, records the results, and posts regressions to a webhook.
package track

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/config"
	"github.com/shaderbench/shaderbench/internal/filecache"
	"github.com/shaderbench/shaderbench/internal/lazyregexp"
)

// Project is a repository with the configuration that says how to measure it.
type Project struct {
	*Repository
	cfg *config.Config
	// url is where a mirror is fetched from. It is empty for a repository on this machine.
	url     string
	workDir string
	// configDir is the configuration directory, relative to the repository root. Configured globs are relative to it.
	configDir string
	secrets   secrets
	// cache is nil if there is no cache directory.
	cache     *filecache.Cache
	snapshots *snapshotStore
	// executablePath is this program, which measures when the configuration names no command.
	executablePath string
}

// remoteURLPattern matches scheme://host/path and git's short form user@host:path.
var remoteURLPattern = lazyregexp.New(`^[a-zA-Z][a-zA-Z0-9+.-]*://|^[^/\\]{2,}:`)

// OpenProject opens the configured repository or, by default, the one that contains the configuration.
// A URL is mirrored in the work directory, and the mirror is empty until Fetch is called.
func OpenProject(ctx context.Context, cfg *config.Config) (*Project, error) {
	return openProject(ctx, cfg, cfg.Track.Repository)
}

// openProject opens source, which is a URL or a directory relative to the configuration.
func openProject(ctx context.Context, cfg *config.Config, source string) (*Project, error) {
	p := &Project{cfg: cfg, configDir: ".", secrets: newSecrets(cfg), cache: filecache.OpenDefault()}
	p.snapshots = &snapshotStore{Cache: p.cache}
	var err error
	if p.executablePath, err = os.Executable(); err != nil {
		return nil, err
	}
	if remoteURLPattern.MatchString(source) {
		p.url = source
		if p.workDir, err = resolveWorkDir(cfg, redactCredentials(source)); err != nil {
			return nil, err
		}
		source = filepath.Join(p.workDir, "mirror.git")
		if _, err := runGit(ctx, "", "init", "--quiet", "--bare", source); err != nil {
			return nil, err
		}
	} else {
		source = cfg.ResolvePath(cmp.Or(source, "."))
	}
	if p.Repository, err = OpenRepository(ctx, source); err != nil {
		if cfg.Track.Repository != "" {
			err = cfg.Errorf("track.repository", "%v", err)
		}
		return nil, err
	}
	if dir, inside := p.MakeRelative(cfg.Dir()); inside && cfg.Path != "" {
		p.configDir = dir
	}
	if p.url == "" && (cfg.Track.WorkDir != "" || filecache.FindRootDir() != "") { // otherwise checkouts are temporary
		p.workDir, err = resolveWorkDir(cfg, p.commonDir)
	}
	return p, err
}

// OpenLocalProject is OpenProject for use in a clone. Unless a local repository is configured, it prefers the
// repository that contains the configuration, and then the one that contains the working directory.
func OpenLocalProject(ctx context.Context, cfg *config.Config) (*Project, error) {
	if source := cfg.Track.Repository; source == "" || remoteURLPattern.MatchString(source) {
		p, err := openProject(ctx, cfg, ".")
		isFinal := err == nil || source == "" && !errors.Is(err, ErrNoRepository)
		workingDir, _ := os.Getwd() // on error, there is no second candidate
		if configDir, _ := filepath.Abs(cfg.Dir()); !isFinal && workingDir != "" && workingDir != configDir {
			if other, otherErr := openProject(ctx, cfg, workingDir); otherErr == nil || source == "" && !errors.Is(otherErr, ErrNoRepository) {
				return other, otherErr
			}
		}
		if err == nil || source == "" { // OpenProject would try the first candidate again
			return p, err
		}
	}
	return OpenProject(ctx, cfg)
}

func resolveWorkDir(cfg *config.Config, repository string) (string, error) {
	root, err := resolveWorkRoot(cfg)
	return filepath.Join(root, bench.ComputeHash([]byte(repository)).String()), err
}

// resolveWorkRoot returns the directory that holds the work directory of each repository.
func resolveWorkRoot(cfg *config.Config) (string, error) {
	dir := cfg.ResolvePath(cfg.Track.WorkDir)
	if cfg.Track.WorkDir == "" {
		if dir = filecache.FindRootDir(); dir == "" {
			return "", errors.New("there is no cache directory for checkouts; set work-dir under [track]")
		}
		dir = filepath.Join(dir, "repositories")
	}
	return filepath.Abs(dir)
}

// ListTrackedBranches returns the names of the branches that are followed.
func (p *Project) ListTrackedBranches(ctx context.Context) []string {
	if len(p.cfg.Track.Branches) > 0 {
		return p.cfg.Track.Branches
	}
	return []string{p.ReadCurrentBranch(ctx)}
}

// resolveBranchTip resolves a branch. A tag of the same name does not shadow it.
func (p *Project) resolveBranchTip(ctx context.Context, branch string) (string, error) {
	if id, err := p.ResolveRevision(ctx, "refs/heads/"+branch); err == nil {
		return id, nil
	}
	if id, err := p.ResolveRevision(ctx, branch); err == nil {
		return id, nil
	}
	return "", fmt.Errorf("branch %q does not exist or has no commits", branch)
}

// listBranchCommits returns the tip of a branch and its first parents. For a local branch that takes one git process.
func (p *Project) listBranchCommits(ctx context.Context, branch string, limit int) ([]string, error) {
	if ids, _ := p.ListFirstParents(ctx, "refs/heads/"+branch, "", limit); len(ids) > 0 && !strings.Contains(branch, "..") {
		return ids, nil
	}
	tip, err := p.resolveBranchTip(ctx, branch)
	if err != nil {
		return nil, err
	}
	return p.ListFirstParents(ctx, tip, "", limit)
}

// Fetch brings a mirror up to date. In a repository on this machine it fetches only the branches that
// are configured by a remote's name, such as origin/main.
func (p *Project) Fetch(ctx context.Context) error {
	ctx, cancel := p.applyTimeout(ctx)
	defer cancel()
	if p.url != "" {
		return p.fetchMirror(ctx)
	}
	if !slices.ContainsFunc(p.cfg.Track.Branches, func(branch string) bool { return strings.Contains(branch, "/") }) {
		return nil
	}
	remotes, err := p.runGit(ctx, "remote")
	for _, branch := range p.cfg.Track.Branches {
		if remote, name, _ := strings.Cut(branch, "/"); name != "" && slices.Contains(strings.Fields(remotes), remote) {
			_, fetchErr := p.runGit(ctx, "fetch", "--quiet", "--no-tags", "--no-write-fetch-head", remote, "+refs/heads/"+name+":refs/remotes/"+branch)
			err = errors.Join(err, fetchErr)
		}
	}
	return err
}

func (p *Project) applyTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	timeout := p.cfg.Track.Timeout.Duration
	return context.WithTimeoutCause(ctx, timeout, fmt.Errorf("timed out after %s", timeout))
}
