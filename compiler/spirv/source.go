package spirv

import (
	"github.com/shaderbench/shaderbench/compiler/ir"
	"github.com/shaderbench/shaderbench/compiler/spirv/spv"
)

func (tr *translator) getName(id uint32) string {
	if offset := tr.getID(id).nameOffset; offset != 0 && tr.options.EmitReflection {
		return tr.getOperands(offset).SliceFrom(1).DecodeString()
	}
	return ""
}

// declareSources adds the source files that the module declares to the Interface.
func (tr *translator) declareSources() {
	for _, offset := range tr.sourceOffsets {
		switch op, in, _ := tr.decodeInstruction(int(offset)); {
		case op == spv.OpExtInst:
			tr.translateDebugInstruction(in)
		case op == spv.OpSourceContinued:
			tr.addSourceText(in)
		case len(in) > 2:
			tr.currentSourceNumber = int(tr.getSourceIndex(in.GetWord(2))) + 1
			tr.addSourceText(in.SliceFrom(3))
		}
	}
}

// getSourceIndex returns the index in Interface.Sources for an OpString or a DebugSource.
func (tr *translator) getSourceIndex(id uint32) uint32 {
	isString := tr.getID(id).kind == idString
	e := &tr.bindings[id]
	if e.sourceNumber == 0 {
		var source ir.Source
		if tr.options.EmitReflection && isString {
			source.Name = tr.getString(id).DecodeString()
		}
		tr.Interface.Sources = append(tr.Interface.Sources, source)
		e.sourceNumber = int32(len(tr.Interface.Sources))
	}
	return uint32(e.sourceNumber - 1)
}

func (tr *translator) addSourceText(words spv.Operands) {
	if tr.options.EmitReflection && tr.currentSourceNumber > 0 {
		source := &tr.Interface.Sources[tr.currentSourceNumber-1]
		tr.chargeBudget(len(source.Text)/256 + len(words)/8)
		source.Text += words.DecodeString()
	}
}

// translateDebugInstruction tracks the source location in an OpExtInst, and reports whether it is non-semantic.
func (tr *translator) translateDebugInstruction(in spv.Operands) bool {
	if set := tr.getID(in.GetWord(2)).kind; set != idDebugInfoSet {
		return set == idIgnoredSet
	}
	switch operands := in.SliceFrom(4); in.GetWord(3) {
	case spv.DebugSource:
		tr.currentSourceNumber = int(tr.getSourceIndex(operands.GetWord(0))) + 1
		tr.getID(in.GetWord(1))
		tr.bindings[in.GetWord(1)].sourceNumber = int32(tr.currentSourceNumber)
		if len(operands) > 1 && tr.Interface.Sources[tr.currentSourceNumber-1].Text == "" {
			tr.addSourceText(tr.getString(operands.GetWord(1)))
		}
	case spv.DebugSourceContinued:
		tr.addSourceText(tr.getString(operands.GetWord(0)))
	case spv.DebugLine:
		tr.Line = ir.MakeLine(tr.getSourceIndex(operands.GetWord(0)), tr.getLiteral(operands.GetWord(1)))
	case spv.DebugNoLine:
		tr.Line = 0
	}
	return true
}
