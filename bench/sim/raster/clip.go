package raster

import (
	"math"
	"slices"

	"github.com/shaderbench/shaderbench/bench/sim"
)

// clipVertex is a point of a primitive in clip space. Clipping changes only its weights, never the varyings.
type clipVertex struct {
	position           [4]float64
	clipCullDistances  [sim.MaxClipCullDistances]float64
	barycentricWeights [3]float64 // barycentric, relative to the unclipped primitive
	pointSize          float64
}

const (
	// guardBandExtent is the extent, in viewports, beyond which a primitive is clipped in x and y. Clipping perturbs its edges.
	guardBandExtent = 16
	// viewPlaneCount is the number of planes that precede the shader's clip distances.
	viewPlaneCount = 7
	minClipW       = 1e-30
)

// computePlaneDistance returns the signed distance to a clip plane, which is negative outside.
func (p *Pipeline) computePlaneDistance(v *clipVertex, plane int) float64 {
	z, w := v.position[2], v.position[3]
	switch {
	case plane < 2 && p.Depth.ClampEnable:
		return 0
	case plane == 0:
		return z
	case plane == 1:
		return w - z
	case plane < 4:
		return guardBandExtent*w + v.position[plane-2]
	case plane < 6:
		return guardBandExtent*w - v.position[plane-4]
	case plane == 6:
		return w - minClipW
	}
	return v.clipCullDistances[plane-viewPlaneCount]
}

func (p *Pipeline) countClipPlanes() int {
	return viewPlaneCount + min(p.ClipDistanceCount, sim.MaxClipCullDistances)
}

func (p *Pipeline) isInsideClipVolume(v *clipVertex) bool {
	for plane := range p.countClipPlanes() {
		if p.computePlaneDistance(v, plane) < 0 {
			return false
		}
	}
	return true
}

// isCulled reports whether a primitive has a non-finite position, or a cull distance that is negative at every vertex.
func (p *Pipeline) isCulled(corners []clipVertex) bool {
	for k := range corners {
		at := &corners[k].position
		if sum := at[0] + at[1] + at[2] + at[3]; math.IsNaN(sum) || math.IsInf(sum, 0) {
			return true
		}
	}
	for i := p.ClipDistanceCount; i < min(p.ClipDistanceCount+p.CullDistanceCount, sim.MaxClipCullDistances); i++ {
		if !slices.ContainsFunc(corners, func(v clipVertex) bool { return v.clipCullDistances[i] >= 0 }) {
			return true
		}
	}
	return false
}

// intersectPlane returns where an edge crosses a plane. Interpolating from the inside vertex gives adjacent primitives the same point.
func (p *Pipeline) intersectPlane(in, out clipVertex, plane int) clipVertex {
	t := p.computePlaneDistance(&in, plane) / (p.computePlaneDistance(&in, plane) - p.computePlaneDistance(&out, plane))
	move := func(from, to []float64) {
		for i := range from {
			from[i] += float64(t * (to[i] - from[i]))
		}
	}
	move(in.position[:], out.position[:])
	move(in.clipCullDistances[:], out.clipCullDistances[:])
	move(in.barycentricWeights[:], out.barycentricWeights[:])
	return in
}

func (p *Pipeline) clipLine(a, b clipVertex) (from, to clipVertex, visible bool) {
	for plane := range p.countClipPlanes() {
		switch aOut, bOut := p.computePlaneDistance(&a, plane) < 0, p.computePlaneDistance(&b, plane) < 0; {
		case aOut && bOut:
			return a, b, false
		case aOut:
			a = p.intersectPlane(b, a, plane)
		case bOut:
			b = p.intersectPlane(a, b, plane)
		}
	}
	return a, b, true
}

func (p *Pipeline) clipPolygon(polygon []clipVertex) []clipVertex {
	if p.isInsideClipVolume(&polygon[0]) && p.isInsideClipVolume(&polygon[1]) && p.isInsideClipVolume(&polygon[2]) {
		return polygon
	}
	for plane := range p.countClipPlanes() {
		var clipped []clipVertex
		for i, a := range polygon {
			b := polygon[(i+1)%len(polygon)]
			switch aOut, bOut := p.computePlaneDistance(&a, plane) < 0, p.computePlaneDistance(&b, plane) < 0; {
			case !aOut && !bOut:
				clipped = append(clipped, a)
			case !aOut:
				clipped = append(clipped, a, p.intersectPlane(a, b, plane))
			case !bOut:
				clipped = append(clipped, p.intersectPlane(b, a, plane))
			}
		}
		polygon = clipped
	}
	return polygon
}
