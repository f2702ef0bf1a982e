package oracle

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/workload"
	"github.com/shaderbench/shaderbench/compiler/ir"
)

// bufferSet is a set of indices into a workload's buffers.
type bufferSet map[int]bool

// validateOutput compares the candidate's buffers with the reference's, in as few runs of the reference as possible.
func (v *validation) validateOutput(got *workload.Result) ValidationResult {
	if v.findMismatch(got, v.preferredMode, nil) == nil || v.findMismatch(got, nativeMode, nil) == nil {
		return ValidationResult{Status: bench.OK}
	}
	if v.isRoundingAllowed() && len(v.listDifferences(got, nativeMode, nil)) == 0 {
		return ValidationResult{Status: bench.OK}
	}
	orderDependent, err := v.findOrderDependentBuffers()
	if err != nil {
		return classifyRunWithoutReference(got, err)
	}
	if err := v.findMismatch(got, nativeMode, orderDependent); err != nil {
		return v.validateWithTolerance(got, orderDependent, err)
	}
	if modifiesBuffers(v.workload, got, orderDependent) {
		return ValidationResult{Status: bench.OK}
	}
	return classifyRunWithoutReference(got, errors.New("all results depend on the order of waves"))
}

// findOrderDependentBuffers returns the buffers whose contents change with the order in which the reference runs waves.
func (v *validation) findOrderDependentBuffers() (bufferSet, error) {
	orderDependent := bufferSet{}
	for _, funcs := range [][]*ir.Func{v.unoptimizedIR, v.irAfterRelaxation} {
		if len(funcs) < len(v.shaders) {
			continue
		}
		forward := v.runReference(v.ctx, funcs, nativeMode)
		for _, mode := range []executionMode{v.preferredMode, reversedMode} {
			other := v.runReference(v.ctx, funcs, mode)
			if err := cmp.Or(forward.err, other.err); err != nil {
				return nil, err
			}
			for i, contents := range forward.Contents {
				if !bytes.Equal(contents, other.Contents[i]) {
					orderDependent[i] = true
				}
			}
		}
	}
	return orderDependent, nil
}

// findMismatch returns nil if got equals the result of the unoptimized IR. It also does if got equals
// the result of the relaxed IR, provided that the IR before relaxation agrees with the unoptimized IR.
func (v *validation) findMismatch(got *workload.Result, mode executionMode, ignored bufferSet) error {
	expected := v.runReference(v.ctx, v.unoptimizedIR, mode)
	err := v.compareBuffers(&runResult{Result: got}, expected, ignored, "the reference")
	if err == nil || v.IsExternal {
		return err
	}
	if relaxErr := v.loadRelaxedIR(); relaxErr != nil || hashFuncs(v.irBeforeRelaxation) == hashFuncs(v.irAfterRelaxation) {
		return cmp.Or(relaxErr, err)
	}
	if err := v.compareBuffers(v.runReference(v.ctx, v.irBeforeRelaxation, mode), expected, ignored, "the reference"); err != nil {
		return fmt.Errorf("optimised IR: %w", err)
	}
	relaxed := v.runReference(v.ctx, v.irAfterRelaxation, mode)
	if v.compareBuffers(relaxed, expected, ignored, "") == nil {
		return err
	}
	return v.compareBuffers(&runResult{Result: got}, relaxed, ignored, "the reference with relaxed floats")
}

// compareBuffers returns the error of either run, or else their first difference.
func (o *Oracle) compareBuffers(got, expected *runResult, ignored bufferSet, expectedName string) error {
	if err := cmp.Or(got.err, expected.err); err != nil {
		return err
	}
	for i, b := range o.workload.Buffers {
		if !ignored[i] {
			if err := b.FindMismatch(got.Contents[i], expected.Contents[i], expectedName); err != nil {
				return err
			}
		}
	}
	return nil
}

// modifiesBuffers reports whether a run changed any buffer that is not ignored.
func modifiesBuffers(w *workload.Workload, result *workload.Result, ignored bufferSet) bool {
	for i, b := range w.Buffers {
		if !ignored[i] && b.IsModified(result.Contents[i]) {
			return true
		}
	}
	return false
}
