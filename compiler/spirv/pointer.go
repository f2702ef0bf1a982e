package spirv

import (
	"math/bits"

	"github.com/shaderbench/shaderbench/compiler/ir"
	"github.com/shaderbench/shaderbench/compiler/spirv/spv"
)

// pointer is an address, split into compile-time and run-time parts.
type pointer struct {
	// dynamicVariableID is the id of the variable, if that is known only at run time.
	dynamicVariableID ir.Value
	// descriptorIndex indexes an array of descriptors.
	descriptorIndex ir.Value
	// dynamicOffset is added to offset: bytes in memory, the address in Global space, and in registers
	// a multiplier of registerStride that is below registerIndexCount.
	dynamicOffset                      ir.Value
	offset                             uint32
	registerStride, registerIndexCount uint32
	pointeeTypeID                      uint32
	variableIndex                      int32
	matrixStride                       uint32
	// strideBits is the bitwise or of the array strides that dynamicOffset is made of.
	strideBits uint32
	// componentStride is set for a column of a row-major matrix.
	componentStride uint32
	location        storageLocation
	layout          layoutKind
	// alignment divides dynamicOffset.
	alignment uint8
	// descriptorArrayDepth counts the outer array levels that index descriptors.
	descriptorArrayDepth uint16
	isRowMajor           bool
	flags                ir.Flags
}

func (tr *translator) definePointer(id, typeID uint32, p pointer) {
	if t := tr.getType(typeID); t.kind != typePointer || t.isAddress() != (p.location == storageLocation(ir.Global)) {
		failMalformed("id %d has type %s, expected a pointer to the storage class of its operand", id, formatType(t))
	}
	b, isEscaping := tr.bindID(id, boundPointer)
	if b.pointerNumber == 0 {
		tr.pointers = append(tr.pointers, p)
		b.pointerNumber = int32(len(tr.pointers))
	} else {
		tr.pointers[b.pointerNumber-1] = p
	}
	if b.isEscapingPointer = isEscaping; isEscaping {
		for i, field := range p.getDynamicFields() {
			if field != nil && *field != ir.None {
				tr.WriteVar(b.vars+ir.Var(i), *field)
			}
		}
	}
}

// getDynamicFields returns the computed fields, in the order of the scalars of the pointer's type.
func (p *pointer) getDynamicFields() [pointerScalarCount]*ir.Value {
	if p.location == storageLocation(ir.Global) {
		return [...]*ir.Value{&p.dynamicOffset, nil, nil}
	}
	return [...]*ir.Value{&p.dynamicVariableID, &p.descriptorIndex, &p.dynamicOffset}
}

func (tr *translator) getPointer(id uint32) pointer {
	b := tr.getBinding(id)
	if b.kind != boundPointer {
		tr.checkOperand(id, anyPointer)
		return tr.convertValueToPointer(tr.getTypeOf(id), tr.getValue(id))
	}
	p := tr.pointers[b.pointerNumber-1]
	if b.isEscapingPointer {
		for i, field := range p.getDynamicFields() {
			if field != nil && *field != ir.None {
				*field = tr.ReadVar(b.vars + ir.Var(i))
			}
		}
	}
	return p
}

// convertValueToPointer makes a pointer of a value that has passed through memory, a phi or a select.
func (tr *translator) convertValueToPointer(t *dataType, values []ir.Value) pointer {

	p := pointer{pointeeTypeID: t.elementTypeID, layout: explicitLayout, alignment: 1}
	if t.elementTypeID != 0 {
		p.alignment = uint8(min(4, tr.getType(t.elementTypeID).alignment))
	}
	switch t.storageClass {
	case spv.StorageClassPhysicalStorageBuffer:
		p.location, p.dynamicOffset = storageLocation(ir.Global), values[0]
	case spv.StorageClassWorkgroup:
		p.location, p.dynamicOffset, p.layout = storageLocation(ir.Shared), values[2], naturalLayout
		for _, id := range tr.globalVariableIDs {
			if g := tr.getTypeOf(id); g.storageClass == spv.StorageClassWorkgroup && (g.elementTypeID == 0 || tr.hasDecoration(g.elementTypeID, spv.DecorationBlock)) {
				p.layout = explicitLayout
			}
		}
	case spv.StorageClassStorageBuffer, spv.StorageClassUniform:
		p.location, p.dynamicVariableID, p.descriptorIndex, p.dynamicOffset = storageLocation(ir.Buffer), values[0], values[1], values[2]
	case spv.StorageClassUniformConstant:
		p = tr.getDescriptorVariable(values[0])
		p.pointeeTypeID, p.descriptorIndex, p.descriptorArrayDepth = t.elementTypeID, values[1], 0
	default:
		failUnsupported("variable pointers to storage class %d", t.storageClass)
	}
	return p
}

