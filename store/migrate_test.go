package store_test

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/format"
	"github.com/shaderbench/shaderbench/store"
)

// restoreDump writes the dump of a released schema to a database file, and returns its path.
func restoreDump(t *testing.T, name string) string {
	path := filepath.Join(t.TempDir(), "old.db")
	db := must(sql.Open("sqlite3", path+"?_journal_mode=WAL&_synchronous=OFF"))
	must(db.Exec(string(must(os.ReadFile(filepath.Join("testdata", name))))))
	requireNoError(t, db.Close())
	return path
}

// openDump restores a dump and migrates it. It checks that the public views,
// and a user's view that depends on them, return the same rows afterwards.
func openDump(t *testing.T, name string) storeFixture {
	path := restoreDump(t, name)
	db := must(sql.Open("sqlite3", path))
	must(db.Exec("CREATE VIEW user_view AS SELECT shader, value FROM figures WHERE metric = 'code-bytes'"))
	expected := readViews(t, db)
	requireNoError(t, db.Close())

	f := storeFixture{t, must(store.Open(t.Context(), path, store.Options{})), path}
	t.Cleanup(func() { f.Close() })
	migrated := f.openBackup()
	assertEqual(t, "views", readViews(t, migrated), expected)
	checkDatabaseFile(t, migrated)
	return f
}

// readViews formats each row of the views with its column names, and sorts the rows.
func readViews(t *testing.T, db *sql.DB) (lines []string) {
	for _, view := range []string{"results", "figures", "user_view"} {
		rows := must(db.Query("SELECT * FROM " + view))
		columns := must(rows.Columns())
		cells, pointers := make([]any, len(columns)), make([]any, len(columns))
		for i := range cells {
			pointers[i] = &cells[i]
		}
		previousCount := len(lines)
		for rows.Next() {
			requireNoError(t, rows.Scan(pointers...))
			lines = append(lines, fmt.Sprint(view, columns, cells))
		}
		requireNoError(t, rows.Err())
		assertEqual(t, view+" has rows", len(lines) > previousCount, true)
	}
	slices.Sort(lines)
	return lines
}

func TestMigrationFromSchema2PreservesData(t *testing.T) {
	ctx, f := t.Context(), openDump(t, "schema2.sql")
	a := must(f.LoadResult(ctx, "c1", testConfig, bench.Key{Shader: "a", Stage: "compute"}))
	assertEqual(t, "values", a.Values, map[string]float64{bench.CodeBytes: 200, bench.CompileNS: 7})
	assertEqual(t, "samples", a.Samples[bench.CompileNS], []float64{6, 7, 9})
	assertEqual(t, "detail", *a.Detail, bench.Detail{Code: []byte{0, 0, 0x81, 0xbf}, Sources: []bench.SourceFile{{Name: "a.comp", Text: "void main() {}"}}})
	assertEqual(t, "headline", must(f.Compare(ctx, store.Selection{Commit: "c0"}, store.Selection{Commit: "main"})).FormatSummaryLine(), "regressed: 1 broke, 1 hurt")
	assertEqual(t, "trend", must(f.LoadTrends(ctx, store.TrendRange{Tip: "main"})).Configs[0].Metrics[0].Total, store.Series{150, 250, 200})
	assertEqual(t, "adjusted trend", must(f.LoadTrends(ctx, store.TrendRange{Tip: "main"})).Configs[0].Metrics[0].AdjustedTotal, store.Series{100, 200, 200})
	assertEqual(t, "alerts", f.describeAlerts(), []string{"c0..c1 open", "c1..c2 open"})

	f.recordSet(3, must(f.LoadResults(ctx, "c0")))
	assertEqual(t, "alerts after a new run", f.describeAlerts(), []string{"c0..c1 recovered c3", "c1..c2 recovered c3"})
	assertEqual(t, "history", must(f.LoadHistory(ctx, "c3", 0, testConfig, a.Key)).Metrics[0].Values, store.Series{100, 200, 200, 100})
	var total float64
	requireNoError(t, f.openBackup().QueryRow("SELECT sum(value) FROM figures WHERE shader = 'a' AND metric = 'code-bytes'").Scan(&total))
	assertEqual(t, "sum over the view", total, 600)
}

