package spirv

import (
	"errors"

	"github.com/shaderbench/shaderbench/compiler/ir"
	"github.com/shaderbench/shaderbench/compiler/spirv/spv"
)

// EntryPoint names one shader of a module.
type EntryPoint struct {
	Name  string
	Stage ir.Stage
}

// ListEntryPoints lists a module's shaders, including those of unsupported stages.
func ListEntryPoints(module []byte) (entries []EntryPoint, err error) {
	err = visitDeclarations(module, func(op spv.Op, in spv.Operands) {
		if op == spv.OpEntryPoint {
			entries = append(entries, EntryPoint{in.SliceFrom(2).DecodeString(), getStage(in.GetWord(0))})
		}
	})
	switch {
	case err != nil:
		return nil, err
	case len(entries) == 0:
		return nil, errors.New("the module has no entry point")
	}
	return entries, nil
}

// SpecConstantType is the type of a specialization constant.
type SpecConstantType struct {
	Type        ir.Type
	NumericKind ir.Number
}

// ListSpecConstantTypes lists a module's specialization constants by SpecId.
func ListSpecConstantTypes(module []byte) (constants map[uint32]SpecConstantType, err error) {
	types, specIDs := map[uint32]SpecConstantType{}, map[uint32]uint32{}
	constants = map[uint32]SpecConstantType{}
	return constants, visitDeclarations(module, func(op spv.Op, in spv.Operands) {
		switch op {
		case spv.OpDecorate:
			if decorationKind(in.GetWord(1)) == spv.DecorationSpecID {
				specIDs[in.GetWord(0)] = in.GetWord(2)
			}
		case spv.OpTypeBool:
			types[in.GetWord(0)] = SpecConstantType{ir.Bool, ir.UnsignedNumber}
		case spv.OpTypeFloat:
			types[in.GetWord(0)] = SpecConstantType{getScalarTypeOfWidth(in.GetWord(1)), ir.FloatNumber}
		case spv.OpTypeInt:
			types[in.GetWord(0)] = SpecConstantType{getScalarTypeOfWidth(in.GetWord(1)), ir.UnsignedNumber - ir.Number(min(in.GetWord(2), 1))}
		case spv.OpSpecConstant, spv.OpSpecConstantTrue, spv.OpSpecConstantFalse:
			if id, ok := specIDs[in.GetWord(1)]; ok && types[in.GetWord(0)].Type != ir.Void {
				constants[id] = types[in.GetWord(0)]
			}
		}
	})
}

// visitDeclarations visits the instructions before a module's first function, without parsing the module.
func visitDeclarations(data []byte, visit func(op spv.Op, in spv.Operands)) (err error) {
	var c moduleCursor
	if err := c.decodeWords(data); err != nil {
		return err
	}
	defer c.recoverParseError(&err)
	for offset, instruction := range c.words.IterateDeclarations() {
		c.wordOffset = offset
		visit(instruction.Op, instruction.Operands)
	}
	return nil
}
