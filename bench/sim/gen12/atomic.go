package gen12

import (
	"github.com/shaderbench/shaderbench/bench/sim"
	"github.com/shaderbench/shaderbench/bench/sim/lanes"
	isa "github.com/shaderbench/shaderbench/compiler/isa/gen12"
	"github.com/shaderbench/shaderbench/compiler/softfloat"
)

// atomicFunc returns the new value in memory. Dwords are sign-extended, which preserves signed and unsigned order.
type atomicFunc func(old, a, b uint64) uint64

type atomicOperation struct {
	operandCount int
	apply        atomicFunc
}

func selectExchangeValue(equal bool, old, replacement uint64) uint64 {
	if equal {
		return replacement
	}
	return old
}

var integerAtomics = [16]atomicOperation{
	isa.AtomicAnd:             {1, func(old, a, _ uint64) uint64 { return old & a }},
	isa.AtomicOr:              {1, func(old, a, _ uint64) uint64 { return old | a }},
	isa.AtomicXor:             {1, func(old, a, _ uint64) uint64 { return old ^ a }},
	isa.AtomicMove:            {1, func(_, a, _ uint64) uint64 { return a }},
	isa.AtomicIncrement:       {0, func(old, _, _ uint64) uint64 { return old + 1 }},
	isa.AtomicDecrement:       {0, func(old, _, _ uint64) uint64 { return old - 1 }},
	isa.AtomicPreDecrement:    {0, func(old, _, _ uint64) uint64 { return old - 1 }},
	isa.AtomicAdd:             {1, func(old, a, _ uint64) uint64 { return old + a }},
	isa.AtomicSubtract:        {1, func(old, a, _ uint64) uint64 { return old - a }},
	isa.AtomicReverseSubtract: {1, func(old, a, _ uint64) uint64 { return a - old }},
	isa.AtomicSMax:            {1, func(old, a, _ uint64) uint64 { return uint64(max(int64(old), int64(a))) }},
	isa.AtomicSMin:            {1, func(old, a, _ uint64) uint64 { return uint64(min(int64(old), int64(a))) }},
	isa.AtomicUMax:            {1, func(old, a, _ uint64) uint64 { return max(old, a) }},
	isa.AtomicUMin:            {1, func(old, a, _ uint64) uint64 { return min(old, a) }},
	isa.AtomicCompareWrite:    {2, func(old, a, b uint64) uint64 { return selectExchangeValue(old == a, old, b) }},
}

var floatAtomics = [16]atomicOperation{
	isa.AtomicFMax: {1, func(old, a, _ uint64) uint64 { return softfloat.F32.Max(old, a) }},
	isa.AtomicFMin: {1, func(old, a, _ uint64) uint64 { return softfloat.F32.Min(old, a) }},
	isa.AtomicFCompareWrite: {2, func(old, a, b uint64) uint64 {
		return selectExchangeValue(softfloat.F32.ToFloat64(old) == softfloat.F32.ToFloat64(a), old, b)
	}},
}

// executeAtomic processes the channels in ascending order.
func (e *Executor) executeAtomic(t *thread, in *instruction, mask uint32) *sim.Fault {
	m := in.message
	var p channelAddresses
	var d *sim.Descriptor
	var fault *sim.Fault
	if m.isTyped {
		d, fault = e.lookupSurface(in)
	} else {
		fault = e.computeAddresses(&p, t, in, mask)
	}
	if fault != nil {
		return fault
	}
	if m.isTyped {
		e.recordTypedAccess(t, in, d.Image, mask)
	} else {
		e.recordScatteredAccess(t, in, &p, mask, m.sizeBytes)
	}
	results := &t.sourceValues[0]
	for channel := range lanes.IterateMask(uint64(mask)) {
		var memory []byte
		if !m.isTyped {
			memory = e.sliceChannelMemory(&p, channel, m.sizeBytes)
		} else if at, level, poisoned := t.readTexelCoordinates(m, channel); d.Image != nil {
			memory, p.poisonedChannelMask = sim.SliceInBounds(d.Image.SliceTexel(at, level), 0, m.sizeBytes), poisoned
		}
		a, b, poisoned := t.readAtomicOperands(m, channel)
		if fault := t.checkSideEffect(in, 1<<channel, p.poisonedChannelMask|poisoned<<channel); fault != nil {
			return fault
		}
		old := readLittleEndian(memory)
		if m.sizeBytes == 4 {
			old = uint64(int32(old))
		}
		writeLittleEndian(memory, m.atomicOp(old, a, b))
		if m.descriptor.Control().AtomicOp() == isa.AtomicPreDecrement {
			old--
		}
		results[channel] = int64(old)
	}
	if m.descriptor.ResponseLength() > 0 {
		words := m.sizeBytes / 4
		for channel := range lanes.IterateMask(uint64(mask)) {
			for word := range words {
				t.prepareResponseRow(in, 0, 1<<(channel*words+word), 0)[channel*words+word] = uint32(results[channel] >> (32 * word))
			}
		}
	}
	return nil
}

func (t *thread) readAtomicOperands(m *message, channel int) (a, b uint64, poisoned uint32) {
	var operands [2]uint64
	for i, register := 0, m.addressRegisterCount; register < len(m.payloadRegisters); i, register = i+1, register+m.registersPerRow*m.sizeBytes/4 {
		var operandPoison uint32
		if m.sizeBytes == 8 {
			operands[i], operandPoison = t.readQword(m, register, channel)
		} else {
			offset := int(m.payloadRegisters[register+channel/wordsPerRegister])*isa.RegisterBytes + channel%wordsPerRegister*4
			operands[i], operandPoison = uint64(int32(t.registerFile[offset/4])), t.readDwordPoison(offset)
		}
		poisoned |= operandPoison
	}
	return operands[0], operands[1], poisoned
}
