package store

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/compare"
)

// ancestorsCTE defines the table "ancestors": the commit ?1 at distance 0, followed by its first-parent ancestors.
const ancestorsCTE = `WITH RECURSIVE ancestors (commit_key, distance) AS (
	SELECT ?1, 0 UNION ALL SELECT parent_key, distance + 1 FROM commits JOIN ancestors USING (commit_key) WHERE parent_key IS NOT NULL) `

// descendantsCTE defines the table "descendants": the proper descendants of the commit ?1, in breadth-first order.
const descendantsCTE = `WITH RECURSIVE descendants (commit_key) AS (
	SELECT commit_key FROM commits WHERE parent_key = ?1 UNION ALL SELECT c.commit_key FROM commits c JOIN descendants d ON c.parent_key = d.commit_key) `

// AddCommits records commits and their parents, in any order. An empty field keeps the stored value.
// Runs whose ancestry changes are compared again.
func (s *Store) AddCommits(ctx context.Context, commits []bench.Commit) error {
	return s.runWriteTransaction(ctx, func(t *txn) error {
		reparented, err := t.addCommits(commits)
		if err != nil {
			return err
		}
		if len(reparented) > 0 {
			return t.updateComparisons(reparented, reparented)
		}
		ids := make([]string, len(commits))
		for i, c := range commits {
			ids[i] = c.ID
		}
		leaves, err := queryColumn[int64](t, "SELECT commit_key FROM commits c WHERE id"+inJSONArray+"AND NOT EXISTS (SELECT 1 FROM commits WHERE parent_key = c.commit_key)", toJSON(ids))
		if err != nil || len(leaves) == 0 {
			return err
		} else if len(leaves) == 1 {
			return newAlertLoader(t).resolveAfterExtension(leaves[0], 0)
		}
		return newAlertLoader(t).resolveAlerts()
	})
}

// addCommits returns the keys of the existing commits whose parent changed.
func (t *txn) addCommits(commits []bench.Commit) (reparented []int64, err error) {
	if err := checkCommits(commits); err != nil {
		return nil, wrapInvalidError(err)
	}
	rows := make([]queryArgs, len(commits))
	for i, c := range commits {
		rows[i] = queryArgs{c.ID, c.Parent, c.Subject, c.Author, toUnixSeconds(c.Time), c.DeletedFiles, c.RenamedFiles, c.AcceptGlobs}
	}
	const given = `WITH input (id, parent_key, subject, author, commit_time, deleted_files, renamed_files, accept_globs) AS MATERIALIZED (
		SELECT value ->> 0, value ->> 1, value ->> 2, value ->> 3, value ->> 4, value ->> 5, value ->> 6, value ->> 7 FROM json_each(?)) `
	list := toJSON(rows)
	reparented, err = queryColumn[int64](t, given+`SELECT c.commit_key FROM input g JOIN commits c USING (id) LEFT JOIN commits p ON p.commit_key = c.parent_key
		WHERE g.parent_key != '' AND g.parent_key IS NOT p.id`, list)
	if err != nil {
		return nil, err
	}
	if err := t.exec(given+"INSERT OR IGNORE INTO commits (id) SELECT parent_key FROM input WHERE parent_key != '' UNION ALL SELECT id FROM input", list); err != nil {
		return nil, err
	}
	if err := t.exec(given+`UPDATE commits AS c SET (is_known, parent_key, subject, author, commit_time, deleted_files, renamed_files, accept_globs) = (1, m.parent_key, m.subject, m.author, m.commit_time, m.deleted_files, m.renamed_files, m.accept_globs)
		FROM (SELECT o.commit_key, coalesce((SELECT commit_key FROM commits WHERE id = g.parent_key), o.parent_key) AS parent_key,
				iif(g.subject = '', o.subject, g.subject) AS subject, iif(g.author = '', o.author, g.author) AS author,
				iif(g.commit_time = 0, o.commit_time, g.commit_time) AS commit_time, coalesce(g.deleted_files, o.deleted_files) AS deleted_files,
				coalesce(g.renamed_files, o.renamed_files) AS renamed_files, coalesce(g.accept_globs, o.accept_globs) AS accept_globs
			FROM input g JOIN commits o USING (id)) m
		WHERE m.commit_key = c.commit_key AND (c.is_known, c.parent_key, c.subject, c.author, c.commit_time, c.deleted_files, c.renamed_files, c.accept_globs)
			IS NOT (1, m.parent_key, m.subject, m.author, m.commit_time, m.deleted_files, m.renamed_files, m.accept_globs)`, list); err != nil {
		return nil, err
	}
	for _, key := range reparented {
		var id string
		if err := t.queryOptionalRow(`WITH RECURSIVE ancestors (commit_key) AS (SELECT parent_key FROM commits WHERE commit_key = ?1 UNION SELECT parent_key FROM commits JOIN ancestors USING (commit_key))
			SELECT id FROM commits JOIN ancestors USING (commit_key) WHERE commit_key = ?1`, queryArgs{key}, &id); err != nil {
			return nil, err
		} else if id != "" {
			return nil, wrapInvalidError(newCycleError(id))
		}
	}
	return reparented, t.updateDepths(list)
}

