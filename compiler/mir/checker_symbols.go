package mir

import (
	"fmt"

	"github.com/shaderbench/shaderbench/internal/reuse"
)

// symbol names the content of one unit for the allocation checker: a unit of an original value, or a constant.
type symbol uint64

const (
	// unknownSymbol is in a location whose content is unknown. As an expected symbol, it matches any content.
	unknownSymbol     symbol = 0
	constantSymbolBit symbol = 1 << 63
	symbolUnitBits           = 16
)

func newConstantSymbol(bits uint32) symbol { return constantSymbolBit | symbol(bits) }

func (s symbol) String() string {
	switch {
	case s == unknownSymbol:
		return "an unknown value"
	case s&constantSymbolBit != 0:
		return fmt.Sprintf("the constant %#x", uint32(s))
	}
	return fmt.Sprintf("unit %d of %%%d", s&(1<<symbolUnitBits-1), s>>symbolUnitBits)
}

// unitSymbols describes one unit of an original value. A copy has the name of its source, unless either is mutable.
type unitSymbols struct{ name, source symbol }

// symbolTable names the units of the allocator's input.
type symbolTable struct {
	originalFunc Func
	values       []symbolicValue
	units        []unitSymbols
}

type symbolicValue struct {
	firstUnit, defIndex int32
	isMutable           bool
}

func (t *symbolTable) buildSymbols(f *Func) {
	t.values, t.units = reuse.ResizeZeroed(t.values, len(f.Values)), t.units[:0]
	for v := range Value(len(f.Values)) {
		f.Values[v].originalValue, t.values[v].firstUnit = v, int32(len(t.units))
		for unit := range symbol(f.Values[v].Size) {
			t.units = append(t.units, unitSymbols{name: symbol(v)<<symbolUnitBits | unit})
		}
	}
	t.originalFunc.copyFrom(f)
	for i := range f.Instrs {
		for _, o := range f.Uses(&f.Instrs[i]) {
			if o.IsValue() && o.Flags&ReadWrite != 0 {
				t.values[o.Value].isMutable = true
			}
		}
	}
	for i := range f.Instrs {
		for _, o := range f.Defs(&f.Instrs[i]) {
			t.values[o.getValueOrZero()].defIndex = int32(i)
		}
		t.assignCopySymbols(&f.Instrs[i])
	}
}

func (t *symbolTable) assignCopySymbols(in *Instr) {
	f := &t.originalFunc
	switch in.Op {
	case OpUndef:
		v := f.getResultValue(in)
		t.assignCopySymbol(v, 0, int(f.Values[v].Size), NewUndefOperand())
	case OpCollect:
		v, first := f.getResultValue(in), 0
		for _, o := range f.Uses(in) {
			unitCount := f.countCopiedUnits(f.Values[v].Class, &o)
			t.assignCopySymbol(v, first, unitCount, o)
			first += unitCount
		}
	case OpSplit:
		f.forEachSplitPart(in, func(v Value, part Operand) { t.assignCopySymbol(v, 0, int(f.Values[v].Size), part) })
	}
}

// assignCopySymbol records that unitCount units of v, from firstUnit on, are a copy of source.
func (t *symbolTable) assignCopySymbol(v Value, firstUnit, unitCount int, source Operand) {
	isAlias := !t.values[v].isMutable && !t.values[source.getValueOrZero()].isMutable && source.Kind != KindFixed
	for unit := range unitCount {
		s := &t.getUnits(v)[firstUnit+unit]
		if s.source = t.getCopiedSymbol(t.originalFunc.Values[v].Class, source, unit); isAlias {
			s.name = s.source
		}
	}
}

func (t *symbolTable) getUnits(v Value) []unitSymbols {
	return t.units[t.values[v].firstUnit:][:t.originalFunc.Values[v].Size]
}

// getCopiedSymbol returns the symbol in one unit of a copy of source to class destination.
func (t *symbolTable) getCopiedSymbol(destination Class, source Operand, unit int) symbol {
	switch source.Kind {
	case KindConst:
		return newConstantSymbol(source.Bits())
	case KindValue:
		if t.originalFunc.Values[source.Value].Flags&WholeWave != 0 {
			unit /= t.originalFunc.countUnitsPerRegister(destination)
		}
		return t.getUnits(source.Value)[int(source.Offset)+unit].name
	}
	return unknownSymbol
}

// findRematInstr returns the instruction that computes v alone, or the zero Instr.
func (t *symbolTable) findRematInstr(v Value) Instr {
	f := &t.originalFunc
	in := f.Instrs[t.values[v].defIndex]
	if in.Op != OpSplit {
		return in
	}
	narrowed := t.findRematInstr(f.Uses(&in)[0].Value)
	f.forEachSplitPart(&in, func(result Value, part Operand) {
		if result == v && !f.Target.NarrowResult(&narrowed, int(part.Offset), int(part.Size)) {
			narrowed = Instr{}
		}
	})
	return narrowed
}
