package opt

import (
	"cmp"
	"slices"

	"github.com/shaderbench/shaderbench/compiler/ir"
)

const (
	wordBytes = 4
	// maxVectorAccessBytes is the size of the widest access in which each lane has its own address.
	maxVectorAccessBytes = 16
	// maxUniformGapBytes is the maximum number of unused bytes between two uniform loads that are merged.
	maxUniformGapBytes = 16
	// maxParameterWordCount is the maximum number of constant-address loads that merge across control flow, which lengthens
	// their live ranges.
	maxParameterWordCount = 40
	// maxCrossedStoreCount is the maximum number of non-aliasing stores that a load may move across.
	maxCrossedStoreCount = 16
)

type loadStoreVectorizer struct {
	accesses   []scalarAccess
	packings   []accessPacking
	insertions []pendingInsertion
	// crossableStores lists, for each alias class, the latest stores, which a non-aliasing load may move across.
	crossableStores [ir.NumSpaces][]ir.Value
	bounds          ir.BoundsAnalysis
	boolRanges      []boolLiveRange
}

// pendingInsertion is a new instruction and the old instruction that it is inserted before.
type pendingInsertion struct{ value, insertBefore ir.Value }

// scalarAccess is a load or store of one scalar. Accesses with equal keys may be merged.
type scalarAccess struct {
	key    mergeKey
	offset uint32
	instr  ir.Value
}

type mergeKey struct {
	// lastClobber is the last instruction that the access cannot cross.
	lastClobber, base, descriptor ir.Value
	op                            ir.Op
	space                         ir.Space
	flags                         ir.Flags
	dataType                      ir.Type
}

func (k *mergeKey) encodeSortKey() (high, low uint64) {
	return uint64(k.lastClobber)<<32 | uint64(k.base), uint64(k.descriptor)<<32 | uint64(k.dataType)<<24 | uint64(k.op)<<16 | uint64(k.space)<<8 | uint64(k.flags)
}

func compareScalarAccesses(a, b scalarAccess) int {
	if a.key == b.key {
		return cmp.Compare(uint64(a.offset)<<32|uint64(a.instr), uint64(b.offset)<<32|uint64(b.instr))
	}
	aHigh, aLow := a.key.encodeSortKey()
	bHigh, bLow := b.key.encodeSortKey()
	return cmp.Or(cmp.Compare(aHigh, bHigh), cmp.Compare(aLow, bLow))
}

// MergeAccesses vectorizes loads and stores of adjacent words, at the position of the first load or the last store. It modifies f in
// place and returns a reordered copy. It also sets the Divergent flags, which a rebuild would clear, and removes dead code,
// so later passes must not rebuild.
func (o *Optimizer) MergeAccesses(f *ir.Func) *ir.Func {
	m := &o.vectorizer
	compareCount := o.eliminateDeadCode(f)
	o.AnalyzeUniformity(f)
	end := f.End()
	m.collectAccesses(f, func(t ir.Type) bool { return t == ir.B32 }, o.Features.HasScalarALU && f.Interface.Stage == ir.Compute)
	// From here on, a use may precede its definition, so no analysis can run.
	m.insertions = m.insertions[:0]
	if maxLiveBools := o.Features.MaxLiveBools; maxLiveBools != 0 && compareCount > maxLiveBools {
		m.rematerializeCompares(f, end, maxLiveBools)
	}
	for rest := m.accesses; len(rest) > 0; {
		run := o.findMergeableRun(f, rest)
		if rest = rest[len(run):]; len(run) > 1 && run[0].key.op == ir.Load {
			m.mergeLoads(f, run)
		} else if len(run) > 1 {
			m.mergeStores(f, run)
		}
	}
	slices.SortFunc(m.insertions, func(a, b pendingInsertion) int {
		return cmp.Or(cmp.Compare(a.insertBefore, b.insertBefore), cmp.Compare(a.value, b.value))
	})
	for v, insertions := ir.None, m.insertions; v < end; v++ {
		for ; len(insertions) > 0 && insertions[0].insertBefore == v; insertions = insertions[1:] {
			o.instrOrder = append(o.instrOrder, insertions[0].value)
		}
		if f.At(v).Op > ir.Undef {
			o.instrOrder = append(o.instrOrder, v)
		}
	}
	return o.rebuilder.Reorder(f, o.instrOrder)
}

