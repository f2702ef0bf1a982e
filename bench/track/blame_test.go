//go:build unix

package track_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/track"
	"github.com/shaderbench/shaderbench/store"
)

func TestEnvironmentFaultRecordsNothingAndBlocksNoOtherCommit(t *testing.T) {
	for _, script := range []string{"kill -KILL $$", "sh -c 'kill -KILL $$'", "echo No space left on device >&2; exit 1", "sh -c no-such-build-program"} {
		w := newRepositoryFixture(t)
		w.createCommit("good", "a.size=1", "build.sh=true")
		tip := w.createCommit("interrupted", "build.sh="+script)
		err := w.newRunner(measureSetting + "build = ['sh', 'build.sh']").MeasurePendingCommits(t.Context())
		w.assertEqual(script, fmt.Sprint(bench.IsEnvironmentError(err), w.recordedSubjects, w.loadRun(tip).State), "true [good]")
	}
}

func TestServeRetriesAfterEnvironmentFault(t *testing.T) {
	w := newRepositoryFixture(t)
	id := w.createCommit("0", "a.size=1")
	r := w.newRunner(fmt.Sprintf("%sschedule = '@yearly'\nbuild = 'if mkdir %s/killed; then kill -KILL $$; fi'", measureSetting, w.tempDir))
	r.OnRecorded = nil
	ctx, stop := context.WithCancel(t.Context())
	var serving errgroup.Group
	serving.Go(func() error { return r.Serve(ctx) })
	defer func() {
		stop()
		w.requireNoError(serving.Wait())
	}()
	w.waitUntil("the report", func() bool { return strings.Contains(r.Status().ErrorMessage, "the build was killed") })
	w.waitUntil("the retry", func() bool { return w.loadRun(id).State == bench.Complete && r.Status().ErrorMessage == "" })
}

func TestSetupChangeIsNotAttributedToCommit(t *testing.T) {
	w := newRepositoryFixture(t)
	factorPath := filepath.Join(t.TempDir(), "factor")
	settings := fmt.Sprintf(`measure = 'echo "a - FS shader: $(($(cat a.size) * $(cat %s))) inst"'`+"\nexternal-inputs = [%q]\n", factorPath, filepath.Dir(factorPath))
	setFactor := func(text string) { w.requireNoError(os.WriteFile(factorPath, []byte(text), 0o600)) }
	setFactor("1")
	backfilled, parent := w.createCommit("backfilled", "a.size=200"), w.createCommit("parent", "a.size=100")
	w.measurePendingCommits(settings + "history = 1")

	setFactor("10")
	innocent := w.createCommit("innocent")
	w.assertEqual("recorded", w.measurePendingCommits(settings+"history = 1"), "[innocent]")
	w.assertEqual("the verdict", w.loadRun(innocent).Verdict, "unchanged")
	w.assertEqual("the earlier results", must(w.store.LoadResults(t.Context(), parent)).Tables[0].Columns[0].Values, "[100]")
	w.assertEqual("the setup is recorded", strings.Contains(w.loadRun(innocent).Setup.Description, filepath.Dir(factorPath)), "true")

	setFactor("100")
	w.createCommit("slower", "a.size=150")
	w.measurePendingCommits(settings)
	w.assertEqual("across setups", fmt.Sprint(w.loadRun(parent).Base == backfilled, " ", w.loadRun(parent).Verdict), "true improved")
	w.assertEqual("alerts", w.listAlerts(), "[innocent..slower open]")
}

func TestLastGoodResultOfAnotherSetupIsReportedAsNotCompared(t *testing.T) {
	const measure = `measure = 'echo "shader,status,instructions"; echo "b,static,5"; echo "a,$(cat a.size)"'` + "\n"
	for _, hasCommitBetween := range []bool{false, true} {
		w := newRepositoryFixture(t)
		good := w.createCommit("good", "a.size=static,100")
		w.createCommit("broken", "a.size=failed,")
		w.measurePendingCommits(measure)
		if hasCommitBetween {
			w.createCommit("unrelated")
		}
		slower := w.createCommit("slower", "a.size=static,300")
		w.measurePendingCommits(measure + "build = 'true'")
		run := w.loadRun(slower)
		w.assertEqual("the outcome", fmt.Sprint(run.Verdict, ": ", run.Summary),
			"changed: 1 fixed, not compared with the last good result at "+bench.AbbreviateID(good)+" (the tools or settings differ)")
	}
}

func TestTwoRunnersMeasureAndPostOnce(t *testing.T) {
	w, hook := newRepositoryFixture(t), newMockWebhook(t, nil)
	for n := range 4 {
		w.createCommit(fmt.Sprint(n), fmt.Sprint("a.size=", 100+100*(n/3)))
	}
	counter := filepath.Join(w.tempDir, "builds")
	cfg, project := w.openProject(fmt.Sprintf("%sbuild = 'printf x >> %s'%s", measureSetting, counter, hook.formatSettings()))
	var runners errgroup.Group
	for range 2 {
		runners.Go(func() error {
			s := must(store.Open(t.Context(), w.store.Path(), store.Options{}))
			return errors.Join(must(track.NewRunner(cfg, project, s, slog.New(slog.DiscardHandler))).MeasurePendingCommits(t.Context()), s.Close())
		})
	}
	w.requireNoError(runners.Wait())
	w.assertEqual("builds and posts", fmt.Sprint(string(must(os.ReadFile(counter))), len(hook.bodies)), "xxxx1")
	w.assertEqual("lock files left", must(filepath.Glob(w.store.Path()+"*.lock")), "[]")
}

func TestBranchDeletedInGitIsDeletedInDatabase(t *testing.T) {
	for _, isClone := range []bool{false, true} {
		w := newRepositoryFixture(t)
		w.createCommit("root", "a.size=100")
		w.runGit("checkout", "-q", "-b", "topic")
		w.createCommit("slower", "a.size=200")
		settings := measureSetting
		if isClone {
			clone := filepath.Join(w.tempDir, "clone")
			w.runGit("clone", "-q", w.dir, clone)
			settings += fmt.Sprintf("repository = %q\nbranches = ['origin/main', 'origin/topic']", clone)
		}
		w.measurePendingCommits(settings)
		w.runGit("checkout", "-q", "main")
		w.runGit("branch", "-D", "topic")
		err := w.newRunner(settings).MeasurePendingCommits(t.Context())
		w.assertEqual("only a configured branch is reported as missing", err != nil, fmt.Sprint(isClone))
		w.assertEqual("the branches that remain", len(must(w.store.ListBranchTips(t.Context()))), "1")
	}
}
