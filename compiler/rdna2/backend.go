// Package rdna2 compiles the IR to machine code for AMD's gfx1030, in waves of 32 or 64.
//
// The selector turns the IR into machine IR with explicit execution mask instructions. Package mir
// schedules that and allocates registers. The assembler's late passes then work on a flat list of
// hardware instructions. passTable gives the order.
package rdna2

import (
	"github.com/shaderbench/shaderbench/compiler/ir"
	"github.com/shaderbench/shaderbench/compiler/mir"
	"github.com/shaderbench/shaderbench/compiler/object"
	"github.com/shaderbench/shaderbench/compiler/option"
	"github.com/shaderbench/shaderbench/compiler/rdna2/abi"
)

// Backend keeps its storage from one shader to the next. Its zero value is ready to use.
type Backend struct {
	// Dump, if set, receives the code after each pass.
	Dump mir.DumpFunc

	sourceFunc *ir.Func
	options    option.Set
	selector   selector
	allocator  mir.Allocator
	assembler  assembler
}

var passTable = mir.NewPassTable((*Backend).selectInstructions, func(b *Backend) *mir.Allocator { return &b.allocator },
	newLatePass("expand", (*Backend).expandInstructions),
	newAssemblerPass("hoist-literals", (*assembler).hoistLiterals),
	newAssemblerPass("optimize-exec", (*assembler).optimizeExecMasks),
	newAssemblerPass("simplify-jumps", (*assembler).simplifyJumps),
	newAssemblerPass("skip-branches", (*assembler).removeSkipBranches),
	newAssemblerPass("insert-waitcnt", (*assembler).insertWaitcnts),
	newAssemblerPass("avoid-hazards", (*assembler).avoidHazards),
	newAssemblerPass("relax-branches", (*assembler).relaxBranches),
)

// PassNames lists the back end's passes in order.
func PassNames() []string { return mir.ListPassNames(passTable) }

// newLatePass describes a pass whose output is the assembler's instruction list.
func newLatePass(name string, run func(*Backend)) mir.Pass[*Backend] {
	return mir.Pass[*Backend]{
		Name:   name,
		Run:    func(b *Backend) error { run(b); return nil },
		Format: func(b *Backend) string { return b.assembler.formatCode() },
		Verify: func(b *Backend) error { return b.assembler.verifyCode() },
	}
}

func newAssemblerPass(name string, run func(*assembler)) mir.Pass[*Backend] {
	return newLatePass(name, func(b *Backend) { run(&b.assembler) })
}

// Compile translates a function that has been through the target-independent passes.
// If verify is set, it checks the code after each pass.
func (b *Backend) Compile(f *ir.Func, options option.Set, verify bool) (object.Object, *abi.Launch, error) {
	b.sourceFunc, b.options = f, options
	if err := mir.RunPasses(b, passTable, verify, b.Dump); err != nil {
		return object.Object{}, nil, err
	}
	return b.assembler.encode(f.ConstData), b.selector.launch, nil
}

func (b *Backend) selectInstructions() error {
	if err := b.selector.selectFunction(b.sourceFunc, b.options); err != nil {
		return err
	}
	b.allocator.Reset(&b.selector.mirFunc, b.options.Schedule)
	return nil
}

func (b *Backend) expandInstructions() {
	b.assembler.reset(&b.selector, b.allocator.Usage())
	b.assembler.lower()
}

func alignUp[T int | uint32](n, to T) T { return (n + to - 1) / to * to }

func selectValue[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}
