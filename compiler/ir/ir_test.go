package ir

import (
	"strings"
	"testing"
)

func normalizeWhitespace(text string) string { return strings.Join(strings.Fields(text), " ") }

func mustParse(t *testing.T, text string) *Func {
	t.Helper()
	f, err := Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestRebuildSimplifiesAndRoundTrips(t *testing.T) {
	const prelude = "%x = system value=laneid\n%c = ult %x, 3\n"
	const expectedPrelude = "%1 = system.b32 value=laneid\n%2 = ult.bool %1, 3\n"
	for name, test := range map[string]struct{ input, expected string }{
		"constant folding and value numbering": {`
			%x = system value=laneid
			%k = add 1, 2
			%a = add %k, %x
			%b = add %x, 3
			%dead = mul %a, %a
			store %a, _, %b space=shared`, `
			%1 = system.b32 value=laneid
			%2 = add.b32 %1, 3
			store %2, _, %2 space=shared align=4`},
		"an empty if becomes a select": {prelude + `
			if %c
			endif
			%p = phi 1, %x
			store 0, _, %p space=shared`, expectedPrelude + `
			%3 = select.b32 %2, 1, %1
			store 0, _, %3 space=shared align=4`},
		"a load is not merged across a store": {`
			%a = load 0 space=shared
			%b = load 0 space=shared
			store %a, _, %b space=shared
			%c = load 0 space=shared
			store 4, _, %c space=shared`, `
			%1 = load.b32 0 space=shared align=4
			store %1, _, %1 space=shared align=4
			%2 = load.b32 0 space=shared align=4
			store 4, _, %2 space=shared align=4`},
		"a ballot is not merged into an arm": {prelude + `
			%a = ballot true
			if %c
				%b = ballot %c
				store %a, _, %b space=shared
			endif`, expectedPrelude + `
			%3 = ballot.b32 true
			if %2
				%4 = ballot.b32 true
				store %3, _, %4 space=shared align=4
			endif`},
		"trivial phis and constant exits are removed": {prelude + `
			loop
				%i = phi 0, %next
				%same = phi %x, %same
				if false
					break
				endif
				%next = add %i, %same
				if %c
					break
				endif
			endloop
			%out = phi 7, %next
			store 0, _, %out space=shared`, expectedPrelude + `
			loop
				%3 = phi.b32 0, %4
				%4 = add.b32 %1, %3
				if %2
					break
				endif
			endloop
			%5 = phi.b32 %4
			store 0, _, %5 space=shared align=4`},
		"a loop without side effects is removed": {prelude + `
			loop
				if %c
					break
				endif
			endloop`, ``},
	} {
		r := Rebuilder{Builder: Builder{IsFoldingEnabled: true}}
		f := r.Rebuild(mustParse(t, test.input), nil)
		if err := Verify(f); err != nil || normalizeWhitespace(f.String()) != normalizeWhitespace(test.expected) {
			t.Errorf("%s: %v\n%s", name, err, f)
		}
		if reparsed := mustParse(t, f.String()); reparsed.String() != f.String() {
			t.Errorf("%s: printed as\n%s\nbut reparsed as\n%s", name, f, reparsed)
		}
	}
}

func TestVerifyRejectsInvalidIR(t *testing.T) {
	for text, expected := range map[string]string{
		"if true\n%a = add 1, 2\nendif\n%b = add %a, 1": "not visible",
		"loop\nbreak\n%a = add 1, 2\nendloop":           "unreachable after break",
		"loop\nbreak\nendloop\n%a = phi 1, 2":           "2 operands for 1 edges",
		"%a = add 1, 2:b16":                             "expected a scalar b32",
		"break":                                         "misplaced",
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%q: got %v, expected %q", text, err, expected)
		}
	}
}

func TestEvalHandlesSignAndWidthEdgeCases(t *testing.T) {
	const minusOne = ^uint64(0)
	for _, test := range []struct {
		in                Instr
		a, b, c, expected uint64
	}{
		{Instr{Op: SMulHigh, Type: B64}, minusOne, 2, 0, minusOne},
		{Instr{Op: SMulHigh, Type: B32}, 0x80000000, 0x80000000, 0, 0x40000000},
		{Instr{Op: SDiv, Type: B8}, 0xf9, 2, 0, 0xfd},
		{Instr{Op: SRem, Type: B16}, 0xfff9, 2, 0, 0xffff},
		{Instr{Op: Shl, Type: B16}, 1, 17, 0, 2},
		{Instr{Op: SBitExtract, Type: B32}, 0xf0, 4, 4, 0xffffffff},
		{Instr{Op: SBitExtract, Type: B32}, 0xf0, 4, 0, 0},
		{Instr{Op: FindSMSB, Type: B32, Imm: uint64(B32)}, 0xfffffff0, 0, 0, 3},
		{Instr{Op: FindLSB, Type: B32, Imm: uint64(B64)}, 0, 0, 0, 0xffffffff},
		{Instr{Op: SDot4, Type: B32}, 0xff02, 0x0304, 10, 15},
		{Instr{Op: FToS, Type: B16, Imm: uint64(B32)}, 0xc0200000, 0, 0, 0xfffe},
		{Instr{Op: Not, Type: Bool}, 0, 0, 0, 1},
	} {
		if got := Eval(&test.in, test.a, test.b, test.c); got != test.expected {
			t.Errorf("%s.%s %#x, %#x, %#x = %#x, expected %#x", test.in.Op, test.in.Type, test.a, test.b, test.c, got, test.expected)
		}
	}
}
