package gen12

import (
	"fmt"
	"math/bits"

	"github.com/shaderbench/shaderbench/bench/sim"
	isa "github.com/shaderbench/shaderbench/compiler/isa/gen12"
)

// dataAccess describes a message to a data port.
type dataAccess struct {
	// hasPerChannelData is set if the body has a dword for each channel, unlike a block message.
	hasPerChannelData bool
	// isA64 is set if addresses have 64 bits, and isTyped if they are image coordinates.
	isA64, isTyped bool
	isWrite        bool
	// componentMask selects the elements that each channel accesses. sizeBytes is the size of an element or of a block.
	componentMask uint8
	sizeBytes     int
	// addressRegisterCount is the number of body registers that precede the data.
	addressRegisterCount int
	// offsetShift scales a block's offset to bytes, and alignmentMask holds the ignored address bits.
	offsetShift, alignmentMask uint32
	// isScratchBlock is set for a scratch block message, whose offset is in its descriptor.
	isScratchBlock bool
	fixedOffset    int
	atomicOp       atomicFunc
}

// decodeDataPort returns the violated restriction, if any. It leaves the handler nil for an unsupported message.
func (m *message) decodeDataPort(in *instruction) (violation string) {
	kind, control := m.descriptor.DecodeDataMessage(in.Function), m.descriptor.Control()
	wide := func(is bool) { m.registersPerRow = 1 + int(boolToBit(is)) }
	m.hasPerChannelData, m.componentMask, m.sizeBytes, m.alignmentMask, m.handler = true, 1, 4, 3, (*Executor).executeScatteredAccess
	if in.Function == isa.UnitData0 && m.descriptor&isa.ScratchBlock != 0 {
		offset, size := m.descriptor.DecodeScratchRange()
		m.sizeBytes, m.fixedOffset, m.isWrite = size*isa.RegisterBytes, offset*isa.RegisterBytes, m.descriptor&isa.ScratchBlockWrite != 0
		m.isScratchBlock = true
		return m.checkBlockMessage()
	}
	switch kind {
	case isa.UntypedRead, isa.UntypedWrite, isa.A64UntypedRead, isa.A64UntypedWrite:
		wide(control&(3<<4) == isa.UntypedSIMD16)
		m.componentMask = control.ComponentMask()
	case isa.ByteRead, isa.ByteWrite:
		wide(control&isa.ByteSIMD16 != 0)
		m.sizeBytes, m.alignmentMask = min(control.BytesPerChannel(), 4), 0
	case isa.A64ByteRead, isa.A64ByteWrite:
		wide(control&isa.A64ByteSIMD16 != 0)
		m.sizeBytes, m.alignmentMask = min(control.BytesPerChannel(), 4), 0
	case isa.DwordRead, isa.DwordWrite, isa.ConstantDwordRead:
		wide(control&isa.ByteSIMD16 != 0)
		m.offsetShift = 2
	case isa.TypedRead, isa.TypedWrite:
		m.isTyped, m.componentMask, m.handler = true, control.ComponentMask(), (*Executor).executeTypedAccess
	case isa.UntypedAtomic, isa.UntypedFloatAtomic, isa.A64Atomic, isa.A64FloatAtomic, isa.TypedAtomic:
		return m.decodeAtomic(kind, control)
	case isa.BlockRead, isa.BlockWrite, isa.ConstantBlockRead, isa.UnalignedBlockRead, isa.ConstantUnalignedBlockRead, isa.A64BlockRead, isa.A64BlockWrite:
		return m.decodeBlock(kind, control)
	case isa.Fence:
		m.hasPerChannelData, m.handler = false, (*Executor).executeFence
		return ""
	default:
		m.handler = nil
		return ""
	}
	switch kind {
	case isa.UntypedWrite, isa.A64UntypedWrite, isa.ByteWrite, isa.A64ByteWrite, isa.DwordWrite, isa.TypedWrite:
		m.isWrite = true
	}
	m.isA64 = kind >= isa.A64ByteRead
	data := bits.OnesCount8(m.componentMask) * m.registersPerRow
	if m.isWrite {
		return m.checkLengths(data, 0)
	}
	return m.checkLengths(0, data)
}

func (m *message) checkLengths(data, responseLength int) (violation string) {
	m.addressRegisterCount = m.registersPerRow << boolToBit(m.isA64)
	if m.isTyped {
		m.addressRegisterCount = min(max(len(m.payloadRegisters)-data, 1), 4)
	}
	if m.componentMask == 0 {
		return "the component mask is empty"
	}
	return m.compareLengths(m.addressRegisterCount+data, responseLength)
}

// compareLengths describes a mismatch between the descriptor's lengths and the expected ones, in registers.
func (m *message) compareLengths(bodyLength, responseLength int) (violation string) {
	switch {
	case len(m.payloadRegisters) != bodyLength:
		return fmt.Sprintf("message body length is %d, expected %d", len(m.payloadRegisters), bodyLength)
	case m.descriptor.ResponseLength() != responseLength:
		return fmt.Sprintf("response length is %d, expected %d", m.descriptor.ResponseLength(), responseLength)
	}
	return ""
}

