package mir

// insertSpillCode applies the spiller's decisions to the code. Slots are values of a separate file, so that
// coloring reuses and coalesces them.
func (s *spiller) insertSpillCode(insertions *insertionQueue) {
	f := s.function
	for i := range s.reloads {
		r := &s.reloads[i]
		r.reloadedValue = f.NewValue(Class{})
		f.Values[r.reloadedValue] = f.Values[r.value]
		if s.values[r.value].isRematerializable {
			s.rematerialize(r, insertions)
		} else {
			s.allocateSlot(r.value)
		}
	}
	for b := range BlockID(len(f.Blocks)) {
		phis := f.getBlockPhis(b)
		for i := range phis {
			s.rewritePhiUses(&phis[i])
		}
	}
	for b := range BlockID(len(f.Blocks)) {
		s.rewriteBlock(b, insertions)
	}
	for _, r := range s.reloads {
		if !s.values[r.value].isRematerializable {
			insertions.add(f, r.block, r.insertIndex, OpReload, 1, NewVirtualOperand(r.reloadedValue), NewVirtualOperand(s.allocateSlot(r.value)))
		}
	}
	insertions.apply(f)
}

// allocateSlot returns the slot value of v, creating it on first use.
func (s *spiller) allocateSlot(v Value) Value {
	state := &s.values[v]
	if state.slot == 0 {
		class := s.function.Values[v].Class
		class.File += MaxFileCount
		state.slot, state.needsStore = s.function.NewValue(class), !state.isMemoryPhi
		s.function.Values[state.slot].originalValue = s.function.Values[v].originalValue
	}
	return state.slot
}

func (s *spiller) rewritePhiUses(phi *Instr) {
	inMemory := s.values[s.function.getResultValue(phi)].isMemoryPhi
	for i := phi.FirstOperandIndex + 1; i <= phi.FirstOperandIndex+int32(phi.UseCount); i++ {
		switch o := &s.function.Operands[i]; {
		case !s.isInFile(*o):
		case inMemory || s.operandVersions[i] == notInRegister:
			o.Value = s.allocateSlot(o.Value)
		case s.operandVersions[i] != originalDef:
			o.Value = s.reloads[s.operandVersions[i]-1].reloadedValue
		}
	}
}

// rewriteBlock renames uses to their reloads and stores what is defined or updated.
func (s *spiller) rewriteBlock(b BlockID, insertions *insertionQueue) {
	f, block := s.function, s.function.Blocks[b]
	earliest := f.findSpillPoints(b)
	for at := block.StartIndex; at < block.EndIndex; at++ {
		in := &f.Instrs[at]
		operands := int32(in.DefCount + in.UseCount)
		if in.Op == OpPhi {
			operands = 1
		}
		for i := in.FirstOperandIndex; i < in.FirstOperandIndex+operands; i++ {
			o := f.Operands[i]
			if !s.isInFile(o) {
				continue
			}
			if s.operandVersions[i] != originalDef {
				f.Operands[i].Value = s.reloads[s.operandVersions[i]-1].reloadedValue
			}
			state, isDef := &s.values[o.Value], i < in.FirstOperandIndex+int32(in.DefCount)
			after := max(at+1, earliest[f.Values[o.Value].getCFGIndex()])
			switch {
			case isDef && state.isMemoryPhi:
				f.Operands[i].Value = s.allocateSlot(o.Value)
			case !state.needsStore:
			case isDef && in.Op == OpUndef:
				insertions.add(f, b, after, OpUndef, 1, NewVirtualOperand(state.slot))
			case isDef:
				insertions.add(f, b, after, OpSpill, 1, NewVirtualOperand(state.slot), NewVirtualOperand(o.Value))
			case o.Flags&ReadWrite != 0:
				insertions.add(f, b, after, OpSpill, 0, NewVirtualOperand(state.slot).WithFlags(ReadWrite), NewVirtualOperand(f.Operands[i].Value))
			}
		}
	}
}
