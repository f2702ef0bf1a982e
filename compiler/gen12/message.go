package gen12

import (
	"slices"

	isa "github.com/shaderbench/shaderbench/compiler/isa/gen12"
	"github.com/shaderbench/shaderbench/compiler/mir"
)

// sendMessage describes a send, except for its destination and lengths.
type sendMessage struct {
	sharedFunction            isa.Function
	descriptor                isa.Descriptor
	extendedDescriptor        uint32
	bindlessHandle            mir.Operand // of a bindless surface
	source0, source1          mir.Operand
	control                   execControl
	readStates, writtenStates mir.ImplicitState
}

func (m *sendMessage) setDataPortTarget(kind isa.DataMessage, control isa.MessageControl, to surfaceBinding) {
	m.sharedFunction, m.descriptor, m.bindlessHandle = kind.Unit(), kind.EncodeDescriptor(control, to.bindingTableIndex), to.bindlessHandle
}

// The uses of a send.
const (
	useSource0 = iota
	useSource1
	useHandle
)

// emitSend emits a message. Its reply goes to dst, unless that is Undef.
func (s *selector) emitSend(m *sendMessage, dst mir.Operand) {
	op := toMachineOp(isa.Send)
	switch {
	case m.sharedFunction == isa.UnitSampler:
		op = opSample
	case (m.readStates|m.writtenStates)&stateShared != 0:
		op = opSendShared
	}
	operands, defs := []mir.Operand{dst, m.source0, m.source1, m.bindlessHandle, {}}, 1
	if dst.Kind == mir.KindUndef {
		operands, defs = operands[1:], 0
	} else if m.control.hasFlag(usesDiscardFlag) && s.isLaneValue(dst) {
		// Helper lanes skip the send but still read the reply, so it starts as zero.
		operands[4] = mir.NewConstOperand(0).WithFlags(mir.Tied)
	}
	in := s.emit(op, m.control|encodeFunction(m.sharedFunction), defs, operands...)
	in.Imm[0] = uint32(m.descriptor | isa.EncodeLengths(int(m.source0.Size)/dwordsPerRegister, int(dst.Size)/dwordsPerRegister))
	in.Imm[1] = m.extendedDescriptor | isa.EncodeExLength(int(m.source1.Size)/dwordsPerRegister)
	in.ReadStates |= m.readStates
	in.WrittenStates |= m.writtenStates
	if m.control.hasFlag(endOfThread) {
		in.Flags |= mir.Fence
	}
}

// emitRequest emits m and stores the components of its response in reply.
func (s *selector) emitRequest(m *sendMessage, reply []mir.Operand) {
	switch {
	case len(reply) == 0:
		s.emitSend(m, mir.NewUndefOperand())
	case m.control.hasFlag(noMask):
		dst := s.newUniformRegisters(len(reply))
		s.emitSend(m, dst)
		for i := range reply {
			reply[i] = extractDword(dst, i*dwordsPerRegister)
		}
	default:
		dst := s.newLaneValue(len(reply))
		s.emitSend(m, dst)
		s.emitSplit(dst, reply)
	}
}

// emitSIMD8Requests is emitRequest for a message that exists only in SIMD8. For each group of 8 channels, fill
// sets the sources and descriptor of m.
func (s *selector) emitSIMD8Requests(m *sendMessage, reply []mir.Operand, fill func(half int)) {
	if s.simdWidth == dwordsPerRegister {
		fill(0)
		s.emitRequest(m, reply)
		return
	}
	var replies [2]mir.Operand
	guard := m.control.replaceExecSize(0)
	for half := range replies {
		fill(half)
		if len(reply) > 0 {
			replies[half] = s.newRegisters(len(reply))
		}
		m.control = guard | encodeChannels(half*dwordsPerRegister, dwordsPerRegister)
		s.emitSend(m, replies[half])
	}
	for i := range reply {
		reply[i] = s.joinHalves([2]mir.Operand{extractRegister(replies[0], i), extractRegister(replies[1], i)})
	}
}

// joinHalves combines one register for each group of 8 channels into a lane value.
func (s *selector) joinHalves(halves [2]mir.Operand) mir.Operand {
	if s.simdWidth == dwordsPerRegister {
		return s.emitUnary(isa.Mov, s.allLanesControl, isa.UD, halves[0])
	}
	joined := s.newLaneValue(1)
	s.emit(opJoinHalves, s.allLanesControl, 1, joined, halves[0], halves[1])
	return joined
}

func extractRegister(o mir.Operand, i int) mir.Operand {
	o.Offset += uint8(i * dwordsPerRegister)
	o.Size = dwordsPerRegister
	return o
}

// emitCollectHalf is collectParts for one group of 8 channels. With no parts it returns Undef.
func (s *selector) emitCollectHalf(half int, parts []mir.Operand) mir.Operand {
	switch {
	case len(parts) == 0:
		return mir.NewUndefOperand()
	case s.simdWidth == dwordsPerRegister:
		return s.collectParts(parts...)
	case len(parts) == 1 && s.isLaneValue(parts[0]):
		return extractRegister(parts[0], half)
	}
	var operands [1 + maxMessageComponentCount]mir.Operand
	dst := s.newRegisters(len(parts))
	operands[0] = dst.WithFlags(mir.EarlyClobber)
	copy(operands[1:], parts)
	s.emit(opCollectHalf, encodeChannels(half*dwordsPerRegister, dwordsPerRegister), 1, operands[:1+len(parts)]...)
	return dst
}

// copyOverlappingSources copies the parts of second that are also in first, since a send's sources may not overlap.
func (s *selector) copyOverlappingSources(first, second []mir.Operand) []mir.Operand {
	for i, o := range second {
		if s.isLaneValue(o) && slices.ContainsFunc(first, func(other mir.Operand) bool { return other.IsValue() && other.Value == o.Value }) {
			second[i] = s.emitUnary(isa.Mov, s.allLanesControl, isa.UD, o)
		}
	}
	return second
}
