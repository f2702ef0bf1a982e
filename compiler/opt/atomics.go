package opt

import (
	"slices"

	"github.com/shaderbench/shaderbench/compiler/ir"
	"github.com/shaderbench/shaderbench/compiler/option"
)

// CombineAtomics replaces a wave's integer atomics on a uniform address by one atomic, and derives each lane's result:
//
//	old = atomic.add p, x
//	=>
//	before = exclusivescan.add x; if elect { first = atomic.add p, total }; old = readfirst first + before
//
// An exchange whose result is unused becomes a coherent store.
func (o *Optimizer) CombineAtomics(f *ir.Func) *ir.Func {
	if o.Options.Atomics == option.AtomicsOff || f.Interface.Stage == ir.Compute && f.Interface.Invocations() == 1 || !f.MayContain(ir.Atomic, ir.ImageAtomic) ||
		!containsInstr(f, func(in *ir.Instr) bool { return isCombinableAtomic(in) || isExchange(in) }) {
		return f
	}
	o.AnalyzeUniformity(f)
	// order lists the atomics to combine. Before singleLaneEnd, at most one lane of a wave is active.
	o.instrOrder = o.instrOrder[:0]
	singleLaneEnd := ir.None
	for v := range f.End() {
		switch in := f.At(v); {
		case v < singleLaneEnd:
		case isExchange(in):
			o.instrOrder = append(o.instrOrder, v)
		case in.Op == ir.If && isSingleLaneCondition(f, in.Args[0]):
			singleLaneEnd = in.Link()
		case isCombinableAtomic(in) && hasUniformAddress(f, v):
			o.instrOrder = append(o.instrOrder, v)
		}
	}
	if len(o.instrOrder) == 0 {
		return f
	}
	return o.rebuild(f, o.combineAtomic)
}

func isCombinableAtomic(in *ir.Instr) bool {
	return (in.Op == ir.Atomic || in.Op == ir.ImageAtomic) && in.Type >= ir.B32 && in.Combine() <= ir.CombineXor && in.Combine() != ir.CombineMul
}

func isExchange(in *ir.Instr) bool { return in.Op == ir.Atomic && in.Combine() == ir.Exchange }

// hasUniformAddress reports whether every operand of an atomic is uniform, except for the last one, which is its data.
func hasUniformAddress(f *ir.Func, atomic ir.Value) bool {
	args := f.Args(atomic)
	return !slices.ContainsFunc(args[:len(args)-1], func(arg ir.Value) bool { return f.At(arg).Is(ir.Divergent) })
}

func isSingleLaneCondition(f *ir.Func, condition ir.Value) bool {
	in := f.At(condition)
	if in.Op != ir.Eq {
		return in.Op == ir.Elect
	}
	id, size := f.At(in.Args[0]), &f.Interface.WorkgroupSize
	return id.Op == ir.System && !f.At(in.Args[1]).Is(ir.Divergent) && (id.Builtin() == ir.LocalIndex || id.Builtin() == ir.LaneID ||
		id.Builtin() == ir.LocalID && size[id.Component()] == f.Interface.Invocations())
}

func (o *Optimizer) combineAtomic(v ir.Value) bool {
	r, e := &o.rebuilder, emitter{&o.rebuilder.Builder}
	if _, listed := slices.BinarySearch(o.instrOrder, v); !listed {
		return false
	}
	in := r.OldFunc.At(v)
	if isExchange(in) {
		return o.convertExchangeToStore(v)
	}
	result, first, fragment := r.NewVar(in.Type), r.NewVar(in.Type), r.Interface.Stage == ir.Fragment
	if fragment {
		r.BeginIf(r.EmitUnary(ir.Not, e.emitIsHelper()), 0)
	}
	oldData := in.Args[2]
	if in.Op == ir.ImageAtomic {
		oldData = r.OldFunc.Component(r.OldFunc.ImageArgs(v).Data, 0)
	}
	var total, prefix ir.Value
	switch combine, x := in.Combine(), r.MapValue(oldData); {
	case !r.OldFunc.At(oldData).Is(ir.Divergent):
		total, prefix = e.emitUniformScan(combine, x)
	case o.Options.Atomics == option.AtomicsLoop:
		total, prefix = e.emitScanLoop(combine, x)
	case r.UseCount(v) == 0:
		total = r.Emit(ir.Instr{Op: ir.Reduce, Type: in.Type, Args: [3]ir.Value{x}, Imm: combine.Imm() | uint64(r.Width)})
	default:
		prefix = r.Emit(ir.Instr{Op: ir.ExclusiveScan, Type: in.Type, Args: [3]ir.Value{x}, Imm: combine.Imm()})
		last := r.EmitUnary(ir.FindUMSB, r.EmitUnary(ir.Ballot, r.EmitBool(true)))
		total = r.EmitBinary(ir.ReadLane, r.EmitBinary(combine.Op(), prefix, x), last)
	}
	r.BeginIf(e.emitElect(), ir.PreferBranch)
	r.WriteVar(first, o.copyAtomic(v, total))
	r.EndIf()
	if old := r.ReadAndClearVar(first); r.UseCount(v) > 0 {
		r.WriteVar(result, r.EmitBinary(in.Combine().Op(), r.EmitUnary(ir.ReadFirst, old), prefix))
	}
	if fragment {
		r.EndIf()
	}
	r.DefineValue(v, r.ReadAndClearVar(result))
	return true
}

