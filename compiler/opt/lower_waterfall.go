package opt

import "github.com/shaderbench/shaderbench/compiler/ir"

// maxComponentCount is the size of the largest tuple before loads are merged.
const maxComponentCount = ir.ResidencyComponent + 1

// The limits on the accesses that share a waterfall loop: their distance from the first, their result components, and the
// depth of the arithmetic that is hoisted for their operands.
const (
	maxWaterfallGroupDistance = 128
	maxWaterfallResultCount   = 24
	maxWaterfallOperandDepth  = 5
)

type waterfallState struct {
	// group lists the accesses of the loop being emitted, and resultVars their results.
	group      []ir.Value
	resultVars []ir.Var
	// isGrouped marks the accesses that the loop of an earlier access has executed.
	isGrouped []bool
}

// divergentDescriptors holds the divergent descriptors that an instruction reads.
type divergentDescriptors struct {
	descriptors     [2]ir.Value
	descriptorCount int
	isNonUniform    bool
}

func findDivergentDescriptors(f *ir.Func, v ir.Value) (a divergentDescriptors) {
	for _, arg := range f.Args(v) {
		if d := f.At(arg); d.Op == ir.Descriptor && d.Is(ir.Divergent) && arg != a.descriptors[0] {
			a.descriptors[a.descriptorCount] = arg
			a.descriptorCount++
			a.isNonUniform = a.isNonUniform || d.Is(ir.NonUniform)
		}
	}
	return a
}

// rebindDescriptors redefines the descriptors with uniform indices. indicesMatch is true in the lanes whose indices equal
// those.
func (o *Optimizer) rebindDescriptors(a *divergentDescriptors, makeUniform func(index ir.Value) ir.Value) (indicesMatch ir.Value) {
	r := &o.rebuilder
	indicesMatch = r.EmitBool(true)
	for _, d := range a.descriptors[:a.descriptorCount] {
		in := r.MapInstr(d)
		index := in.Args[0]
		in.Args[0], in.Flags = makeUniform(index), in.Flags&^ir.NonUniform
		r.DefineValue(d, r.Emit(in))
		indicesMatch = r.EmitBinary(ir.And, indicesMatch, r.EmitBinary(ir.Eq, index, in.Args[0]))
	}
	return indicesMatch
}

// declareResultVars appends to vars a variable for each result component of an old instruction.
func (o *Optimizer) declareResultVars(v ir.Value, vars []ir.Var) []ir.Var {
	in := o.rebuilder.OldFunc.At(v)
	for range countResults(in) {
		vars = append(vars, o.rebuilder.NewVar(in.Type))
	}
	return vars
}

func countResults(in *ir.Instr) int {
	if in.Type == ir.Void {
		return 0
	}
	return in.Components()
}

func (o *Optimizer) extractComponent(old ir.Value, i int) ir.Value {
	if o.rebuilder.OldFunc.At(old).Count == 0 {
		return o.rebuilder.MapValue(old)
	}
	return o.rebuilder.EmitExtract(o.rebuilder.MapValue(old), i)
}

func (o *Optimizer) defineFromResultVars(old ir.Value, results []ir.Var) {
	var values [maxComponentCount]ir.Value
	for i, result := range results {
		values[i] = o.rebuilder.ReadAndClearVar(result)
	}
	if len(results) > 0 && o.rebuilder.OldFunc.At(old).Count != 0 {
		values[0] = o.rebuilder.EmitVector(values[:len(results)]...)
	}
	o.rebuilder.DefineValue(old, values[0])
}

// emitWaterfallLoop executes, in each iteration, the access v for the lanes whose index equals that of the first active lane:
//
//	loop { first = readfirst index; if index == first { access descriptor(first); break } }
//
// Later accesses with the same index share the loop, where they can overlap and be vectorized.
func (o *Optimizer) emitWaterfallLoop(v ir.Value, a *divergentDescriptors) {
	r, w := &o.rebuilder, &o.waterfalls
	o.collectWaterfallGroup(v, a)
	w.resultVars = w.resultVars[:0]
	for _, access := range w.group {
		w.resultVars = o.declareResultVars(access, w.resultVars)
	}
	r.BeginLoop(nil, w.resultVars, 0)
	var firstIndices [2]ir.Value
	for i, d := range a.descriptors[:a.descriptorCount] {
		firstIndices[i] = r.EmitUnary(ir.ReadFirst, r.MapInstr(d).Args[0])
	}
	getFirstIndex := func(index ir.Value) ir.Value {
		if index == r.MapInstr(a.descriptors[0]).Args[0] {
			return firstIndices[0]
		}
		return firstIndices[1]
	}
	r.BeginIf(o.rebindDescriptors(a, getFirstIndex), 0)
	results := w.resultVars
	for _, access := range w.group {
		descriptors := findDivergentDescriptors(r.OldFunc, access)
		o.rebindDescriptors(&descriptors, getFirstIndex)
		r.Line = r.OldFunc.Lines[access]
		o.copyAccess(access)
		for i := range countResults(r.OldFunc.At(access)) {
			r.WriteVar(results[0], o.extractComponent(access, i))
			results = results[1:]
		}
	}
	r.EmitBreak()
	r.EndIf()
	r.EndLoop()
	results = w.resultVars
	for _, access := range w.group {
		count := countResults(r.OldFunc.At(access))
		o.defineFromResultVars(access, results[:count])
		results = results[count:]
	}
}