// Commit 98af49c wrote schema4.sql: two branches with machine code and timings for two targets, a rename, a broken
// commit, imports, merged and pending shards, and an alert in each state. schema4_expected.json holds what
// that version's API and export command returned for it.
func TestMigrationFromSchema4PreservesData(t *testing.T) {
	ctx, f := t.Context(), openDump(t, "schema4.sql")
	var expected struct {
		Runs []struct {
			Run    bench.Run
			Log    string
			Export json.RawMessage
		}
		Alerts []bench.Alert
	}
	requireNoError(t, json.Unmarshal(must(os.ReadFile("testdata/schema4_expected.json")), &expected))
	assertEqual(t, "run count", len(must(f.ListRecordedRuns(ctx))), len(expected.Runs))
	for _, r := range expected.Runs {
		id := r.Run.ID
		assertEqual(t, "run "+id, must(f.LoadRun(ctx, id)), r.Run)
		assertEqual(t, "log of "+id, must(f.LoadLog(ctx, id)), r.Log)
		if r.Run.State == bench.Complete {
			exported := must(format.Read(bytes.NewReader(r.Export), id, format.Options{}))
			assertEqual(t, "results of "+id, indexByKey(must(f.LoadDetailedResults(ctx, id))), indexByKey(exported))
		}
	}
	alerts := must(f.ListAlerts(ctx, store.AlertFilter{}))
	slices.SortFunc(alerts, func(a, b bench.Alert) int { return int(b.ID - a.ID) }) // that version's order
	assertEqual(t, "alerts and notes", alerts, expected.Alerts)
	branches := must(f.ListBranches(ctx))
	assertEqual(t, "branches", []string{branches[0].Name, branches[1].Name}, []string{"main", "topic"})
}

func TestPendingStateOfSchema4RemainsUsable(t *testing.T) {
	ctx, f := t.Context(), openDump(t, "schema4.sql")
	shard := must(format.Read(strings.NewReader(`{"version":1,"shard":{"index":2,"count":2},
		"results":[{"shader":"s2","target":"gpu","values":{"cycles":20}}]}`), "shard", format.Options{}))
	run := must(f.Record(ctx, bench.Recording{Commit: bench.Commit{ID: "waiting"}, Set: shard}))
	assertEqual(t, "run after its last shard", fmt.Sprint(run.State, " ", run.ResultCount, " ", run.Verdict), "complete 2 unchanged")

	// The stored recovery conditions close the acknowledged alert on main, which keeps its note.
	ancestry := must(f.ListFirstParents(ctx, "main", 0))
	revert := bench.Commit{ID: "revert", Parent: ancestry[0].ID}
	must(f.Record(ctx, bench.Recording{Commit: revert, Set: must(f.LoadResults(ctx, ancestry[len(ancestry)-1].ID))}))
	recovered := must(f.LoadAlert(ctx, 1))
	assertEqual(t, "recovering commit", recovered.RecoveredBy, revert.ID)
	assertEqual(t, "note", recovered.Note, "Needed for \"correctness\";\nsee the café thread")

	// A stored comparison summary may be discarded as outdated, but must never be misread.
	if summary := must(f.LoadComparisonSummary(ctx, "before", "after")); summary != nil {
		assertEqual(t, "comparison summary", formatSummary(summary), formatSummary(must(f.Compare(ctx, store.Selection{Commit: "before"}, store.Selection{Commit: "after"}))))
	}
}

// schema7.sql has a shader that grows from 100 to 200 to 300 bytes, and a cached unmet condition for the first regression.
func TestMigrationFromSchema7KeepsRecoveryConditions(t *testing.T) {
	f := openDump(t, "schema7.sql")
	f.recordSet(3, must(f.LoadResults(t.Context(), "c1")))
	assertEqual(t, "alerts after one revert", f.describeAlerts(), []string{"c0..c1 open", "c1..c2 recovered c3"})
	f.recordSet(4, must(f.LoadResults(t.Context(), "c0")))
	assertEqual(t, "alerts after both reverts", f.describeAlerts(), []string{"c0..c1 recovered c4", "c1..c2 recovered c3"})
}
