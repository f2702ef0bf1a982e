package gen12

import (
	"math"

	"github.com/shaderbench/shaderbench/bench/sim"
	"github.com/shaderbench/shaderbench/bench/sim/lanes"
	"github.com/shaderbench/shaderbench/bench/sim/texture"
	"github.com/shaderbench/shaderbench/bench/sim/timing"
	isa "github.com/shaderbench/shaderbench/compiler/isa/gen12"
)

// samplerParameter is the meaning of a row of a sampler message.
type samplerParameter uint8

const (
	coordU samplerParameter = iota
	coordV
	coordR
	arrayLayer // of a cube array; other arrays take theirs from the coordinate after their axes
	dudx
	dvdx
	drdx
	dudy
	dvdy
	drdy
	lod
	lodBias
	minLod
	depthReference
	offsetU
	offsetV
	unusedParameter // what only multisampled images need
	parameterCount
)

// samplerOp is the operation of a sampler message.
type samplerOp uint8

const (
	sampleImplicit samplerOp = iota + 1
	sampleExplicit
	sampleGradients
	gatherTexels
	queryLod
	fetchTexel // from here on, no sampler state is used
	querySize
	querySamples
	fetchZero // the control surface of an image with one sample
)

var samplerMessages = [32]struct {
	op         samplerOp
	parameters []samplerParameter
}{
	isa.Sample:              {sampleImplicit, []samplerParameter{coordU, coordV, coordR, arrayLayer, minLod}},
	isa.SampleBias:          {sampleImplicit, []samplerParameter{lodBias, coordU, coordV, coordR, arrayLayer, minLod}},
	isa.SampleCompare:       {sampleImplicit, []samplerParameter{depthReference, coordU, coordV, coordR, arrayLayer, minLod}},
	isa.SampleBiasCompare:   {sampleImplicit, []samplerParameter{depthReference, lodBias, coordU, coordV, coordR, arrayLayer}},
	isa.SampleLod:           {sampleExplicit, []samplerParameter{lod, coordU, coordV, coordR, arrayLayer}},
	isa.SampleLodCompare:    {sampleExplicit, []samplerParameter{depthReference, lod, coordU, coordV, coordR, arrayLayer}},
	isa.SampleLodZero:       {sampleExplicit, []samplerParameter{coordU, coordV, coordR, arrayLayer}},
	isa.SampleCompareZero:   {sampleExplicit, []samplerParameter{depthReference, coordU, coordV, coordR, arrayLayer}},
	isa.SampleGrad:          {sampleGradients, []samplerParameter{coordU, dudx, dudy, coordV, dvdx, dvdy, coordR, drdx, drdy, arrayLayer, minLod}},
	isa.SampleGradCompare:   {sampleGradients, []samplerParameter{depthReference, coordU, dudx, dudy, coordV, dvdx, dvdy, coordR, drdx, drdy, arrayLayer}},
	isa.Gather:              {gatherTexels, []samplerParameter{coordU, coordV, coordR, arrayLayer}},
	isa.GatherCompare:       {gatherTexels, []samplerParameter{depthReference, coordU, coordV, coordR, arrayLayer}},
	isa.GatherOffset:        {gatherTexels, []samplerParameter{coordU, coordV, offsetU, offsetV, coordR}},
	isa.GatherOffsetCompare: {gatherTexels, []samplerParameter{depthReference, coordU, coordV, offsetU, offsetV, coordR}},
	isa.QueryLod:            {queryLod, []samplerParameter{coordU, coordV, coordR, arrayLayer}},
	isa.Load:                {fetchTexel, []samplerParameter{coordU, coordV, lod, coordR}},
	isa.LoadLodZero:         {fetchTexel, []samplerParameter{coordU, coordV, coordR}},
	isa.LoadMultisample:     {fetchTexel, []samplerParameter{unusedParameter, unusedParameter, unusedParameter, coordU, coordV, coordR}},
	isa.LoadMCS:             {fetchZero, []samplerParameter{coordU, coordV, coordR}},
	isa.QuerySize:           {querySize, []samplerParameter{lod}},
	isa.QuerySamples:        {querySamples, []samplerParameter{unusedParameter}},
}

