package mir

// A value that is cheap to rematerialize needs no spill slot. One without operands, such as a constant, is always
// rematerialized. One with operands extends their live ranges, which is profitable when several values share them:
// addresses hoisted out of a loop, or loads through one descriptor.

// minRematDependentCount is the number of rematerialized values that justifies keeping their common operand live.
const minRematDependentCount = 3

// findRematerializableValues marks the values to rematerialize, and reports whether there are any.
func (s *spiller) findRematerializableValues() (found bool) {
	f := s.function
	for i := range f.Instrs {
		for _, o := range f.Defs(&f.Instrs[i]) {
			if o.IsValue() {
				s.values[o.Value].defIndex = int32(i)
			}
			if in, ok := s.findRematInstr(o); ok {
				s.values[o.Value].isRematerializable = true
				for _, use := range f.Uses(&in) {
					if use.IsValue() {
						s.values[use.Value].rematDependentCount++
					}
				}
			}
		}
	}
	for b := range BlockID(len(f.Blocks)) {
		s.cfg.forEachPhiUse(f, b, func(_ *Instr, operand int32) {
			if o := f.Operands[operand]; o.IsValue() {
				s.values[o.Value].isRematerializable = false // an edge can only reload
			}
		})
	}
	for v := range s.values {
		if state := &s.values[v]; state.isRematerializable {
			in, _ := s.findRematInstr(NewVirtualOperand(Value(v)))
			for _, o := range f.Uses(&in) {
				if o.IsValue() && (!s.isRematOnly || s.values[o.Value].rematDependentCount < minRematDependentCount && !s.values[o.Value].isRematerializable) {
					state.isRematerializable = false
				}
			}
			found = found || state.isRematerializable
		}
	}
	return found
}

// findRematInstr returns an instruction that rematerializes def.
func (s *spiller) findRematInstr(def Operand) (in Instr, ok bool) {
	f := s.function
	if !s.isInFile(def) || s.liveness.values[def.Value].isMutable {
		return in, false
	}
	if in = f.Instrs[s.values[def.Value].defIndex]; in.Op == OpSplit {
		return s.narrowRematInstr(def.Value, &in)
	}
	copies := in.Op == OpUndef || in.Op == OpCopy && in.UseCount == 1
	if !copies && in.Flags&(Remat|SideEffect|pinnedFlags) != Remat || in.DefCount != 1 || in.WrittenStates != 0 || in.ReadStates&^f.Target.ExecMaskState != 0 {
		return in, false
	}
	for _, o := range f.Uses(&in) {
		if o.Flags&(Tied|ReadWrite) != 0 || o.IsValue() && (s.liveness.values[o.Value].isMutable || f.Values[o.Value].Flags&NoSpill != 0 ||
			f.Values[o.Value].File != s.file || f.Values[o.Value].getCFGIndex() < f.Values[def.Value].getCFGIndex()) {
			return in, false
		}
	}
	return in, true
}

// narrowRematInstr is findRematInstr for v, which is one result of split.
func (s *spiller) narrowRematInstr(v Value, split *Instr) (in Instr, ok bool) {
	f := s.function
	tuple := f.Uses(split)[0]
	if in, ok = s.findRematInstr(tuple); !ok || f.Target.NarrowResult == nil || in.Op < FirstTargetOp {
		return in, false
	}
	offset := int(tuple.Offset)
	for _, o := range f.Defs(split) {
		if o.IsValue() && o.Value == v {
			break
		}
		offset += int(o.Size)
	}
	s.narrowedInstr = in // a field, so that passing it to the hook allocates nothing
	ok = f.Target.NarrowResult(&s.narrowedInstr, offset, int(f.Values[v].Size))
	return s.narrowedInstr, ok
}

// rematerialize inserts the defining instruction instead of reload r.
func (s *spiller) rematerialize(r *reloadRecord, insertions *insertionQueue) {
	f := s.function
	rematInstr, _ := s.findRematInstr(NewVirtualOperand(r.value))
	in := insertions.add(f, r.block, r.insertIndex, rematInstr.Op, 1, f.Operands[rematInstr.FirstOperandIndex:][:1+rematInstr.UseCount]...)
	def := &f.Operands[in.FirstOperandIndex]
	def.Value, def.Size = r.reloadedValue, f.Values[r.reloadedValue].Size
	rematInstr.FirstOperandIndex = in.FirstOperandIndex
	*in = rematInstr
}
