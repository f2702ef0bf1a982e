//go:build unix

package store_test

import (
	"bufio"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/store"
	"github.com/shaderbench/shaderbench/store/storetest"
)

const writerEnvVar, writerShaderCount = "STORE_TEST_WRITER", 300

// TestMain runs the test binary as a writer subprocess when writerEnvVar is set.
func TestMain(m *testing.M) {
	if job := os.Getenv(writerEnvVar); job != "" {
		if err := runJob(job, os.Args[1]); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		return
	}
	os.Exit(m.Run())
}

// newUniqueSet returns results whose values identify run n.
func newUniqueSet(n int) *bench.Set {
	set := storetest.NewCorpus(writerShaderCount).Set
	for row := range writerShaderCount {
		set.Tables[0].FindColumn(bench.CodeBytes).SetValue(row, float64(n))
		set.Tables[0].FindColumn(bench.CompileNS).SetValue(row, float64(n))
	}
	return set
}

// readOnlyJob makes the subprocess print the database's contents, as a user who cannot write to it.
const readOnlyJob = "read"

func runJob(job, path string) error {
	if job != readOnlyJob {
		return writeRuns(job, path)
	}
	const unprivilegedUserID = 65534
	if os.Geteuid() == 0 { // permissions do not bind root
		if err := syscall.Setuid(unprivilegedUserID); err != nil {
			return err
		}
	}
	s, err := store.Open(context.Background(), path, store.Options{MustExist: true})
	if err != nil {
		return err
	}
	defer s.Close()
	if s.SetBranch(context.Background(), "new", must(s.ListRecordedRuns(context.Background()))[0].ID) == nil {
		return errors.New("a write succeeded")
	}
	contents, err := readContents(context.Background(), s)
	fmt.Print(contents)
	return err
}

// writeRuns records a range of runs, and prints the number of each once it is acknowledged.
func writeRuns(job, path string) error {
	var first, count int
	var fileLimit syscall.Rlimit
	if _, err := fmt.Sscan(job, &first, &count, &fileLimit.Cur); err != nil {
		return err
	}
	if fileLimit.Max = fileLimit.Cur; fileLimit.Cur > 0 {
		signal.Ignore(syscall.SIGXFSZ)
		if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &fileLimit); err != nil {
			return err
		}
	}
	fmt.Println(-1)
	for n := first; n < first+count; n++ {
		s, err := store.Open(context.Background(), path, store.Options{})
		if err != nil {
			return err
		}
		if _, err := s.Record(context.Background(), bench.Recording{Commit: newCommit(n), Set: newUniqueSet(n)}); err != nil {
			return err
		}
		fmt.Println(n)
		s.Close()
	}
	return nil
}

// runWriter returns the runs that a writer acknowledged. It kills the writer after a delay, if there is one.
func runWriter(path string, first, count, fileLimit int, delay time.Duration) (acknowledged []int, err error) {
	cmd := exec.Command(os.Args[0], path)
	var stderr strings.Builder
	cmd.Env, cmd.Stderr = append(os.Environ(), fmt.Sprintf("%s=%d %d %d", writerEnvVar, first, count, fileLimit)), &stderr
	lines := bufio.NewScanner(must(cmd.StdoutPipe()))
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	for lines.Scan() {
		var n int
		if must(fmt.Sscan(lines.Text(), &n)); n >= 0 {
			acknowledged = append(acknowledged, n)
		} else if delay > 0 {
			time.AfterFunc(delay, func() { _ = cmd.Process.Kill() })
		}
	}
	if err := cmd.Wait(); err != nil {
		return acknowledged, fmt.Errorf("%w: %s", err, stderr.String())
	}
	return acknowledged, nil
}

// checkIntegrity verifies the database file, that every run is complete, and that all acknowledged runs exist.
func checkIntegrity(t *testing.T, path string, acknowledged []int) {
	s := must(store.Open(t.Context(), path, store.Options{}))
	defer s.Close()
	db := must(sql.Open("sqlite3", path))
	defer db.Close()
	checkDatabaseFile(t, db)
	for _, n := range acknowledged {
		assertEqual(t, "state", must(s.LoadRun(t.Context(), newCommit(n).ID)).State, bench.Complete)
	}
	for _, run := range must(s.ListRecordedRuns(t.Context())) {
		var n int
		must(fmt.Sscanf(run.ID, "c%d", &n))
		table := must(s.LoadResults(t.Context(), run.ID)).Tables[0]
		assertEqual(t, run.ID, [2]float64{table.ComputeTotal(bench.CodeBytes), table.ComputeTotal(bench.CompileNS)}, [2]float64{float64(n * writerShaderCount), float64(n * writerShaderCount)})
	}
}

func TestAcknowledgedRunsPersistAfterWriterIsKilled(t *testing.T) {
	path, random := filepath.Join(t.TempDir(), "killed.db"), rand.New(rand.NewPCG(5, 6))
	var acknowledged []int
	for attempt := range 100 {
		if attempt == 10 { // creating the schema may outlast every delay, and the other kills must interrupt writes
			requireNoError(t, must(store.Open(t.Context(), path, store.Options{})).Close())
		}
		done, err := runWriter(path, len(acknowledged), 1000, 0, time.Duration(1+random.IntN(40_000))*time.Microsecond)
		if err == nil || !strings.HasSuffix(err.Error(), "killed: ") {
			t.Fatal("unexpected writer error: ", err)
		}
		acknowledged = append(acknowledged, done...)
	}
	acknowledged = append(acknowledged, must(runWriter(path, len(acknowledged), 1, 0, 0))...)
	checkIntegrity(t, path, acknowledged)
}

