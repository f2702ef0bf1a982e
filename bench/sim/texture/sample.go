package texture

import "math"

// SampleRequest is one lane's request to a sampler.
type SampleRequest struct {
	// Coord lists the axes and then the layer, and is 0 past those. For a cube it comes from ProjectCube.
	Coord [3]float32
	// Lod is the explicit level of detail, or the result of ComputeQuadLod or ComputeGradientLod plus any bias.
	Lod float32
	// Offset is added to the texel coordinates. Only its low 6 bits count, as a signed number.
	Offset [3]int32
	// IsCompareEnabled asks for each texel's red to be tested against Reference, giving 1 or 0.
	IsCompareEnabled bool
	DepthReference   float32
	// Observer may be nil.
	Observer TexelObserver
}

// Sample filters the image at a point.
func (img *Image) Sample(s *Sampler, l *SampleRequest) (t Texel) {
	lod := clamp(l.Lod, s.MinLod, s.MaxLod)
	filter := s.MagFilter
	if lod > 0 {
		filter = s.MinFilter
	}
	level := img.selectMipLevel(s, lod)
	weight := level - float32(int32(level))
	if img.Format.IsInteger() {
		filter, weight = Nearest, 0
	}
	if img.filterLevel(&t, s, l, int32(level), filter); weight > 0 {
		var next Texel
		img.filterLevel(&next, s, l, int32(level)+1, filter)
		t.interpolateLinear(&next, weight)
	}
	return t
}

// Gather returns one channel of the four texels that linear filtering would read from the first level.
func (img *Image) Gather(s *Sampler, l *SampleRequest, channel int) (t Texel) {
	if l.IsCompareEnabled {
		channel = 0
	}
	p := filterFootprint{image: img, sampler: s, request: l}
	if p.locateTexels(0, Linear); l.Observer != nil {
		p.reportFootprint(l.Observer, Linear, false)
	}
	for i, corner := range [4][2]int{{0, 1}, {1, 1}, {1, 0}, {0, 0}} {
		var texel Texel
		p.readTexel(&texel, p.texelIndices[0][corner[0]], p.texelIndices[1][corner[1]], p.texelIndices[2][0])
		t[i] = texel[channel&3]
	}
	return t
}

// filterFootprint is the box of texels that a filter reads: two indices along each axis, and the weight of the second.
type filterFootprint struct {
	image   *Image
	sampler *Sampler
	request *SampleRequest
	// levelSize and levelData belong to the selected mip level.
	mipLevel  int32
	levelSize [3]int32
	levelData []byte

	texelIndices  [3][2]int32
	filterWeights [3]float32
}

// subtexelBits is the precision of a filter's weights, as on both machines.
const subtexelBits = 8

// floorToInt rounds down and clamps, so that adding an offset cannot overflow. NaN gives 0.
func floorToInt(v float64) int32 {
	const limit = 1 << 30
	switch {
	case v > limit:
		return limit
	case v >= -limit:
		return int32(math.Floor(v))
	case v < -limit:
		return -limit
	}
	return 0
}

