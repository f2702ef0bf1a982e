package track

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/internal/lazyregexp"
)

// acceptTrailerPattern matches in any paragraph, because a squash merge concatenates the messages of its commits.
var acceptTrailerPattern = lazyregexp.New(`(?im)^Shaderbench-Accept[ \t]*:[ \t]*(\S.*?)[ \t\r]*$`)

// loggedCommit is a commit as git log describes it. Its AcceptGlobs come from its own message only.
type loggedCommit struct {
	bench.Commit
	mergedParents []string
}

// readLog describes the commits that git log lists for revisions.
func (r *Repository) readLog(ctx context.Context, revisions []string, flags ...string) (commits []loggedCommit, err error) {
	const fieldCount = 4
	input := gitCommand{dir: r.selectCommandDir(), stdin: strings.Join(revisions, "\n") + "\n"}
	args := []string{"log", "--stdin", "-z", "--no-show-signature", "--encoding=UTF-8", "--format=%H %ct %P%x00%an%x00%s%x00%B"}
	out, err := input.run(ctx, append(args, flags...)...)
	if err != nil || out == "" {
		return nil, err
	}
	for fields := range slices.Chunk(strings.Split(strings.TrimSuffix(out, "\x00"), "\x00"), fieldCount) {
		header := strings.Fields(fields[0])
		if len(fields) < fieldCount || len(header) < 2 {
			return nil, fmt.Errorf("git log: cannot read %q", fields[0])
		}
		seconds, _ := strconv.ParseInt(header[1], 10, 64) // an invalid date must not drop the commit
		c := loggedCommit{Commit: bench.Commit{ID: header[0], Time: time.Unix(seconds, 0).UTC(), Author: fields[1], Subject: fields[2]}}
		if len(header) > 2 {
			c.Parent, c.mergedParents = header[2], header[3:]
		}
		for _, match := range acceptTrailerPattern.FindAllStringSubmatch(fields[3], -1) {
			c.AcceptGlobs = append(c.AcceptGlobs, strings.Trim(match[1], "\"'`"))
		}
		commits = append(commits, c)
	}
	return commits, nil
}

// ReadCommits describes the commits with the given hashes, in the same order.
func (r *Repository) ReadCommits(ctx context.Context, ids ...string) ([]bench.Commit, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	logged, err := r.readLog(ctx, ids, "--no-walk=unsorted")
	if err != nil {
		return nil, err
	}
	commits, chainStart := make([]bench.Commit, len(logged)), 0
	for i, c := range logged {
		if i+1 == len(logged) || logged[i+1].ID != c.Parent {
			if err := r.addMergedAcceptGlobs(ctx, logged[chainStart:i+1]); err != nil {
				return nil, err
			}
			chainStart = i + 1
		}
	}
	for i, c := range logged {
		commits[i] = c.Commit
	}
	return commits, r.addFileChanges(ctx, commits)
}

// addMergedAcceptGlobs gives each merge of a first-parent chain, newest first, the globs of the commits that it merged.
func (r *Repository) addMergedAcceptGlobs(ctx context.Context, chain []loggedCommit) error {
	var revisions []string
	var oldestParent string
	for _, c := range chain {
		if len(c.mergedParents) > 0 {
			revisions, oldestParent = append(revisions, c.mergedParents...), c.Parent
		}
	}
	if revisions == nil {
		return nil
	}
	merged, err := r.readLog(ctx, append(revisions, "^"+oldestParent))
	unvisited := make(map[string]loggedCommit, len(merged))
	for _, c := range merged {
		unvisited[c.ID] = c
	}
	for i, c := range slices.Backward(chain) {
		delete(unvisited, c.ID)
		for queue := slices.Clone(c.mergedParents); len(queue) > 0; queue = queue[1:] {
			if ancestor, ok := unvisited[queue[0]]; ok {
				delete(unvisited, ancestor.ID)
				chain[i].AcceptGlobs = append(chain[i].AcceptGlobs, ancestor.AcceptGlobs...)
				queue = append(append(queue, ancestor.Parent), ancestor.mergedParents...)
			}
		}
	}
	return err
}

// fileChangeFlags make git list a header and one path for each deletion or modification, and two paths for each rename.
var fileChangeFlags = []string{"-r", "-z", "--find-renames", "--diff-filter=DMR", "--raw", "--no-abbrev", "--ignore-submodules=none"}

// addFileChanges sets the DeletedFiles and RenamedFiles of commits, against their first parents.
func (r *Repository) addFileChanges(ctx context.Context, commits []bench.Commit) error {
	if len(commits) == 1 && commits[0].Parent != "" {
		changes, err := r.listCommitChanges(ctx, commits[0].Parent, commits[0].ID)
		if err == nil && !slices.ContainsFunc(changes, func(c treeChange) bool { return c.newMode == absentMode || c.hasMode(gitlinkMode) }) {
			return nil // a rename is a deletion too
		}
	}
	var pairs strings.Builder
	byID := map[string]*bench.Commit{}
	for i, c := range commits {
		if byID[c.ID] = &commits[i]; c.Parent != "" {
			fmt.Fprintln(&pairs, c.ID, c.Parent)
		}
	}
	out, err := gitCommand{dir: r.selectCommandDir(), stdin: pairs.String()}.run(ctx, append([]string{"diff-tree", "--stdin"}, fileChangeFlags...)...)
	for words := strings.Split(out, "\x00"); byID[words[0]] != nil; {
		words = r.parseFileChanges(ctx, byID[words[0]], words[1:])
	}
	return err
}