// eliminateDeadCode replaces dead instructions by Nops, lists the live constants in o.order, and counts the comparisons.
func (o *Optimizer) eliminateDeadCode(f *ir.Func) (compareCount int32) {
	o.rebuilder.Analyze(f)
	o.instrOrder = o.instrOrder[:0]
	readsConstants := false
	for v := range f.End() {
		in, owner := f.At(v), v
		switch in.Op {
		case ir.Undef:
			continue
		case ir.Else:
			owner = f.At(in.Link()).Link()
		case ir.EndIf, ir.EndLoop:
			owner = in.Link()
		}
		switch {
		case !o.rebuilder.IsLive(owner):
			*in = ir.Instr{}
		case in.Op == ir.Const:
			o.instrOrder = append(o.instrOrder, v)
		case in.Op.IsCompare():
			compareCount++
		case in.Op == ir.Load && in.Access().Space == ir.Constant:
			readsConstants = true
		}
	}
	if !readsConstants {
		f.ConstData = nil
	}
	return compareCount
}

// collectAccesses lists and sorts the aligned scalar loads and stores whose data type satisfies acceptsType. With
// marksUnclobbered, it sets that flag on uniform loads.
func (m *loadStoreVectorizer) collectAccesses(f *ir.Func, acceptsType func(ir.Type) bool, marksUnclobbered bool) {
	m.accesses = m.accesses[:0]
	block, parameterCount := ir.Value(1), 0
	// lastWrite is the last write that loads cannot move across.
	var lastWrite [ir.NumSpaces]ir.Value
	for class := range m.crossableStores {
		m.crossableStores[class] = m.crossableStores[class][:0]
	}
	m.bounds.Reset(f)
	// stores holds the key of the current uninterrupted sequence of stores.
	var stores [ir.NumSpaces]mergeKey
	loopEnd, hasCoherentAccess := ir.None, false
	for v := range f.End() {
		in := f.At(v)
		if !in.Op.Has(ir.Effect | ir.ReadsMemory) {
			continue
		}
		if !isMemoryAccess(in.Op) && !in.Op.IsImage() {
			clear(stores[:])
			if in.Op == ir.Loop {
				loopEnd = max(loopEnd, in.Link())
			}
			if in.Op == ir.Barrier {
				lastWrite[ir.Buffer], lastWrite[ir.Shared] = v, v
			} else {
				block = v
			}
			continue
		}
		class, access := in.AliasClass(), in.Access()
		hasCoherentAccess = hasCoherentAccess || in.Is(ir.Coherent)
		key := mergeKey{block, in.Args[0], in.Args[1], in.Op, access.Space, in.Flags &^ ir.MayWrap, getAccessType(f, in)}
		isCandidate := (in.Op == ir.Load || in.Op == ir.Store) && acceptsType(key.dataType) && in.Count == 0 && access.Alignment() >= key.dataType.Bytes() &&
			!f.At(key.descriptor).Is(ir.Divergent)
		switch {
		case in.Op == ir.Store && isCandidate:
			if key.lastClobber = stores[class].lastClobber; key != stores[class] {
				key.lastClobber = v
			}
			stores[class] = key
		case !in.Is(ir.ReadOnly):
			if crossable := m.crossableStores[class]; len(crossable) > 0 && (!isCandidate || !m.canCrossStores(f, v, crossable)) {
				lastWrite[class], m.crossableStores[class], stores[class] = max(lastWrite[class], crossable[len(crossable)-1]), crossable[:0], mergeKey{}
			}
			key.lastClobber = max(block, lastWrite[class])
			if marksUnclobbered && isCandidate && in.Op == ir.Load && class == ir.Buffer && lastWrite[class] == ir.None && v > loopEnd && !hasCoherentAccess && !in.Is(ir.Divergent) {
				in.Flags, key.flags = in.Flags|ir.Unclobbered, key.flags|ir.Unclobbered
			}
		case isCandidate && parameterCount < maxParameterWordCount && f.At(key.base).Op == ir.Const && isSpeculatable(f, in):
			key.lastClobber, parameterCount = ir.None, parameterCount+1
		}
		if in.Op == ir.Store && isCandidate {
			m.crossableStores[class] = append(m.crossableStores[class], v)
		} else if in.Op.Has(ir.Effect) {
			lastWrite[class] = v
		}
		if isCandidate {
			m.accesses = append(m.accesses, scalarAccess{key, access.Offset, v})
		}
	}
	slices.SortFunc(m.accesses, compareScalarAccesses)
}

