package reference

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/shaderbench/shaderbench/bench/sim"
	"github.com/shaderbench/shaderbench/compiler/ir"
)

// newTestInterpreter binds a buffer of 16 words to a shader that has %i, its local index,
// and whose value %r is stored at that index.
func newTestInterpreter(tb testing.TB, body string, invocations uint32, options sim.Options) (*Interpreter, []byte) {
	tb.Helper()
	f, err := ir.Parse("%i = system value=localindex\n%at = shl %i, 2\n%out = descriptor.handle 0 resource=0\n" + body + "\nstore %at, %out, %r")
	if err != nil {
		tb.Fatal(err)
	}
	f.Interface.WorkgroupSize[0], f.Interface.SharedBytes = invocations, 64
	f.ScratchBytes, f.Arrays = 16, []ir.Range{{Size: 8}, {Offset: 8, Size: 8}}
	it, err := New(f, 8, options)
	if err != nil {
		tb.Fatal(err)
	}
	data := make([]byte, 64)
	if err := it.Bind(&sim.Resources{Bindings: []sim.Binding{{Descriptors: []sim.Descriptor{{Buffer: sim.Buffer{Data: data}}}}}}); err != nil {
		tb.Fatal(err)
	}
	return it, data
}

const countedLoopSource = `
	loop
		%n = phi 0, %next, %next
		%sum = phi 0, %sum, %more
		%done = ule %i, %n
		if %done
			break
		endif
		%next = add %n, 1
		%two = eq %n, 2
		if %two
			continue
		endif
		%more = add %sum, %n
	endloop
	%r = phi %sum`

func TestDispatchComputesResultsAndReportsUndefinedBehavior(t *testing.T) {
	for name, test := range map[string]struct {
		body               string
		shouldReverseOrder bool
		expected           []uint32
		expectedFault      string
	}{
		"lanes leave a loop on different iterations": {body: countedLoopSource, expected: []uint32{0, 0, 1, 1, 4, 8, 13}},
		"phis swap at once": {body: `
			loop
				%a = phi 1, %b
				%b = phi 2, %a
				%n = phi 0, %next
				%done = eq %n, %i
				if %done
					break
				endif
				%next = add %n, 1
			endloop
			%r = phi %a`, expected: []uint32{1, 2, 1, 2}},
		"a scan sees the lanes of its arm": {body: `
			%c = ne %i, 1
			if %c
				%s = exclusivescan %i combine=add
			endif
			%r = phi %s, 99`, expected: []uint32{0, 99, 0, 2, 5}},
		"clusters": {body: "%r = reduce %i combine=umax cluster=4", expected: []uint32{3, 3, 3, 3, 5, 5}},
		"a barrier holds the first wave": {body: `
			store %at, _, %i space=shared
			barrier kind=3
			%other = sub 36, %at
			%r = load %other space=shared`, expected: []uint32{9, 8, 7, 6, 5, 4, 3, 2, 1, 0}},
		"atomics in order":   {body: "%r = atomic 0, _, 1 space=shared combine=add", expected: []uint32{0, 1, 2, 3, 4, 5, 6, 7, 8}},
		"atomics in reverse": {body: "%r = atomic 0, _, 1 space=shared combine=add", shouldReverseOrder: true, expected: []uint32{8, 7, 6, 5, 4, 3, 2, 1, 0}},
		"an inactive lane selected away": {body: `
			%up = add %i, 1
			%s = shuffle %i, %up
			%c = ult %i, 2
			%r = select %c, %s, 7`, expected: []uint32{1, 2, 7}},
		"an inactive lane stored": {body: "%r = shuffle %i, 5", expected: []uint32{0, 0}, expectedFault: "a write"},
		"division by zero":        {body: "%r = urem 5, %i", expected: []uint32{5, 0, 1}, expectedFault: "a write"},
		"an unwritten array":      {body: "%r = load 0 space=scratch", expected: []uint32{0}, expectedFault: "a write"},
		"leaving a local array":   {body: "store %at, _, 1 space=scratch\n%r = add %i, 1", expected: []uint32{1, 2, 3}, expectedFault: "outside a local array"},
	} {
		t.Run(name, func(t *testing.T) {
			it, data := newTestInterpreter(t, test.body, uint32(len(test.expected)), sim.Options{ShouldReverseOrder: test.shouldReverseOrder})
			if err := it.Dispatch([3]uint32{1, 1, 1}); err != nil {
				t.Fatal(err)
			}
			got := make([]uint32, len(test.expected))
			if _, err := binary.Decode(data, binary.LittleEndian, got); err != nil || !slices.Equal(got, test.expected) {
				t.Errorf("got %v (%v), expected %v", got, err, test.expected)
			}
			if err := it.UndefinedBehavior(); (err == nil) != (test.expectedFault == "") || err != nil && !strings.Contains(err.Error(), test.expectedFault) {
				t.Errorf("undefined behaviour: %v, expected %q", err, test.expectedFault)
			}
		})
	}
}