func (m *message) decodeAtomic(kind isa.DataMessage, control isa.MessageControl) (violation string) {
	m.isTyped, m.isA64 = kind == isa.TypedAtomic, kind == isa.A64Atomic || kind == isa.A64FloatAtomic
	if !m.isTyped && !m.isA64 && control&isa.AtomicSIMD8 == 0 {
		m.registersPerRow = 2
	}
	if kind == isa.A64Atomic && control&isa.A64AtomicQwords != 0 {
		m.sizeBytes, m.alignmentMask = 8, 7
	}
	operation := integerAtomics[control.AtomicOp()]
	if kind == isa.UntypedFloatAtomic || kind == isa.A64FloatAtomic {
		operation = floatAtomics[control.AtomicOp()]
	}
	if operation.apply == nil {
		m.handler = nil
		return ""
	}
	m.atomicOp, m.handler, m.isWrite = operation.apply, (*Executor).executeAtomic, true
	value := m.registersPerRow * m.sizeBytes / 4
	return m.checkLengths(operation.operandCount*value, value*int(boolToBit(control&isa.AtomicReturnData != 0)))
}

func (m *message) decodeBlock(kind isa.DataMessage, control isa.MessageControl) (violation string) {
	m.sizeBytes = control.BlockBytes()
	m.isA64, m.isWrite = kind == isa.A64BlockRead || kind == isa.A64BlockWrite, kind == isa.BlockWrite || kind == isa.A64BlockWrite
	switch {
	case kind == isa.BlockRead || kind == isa.BlockWrite || kind == isa.ConstantBlockRead:
		m.offsetShift = 4
	case m.isA64 && control&isa.A64Unaligned == 0:
		m.alignmentMask = 15
	}
	if control&7 == 1 {
		m.handler = nil // 16 bytes in the high half of a register
		return ""
	}
	return m.checkBlockMessage()
}

func (m *message) checkBlockMessage() (violation string) {
	m.hasPerChannelData, m.handler = false, (*Executor).executeBlockAccess
	registers := (m.sizeBytes + isa.RegisterBytes - 1) / isa.RegisterBytes
	data := registers * int(boolToBit(m.isWrite))
	switch {
	case m.sizeBytes > 128:
		return fmt.Sprintf("block size %d exceeds the limit of 128 bytes", m.sizeBytes)
	case m.headerRegister < 0:
		return "a block message needs a header"
	}
	return m.compareLengths(data, registers-data)
}

// addressSpace is the memory that a message reaches through 32-bit offsets.
type addressSpace struct {
	data []byte
	// address is the device address of data, or 0 for data that the driver supplies.
	address             uint64
	isScratch, isShared bool
}

func (e *Executor) resolveAddressSpace(s *addressSpace, t *thread, in *instruction) *sim.Fault {
	m := in.message
	switch index := m.descriptor.BindingTableIndex(); {
	case index == isa.SurfaceStateless || index == isa.SurfaceCoherent || m.isScratchBlock:
		if m.headerRegister < 0 {
			return in.faultf(sim.InvalidAccess, "a message to scratch memory needs a header")
		}
		base, fault := t.readHeaderWord(in, scratchBaseWord)
		if fault == nil && base&^0x3ff != scratchBase {
			fault = in.faultf(sim.InvalidAccess, "the header's scratch base %#x is not the thread's base %#x", base&^0x3ff, scratchBase)
		}
		s.data, s.address, s.isScratch = t.scratch.acquireBuffer(int(e.launch.ScratchBytes)), t.trace.ComputeScratchAddress(), true
		return fault
	case index == isa.SurfaceShared:
		s.data, s.isShared = e.sharedMemory, true
		return nil
	}
	d, fault := e.lookupSurface(in)
	if fault != nil {
		return fault
	}
	s.data, s.address = d.Buffer.Data, d.Buffer.Address
	return nil
}

// scratchMemory is a thread's private memory. It is zero-initialized, but a block read of an unwritten dword gives poison.
type scratchMemory struct {
	data      []byte
	isWritten []bool // for each dword
	isDirty   bool
}

func (s *scratchMemory) acquireBuffer(size int) []byte {
	if s.data == nil {
		s.data, s.isWritten = make([]byte, size), make([]bool, (size+3)/4)
	}
	s.isDirty = true
	return s.data
}

func (s *scratchMemory) reset() {
	if s.isDirty {
		clear(s.data)
		clear(s.isWritten)
		s.isDirty = false
	}
}

// executeFence has nothing to order, as every access takes effect at once.
func (e *Executor) executeFence(t *thread, in *instruction, _ uint32) *sim.Fault {
	if in.message.descriptor.ResponseLength() > 0 {
		clear(t.prepareResponseRow(in, 0, 0xff, 0)[:wordsPerRegister])
	}
	if in.message.descriptor.BindingTableIndex() == isa.SurfaceShared {
		t.trace.UseSharedMemory(e.issueOperation(t, in), 1)
	} else {
		t.trace.RecordFence(e.issueOperation(t, in))
	}
	return nil
}
