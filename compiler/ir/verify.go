package ir

import (
	"errors"
	"fmt"
)

// Verify checks the invariants in the package documentation, and the types of operands.
func Verify(f *Func) error {
	linked := f.Clone()
	if err := linked.Relink(); err != nil {
		return err
	}
	c := verifier{Func: f, scopeEnds: make([]Value, len(f.Instrs)), openScopeEnds: []Value{f.End()}, breakCounts: map[Value]int{}}
	for v := range f.End() {
		err := errors.New("marker link does not match the region nesting")
		if f.Instrs[v] == linked.Instrs[v] {
			err = c.checkInstr(v)
		}
		if err != nil {
			return fmt.Errorf("instruction %d (%s, line %d): %w", v, f.Instrs[v].Op, f.Lines[v].Number(), err)
		}
	}
	return nil
}

type verifier struct {
	*Func
	// scopeEnds holds the marker at which each value stops being visible.
	scopeEnds     []Value
	openScopeEnds []Value
	breakCounts   map[Value]int
	// previousOp is the last non-constant operation, and joinMarker is the marker before the current sequence of phis.
	previousOp Op
	joinMarker Value
}

func (c *verifier) checkInstr(v Value) error {
	in := c.At(v)
	switch in.Op {
	case Nop:
		return nil
	case Const, Undef:
		c.scopeEnds[v], c.joinMarker = c.End(), None
		if in.Type == Void || in.Imm&^in.Type.Mask() != 0 {
			return fmt.Errorf("constant %#x does not fit type %q", in.Imm, in.Type)
		}
		return nil
	}
	closes := in.Op == Else || in.Op == EndIf || in.Op == EndLoop
	jumped := c.previousOp == Break || c.previousOp == Continue
	if jumped && (!closes || in.Op == EndLoop && c.previousOp == Continue) {
		return fmt.Errorf("unreachable after %s", c.previousOp)
	}
	if jumped && in.Op == Else && in.Link() != v+1 {
		return errors.New("the then arm ends in a jump, but the else arm is not empty")
	}
	if err := c.checkOperands(v); err != nil {
		return err
	}
	if closes {
		c.openScopeEnds = c.openScopeEnds[:len(c.openScopeEnds)-1]
	}
	c.scopeEnds[v] = c.openScopeEnds[len(c.openScopeEnds)-1]
	if in.Op == If || in.Op == Else || in.Op == Loop {
		c.openScopeEnds = append(c.openScopeEnds, in.Link())
	}
	if c.previousOp = in.Op; in.Op == EndIf || in.Op == Loop || in.Op == EndLoop {
		c.joinMarker = v
	} else if in.Op != Phi {
		c.joinMarker = None
	}
	return c.checkTypes(v)
}

func (c *verifier) isVisible(arg, at Value) bool {
	return arg >= None && arg < c.End() && (c.Instrs[arg].Op == Undef || arg < at && at <= c.scopeEnds[arg])
}

func (c *verifier) checkOperands(v Value) error {
	in := c.At(v)
	if in.Op == Phi {
		expected := 2
		switch join := c.At(c.joinMarker); join.Op {
		case Nop:
			return errors.New("phi does not follow an endif, loop or endloop")
		case Loop:
			expected = c.At(join.Link()).Edge() + 1
		case EndLoop:
			expected = c.breakCounts[join.Link()]
		}
		if len(c.Args(v)) != expected {
			return fmt.Errorf("has %d operands for %d edges", len(c.Args(v)), expected)
		}
		return nil
	}
	for i, arg := range c.Args(v) {
		if arg != None && (!c.isVisible(arg, v) || c.TypeOf(arg) == Void) {
			return fmt.Errorf("operand %d (%d) is not visible", i, arg)
		}
	}
	switch in.Op {
	case Else:
		return c.checkEdge(v, in.Link(), 0)
	case EndIf:
		return c.checkEdge(v, v, 1)
	case Loop:
		return c.checkEdge(v, v, 0)
	case Continue, EndLoop:
		return c.checkEdge(v, in.Link(), in.Edge())
	case Break:
		c.breakCounts[in.Link()]++
		return c.checkEdge(v, c.RegionEnd(in.Link()), in.Edge())
	}
	return nil
}

func (c *verifier) checkEdge(at, join Value, edge int) error {
	for phi, end := c.Phis(join); phi < end; phi++ {
		if args := c.Args(phi); edge < len(args) && !c.isVisible(args[edge], at) && c.At(args[edge]).Op != Const {
			return fmt.Errorf("operand %d of phi %d is not visible", edge, phi)
		}
	}
	return nil
}

func (c *verifier) checkTypes(v Value) error {
	in := c.At(v)
	for i, arg := range c.Args(v) {
		expected := requiredOperandType(in, i)
		if expected == Void {
			continue
		}
		if got := c.At(arg); got.Type != expected || got.Count != 0 && in.Op != Extract {
			return fmt.Errorf("operand %d is %s.%s, expected a scalar %s", i, got.Op, got.Type, expected)
		}
	}
	if in.Op == Extract && in.Imm >= uint64(c.At(in.Args[0]).Count) {
		return fmt.Errorf("component index %d is out of range for a tuple of %d", in.Imm, c.At(in.Args[0]).Count)
	}
	if in.Type == Handle && in.Op != Descriptor {
		return errors.New("result type is handle, which only a descriptor may have")
	}
	return nil
}

// requiredOperandType returns the scalar type that operand i must have, or Void if it is unconstrained.
func requiredOperandType(in *Instr, i int) Type {
	switch in.Op {
	case If, Kill, Demote, Ballot, Any, All:
		return Bool
	case Select:
		if i == 0 {
			return Bool
		}
	case Shl, UShr, SShr, FLdexp, ReadLane, Shuffle:
		if i == 1 {
			return B32
		}
	case Descriptor:
		return B32
	case BufferSize, BufferAddress:
		return Handle
	case Load, Store, Atomic:
		switch space := in.Access().Space; {
		case i == 0 && space == Global:
			return B64
		case i == 0:
			return B32
		case i == 1 && space == Buffer:
			return Handle
		}
		return Void
	case Output, CountBelow:
		return Void
	}
	switch {
	case in.Op.IsImage() && i == 0:
		return Handle
	case in.Op.IsImage():
		return Void
	case in.Op.Has(Converts):
		return in.From()
	}
	return in.Type
}
