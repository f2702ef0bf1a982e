package reference

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/shaderbench/shaderbench/bench/sim"
	"github.com/shaderbench/shaderbench/bench/sim/lanes"
	"github.com/shaderbench/shaderbench/compiler/ir"
)

// execDescriptor writes each lane's descriptor array index to the result.
func (w *wave) execDescriptor(s *decodedInstr) {
	indices := w.registerValues(s.src0)
	copyLanes(w.registerValues(s.dst), indices, w.execMask)
	w.setPoisonMask(s, w.registers[s.src0].poisonMask)
	if w.function.At(s.instr.Args[0]).Op == ir.Const {
		return
	}
	if !s.instr.Is(ir.NonUniform) {
		w.reportUndefinedBehavior(s, w.execMask&^w.matchFirstLane(s.src0, w.execMask), "a descriptor index that differs between lanes but is not marked non-uniform")
	}
	lanes.Fill(&w.temporaryRegisters[0], uint32(len(w.descriptors[s.instr.Imm])), w.execMask)
	w.reportUndefinedBehavior(s, lanes.Compare(lanes.Unsigned, lanes.Greater|lanes.Equal, indices, &w.temporaryRegisters[0], w.execMask), "a descriptor index out of range")
}

// matchFirstLane returns the lanes of mask in which register c has the same value as in the first lane.
func (w *wave) matchFirstLane(c virtualRegister, mask uint64) uint64 {
	lanes.Fill(&w.temporaryRegisters[0], w.registerValues(c)[bits.TrailingZeros64(mask)%sim.MaxLanes], mask)
	return lanes.Compare(lanes.Unsigned, lanes.Equal, w.registerValues(c), &w.temporaryRegisters[0], mask)
}

// findDescriptor returns one lane's element of the array that a Descriptor names.
func (w *wave) findDescriptor(descriptor ir.Value, indices virtualRegister, lane int) *sim.Descriptor {
	if descriptors, index := w.descriptors[w.function.At(descriptor).Imm], w.registerValues(indices)[lane]; uint64(index) < uint64(len(descriptors)) {
		return &descriptors[index]
	}
	return &nullDescriptor
}

var nullDescriptor sim.Descriptor

func (w *wave) execBufferSize(s *decodedInstr) {
	for lane := range lanes.IterateMask(w.execMask) {
		d := w.findDescriptor(s.instr.Args[0], s.src0, lane)
		w.registerValues(s.dst)[lane] = uint32(len(d.Buffer.Data)) - d.PaddingBytes
	}
	w.setPoisonMask(s, w.computePoisonMask(s.args))
}

func (w *wave) execBufferAddress(s *decodedInstr) {
	for lane := range lanes.IterateMask(w.execMask) {
		w.writeLane(s.results[0], lane, w.findDescriptor(s.instr.Args[0], s.src0, lane).Buffer.Address)
	}
	w.setPoisonMask(s, w.computePoisonMask(s.args))
}

// selectMemory returns the memory that a lane's offsets are relative to. space must not be Global.
func (w *wave) selectMemory(s *decodedInstr, space ir.Space, lane int) []byte {
	switch space {
	case ir.Buffer:
		return w.findDescriptor(s.instr.Args[1], s.src1, lane).Buffer.Data
	case ir.Push:
		return w.resources.PushConstants
	case ir.Shared:
		return w.sharedMemory
	case ir.Scratch:
		return w.sliceLaneScratch(w.scratch, lane)
	default:
		return w.function.ConstData
	}
}

func (w *wave) sliceLaneScratch(memory []byte, lane int) []byte {
	size := int(w.function.ScratchBytes)
	return memory[lane*size:][:size]
}

// resolveAccess returns the bytes of one component of a lane's access, or nil if they are out of range.
func (w *wave) resolveAccess(s *decodedInstr, access ir.Access, lane int, component, size uint32) []byte {
	if access.Space == ir.Global {
		return w.resources.Memory.SliceAt(w.readLane(s.args[0], lane)+uint64(access.Offset+component*size), int(size))
	}
	memory, offset := w.selectMemory(s, access.Space, lane), w.registerValues(s.src0)[lane]+access.Offset+component*size
	bytes := sim.SliceInBounds(memory, offset, size)
	if bytes == nil && uint64(offset) < uint64(len(memory)) { // hardware bounds-checks each word separately
		w.reportUndefinedBehavior(s, 1, "an access that is partly out of range")
	}
	if bytes == nil && s.instr.Op == ir.Load && offset < w.countDereferenceableBytes(s, access.Space) {
		w.reportUndefinedBehavior(s, 1, "a load from a written buffer that is smaller than its block")
	}
	return bytes
}

// countDereferenceableBytes returns the size that a compiler may assume for the accessed memory, and so forward stores within.
func (w *wave) countDereferenceableBytes(s *decodedInstr, space ir.Space) uint32 {
	if space != ir.Buffer || !w.function.Resource(s.instr.Args[1]).Written {
		return 0
	}
	return w.function.Resource(s.instr.Args[1]).FixedBytes
}