// updateDepths sets the depth of the commits in a JSON array of [id, parent, ...], and of their descendants.
func (t *txn) updateDepths(list string) error {
	for {
		var key, depth int64
		err := t.queryRow(`SELECT c.commit_key, coalesce(p.depth + 1, 0) AS expected FROM commits c LEFT JOIN commits p ON p.commit_key = c.parent_key
			WHERE c.id IN (SELECT value ->> 0 FROM json_each(?1) UNION ALL SELECT value ->> 1 FROM json_each(?1))
				AND (p.commit_key IS NULL OR p.depth IS NOT NULL) AND c.depth IS NOT expected ORDER BY expected LIMIT 1`, queryArgs{list}, &key, &depth)
		if errors.Is(err, ErrNotFound) {
			return nil
		} else if err != nil {
			return err
		}
		if err := t.exec(`WITH RECURSIVE tree (node, node_depth) AS (SELECT ?, ? UNION ALL SELECT commit_key, node_depth + 1 FROM tree JOIN commits ON parent_key = node)
			UPDATE commits SET depth = node_depth FROM tree WHERE commit_key = node`, key, depth); err != nil {
			return err
		}
	}
}

func newCycleError(id string) error { return fmt.Errorf("commit %q would be its own ancestor", id) }

func checkCommits(commits []bench.Commit) error {
	parents := make(map[string]string, len(commits))
	for _, c := range commits {
		if err := c.Validate(); err != nil {
			return err
		}
		if parent, repeated := parents[c.ID]; repeated && parent != c.Parent {
			return fmt.Errorf("commit %q has conflicting parents %q and %q", c.ID, parent, c.Parent)
		}
		parents[c.ID] = c.Parent
	}
	reachedFrom := make(map[string]int, len(commits))
	for i, c := range commits {
		id := c.ID
		for ; id != "" && reachedFrom[id] == 0; id = parents[id] {
			reachedFrom[id] = i + 1
		}
		if id != "" && reachedFrom[id] == i+1 {
			return newCycleError(id)
		}
	}
	return nil
}

// FindUnknownCommits takes a first-parent chain of ids, newest first, and returns those whose time or parent
// is not stored. The oldest commit needs no parent.
func (s *Store) FindUnknownCommits(ctx context.Context, ids []string) ([]string, error) {
	return readValue(ctx, s, func(t *txn) ([]string, error) {
		return queryColumn[string](t, `SELECT j.value FROM json_each(?) j WHERE j.value IS NOT NULL AND NOT EXISTS (
			SELECT 1 FROM commits WHERE id = j.value AND commit_time != 0 AND (parent_key IS NOT NULL OR j.key = ?)) ORDER BY j.key`, toJSON(ids), len(ids)-1)
	})
}

func (t *txn) findCommitKey(id string) (key int64, err error) {
	err = t.queryRow("SELECT commit_key FROM commits WHERE id = ? AND is_known", queryArgs{id}, &key)
	return key, wrapNotFoundError(err, "commit %q", id)
}

// minHashPrefixLength is the shortest abbreviation of a hash, as for git.
const minHashPrefixLength = 4

// ResolveCommit returns the id of the commit that name refers to: an id, a branch or an unambiguous hash prefix.
func (s *Store) ResolveCommit(ctx context.Context, name string) (string, error) {
	return readValue(ctx, s, func(t *txn) (id string, err error) {
		_, id, err = t.resolveCommit(name)
		return id, err
	})
}

