package opt

import "github.com/shaderbench/shaderbench/compiler/ir"

// maxUniformityIterationCount bounds the fixed-point iteration over a loop nest. After it, all header phis are assumed
// divergent.
const maxUniformityIterationCount = 16

type divergenceState struct {
	// divergentIfDepth counts the open divergent Ifs inside the innermost loop.
	divergentIfDepth int
	// hasDivergentContinue is set once some lanes of this iteration may have executed a Continue.
	hasDivergentContinue bool
	outerLoops           []loopDivergence
}

type loopDivergence struct {
	divergentIfDepth     int
	hasDivergentContinue bool
}

// AnalyzeUniformity sets the Divergent flags in place. It optimistically assumes that loops are uniform, and iterates over each
// loop nest to a fixed point.
func (o *Optimizer) AnalyzeUniformity(f *ir.Func) *ir.Func {
	d := &o.divergence
	*d = divergenceState{outerLoops: d.outerLoops[:0]}
	var join ir.Value
	iterations, changed := 0, false
	for v := propagateThroughArithmetic(f.Instrs, 1); v < f.End(); v = propagateThroughArithmetic(f.Instrs, v+1) {
		in, divergent := f.At(v), false
		switch in.Op {
		case ir.Else:
		case ir.If:
			if divergent = f.At(in.Args[0]).Is(ir.Divergent); divergent {
				d.divergentIfDepth++
			}
		case ir.EndIf:
			if join = in.Link(); f.At(join).Is(ir.Divergent) {
				d.divergentIfDepth--
			}
		case ir.Loop:
			d.outerLoops = append(d.outerLoops, loopDivergence{d.divergentIfDepth, d.hasDivergentContinue})
			d.divergentIfDepth, d.hasDivergentContinue, join = 0, false, ir.None
		case ir.Break, ir.Continue:
			if divergent = d.divergentIfDepth > 0 || d.hasDivergentContinue; divergent {
				f.At(in.Link()).Flags |= ir.Divergent
				d.hasDivergentContinue = d.hasDivergentContinue || in.Op == ir.Continue
			}
		case ir.EndLoop:
			join = in.Link()
			changed = markDivergentHeaderPhis(f, join, d.hasDivergentContinue, iterations >= maxUniformityIterationCount) || changed
			last := len(d.outerLoops) - 1
			d.divergentIfDepth, d.hasDivergentContinue, d.outerLoops = d.outerLoops[last].divergentIfDepth, d.outerLoops[last].hasDivergentContinue, d.outerLoops[:last]
			if last == 0 && changed {
				v, iterations, changed = join-1, iterations+1, false
			} else if last == 0 {
				iterations = 0
			}
		case ir.Phi:
			divergent = f.At(join).Is(ir.Divergent) || hasDivergentOperand(f, v)
		default:
			divergent = in.Type != ir.Void && isResultDivergent(f, v, in)
		}
		if divergent {
			in.Flags |= ir.Divergent
		}
	}
	return f
}

// propagateThroughArithmetic marks the instructions from first on that are divergent exactly if an operand is, and returns
// the first of another kind.
func propagateThroughArithmetic(instrs []ir.Instr, first ir.Value) ir.Value {
	for v := int(first); v < len(instrs); v++ {
		switch in := &instrs[v]; {
		case in.Op <= ir.Undef:
		case in.Op.Has(ir.Arithmetic) || in.Op == ir.Extract:
			in.Flags |= (instrs[in.Args[0]].Flags | instrs[in.Args[1]].Flags | instrs[in.Args[2]].Flags) & ir.Divergent
		default:
			return ir.Value(v)
		}
	}
	return ir.Value(len(instrs))
}

// markDivergentHeaderPhis marks the header phis that a back edge makes divergent, and reports whether it marked any.
func markDivergentHeaderPhis(f *ir.Func, loop ir.Value, hasDivergentContinue, markAll bool) (changed bool) {
	for phi, end := f.Phis(loop); phi < end; phi++ {
		if in := f.At(phi); in.Op == ir.Phi && !in.Is(ir.Divergent) && (markAll || hasDivergentOperand(f, phi) || hasDivergentContinue && !areAllEqual(f.Args(phi)[1:])) {
			in.Flags |= ir.Divergent
			changed = true
		}
	}
	return changed
}

func areAllEqual(values []ir.Value) bool {
	for _, v := range values {
		if v != values[0] {
			return false
		}
	}
	return true
}

func hasDivergentOperand(f *ir.Func, v ir.Value) bool {
	var flags ir.Flags
	for _, arg := range f.Args(v) {
		flags |= f.Instrs[arg].Flags
	}
	return flags&ir.Divergent != 0
}

func isResultDivergent(f *ir.Func, v ir.Value, in *ir.Instr) bool {
	switch in.Op {
	case ir.System:
		switch in.Builtin() {
		case ir.GroupID, ir.GroupCount, ir.SubgroupID, ir.BaseVertex, ir.BaseInstance, ir.DrawIndex:
			return false
		}
		return true
	case ir.Clock, ir.Ballot, ir.Any, ir.All, ir.ReadFirst, ir.ReadLane:
		return false
	case ir.Reduce:
		return in.Cluster() < f.Width
	case ir.Load:
		return in.Access().Space == ir.Scratch || hasDivergentOperand(f, v)
	case ir.Vector, ir.Descriptor, ir.BufferSize, ir.BufferAddress, ir.ImageSize:
		return hasDivergentOperand(f, v)
	}
	return true
}
