package baseline

import (
	"context"
	"strings"

	"github.com/shaderbench/shaderbench/bench/track"
)

// ResolveGitCommit returns the hash that a name has in git, or "". A few hexadecimal digits are more likely
// a build number than an abbreviation, unless allowShortHash is set.
func ResolveGitCommit(ctx context.Context, project *track.Project, name string, allowShortHash bool) string {
	const shortHashLength = 7
	if project == nil || !allowShortHash && len(name) < shortHashLength && strings.Trim(strings.ToLower(name), "0123456789abcdef") == "" {
		return ""
	}
	id, _ := project.ResolveRevision(ctx, name)
	return id
}

// ResolveRecordedID returns the commit in the database that a name stands for: itself if that is an id,
// or else what it means to git, or else a branch or an abbreviation that the database knows.
func ResolveRecordedID(ctx context.Context, history History, project *track.Project, name string) (string, error) {
	id, err := history.ResolveCommit(ctx, name)
	if id == name {
		return id, nil
	}
	if hash := ResolveGitCommit(ctx, project, name, true); hash != "" {
		return history.ResolveCommit(ctx, hash)
	}
	return id, err
}