// parseFileChanges adds the deletions and renames at the start of words to c, and returns the remaining words.
func (r *Repository) parseFileChanges(ctx context.Context, c *bench.Commit, words []string) []string {
	for len(words) > 2 && strings.HasPrefix(words[0], ":") {
		// The header has the old and new modes, the old and new object ids, and the status.
		header, file := strings.Fields(words[0][1:]), words[1]
		switch words = words[2:]; {
		case header[4] == "D":
			c.DeletedFiles = append(c.DeletedFiles, file)
		case header[4] != "M":
			c.DeletedFiles = append(c.DeletedFiles, file)
			addRename(c, file, words[0])
			words = words[1:]
		case header[0] == gitlinkMode:
			r.addSubmoduleChanges(ctx, c, file, header[2], header[3])
		}
	}
	return words
}

func addRename(c *bench.Commit, oldPath, newPath string) {
	if c.RenamedFiles == nil {
		c.RenamedFiles = map[string]string{}
	}
	c.RenamedFiles[oldPath] = newPath
}

// addSubmoduleChanges adds the files that an update of the submodule at dir deleted and renamed. If the user's
// repository lacks either commit, dir itself stands for them, so that no shader in it counts as lost.
func (r *Repository) addSubmoduleChanges(ctx context.Context, c *bench.Commit, dir, base, head string) {
	var changes bench.Commit
	if nested := r.openNestedRepository(ctx, dir); nested == nil || nested.addTreeChanges(ctx, &changes, nested.runGit, base, head) != nil {
		c.DeletedFiles = append(c.DeletedFiles, dir)
	}
	for _, file := range changes.DeletedFiles {
		c.DeletedFiles = append(c.DeletedFiles, path.Join(dir, file))
	}
	for oldPath, newPath := range changes.RenamedFiles {
		addRename(c, path.Join(dir, oldPath), path.Join(dir, newPath))
	}
}

// addTreeChanges adds the deletions and renames between two commits, which runGit must be able to read, to c.
func (r *Repository) addTreeChanges(ctx context.Context, c *bench.Commit, runGit func(context.Context, ...string) (string, error), base, head string) error {
	out, err := runGit(ctx, slices.Concat([]string{"diff-tree"}, fileChangeFlags, []string{base, head, "--"})...)
	r.parseFileChanges(ctx, c, strings.Split(out, "\x00"))
	return err
}

// addWorkingTreeChanges compares base with a snapshot, in which git also sees a rename to a file that is not yet added.
func (p *Project) addWorkingTreeChanges(ctx context.Context, changes *bench.Commit, base string) error {
	base, err := p.ResolveRevision(ctx, base) // the checkout has none of the user's references
	if err != nil {
		return err
	}
	c, err := p.acquireCheckout(ctx)
	if err != nil {
		return err
	}
	defer c.release()
	if err := c.fetchBlobs(ctx, base); err != nil {
		return err
	}
	snapshot, err := c.commitWorkingTree(ctx)
	if err != nil {
		return err
	}
	return p.addTreeChanges(ctx, changes, c.runGit, base, snapshot)
}

// ReadChanges returns the DeletedFiles, RenamedFiles and AcceptGlobs of all commits after base up to head, as if
// they were squashed into one. An empty head means the working tree.
func (p *Project) ReadChanges(ctx context.Context, base, head string) (changes bench.Commit, err error) {
	if head == "" {
		err = p.addWorkingTreeChanges(ctx, &changes, base)
	} else {
		err = p.addTreeChanges(ctx, &changes, p.runGit, base, head)
	}
	if err != nil {
		return changes, err
	}
	logged, err := p.readLog(ctx, []string{cmp.Or(head, "HEAD"), "^" + base}, "--topo-order", "--reverse")
	var commits []bench.Commit
	for _, c := range logged {
		if changes.AcceptGlobs = append(changes.AcceptGlobs, c.AcceptGlobs...); len(c.mergedParents) == 0 {
			commits = append(commits, c.Commit)
		}
	}
	slices.Sort(changes.AcceptGlobs)
	changes.AcceptGlobs = slices.Compact(changes.AcceptGlobs)
	if err != nil || len(changes.DeletedFiles) == 0 {
		return changes, err
	}
	// Over the whole range, a file that one commit renames and another rewrites looks deleted, or like a similar
	// new file. Following it commit by commit is exact, and agrees with the recorded history.
	err = p.addFileChanges(ctx, commits)
	for _, oldPath := range changes.DeletedFiles {
		newPath := oldPath
		for _, c := range commits {
			newPath = cmp.Or(c.RenamedFiles[newPath], newPath)
		}
		if newPath != oldPath {
			maps.DeleteFunc(changes.RenamedFiles, func(_, guessedPath string) bool { return guessedPath == newPath })
			addRename(&changes, oldPath, newPath)
		}
	}
	return changes, err
}
