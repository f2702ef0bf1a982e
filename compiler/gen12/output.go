package gen12

import (
	"slices"

	"github.com/shaderbench/shaderbench/compiler/gen12/abi"
	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/gen12"
	"github.com/shaderbench/shaderbench/compiler/mir"
)

const maxRenderTargetCount = 8

// ComputeMaxWidth returns the largest SIMD width for shader. No SIMD16 render target write carries stencil, and no
// SIMD32 one a second color.
func ComputeMaxWidth(shader *ir.Interface) int {
	hasOutput := func(slot ir.Slot) bool {
		return slices.ContainsFunc(shader.Outputs, func(o ir.Varying) bool { return o.Slot == slot })
	}
	inputSlotCount := 0
	for _, input := range shader.Inputs {
		inputSlotCount += 1 + 2*convertBoolToInt(input.Interpolation == ir.PerVertex)
	}
	switch {
	case hasOutput(ir.SlotStencil):
		return dwordsPerRegister
	case hasOutput(ir.SlotSecondColor) || inputSlotCount > maxSIMD32InputSlotCount:
		return maxExecSize
	}
	return 2 * maxExecSize
}

func (s *selector) emitEpilogue() {
	switch s.launch.Stage {
	case ir.Vertex:
		s.emitVertexOutputs()
	case ir.Fragment:
		s.emitFragmentOutputs()
	default:
		s.emitSend(&sendMessage{sharedFunction: isa.UnitSpawner, control: scalarExec.replaceExecSize(dwordsPerRegister) | endOfThread, source0: newFixedRegister(0)}, mir.NewUndefOperand())
	}
}

func (s *selector) selectOutputComponent(slot ir.Slot, i int) mir.Operand {
	if s.outputValues[slot] == ir.None {
		return mir.NewUndefOperand()
	}
	v := s.irFunc.Component(s.outputValues[slot], i)
	return s.shareCopiedConstant(v, s.selectDword(v, 0))
}

// appendOutput appends a slot's components to parts and records it in the launch.
func (s *selector) appendOutput(parts []mir.Operand, slot ir.Slot) []mir.Operand {
	components := [4]mir.Operand{}
	if slot == abi.SlotHeader {
		components[abi.HeaderLayer] = s.selectOutputComponent(ir.SlotLayer, 0)
		components[abi.HeaderViewport] = s.selectOutputComponent(ir.SlotViewport, 0)
		components[abi.HeaderPointSize] = s.selectOutputComponent(ir.SlotPointSize, 0)
	} else {
		for i := range components {
			components[i] = s.selectOutputComponent(slot, i)
		}
	}
	described := abi.Output{Slot: slot}
	for i, o := range components {
		if o.Kind != mir.KindUndef {
			described.Mask |= 1 << i
		}
	}
	s.launch.Outputs = append(s.launch.Outputs, described)
	return append(parts, components[:]...)
}

// constrainToEOTRegisters confines a new value to the registers from which the last message may come.
func (s *selector) constrainToEOTRegisters(o mir.Operand) mir.Operand {
	s.mirFunc.Values[o.Value].MinRegister = s.toAllocatorUnit(firstEOTRegister - s.mirrorDistance)
	return o
}

func (s *selector) emitVertexOutputs() {
	const slotsPerWrite = 2
	var buffer [ir.NumSlots]ir.Slot
	slots := append(buffer[:0], abi.SlotHeader, ir.SlotPosition)
	if s.outputValues[ir.SlotClip0]|s.outputValues[ir.SlotClip1] != ir.None {
		slots = append(slots, ir.SlotClip0, ir.SlotClip1)
	}
	for slot := range ir.Slot(ir.MaxLocations) {
		if s.outputValues[slot] != ir.None {
			slots = append(slots, slot)
		}
	}
	next := 0
	if s.outputValues[ir.SlotLayer]|s.outputValues[ir.SlotViewport]|s.outputValues[ir.SlotPointSize] == ir.None {
		s.launch.Outputs, next = append(s.launch.Outputs, abi.Output{Slot: abi.SlotHeader}), 1
	}
	for ; next < len(slots); next += slotsPerWrite {
		var storage [4 * slotsPerWrite]mir.Operand
		parts := storage[:0]
		for _, slot := range slots[next:min(next+slotsPerWrite, len(slots))] {
			parts = s.appendOutput(parts, slot)
		}
		m := sendMessage{
			sharedFunction: isa.UnitURB, control: s.allLanesControl, writtenStates: stateOutput, source0: newFixedRegister(1), source1: s.emitCollect(parts),
			descriptor: isa.HeaderPresent | isa.URBWrite | isa.Descriptor(next)<<isa.URBOffsetShift,
		}
		if next+slotsPerWrite >= len(slots) {
			m.control |= endOfThread
			s.constrainToEOTRegisters(m.source1)
		}
		s.emitSend(&m, mir.NewUndefOperand())
	}
}

