package rdna2

// avoidHazards handles the only gfx1030 hazard that the generated code can trigger.
//
// Trigger: an image instruction of four or more words directly after a scalar write of EXEC.
// Workaround: any instruction between them.
func (a *assembler) avoidHazards() {
	for i := range a.code {
		in := &a.code[i]
		if in.NSAWordCount < 2 || in.waitcnt.countInstructions() > 0 {
			continue
		}
		last := &a.code[a.findPreviousInst(i)]
		in.needsNop = last.Format.IsSALU() && writesExec(&last.Inst)
	}
}
