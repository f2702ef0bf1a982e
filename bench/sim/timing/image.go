package timing

import (
	"math/bits"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/sim/lanes"
	"github.com/shaderbench/shaderbench/bench/sim/texture"
)

// imageAccess collects the texels of one image instruction. It implements texture.TexelObserver.
type imageAccess struct {
	trace          *Trace
	image          *texture.Image
	firstLineIndex int
	// baseKey identifies the image. tileShifts is the binary logarithm of the texels in a cache line, along each axis.
	baseKey, previousKey uint64
	tileShifts           [3]uint8
	// texelIDs identifies each lane's texel, for an atomic. levelCount counts the mip levels that a sample's lanes read.
	texelIDs              lanes.Array
	laneCount, levelCount int
	isFiltered            bool
	// quadLowX and quadHighX bound the texels of the current quad. wideQuadCount counts those past MachineModel.QuadRowBytes.
	quadLowX, quadHighX int32
	wideQuadCount       int
}

// The fields of the key of an image's cache line, above the bits of a buffer's.
const (
	imageKeyShift, levelKeyShift = 46, 41
	layerKeyShift, rowKeyShift   = 28, 14
	firstImageID                 = 1 << 12
)

// BeginImageAccess starts an access to image, which may be nil. The caller reports its texels to the returned observer,
// which is nil if none are needed, and then calls EndImageAccess or EndSample.
func (t *Trace) BeginImageAccess(op Operation, image *texture.Image) texture.TexelObserver {
	m := t.model
	a := &m.imageAccess
	if a.trace = nil; !t.appendEvent(eventSample, op, 0) {
		return nil
	}
	a.trace, a.firstLineIndex, a.previousKey, a.laneCount, a.levelCount, a.wideQuadCount, a.isFiltered = t, t.beginLines(), 0, 0, 0, 0, false
	if image == nil {
		a.image = nil
		return nil
	}
	if image != a.image {
		a.image, a.baseKey, a.tileShifts = image, m.identifyImage(image)<<imageKeyShift, [3]uint8{}
		// A line holds a tile that is as near to a square or cube as its texel count allows.
		for bit := range max(int(m.lineShift)-bits.Len(uint(image.Format.ByteSize-1)), 0) {
			a.tileShifts[bit%image.AxisCount()]++
		}
	}
	return a
}

// identifyImage numbers the images by their storage, which views share, in order of first use.
func (m *Model) identifyImage(image *texture.Image) uint64 {
	var storage any = image.ProceduralTexels
	if n := len(image.MipLevels); n > 0 && len(image.MipLevels[n-1]) > 0 {
		storage = &image.MipLevels[n-1][0]
	}
	id, isKnown := m.imageIDs[storage]
	if !isKnown {
		id = firstImageID + uint64(len(m.imageIDs))
		m.imageIDs[storage] = id
	}
	return id
}

func (a *imageAccess) addTile(level int32, x, y, z int32) {
	// Levels count from the smallest, which every view of an image has.
	key := a.baseKey + uint64(len(a.image.MipLevels)-int(level))<<levelKeyShift +
		uint64(z>>(a.tileShifts[2]%32))<<layerKeyShift + uint64(y>>(a.tileShifts[1]%32))<<rowKeyShift + uint64(x>>(a.tileShifts[0]%32))
	if key != a.previousKey {
		a.trace.appendLine(key)
		a.previousKey = key
	}
}

func (a *imageAccess) addToQuad(laneIndex int, x int32) {
	if laneIndex%4 == 0 {
		a.quadLowX, a.quadHighX = x, x
	}
	a.quadLowX, a.quadHighX = min(a.quadLowX, x), max(a.quadHighX, x)
	if limit := a.trace.model.machine.QuadRowBytes; laneIndex%4 == 3 && limit != 0 && int(a.quadHighX-a.quadLowX+1)*a.image.Format.ByteSize > limit {
		a.wideQuadCount++
	}
}

// ObserveTexel implements texture.TexelObserver.
func (a *imageAccess) ObserveTexel(level int32, at [3]int32) {
	a.addTile(level, at[0], at[1], at[2])
	a.texelIDs[a.laneCount%len(a.texelIDs)] = uint32(at[0] + at[1]<<14 + at[2]<<28)
	a.addToQuad(a.laneCount, at[0])
	a.laneCount++
}

