package amdgpu

import (
	"fmt"
	"math/bits"

	"github.com/shaderbench/shaderbench/bench/sim"
	"github.com/shaderbench/shaderbench/bench/sim/lanes"
	"github.com/shaderbench/shaderbench/bench/sim/timing"
	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/amdgpu"
)

// fragmentInput is one component of a fragment shader's attribute.
type fragmentInput struct {
	slot        ir.Slot
	component   int
	isPerVertex bool
}

// decodeFragmentInput returns the input that the instruction names, or a handler that faults.
func (pd *predecoder) decodeFragmentInput() (fragmentInput, instructionHandler) {
	if pd.program.Stage != ir.Fragment || int(pd.Attribute) >= len(pd.program.Params) {
		return fragmentInput{}, newFaultHandler(sim.InvalidAccess, fmt.Sprintf("attribute %d is not among the launch's %d fragment inputs", pd.Attribute, len(pd.program.Params)))
	}
	slot := pd.program.Params[pd.Attribute]
	return fragmentInput{slot, int(pd.Channels), pd.program.PerVertex>>slot&1 != 0}, nil
}

func (in fragmentInput) readParameters(w *wave) (p0, p10, p20 uint32) {
	if m0 := w.lookupRegister(isa.M0); m0.value != primitiveMask || m0.poisonMask != 0 {
		w.raiseFault(sim.InvalidAccess, "m0 does not hold the primitive mask")
	}
	vertices := w.fragmentWave.Primitive.ReadInput(in.slot, in.component)
	if in.isPerVertex {
		return vertices[0], vertices[1], vertices[2]
	}
	return sim.ComputePlaneEquation(vertices)
}

func (pd *predecoder) decodeInterpolation() instructionHandler {
	input, faultHandler := pd.decodeFragmentInput()
	if faultHandler != nil {
		return faultHandler
	}
	pd.assignCost(timing.Interpolation)
	op, parameter, dst, weight := pd.Op, pd.Imm, pd.Dst, pd.Src[0]
	return func(w *wave) {
		p0, p10, p20 := input.readParameters(w)
		weights, poison := w.readOptionalVector(weight)
		slope, start := &w.tempArrays[0], w.lookupVectorRegister(dst)
		switch op {
		case isa.VInterpMovF32:
			lanes.Fill(start, [...]uint32{isa.ParamP10: p10, isa.ParamP20: p20, isa.ParamP0: p0}[parameter], w.execMask)
			w.setPoison(dst, 0)
			return
		case isa.VInterpP1F32:
			start = &w.tempArrays[1]
			lanes.Fill(slope, p10, w.allLanesMask)
			lanes.Fill(start, p0, w.allLanesMask)
		default:
			lanes.Fill(slope, p20, w.allLanesMask)
			poison |= w.lookupRegister(dst).poisonMask
		}
		lanes.Run(lanes.FmaF, w.lookupVectorRegister(dst), weights, slope, start, w.execMask)
		w.setPoison(dst, poison)
	}
}

// resolveExportTarget returns the function that finds an export's output, or nil if the launch has no such target.
func (pd *predecoder) resolveExportTarget(target int) func(*wave) (*sim.WaveOutput, int) {
	p := &pd.program
	slots, index := p.Params, target-isa.TargetParam
	if target < isa.TargetParam {
		slots, index = p.Positions, target-isa.TargetPosition
	}
	switch {
	case p.Stage == ir.Vertex && index >= 0 && index < len(slots):
		return func(w *wave) (*sim.WaveOutput, int) { return w.vertexWave.FindOutput(slots[index]) }
	case p.Stage != ir.Fragment || target > isa.TargetNull:
		return nil
	case target == isa.TargetNull:
		return func(*wave) (*sim.WaveOutput, int) { return nil, 0 }
	case target == isa.TargetDepth:
		return func(w *wave) (*sim.WaveOutput, int) { return &w.fragmentWave.DepthExport, 0 }
	case p.Graphics != nil && target < len(p.Graphics.ColorTargets):
		target = int(p.Graphics.ColorTargets[target])
	}
	return func(w *wave) (*sim.WaveOutput, int) { return &w.fragmentWave.Colors[target], 0 }
}

