package measure

import (
	"strings"
	"testing"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/config"
)

func TestCoverageIncreasesWithoutConfiguration(t *testing.T) {
	for name, condition := range map[string]string{
		"two constants":     "p.mode == 7u) if (p.other == 12u",
		"a flag":            "(p.mode & 0x300u) == 0x100u",
		"a float threshold": "p.strength > 12.5 && p.strength < 13.5",
		"a bounds check":    "i > 200u && i < p.mode",
		"a name":            "p.far - p.near > p.near * p.strength * 50.0 && p.near > p.strength * 0.01 && p.far > p.strength * 90.0 * p.near / p.near",
		"distinct inputs":   "v[i] > w[i]",
	} {
		plan := newSourcePlan(t, "x.comp", `#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer V { float v[]; };
layout(binding = 1) readonly buffer W { float w[]; };
layout(push_constant) uniform P { uint mode, other; float strength, near, far; } p;
void main() { uint i = gl_GlobalInvocationID.x; float x = v[i];
if (`+condition+`) for (int k = 0; k < 3; k++) x = atan(x, asin(x)) * pow(x, acos(x)) + tanh(atan(w[i + 1], x));
v[i] = x + 1; }`)
		plan.Targets = plan.Targets[:1]
		if r := runPlan(t, plan)[0]; r.Status != bench.OK || r.Values[bench.Coverage] < 90 || !strings.Contains(string(r.InputRuns), "/full/") {
			t.Errorf("%s: status %s, coverage %.0f, runs %s", name, r.Status, r.Values[bench.Coverage], r.InputRuns)
		}
	}
}

func TestConstantsThatShareAnIDGetOneValue(t *testing.T) {
	plan := newSourcePlan(t, "x.comp", `#version 450
layout(constant_id = 0) const uint size = 96;
layout(local_size_x_id = 0) in;
layout(binding = 0) buffer V { uint v[]; };
void main() { v[gl_GlobalInvocationID.x] = size; }`)
	plan.Targets, plan.KeepDetail = plan.Targets[:1], true
	if groupCount := runPlan(t, plan)[0].Detail.Inputs.GroupCount; groupCount[0] != 3072/96 {
		t.Errorf("got %v workgroups, expected 32 of 96 invocations", groupCount)
	}
}

func TestLargeConfiguredDispatchIsSampled(t *testing.T) {
	plan := newSourcePlan(t, "x.comp", `#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer V { uint count; uint v[]; };
void main() { uint i = gl_GlobalInvocationID.x, x = i; for (uint k = 0; k < count; k++) x = x * x + k; v[i] = x; }`)
	plan.Targets = plan.Targets[:1]
	plan.config.Corpus.Inputs = []config.Input{{Match: "x.comp", Dispatch: []int{60000}, Values: map[string]any{"count": int64(500)}}}
	plan.Corpus.Inputs = plan.config.Corpus.Inputs
	if r := runPlan(t, plan)[0]; r.Status != bench.OK || !r.IsSampled || r.Values[bench.ExecutedInstructions] < 60000*2*500 {
		t.Errorf("got %+v", r)
	}
}

func TestEmptyElseIsNotBlockedCode(t *testing.T) {
	plan := newSourcePlan(t, "x.comp", `#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer V { float v[]; };
layout(push_constant) uniform P { uint mode; } p;
void main() { uint i = gl_GlobalInvocationID.x; float x = v[i]; if (p.mode != 0u) x += v[i + 4096]; v[i] = x; }`)
	plan.Targets, plan.KeepDetail = plan.Targets[:1], true
	if r := runPlan(t, plan)[0]; r.Values[bench.Coverage] != 100 || len(r.Detail.Inputs.Branches) != 0 {
		t.Errorf("got coverage %v and the blocking branches %+v, expected 100 and none", r.Values[bench.Coverage], r.Detail.Inputs.Branches)
	}
}
