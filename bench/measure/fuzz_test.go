package measure

import (
	"maps"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/corpus"
	"github.com/shaderbench/shaderbench/compiler"
)

// FuzzBareShader takes any module through reflection, generated inputs, the reference and a machine.
func FuzzBareShader(f *testing.F) {
	plan := newPlan(f, Request{})
	for i := 0; i < len(plan.Items); i += 4 {
		unit, err := plan.Load(f.Context(), plan.Items[i])
		if err != nil {
			f.Fatal(err)
		}
		f.Add(unit.Shaders[len(unit.Shaders)-1].SPIRV, uint8(i/4))
	}
	if _, err := exec.LookPath("glslang"); err == nil {
		for i, name := range slices.Sorted(maps.Keys(extensionShaders)) {
			one := newSourcePlan(f, name, extensionShaders[name])
			if unit, err := one.Load(f.Context(), one.Items[0]); err == nil {
				f.Add(unit.Shaders[0].SPIRV, uint8(i))
			}
		}
	}
	w := plan.newWorker()
	f.Fuzz(func(t *testing.T, module []byte, target uint8) {
		entries, _ := compiler.EntryPoints(module)
		if len(entries) == 0 {
			return
		}
		shader := &corpus.Shader{SPIRV: module}
		shader.Stage = string(entries[0].Stage)
		j := w.newJob(nil, []*corpus.Shader{shader})
		j.oracle.MaxStepCount /= 100 // An infinite loop must end before the fuzzer's timeout.
		r := j.measureConfig(t.Context(), plan.Targets[int(target)%len(plan.Targets)], plan.Variants[0])[0]
		// A malformed module is failed too, so the status alone does not identify an internal error.
		if r.Status == bench.Wrong || strings.Contains(r.Reason, "internal compiler error") {
			t.Errorf("the shader is %s on %s: %s", r.Status, r.Target, r.Reason)
		}
	})
}