// findSelectedVariable returns the global variable that a constant selector names, if it is stored in a location.
func (tr *translator) findSelectedVariable(selector ir.Value, location storageLocation) (p pointer, ok bool) {
	if id, isConstant := tr.Constant(selector); isConstant && id < uint64(len(tr.bindings)) {
		if b := &tr.bindings[id]; b.kind == boundPointer && b.callID == 0 {
			p = tr.pointers[b.pointerNumber-1]
			return p, p.location == location
		}
	}
	return p, false
}

// getDescriptorVariable returns the variable that the first scalar of an image or sampler names.
func (tr *translator) getDescriptorVariable(selector ir.Value) pointer {
	id, isConstant := tr.Constant(selector)
	if !isConstant {
		failUnsupported("choosing between image variables at run time")
	}
	p, ok := tr.findSelectedVariable(selector, locationDescriptors)
	if !ok {
		failMalformed("an image or sampler operand comes from id %d, which is not an image or sampler variable", id)
	}
	return p
}

func (vb *valueBuilder) getValueOrZero(v ir.Value) ir.Value {
	if v == ir.None {
		return vb.EmitU32(0)
	}
	return v
}

func (vb *valueBuilder) emitOptionalAdd(sum, v ir.Value) ir.Value {
	if sum == ir.None {
		return v
	}
	return vb.EmitBinary(ir.Add, sum, v)
}

func (vb *valueBuilder) emitMulConst(v ir.Value, factor uint32) ir.Value {
	switch {
	case factor == 1:
		return v
	case vb.Simplify != nil && bits.OnesCount32(factor) == 1: // faster than the rewrite rule
		return vb.EmitBinary(ir.Shl, v, vb.EmitU32(uint32(bits.TrailingZeros32(factor))))
	}
	return vb.EmitBinary(ir.Mul, v, vb.EmitConst(vb.TypeOf(v), uint64(factor)))
}

func (tr *translator) convertPointerToValue(p pointer) []ir.Value {
	if p.location == storageLocation(ir.Global) {
		return tr.wrapScalar(tr.emitOptionalAdd(p.dynamicOffset, tr.EmitConst(ir.B64, uint64(p.offset))))
	}
	if p.location == locationHeap {
		failUnsupported("variable pointers into descriptor heaps")
	}
	values := tr.allocateScalars(pointerScalarCount)
	switch {
	case p.dynamicVariableID != ir.None:
		values[0] = p.dynamicVariableID
	case len(tr.variables) == 0: // derived from a null Workgroup pointer
		values[0] = tr.EmitU32(0)
	default:
		values[0] = tr.EmitU32(tr.variables[p.variableIndex].id)
	}
	values[1], values[2] = tr.getValueOrZero(p.descriptorIndex), tr.emitOptionalAdd(p.dynamicOffset, tr.EmitU32(p.offset))
	return values
}

// descendToElement moves a pointer to an array, matrix or vector to its first element, and returns the element stride.
func (tr *translator) descendToElement(p *pointer, t *dataType) uint32 {
	stride := t.stride[p.layout]
	switch {
	case p.layout != explicitLayout:
	case t.kind == typeMatrix && p.isRowMajor:
		stride, p.componentStride = t.scalarType.Bytes(), p.matrixStride
	case t.kind == typeMatrix && p.matrixStride != 0:
		stride = p.matrixStride
	case t.kind == typeVector && p.componentStride != 0:
		stride = p.componentStride
	}
	p.pointeeTypeID = t.elementTypeID
	return stride
}

// descendToConstituent moves a pointer to constituent i of its composite.
func (tr *translator) descendToConstituent(p *pointer, t *dataType, i uint32) {
	if t.kind != typeStruct {
		p.offset += i * tr.descendToElement(p, t)
		return
	}
	m := tr.getMember(t, i)
	p.pointeeTypeID, p.matrixStride, p.isRowMajor = m.typeID, m.matrixStride, m.isRowMajor
	if p.offset += m.offset[p.layout]; p.layout == explicitLayout {
		p.flags |= m.flags
	}
}

