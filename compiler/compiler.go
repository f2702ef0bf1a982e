// Package compiler turns SPIR-V into machine code for AMD RDNA2 and Intel Gen12.
//
// It is a library: it opens no files, starts no processes and has no mutable globals. Its output
// is a pure function of the shader, the target and the options.
package compiler

import (
	"fmt"

	gen12abi "github.com/shaderbench/shaderbench/compiler/gen12/abi"
	"github.com/shaderbench/shaderbench/compiler/ir"
	"github.com/shaderbench/shaderbench/compiler/mir"
	"github.com/shaderbench/shaderbench/compiler/object"
	"github.com/shaderbench/shaderbench/compiler/opt"
	"github.com/shaderbench/shaderbench/compiler/option"
	rdna2abi "github.com/shaderbench/shaderbench/compiler/rdna2/abi"
	"github.com/shaderbench/shaderbench/compiler/spirv"
	"github.com/shaderbench/shaderbench/internal/stack"
)

// Shader is one entry point of a SPIR-V module.
type Shader struct {
	SPIRV []byte
	// Entry and Stage choose the entry point. Either may be empty; the first match is taken.
	Entry string
	Stage ir.Stage
	// Constants gives the bits of specialization constants by their SpecId.
	Constants map[uint32]uint64
}

// EntryPoint names one shader of a module.
type EntryPoint = spirv.EntryPoint

// EntryPoints lists a module's entry points, including those of unsupported stages.
func EntryPoints(module []byte) ([]EntryPoint, error) { return spirv.ListEntryPoints(module) }

// Options configure a compilation.
type Options struct {
	Target Target
	// Passes is option.Default() or a modified copy. The zero Set has the first value of each pass, which is usually off.
	Passes option.Set
	// Verify checks the code after each pass, from the front end to the last pass before encoding.
	Verify bool
	// Observe, if set, receives the IR after each pass in PassNames. f is valid only during the call.
	Observe func(pass string, f *ir.Func)
	// Dump, if set, receives the code after each pass in Target.PassNames: first IR, then machine code.
	// code is valid only during the call, and its text is not a stable format. A back end may restart
	// from instruction selection; its last run is the one that produces the Program.
	Dump func(pass string, code fmt.Stringer)
}

// Program is a compiled shader with all that is needed to run it. It owns its memory.
type Program struct {
	object.Object
	Target Target
	// Width is the subgroup size, in lanes.
	Width int
	// Interface omits names, layouts and source files. Compiler.Reference provides them.
	Interface *ir.Interface
	// Only the launch description of the target's machine is set.
	RDNA2 *rdna2abi.Launch
	Gen12 *gen12abi.Launch
}

// Compiler keeps its memory from one shader to the next, so reuse one for each goroutine.
// The zero Compiler is ready.
type Compiler struct {
	spirvReader spirv.Reader
	optimizer   opt.Optimizer
	backendStates
}

// Compile compiles a shader. The error is an *ir.UnsupportedError if the shader is valid but needs
// a feature that the compiler or the target lacks.
func (c *Compiler) Compile(shader Shader, options Options) (program *Program, err error) {
	m, err := options.Target.lookupBackend()
	if err != nil {
		return nil, err
	}
	defer c.recoverPanic(&err)
	f, err := c.runIRPasses(shader, m, &options)
	if err != nil {
		return nil, err
	}
	program = &Program{Target: options.Target, Width: f.Width, Interface: f.Interface}
	if err := m.generateCode(&c.backendStates, f, options, program); err != nil {
		return nil, err
	}
	if limit := m.maxWaveScratchBytes / program.Width; program.ScratchBytes > limit {
		return nil, ir.NewUnsupportedError("%d bytes of scratch memory for each lane exceed the limit of %d in subgroups of %d", program.ScratchBytes, limit, program.Width)
	}
	return program, nil
}

// Optimize runs only the IR passes of Compile, for the Observe function of the options.
func (c *Compiler) Optimize(shader Shader, options Options) (err error) {
	m, err := options.Target.lookupBackend()
	if err != nil {
		return err
	}
	defer c.recoverPanic(&err)
	_, err = c.runIRPasses(shader, m, &options)
	return err
}

// Reference translates a shader with no folding or optimization, for subgroups of a width. The
// function belongs to the caller, and its Interface has the full reflection.
func (c *Compiler) Reference(shader Shader, width int) (*ir.Func, error) {
	return c.translateUnoptimized(shader, width, shader.newReaderOptions())
}

// StrictReference is like Reference, but keeps SPIR-V's undefined behavior undefined: an uninitialized local
// variable and an out-of-range index give undefined values.
func (c *Compiler) StrictReference(shader Shader, width int) (*ir.Func, error) {
	readerOptions := shader.newReaderOptions()
	readerOptions.PreserveUndefined = true
	return c.translateUnoptimized(shader, width, readerOptions)
}

func (c *Compiler) translateUnoptimized(shader Shader, width int, readerOptions spirv.Options) (f *ir.Func, err error) {
	defer c.recoverPanic(&err)
	readerOptions.SubgroupSize, readerOptions.EmitReflection = func(ir.Stage) int { return width }, true
	if f, err = c.spirvReader.Read(shader.SPIRV, readerOptions); err != nil {
		return nil, err
	}
	if err := ir.Verify(f); err != nil {
		return nil, fmt.Errorf("internal compiler error after read: %w", err)
	}
	return f.Clone(), nil
}

func (s *Shader) newReaderOptions() spirv.Options {
	return spirv.Options{EntryPointName: s.Entry, Stage: s.Stage, SpecializationConstants: s.Constants}
}

// recoverPanic reports a panic as an internal compiler error, so that one shader cannot abort a run. It discards
// the Compiler's state, which may be inconsistent.
func (c *Compiler) recoverPanic(err *error) {
	recovered := recover()
	if recovered == nil {
		return
	}
	*c = Compiler{}
	*err = fmt.Errorf("%w in %s: %v", mir.ErrInternal, stack.FindPanicSite(), recovered)
}
