package opt

import (
	"math"
	"math/bits"

	"github.com/shaderbench/shaderbench/compiler/ir"
)

// memoryLocation describes the bytes that an access may touch in any lane of any wave.
type memoryLocation struct {
	instr, base, descriptor ir.Value
	// scopeMarker is the marker that opens the enclosing arm or loop body.
	scopeMarker  ir.Value
	offset, size uint32
	// maxBase is the upper bound of base, and baseAlignment is a power of two that divides it.
	maxBase, baseAlignment uint32
	space                  ir.Space
}

func computeMemoryLocation(f *ir.Func, bounds *ir.BoundsAnalysis, v ir.Value) memoryLocation {
	in := f.At(v)
	access := in.Access()
	p := memoryLocation{instr: v, base: in.Args[0], descriptor: in.Args[1], offset: access.Offset, space: access.Space,
		size: getAccessType(f, in).Bytes() * uint32(in.Components()), maxBase: math.MaxUint32, baseAlignment: max(1, uint32(access.Align))}
	if p.space != ir.Global {
		bound := bounds.ComputeBound(p.base)
		p.maxBase, p.baseAlignment = bound.Max, max(p.baseAlignment, 1<<bits.TrailingZeros32(bound.MaybeSetBits|1<<31))
	}
	return p
}

// computeEndOffset returns the offset past the last byte.
func (p *memoryLocation) computeEndOffset() uint64 {
	return uint64(p.offset) + uint64(p.maxBase) + uint64(p.size)
}

// mustAlias reports whether each lane touches the same bytes with both accesses.
func (p *memoryLocation) mustAlias(q *memoryLocation) bool {
	return p.offset == q.offset && p.base == q.base && p.descriptor == q.descriptor && p.size == q.size && p.space == q.space
}

// mayAlias reports whether the two accesses may touch the same byte in any pair of lanes. Buffers at different bindings may
// alias at any offset.
func (p *memoryLocation) mayAlias(f *ir.Func, q *memoryLocation) bool {
	if p.space != q.space || p.descriptor != q.descriptor || p.space == ir.Global && p.base != q.base ||
		p.space == ir.Buffer && f.At(f.At(p.descriptor).Args[0]).Op != ir.Const {
		return true
	}
	if max(p.computeEndOffset(), q.computeEndOffset()) <= math.MaxUint32 && (p.computeEndOffset() <= uint64(q.offset) || q.computeEndOffset() <= uint64(p.offset)) {
		return false
	}
	// The accesses are disjoint if they address different members of an array's elements.
	alignment := min(p.baseAlignment, q.baseAlignment)
	return (q.offset-p.offset)&(alignment-1) < p.size || (p.offset-q.offset)&(alignment-1) < q.size
}
