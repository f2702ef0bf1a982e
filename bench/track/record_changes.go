package track

import (
	"context"
	"errors"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/internal/filecache"
)

// computeRunSnapshotKey uses the input hash, so that a run that reused another's results finds that run's snapshot.
func (r *Runner) computeRunSnapshotKey(run bench.Run) filecache.Key {
	return filecache.ComputeKey(r.snapshotKey, r.storage.Path(), run.InputHash)
}

// hashRunState changes when anything records other results for a run.
func hashRunState(run bench.Run) filecache.Key {
	return filecache.ComputeKey(run.InputHash, run.RecordedAt.Unix(), run.ResultCount, run.FailureCount)
}

// saveRunSnapshot keeps the snapshot of a run that has just been recorded. s may be nil.
func (r *Runner) saveRunSnapshot(run bench.Run, s *snapshot) {
	if s != nil && run.State == bench.Complete && run.FailedAttempt == nil {
		if s.RunState = hashRunState(run); r.measurer.saveSnapshot(r.snapshotKey, s) {
			r.project.snapshots.Store(r.computeRunSnapshotKey(run), s)
		}
	}
}

// findRunSnapshot returns a snapshot that agrees with the recorded run of its commit, or nil. Its files are not loaded.
func (r *Runner) findRunSnapshot(ctx context.Context, neighbours []bench.Run) *snapshot {
	for _, neighbour := range neighbours {
		if s := new(snapshot); r.project.snapshots.Load(r.computeRunSnapshotKey(neighbour), s) {
			if run, err := r.storage.LoadRun(ctx, s.CommitID); err == nil && hashRunState(run) == s.RunState {
				return s
			}
		}
	}
	return nil
}

// recordChanges measures only the files that differ from those of an adjacent run, and takes the other results from it.
func (r *Runner) recordChanges(ctx context.Context, recording bench.Recording, neighbours []bench.Run) (run bench.Run, err error) {
	store, base := r.project.snapshots, r.findRunSnapshot(ctx, neighbours)
	if base == nil {
		return run, errNeedsFullMeasurement
	}
	in := &incrementalMeasurement{CommitMeasurer: r.measurer, base: base, id: recording.ID, keepDetail: true}
	measure := func(log *tailBuffer, _ func(string)) (result measurement, err error) {
		in.log = log
		if result.snapshot, err = in.deriveSnapshot(ctx); errors.As(err, new(*BrokenCommitError)) {
			err = errNeedsFullMeasurement
		} else if err == nil {
			result.set, result.isUnchanged = store.joinRows(listFreshFiles(result.snapshot.files)), len(in.selected) == 0
		}
		return result, err
	}
	err = r.measureAndSaveRun(ctx, recording, measure, func(recording bench.Recording, s *snapshot) error {
		removed, isKnown := in.listSelectedKeys()
		if !isKnown {
			return errNeedsFullMeasurement
		}
		var isRecorded bool
		if run, isRecorded, err = r.storage.RecordChanges(ctx, recording, base.CommitID, removed); err == nil && !isRecorded {
			return errNeedsFullMeasurement
		}
		r.saveRunSnapshot(run, s)
		return err
	})
	return run, err
}

// listSelectedKeys returns the shaders that the selected files had in the base.
func (in *incrementalMeasurement) listSelectedKeys() (keys []bench.Key, isKnown bool) {
	for _, file := range in.base.files {
		if !in.selected[file.Path] || file.RowCount == 0 {
			continue
		} else if !in.project.snapshots.loadRows(file.chunk) {
			return nil, false
		}
		for _, row := range file.chunk.rows.Tables[0].Rows[file.firstRow:][:file.RowCount] {
			keys = append(keys, row.Key)
		}
	}
	return keys, true
}
