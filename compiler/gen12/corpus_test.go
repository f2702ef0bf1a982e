package gen12_test

import (
	"io/fs"
	"path"
	"testing"

	"github.com/shaderbench/shaderbench/compiler"
	"github.com/shaderbench/shaderbench/compiler/isa/gen12/igatest"
	"github.com/shaderbench/shaderbench/compiler/option"
	"github.com/shaderbench/shaderbench/shaders"
)

func TestCorpusDisassemblyMatchesIGA(t *testing.T) {
	files, err := fs.Glob(shaders.FS, "*/*.spv")
	if err != nil || len(files) == 0 {
		t.Fatalf("found %d modules: %v", len(files), err)
	}
	var c compiler.Compiler
	for _, target := range compiler.Targets {
		if target.Machine != option.Gen12 {
			continue
		}
		var all []byte
		for _, file := range files {
			module, err := fs.ReadFile(shaders.FS, file)
			if err != nil {
				t.Fatal(err)
			}
			program, err := c.Compile(compiler.Shader{SPIRV: module}, compiler.Options{Target: target, Passes: option.Default(), Verify: true})
			if err != nil {
				t.Fatalf("%s on %s: %v", path.Base(file), target.Name, err)
			}
			all = append(all, program.Code...)
		}
		igatest.CheckDisassembly(t, all)
	}
}
