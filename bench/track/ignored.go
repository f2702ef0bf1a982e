package track

import (
	"context"
	"strings"
)

// ListIgnoredPaths returns the files and directories under dir that git ignores, relative to dir.
func ListIgnoredPaths(ctx context.Context, dir string) ([]string, error) {
	listing, err := runGit(ctx, dir, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	return strings.FieldsFunc(listing, func(c rune) bool { return c == 0 }), err
}
