package amdgpu

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strings"

	"github.com/shaderbench/shaderbench/bench/sim"
	"github.com/shaderbench/shaderbench/bench/sim/lanes"
	"github.com/shaderbench/shaderbench/bench/sim/timing"
	isa "github.com/shaderbench/shaderbench/compiler/isa/amdgpu"
)

// bufferDescriptor is the four words of a buffer resource.
type bufferDescriptor struct {
	address                          uint64
	stride, recordCount, controlWord uint32
}

// Fields of a descriptor's last word.
const (
	addLaneIDBit       = 1 << 23
	rangeCheckModeMask = 3 << 28
	rangeCheckDisabled = 2 << 28
)

func (w *wave) readBufferDescriptor(o isa.Operand) bufferDescriptor {
	r := (*[4]register)(w.registers[o%constantZero:])
	if poison := r[0].poisonMask | r[1].poisonMask | r[2].poisonMask | r[3].poisonMask; poison != 0 && w.execMask != 0 {
		w.requireInitialized(poison, "the descriptor")
	}
	return bufferDescriptor{joinWords(r[0].value, r[1].value&0xffff), r[1].value >> 16 & 0x3fff, r[2].value, r[3].value}
}

// lookupRange returns the memory that passes the range check of d.
func (f *bufferCache) lookupRange(w *wave, d bufferDescriptor) []byte {
	if d != f.lastDescriptor || f.epoch != w.boundResources.epoch || len(f.lastRange) == 0 {
		f.lastRange, f.lastDescriptor = f.resolveRange(w, d), d
	}
	return f.lastRange
}

func (f *bufferCache) resolveRange(w *wave, d bufferDescriptor) []byte {
	data, at := f.findBuffer(w, d.address)
	if len(data) == 0 && d.recordCount != 0 && w.execMask != 0 {
		w.raiseFault(sim.InvalidAccess, "descriptor base address %#x is not in any buffer", d.address)
	}
	if d.controlWord&rangeCheckModeMask == rangeCheckDisabled && d.recordCount != 0 {
		return data[at:]
	}
	return data[at:min(at+uint64(d.recordCount)*uint64(max(d.stride, 1)), uint64(len(data)))]
}

func (pd *predecoder) decodeScalarLoad() instructionHandler {
	switch {
	case pd.isaOpcodeDescriptor.Operation == isa.CacheControl || pd.isaOpcodeDescriptor.Operation == isa.Prefetch:
		return func(w *wave) { w.trace.LoadScalar(w.enqueueOperation(scalarMemoryQueue), timing.ResidentAddress, 4) }
	case pd.Op == isa.SMemrealtime || pd.Op == isa.SMemtime || pd.Format == isa.SOP1 && pd.Imm == isa.MessageGetRealTime:
		time := pd.decodeScalarDestination(pd.Dst, pd.isaOpcodeDescriptor.Dst)
		return func(w *wave) {
			time.write(w, w.trace.CurrentCycle(), 0)
			w.trace.LoadScalar(w.enqueueOperation(scalarMemoryQueue), timing.ResidentAddress, 8)
		}
	case !pd.opcodeProperties.memoryAccessFormat.isLoadOrStore || !pd.Dst.IsScalar() || pd.Dst == isa.Null:
		return nil
	}
	base, offset := pd.decodeScalarOperand(pd.Src[0], isa.B64), pd.decodeScalarSource(1)
	resource, fromBuffer, imm, dst, words := pd.Src[0], pd.isaOpcodeDescriptor.Src[0] == isa.B128, uint64(pd.Imm), pd.Dst, pd.CountDstWords()
	memory, format := pd.slabs.bufferCaches.New(), &pd.opcodeProperties.memoryAccessFormat
	alignmentMask := ^uint64(format.elementBytes - 1)
	return func(w *wave) {
		address, poison := base.read(w)
		at, offsetPoison := offset.read(w)
		at += imm
		var data []byte
		loadedAddress := (address + at) & addressMask
		if fromBuffer {
			data, poison = memory.lookupRange(w, w.readBufferDescriptor(resource)), w.collectTuplePoison(resource, 4)
		} else if data, at = memory.findBuffer(w, address+at); w.execMask == 0 && (poison|offsetPoison != 0 || len(data) == 0 && !w.boundResources.isDriverAddress(address)) {
			w.raiseFault(sim.EmptyExecMask, "scalar load from invalid address %#x with EXEC = 0; a branch must skip it", address)
		}
		at, poison = at&alignmentMask, expandToMask(poison|offsetPoison)&math.MaxUint32
		regs := w.registers[dst:][:words]
		if size := uint64(len(data)); at < size && size-at >= uint64(4*words) {
			for i := range regs {
				regs[i] = register{poison, binary.LittleEndian.Uint32(data[at+4*uint64(i):])}
			}
		} else {
			for i := range regs {
				regs[i] = register{poison, readPaddedWord(data, at+4*uint64(i))}
			}
		}
		if format.elementBytes < 4 {
			regs[0].value = format.extendOp.ScalarFunc()(regs[0].value, 0, uint32(8*format.elementBytes))
		}
		if at >= uint64(len(data)) || loadedAddress >= firstDriverAddress {
			loadedAddress = timing.ResidentAddress
		}
		w.trace.LoadScalar(w.enqueueOperation(scalarMemoryQueue), loadedAddress, 4*words)
	}
}

