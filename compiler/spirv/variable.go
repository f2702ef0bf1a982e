package spirv

import (
	"encoding/binary"
	"slices"

	"github.com/shaderbench/shaderbench/compiler/ir"
	"github.com/shaderbench/shaderbench/compiler/spirv/spv"
)

// variableStorage records the allocation of the variables in use.
type variableStorage struct {
	variables []variable
	pointers  []pointer
	// localVarRanges are the builder's variables of the calls being inlined.
	localVarRanges []varRange
	varyingScalars []varyingScalar
	// constantOffsets holds the offset in Func.ConstData of each constant, by id.
	constantOffsets map[uint32]uint32
	// resourceFlags holds the access flags of each resource.
	resourceFlags []ir.Flags
	// visitedPointer is the argument of visitScalars' callback; a local variable would escape to the heap.
	visitedPointer pointer
	heapViews      []heapView
	// hasAliasedResources marks a module in which one resource may be written through another.
	hasAliasedResources bool
}

type varRange struct {
	firstVar ir.Var
	varCount int
}

// storageLocation is where a variable is stored. The first values are those of ir.Space.
type storageLocation uint8

const (
	locationRegisters storageLocation = storageLocation(ir.NumSpaces) + iota
	locationInputs
	locationDescriptors
	locationHeap
)

type variable struct {
	id       uint32
	location storageLocation
	vars     varRange
	// resourceIndex indexes Interface.Resources, and firstVaryingScalar indexes storage.varyingScalars.
	resourceIndex, firstVaryingScalar int
	isOutput                          bool
}

// maxIndexedScalarCount is the size up to which indexing a private variable is a chain of selects.
const maxIndexedScalarCount = 16

func (tr *translator) resetStorage() {
	clear(tr.constantOffsets)
	tr.variableStorage = variableStorage{variables: tr.variables[:0], pointers: tr.pointers[:0], localVarRanges: tr.localVarRanges[:0], varyingScalars: tr.varyingScalars[:0], constantOffsets: tr.constantOffsets,
		resourceFlags: tr.resourceFlags}
}

// initializeGlobals allocates the variables whose initializer needs instructions, before any control flow.
func (tr *translator) initializeGlobals() {
	cleared := false
	for _, id := range tr.globalVariableIDs {
		op, in, _ := tr.decodeInstruction(int(tr.ids[id].index))
		if getInitializer(op, in) == 0 {
			continue
		}
		if class := storageClass(in.GetWord(2)); class == spv.StorageClassPrivate || class == spv.StorageClassOutput || class == spv.StorageClassWorkgroup && tr.Interface.Stage == ir.Compute {
			tr.getPointer(id)
			cleared = cleared || class == spv.StorageClassWorkgroup
		}
	}
	if cleared {
		tr.clearSharedMemory()
	}
}

func (tr *translator) clearSharedMemory() {
	tr.Interface.SharedBytes = alignUp(tr.Interface.SharedBytes, 4)
	index := []ir.Var{tr.NewVar(ir.B32)}
	tr.WriteVar(index[0], tr.EmitBinary(ir.Shl, tr.EmitSystemValue(ir.LocalIndex, 0), tr.EmitU32(2)))
	tr.BeginLoop(index, nil, 0)
	tr.BeginIf(tr.EmitBinary(ir.ULe, tr.EmitU32(tr.Interface.SharedBytes), tr.ReadVar(index[0])), 0)
	tr.EmitBreak()
	tr.EndIf()
	tr.Emit(ir.Instr{Op: ir.Store, Args: [3]ir.Value{tr.ReadVar(index[0]), ir.None, tr.EmitU32(0)}, Imm: ir.Access{Space: ir.Shared, Align: 4}.Imm()})
	tr.WriteVar(index[0], tr.EmitBinary(ir.Add, tr.ReadVar(index[0]), tr.EmitU32(4*tr.Interface.Invocations())))
	tr.EndLoop()
	tr.Emit(ir.Instr{Op: ir.Barrier, Imm: ir.BarrierWorkgroup | ir.BarrierShared})
}

