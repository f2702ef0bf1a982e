package opt

import (
	"slices"

	"github.com/shaderbench/shaderbench/compiler/ir"
)

// forwardOwnedWords replaces the loads of a word of shared memory that only the same invocation writes. Barriers do not
// matter for such a word, and the stores remain for the other invocations:
//
//	s[id] = x; barrier; s[id] += s[id+8]  =>  s[id] = x; barrier; s[id] = x + s[id+8]
func (o *Optimizer) forwardOwnedWords(f *ir.Func) *ir.Func {
	p := &o.sharedPromoter
	if p.findOwnedWords(f); len(p.ownedWords) == 0 {
		return f
	}
	o.startRebuild(f, o.forwardOwnedWord, Simplify)
	p.declareVariables(&o.rebuilder, len(p.ownedWords))
	return o.finishRebuild()
}

func (p *sharedPromoter) findOwnedWords(f *ir.Func) {
	p.locations, p.ownedWords = p.locations[:0], p.ownedWords[:0]
	p.bounds.Reset(f)
	for v := range f.End() {
		if in := f.At(v); isMemoryAccess(in.Op) && in.Access().Space == ir.Shared {
			p.locations = append(p.locations, computeMemoryLocation(f, &p.bounds, v))
		}
	}
	// Each candidate is compared with every access, so their number is bounded.
	for _, load := range p.locations {
		if in := f.At(load.instr); len(p.ownedWords) < maxSharedVariableCount && in.Op == ir.Load && isScalarWord(f, in) && isDistinctPerInvocation(f, load.base) &&
			load.computeEndOffset() <= uint64(f.Interface.SharedBytes) && p.findOwnedWord(in) < 0 {
			p.ownedWords = append(p.ownedWords, load)
		}
	}
	p.ownedWords = slices.DeleteFunc(p.ownedWords, func(word memoryLocation) bool {
		return slices.ContainsFunc(p.locations, func(other memoryLocation) bool {
			in := f.At(other.instr)
			return in.Op != ir.Load && other.mayAlias(f, &word) && (in.Op != ir.Store || !isScalarWord(f, in) || !other.mustAlias(&word))
		})
	})
}

func isScalarWord(f *ir.Func, access *ir.Instr) bool {
	return access.Count == 0 && getAccessType(f, access) == ir.B32
}

// isDistinctPerInvocation reports whether address is a multiple of the local invocation index by at least a word.
func isDistinctPerInvocation(f *ir.Func, address ir.Value) bool {
	const maxStrideBytes = 1 << 16
	in := f.At(address)
	if in.Op != ir.Shl && in.Op != ir.Mul {
		return false
	}
	index, stride := f.At(in.Args[0]), computeAddressStride(f, address, 0)
	return index.Op == ir.System && stride >= wordBytes && stride <= maxStrideBytes && isInvocationIndex(f, index)
}

// isInvocationIndex reports whether the built-in value that in reads equals the local invocation index.
func isInvocationIndex(f *ir.Func, in *ir.Instr) bool {
	return in.Builtin() == ir.LocalIndex || in.Builtin() == ir.LocalID && f.Interface.WorkgroupSize[in.Component()] == f.Interface.Invocations()
}

// findOwnedWord returns the index in ownedWords of the word that access addresses, or -1.
func (p *sharedPromoter) findOwnedWord(access *ir.Instr) int {
	return slices.IndexFunc(p.ownedWords, func(word memoryLocation) bool {
		return word.base == access.Args[0] && word.offset == access.Access().Offset
	})
}

func (o *Optimizer) forwardOwnedWord(v ir.Value) bool {
	p, r := &o.sharedPromoter, &o.rebuilder
	in := r.OldFunc.At(v)
	if in.Op == ir.Loop {
		o.copyLoopWithVariables(v, p.variables)
		return true
	}
	if !isMemoryAccess(in.Op) || in.Access().Space != ir.Shared || !isScalarWord(r.OldFunc, in) {
		return false
	}
	switch i := p.findOwnedWord(in); {
	case i >= 0 && in.Op == ir.Load:
		r.DefineValue(v, r.ReadVar(p.variables[i]))
		return true
	case i >= 0:
		r.WriteVar(p.variables[i], r.MapValue(in.Args[2]))
	}
	return false
}
