package gen12

import (
	"math/bits"
	"slices"

	"github.com/shaderbench/shaderbench/compiler/gen12/abi"
	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/gen12"
	"github.com/shaderbench/shaderbench/compiler/mir"
)

// Limits on a thread's payload.
const (
	maxPushConstantBytes    = 256
	maxPushRangeCount       = 4
	maxPushRegisterCount    = 40
	maxPayloadRegisterCount = 108
	maxPushedBufferCount    = 16
)

// threadPayload holds the layout of a thread's payload, and the values that its registers define.
type threadPayload struct {
	attributeComponentMasks [abi.SystemValues + 1]uint8 // the components read, by location
	varyingSlotMask         uint64                      // the slots read
	perVertexSlotMask       uint64                      // those of them that are read at other vertices than the first
	parameters              []abi.Word
	pushRanges              []pushRange
	constantWindows         []constantWindow

	layout             abi.Payload
	registers          [isa.RegisterCount]mir.Operand
	laneIndices        mir.Operand
	localIndex         mir.Operand
	scratchHeader      mir.Operand
	scratchLaneOffsets mir.Operand
}

// pushRange is the part of the push constants or of a uniform buffer that arrives in registers.
type pushRange struct {
	surface  abi.Surface
	readMask uint64 // a bit for each 32 bytes that are read at a constant offset
	// All three count registers: the range's start in the buffer, its length, and its start in the pushed data.
	firstRegister, registerCount, pushOffset int
}

func (p *threadPayload) resetPayload() {
	*p = threadPayload{parameters: p.parameters[:0], pushRanges: p.pushRanges[:0], constantWindows: p.constantWindows[:0]}
}

func (s *selector) recordInput(v ir.Value, in *ir.Instr, inLoop bool) {
	switch in.Op {
	case ir.System:
		s.recordSystemValue(in)
	case ir.Extract:
		if tuple := s.irFunc.At(in.Args[0]); tuple.Op == ir.Attribute {
			s.attributeComponentMasks[tuple.Slot()] |= 1 << in.Imm
		}
	case ir.Barycentric:
		if in.Interpolation() == ir.Linear {
			s.launch.Linear = true
		} else {
			s.launch.Perspective = true
		}
	case ir.Interpolate, ir.FlatInput:
		s.varyingSlotMask |= 1 << in.Slot()
		s.perVertexSlotMask |= uint64(min(in.Vertex(), 1)) << in.Slot()
	case ir.BufferAddress:
		for _, w := range s.listAddressWords(in) {
			s.requireParameter(w)
		}
	case ir.Descriptor:
		s.bindDescriptor(v)
	case ir.Load:
		s.recordConstantLoad(v, in, inLoop)
	}
}

var vertexSystemValueMasks = [...]uint8{
	ir.VertexIndex: 1<<abi.VertexID | 1<<abi.BaseVertex, ir.InstanceIndex: 1<<abi.InstanceID | 1<<abi.BaseInstance,
	ir.BaseVertex: 1 << abi.BaseVertex, ir.BaseInstance: 1 << abi.BaseInstance, ir.DrawIndex: 1 << abi.DrawIndex,
}

func (s *selector) recordSystemValue(in *ir.Instr) {
	switch b := in.Builtin(); b {
	case ir.LocalID, ir.LocalIndex, ir.SubgroupID:
		if !s.isSingleThreadWorkgroup() {
			s.requireParameter(abi.Word{Kind: abi.WordSubgroupID})
		}
	case ir.GroupCount:
		s.requireParameter(abi.Word{Kind: abi.WordGroupCount, Offset: uint32(in.Component())})
	case ir.FragCoord:
		s.launch.SourceDepth = s.launch.SourceDepth || in.Component() == 2
		s.launch.SourceW = s.launch.SourceW || in.Component() == 3
	case ir.VertexIndex, ir.InstanceIndex, ir.BaseVertex, ir.BaseInstance, ir.DrawIndex:
		s.attributeComponentMasks[abi.SystemValues] |= vertexSystemValueMasks[b]
	}
}

