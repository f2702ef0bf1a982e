// Package gen12 compiles the IR for Intel's Tiger Lake, in SIMD8, SIMD16 or SIMD32.
//
// Instruction selection (select.go and one file for each kind of operation) emits machine IR with
// virtual registers. Package mir schedules that and allocates registers. The late passes then work
// on a flat list of hardware instructions. passTable gives the order.
package gen12

import (
	"errors"
	"slices"

	"github.com/shaderbench/shaderbench/compiler/gen12/abi"
	"github.com/shaderbench/shaderbench/compiler/gpu"
	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/gen12"
	"github.com/shaderbench/shaderbench/compiler/mir"
	"github.com/shaderbench/shaderbench/compiler/object"
	"github.com/shaderbench/shaderbench/compiler/option"
)

// Backend keeps its storage from one shader to the next. The zero value is ready to use.
type Backend struct {
	// Dump, if set, receives the code after each pass. The passes run again for a shader that spills,
	// and the last run is the one whose code Compile returns.
	Dump mir.DumpFunc

	sourceFunc *ir.Func
	strategy   compileStrategy
	launch     *abi.Launch
	code       []machineInstr

	target     mir.Target
	mirFunc    mir.Func
	selector   selector
	allocator  mir.Allocator
	lowerer    lowerer
	scoreboard scoreboard
	assembler  assembler
}

// compileStrategy configures one run of the passes.
type compileStrategy struct {
	options              option.Set
	minimizePressure     bool // save registers rather than bytes or time
	rematerializesFloats bool // recompute float sums and products instead of spilling them
}

var passTable = mir.NewPassTable((*Backend).selectInstructions, func(b *Backend) *mir.Allocator { return &b.allocator },
	mir.Pass[*Backend]{Name: "expand", Run: (*Backend).expandInstructions, Format: (*Backend).formatCode, Verify: (*Backend).verifyCode},
	newLatePass("remove-empty-arms", func(b *Backend) { b.code = removeEmptyArms(b.code) }),
	newLatePass("predicated-break", func(b *Backend) { b.code = predicateBreaks(b.code, b.strategy.options.PredicatedBreak) }),
	newLatePass("predicate-arms", func(b *Backend) {
		if b.strategy.options.Flatten {
			b.code = predicateArms(b.code)
		}
	}),
	newLatePass("fold-comparisons", func(b *Backend) { b.code = foldComparisons(b.code) }),
	newLatePass("compaction", func(b *Backend) { canonicalizeForCompaction(b.code) }),
	newLatePass("resolve-branches", func(b *Backend) { b.assembler.resolveBranches(b.code) }),
	newLatePass("scoreboard", func(b *Backend) { b.scoreboard.annotate(b.code) }),
)

// PassNames lists the back end's passes in order.
func PassNames() []string { return mir.ListPassNames(passTable) }

// newLatePass describes a pass that rewrites Backend.code and cannot fail.
func newLatePass(name string, run func(*Backend)) mir.Pass[*Backend] {
	return mir.Pass[*Backend]{
		Name:   name,
		Run:    func(b *Backend) error { run(b); return nil },
		Format: (*Backend).formatCode,
		Verify: (*Backend).verifyCode,
	}
}

// Compile compiles an optimized function at its width. If verify is set, it checks the code after each pass.
func (b *Backend) Compile(f *ir.Func, options option.Set, verify bool) (object.Object, *abi.Launch, error) {
	if stage := f.Interface.Stage; f.Width != 8 && (f.Width != 16 && f.Width != 32 || stage == ir.Vertex) {
		return object.Object{}, nil, ir.NewUnsupportedError("%s threads of %d channels", stage, f.Width)
	}
	if err := CheckWorkgroup(f); err != nil {
		return object.Object{}, nil, err
	}
	b.sourceFunc = f
	best := compileStrategy{options: options}
	o, launch, err := b.runPasses(best, verify)
	// Spills cost more than compaction and hoisted loads gain, and often more than scheduling does.
	unscheduled := options
	unscheduled.Schedule = false
	for _, strategy := range slices.Compact([]compileStrategy{{options, true, false}, {unscheduled, true, false}, {options, true, true}}) {
		if err != nil || o.Spills == 0 {
			break
		}
		other, otherLaunch, otherErr := b.runPasses(strategy, verify)
		if errors.Is(otherErr, mir.ErrInternal) {
			return object.Object{}, nil, otherErr
		}
		if otherErr == nil && other.Spills+other.Fills < o.Spills+o.Fills {
			o, launch, best = other, otherLaunch, b.strategy
		}
	}
	if b.Dump != nil && b.strategy != best {
		return b.runPasses(best, verify)
	}
	return o, launch, err
}

// CheckWorkgroup returns an *ir.UnsupportedError if a workgroup of f has more threads than the hardware can launch.
func CheckWorkgroup(f *ir.Func) error {
	if err := gpu.Gen12.CheckWorkgroup(gpu.ResourceUsage{WaveSize: f.Width, WorkgroupInvocationCount: int(f.Interface.Invocations())}); err != nil {
		return ir.NewUnsupportedError("%v", err)
	}
	return nil
}

func (b *Backend) runPasses(s compileStrategy, verify bool) (object.Object, *abi.Launch, error) {
	b.strategy = s
	if err := mir.RunPasses(b, passTable, verify, b.Dump); err != nil {
		return object.Object{}, nil, err
	}
	f, usage := b.sourceFunc, b.allocator.Usage()[generalFile]
	o := b.assembler.encode(b.code)
	o.ConstData = slices.Clone(f.ConstData)
	o.Spills, o.Fills = usage.SpillCount, usage.ReloadCount
	o.ScratchBytes, o.SharedBytes = (int(b.launch.ScratchBytes)+f.Width-1)/f.Width, int(f.Interface.SharedBytes)
	return o, b.launch, nil
}

func (b *Backend) selectInstructions() error {
	f, shader := b.sourceFunc, b.sourceFunc.Interface
	b.launch = &abi.Launch{Stage: shader.Stage, Width: f.Width, WorkgroupSize: shader.WorkgroupSize, SharedBytes: shader.SharedBytes}
	b.mirFunc.Target = &b.target
	if err := b.selector.selectFunction(f, &b.mirFunc, b.launch, b.strategy); err != nil {
		return err
	}
	b.allocator.Reset(&b.mirFunc, b.strategy.options.Schedule)
	return nil
}

func (b *Backend) expandInstructions() error {
	b.code = b.lowerer.lowerFunction(&b.mirFunc, b.launch, b.allocator.Usage())
	spillBytes := b.lowerer.countSpillBytes()
	if spillBytes > isa.ScratchBlockRegisters*isa.RegisterBytes {
		return ir.NewUnsupportedError("spills of more than %d registers", isa.ScratchBlockRegisters)
	}
	b.launch.ScratchBytes = uint32(spillBytes) + (b.sourceFunc.ScratchBytes+3)&^3*uint32(b.sourceFunc.Width)
	return nil
}
