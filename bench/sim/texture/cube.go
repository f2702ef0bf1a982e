package texture

import (
	"math"

	"github.com/shaderbench/shaderbench/compiler/softfloat"
)

const (
	cubeFaceCount = 6
	// cubeStride separates the cubes of an array in the third coordinate.
	cubeStride = 8
	// faceCenterCoord is the middle of a face, whose coordinates run from 1 to 2.
	faceCenterCoord = 1.5
)

// SelectCubeFace returns the results of RDNA2's v_cubeid, v_cubesc, v_cubetc and v_cubema for a direction: the face,
// the two coordinates across it, and twice the coordinate along the major axis.
func SelectCubeFace(x, y, z float32) (face, sc, tc, ma float32) {
	ax, ay, az := abs(x), abs(y), abs(z)
	switch {
	case az >= ax && az >= ay && z < 0:
		return 5, -x, -y, 2 * z
	case az >= ax && az >= ay:
		return 4, x, -y, 2 * z
	case ay >= ax && y < 0:
		return 3, x, -z, 2 * y
	case ay >= ax:
		return 2, x, z, 2 * y
	case x < 0:
		return 1, z, -y, 2 * x
	}
	return 0, -z, -y, 2 * x
}

func abs(v float32) float32 { return math.Float32frombits(math.Float32bits(v) &^ (1 << 31)) }

// ProjectCube turns a direction and an array layer (0 if there is none) into the coordinates of a cube lookup, bit
// for bit as RDNA2 code does: fma(sc, rcp(|ma|), 1.5), the same for tc, and fma(roundEven(layer), 8, face).
func ProjectCube(x, y, z, layer float32) [3]float32 {
	face, sc, tc, ma := SelectCubeFace(x, y, z)
	scale := 1 / abs(ma)
	layer = float32(math.RoundToEven(float64(layer)))
	return [3]float32{fma(sc, scale, faceCenterCoord), fma(tc, scale, faceCenterCoord), fma(layer, cubeStride, face)}
}

func fma(a, b, c float32) float32 {
	bits := func(v float32) uint64 { return uint64(math.Float32bits(v)) }
	return math.Float32frombits(uint32(softfloat.F32.FMA(bits(a), bits(b), bits(c))))
}

// faceBasis holds, for each face, the directions of growing s, of growing t and of its centre.
var faceBasis = [cubeFaceCount][3][3]float32{
	{{0, 0, -1}, {0, -1, 0}, {1, 0, 0}},
	{{0, 0, 1}, {0, -1, 0}, {-1, 0, 0}},
	{{1, 0, 0}, {0, 0, 1}, {0, 1, 0}},
	{{1, 0, 0}, {0, 0, -1}, {0, -1, 0}},
	{{1, 0, 0}, {0, -1, 0}, {0, 0, 1}},
	{{-1, 0, 0}, {0, -1, 0}, {0, 0, -1}},
}

// computeDirection returns the point of a face that lies s and t from its centre, on a cube of side 1.
func computeDirection(face int32, s, t float32) (d [3]float32) {
	basis := &faceBasis[face]
	for axis := range d {
		d[axis] = s*basis[0][axis] + t*basis[1][axis] + basis[2][axis]/2
	}
	return d
}

// decodeCubeAndFace decodes the third coordinate of a cube lookup.
func decodeCubeAndFace(coordinate float32) (cube, face int32) {
	id := floorToInt(float64(coordinate))
	return id >> 3, min(id&(cubeStride-1), cubeFaceCount-1)
}

// projectOntoFace moves a point to the plane of another's face, so that a quad across an edge has true derivatives.
func projectOntoFace(anchor, point [3]float32) [3]float32 {
	_, to := decodeCubeAndFace(anchor[2])
	_, from := decodeCubeAndFace(point[2])
	if from == to {
		return point
	}
	d := computeDirection(from, point[0]-faceCenterCoord, point[1]-faceCenterCoord)
	var dot [3]float32
	for i, b := range faceBasis[to] {
		dot[i] = d[0]*b[0] + d[1]*b[1] + d[2]*b[2]
	}
	ma := 2 * abs(dot[2])
	return [3]float32{dot[0]/ma + faceCenterCoord, dot[1]/ma + faceCenterCoord, anchor[2]}
}

// wrapAcrossEdge maps a texel just outside a cube's face to the one on the neighbouring face. Past a corner, where three
// faces meet, it gives one of the three texels.
func wrapAcrossEdge(coord [3]int32, size int32) [3]int32 {
	if uint32(coord[0]) < uint32(size) && uint32(coord[1]) < uint32(size) {
		return coord
	}
	face, n := coord[2]%cubeFaceCount, float32(size)
	d := computeDirection(face, (float32(coord[0])+0.5)/n-0.5, (float32(coord[1])+0.5)/n-0.5)
	next, sc, tc, ma := SelectCubeFace(d[0], d[1], d[2])
	index := func(c float32) int32 { return ClampToEdge.wrapCoordinate(floorToInt(float64((c/abs(ma)+0.5)*n)), size) }
	return [3]int32{index(sc), index(tc), coord[2] - face + int32(next)}
}
