package store

import (
	"context"
	"fmt"
	"time"

	"github.com/shaderbench/shaderbench/bench"
)

// runColumns and runJoins select a run from the commits table, which must have the alias c.
const (
	runColumns = `c.commit_key, c.id, coalesce(p.id, ''), c.subject, c.author, c.commit_time,
		coalesce(r.state, ''), coalesce(r.error_message, ''), coalesce(b.id, ''), coalesce(r.verdict, ''), coalesce(r.summary, ''),
		coalesce(r.result_count, 0), coalesce(r.failure_count, 0), r.recorded_at, coalesce(r.duration_ns, 0), r.inputs_hash, r.setup_hash `
	runJoins = " LEFT JOIN commits p ON p.commit_key = c.parent_key LEFT JOIN runs r ON r.run_key = c.commit_key LEFT JOIN commits b ON b.commit_key = r.base_key "
)

// keyedRun is a run with its commit_key.
type keyedRun struct {
	key int64
	bench.Run
}

func bindRunFields(r *keyedRun) queryArgs {
	return queryArgs{
		&r.key, &r.ID, &r.Parent, &r.Subject, &r.Author, unixTimeScanner{&r.Time},
		stringScanner[bench.RunState]{&r.State}, &r.ErrorMessage, &r.Base, stringScanner[bench.Verdict]{&r.Verdict}, &r.Summary,
		&r.ResultCount, &r.FailureCount, unixTimeScanner{&r.RecordedAt}, &r.Duration, hashScanner{&r.InputHash}, hashScanner{&r.Setup.Hash},
	}
}

func stripKeys(keyed []keyedRun) []bench.Run {
	runs := make([]bench.Run, len(keyed))
	for i := range keyed {
		runs[i] = keyed[i].Run
	}
	return runs
}

// LoadRun returns the commit that name resolves to, with its run if it has one.
func (s *Store) LoadRun(ctx context.Context, name string) (bench.Run, error) {
	return readValue(ctx, s, func(t *txn) (bench.Run, error) {
		n, _, err := t.resolveCommit(name)
		if err != nil {
			return bench.Run{}, err
		}
		r, err := t.loadRun(n)
		return r.Run, err
	})
}

// loadRun also loads the setup's description and the failed attempt, which lists of runs omit.
func (t *txn) loadRun(n int64) (r keyedRun, err error) {
	var attempt bench.FailedAttempt
	err = t.queryRow("SELECT "+runColumns+`, coalesce(s.description, ''), coalesce(f.error_message, ''), f.attempted_at FROM commits c`+runJoins+
		"LEFT JOIN setups s ON s.hash = r.setup_hash LEFT JOIN failed_attempts f ON f.run_key = c.commit_key WHERE c.commit_key = ?",
		queryArgs{n}, append(bindRunFields(&r), &r.Setup.Description, &attempt.ErrorMessage, unixTimeScanner{&attempt.Time})...)
	if attempt.ErrorMessage != "" {
		r.FailedAttempt = &attempt
	}
	return r, err
}

// ListFirstParents returns tip and its first-parent ancestors, measured or not, newest first. A limit of zero
// returns all. tip is any name that ResolveCommit accepts.
func (s *Store) ListFirstParents(ctx context.Context, tip string, limit int) ([]bench.Run, error) {
	return readValue(ctx, s, func(t *txn) ([]bench.Run, error) {
		runs, err := t.listFirstParents(tip, limit, "c.is_known")
		return stripKeys(runs), err
	})
}

// CountFirstParents returns the length of tip's first-parent chain.
func (s *Store) CountFirstParents(ctx context.Context, tip string) (int, error) {
	return readValue(ctx, s, func(t *txn) (length int, err error) {
		n, _, err := t.resolveCommit(tip)
		if err == nil {
			err = t.queryRow(ancestorsCTE+"SELECT count(*) FROM ancestors CROSS JOIN commits USING (commit_key) WHERE is_known", queryArgs{n}, &length)
		}
		return length, err
	})
}

// listFirstParents returns up to limit commits of tip's first-parent chain that satisfy an SQL condition.
func (t *txn) listFirstParents(tip string, limit int, condition string) ([]keyedRun, error) {
	n, _, err := t.resolveCommit(tip)
	if err != nil {
		return nil, err
	}
	if limit <= 0 {
		limit = -1
	}
	// SQLite streams the rows of a recursive query, so LIMIT also stops the traversal.
	return queryRows(t, ancestorsCTE+"SELECT "+runColumns+"FROM ancestors CROSS JOIN commits c USING (commit_key)"+runJoins+"WHERE "+condition+" LIMIT ?2", queryArgs{n, limit}, bindRunFields)
}

// ListRecordedRuns returns the runs of all branches in topological order, ancestors first.
func (s *Store) ListRecordedRuns(ctx context.Context) ([]bench.Run, error) {
	return readValue(ctx, s, func(t *txn) ([]bench.Run, error) {
		runs, err := queryRows(t, `WITH RECURSIVE tree (node, root) AS (
				SELECT commit_key, commit_key FROM commits WHERE parent_key IS NULL
				UNION ALL SELECT commit_key, root FROM tree JOIN commits ON parent_key = node)
			SELECT `+runColumns+"FROM tree CROSS JOIN commits c ON c.commit_key = node"+runJoins+"WHERE r.run_key IS NOT NULL ORDER BY root, c.depth, c.commit_key", nil, bindRunFields)
		return stripKeys(runs), err
	})
}

const failedAttemptHeading = "\n--- A later attempt failed, and the results above were kept ---\n"

// LoadLog returns the output of a commit's build and measuring commands, which may be empty.
// The output of a failed attempt to measure it again comes last.
func (s *Store) LoadLog(ctx context.Context, name string) (string, error) {
	return readValue(ctx, s, func(t *txn) (log string, err error) {
		n, _, err := t.resolveCommit(name)
		if err == nil {
			err = t.queryRow(`SELECT coalesce((SELECT text FROM logs WHERE run_key = ?1), '')
				|| coalesce((SELECT ?2 || log FROM failed_attempts WHERE run_key = ?1 AND log != ''), '')`, queryArgs{n, failedAttemptHeading}, &log)
		}
		return log, err
	})
}

func toUnixSeconds(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.Unix()
}

// unixTimeScanner scans a Unix time. Zero and NULL give the zero time.
type unixTimeScanner struct{ dest *time.Time }

func (s unixTimeScanner) Scan(source any) error {
	*s.dest = time.Time{}
	if n, _ := source.(int64); n != 0 {
		*s.dest = time.Unix(n, 0).UTC()
	}
	return nil
}

// hashScanner scans a hash, which SQLite holds as a signed number.
type hashScanner struct{ dest *bench.Hash }

func (h hashScanner) Scan(source any) error {
	n, _ := source.(int64)
	*h.dest = bench.Hash(n)
	return nil
}

// stringScanner scans a named string type without the reflection that database/sql would use.
type stringScanner[T ~string] struct{ dest *T }

func (t stringScanner[T]) Scan(source any) error {
	s, ok := source.(string)
	if !ok {
		return fmt.Errorf("expected a text column, got %T", source)
	}
	*t.dest = T(s)
	return nil
}
