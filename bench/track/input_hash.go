package track

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"strings"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/internal/filecache"
)

// inputSum sums a hash of each input file of a commit, so that the sum of another commit can be updated from the files that differ.
type inputSum struct{ HashSum, FileCount int64 }

// addFile adds a file if sign is 1, and removes it if sign is -1.
func (s *inputSum) addFile(sign int64, mode, objectID, path string) {
	if mode != absentMode {
		hash := sha256.Sum256([]byte(mode + " " + objectID + " " + path))
		s.HashSum, s.FileCount = s.HashSum+sign*int64(binary.BigEndian.Uint64(hash[:])), s.FileCount+sign
	}
}

// hashInputsWithSetup hashes everything that a commit's results depend on: setup and the input files.
// It lists every file of the commit only if none of nearbyIDs has been hashed.
func (r *CommitMeasurer) hashInputsWithSetup(ctx context.Context, id string, setup bench.Setup, nearbyIDs ...string) (bench.Hash, error) {
	sum, isDerived := r.deriveInputSum(ctx, id, append([]string{id}, nearbyIDs...))
	if !isDerived {
		listing, err := r.project.runGit(ctx, "ls-tree", "-r", "-z", "--full-tree", id)
		if err != nil {
			return 0, err
		}
		for entry := range strings.SplitSeq(listing, "\x00") {
			header, path, _ := strings.Cut(entry, "\t")
			if fields := strings.Fields(header); path != "" && r.project.isInput(path) {
				sum.addFile(1, fields[0], fields[2], path)
			}
		}
	}
	r.project.cache.Store(r.computeInputSumKey(id), sum)
	if sum.FileCount == 0 { // globs that match nothing must not make every commit look the same
		return bench.ComputeHash([]byte(setup.Hash.String()), []byte(id)), nil
	}
	return bench.ComputeHash([]byte(setup.Hash.String()), fmt.Append(nil, sum)), nil
}

func (r *CommitMeasurer) computeInputSumKey(id string) filecache.Key {
	executableHash, _ := r.project.cache.HashExecutable() // on an error it is zero, which is also a valid key part
	return filecache.ComputeKey("input sum", executableHash, id, r.project.cfg.Track.Inputs, r.project.cfg.Track.Ignore)
}

// deriveInputSum starts from the first of baseIDs whose sum is cached.
func (r *CommitMeasurer) deriveInputSum(ctx context.Context, id string, baseIDs []string) (sum inputSum, isDerived bool) {
	for _, baseID := range baseIDs {
		if !r.project.cache.Load(r.computeInputSumKey(baseID), &sum) {
			continue
		}
		changes, err := r.project.listCommitChanges(ctx, baseID, id)
		if err != nil { // the repository may have lost the base
			continue
		}
		for _, c := range changes {
			if r.project.isInput(c.path) {
				sum.addFile(-1, c.oldMode, c.oldObjectID, c.path)
				sum.addFile(1, c.newMode, c.newObjectID, c.path)
			}
		}
		return sum, true
	}
	return inputSum{}, false
}