// resolveShadow returns the shadow bytes of one component of a Scratch access.
func (w *wave) resolveShadow(s *decodedInstr, access ir.Access, lane int, component, size uint32) []byte {
	offset := w.registerValues(s.src0)[lane] + access.Offset + component*size
	if i := w.function.ArrayAt(access.Offset); i < len(w.function.Arrays) && offset-w.function.Arrays[i].Offset >= w.function.Arrays[i].Size {
		w.reportUndefinedBehavior(s, 1, "an index outside a local array")
	}
	return sim.SliceInBounds(w.sliceLaneScratch(w.scratchShadow, lane), offset, size)
}

const shadowInitialized = 0x0101_0101_0101_0101

var shadowWordInitialized, laneIndices = func() (written, numbers *sim.Lanes) {
	written, numbers = new(sim.Lanes), new(sim.Lanes)
	for lane := range uint32(sim.MaxLanes) {
		written[lane], numbers[lane] = shadowInitialized&math.MaxUint32, lane
	}
	return written, numbers
}()

// isInBoundsScratchAccess reports whether an access is to words that, for every lane, lie within their local array.
func (w *wave) isInBoundsScratchAccess(s *decodedInstr, access ir.Access, t ir.Type, words int) bool {
	if access.Space != ir.Scratch || t != ir.B32 || len(w.scratch) > math.MaxInt32 {
		return false
	}
	i := w.function.ArrayAt(access.Offset)
	if i == len(w.function.Arrays) || w.function.Arrays[i].Size < 4*uint32(words) {
		return false
	}
	array, last := w.function.Arrays[i], &w.temporaryRegisters[1]
	lanes.Fill(last, array.Size-4*uint32(words), w.execMask)
	return lanes.Compare(lanes.Unsigned, lanes.Greater, w.computeOffsets(s, access.Offset-array.Offset), last, w.execMask) == 0
}

// computeScratchOffsets returns each lane's offset into the scratch memory of the whole wave.
func (w *wave) computeScratchOffsets(s *decodedInstr, displacement uint32) *sim.Lanes {
	offsets, size := w.computeOffsets(s, displacement), &w.temporaryRegisters[1]
	lanes.Fill(size, w.function.ScratchBytes, w.execMask)
	lanes.Run(lanes.Mad, &w.temporaryRegisters[0], laneIndices, size, offsets, w.execMask)
	return &w.temporaryRegisters[0]
}

func readUint(bytes []byte) uint64 {
	if len(bytes) == 4 {
		return uint64(binary.LittleEndian.Uint32(bytes))
	}
	var word [8]byte
	copy(word[:], bytes)
	return binary.LittleEndian.Uint64(word[:])
}

func writeUint(bytes []byte, value uint64) {
	if len(bytes) == 4 {
		binary.LittleEndian.PutUint32(bytes, uint32(value))
		return
	}
	var word [8]byte
	binary.LittleEndian.PutUint64(word[:], value)
	copy(bytes, word[:])
}

// findUniformMemory returns the memory of a 32-bit access, if it is the same in all lanes.
func (w *wave) findUniformMemory(s *decodedInstr, space ir.Space, t ir.Type, mask uint64) (memory []byte, ok bool) {
	if t != ir.B32 || space == ir.Global || space == ir.Scratch || mask == 0 || space == ir.Buffer && w.matchFirstLane(s.src1, mask) != mask {
		return nil, false
	}
	memory = w.selectMemory(s, space, bits.TrailingZeros64(mask))
	return memory, uint64(len(memory)) >= uint64(w.countDereferenceableBytes(s, space))
}

// computeOffsets returns each lane's address operand plus a constant.
func (w *wave) computeOffsets(s *decodedInstr, displacement uint32) *sim.Lanes {
	if displacement == 0 {
		return w.registerValues(s.src0)
	}
	sum := &w.temporaryRegisters[0]
	lanes.Fill(sum, displacement, w.execMask)
	lanes.Run(lanes.Add, sum, sum, w.registerValues(s.src0), sum, w.execMask)
	return sum
}

func (w *wave) execLoad(s *decodedInstr) {
	access, size := s.instr.Access(), s.instr.Type.Bytes()
	w.setPoisonMask(s, w.computePoisonMask(s.args))
	if memory, ok := w.findUniformMemory(s, access.Space, s.instr.Type, w.execMask); ok {
		for i, result := range s.results {
			lanes.Gather(w.registerValues(result.lowRegister), memory, w.computeOffsets(s, access.Offset+4*uint32(i)), w.execMask)
		}
		return
	}
	if w.tryLoadSubwords(s, access, size) {
		return
	}
	if w.isInBoundsScratchAccess(s, access, s.instr.Type, len(s.results)) {
		for i, result := range s.results {
			offsets, shadow := w.computeScratchOffsets(s, access.Offset+4*uint32(i)), &w.temporaryRegisters[1]
			lanes.Gather(shadow, w.scratchShadow, offsets, w.execMask)
			w.registers[result.lowRegister].poisonMask |= lanes.Compare(lanes.Unsigned, lanes.Less|lanes.Greater, shadow, shadowWordInitialized, w.execMask)
			lanes.Gather(w.registerValues(result.lowRegister), w.scratch, offsets, w.execMask)
		}
		return
	}
	for lane := range lanes.IterateMask(w.execMask) {
		for i, result := range s.results {
			bytes := w.resolveAccess(s, access, lane, uint32(i), size)
			w.writeLane(result, lane, readUint(bytes))
			if access.Space == ir.Scratch && readUint(w.resolveShadow(s, access, lane, uint32(i), size)) != shadowInitialized&s.instr.Type.Mask() {
				w.registers[result.lowRegister].poisonMask |= 1 << lane
			}
		}
	}
}