const evenLaneMask = 0x5555_5555_5555_5555

func (pd *predecoder) decodeExport() instructionHandler {
	graphics, target := pd.program.Graphics, int(pd.Imm)
	if target == isa.TargetPrim && graphics != nil && graphics.IsNGG {
		return pd.decodePrimitiveExport()
	}
	if pd.HasFlag(isa.RowEnable) {
		return nil
	}
	// From RDNA3 on, dual-source blending has an export for the even pixels and one for the odd pixels. In both,
	// the even lanes hold the first colour. The second colour reaches no attachment.
	pixelMask, laneShift := ^uint64(0), 0
	if pd.program.Generation != isa.RDNA2 && (target == isa.TargetDualSource0 || target == isa.TargetDualSource1) {
		laneShift, target = target-isa.TargetDualSource0, 0
		pixelMask = evenLaneMask << laneShift
	}
	find := pd.resolveExportTarget(target)
	if find == nil {
		return newFaultHandler(sim.InvalidAccess, fmt.Sprintf("export target %d is not declared by the launch", pd.Imm))
	}
	src, channels, compressed := pd.Src, uint64(pd.Channels), pd.HasFlag(isa.Compressed)
	done, validMask, endsAtDone := pd.HasFlag(isa.Done), pd.HasFlag(isa.ValidMask), pd.Imm < isa.TargetParam
	format := graphics.findExportFormat(target)
	if pd.program.Generation != isa.RDNA2 {
		// RDNA3 dropped both flags. The final export has the live pixels, and the target's format says what is packed.
		validMask = done
		if compressed = format.isPacked() || target == isa.TargetDepth && graphics != nil && graphics.HasPackedDepthExport; compressed {
			channels = channels&1*0b0011 | channels>>1&1*0b1100
		}
	}
	words := bits.OnesCount64(channels) >> boolToBit(compressed)
	return func(w *wave) {
		if w.hasFinalExport && endsAtDone {
			w.raiseFault(sim.InvalidControlFlow, "an earlier export was marked done")
		}
		if !done || w.fragmentWave == nil {
			w.requireActiveLanes()
		}
		if done {
			w.requireCompleteAttributes()
		}
		w.hasFinalExport = w.hasFinalExport || done
		w.trace.RecordExport(w.enqueueOperation(exportQueue), words*w.countActiveHalves())
		mask := w.execMask
		if w.fragmentWave != nil {
			if mask &= w.fragmentWave.CoverageMask; validMask {
				w.fragmentWave.LiveMask = mask
			}
		}
		out, first := find(w)
		for channel := range lanes.IterateMask(channels * boolToBit(out != nil)) {
			o := src[channel>>boolToBit(compressed)]
			values := w.lookupVectorRegister(o)
			w.requireInitialized(w.lookupRegister(o).poisonMask<<laneShift&mask&pixelMask, "the exported value")
			if laneShift != 0 {
				copy(w.tempArrays[1][laneShift:], values[:])
				values = &w.tempArrays[1]
			}
			if compressed {
				lanes.Run(lanes.ShrU, &w.tempArrays[0], values, [...]*lanes.Array{splatOfZero, splatOfSixteen}[channel%2], splatOfZero, w.allLanesMask)
				values = &w.tempArrays[0]
				format.widenChannel(values, w.allLanesMask)
			}
			component := format.findComponent((first + channel) % 4)
			out.WrittenMask |= 1 << component
			lanes.Run(lanes.Move, &out.Values[component], values, splatOfZero, splatOfZero, mask&pixelMask)
		}
		if graphics != nil {
			w.unpackDriverExport(target, out, compressed, &src, mask)
		}
		w.hasExported = true
	}
}

// checkFinalExport faults if the hardware would hang waiting for the wave's final export.
func (w *wave) checkFinalExport() {
	if !w.hasFinalExport && (w.vertexWave != nil && len(w.program.Positions) > 0 || w.fragmentWave != nil && w.hasExported) {
		w.raiseFault(sim.InvalidControlFlow, "the wave ends without an export marked done")
	}
}
