// Package opt holds the target-independent passes.
//
// Each pass is a method of Optimizer that takes a function and returns the transformed function. Most passes return a
// copy, but any pass may modify its input, so the caller must use only the result. A copy lives in the Optimizer's
// buffers, which later passes overwrite. RelaxFloats is the only pass that changes the bits that a shader computes.
package opt

import (
	"github.com/shaderbench/shaderbench/compiler/ir"
	"github.com/shaderbench/shaderbench/compiler/option"
)

// TargetFeatures describes the capabilities in which the targets differ.
type TargetFeatures struct {
	HasFloat64 bool
	// HasInterlock covers BarrierEnterOrdered and BarrierLeaveOrdered.
	HasInterlock bool
	// HasExponentOps covers FLdexp, FMantissa and FExponent.
	HasExponentOps bool
	// HasIntegerDivide covers 32-bit division and remainder by a variable.
	HasIntegerDivide bool
	// HasInt64 covers 64-bit addition, subtraction, shifts and ordered comparisons, and BitCount and FindLSB of ballots.
	HasInt64 bool
	// HasInt64Scans covers reductions and scans of 64-bit integers.
	HasInt64Scans bool
	// HasPackedFloat16 covers packed arithmetic on two 16-bit floats.
	HasPackedFloat16 bool
	// HasPackedInt16 covers PackedAdd to PackedSShr.
	HasPackedInt16 bool
	// HasSineOfTurns covers FSinTurns and FCosTurns.
	HasSineOfTurns bool
	// HasScalarALU means that uniform integer arithmetic runs in parallel with vector arithmetic.
	HasScalarALU bool
	// HasFastShuffles means that a Shuffle with a constant pattern costs less than an access to Shared space.
	HasFastShuffles bool
	// HasSharedPairAccess means that one instruction can read two words of Shared space that are not adjacent.
	HasSharedPairAccess bool
	// HasSharedAtomicFloatAdd covers the atomic addition of 32-bit floats in Shared space.
	HasSharedAtomicFloatAdd bool
	// HasImageAtomicFloatMinMax covers the atomic minimum and maximum of floats in images.
	HasImageAtomicFloatMinMax bool
	// NeedsGlobalInt64Atomics means that 64-bit atomics can access a buffer only through Global space.
	NeedsGlobalInt64Atomics bool
	// MaxLiveBools is the number of live Bools above which comparisons are rematerialized. Zero means no limit.
	MaxLiveBools int32
	// MaxUniformLoadBytes is the size of the widest ReadOnly load from a uniform address.
	MaxUniformLoadBytes uint32
}

// Optimizer runs passes and reuses its buffers across shaders. It is not safe for concurrent use.
type Optimizer struct {
	Features TargetFeatures
	Options  option.Set

	rebuilder ir.Rebuilder
	// instrOrder lists instructions for Reorder.
	instrOrder []ir.Value
	// ifStack holds the Ifs being merged, and rewrittenEnd is the end of the last range that Flatten rewrote as a whole.
	ifStack      []ir.Value
	rewrittenEnd ir.Value
	// topLevelSamples lists the old Samples outside all regions that RelaxFloats has copied.
	topLevelSamples []ir.Value
	// exitPairs belongs to the innermost loop that PairHalves is copying.
	exitPairs loopExitPairs

	divergence     divergenceState
	waterfalls     waterfallState
	selectChain    selectChain
	fuser          fmaFuser
	polynomials    polynomialRewriter
	pairer         halfPairer
	unroller       loopUnroller
	promoter       arrayPromoter
	sharedPromoter sharedPromoter
	forwarder      memoryForwarder
	vectorizer     loadStoreVectorizer
	codeMotion     codeMotion
}

// startRebuild begins a rebuild that applies simplify to every emitted instruction.
func (o *Optimizer) startRebuild(f *ir.Func, rewrite ir.RewriteFunc, simplify ir.Simplifier) {
	o.rebuilder.IsFoldingEnabled, o.rebuilder.Simplify, o.rebuilder.CanHoist = true, simplify, nil
	o.rebuilder.StartRebuild(f, rewrite)
}

func (o *Optimizer) finishRebuild() *ir.Func {
	o.rebuilder.CopyRange(1, o.rebuilder.OldFunc.End())
	return o.rebuilder.FinishRebuild()
}

func (o *Optimizer) rebuild(f *ir.Func, rewrite ir.RewriteFunc) *ir.Func {
	o.startRebuild(f, rewrite, Simplify)
	return o.finishRebuild()
}

// copyLoopWithVariables copies an old loop in which variables may be assigned.
func (o *Optimizer) copyLoopWithVariables(loop ir.Value, variables []ir.Var) {
	o.rebuilder.OpenLoop(loop, variables)
	o.rebuilder.CopyBody(loop)
	o.rebuilder.CloseLoop(loop)
}

// containsInstr reports whether any instruction of f satisfies matches.
func containsInstr(f *ir.Func, matches func(in *ir.Instr) bool) bool {
	for i := range f.Instrs {
		if matches(&f.Instrs[i]) {
			return true
		}
	}
	return false
}

func isMemoryAccess(op ir.Op) bool { return op == ir.Load || op == ir.Store || op == ir.Atomic }
