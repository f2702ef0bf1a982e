package gen12

import (
	"math/bits"

	"github.com/shaderbench/shaderbench/compiler/gen12/abi"
	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/gen12"
	"github.com/shaderbench/shaderbench/compiler/mir"
)

// maxAccessWordCount is the maximum number of dwords in one IR load or store.
const maxAccessWordCount = 32

func (s *selector) selectMemoryOp(v ir.Value, in *ir.Instr) {
	switch in.Op {
	case ir.BufferSize:
		s.defineValue(v, s.emitBufferSizeQuery(s.computeExecControl(v), s.resolveSurface(in.Args[0])))
	case ir.BufferAddress:
		words := s.listAddressWords(in)
		s.defineParts(v, s.lookupParameter(words[0]), s.lookupParameter(words[1]))
	case ir.Load:
		s.selectLoad(v, in)
	case ir.Store:
		s.selectStore(in)
	case ir.Atomic:
		s.selectAtomic(v, in)
	}
}

var addressSpaceStates = [ir.NumSpaces]mir.ImplicitState{ir.Buffer: stateMemory, ir.Global: stateMemory, ir.Shared: stateShared, ir.Scratch: stateScratch}

func (s *selector) resolveAccessSurface(in *ir.Instr) surfaceBinding {
	switch in.Access().Space {
	case ir.Buffer:
		return s.resolveSurface(in.Args[1])
	case ir.Push:
		return surfaceBinding{bindingTableIndex: s.internSurface(abi.Surface{Kind: abi.SurfacePushConstants})}
	case ir.Constant:
		return surfaceBinding{bindingTableIndex: s.internSurface(abi.Surface{Kind: abi.SurfaceConstantData})}
	case ir.Shared:
		return surfaceBinding{bindingTableIndex: isa.SurfaceShared}
	}
	return surfaceBinding{bindingTableIndex: isa.SurfaceStateless}
}

func convertBoolToInt(b bool) int {
	if b {
		return 1
	}
	return 0
}

// needsScatteredMessage reports whether an access needs a separate byte-scattered message for each element.
func needsScatteredMessage(in *ir.Instr, t ir.Type) bool {
	return t.Bytes() < 4 || in.Access().Alignment() < 4 || in.Access().Space == ir.Scratch
}

// buildAccessMessage returns the message that transfers elements of type t, starting at offset within the access.
// mask selects among four dwords. data is nil for a load.
func (s *selector) buildAccessMessage(in *ir.Instr, c execControl, t ir.Type, offset uint32, mask uint8, data []mir.Operand) sendMessage {
	access := in.Access()
	global, single, wide := access.Space == ir.Global, needsScatteredMessage(in, t), c.execSize() > dwordsPerRegister
	control := isa.EncodeComponentControl(mask) | [...]isa.MessageControl{isa.UntypedSIMD8, isa.UntypedSIMD16}[convertBoolToInt(wide)]
	if single {
		control = isa.EncodeByteControl(int(min(t.Bytes(), 4)))
		if wide {
			control |= [...]isa.MessageControl{isa.ByteSIMD16, isa.A64ByteSIMD16}[convertBoolToInt(global)]
		}
	}
	m := sendMessage{control: c}
	m.setDataPortTarget(dataPortMessages[convertBoolToInt(global)][convertBoolToInt(single)][convertBoolToInt(data != nil)], control, s.resolveAccessSurface(in))
	if data != nil {
		m.writtenStates = addressSpaceStates[access.Space]
	} else if !s.isReadOnly(in) {
		m.readStates = addressSpaceStates[access.Space]
	}
	offset += access.Offset
	switch access.Space {
	case ir.Scratch:
		var parts [2]mir.Operand
		parts[0] = s.emitScratchAddress(in, offset)
		m.descriptor |= isa.HeaderPresent
		m.source0, m.source1 = s.scratchHeader, s.collectParts(append(parts[:1], data...)...)
		return m
	case ir.Global:
		low, high := s.emitGlobalAddress(in, offset)
		m.source0 = s.interleaveDwords(c, low, high)
	default:
		m.source0 = s.selectAddressPayload(c, in.Args[0], offset)
	}
	if data != nil {
		m.source1 = s.collectParts(s.copyOverlappingSources([]mir.Operand{m.source0}, data)...)
		m.control |= s.predicateOnLiveChannels()
	}
	return m
}

