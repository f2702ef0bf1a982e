// Package reuse keeps memory from one shader to the next, for passes and simulators.
// Each function returns n elements, in the memory of s if that is enough.
package reuse

import "slices"

// Resize leaves the elements as it finds them.
func Resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// ResizeZeroed clears the elements.
func ResizeZeroed[T any](s []T, n int) []T {
	s = Resize(s, n)
	clear(s)
	return s
}

// ResizeFilled sets the elements to x.
func ResizeFilled[T any](s []T, n int, x T) []T {
	s = Resize(s, n)
	for i := range s {
		s[i] = x
	}
	return s
}