// ObserveFootprint implements texture.TexelObserver.
func (a *imageAccess) ObserveFootprint(level int32, x, y, z texture.TexelRange, isFiltered bool) {
	a.addToQuad(a.levelCount, x.First)
	a.levelCount, a.isFiltered = a.levelCount+1, a.isFiltered || isFiltered
	addRow := func(row, slice int32) {
		if a.addTile(level, x.First, row, slice); a.spansTiles(x, 0) {
			a.addTile(level, x.Last, row, slice)
		}
	}
	if addRow(y.First, z.First); a.spansTiles(y, 1) {
		addRow(y.Last, z.First)
	}
	if a.spansTiles(z, 2) {
		if addRow(y.First, z.Last); a.spansTiles(y, 1) {
			addRow(y.Last, z.Last)
		}
	}
}

func (a *imageAccess) spansTiles(r texture.TexelRange, axis int) bool {
	return (r.First^r.Last)>>(a.tileShifts[axis]%32) != 0
}

// EndSample completes an access that uses a sampler.
func (t *Trace) EndSample(mask uint64) {
	m := t.model
	a, rates := &m.imageAccess, &m.device.Texture
	if a.trace == nil {
		return
	}
	laneCount, quadLaneCount := max(bits.OnesCount64(mask), 1), 4*bits.OnesCount64(lanes.FindActiveQuads(mask))
	passCount, texelBytes := 1, 0
	if a.image != nil {
		if texelBytes = a.image.Format.ByteSize; a.isFiltered && a.image.Format.Components[0].BitWidth > rates.FilterBits {
			passCount = len(a.image.Format.Components)
		}
		if a.isFiltered && a.image.Dim == texture.Dim3D {
			passCount *= 2
		}
	}
	minCycles := max(divideRoundingUp(quadLaneCount, rates.SamplesPerCycle), 1)
	cycles := minCycles * (passCount*max(a.levelCount, laneCount) + 4*a.wideQuadCount) / laneCount
	lineCount := t.endLines(a.firstLineIndex)
	t.completeAccess(eventSample, bench.SampleAccess, max(cycles, divideRoundingUp(lineCount, m.machine.ImageTagsPerCycle)), minCycles, lineCount, laneCount*texelBytes)
}

// EndImageAccess completes a load, store or atomic of channelCount channels.
func (t *Trace) EndImageAccess(direction Direction, mask uint64, channelCount int) {
	m := t.model
	a := &m.imageAccess
	if a.trace == nil {
		return
	}
	rate, texelBytes := m.device.Texture.FetchesPerCycle, 0
	if a.image != nil {
		if texelBytes, channelCount = a.image.Format.ByteSize, min(channelCount, len(a.image.Format.Components)); a.image.Dim == texture.DimBuffer {
			rate = m.device.Texture.BufferFetchesPerCycle
		}
	}
	lineCount, minCycles := t.endLines(a.firstLineIndex), m.countFetchCycles(mask, rate, channelCount)
	kind, cycles := accessEvents[direction], max(minCycles+4*a.wideQuadCount/m.device.Texture.FetchesPerCycle, divideRoundingUp(lineCount, m.machine.ImageTagsPerCycle))
	switch direction {
	case Load:
		kind = eventSample
	case Atomic:
		cycles, minCycles = countLanesPerAddress(&a.texelIDs, 1<<min(a.laneCount, len(a.texelIDs))-1), 1
	}
	t.completeAccess(kind, accessKinds[direction], cycles, minCycles, lineCount, bits.OnesCount64(mask)*texelBytes)
}

// countFetchCycles returns the time of an unfiltered access with format conversion, at rate lanes in each cycle.
func (m *Model) countFetchCycles(mask uint64, rate, channelCount int) int {
	cycles := divideRoundingUp(m.countPassLanes(mask), rate)
	if m.machine.HasBankedL0 {
		cycles = max(cycles, m.countTransferCycles(mask, channelCount))
	}
	return cycles
}

// FetchAttribute records a load of a vertex attribute with channelCount channels. Like the fixed-function fetch
// of other GPUs, it is not timed beyond L0.
func (t *Trace) FetchAttribute(op Operation, mask uint64, channelCount int) {
	if t.appendEvent(eventLoad, op, t.model.countFetchCycles(mask, t.model.device.Texture.BufferFetchesPerCycle, channelCount)) {
		t.endLines(t.beginLines())
	}
}
