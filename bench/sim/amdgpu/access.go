package amdgpu

import (
	"encoding/binary"

	"github.com/shaderbench/shaderbench/bench/sim"
	"github.com/shaderbench/shaderbench/bench/sim/lanes"
	"github.com/shaderbench/shaderbench/bench/sim/timing"
	isa "github.com/shaderbench/shaderbench/compiler/isa/amdgpu"
)

// memoryAccess is a decoded load, store or atomic, independent of the address space.
type memoryAccess struct {
	// dataRegister is the first register stored, or an atomic's first operand. secondDataRegister is an atomic's second operand.
	dst, dataRegister, secondDataRegister isa.Operand
	wordCount                             int
	accessFormat
	// elementBits and wordStride are splats of the element size in bits and of the byte distance between words.
	elementBits, wordStride *lanes.Array
	atomicOp                atomicFunc
	// isAtomicAdd selects a fast path for the most frequent atomic, which avoids a call per lane.
	isAtomicAdd   bool
	accessPattern *lanes.AccessPattern
}

var (
	splatOfFour  = lanes.NewSplatArray(4)
	highHalfMask = lanes.NewSplatArray(0xffff0000)
)

// accessFormat holds the properties of a load or store opcode.
type accessFormat struct {
	isLoadOrStore bool
	// elementBytes is the number of bytes accessed for each register.
	elementBytes int
	extendOp     lanes.Op
	// d16Mask selects the destination bits that a d16 load writes. isD16High is set for the upper half.
	d16Mask   *lanes.Array
	isD16High bool
}

func describeAccessFormat(info *isa.OpcodeProperties) accessFormat {
	s := accessFormat{isLoadOrStore: true, elementBytes: 4, extendOp: lanes.ExtractU}
	switch info.Operation {
	case isa.TransferByte:
		s.elementBytes = 1
	case isa.TransferShort:
		s.elementBytes = 2
	case isa.TransferWords, isa.TransferFormatted:
	default:
		s.isLoadOrStore = false
	}
	if info.HasTrait(isa.IsSigned) {
		s.extendOp = lanes.ExtractS
	}
	if s.isD16High = info.HasTrait(isa.IsD16High); s.isD16High {
		s.d16Mask = highHalfMask
	} else if info.HasTrait(isa.IsD16) {
		s.d16Mask = lowHalfMask
	}
	return s
}

// newMemoryAccess returns nil for an access that is not modelled.
func (pd *predecoder) newMemoryAccess() *memoryAccess {
	t := pd.slabs.accesses.New()
	t.accessFormat, t.dst, t.dataRegister, t.secondDataRegister, t.wordStride, t.accessPattern = pd.opcodeProperties.memoryAccessFormat, pd.Dst, pd.Src[isa.SrcData], isa.None, splatOfFour, pd.slabs.patterns.New()
	t.wordCount = max(pd.CountDstWords(), pd.CountSrcWords(isa.SrcData, pd.waveSize))
	if !t.isLoadOrStore {
		return pd.decodeAtomic(t)
	}
	t.elementBits = pd.internSplat(uint32(8 * t.elementBytes))
	return t
}

func (t *memoryAccess) writesMemory() bool { return t.dataRegister != isa.None }

// preservesOffsets reports whether execute leaves register o unchanged, so that it can serve as the offsets.
func (t *memoryAccess) preservesOffsets(o isa.Operand) bool {
	return t.wordCount == 1 || !t.writesMemory() && (o < t.dst || o >= t.dst+isa.Operand(t.wordCount))
}

// validateAccess faults if the access writes poisoned data or writes to a poisoned address.
func (t *memoryAccess) validateAccess(w *wave, addressPoison uint64) {
	if t.writesMemory() {
		t.validateWrite(w, addressPoison)
	}
}

func (t *memoryAccess) validateWrite(w *wave, addressPoison uint64) {
	w.requireInitialized(addressPoison&w.execMask, "the address")
	w.requireInitialized(w.collectTuplePoison(t.dataRegister, t.wordCount)&w.execMask, "the data")
	if t.secondDataRegister != isa.None {
		w.requireInitialized(w.collectTuplePoison(t.secondDataRegister, t.wordCount)&w.execMask, "the data")
	}
}

// requireNoHelperLanes faults if a helper lane is active in an instruction with a side effect.
func (w *wave) requireNoHelperLanes() {
	if w.fragmentWave != nil && w.execMask&^w.fragmentWave.CoverageMask != 0 {
		w.raiseFault(sim.HelperSideEffect, "lanes %#x are helpers", w.execMask&^w.fragmentWave.CoverageMask)
	}
}

// poisonResult sets the poison mask of the destination registers.
func (t *memoryAccess) poisonResult(w *wave, poison uint64) {
	for i := 0; i < t.wordCount && t.dst != isa.None; i++ {
		w.setPoison(t.dst+isa.Operand(i), poison)
	}
}

