package compiler_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/shaderbench/shaderbench/compiler"
	"github.com/shaderbench/shaderbench/compiler/ir"
	"github.com/shaderbench/shaderbench/compiler/option"
)

func TestDumpVisitsEveryPassAndObserveOnlyIRPasses(t *testing.T) {
	shader := compiler.Shader{SPIRV: readModule("compute/binary_search.comp.spv")}
	for _, target := range compiler.Targets {
		options := compiler.Options{Target: target, Passes: option.Default()}
		expected, err := new(compiler.Compiler).Compile(shader, options)
		if err != nil {
			t.Fatal(err)
		}
		var dumped, observed []string
		options.Verify = true
		options.Observe = func(pass string, _ *ir.Func) { observed = append(observed, pass) }
		options.Dump = func(pass string, code fmt.Stringer) {
			if strings.Count(code.String(), "\n") < 10 || slices.Contains(dumped, pass) {
				t.Errorf("%s: the dump after %s is truncated or its name is a duplicate:\n%s", target.Name, pass, code)
			}
			dumped = append(dumped, pass)
		}
		actual, err := new(compiler.Compiler).Compile(shader, options)
		if err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(dumped, target.PassNames()) || !slices.Contains(dumped, "allocate") {
			t.Errorf("%s: Dump received %v, expected %v", target.Name, dumped, target.PassNames())
		}
		if !slices.Equal(observed, compiler.PassNames()) {
			t.Errorf("%s: Observe received %v, expected %v", target.Name, observed, compiler.PassNames())
		}
		if !bytes.Equal(actual.Code, expected.Code) {
			t.Errorf("%s: Dump and Verify changed the machine code", target.Name)
		}
	}
}

func TestCompileReportsPanicAsInternalError(t *testing.T) {
	shader := compiler.Shader{SPIRV: readModule("compute/saxpy.comp.spv")}
	options := compiler.Options{Target: compiler.Targets[0], Passes: option.Default()}
	options.Dump = func(pass string, _ fmt.Stringer) {
		if pass == "schedule" {
			panic("injected")
		}
	}
	var c compiler.Compiler
	_, err := c.Compile(shader, options)
	for _, expected := range []string{"internal compiler error in ", "(pipeline_test.go:", "): injected"} {
		if err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("the error is %v, expected it to contain %q", err, expected)
		}
	}
	options.Dump = nil
	if _, err := c.Compile(shader, options); err != nil {
		t.Errorf("the Compiler is unusable after a panic: %v", err)
	}
}
