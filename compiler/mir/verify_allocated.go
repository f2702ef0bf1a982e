package mir

import (
	"errors"
	"fmt"
)

// verifyInput checks the SSA form, and records the function for the allocation checker.
func (a *Allocator) verifyInput() error {
	if err := a.verifySSA(); err != nil {
		return err
	}
	a.checker.enable(a.function)
	return nil
}

// verifyOutput checks the structure of the lowered code, and then that it is equivalent to the input.
func (a *Allocator) verifyOutput() error {
	if err := a.verifyLowered(); err != nil || !a.checker.isEnabled {
		return err
	}
	return a.checker.check(a.function, &a.cfg, &a.registerUsage)
}

// verifyAssigned checks the SSA form, and that every definition has a register or slot within the reported usage.
func (a *Allocator) verifyAssigned() error {
	if err := a.verifySSA(); err != nil {
		return err
	}
	return verifyInstrs(a.function, a.formatAssignedOperand, func(in *Instr) error {
		for _, o := range a.function.Defs(in) {
			if !o.IsValue() {
				continue
			}
			if o.Reg = a.colorer.regs[o.Value]; o.Reg == NoReg {
				return fmt.Errorf("%%%d has no register", o.Value)
			}
			if err := a.verifyBounds(o); err != nil {
				return err
			}
		}
		return nil
	})
}

// verifyLowered checks the allocator's output: its opcodes, register and slot bounds, and operand constraints.
func (a *Allocator) verifyLowered() error {
	return verifyInstrs(a.function, a.function.formatPhysicalOperand, func(in *Instr) error {
		if in.Op < OpMove {
			return errors.New("the pseudo-instruction was not lowered")
		}
		for _, o := range a.function.Operands[in.FirstOperandIndex:][:in.DefCount+in.UseCount] {
			if !o.IsValue() {
				continue
			}
			if err := a.verifyBounds(o); err != nil {
				return err
			}
			class := a.function.Values[o.Value].Class
			if in.Op == OpSpill || in.Op == OpReload {
				if end, slotCount := int(in.Imm[0])+int(o.Size), a.registerUsage[class.File].SlotCount; end > slotCount {
					return fmt.Errorf("the slot ends at unit %d, beyond the spill area of %d units", end, slotCount)
				}
			}
			if base, align := int(o.Reg)-int(o.Offset), a.function.computeAlignment(class); in.Op >= FirstTargetOp && base%align != 0 {
				return fmt.Errorf("register %d of %%%d is not a multiple of its alignment %d", base, o.Value, align)
			}
		}
		return verifyConstraints(a.function, in)
	})
}

func verifyInstrs(f *Func, formatOperand func(Operand) string, verifyInstr func(*Instr) error) error {
	for b := range BlockID(len(f.Blocks)) {
		code := f.BlockInstrs(b)
		for i := range code {
			if err := verifyInstr(&code[i]); err != nil {
				return fmt.Errorf("block %d: %s: %w", b, f.formatInstr(&code[i], formatOperand), err)
			}
		}
	}
	return nil
}

// verifyBounds checks that an operand lies in the used units of its file or spill area, or in the hint-only units.
func (a *Allocator) verifyBounds(o Operand) error {
	id := a.function.Values[o.Value].File
	file, limit := &a.function.Target.Files[id%MaxFileCount], a.registerUsage[id%MaxFileCount].SlotCount
	if id < MaxFileCount {
		if limit = min(a.registerUsage[id].UnitCount, file.UnitCount); int(o.Reg) >= file.UnitCount-file.HintOnlyUnitCount {
			limit = file.UnitCount
		}
	}
	if end := int(o.Reg) + int(o.Size); end > limit {
		return fmt.Errorf("%%%d ends at unit %d of file %s, beyond the limit of %d", o.Value, end, file.Name, limit)
	}
	return nil
}

// verifyConstraints checks the operand flags that tie a use to a definition or forbid their overlap.
func verifyConstraints(f *Func, in *Instr) error {
	for i, def := range f.Defs(in) {
		if !def.IsValue() {
			continue
		}
		for _, use := range f.Uses(in) {
			if use.Flags&Tied != 0 {
				if i == 0 && (!use.IsValue() || use.Reg != def.Reg) {
					return fmt.Errorf("the tied use is not in register %d of its definition", def.Reg)
				}
			} else if (def.Flags&EarlyClobber != 0 || use.Flags&LateKill != 0) && isOverlapping(f, def, use) {
				return fmt.Errorf("the definition of %%%d must not overlap the use of %%%d", def.Value, use.Value)
			}
		}
	}
	return nil
}

func isOverlapping(f *Func, def, use Operand) bool {
	return use.IsValue() && f.Values[def.Value].File == f.Values[use.Value].File &&
		def.Reg < use.Reg+Reg(use.Size) && use.Reg < def.Reg+Reg(def.Size)
}
