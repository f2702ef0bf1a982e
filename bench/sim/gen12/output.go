package gen12

import (
	"math/bits"
	"slices"

	"github.com/shaderbench/shaderbench/bench/sim"
	"github.com/shaderbench/shaderbench/bench/sim/lanes"
	"github.com/shaderbench/shaderbench/compiler/gen12/abi"
	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/gen12"
)

// The descriptor bits that select the type of a render target write or URB message.
const (
	renderMessageTypeMask = 31<<14 | 7<<8
	urbMessageTypeMask    = 15 | 1<<15 | 1<<17
)

func (m *message) decodeRenderWrite() {
	m.hasPerChannelData, m.handler = true, (*Executor).executeRenderWrite
	switch m.descriptor & renderMessageTypeMask {
	case isa.RenderWriteSIMD16:
		m.registersPerRow, m.componentMask = 2, 4
	case isa.RenderWriteSIMD8:
		m.componentMask = 4
	case isa.RenderWriteDual, isa.RenderWriteDual | isa.RenderWriteHighHalf:
		m.componentMask = 8
	default:
		m.handler = nil
	}
	if m.headerRegister >= 0 {
		m.handler = nil
	}
}

func (e *Executor) executeRenderWrite(t *thread, in *instruction, mask uint32) *sim.Fault {
	m, w, launch := in.message, e.fragmentWave, e.launch
	sampleMask := int(boolToBit(m.extendedDescriptor&isa.RenderTargetAlpha != 0)) * m.registersPerRow
	colors := sampleMask + int(boolToBit(launch.SampleMask))
	depth := colors + int(m.componentMask)*m.registersPerRow
	switch {
	case w == nil:
		return in.faultf(sim.InvalidControlFlow, "only a fragment thread has render targets")
	case len(m.payloadRegisters) != depth+int(boolToBit(launch.Depth))*m.registersPerRow+int(boolToBit(launch.Stencil)):
		return in.faultf(sim.IllegalInstruction, "message length %d does not match the shader's outputs", len(m.payloadRegisters))
	case in.EOT && m.descriptor&isa.RenderWriteLast == 0:
		return in.faultf(sim.InvalidControlFlow, "the EOT render target write lacks the last render target bit")
	}
	mask &= t.coverageMask >> in.Channel
	w.LiveMask |= uint64(mask) << in.Channel
	var poisoned uint32
	store := func(out *sim.WaveOutput, component, register int) {
		values, poison := t.readPayloadRow(m, register, t.viewTempArray(0))
		out.WrittenMask |= 1 << component
		poisoned |= poison
		if in.Channel == 0 {
			lanes.Run(lanes.Move, &out.Values[component], values, values, values, uint64(mask))
		} else {
			copy(out.Values[component][in.Channel:], values[:in.ExecSize])
		}
	}
	if m.extendedDescriptor&isa.RenderTargetNull == 0 {
		index := m.descriptor.BindingTableIndex()
		if index >= len(launch.Surfaces) || launch.Surfaces[index].Kind != abi.SurfaceRenderTarget {
			return in.faultf(sim.InvalidAccess, "entry %d of the binding table is not a render target", index)
		}
		target := launch.Surfaces[index].Element
		if i := slices.IndexFunc(launch.Outputs, func(o abi.Output) bool { return uint32(o.Slot) == target }); i >= 0 && target < sim.MaxColorTargets {
			for component := range lanes.IterateMask(uint64(launch.Outputs[i].Mask & 15)) {
				store(&w.Colors[target], component, colors+component*m.registersPerRow)
			}
		}
	}
	if launch.Depth {
		store(&w.DepthExport, sim.DepthComponent, depth)
	}
	storePacked := func(component, register int, dataType isa.Type) {
		w.DepthExport.WrittenMask |= 1 << component
		for channel := range lanes.IterateMask(uint64(mask) << in.Channel) {
			offset := int(m.payloadRegisters[register])*isa.RegisterBytes + dataType.Size()*(channel&15)
			w.DepthExport.Values[component][channel] = t.readElement(offset, dataType)
			poisoned |= t.readDwordPoison(offset) << channel >> in.Channel
		}
	}
	if launch.SampleMask {
		storePacked(sim.SampleMaskComponent, sampleMask, isa.UW)
	}
	if launch.Stencil {
		storePacked(sim.StencilComponent, len(m.payloadRegisters)-1, isa.UB)
	}
	t.trace.RecordExport(e.issueOperation(t, in), len(m.payloadRegisters))
	return e.checkOutputPoison(in, poisoned&mask)
}

func (e *Executor) checkOutputPoison(in *instruction, poisoned uint32) *sim.Fault {
	if e.launch.AllowsUndefinedOutputs {
		return nil
	}
	return in.checkPoison(poisoned)
}

func (m *message) decodeURBWrite() {
	if m.descriptor&urbMessageTypeMask == isa.URBWrite && m.headerRegister >= 0 {
		m.hasPerChannelData, m.handler = true, (*Executor).executeURBWrite
	}
}

func (e *Executor) executeURBWrite(t *thread, in *instruction, mask uint32) *sim.Fault {
	m, outputs := in.message, e.launch.Outputs
	first := int(m.descriptor >> isa.URBOffsetShift & 0x7ff)
	switch {
	case e.vertexWave == nil:
		return in.faultf(sim.InvalidControlFlow, "only a vertex thread has a URB entry")
	case len(m.payloadRegisters) == 0 || len(m.payloadRegisters) > 8:
		return in.faultf(sim.IllegalInstruction, "URB write length %d is outside the range of 1 to 8 components", len(m.payloadRegisters))
	case first+(len(m.payloadRegisters)+3)/4 > len(outputs):
		return in.faultf(sim.InvalidAccess, "the write runs past the URB entry")
	}
	poisoned := t.readRegisterPoison(uint8(m.headerRegister))
	for channel, handle := range t.sliceRegister(m.headerRegister)[:bits.Len32(mask)] {
		if handle != urbHandle+uint32(channel) {
			return in.faultf(sim.InvalidAccess, "channel %d has the wrong URB handle", channel)
		}
	}
	for i, register := range m.payloadRegisters {
		if output := outputs[first+i/4]; output.Mask>>(i%4)&1 != 0 {
			if out, component := findVertexOutput(e.vertexWave, output.Slot, i%4); out != nil {
				out.Store(component, t.sliceRegister(int(register)), uint64(mask))
				poisoned |= t.readRegisterPoison(register)
			}
		}
	}
	t.trace.RecordExport(e.issueOperation(t, in), len(m.payloadRegisters))
	return e.checkOutputPoison(in, poisoned&mask)
}

// vertexHeaderSlots is what each component of the vertex header holds, from the second on.
var vertexHeaderSlots = [4]ir.Slot{abi.HeaderLayer: ir.SlotLayer, abi.HeaderViewport: ir.SlotViewport, abi.HeaderPointSize: ir.SlotPointSize}

// findVertexOutput returns where a component of a URB entry goes, or nil.
func findVertexOutput(w *sim.VertexWave, slot ir.Slot, component int) (*sim.WaveOutput, int) {
	if slot != abi.SlotHeader {
		out, _ := w.FindOutput(slot)
		return out, component
	}
	if component > 0 {
		return w.FindOutput(vertexHeaderSlots[component])
	}
	return nil, 0
}
