package gen12

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	isa "github.com/shaderbench/shaderbench/compiler/isa/gen12"
)

// formatCode lists the instructions with their indices. A branch target Ln is the instruction at
// index n, once the resolve-branches pass has run.
func (b *Backend) formatCode() string {
	var out strings.Builder
	for i := range b.code {
		s := &b.code[i]
		for sync := range s.forEachSync {
			fmt.Fprintf(&out, "%4s  %s\n", "", sync.FormatAtOffset(0))
		}
		fmt.Fprintf(&out, "%4d  %s\n", i, s.formatText())
	}
	return out.String()
}

func (s *machineInstr) formatText() string {
	switch s.label {
	case loopHeader:
		return "loop_header:"
	case haltTarget:
		return "halt_target:"
	}
	return s.FormatAtOffset(0)
}

// verifyCode checks the structure of the instruction list: its control flow, encodings, register bounds and end.
func (b *Backend) verifyCode() error {
	var checker nestingChecker
	var bytes []byte
	for i := range b.code {
		s := &b.code[i]
		err := checker.checkInstruction(s)
		switch {
		case err != nil:
		case s.EOT != (i == len(b.code)-1):
			err = errors.New("the last instruction, and no other, must have EOT")
		case min(s.JIP, s.UIP) < 0 || int(max(s.JIP, s.UIP)) >= len(b.code):
			err = fmt.Errorf("JIP %d or UIP %d is outside the %d instructions", s.JIP, s.UIP, len(b.code))
		case s.label == 0:
			bytes = isa.Encode(bytes[:0], &s.Inst, true)
			err = verifyEncoding(s, bytes)
		}
		if err != nil {
			return fmt.Errorf("instruction %d: %s: %w", i, strings.Join(strings.Fields(s.formatText()), " "), err)
		}
	}
	return nil
}

func verifyEncoding(s *machineInstr, bytes []byte) error {
	if _, err := isa.Decode(bytes); err != nil {
		return err
	}
	registerCounts := [...]int{s.Desc.ResponseLength(), s.Desc.MessageLength(), int(s.source1RegisterCount), 0}
	for i, o := range [...]*isa.Operand{&s.Dst, &s.Src[0], &s.Src[1], &s.Src[2]} {
		if o.File != isa.GRF {
			continue
		}
		size := registerCounts[i] * isa.RegisterBytes
		if s.Op.Format() != isa.FormatSend {
			size = o.ComputeExtent(int(s.ExecSize))
		}
		if o.Offset()+size > isa.RegisterCount*isa.RegisterBytes {
			return fmt.Errorf("an operand of %d bytes at r%d exceeds the %d registers", size, o.Num, isa.RegisterCount)
		}
	}
	return nil
}

// nestingChecker checks that structured control flow nests properly.
type nestingChecker struct {
	// controlStack has If, Else or While for each enclosing first arm, second arm or loop.
	controlStack    []isa.Op
	needsHaltTarget bool
}

func (c *nestingChecker) checkInstruction(s *machineInstr) error {
	last := len(c.controlStack) - 1
	isInnermost := func(op isa.Op) bool { return last >= 0 && c.controlStack[last] == op }
	switch {
	case s.label == loopHeader:
		c.controlStack = append(c.controlStack, isa.While)
	case s.Op == isa.If:
		c.controlStack = append(c.controlStack, isa.If)
	case s.Op == isa.Else && isInnermost(isa.If):
		c.controlStack[last] = isa.Else
	case s.Op == isa.EndIf && (isInnermost(isa.If) || isInnermost(isa.Else)), s.Op == isa.While && isInnermost(isa.While):
		c.controlStack = c.controlStack[:last]
	case s.Op == isa.Else || s.Op == isa.EndIf || s.Op == isa.While:
		return errors.New("it does not match the innermost if or loop")
	case (s.Op == isa.Break || s.Op == isa.Cont) && !slices.Contains(c.controlStack, isa.While):
		return errors.New("it is outside any loop")
	case s.Op == isa.Halt || s.label == haltTarget:
		c.needsHaltTarget = s.Op == isa.Halt
	case s.EOT && last >= 0:
		return fmt.Errorf("the thread ends at nesting depth %d", len(c.controlStack))
	case s.EOT && c.needsHaltTarget:
		return errors.New("the thread ends before the target of a halt")
	}
	return nil
}
