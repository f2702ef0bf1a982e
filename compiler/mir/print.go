package mir

import (
	"fmt"
	"strings"
)

// String lists f with its virtual registers.
func (f *Func) String() string { return f.formatBlocks(f.formatVirtualOperand) }

// FormatListing lists f with its physical registers, once it is allocated.
func (f *Func) FormatListing() string { return f.formatBlocks(f.formatPhysicalOperand) }

func (a *Allocator) formatSSA() string      { return a.function.String() }
func (a *Allocator) formatAssigned() string { return a.function.formatBlocks(a.formatAssignedOperand) }
func (a *Allocator) formatLowered() string  { return a.function.FormatListing() }

func (f *Func) formatBlocks(formatOperand func(Operand) string) string {
	graphNames := [...]string{LogicalCFG: " (logical)", LinearCFG: " (linear)", BothCFGs: ""}
	preds := make([]string, len(f.Blocks))
	for _, e := range f.Edges {
		preds[e.To] += fmt.Sprintf(" b%d%s", e.From, graphNames[e.GraphMask])
	}
	var out strings.Builder
	for b := range BlockID(len(f.Blocks)) {
		fmt.Fprintf(&out, "b%d:%s\n", b, preds[b])
		for _, in := range f.BlockInstrs(b) {
			fmt.Fprintf(&out, "\t%s\n", f.formatInstr(&in, formatOperand))
		}
	}
	return out.String()
}

func (f *Func) formatInstr(in *Instr, formatOperand func(Operand) string) string {
	join := func(operands []Operand) string {
		texts := make([]string, len(operands))
		for i, o := range operands {
			texts[i] = formatOperand(o)
		}
		return strings.Join(texts, ", ")
	}
	text := strings.TrimSpace(f.Target.LookupOpDescriptor(in.Op).Name + " " + join(f.Uses(in)))
	if in.DefCount > 0 {
		text = join(f.Defs(in)) + " = " + text
	}
	// Between spilling and lowering, the slot is an operand instead.
	if (in.Op == OpSpill || in.Op == OpReload) && in.DefCount+in.UseCount == 1 {
		text += fmt.Sprintf(" @%d", in.Imm[0])
	}
	return text
}

func (f *Func) formatFileName(v Value) string {
	file := f.Values[v].File
	if file >= MaxFileCount {
		return f.Target.Files[file-MaxFileCount].Name + ".slot"
	}
	return f.Target.Files[file].Name
}

func (f *Func) formatVirtualOperand(o Operand) string {
	switch {
	case o.Kind == KindUndef:
		return "undef"
	case o.Kind == KindConst:
		return fmt.Sprintf("%#x", o.Bits())
	case o.Kind == KindFixed:
		return fmt.Sprintf("fixed%d", o.Reg)
	case o.Size != 0 && o.Size != f.Values[o.Value].Size:
		return fmt.Sprintf("%%%d:%s[%d+%d]", o.Value, f.formatFileName(o.Value), o.Offset, o.Size)
	}
	return fmt.Sprintf("%%%d:%s", o.Value, f.formatFileName(o.Value))
}

func (f *Func) formatPhysicalOperand(o Operand) string {
	switch {
	case !o.IsValue():
		return f.formatVirtualOperand(o)
	case o.Size > 1:
		return fmt.Sprintf("%s[%d:%d]", f.formatFileName(o.Value), o.Reg, int(o.Reg)+int(o.Size)-1)
	}
	return fmt.Sprintf("%s%d", f.formatFileName(o.Value), o.Reg)
}

// formatAssignedOperand shows a value with the register that it is defined in, as "%7:v3".
func (a *Allocator) formatAssignedOperand(o Operand) string {
	if !o.IsValue() {
		return a.function.formatVirtualOperand(o)
	}
	o.Reg = a.colorer.regs[o.Value] + Reg(o.Offset)
	return fmt.Sprintf("%%%d:%s", o.Value, a.function.formatPhysicalOperand(o))
}
