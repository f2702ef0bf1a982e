package gen12

import (
	"math/bits"

	"github.com/shaderbench/shaderbench/bench/sim"
	"github.com/shaderbench/shaderbench/bench/sim/lanes"
	"github.com/shaderbench/shaderbench/compiler/gen12/abi"
	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/gen12"
)

// firstEOTRegister is the lowest register from which a thread may send its last message.
const firstEOTRegister = 112

// messageHandler executes a message for the channels in mask, and records it in the thread's trace.
type messageHandler func(e *Executor, t *thread, in *instruction, mask uint32) *sim.Fault

// message is a send with its descriptors decoded.
type message struct {
	handler            messageHandler
	descriptor         isa.Descriptor
	extendedDescriptor uint32
	// headerRegister is the header's register, or -1. The body is the rest of both sources, register by register.
	headerRegister         int
	payloadRegisters       []uint8
	payloadRegisterStorage [16]uint8 // backs body, to avoid an allocation
	// registersPerRow is the length of a row, which is a dword for each channel.
	registersPerRow int
	dataAccess
	// sharedPattern is allocated by the first access to dwords of shared memory.
	sharedPattern *lanes.AccessPattern
}

// prepareMessage decodes a send. An unsupported message faults only if it is executed.
func (p *program) prepareMessage(in *instruction, descriptor isa.Descriptor, extended uint32) *sim.Fault {
	m := in.message
	*m = message{descriptor: descriptor, extendedDescriptor: extended, headerRegister: -1, registersPerRow: 1}
	second := isa.Inst{ExDesc: extended}
	accessed := registerAccess{
		readFootprints: [3]footprint{newRegisterFootprint(int(in.Src[0].Num), descriptor.MessageLength()), newRegisterFootprint(int(in.Src[1].Num), second.ExLength())},
		writeFootprint: newRegisterFootprint(int(in.Dst.Num), descriptor.ResponseLength()),
	}
	first, rest := accessed.readFootprints[0], accessed.readFootprints[1]
	_, overlap := first.findOverlap(rest)
	if violation := findViolation(
		hardwareRestriction{first.registerCount == 0 || in.Src[0].IsNull() || rest.registerCount > 0 && in.Src[1].IsNull(), "the message has no source"},
		hardwareRestriction{max(first.firstRegisterIndex+first.registerCount, rest.firstRegisterIndex+rest.registerCount, accessed.writeFootprint.firstRegisterIndex+accessed.writeFootprint.registerCount) > isa.RegisterCount, "the message runs past the last register"},
		hardwareRestriction{overlap, "the sources of a send overlap"},
		hardwareRestriction{in.Dst.IsNull() && accessed.writeFootprint.registerCount > 0, "the response has no destination"},
		hardwareRestriction{in.EOT && (first.firstRegisterIndex < firstEOTRegister || rest.registerCount > 0 && rest.firstRegisterIndex < firstEOTRegister), "the sources of an EOT message must be in r112 to r127"},
		hardwareRestriction{in.EOT && in.Function != isa.UnitSpawner && in.Function != isa.UnitRender && in.Function != isa.UnitURB, "this unit cannot end a thread"},
	); violation != "" {
		return in.faultf(sim.IllegalInstruction, "%s", violation)
	}
	if accessed.computeRegisterSets(); in.hasDynamicAccess {
		// As in Mesa's code, a descriptor in a0 needs no annotation.
		in.accessID = p.scoreboardChecker.accesses.intern(accessed)
	} else {
		*p.scoreboardChecker.newAccess(in) = accessed
	}
	m.payloadRegisters = m.payloadRegisterStorage[:0]
	for _, source := range accessed.readFootprints {
		for i := range source.registerCount {
			m.payloadRegisters = append(m.payloadRegisters, source.firstRegisterIndex+i)
		}
	}
	if descriptor.HasHeader() {
		m.headerRegister, m.payloadRegisters = int(m.payloadRegisters[0]), m.payloadRegisters[1:]
	}
	var violation string
	switch in.Function {
	case isa.UnitData0, isa.UnitData1, isa.UnitConstant:
		violation = m.decodeDataPort(in)
	case isa.UnitSampler:
		violation = m.decodeSampler()
	case isa.UnitRender:
		m.decodeRenderWrite()
	case isa.UnitURB:
		m.decodeURBWrite()
	case isa.UnitGateway:
		if descriptor&7 == isa.BarrierMessage {
			m.handler = (*Executor).signalBarrier
		}
	case isa.UnitSpawner:
		m.handler = (*Executor).executeEndOfThread
	}
	if violation == "" && m.handler != nil && m.hasPerChannelData && int(in.ExecSize) > m.registersPerRow*wordsPerRegister {
		violation = "the send has more channels than its message"
	}
	if violation != "" {
		return in.faultf(sim.IllegalInstruction, "%s", violation)
	}
	return nil
}

