package opt

import "github.com/shaderbench/shaderbench/compiler/ir"

// foldUniformScan replaces an integer reduction or inclusive scan of a uniform value, which needs at most a count of lanes.
// So does the sum of a value that is uniform in some lanes and zero in the others:
//
//	reduce add x  =>  x * bitcount(ballot true)
//	reduce add (select c, x, 0)  =>  x * bitcount(ballot c)
//	reduce umin x  =>  x
func (o *Optimizer) foldUniformScan(v ir.Value, in *ir.Instr) bool {
	r, op := &o.rebuilder, in.Combine().Op()
	operand, uniform, condition := r.OldFunc.At(in.Args[0]), in.Args[0], ir.None
	if op == ir.Add && operand.Op == ir.Select {
		if bits, ok := r.OldFunc.Constant(operand.Args[2]); ok && bits == 0 {
			condition, uniform = operand.Args[0], operand.Args[1]
		}
	}
	if r.OldFunc.At(uniform).Is(ir.Divergent) {
		return false
	}
	emitSum := func(count ir.Op) ir.Value {
		isCounted := r.EmitBool(true)
		if condition != ir.None {
			isCounted = r.MapValue(condition)
		}
		return r.EmitBinary(ir.Mul, r.EmitUnary(count, r.EmitUnary(ir.Ballot, isCounted)), r.MapValue(uniform))
	}
	switch {
	case op >= ir.UMin && op <= ir.Or:
		r.DefineValue(v, r.MapValue(uniform))
	case op == ir.Add && in.Type == ir.B32 && in.Op == ir.InclusiveScan:
		r.DefineValue(v, r.EmitBinary(ir.Add, emitSum(ir.CountBelow), r.MapValue(in.Args[0])))
	case op == ir.Add && in.Type == ir.B32 && in.Cluster() >= r.Width:
		r.DefineValue(v, emitSum(ir.BitCount))
	default:
		return false
	}
	return true
}