const (
	maxSamplerRegisterCount = 11
	// These bits of a descriptor select 16-bit parameters and 16-bit results.
	samplerHalfParameters, samplerHalfResults = 1 << 29, 1 << 30
	samplerControlWord                        = 2
)

func (m *message) decodeSampler() (violation string) {
	kind, channels := samplerMessages[m.descriptor.SamplerMessage()], m.descriptor.SamplerChannelCount()
	if kind.op == 0 || channels != 8 && channels != 16 || m.descriptor&samplerHalfParameters != 0 {
		return ""
	}
	m.handler, m.hasPerChannelData, m.registersPerRow = (*Executor).executeSample, true, channels/wordsPerRegister
	responseLength := m.descriptor.ResponseLength()
	return findViolation(
		hardwareRestriction{len(m.payloadRegisters)+int(boolToBit(m.headerRegister >= 0)) > maxSamplerRegisterCount, "a sampler message holds 11 registers at most"},
		hardwareRestriction{len(m.payloadRegisters)%m.registersPerRow != 0 || len(m.payloadRegisters) > len(kind.parameters)*m.registersPerRow, "the message length does not match the message type"},
		hardwareRestriction{m.headerRegister < 0 && responseLength%m.countResultRegisters() != 0 || responseLength > 4*m.countResultRegisters()+int(boolToBit(m.headerRegister >= 0)), "the response length does not match the message type"},
	)
}

// countResultRegisters returns the length of one component of a sampler's response.
func (m *message) countResultRegisters() int {
	if m.descriptor&samplerHalfResults != 0 {
		return 1
	}
	return m.registersPerRow
}

// samplerRequest is a sampler message with its state resolved. Omitted parameters are 0.
type samplerRequest struct {
	op            samplerOp
	parameterRows [parameterCount]*lanes.Array
	presentMask   uint32 // a bit for each parameter
	controlWord   uint32 // from the header
	offsets       [3]int32
	surface       *sim.Descriptor
	samplerState  *texture.Sampler
	observer      texture.TexelObserver
	// quadLod is the implicit level of detail of the quad that starts at channel cachedQuadChannel.
	cachedQuadChannel int
	quadLod           float32
}

func (e *Executor) executeSample(t *thread, in *instruction, mask uint32) *sim.Fault {
	m := in.message
	kind := &samplerMessages[m.descriptor.SamplerMessage()]
	q := samplerRequest{op: kind.op, cachedQuadChannel: -1}
	if fault := e.readSamplerState(t, in, &q); fault != nil {
		return fault
	}
	q.offsets = q.decodeOffsets()
	var poisoned uint32
	for i := range q.parameterRows {
		q.parameterRows[i] = splatOfZero
	}
	for i, p := range kind.parameters[:len(m.payloadRegisters)/m.registersPerRow] {
		values, poison := t.readPayloadRow(m, i*m.registersPerRow, t.viewTempArray(0))
		if q.parameterRows[p], q.presentMask = values, q.presentMask|1<<p; !q.usesParameter(p) {
			continue
		}
		// An implicit level comes from the first three channels of the quad, whether or not they are enabled.
		if poisoned |= poison; p <= coordR && (q.op == sampleImplicit || q.op == queryLod) && int(p) < q.countDirectionAxes() {
			poisoned |= uint32(lanes.ExpandToQuads(uint64(poison & 0x7777)))
		}
	}
	var componentMask uint8
	row, rows := 0, m.descriptor.ResponseLength()/m.countResultRegisters()
	for component := 0; component < 4 && row < rows; component++ {
		if q.controlWord>>(isa.SamplerWriteMaskShift+component)&1 == 0 {
			componentMask, row = componentMask|1<<component, row+1
		}
	}
	q.observer = t.trace.BeginImageAccess(e.issueOperation(t, in), q.surface.Image)
	if texels, image := e.sampleChannels(&q, componentMask, mask), q.surface.Image; m.descriptor&samplerHalfResults != 0 {
		t.writeHalfTexelResponse(in, texels, q.op <= fetchTexel && image != nil && !image.Format.IsInteger(), componentMask, mask, poisoned)
	} else {
		t.writeTexelResponse(in, texels, componentMask, mask, poisoned)
	}
	if q.op < fetchTexel {
		t.trace.EndSample(uint64(mask))
	} else {
		t.trace.EndImageAccess(timing.Load, uint64(mask), row)
	}
	if q.controlWord&isa.SamplerNullMask != 0 && row*m.countResultRegisters() < m.descriptor.ResponseLength() {
		register := in.Dst.Num + uint8(row*m.countResultRegisters())
		t.setPoison(register, 0xff, 0)
		t.sliceRegister(int(register))[0] = mask // all memory is resident
	}
	return nil
}

