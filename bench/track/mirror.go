package track

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
)

func (p *Project) fetchMirror(ctx context.Context) error {
	if err := os.MkdirAll(p.workDir, 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(p.workDir, "mirror.lock"))
	if _, err := lock.TryLockContext(ctx, lockRetryDelay); err != nil {
		return err
	}
	defer lock.Close()
	touchFile(lock.Path())
	// This prints "ref: BRANCH HEAD" if the remote's HEAD is a branch, and then a hash and a name on each line.
	out, err := runGit(ctx, p.workDir, "ls-remote", "--symref", "--", p.url, "HEAD", "refs/heads/*")
	if err != nil {
		return err
	}
	words := strings.Fields(out)
	if len(words) > 1 && words[len(words)-2] != "ref:" {
		if err := p.ensureMirrorFormat(ctx, words[len(words)-2]); err != nil {
			return err
		}
	}
	if _, err := p.runGit(ctx, "fetch", "--quiet", "--prune", "--no-write-fetch-head", "--", p.url, "+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"); err != nil {
		return err
	}
	// The mirror's HEAD follows the remote's, which is the branch to track when none is configured.
	if len(words) > 1 && words[0] == "ref:" {
		_, err = p.runGit(ctx, "symbolic-ref", "--", "HEAD", words[1])
	}
	return err
}

// ensureMirrorFormat makes the mirror again if it was pruned, or if its hash function is not that of remoteHash.
func (p *Project) ensureMirrorFormat(ctx context.Context, remoteHash string) error {
	expected := "sha1"
	if len(remoteHash) == hex.EncodedLen(sha256.Size) {
		expected = "sha256"
	}
	if actual, err := p.runGit(ctx, "rev-parse", "--show-object-format"); err == nil && actual == expected {
		return nil
	} else if err == nil {
		if err := removeTree(p.gitDir); err != nil {
			return err
		}
	}
	_, err := runGit(ctx, "", "init", "--quiet", "--bare", "--object-format="+expected, p.gitDir)
	return err
}
