package opt

import (
	"math"
	"math/rand/v2"

	"github.com/shaderbench/shaderbench/compiler/ir"
)

// interpretLane interprets f for one lane. A Load returns inputs[offset/16], and the result is the last value stored.
func interpretLane(f *ir.Func, inputs []uint64) (result uint64) {
	values := make([]uint64, f.End())
	for v := range f.End() {
		values[v] = f.At(v).Imm
	}
	evaluatePhis := func(marker ir.Value, edge int) ir.Value {
		first, end := f.Phis(marker)
		var next []uint64
		for phi := first; phi < end; phi++ {
			if next = append(next, 0); f.At(phi).Op == ir.Phi {
				next[phi-first] = values[f.Args(phi)[edge]]
			}
		}
		copy(values[first:], next)
		return marker
	}
	for v := ir.None; v < f.End(); v++ {
		switch in := f.At(v); {
		case in.Op.Has(ir.Arithmetic):
			values[v] = ir.Eval(in, values[in.Args[0]], values[in.Args[1]], values[in.Args[2]])
		case in.Op == ir.Load:
			values[v] = inputs[in.Access().Offset/16] >> (in.Access().Offset % 16 * 8) & in.Type.Mask()
		case in.Op == ir.Store:
			shift := in.Access().Offset * 8
			result = result&(1<<shift-1) | values[in.Args[2]]<<shift
		case in.Op == ir.If && values[in.Args[0]] == 0:
			v = in.Link()
		case in.Op == ir.Else:
			v = evaluatePhis(in.Link(), 0)
		case in.Op == ir.EndIf:
			evaluatePhis(v, 1)
		case in.Op == ir.Loop:
			evaluatePhis(v, 0)
		case in.Op == ir.Break:
			v = evaluatePhis(f.RegionEnd(in.Link()), in.Edge())
		case in.Op == ir.Continue || in.Op == ir.EndLoop:
			v = evaluatePhis(in.Link(), in.Edge())
		}
	}
	return result
}

// expressionBuilder builds a function of inputs, with no folding.
type expressionBuilder struct{ ir.Builder }

func newExpressionBuilder() *expressionBuilder {
	e := new(expressionBuilder)
	e.BeginFunc(new(ir.Func), &ir.Func{Width: 32, Interface: &ir.Interface{Stage: ir.Compute}})
	return e
}

func (e *expressionBuilder) loadInput(t ir.Type, i int) ir.Value {
	return e.Emit(ir.Instr{Op: ir.Load, Type: t, Args: [3]ir.Value{e.EmitU32(0)}, Imm: ir.Access{Space: ir.Push, Offset: uint32(16 * i), Align: 16}.Imm()})
}

func (e *expressionBuilder) storeResult(v ir.Value) *ir.Func {
	e.Emit(ir.Instr{Op: ir.Store, Args: [3]ir.Value{e.EmitU32(0), ir.None, v}, Imm: ir.Access{Space: ir.Shared, Align: 16}.Imm()})
	return e.Func
}

// generateEdgeCaseBits returns random bits, biased towards the edge cases of integer and float arithmetic.
func generateEdgeCaseBits(random *rand.Rand, t ir.Type) uint64 {
	bits, delta := random.Uint64(), uint64(random.IntN(3)-1)
	switch kind := random.IntN(9); {
	case kind < 2:
		bits %= 34
	case kind == 2:
		bits = -(bits % 300)
	case kind == 3:
		bits = 1<<(bits%uint64(t.Bits())) + delta
	case kind == 4:
		bits >>= random.IntN(64)
	case kind == 5:
		bits = 1<<(bits%64) + 1<<random.IntN(64) + delta
	case kind == 6 && t >= ir.B16:
		special := []float64{0, 1, -1, 0.5, math.Copysign(0, -1), math.Inf(1), math.Inf(-1), math.NaN(), 0x1p31, 0x1p32, 0x1p63, -0x1p63, 0x1p64, 1 + 0x1p-11}
		bits = t.Format().FromFloat64(special[random.IntN(len(special))]) + delta*(bits&1)
	case kind == 7 && t >= ir.B16:
		bits = t.Format().FromFloat64(math.Ldexp(random.NormFloat64(), random.IntN(70)-3))
	}
	return bits & t.Mask()
}

var scalarTypes = []ir.Type{ir.Bool, ir.B8, ir.B16, ir.B32, ir.B64}

// isWellTyped reports whether the IR defines an arithmetic instruction for its types.
func isWellTyped(in *ir.Instr) bool {
	op, to, from := in.Op, in.Type, in.Type
	if op.Has(ir.Converts) {
		from = in.From()
	}
	switch {
	case op == ir.Select, op >= ir.And && op <= ir.Not:
		return true
	case op.IsPacked():
		return to == ir.B32
	case op == ir.Eq, op == ir.Ne:
		return to == ir.Bool
	case from == ir.Bool, (to == ir.Bool) != op.IsCompare(), op.Has(ir.Float) && from == ir.B8:
		return false
	}
	switch op {
	case ir.UBitExtract, ir.SBitExtract, ir.UDot4, ir.SDot4, ir.BitCount, ir.FindLSB, ir.FindUMSB, ir.FindSMSB, ir.FExponent:
		return to == ir.B32
	case ir.UConvert:
		return to != from
	case ir.SConvert:
		return to > from
	case ir.FConvert:
		return to != from && to != ir.B8
	case ir.UToF, ir.SToF:
		return to != ir.B8
	case ir.Pack:
		return to == from+1
	case ir.High:
		return to == from-1
	}
	return true
}

// inferOperandType returns the type of an operand of an arithmetic instruction.
func inferOperandType(in *ir.Instr, i int) ir.Type {
	switch {
	case in.Op.Has(ir.Converts):
		return in.From()
	case in.Op == ir.Select && i == 0:
		return ir.Bool
	case i == 1 && (isShift(in.Op) || in.Op == ir.FLdexp):
		return ir.B32
	}
	return in.Type
}
