package raster

import (
	"github.com/shaderbench/shaderbench/bench/sim"
)

// Limits of one draw. Exceeding one causes a sim.StepLimitExceeded fault.
const (
	// MaxVertexCount bounds the vertices of all instances together.
	MaxVertexCount = 1 << 22
	// maxStoredWords bounds the outputs of one instance's vertices.
	maxStoredWords = 1 << 25
	// maxTileCount bounds the rasterisation work, which no shader's step budget covers.
	maxTileCount = 1 << 22
)

// rasterizer holds the state of a draw in progress.
type rasterizer struct {
	*Pipeline
	framebuffer    *Framebuffer
	fragmentShader sim.Executor
	waveSize       int // lanes in a fragment wave
	vertexCache    vertexCache
	depthStencil   depthStencilUnit

	primitive sim.Primitive
	// vertexIndices holds the primitive's vertices, whose varyings are loaded only if it produces a fragment.
	vertexIndices     [3]uint32
	hasLoadedVaryings bool
	vertexW           [3]float64
	wave              sim.FragmentWave
	tileCount         int
	err               error
}

// Run draws with executors on which Bind has been called. The fragment executor may be nil.
func (p *Pipeline) Run(vertex, fragment sim.Executor, target *Framebuffer, draw DrawCommand) error {
	if uint64(draw.VertexCount)*uint64(draw.InstanceCount) > MaxVertexCount {
		return sim.Faultf(sim.StepLimitExceeded, "a draw of %d vertices exceeds the limit of %d", uint64(draw.VertexCount)*uint64(draw.InstanceCount), MaxVertexCount)
	}
	if draw.VertexCount == 0 {
		return nil
	}
	r := &rasterizer{Pipeline: p, framebuffer: target, fragmentShader: fragment, waveSize: sim.MaxLanes, depthStencil: newDepthStencilUnit(p, target.DepthStencil)}
	if fragment != nil {
		r.waveSize = fragment.Width()
	}
	r.wave.Primitive = &r.primitive
	distinct, order := draw.deduplicateVertices()
	for instance := range draw.InstanceCount {
		if err := r.vertexCache.shadeVertices(vertex, distinct, draw, instance); err != nil {
			return err
		}
		for r.primitive.ID = 0; r.err == nil; r.primitive.ID++ {
			positions, n := draw.Topology.assemblePrimitive(r.primitive.ID, draw.VertexCount)
			if n == 0 {
				break
			}
			for k := range r.vertexIndices {
				r.vertexIndices[k] = order[positions[min(k, n-1)]]
			}
			r.drawPrimitive(n)
		}
		if r.err != nil {
			return r.err
		}
	}
	return nil
}

// deduplicateVertices returns the vertex indices to shade, each once, and where in that list each vertex of the draw is.
func (draw DrawCommand) deduplicateVertices() (distinct, order []uint32) {
	order = make([]uint32, draw.VertexCount)
	seen := map[uint32]uint32{}
	for i := range draw.VertexCount {
		index := draw.FirstVertex + i
		order[i] = uint32(len(distinct))
		if draw.Indices != nil {
			if uint64(index) < uint64(len(draw.Indices)) {
				index = draw.Indices[index]
			} else {
				index = 0
			}
			if at, ok := seen[index]; ok {
				order[i] = at
				continue
			}
			seen[index] = order[i]
		}
		distinct = append(distinct, index)
	}
	return distinct, order
}

// assemblePrimitive returns the positions in the draw of the n vertices of primitive i, the provoking one first.
// Past the last primitive, n is 0.
func (t Topology) assemblePrimitive(i, count uint32) (positions [3]uint32, n int) {
	var last uint32
	switch odd := i & 1; t {
	case PointList:
		positions, n, last = [3]uint32{i}, 1, i
	case LineList:
		positions, n, last = [3]uint32{2 * i, 2*i + 1}, 2, 2*i+1
	case LineStrip:
		positions, n, last = [3]uint32{i, i + 1}, 2, i+1
	case TriangleList:
		positions, n, last = [3]uint32{3 * i, 3*i + 1, 3*i + 2}, 3, 3*i+2
	case TriangleStrip:
		positions, n, last = [3]uint32{i, i + 1 + odd, i + 2 - odd}, 3, i+2
	case TriangleFan:
		positions, n, last = [3]uint32{i + 1, i + 2, 0}, 3, i+2
	case LineListWithAdjacency:
		positions, n, last = [3]uint32{4*i + 1, 4*i + 2}, 2, 4*i+3
	case LineStripWithAdjacency:
		positions, n, last = [3]uint32{i + 1, i + 2}, 2, i+3
	case TriangleListWithAdjacency:
		positions, n, last = [3]uint32{6 * i, 6*i + 2, 6*i + 4}, 3, 6*i+5
	case TriangleStripWithAdjacency:
		positions, n, last = [3]uint32{2 * i, 2 * (i + 1 + odd), 2 * (i + 2 - odd)}, 3, 2*i+5
	}
	if last >= count {
		n = 0
	}
	return positions, n
}

func (r *rasterizer) drawPrimitive(n int) {
	var corners [3]clipVertex
	for k, v := range r.vertexIndices {
		corners[k] = r.vertexCache.loadClipVertex(v, k)
		r.vertexW[k] = corners[k].position[3]
	}
	if r.isCulled(corners[:n]) {
		return
	}
	r.hasLoadedVaryings, r.primitive.IsFrontFacing, r.primitive.PointCoord = false, true, [2][3]uint32{}
	misc := r.vertexCache.builtIns[r.vertexIndices[0]].miscExport
	r.primitive.Layer, r.primitive.ViewportIndex = misc[sim.LayerComponent], misc[sim.ViewportIndexComponent]
	switch n {
	case 1:
		if r.isInsideClipVolume(&corners[0]) {
			r.drawPoint(corners[0])
		}
	case 2:
		if a, b, visible := r.clipLine(corners[0], corners[1]); visible {
			r.drawLine(r.projectVertex(a), r.projectVertex(b))
		}
	default:
		r.drawPolygon(r.clipPolygon(corners[:]))
	}
	r.flushWave()
}