func (t *txn) resolveCommit(name string) (key int64, id string, err error) {
	err = t.queryOptionalRow(`SELECT commit_key, id FROM commits WHERE id = ?1 AND is_known
		UNION ALL SELECT commit_key, id FROM branches JOIN commits ON commit_key = tip_key WHERE name = ?1`, queryArgs{name}, &key, &id)
	if err != nil || key != 0 {
		return key, id, err
	}
	matches, prefix := 0, strings.ToLower(name)
	if len(name) >= minHashPrefixLength {
		err = t.queryRow(`SELECT count(*), coalesce(commit_key, 0), coalesce(id, '') FROM commits
			WHERE id > ?1 AND id < ?1 || 'g' AND length(id) >= 40 AND is_known`, queryArgs{prefix}, &matches, &key, &id)
	}
	switch {
	case err == nil && matches == 0:
		err = wrapNotFoundError(ErrNotFound, "commit %q", name)
	case matches > 1:
		err = wrapInvalidError(fmt.Errorf("hash prefix %q is ambiguous: it matches %d commits", name, matches))
	}
	return key, id, err
}

// descendsFrom reports whether commit is ancestor or one of its descendants.
func (t *txn) descendsFrom(commit, ancestor int64) (found bool, err error) {
	err = t.queryOptionalRow(ancestorsCTE+`SELECT commit_key = ?2 FROM ancestors
		WHERE distance >= (SELECT a.depth - b.depth FROM commits a, commits b WHERE a.commit_key = ?1 AND b.commit_key = ?2) LIMIT 1`, queryArgs{commit, ancestor}, &found)
	return found, err
}

// ReadChanges returns the deleted files, renamed files and accept globs of head and its ancestors after base, as one commit.
func (s *Store) ReadChanges(ctx context.Context, base, head string) (bench.Commit, error) {
	return readValue(ctx, s, func(t *txn) (bench.Commit, error) {
		baseKey, err := t.findCommitKey(base)
		if err != nil {
			return bench.Commit{}, err
		}
		headKey, err := t.findCommitKey(head)
		if err != nil {
			return bench.Commit{}, err
		}
		options, err := t.loadCompareOptions(baseKey, headKey)
		return bench.Commit{DeletedFiles: options.DeletedFiles, RenamedFiles: options.RenamedFiles, AcceptGlobs: options.AcceptGlobs}, err
	})
}

// loadCompareOptions returns the store's policy with the changes of head and its ancestors after base.
func (t *txn) loadCompareOptions(base, head int64) (compare.Options, error) {
	options := compare.Options{Policy: t.store.policy}
	var parentKey int64
	var c bench.Commit
	err := t.forEachRow(`WITH RECURSIVE commit_range (commit_key) AS (
			SELECT ?1 WHERE ?1 != ?2 UNION ALL SELECT parent_key FROM commits JOIN commit_range USING (commit_key) WHERE parent_key != ?2)
		SELECT coalesce(parent_key, 0), deleted_files, renamed_files, accept_globs FROM commit_range CROSS JOIN commits USING (commit_key)
		WHERE coalesce(deleted_files, renamed_files, accept_globs) IS NOT NULL OR coalesce(parent_key, ?2) = ?2`,
		queryArgs{head, base}, queryArgs{&parentKey, jsonScanner{&c.DeletedFiles}, jsonScanner{&c.RenamedFiles}, jsonScanner{&c.AcceptGlobs}}, func() error {
			options.DeletedFiles, options.AcceptGlobs = append(options.DeletedFiles, c.DeletedFiles...), append(options.AcceptGlobs, c.AcceptGlobs...)
			options.RenamedFiles = composeRenames(c.RenamedFiles, options.RenamedFiles)
			c = bench.Commit{}
			return nil
		})
	if parentKey != base { // base is no ancestor, and a trailer from all of head's history must not accept anything
		options.AcceptGlobs = nil
	}
	return options, err
}

// composeRenames returns the renames that have the effect of earlier followed by later. It modifies both.
func composeRenames(earlier, later map[string]string) map[string]string {
	if len(later) == 0 {
		return earlier
	}
	var intermediatePaths []string
	for oldPath, newPath := range earlier {
		if finalPath, ok := later[newPath]; ok {
			earlier[oldPath], intermediatePaths = finalPath, append(intermediatePaths, newPath)
		}
	}
	for _, path := range intermediatePaths {
		delete(later, path)
	}
	maps.Copy(later, earlier)
	return later
}
