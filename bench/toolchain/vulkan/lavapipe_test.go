package vulkan

import (
	"bytes"
	"encoding/binary"
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/shaderbench/shaderbench/bench/corpus"
	"github.com/shaderbench/shaderbench/bench/fuzz"
	"github.com/shaderbench/shaderbench/bench/sim"
	"github.com/shaderbench/shaderbench/bench/sim/reference"
	"github.com/shaderbench/shaderbench/bench/workload"
	"github.com/shaderbench/shaderbench/compiler"
	"github.com/shaderbench/shaderbench/compiler/ir"
	"github.com/shaderbench/shaderbench/internal/testenv"
)

// The reference interpreter and our back ends share the SPIR-V reader. These tests check it against Mesa's
// software driver, lavapipe, which shares nothing with us.

var programCountFlag = flag.Uint64("programs", 20, "how many generated programs to run on lavapipe")

func openLavapipe(t *testing.T) *device {
	t.Setenv("MESA_SHADER_CACHE_DISABLE", "true")
	d, err := openDevice(Lavapipe)
	if err != nil {
		testenv.SkipOrFail(t, fmt.Sprint("lavapipe: ", err))
	}
	return d
}

func TestReferenceAgreesWithLavapipeOnBuiltinCorpus(t *testing.T) {
	d := openLavapipe(t)
	items, err := corpus.ListBuiltinItems()
	if err != nil {
		t.Fatal(err)
	}
	compared := 0
	for _, item := range items {
		t.Run(item.Name, func(t *testing.T) {
			compareWithDevice(t, d, item)
			compared++
		})
	}
	if t.Logf("%d workloads agree on %s, %s", compared, d.Device, d.Version); compared < 50 {
		t.Errorf("only %d workloads were compared", compared)
	}
}

func TestReferenceAgreesWithLavapipeOnGeneratedPrograms(t *testing.T) {
	d, path := openLavapipe(t), filepath.Join(t.TempDir(), "program.amber")
	var major int
	if _, err := fmt.Sscanf(d.Version, "Mesa %d", &major); err != nil || major < 26 {
		testenv.SkipOrFail(t, "lavapipe from Mesa 26 or later; "+d.Version+" miscompiles some divergent loops")
	}
	for seed := range *programCountFlag {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			if err := os.WriteFile(path, []byte(fuzz.New(seed, fuzz.Options{Portable: true}).FormatScript()), 0o600); err != nil {
				t.Fatal(err)
			}
			items, err := new(corpus.Corpus).FindItems(path)
			if err != nil {
				t.Fatal(err)
			}
			compareWithDevice(t, d, items[0])
		})
	}
}

// compareWithDevice compares the device's buffers with the reference's, except those that depend on the order of waves.
func compareWithDevice(t *testing.T, d *device, item corpus.Item) {
	unit, err := new(corpus.Corpus).LoadItem(t.Context(), item)
	if err != nil {
		t.Fatal(err)
	}
	var executables [3]workload.Executables // the reference in both orders, and the device
	hasFloatRounding := false
	for i := range executables {
		executables[i] = workload.Executables{}
	}
	for _, shader := range unit.Shaders {
		f, err := new(compiler.Compiler).Reference(shader.BuildCompilerInput(), d.MinSubgroupSize)
		if err != nil {
			t.Fatal(err)
		}
		if f.Interface.Stage != ir.Compute {
			t.Skip("a graphics workload")
		}
		if slices.ContainsFunc(f.Instrs, func(in ir.Instr) bool { return in.Op == ir.Reduce && in.Cluster() < f.Width }) && !d.hasClusteredOperations() {
			t.Skip("this version of lavapipe lacks clustered operations")
		}
		hasFloatRounding = hasFloatRounding || slices.ContainsFunc(f.Instrs, func(in ir.Instr) bool { return in.Op.Has(ir.Float) })
		for i, reverse := range []bool{false, true} {
			interpreter, err := reference.New(f, d.MinSubgroupSize, sim.Options{ShouldReverseOrder: reverse})
			if err != nil {
				t.Fatal(err)
			}
			executables[i][shader.Program] = workload.Executable{Executor: interpreter, Interface: f.Interface}
		}
		executables[2][shader.Program] = workload.Executable{Executor: newDeviceExecutor(t, d, shader), Interface: f.Interface}
	}
	var results [len(executables)]*workload.Result
	for i, shaders := range executables {
		if results[i], err = workload.Run(t.Context(), unit.Workload, shaders); err != nil {
			t.Fatal(err)
		}
	}
	for i, b := range unit.Workload.Buffers {
		expected, got := results[0].Contents[i], results[2].Contents[i]
		if !bytes.Equal(expected, results[1].Contents[i]) {
			continue
		}
		if hasFloatRounding && b.Type.Format != nil && !b.Type.Format.IsInteger() {
			replaceFloatsWithinTolerance(got, expected)
		}
		if err := b.FindMismatch(got, expected, "the reference"); err != nil {
			t.Errorf("lavapipe: %v", err)
		}
	}
}

func (d *device) hasClusteredOperations() bool {
	const sTypeSubgroupOperations, operations, clustered = 1000094000, 2, 0x40
	p, subgroups := &physicalDeviceProperties2{baseStructure: newBaseStructure(structureTypePhysicalDeviceProperties2)}, &physicalDeviceFeatures{baseStructure: newBaseStructure(sTypeSubgroupOperations)}
	p.insertNext(&subgroups.baseStructure)
	d.callVoidFunction("vkGetPhysicalDeviceProperties2", d.physicalDevice, p)
	return subgroups.featureFlags[operations]&clustered != 0
}

func newDeviceExecutor(t *testing.T, d *device, shader *corpus.Shader) *deviceExecutor {
	o := new(deviceExecutor)
	err := func() (err error) {
		defer recoverCallError(&err)
		o.pipelineBuilder = d.newPipelineBuilder(&Pipeline{Shaders: []Shader{{SPIRV: shader.SPIRV, Entry: shader.EntryPoint, Stage: Compute, Constants: shader.SpecConstants}}})
		t.Cleanup(o.close)
		o.pipeline, _ = o.createPipeline(0)
		return nil
	}()
	if err != nil {
		t.Fatal(err)
	}
	return o
}

// replaceFloatsWithinTolerance replaces each float of got that is within Vulkan's precision of the one in expected.
func replaceFloatsWithinTolerance(got, expected []byte) {
	value := func(b []byte) float64 { return float64(math.Float32frombits(binary.LittleEndian.Uint32(b))) }
	for ; len(expected) >= 4; got, expected = got[4:], expected[4:] {
		if x, y := value(got), value(expected); math.Abs(x-y) <= 0x1p-11*max(math.Abs(y), 1) {
			copy(got, expected[:4])
		}
	}
}
