package measure

import (
	"fmt"
	"testing"

	"github.com/shaderbench/shaderbench/bench"
)

// Neighbouring narrow accesses become accesses to words, the last of which the buffer may not fill.
func TestBuffersWithPartialLastWordValidate(t *testing.T) {
	for _, c := range []struct {
		element      string
		size, length int
	}{{"uint8", 5, 5}, {"uint8", 7, 7}, {"uint16", 3, 3}, {"uint8", 16, 6}} {
		part := ""
		if c.length < c.size {
			part = fmt.Sprint("DESCRIPTOR_RANGE ", c.length)
		}
		text := fmt.Sprintf(`#!amber
SHADER compute s GLSL
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 2) in;
layout(binding = 0) buffer N { %[1]s_t v[]; };
layout(binding = 1) buffer R { uint length, sums[]; };
void main() {
  uint i = 4 * gl_GlobalInvocationID.x;
  sums[i / 4] = uint(v[i]) + uint(v[i + 1]) + uint(v[i + 2]) + uint(v[i + 3]);
  length = v.length();
  v[i] = v[i + 1] = v[i + 2] = v[i + 3] = %[1]s_t(9);
}
END
BUFFER narrow DATA_TYPE %[1]s SIZE %[2]d FILL 1
BUFFER results DATA_TYPE uint32 SIZE 3 FILL 0
PIPELINE compute p
  ATTACH s
  BIND BUFFER narrow AS storage DESCRIPTOR_SET 0 BINDING 0 %[3]s
  BIND BUFFER results AS storage DESCRIPTOR_SET 0 BINDING 1
END
RUN p 1 1 1
EXPECT results IDX 0 EQ %[4]d %[5]d
`, c.element, c.size, part, c.length, min(c.length, 4))
		expectStatus(t, runPlan(t, newSourcePlan(t, "narrow.amber", text)), bench.OK, "")
	}
}
