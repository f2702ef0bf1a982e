package rdna2

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/amdgpu"
	"github.com/shaderbench/shaderbench/compiler/mir"
	"github.com/shaderbench/shaderbench/compiler/opt"
	"github.com/shaderbench/shaderbench/compiler/option"
)

func TestVerifierRejectsCorruptedLatePassOutput(t *testing.T) {
	const text = `%x = system value=laneid
		loop
			%i = phi %x, %next
			%next = add %i, 1
			store 0, _, %next space=shared
			%done = ult 9, %next
			if %done
				break
			endif
		endloop`
	for expected, corrupt := range map[string]func(a *assembler){
		"is not at its recorded index": func(a *assembler) { clear(a.labelIndices) },
		"but 1 are allocated":          func(a *assembler) { a.launch.VGPRs = 1 },
		"does not end in s_endpgm": func(a *assembler) {
			a.code[slices.IndexFunc(a.code, func(in asmInst) bool { return in.Op == isa.SEndpgm })].Op = isa.SNop
		},
	} {
		f, err := ir.Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		new(opt.Optimizer).AnalyzeUniformity(f)
		var b Backend
		b.Dump = func(pass string, _ fmt.Stringer) {
			if pass == "simplify-jumps" {
				corrupt(&b.assembler)
			}
		}
		_, _, err = b.Compile(f, option.Default(), true)
		if !errors.Is(err, mir.ErrInternal) || !strings.Contains(err.Error(), "after pass simplify-jumps:") || !strings.Contains(err.Error(), expected) {
			t.Errorf("the error is %v, expected %q after pass simplify-jumps", err, expected)
		}
	}
}
