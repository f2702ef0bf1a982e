package reference

import (
	"math"

	"github.com/shaderbench/shaderbench/bench/sim"
	"github.com/shaderbench/shaderbench/bench/sim/lanes"
	"github.com/shaderbench/shaderbench/bench/sim/texture"
	"github.com/shaderbench/shaderbench/compiler/ir"
)

// The index in decodedInstr.args of each operand of an image operation.
const (
	imageArg      = 0
	samplerArg    = imageArg + 1
	coordArg      = samplerArg + 1
	levelArg      = coordArg + 4
	compareArg    = levelArg + 1
	dxArg         = compareArg + 1
	dyArg         = dxArg + 3
	offsetArg     = dyArg + 3
	minLodArg     = offsetArg + 3
	dataArg       = minLodArg + 1
	imageArgCount = dataArg + 4
)

func (d *decoder) decodeImageOperands(args ir.ImageArgs) []scalarRegisters {
	list := make([]scalarRegisters, 0, imageArgCount)
	ends := [...]int{samplerArg, coordArg, levelArg, compareArg, dxArg, dyArg, offsetArg, minLodArg, dataArg, imageArgCount}
	for i, v := range args.List() {
		list = d.appendPaddedOperand(list, v, ends[i]-len(list))
	}
	return list
}

func (w *wave) readFloat(s *decodedInstr, arg, lane int) float32 {
	return math.Float32frombits(w.registerValues(s.args[arg].lowRegister)[lane])
}

func (w *wave) readFloats(s *decodedInstr, arg, lane int) [3]float32 {
	return [3]float32{w.readFloat(s, arg, lane), w.readFloat(s, arg+1, lane), w.readFloat(s, arg+2, lane)}
}

func (w *wave) readIntegers(s *decodedInstr, arg, lane int) (v [3]int32) {
	for i := range v {
		v[i] = int32(w.registerValues(s.args[arg+i].lowRegister)[lane])
	}
	return v
}

func (w *wave) findImage(s *decodedInstr, lane int) *texture.Image {
	return w.findDescriptor(w.function.Args(s.value)[0], s.src0, lane).Image
}

func (w *wave) findImageType(s *decodedInstr) *ir.ImageType {
	return &w.function.Resource(w.function.Args(s.value)[0]).Image
}

// writeTexelResults fills the results of every active lane. With no image they are zero.
func (w *wave) writeTexelResults(s *decodedInstr, texel func(image *texture.Image, lane int) texture.Texel) {
	for lane := range lanes.IterateMask(w.execMask) {
		var t texture.Texel
		if image := w.findImage(s, lane); image != nil {
			t = texel(image, lane)
		}
		for i, result := range s.results[:min(len(s.results), len(t))] {
			w.registerValues(result.lowRegister)[lane] = t[i]
		}
	}
	if len(s.results) > ir.ResidencyComponent {
		lanes.Fill(w.registerValues(s.results[ir.ResidencyComponent].lowRegister), 0, w.execMask) // all memory is resident
	}
	w.setPoisonMask(s, w.computePoisonMask(s.args))
}

func (w *wave) execSample(s *decodedInstr) {
	args, cube := w.function.ImageArgs(s.value), w.findImageType(s).Dim == ir.DimCube
	coordinates := func(lane int) [3]float32 {
		c := w.readFloats(s, coordArg, lane)
		if cube {
			return texture.ProjectCube(c[0], c[1], c[2], w.readFloat(s, coordArg+3, lane))
		}
		return c
	}
	implicit := s.instr.Op.Has(ir.Convergent)
	var lodImage *texture.Image
	quad, quadLod := -1, float32(0)
	w.writeTexelResults(s, func(image *texture.Image, lane int) texture.Texel {
		sampler := w.findDescriptor(args.Sampler, s.src1, lane).Sampler
		if sampler == nil {
			return texture.Texel{}
		}
		lookup := texture.SampleRequest{
			Coord: coordinates(lane), Lod: w.readFloat(s, levelArg, lane), Offset: w.readIntegers(s, offsetArg, lane),
			IsCompareEnabled: args.Compare != ir.None, DepthReference: w.readFloat(s, compareArg, lane),
		}
		if implicit {
			if quad != lane&^3 || image != lodImage {
				quad, lodImage = lane&^3, image
				quadLod = image.ComputeQuadLod(coordinates(quad), coordinates(quad+1), coordinates(quad+2))
			}
			lookup.Lod += quadLod
		} else if s.instr.Op == ir.SampleGrad {
			lookup.Lod = image.ComputeGradientLod(w.readFloats(s, dxArg, lane), w.readFloats(s, dyArg, lane))
		}
		if minLod := w.readFloat(s, minLodArg, lane); args.MinLod != ir.None && minLod > lookup.Lod {
			lookup.Lod = minLod
		}
		switch s.instr.Op {
		case ir.QueryLod:
			level, computed := image.QueryLod(sampler, lookup.Lod)
			return texture.NewFloatTexel([4]float32{level, computed})
		case ir.Gather:
			return image.Gather(sampler, &lookup, s.instr.Component())
		default:
			return image.Sample(sampler, &lookup)
		}
	})
	if implicit {
		w.setPoisonMask(s, w.computePoisonMask(s.args)|lanes.ExpandToQuads(^w.execMask|w.computePoisonMask(s.args[coordArg:levelArg])))
	}
}

// readMipLevel returns the integer mip level of an access. Every image has one sample.
func (w *wave) readMipLevel(s *decodedInstr, lane int) int32 {
	if w.findImageType(s).Multisampled {
		return 0
	}
	return int32(w.registerValues(s.args[levelArg].lowRegister)[lane])
}

func (w *wave) execFetch(s *decodedInstr) {
	w.writeTexelResults(s, func(image *texture.Image, lane int) texture.Texel {
		return image.Fetch(w.readIntegers(s, coordArg, lane), w.readMipLevel(s, lane))
	})
}

func (w *wave) execImageSize(s *decodedInstr) {
	w.writeTexelResults(s, func(image *texture.Image, lane int) texture.Texel {
		size := image.QuerySize(w.readMipLevel(s, lane))
		if w.findImageType(s).Multisampled {
			return texture.Texel{size[0], size[1], size[2], 1}
		}
		return texture.Texel{size[0], size[1], size[2], uint32(len(image.MipLevels))}
	})
}

func (w *wave) execImageStore(s *decodedInstr) {
	for lane := range w.iterateInStoreOrder(w.computeStoreMask(s)) {
		var t texture.Texel
		for i := range t {
			t[i] = w.registerValues(s.args[dataArg+i].lowRegister)[lane]
		}
		if image := w.findImage(s, lane); image != nil {
			image.Store(w.readIntegers(s, coordArg, lane), w.readMipLevel(s, lane), t)
		}
	}
}

func (w *wave) execImageAtomic(s *decodedInstr) {
	w.applyAtomic(s, s.args[dataArg:], func(lane int) []byte {
		if image := w.findImage(s, lane); image != nil {
			return sim.SliceInBounds(image.SliceTexel(w.readIntegers(s, coordArg, lane), 0), 0, s.instr.Type.Bytes())
		}
		return nil
	})
}
