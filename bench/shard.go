package bench

import (
	"fmt"
	"strconv"
	"strings"
)

// maxShards keeps a mistyped count from leaving a run incomplete forever.
const maxShards = 4096

// Shard is part Index of a corpus split Count ways, counted from 1. The zero Shard is the whole corpus.
type Shard struct {
	Index int `json:"index"`
	Count int `json:"count"`
}

// ParseShard reads the form I/N.
func ParseShard(text string) (Shard, error) {
	index, count, _ := strings.Cut(text, "/")
	i, indexErr := strconv.Atoi(index)
	n, countErr := strconv.Atoi(count)
	if indexErr != nil || countErr != nil || n == 0 {
		return Shard{}, fmt.Errorf("shard %q: expected I/N, such as 1/4", text)
	}
	s := Shard{i, n}
	return s, s.Validate()
}

// Validate reports an index or count that is out of range.
func (s Shard) Validate() error {
	if s != (Shard{}) && (s.Index < 1 || s.Index > s.Count || s.Count > maxShards) {
		return fmt.Errorf("shard %s: expected I/N with I from 1 to N, and N at most %d", s, maxShards)
	}
	return nil
}

func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Count) }

// IsUnsharded reports whether the shard is the entire corpus.
func (s Shard) IsUnsharded() bool { return s.Count <= 1 }

// Contains reports whether the file at a slash-separated path belongs to the shard.
// The answer depends on nothing but the path, so it is the same on every machine.
func (s Shard) Contains(path string) bool {
	return s.IsUnsharded() || uint64(ComputeHash([]byte(path)))%uint64(s.Count) == uint64(s.Index-1)
}
