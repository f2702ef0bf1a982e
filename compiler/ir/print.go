package ir

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

var (
	typeNames = [...]string{"", "bool", "b8", "b16", "b32", "b64", "handle"}
	flagNames = [...]string{"divergent", "exact", "nonuniform", "readonly", "coherent", "maywrap", "preferflat", "preferbranch"}
)

const contractOnlyName = "contractonly"

func (t Type) String() string { return typeNames[t] }

// String prints the function in the syntax that Parse accepts. Values are numbered in order, constants are printed inline,
// and an empty else arm is omitted.
func (f *Func) String() string {
	names := make([]int, len(f.Instrs))
	count := 0
	for v := range f.Instrs {
		if in := &f.Instrs[v]; in.Op >= Phi && in.Type != Void {
			count++
			names[v] = count
		}
	}
	var text strings.Builder
	depth := 0
	for i := range f.Instrs {
		v, in := Value(i), &f.Instrs[i]
		if in.Op == Else || in.Op == EndIf || in.Op == EndLoop {
			depth--
		}
		if in.Op >= Phi && (in.Op != Else || in.Link() != v+1) {
			text.WriteString(strings.Repeat("  ", max(0, min(depth, 40))))
			f.printInstr(&text, v, names)
		}
		if in.Op == If || in.Op == Else || in.Op == Loop {
			depth++
		}
	}
	return text.String()
}

func (f *Func) printInstr(text *strings.Builder, v Value, names []int) {
	in := &f.Instrs[v]
	if in.Type == Void {
		text.WriteString(in.Op.String())
	} else {
		fmt.Fprintf(text, "%%%d = %s.%s", names[v], in.Op, in.Type)
	}
	if in.Count != 0 && in.Type != Void {
		fmt.Fprintf(text, "x%d", in.Count)
	}
	args := f.Args(v)
	for len(args) > 0 && args[len(args)-1] == None {
		args = args[:len(args)-1]
	}
	for i, arg := range args {
		if i > 0 {
			text.WriteByte(',')
		}
		text.WriteByte(' ')
		text.WriteString(f.formatOperand(arg, names, in.Op.Has(Float) && (in.Op != FLdexp || i == 0)))
	}
	for _, field := range opTable[in.Op].immFields {
		if value := field.extractValue(in.Imm); int(value) < len(field.valueNames) {
			if field.valueNames[value] != "" {
				fmt.Fprintf(text, " %s=%s", field.name, field.valueNames[value])
			}
		} else if value != 0 {
			fmt.Fprintf(text, " %s=%d", field.name, value)
		}
	}
	for bit, name := range flagNames {
		if in.Flags>>bit&1 != 0 {
			if 1<<bit == ContractOnly && in.Op.Has(Arithmetic|Float) {
				name = contractOnlyName
			}
			text.WriteString(" !" + name)
		}
	}
	text.WriteByte('\n')
}

func (f *Func) formatOperand(v Value, names []int, float bool) string {
	in := &f.Instrs[v]
	text := "undef"
	switch {
	case v == None:
		return "_"
	case in.Op != Const && in.Op != Undef:
		return "%" + strconv.Itoa(names[v])
	case in.Op == Undef:
	case in.Type == Bool:
		return strconv.FormatBool(in.Imm != 0)
	case float && in.Type >= B16 && math.Abs(in.Type.Format().ToFloat64(in.Imm)) <= math.MaxFloat64:
		text = strconv.FormatFloat(in.Type.Format().ToFloat64(in.Imm), 'g', -1, max(32, int(in.Type.Bits())))
		if !strings.Contains(text, ".") && !strings.Contains(text, "e") {
			text += ".0"
		}
	case in.Type.Signed(in.Imm) >= -4096 && in.Type.Signed(in.Imm) <= 65536:
		text = strconv.FormatInt(in.Type.Signed(in.Imm), 10)
	default:
		text = "0x" + strconv.FormatUint(in.Imm, 16)
	}
	if in.Type != B32 {
		text += ":" + in.Type.String()
	}
	return text
}
