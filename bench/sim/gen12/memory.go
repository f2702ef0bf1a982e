package gen12

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/shaderbench/shaderbench/bench/sim"
	"github.com/shaderbench/shaderbench/bench/sim/lanes"
	isa "github.com/shaderbench/shaderbench/compiler/isa/gen12"
)

// readLittleEndian returns the little-endian number in up to 8 bytes.
func readLittleEndian(b []byte) (value uint64) {
	if len(b) == 4 {
		return uint64(binary.LittleEndian.Uint32(b))
	}
	for i, octet := range b {
		value |= uint64(octet) << (8 * i)
	}
	return value
}

func writeLittleEndian(b []byte, value uint64) {
	if len(b) == 4 {
		binary.LittleEndian.PutUint32(b, uint32(value))
		return
	}
	for i := range b {
		b[i] = byte(value >> (8 * i))
	}
}

// readQword returns one channel of the 64-bit values at a body register, and 1 if it is poisoned.
func (t *thread) readQword(m *message, register, channel int) (value uint64, poisoned uint32) {
	r, word := m.payloadRegisters[register+channel/4], channel%4*2
	pair := t.registerFile[int(r)*wordsPerRegister+word:]
	return uint64(pair[0]) | uint64(pair[1])<<32, boolToBit(t.readRegisterPoison(r)>>word&3 != 0)
}

// channelAddresses holds the address of each channel of a message.
type channelAddresses struct {
	addressSpace
	// For 64-bit addresses, offsets holds the low words and highWords the high words.
	offsets, highWords  *lanes.Array
	poisonedChannelMask uint32
}

var (
	alignmentMasks          = [8]*lanes.Array{0: splatOfAllOnes, 3: lanes.NewSplatArray(^uint32(3)), 7: lanes.NewSplatArray(^uint32(7))}
	splatOfFour, splatOfTwo = lanes.NewSplatArray(4), lanes.NewSplatArray(2)
)

func (e *Executor) computeAddresses(p *channelAddresses, t *thread, in *instruction, mask uint32) *sim.Fault {
	m := in.message
	p.offsets = t.viewTempArray(0)
	if m.isA64 {
		p.highWords = t.viewTempArray(1)
		for channel := range lanes.IterateMask(uint64(mask)) {
			address, poisoned := t.readQword(m, 0, channel)
			p.offsets[channel], p.highWords[channel] = uint32(address)&^m.alignmentMask, uint32(address>>32)
			p.poisonedChannelMask |= poisoned << channel
		}
		return nil
	}
	encoded, poisoned := t.readPayloadRow(m, 0, p.offsets)
	if p.poisonedChannelMask = poisoned; lanes.HasOneLane(uint64(mask)) {
		channel := bits.TrailingZeros32(mask) % maxChannels
		p.offsets[channel] = encoded[channel] << (m.offsetShift % 32) &^ m.alignmentMask
	} else if m.offsetShift != 0 {
		lanes.Run(lanes.Shl, p.offsets, encoded, splatOfTwo, encoded, widenMask(mask))
	} else {
		lanes.Run(lanes.And, p.offsets, encoded, alignmentMasks[m.alignmentMask&7], encoded, widenMask(mask))
	}
	return e.resolveAddressSpace(&p.addressSpace, t, in)
}

// sliceChannelMemory returns the memory of one channel, or nil if it is out of range.
func (e *Executor) sliceChannelMemory(p *channelAddresses, channel, size int) []byte {
	if p.highWords != nil {
		return e.memory.SliceAt(uint64(p.highWords[channel])<<32|uint64(p.offsets[channel]), size)
	}
	return sim.SliceInBounds(p.data, p.offsets[channel], size)
}

// advanceToNextDword moves every channel on to the next dword.
func (p *channelAddresses) advanceToNextDword(mask uint32) {
	if lanes.HasOneLane(uint64(mask)) {
		p.offsets[bits.TrailingZeros32(mask)] += 4
	} else {
		lanes.Run(lanes.Add, p.offsets, p.offsets, splatOfFour, splatOfFour, widenMask(mask))
	}
	if p.highWords != nil {
		for channel := range lanes.IterateMask(uint64(mask)) {
			p.highWords[channel] += boolToBit(p.offsets[channel] < 4)
		}
	}
}

