package spirv

import (
	"github.com/shaderbench/shaderbench/compiler/ir"
	"github.com/shaderbench/shaderbench/compiler/spirv/spv"
)

func (p *parser) parseType(op spv.Op, in spv.Operands) bool {
	var t dataType
	switch op {
	case spv.OpTypeVoid, spv.OpTypeFunction:
		t.alignment = 1
	case spv.OpTypeBool:
		t = newLeafType(typeScalar, ir.Bool, 1)
	case spv.OpTypeInt:
		t = newLeafType(typeScalar, getScalarTypeOfWidth(in.GetWord(1)), 1)
		if t.numericKind = ir.UnsignedNumber; in.GetWord(2) != 0 {
			t.numericKind = ir.SignedNumber
		}
	case spv.OpTypeFloat:
		if len(in) > 2 || in.GetWord(1) == 8 {
			p.failUnimplemented("float encoding of width", in.GetWord(1))
		}
		t = newLeafType(typeScalar, getScalarTypeOfWidth(in.GetWord(1)), 1)
	case spv.OpTypeVector:
		t = p.newHomogeneousType(typeVector, in.GetWord(1), in.GetWord(2))
		if t.elementCount == 2 || t.elementCount == 4 {
			t.alignment = min(16, t.size[naturalLayout])
		}
	case spv.OpTypeMatrix:
		t = p.newHomogeneousType(typeMatrix, in.GetWord(1), in.GetWord(2))
	case spv.OpTypeArray:
		// An array whose length is specialized to 0 is used only by dead code.
		t = p.newHomogeneousType(typeArray, in.GetWord(1), max(1, p.getArrayLength(in.GetWord(2))))
	case spv.OpTypeRuntimeArray:
		t = p.newHomogeneousType(typeArray, in.GetWord(1), 0)
	case spv.OpTypeStruct:
		t = p.parseStructType(in.GetWord(0), in.SliceFrom(1))
	case spv.OpTypeBufferEXT:
		t = newLeafType(typeBufferDescriptor, ir.B32, handleScalarCount)
		t.storageClass = storageClass(in.GetWord(1))
	case spv.OpTypeForwardPointer, spv.OpTypeUntypedPointerKHR:
		t = newPointerType(storageClass(in.GetWord(1)), 0)
	case spv.OpTypePointer:
		t = newPointerType(storageClass(in.GetWord(1)), in.GetWord(2))
	case spv.OpTypeImage:
		t = p.parseImageType(in)
	case spv.OpTypeSampler:
		t = newLeafType(typeSampler, ir.B32, handleScalarCount)
		t.resourceKind = ir.Sampler
	case spv.OpTypeSampledImage:
		t = newLeafType(typeSampledImage, ir.B32, 2*handleScalarCount)
		t.elementTypeID, t.imageType, t.resourceKind = in.GetWord(1), p.getType(in.GetWord(1)).imageType, ir.CombinedImageSampler
		if t.imageType.Dim == ir.DimBuffer {
			t.resourceKind = ir.UniformTexelBuffer
		}
	default:
		return false
	}
	if stride, ok := p.findDecoration(in.GetWord(0), spv.DecorationArrayStride); ok {
		t.stride[explicitLayout] = stride
	}
	checkLimit("depth of nested types", uint64(t.nestingDepth), MaxNestingDepth)
	if len(p.functions) > 0 {
		failMalformed("type %d is declared after a function", in.GetWord(0))
	}
	// A pointer type replaces its OpTypeForwardPointer.
	if info := p.getID(in.GetWord(0)); info.kind == idType && t.kind == typePointer && p.types[info.index].kind == typePointer && p.types[info.index].storageClass == t.storageClass {
		info.kind = idUndefined
	}
	t.shape = computeShape(&t)
	p.defineID(in.GetWord(0), idType, len(p.types)).shape = t.shape
	p.types = append(p.types, t)
	return true
}

func (p *parser) getArrayLength(id uint32) uint32 {
	p.checkOperand(id, intScalar)
	return p.evaluator.getLiteral(id)
}

