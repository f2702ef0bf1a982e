package texture

import "math"

// ComputeQuadLod returns the level of detail that all four lanes of a quad share, from the coordinates of its top left, top
// right and bottom left lanes (lanes 0, 1 and 2).
func (img *Image) ComputeQuadLod(topLeft, topRight, bottomLeft [3]float32) float32 {
	if img.Dim == DimCube {
		topRight, bottomLeft = projectOntoFace(topLeft, topRight), projectOntoFace(topLeft, bottomLeft)
	}
	var dx, dy [3]float32
	for axis := range dx {
		dx[axis], dy[axis] = topRight[axis]-topLeft[axis], bottomLeft[axis]-topLeft[axis]
	}
	return img.ComputeGradientLod(dx, dy)
}

// ComputeGradientLod returns the level of detail for the change of the coordinates from one pixel to the next.
// Entries past the image's axes are ignored.
func (img *Image) ComputeGradientLod(dx, dy [3]float32) float32 {
	size := img.computeExtent(0)
	var alongX, alongY float64
	for axis := range img.AxisCount() {
		x, y := float64(dx[axis])*float64(size[axis]), float64(dy[axis])*float64(size[axis])
		alongX += x * x
		alongY += y * y
	}
	return clamp(float32(math.Log2(max(alongX, alongY))/2), -lodLimit, lodLimit)
}

// lodLimit keeps a level of detail finite, as the hardware's fixed-point one is.
const lodLimit = 128

// clamp limits a value to a range, and takes NaN to the lower bound.
func clamp(v, low, high float32) float32 {
	if v > low {
		return min(v, high)
	}
	return low
}

// QueryLod returns the mip level that a lookup would read, and its unclamped level of detail.
func (img *Image) QueryLod(s *Sampler, lod float32) (level, unclamped float32) {
	return img.selectMipLevel(s, clamp(lod, s.MinLod, s.MaxLod)), lod
}

// selectMipLevel returns the mip level for a clamped level of detail. It has a fraction only if the sampler blends levels.
func (img *Image) selectMipLevel(s *Sampler, lod float32) float32 {
	level := clamp(lod, 0, float32(len(img.MipLevels)-1))
	if s.MipFilter == Nearest {
		return float32(math.Ceil(float64(level)+0.5)) - 1
	}
	return level
}