func (p *filterFootprint) locateTexels(level int32, filter Filter) {
	img, s, l := p.image, p.sampler, p.request
	p.mipLevel, p.levelSize, p.levelData = level, img.computeExtent(int(level)), img.MipLevels[level]
	size, axes := &p.levelSize, img.AxisCount()
	for axis := range axes {
		u := float64(l.Coord[axis])
		if img.Dim == DimCube {
			u = min(max(u-1, 0), 1)
		}
		if !s.UnnormalizedCoordinates {
			u *= float64(size[axis])
		}
		var i int32
		if filter != Linear {
			i = floorToInt(u)
		} else {
			fixed := floorToInt((u-0.5)*(1<<subtexelBits) + 0.5)
			i, p.filterWeights[axis] = fixed>>subtexelBits, float32(uint8(fixed))/(1<<subtexelBits)
		}
		mode := s.AddressModes[axis]
		switch {
		case img.Dim != DimCube:
			i += l.Offset[axis] << 26 >> 26
		case filter == Nearest:
			mode = ClampToEdge
		default:
			mode = ClampToBorder // readTexel follows the texel to the next face
		}
		if p.texelIndices[axis][0], p.texelIndices[axis][1] = i, i+1; i < 0 || i+1 >= size[axis] {
			p.texelIndices[axis] = [2]int32{mode.wrapCoordinate(i, size[axis]), mode.wrapCoordinate(i+1, size[axis])}
		}
	}
	if axes < len(size) && size[axes] > 1 {
		layer := ClampToEdge.wrapCoordinate(floorToInt(math.RoundToEven(float64(l.Coord[axes]))), size[axes])
		if img.Dim == DimCube {
			cube, face := decodeCubeAndFace(l.Coord[2])
			layer = ClampToEdge.wrapCoordinate(cube, size[2]/cubeFaceCount)*cubeFaceCount + face
		}
		p.texelIndices[axes] = [2]int32{layer, layer}
	}
}

// filterLevel samples one level. It reads no texel whose weight is zero, so that an infinity there cannot produce NaN.
func (img *Image) filterLevel(t *Texel, s *Sampler, l *SampleRequest, level int32, filter Filter) {
	p := filterFootprint{image: img, sampler: s, request: l}
	if p.locateTexels(level, filter); l.Observer != nil {
		p.reportFootprint(l.Observer, filter, filter == Linear)
	}
	if p.filterSlice(t, p.texelIndices[2][0]); p.filterWeights[2] > 0 {
		var next Texel
		p.filterSlice(&next, p.texelIndices[2][1])
		t.interpolateLinear(&next, p.filterWeights[2])
	}
}

func (p *filterFootprint) filterSlice(t *Texel, z int32) {
	if p.filterRow(t, p.texelIndices[1][0], z); p.filterWeights[1] > 0 {
		var next Texel
		p.filterRow(&next, p.texelIndices[1][1], z)
		t.interpolateLinear(&next, p.filterWeights[1])
	}
}

func (p *filterFootprint) filterRow(t *Texel, y, z int32) {
	if p.readTexel(t, p.texelIndices[0][0], y, z); p.filterWeights[0] > 0 {
		var next Texel
		p.readTexel(&next, p.texelIndices[0][1], y, z)
		t.interpolateLinear(&next, p.filterWeights[0])
	}
}

// readTexel gives one texel or the border colour, compared if the lookup asks for that.
func (p *filterFootprint) readTexel(t *Texel, x, y, z int32) {
	img, s, l := p.image, p.sampler, p.request
	if img.Dim == DimCube {
		coord := wrapAcrossEdge([3]int32{x, y, z}, p.levelSize[0])
		x, y, z = coord[0], coord[1], coord[2]
	}
	if index, inBounds := computeTexelIndex(&p.levelSize, x, y, z); inBounds && img.ProceduralTexels != nil {
		img.ProceduralTexels.decodeTexel(t, img.Format, p.mipLevel, index)
	} else if inBounds {
		img.Format.unpack(t, p.levelData[index*img.Format.ByteSize:])
	} else {
		*t = s.BorderColor.encodeTexel(img.Format)
	}
	if l.IsCompareEnabled {
		reference := l.DepthReference
		if img.Format.Components[0].NumericFormat == UNorm {
			reference = clamp(reference, 0, 1)
		}
		passes := EvaluateCompareOp(s.CompareOp, reference, math.Float32frombits(t[0]))
		if *t = (Texel{3: floatOne}); passes {
			t[0] = floatOne
		}
	}
}

// interpolateLinear interpolates linearly from t to other.
func (t *Texel) interpolateLinear(other *Texel, weight float32) {
	w := float64(weight)
	for i, b := range other {
		if t[i] != b {
			x, y := float64(math.Float32frombits(t[i])), float64(math.Float32frombits(b))
			t[i] = math.Float32bits(float32(float64(x*(1-w)) + float64(y*w)))
		}
	}
}