// canCrossStores reports whether load can be reordered with the earlier stores.
func (m *loadStoreVectorizer) canCrossStores(f *ir.Func, load ir.Value, stores []ir.Value) bool {
	if len(stores) > maxCrossedStoreCount || f.At(load).Is(ir.Coherent) || f.At(load).AliasClass() == ir.Scratch {
		return false
	}
	p := computeMemoryLocation(f, &m.bounds, load)
	return !slices.ContainsFunc(stores, func(v ir.Value) bool {
		store := computeMemoryLocation(f, &m.bounds, v)
		return f.At(v).Is(ir.Coherent) || store.mayAlias(f, &p)
	})
}

// findMergeableRun returns the longest prefix of a sorted list that can be merged into one access.
func (o *Optimizer) findMergeableRun(f *ir.Func, list []scalarAccess) []scalarAccess {
	first := list[0]
	limit, gap := uint32(maxVectorAccessBytes), uint32(0)
	if first.key.flags&(ir.ReadOnly|ir.Divergent) == ir.ReadOnly || first.key.flags&ir.Unclobbered != 0 {
		limit, gap = max(limit, o.Features.MaxUniformLoadBytes), maxUniformGapBytes
	} else if first.key.op == ir.Load && (first.key.space != ir.Shared || !o.Features.HasSharedPairAccess) {
		gap = wordBytes
	}
	n := 1
	for n < len(list) && list[n].key == first.key && list[n].offset-first.offset < limit && list[n].offset-list[n-1].offset <= wordBytes+gap {
		n++
	}
	return list[:n]
}

// buildVectorAccess returns the first access of run, widened to cover all of run.
func buildVectorAccess(f *ir.Func, run []scalarAccess) ir.Instr {
	in := *f.At(run[0].instr)
	in.Count = uint8((run[len(run)-1].offset-run[0].offset)/wordBytes + 1)
	for _, access := range run {
		in.Flags |= f.At(access.instr).Flags
	}
	return in
}

func (m *loadStoreVectorizer) mergeLoads(f *ir.Func, run []scalarAccess) {
	in := buildVectorAccess(f, run)
	if in.Count == 1 {
		return
	}
	first := slices.MinFunc(run, compareProgramOrder).instr
	merged := f.Append(in, f.Lines[first])
	if key := run[0].key; key.lastClobber == ir.None { // MoveCode chooses the final position
		first = key.descriptor + 1
	}
	m.insertions = append(m.insertions, pendingInsertion{merged, first})
	for _, load := range run {
		index := (load.offset - run[0].offset) / wordBytes
		f.Replace(load.instr, ir.Instr{Op: ir.Extract, Type: in.Type, Flags: in.Flags & ir.Divergent, Args: [3]ir.Value{merged}, Imm: uint64(index)})
	}
}

func (m *loadStoreVectorizer) mergeStores(f *ir.Func, run []scalarAccess) {
	in, last := buildVectorAccess(f, run), slices.MaxFunc(run, compareProgramOrder).instr
	if in.Count == 1 {
		return
	}
	data := ir.Instr{Op: ir.Vector, Type: ir.B32, Count: in.Count, Args: [3]ir.Value{ir.Value(len(f.Lists)), ir.Value(in.Count)}}
	for i, store := range run {
		word := f.At(store.instr).Args[2]
		if i > 0 && store.offset == run[i-1].offset { // it overwrites the previous store
			f.Lists = f.Lists[:len(f.Lists)-1]
		}
		f.Lists = append(f.Lists, word)
		data.Flags |= f.At(word).Flags & ir.Divergent
		*f.At(store.instr) = ir.Instr{}
	}
	in.Args[2] = f.Append(data, f.Lines[last])
	m.insertions = append(m.insertions, pendingInsertion{in.Args[2], last})
	*f.At(last) = in
}

func compareProgramOrder(a, b scalarAccess) int { return cmp.Compare(a.instr, b.instr) }