// tryCopyContiguous executes the access as one copy if the pattern cached by recordAccess is contiguous. first is lane 0's offset.
func (t *memoryAccess) tryCopyContiguous(w *wave, memory []byte, first uint32) bool {
	if t.wordCount != 1 || t.elementBytes != 4 || t.atomicOp != nil || lanes.HasOneLane(w.execMask) {
		return false
	}
	to, from := t.accessPattern.SliceContiguous(memory, first, w.lookupVectorRegister(min(t.dst, t.dataRegister)))
	if !t.writesMemory() {
		to, from = from, to
	}
	return copy(to, from) > 0
}

// execute performs the access for the lanes in mask. It may overwrite offsets; see preservesOffsets.
func (t *memoryAccess) execute(w *wave, memory []byte, offsets *lanes.Array, mask uint64) {
	switch {
	case t.atomicOp != nil && t.wordCount == 1:
		t.applyAtomic32(w, memory, offsets, mask)
	case t.atomicOp != nil:
		for lane := range lanes.IterateMask(mask) {
			t.applyAtomicLane(w, lane, memory[min(uint64(offsets[lane]), uint64(len(memory))):])
		}
	case t.elementBytes < 4 && t.writesMemory():
		t.storeSubword(w, memory, offsets, mask)
	case t.elementBytes < 4:
		t.loadSubword(w, memory, offsets, mask)
	case t.wordStride == splatOfFour && !t.writesMemory():
		lanes.GatherWords(w.vectorRegisters[t.dst-permuteTemp:][:t.wordCount], memory, offsets, mask)
	case t.wordStride == splatOfFour:
		lanes.ScatterWords(memory, offsets, w.vectorRegisters[t.dataRegister-permuteTemp:][:t.wordCount], mask)
	default:
		for i := range isa.Operand(t.wordCount) {
			if i > 0 {
				lanes.Run(lanes.Add, offsets, offsets, t.wordStride, splatOfZero, mask)
			}
			if t.writesMemory() {
				lanes.Scatter(memory, offsets, w.lookupVectorRegister(t.dataRegister+i), mask)
			} else {
				lanes.Gather(w.lookupVectorRegister(t.dst+i), memory, offsets, mask)
			}
		}
	}
}

func (t *memoryAccess) storeSubword(w *wave, memory []byte, offsets *lanes.Array, mask uint64) {
	values, shift := w.lookupVectorRegister(t.dataRegister), 16*boolToBit(t.isD16High)
	for i := range lanes.IterateMask(mask) {
		switch at := uint64(offsets[i]); {
		case at+uint64(t.elementBytes) > uint64(len(memory)):
		case t.elementBytes == 1:
			memory[at] = byte(values[i] >> shift)
		default:
			binary.LittleEndian.PutUint16(memory[at:], uint16(values[i]>>shift))
		}
	}
}

func (t *memoryAccess) loadSubword(w *wave, memory []byte, offsets *lanes.Array, mask uint64) {
	values, dst := &w.tempArrays[tempResult], w.lookupVectorRegister(t.dst)
	lanes.GatherNarrow(values, memory, offsets, t.elementBytes, mask)
	if t.d16Mask == nil {
		lanes.Run(t.extendOp, dst, values, splatOfZero, t.elementBits, mask)
		return
	}
	lanes.Run(t.extendOp, values, values, splatOfZero, t.elementBits, mask)
	if t.isD16High {
		lanes.Run(lanes.Shl, values, values, splatOfSixteen, splatOfZero, mask)
	}
	lanes.Run(lanes.Blend, dst, t.d16Mask, values, dst, mask)
}

// countActiveHalves returns the number of 32-lane halves with an active lane.
func (w *wave) countActiveHalves() int {
	return int(boolToBit(uint32(w.execMask) != 0) + boolToBit(w.execMask>>32 != 0))
}

func (t *memoryAccess) classifyDirection() timing.Direction {
	switch {
	case t.atomicOp != nil:
		return timing.Atomic
	case t.writesMemory():
		return timing.Store
	}
	return timing.Load
}

// describeLanes returns the access as the timing model takes it. Recording it also updates accessPattern.
func (t *memoryAccess) describeLanes(offsets *lanes.Array, mask uint64) *timing.LaneAccess {
	return &timing.LaneAccess{Direction: t.classifyDirection(), LaneBytes: t.wordCount * t.elementBytes, Offsets: offsets, Mask: mask, Pattern: t.accessPattern}
}

// recordAccess enqueues an access to the byteCount bytes at a device address.
func (t *memoryAccess) recordAccess(w *wave, offsets *lanes.Array, mask, address uint64, byteCount int) {
	access := t.describeLanes(offsets, mask)
	w.trace.AccessBuffer(w.enqueueVectorOperation(), access, address, uint64(byteCount))
}
