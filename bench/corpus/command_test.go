package corpus

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/shaderbench/shaderbench/bench/config"
)

func TestEachMatchingSectionProducesRows(t *testing.T) {
	c := newTestCorpus(t, map[string]string{"s/a.hlsl": hlslVertexShader, "s/b.hlsl": hlslVertexShader})
	installStubPrograms(t, c, []string{"dxc", "tool"})
	command := []string{"tool", "-T", "{profile}", "-E", "{entry-point}", "{input}", "{output}"}
	c.FrontEnds = []config.FrontEnd{
		{Match: "*.hlsl"}, {Match: "a.hlsl", Defines: map[string]any{"FAST": true}},
		{Match: "*.hlsl", Exclude: []string{"b.*"}, Name: "console", Command: command}, {Match: "a.hlsl", Command: command},
	}
	shaders := loadShaders(t, c, "s")
	assertShaders(t, shaders, "s/a.hlsl vertex", "s/a.hlsl:FAST vertex", "s/a.hlsl:console vertex", "s/a.hlsl:4 vertex", "s/b.hlsl vertex")
	if log, expected := drainCommandLog(c), "-T vs_6_6 -E main a.hlsl output.spv"; !slices.Contains(log, expected) {
		t.Errorf("got commands %q, expected %q among them", log, expected)
	}
	if shaders[0].SourceHash == shaders[1].SourceHash {
		t.Error("a section's defines left the source hash unchanged")
	}
}

func TestCommandIsCachedOnlyWithKnownIncludes(t *testing.T) {
	for name, test := range map[string]struct {
		flags    []string
		isCached bool
	}{
		"separate -I": {[]string{"-I", "lib"}, true},
		"joined -I":   {[]string{"-Ilib"}, true},
		"depfile":     {[]string{"-MF", "{depfile}"}, true},
		"unresolved":  {[]string{"--search=lib"}, false},
	} {
		t.Run(name, func(t *testing.T) {
			c := newTestCorpus(t, map[string]string{"s/a.x": `#include "q.hlsli"`, "lib/q.hlsli": "1"})
			installStubPrograms(t, c, []string{"tool"})
			t.Setenv("DEPENDENCIES", "s/a.x lib/q.hlsli")
			c.FrontEnds = []config.FrontEnd{{Match: "*.x", Command: slices.Concat([]string{"tool"}, test.flags, []string{"{input}", "{output}"})}}
			first := loadShaders(t, c, "s")[0]
			drainCommandLog(c)
			if s := loadShaders(t, c, "s")[0]; (drainCommandLog(c) == nil) != test.isCached || s.Dependencies.IsPartial == test.isCached {
				t.Errorf("got dependencies %+v, expected caching to be %v", s.Dependencies, test.isCached)
			}
			writeFile(t, c, "lib/q.hlsli", "2")
			writeFile(t, c, "module", string(passthroughShader)+"\x00\x00\x01\x00") // with an OpNop
			if s := loadShaders(t, c, "s")[0]; drainCommandLog(c) == nil || s.SourceHash == first.SourceHash {
				t.Error("an edit to the include was not seen")
			}
			writeFile(t, c, "s/q.hlsli", "3")
			if loadShaders(t, c, "s"); drainCommandLog(c) == nil {
				t.Error("a file that shadows the include was not seen")
			}
		})
	}
}

func TestCommandWritesSeveralModules(t *testing.T) {
	c := newTestCorpus(t, map[string]string{
		"s/list.txt": "",
		"build":      "#!/bin/sh\necho >>log\nmkdir \"$1/post\"\ncp module \"$1/sky.spv\"\ncp module \"$1/post/blur.bin\"\ncp build \"$1/build.log\"\n",
	})
	installStubPrograms(t, c, nil, "mkdir")
	c.FrontEnds = []config.FrontEnd{{Match: "list.txt", Command: []string{"./build", "{output-dir}"}}}
	for range 2 {
		assertShaders(t, loadShaders(t, c, "s"), "s/list.txt:post/blur.bin vertex", "s/list.txt:sky.spv vertex")
		if drainCommandLog(c) == nil {
			t.Error("a build without a dependency file was cached")
		}
	}
}

func TestParseDepfile(t *testing.T) {
	dir := filepath.ToSlash(t.TempDir())
	got := parseDepfile("C:/out\\ 1.spv: a.h my\\ b.h \\\r\n  ../c$$.h\r\na.h:\nother: d\\#.h\n\x00", dir+"/s")
	if expected := []string{dir + "/s/a.h", dir + "/s/my b.h", dir + "/c$.h", dir + "/s/d#.h"}; !slices.Equal(got, expected) {
		t.Errorf("got %q, expected %q", got, expected)
	}
}
