package gen12

import (
	"encoding/binary"
	"math"
	"testing"

	"github.com/shaderbench/shaderbench/bench/sim"
	"github.com/shaderbench/shaderbench/bench/sim/texture"
	"github.com/shaderbench/shaderbench/compiler/gen12/abi"
	"github.com/shaderbench/shaderbench/compiler/ir"
)

// texturingProgram interpolates a coordinate, samples there, counts its pixels in a buffer, and discards those with x of 3.
const texturingProgram = `mad (8|M0) r10.0<1>:f r4.3<0;0>:f r2.0<8;1>:f r4.0<0>:f
	mad (8|M0) r10.0<1>:f r10.0<8;1>:f r3.0<8;1>:f r4.1<0>:f {@1}
	mov (8|M0) r11.0<1>:f 0.0:f
	send.smpl (8|M0) r120 r10 null 0x0 0x04420001 {@1,$0}
	(W) mov (1|M0) f1.0<1>:uw r1.14<0;1,0>:uw
	mov (8|M0) r14.0<1>:ud 0:ud
	(f1.0) send.dc1 (8|M0) null r14 null 0x0 0x02009502 {@1,$1}
	add (8|M0) r12.0<1>:uw r1.4<2;4,0>:uw 0x10101010:uv
	(f1.0) cmp (8|M0) (ne)f1.0 null<1>:uw r12.0<8;8,1>:uw 3:uw {@1}
	sync.nop null {$0.dst}
	(f1.0) sendc.rc (8|M0) null r120 null 0x0 0x08031400 {EOT}`

// shadeFragments runs two quads side by side, whose coordinate grows by two texels for each pixel.
func shadeFragments(t *testing.T, text string) (*sim.FragmentWave, uint32, error) {
	t.Helper()
	image := texture.NewImage(texture.MustParseFormat("R32_UINT"), texture.Dim2D, 8, 1, 1, 2)
	for x := range int32(4) {
		image.Store([3]int32{x}, 1, texture.Texel{uint32(50 + x)})
	}
	counter := make([]byte, 4)
	resources := &sim.Resources{Bindings: []sim.Binding{
		{Binding: 1, Descriptors: []sim.Descriptor{{Image: image, Sampler: &texture.Sampler{MaxLod: 1}}}},
		{Binding: 2, Descriptors: []sim.Descriptor{{Buffer: sim.Buffer{Data: counter}}}},
	}}
	e, err := newBoundExecutor(assemble(t, text), &abi.Launch{
		Stage: ir.Fragment, Width: 8, Perspective: true, Inputs: []ir.Slot{5}, Outputs: []abi.Output{{Slot: 3, Mask: 1}},
		Surfaces: []abi.Surface{{Kind: abi.SurfaceRenderTarget, Descriptor: abi.Descriptor{Element: 3}}, {Descriptor: abi.Descriptor{Binding: 1}}, {Descriptor: abi.Descriptor{Binding: 2}}},
		Samplers: []abi.Descriptor{{Binding: 1}},
	}, resources, 0)
	if err != nil {
		return nil, 0, err
	}
	w := &sim.FragmentWave{Primitive: new(sim.Primitive), LaneCount: 8, CoverageMask: 0b1111_0110}
	w.Primitive.Varyings[5][0][1] = math.Float32bits(1)
	for lane := range uint32(8) {
		w.X[lane] = lane/4*2 + lane%2
		w.PerspectiveBarycentrics[0][lane] = math.Float32bits((float32(w.X[lane]) + 0.5) / 4)
	}
	err = e.ShadeFragments(w)
	return w, binary.LittleEndian.Uint32(counter), err
}

func TestFragmentThreadSamplesAndDiscards(t *testing.T) {
	w, counted, err := shadeFragments(t, texturingProgram)
	if err != nil {
		t.Fatal(err)
	}
	if red := w.Colors[3].Values[0]; w.LiveMask != 0b0101_0110 || counted != 6 || w.Colors[3].WrittenMask != 1 || red[1] != 51 || red[2] != 50 || red[6] != 52 {
		t.Errorf("live %b, %d counted, red %v", w.LiveMask, counted, red[:8])
	}
}

