package reuse

// Slab hands out zeroed records from a few large allocations. Unlike the elements of a growing slice, they never move.
type Slab[T any] struct {
	chunk     []T
	usedCount int
}

// Alloc returns n consecutive records.
func (s *Slab[T]) Alloc(n int) []T {
	const minChunkLength = 16
	if s.usedCount+n > len(s.chunk) {
		s.chunk, s.usedCount = make([]T, max(n, 2*len(s.chunk), minChunkLength)), 0
	}
	s.usedCount += n
	return s.chunk[s.usedCount-n : s.usedCount : s.usedCount]
}

// New returns one record.
func (s *Slab[T]) New() *T { return &s.Alloc(1)[0] }

// Reset takes back every record, to be handed out again.
func (s *Slab[T]) Reset() {
	clear(s.chunk[:s.usedCount])
	s.usedCount = 0
}
