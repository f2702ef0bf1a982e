package raster

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/shaderbench/shaderbench/bench/sim"
	"github.com/shaderbench/shaderbench/bench/sim/texture"
)

// stubExecutor passes positions through, with the vertex index as a varying, and colours pixels (1, varying, z, facing).
type stubExecutor struct {
	sim.Executor
	positions     [][4]float32
	vertexCount   int
	fragmentCount int
}

func (s *stubExecutor) Width() int { return 16 }

func (s *stubExecutor) ShadeVertices(w *sim.VertexWave) error {
	w.Position.WrittenMask, w.Varyings[0].WrittenMask = 0xf, 1
	for lane, index := range w.VertexIndex[:w.LaneCount] {
		for c, v := range s.positions[index] {
			w.Position.Values[c][lane] = math.Float32bits(v)
		}
		w.Varyings[0].Values[0][lane] = encodeFloat32(float64(index))
		s.vertexCount++
	}
	return nil
}

func (s *stubExecutor) ShadeFragments(w *sim.FragmentWave) error {
	p0, p10, p20 := sim.ComputePlaneEquation(w.Primitive.Varyings[0][0])
	out := &w.Colors[0]
	out.WrittenMask = 0xf
	for lane := range w.LaneCount {
		varying := decodeFloat32(p0) + decodeFloat32(w.PerspectiveBarycentrics[0][lane])*decodeFloat32(p10) + decodeFloat32(w.PerspectiveBarycentrics[1][lane])*decodeFloat32(p20)
		out.Values[0][lane], out.Values[1][lane], out.Values[2][lane], out.Values[3][lane] = encodeFloat32(1), encodeFloat32(varying), w.Z[lane], 0
		if w.Primitive.IsFrontFacing {
			out.Values[3][lane] = encodeFloat32(1)
		}
		s.fragmentCount += int(w.CoverageMask >> lane & 1)
	}
	return nil
}

const framebufferSize = 20

type drawFixture struct {
	Pipeline
	Framebuffer
	stubExecutor
}

// newDrawFixture enables additive blending, so that red counts the fragments at each pixel.
func newDrawFixture() *drawFixture {
	sum := BlendEquation{BlendFactorOne, BlendFactorOne, BlendOpAdd}
	s := &drawFixture{Pipeline: Pipeline{Viewport: Viewport{0, 0, framebufferSize, framebufferSize, 0, 1}, Blend: BlendState{IsEnabled: true, ColorEquation: sum, AlphaEquation: sum}}}
	s.Framebuffer = Framebuffer{Width: framebufferSize, Height: framebufferSize, DepthStencil: texture.NewImage(texture.MustParseFormat("D32_SFLOAT_S8_UINT"), texture.Dim2D, framebufferSize, framebufferSize, 1, 1)}
	s.ColorAttachments[0] = texture.NewImage(texture.MustParseFormat("R32G32B32A32_SFLOAT"), texture.Dim2D, framebufferSize, framebufferSize, 1, 1)
	return s
}

func (s *drawFixture) drawVertices(t *testing.T, topology Topology, indices []uint32, positions ...[4]float32) {
	t.Helper()
	s.positions = positions
	draw := DrawCommand{Topology: topology, VertexCount: uint32(max(len(positions), len(indices))), Indices: indices, InstanceCount: 1}
	if err := s.Run(&s.stubExecutor, &s.stubExecutor, &s.Framebuffer, draw); err != nil {
		t.Fatal(err)
	}
}

func (s *drawFixture) drawFullScreenQuad(t *testing.T, z float32) {
	t.Helper()
	s.drawVertices(t, TriangleStrip, nil, [4]float32{-1, -1, z, 1}, [4]float32{-1, 1, z, 1}, [4]float32{1, -1, z, 1}, [4]float32{1, 1, z, 1})
}

func (s *drawFixture) readPixel(x, y int32) [4]float32 {
	return s.ColorAttachments[0].Fetch([3]int32{x, y}, 0).ToFloats()
}

func TestMeshCoversEachPixelOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 200 {
		s, extent := newDrawFixture(), float32(1+random.IntN(2)*100)
		centre := [4]float32{float32(random.IntN(39)-19) / framebufferSize, float32(random.IntN(39)-19) / framebufferSize, 0, 1}
		s.drawVertices(t, TriangleFan, []uint32{0, 1, 2, 3, 4, 1}, centre,
			[4]float32{-extent, -extent, 0, 1}, [4]float32{-2 * extent, 2 * extent, 0, 2}, [4]float32{extent, extent, 0, 1}, [4]float32{extent, -extent, 0, 1})
		for i := range int32(framebufferSize * framebufferSize) {
			if got := s.readPixel(i%framebufferSize, i/framebufferSize); got[0] != 1 || got[3] != 1 {
				t.Fatalf("centre %v: pixel %d has %v fragments, %v of them facing front", centre, i, got[0], got[3])
			}
		}
		if s.vertexCount != 5 {
			t.Fatalf("5 vertices were shaded %d times", s.vertexCount)
		}
	}
}

