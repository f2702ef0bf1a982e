package opt

import (
	"slices"

	"github.com/shaderbench/shaderbench/compiler/ir"
)

// phiPair is two old 16-bit phis and the 32-bit variable that replaces them.
type phiPair struct {
	lowPhi, highPhi ir.Value
	packedVar       ir.Var
}

// loopExitPairs holds the pairs among the phis after a loop.
type loopExitPairs struct {
	loop  ir.Value
	pairs []phiPair
}

// PairHalves packs pairs of 16-bit floats into words, so that instruction selection can use packed operations:
//
//	x = phi a, fma(u, k, x)        w = pack(u, v)
//	y = phi b, fma(v, k, y)        xy = phi pack(a, b), pack(fma(low(w), k, low(xy)), fma(high(w), k, high(xy)))
func (o *Optimizer) PairHalves(f *ir.Func) *ir.Func {
	if !o.Features.HasPackedFloat16 || !f.MayHaveType(ir.B16) || !containsInstr(f, isPackableFloat) {
		return f
	}
	return o.pairOperations(f, isPackableFloat)
}

func (o *Optimizer) pairOperations(f *ir.Func, isPackable func(in *ir.Instr) bool) *ir.Func {
	o.startRebuild(f, o.pairInstr, nil) // no rewrite rules, which could undo Lower
	if !o.pairer.analyze(&o.rebuilder, isPackable) {
		return f
	}
	return o.finishRebuild()
}

// emitOperationPair emits both operations of a pair, with their operands in shared words.
func (o *Optimizer) emitOperationPair(v, w ir.Value) {
	r, p := &o.rebuilder, &o.pairer
	f := r.OldFunc
	low, high := r.MapInstr(v), *f.At(w)
	high.Flags &^= ir.Divergent
	if low.Op == ir.Select {
		emitWord := func(i int) ir.Value { return emitPack(r, low.Args[i], r.MapValue(high.Args[i])) }
		defineHalves(r, v, w, r.EmitTernary(ir.Select, low.Args[0], emitWord(1), emitWord(2)))
		return
	}
	if !low.Op.Has(ir.Float) {
		o.emitIntegerPair(v, w)
		return
	}
	for i := range low.Op.Arity() {
		x, y := p.getOperandPair(v, w, i)
		halves := [2]ir.Value{r.MapValue(x), r.MapValue(y)}
		if !p.areInSameRegister(x, y) {
			word := emitPack(r, halves[0], halves[1])
			halves = [2]ir.Value{r.EmitConversion(ir.UConvert, ir.B16, word), r.EmitUnary(ir.High, word)}
		}
		for half, operand := range [2]ir.Value{f.At(v).Args[i], f.At(w).Args[p.matchOperandIndex(v, w, i)]} {
			if f.At(operand).Op == ir.FNeg {
				halves[half] = r.EmitUnary(ir.FNeg, halves[half])
			}
		}
		low.Args[i], high.Args[i] = halves[0], halves[1]
	}
	r.DefineValue(v, r.Emit(low))
	r.DefineValue(w, r.Emit(high))
}

func emitPack(r *ir.Rebuilder, low, high ir.Value) ir.Value {
	if areHalvesOfOneWord(r.At(low), r.At(high)) {
		return r.At(low).Args[0]
	}
	return r.EmitBinary(ir.Pack, low, high)
}

func defineHalves(r *ir.Rebuilder, low, high, word ir.Value) {
	r.DefineValue(low, r.EmitConversion(ir.UConvert, ir.B16, word))
	r.DefineValue(high, r.EmitUnary(ir.High, word))
}

// findExitPhi returns the phi after loop that uses the phi header or its back-edge operand, or None.
func findExitPhi(r *ir.Rebuilder, loop, header ir.Value) ir.Value {
	for phi, end := r.OldFunc.Phis(r.OldFunc.RegionEnd(loop)); phi < end; phi++ {
		if r.IsLive(phi) && (slices.Contains(r.OldFunc.Args(phi), header) || slices.Contains(r.OldFunc.Args(phi), r.OldFunc.Args(header)[1])) {
			return phi
		}
	}
	return ir.None
}

func (o *Optimizer) pairInstr(v ir.Value) bool {
	switch r, in := &o.rebuilder, o.rebuilder.OldFunc.At(v); {
	case in.Op == ir.Loop && !r.OldFunc.EndsInJump(r.OldFunc.RegionEnd(v)):
		o.pairLoopPhis(v)
		return true
	case in.Op == ir.Break && o.exitPairs.loop == in.Link():
		setPairOperands(r, o.exitPairs.pairs, in.Edge())
	case in.Op == ir.Pack:
		r.DefineValue(v, emitPack(r, r.MapValue(in.Args[0]), r.MapValue(in.Args[1])))
		return true
	case o.pairer.isPacked(v):
		if !o.pairer.values[v].isHigh {
			o.emitOperationPair(v, o.pairer.values[v].pairedValue)
		}
		return true
	}
	return false
}

func (o *Optimizer) pairLoopPhis(loop ir.Value) {
	r, outer := &o.rebuilder, o.exitPairs
	o.exitPairs = loopExitPairs{loop: loop}
	var carried []phiPair
	for phi, end := r.OldFunc.Phis(loop); phi < end; phi++ {
		if value := &o.pairer.values[phi]; o.pairer.isPacked(phi) && !value.isHigh {
			carried = append(carried, phiPair{lowPhi: phi, highPhi: value.pairedValue})
		}
	}
	words := make([]ir.Var, len(carried))
	for i, p := range carried {
		words[i] = r.NewVar(ir.B32)
		carried[i].packedVar = words[i]
		if after := (phiPair{findExitPhi(r, loop, p.lowPhi), findExitPhi(r, loop, p.highPhi), words[i]}); after.lowPhi != ir.None && after.highPhi != ir.None {
			o.exitPairs.pairs = append(o.exitPairs.pairs, after)
		}
	}
	setPairOperands(r, carried, 0)
	r.OpenLoop(loop, words)
	definePairedPhis(r, carried)
	r.CopyBody(loop)
	setPairOperands(r, carried, 1)
	r.CloseLoop(loop)
	definePairedPhis(r, o.exitPairs.pairs)
	o.exitPairs = outer
}

func setPairOperands(r *ir.Rebuilder, pairs []phiPair, edge int) {
	for i := 0; i < len(pairs) && !r.IsUnreachable(); i++ {
		p := pairs[i]
		low, high := r.MapValue(r.OldFunc.Args(p.lowPhi)[edge]), r.MapValue(r.OldFunc.Args(p.highPhi)[edge])
		r.WriteVar(p.packedVar, emitPack(r, low, high))
	}
}

func definePairedPhis(r *ir.Rebuilder, pairs []phiPair) {
	for i := 0; i < len(pairs) && !r.IsUnreachable(); i++ {
		defineHalves(r, pairs[i].lowPhi, pairs[i].highPhi, r.ReadVar(pairs[i].packedVar))
	}
}
