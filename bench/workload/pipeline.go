package workload

import (
	"github.com/shaderbench/shaderbench/bench/sim/raster"
	"github.com/shaderbench/shaderbench/bench/sim/texture"
)

// BindingKind is the descriptor type of a binding.
type BindingKind uint8

// The kinds of binding. A sampler alone is an ImageBinding without a buffer.
const (
	BufferBinding BindingKind = iota
	TexelBinding
	ImageBinding
)

// Binding is the array of descriptors at one set and binding number.
type Binding struct {
	Kind         BindingKind
	Set, Binding uint32
	Views        []ResourceView
}

// ResourceView is a part of a buffer, a sampler, or both.
type ResourceView struct {
	Buffer  *Buffer
	Sampler *texture.Sampler
	// Offset and Range are in bytes. A Range of 0 reaches the end.
	Offset, Range int
	// BaseMipLevel is the first mip level.
	BaseMipLevel int
}

// VertexInput is the source of one vertex attribute.
type VertexInput struct {
	Buffer         *Buffer
	Format         *texture.Format
	Location       uint32
	Offset, Stride int
	IsPerInstance  bool
}

// Attachment is a colour target.
type Attachment struct {
	Buffer             *Buffer
	Location, MipLevel int
}

// KernelArgument is an argument of an OpenCL kernel: a buffer or the bytes of a value.
type KernelArgument struct {
	// Name is empty when Index identifies the argument.
	Name   string
	Index  int
	Buffer *Buffer
	Value  []byte
}

// Pipeline is a set of programs with their resource bindings and fixed-function state.
type Pipeline struct {
	Name       string
	IsGraphics bool
	Programs   []*Program
	// SubgroupSize is the size that the workload requires, or 0.
	SubgroupSize  int
	Bindings      []Binding
	PushConstants *Buffer
	Arguments     []KernelArgument

	Width, Height    int
	ColorAttachments []Attachment
	DepthStencil     *Buffer
	VertexInputs     []VertexInput
	IndexBuffer      *Buffer
	// State has a zero viewport unless the workload sets one.
	State raster.Pipeline
}

// FindProgram returns the pipeline's program for a stage, or nil.
func (p *Pipeline) FindProgram(stage string) *Program {
	for _, program := range p.Programs {
		if program.Stage == stage {
			return program
		}
	}
	return nil
}
