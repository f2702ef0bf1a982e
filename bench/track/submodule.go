package track

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/shaderbench/shaderbench/bench"
)

// gitlinkMode is the mode of a submodule's entry in a tree.
const gitlinkMode = "160000"

var errNotFetched = errors.New("not fetched")

// submodule is a gitlink of the commit that is checked out.
type submodule struct {
	path, commitID string
	// name is empty if .gitmodules lacks the path.
	name string
}

// missingSubmodule is a submodule that could not be checked out. Its path is relative to the outermost checkout.
type missingSubmodule struct {
	path string
	err  error
}

// listSubmodules returns the gitlinks of the checkout's index.
func (c *checkout) listSubmodules(ctx context.Context) (submodules []submodule, err error) {
	index, err := c.runGit(ctx, "ls-files", "--stage", "-z")
	for entry := range strings.SplitSeq(index, "\x00") {
		if rest, isGitlink := strings.CutPrefix(entry, gitlinkMode+" "); isGitlink {
			header, path, _ := strings.Cut(rest, "\t")
			submodules = append(submodules, submodule{path: path, commitID: strings.Fields(header)[0]})
		}
	}
	if submodules == nil {
		return nil, err
	}
	listing, _ := c.runGit(ctx, "config", "-z", "--blob", "HEAD:.gitmodules", "--get-regexp", `^submodule\..*\.path$`) // there may be none
	for _, setting := range parseGitSettings(listing) {
		for i := range submodules {
			if submodules[i].path == setting.value {
				submodules[i].name = strings.TrimSuffix(strings.TrimPrefix(setting.key, "submodule."), ".path")
			}
		}
	}
	return submodules, nil
}

// checkOutSubmodules checks out each submodule as a checkout of its own. One that fails is left empty and
// added to missingSubmodules, since the shaders may not need it.
func (c *checkout) checkOutSubmodules(ctx context.Context, isWorkingTree bool) error {
	c.submodules, c.missingSubmodules = nil, nil
	submodules, err := c.listSubmodules(ctx)
	if err != nil {
		return err
	}
	for _, s := range submodules {
		project := *c.Project
		project.url = ""
		nested := &checkout{Project: &project, dir: filepath.Join(c.dir, filepath.FromSlash(s.path))}
		nested.shouldFetch = func(nestedPath string) bool { return c.shouldFetch(path.Join(s.path, nestedPath)) }
		if project.Repository = c.openNestedRepository(ctx, s.path); isWorkingTree && project.Repository != nil {
			s.commitID = ""
		} else {
			project.Repository, err = c.findSubmoduleCommit(ctx, s, project.Repository)
		}
		if err == nil {
			err = nested.ensureRepository(ctx)
		}
		if err == nil {
			err = nested.checkOutCommit(ctx, s.commitID)
		}
		if err != nil {
			c.missingSubmodules = append(c.missingSubmodules, missingSubmodule{s.path, err})
			if err = errors.Join(context.Cause(ctx), os.RemoveAll(nested.dir), os.MkdirAll(nested.dir, 0o700)); err != nil {
				return fmt.Errorf("submodule %s: %w", s.path, err)
			}
			continue
		}
		c.submodules = append(c.submodules, nested)
		for _, missing := range nested.missingSubmodules {
			c.missingSubmodules = append(c.missingSubmodules, missingSubmodule{path.Join(s.path, missing.path), missing.err})
		}
	}
	return nil
}

// openNestedRepository returns the submodule that the user has checked out at path, or nil.
func (r *Repository) openNestedRepository(ctx context.Context, path string) *Repository {
	dir := filepath.Join(r.Root, filepath.FromSlash(path))
	if _, err := os.Stat(filepath.Join(dir, ".git")); err != nil || r.Root == "" {
		return nil
	}
	nested, _ := OpenRepository(ctx, dir) // one that is damaged counts as absent
	return nested
}

func (r *Repository) hasCommit(ctx context.Context, id string) bool {
	_, err := r.ResolveRevision(ctx, id)
	return err == nil
}

// findSubmoduleCommit returns a repository that has the submodule's commit: the user's, which may be nil, or else
// a mirror. The mirror reads the objects that git retains of a moved or removed submodule, and fetches the rest.
func (c *checkout) findSubmoduleCommit(ctx context.Context, s submodule, userRepository *Repository) (*Repository, error) {
	if userRepository != nil && userRepository.hasCommit(ctx, s.commitID) {
		return userRepository, nil
	}
	if !filepath.IsLocal(s.name) {
		return nil, errors.New(".gitmodules has no valid entry for it")
	}
	url, err := c.resolveSubmoduleURL(ctx, s)
	if err != nil {
		return nil, err
	}
	retainedObjects := filepath.Join(c.gitDir, "modules", filepath.FromSlash(s.name), "objects")
	dir := filepath.Join(filepath.Dir(c.workDir), bench.ComputeHash([]byte(retainedObjects)).String(), "mirror.git")
	if err := c.initializeRepository(ctx, dir, url, "--bare"); err != nil {
		return nil, err
	}
	if _, err := os.Stat(retainedObjects); err == nil {
		if err := os.WriteFile(filepath.Join(dir, "objects", "info", "alternates"), []byte(retainedObjects+"\n"), 0o600); err != nil {
			return nil, err
		}
	}
	mirror := &Repository{gitDir: dir, commonDir: dir}
	if mirror.hasCommit(ctx, s.commitID) {
		return mirror, nil
	}
	if !c.shouldFetch(s.path) {
		return nil, errNotFetched
	}
	// As for git submodule, the user's protocol.allow decides which URLs a commit may name.
	fetch := gitCommand{dir: dir, env: append(formatSettingsEnv(c.inheritedSettings), "GIT_DIR="+dir, "GIT_PROTOCOL_FROM_USER=0")}
	_, err = fetch.run(ctx, "fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--", url, s.commitID+":refs/commits/"+s.commitID)
	return mirror, err
}

// resolveSubmoduleURL prefers the URL in the user's repository. Git resolves a relative one in .gitmodules.
func (c *checkout) resolveSubmoduleURL(ctx context.Context, s submodule) (string, error) {
	section := "submodule." + s.name
	if url, err := c.Project.runGit(ctx, "config", "--get", section+".url"); err == nil {
		return url, nil
	}
	_, _ = c.runGit(ctx, "config", "--remove-section", section) // it exists only if an earlier commit had the submodule
	if _, err := c.runGit(ctx, "submodule", "--quiet", "init", "--", ":(literal)"+s.path); err != nil {
		return "", err
	}
	if strategy, _ := c.runGit(ctx, "config", "--get", section+".update"); strategy == "none" {
		return "", errors.New(".gitmodules sets update = none")
	}
	return c.runGit(ctx, "config", "--get", section+".url")
}