// collectWaterfallGroup lists the access first and the later ones in its block that can execute in its loop, and copies the
// arithmetic that their operands need. A group has either only reads or only stores.
func (o *Optimizer) collectWaterfallGroup(first ir.Value, a *divergentDescriptors) {
	r, f, w := &o.rebuilder, o.rebuilder.OldFunc, &o.waterfalls
	w.group = append(w.group[:0], first)
	isStore, resultCount := f.At(first).Op.Has(ir.Effect), countResults(f.At(first))
	if isStore && resultCount > 0 { // an atomic
		return
	}
	for v := first + 1; v < min(first+maxWaterfallGroupDistance, f.End()) && resultCount < maxWaterfallResultCount; v++ {
		in := f.At(v)
		if !r.IsLive(v) && !in.Op.IsMarker() || w.isGrouped[v] {
			continue
		}
		if in.Op >= ir.Load && in.Op <= ir.ImageStore && in.Op != ir.Atomic && in.Op.Has(ir.Effect) == isStore && !in.Op.Has(ir.Convergent) && !in.Is(ir.Coherent) &&
			hasSameIndices(f, a, findDivergentDescriptors(f, v)) && o.tryCopyOperandsEarly(v, first, maxWaterfallOperandDepth) {
			w.group, w.isGrouped[v], resultCount = append(w.group, v), true, resultCount+countResults(in)
		} else if in.Op.Has(ir.Effect) || in.Is(ir.Coherent) || isStore && in.Op.Has(ir.ReadsMemory) {
			return
		}
	}
}

// hasSameIndices reports whether b has divergent descriptors, and each has the index of one in a.
func hasSameIndices(f *ir.Func, a *divergentDescriptors, b divergentDescriptors) bool {
	for _, d := range b.descriptors[:b.descriptorCount] {
		if index := f.At(d).Args[0]; index != f.At(a.descriptors[0]).Args[0] && index != f.At(a.descriptors[1]).Args[0] {
			return false
		}
	}
	return b.isNonUniform
}

// tryCopyOperandsEarly copies the operands of v that follow position, and reports whether all are arithmetic on earlier values.
func (o *Optimizer) tryCopyOperandsEarly(v, position ir.Value, depth int) bool {
	f := o.rebuilder.OldFunc
	for _, arg := range f.Args(v) {
		in := f.At(arg)
		if arg < position || in.Op <= ir.Undef {
			continue
		}
		isMovable := in.Op.Has(ir.Arithmetic) || in.Op == ir.Vector || in.Op == ir.Extract || in.Op == ir.Descriptor || in.Op == ir.System
		if depth == 0 || !isMovable || !o.tryCopyOperandsEarly(arg, position, depth-1) {
			return false
		}
		o.rebuilder.CopyInstr(arg)
	}
	return true
}

// emitConvergentWaterfallLoop keeps all lanes active in every iteration, as derivatives require, and selects each lane's
// result.
func (o *Optimizer) emitConvergentWaterfallLoop(v ir.Value, a *divergentDescriptors) {
	r, e := &o.rebuilder, emitter{&o.rebuilder.Builder}
	pending := e.declareVariable(r.EmitUnary(ir.Ballot, r.EmitBool(true)))
	carried := o.declareResultVars(v, append(make([]ir.Var, 0, maxComponentCount+1), pending))
	results := carried[1:]
	for _, result := range results {
		r.WriteVar(result, r.EmitU32(0))
	}
	r.BeginLoop(carried, results, 0)
	lane := r.EmitUnary(ir.FindLSB, r.ReadVar(pending))
	indicesMatch := o.rebindDescriptors(a, func(index ir.Value) ir.Value { return r.EmitBinary(ir.ReadLane, index, lane) })
	r.CopyInstr(v)
	for i, result := range results {
		r.WriteVar(result, e.emitSelect(indicesMatch, o.extractComponent(v, i), r.ReadVar(result)))
	}
	r.WriteVar(pending, r.EmitBinary(ir.And, r.ReadVar(pending), r.EmitUnary(ir.Not, r.EmitUnary(ir.Ballot, indicesMatch))))
	e.emitBreakIf(e.emitOpImm(ir.Eq, r.ReadVar(pending), 0))
	e.endLoop(pending)
	o.defineFromResultVars(v, results)
}
