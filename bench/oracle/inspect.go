package oracle

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/shaderbench/shaderbench/bench/corpus"
	"github.com/shaderbench/shaderbench/bench/sim/reference"
	"github.com/shaderbench/shaderbench/bench/workload"
	"github.com/shaderbench/shaderbench/compiler/ir"
)

// minWaveWidth is the subgroup size at which the fewest invocations run in lockstep.
const minWaveWidth = 8

// Inspection runs an oracle's shaders on the reference interpreter alone, at one subgroup size.
type Inspection struct {
	oracle        *Oracle
	ctx           context.Context
	unoptimizedIR []*ir.Func
	result        *runResult
}

// Inspect runs the reference, on generated inputs if there is no workload. Its error says why that run did not finish.
func (o *Oracle) Inspect(ctx context.Context, waveWidth int) (*Inspection, error) {
	if len(o.shaders) == 0 || slices.ContainsFunc(o.shaders, func(s *corpus.Shader) bool { return s.SPIRV == nil }) {
		return nil, errors.New("there is no SPIR-V to run")
	}
	funcs, err := o.translateShaders(slices.Repeat([]int{waveWidth}, len(o.shaders)))
	if err == nil && o.workload == nil {
		var wideFuncs []*ir.Func
		if wideFuncs, err = o.translateShaders(slices.Repeat([]int{maxWaveWidth}, len(o.shaders))); err == nil {
			err = o.generateInputs(ctx, wideFuncs)
		}
	}
	if err != nil {
		return nil, err
	}
	if feature := o.workload.UnsupportedFeature; feature != "" {
		return nil, ir.NewUnsupportedError("%s", feature)
	}
	result := o.runReference(ctx, funcs, nativeMode)
	if result.err != nil {
		return nil, result.err
	}
	return &Inspection{o, ctx, funcs, result}, nil
}

// Result returns the reference's buffers.
func (in *Inspection) Result() *workload.Result { return in.result.Result }

// Shaders returns the shaders that ran.
func (in *Inspection) Shaders() []*corpus.Shader { return in.oracle.shaders }

// CountSteps returns the length of the run, in the unit of Oracle.MaxStepCount.
func (in *Inspection) CountSteps() int { return int(in.result.laneStepCount / maxWaveWidth) }

// ListUndefinedBehavior names each kind of behaviour in the run that Vulkan leaves undefined, including those to which
// the built-in compiler gives a meaning. A name is the same for all shaders that have its kind.
func (in *Inspection) ListUndefinedBehavior() (kinds []string) {
	o := in.oracle
	addKind := func(kind string, funcs []*ir.Func, mode executionMode) {
		if r := o.runReference(in.ctx, funcs, mode); cmp.Or(r.err, r.undefinedBehavior) != nil {
			kinds = append(kinds, kind)
		}
	}
	addKind("undefined behaviour", in.unoptimizedIR, nativeMode)
	addKind("an access out of bounds", in.unoptimizedIR, executionMode{check: reference.CheckBounds})
	addKind("a shift out of range", in.unoptimizedIR, executionMode{check: reference.CheckShifts})
	if funcs, err := o.translateStrictly(in.unoptimizedIR); err == nil {
		addKind("a use of an undefined value", funcs, strictMode)
	}
	for i, buffer := range o.workload.Buffers {
		if in.dependsOnOrder(in.unoptimizedIR, i) {
			kinds = append(kinds, "a race on the buffer "+buffer.Name)
		}
	}
	return kinds
}

// dependsOnOrder reports whether a buffer changes if invocations run in reverse order, or fewer of them in lockstep.
func (in *Inspection) dependsOnOrder(funcs []*ir.Func, bufferIndex int) bool {
	o := in.oracle
	forward, others := o.runReference(in.ctx, funcs, nativeMode), []*runResult{o.runReference(in.ctx, funcs, reversedMode)}
	if !slices.ContainsFunc(funcs, dependsOnWaveSize) {
		narrowFuncs := make([]*ir.Func, len(funcs))
		for i, f := range funcs {
			narrow := *f
			narrow.Width, narrowFuncs[i] = minWaveWidth, &narrow
		}
		others = append(others, o.runReference(in.ctx, narrowFuncs, nativeMode), o.runReference(in.ctx, narrowFuncs, reversedMode))
	}
	return slices.ContainsFunc(others, func(other *runResult) bool {
		return cmp.Or(forward.err, other.err) != nil || !bytes.Equal(forward.Contents[bufferIndex], other.Contents[bufferIndex])
	})
}

// CompareIR runs two versions of the shaders, and returns an error for the first difference that no race explains.
// If mayRound is set, only an EXPECT that starts to fail, or a change that rounding cannot explain, is a difference.
func (in *Inspection) CompareIR(before, after []*ir.Func, mayRound bool) error {
	o, ignored := in.oracle, bufferSet{}
	expected, got := o.runReference(in.ctx, before, nativeMode), o.runReference(in.ctx, after, nativeMode)
	if err := cmp.Or(expected.err, got.err); err != nil {
		return err
	}
	if expected.ExpectationErr == nil && got.ExpectationErr != nil {
		return got.ExpectationErr
	}
	if mayRound {
		return (&validation{Oracle: o, ctx: in.ctx, unoptimizedIR: before, irAfterRelaxation: after}).findRelaxationError()
	}
	for i, contents := range expected.Contents {
		ignored[i] = !bytes.Equal(contents, got.Contents[i]) && in.dependsOnOrder(before, i)
	}
	return o.compareBuffers(got, expected, ignored, "the pass's input")
}
