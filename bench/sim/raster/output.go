package raster

import (
	"math/bits"

	"github.com/shaderbench/shaderbench/bench/sim"
	"github.com/shaderbench/shaderbench/bench/sim/texture"
)

// flushWave shades the current wave and writes its live fragments.
func (r *rasterizer) flushWave() {
	w := &r.wave
	if w.LaneCount > 0 && r.err == nil {
		if r.err = r.shadeWave(w); r.err == nil {
			r.writeOutputs(w)
		}
	}
	w.LaneCount, w.CoverageMask = 0, 0
}

func (r *rasterizer) shadeWave(w *sim.FragmentWave) error {
	w.LiveMask, w.DepthExport.WrittenMask = w.CoverageMask, 0
	for i := range w.Colors {
		w.Colors[i].WrittenMask = 0
	}
	if r.fragmentShader == nil {
		return nil
	}
	if !r.hasLoadedVaryings {
		for corner, vertex := range r.vertexIndices {
			r.vertexCache.loadVaryings(&r.primitive, corner, vertex)
		}
		r.hasLoadedVaryings = true
	}
	return r.fragmentShader.ShadeFragments(w)
}

func (r *rasterizer) writeOutputs(w *sim.FragmentWave) {
	live := w.LiveMask & w.CoverageMask
	masked, late := w.DepthExport.WrittenMask&(1<<sim.SampleMaskComponent) != 0, !r.HasEarlyFragmentTests && r.depthStencil.image != nil
	for rest := live; rest != 0 && (masked || late); rest &= rest - 1 {
		lane := bits.TrailingZeros64(rest)
		if masked && w.DepthExport.Values[sim.SampleMaskComponent][lane]&1 == 0 || late && !r.depthStencil.testFragment(w, lane, true) {
			live &^= 1 << lane
		}
	}
	for i, image := range r.framebuffer.ColorAttachments {
		if image != nil && w.Colors[i].WrittenMask != 0 {
			r.writeColor(image, w, &w.Colors[i], live)
		}
	}
}

// computeTexelCoords returns a lane's texel coordinates.
func computeTexelCoords(w *sim.FragmentWave, lane int) [3]int32 {
	return [3]int32{int32(w.X[lane]), int32(w.Y[lane]), int32(w.Primitive.Layer)}
}

// writeColor preserves the components that the shader did not write.
func (r *rasterizer) writeColor(image *texture.Image, w *sim.FragmentWave, out *sim.WaveOutput, live uint64) {
	format := image.Format
	blends := r.Blend.IsEnabled && !format.IsInteger()
	for ; live != 0; live &= live - 1 {
		lane := bits.TrailingZeros64(live)
		memory := image.SliceTexel(computeTexelCoords(w, lane), 0)
		if memory == nil {
			continue
		}
		color := texture.Texel(readLaneOutput(out, lane))
		if blends || out.WrittenMask != 0xf {
			old := format.Unpack(memory)
			if blends {
				color = texture.NewFloatTexel(r.Blend.blendColor(format.Components[0].NumericFormat, color.ToFloats(), old.ToFloats()))
			}
			for component := range color {
				if out.WrittenMask>>component&1 == 0 {
					color[component] = old[component]
				}
			}
		}
		format.Pack(memory, color)
	}
}

func (b *BlendState) blendColor(kind texture.NumericFormat, source, destination [4]float32) (result [4]float32) {
	constant := b.BlendConstants
	if kind == texture.UNorm || kind == texture.SRGB || kind == texture.SNorm {
		var low float32
		if kind == texture.SNorm {
			low = -1
		}
		for i := range source {
			source[i], constant[i] = min(max(source[i], low), 1), min(max(constant[i], low), 1)
		}
	}
	const alpha = 3
	for i := range result {
		equation, saturated := b.ColorEquation, min(source[alpha], 1-destination[alpha])
		if i == alpha {
			equation, saturated = b.AlphaEquation, 1
		}
		// Factors come in pairs, of which the second is one minus the first.
		pairs := [...]float32{0, source[i], destination[i], source[alpha], destination[alpha], constant[i], constant[alpha], saturated}
		factor := func(f BlendFactor) float32 {
			if f&1 != 0 {
				return 1 - pairs[f/2]
			}
			return pairs[f/2]
		}
		s, r := float32(source[i]*factor(equation.SourceFactor)), float32(destination[i]*factor(equation.DestinationFactor))
		result[i] = [...]float32{BlendOpAdd: s + r, BlendOpSubtract: s - r, BlendOpReverseSubtract: r - s,
			BlendOpMin: min(source[i], destination[i]), BlendOpMax: max(source[i], destination[i])}[equation.Op]
	}
	return result
}
