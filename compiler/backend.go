package compiler

import (
	"github.com/shaderbench/shaderbench/compiler/gen12"
	"github.com/shaderbench/shaderbench/compiler/ir"
	"github.com/shaderbench/shaderbench/compiler/opt"
	"github.com/shaderbench/shaderbench/compiler/option"
	"github.com/shaderbench/shaderbench/compiler/rdna2"
)

// backendStates holds the reusable memory of each back end.
type backendStates struct {
	rdna2 rdna2.Backend
	gen12 gen12.Backend
}

// backendDescriptor connects a back end to the compiler.
type backendDescriptor struct {
	features opt.TargetFeatures
	// maxWaveScratchBytes is the most scratch memory that a launch can give one wave.
	maxWaveScratchBytes int
	// computeMaxWidth, if set, returns the largest subgroup size that a shader supports.
	computeMaxWidth func(shader *ir.Interface) int
	listPassNames   func() []string
	generateCode    func(b *backendStates, f *ir.Func, o Options, p *Program) error
}

var backendDescriptors = map[string]*backendDescriptor{
	option.RDNA2: {
		features:            opt.TargetFeatures{HasFloat64: true, HasExponentOps: true, HasInterlock: true, HasInt64: true, HasInt64Scans: true, HasPackedFloat16: true, HasPackedInt16: true, HasFastShuffles: true, HasSharedPairAccess: true, HasScalarALU: true, HasSineOfTurns: true, HasSharedAtomicFloatAdd: true, HasImageAtomicFloatMinMax: true, MaxLiveBools: 28, MaxUniformLoadBytes: 64},
		maxWaveScratchBytes: (1<<13 - 1) << 10, // COMPUTE_TMPRING_SIZE.WAVESIZE
		listPassNames:       rdna2.PassNames,
		generateCode: func(b *backendStates, f *ir.Func, o Options, p *Program) (err error) {
			b.rdna2.Dump = o.Dump
			p.Object, p.RDNA2, err = b.rdna2.Compile(f, o.Passes, o.Verify)
			return err
		},
	},

	option.Gen12: {
		features:            opt.TargetFeatures{HasIntegerDivide: true, HasInterlock: true, NeedsGlobalInt64Atomics: true, MaxUniformLoadBytes: 64},
		maxWaveScratchBytes: 2 << 20,
		computeMaxWidth:     gen12.ComputeMaxWidth,
		listPassNames:       gen12.PassNames,
		generateCode: func(b *backendStates, f *ir.Func, o Options, p *Program) (err error) {
			b.gen12.Dump = o.Dump
			p.Object, p.Gen12, err = b.gen12.Compile(f, o.Passes, o.Verify)
			return err
		},
	},
}
