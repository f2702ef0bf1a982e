package spirv

import (
	"slices"

	"github.com/shaderbench/shaderbench/compiler/ir"
	"github.com/shaderbench/shaderbench/compiler/spirv/spv"
)

// A descriptor heap is modelled as one runtime array of descriptors for each type that it is read as.
// They are the bindings of heapDescriptorSet, and their variables have ids from the module's id bound on.
const (
	heapDescriptorSet = 31
	maxHeapViewCount  = 64
)

// heapView is a heap read as one type of descriptor, and for a buffer with one type of content.
type heapView struct{ descriptorType, contentType uint32 }

// getHeapView turns a pointer to a heap's descriptor into one to its image, sampler or content.
func (tr *translator) getHeapView(p pointer, content uint32) pointer {
	view := heapView{p.pointeeTypeID, content}
	index := slices.Index(tr.heapViews, view)
	if index < 0 {
		if index = len(tr.heapViews); index == maxHeapViewCount {
			failUnsupported("reading descriptor heaps as more than %d types", maxHeapViewCount)
		}
		tr.heapViews = append(tr.heapViews, view)
	}
	id := uint32(len(tr.bindings) - 1 - index)
	b := &tr.bindings[id]
	if b.kind == unbound {
		v := variable{id: id}
		first := pointer{variableIndex: int32(len(tr.variables)), pointeeTypeID: content, layout: explicitLayout, alignment: 16}
		tr.allocateResource(&v, &first, tr.getType(p.pointeeTypeID).storageClass, ir.Resource{Set: heapDescriptorSet})
		resource := &tr.Interface.Resources[v.resourceIndex]
		resource.Count = 0
		resource.Binding = uint32(slices.IndexFunc(tr.heapViews, func(other heapView) bool { return other.descriptorType == p.pointeeTypeID }))
		first.location, tr.variables = v.location, append(tr.variables, v)
		tr.pointers = append(tr.pointers, first)
		b.kind, b.pointerNumber = boundPointer, int32(len(tr.pointers))
	}
	viewed := tr.pointers[b.pointerNumber-1]
	viewed.descriptorIndex = p.descriptorIndex
	return viewed
}

// castPointer sets the pointee type of an untyped pointer.
func (tr *translator) castPointer(p pointer, typeID uint32) pointer {
	switch {
	case p.pointeeTypeID == typeID:
	case p.location == locationHeap && p.descriptorIndex != ir.None:
		return tr.getHeapView(p, typeID)
	case p.layout != explicitLayout || p.location == locationDescriptors:
		failUnsupported("reinterpreting private storage or descriptors")
	default:
		p.pointeeTypeID, p.strideBits, p.matrixStride, p.componentStride, p.isRowMajor = typeID, 0, 0, 0, false
	}
	return p
}

// getTypedPointer returns the pointer through which a value of a type is loaded or stored.
func (tr *translator) getTypedPointer(id, typeID uint32) pointer {
	p := tr.getPointer(id)
	if tr.getTypeOf(id).elementTypeID == 0 {
		return tr.castPointer(p, typeID)
	}
	return p
}

func (tr *translator) translateUntypedAccessChain(op spv.Op, in spv.Operands) pointer {
	p, indices := tr.castPointer(tr.getPointer(in.GetWord(3)), in.GetWord(2)), in.SliceFrom(4)
	if op >= spv.OpUntypedPtrAccessChainKHR {
		p, indices = tr.applyElementIndex(p, in.GetWord(3), indices.GetWord(0)), indices.SliceFrom(1)
	}
	if p.location != locationHeap {
		return tr.applyAccessChain(p, indices)
	}
	t := tr.getType(p.pointeeTypeID)
	if t.kind != typeArray || len(indices) != 1 || !tr.getType(t.elementTypeID).isDescriptor() {
		failUnsupported("descriptor heaps that are not arrays of descriptors")
	}
	p.pointeeTypeID, p.descriptorIndex = t.elementTypeID, tr.EmitConversion(ir.SConvert, ir.B32, tr.getInteger(indices.GetWord(0)))
	if tr.getType(p.pointeeTypeID).kind == typeBufferDescriptor {
		return p
	}
	return tr.getHeapView(p, p.pointeeTypeID)
}

func (tr *translator) translateBufferPointer(in spv.Operands) pointer {
	if content := tr.getType(in.GetWord(0)).elementTypeID; content != 0 {
		return tr.castPointer(tr.getPointer(in.GetWord(2)), content)
	}
	return tr.getPointer(in.GetWord(2))
}
