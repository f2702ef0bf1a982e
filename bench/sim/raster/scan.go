package raster

import (
	"math"

	"github.com/shaderbench/shaderbench/bench/sim"
)

// tileSize is the width and height of the blocks in which pixels are traversed. One tile fills the widest wave.
const tileSize = 8

// edgeFunction is a function of a pixel's position that is negative if its centre is outside.
type edgeFunction struct{ stepX, stepY, originValue int64 }

// newEdgeFunction takes an edge of a clockwise polygon, and applies the top-left fill rule.
func newEdgeFunction(a, b *screenVertex) edgeFunction {
	dx, dy := b.x-a.x, b.y-a.y
	e := edgeFunction{-dy * subpixelScale, dx * subpixelScale, dx*(subpixelScale/2-a.y) - dy*(subpixelScale/2-a.x)}
	if dy > 0 || dy == 0 && dx < 0 {
		e.originValue--
	}
	return e
}

func (e *edgeFunction) evaluate(x, y int64) int64 { return e.originValue + e.stepX*x + e.stepY*y }

// rectangle is a range of pixels, excluding its right and bottom bounds.
type rectangle struct{ left, top, right, bottom int64 }

// computeScissor returns the pixels whose centres are in both the viewport and the framebuffer.
func (r *rasterizer) computeScissor() rectangle {
	span := func(start, size float32, limit int) (int64, int64) {
		a, b := snapToSubpixel(float64(start)), snapToSubpixel(float64(start)+float64(size))
		return max((min(a, b)+subpixelScale/2-1)/subpixelScale, 0), min((max(a, b)+subpixelScale/2-1)/subpixelScale, int64(limit))
	}
	var b rectangle
	b.left, b.right = span(r.Viewport.X, r.Viewport.Width, r.framebuffer.Width)
	b.top, b.bottom = span(r.Viewport.Y, r.Viewport.Height, r.framebuffer.Height)
	return b
}

// rasterizePolygon rasterises a triangle or parallelogram.
func (r *rasterizer) rasterizePolygon(polygon []screenVertex) {
	size := computeSignedArea(&polygon[0], &polygon[1], &polygon[2])
	if size == 0 {
		return
	}
	var edges [4]edgeFunction
	bounds := rectangle{math.MaxInt64, math.MaxInt64, 0, 0}
	for i := range polygon {
		a, b := &polygon[i], &polygon[(i+1)%len(polygon)]
		bounds = rectangle{min(bounds.left, a.x/subpixelScale), min(bounds.top, a.y/subpixelScale), max(bounds.right, a.x/subpixelScale+1), max(bounds.bottom, a.y/subpixelScale+1)}
		if size < 0 {
			a, b = b, a
		}
		edges[i] = newEdgeFunction(a, b)
	}
	b := r.computeScissor()
	b = rectangle{max(b.left, bounds.left), max(b.top, bounds.top), min(b.right, bounds.right), min(b.bottom, bounds.bottom)}
	g := newPlaneGradients(&polygon[0], &polygon[1], &polygon[2])
	for y := b.top &^ (tileSize - 1); y < b.bottom && r.err == nil; y += tileSize {
		for x := b.left &^ (tileSize - 1); x < b.right && r.err == nil; x += tileSize {
			if r.tileCount++; r.tileCount > maxTileCount {
				r.err = sim.Faultf(sim.StepLimitExceeded, "the draw exceeds the limit of %d traversed pixels", maxTileCount*tileSize*tileSize)
			}
			covered := computeCoverage(edges[:len(polygon)], b, x, y)
			for lane := 0; covered != 0; lane, covered = lane+4, covered>>4 {
				if covered&0xf != 0 {
					dx, dy := decodeMortonIndex(lane)
					r.addQuad(&g, x+dx, y+dy, covered&0xf)
				}
			}
		}
	}
}

// decodeMortonIndex walks a tile in Z order, so that a wave of any width covers a compact block.
func decodeMortonIndex(lane int) (x, y int64) {
	return int64(lane&1 | lane>>1&2 | lane>>2&4), int64(lane>>1&1 | lane>>2&2 | lane>>3&4)
}

// computeCoverage returns a bit for each pixel of a tile that is inside the edges and the rectangle.
func computeCoverage(edges []edgeFunction, b rectangle, left, top int64) uint64 {
	fullyCovered := left >= b.left && top >= b.top && left+tileSize <= b.right && top+tileSize <= b.bottom
	for i := range edges {
		e := &edges[i]
		corner, acrossX, acrossY := e.evaluate(left, top), e.stepX*(tileSize-1), e.stepY*(tileSize-1)
		if corner+max(acrossX, 0)+max(acrossY, 0) < 0 {
			return 0
		}
		fullyCovered = fullyCovered && corner+min(acrossX, 0)+min(acrossY, 0) >= 0
	}
	if fullyCovered {
		return math.MaxUint64
	}
	var covered uint64
	for lane := range tileSize * tileSize {
		x, y := decodeMortonIndex(lane)
		x, y = x+left, y+top
		outside := (x - b.left) | (y - b.top) | (b.right - 1 - x) | (b.bottom - 1 - y)
		for i := range edges {
			outside |= edges[i].evaluate(x, y)
		}
		covered |= uint64(^outside) >> 63 << lane
	}
	return covered
}

// addQuad appends a quad to the current wave, unless early tests reject all its fragments.
func (r *rasterizer) addQuad(g *planeGradients, left, top int64, covered uint64) {
	w := &r.wave
	for i := range 4 {
		lane, px, py := w.LaneCount+i, left+int64(i&1), top+int64(i>>1)
		x, y := float64(px*subpixelScale+subpixelScale/2-g.origin.x), float64(py*subpixelScale+subpixelScale/2-g.origin.y)
		clipW := 1 / g.interpolate(inverseWInterpolant, x, y)
		second, third := g.interpolate(weight1Interpolant, x, y), g.interpolate(weight2Interpolant, x, y)
		w.X[lane], w.Y[lane] = uint32(px), uint32(py)
		w.Z[lane], w.W[lane] = encodeFloat32(g.interpolate(depthInterpolant, x, y)), encodeFloat32(clipW)
		w.PerspectiveBarycentrics[0][lane], w.PerspectiveBarycentrics[1][lane] = encodeFloat32(second*clipW), encodeFloat32(third*clipW)
		w.LinearBarycentrics[0][lane], w.LinearBarycentrics[1][lane] = encodeFloat32(second*r.vertexW[1]), encodeFloat32(third*r.vertexW[2])
		if r.HasEarlyFragmentTests && covered>>i&1 != 0 && !r.depthStencil.testFragment(w, lane, false) {
			covered &^= 1 << i
		}
	}
	if covered == 0 {
		return
	}
	w.CoverageMask |= covered << w.LaneCount
	if w.LaneCount += 4; w.LaneCount == r.waveSize {
		r.flushWave()
	}
}
