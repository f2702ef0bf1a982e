package rdna2

import (
	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/amdgpu"
	"github.com/shaderbench/shaderbench/compiler/mir"
)

// exportOperands is the operands of one exp instruction.
type exportOperands struct {
	values      [4]mir.Operand
	channelMask uint8
}

// packedOutputSlots says which export, and which channel of it, carries each one-component slot.
var packedOutputSlots = [ir.NumSlots]struct {
	exportSlot ir.Slot
	channel    int
}{
	ir.SlotLayer:      {ir.SlotPointSize, 2},
	ir.SlotViewport:   {ir.SlotPointSize, 3},
	ir.SlotStencil:    {ir.SlotDepth, 1},
	ir.SlotSampleMask: {ir.SlotDepth, 2},
}

func (s *selector) endProgram() {
	if s.irFunc.Interface.Stage != ir.Compute {
		s.exitWQM()
		var exports [ir.NumSlots]exportOperands
		s.gatherOutputs(&exports)
		if s.irFunc.Interface.Stage == ir.Vertex {
			s.exportVertexOutputs(&exports)
		} else {
			s.exportFragmentOutputs(&exports)
		}
	}
	s.emit(isa.SEndpgm, 0)
}

func (s *selector) gatherOutputs(exports *[ir.NumSlots]exportOperands) {
	for v := s.funcAnalysis.firstOutput; v < s.irFunc.End(); v++ {
		in := s.irFunc.At(v)
		if in.Op != ir.Output {
			continue
		}
		slot, first := in.Slot(), 0
		if placement := packedOutputSlots[slot]; placement.exportSlot != 0 {
			slot, first = placement.exportSlot, placement.channel
		}
		for i := first; i < 4; i++ {
			if value := s.irFunc.Component(in.Args[0], i-first); value != ir.None && s.irFunc.At(value).Op != ir.Undef {
				exports[slot].values[i] = s.getVGPROperand(value)
				exports[slot].channelMask |= 1 << i
			}
		}
	}
}

// emitExport emits an export and returns its index.
func (s *selector) emitExport(e *exportOperands, target int) int {
	in := s.emit(isa.Exp, 0, e.values[:]...)
	in.Imm = [2]uint32{uint32(target), encodingFields{byte0: e.channelMask}.pack()}
	return len(s.mirFunc.Instrs) - 1
}

func (s *selector) exportVertexOutputs(exports *[ir.NumSlots]exportOperands) {
	last := 0
	for _, slot := range [...]ir.Slot{ir.SlotPosition, ir.SlotPointSize, ir.SlotClip0, ir.SlotClip1} {
		if exports[slot].channelMask != 0 || slot == ir.SlotPosition {
			last = s.emitExport(&exports[slot], isa.TargetPosition+len(s.launch.Positions))
			s.launch.Positions = append(s.launch.Positions, slot)
		}
	}
	s.mirFunc.Instrs[last].Mods |= uint32(isa.Done)
	for slot := range ir.Slot(ir.MaxLocations) {
		if exports[slot].channelMask != 0 {
			s.emitExport(&exports[slot], isa.TargetParam+len(s.launch.Params))
			s.launch.Params = append(s.launch.Params, slot)
		}
	}
}

func (s *selector) exportFragmentOutputs(exports *[ir.NumSlots]exportOperands) {
	last := 0
	if exports[ir.SlotDepth].channelMask != 0 {
		last = s.emitExport(&exports[ir.SlotDepth], isa.TargetDepth)
	}
	if exports[ir.SlotSecondColor].channelMask != 0 {
		exports[1] = exports[ir.SlotSecondColor]
	}
	for slot := range ir.MaxLocations {
		if exports[slot].channelMask == 0 {
			continue
		}
		if slot >= isa.TargetDepth {
			s.reportUnsupported("colour output location %d: the limit is %d", slot, isa.TargetDepth-1)
		}
		last = s.emitExport(&exports[slot], isa.TargetColor+slot)
	}
	if last == 0 && s.funcAnalysis.hasDiscard {
		last = s.emitExport(&exportOperands{}, isa.TargetNull)
	}
	if last != 0 {
		s.mirFunc.Instrs[last].Mods |= uint32(isa.Done | isa.ValidMask)
	}
}