// allocateVariable gives an OpVariable its storage and defines the pointer to it.
func (tr *translator) allocateVariable(op spv.Op, in spv.Operands) {
	id, pointee := in.GetWord(1), tr.getType(in.GetWord(0)).elementTypeID
	if op == spv.OpUntypedVariableKHR && len(in) == 3 {
		if !tr.isDescriptorHeap(id) {
			failUnsupported("variables with no data type")
		}
		tr.definePointer(id, in.GetWord(0), pointer{location: locationHeap, layout: explicitLayout})
		return
	} else if op == spv.OpUntypedVariableKHR {
		pointee = in.GetWord(3)
	}
	t := tr.getType(pointee)
	v := variable{id: id}
	p := pointer{variableIndex: int32(len(tr.variables)), pointeeTypeID: pointee, layout: explicitLayout, alignment: 16}
	for index := tr.ids[id].firstDecoration; index != 0; index = tr.decorations[index].nextIndex {
		tr.chargeBudget(1)
		p.flags |= getAccessFlags(tr.decorations[index].kind)
		tr.hasAliasedResources = tr.hasAliasedResources || tr.decorations[index].kind == spv.DecorationAliased
	}
	switch class := storageClass(in.GetWord(2)); class {
	case spv.StorageClassFunction, spv.StorageClassPrivate:
		tr.allocatePrivate(&v, &p, t)
	case spv.StorageClassInput:
		v.location, p.layout, v.firstVaryingScalar = locationInputs, scalarLayout, tr.flattenVarying(id, pointee)
	case spv.StorageClassOutput:
		tr.allocateRegisters(&v, &p, t)
		v.isOutput, v.firstVaryingScalar = true, tr.flattenVarying(id, pointee)
	case spv.StorageClassWorkgroup:
		tr.allocateShared(&v, &p, t)
	case spv.StorageClassPushConstant:
		v.location, p.flags = storageLocation(ir.Push), ir.ReadOnly
		tr.Interface.PushBytes = max(tr.Interface.PushBytes, tr.computeExplicitSize(p))
		tr.Interface.Push, tr.Interface.PushName = tr.reflectLayout(p), tr.getName(id)
	case spv.StorageClassUniform, spv.StorageClassStorageBuffer, spv.StorageClassUniformConstant:
		resource := ir.Resource{Name: tr.getName(id)}
		resource.Set, _ = tr.findDecoration(id, spv.DecorationDescriptorSet)
		resource.Binding, _ = tr.findDecoration(id, spv.DecorationBinding)
		tr.allocateResource(&v, &p, class, resource)
	default:
		tr.failUnimplemented("storage class", uint32(class))
	}
	p.location = v.location
	tr.variables = append(tr.variables, v)
	tr.definePointer(id, in.GetWord(0), p)
	if first := getInitializer(op, in); first != 0 && v.location != storageLocation(ir.Shared) {
		tr.emitStore(p, tr.getValue(first))
	}
}

// allocateRegisters zero-initializes a variable, so that a read before the first store has a defined value.
func (tr *translator) allocateRegisters(v *variable, p *pointer, t *dataType) {
	v.location, p.layout = locationRegisters, scalarLayout
	for i, initial := range tr.emitUninitializedValue(t) {
		if next := tr.NewInitializedVar(initial); i == 0 {
			v.vars = varRange{next, t.countScalars()}
		}
	}
	tr.chargeBudget(4 * t.countScalars())
}

