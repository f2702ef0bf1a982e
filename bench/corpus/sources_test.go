package corpus

import (
	"maps"
	"math"
	"strings"
	"testing"

	"github.com/shaderbench/shaderbench/bench/config"
	"github.com/shaderbench/shaderbench/internal/testenv"
)

func TestSpecializationValuesConvertToConstantType(t *testing.T) {
	testenv.RequireProgram(t, "glslang")
	c := newTestCorpus(t, map[string]string{"a.comp": `#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(constant_id = 0) const double d = 0.0;
layout(constant_id = 1) const float16_t h = 0.0hf;
layout(constant_id = 2) const float f = 0.0;
layout(constant_id = 3) const int16_t i = 0s;
layout(constant_id = 4) const bool b = false;
layout(binding = 0) buffer B { double o; };
void main() { o = b ? d + h : f + i; }`})
	values := map[string][]any{"0": {0.1}, "1": {1.5}, "2": {int64(3)}, "3": {2.0}, "4": {true}, "9": {true}}
	c.Permutations = []config.Permutation{{Match: "*", Specialize: values}}
	expected := map[uint32]uint64{0: math.Float64bits(0.1), 1: 0x3e00, 2: 0x40400000, 3: 2, 4: 1}
	if s := loadShaders(t, c, ".")[0]; s.Err != nil || !maps.Equal(s.SpecConstants, expected) {
		t.Errorf("got constants %x and error %v, expected %x", s.SpecConstants, s.Err, expected)
	}
	values["3"] = []any{int64(-32768), int64(65535), 0.5, int64(65536), int64(-32769)}
	for i, s := range loadShaders(t, c, ".") {
		if fits := i < 2; fits != (s.Err == nil) {
			t.Errorf("%v: got %v", values["3"][i], s.Err)
		}
	}
}

func TestFindInfersStageFromFileName(t *testing.T) {
	testenv.RequireProgram(t, "glslang")
	c := newTestCorpus(t, map[string]string{
		"a.fs": emptyShader, "b.VSH": emptyShader, "blur_comp.glsl": emptyShader, "program.fs": "let main() = 0", "util_frag.glsl": "float f();",
		"types.comp": "// Use: #include \"types.comp\"\nstruct S { int i; };", "user.comp": "#version 450\n#include \"types.comp\"\nvoid main() {}",
		"rect.shader_test": "[require]\nGLSL >= 1.40\n[fragment shader]\nuniform usampler2DRect r; out uvec4 c;\nvoid main() { c = texelFetch(r, textureSize(r)); }",
	})
	assertShaders(t, loadShaders(t, c, "."), "a.fs fragment", "b.VSH vertex", "blur_comp.glsl compute", "rect.shader_test fragment", "user.comp compute")
}

func TestLoadErrorsIncludeCause(t *testing.T) {
	testenv.RequireProgram(t, "glslang")
	cases := map[string][2]string{
		"cycle.comp":   {"#version 450\n#include \"lib/a.h\"\nvoid main() {}", "a.h includes itself"},
		"missing.comp": {"#version 450\n#include \"none.h\"\nvoid main() {}", "none.h"},
		"old.frag":     {"#version 120\nuniform vec4 c;\nvoid main() { gl_FragColor = typo; }", ":3: 'typo'"},
		"pointer.spv":  {"version https://git-lfs.github.com/spec/v1\n", "Git LFS"},
	}
	c := newTestCorpus(t, map[string]string{"lib/a.h": "#pragma once\n#include \"b.h\"\n", "lib/b.h": "#include \"a.h\"\n"})
	for name, test := range cases {
		writeFile(t, c, name, test[0])
		if err := loadShaders(t, c, name)[0].Err; err == nil || !strings.Contains(err.Error(), test[1]) {
			t.Errorf("%s: got %v, expected an error containing %q", name, err, test[1])
		}
	}
}
