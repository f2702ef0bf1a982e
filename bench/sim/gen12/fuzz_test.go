package gen12

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/shaderbench/shaderbench/bench/sim"
	"github.com/shaderbench/shaderbench/bench/sim/texture"
	"github.com/shaderbench/shaderbench/compiler/gen12/abi"
	"github.com/shaderbench/shaderbench/compiler/ir"
)

// runArbitraryCode runs code in every stage. Any input must either succeed or give a *sim.Fault.
func runArbitraryCode(t *testing.T, code []byte) {
	for _, stage := range []ir.Stage{ir.Compute, ir.Fragment, ir.Vertex} {
		launch, r := newComputeLaunch(), newSequenceBuffer()
		d := &r.Bindings[0].Descriptors[0]
		d.Image, d.Sampler = texture.NewImage(texture.MustParseFormat("R32_UINT"), texture.DimCube, 2, 2, 6, 2), new(texture.Sampler)
		launch.Stage, launch.Samplers, launch.Outputs = stage, []abi.Descriptor{{}}, []abi.Output{{Mask: 15}}
		if launch.Surfaces = make([]abi.Surface, 3); stage == ir.Vertex {
			launch.Width = 8
		}
		e, err := newBoundExecutor(code, launch, r, 1000)
		switch {
		case err != nil:
		case stage == ir.Compute:
			err = e.Dispatch([3]uint32{1, 1, 1})
		case stage == ir.Fragment:
			err = e.ShadeFragments(&sim.FragmentWave{Primitive: new(sim.Primitive), LaneCount: 16, CoverageMask: 0xffff})
		default:
			err = e.ShadeVertices(&sim.VertexWave{LaneCount: 8})
		}
		if err != nil && sim.ExtractFaultKind(err) == 0 {
			t.Fatalf("%x: error %v is not a *sim.Fault", code, err)
		}
	}
}

func assembleSeedPrograms(t testing.TB) (programs [][]byte) {
	for _, body := range []string{ifElseProgram, oddCountProgram, haltProgram, loadAddProgram, barrierProgram, shuffleProgram, spillProgram, indirectDescriptorProgram} {
		programs = append(programs, assemble(t, wrapComputeShader(body)))
	}
	return append(programs, assemble(t, texturingProgram))
}

func TestMutatedCodeDoesNotPanic(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for _, program := range assembleSeedPrograms(t) {
		for range 400 {
			code := slices.Clone(program)
			for at, n := random.IntN(len(code)/16)*128, 1+random.IntN(3); n > 0; n-- {
				bit := at + random.IntN(128)
				code[bit/8] ^= 1 << (bit % 8)
			}
			runArbitraryCode(t, code)
		}
	}
}

func FuzzRun(f *testing.F) {
	for _, program := range assembleSeedPrograms(f) {
		f.Add(program)
	}
	f.Add([]byte("A00A\x10\x81\x01008100000")) // a flag beside an indirect operand with a negative offset
	f.Fuzz(runArbitraryCode)
}