func (tr *translator) applyAccessChain(p pointer, indices spv.Operands) pointer {
	for _, id := range indices {
		t, index := tr.getType(p.pointeeTypeID), tr.getInteger(id)
		bits, constant := tr.Constant(index)
		switch {
		case !t.isComposite():
			failMalformed("index %d is applied to %s, which is not a composite", id, formatType(t))
		case t.kind == typeStruct && !constant:
			failMalformed("index %d into a struct is not a constant", id)
		case p.layout == scalarLayout && t.kind == typeArray && t.elementCount == 0:
			failMalformed("index %d is applied to a runtime array outside a buffer", id)
		case p.descriptorArrayDepth > 0:
			if p.descriptorIndex != ir.None {
				p.descriptorIndex = tr.emitMulConst(p.descriptorIndex, t.elementCount)
			}
			p.descriptorIndex, p.pointeeTypeID = tr.emitOptionalAdd(p.descriptorIndex, tr.EmitConversion(ir.SConvert, ir.B32, index)), t.elementTypeID
			p.descriptorArrayDepth--
		case t.kind == typeStruct || constant && bits < uint64(t.elementCount):
			tr.descendToConstituent(&p, t, saturateUint32(bits))
		case p.layout == scalarLayout:
			tr.indexRegisters(&p, tr.EmitConversion(ir.SConvert, ir.B32, tr.emitBoundsCheck(index, t.elementCount)), tr.descendToElement(&p, t), t.elementCount)
		default:
			if p.location != storageLocation(ir.Buffer) && p.location != storageLocation(ir.Global) {
				index = tr.emitBoundsCheck(index, t.elementCount)
			}
			stride := tr.descendToElement(&p, t)
			tr.advancePointer(&p, index, stride)
			p.strideBits |= stride
		}
	}
	return p
}

// advancePointer moves a pointer into memory by a number of strides.
func (tr *translator) advancePointer(p *pointer, index ir.Value, stride uint32) {
	const maxFolded = 1 << 30
	bits, constant := tr.Constant(index)
	signed := tr.TypeOf(index).Signed(bits)
	if constant && p.location != storageLocation(ir.Scratch) && signed >= 0 && signed < maxFolded && uint64(p.offset)+bits*uint64(stride) < maxFolded {
		p.offset += uint32(bits) * stride
		return
	}
	size := ir.B32
	if p.location == storageLocation(ir.Global) {
		size = ir.B64
	}
	p.dynamicOffset = tr.emitOptionalAdd(p.dynamicOffset, tr.emitMulConst(tr.EmitConversion(ir.SConvert, size, index), stride))
	p.alignment = computeAlignment(uint32(p.alignment) | stride)
}

func computeAlignment(bits uint32) uint8 { return uint8(min(16, bits&-bits)) }

func (tr *translator) indexRegisters(p *pointer, index ir.Value, stride, count uint32) {
	if stride == 0 {
		return
	}
	if p.dynamicOffset == ir.None {
		p.dynamicOffset, p.registerStride, p.registerIndexCount = index, stride, count
		return
	}
	step := p.registerStride
	for rest := stride; rest != 0; {
		step, rest = rest, step%rest
	}
	p.dynamicOffset = tr.EmitBinary(ir.Add, tr.emitMulConst(p.dynamicOffset, p.registerStride/step), tr.emitMulConst(index, stride/step))
	p.registerStride, p.registerIndexCount = step, ((p.registerIndexCount-1)*p.registerStride+(count-1)*stride)/step+1
}

// getElementStride returns the unit in bytes of OpPtrAccessChain and OpPtrDiff.
func (tr *translator) getElementStride(id uint32, p *pointer) uint32 {
	if stride := tr.getTypeOf(id).stride[explicitLayout]; stride != 0 && p.layout == explicitLayout {
		return stride
	}
	return tr.getType(p.pointeeTypeID).size[naturalLayout]
}

// applyElementIndex applies the Element operand of OpPtrAccessChain.
func (tr *translator) applyElementIndex(p pointer, id, count uint32) pointer {
	if p.location >= locationRegisters {
		failUnsupported("pointer arithmetic outside buffers and shared memory")
	}
	tr.advancePointer(&p, tr.getInteger(count), tr.getElementStride(id, &p))
	return p
}

func (tr *translator) comparePointers(op spv.Op, in spv.Operands) ir.Value {
	a, b := tr.getValue(in.GetWord(2)), tr.getValue(in.GetWord(3))
	if last := len(a) - 1; op == spv.OpPtrDiff {
		p := tr.getPointer(in.GetWord(2))
		distance := tr.EmitBinary(ir.Sub, a[last], b[last])
		return tr.EmitConversion(ir.SConvert, tr.getScalarType(in.GetWord(0)), tr.EmitBinary(ir.SDiv, distance, tr.EmitConst(tr.TypeOf(distance), uint64(tr.getElementStride(in.GetWord(2), &p)))))
	}
	equal := tr.emitLeftFold(ir.And, tr.buildScalars(len(a), func(i int) ir.Value { return tr.EmitBinary(ir.Eq, a[i], b[i]) }))
	if op == spv.OpPtrNotEqual {
		return tr.EmitUnary(ir.Not, equal)
	}
	return equal
}