// toDwordMask turns a mask of components into one of dwords.
func toDwordMask(components uint16, t ir.Type) (mask uint32) {
	if t != ir.B64 {
		return uint32(components)
	}
	for i := range 16 {
		mask |= uint32(components>>i&1) * 3 << (2 * i)
	}
	return mask
}

func (s *selector) selectLoad(v ir.Value, in *ir.Instr) {
	var storage [maxAccessWordCount]mir.Operand
	words := storage[:in.Components()*countDwords(in.Type)]
	c, readMask := s.computeExecControl(v), toDwordMask(s.computeReadMask(v), in.Type)
	switch {
	case readMask == 0 || s.trySelectConstantLoad(v, in, words):
	case c.hasFlag(noMask) && s.trySelectBlockLoad(in, readMask, words):
	default:
		s.emitPerLaneLoad(in, c, readMask, words)
	}
	s.defineDwords(v, words)
}

// trySelectBlockLoad reads consecutive dwords into one scalar each, and reports whether a block message could.
func (s *selector) trySelectBlockLoad(in *ir.Instr, readMask uint32, words []mir.Operand) bool {
	access, first := in.Access(), bits.TrailingZeros32(readMask)
	kind, reads := isa.ConstantUnalignedBlockRead, mir.ImplicitState(0)
	if !s.isReadOnly(in) {
		kind, reads = isa.UnalignedBlockRead, addressSpaceStates[access.Space]
	}
	var header mir.Operand
	switch {
	case needsScatteredMessage(in, in.Type) || reads != 0 && (readMask == 1<<first || in.Is(ir.Coherent)):
		return false
	case access.Space != ir.Shared:
		header = s.selectAddressPayload(scalarExec, in.Args[0], access.Offset+uint32(4*first))
	case access.Alignment() < owordBytes:
		return false
	default:
		kind, first = isa.BlockRead, 0
		if base := s.selectOperand(in.Args[0]); isConstant(base) {
			header = s.emitAddressPayload(scalarExec, newImmediate(isa.UD, (base.Bits()+access.Offset)/owordBytes), 0)
		} else {
			if access.Offset != 0 {
				base = s.emitBinary(isa.Add, scalarExec, isa.UD, base, newImmediate(isa.UD, access.Offset))
			}
			header = s.emitBinary(isa.Shr, scalarExec.replaceExecSize(dwordsPerRegister), isa.UD, base, newImmediate(isa.UD, 4))
		}
	}
	block := s.emitBlockRead(kind, s.resolveAccessSurface(in), header, uint32(4*(bits.Len32(readMask)-first)), reads)
	for i := first; i < bits.Len32(readMask); i++ {
		words[i] = extractDword(block, i-first)
	}
	return true
}

func (s *selector) emitPerLaneLoad(in *ir.Instr, c execControl, readMask uint32, words []mir.Operand) {
	for readMask != 0 {
		first, mask := bits.TrailingZeros32(readMask), uint32(1)
		if !needsScatteredMessage(in, in.Type) {
			if readMask < 16 {
				first = 0 // the message can skip components, which saves an addition
			}
			mask = readMask >> first & 15
		}
		readMask &^= mask << first
		var reply [4]mir.Operand
		m := s.buildAccessMessage(in, c, in.Type, uint32(first)*min(in.Type.Bytes(), 4), uint8(mask), nil)
		s.emitRequest(&m, reply[:bits.OnesCount32(mask)])
		scatterByMask(words[first:], reply[:], mask)
	}
}