func TestStepLimitStopsExecution(t *testing.T) {
	for _, body := range []string{"loop\nendloop\n%r = add %i, 1", "%r = add %i, 1"} {
		it, _ := newTestInterpreter(t, body, 8, sim.Options{MaxSteps: 1000})
		if err := it.Dispatch([3]uint32{1 << 30, 1, 1}); sim.ExtractFaultKind(err) != sim.StepLimitExceeded {
			t.Errorf("%q: got %v", body, err)
		}
	}
}

func TestDerivativesReadDemotedLanes(t *testing.T) {
	f, err := ir.Parse(`
		%x = system value=fragcoord
		%lane = system value=laneid
		%c = ule 3, %lane
		demote %c
		%square = fmul %x, %x
		%d = derivative %square kind=2
		%color = vector %d, %d, %d, %d
		output %color slot=0`)
	if err != nil {
		t.Fatal(err)
	}
	it, err := New(f, 8, sim.Options{})
	if err != nil {
		t.Fatal(err)
	}
	wave := sim.FragmentWave{LaneCount: 8, CoverageMask: 0xfe, X: sim.Lanes{2, 3, 2, 3, 4, 5, 4, 5}}
	if err := it.ShadeFragments(&wave); err != nil || it.UndefinedBehavior() != nil {
		t.Fatal(err, it.UndefinedBehavior())
	}
	if got := math.Float32frombits(wave.Colors[0].Values[0][2]); wave.LiveMask != 0b110 || got != 6 {
		t.Errorf("live lanes %b, derivative %v", wave.LiveMask, got)
	}
}

func TestFastPathsMatchEval(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	special := []uint64{0, 1, 31, 32, 1 << 31, 1<<32 - 1, 0x7f800000, 0x7fc00001, 0x3f800000, 0x7c00, 0x8000}
	signatures := []opSignature{{ir.FSin, ir.B32, ir.B32}, {ir.FCos, ir.B32, ir.B32}}
	for op := ir.Eq; op <= ir.FLe; op++ {
		signatures = append(signatures, opSignature{op, ir.Bool, ir.B32})
	}
	for sig := range fastPaths {
		signatures = append(signatures, sig)
	}
	for _, sig := range signatures {
		input := ir.Instr{Op: ir.System, Type: sig.operandType, Imm: uint64(ir.LaneID)}
		in := ir.Instr{Op: sig.op, Type: sig.resultType, Args: [3]ir.Value{1, 2, 3}, Imm: uint64(sig.operandType)}
		it, err := New(&ir.Func{Instrs: []ir.Instr{{}, input, input, input, in}, Interface: &ir.Interface{}}, 64, sim.Options{})
		if err != nil {
			t.Fatal(err)
		}
		w, s := it.waves[0], &it.code[3]
		for range 20 {
			var operands [3]laneValues
			for i := range sig.op.Arity() {
				for lane := range operands[i] {
					operands[i][lane] = []uint64{rng.Uint64(), special[rng.IntN(len(special))]}[rng.IntN(2)] & sig.operandType.Mask()
					w.writeLane(s.args[i], lane, operands[i][lane])
				}
			}
			w.reset(64, 0)
			w.pc = 3
			if err := w.run(); err != nil {
				t.Fatal(err)
			}
			for lane := range 64 {
				a, b, c := operands[0][lane], operands[1][lane], operands[2][lane]
				if got, expected := w.readLane(s.results[0], lane), ir.Eval(&in, a, b, c); got != expected {
					t.Fatalf("%v of %#x, %#x, %#x is %#x, expected %#x", sig, a, b, c, got, expected)
				}
			}
		}
	}
}

func BenchmarkDispatch(b *testing.B) {
	it, _ := newTestInterpreter(b, countedLoopSource, 256, sim.Options{MaxSteps: math.MaxUint64})
	for b.Loop() {
		if err := it.Dispatch([3]uint32{1, 1, 1}); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(it.Statistics().InstructionCount)/b.Elapsed().Seconds(), "instructions/s")
}
