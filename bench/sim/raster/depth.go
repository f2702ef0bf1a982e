package raster

import (
	"math"

	"github.com/shaderbench/shaderbench/bench/sim"
	"github.com/shaderbench/shaderbench/bench/sim/texture"
)

// depthStencilUnit runs the bounds, stencil and depth tests. A test passes if the attachment lacks what it reads.
type depthStencilUnit struct {
	*Pipeline
	image                            *texture.Image
	depthComponent, stencilComponent texture.Component
	hasDepth, hasStencil             bool
}

func newDepthStencilUnit(p *Pipeline, image *texture.Image) depthStencilUnit {
	t := depthStencilUnit{Pipeline: p, image: image}
	if image != nil {
		t.depthComponent, t.hasDepth = image.Format.FindComponent(texture.Depth)
		t.stencilComponent, t.hasStencil = image.Format.FindComponent(texture.Stencil)
	}
	return t
}

// testFragment tests one fragment and updates the attachment. If shaded, it uses the shader's depth and stencil outputs.
func (t *depthStencilUnit) testFragment(w *sim.FragmentWave, lane int, shaded bool) bool {
	if t.image == nil {
		return true
	}
	memory := t.image.SliceTexel(computeTexelCoords(w, lane), 0)
	if memory == nil {
		return false
	}
	output := func(component int, otherwise uint32) uint32 {
		if shaded && w.DepthExport.WrittenMask>>component&1 != 0 {
			return w.DepthExport.Values[component][lane]
		}
		return otherwise
	}
	passes, incoming := true, uint32(0)
	if t.hasDepth {
		value := func(raw uint32) float32 { return math.Float32frombits(t.depthComponent.Decode(raw)) }
		stored := value(t.depthComponent.Load(memory))
		if t.Depth.BoundsTestEnable && (stored < t.Depth.MinBound || stored > t.Depth.MaxBound) {
			return false
		}
		incoming = t.depthComponent.Encode(t.clampDepth(output(sim.DepthComponent, w.Z[lane])))
		passes = !t.Depth.TestEnable || texture.EvaluateCompareOp(t.Depth.CompareOp, value(incoming), stored)
	}
	if t.hasStencil && t.Stencil.TestEnable {
		face := &t.Stencil.Back
		if w.Primitive.IsFrontFacing {
			face = &t.Stencil.Front
		}
		reference, stored := output(sim.StencilComponent, face.Reference)&math.MaxUint8, t.stencilComponent.Load(memory)
		op := face.PassOp
		if !texture.EvaluateCompareOp(face.CompareOp, reference&face.CompareMask, stored&face.CompareMask) {
			op, passes = face.FailOp, false
		} else if !passes {
			op = face.DepthFailOp
		}
		t.stencilComponent.Store(memory, stored&^face.WriteMask|op.apply(stored, reference)&face.WriteMask)
	}
	if passes && t.hasDepth && t.Depth.TestEnable && t.Depth.WriteEnable {
		t.depthComponent.Store(memory, incoming)
	}
	return passes
}

func (t *depthStencilUnit) clampDepth(bits uint32) uint32 {
	depth := math.Float32frombits(bits)
	if near, far := t.Viewport.MinDepth, t.Viewport.MaxDepth; t.Depth.ClampEnable {
		depth = min(max(depth, min(near, far)), max(near, far))
	}
	if !t.Depth.IsRangeUnrestricted {
		depth = min(max(depth, 0), 1)
	}
	return math.Float32bits(depth)
}

func (op StencilOp) apply(stored, reference uint32) uint32 {
	return [...]uint32{
		StencilKeep: stored, StencilZero: 0, StencilReplace: reference, StencilInvert: ^stored,
		StencilIncrementAndClamp: min(stored+1, math.MaxUint8), StencilDecrementAndClamp: max(stored, 1) - 1,
		StencilIncrementAndWrap: stored + 1, StencilDecrementAndWrap: stored - 1,
	}[op]
}