// executeScatteredAccess reads or writes up to four elements for each channel.
func (e *Executor) executeScatteredAccess(t *thread, in *instruction, mask uint32) *sim.Fault {
	m := in.message
	var p channelAddresses
	if fault := e.computeAddresses(&p, t, in, mask); fault != nil {
		return fault
	}
	e.recordScatteredAccess(t, in, &p, mask, m.sizeBytes*bits.OnesCount8(m.componentMask))
	if m.componentMask == 1 && m.sizeBytes == 4 && p.highWords == nil && !p.isScratch && !lanes.HasOneLane(uint64(mask)) {
		if length := lanes.CountContiguousBytes(p.offsets, uint64(mask)); length > 0 && sim.SliceInBounds(p.data, p.offsets[0], length) != nil {
			return t.copyContiguousDwords(in, &p, length, mask)
		}
	}
	for rest, row := m.componentMask, 0; ; p.advanceToNextDword(mask) {
		if rest&1 != 0 {
			if !m.isWrite {
				e.readRow(&p, t.prepareResponseRow(in, row, mask, p.poisonedChannelMask), m.sizeBytes, mask)
			} else if fault := e.writeRow(t, in, &p, row, mask); fault != nil {
				return fault
			}
			row++
		}
		if rest >>= 1; rest == 0 {
			return nil
		}
	}
}

// copyContiguousDwords is the fast path for consecutive in-bounds dwords.
func (t *thread) copyContiguousDwords(in *instruction, p *channelAddresses, length int, mask uint32) *sim.Fault {
	first := p.offsets[0]
	if !in.message.isWrite {
		from, to := lanes.SliceContiguous(p.data, first, length, t.prepareResponseRow(in, 0, mask, p.poisonedChannelMask))
		copy(to, from)
		return nil
	}
	values, poisoned := t.readPayloadRow(in.message, in.message.addressRegisterCount, t.viewTempArray(2))
	fault := t.checkSideEffect(in, mask, poisoned|p.poisonedChannelMask)
	if fault == nil {
		copy(lanes.SliceContiguous(p.data, first, length, values))
	}
	return fault
}

const paddingBits = 0xa5a5a5

// For elements of 1 and 2 bytes, these are their bits in a dword and the garbage above them.
var (
	elementMasks  = [2]*lanes.Array{lanes.NewSplatArray(math.MaxUint8), lanes.NewSplatArray(math.MaxUint16)}
	paddingValues = [2]*lanes.Array{lanes.NewSplatArray(paddingBits << 8), lanes.NewSplatArray(paddingBits << 16 & math.MaxUint32)}
)

// readRow leaves garbage in the bits above a sub-dword element, as the hardware may.
func (e *Executor) readRow(p *channelAddresses, out *lanes.Array, size int, mask uint32) {
	if size == 4 && p.highWords == nil {
		lanes.Gather(out, p.data, p.offsets, uint64(mask))
		return
	}
	if p.highWords == nil && !lanes.HasOneLane(uint64(mask)) {
		lanes.GatherNarrow(out, p.data, p.offsets, size, uint64(mask))
		lanes.Run(lanes.Blend, out, elementMasks[size-1], out, paddingValues[size-1], uint64(mask))
		return
	}
	for channel := range lanes.IterateMask(uint64(mask)) {
		out[channel] = uint32(readLittleEndian(e.sliceChannelMemory(p, channel, size)) | paddingBits<<(8*size))
	}
}

func (e *Executor) writeRow(t *thread, in *instruction, p *channelAddresses, row int, mask uint32) *sim.Fault {
	m := in.message
	values, poisoned := t.readPayloadRow(m, m.addressRegisterCount+row*m.registersPerRow, t.viewTempArray(2))
	if p.isScratch {
		for channel := range lanes.IterateMask(uint64(mask)) {
			if sim.SliceInBounds(p.data, p.offsets[channel], m.sizeBytes) != nil {
				t.scratch.isWritten[p.offsets[channel]/4] = true
			}
		}
	} else if fault := t.checkSideEffect(in, mask, poisoned|p.poisonedChannelMask); fault != nil {
		return fault
	}
	if m.sizeBytes == 4 && p.highWords == nil {
		lanes.Scatter(p.data, p.offsets, values, uint64(mask))
		return nil
	}
	for channel := range lanes.IterateMask(uint64(mask)) {
		writeLittleEndian(e.sliceChannelMemory(p, channel, m.sizeBytes), uint64(values[channel]))
	}
	return nil
}

