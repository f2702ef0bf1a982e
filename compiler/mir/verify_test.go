package mir

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
)

// Each case corrupts the code after one pass. The verifier must blame that pass.
func TestVerifierRejectsCorruptedPassOutput(t *testing.T) {
	findInstr := func(f *Func, op Op) *Instr {
		return &f.Instrs[slices.IndexFunc(f.Instrs, func(in Instr) bool { return in.Op == op })]
	}
	for _, test := range []struct {
		pass, expected string
		corrupt        func(a *Allocator, f *Func)
	}{
		{"select", "%2 is used before its definition", func(_ *Allocator, f *Func) { f.Defs(findInstr(f, opLoad))[0].Value = 1 }},
		{"schedule", "used before its definition", func(_ *Allocator, f *Func) { slices.Reverse(f.Instrs) }},
		{"allocate", "has no register", func(a *Allocator, _ *Func) { a.colorer.regs[1] = NoReg }},
		{"allocate", "beyond the limit", func(a *Allocator, _ *Func) { a.colorer.regs[1] = 7 }},
		{"lower-copies", "was not lowered", func(_ *Allocator, f *Func) { findInstr(f, opLoad).Op = OpPhi }},
		{"lower-copies", "beyond the limit", func(_ *Allocator, f *Func) { f.Uses(findInstr(f, opStore))[0].Reg = 7 }},
		{"lower-copies", "beyond the spill area", func(_ *Allocator, f *Func) { findInstr(f, opStore).Op = OpSpill }},
		{"lower-copies", "the tied use", func(_ *Allocator, f *Func) { f.Uses(findInstr(f, opHash))[0].Reg = 0 }},
		{"lower-copies", "must not overlap", func(_ *Allocator, f *Func) { f.Defs(findInstr(f, opLoad))[0].Reg = 0 }},
	} {
		var f Func
		selectInstructions := func(a *Allocator) error {
			f.Reset(newSplitFileTarget(20, 8))
			f.StartBlock()
			address, loaded := NewVirtualOperand(f.AddInput(vectorClass, 0)), NewVirtualOperand(f.NewValue(vectorClass))
			f.Emit(opLoad, 1, loaded.WithFlags(EarlyClobber), address)
			f.Emit(opStore, 0, emitDef(&f, opHash, vectorClass, loaded.WithFlags(Tied)))
			a.Reset(&f, true)
			return nil
		}
		a, passes := new(Allocator), NewPassTable(selectInstructions, func(a *Allocator) *Allocator { return a })
		err := RunPasses(a, passes, true, func(pass string, _ fmt.Stringer) {
			if pass == test.pass {
				test.corrupt(a, &f)
			}
		})
		if !errors.Is(err, ErrInternal) || !strings.Contains(err.Error(), "after pass "+test.pass+":") || !strings.Contains(err.Error(), test.expected) {
			t.Errorf("the error is %v, expected %q after pass %s", err, test.expected, test.pass)
		}
	}
}
