package spirv

import (
	"slices"

	"github.com/shaderbench/shaderbench/compiler/ir"
	"github.com/shaderbench/shaderbench/compiler/spirv/spv"
)

// varyingScalar is one scalar of an input or output.
type varyingScalar struct {
	// componentIndex counts 32-bit components from the first of slot 0, or for a built-in from its first.
	componentIndex     uint32
	builtin            uint32
	variableID         uint32
	isBuiltin          bool
	isDualSourceOutput bool
	isUsed             bool
	isInvariant        bool
	vertexIndex        uint8 // of a PerVertex input
	typ                ir.Type
	numericKind        ir.Number
	interpolation      ir.Interpolation
}

// flattenVarying lists the scalars of an input or output variable, and returns the index of the first.
func (tr *translator) flattenVarying(id, typeID uint32) int {
	const maxScalars = 1024
	if tr.getType(typeID).countScalars() > maxScalars {
		failUnsupported("inputs or outputs of more than %d components", maxScalars)
	}
	first := len(tr.varyingScalars)
	next := varyingScalar{variableID: id}
	tr.applyVaryingDecorations(&next, id, noMember)
	if t := tr.getType(typeID); t.kind == typeArray && tr.isPerVertex(id, t.elementTypeID) {
		// The outer array is of the vertices, which share their locations.
		for vertex := range t.elementCount {
			tr.chargeBudget(1)
			vertexScalar := next
			vertexScalar.vertexIndex, vertexScalar.interpolation = uint8(min(vertex, 2)), ir.PerVertex
			tr.flattenVaryingType(&vertexScalar, t.elementTypeID)
		}
	} else {
		tr.flattenVaryingType(&next, typeID)
	}
	return first
}

func (tr *translator) applyVaryingDecorations(l *varyingScalar, id uint32, member int32) {
	component := uint32(0)
	for index := tr.getID(id).firstDecoration; index != 0; index = tr.decorations[index].nextIndex {
		tr.chargeBudget(1)
		d := &tr.decorations[index]
		if d.memberIndex != member {
			continue
		}
		switch d.kind {
		case spv.DecorationLocation:
			l.componentIndex = min(d.value, 1<<16) * 4
		case spv.DecorationComponent:
			component = d.value % 4
		case spv.DecorationBuiltIn:
			l.isBuiltin, l.builtin, l.componentIndex = true, d.value, 0
		case spv.DecorationIndex:
			l.isDualSourceOutput = d.value != 0
		case spv.DecorationInvariant:
			l.isInvariant = true
		case spv.DecorationFlat:
			l.interpolation = max(l.interpolation, ir.Flat)
		case spv.DecorationNoPerspective:
			l.interpolation = max(l.interpolation, ir.Linear)
		case spv.DecorationExplicitInterpAMD:
			l.interpolation = ir.PerVertex
		}
	}
	l.componentIndex += component
}

// flattenVaryingType appends the scalars of a type, and advances next past the locations that it consumes.
func (tr *translator) flattenVaryingType(next *varyingScalar, typeID uint32) {
	switch t := tr.getType(typeID); {
	case t.countScalars() == 0:
	case t.kind == typeStruct:
		for i, m := range tr.getMembers(t) {
			inner := *next
			inner.componentIndex &^= 3
			tr.applyVaryingDecorations(&inner, typeID, int32(i))
			tr.flattenVaryingType(&inner, m.typeID)
			next.componentIndex = inner.componentIndex &^ 3
		}
	case t.kind == typeArray || t.kind == typeMatrix:
		for range t.elementCount {
			tr.flattenVaryingType(next, t.elementTypeID)
		}
	default:
		l := *next
		l.typ, l.numericKind = t.scalarType, t.numericKind
		if t.numericKind != ir.FloatNumber || t.scalarType == ir.B64 || t.scalarType == ir.Bool {
			l.interpolation = max(l.interpolation, ir.Flat)
		}
		for range t.countScalars() {
			tr.varyingScalars = append(tr.varyingScalars, l)
			l.componentIndex += max(1, t.scalarType.Bytes()/4)
		}
		if next.isBuiltin {
			next.componentIndex = l.componentIndex
		} else {
			next.componentIndex = alignUp(l.componentIndex, 4) + next.componentIndex%4
		}
	}
}