// An address has 48 bits. The driver's allocations are in the upper half.
const addressMask, firstDriverAddress = 1<<48 - 1, 1 << 47

// isDriverAddress reports whether address is in the driver's address range, where unbound memory reads as zero.
func (*boundResources) isDriverAddress(address uint64) bool {
	return address>>32 == pushConstantAddress>>32
}

// bufferAddress holds the operands of a buffer offset.
type bufferAddress struct {
	indexRegister, offsetRegister isa.Operand
	immediateOffset               *lanes.Array
}

func (pd *predecoder) decodeBufferAddress() bufferAddress {
	a, next := bufferAddress{isa.None, isa.None, pd.internSplat(uint32(pd.Imm))}, pd.Src[isa.SrcAddress]
	if pd.HasFlag(isa.IdxEn) {
		a.indexRegister, next = next, next+1
	}
	if pd.HasFlag(isa.OffEn) {
		a.offsetRegister = next
	}
	return a
}

// readOptionalVector returns a vector register and its poison mask, or zeros for isa.None.
func (w *wave) readOptionalVector(o isa.Operand) (*lanes.Array, uint64) {
	if o == isa.None {
		return splatOfZero, 0
	}
	return w.lookupVectorRegister(o), w.lookupRegister(o).poisonMask
}

// computeOffsets adds a vector offset and an immediate, which wrap at 32 bits, into a temporary.
func (w *wave) computeOffsets(o isa.Operand, imm *lanes.Array) (*lanes.Array, uint64) {
	from, poison := w.readOptionalVector(o)
	lanes.Run(lanes.Add, &w.tempArrays[tempOffsets], from, imm, splatOfZero, w.allLanesMask)
	return &w.tempArrays[tempOffsets], poison
}

func (pd *predecoder) decodeBufferAccess() instructionHandler {
	pd.currentInstruction.orderingDomain = loadOrderingDomain
	switch pd.isaOpcodeDescriptor.Operation {
	case isa.CacheControl:
		return issueCacheControl
	case isa.TransferFormatted:
		if !pd.storesUnconvertedWords() {
			return pd.decodeTypedBufferAccess()
		}
	}
	t, address, resource, scalarOffset := pd.newMemoryAccess(), pd.decodeBufferAddress(), pd.Src[isa.SrcResource], pd.decodeScalarSource(isa.SrcOffset)
	if t == nil {
		return nil
	}
	inPlace := pd.Imm == 0 && address.indexRegister == isa.None && t.preservesOffsets(address.offsetRegister)
	memory := pd.slabs.bufferCaches.New()
	return func(w *wave) {
		d := w.readBufferDescriptor(resource)
		scalarOffsetValue, scalarOffsetPoison := scalarOffset.read(w)
		offsets, poison := w.readOptionalVector(address.offsetRegister)
		if !inPlace {
			offsets, poison = w.computeOffsets(address.offsetRegister, address.immediateOffset)
		}
		poison |= expandToMask(scalarOffsetPoison)
		if d.controlWord&addLaneIDBit != 0 {
			w.tempArrays[tempOffsets] = *offsets
			w.accessScratch(*t, &w.tempArrays[tempOffsets], poison, d.address+scalarOffsetValue)
			return
		}
		var data []byte
		if d.address>>32 == viewDescriptorTag {
			data, d.stride = w.resolveTexelBuffer(resource)
			d.address = firstDriverAddress + d.address<<32&addressMask // stands for the view's memory
		} else {
			data = memory.lookupRange(w, d)
		}
		if address.indexRegister != isa.None {
			for i, index := range w.lookupVectorRegister(address.indexRegister)[:w.waveSize] {
				offsets[i] = uint32(min(uint64(offsets[i])+uint64(index)*uint64(d.stride), math.MaxInt32))
			}
			poison |= w.lookupRegister(address.indexRegister).poisonMask
		}
		w.checkGlobalWrite(t, poison)
		data = data[min(scalarOffsetValue, uint64(len(data))):]
		if t.recordAccess(w, offsets, w.execMask, d.address+scalarOffsetValue, len(data)); !t.tryCopyContiguous(w, data, offsets[0]) {
			t.execute(w, data, offsets, w.execMask)
		}
		t.poisonResult(w, poison)
	}
}