// sampleChannels returns the components in componentMask of the texels of the channels in mask.
func (e *Executor) sampleChannels(q *samplerRequest, componentMask uint8, mask uint32) *[4]lanes.Array {
	if image := q.surface.Image; q.op == fetchTexel && e.imageAccess.CanAccess(image) && q.offsets == [3]int32{} &&
		(!q.usesParameter(lod) || lanes.Compare(lanes.Unsigned, lanes.Equal, q.parameterRows[lod], splatOfZero, uint64(mask)) == uint64(mask)) {
		image.ReportTexels(q.observer, q.parameterRows[:q.countFetchAxes()], uint64(mask))
		return e.imageAccess.Fetch(image, componentMask, q.parameterRows[:q.countFetchAxes()], uint64(mask))
	}
	for channel := range lanes.IterateMask(uint64(mask)) {
		texel := q.sampleChannel(channel)
		e.sampleResults[0][channel], e.sampleResults[1][channel], e.sampleResults[2][channel], e.sampleResults[3][channel] = texel[0], texel[1], texel[2], texel[3]
	}
	return e.sampleResults
}

// countFetchAxes returns how many coordinates a fetch takes, with the layer.
func (q *samplerRequest) countFetchAxes() int {
	if q.surface.Image.Dim == texture.DimBuffer {
		return 1
	}
	return min(q.surface.Image.AxisCount()+1, 3)
}

func (e *Executor) readSamplerState(t *thread, in *instruction, q *samplerRequest) (fault *sim.Fault) {
	if q.surface, fault = e.lookupSurface(in); fault != nil {
		return fault
	}
	pointer, hasHeader := uint32(samplerTableAddress), in.message.headerRegister >= 0
	if hasHeader {
		q.controlWord, fault = t.readHeaderWord(in, samplerControlWord)
	}
	if fault != nil || q.op >= fetchTexel {
		return fault
	}
	if hasHeader {
		if pointer, fault = t.readHeaderWord(in, samplerPointerWord); fault != nil {
			return fault
		}
	}
	var valid bool
	if q.samplerState, valid = e.lookupSampler(pointer, in.message.descriptor.SamplerIndex()); !valid {
		return in.faultf(sim.InvalidAccess, "sampler index %d at pointer %#x is not a valid sampler state", in.message.descriptor.SamplerIndex(), pointer)
	}
	return nil
}

// countDirectionAxes returns how many coordinates come before the layer.
func (q *samplerRequest) countDirectionAxes() int {
	switch image := q.surface.Image; {
	case image == nil:
		return 0
	case image.Dim == texture.DimCube && q.op < fetchTexel:
		return 3
	default:
		return image.AxisCount()
	}
}

// usesParameter reports whether a parameter affects the result. An unused one may be uninitialized padding.
func (q *samplerRequest) usesParameter(p samplerParameter) bool {
	image, axes := q.surface.Image, q.countDirectionAxes()
	switch {
	case p == lod:
		return image != nil && image.Dim != texture.DimBuffer
	case image == nil || p == unusedParameter:
		return false
	case p <= arrayLayer:
		return int(p) < axes || int(p) == axes && image.LayerCount > 1 && (p != arrayLayer || image.LayerCount > 6)
	case p <= drdy:
		return int(p-dudx)%3 < axes
	}
	return true
}

func (q *samplerRequest) readFloat(p samplerParameter, channel int) float32 {
	return math.Float32frombits(q.parameterRows[p][channel])
}