func (p *parser) newHomogeneousType(kind typeKind, element, count uint32) dataType {
	e := p.getType(element)
	switch {
	case kind == typeVector && (e.kind != typeScalar || count == 0 || count > maxComponentCount):
		failMalformed("a vector has %d components of %s, expected 1 to %d scalars", count, formatType(e), maxComponentCount)
	case kind == typeMatrix && (e.kind != typeVector || e.shape.class != floatClass || count == 0 || count > 4 || e.elementCount > 4):
		failMalformed("a matrix has %d columns of %s, expected 1 to 4 float vectors of up to 4 components", count, formatType(e))
	}
	t := dataType{kind: kind, scalarType: e.scalarType, numericKind: e.numericKind, elementTypeID: element, elementCount: count, stride: e.size,
		alignment: e.alignment, nestingDepth: e.nestingDepth + 1, hasArray: e.hasArray || kind == typeArray}
	t.stride[explicitLayout] = t.stride[naturalLayout]
	for l := range t.size {
		t.size[l] = saturateUint32(uint64(t.stride[l]) * uint64(count))
	}
	return t
}

func (p *parser) parseStructType(id uint32, memberTypes []uint32) dataType {
	t := dataType{kind: typeStruct, elementCount: uint32(len(memberTypes)), firstMemberIndex: uint32(len(p.structMembers)), alignment: 1}
	for _, typeID := range memberTypes {
		m := p.getType(typeID)
		position := alignUp(t.size[naturalLayout], m.alignment)
		p.structMembers = append(p.structMembers, structMember{typeID: typeID, offset: [3]uint32{t.size[scalarLayout], position, position}})
		t.size[scalarLayout] = saturateUint32(uint64(t.size[scalarLayout]) + uint64(m.size[scalarLayout]))
		t.size[naturalLayout] = saturateUint32(uint64(position) + uint64(m.size[naturalLayout]))
		t.alignment, t.nestingDepth, t.hasArray = max(t.alignment, m.alignment), max(t.nestingDepth, m.nestingDepth+1), t.hasArray || m.hasArray
	}
	t.size[naturalLayout] = alignUp(t.size[naturalLayout], t.alignment)
	for position := p.getID(id).firstDecoration; position != 0; position = p.decorations[position].nextIndex {
		d := &p.decorations[position]
		if d.memberIndex == noMember {
			continue
		}
		switch m := p.getMember(&t, uint32(d.memberIndex)); d.kind {
		case spv.DecorationOffset:
			m.offset[explicitLayout] = d.value
		case spv.DecorationMatrixStride:
			m.matrixStride = d.value
		case spv.DecorationRowMajor:
			m.isRowMajor = true
		case memberNameDecoration:
			m.nameOffset = int32(d.value)
		default:
			m.flags |= getAccessFlags(d.kind)
		}
	}
	return t
}

func (p *parser) parseImageType(in spv.Operands) dataType {
	t := newLeafType(typeImage, ir.B32, handleScalarCount)
	texel := p.getType(in.GetWord(1))
	t.imageType = ir.ImageType{Dim: ir.Dim(in.GetWord(2)), Arrayed: in.GetWord(4) != 0, Multisampled: in.GetWord(5) != 0, Texel: texel.numericKind, Format: in.GetWord(7)}
	if t.resourceKind = ir.SampledImage; in.GetWord(6) == spv.ImageSampledStorage {
		t.resourceKind = ir.StorageImage
	}
	if texel.scalarType == ir.B64 && t.imageType.Format == spv.ImageFormatUnknown {
		t.imageType.Format = spv.ImageFormatR64ui
	}
	switch dim := in.GetWord(2); {
	case dim == spv.DimSubpassData:
		t.imageType.Dim, t.resourceKind = ir.Dim2D, ir.InputAttachment
	case dim == spv.DimBuffer && t.resourceKind == ir.StorageImage:
		t.imageType.Dim, t.resourceKind = ir.DimBuffer, ir.StorageTexelBuffer
	case dim == spv.DimBuffer:
		t.imageType.Dim, t.resourceKind = ir.DimBuffer, ir.UniformTexelBuffer
	case dim > spv.DimCube:
		p.failUnimplemented("image dimension", dim)
	}
	return t
}
