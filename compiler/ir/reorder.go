package ir

import (
	"github.com/shaderbench/shaderbench/internal/reuse"
)

// Reorder returns a copy of old that contains only the instructions in order. It does not fold, keeps all flags, and is much
// cheaper than Rebuild, whose buffers it shares. order omits the Nop and the Undefs that start every function.
func (r *Rebuilder) Reorder(old *Func, order []Value) *Func {
	f := r.selectOutputBuffer(old)
	const prefixLength = Value(Handle) + 1
	r.valueMap = reuse.ResizeZeroed(r.valueMap, len(old.Instrs))
	mapped := r.valueMap
	for v := range prefixLength {
		mapped[v] = v
	}
	for i, v := range order {
		mapped[v] = prefixLength + Value(i)
	}
	size := int(prefixLength) + len(order)
	instrs, lines := reuse.Resize(f.Instrs, size), reuse.Resize(f.Lines, size)
	f.Lists = f.Lists[:0]
	copy(instrs, old.Instrs[:prefixLength])
	copy(lines, old.Lines[:prefixLength])
	oldInstrs, oldLines := old.Instrs, old.Lines[:len(old.Instrs)]
	newLines := lines[prefixLength:][:len(order)]
	for i, v := range order {
		newLines[i] = oldLines[v]
	}
	newInstrs := instrs[prefixLength:][:len(order)]
	for i, v := range order {
		from, in := &oldInstrs[v], &newInstrs[i]
		switch *in = *from; {
		case from.Op == Const:
		case from.Op.IsVariadic():
			in.Args[0] = Value(len(f.Lists))
			f.appendMappedOperands(old.Args(v), mapped)
		default:
			in.Args[0], in.Args[1], in.Args[2] = mapped[from.Args[0]], mapped[from.Args[1]], mapped[from.Args[2]]
			if from.Op.IsMarker() {
				in.Imm = from.Imm>>32<<32 | uint64(mapped[from.Link()])
			}
		}
	}
	lists := f.Lists
	*f = *old
	f.Instrs, f.Lists, f.Lines = instrs, lists, lines
	return f
}

func (f *Func) appendMappedOperands(operands, mapped []Value) {
	for _, v := range operands {
		f.Lists = append(f.Lists, mapped[v])
	}
}

// selectOutputBuffer returns the buffer that does not hold old.
func (r *Rebuilder) selectOutputBuffer(old *Func) *Func {
	if old == &r.outputBuffers[0] {
		return &r.outputBuffers[1]
	}
	return &r.outputBuffers[0]
}

// Append adds an instruction at the end of f. Reorder can then move it to its final position.
func (f *Func) Append(in Instr, line Line) Value {
	f.Instrs, f.Lines = append(f.Instrs, in), append(f.Lines, line)
	f.recordPresence(&in)
	return f.End() - 1
}
