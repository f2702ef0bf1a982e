package opt

import (
	"math/bits"

	"github.com/shaderbench/shaderbench/compiler/ir"
)

// A read of a small array is a chain of selects, with a comparison for each element. Two kinds need fewer instructions:
//
//	select(i == 2, 7, select(i == 1, 5, ... 4))    =>  bit field i of a constant
//	select(i == 7, h, ... select(i == 1, b, a))    =>  a tree of selects on the bits of i, if i is uniform
const (
	minTableLinkCount = 3
	minTreeLinkCount  = 6
	// maxChainLinkCount is the length above which branches skip most selects (guardSelectRun).
	maxChainLinkCount = 24
	// maxLinkDistance is the distance between the links of the interleaved chains that read a matrix.
	maxLinkDistance = 20
	maxChainKeyBits = 5
)

// selectChain holds the value that a chain gives for each key, which is a multiple of 1<<keyShift.
type selectChain struct {
	index, fallback ir.Value
	values          [1 << maxChainKeyBits]ir.Value
	keyShift        int
	keyCount        int
	// fieldWidth is the size of the values if they are constants that fit in one word together, or else 0.
	fieldWidth int
}

// matchChainLink matches a select on the equality of a 32-bit index with a constant key.
func matchChainLink(f *ir.Func, in *ir.Instr) (index ir.Value, key uint64, ok bool) {
	if in.Op != ir.Select {
		return ir.None, 0, false
	}
	compare := f.At(in.Args[0])
	if compare.Op != ir.Eq || compare.From() != ir.B32 {
		return ir.None, 0, false
	}
	key, ok = f.Constant(compare.Args[1])
	return compare.Args[0], key, ok
}

// findNextLink returns the select that continues the chain through link v, or None.
func findNextLink(f *ir.Func, v, index ir.Value) ir.Value {
	for w := v + 1; w < min(v+maxLinkDistance, f.End()); w++ {
		if in := f.At(w); in.Args[2] == v {
			if other, _, ok := matchChainLink(f, in); ok && other == index {
				return w
			}
		}
	}
	return ir.None
}

// matchSelectChain reports whether last ends a chain that has a cheaper form, and describes it in c.
func (o *Optimizer) matchSelectChain(f *ir.Func, last ir.Value, c *selectChain) bool {
	index, _, ok := matchChainLink(f, f.At(last))
	if !ok || f.At(f.At(last).Args[2]).Op != ir.Select || findNextLink(f, last, index) != ir.None {
		return false
	}
	linkCount, keyBits, maxKey := 0, uint64(0), uint64(0)
	fallback := forEachLink(f, last, index, func(key uint64, _ ir.Value) { linkCount, keyBits, maxKey = linkCount+1, keyBits|key, max(maxKey, key) })
	keyShift := bits.TrailingZeros64(keyBits)
	if linkCount < minTableLinkCount || linkCount > maxChainLinkCount || maxKey>>keyShift > uint64(linkCount) {
		return false
	}
	*c = selectChain{index: index, fallback: fallback, keyShift: keyShift, keyCount: int(maxKey>>keyShift) + 1}
	valueBits, areConstant := f.Constant(fallback)
	forEachLink(f, last, index, func(key uint64, value ir.Value) {
		if slot := &c.values[key>>keyShift]; *slot == ir.None {
			*slot, valueBits, areConstant = value, valueBits|f.At(value).Imm, areConstant && f.At(value).Op == ir.Const
		}
	})
	if width := bits.Len64(valueBits); areConstant && f.TypeOf(last) == ir.B32 && keyShift == 0 && width > 0 && width*(c.keyCount+1) <= 32 {
		c.fieldWidth = width
		return true
	}
	return o.Features.HasScalarALU && linkCount >= minTreeLinkCount && !f.At(index).Is(ir.Divergent)
}

// forEachLink visits the links of a chain on index from the last one back, and returns the value for any other key.
// It stops one link after maxChainLinkCount, which keeps the time linear in a long chain.
func forEachLink(f *ir.Func, v, index ir.Value, visit func(key uint64, value ir.Value)) (fallback ir.Value) {
	for range maxChainLinkCount + 1 {
		in := f.At(v)
		other, key, ok := matchChainLink(f, in)
		if !ok || other != index {
			break
		}
		visit(key, in.Args[1])
		v = in.Args[2]
	}
	return v
}

// rewriteSelectChain replaces the chain that ends at last, and reports whether there is one.
func (o *Optimizer) rewriteSelectChain(last ir.Value) bool {
	r, e, c := &o.rebuilder, emitter{&o.rebuilder.Builder}, &o.selectChain
	if !o.matchSelectChain(r.OldFunc, last, c) {
		return false
	}
	index, fallback, values := r.MapValue(c.index), r.MapValue(c.fallback), c.values[:]
	for i, value := range values {
		if values[i] = fallback; value != ir.None {
			values[i] = r.MapValue(value)
		}
	}
	if width := uint64(c.fieldWidth); width != 0 {
		var table uint64
		for i, value := range values[:c.keyCount+1] {
			table |= r.At(value).Imm << (uint64(i) * width)
		}
		offset := e.emitOpImm(ir.Mul, e.emitOpImm(ir.UMin, index, uint64(c.keyCount)), width)
		if r.OldFunc.At(last).Is(ir.Divergent) {
			r.DefineValue(last, e.EmitTernary(ir.UBitExtract, e.EmitU32(uint32(table)), offset, e.EmitU32(uint32(width))))
		} else {
			r.DefineValue(last, e.emitOpImm(ir.And, e.EmitBinary(ir.UShr, e.EmitU32(uint32(table)), offset), 1<<width-1))
		}
		return true
	}
	levelCount := bits.Len(uint(c.keyCount - 1))
	isInRange := e.emitOpImm(ir.Eq, e.emitOpImm(ir.And, index, ^((uint64(1)<<levelCount-1)<<c.keyShift)), 0)
	r.DefineValue(last, e.emitSelect(isInRange, e.emitSelectTree(index, c.keyShift, values[:1<<levelCount]), fallback))
	return true
}

// emitSelectTree selects among values, whose count is a power of two, by the bits of index from keyShift on. Scalar branches
// skip most of a large tree.
func (e emitter) emitSelectTree(index ir.Value, keyShift int, values []ir.Value) ir.Value {
	const maxBranchFreeCount = 8
	half := len(values) / 2
	if half == 0 {
		return values[0]
	}
	isInUpperHalf := e.emitOpImm(ir.Ne, e.emitOpImm(ir.And, index, uint64(half)<<keyShift), 0)
	if len(values) <= maxBranchFreeCount {
		return e.emitSelect(isInUpperHalf, e.emitSelectTree(index, keyShift, values[half:]), e.emitSelectTree(index, keyShift, values[:half]))
	}
	result := e.NewVar(e.TypeOf(values[0]))
	e.BeginIf(isInUpperHalf, ir.PreferBranch)
	e.WriteVar(result, e.emitSelectTree(index, keyShift, values[half:]))
	e.BeginElse()
	e.WriteVar(result, e.emitSelectTree(index, keyShift, values[:half]))
	e.EndIf()
	return e.ReadAndClearVar(result)
}