// declareVarying records the use of the component at position, and returns its slot.
func (tr *translator) declareVarying(list *[]ir.Varying, l *varyingScalar, position uint32) ir.Slot {
	if !l.isBuiltin && position >= 4*ir.MaxLocations {
		failUnsupported("locations above %d", ir.MaxLocations-1)
	}
	slot := ir.Slot(position / 4)
	if l.isDualSourceOutput {
		slot = ir.SlotSecondColor
	}
	index, found := slices.BinarySearchFunc(*list, slot, func(v ir.Varying, slot ir.Slot) int { return int(v.Slot) - int(slot) })
	if !found {
		v := ir.Varying{Name: tr.getName(l.variableID), Slot: slot, Number: l.numericKind, Interpolation: l.interpolation}
		if l.typ == ir.B64 {
			v.Number = ir.UnsignedNumber
		}
		if *list == nil {
			*list = make([]ir.Varying, 0, 8)
		}
		*list = slices.Insert(*list, index, v)
	}
	if ((*list)[index].Interpolation == ir.PerVertex) != (l.interpolation == ir.PerVertex) {
		failMalformed("location %d is declared both with and without PerVertexKHR", slot)
	}
	(*list)[index].Mask |= 1 << (position % 4)
	(*list)[index].Is16Bit = (*list)[index].Is16Bit || l.typ == ir.B16
	return slot
}

func (tr *translator) readInput(l *varyingScalar) ir.Value {
	if l.isBuiltin {
		return tr.readBuiltin(l)
	}
	return tr.readVarying(l, l.componentIndex, nil)
}

// readVarying reads an input from its slot. A fragment input is interpolated at offset from the pixel center, if given.
func (tr *translator) readVarying(l *varyingScalar, position uint32, offset []ir.Value) ir.Value {
	word := func(position uint32) ir.Value {
		slot, component := tr.declareVarying(&tr.Interface.Inputs, l, position), int(position%4)
		switch {
		case tr.Interface.Stage == ir.Vertex:
			return tr.EmitExtract(tr.Emit(ir.Instr{Op: ir.Attribute, Type: ir.B32, Count: 4, Imm: uint64(slot)}), component)
		case l.interpolation >= ir.Flat:
			tr.requireStage(ir.Fragment)
			return tr.Emit(ir.Instr{Op: ir.FlatInput, Type: ir.B32, Imm: ir.EncodeComponentImm(slot, component) | ir.EncodeVertexImm(int(l.vertexIndex))})
		}
		weights := [3]ir.Value{tr.emitBarycentric(l.interpolation, 0, offset), tr.emitBarycentric(l.interpolation, 1, offset)}
		return tr.Emit(ir.Instr{Op: ir.Interpolate, Type: ir.B32, Args: weights, Imm: ir.EncodeComponentImm(slot, component)})
	}
	switch v := word(position); l.typ {
	case ir.B64:
		return tr.EmitBinary(ir.Pack, v, word(position+1))
	case ir.Bool:
		return tr.EmitBinary(ir.Ne, v, tr.EmitU32(0))
	default:
		return tr.convertWidth(v, l.numericKind, l.typ)
	}
}

func (tr *translator) emitBarycentric(mode ir.Interpolation, component int, offset []ir.Value) ir.Value {
	tr.requireStage(ir.Fragment)
	center := tr.Emit(ir.Instr{Op: ir.Barycentric, Type: ir.B32, Imm: ir.EncodeComponentImm(mode, component)})
	weight := center
	for axis, distance := range offset {
		slope := tr.emitDerivative(center, ir.DerivativeFlags(axis)*ir.DerivativeY)
		weight = tr.EmitTernary(ir.FFma, slope, tr.EmitConversion(ir.FConvert, ir.B32, distance), weight)
	}
	return weight
}

// interpolateAtOffset reads the input that p points to at an offset from the pixel center.
func (tr *translator) interpolateAtOffset(p pointer, offset []ir.Value) []ir.Value {
	return tr.readInputScalars(p, func(l varyingScalar) ir.Value { return tr.readVarying(&l, l.componentIndex, offset) })
}

// readInputScalars is emitLoad with a callback that reads each scalar of an input.
func (tr *translator) readInputScalars(p pointer, read func(l varyingScalar) ir.Value) []ir.Value {
	if p.location != locationInputs {
		return tr.emitLoad(p)
	}
	scalars := tr.varyingScalars[tr.variables[p.variableIndex].firstVaryingScalar+int(p.offset):]
	return tr.buildScalars(tr.getType(p.pointeeTypeID).countScalars(), func(i int) ir.Value {
		v := read(scalars[i])
		for k := uint32(1); k < p.registerIndexCount; k++ {
			if other := scalars[i+int(k*p.registerStride)]; other.typ == scalars[i].typ {
				v = tr.EmitTernary(ir.Select, tr.EmitBinary(ir.Eq, p.dynamicOffset, tr.EmitU32(k)), read(other), v)
			}
		}
		return v
	})
}