// convertExchangeToStore replaces the exchange v if its result is unused, and reports whether it did.
func (o *Optimizer) convertExchangeToStore(v ir.Value) bool {
	r := &o.rebuilder
	if r.UseCount(v) > 0 {
		return false
	}
	in := r.MapInstr(v)
	access := in.Access()
	access.Combine = 0
	r.Emit(ir.Instr{Op: ir.Store, Flags: ir.Coherent, Args: in.Args, Imm: access.Imm()})
	return true
}

// copyAtomic copies the atomic v with another data operand.
func (o *Optimizer) copyAtomic(v, data ir.Value) ir.Value {
	r := &o.rebuilder
	if r.OldFunc.At(v).Op == ir.Atomic {
		in := r.MapInstr(v)
		in.Args[2] = data
		return r.Emit(in)
	}
	in, args := *r.OldFunc.At(v), r.OldFunc.ImageArgs(v).List()
	for i, arg := range args {
		args[i] = r.MapValue(arg)
	}
	in.Flags, args[len(args)-1] = in.Flags&^ir.Divergent, r.EmitVector(data)
	return r.EmitVariadic(in, args[:])
}

func (e emitter) emitElect() ir.Value { return e.Emit(ir.Instr{Op: ir.Elect, Type: ir.Bool}) }

// emitUniformScan returns the reduction and the exclusive scan of a uniform value.
func (e emitter) emitUniformScan(combine ir.Combine, x ir.Value) (total, prefix ir.Value) {
	t := e.TypeOf(x)
	if combine != ir.CombineAdd && combine != ir.CombineXor {
		return x, e.emitSelect(e.emitElect(), e.EmitConst(t, combine.Identity(t)), x)
	}
	lanes := e.EmitUnary(ir.Ballot, e.EmitBool(true))
	total, prefix = e.EmitUnary(ir.BitCount, lanes), e.EmitUnary(ir.CountBelow, lanes)
	if combine == ir.CombineXor {
		total, prefix = e.emitOpImm(ir.And, total, 1), e.emitOpImm(ir.And, prefix, 1)
	}
	return e.EmitBinary(ir.Mul, x, e.EmitConversion(ir.UConvert, t, total)), e.EmitBinary(ir.Mul, x, e.EmitConversion(ir.UConvert, t, prefix))
}

// emitScanLoop iterates over the active lanes in order. total combines x over all of them, and partial combines it over the
// lower lanes.
func (e emitter) emitScanLoop(combine ir.Combine, x ir.Value) (total, partial ir.Value) {
	t, laneID := e.TypeOf(x), e.EmitSystemValue(ir.LaneID, 0)
	identity := e.EmitConst(t, combine.Identity(t))
	pending, totalVar, partialVar := e.declareVariable(e.EmitUnary(ir.Ballot, e.EmitBool(true))), e.declareVariable(identity), e.declareVariable(identity)
	e.BeginLoop([]ir.Var{pending, totalVar, partialVar}, []ir.Var{totalVar, partialVar}, 0)
	lanes := e.ReadVar(pending)
	lane := e.EmitUnary(ir.FindLSB, lanes)
	value := e.EmitBinary(ir.ReadLane, x, lane)
	e.WriteVar(totalVar, e.EmitBinary(combine.Op(), e.ReadVar(totalVar), value))
	e.WriteVar(partialVar, e.emitSelect(e.EmitBinary(ir.ULt, lane, laneID), e.EmitBinary(combine.Op(), e.ReadVar(partialVar), value), e.ReadVar(partialVar)))
	e.WriteVar(pending, e.EmitBinary(ir.And, lanes, e.emitOpImm(ir.Sub, lanes, 1)))
	e.emitBreakIf(e.emitOpImm(ir.Eq, e.ReadVar(pending), 0))
	return e.endLoop(totalVar, pending), e.ReadAndClearVar(partialVar)
}
