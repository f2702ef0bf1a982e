package opt

import "github.com/shaderbench/shaderbench/compiler/ir"

// Lower pairs 16-bit integer operations before it extends the remaining ones to 32 bits:
//
//	x = add a, c; y = add b, d  =>  w = packedadd pack(a, b), pack(c, d); x = uconvert w; y = high w

func isPackableInteger(in *ir.Instr) bool {
	if in.Type != ir.B16 {
		return false
	}
	switch in.Op {
	case ir.And, ir.Or, ir.Xor, ir.Not, ir.Neg, ir.Abs, ir.Select, ir.ReadFirst, ir.ReadLane, ir.Shuffle, ir.QuadSwizzle:
		return true
	}
	_, ok := in.Op.FindPackedOp()
	return ok
}

// countSavedInstrs estimates the instructions that packing two operations saves. Some need extended operands otherwise.
func countSavedInstrs(op ir.Op) int32 {
	if op.Has(ir.Convergent) || op == ir.Mul || op == ir.Abs || op == ir.UShr || op == ir.SShr {
		return 2
	}
	return 1
}

// stripExtension returns the 16-bit value that the shift count v was extended from, or else v.
func stripExtension(f *ir.Func, v ir.Value) ir.Value {
	if in := f.At(v); (in.Op == ir.UConvert || in.Op == ir.SConvert) && in.From() == ir.B16 {
		return in.Args[0]
	}
	return v
}

// areLoadsOfOneWord reports whether two 16-bit loads cover an aligned word, so that Lower will merge them.
func areLoadsOfOneWord(low, high *ir.Instr) bool {
	return low.Op == ir.Load && high.Op == ir.Load && low.Args == high.Args && low.Access().Alignment() >= wordBytes &&
		high.Access().Offset == low.Access().Offset+2
}

func (o *Optimizer) emitIntegerPair(v, w ir.Value) {
	r, op := &o.rebuilder, o.rebuilder.OldFunc.At(v).Op
	if in := r.MapInstr(v); op.Has(ir.Convergent) {
		in.Type, in.Args[0] = ir.B32, emitPack(r, in.Args[0], r.MapValue(r.OldFunc.At(w).Args[0]))
		defineHalves(r, v, w, r.Emit(in))
		return
	}
	var words [2]ir.Value
	for i := range op.Arity() {
		x, y := o.pairer.getOperandPair(v, w, i)
		words[i] = emitPack(r, r.EmitConversion(ir.UConvert, ir.B16, r.MapValue(x)), r.EmitConversion(ir.UConvert, ir.B16, r.MapValue(y)))
	}
	if op == ir.Neg || op == ir.Abs {
		negated := r.EmitBinary(ir.PackedSub, r.EmitU32(0), words[0])
		if op == ir.Abs {
			negated = r.EmitBinary(ir.PackedSMax, words[0], negated)
		}
		defineHalves(r, v, w, negated)
		return
	}
	if packed, ok := op.FindPackedOp(); ok {
		op = packed
	}
	defineHalves(r, v, w, r.EmitBinary(op, words[0], words[1]))
}
