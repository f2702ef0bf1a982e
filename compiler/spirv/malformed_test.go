package spirv

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/shaderbench/shaderbench/compiler/spirv/spv"
	"github.com/shaderbench/shaderbench/shaders"
)

func loadBuiltinModules(t testing.TB) (modules [][]byte) {
	t.Helper()
	names, err := fs.Glob(shaders.FS, "*/*.spv")
	for _, name := range names {
		module, readErr := fs.ReadFile(shaders.FS, name)
		modules, err = append(modules, module), errors.Join(err, readErr)
	}
	if err != nil || modules == nil {
		t.Fatal("no built-in modules:", err)
	}
	return modules
}

// stripDebugInfo keeps a fuzzer from mutating source text.
func stripDebugInfo(module []byte) []byte {
	kept := bytes.Clone(module[:spv.HeaderWordCount*4])
	for rest := module[spv.HeaderWordCount*4:]; len(rest) > 0; {
		op, size := spv.Op(binary.LittleEndian.Uint16(rest)), 4*int(binary.LittleEndian.Uint16(rest[2:]))
		if op > spv.OpLine && op != spv.OpModuleProcessed || op == spv.OpUndef {
			kept = append(kept, rest[:size]...)
		}
		rest = rest[size:]
	}
	return kept
}

func TestReadRejectsTruncatedModules(t *testing.T) {
	module := stripDebugInfo(loadBuiltinModules(t)[0])
	var r Reader
	for size := range len(module) {
		if _, err := r.Read(module[:size], newTestOptions(nil)); err == nil {
			t.Fatalf("the first %d of %d bytes were accepted", size, len(module))
		}
	}
}

func TestByteOrderAndReaderReuseDoNotChangeIR(t *testing.T) {
	var reused Reader
	for _, module := range loadBuiltinModules(t) {
		expected, err := new(Reader).Read(module, newTestOptions(nil))
		for word := range slices.Chunk(module, 4) {
			slices.Reverse(word)
		}
		got, swappedErr := reused.Read(module, newTestOptions(nil))
		if err != nil || swappedErr != nil || !slices.Equal(got.Instrs, expected.Instrs) {
			t.Fatalf("errors %v and %v, or different instructions", err, swappedErr)
		}
	}
}

func TestReadRejectsInvalidAndUnsupportedModules(t *testing.T) {
	doubling := shaderPrelude + "void f0() { o[lane]++; }\n"
	for i := 1; i <= 40; i++ {
		doubling += fmt.Sprintf("void f%d() { f%d(); f%[2]d(); }\n", i, i-1)
	}
	for expected, module := range map[string][]byte{
		"0xffffffff is not a decoration": assembleComputeShader(t, "OpMemberDecorate %block 0 !0xffffffff 128", "", "OpReturn"),
		"magic number":                   []byte("#version 450\nvoid main() {}\n"),
		"instructions after inlining":    compileGLSL(t, "comp", doubling+"void main() { f40(); }"),
		"nested control flow":            compileGLSL(t, "comp", shaderPrelude+"void main() {"+strings.Repeat("if (o[0] > 1) ", MaxNestingDepth+1)+"o[1] = 0; }"),
		"bytes of private arrays":        compileGLSL(t, "comp", shaderPrelude+"void main() { uint a[1 << 28]; a[lane] = 1; o[0] = a[1]; }"),
		"shared memory":                  compileGLSL(t, "comp", shaderPrelude+"shared uint a[1 << 15]; void main() { a[lane] = 1; }"),
		"geometry shaders":               compileGLSL(t, "geom", "layout(points) in; layout(points, max_vertices = 1) out; void main() {}"),
		"ray queries":                    compileGLSL(t, "comp", "#extension GL_EXT_ray_query : enable\nvoid main() { rayQueryEXT q; rayQueryProceedEXT(q); }"),
		"is recursive":                   assembleComputeShader(t, "", "", "%r = OpFunctionCall %void %main\nOpReturn"),
		"the limit":                      assembleComputeShader(t, "", "", "OpBranch %start"),
		"is not aligned": assembleComputeShader(t, "OpDecorate %odd ArrayStride 6\nOpDecorate %oddBlock Block", `%odd = OpTypeRuntimeArray %uint
			%oddBlock = OpTypeStruct %odd
			%oddPointer = OpTypePointer StorageBuffer %oddBlock
			%v = OpVariable %oddPointer StorageBuffer`, "%p = OpAccessChain %wordPointer %v %c0 %lane\nOpStore %p %c1\nOpReturn"),
		"OpVariable: a variable inside a function has storage class 1, expected Function": assembleComputeShader(t, "", "", "%v = OpVariable %inputPointer Input\nOpReturn"),
		"is bool, expected an integer scalar or vector":                                   assembleComputeShader(t, "", "", "%b = OpIEqual %bool %lane %c1\n%r = OpIAdd %bool %b %b\nOpReturn"),
		"has type bool, expected the result type (the result type is int32)": assembleComputeShader(t, "", "", "%p = OpAccessChain %wordPointer %buffer %c0 %lane\n%b = OpIEqual %bool %lane %c1\n"+
			"%r = OpAtomicCompareExchange %uint %p %c1 %c0 %c0 %lane %b\nOpReturn"),
		"is not a value": assembleComputeShader(t, "", "", "%r = OpIAdd %uint %lane %uint\nOpReturn"),
	} {
		if _, err := new(Reader).Read(module, newTestOptions(nil)); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("got %v, expected an error that contains %q", err, expected)
		}
	}
}

