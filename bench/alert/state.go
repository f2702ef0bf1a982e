package alert

import "github.com/shaderbench/shaderbench/bench"

// StateFlags is the set of independent facts that determine an alert's state.
type StateFlags int

// The flags, in order of precedence.
const (
	Recovered StateFlags = 1 << iota
	Withdrawn
	Acknowledged

	allFlags = Recovered | Acknowledged | Withdrawn
)

// ResolveState returns the state of the flag with the highest precedence, or bench.AlertOpen if none is set.
func (f StateFlags) ResolveState() bench.AlertState {
	switch {
	case f&Recovered != 0:
		return bench.AlertRecovered
	case f&Withdrawn != 0:
		return bench.AlertWithdrawn
	case f&Acknowledged != 0:
		return bench.AlertAcknowledged
	}
	return bench.AlertOpen
}

// ListFlags returns every combination of flags that has the given state, or all combinations if state is empty.
func ListFlags(state bench.AlertState) (combinations []StateFlags) {
	for flags := range allFlags + 1 {
		if state == "" || flags.ResolveState() == state {
			combinations = append(combinations, flags)
		}
	}
	return combinations
}