func (q *samplerRequest) readVector(first samplerParameter, channel int) [3]float32 {
	return [3]float32{q.readFloat(first, channel), q.readFloat(first+1, channel), q.readFloat(first+2, channel)}
}

func (q *samplerRequest) computeCoordinates(channel int) [3]float32 {
	at := q.readVector(coordU, channel)
	if q.surface.Image.Dim == texture.DimCube {
		return texture.ProjectCube(at[0], at[1], at[2], q.readFloat(arrayLayer, channel))
	}
	return at
}

func (q *samplerRequest) decodeOffsets() [3]int32 {
	nibble := func(shift int) int32 { return int32(q.controlWord<<(28-shift)) >> 28 }
	return [3]int32{nibble(isa.SamplerOffsetUShift), nibble(isa.SamplerOffsetVShift), nibble(isa.SamplerOffsetRShift)}
}

func (q *samplerRequest) sampleChannel(channel int) texture.Texel {
	image := q.surface.Image
	switch {
	case image == nil && q.op == querySize:
		return texture.Texel{uint32(len(q.surface.Buffer.Data)) + q.surface.PaddingBytes} // see abi.PaddingBits
	case image == nil || q.op == fetchZero || q.op < fetchTexel && q.samplerState == nil:
		return texture.Texel{}
	case q.op == querySamples:
		return texture.Texel{1}
	case q.op < fetchTexel:
		return q.filterTexel(image, channel)
	}
	level := int32(q.parameterRows[lod][channel] * boolToBit(q.usesParameter(lod)))
	if q.op == querySize {
		size := image.QuerySize(level)
		return texture.Texel{size[0], size[1], size[2], uint32(len(image.MipLevels))}
	}
	var at [3]int32
	for axis := range q.countFetchAxes() {
		if axis < image.AxisCount() {
			at[axis] = q.offsets[axis]
		}
		at[axis] += int32(q.parameterRows[axis][channel])
	}
	image.ReportTexel(q.observer, at, level)
	return image.Fetch(at, level)
}

func (q *samplerRequest) filterTexel(image *texture.Image, channel int) texture.Texel {
	// The fields are stored in place, because copying an array that was just built stalls on store forwarding.
	var lookup texture.SampleRequest
	if image.Dim == texture.DimCube {
		lookup.Coord = q.computeCoordinates(channel)
	} else {
		lookup.Coord[0], lookup.Coord[1], lookup.Coord[2] = q.readFloat(coordU, channel), q.readFloat(coordV, channel), q.readFloat(coordR, channel)
	}
	lookup.Lod, lookup.Offset, lookup.Observer = q.readFloat(lod, channel), q.offsets, q.observer
	lookup.IsCompareEnabled, lookup.DepthReference = q.presentMask>>depthReference&1 != 0, q.readFloat(depthReference, channel)
	switch q.op {
	case gatherTexels:
		lookup.Offset[0] += int32(q.parameterRows[offsetU][channel])
		lookup.Offset[1] += int32(q.parameterRows[offsetV][channel])
		return image.Gather(q.samplerState, &lookup, int(q.controlWord>>isa.SamplerGatherShift&3))
	case sampleGradients:
		lookup.Lod = image.ComputeGradientLod(q.readVector(dudx, channel), q.readVector(dudy, channel))
	case sampleImplicit, queryLod:
		if quad := channel &^ 3; quad != q.cachedQuadChannel {
			q.cachedQuadChannel, q.quadLod = quad, image.ComputeQuadLod(q.computeCoordinates(quad), q.computeCoordinates(quad+1), q.computeCoordinates(quad+2))
		}
		lookup.Lod = q.quadLod + q.readFloat(lodBias, channel)
	}
	if q.op == queryLod {
		level, unclamped := image.QueryLod(q.samplerState, lookup.Lod)
		return texture.NewFloatTexel([4]float32{level, unclamped})
	}
	if minimum := q.readFloat(minLod, channel); q.presentMask>>minLod&1 != 0 && minimum > lookup.Lod {
		lookup.Lod = minimum
	}
	return image.Sample(q.samplerState, &lookup)
}
