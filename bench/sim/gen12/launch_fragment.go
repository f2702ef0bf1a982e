package gen12

import (
	"math"
	"math/bits"

	"github.com/shaderbench/shaderbench/bench/sim"
	"github.com/shaderbench/shaderbench/compiler/gen12/abi"
	"github.com/shaderbench/shaderbench/compiler/ir"
)

// ShadeFragments runs one thread of a fragment shader.
func (e *Executor) ShadeFragments(w *sim.FragmentWave) error {
	if err := e.checkStage(ir.Fragment); err != nil {
		return err
	}
	group, trace := e.model.BeginDrawWave(bits.OnesCount64(w.CoverageMask))
	t := e.launchThread(0, w.LaneCount, trace)
	t.coverageMask = uint32(w.CoverageMask)
	t.sliceRegister(stateRegister)[dispatchMaskWord] = t.coverageMask
	const halfLaneCount = 16
	for half := range (e.launch.Width + halfLaneCount - 1) / halfLaneCount {
		pixels, first := t.sliceRegister(1+half), half*halfLaneCount
		clear(pixels)
		pixels[abi.Facing] = boolToBit(!w.Primitive.IsFrontFacing)<<abi.BackFacingBit | w.Primitive.Layer&0x7ff<<abi.LayerShift | w.Primitive.ViewportIndex&15<<abi.ViewportShift
		pixels[abi.PixelMask] = t.coverageMask >> first & math.MaxUint16
		for lane := first; lane < min(w.LaneCount, first+halfLaneCount); lane += 4 {
			pixels[abi.QuadOrigins+(lane-first)/4] = w.X[lane] | w.Y[lane]<<16
		}
	}
	// In each half, a payload field holds its rows for the first 8 channels, and then those for the next 8.
	loadPayloadRows := func(base int, rows ...*sim.Lanes) {
		for first := 0; first < w.LaneCount && base != 0; first += wordsPerRegister {
			register := base + first/halfLaneCount*e.payload.UpperHalfDistance + first%halfLaneCount/wordsPerRegister*len(rows)
			for i, row := range rows {
				copy(t.sliceRegister(register+i), row[first:])
			}
		}
	}
	setRegisterCount := 2 * min(e.launch.Width, halfLaneCount) / wordsPerRegister
	for i := range 1 + e.launch.PerspectiveCopyCount {
		loadPayloadRows(e.payload.Perspective+i*setRegisterCount, &w.PerspectiveBarycentrics[0], &w.PerspectiveBarycentrics[1])
	}
	for i := range 1 + e.launch.LinearCopyCount {
		loadPayloadRows(e.payload.Linear+i*setRegisterCount, &w.LinearBarycentrics[0], &w.LinearBarycentrics[1])
	}
	if e.launch.InputCoverage {
		coverage := t.viewTempArray(0)
		for lane := range w.LaneCount {
			coverage[lane] = t.coverageMask >> lane & 1
		}
		loadPayloadRows(e.payload.InputCoverage, coverage)
	}
	loadPayloadRows(e.payload.SourceDepth, &w.Z)
	loadPayloadRows(e.payload.SourceW, &w.W)
	vertex := 0
	for i, slot := range e.launch.Inputs {
		if vertex++; i == 0 || slot != e.launch.Inputs[i-1] || vertex > 2 {
			vertex = 0
		}
		for component := range 4 {
			plane := t.registerFile[(e.payload.InputRegister+2*i)*wordsPerRegister+4*component:]
			vertices := readInputVertices(w.Primitive, slot, component)
			if vertex > 0 {
				vertices = [3]uint32{vertices[vertex], vertices[vertex], vertices[vertex]}
			}
			plane[abi.PlaneOrigin], plane[abi.PlaneI], plane[abi.PlaneJ] = sim.ComputePlaneEquation(vertices)
		}
	}
	e.fragmentWave, w.LiveMask = w, 0
	return e.runDrawThread(t, group)
}

// readInputVertices returns a component of a fragment input at the three vertices.
func readInputVertices(p *sim.Primitive, slot ir.Slot, component int) [3]uint32 {
	if slot == abi.SlotHeader && component > 0 {
		slot = vertexHeaderSlots[component]
	}
	return p.ReadInput(slot, component)
}