func TestInjectedFragmentFaultsAreDetected(t *testing.T) {
	for name, c := range map[string]struct {
		original, replacement string
		expected              sim.FaultKind
	}{
		"atomic from a helper":    {"(f1.0) send.dc1", "send.dc1", sim.HelperSideEffect},
		"colour not awaited":      {"sync.nop null {$0.dst}", "", sim.MissingWait},
		"colour never written":    {"r120 r10", "r100 r10", sim.UninitializedRead},
		"helpers lack the inputs": {"mov (8|M0) r11.0", "(W) mov (1|M0) f0.0<1>:uw r1.14<0;1,0>:uw\n(f0.0) mov (8|M0) r11.0", sim.UninitializedRead},
		"no such sampler":         {"0x04420001", "0x04420101", sim.InvalidAccess},
		"not the last write":      {"0x08031400", "0x08030400", sim.InvalidControlFlow},
	} {
		if _, _, err := shadeFragments(t, injectFault(t, texturingProgram, c.original, c.replacement)); sim.ExtractFaultKind(err) != c.expected {
			t.Errorf("%s: got %v, expected %v", name, err, c.expected)
		}
	}
}

func TestOnlyDriverCodeMayReadStaleOutputsOfDiscardedPixels(t *testing.T) {
	code := assemble(t, `(W) mov (1|M0) f1.0<1>:uw 0:uw
		mov (8|M0) r10.0<1>:ud 1:ud
		halt (8|M0) END END
		mov (8|M0) r11.0<1>:ud 1:ud
		halt (8|M0) END END
		END: mov (8|M0) r120.0<1>:ud r10.0<8;8,1>:ud {@4}
		(f1.0) sendc.rc (8|M0) null r120 null 0x100000 0x08031400 {EOT,@1}`)
	for isDriverCode, expected := range map[bool]sim.FaultKind{true: 0, false: sim.MissingWait} {
		e, err := newBoundExecutor(code, &abi.Launch{Stage: ir.Fragment, Width: 8, AllowsUndefinedOutputs: isDriverCode}, &sim.Resources{}, 0)
		if err == nil {
			err = e.ShadeFragments(&sim.FragmentWave{Primitive: new(sim.Primitive), LaneCount: 8, CoverageMask: 0xff})
		}
		if sim.ExtractFaultKind(err) != expected || expected == 0 && err != nil {
			t.Errorf("with AllowsUndefinedOutputs %v: got %v, expected %v", isDriverCode, err, expected)
		}
	}
}

func TestVertexThreadWritesPosition(t *testing.T) {
	e, err := newBoundExecutor(assemble(t, `(W) mov (8|M0) r119.0<1>:ud r1.0<8;8,1>:ud
		add (8|M0) r120.0<1>:ud r2.0<8;8,1>:ud r3.0<8;8,1>:ud
		send.urb (8|M0) null r119 r120 0x40 0x02080017 {EOT,@1}`), &abi.Launch{
		Stage: ir.Vertex, Width: 8, Outputs: []abi.Output{{Slot: abi.SlotHeader}, {Slot: ir.SlotPosition, Mask: 1}},
		Attributes: []abi.Attribute{{Location: 2, Component: 1}, {Location: abi.SystemValues, Component: abi.VertexID}},
	}, &sim.Resources{Attributes: []sim.Attribute{{Location: 2, Format: texture.MustParseFormat("R8G8_UINT"), Stride: 2, Data: []byte{0, 10, 0, 20, 0, 30}}}}, 0)
	w := &sim.VertexWave{LaneCount: 2, VertexIndex: sim.Lanes{2, 1}, BaseVertex: 1}
	if err == nil {
		err = e.ShadeVertices(w)
	}
	if x := w.Position.Values[0]; err != nil || w.Position.WrittenMask != 1 || x[0] != 31 || x[1] != 20 {
		t.Errorf("got %v and error %v", x[:2], err)
	}
}