func TestMalformedInstructionErrorContainsOpcodeAndValue(t *testing.T) {
	const declarations = `%20 = OpTypeVector %uint 2
%21 = OpConstantComposite %20 %c0 %c1
%22 = OpTypeStruct %uint
%23 = OpConstantNull %22
%24 = OpTypePointer Function %22`
	for _, test := range []struct{ body, expected string }{
		{"%r = OpIAdd %uint %lane %21", `OpIAdd: id \d+ has type vec2<int32>, expected the result type`},
		{"%r = OpIAdd %uint %lane %later\n%later = OpNot %uint %lane", `OpIAdd: the definition of id \d+ does not dominate this use`},
		{"%lane = OpNot %uint %c1", `OpNot: id \d+ is defined twice`},
		{"%r = OpVectorShuffle %20 %21 %21 0 4", `OpVectorShuffle: component 4 is out of range for vectors of 2 and 2 components`},
		{"%r = OpCompositeExtract %uint %23 1", `OpCompositeExtract: index 1 is out of range for struct<1 members>`},
		{"%r = OpCompositeConstruct %20 %21 %c1", `OpCompositeConstruct: constituent \d+ exceeds the 2 scalars of the result type`},
		{"%r = OpAccessChain %wordPointer %buffer %c2 %c0", `OpAccessChain: struct<1 members> has no member 2`},
		{"%r = OpGroupNonUniformIAdd %uint %c3 ClusteredReduce %lane %c3", `OpGroupNonUniformIAdd: ClusterSize 3 is not a power of two`},
		{"%r = OpGroupNonUniformQuadSwap %uint %c3 %lane %c3", `OpGroupNonUniformQuadSwap: Direction 3 is not 0, 1 or 2`},
		{"OpSwitch %lane %next\n%next = OpLabel", `OpSwitch: block \d+ has no OpSelectionMerge`},
		{"OpBranch %c1\n%next = OpLabel", `OpBranch: id \d+ is not a label of this function`},
		// spirv-as takes !N as a raw word.
		{"!0x0002003e %buffer", `OpStore: an operand is missing`},
		{"OpStore %buffer !9999", `OpStore: id 9999 is not below the id bound \d+`},
	} {
		_, err := new(Reader).Read(assembleComputeShader(t, "", declarations, "OpNop\n"+test.body+"\nOpReturn"), newTestOptions(nil))
		if _, ok := errors.AsType[*spv.MalformedError](err); !ok || !regexp.MustCompile(test.expected).MatchString(err.Error()) {
			t.Errorf("%s: got %v, expected a MalformedError that matches %q", test.body, err, test.expected)
		}
	}
}
