package opt

import (
	"github.com/shaderbench/shaderbench/compiler/ir"
	"github.com/shaderbench/shaderbench/internal/reuse"
)

// maxFMAChainLength is the maximum number of products in a chain that a later addend is folded into.
const maxFMAChainLength = 4

// fmaFuser contracts a product and a sum into an FMA when only sums use the product, which then becomes dead:
//
//	a*b + c*d + e  =>  fma(c, d, fma(a, b, e))
type fmaFuser struct{ candidates []fusionCandidate }

// fusionCandidate describes an old value.
type fusionCandidate struct {
	// addUseCount counts the uses that can fuse with the value.
	addUseCount int32
	// chainLength is the number of single-use products in a sum that became FFmas around one FMul.
	chainLength int32
}

func (u *fmaFuser) countAddUses(r *ir.Rebuilder) {
	f := r.OldFunc
	u.candidates = reuse.ResizeZeroed(u.candidates, len(f.Instrs))
	for v := f.End() - 1; v > 0; v-- {
		switch in := f.At(v); {
		case in.Op == ir.FAdd && !in.Is(ir.Exact) && r.IsLive(v):
			u.candidates[in.Args[0]].addUseCount++
			u.candidates[in.Args[1]].addUseCount++
		case in.Op == ir.FNeg && r.IsLive(v) && int(u.candidates[v].addUseCount) == r.UseCount(v):
			u.candidates[in.Args[0]].addUseCount++
		}
	}
}

// addend is an operand of an FAdd.
type addend struct {
	// value is the remapped operand, and unnegated is the same without an outer FNeg.
	value, unnegatedValue ir.Value
	isProduct             bool
	productFlags          ir.Flags
	useCount              int
	chainLength           int32
}

func (o *Optimizer) analyzeAddend(old ir.Value) addend {
	r := &o.rebuilder
	a := addend{value: r.MapValue(old), useCount: r.UseCount(old)}
	if in := r.OldFunc.At(old); in.Op == ir.FNeg {
		old = in.Args[0]
		a.useCount += r.UseCount(old) - 1
	}
	if a.unnegatedValue = a.value; r.At(a.value).Op == ir.FNeg {
		a.unnegatedValue = r.At(a.value).Args[0]
	}
	in, info := r.At(a.unnegatedValue), o.fuser.candidates[old]
	a.isProduct = in.Op == ir.FMul && !in.Is(ir.Exact) && int(info.addUseCount) == r.UseCount(old)
	if a.isProduct {
		a.productFlags = in.Flags
	}
	if a.useCount == 1 && a.isProduct {
		a.chainLength = 1
	} else if a.useCount == 1 && in.Op == ir.FFma {
		a.chainLength = info.chainLength
	}
	return a
}

func (o *Optimizer) fuseMultiplyAdd(v ir.Value) bool {
	r := &o.rebuilder
	in := r.OldFunc.At(v)
	x, y := o.analyzeAddend(in.Args[0]), o.analyzeAddend(in.Args[1])
	if r.FloatFlags = (in.Flags | x.productFlags | y.productFlags) & ir.ContractOnly; r.FloatFlags != 0 {
		x.chainLength, y.chainLength = 0, 0
		defer func() { r.FloatFlags = 0 }()
	}
	if y.isProduct && (!x.isProduct || y.useCount <= x.useCount) || !x.isProduct && !y.isProduct && y.chainLength != 0 {
		x, y = y, x
	}
	if bits, constant := r.Constant(y.value); constant && in.Type.Format().Abs(bits) == 0 || !x.isProduct && x.chainLength == 0 {
		return false
	}
	if factor := r.At(x.unnegatedValue).Args[1]; x.isProduct && isFullPrecisionConstant(r.At(factor)) && isFullPrecisionConstant(r.At(y.value)) && y.useCount == 1 {
		return false // one of the two literals would need an extra register
	}
	if x.chainLength != 0 && y.chainLength != 0 && x.chainLength+y.chainLength <= maxFMAChainLength {
		o.fuser.candidates[v].chainLength = x.chainLength + y.chainLength
	}
	r.DefineValue(v, foldAddendIntoChain(&r.Builder, x.unnegatedValue, x.unnegatedValue != x.value, y.value, max(x.chainLength, 1)))
	return true
}

// isFullPrecisionConstant reports whether an instruction is a 32-bit constant with more precision than a float16.
func isFullPrecisionConstant(in *ir.Instr) bool {
	return in.Op == ir.Const && in.Type == ir.B32 && in.Imm&0x1fff != 0
}

// foldAddendIntoChain adds a value to the innermost product of a chain, or of its negation.
func foldAddendIntoChain(b *ir.Builder, chain ir.Value, negated bool, addend ir.Value, length int32) ir.Value {
	in := *b.At(chain)
	switch {
	case in.Op == ir.FNeg:
		return foldAddendIntoChain(b, in.Args[0], !negated, addend, length)
	case in.Op == ir.FFma && !in.Is(ir.FloatControls) && length > 1:
		addend = foldAddendIntoChain(b, in.Args[2], negated, addend, length-1)
	case in.Op != ir.FMul || in.Flags&^b.FloatFlags&ir.FloatControls != 0:
		if negated {
			chain = b.EmitUnary(ir.FNeg, chain)
		}
		return b.EmitBinary(ir.FAdd, chain, addend)
	}
	if negated && b.At(in.Args[0]).Op == ir.FNeg {
		in.Args[0] = b.EmitUnary(ir.FNeg, in.Args[0])
	} else if negated {
		in.Args[1] = b.EmitUnary(ir.FNeg, in.Args[1])
	}
	return b.EmitTernary(ir.FFma, in.Args[0], in.Args[1], addend)
}
