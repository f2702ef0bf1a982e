package measure

import (
	"fmt"
	"testing"

	"github.com/shaderbench/shaderbench/bench"
)

func TestAliasedBindingsGetExpectedStatus(t *testing.T) {
	const (
		asBuffer = "buffer A { uint a[]; }"
		reverse  = "uint x = a[63u - i]; barrier(); d[i] = x;"
		readBack = "d[i] = 7u; uint x = a[i]; d[i] = x + 1u;"
		cause    = "binding 0 is read while its memory is written"
	)
	for name, c := range map[string]struct {
		source, bindingKind, body, expectation string
		status                                 bench.Status
		reason                                 string
	}{
		"in place":     {asBuffer, "storage", "d[i] = a[i] + 1u;", "", bench.OK, ""},
		"read back":    {asBuffer, "storage", readBack, "", bench.Static, cause},
		"expected":     {asBuffer, "storage", readBack, "EXPECT b IDX 0 EQ 8", bench.Wrong, cause},
		"coherent":     {"coherent " + asBuffer, "storage", reverse, "EXPECT b IDX 0 EQ 63", bench.OK, ""},
		"as a texture": {"uniform usamplerBuffer t", "uniform_texel_buffer", "d[i] = 7u; d[i] = texelFetch(t, int(i)).x + 1u;", "", bench.Static, cause},
	} {
		t.Run(name, func(t *testing.T) {
			expectStatus(t, runPlan(t, newSourcePlan(t, "twice.amber", fmt.Sprintf(`#!amber
SHADER compute s GLSL
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) %s;
layout(binding = 1) buffer D { uint d[]; };
void main() { uint i = gl_LocalInvocationIndex; %s }
END
BUFFER b DATA_TYPE uint32 SIZE 64 SERIES_FROM 0 INC_BY 1
PIPELINE compute p
  ATTACH s
  BIND BUFFER b AS %s DESCRIPTOR_SET 0 BINDING 0
  BIND BUFFER b AS storage DESCRIPTOR_SET 0 BINDING 1
END
RUN p 1 1 1
%s
`, c.source, c.body, c.bindingKind, c.expectation))), c.status, c.reason)
		})
	}
}
