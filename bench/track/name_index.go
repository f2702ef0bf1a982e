package track

import (
	"hash/crc32"
	"path"
	"slices"
	"strings"
)

// hashName hashes the last element of a path in lower case, since a front end may find a file by its name alone.
func hashName(file string) uint32 {
	return crc32.ChecksumIEEE([]byte(strings.ToLower(path.Base(file))))
}

// hashNames returns the sorted hashes of the files and of their dependencies. It returns nil if a file's results
// can change without a change to the repository.
func hashNames(files []measuredFile) (hashes []uint32) {
	isListed := map[string]bool{}
	for _, file := range files {
		if file.IsVolatile || len(file.ExternalHashes) > 0 {
			return nil
		}
		hashes = append(hashes, hashName(file.Path))
		for _, name := range file.Dependencies {
			if !isListed[name] {
				isListed[name], hashes = true, append(hashes, hashName(name))
			}
		}
	}
	slices.Sort(hashes)
	return slices.Compact(hashes)
}

// isUnaffected reports whether the name index alone shows that changes affect no file of base, whose files are not loaded.
func (r *CommitMeasurer) isUnaffected(base *snapshot, changes []treeChange) bool {
	affected, isKnown := r.findAffectedFiles(base, changes)
	var hashes []uint32
	if !isKnown || len(affected) > 0 || r.project.mayHaveLostPath(base, changes) || !r.project.snapshots.Load(base.NameIndex, &hashes) {
		return false
	}
	return !slices.ContainsFunc(changes, func(c treeChange) bool {
		_, isListed := slices.BinarySearch(hashes, hashName(c.path))
		return isListed || c.hasMode(gitlinkMode)
	})
}
