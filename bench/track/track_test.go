//go:build unix

package track_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/config"
	"github.com/shaderbench/shaderbench/bench/measure"
	"github.com/shaderbench/shaderbench/bench/track"
	"github.com/shaderbench/shaderbench/internal/testenv"
	"github.com/shaderbench/shaderbench/store"
)

// repositoryFixture is a real git repository whose "compiler" prints the sizes in its files, with a database.
type repositoryFixture struct {
	*testing.T
	dir, tempDir string
	store        *store.Store
	// recordedSubjects lists the subjects of the commits that runners have recorded.
	recordedSubjects []string
	commitCount      int
}

const measureSetting = `measure = 'for f in *.size; do echo "$f - FS shader: $(cat $f) inst"; done'` + "\n"

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func newRepositoryFixture(t *testing.T) *repositoryFixture {
	testenv.RequireProgram(t, "git")
	w := &repositoryFixture{T: t, dir: t.TempDir(), tempDir: t.TempDir()}
	w.runGit("init", "-q", "-b", "main")
	w.store = must(store.Open(t.Context(), filepath.Join(w.tempDir, "test.db"), store.Options{}))
	t.Cleanup(func() { w.store.Close() })
	return w
}

func (w *repositoryFixture) runGit(args ...string) string {
	w.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=Tester", "-c", "user.email=tester@example.com"}, args...)...)
	// Dates decrease, to detect any ordering by date.
	date := fmt.Sprintf("%d +0000", 1_700_000_000-1000*w.commitCount)
	cmd.Dir, cmd.Env = w.dir, append(os.Environ(), "GIT_CONFIG_GLOBAL=/dev/null", "GIT_AUTHOR_DATE="+date, "GIT_COMMITTER_DATE="+date)
	out, err := cmd.CombinedOutput()
	if err != nil {
		w.Fatalf("git %s: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

// writeFiles takes words such as "a.size=100". One with nothing after the "=" deletes the file.
func (w *repositoryFixture) writeFiles(files ...string) {
	for _, file := range files {
		name, text, _ := strings.Cut(file, "=")
		err := os.WriteFile(filepath.Join(w.dir, name), []byte(text), 0o600)
		if text == "" {
			err = os.Remove(filepath.Join(w.dir, name))
		}
		w.requireNoError(err)
	}
}

func (w *repositoryFixture) createCommit(subject string, files ...string) string {
	w.writeFiles(append(files, "serial="+subject)...)
	w.commitCount++
	w.runGit("add", "-A")
	w.runGit("commit", "-q", "-m", subject)
	return w.runGit("rev-parse", "HEAD")
}

func (w *repositoryFixture) requireNoError(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *repositoryFixture) assertEqual(label string, got any, expected string) {
	w.Helper()
	if text := fmt.Sprint(got); text != expected {
		w.Fatalf("%s: got %s, expected %s", label, text, expected)
	}
}

func (w *repositoryFixture) openProject(settings string) (*config.Config, *track.Project) {
	text := fmt.Sprintf("[track]\nwork-dir = %q\n%s", w.tempDir, settings)
	cfg := must(config.Parse(filepath.Join(w.dir, config.FileName), []byte(text)))
	return cfg, must(track.OpenProject(w.Context(), cfg))
}

func (w *repositoryFixture) newRunner(settings string) *track.Runner {
	cfg, project := w.openProject(settings)
	r := must(track.NewRunner(cfg, project, w.store, slog.New(slog.DiscardHandler)))
	r.OnRecorded = func(run bench.Run) { w.recordedSubjects = append(w.recordedSubjects, run.Subject) }
	return r
}

// measurePendingCommits starts a new runner, as after a restart, and returns what it recorded.
func (w *repositoryFixture) measurePendingCommits(settings string) []string {
	w.Helper()
	w.recordedSubjects = nil
	w.requireNoError(w.newRunner(settings).MeasurePendingCommits(w.Context()))
	return w.recordedSubjects
}

func (w *repositoryFixture) loadRun(id string) bench.Run {
	return must(w.store.LoadRun(w.Context(), id))
}

func (w *repositoryFixture) listAlerts() (alerts []string) {
	for _, a := range must(w.store.ListAlerts(w.Context(), store.AlertFilter{})) {
		alerts = append(alerts, fmt.Sprintf("%s..%s %s", w.loadRun(a.Base).Subject, a.Commit.Subject, a.State))
	}
	slices.Sort(alerts)
	return alerts
}

// asv 390 and 429, current-bench 379.
func TestRunnerMeasuresEveryCommitInPriorityOrder(t *testing.T) {
	w := newRepositoryFixture(t)
	w.createCommit("0", "a.size=100")
	w.assertEqual("at first", w.measurePendingCommits(measureSetting), "[0]")
	for n := 1; n <= 8; n++ {
		w.createCommit(fmt.Sprint(n), fmt.Sprint("a.size=", 100+10*min(n/3, 1)))
	}
	w.writeFiles("a.size=uncommitted")
	w.assertEqual("the tip, then halves of what differs, then the rest", w.measurePendingCommits(measureSetting+"history = 2"), "[8 4 2 3 7 6 5 1]")
	w.assertEqual("alerts", w.listAlerts(), "[2..3 open]")
	w.assertEqual("trend", must(w.store.LoadTrends(t.Context(), store.TrendRange{Tip: "main"})).Configs[0].Metrics[0].AdjustedTotal, "[100 100 100 110 110 110 110 110 110]")
	w.assertEqual("after a restart", w.measurePendingCommits(measureSetting), "[]")
	w.assertEqual("the user's files", w.runGit("status", "--porcelain")+w.runGit("worktree", "list", "--porcelain")[:8], "M a.sizeworktree")
}

// github-action-benchmark 329.
func TestBranchIsComparedWithNearestAncestor(t *testing.T) {
	w := newRepositoryFixture(t)
	w.createCommit("root", "a.size=100")
	w.runGit("branch", "topic")
	w.createCommit("faster", "a.size=50")
	w.measurePendingCommits(measureSetting)
	w.runGit("checkout", "-q", "topic")
	topic := w.createCommit("topic", "b.size=1")
	w.measurePendingCommits(measureSetting + `branches = ["main", "topic"]`)
	w.assertEqual("base", w.loadRun(w.loadRun(topic).Base).Subject, "root")
	w.assertEqual("alerts", w.listAlerts(), "[]")

	w.runGit("checkout", "-q", "main")
	w.createCommit("side", "b.size=1")
	w.runGit("merge", "-q", "-X", "ours", "-m", "merge", "topic")
	w.assertEqual("first parents only", w.measurePendingCommits(measureSetting+`ignore = ["serial"]`), "[merge side]")
}

// asv 1410.
func TestResultsPersistAfterForcePush(t *testing.T) {
	w := newRepositoryFixture(t)
	settings := fmt.Sprintf("%srepository = %q", measureSetting, "file://"+w.dir)
	w.createCommit("root", "a.size=100")
	old := w.createCommit("old", "a.size=90")
	w.assertEqual("from a URL", w.measurePendingCommits(settings), "[old root]")
	w.runGit("reset", "-q", "--hard", "HEAD~")
	w.createCommit("new", "a.size=80")
	w.runGit("reflog", "expire", "--expire=now", "--all")
	w.runGit("gc", "-q", "--prune=now")
	w.assertEqual("after the force push", w.measurePendingCommits(settings), "[new]")
	w.assertEqual("the old results", must(w.store.LoadResults(t.Context(), old)).Tables[0].Columns[0].Values, "[90]")
	w.assertEqual("the branch", w.loadRun("main").Subject, "new")
}

func TestBuildFailuresAndTimeoutsAreRecordedAsBroken(t *testing.T) {
	w := newRepositoryFixture(t)
	t.Setenv("DEPLOY_TOKEN", "a-very-secret-value")
	lockPath := filepath.Join(w.tempDir, "held")
	w.createCommit("good", "a.size=100", "build.sh=env")
	broken := w.createCommit("broken", "build.sh=echo no such header >&2; echo a-very-secret-value; exit 3")
	hang := w.createCommit("hang", fmt.Sprintf("build.sh=%s %s sleep 60 & wait", testenv.RequireProgram(t, "flock"), lockPath))
	tip := w.createCommit("fixed", "a.size=200", "build.sh=env")
	settings := measureSetting + "build = ['sh', 'build.sh']\ntimeout = '1500ms'"
	w.measurePendingCommits(settings)
	w.assertEqual("broken", w.loadRun(broken).ErrorMessage, "the build failed: exit status 3")
	w.assertEqual("its log", must(w.store.LoadLog(t.Context(), broken)), "$ sh build.sh\nno such header\n***\n")
	w.assertEqual("hang", w.loadRun(hang).ErrorMessage, "the build timed out after 1.5s")
	w.assertEqual("its children have ended", must(flock.New(lockPath).TryLock()), "true")
	w.assertEqual("a secret reached the build", strings.Contains(must(w.store.LoadLog(t.Context(), tip)), "DEPLOY_TOKEN"), "false")
	w.assertEqual("alerts", w.listAlerts(), "[good..fixed open]")
	w.assertEqual("not tried again", w.measurePendingCommits(settings), "[]")
	w.assertEqual("until the settings change", len(w.measurePendingCommits(measureSetting)), "2")
}

func TestChangedTimeoutRetriesBrokenRuns(t *testing.T) {
	w := newRepositoryFixture(t)
	w.createCommit("0", "a.size=1")
	w.measurePendingCommits(measureSetting + "build = 'false'")
	w.assertEqual("retried", w.measurePendingCommits(measureSetting+"build = 'false'\ntimeout = '2h'"), "[0]")
}

func TestInputsAcceptEquivalentPathPatterns(t *testing.T) {
	w := newRepositoryFixture(t)
	w.requireNoError(os.MkdirAll(filepath.Join(w.dir, "src", "nir"), 0o700))
	first, second := w.createCommit("0", "a.size=1", "src/nir/a.c=1"), w.createCommit("1", "src/nir/a.c=2")
	for glob, expected := range map[string]string{
		"src": "true", "./src": "true", "/src": "true", "src/": "true", ".": "true", "*/nir": "true", "src/**/*.c": "true", "sr": "false",
	} {
		_, project := w.openProject(fmt.Sprintf("%sinputs = ['a.size', %q]", measureSetting, glob))
		measurer := must(project.NewCommitMeasurer(measure.Request{}))
		w.assertEqual(glob, must(measurer.HashInputs(t.Context(), first)) != must(measurer.HashInputs(t.Context(), second)), expected)
	}
}

func TestInputHashFromAdjacentCommitEqualsThatFromAllFiles(t *testing.T) {
	w := newRepositoryFixture(t)
	ids := []string{w.createCommit("0", "a.size=1", "b.size=1"), w.createCommit("1", "a.size=2", "c.size=1", "notes.md=1")}
	w.runGit("rm", "-q", "b.size")
	ids = append(ids, w.createCommit("2", "notes.md=2"))
	w.measurePendingCommits(measureSetting)
	t.Setenv("SHADERBENCH_CACHE", "")
	_, project := w.openProject(measureSetting)
	for _, id := range ids {
		w.assertEqual(id, must(must(project.NewCommitMeasurer(measure.Request{})).HashInputs(t.Context(), id)), w.loadRun(id).InputHash.String())
	}
}

func TestMissingProgramRecordsNoRun(t *testing.T) {
	w := newRepositoryFixture(t)
	id := w.createCommit("0", "a.size=1")
	err := w.newRunner(measureSetting + "build = ['no-such-build-program']").MeasurePendingCommits(t.Context())
	w.assertEqual("error and state", fmt.Sprint(errors.Is(err, exec.ErrNotFound), w.loadRun(id).State), "true")
}

func TestUnchangedInputsReuseResults(t *testing.T) {
	w := newRepositoryFixture(t)
	counter := filepath.Join(w.tempDir, "builds")
	w.createCommit("0", "a.size=100", "b.size=5")
	w.createCommit("1", "notes=x")
	tip := w.createCommit("2", "b.size=")
	w.measurePendingCommits(fmt.Sprintf("%sinputs = ['*.size']\nbuild = 'printf x >> %s'", measureSetting, counter))
	w.assertEqual("builds", string(must(os.ReadFile(counter))), "xx")
	w.assertEqual("a deleted file", w.loadRun(tip).Summary, "1 removed")
	w.assertEqual("alerts", w.listAlerts(), "[]")
}

func TestBisectFindsFirstChangedCommit(t *testing.T) {
	w := newRepositoryFixture(t)
	var ids []string
	for n := range 17 {
		files := map[int][]string{0: {"a.size=100", "b.size=100"}, 3: {"b.size=300"}, 8: {"broken=1"}, 9: {"broken="}, 11: {"a.size=101"}, 12: {"a.size=140"}}[n]
		ids = append(ids, w.createCommit(fmt.Sprint(n), files...))
	}
	r := w.newRunner(measureSetting + "build = '! test -e broken'")
	result := must(r.Bisect(t.Context(), ids[0], ids[16], track.BisectFilter{Shader: "a.size", Metric: bench.Instructions}))
	w.assertEqual("the commit", fmt.Sprint(len(result.Candidates), " ", result.Candidates[0].Subject), "1 12")
	w.assertEqual("few were measured", len(w.recordedSubjects) <= 7, "true")
	w.assertEqual("the most severe change", must(r.Bisect(t.Context(), ids[0], ids[16], track.BisectFilter{})).Candidates[0].Subject, "3")
	_, err := r.Bisect(t.Context(), ids[16], ids[0], track.BisectFilter{})
	w.assertEqual("reversed ends", strings.Contains(fmt.Sprint(err), "is not an ancestor"), "true")
}

func TestMeasureDoesNotModifyWorkingTree(t *testing.T) {
	w := newRepositoryFixture(t)
	w.createCommit("0", "a.size=1", "b.size=2", ".gitignore=ignored.size")
	w.writeFiles("a.size=3", "b.size=", "new.size=4", "ignored.size=5")
	before := w.runGit("status", "--porcelain") + w.runGit("count-objects")
	_, project := w.openProject(measureSetting)
	set := must(must(project.NewCommitMeasurer(measure.Request{})).Measure(t.Context(), ""))
	w.assertEqual("sizes", set.Tables[0].Columns[0].Values, "[3 4]")
	w.assertEqual("deleted", must(project.ReadChanges(t.Context(), "HEAD", "")).DeletedFiles, "[b.size]")
	w.assertEqual("the repository", w.runGit("status", "--porcelain")+w.runGit("count-objects"), before)
}

func TestRunnerSupportsShallowAndPartialClones(t *testing.T) {
	for _, flag := range []string{"--depth=2", "--filter=blob:none"} {
		w := newRepositoryFixture(t)
		w.runGit("config", "uploadpack.allowFilter", "true")
		for n := range 3 {
			w.createCommit(fmt.Sprint(n), fmt.Sprint("a.size=", 100-n))
		}
		clone := filepath.Join(w.tempDir, "clone")
		w.runGit("clone", "-q", flag, "file://"+w.dir, clone)
		w.createCommit("3", "a.size=1")
		got := w.measurePendingCommits(fmt.Sprintf("%srepository = %q\nbranches = ['origin/main']\nhistory = 3", measureSetting, clone))
		w.assertEqual(flag, fmt.Sprint(got, w.loadRun("origin/main").Verdict), "[3 2 1]improved")
	}
}

func (w *repositoryFixture) waitUntil(label string, done func() bool) {
	w.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			w.Fatal("timed out waiting for ", label)
		}
	}
}

func TestServePollsOnScheduleAndPostsWebhook(t *testing.T) {
	w := newRepositoryFixture(t)
	var attempts atomic.Int32
	messages := make(chan map[string]any, 9)
	hook := httptest.NewServer(http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
		var message map[string]any
		if attempts.Add(1) == 1 || json.NewDecoder(r.Body).Decode(&message) != nil {
			rw.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		messages <- message
	}))
	defer hook.Close()
	first := w.createCommit("0", "a.size=100")
	w.runGit("checkout", "-q", "-b", "untracked")
	outside := w.createCommit("outside", "a.size=1")
	w.runGit("checkout", "-q", "main")
	r := w.newRunner(fmt.Sprintf("%sschedule = '@every 1s'\n[webhook]\nurl = %q\ndashboard = 'https://example.com/'", measureSetting, hook.URL))
	r.OnRecorded = nil
	ctx, stop := context.WithCancel(t.Context())
	stopped := make(chan error)
	go func() { stopped <- r.Serve(ctx) }()
	defer func() {
		stop()
		w.requireNoError(<-stopped)
	}()
	w.waitUntil("the first run", func() bool { run, _ := w.store.LoadRun(ctx, first); return run.State == bench.Complete })

	// A pushed parent is untrusted, and must not cause that commit to be measured.
	w.requireNoError(w.store.AddCommits(ctx, []bench.Commit{{ID: first, Parent: outside}, {ID: outside}}))
	for _, name := range []string{outside, "untracked", "--help"} {
		w.assertEqual("a request for "+name, errors.Is(r.RequestMeasurement(ctx, name), track.ErrNotTracked), "true")
	}
	worse := w.createCommit("<!channel> worse", "a.size=110")
	w.waitUntil("the webhook", func() bool { return len(messages) > 0 })
	message := <-messages
	w.assertEqual("link", message["url"], "https://example.com/compare?base="+first+"&head="+worse)
	w.assertEqual("text", strings.Contains(fmt.Sprint(message["text"]), "&lt;!channel&gt; worse\nshader-db: a.size FS: instructions 100 -&gt; 110"), "true")
	w.createCommit("2", "a.size=100")
	w.waitUntil("recovery", func() bool { return fmt.Sprint(w.listAlerts()) == "[0..<!channel> worse recovered]" })
	w.assertEqual("attempts, and the state of the outside commit", fmt.Sprint(attempts.Load(), w.loadRun(outside).State), "2")
}
