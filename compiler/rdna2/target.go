package rdna2

import (
	"math"
	"slices"

	"github.com/shaderbench/shaderbench/compiler/gpu"
	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/amdgpu"
	"github.com/shaderbench/shaderbench/compiler/mir"
)

// The register files.
const (
	scalarFile mir.FileID = iota
	vectorFile
)

// reservedSGPRPair is excluded from register allocation, for use by swaps, spills, long jumps and reads in exact mode.
const reservedSGPRPair isa.Operand = 104

// The implicit state from which the scheduler derives dependencies.
const (
	stateExec mir.ImplicitState = 1 << iota
	stateSCC
	stateM0
	stateLDS
	stateMemory
	stateScratch
	stateSharedVGPRs
	stateExports
)

// Pseudo-instructions, which lower expands. A jump has its label in Imm[0].
const (
	opBranchOnMask    = isa.OpCount + iota // jumps if its mask is zero, or with Imm[1] if it is not
	opSetInactive                          // see emitSetInactive
	opConstDescriptor                      // defines the buffer descriptor of Imm[0] bytes of constant data
	opCount
)

// instRole records the purpose of an EXEC update or branch for the passes after register allocation.
type instRole uint8

const (
	roleRestrictExec    instRole = iota + 1 // restricts EXEC to the lanes that enter an arm
	roleSaveExec                            // saves EXEC before a v_cmpx
	roleInvertExec                          // switches from the then lanes to the else lanes
	roleRestoreExec                         // reactivates all lanes of an if
	roleRestoreInactive                     // reactivates only the lanes that did not enter the arm
	roleSkipBranch                          // a branch that the skip-branches pass may remove
	roleEarlyExit                           // a skip branch to the shared exit block
	roleNeedsActiveLane                     // must not execute with EXEC zero
	roleUnclobberedLoad                     // a scalar load that must complete before any store or barrier
	roleConstOffset                         // adds the PC-relative offset of the constant data
	roleWaitcntOnly                         // a memory barrier, of which only the waits are encoded
	roleExactRead                           // an image read that runs without helper lanes, between the next two
	roleSuspendWQM
	roleResumeWQM
	roleExitWQM             // leaves WQM in a shader in which only samples need it
	roleExitWQMAfterDiscard // the same, if it also deactivates lanes that were demoted
	roleLabel
	roleDeleted
)

// Instr.Mods holds the isa.Flags, and the role above them.
const roleShift = 24

func setRole(in *mir.Instr, r instRole) { in.Mods |= uint32(r) << roleShift }

// Operand.Mods.
const (
	modVGPR        = 1 << iota // the value is in VGPRs
	modNeg                     // float negation
	modAbs                     // absolute value, applied before the negation
	modSignExtend              // of the selected part
	modSelectShift = iota      // one more than an isa.Select, or 0 for the whole register
	modSelect      = 7 << modSelectShift
	// For a packed operation, the modifiers above are those of its low half.
	modNegHigh      = 8 << modSelectShift
	modHighReadsLow = 16 << modSelectShift
)

func encodeSelectMods(part isa.SDWASelect) uint16 { return uint16(part+1) << modSelectShift }

func decodeSelectMods(mods uint16) isa.SDWASelect {
	return isa.SDWASelect((mods&modSelect>>modSelectShift + 6) % 7)
}

func isVGPR(o mir.Operand) bool { return o.Mods&modVGPR != 0 }

func isConst(o mir.Operand) bool { return o.Kind == mir.KindConst }

// clearModifiers returns the operand without its modifiers.
func clearModifiers(o mir.Operand) mir.Operand {
	o.Mods &= modVGPR
	return o
}

func newConstant[T ~int | ~int32 | ~uint32 | ~uint64](bits T) mir.Operand {
	return mir.NewConstOperand(uint32(bits))
}

var (
	execRegister = mir.NewFixedOperand(mir.Reg(isa.Exec))
	nullSGPR     = mir.NewFixedOperand(mir.Reg(isa.Null))
	zeroConstant = newConstant(0)
	allOnes      = newConstant(-1)
)

