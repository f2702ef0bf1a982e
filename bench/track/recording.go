package track

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/internal/filecache"
)

// EnsureMeasured returns a commit's run, measuring it unless it is complete with the present setup or force is set.
// The commit must have been added with RecordAncestry.
func (r *Runner) EnsureMeasured(ctx context.Context, id string, force bool) (bench.Run, error) {
	run, err := r.storage.LoadRun(ctx, id)
	if err != nil {
		return run, err
	}
	if r.setup.Hash == 0 {
		r.refreshSetup(ctx)
	}
	if isCurrent, err := r.measurer.isUpToDateWithSetup(ctx, run, r.setup.Setup); err != nil || isCurrent && !force {
		return run, err
	}
	if run, err = r.recordRunWithLock(ctx, run, force); err != nil {
		return run, wrapCommitError(id, err)
	}
	return run, nil
}

func (r *Runner) refreshSetup(ctx context.Context) {
	previous := r.setup
	if r.setup = r.measurer.describeSetup(ctx); r.setup.key != previous.key {
		r.snapshotKey, r.queue = filecache.Key{}, nil
	}
}

// recordRunWithLock records a run for a commit, broken or not, unless another process has replaced the previous
// one meanwhile. An error means that no run was recorded.
func (r *Runner) recordRunWithLock(ctx context.Context, previous bench.Run, force bool) (bench.Run, error) {
	release, err := acquireTaskLock(ctx, r.storage, "commit "+previous.ID)
	if err != nil {
		return previous, err
	}
	defer release()
	run, err := r.storage.LoadRun(ctx, previous.ID)
	if err != nil {
		return run, err
	}
	neighbours, err := r.listAdjacentRuns(ctx, run.ID)
	if err != nil {
		return run, err
	}
	if force || run.State == previous.State && run.InputHash == previous.InputHash {
		// A runner's earlier results are kept, and still compare with their neighbours.
		if run.State != bench.Complete || run.InputHash == 0 {
			if err := r.remeasureRuns(ctx, neighbours); err != nil {
				return run, err
			}
		}
		if run, err = r.reuseOrMeasureRun(ctx, run.Commit, neighbours, force); err != nil {
			return run, err
		} else if r.OnRecorded != nil {
			r.OnRecorded(run)
		}
	}
	return run, r.reloadRuns(ctx, run, neighbours)
}

func (r *Runner) reuseOrMeasureRun(ctx context.Context, commit bench.Commit, neighbours []bench.Run, force bool) (run bench.Run, err error) {
	recording, measurer := bench.Recording{Commit: commit, ReplaceExisting: true, Setup: r.setup.Setup}, r.measurer
	var neighbourIDs []string
	for _, neighbour := range neighbours {
		neighbourIDs = append(neighbourIDs, neighbour.ID)
	}
	if recording.InputHash, err = measurer.hashInputsWithSetup(ctx, commit.ID, recording.Setup, neighbourIDs...); err != nil {
		return run, err
	}
	if force {
		measurer = new(*measurer)
		measurer.request.CompileCount = r.cfg.Measure.Count // a count keeps cached results out
	} else if run, isReused, err := r.storage.ReuseResults(ctx, recording); err != nil || isReused {
		return run, err
	}
	r.log.Info("measuring", "commit", bench.AbbreviateID(commit.ID), "subject", commit.Subject)
	if measurer.canUseSnapshots() {
		if r.snapshotKey == (filecache.Key{}) {
			r.snapshotKey = measurer.computeSnapshotKey(ctx, r.setup)
		}
		if run, err = r.recordChanges(ctx, recording, neighbours); !errors.Is(err, errNeedsFullMeasurement) {
			return run, err
		}
	}
	err = r.measureAndSaveRun(ctx, recording, measurer.newFullMeasureFunc(ctx, commit.ID), func(recording bench.Recording, s *snapshot) (err error) {
		run, err = r.storage.Record(ctx, recording)
		r.saveRunSnapshot(run, s)
		return err
	})
	return run, err
}

// remeasureRuns gives results under the present setup to the runs that a commit is about to be compared with.
// It comes first, so that no verdict or alert is ever computed across setups, even if the runner is killed.
func (r *Runner) remeasureRuns(ctx context.Context, neighbours []bench.Run) error {
	for _, run := range neighbours {
		if run.InputHash == 0 || run.Setup.Hash == r.setup.Hash { // imported results cannot be made again
			continue
		}
		hashes, err := r.storage.ListSetupHashes(ctx, run.ID)
		if err != nil {
			return err
		}
		if _, err := r.project.ResolveRevision(ctx, run.ID); err != nil || slices.Contains(hashes, r.setup.Hash) {
			continue
		}
		r.log.Info("measuring again, because the tools or settings have changed", "commit", bench.AbbreviateID(run.ID), "subject", run.Subject)
		err = r.measureAndSaveRun(ctx, bench.Recording{Commit: run.Commit, Setup: r.setup.Setup}, r.measurer.newFullMeasureFunc(ctx, run.ID), func(recording bench.Recording, _ *snapshot) error {
			if recording.Set == nil {
				r.log.Warn("no comparison is possible", "commit", bench.AbbreviateID(run.ID), "problem", recording.ErrorMessage)
			}
			return r.storage.RecordAlternateResults(ctx, recording)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// measureFunc measures a commit, and reports its progress.
type measureFunc func(log *tailBuffer, setPhase func(phase string)) (measurement, error)

func (r *CommitMeasurer) newFullMeasureFunc(ctx context.Context, id string) measureFunc {
	return func(log *tailBuffer, setPhase func(string)) (measurement, error) {
		return r.measureWithFallbackCorpus(ctx, id, log, setPhase)
	}
}

// measureAndSaveRun completes recording with results, or with the reason why the commit is broken, and passes it to save
// with its snapshot, which may be nil.
func (r *Runner) measureAndSaveRun(ctx context.Context, recording bench.Recording, measure measureFunc, save func(bench.Recording, *snapshot) error) error {
	log := new(tailBuffer)
	job, end := r.beginJob(recording.Commit, log)
	defer end()
	setPhase := func(phase string) { r.runLocked(func() { job.Phase = phase }) }
	setupKey := r.setup.key
	result, err := measure(log, setPhase)
	if broken, ok := errors.AsType[*BrokenCommitError](err); ok {
		recording.ErrorMessage, recording.InputHash = broken.Message, r.computeRetryKey()
	} else if err != nil {
		return err
	}
	if !result.isUnchanged {
		r.refreshSetup(ctx)
	}
	if r.setup.Hash != recording.Setup.Hash {
		before, after := strings.Split(recording.Setup.Description, "\n"), strings.Split(r.setup.Description, "\n")
		changed := slices.DeleteFunc(after, func(line string) bool { return slices.Contains(before, line) })
		return &bench.EnvironmentError{Err: fmt.Errorf("the tools or external files changed during the measurement: %q", changed)}
	} else if r.setup.key != setupKey {
		result.snapshot = nil
	}
	setPhase("record")
	recording.Set, recording.Log, recording.Duration = result.set, r.project.secrets.redact(log.readTail(maxLogBytes)), time.Since(job.StartTime)
	return save(recording, result.snapshot)
}

// computeRetryKey hashes the settings whose change retries a broken commit, including those that affect no result.
func (r *Runner) computeRetryKey() bench.Hash {
	return bench.ComputeHash(fmt.Appendf(nil, "%s %s %q", r.setup.Hash, r.cfg.Track.Timeout, r.cfg.Track.PassEnv))
}
