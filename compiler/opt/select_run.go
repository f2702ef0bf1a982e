package opt

import (
	"math"

	"github.com/shaderbench/shaderbench/compiler/ir"
)

// An access to a promoted array is a run of selects, one for each element. If the index is uniform, scalar branches skip
// most of them:
//
//	a0 = select(i == 0, x, a0); ...; a7 = select(i == 7, x, a7)  =>  if i < 4 { a0 = ...; a3 = ... }; if i-4 < 4 { a4 = ... }
const (
	minSelectRunLength = 12
	selectGroupSize    = 4
)

// matchIndexedSelect matches a select on the equality of a uniform 32-bit index with a constant key.
func matchIndexedSelect(f *ir.Func, v ir.Value) (index ir.Value, key uint64, ok bool) {
	index, key, ok = matchChainLink(f, f.At(v))
	return index, key, ok && !f.At(index).Is(ir.Divergent)
}

// findSelectRunEnd returns the end of the run that starts with the select first, or None if that is too short. Apart from
// the selects, a run contains only constants and the comparisons of its index.
func (o *Optimizer) findSelectRunEnd(f *ir.Func, first ir.Value) ir.Value {
	index, _, ok := matchIndexedSelect(f, first)
	if !ok || !o.Features.HasScalarALU {
		return ir.None
	}
	end, selectCount := ir.None, 0
	for v := first; v < f.End(); v++ {
		if other, _, ok := matchIndexedSelect(f, v); ok && other == index {
			end, selectCount = v+1, selectCount+1
		} else if in := f.At(v); in.Op > ir.Undef && (in.Op != ir.Eq || in.Args[0] != index || f.At(in.Args[1]).Op != ir.Const) {
			break
		}
	}
	if selectCount < minSelectRunLength || isShortChain(f, first, index, selectCount) {
		return ir.None
	}
	return end
}

// guardSelectRun copies the run that starts at first in groups, each inside an If on its range of keys.
func (o *Optimizer) guardSelectRun(first ir.Value) bool {
	r, f := &o.rebuilder, o.rebuilder.OldFunc
	end := o.findSelectRunEnd(f, first)
	if end == ir.None {
		return false
	}
	var group []ir.Value
	var previousKey uint64
	for v := first; v < end; v++ {
		_, key, isSelect := matchIndexedSelect(f, v)
		switch r.Line = f.Lines[v]; {
		case !r.IsLive(v) || f.At(v).Op <= ir.Undef:
		case !isSelect:
			r.CopyInstr(v)
		case len(group) >= selectGroupSize && key != previousKey:
			o.guardSelects(group)
			group = group[:0]
			fallthrough
		default:
			group, previousKey = append(group, v), key
		}
	}
	o.guardSelects(group)
	o.rewrittenEnd = end
	return true
}

func (o *Optimizer) guardSelects(group []ir.Value) {
	r, f, e := &o.rebuilder, o.rebuilder.OldFunc, emitter{&o.rebuilder.Builder}
	results := make([]ir.Var, len(group))
	index, minKey, maxKey := ir.None, uint64(math.MaxUint32), uint64(0)
	for i, v := range group {
		var key uint64
		index, key, _ = matchIndexedSelect(f, v)
		minKey, maxKey = min(minKey, key), max(maxKey, key)
		// Outside the range of keys, each select gives its last operand.
		r.DefineValue(v, r.MapValue(f.At(v).Args[2]))
		results[i] = e.declareVariable(r.MapValue(v))
	}
	r.BeginIf(e.emitOpImm(ir.ULe, e.emitOpImm(ir.Sub, r.MapValue(index), minKey), maxKey-minKey), ir.PreferBranch)
	for i, v := range group {
		// The XOR makes the comparison differ from those outside the If, so that it is skipped too.
		_, key, _ := matchIndexedSelect(f, v)
		in := r.MapInstr(v)
		in.Args[0] = e.emitOpImm(ir.Eq, e.emitOpImm(ir.Xor, r.MapValue(index), maxKey), key^maxKey)
		r.DefineValue(v, r.Emit(in))
		r.WriteVar(results[i], r.MapValue(v))
	}
	r.EndIf()
	for i, v := range group {
		r.DefineValue(v, r.ReadAndClearVar(results[i]))
	}
}

// isShortChain reports whether a run of selectCount selects starts with a chain that rewriteSelectChain handles better: the
// run is short, or its chains are, and follow one another.
func isShortChain(f *ir.Func, first, index ir.Value, selectCount int) bool {
	linkCount, last := 0, first
	for v := first; v != ir.None && linkCount <= maxChainLinkCount; v = findNextLink(f, v, index) {
		linkCount, last = linkCount+1, v
	}
	otherCount := -linkCount
	for v := first; v <= last; v++ {
		if f.At(v).Op == ir.Select {
			otherCount++
		}
	}
	return linkCount > 1 && linkCount <= maxChainLinkCount && (selectCount <= maxChainLinkCount || otherCount == 0) ||
		linkCount == 1 && f.At(f.At(first).Args[2]).Op == ir.Select && f.At(first).Args[2] > first-maxLinkDistance
}