func (s *selector) isSingleThreadWorkgroup() bool {
	return s.irFunc.Interface.Invocations() <= uint32(s.irFunc.Width)
}

func (s *selector) requireParameter(w abi.Word) {
	if len(s.parameters) > maxPushRegisterCount*dwordsPerRegister {
		s.reportUnsupported("more than %d descriptor bindings outside the binding table", maxPushRegisterCount*dwordsPerRegister)
	} else if !slices.Contains(s.parameters, w) {
		s.parameters = append(s.parameters, w)
	}
}

// lookupParameter returns a word that was passed to requireParameter. Parameters come first in the pushed data.
func (s *selector) lookupParameter(w abi.Word) mir.Operand {
	return s.lookupPushedDword(max(0, slices.Index(s.parameters, w)))
}

func (s *selector) lookupPushedDword(i int) mir.Operand {
	return extractDword(s.registers[s.layout.PushRegister+i/dwordsPerRegister], i%dwordsPerRegister)
}

// recordPushCandidate records a read at a constant offset, and reports whether the hardware could push it.
func (s *selector) recordPushCandidate(surface abi.Surface, offset uint32) bool {
	limit := uint32(64 * isa.RegisterBytes)
	if surface.Kind == abi.SurfacePushConstants {
		limit = maxPushConstantBytes
	}
	i := slices.IndexFunc(s.pushRanges, func(r pushRange) bool { return r.surface == surface })
	if offset >= limit || i < 0 && len(s.pushRanges) == maxPushedBufferCount {
		return false
	}
	if i < 0 {
		i, s.pushRanges = len(s.pushRanges), append(s.pushRanges, pushRange{surface: surface})
	}
	s.pushRanges[i].readMask |= 1 << (offset / isa.RegisterBytes)
	return true
}

// selectPushRanges chooses the ranges to push. The driver's parameters and the push constants share the first.
func (s *selector) selectPushRanges(maxRegisters int) {
	const maxGap = 4
	l := s.launch
	l.Push = append(l.Push, s.parameters...)
	l.Push = append(l.Push, make([]abi.Word, -len(l.Push)&(dwordsPerRegister-1))...)
	candidates, ranges := len(s.pushRanges), 1
	for i := range candidates {
		surface, read := s.pushRanges[i].surface, s.pushRanges[i].readMask
		kind, gap := abi.WordBuffer, maxGap
		if surface.Kind == abi.SurfacePushConstants {
			kind, gap = abi.WordPushConstant, 64
		}
		for read != 0 && (ranges < maxPushRangeCount || kind == abi.WordPushConstant) && len(l.Push)/dwordsPerRegister < maxRegisters {
			r := pushRange{surface: surface, firstRegister: bits.TrailingZeros64(read), pushOffset: len(l.Push) / dwordsPerRegister}
			for next := r.firstRegister; read != 0 && next <= r.firstRegister+r.registerCount+gap && r.pushOffset+next-r.firstRegister < maxRegisters; next = bits.TrailingZeros64(read) {
				r.registerCount, read = next-r.firstRegister+1, read&(read-1)
			}
			for word := r.firstRegister * dwordsPerRegister; word < (r.firstRegister+r.registerCount)*dwordsPerRegister; word++ {
				l.Push = append(l.Push, abi.Word{Kind: kind, Offset: uint32(4 * word), Descriptor: surface.Descriptor})
			}
			if s.pushRanges = append(s.pushRanges, r); kind == abi.WordBuffer {
				ranges++
			}
		}
	}
	s.pushRanges = append(s.pushRanges[:0], s.pushRanges[candidates:]...)
}

// findPushedDword returns the pushed dword that holds a byte of a surface.
func (s *selector) findPushedDword(surface abi.Surface, offset uint32) (mir.Operand, bool) {
	for i := range s.pushRanges {
		r := &s.pushRanges[i]
		if word := int(offset/4) - r.firstRegister*dwordsPerRegister; word >= 0 && word < r.registerCount*dwordsPerRegister && r.surface == surface {
			return s.lookupPushedDword(r.pushOffset*dwordsPerRegister + word), true
		}
	}
	return mir.NewUndefOperand(), false
}