// RLIMIT_FSIZE makes writes fail as on a full disk.
func TestAcknowledgedRunsPersistAfterDiskFull(t *testing.T) {
	path := filepath.Join(t.TempDir(), "full.db")
	var acknowledged []int
	for _, limit := range []int{40 << 10, 200 << 10, 400 << 10, 500 << 10} {
		done, err := runWriter(path, len(acknowledged), 1000, limit, 0)
		if err == nil || !strings.Contains(err.Error(), "full.db") {
			t.Fatal("unexpected writer error: ", err)
		}
		acknowledged = append(acknowledged, done...)
		checkIntegrity(t, path, acknowledged)
	}
	checkIntegrity(t, path, append(acknowledged, must(runWriter(path, len(acknowledged), 2, 0, 0))...))
}

// bencher 878.
func TestConcurrentWritersAndReadersSeeCompleteRuns(t *testing.T) {
	const writers, each = 16, 3
	path := filepath.Join(t.TempDir(), "busy.db")
	var writing, reading sync.WaitGroup
	for w := range writers {
		writing.Go(func() {
			if done, err := runWriter(path, w*each, each, 0, 0); err != nil || len(done) != each {
				t.Error(done, err)
			}
		})
	}
	s := must(store.Open(t.Context(), path, store.Options{}))
	defer s.Close()
	writingDone, stop := context.WithCancel(t.Context())
	for range 2 {
		reading.Go(func() {
			for ; writingDone.Err() == nil; time.Sleep(10 * time.Millisecond) {
				for _, branch := range must(s.ListBranches(t.Context())) {
					if set, err := s.LoadResults(t.Context(), branch.Tip); err != nil || set.Len() != writerShaderCount {
						t.Error("reading ", branch.Tip, ": ", err)
					}
				}
			}
		})
	}
	writing.Wait()
	stop()
	reading.Wait()
	assertEqual(t, "runs on the branch", len(must(s.LoadTrends(t.Context(), store.TrendRange{Tip: newCommit(writers*each - 1).ID})).Runs), writers*each)
	checkIntegrity(t, path, nil)
}

func TestKillDuringMigrationPreservesData(t *testing.T) {
	reference := openDump(t, "schema4.sql")
	expected := must(readContents(t.Context(), reference.Store))
	original, random := must(os.ReadFile(restoreDump(t, "schema4.sql"))), rand.New(rand.NewPCG(7, 8))
	// Each kill comes later than the one before, until the writer has finished the migration.
	for delay, isMigrated := time.Millisecond, false; !isMigrated; delay += delay/2 + time.Duration(random.IntN(1000))*time.Microsecond {
		path := filepath.Join(t.TempDir(), "old.db")
		requireNoError(t, os.WriteFile(path, original, 0o600))
		acknowledged, _ := runWriter(path, 0, 1000, 0, delay)
		isMigrated = len(acknowledged) > 0
		s := must(store.Open(t.Context(), path, store.Options{}))
		var added []string
		for _, run := range must(s.ListRecordedRuns(t.Context())) {
			if _, err := reference.LoadRun(t.Context(), run.ID); err != nil {
				added = append(added, run.ID)
			}
		}
		must(s.Forget(t.Context(), store.ForgetRequest{Commits: added}))
		assertEqual(t, fmt.Sprint("contents after a kill at ", delay), must(readContents(t.Context(), s)), expected)
		requireNoError(t, s.Close())
	}
}

func TestDatabaseInReadOnlyDirectoryIsReadable(t *testing.T) {
	for name, prepare := range map[string]func() (sourcePath string, source *store.Store){
		"schema 4": func() (string, *store.Store) { return restoreDump(t, "schema4.sql"), openDump(t, "schema4.sql").Store },
		"closed": func() (string, *store.Store) {
			f := openDump(t, "schema4.sql")
			requireNoError(t, f.Close())
			return f.path, openDump(t, "schema4.sql").Store
		},
		"with a write-ahead log": func() (string, *store.Store) {
			f := openDump(t, "schema4.sql")
			f.recordSet(0, parseSizeSet("a=1"))
			return f.path, f.Store
		},
	} {
		sourcePath, source := prepare()
		dir := must(os.MkdirTemp("", "read-only-")) // another user cannot enter t.TempDir
		t.Cleanup(func() { requireNoError(t, errors.Join(os.Chmod(dir, 0o700), os.RemoveAll(dir))) })
		for _, suffix := range []string{"", "-wal"} {
			if data, err := os.ReadFile(sourcePath + suffix); err == nil {
				requireNoError(t, os.WriteFile(filepath.Join(dir, "test.db"+suffix), data, 0o444))
			}
		}
		requireNoError(t, os.Chmod(dir, 0o555))
		cmd := exec.Command(os.Args[0], filepath.Join(dir, "test.db"))
		cmd.Env = append(os.Environ(), writerEnvVar+"="+readOnlyJob)
		output, _ := cmd.CombinedOutput()
		assertEqual(t, name, string(output), must(readContents(t.Context(), source)))
	}
}
