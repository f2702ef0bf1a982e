package gen12

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/gen12"
	"github.com/shaderbench/shaderbench/compiler/mir"
	"github.com/shaderbench/shaderbench/compiler/option"
)

func parseSIMD16(t *testing.T, text string) *ir.Func {
	t.Helper()
	f, err := ir.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	f.Width, f.Interface.SharedBytes = 16, 256
	return f
}

func TestVerifierRejectsCorruptedLatePassOutput(t *testing.T) {
	findInstr := func(code []machineInstr, op isa.Op) *machineInstr {
		return &code[slices.IndexFunc(code, func(s machineInstr) bool { return s.Op == op })]
	}
	for expected, corrupt := range map[string]func(code []machineInstr){
		"does not match the innermost": func(code []machineInstr) { findInstr(code, isa.While).Op = isa.EndIf },
		"ends at nesting depth 1":      func(code []machineInstr) { findInstr(code, isa.While).Op = isa.Break },
		"outside any loop":             func(code []machineInstr) { code[0].Op = isa.Break },
		"before the target of a halt":  func(code []machineInstr) { findInstr(code, isa.Break).Op = isa.Halt },
		"must have EOT":                func(code []machineInstr) { code[len(code)-1].EOT = false },
		"JIP 1000":                     func(code []machineInstr) { findInstr(code, isa.While).JIP = 1000 },
		"exceeds the 128 registers":    func(code []machineInstr) { findInstr(code, isa.Cmp).Src[0].Num = 127 },
	} {
		var b Backend
		b.Dump = func(pass string, _ fmt.Stringer) {
			if pass == "remove-empty-arms" {
				corrupt(b.code)
			}
		}
		_, _, err := b.Compile(parseSIMD16(t, laneIDText+countingLoopText+conditionalBreakText+"endloop"), option.Default(), true)
		if !errors.Is(err, mir.ErrInternal) || !strings.Contains(err.Error(), "after pass remove-empty-arms:") || !strings.Contains(err.Error(), expected) {
			t.Errorf("the error is %v, expected %q after pass remove-empty-arms", err, expected)
		}
	}
}

func TestLastDumpOfSpillingShaderMatchesReturnedCode(t *testing.T) {
	const valueCount = 80
	text := laneIDText
	for i := range valueCount {
		text += fmt.Sprintf("%%v%d = load %%x, _ space=shared offset=%d\n", i, 4*i)
	}
	for i := range valueCount {
		text += fmt.Sprintf("store %%x, _, %%v%d space=shared\n", i)
	}
	var b Backend
	expected, _, err := b.Compile(parseSIMD16(t, text), option.Default(), true)
	if err != nil || expected.Spills == 0 {
		t.Fatalf("%d spills and error %v, expected spills and no error", expected.Spills, err)
	}
	var lastDumpedCode []byte
	b.Dump = func(pass string, _ fmt.Stringer) {
		if pass == "scoreboard" {
			lastDumpedCode = new(assembler).encode(b.code).Code
		}
	}
	actual, _, err := b.Compile(parseSIMD16(t, text), option.Default(), true)
	if err != nil || !bytes.Equal(actual.Code, expected.Code) || !bytes.Equal(lastDumpedCode, expected.Code) {
		t.Errorf("the returned or last dumped code differs from the code without Dump; error %v", err)
	}
}