// encodeConstant returns the operand for a constant of the machine IR, whose 32 bits are the high
// half of a double and the sign-extended low half of another 64-bit type.
func encodeConstant(bits uint32, t isa.Type) isa.Operand {
	switch t {
	case isa.F64:
		return isa.EncodeInline(uint64(bits)<<32, t)
	case isa.B64, isa.Mask:
		return isa.EncodeInline(uint64(int32(bits)), isa.B64)
	}
	return isa.EncodeInline(uint64(bits), t)
}

func toMIROp(op isa.Op) mir.Op { return mir.FirstTargetOp + mir.Op(op) }

var opDescriptors = func() []mir.OpDescriptor {
	infos := make([]mir.OpDescriptor, toMIROp(opCount))
	for _, op := range isa.RDNA2.ListOpcodes() {
		infos[toMIROp(op)] = buildOpDescriptor(op)
	}
	copy(infos[toMIROp(opBranchOnMask):], []mir.OpDescriptor{
		{Name: "branch_on_mask", Flags: mir.Branch, WrittenStates: stateSCC},
		{Name: "set_inactive", Flags: mir.Fence, ReadStates: stateExec, WrittenStates: stateExec | stateSCC, Latency: 5},
		{Name: "const_descriptor", WrittenStates: stateSCC, Latency: 2},
	})
	return infos
}()

func buildOpDescriptor(op isa.Op) mir.OpDescriptor {
	info := op.Properties()
	d := mir.OpDescriptor{Name: info.Name, ReadStates: stateExec}
	switch f := info.Format; {
	case f.IsSALU():
		d.ReadStates, d.Latency = 0, 2
	case f == isa.SOPP:
		d.ReadStates, d.Flags = 0, selectValue(info.HasTrait(isa.IsBranch), mir.Branch, mir.Fence)
	case f == isa.SMEM:
		d.ReadStates, d.Latency = 0, 64 // above a hit, so that the addresses of several samples are ready before the first
	case f == isa.VINTRP:
		d.ReadStates, d.Latency = stateExec|stateM0, 5
	case f == isa.DS:
		d.Latency = 24
	case f.IsVMEM():
		// Results return in order, and accesses that are adjacent in the source tend to share cache lines.
		d.Latency, d.Flags = 320, selectValue(info.Dst != 0, mir.PreferOrder, 0)
	case f == isa.EXP:
		d.WrittenStates = stateExports
	default:
		d.Latency = estimateVALULatency(op)
	}
	if info.HasTrait(isa.ReadsSCC) {
		d.ReadStates |= stateSCC
	}
	if info.HasTrait(isa.WritesSCC) {
		d.WrittenStates |= stateSCC
	}
	if info.HasTrait(isa.WritesExec) {
		d.ReadStates |= stateExec
		d.WrittenStates |= stateExec
	}
	return d
}

func estimateVALULatency(op isa.Op) uint16 {
	switch info := op.Properties(); {
	case info.Dst == isa.F64 || info.Src[0] == isa.F64:
		return 22
	case info.HasTrait(isa.IsTranscendental):
		return 10
	case slices.Contains([]isa.Op{isa.VMadU64U32, isa.VMadI64I32, isa.VMulLoU32, isa.VMulLoU16, isa.VMulHiU32, isa.VMulHiI32, isa.VMulHiU32U24, isa.VMulHiI32I24}, op):
		return 8
	}
	return 5
}

// newVGPRBudget returns a function that rounds a VGPR count up to the largest count with the same occupancy.
func newVGPRBudget(wave int) func(int) int {
	return func(registerCount int) int { return gpu.RDNA2.ComputeRegisterBudget(wave, registerCount) }
}

// vgprPressureThreshold is the VGPR count above which too few waves are resident to hide latency.
const vgprPressureThreshold = 96

// minComputeVGPRBudget is the number of VGPRs that the scheduler may always use in a compute shader. Ten waves of wave64 per
// SIMD remain, and early loads hide more latency than further waves do.
const minComputeVGPRBudget = 48

// sharedVGPRCount is the minimum allocation of shared VGPRs.
const sharedVGPRCount = 8

