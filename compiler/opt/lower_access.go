package opt

import "github.com/shaderbench/shaderbench/compiler/ir"

// lowerAccess makes the descriptors of an access uniform, and expands the atomics that the target lacks.
func (o *Optimizer) lowerAccess(v ir.Value) bool {
	r := &o.rebuilder
	in := r.OldFunc.At(v)
	if in.Op == ir.ReadLane && r.OldFunc.At(in.Args[1]).Is(ir.Divergent) {
		r.DefineValue(v, r.EmitBinary(ir.ReadLane, r.MapValue(in.Args[0]), r.EmitUnary(ir.ReadFirst, r.MapValue(in.Args[1]))))
		return true
	}
	if in.Op < ir.BufferSize || in.Op > ir.ImageAtomic {
		return false
	}
	a := findDivergentDescriptors(r.OldFunc, v)
	switch {
	case a.descriptorCount == 0 && (in.Op == ir.Load || in.Op == ir.Store):
		return o.lowerToWords(v)
	case !a.isNonUniform:
		// Without NonUniform, the index is dynamically uniform among the active lanes.
		o.rebindDescriptors(&a, func(index ir.Value) ir.Value { return r.EmitUnary(ir.ReadFirst, index) })
		o.copyAccess(v)
	case in.Op.Has(ir.Convergent):
		o.emitConvergentWaterfallLoop(v, &a)
	case !o.waterfalls.isGrouped[v]:
		o.emitWaterfallLoop(v, &a)
	}
	return true
}

func (o *Optimizer) needsAtomicEmulation(in *ir.Instr) bool {
	if in.Op != ir.Atomic && in.Op != ir.ImageAtomic {
		return false
	}
	if in.Combine() == ir.CombineFMin || in.Combine() == ir.CombineFMax {
		return in.Op == ir.ImageAtomic && !o.Features.HasImageAtomicFloatMinMax
	}
	native := o.Features.HasSharedAtomicFloatAdd && in.Op == ir.Atomic && in.Access().Space == ir.Shared && in.Type == ir.B32
	return in.Combine() == ir.CombineFAdd && !native || in.Combine() == ir.CombineMul || in.Combine() == ir.CombineFMul
}

func (o *Optimizer) needsGlobalAtomic(in *ir.Instr) bool {
	return in.Op == ir.Atomic && in.Type == ir.B64 && in.Access().Space == ir.Buffer && o.Features.NeedsGlobalInt64Atomics
}

// lowerToGlobalAtomic converts a buffer atomic to a Global one with an explicit bounds check.
func (o *Optimizer) lowerToGlobalAtomic(v ir.Value) {
	r, e := &o.rebuilder, emitter{&o.rebuilder.Builder}
	in := r.MapInstr(v)
	buffer, offset := in.Args[1], e.emitOpImm(ir.Add, in.Args[0], uint64(in.Access().Offset))
	old := e.declareVariable(r.EmitConst(ir.B64, 0))
	r.BeginIf(r.EmitBinary(ir.ULt, offset, e.emitOpImm(ir.And, r.EmitUnary(ir.BufferSize, buffer), 1<<32-8)), ir.PreferBranch)
	base := r.Emit(ir.Instr{Op: ir.BufferAddress, Type: ir.B64, Args: [3]ir.Value{buffer}})
	in.Args[0], in.Args[1] = r.EmitBinary(ir.Add, base, r.EmitConversion(ir.UConvert, ir.B64, offset)), ir.None
	in.Imm = ir.Access{Space: ir.Global, Align: 8, Combine: in.Combine()}.Imm()
	r.WriteVar(old, r.Emit(in))
	r.EndIf()
	r.DefineValue(v, r.ReadAndClearVar(old))
}

// copyAccess copies an access, or emits a compare-and-swap loop for an atomic that the target lacks.
func (o *Optimizer) copyAccess(v ir.Value) {
	r, e := &o.rebuilder, emitter{&o.rebuilder.Builder}
	in := *r.OldFunc.At(v)
	if o.needsGlobalAtomic(&in) {
		o.lowerToGlobalAtomic(v)
		return
	}
	if !o.needsAtomicEmulation(&in) {
		r.CopyInstr(v)
		return
	}
	list := ir.ImageArgs{}.List()
	args := list[:len(r.OldFunc.Args(v))]
	for i, arg := range r.OldFunc.Args(v) {
		args[i] = r.MapValue(arg)
	}
	current := e.declareVariable(r.EmitConst(in.Type, 0))
	r.BeginLoop([]ir.Var{current}, []ir.Var{current}, 0)
	expected, data := r.ReadVar(current), &args[len(args)-1]
	*data = r.EmitVector(r.EmitBinary(in.Combine().Op(), expected, r.Component(*data, 0)), expected)
	in.Imm, in.Flags = in.Imm-in.Combine().Imm()+ir.CompareExchange.Imm(), in.Flags&^ir.Divergent
	if in.Op == ir.ImageAtomic {
		r.WriteVar(current, r.EmitVariadic(in, args))
	} else {
		in.Args = [3]ir.Value(args)
		r.WriteVar(current, r.Emit(in))
	}
	done := r.EmitBinary(ir.Eq, r.ReadVar(current), expected)
	if r.Interface.Stage == ir.Fragment {
		done = e.emitSelect(e.emitIsHelper(), r.EmitBool(true), done)
	}
	e.emitBreakIf(done)
	r.DefineValue(v, e.endLoop(current))
}

func (e emitter) emitIsHelper() ir.Value { return e.Emit(ir.Instr{Op: ir.IsHelper, Type: ir.Bool}) }
