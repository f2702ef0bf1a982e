package sim

import "github.com/shaderbench/shaderbench/compiler/ir"

// FindOutput returns the output that stores slot, and the index of its first component. out is nil for an unused slot.
func (v *VertexWave) FindOutput(slot ir.Slot) (out *WaveOutput, first int) {
	switch {
	case slot < MaxLocations:
		return &v.Varyings[slot], 0
	case slot == ir.SlotPosition:
		return &v.Position, 0
	case slot == ir.SlotClip0 || slot == ir.SlotClip1:
		return &v.ClipCullDistances[slot-ir.SlotClip0], 0
	case slot == ir.SlotPointSize:
		return &v.MiscExport, PointSizeComponent
	case slot == ir.SlotLayer:
		return &v.MiscExport, LayerComponent
	case slot == ir.SlotViewport:
		return &v.MiscExport, ViewportIndexComponent
	}
	return nil, 0
}

// ReadInput returns one of the four components of a fragment input, at the three vertices.
func (p *Primitive) ReadInput(slot ir.Slot, component int) [3]uint32 {
	var flat uint32
	switch {
	case slot < MaxLocations:
		return p.Varyings[slot][component]
	case slot == ir.SlotClip0 || slot == ir.SlotClip1:
		return p.ClipCullDistances[4*int(slot-ir.SlotClip0)+component]
	case slot == ir.SlotPointCoord:
		return p.PointCoord[component%2]
	case slot == ir.SlotPrimitiveID:
		flat = p.ID
	case slot == ir.SlotLayer:
		flat = p.Layer
	case slot == ir.SlotViewport:
		flat = p.ViewportIndex
	}
	return [3]uint32{flat, flat, flat}
}
