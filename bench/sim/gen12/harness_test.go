package gen12

import (
	"encoding/binary"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/shaderbench/shaderbench/bench/sim"
	"github.com/shaderbench/shaderbench/compiler/gen12/abi"
	"github.com/shaderbench/shaderbench/compiler/ir"
	"github.com/shaderbench/shaderbench/internal/testenv"
)

// assemble encodes a program with iga64, so that the tests are independent of our encoder.
func assemble(t testing.TB, text string) []byte {
	t.Helper()
	source, output := filepath.Join(t.TempDir(), "a.asm"), filepath.Join(t.TempDir(), "a.bin")
	if err := os.WriteFile(source, []byte(strings.ReplaceAll(text, ": ", ":\n")+"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if messages, err := exec.CommandContext(t.Context(), testenv.RequireProgram(t, "iga64"), "-a", "-p=12p1", "-o", output, source).CombinedOutput(); err != nil {
		t.Fatalf("iga64: %v\n%s", err, messages)
	}
	code, err := os.ReadFile(output)
	if err != nil {
		t.Fatal(err)
	}
	return code
}

// wrapComputeShader puts the local index in r4 and four times that in r6, runs a body, and stores r10 to surface 0.
func wrapComputeShader(body string) string {
	return `(W) mov (8|M0) r2.0<1>:uw 0x76543210:uv
		(W) add (8|M0) r2.8<1>:uw r2.0<8;8,1>:uw 8:uw {@1}
		(W) shl (1|M0) r3.0<1>:ud r1.0<0;1,0>:ud 4:ud
		add (16|M0) r4.0<1>:ud r3.0<0;1,0>:ud r2.0<16;16,1>:uw {@1}
		shl (16|M0) r6.0<1>:ud r4.0<8;8,1>:ud 2:ud {@1}
		sync.nop null {@1}
		` + body + `
		send.dc1 (16|M0) null r6 r10 0x80 0x04025E00 {@1,$15}
		(W) mov (8|M0) r127.0<1>:ud r0.0<8;8,1>:ud
		(W) send.ts (8|M0) null r127 null 0x0 0x02000000 {EOT,@1}`
}

// invocationCount leaves the second thread of a group partly empty.
const invocationCount = 28

func newComputeLaunch() *abi.Launch {
	return &abi.Launch{
		Stage: ir.Compute, Width: 16, WorkgroupSize: [3]uint32{invocationCount, 1, 1}, SharedBytes: 256, ScratchBytes: 1024,
		Surfaces: []abi.Surface{{}}, Push: []abi.Word{{Kind: abi.WordSubgroupID}},
	}
}

// newSequenceBuffer binds a buffer of 64 words, where word i is 1000+i.
func newSequenceBuffer() *sim.Resources {
	buffer := sim.Buffer{Address: sim.ComputeBufferAddress(0)}
	for i := range uint32(64) {
		buffer.Data = binary.LittleEndian.AppendUint32(buffer.Data, 1000+i)
	}
	return &sim.Resources{Memory: sim.Memory{buffer}, Bindings: []sim.Binding{{Descriptors: []sim.Descriptor{{Buffer: buffer}}}}}
}

func newBoundExecutor(code []byte, launch *abi.Launch, r *sim.Resources, steps uint64) (*Executor, error) {
	e, err := New(code, nil, launch, sim.Options{MaxSteps: steps})
	if err == nil {
		err = e.Bind(r)
	}
	return e, err
}

// runCompute runs one group and returns what each invocation stored.
func runCompute(t testing.TB, text string) (results [invocationCount]uint32, statistics sim.Statistics, err error) {
	t.Helper()
	r := newSequenceBuffer()
	e, err := newBoundExecutor(assemble(t, text), newComputeLaunch(), r, 10000)
	if err != nil {
		return results, statistics, err
	}
	err = e.Dispatch([3]uint32{1, 1, 1})
	for i := range results {
		results[i] = binary.LittleEndian.Uint32(r.Memory[0].Data[4*i:])
	}
	return results, e.Statistics(), err
}

// injectFault replaces the first occurrence of original in text, and fails the test if there is none.
func injectFault(t testing.TB, text, original, replacement string) string {
	t.Helper()
	if !strings.Contains(text, original) {
		t.Fatalf("the program has no %q", original)
	}
	return strings.Replace(text, original, replacement, 1)
}
