package compiler_test

import (
	"fmt"
	"io/fs"
	"log"

	"github.com/shaderbench/shaderbench/compiler"
	"github.com/shaderbench/shaderbench/compiler/ir"
	"github.com/shaderbench/shaderbench/compiler/option"
	"github.com/shaderbench/shaderbench/shaders"
)

func readModule(name string) []byte {
	spirv, err := fs.ReadFile(shaders.FS, name)
	if err != nil {
		log.Fatal(err)
	}
	return spirv
}

func ExampleCompiler_Compile() {
	target, err := compiler.TargetNamed("rdna2-w32")
	if err != nil {
		log.Fatal(err)
	}
	var c compiler.Compiler
	program, err := c.Compile(compiler.Shader{SPIRV: readModule("compute/binary_search.comp.spv")}, compiler.Options{Target: target, Passes: option.Default()})
	if err != nil {
		log.Fatal(err)
	}
	lines, err := target.Disassemble(program.Code)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(program.Interface.Stage, "shader with", program.Loops, "loop, ending in", lines[len(lines)-1].Text)
	// Output: compute shader with 1 loop, ending in s_endpgm
}

// Options can disable a pass and observe the IR after each pass.
func ExampleOptions() {
	options := compiler.Options{Target: compiler.Targets[0], Passes: option.Default()}
	if err := options.Passes.Set("flatten", "off"); err != nil {
		log.Fatal(err)
	}
	options.Observe = func(pass string, f *ir.Func) {
		if pass == compiler.AfterRelax {
			fmt.Println(pass, "left valid IR:", ir.Verify(f) == nil)
		}
	}
	if _, err := new(compiler.Compiler).Compile(compiler.Shader{SPIRV: readModule("compute/saxpy.comp.spv")}, options); err != nil {
		log.Fatal(err)
	}
	// Output: relax left valid IR: true
}

func ExampleEntryPoints() {
	entries, err := compiler.EntryPoints(readModule("compute/saxpy.comp.spv"))
	fmt.Println(entries, err)
	// Output: [{main compute}] <nil>
}
