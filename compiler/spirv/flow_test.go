package spirv

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

const shaderPrelude = "layout(binding = 0) buffer B { uint o[]; };\n#define lane gl_LocalInvocationIndex\n"

func TestEarlyReturnIsLoweredToIf(t *testing.T) {
	expectIR(t, readAndVerify(t, compileGLSL(t, "comp", shaderPrelude+`void main() { if (lane > 3) return; o[0] = 1; }`), nil), `
		%1 = system value=localindex
		%2 = ult 3, %1
		%3 = not %2
		if %3
			%4 = descriptor 0
			store 0, %4, 1
		endif`)
}

func TestReturnFromLoopSetsExitFlag(t *testing.T) {
	expectIR(t, readAndVerify(t, compileGLSL(t, "comp", shaderPrelude+`void main() {
		for (uint i = 0; ; i++) { if (i == lane) return; if (i == 9) break; }
		o[0] = 1;
	}`), nil), `
		loop
			%1 = phi 0, %5
			%2 = system value=localindex
			%3 = eq %1, %2
			if %3
				break
			endif
			%4 = eq %1, 9
			if %4
				break
			endif
			%5 = add %1, 1
		endloop
		%6 = phi true, false
		%7 = not %6
		if %7
			%8 = descriptor 0
			store 0, %8, 1
		endif`)
}

func TestLoopExitPhisAreInsertedForLiveOutValues(t *testing.T) {
	expectIR(t, readAndVerify(t, assembleComputeShader(t, "", "", `
		OpBranch %header
		%header = OpLabel
		%i = OpPhi %uint %c0 %start %next %header
		%next = OpIAdd %uint %i %c1
		%element = OpAccessChain %wordPointer %buffer %c0 %next
		%again = OpULessThan %bool %next %lane
		OpLoopMerge %end %header None
		OpBranchConditional %again %header %end
		%end = OpLabel
		OpStore %element %i
		OpReturn`), nil), `
		%1 = system value=localindex
		loop
			%2 = phi 0, %3
			%3 = add %2, 1
			%4 = mul %3, 4
			%5 = ult %3, %1
			%6 = not %5
			if %6
				break
			endif
		endloop
		%7 = phi %2
		%8 = phi %4
		%9 = descriptor 0
		store %8, %9, %7`)
}

// With a constant selector, only the stores that execute remain after folding.
func TestSwitchFallsThrough(t *testing.T) {
	var many strings.Builder
	for i := 20; i < 45; i++ {
		fmt.Fprintf(&many, "case %d: o[0] = %[1]d; break;\n", i)
	}
	for _, extra := range []string{"", many.String()} {
		module := compileGLSL(t, "comp", shaderPrelude+`layout(constant_id = 0) const int S = 0;
			void pick(int s) {
				switch (s) {
				case 1: case 2: o[0] = 1; if (s == 2) break;
				default: o[0] = 2;
				case 3: o[0] = 3; break;
				case 4: o[0] = 4; return;
				`+extra+`
				case 5: o[0] = 5;
				case 6: break;
				}
				o[0] = 9;
			}
			void main() { pick(S); }`)
		expected := map[uint64][]uint64{1: {1, 2, 3, 9}, 2: {1, 9}, 3: {3, 9}, 4: {4}, 5: {5, 9}, 6: {9}, 7: {2, 3, 9}}
		if extra != "" {
			expected[20], expected[31], expected[44] = []uint64{20, 9}, []uint64{31, 9}, []uint64{44, 9}
		}
		for selector, expected := range expected {
			if got := collectStoredConstants(t, readAndVerify(t, module, map[uint32]uint64{0: selector})); !slices.Equal(got, expected) {
				t.Errorf("case %d stores %v, expected %v", selector, got, expected)
			}
		}
	}
}

func TestVariablePointerBranchesOnBuffer(t *testing.T) {
	expectIR(t, readAndVerify(t, assembleComputeShader(t, "OpDecorate %other Binding 1", "%other = OpVariable %blockPointer StorageBuffer", `
		%a = OpAccessChain %wordPointer %buffer %c0 %c1
		%b = OpAccessChain %wordPointer %other %c0 %c1
		%first = OpIEqual %bool %lane %c0
		%p = OpSelect %wordPointer %first %a %b
		OpStore %p %c3
		OpReturn`), nil), `
		%1 = system value=localindex
		%2 = eq %1, 0
		%3 = select %2, 13, 5
		%4 = eq %3, 13
		if %4
			%5 = descriptor 0
			store 4, %5, 3
		endif
		%6 = eq %3, 5
		if %6
			%7 = descriptor 0 resource=1
			store 4, %7, 3
		endif`)
}
