package store_test

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/url"
	"strings"
	"testing"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/format"
	"github.com/shaderbench/shaderbench/store"
)

// readContents formats what every read path returns for every run, or returns the first error.
func readContents(ctx context.Context, s *store.Store) (string, error) {
	var text strings.Builder
	var firstErr error
	add := func(value any, err error) {
		if firstErr == nil {
			firstErr = errors.Join(err, json.NewEncoder(&text).Encode(value))
		}
	}
	add(s.ListAlerts(ctx, store.AlertFilter{}))
	for _, run := range must(s.ListRecordedRuns(ctx)) {
		add(run, nil)
		add(s.LoadLog(ctx, run.ID))
		add(s.LoadTrends(ctx, store.TrendRange{Tip: run.ID}))
		if run.State != bench.Complete {
			continue
		}
		if run.Base != "" {
			summary, err := s.LoadComparisonSummary(ctx, run.Base, run.ID)
			if add(nil, err); summary != nil {
				add(formatSummary(summary), nil)
			}
		}
		set, err := s.LoadDetailedResults(ctx, run.ID)
		if add(nil, err); firstErr != nil {
			break
		}
		add(nil, format.Write(&text, format.JSON, set))
		for _, table := range set.Tables {
			for _, row := range table.Rows {
				add(s.LoadResult(ctx, run.ID, table.Config, row.Key))
				add(s.LoadHistory(ctx, run.ID, 0, table.Config, row.Key))
			}
		}
	}
	return text.String(), firstErr
}

// newDetailedSet returns two results with every kind of packed data.
func newDetailedSet(n int) *bench.Set {
	set := parseSizeSet(fmt.Sprintf("a=%d b=50", 100+2*n))
	set.Tables[0].AddColumn(bench.LookupMetric(bench.CompileNS)).SetSamples(0, []float64{7, 8, float64(9 + n)})
	set.Tables[0].Rows[0].Detail = &bench.Detail{
		Code: []byte{1, 2, byte(n)}, Profile: []bench.InstructionProfile{{ExecutionCount: 3}},
		Sources: []bench.SourceFile{{Name: "lib/Émile.glsl", Text: strings.Repeat("void main() {}\n", 9)}},
	}
	return set
}

// flipBit inverts one bit of a column, whose type it keeps.
func flipBit(t *testing.T, db *sql.DB, table, column, original string, bit int) (restore func()) {
	flipped := []byte(original)
	flipped[bit/8] ^= 1 << (bit % 8)
	replace := func(from, to []byte) {
		result := must(db.Exec(fmt.Sprintf("UPDATE %s SET %s = iif(typeof(%[2]s) = 'text', CAST(?2 AS TEXT), ?2) WHERE CAST(%[2]s AS BLOB) = ?1", table, column), from, to))
		assertEqual(t, "a row was changed", must(result.RowsAffected()) > 0, true)
	}
	replace([]byte(original), flipped)
	return func() { replace(flipped, []byte(original)) }
}

func listValues(t *testing.T, db *sql.DB, table, column string) (values []string) {
	rows := must(db.Query(fmt.Sprintf("SELECT DISTINCT %s FROM %s WHERE length(%[1]s) > 0", column, table)))
	for rows.Next() {
		var value string
		requireNoError(t, rows.Scan(&value))
		values = append(values, value)
	}
	requireNoError(t, rows.Err())
	return values
}

var flipsPerColumn = flag.Int("flips", 25, "number of bits to flip in each packed column")

func TestBitFlipCausesErrorOrIdenticalOutput(t *testing.T) {
	f, random := newStoreFixture(t), rand.New(rand.NewPCG(3, 3))
	for n := range 2 {
		f.recordSet(n, newDetailedSet(n))
	}
	expected := must(readContents(t.Context(), f.Store))
	db := must(sql.Open("sqlite3", "file:"+url.PathEscape(f.path)+"?_synchronous=OFF"))
	defer db.Close()
	for _, name := range strings.Fields(`snapshots.data snapshots.metrics snapshots.versions result_changes.cells timings.metric_values timings.samples
		blobs.data run_configs.totals comparison_summaries.data`) {
		table, column, _ := strings.Cut(name, ".")
		values, errorCount := listValues(t, db, table, column), 0
		for range *flipsPerColumn {
			value := selectRandom(random, values)
			restore := flipBit(t, db, table, column, value, random.IntN(8*len(value)))
			if contents, err := readContents(t.Context(), f.Store); err == nil {
				assertEqual(t, "contents with a flipped bit in "+name, contents, expected)
			} else if errorCount++; !errors.Is(err, store.ErrCorrupt) || !strings.Contains(err.Error(), "data of run c") {
				t.Fatalf("the error for %s names no damaged run: %v", name, err)
			}
			restore()
		}
		assertEqual(t, "damage to "+name+" is an error", errorCount > 0, table != "result_changes")
	}
}

func TestWritesDetectOrRebuildCorruptData(t *testing.T) {
	for table, isRebuilt := range map[string]bool{"history_levels": true, "history_steps": false, "shards": false} {
		f := newStoreFixture(t)
		for n := range 5 {
			f.recordSet(n, parseSizeSet(fmt.Sprintf("a=%d b=9000", 100+2*n)))
		}
		recordShard := func(index int, text string) (bench.Run, error) {
			set := parseSizeSet(text)
			set.Shard = bench.Shard{Index: index, Count: 2}
			return f.Record(t.Context(), bench.Recording{Commit: newCommit(5), Set: set})
		}
		must(recordShard(1, "a=111"))
		db := must(sql.Open("sqlite3", "file:"+url.PathEscape(f.path)))
		if table == "history_steps" {
			must(db.Exec("DELETE FROM history_levels"))
		}
		for _, value := range listValues(t, db, table, "data") {
			flipBit(t, db, table, "data", value, 8*len(value)-9)
		}
		requireNoError(t, db.Close())
		run, err := recordShard(2, "b=9000")
		assertEqual(t, "damage to "+table+" is an error", errors.Is(err, store.ErrCorrupt), !isRebuilt)
		assertEqual(t, "the drift is found", run.Summary == "drifted since c0", isRebuilt)
	}
}

func TestRerecordingRepairsCorruptRuns(t *testing.T) {
	f := newStoreFixture(t)
	recordAll := func() {
		for n := range 3 {
			must(f.Record(t.Context(), bench.Recording{Commit: newCommit(n), Set: newDetailedSet(n), ReplaceExisting: true}))
		}
	}
	recordAll()
	expected := indexByKey(must(f.LoadDetailedResults(t.Context(), "c1")))
	db := must(sql.Open("sqlite3", "file:"+url.PathEscape(f.path)))
	defer db.Close()
	for _, name := range []string{"snapshots.data", "blobs.data", "run_configs.totals"} {
		table, column, _ := strings.Cut(name, ".")
		for _, value := range listValues(t, db, table, column) {
			flipBit(t, db, table, column, value, 8*len(value)-1)
		}
		if _, err := readContents(t.Context(), f.Store); err == nil || !strings.Contains(err.Error(), "run c0 is damaged") {
			t.Fatal(name, ": ", err)
		}
		recordAll()
		must(readContents(t.Context(), f.Store))
		assertEqual(t, "results after damage to "+name, indexByKey(must(f.LoadDetailedResults(t.Context(), "c1"))), expected)
	}
}