// layOutPayload chooses the content of the payload, and with it the registers that can be allocated.
func (s *selector) layOutPayload() {
	l := s.launch
	for location, mask := range s.attributeComponentMasks {
		for ; mask != 0; mask &= mask - 1 {
			l.Attributes = append(l.Attributes, abi.Attribute{Location: uint8(location), Component: uint8(bits.TrailingZeros8(mask))})
		}
	}
	for slots := s.varyingSlotMask; slots != 0; slots &= slots - 1 {
		slot := ir.Slot(bits.TrailingZeros64(slots))
		if l.Inputs = append(l.Inputs, slot); s.perVertexSlotMask>>slot&1 != 0 {
			l.Inputs = append(l.Inputs, slot, slot)
		}
	}
	pushLimit := maxPushRegisterCount
	if l.Width > maxExecSize {
		pushLimit = maxSIMD32PushRegisterCount
	}
	s.selectPushRanges(min(pushLimit, maxPayloadRegisterCount-l.Payload().End))
	if s.layout = l.Payload(); s.layout.End > maxPayloadRegisterCount {
		s.reportUnsupported("more than %d registers of inputs", maxPayloadRegisterCount)
	}
	s.registerLayout = newRegisterLayout(l)
}

// emitPrologue defines the registers of the payload.
func (s *selector) emitPrologue() {
	l := s.launch
	for r := 1; r < s.baseRegister; r++ {
		s.registers[r] = newFixedRegister(r)
	}
	if s.isSIMD32() {
		s.copyPayloadChannels()
	}
	for r := s.baseRegister; r < s.layout.End; {
		class := newRegisterClass(1)
		if r < s.layout.PushRegister || r >= s.layout.InputRegister && l.Stage == ir.Vertex {
			class = mir.Class{File: generalFile, Size: uint8(s.simdWidth)}
		}
		v := s.mirFunc.AddInput(class, s.toAllocatorUnit(r))
		s.registers[r] = mir.NewSubRegisterOperand(v, 0, int(class.Size)).WithMods(dwordPerLaneRegion | uint16(isa.UD))
		r += int(class.Size) / dwordsPerRegister
	}
	if s.needsDiscardFlag() {
		s.initDiscardFlag()
	}
	s.emitLaneSetup()
	s.loadSharedWindows()
}

// emitLaneSetup computes the values derived from the lane index. Dead code elimination removes the unused ones.
func (s *selector) emitLaneSetup() {
	s.laneIndices = applyRegion(retypeOperand(s.newRegisters(1), isa.UW), 8, 8, 1)
	s.emit(opLaneIndices, s.allLanesControl|noMask, 1, s.laneIndices)
	if id := (abi.Word{Kind: abi.WordSubgroupID}); slices.Contains(s.parameters, id) {
		s.localIndex = s.emitTernary(isa.Mad, s.allLanesControl, isa.UD, s.laneIndices, s.lookupParameter(id), newImmediate(isa.UW, uint32(s.irFunc.Width)))
	} else if s.launch.Stage == ir.Compute {
		s.localIndex = s.emitUnary(isa.Mov, s.allLanesControl, isa.UD, s.laneIndices)
	}
	if s.irFunc.ScratchBytes != 0 {
		s.scratchHeader = s.emitMessageHeader(0)
		offsets := s.emitBinary(isa.Shl, s.allLanesControl, isa.UD, s.laneIndices, newImmediate(isa.UD, 2))
		s.scratchLaneOffsets = s.newLaneValue(1)
		s.emit(opScratchBase, s.allLanesControl, 1, s.scratchLaneOffsets, offsets)
	}
}

// emitMessageHeader returns a copy of the thread's header with another dword 2.
func (s *selector) emitMessageHeader(dword2 uint32) mir.Operand {
	header := s.emitUnary(isa.Mov, scalarExec.replaceExecSize(dwordsPerRegister), isa.UD, newFixedRegister(0))
	s.emitPartialWrite(isa.Mov, scalarExec, extractDword(header, 2), newImmediate(isa.UD, dword2), mir.NewUndefOperand())
	return header
}
