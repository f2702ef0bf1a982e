package raster

import (
	"math"

	"github.com/shaderbench/shaderbench/bench/sim/texture"
)

const (
	// subpixelScale is the size of a pixel in the fixed-point coordinates to which vertices snap.
	subpixelScale = 256
	// maxCoordinate keeps the products of two coordinates within 64 bits.
	maxCoordinate = 1 << 29
	maxPointSize  = 255
)

// The quantities that vary linearly across the screen.
const (
	depthInterpolant    = iota
	inverseWInterpolant // 1/w
	weight1Interpolant  // the second vertex's weight, over w
	weight2Interpolant
	interpolantCount
)

// screenVertex is a vertex in the framebuffer.
type screenVertex struct {
	x, y         int64
	interpolants [interpolantCount]float64
}

func snapToSubpixel(v float64) int64 {
	if math.IsNaN(v) {
		return 0
	}
	return int64(math.RoundToEven(min(max(v*subpixelScale, -maxCoordinate), maxCoordinate)))
}

func (p *Pipeline) projectVertex(v clipVertex) screenVertex {
	view, w := &p.Viewport, v.position[3]
	return screenVertex{
		x: snapToSubpixel(float64(view.X) + float64((v.position[0]/w+1)*float64(view.Width/2))),
		y: snapToSubpixel(float64(view.Y) + float64((v.position[1]/w+1)*float64(view.Height/2))),
		interpolants: [interpolantCount]float64{
			float64(view.MinDepth) + float64(v.position[2]/w*(float64(view.MaxDepth)-float64(view.MinDepth))),
			1 / w, v.barycentricWeights[1] / w, v.barycentricWeights[2] / w,
		},
	}
}

// computeSignedArea is twice a triangle's signed area: negative if it winds counter-clockwise, as y points down.
func computeSignedArea(a, b, c *screenVertex) int64 { return (b.x-a.x)*(c.y-a.y) - (c.x-a.x)*(b.y-a.y) }

// planeGradients gives the terms at any point of a triangle's plane.
type planeGradients struct {
	origin screenVertex
	dx, dy [interpolantCount]float64 // for each fixed-point step
}

func newPlaneGradients(a, b, c *screenVertex) planeGradients {
	g, size := planeGradients{origin: *a}, float64(computeSignedArea(a, b, c))
	for i := range interpolantCount {
		toB, toC := b.interpolants[i]-a.interpolants[i], c.interpolants[i]-a.interpolants[i]
		g.dx[i] = (float64(toB*float64(c.y-a.y)) - float64(toC*float64(b.y-a.y))) / size
		g.dy[i] = (float64(toC*float64(b.x-a.x)) - float64(toB*float64(c.x-a.x))) / size
	}
	return g
}

// interpolate converts each product, so that no platform fuses it with the sum and all give the same bits.
func (g *planeGradients) interpolate(term int, x, y float64) float64 {
	return g.origin.interpolants[term] + float64(g.dx[term]*x) + float64(g.dy[term]*y)
}

func (r *rasterizer) drawPolygon(clipped []clipVertex) {
	polygon := make([]screenVertex, 0, 8)
	var total, largest int64
	largestIndex := 0
	for i := range clipped {
		if polygon = append(polygon, r.projectVertex(clipped[i])); i >= 2 {
			size := computeSignedArea(&polygon[0], &polygon[i-1], &polygon[i])
			if total += size; abs(size) > largest {
				largest, largestIndex = abs(size), i
			}
		}
	}
	if total == 0 {
		return
	}
	r.primitive.IsFrontFacing = total < 0
	bias := r.computeDepthBias(polygon, newPlaneGradients(&polygon[0], &polygon[largestIndex-1], &polygon[largestIndex]))
	for i := range polygon {
		polygon[i].interpolants[depthInterpolant] += bias
	}
	for i, v := range polygon {
		switch {
		case r.PolygonMode == PolygonLine:
			r.drawLine(v, polygon[(i+1)%len(polygon)])
			r.flushWave() // edges overlap, and the fragments of one wave must not
		case r.PolygonMode == PolygonPoint:
			r.rasterizePolygon(expandPoint(v, clipped[i].pointSize))
			r.flushWave()
		case i >= 2:
			r.rasterizePolygon([]screenVertex{polygon[0], polygon[i-1], v})
		}
	}
}

func abs(v int64) int64 { return max(v, -v) }

func (r *rasterizer) computeDepthBias(polygon []screenVertex, g planeGradients) float64 {
	state := &r.Depth
	if state.BiasConstant == 0 && state.BiasSlope == 0 || !r.depthStencil.hasDepth {
		return 0
	}
	unit := math.Ldexp(1, -r.depthStencil.depthComponent.BitWidth)
	if r.depthStencil.depthComponent.NumericFormat == texture.SFloat {
		var maxDepth float64
		for _, v := range polygon {
			maxDepth = max(maxDepth, math.Abs(v.interpolants[depthInterpolant]))
		}
		_, exponent := math.Frexp(max(maxDepth, 0x1p-126))
		unit = math.Ldexp(1, exponent-24)
	}
	slope := max(math.Abs(g.dx[depthInterpolant]), math.Abs(g.dy[depthInterpolant])) * subpixelScale
	bias := float64(slope*float64(state.BiasSlope)) + float64(unit*float64(state.BiasConstant))
	switch limit := float64(state.BiasClamp); {
	case limit > 0:
		return min(bias, limit)
	case limit < 0:
		return max(bias, limit)
	}
	return bias
}

func (v screenVertex) translate(dx, dy int64) screenVertex {
	v.x, v.y = v.x+dx, v.y+dy
	return v
}

// drawLine draws a parallelogram one pixel thick along the minor axis, as Vulkan allows for lines that are not strict.
func (r *rasterizer) drawLine(a, b screenVertex) {
	dx, dy := int64(0), int64(subpixelScale/2)
	if abs(b.y-a.y) > abs(b.x-a.x) {
		dx, dy = dy, dx
	}
	r.rasterizePolygon([]screenVertex{a.translate(-dx, -dy), a.translate(dx, dy), b.translate(dx, dy), b.translate(-dx, -dy)})
}

// expandPoint returns the corners of a point: top left, top right, bottom right, bottom left.
func expandPoint(centre screenVertex, size float64) []screenVertex {
	half := min(max(snapToSubpixel(size), subpixelScale), maxPointSize*subpixelScale) / 2
	return []screenVertex{centre.translate(-half, -half), centre.translate(half, -half), centre.translate(half, half), centre.translate(-half, half)}
}

// drawPoint uses the two weights as the point's coordinates. Its three vertices are the same, so no varying changes.
func (r *rasterizer) drawPoint(v clipVertex) {
	corners := expandPoint(r.projectVertex(v), v.pointSize)
	one := corners[0].interpolants[inverseWInterpolant]
	corners[1].interpolants[weight1Interpolant], corners[2].interpolants[weight1Interpolant], corners[2].interpolants[weight2Interpolant] = one, one, one
	r.primitive.PointCoord = [2][3]uint32{{1: encodeFloat32(1)}, {2: encodeFloat32(1)}}
	r.rasterizePolygon(corners)
}