func TestClippingPreservesPerspectiveWeights(t *testing.T) {
	clamped, clipped := newDrawFixture(), newDrawFixture()
	clamped.Depth.ClampEnable = true
	for _, s := range []*drawFixture{clamped, clipped} {
		s.drawVertices(t, TriangleList, nil, [4]float32{-1, -1, -1, 1}, [4]float32{-2, 6, 2, 2}, [4]float32{12, -4, 4, 4})
	}
	// At the centre of pixel (9, 9), both far vertices weigh 0.2375 on the screen.
	expected := (0.2375/2 + 2*0.2375/4) / (0.525 + 0.2375/2 + 0.2375/4)
	if got := clamped.readPixel(9, 9); math.Abs(float64(got[1])-expected) > 1e-6 || clipped.readPixel(9, 9)[0] != 0 {
		t.Errorf("before the near plane: %v with clamping, expected %v; %v without", got, expected, clipped.readPixel(9, 9))
	}
	if a, b := clamped.readPixel(15, 12), clipped.readPixel(15, 12); math.Abs(float64(a[1]-b[1])) > 1e-3 || b[0] != 1 {
		t.Errorf("clipping changed %v to %v", a, b)
	}
}

func TestDepthAndStencilTestsUpdateAttachment(t *testing.T) {
	for early, shaded := range map[bool]int{false: 3, true: 2} {
		s := newDrawFixture()
		s.HasEarlyFragmentTests, s.Depth = early, DepthState{TestEnable: true, WriteEnable: true, CompareOp: texture.Greater}
		s.Stencil = StencilState{TestEnable: true, Front: StencilOpState{CompareOp: texture.Always, DepthFailOp: StencilIncrementAndClamp, WriteMask: 0xff}}
		s.drawFullScreenQuad(t, 0.5)
		s.drawFullScreenQuad(t, 0.25)
		s.Depth.BiasConstant = 1 << 21
		s.drawFullScreenQuad(t, 0.5)
		memory := s.DepthStencil.SliceTexel([3]int32{3, 4}, 0)
		depth := s.DepthStencil.Format.Unpack(memory).ToFloats()[0]
		if s.readPixel(3, 4)[0] != 2 || depth != 0.625 || memory[4] != 1 || s.fragmentCount != shaded*framebufferSize*framebufferSize {
			t.Errorf("early %v: colour %v, depth %v, stencil %d, %d fragments", early, s.readPixel(3, 4), depth, memory[4], s.fragmentCount)
		}
	}
}

func TestViewportLinesAndPointsCoverExpectedPixels(t *testing.T) {
	s := newDrawFixture()
	s.Viewport = Viewport{2, 9, 5, -3, 0.5, 1}
	if s.drawFullScreenQuad(t, 0.5); s.fragmentCount != 15 || s.readPixel(2, 6)[2] != 0.75 {
		t.Errorf("a flipped viewport of 5 by 3 got %d fragments like %v", s.fragmentCount, s.readPixel(2, 6))
	}
	s = newDrawFixture()
	if s.drawVertices(t, LineList, nil, [4]float32{-1, -0.5, 0, 1}, [4]float32{1, 0.25, 0, 1}); s.fragmentCount != framebufferSize {
		t.Errorf("a line across the screen got %d fragments", s.fragmentCount)
	}
	s = newDrawFixture()
	if s.drawVertices(t, PointList, nil, [4]float32{0.05, 0.05, 0, 1}); s.fragmentCount != 1 || s.readPixel(10, 10)[0] != 1 {
		t.Errorf("a point got %d fragments", s.fragmentCount)
	}
}

func TestDrawExceedingVertexLimitReturnsFault(t *testing.T) {
	s := newDrawFixture()
	err := s.Run(&s.stubExecutor, nil, &s.Framebuffer, DrawCommand{VertexCount: 3, InstanceCount: math.MaxUint32})
	if sim.ExtractFaultKind(err) != sim.StepLimitExceeded {
		t.Errorf("got %v, expected a step limit fault", err)
	}
}