func (tr *translator) allocatePrivate(v *variable, p *pointer, t *dataType) {
	const maxSelectedConstants, maxRegisterScalars = 4, 4096
	e := &tr.ids[v.id]
	switch n := t.countScalars(); {
	case e.isDynamicallyIndexed && e.storedConstantID != 0 && t.hasArray && n > maxSelectedConstants:
		v.location, p.layout, p.flags = storageLocation(ir.Constant), naturalLayout, ir.ReadOnly
		p.offset = tr.allocateConstantTable(e.storedConstantID, p.pointeeTypeID)
	case e.isDynamicallyIndexed && t.hasArray && n > maxIndexedScalarCount || n > maxRegisterScalars:
		v.location, p.layout, p.flags = storageLocation(ir.Scratch), naturalLayout, 0
		p.offset = alignUp(tr.ScratchBytes, max(t.alignment, 4))
		checkLimit("size in bytes of private arrays", uint64(p.offset)+uint64(t.size[naturalLayout]), MaxPrivateBytes)
		tr.ScratchBytes = alignUp(p.offset+t.size[naturalLayout], 4)
		tr.declareArrays(t, p.offset)
	default:
		tr.allocateRegisters(v, p, t)
		if !tr.isGlobal(v.id) {
			tr.localVarRanges = append(tr.localVarRanges, v.vars)
		}
	}
}

// declareArrays lists a private variable in Func.Arrays. No index crosses the members of a struct, so each is listed alone.
func (tr *translator) declareArrays(t *dataType, offset uint32) {
	tr.chargeBudget(1)
	switch {
	case t.countScalars() == 0:
	case t.kind == typeStruct:
		for _, m := range tr.getMembers(t) {
			tr.declareArrays(tr.getType(m.typeID), offset+m.offset[naturalLayout])
		}
	default:
		tr.Arrays = append(tr.Arrays, ir.Range{Offset: offset, Size: t.size[naturalLayout]})
	}
}

// allocateConstantTable returns the offset of a constant in the constant data.
func (tr *translator) allocateConstantTable(constant, typeID uint32) uint32 {
	if offset, ok := tr.constantOffsets[constant]; ok {
		return offset
	}
	t := tr.getType(typeID)
	offset := alignUp(uint32(len(tr.ConstData)), max(t.alignment, 4))
	checkLimit("size in bytes of constant tables", uint64(offset)+uint64(t.size[naturalLayout]), MaxPrivateBytes)
	tr.ConstData = append(tr.ConstData, make([]byte, int(alignUp(offset+t.size[naturalLayout], 4))-len(tr.ConstData))...)
	values := tr.getTypedValue(constant, t)
	tr.visitScalars(pointer{pointeeTypeID: typeID, layout: naturalLayout, offset: offset}, 0, func(p *pointer, t ir.Type, i int) {
		var bytes [8]byte
		binary.LittleEndian.PutUint64(bytes[:], tr.At(values[i]).Imm)
		copy(tr.ConstData[p.offset:], bytes[:max(1, t.Bytes())])
	})
	if tr.constantOffsets == nil {
		tr.constantOffsets = map[uint32]uint32{}
	}
	tr.constantOffsets[constant] = offset
	return offset
}

func (tr *translator) allocateShared(v *variable, p *pointer, t *dataType) {
	tr.requireStage(ir.Compute)
	v.location = storageLocation(ir.Shared)
	// Blocks have explicit layouts and alias each other at offset 0.
	size := t.size[naturalLayout]
	if tr.hasDecoration(p.pointeeTypeID, spv.DecorationBlock) {
		size = tr.computeExplicitSize(*p)
	} else {
		if p.layout, p.offset = naturalLayout, alignUp(tr.Interface.SharedBytes, max(t.alignment, 4)); size >= 64 {
			p.offset = alignUp(p.offset, 16)
		}
	}
	if uint64(p.offset)+uint64(size) > MaxSharedBytes {
		failUnsupported("more than %d KiB of shared memory", MaxSharedBytes>>10)
	}
	tr.Interface.SharedBytes = max(tr.Interface.SharedBytes, alignUp(p.offset+size, 4))
}

const typicalResourceCount = 4

