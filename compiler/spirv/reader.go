// Package spirv translates one entry point of a SPIR-V module to IR, with its reflection.
//
// It has three stages. The parser indexes ids, types, decorations, functions and blocks into a module,
// which the later stages only read. The structurizer turns each reachable function into a tree of ifs
// and loops. The translator inlines those trees into one IR function, and splits composites into scalars.
//
// Operands and ids are read through checked accessors, and operand types are checked against
// signatures, so malformed input gives a *spv.MalformedError. A panic out of this package is a bug in it.
package spirv

import (
	"github.com/shaderbench/shaderbench/compiler/ir"
)

// Limits on the input, each far above what real shaders need.
const (
	MaxModuleBytes          = 64 << 20
	MaxInstructionCount     = 4 << 20  // of IR, after inlining
	MaxNestingDepth         = 1024     // of control flow, calls and types
	MaxCompositeScalars     = 1 << 18  // scalars in one value
	MaxPrivateBytes         = 1 << 20  // of Scratch for each lane, and of constant tables
	MaxSharedBytes          = 64 << 10 // as on both targets
	MaxWorkgroupInvocations = 1024

	// maxWorkUnitCount bounds time and memory where the output does not: scalars copied, variables created, blocks visited.
	maxWorkUnitCount = 32 << 20
)

// Options select the entry point and control the translation.
type Options struct {
	// EntryPointName and Stage choose the entry point. Either may be empty; the first match is taken.
	EntryPointName string
	Stage          ir.Stage
	// SpecializationConstants gives the bits of specialization constants by their SpecId.
	SpecializationConstants map[uint32]uint64
	// SubgroupSize returns the subgroup size for the entry point's stage.
	SubgroupSize func(ir.Stage) int
	// FoldConstants and Simplify are as in ir.Builder.
	FoldConstants bool
	Simplify      ir.Simplifier
	// EmitReflection adds names, layouts and sources to the Interface.
	EmitReflection bool
	// PreserveUndefined leaves uninitialized variables and out-of-range indices undefined: see strict.go. It requires Fold to be false.
	PreserveUndefined bool
}

// Reader translates modules, and reuses its buffers from one to the next. The zero Reader is ready.
type Reader struct {
	module     module
	translator translator
}

// Read translates a module. The function is valid until the next call, and its Interface indefinitely.
// The error is an *ir.UnsupportedError if the module needs a feature that is not implemented.
func (r *Reader) Read(data []byte, options Options) (f *ir.Func, err error) {
	if err := r.module.decodeWords(data); err != nil {
		return nil, err
	}
	defer r.module.recoverParseError(&err)
	r.translator.reset(&r.module, options)
	p := parser{module: &r.module, entryName: options.EntryPointName, entryStage: options.Stage, shouldRetainMemberNames: options.EmitReflection, evaluator: &r.translator}
	p.parse()
	return r.translator.translateEntryPoint(), nil
}
