package gen12

import (
	"github.com/shaderbench/shaderbench/compiler/gen12/abi"
	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/gen12"
	"github.com/shaderbench/shaderbench/compiler/mir"
)

func isFloatCombine(c ir.Combine) bool { return c.Op().Has(ir.Float) }

// encodeAtomicOp returns the control bits of an atomic and appends its data.
func (s *selector) encodeAtomicOp(v, operand ir.Value, data []mir.Operand) (isa.MessageControl, []mir.Operand) {
	in := s.irFunc.At(v)
	op := atomicOps[in.Combine()]
	wide := in.Type == ir.B64
	if op == 0 || wide && (in.Op != ir.Atomic || in.Access().Space != ir.Global) {
		s.reportUnsupported("%d-bit atomic %v in this kind of memory", in.Type.Bits(), in.Combine())
		return 0, data
	}
	data = s.appendDwords(data, operand)
	switch step := data[0]; {
	case op == isa.AtomicCompareWrite:
		for i, n := 0, len(data)/2; i < n; i++ {
			data[i], data[n+i] = data[n+i], data[i]
		}
	case wide:
	case op == isa.AtomicAdd && isConstant(step) && step.Bits() == 1:
		op, data = isa.AtomicIncrement, nil
	case op == isa.AtomicAdd && isConstant(step) && step.Bits() == allOnes:
		op, data = isa.AtomicDecrement, nil
	}
	if s.valueStates[v].useCount > 0 {
		return isa.MessageControl(op) | isa.AtomicReturnData, data
	}
	return isa.MessageControl(op), data
}

func (s *selector) selectAtomic(v ir.Value, in *ir.Instr) {
	var storage [4]mir.Operand
	var old [1]mir.Operand
	control, data := s.encodeAtomicOp(v, in.Args[2], storage[:0])
	access, reply, float := in.Access(), old[:convertBoolToInt(control&isa.AtomicReturnData != 0)], convertBoolToInt(isFloatCombine(in.Combine()))
	m := sendMessage{control: s.allLanesControl | s.predicateOnLiveChannels(), writtenStates: addressSpaceStates[access.Space]}
	if in.Type == ir.B64 {
		s.selectAtomic64(v, &m, control, data)
		return
	}
	switch access.Space {
	case ir.Scratch:
		s.reportUnsupported("atomics on private memory")
	case ir.Global:
		low, high := s.emitGlobalAddress(in, access.Offset)
		m.setDataPortTarget([...]isa.DataMessage{isa.A64Atomic, isa.A64FloatAtomic}[float], control, s.resolveAccessSurface(in))
		s.emitSIMD8Requests(&m, reply, func(half int) {
			m.source0, m.source1 = s.interleaveDwords(encodeChannels(half*dwordsPerRegister, dwordsPerRegister), low, high), s.emitCollectHalf(half, data)
		})
	default:
		if s.simdWidth == dwordsPerRegister {
			control |= isa.AtomicSIMD8
		}
		m.setDataPortTarget([...]isa.DataMessage{isa.UntypedAtomic, isa.UntypedFloatAtomic}[float], control, s.resolveAccessSurface(in))
		if m.source0 = s.emitAddressPayload(s.allLanesControl, s.selectOperand(in.Args[0]), access.Offset); len(data) > 0 {
			m.source1 = s.collectParts(s.copyOverlappingSources([]mir.Operand{m.source0}, data)...)
		}
		s.emitRequest(&m, reply)
	}
	s.defineValue(v, old[0])
}

// listAddressWords returns the pushed dwords that a BufferAddress reads.
func (s *selector) listAddressWords(in *ir.Instr) [2]abi.Word {
	d, constant := s.resolveDescriptor(in.Args[0])
	if !constant {
		s.reportUnsupported("64-bit atomics on a buffer of variable index")
	}
	return [...]abi.Word{{Kind: abi.WordBufferAddress, Descriptor: d}, {Kind: abi.WordBufferAddress, Offset: 1, Descriptor: d}}
}

// selectAtomic64 sends 8 channels at a time. The message holds whole qwords, not separate halves.
func (s *selector) selectAtomic64(v ir.Value, m *sendMessage, control isa.MessageControl, data []mir.Operand) {
	if s.err != nil {
		return
	}
	in, guard := s.irFunc.At(v), m.control.replaceExecSize(0)
	low, high := s.emitGlobalAddress(in, in.Access().Offset)
	m.setDataPortTarget(isa.A64Atomic, control|isa.A64AtomicQwords, s.resolveAccessSurface(in))
	var halves [2][2]mir.Operand // by dword, then by half
	for half := range s.simdWidth / dwordsPerRegister {
		c, reply := encodeChannels(half*dwordsPerRegister, dwordsPerRegister), mir.NewUndefOperand()
		m.control, m.source0, m.source1 = guard|c, s.interleaveDwords(c, low, high), s.emitQwordPayload(c, data)
		if control&isa.AtomicReturnData == 0 {
			s.emitSend(m, reply)
			continue
		}
		reply = s.newRegisters(2)
		s.emitSend(m, reply)
		for word := range halves {
			halves[word][half] = s.newRegisters(1)
			s.emit(toMachineOp(isa.Mov), c, 1, halves[word][half], applyRegion(advanceBytes(reply, 4*word), 8, 4, 2))
		}
	}
	if control&isa.AtomicReturnData != 0 {
		s.defineParts(v, s.joinHalves(halves[0]), s.joinHalves(halves[1]))
	}
}

// emitQwordPayload lays out one or two 64-bit operands for 8 channels.
func (s *selector) emitQwordPayload(c execControl, words []mir.Operand) mir.Operand {
	first := s.interleaveDwords(c, words[0], words[1])
	if len(words) == 2 {
		return first
	}
	both := s.newRegisters(4)
	s.mirFunc.Emit(mir.OpCollect, 1, both, first, s.interleaveDwords(c, words[2], words[3]))
	return both
}
