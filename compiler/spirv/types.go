package spirv

import (
	"math"

	"github.com/shaderbench/shaderbench/compiler/ir"
	"github.com/shaderbench/shaderbench/compiler/spirv/spv"
)

type typeKind uint8

const (
	typeVoid typeKind = iota
	typeScalar
	typePointer
	typeImage
	typeSampler
	typeSampledImage
	typeBufferDescriptor // a descriptor in a heap
	typeVector
	typeMatrix
	typeArray
	typeStruct
)

// layoutKind selects the offsets and strides of a composite's constituents.
type layoutKind uint8

const (
	scalarLayout   layoutKind = iota // one unit for each scalar, as in a value
	naturalLayout                    // bytes, naturally aligned
	explicitLayout                   // bytes, from Offset and stride decorations
)

// A logical pointer as a value is three scalars: its variable's id, an index into an array of
// descriptors, and an offset. An image or sampler is the first two of these.
const (
	pointerScalarCount = 3
	handleScalarCount  = 2
)

type dataType struct {
	kind  typeKind
	shape typeShape
	// scalarType is the type of every scalar, or Void for a struct or an array of structs.
	scalarType   ir.Type
	numericKind  ir.Number
	storageClass storageClass
	// elementTypeID is the id of the component, column, element, pointee or image type. An untyped pointer has none.
	elementTypeID uint32
	// elementCount is the number of components, columns, elements or members, and 0 for a runtime array.
	elementCount     uint32
	firstMemberIndex uint32
	// size and stride are indexed by layoutKind, and saturate at MaxUint32. The explicit size is not valid.
	size, stride [3]uint32
	alignment    uint32
	nestingDepth int32
	hasArray     bool
	// imageType describes an image type, except for its Compared field.
	imageType    ir.ImageType
	resourceKind ir.ResourceKind
}

type structMember struct {
	typeID       uint32
	offset       [3]uint32
	matrixStride uint32
	nameOffset   int32
	isRowMajor   bool
	flags        ir.Flags
}

func (t *dataType) countScalars() int { return int(t.size[scalarLayout]) }

func (t *dataType) isComposite() bool { return t.kind >= typeVector }

func (t *dataType) isDescriptor() bool { return t.kind >= typeImage && t.kind <= typeBufferDescriptor }

func (t *dataType) isAddress() bool {
	return t.kind == typePointer && t.storageClass == spv.StorageClassPhysicalStorageBuffer
}

func (m *module) getType(id uint32) *dataType {
	e := m.getID(id)
	if e.kind != idType {
		panic(notTypeError(id))
	}
	return &m.types[e.index]
}

// getTypeOf returns the type of a value or pointer.
func (m *module) getTypeOf(id uint32) *dataType { return m.getType(m.getValueTypeID(id)) }

func (m *module) getValueTypeID(id uint32) uint32 {
	typeID := m.getID(id).typeID
	if typeID == 0 {
		failMalformed("id %d is not a value", id)
	}
	return typeID
}

// getScalarType returns the type of the scalars of a scalar, vector or matrix type.
func (m *module) getScalarType(typeID uint32) ir.Type {
	t := m.getType(typeID).scalarType
	if t == ir.Void {
		failMalformed("type %d is not numeric", typeID)
	}
	return t
}

func (m *module) getMembers(t *dataType) []structMember {
	return m.structMembers[t.firstMemberIndex:][:t.elementCount]
}

func (m *module) getMember(t *dataType, index uint32) *structMember {
	if t.kind != typeStruct || index >= t.elementCount {
		failMalformed("%s has no member %d", formatType(t), index)
	}
	return &m.structMembers[t.firstMemberIndex+index]
}

// getConstituent returns the type of constituent i of a composite, and its offset in a layout.
func (m *module) getConstituent(t *dataType, i uint32, l layoutKind) (typeID, offset uint32) {
	if t.kind == typeStruct {
		member := m.getMember(t, i)
		return member.typeID, member.offset[l]
	}
	return t.elementTypeID, i * t.stride[l]
}

func saturateUint32(n uint64) uint32 { return uint32(min(n, math.MaxUint32)) }

func alignUp(n, align uint32) uint32 {
	return saturateUint32((uint64(n) + uint64(align) - 1) &^ (uint64(align) - 1))
}

func newLeafType(kind typeKind, scalar ir.Type, scalars uint32) dataType {
	bytes := scalar.Bytes()
	if scalar == ir.Bool {
		bytes = 4
	}
	return dataType{kind: kind, scalarType: scalar, size: [3]uint32{scalars, scalars * bytes, scalars * bytes}, alignment: bytes}
}

func newPointerType(class storageClass, pointee uint32) dataType {
	t := newLeafType(typePointer, ir.B32, pointerScalarCount)
	if class == spv.StorageClassPhysicalStorageBuffer {
		t = newLeafType(typePointer, ir.B64, 1)
	}
	t.storageClass, t.elementTypeID, t.numericKind = class, pointee, ir.AddressNumber
	return t
}

func getScalarTypeOfWidth(bits uint32) ir.Type {
	for t := ir.B8; t <= ir.B64; t++ {
		if uint32(t.Bits()) == bits {
			return t
		}
	}
	failUnsupported("SPIR-V scalar width %d", bits)
	return ir.Void
}

func getAccessFlags(kind decorationKind) ir.Flags {
	switch kind {
	case spv.DecorationCoherent, spv.DecorationVolatile:
		return ir.Coherent
	case spv.DecorationNonWritable:
		return ir.ReadOnly
	}
	return 0
}

// appendScalarTypes lists the types of a value's scalars.
func (m *module) appendScalarTypes(list []ir.Type, t *dataType) []ir.Type {
	checkLimit("scalar count of a value", uint64(t.countScalars()), MaxCompositeScalars)
	m.chargeBudget(1 + t.countScalars()/8)
	if t.scalarType != ir.Void {
		for range t.countScalars() {
			list = append(list, t.scalarType)
		}
	} else if t.countScalars() > 0 {
		for i := range t.elementCount {
			part, _ := m.getConstituent(t, i, scalarLayout)
			list = m.appendScalarTypes(list, m.getType(part))
		}
	}
	return list
}