// storesUnconvertedWords reports whether a typed store has a 32-bit channel for each register, and so equals an untyped one.
func (pd *predecoder) storesUnconvertedWords() bool {
	return pd.Op >= isa.TbufferStoreFormatX && pd.Op <= isa.TbufferStoreFormatXyzw &&
		strings.Count(pd.program.Generation.LookupBufferFormatName(pd.DataFormat), "32_") == pd.CountSrcWords(isa.SrcData, pd.waveSize)
}

func issueCacheControl(w *wave) { w.stallCurrentInstruction(w.machine.MemoryIssueCycles) }

// decodeGlobalCacheControl decodes RDNA4's cache instructions, of which an invalidation counts as a load.
func (pd *predecoder) decodeGlobalCacheControl() instructionHandler {
	if pd.Op != isa.GlobalInv {
		return issueCacheControl
	}
	return func(w *wave) { w.trace.RecordFence(w.enqueueSharedRingOperation(vectorMemoryQueue)) }
}

func (w *wave) checkGlobalWrite(t *memoryAccess, addressPoison uint64) {
	if t.writesMemory() {
		t.validateWrite(w, addressPoison)
		w.requireNoHelperLanes()
	}
}

// decodeGlobalAccess decodes global and flat accesses. Apertures are not modelled, so a flat access reaches only buffers.
func (pd *predecoder) decodeGlobalAccess() instructionHandler {
	if pd.isaOpcodeDescriptor.Operation == isa.CacheControl {
		return pd.decodeGlobalCacheControl()
	}
	t, address, base, imm := pd.newMemoryAccess(), pd.Src[isa.SrcAddress], pd.decodeScalarSource(isa.SrcResource), uint64(pd.Imm)
	if t == nil {
		return nil
	}
	high := isa.None
	if pd.Src[isa.SrcResource] == isa.None {
		high = address + 1
	}
	pd.currentInstruction.orderingDomain = loadOrderingDomain
	memory := pd.slabs.bufferCaches.New()
	return func(w *wave) {
		start, basePoison := base.read(w)
		lows, highs, offsets := &w.tempArrays[0], &w.tempArrays[1], &w.tempArrays[tempOffsets]
		highWords, poison := w.readOptionalVector(high)
		*lows, *highs = *w.lookupVectorRegister(address), *highWords
		poison |= w.lookupRegister(address).poisonMask | expandToMask(basePoison)
		w.checkGlobalWrite(t, poison)
		if w.execMask == 0 {
			t.recordAccess(w, offsets, 0, 0, 0)
		}
		for rest := w.execMask; rest != 0; {
			first := bits.TrailingZeros64(rest)
			firstAddress := joinWords(lows[first], highs[first])
			data, at := memory.findBuffer(w, start+imm+firstAddress)
			bufferLanes := uint64(1) << first
			for i := range lanes.IterateMask(rest) {
				offset := joinWords(lows[i], highs[i]) - firstAddress + at
				offsets[i] = uint32(offset)
				bufferLanes |= boolToBit(offset < uint64(len(data))) << i
			}
			if rest == w.execMask { // only the lanes in the first buffer are timed
				t.recordAccess(w, offsets, bufferLanes, (start+imm+firstAddress-at)&addressMask, len(data))
			}
			t.execute(w, data, offsets, bufferLanes)
			rest &^= bufferLanes
		}
		t.poisonResult(w, poison)
	}
}
