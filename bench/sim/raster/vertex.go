package raster

import (
	"math"

	"github.com/shaderbench/shaderbench/bench/sim"
)

// vertexCache holds the shaded vertices of one instance.
type vertexCache struct {
	wave           sim.VertexWave
	waveSize       int
	builtIns       []builtInOutputs
	waveSlotRanges []slotRange
	// slots and values are the varying components that each wave wrote, a row of lanes for each.
	slots  []uint8
	values []uint32
}

// builtInOutputs holds the vertex outputs that the fixed-function stages read.
type builtInOutputs struct {
	position, miscExport [4]uint32
	clipCullDistances    [sim.MaxClipCullDistances]uint32
}

// slotRange is a range of slots, and of rows of values.
type slotRange struct{ start, end int }

func (s *vertexCache) shadeVertices(shader sim.Executor, indices []uint32, draw DrawCommand, instance uint32) error {
	s.waveSize, s.builtIns, s.waveSlotRanges, s.slots, s.values = shader.Width(), s.builtIns[:0], s.waveSlotRanges[:0], s.slots[:0], s.values[:0]
	w := &s.wave
	w.InstanceIndex, w.BaseInstance = draw.FirstInstance+instance, draw.FirstInstance
	if draw.Indices == nil {
		w.BaseVertex = draw.FirstVertex
	}
	for ; len(indices) > 0; indices = indices[w.LaneCount:] {
		w.LaneCount = copy(w.VertexIndex[:s.waveSize], indices)
		if err := shader.ShadeVertices(w); err != nil {
			return err
		}
		s.storeOutputs(w)
		if len(s.values)+16*len(s.builtIns) > maxStoredWords {
			return sim.Faultf(sim.StepLimitExceeded, "the vertices of one instance exceed the limit of %d MiB", maxStoredWords>>18)
		}
	}
	return nil
}

// storeOutputs moves a wave's outputs into the cache.
func (s *vertexCache) storeOutputs(w *sim.VertexWave) {
	for lane := range w.LaneCount {
		v := builtInOutputs{position: readLaneOutput(&w.Position, lane), miscExport: readLaneOutput(&w.MiscExport, lane)}
		if w.MiscExport.WrittenMask&(1<<sim.PointSizeComponent) == 0 {
			v.miscExport[sim.PointSizeComponent] = math.Float32bits(1)
		}
		for i := range w.ClipCullDistances {
			*(*[4]uint32)(v.clipCullDistances[4*i:]) = readLaneOutput(&w.ClipCullDistances[i], lane)
		}
		s.builtIns = append(s.builtIns, v)
	}
	w.Position.WrittenMask, w.MiscExport.WrittenMask = 0, 0
	for i := range w.ClipCullDistances {
		w.ClipCullDistances[i].WrittenMask = 0
	}
	start := len(s.slots)
	for location := range w.Varyings {
		out := &w.Varyings[location]
		for component := 0; out.WrittenMask != 0; component, out.WrittenMask = component+1, out.WrittenMask>>1 {
			if out.WrittenMask&1 != 0 {
				s.slots = append(s.slots, uint8(4*location+component))
				s.values = append(s.values, out.Values[component][:s.waveSize]...)
			}
		}
	}
	s.waveSlotRanges = append(s.waveSlotRanges, slotRange{start, len(s.slots)})
}

// readLaneOutput returns one lane of an output, with 0 for the components that the shader did not write.
func readLaneOutput(out *sim.WaveOutput, lane int) (v [4]uint32) {
	for component := range v {
		if out.WrittenMask>>component&1 != 0 {
			v[component] = out.Values[component][lane]
		}
	}
	return v
}

// loadVaryings copies a cached vertex's varyings to the given corner of a primitive.
func (s *vertexCache) loadVaryings(p *sim.Primitive, corner int, vertex uint32) {
	wave, lane := s.waveSlotRanges[int(vertex)/s.waveSize], int(vertex)%s.waveSize
	for row := wave.start; row < wave.end; row++ {
		p.Varyings[s.slots[row]/4][s.slots[row]%4][corner] = s.values[row*s.waveSize+lane]
	}
	for i, distance := range s.builtIns[vertex].clipCullDistances {
		p.ClipCullDistances[i][corner] = distance
	}
}

func (s *vertexCache) loadClipVertex(vertex uint32, corner int) (v clipVertex) {
	stored := &s.builtIns[vertex]
	for i, bits := range stored.position {
		v.position[i] = decodeFloat32(bits)
	}
	for i, bits := range stored.clipCullDistances {
		v.clipCullDistances[i] = decodeFloat32(bits)
	}
	v.barycentricWeights[corner], v.pointSize = 1, decodeFloat32(stored.miscExport[sim.PointSizeComponent])
	return v
}

func decodeFloat32(bits uint32) float64 { return float64(math.Float32frombits(bits)) }
func encodeFloat32(v float64) uint32    { return math.Float32bits(float32(v)) }
