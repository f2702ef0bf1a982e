package rdna2

import (
	"math"

	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/amdgpu"
	"github.com/shaderbench/shaderbench/compiler/option"
	"github.com/shaderbench/shaderbench/internal/reuse"
)

// Every divergent region starts with a skip branch, and this pass removes the unprofitable ones:
//
//	v_cmpx_lt a, b                  v_cmpx_lt a, b
//	s_cbranch_execz L0       =>     v_add_f32 ...
//	v_add_f32 ...
//	L0:
//
// A skip branch that is required for correctness is kept under every option.

// skipBranchState is the storage of the pass.
type skipBranchState struct {
	suffixSummaries []execZeroSummary
	isLoopHeader    []bool
}

// execZeroSummary summarizes the code from one entry to the end of the program, for a wave with EXEC zero.
type execZeroSummary struct {
	// firstUnsafeIndex is the index of the first instruction that the wave would reach and must not run.
	firstUnsafeIndex int32
	// instructionCount and cycleCount are suffix sums.
	instructionCount, cycleCount int32
}

// isUnsafeWithExecZero reports whether in has side effects when EXEC is zero.
func isUnsafeWithExecZero(in *asmInst) bool {
	switch in.Op {
	case isa.Exp:
		return !in.HasFlag(isa.Done)
	case isa.SBarrier:
		return ir.BarrierFlags(in.Imm)&ir.BarrierWorkgroup != 0
	}
	return in.role == roleNeedsActiveLane || in.role == roleUnclobberedLoad && in.Op < isa.SBufferLoadDword
}

// takenBranchCycles is the estimated cost of a taken branch.
const takenBranchCycles = 32

// estimateExecZeroCycles estimates the cycles that in costs when EXEC is zero.
func (a *assembler) estimateExecZeroCycles(in *asmInst) int32 {
	switch f := in.Format; {
	case f.IsVALU() || f == isa.VINTRP:
		return int32(a.launch.Wave/32) + 1
	case f == isa.SMEM || f == isa.DS:
		return takenBranchCycles / 2
	case f.IsVMEM() && in.CountDstWords() > 0:
		return 2 * takenBranchCycles
	case f.IsVMEM():
		return 8
	case in.isJump() && in.Op != isa.SCbranchExecnz && in.label != exitLabel:
		return takenBranchCycles
	}
	return 1
}

func (a *assembler) isSkipProfitable(skip *asmInst, from, to execZeroSummary) bool {
	count, cycles := from.instructionCount-to.instructionCount, from.cycleCount-to.cycleCount
	switch {
	case skip.role == roleEarlyExit:
		return a.opts.EarlyExit != option.EarlyExitOff && count > minEarlyExitDistance
	case a.opts.SkipBranches == option.SkipCounted:
		return int(count) >= a.opts.SkipThreshold
	case a.opts.SkipBranches == option.SkipByCost:
		return cycles > takenBranchCycles/2 // other waves hide part of the latency of the branch
	}
	return a.opts.SkipBranches == option.SkipAlways
}

// removeSkipBranches iterates backwards, so that a skip branch that is kept can make earlier ones unnecessary.
func (a *assembler) removeSkipBranches() {
	if !a.hasJumps {
		return
	}
	end := len(a.code)
	a.suffixSummaries = reuse.ResizeZeroed(a.suffixSummaries, end+1)
	a.suffixSummaries[end].firstUnsafeIndex = math.MaxInt32
	for i := end - 1; i >= 0; i-- {
		in, run := &a.code[i], a.suffixSummaries[i+1]
		if in.isJump() {
			target := a.labelIndices[in.label]
			switch {
			case int(target) < i:
				// A loop must not be entered with EXEC zero. Inside it, only s_cbranch_execnz ends it in that state.
				a.suffixSummaries[target].firstUnsafeIndex = target
				run.firstUnsafeIndex = selectValue(in.Op == isa.SCbranchExecnz, run.firstUnsafeIndex, int32(i))
			case in.role != roleSkipBranch && in.role != roleEarlyExit:
				run.firstUnsafeIndex = min(run.firstUnsafeIndex, a.suffixSummaries[target].firstUnsafeIndex)
			case run.firstUnsafeIndex < target || a.isSkipProfitable(in, run, a.suffixSummaries[target]):
				run.firstUnsafeIndex = a.suffixSummaries[target].firstUnsafeIndex
			default:
				in.role = roleDeleted
			}
		} else if in.isInstruction() && isUnsafeWithExecZero(in) || a.suffixSummaries[i].firstUnsafeIndex != 0 {
			run.firstUnsafeIndex = int32(i)
		}
		if in.isInstruction() {
			run.instructionCount++
			run.cycleCount += a.estimateExecZeroCycles(in)
		}
		a.suffixSummaries[i] = run
	}
	a.appendEarlyExitBlock()
}