// initTarget describes the register files to the allocator. A whole workgroup must be resident, which limits its VGPRs.
func (s *selector) initTarget(sharedCount int) {
	t, wave := &s.target, s.irFunc.Width
	vgprCount := gpu.RDNA2.ComputeRegisterLimit(gpu.ResourceUsage{WaveSize: wave, SharedVectorRegisterCount: sharedCount, WorkgroupInvocationCount: int(s.irFunc.Interface.Invocations())})
	vgprCount -= vgprCount % gpu.RDNA2.ComputeRegisterGranule(wave) // shared VGPRs start at a granule
	t.Ops, t.ExecMaskState, t.TransientState, t.NarrowResult = opDescriptors, stateExec, stateSCC, shrinkScalarLoad
	t.Files = append(t.Files[:0],
		mir.RegisterFile{Name: "s", UnitCount: int(isa.VCCHi) + 1, HintOnlyUnitCount: int(isa.VCCHi + 1 - reservedSGPRPair), MaxMoveUnits: 2, SlotsPerHostUnit: wave, SpillHostFile: vectorFile},
		mir.RegisterFile{Name: "v", UnitCount: vgprCount, LaneUnitCount: 1, MaxMoveUnits: 1, ComputeUnitBudget: selectValue(wave == 32, wave32Budget, wave64Budget)})
	t.Files[vectorFile].MinBudgetUnitCount = s.computeSharedMemoryVGPRBudget()
	if s.irFunc.Interface.Stage == ir.Compute {
		t.Files[vectorFile].MinBudgetUnitCount = max(t.Files[vectorFile].MinBudgetUnitCount, min(minComputeVGPRBudget, vgprCount))
	}
	t.Files[vectorFile].PressureThreshold = vgprPressureThreshold
}

var wave32Budget, wave64Budget = newVGPRBudget(32), newVGPRBudget(64)

// laneMaskOpcodes are the scalar operations on lane masks of one wave size.
type laneMaskOpcodes struct {
	mov, not, and, or, xor, andn2, orn2, nand, nor, xnor, cselect, wqm, ff1, cmpLg isa.Op
	andSaveexec, andn1Saveexec, orSaveexec, andn2Saveexec                          isa.Op
}

var (
	wave32MaskOps = laneMaskOpcodes{
		isa.SMovB32, isa.SNotB32, isa.SAndB32, isa.SOrB32, isa.SXorB32, isa.SAndn2B32, isa.SOrn2B32, isa.SNandB32, isa.SNorB32,
		isa.SXnorB32, isa.SCselectB32, isa.SWqmB32, isa.SFf1I32B32, isa.SCmpLgU32,
		isa.SAndSaveexecB32, isa.SAndn1SaveexecB32, isa.SOrSaveexecB32, isa.SAndn2SaveexecB32,
	}
	wave64MaskOps = laneMaskOpcodes{
		isa.SMovB64, isa.SNotB64, isa.SAndB64, isa.SOrB64, isa.SXorB64, isa.SAndn2B64, isa.SOrn2B64, isa.SNandB64, isa.SNorB64,
		isa.SXnorB64, isa.SCselectB64, isa.SWqmB64, isa.SFf1I32B64, isa.SCmpLgU64,
		isa.SAndSaveexecB64, isa.SAndn1SaveexecB64, isa.SOrSaveexecB64, isa.SAndn2SaveexecB64,
	}
)

// computeSharedMemoryVGPRBudget returns the VGPRs of each wave at the occupancy that shared memory allows, or 0.
func (s *selector) computeSharedMemoryVGPRBudget() int {
	shader := s.irFunc.Interface
	if shader.SharedBytes == 0 {
		return 0
	}
	usage := gpu.ResourceUsage{WaveSize: s.irFunc.Width, WorkgroupInvocationCount: int(shader.Invocations()), SharedMemoryBytes: int(shader.SharedBytes)}
	waveCount := int(math.Ceil(gpu.RDNA2.ComputeOccupancy(usage).WavesPerSIMD))
	return gpu.RDNA2.ComputeRegistersPerWave(usage.WaveSize, waveCount)
}