// allocateResource completes a resource that has its name, set and binding, and adds it to the Interface.
func (tr *translator) allocateResource(v *variable, p *pointer, class storageClass, resource ir.Resource) {
	resource.Count = 1
	contentType := p.pointeeTypeID
	for t := tr.getType(contentType); t.kind == typeArray; t = tr.getType(contentType) {
		resource.Count, contentType = saturateUint32(uint64(resource.Count)*uint64(t.elementCount)), t.elementTypeID
		p.descriptorArrayDepth++
	}
	t := tr.getType(contentType)
	switch {
	case class == spv.StorageClassUniformConstant && t.kind >= typeImage && t.kind <= typeSampledImage:
		v.location, resource.Kind, resource.Image = locationDescriptors, t.resourceKind, t.imageType
	case class == spv.StorageClassUniformConstant || t.kind != typeStruct:
		failUnsupported("uniforms outside a block")
	case class == spv.StorageClassUniform && !tr.hasDecoration(contentType, spv.DecorationBufferBlock):
		v.location, resource.Kind, p.flags = storageLocation(ir.Buffer), ir.UniformBuffer, ir.ReadOnly
	default:
		v.location, resource.Kind = storageLocation(ir.Buffer), ir.StorageBuffer
		resource.FixedBytes = tr.computeExplicitSize(pointer{pointeeTypeID: contentType, layout: explicitLayout})
	}
	if resource.Kind.IsBuffer() {
		resource.Layout = tr.reflectLayout(pointer{pointeeTypeID: contentType, layout: explicitLayout})
		if resource.Name == "" {
			resource.Name = tr.getName(contentType)
		}
	}
	tr.resourceFlags = append(tr.resourceFlags[:len(tr.Interface.Resources)], p.flags)
	v.resourceIndex = len(tr.Interface.Resources)
	if tr.Interface.Resources == nil {
		tr.Interface.Resources = make([]ir.Resource, 0, typicalResourceCount)
	}
	tr.Interface.Resources = append(tr.Interface.Resources, resource)
}

// markReadOnlyLoads flags the loads from memory that the shader never writes.
func (tr *translator) markReadOnlyLoads() {
	resources := tr.Interface.Resources
	instrs, writesAny, writesGlobal := tr.Instrs, false, false
	mayWrite := tr.MayContain(ir.Store, ir.Atomic, ir.ImageStore, ir.ImageAtomic)
	for i := 0; mayWrite && i < len(instrs); i++ {
		switch in := &instrs[i]; {
		case in.Op < ir.Store:
		case in.Op == ir.ImageStore || in.Op == ir.ImageAtomic:
			tr.Resource(tr.ImageArgs(ir.Value(i)).Image).Written, writesAny = true, true
		case in.Op != ir.Store && in.Op != ir.Atomic:
		case in.Access().Space == ir.Buffer:
			tr.Resource(in.Args[1]).Written, writesAny = true, true
		case in.Access().Space == ir.Global:
			writesAny, writesGlobal = true, true
		}
	}
	tr.chargeBudget(len(resources) * len(resources) / 8)
	for i := range resources {
		a := &resources[i]
		isBindingWritten := slices.ContainsFunc(resources, func(b ir.Resource) bool { return b.Written && b.Set == a.Set && b.Binding == a.Binding })
		if tr.resourceFlags[i] = 0; !isBindingWritten && !writesGlobal && (!tr.hasAliasedResources || !writesAny) {
			tr.resourceFlags[i] = ir.ReadOnly
		}
	}
	for i := range instrs {
		switch in := &instrs[i]; {
		case in.Op != ir.Load && in.Op != ir.ImageLoad || in.Is(ir.Coherent):
		case in.Op == ir.ImageLoad:
			in.Flags |= tr.resourceFlags[tr.At(tr.ImageArgs(ir.Value(i)).Image).Imm]
		case in.Access().Space == ir.Buffer:
			descriptor := tr.At(in.Args[1]).Imm
			if resources[descriptor].Kind == ir.StorageBuffer && !writesGlobal {
				in.Flags &^= ir.ReadOnly
			}
			in.Flags |= tr.resourceFlags[descriptor]
		case in.Access().Space == ir.Global && !writesAny:
			in.Flags |= ir.ReadOnly
		}
	}
}