// scatterByMask puts consecutive parts at the positions in a mask.
func scatterByMask(to, parts []mir.Operand, mask uint32) {
	for i := 0; mask != 0; i, mask = i+1, mask&(mask-1) {
		to[bits.TrailingZeros32(mask)] = parts[i]
	}
}

// appendDwords appends the dwords of a scalar or a Vector.
func (s *selector) appendDwords(words []mir.Operand, v ir.Value) []mir.Operand {
	for i := 0; v != ir.None && s.irFunc.Component(v, i) != ir.None; i++ {
		component := s.irFunc.Component(v, i)
		for word := range countDwords(s.irFunc.At(component).Type) {
			words = append(words, s.shareCopiedConstant(component, s.selectDwordOrZero(component, word)))
		}
	}
	return words
}

func (s *selector) selectStore(in *ir.Instr) {
	var storage [maxAccessWordCount]mir.Operand
	words, t := s.appendDwords(storage[:0], in.Args[2]), s.irFunc.At(s.irFunc.Component(in.Args[2], 0)).Type
	step := 4
	if needsScatteredMessage(in, t) {
		step = 1
	}
	for first := 0; first < len(words); first += step {
		data := words[first:min(first+step, len(words))]
		m := s.buildAccessMessage(in, s.allLanesControl, t, uint32(first)*min(t.Bytes(), 4), 1<<len(data)-1, data)
		s.emitRequest(&m, nil)
	}
}

var atomicOps = [...]isa.AtomicOp{
	ir.CombineAdd: isa.AtomicAdd, ir.CombineUMin: isa.AtomicUMin, ir.CombineUMax: isa.AtomicUMax,
	ir.CombineSMin: isa.AtomicSMin, ir.CombineSMax: isa.AtomicSMax, ir.CombineAnd: isa.AtomicAnd,
	ir.CombineOr: isa.AtomicOr, ir.CombineXor: isa.AtomicXor, ir.CombineFMin: isa.AtomicFMin,
	ir.CombineFMax: isa.AtomicFMax, ir.Exchange: isa.AtomicMove, ir.CompareExchange: isa.AtomicCompareWrite,
}

func (s *selector) selectBarrier(kinds ir.BarrierFlags) {
	if s.launch.SharedBytes == 0 {
		kinds &^= ir.BarrierShared
	}
	if s.isSingleThreadWorkgroup() {
		// One thread's accesses to shared memory stay in order.
		kinds &^= ir.BarrierWorkgroup | ir.BarrierShared
	}
	s.emit(opBarrier, scalarExec, 0).Imm[0] = uint32(kinds)
}

// emitSizeQuery stores the first sizes of one level of a surface in sizes.
func (s *selector) emitSizeQuery(c execControl, of surfaceBinding, level mir.Operand, sizes []mir.Operand) {
	m := sendMessage{sharedFunction: isa.UnitSampler, control: c, bindlessHandle: of.bindlessHandle, source0: s.emitAddressPayload(c, level, 0)}
	m.descriptor = isa.QuerySize.EncodeDescriptor(max(c.execSize(), dwordsPerRegister), of.bindingTableIndex, 0)
	s.emitRequest(&m, sizes)
}

func (s *selector) emitBufferSizeQuery(c execControl, of surfaceBinding) mir.Operand {
	var size [1]mir.Operand
	s.emitSizeQuery(c, of, newImmediate(isa.UD, 0), size[:])
	encodedSize := retypeOperand(size[0], isa.UD)
	padding := s.emitBinary(isa.And, c, isa.UD, encodedSize, newImmediate(isa.UD, abi.PaddingBits))
	return s.emitTernary(isa.Mad, c, isa.D, retypeOperand(encodedSize, isa.D), retypeOperand(padding, isa.D), newImmediate(isa.W, 1<<16-2))
}
