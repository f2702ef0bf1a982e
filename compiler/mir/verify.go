package mir

import (
	"errors"
	"fmt"
)

// verifySelected checks the live instructions of a copy of the selector's output.
// Operands have no sizes until dead code elimination has run.
func (a *Allocator) verifySelected() error {
	live := Func{Edges: a.function.Edges}
	live.copyFrom(a.function)
	a.deadCodeEliminator.run(&live)
	return verifySSAForm(&live, &a.cfg)
}

func (a *Allocator) verifySSA() error { return verifySSAForm(a.function, &a.cfg) }

// verifySSAForm checks the SSA form that the passes assume. It checks that definitions
// precede uses in layout order; liveness analysis checks that they dominate them.
func verifySSAForm(f *Func, g *controlFlowGraph) error {
	defined := make([]bool, len(f.Values))
	for b := range BlockID(len(f.Blocks)) {
		var copies CFGMask
		g.forEachPhiUse(f, b, func(phi *Instr, _ int32) { copies |= f.Values[f.getResultValue(phi)].getCFGMask() })
		if err := verifyEdges(f, g, b, copies); err != nil {
			return fmt.Errorf("block %d: %w", b, err)
		}
		var passed CFGMask // the CFGs whose phi copies precede the instruction
		code := f.BlockInstrs(b)
		for i := range code {
			in := &code[i]
			if in.Flags&Branch != 0 {
				passed = BothCFGs
			} else if in.Flags&Epilogue != 0 {
				passed |= LogicalCFG
			}
			err := errors.Join(verifyOperands(f, in, defined, passed&copies), verifyCopySize(f, g, b, in))
			if in.Op == OpPhi && i >= len(f.getBlockPhis(b)) {
				err = errors.New("a phi follows another kind of instruction")
			}
			if err != nil {
				return fmt.Errorf("block %d: %s: %w", b, f.formatInstr(in, f.formatVirtualOperand), err)
			}
		}
	}
	return nil
}

func verifyEdges(f *Func, g *controlFlowGraph, b BlockID, copies CFGMask) error {
	var seen CFGMask
	for e := g.blocks[b].firstSucc; e != noIndex; e = g.edges[e].nextSucc {
		if seen&f.Edges[e].GraphMask&copies != 0 {
			return errors.New("critical edge: the block has phi copies and another successor in the same CFG")
		}
		seen |= f.Edges[e].GraphMask
	}
	return nil
}

// verifyOperands checks each value operand. None may belong to a CFG in copied, whose phi copies have already run.
func verifyOperands(f *Func, in *Instr, defined []bool, copied CFGMask) error {
	for i, o := range f.Operands[in.FirstOperandIndex:][:in.DefCount+in.UseCount] {
		if !o.IsValue() {
			continue
		}
		class, isDef := f.Values[o.Value].Class, i < int(in.DefCount)
		switch granularity := f.countUnitsPerRegister(class); {
		case class.Size == 0 || granularity == 0 || int(class.Size)%granularity != 0:
			return fmt.Errorf("%%%d has size %d, expected a nonzero multiple of its register size %d", o.Value, class.Size, granularity)
		case int(o.Offset)+int(o.Size) > int(class.Size) || isDef && o.Size != class.Size:
			return fmt.Errorf("offset %d and size %d do not match the size %d of %%%d", o.Offset, o.Size, class.Size, o.Value)
		case isDef && defined[o.Value]:
			return fmt.Errorf("%%%d is defined twice", o.Value)
		case !isDef && in.Op != OpPhi && !defined[o.Value]:
			return fmt.Errorf("%%%d is used before its definition", o.Value)
		case class.getCFGMask()&copied != 0:
			return fmt.Errorf("%%%d is accessed after the phi copies", o.Value)
		}
		defined[o.Value] = defined[o.Value] || isDef
	}
	return nil
}

// verifyCopySize checks that the operand sizes of a phi or a collect sum to the size of its result.
func verifyCopySize(f *Func, g *controlFlowGraph, b BlockID, in *Instr) error {
	if in.Op != OpPhi && in.Op != OpCollect {
		return nil
	}
	class, total := f.Values[f.getResultValue(in)].Class, 0
	for _, o := range f.Uses(in) {
		if o.IsValue() && f.Values[o.Value].getCFGIndex() < class.getCFGIndex() {
			return errors.New("it copies a lane value to a whole-wave value")
		}
		total += f.countCopiedUnits(class, &o)
	}
	expected := int(class.Size)
	if in.Op == OpPhi {
		expected *= int(g.blocks[b].predCounts[class.getCFGIndex()])
	}
	if total != expected {
		return fmt.Errorf("its operands fill %d units, not %d", total, expected)
	}
	return nil
}