// readDescriptors decodes a send whose descriptors are in a0, unless they are the same as last time.
func (e *Executor) readDescriptors(t *thread, in *instruction) *sim.Fault {
	descriptor, extended, used := in.Desc, in.ExDesc, uint32(0)
	if in.DescInA0 {
		descriptor, used = isa.Descriptor(t.sliceRegister(addressRegister)[0]), 1
	}
	if in.ExDescInA0 {
		extended, used = t.sliceRegister(addressRegister)[in.ExDesc&7], used|1<<(in.ExDesc&7)
	}
	if t.readRegisterPoison(addressRegister)&used != 0 {
		return in.faultf(sim.UninitializedRead, "the descriptor in a0")
	}
	if m := in.message; m.handler != nil && m.descriptor == descriptor && m.extendedDescriptor == extended {
		return nil
	}
	return e.prepareMessage(in, descriptor, extended)
}

func (e *Executor) executeSend(t *thread, in *instruction) *sim.Fault {
	m, mask := in.message, in.computeEnabledChannels(t.executionMask)
	if in.Pred != isa.PredNone {
		pass, poisoned := t.evaluatePredicate(in)
		if poisoned&mask != 0 {
			return in.faultf(sim.UninitializedRead, "the predicate of channel %d", bits.TrailingZeros32(poisoned&mask))
		}
		mask &= pass
	} else if in.NoMask && (in.hasDynamicAccess || m.isA64) && t.executionMask != t.dispatchMask {
		// Two execution units share a program counter, so either may run a block with every channel off.
		return in.faultf(sim.EmptyExecMask, "in divergent flow, a NoMask send with a computed descriptor or address needs an any-channel predicate")
	}
	switch {
	case m.handler == nil:
		return in.faultf(sim.UnsupportedFeature, "unsupported message descriptor %#08x", uint32(m.descriptor))
	case mask == 0 && !in.EOT:
		return nil
	}
	return m.handler(e, t, in, mask)
}

// readPayloadRow returns the dwords that start at a body register, and the channels in which they are poisoned.
func (t *thread) readPayloadRow(m *message, register int, temp *lanes.Array) (values *lanes.Array, poisoned uint32) {
	first := m.payloadRegisters[register]
	values, poisoned = t.viewLanes(int16(first)*isa.RegisterBytes), t.readPairPoison(first)
	if m.registersPerRow == 2 && m.payloadRegisters[register+1] != first+1 {
		second := m.payloadRegisters[register+1]
		copy(temp[:], t.sliceRegister(int(first)))
		copy(temp[wordsPerRegister:], t.sliceRegister(int(second)))
		return temp, t.readRegisterPoison(first) | t.readRegisterPoison(second)<<wordsPerRegister
	}
	return values, poisoned
}

// prepareResponseRow returns a row of the destination, and records that the channels in mask are written.
func (t *thread) prepareResponseRow(in *instruction, row int, mask, poisoned uint32) *lanes.Array {
	register := in.Dst.Num + uint8(row*in.message.registersPerRow)
	t.setPoison(register, mask, poisoned)
	return t.viewLanes(int16(register) * isa.RegisterBytes)
}

// readHeaderWord returns a dword of a message's header.
func (t *thread) readHeaderWord(in *instruction, word int) (uint32, *sim.Fault) {
	if t.readRegisterPoison(uint8(in.message.headerRegister))>>word&1 != 0 {
		return 0, in.faultf(sim.UninitializedRead, "dword %d of the header", word)
	}
	return t.sliceRegister(in.message.headerRegister)[word], nil
}

// checkSideEffect faults if a channel in mask is a helper or is poisoned.
func (t *thread) checkSideEffect(in *instruction, mask, poisoned uint32) *sim.Fault {
	if helpers := mask &^ (t.coverageMask >> in.Channel); helpers != 0 && !in.NoMask {
		return in.faultf(sim.HelperSideEffect, "channel %d is a helper", bits.TrailingZeros32(helpers))
	}
	return in.checkPoison(mask & poisoned)
}

func (in *instruction) checkPoison(poisoned uint32) *sim.Fault {
	if poisoned != 0 {
		return in.faultf(sim.UninitializedRead, "channel %d of the message depends on an uninitialized register", bits.TrailingZeros32(poisoned))
	}
	return nil
}

func (e *Executor) signalBarrier(t *thread, in *instruction, _ uint32) *sim.Fault {
	register := in.Src[0].Num
	switch {
	case e.launch.Stage != ir.Compute || t.hasSignalledBarrier:
		return in.faultf(sim.InvalidControlFlow, "the thread cannot signal a barrier here")
	case t.readRegisterPoison(register)>>abi.BarrierID&1 != 0 || t.sliceRegister(int(register))[abi.BarrierID]&abi.BarrierIDMask != barrierID:
		return in.faultf(sim.InvalidAccess, "the message's barrier ID is not the workgroup's")
	}
	t.hasSignalledBarrier = true
	return nil
}

func (e *Executor) executeEndOfThread(_ *thread, in *instruction, _ uint32) *sim.Fault {
	if e.launch.Stage != ir.Compute || !in.EOT {
		return in.faultf(sim.InvalidControlFlow, "only the end of a compute thread goes to the spawner")
	}
	return nil
}