// convertWidth converts a number to another size.
func (vb *valueBuilder) convertWidth(v ir.Value, number ir.Number, to ir.Type) ir.Value {
	switch number {
	case ir.FloatNumber:
		return vb.EmitConversion(ir.FConvert, to, v)
	case ir.SignedNumber:
		return vb.EmitConversion(ir.SConvert, to, v)
	}
	return vb.EmitConversion(ir.UConvert, to, v)
}

// translateStore stores the value objectID through p, the pointer pointerID. Some front ends assign part of an output by
// shuffling the whole vector, and a component that they only copy back does not count as written.
func (tr *translator) translateStore(p pointer, pointerID, objectID uint32) {
	values := tr.getValue(objectID)
	selectors := tr.findSelfShuffle(&p, pointerID, objectID)
	if len(selectors) != len(values) {
		tr.emitStore(p, values)
		return
	}
	v := &tr.variables[p.variableIndex]
	for i, selector := range selectors {
		tr.WriteVar(v.vars.firstVar+ir.Var(int(p.offset)+i), values[i])
		l := &tr.varyingScalars[v.firstVaryingScalar+int(p.offset)+i]
		l.isUsed = l.isUsed || int(selector) != i
	}
}

// findSelfShuffle returns the selectors of objectID, if it shuffles a load from the output p with another vector.
func (tr *translator) findSelfShuffle(p *pointer, pointerID, objectID uint32) (selectors spv.Operands) {
	if p.location != locationRegisters || p.dynamicOffset|p.dynamicVariableID != ir.None || !tr.variables[p.variableIndex].isOutput || tr.ids[objectID].kind != idLocal {
		return nil
	}
	op, shuffle, _ := tr.words.DecodeInstruction(int(tr.ids[objectID].index))
	if op != spv.OpVectorShuffle || tr.getID(shuffle.GetWord(2)).kind != idLocal {
		return nil
	}
	if op, load, _ := tr.words.DecodeInstruction(int(tr.ids[shuffle.GetWord(2)].index)); op != spv.OpLoad || load.GetWord(2) != pointerID {
		return nil
	}
	return shuffle.SliceFrom(4)
}

// emitOutputs exports the output components that the shader writes on any path.
func (tr *translator) emitOutputs() {
	var slots [ir.NumSlots][4]ir.Value
	var invariantOutputs []ir.Value
	setOutput := func(l *varyingScalar, position uint32, v ir.Value) {
		if l.isInvariant {
			invariantOutputs = append(invariantOutputs, v)
		}
		slots[tr.declareVarying(&tr.Interface.Outputs, l, position)][position%4] = v
	}
	for _, v := range tr.variables {
		if !v.isOutput {
			continue
		}
		for i := range v.vars.varCount {
			l := &tr.varyingScalars[v.firstVaryingScalar+i]
			position, value, exported := l.componentIndex, tr.ReadVar(v.vars.firstVar+ir.Var(i)), l.isUsed
			if l.isUsed && l.isBuiltin {
				position, exported = tr.assignBuiltinComponent(l)
			}
			switch {
			case !exported:
			case l.typ == ir.B64:
				setOutput(l, position, tr.EmitConversion(ir.UConvert, ir.B32, value))
				setOutput(l, position+1, tr.EmitUnary(ir.High, value))
			case l.typ == ir.Bool:
				setOutput(l, position, tr.EmitTernary(ir.Select, value, tr.EmitU32(1), tr.EmitU32(0)))
			default:
				setOutput(l, position, tr.convertWidth(value, l.numericKind, ir.B32))
			}
		}
	}
	tr.markInvariantOperations(invariantOutputs)
	for _, output := range tr.Interface.Outputs {
		components := slots[output.Slot][:]
		for i, v := range components {
			if v == ir.None {
				components[i] = tr.GetUndef(ir.B32)
			}
		}
		tr.Emit(ir.Instr{Op: ir.Output, Args: [3]ir.Value{tr.EmitVector(components...)}, Imm: uint64(output.Slot)})
	}
}
