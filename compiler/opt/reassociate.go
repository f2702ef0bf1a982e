package opt

import "github.com/shaderbench/shaderbench/compiler/ir"

// reassociateProduct reassociates an integer product that has a uniform factor:
//
//	(x + 1) * 5        =>  x*5 + 5, so that similar products share x*5
//	(x + a) * b        =>  x*b + a*b, when a and b are uniform, and x*b is likely to be shared or loop-invariant
//	(x * a) * b        =>  x * (a * b), when a and b are uniform
func (o *Optimizer) reassociateProduct(v ir.Value) bool {
	r, f := &o.rebuilder, o.rebuilder.OldFunc
	for i := range 2 {
		inner, outer := f.At(v).Args[i], f.At(v).Args[1-i]
		if f.At(outer).Is(ir.Divergent) {
			continue
		}
		in, factor := *r.At(r.MapValue(inner)), r.MapValue(outer)
		switch {
		case in.Op == ir.Add && r.At(factor).Op != ir.Const && o.isOffsetFromSharedBase(inner),
			in.Op == ir.Add && r.UseCount(inner) == 1 && r.At(in.Args[1]).Op == ir.Const && r.At(factor).Op == ir.Const:
			r.DefineValue(v, r.EmitBinary(ir.Add, r.EmitBinary(ir.Mul, in.Args[0], factor), r.EmitBinary(ir.Mul, in.Args[1], factor)))
			return true
		case f.At(inner).Op == ir.Mul && f.At(inner).Is(ir.Divergent):
			divergent, factor := o.extractUniformFactors(inner, factor)
			if divergent != inner {
				r.DefineValue(v, r.EmitBinary(ir.Mul, r.MapValue(divergent), factor))
				return true
			}
		}
	}
	return false
}

// isOffsetFromSharedBase reports whether the old value sum adds a uniform offset to a divergent base that has other uses.
func (o *Optimizer) isOffsetFromSharedBase(sum ir.Value) bool {
	const minBaseUseCount = 3
	r, f := &o.rebuilder, o.rebuilder.OldFunc
	base, offset, ok := splitUniformOffset(f, sum)
	return ok && (f.At(offset).Op == ir.Const && r.UseCount(base) >= minBaseUseCount || f.At(offset).Op == ir.Phi && base < offset && r.IsInLoop())
}

// splitUniformOffset matches the 32-bit sum of a divergent base and a uniform offset.
func splitUniformOffset(f *ir.Func, sum ir.Value) (base, offset ir.Value, ok bool) {
	in := f.At(sum)
	if in.Op != ir.Add || in.Type != ir.B32 {
		return ir.None, ir.None, false
	}
	if base, offset = in.Args[0], in.Args[1]; f.At(offset).Is(ir.Divergent) {
		base, offset = offset, base
	}
	return base, offset, f.At(base).Is(ir.Divergent) && !f.At(offset).Is(ir.Divergent)
}

// reassociateSum adds the uniform terms of a sum first, which leaves one vector addition. Constants stay outermost, where an
// address can fold them:
//
//	(x + a) + b  =>  x + (a + b), when a and b are uniform
func (o *Optimizer) reassociateSum(v ir.Value) bool {
	const maxTermCount = 4
	r, f := &o.rebuilder, o.rebuilder.OldFunc
	base, first, ok := splitUniformOffset(f, v)
	if !ok || f.At(first).Op == ir.Const {
		return false
	}
	offsets, termCount := r.MapValue(first), 1
	for ; termCount < maxTermCount; termCount++ {
		rest, offset, ok := splitUniformOffset(f, base)
		if !ok || f.At(offset).Op == ir.Const || r.UseCount(base) > 1 {
			break
		}
		base, offsets = rest, r.EmitBinary(ir.Add, offsets, r.MapValue(offset))
	}
	if termCount > 1 {
		r.DefineValue(v, r.EmitBinary(ir.Add, r.MapValue(base), offsets))
	}
	return termCount > 1
}

// extractUniformFactors multiplies the new value factor by the uniform factors of the old product, and returns the remaining
// factor too.
func (o *Optimizer) extractUniformFactors(product, factor ir.Value) (rest, factors ir.Value) {
	const maxFactors = 4
	r, f := &o.rebuilder, o.rebuilder.OldFunc
	for range maxFactors {
		divergent, uniform := f.At(product).Args[0], f.At(product).Args[1]
		if f.At(product).Op != ir.Mul || r.UseCount(product) != 1 {
			break
		}
		if f.At(uniform).Is(ir.Divergent) {
			divergent, uniform = uniform, divergent
		}
		if f.At(uniform).Is(ir.Divergent) {
			break
		}
		product, factor = divergent, r.EmitBinary(ir.Mul, factor, r.MapValue(uniform))
	}
	return product, factor
}
