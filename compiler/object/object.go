// Package object defines what every back end produces.
package object

import "github.com/shaderbench/shaderbench/compiler/ir"

// Object is a compiled shader. It owns its memory.
type Object struct {
	// Code is the bare machine code, without end padding or constant data.
	Code      []byte
	ConstData []byte
	// Lines is in order of offset.
	Lines []Line
	Figures
}

// Line gives the source of the code from Offset up to the next entry.
type Line struct {
	Offset uint32
	Source ir.Line
}

// Figures holds the static statistics of compiled code.
type Figures struct {
	Instructions, Branches, Loops int
	// Registers counts vector registers, or on Gen12 the general ones.
	Registers, ScalarRegisters int
	// Spills and Fills count the instructions that save and reload registers.
	Spills, Fills int
	// ScratchBytes is for each lane, and SharedBytes for each workgroup.
	ScratchBytes, SharedBytes int
}

// Mark adds a line table entry that maps the code starting at offset to source.
func (o *Object) Mark(offset int, source ir.Line) {
	if n := len(o.Lines); n == 0 && source != 0 || n > 0 && o.Lines[n-1].Source != source {
		o.Lines = append(o.Lines, Line{uint32(offset), source})
	}
}
