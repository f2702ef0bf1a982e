package oracle

import (
	"errors"
	"slices"

	"github.com/shaderbench/shaderbench/bench/sim"
	"github.com/shaderbench/shaderbench/bench/workload"
)

// A dispatch of more than maxDispatchSteps is estimated from a sample of about sampleSteps, both counted like
// Oracle.MaxStepCount. A workload with expectations runs in full for as long as that limit allows.
const maxDispatchSteps, sampleSteps = 20_000_000, 12_000_000

// computeDispatchLimit returns the value of sim.Options.MaxDispatchSteps for waves of width lanes.
func (o *Oracle) computeDispatchLimit(width int) uint64 {
	if o.hasGeneratedInputs && !o.generator.HasDispatchSetting() {
		return 0
	}
	limit := maxDispatchSteps
	if slices.ContainsFunc(o.workload.Commands, func(c workload.Command) bool { _, isExpectation := c.(workload.Expectation); return isExpectation }) {
		limit = max(limit, o.MaxStepCount)
	}
	return uint64(limit * maxWaveWidth / width)
}

// ComputeMachineDispatchLimit returns the value of sim.Options.MaxDispatchSteps for a candidate's code.
// It is 0 unless the shaders are kernels, for which no run of the reference has chosen the sample.
func (o *Oracle) ComputeMachineDispatchLimit(width int) uint64 {
	if o.shaders[0].Language == "" {
		return 0
	}
	return o.computeDispatchLimit(width)
}

// trySample replaces the workload by a sampled one, if err stopped an oversize dispatch in waves of width lanes.
func (o *Oracle) trySample(err error, width int) bool {
	oversize, isOversize := errors.AsType[*sim.OversizeError](err)
	failure, hasProgram := errors.AsType[*workload.ProgramError](err)
	if !isOversize || !hasProgram {
		return false
	}
	if o.fullWorkload == nil {
		o.fullWorkload = o.workload
	}
	o.workload, o.resultCache = o.workload.SampleDispatches(failure.Program, oversize, uint64(sampleSteps*maxWaveWidth/width)), resultCache{}
	return true
}

// discardSample restores the whole workload, so that a sample for one wave size does not carry over to another.
func (o *Oracle) discardSample() {
	if o.fullWorkload != nil {
		o.workload, o.fullWorkload, o.resultCache = o.fullWorkload, nil, resultCache{}
	}
}

// runFirstReference runs the reference in the preferred mode, and samples each dispatch that proves too large.
func (v *validation) runFirstReference() *runResult {
	if !v.preferredMode.usesMaxWaveWidth {
		v.discardSample()
	}
	v.canAbortOversizeDispatch = true
	defer func() { v.canAbortOversizeDispatch = false }()
	for {
		if r := v.runReference(v.ctx, v.unoptimizedIR, v.preferredMode); !v.trySample(r.err, v.preferredMode.selectWidth(v.unoptimizedIR[0])) {
			return r
		}
	}
}
