package measure

import (
	"fmt"
	"math"
	"testing"

	"github.com/shaderbench/shaderbench/bench"
)

const scheduleScript = `#!amber
SHADER compute s GLSL
#version 450
layout(local_size_x = 128) in;
layout(binding = 0) coherent buffer B { uint words[]; };
shared uint mailbox;
void main() {
  uint t = gl_LocalInvocationIndex, group = gl_WorkGroupID.x;
  %s
}
END
BUFFER words DATA_TYPE uint32 SIZE 65536 FILL 0
PIPELINE compute p
  ATTACH s
  BIND BUFFER words AS storage DESCRIPTOR_SET 0 BINDING 0
END
%s
`

func TestSpinningWaveYields(t *testing.T) {
	for name, body := range map[string]string{
		"to a later wave": `if (t == 0) mailbox = 0; barrier(); if (t == 127) atomicExchange(mailbox, 42);
			if (t == 0) { uint seen; do seen = atomicOr(mailbox, 0); while (seen == 0); words[group] = seen; }`,
		"to a later workgroup, keeping its shared memory": `if (t == 0) mailbox = group == 0 ? 40 : 1; barrier();
			if (t == 0) { uint seen = 0; while (group != 2 && seen == 0) seen = atomicOr(words[group + 1], 0); atomicExchange(words[group], seen + mailbox); }`,
		"while it counts attempts": `if (t == 0) { uint count = 0; while (group == 0 && atomicOr(words[1], 0) == 0 && count < 1000000000) count++; atomicExchange(words[group], 42); }`,
	} {
		t.Run(name, func(t *testing.T) {
			expectStatus(t, runPlan(t, newSourcePlan(t, "spin.amber", fmt.Sprintf(scheduleScript, body, "RUN p 3 1 1\nEXPECT words IDX 0 EQ 42"))), bench.OK, "")
		})
	}
}

func TestOversizeDispatchIsEstimatedFromSample(t *testing.T) {
	// The last of three rows does a third of the work of each other.
	const body = `uint x = t; for (uint k = 0; k < (gl_WorkGroupID.y == 2 ? 100 : 300); k++) x = x * x + k; if (t == 0) words[(3 * group + gl_WorkGroupID.y) % 65536] = x | 1;`
	measureGrid := func(width int) bench.Result {
		plan := newSourcePlan(t, "large.amber", fmt.Sprintf(scheduleScript, body, fmt.Sprint("RUN p ", width, " 3 1")))
		plan.Targets = plan.Targets[1:2]
		results := runPlan(t, plan)
		expectStatus(t, results, bench.OK, "")
		return results[0]
	}
	const scale = 100
	full, sampled := measureGrid(200), measureGrid(200*scale)
	if full.IsSampled || !sampled.IsSampled {
		t.Errorf("sampled is %v and %v, expected only the larger", full.IsSampled, sampled.IsSampled)
	}
	for _, metric := range []string{bench.Cycles, bench.ExecutedInstructions} {
		if ratio := sampled.Values[metric] / full.Values[metric] / scale; math.Abs(ratio-1) > 0.03 {
			t.Errorf("%s: the estimate is %.3f times the expected value", metric, ratio)
		}
	}
}
