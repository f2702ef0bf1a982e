package mir

import (
	"strings"
	"testing"
)

var (
	vectorClass = Class{File: 1, Size: 1}
	scalarClass = Class{Size: 1, Flags: WholeWave}
)

// emitDef emits an instruction with one result.
func emitDef(f *Func, op Op, c Class, uses ...Operand) Operand {
	result := NewVirtualOperand(f.NewValue(c))
	f.Emit(op, 1, append([]Operand{result}, uses...)...)
	return result
}

func newTupleClass(size uint8) Class { return Class{File: 1, Size: size} }

func TestAllocatorOutputMatchesListing(t *testing.T) {
	for name, test := range map[string]struct {
		vectorRegisterCount int
		emit                func(f *Func, x, y Operand)
		expected            string
	}{
		"dead code is removed, but a live condition code write is kept": {8, func(f *Func, x, y Operand) {
			emitDef(f, opLoad, vectorClass, y)
			f.Emit(opCompare, 0, x)
			f.Emit(opStore, 0, emitDef(f, opSelect, vectorClass))
			emitDef(f, opClobber, scalarClass)
		}, "compare v0; v0 = choose; store v0"},
		"tuple parts are coalesced": {8, func(f *Func, x, y Operand) {
			second, first := emitDef(f, opHash, vectorClass, x), emitDef(f, opHash, vectorClass, y)
			f.Emit(opStore, 0, emitDef(f, OpCollect, newTupleClass(2), first, second))
		}, "v3 = hash v0; v2 = hash v1; store v[2:3]"},
		"a cycle of copies is a swap": {2, func(f *Func, x, y Operand) {
			f.Emit(opStore, 0, emitDef(f, OpCollect, newTupleClass(2), y, x))
		}, "v0, v1 = swap; store v[0:1]"},
		"a tied use that is not killed is copied": {8, func(f *Func, x, _ Operand) {
			f.Emit(opStore, 0, emitDef(f, opHash, vectorClass, x.WithFlags(Tied)), x)
		}, "v1 = move v0; v1 = hash v1; store v1, v0"},
		"loads are hoisted": {8, func(f *Func, x, y Operand) {
			first := emitDef(f, opHash, vectorClass, emitDef(f, opLoad, vectorClass, x))
			f.Emit(opStore, 0, first, emitDef(f, opLoad, vectorClass, y))
		}, "v0 = load v0; v1 = load v1; v0 = hash v0; store v0, v1"},
		"a live value is relocated for a tuple": {3, func(f *Func, _, y Operand) {
			f.Emit(opStore, 0, emitDef(f, opLoad, newTupleClass(2)), y)
		}, "v2 = move v1; v[0:1] = load; store v[0:1], v2"},
		"the furthest use is spilled": {2, func(f *Func, x, y Operand) {
			f.Emit(opStore, 0, emitDef(f, opLoad, vectorClass, x), x)
			f.Emit(opStore, 0, y)
		}, "spill v1 @0; v1 = load v0; store v1, v0; v1 = reload @0; store v1"},
		"a high-pressure region is reordered rather than spilled": {4, func(f *Func, x, _ Operand) {
			var terms []Operand
			for range 4 {
				terms = append(terms, emitDef(f, opHash, vectorClass, x))
			}
			sum := x
			for _, term := range terms {
				sum = emitDef(f, opHash, vectorClass, sum, term)
			}
			f.Emit(opStore, 0, sum, x)
		}, "v1 = hash v0; v1 = hash v0, v1; v2 = hash v0; v1 = hash v1, v2; v2 = hash v0; v1 = hash v1, v2; v2 = hash v0; v1 = hash v1, v2; store v1, v0"},
		"a constant is rematerialized": {2, func(f *Func, x, _ Operand) {
			constant := emitDef(f, opConst, vectorClass)
			f.Emit(opStore, 0, constant)
			f.Emit(opStore, 0, emitDef(f, opLoad, vectorClass, x), x)
			f.Emit(opStore, 0, constant)
		}, "v1 = const; store v1; v1 = load v0; store v1, v0; v0 = const; store v0"},
	} {
		t.Run(name, func(t *testing.T) {
			var f Func
			f.Reset(newSplitFileTarget(20, test.vectorRegisterCount))
			f.StartBlock()
			test.emit(&f, NewVirtualOperand(f.AddInput(vectorClass, 0)), NewVirtualOperand(f.AddInput(vectorClass, 1)))
			if err := runAllocatorPasses(new(Allocator), &f, true); err != nil {
				t.Fatal(err)
			}
			if actual := strings.ReplaceAll(strings.TrimSpace(strings.TrimPrefix(f.FormatListing(), "b0:")), "\n\t", "; "); actual != test.expected {
				t.Errorf("actual   %s\nexpected %s", actual, test.expected)
			}
		})
	}
}

func TestAllocatorRejectsInvalidInput(t *testing.T) {
	for expected, write := range map[string]func(f *Func){
		"used before its definition": func(f *Func) { f.Emit(opStore, 0, NewVirtualOperand(f.NewValue(vectorClass))) },
		"copies a lane value":        func(f *Func) { f.Emit(opStore, 0, emitDef(f, OpCopy, scalarClass, emitDef(f, opLoad, vectorClass))) },
		"fill 1 units, not 2": func(f *Func) {
			f.Emit(opStore, 0, emitDef(f, OpCopy, newTupleClass(2), emitDef(f, opLoad, vectorClass)))
		},
		"out of v registers": func(f *Func) { f.Emit(opStore, 0, emitDef(f, opLoad, newTupleClass(9))) },
	} {
		var f Func
		f.Reset(newSplitFileTarget(20, 8))
		f.StartBlock()
		write(&f)
		if err := runAllocatorPasses(new(Allocator), &f, false); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("the error is %v, expected %q", err, expected)
		}
	}
}

func TestWholeWaveReloadIsNotReusedOutsideItsLoop(t *testing.T) {
	const scalars = 20
	var f Func
	f.Reset(newSplitFileTarget(scalars, 8))
	entry := f.StartBlock()
	kept := emitDef(&f, opLoad, scalarClass)
	head := f.StartBlock()
	var scalarValues []Operand
	for range scalars {
		scalarValues = append(scalarValues, emitDef(&f, opLoad, scalarClass))
	}
	for _, o := range append(scalarValues, kept) {
		f.Emit(opStore, 0, o)
	}
	latch, exit := f.StartBlock(), f.StartBlock()
	f.Emit(opStore, 0, kept)
	for _, edge := range [][2]BlockID{{entry, head}, {head, latch}, {latch, head}, {head, exit}} {
		f.AddEdge(edge[0], edge[1], BothCFGs)
	}
	if err := runAllocatorPasses(new(Allocator), &f, false); err != nil {
		t.Fatal(err)
	}
	if f.BlockInstrs(exit)[0].Op != OpReload {
		t.Errorf("the exit reads a register that the latch is free to overwrite:\n%s", f.FormatListing())
	}
}
