package spirv

import (
	"github.com/shaderbench/shaderbench/compiler/ir"
	"github.com/shaderbench/shaderbench/compiler/spirv/spv"
)

func (tr *translator) evaluateConstant(op spv.Op, in spv.Operands) {
	tr.allocateBindings()
	typeID, id := in.GetWord(0), in.GetWord(1)
	var values []ir.Value
	switch op {
	case spv.OpConstantTrue, spv.OpSpecConstantTrue:
		values = tr.wrapScalar(tr.EmitBool(tr.specializeConstant(id, 1) != 0))
	case spv.OpConstantFalse, spv.OpSpecConstantFalse:
		values = tr.wrapScalar(tr.EmitBool(tr.specializeConstant(id, 0) != 0))
	case spv.OpConstant, spv.OpSpecConstant:
		bits := uint64(in.GetWord(2)) | uint64(in.GetWordOrZero(3))<<32
		values = tr.wrapScalar(tr.EmitConst(tr.getScalarType(typeID), tr.specializeConstant(id, bits)))
	case spv.OpConstantSizeOfEXT:
		const maxDescriptorBytes = 32
		values = tr.wrapScalar(tr.EmitConst(tr.getScalarType(typeID), maxDescriptorBytes))
	case spv.OpConstantComposite, spv.OpSpecConstantComposite:
		values = tr.translateComposite(spv.OpCompositeConstruct, in)
	case spv.OpConstantCompositeReplicateEXT, spv.OpSpecConstantCompositeReplicateEXT:
		values = tr.translateComposite(spv.OpCompositeConstructReplicateEXT, in)
	case spv.OpSpecConstantOp:
		if !isConstantFoldable(in.GetWord(2)) {
			tr.failUnimplemented("OpSpecConstantOp with opcode", in.GetWord(2))
		}
		values = tr.translateValue(spv.Op(in.GetWord(2)), append([]uint32{typeID, id}, in.SliceFrom(3)...))
	}
	tr.defineValue(id, typeID, values)
	tr.checkBudget(0)
}

// isConstantFoldable reports whether an opcode is a composite, conversion or arithmetic instruction.
func isConstantFoldable(op uint32) bool {
	return op >= uint32(spv.OpVectorExtractDynamic) && op <= uint32(spv.OpTranspose) || op >= uint32(spv.OpConvertFToU) && op <= uint32(spv.OpBitCount)
}

func (tr *translator) specializeConstant(id uint32, bits uint64) uint64 {
	if key, ok := tr.findDecoration(id, spv.DecorationSpecID); ok {
		if specialized, ok := tr.options.SpecializationConstants[key]; ok {
			return specialized
		}
	}
	return bits
}

// getLiteral returns the value of a constant scalar.
func (tr *translator) getLiteral(id uint32) uint32 {
	tr.allocateBindings()
	bits, ok := tr.Constant(tr.getScalar(id))
	if !ok {
		failMalformed("id %d is not a constant", id)
	}
	return saturateUint32(bits)
}