// tryLoadSubwords is the fast path for one 8-bit or 16-bit value in each lane, if a whole word can be read at each offset.
func (w *wave) tryLoadSubwords(s *decodedInstr, access ir.Access, size uint32) bool {
	if s.instr.Type != ir.B8 && s.instr.Type != ir.B16 || len(s.results) != 1 {
		return false
	}
	memory, isUniform := w.findUniformMemory(s, access.Space, ir.B32, w.execMask)
	if !isUniform || len(memory) < 4 {
		return false
	}
	offsets, operand := w.computeOffsets(s, access.Offset), &w.temporaryRegisters[1]
	if lanes.Fill(operand, uint32(len(memory)-4), w.execMask); lanes.Compare(lanes.Unsigned, lanes.Greater, offsets, operand, w.execMask) != 0 {
		return false
	}
	values := w.registerValues(s.results[0].lowRegister)
	lanes.Gather(values, memory, offsets, w.execMask)
	lanes.Fill(operand, 1<<(8*size)-1, w.execMask)
	lanes.Run(lanes.And, values, values, operand, operand, w.execMask)
	return true
}

// computeStoreMask returns the lanes whose stores take effect.
func (w *wave) computeStoreMask(s *decodedInstr) uint64 {
	w.reportUndefinedBehavior(s, w.computePoisonMask(s.args)&^w.helperMask, "a write that depends on an undefined value")
	return w.execMask &^ w.helperMask
}

func (w *wave) execStore(s *decodedInstr) {
	access, data := s.instr.Access(), s.args[2:]
	size := data[0].typ.Bytes()
	if access.Space == ir.Scratch {
		w.storeScratch(s, access, size)
		return
	}
	mask := w.computeStoreMask(s)
	if memory, ok := w.findUniformMemory(s, access.Space, data[0].typ, mask); ok && !w.options.ShouldReverseOrder {
		for i, part := range data {
			lanes.Scatter(memory, w.computeOffsets(s, access.Offset+4*uint32(i)), w.registerValues(part.lowRegister), mask)
		}
		return
	}
	for lane := range w.iterateInStoreOrder(mask) {
		for i, part := range data {
			writeUint(w.resolveAccess(s, access, lane, uint32(i), size), w.readLane(part, lane))
		}
	}
}

func (w *wave) storeScratch(s *decodedInstr, access ir.Access, size uint32) {
	w.reportUndefinedBehavior(s, w.computePoisonMask(s.args[:1]), "an undefined index into a local array")
	isVectorized := w.isInBoundsScratchAccess(s, access, s.args[2].typ, len(s.args[2:]))
	for i, part := range s.args[2:] {
		defined := ^w.registers[part.lowRegister].poisonMask
		if isVectorized {
			offsets, shadow := w.computeScratchOffsets(s, access.Offset+4*uint32(i)), &w.temporaryRegisters[1]
			lanes.Scatter(w.scratch, offsets, w.registerValues(part.lowRegister), w.execMask)
			lanes.Fill(shadow, 0, w.execMask)
			lanes.Fill(shadow, shadowWordInitialized[0], w.execMask&defined)
			lanes.Scatter(w.scratchShadow, offsets, shadow, w.execMask)
			continue
		}
		for lane := range lanes.IterateMask(w.execMask) {
			writeUint(w.resolveAccess(s, access, lane, uint32(i), size), w.readLane(part, lane))
			writeUint(w.resolveShadow(s, access, lane, uint32(i), size), defined>>lane&1*shadowInitialized)
		}
	}
}

func (w *wave) execAtomic(s *decodedInstr) {
	access := s.instr.Access()
	w.applyAtomic(s, s.args[2:], func(lane int) []byte { return w.resolveAccess(s, access, lane, 0, s.instr.Type.Bytes()) })
}

// applyAtomic applies an atomic operation to each lane's memory. The result is poison in helper lanes.
func (w *wave) applyAtomic(s *decodedInstr, data []scalarRegisters, bytes func(lane int) []byte) {
	w.broadcastResult(s, 0)
	for lane := range w.iterateInStoreOrder(w.computeStoreMask(s)) {
		memory, expected := bytes(lane), uint64(0)
		if len(data) > 1 {
			expected = w.readLane(data[1], lane)
		}
		old := readUint(memory) & s.instr.Type.Mask()
		writeUint(memory, s.instr.Combine().Apply(s.instr.Type, old, w.readLane(data[0], lane), expected))
		w.writeLane(s.results[0], lane, old)
	}
	w.setPoisonMask(s, w.helperMask)
}
