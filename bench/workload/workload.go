// Package workload describes pipelines, buffers and commands independently of any file format, and runs them on any executor.
package workload

import "github.com/shaderbench/shaderbench/bench"

// Workload is a sequence of commands with the programs and buffers that they use. Running it does not modify it.
type Workload struct {
	// Programs includes those that no command runs, which are only compiled.
	Programs []*Program
	Buffers  []*Buffer
	Commands []Command
	// UnsupportedFeature names the first feature that prevents the workload from running.
	UnsupportedFeature string
	// Hash covers the commands and data, but not the shaders.
	Hash bench.Hash
}

// Program is a shader entry point with its specialisation. The caller of Run supplies its code.
type Program struct {
	Stage, EntryPoint string
	// SpecConstants holds the bits of specialisation constants, by id.
	SpecConstants map[uint32]uint64
}