// writeBlockResponse writes all the dwords of a block read.
func (t *thread) writeBlockResponse(in *instruction, data []byte, poisoned uint32) {
	words := len(data) / 4
	lanes.LoadWords(t.registerFile[int(in.Dst.Num)*wordsPerRegister:][:words], data)
	for register := in.Dst.Num; words > 0; register, words = register+2, words-2*wordsPerRegister {
		t.setPoison(register, uint32(sim.MaskFirstLanes(min(words, 2*wordsPerRegister))), poisoned)
	}
}

// executeBlockAccess moves consecutive dwords. Channel i enables dwords i and i+16; a read takes them four at a time.
func (e *Executor) executeBlockAccess(t *thread, in *instruction, mask uint32) *sim.Fault {
	m := in.message
	header, poison := t.sliceRegister(m.headerRegister), t.readRegisterPoison(uint8(m.headerRegister))
	if in.Function == isa.UnitConstant && poison&4 == 0 && m.descriptor.BindingTableIndex() < len(e.surfaces) {
		if data := sim.SliceInBounds(e.surfaces[m.descriptor.BindingTableIndex()].Buffer.Data, header[2]<<m.offsetShift&^m.alignmentMask, m.sizeBytes); data != nil {
			e.recordBlockAccess(t, in, &addressSpace{address: e.surfaces[m.descriptor.BindingTableIndex()].Buffer.Address}, uint64(header[2]<<m.offsetShift))
			t.writeBlockResponse(in, data, 0)
			return nil
		}
	}
	p := channelAddresses{offsets: t.viewTempArray(0)}
	var address uint64
	if m.isA64 {
		address, p.poisonedChannelMask = (uint64(header[0])|uint64(header[1])<<32)&^uint64(m.alignmentMask), -boolToBit(poison&3 != 0)
		p.highWords = t.viewTempArray(1)
	} else {
		address, p.poisonedChannelMask = uint64(header[2]<<m.offsetShift&^m.alignmentMask), -boolToBit(poison&4 != 0)
		if m.isScratchBlock {
			address, p.poisonedChannelMask = uint64(m.fixedOffset), 0
		}
		if fault := e.resolveAddressSpace(&p.addressSpace, t, in); fault != nil {
			return fault
		}
	}
	enabled := mask | mask<<16
	switch {
	case in.NoMask || in.Function == isa.UnitConstant:
		enabled = math.MaxUint32
	case m.isScratchBlock && in.ExecSize == 8:
		enabled = mask * 0x01010101
	case !m.isWrite && !m.isScratchBlock:
		enabled = uint32(lanes.ExpandToQuads(uint64(enabled)))
	}
	enabled &= uint32(sim.MaskFirstLanes(m.sizeBytes / 4))
	e.recordBlockAccess(t, in, &p.addressSpace, address)
	if data := sim.SliceInBounds(p.data, uint32(address), m.sizeBytes); data != nil && !m.isWrite && !p.isScratch && bits.OnesCount32(enabled) == m.sizeBytes/4 {
		t.writeBlockResponse(in, data, p.poisonedChannelMask)
		return nil
	}
	for word := range lanes.IterateMask(uint64(enabled)) {
		at := address + 4*uint64(word)
		if p.offsets[0] = uint32(at); m.isA64 {
			p.highWords[0] = uint32(at >> 32)
		}
		memory := e.sliceChannelMemory(&p, 0, 4)
		spill := p.isScratch && memory != nil
		if !m.isWrite {
			poisoned := p.poisonedChannelMask | -boolToBit(spill && !t.scratch.isWritten[uint32(at)/4])
			t.prepareResponseRow(in, word/wordsPerRegister, 1<<(word%wordsPerRegister), poisoned)[word%wordsPerRegister] = uint32(readLittleEndian(memory))
			continue
		}
		offset := int(m.payloadRegisters[word/wordsPerRegister])*isa.RegisterBytes + word%wordsPerRegister*4
		if spill {
			t.scratch.isWritten[uint32(at)/4] = t.readDwordPoison(offset) == 0
		} else if p.isScratch {
			return in.faultf(sim.InvalidAccess, "offset %d is past the thread's scratch memory", at)
		} else if fault := t.checkSideEffect(in, 1<<(word%16), p.poisonedChannelMask|-t.readDwordPoison(offset)); fault != nil {
			return fault
		}
		writeLittleEndian(memory, uint64(t.registerFile[offset/4]))
	}
	return nil
}