func (s *selector) emitFragmentOutputs() {
	l := s.launch
	l.Depth, l.SampleMask = s.outputValues[ir.SlotDepth] != ir.None, s.outputValues[ir.SlotSampleMask] != ir.None
	if l.Stencil = s.outputValues[ir.SlotStencil] != ir.None; l.Stencil && (s.simdWidth > dwordsPerRegister || l.SampleMask) {
		s.reportUnsupported("stencil export with a sample mask")
	}
	last := ir.Slot(maxRenderTargetCount - 1)
	for last > 0 && s.outputValues[last] == ir.None {
		last--
	}
	var storage [maxRenderTargetCount + 1]sendMessage
	writes := storage[:0]
	for target := range last + 1 {
		if s.outputValues[target] != ir.None || target == last {
			writes = s.appendRenderTargetWrites(writes, target, target == last)
		}
	}
	final := &writes[len(writes)-1]
	final.control |= endOfThread
	if s.constrainToEOTRegisters(final.source0); final.source1.IsValue() {
		s.constrainToEOTRegisters(final.source1)
	}
	if s.discardState.hasHalt {
		s.emit(opHaltTarget, s.allLanesControl, 0)
	}
	for i := range writes {
		s.emitSend(&writes[i], mir.NewUndefOperand())
	}
}

// appendRenderTargetWrites appends the messages for one render target: two if it takes two colors in SIMD16.
func (s *selector) appendRenderTargetWrites(writes []sendMessage, target ir.Slot, last bool) []sendMessage {
	var storage [maxMessageComponentCount]mir.Operand
	parts, kind, width := s.appendOutput(storage[:0], target), isa.RenderWriteSIMD16, s.simdWidth
	switch {
	case s.outputValues[ir.SlotSecondColor] != ir.None && target == 0:
		kind, width = isa.RenderWriteDual, dwordsPerRegister
		for i := range 4 {
			parts = append(parts, s.selectOutputComponent(ir.SlotSecondColor, i))
		}
	case width == dwordsPerRegister:
		kind = isa.RenderWriteSIMD8
	}
	if s.launch.Depth {
		parts = append(parts, s.selectOutputComponent(ir.SlotDepth, 0))
	}
	surface := abi.Surface{Kind: abi.SurfaceRenderTarget, Descriptor: abi.Descriptor{Element: uint32(target)}}
	m := sendMessage{
		sharedFunction: isa.UnitRender, writtenStates: stateOutput,
		descriptor: kind | isa.Descriptor(s.internSurface(surface)), extendedDescriptor: uint32(target) << isa.RenderTargetShift,
	}
	if last {
		m.descriptor |= isa.RenderWriteLast
	}
	if s.outputValues[target] == ir.None {
		m.extendedDescriptor |= isa.RenderTargetNull
	}
	for channel := 0; channel < s.simdWidth; channel += width {
		if m.control = encodeChannels(channel, width); s.discardState.lastDiscard != ir.None {
			m.control |= s.predicateOnLiveChannels()
		}
		if width == s.simdWidth {
			m.source0 = s.emitCollect(parts)
		} else {
			m.source0 = s.emitCollectHalf(channel/dwordsPerRegister, parts)
		}
		if s.launch.SampleMask {
			m.source0, m.source1 = s.emitPackedOutput(ir.SlotSampleMask, isa.UW), m.source0
		} else if s.launch.Stencil {
			m.source1 = s.emitPackedOutput(ir.SlotStencil, isa.UB)
		}
		writes = append(writes, m)
		m.descriptor |= isa.RenderWriteHighHalf
	}
	return writes
}

// emitPackedOutput returns a register with the low byte or word of an output for each channel.
func (s *selector) emitPackedOutput(slot ir.Slot, t isa.Type) mir.Operand {
	value, dst := s.materializeConstant(s.selectDwordOrZero(s.irFunc.Component(s.outputValues[slot], 0), 0)), s.newRegisters(1)
	s.emit(toMachineOp(isa.Mov), s.allLanesControl, 1, applyRegion(retypeOperand(dst, t), 8, 8, 1), retypeOperand(value, t))
	return dst
}
