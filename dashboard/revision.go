package dashboard

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"strings"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/internal/lazyregexp"
	"github.com/shaderbench/shaderbench/store"
)

// Repository resolves the names that only git knows, such as tags.
type Repository interface {
	ResolveRevision(ctx context.Context, revision string) (string, error)
}

var (
	ancestorSuffixPattern = lazyregexp.New(`^(.+)(?:\^|~(\d{0,6}))$`)
	// plainRevisionPattern leaves out git's searches and reflog look-ups, which a reader must not start.
	plainRevisionPattern = lazyregexp.New(`^[\pL\d_][\pL\d_./+~^-]*$`)
)

// resolveRevision returns the id of the recorded commit that a user's text names: an id, a hash prefix, a branch,
// a tag or HEAD, with any ~N or ^ suffixes.
func (s *server) resolveRevision(ctx context.Context, name string) (string, error) {
	const maxNameBytes = 300
	name = strings.TrimSpace(name)
	id, err := s.Store.ResolveCommit(ctx, name)
	if !errors.Is(err, store.ErrNotFound) || len(name) > maxNameBytes {
		return id, err
	}
	if match := ancestorSuffixPattern.FindStringSubmatch(name); match != nil {
		descendant, resolveErr := s.resolveRevision(ctx, match[1])
		if resolveErr != nil {
			return "", resolveErr
		}
		distance, _ := strconv.Atoi(cmp.Or(match[2], "1"))
		runs, listErr := s.Store.ListFirstParents(ctx, descendant, distance+1)
		if listErr != nil || len(runs) <= distance {
			return "", cmp.Or(listErr, err)
		}
		return runs[distance].ID, nil
	}
	if s.Repository != nil && plainRevisionPattern.MatchString(name) {
		if hash, gitErr := s.Repository.ResolveRevision(ctx, name); gitErr == nil {
			if id, err := s.Store.ResolveCommit(ctx, hash); err == nil || name != "HEAD" {
				return id, err
			}
		}
	}
	if branches, listErr := s.listBranches(ctx); name == "HEAD" && listErr == nil && len(branches) > 0 {
		return branches[0].Tip, nil
	}
	return "", err
}

// loadRun returns the run of the commit that a user's text names.
func (s *server) loadRun(ctx context.Context, name string) (bench.Run, error) {
	id, err := s.resolveRevision(ctx, name)
	if err != nil {
		return bench.Run{}, err
	}
	return s.Store.LoadRun(ctx, id)
}
