package spirv

import (
	"fmt"

	"github.com/shaderbench/shaderbench/compiler/ir"
	"github.com/shaderbench/shaderbench/compiler/spirv/spv"
)

// typeClass is a set of kinds of type. A vector has the class of its components. Signedness is not checked.
type typeClass uint8

const (
	boolClass typeClass = 1 << iota
	intClass
	floatClass
	matrixClass
	pointerClass
	imageClass
	sampledImageClass
	otherClass // a struct, an array, a sampler or void
)

// maxComponentCount is the size of the largest vector that a typeShape can describe.
const maxComponentCount = 1<<16 - 1

// typeShape summarizes a type. Except in otherClass, equal shapes have the same scalars.
type typeShape struct {
	class       typeClass
	scalarType  ir.Type
	scalarCount uint16
}

func computeShape(t *dataType) typeShape {
	class := otherClass
	switch t.kind {
	case typeScalar, typeVector:
		if class = intClass; t.scalarType == ir.Bool {
			class = boolClass
		} else if t.numericKind == ir.FloatNumber {
			class = floatClass
		}
	case typeMatrix:
		class = matrixClass
	case typePointer:
		class = pointerClass
	case typeImage:
		class = imageClass
	case typeSampledImage:
		class = sampledImageClass
	}
	return typeShape{class, t.scalarType, uint16(min(t.countScalars(), maxComponentCount))}
}

// formatType describes a type for an error message.
func formatType(t *dataType) string {
	scalar := fmt.Sprintf("int%d", t.scalarType.Bits())
	if t.scalarType == ir.Bool {
		scalar = "bool"
	} else if t.numericKind == ir.FloatNumber {
		scalar = fmt.Sprintf("float%d", t.scalarType.Bits())
	}
	switch t.kind {
	case typeScalar:
		return scalar
	case typeVector:
		return fmt.Sprintf("vec%d<%s>", t.elementCount, scalar)
	case typeMatrix:
		return fmt.Sprintf("mat%dx%d<%s>", t.elementCount, t.stride[scalarLayout], scalar)
	case typeArray:
		return fmt.Sprintf("array<%d elements>", t.elementCount)
	case typeStruct:
		return fmt.Sprintf("struct<%d members>", t.elementCount)
	case typePointer:
		return fmt.Sprintf("pointer<storage class %d>", t.storageClass)
	}
	return [...]string{typeVoid: "void", typeImage: "image", typeSampler: "sampler", typeSampledImage: "sampled image", typeBufferDescriptor: "buffer"}[t.kind]
}

// typeRelation ties an operand's type to that of the result or of the first operand.
type typeRelation uint8

const (
	noRelation typeRelation = iota
	equalsResultShape
	equalsFirstOperandShape
	equalsResultCount
	equalsResultWidth
)

// typeConstraint is a requirement on a type. A zero scalar or scalarCount in its shape allows any.
type typeConstraint struct {
	description string
	shape       typeShape
	relation    typeRelation
}

func (c *typeConstraint) allowsShape(s typeShape) bool {
	return s.class&c.shape.class != 0 && (c.shape.scalarCount == 0 || c.shape.scalarCount == s.scalarCount) &&
		(c.shape.scalarType == ir.Void || c.shape.scalarType == s.scalarType)
}

// signature constrains the result type and the operands after the result id. A nil constraint is
// for a literal, or for an id that the translation checks.
type signature struct {
	resultConstraint   *typeConstraint
	operandConstraints []*typeConstraint
	// isVariadic allows further operands.
	isVariadic bool
}

// checkOperand requires a value's type to meet a constraint that has no relation.
func (m *module) checkOperand(id uint32, constraint *typeConstraint) {
	if !constraint.allowsShape(m.getID(id).shape) {
		m.failOperandType(id, constraint.description)
	}
}

func (m *module) failOperandType(id uint32, expected string) {
	failMalformed("id %d has type %s, expected %s", id, formatType(m.getTypeOf(id)), expected)
}

// checkType requires a type to meet a constraint that has no relation.
func (m *module) checkType(typeID uint32, constraint *typeConstraint) {
	if t := m.getType(typeID); !constraint.allowsShape(t.shape) {
		failMalformed("type %d is %s, expected %s", typeID, formatType(t), constraint.description)
	}
}

// checkInstruction checks the operand count and types of an instruction that has a result.
func (m *module) checkInstruction(op spv.Op, in spv.Operands) {
	var s *signature
	firstOperand := 2
	switch {
	case op == spv.OpExtInst:
		s, firstOperand = m.getExtendedSignature(in.GetWord(2), in.GetWord(3)), 4
	case int(op) < len(signatures) && signatures[op] != nil:
		s = signatures[op]
	default:
		m.failUnimplemented("opcode", uint32(op))
	}
	operands, resultType := in.SliceFrom(firstOperand), m.getType(in.GetWord(0))
	if len(operands) < len(s.operandConstraints) || len(operands) > len(s.operandConstraints) && !s.isVariadic {
		failMalformed("operand count is %d, expected %d", len(operands), len(s.operandConstraints))
	}
	result := resultType.shape
	if s.resultConstraint != nil && !s.resultConstraint.allowsShape(result) {
		failMalformed("result type %d is %s, expected %s", in.GetWord(0), formatType(resultType), s.resultConstraint.description)
	}
	for i, constraint := range s.operandConstraints {
		if constraint == nil {
			continue
		}
		var isValid bool
		switch shape := m.getID(operands[i]).shape; constraint.relation {
		case equalsResultShape:
			isValid = shape == result
		case equalsFirstOperandShape:
			isValid = shape == m.getID(operands[0]).shape
		case equalsResultCount:
			isValid = shape.scalarCount == result.scalarCount && constraint.allowsShape(shape)
		case equalsResultWidth:
			isValid = shape.scalarType == result.scalarType && constraint.allowsShape(shape)
		default:
			isValid = constraint.allowsShape(shape)
		}
		if !isValid {
			m.failOperandType(operands[i], fmt.Sprintf("%s (the result type is %s)", constraint.description, formatType(resultType)))
		}
	}
}

func (m *module) getExtendedSignature(setID, number uint32) *signature {
	set := m.getID(setID)
	if set.kind < idGLSLSet {
		failMalformed("id %d is not an OpExtInstImport", setID)
	}
	if table := extendedSignatures[set.kind]; int(number) < len(table) && table[number] != nil {
		return table[number]
	}
	name := m.getOperands(set.index).SliceFrom(1).DecodeString()
	if set.kind == idUnknownSet {
		failUnsupported("the instruction set %s", name)
	}
	failMalformed("%s has no instruction %d", name, number)
	return nil
}
