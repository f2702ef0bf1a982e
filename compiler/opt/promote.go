package opt

import (
	"bytes"
	"slices"

	"github.com/shaderbench/shaderbench/compiler/ir"
	"github.com/shaderbench/shaderbench/internal/reuse"
)

const (
	// maxPromotedElementCount bounds an array that is promoted to variables, and maxIndexedElementCount one that also has dynamic
	// indices.
	maxPromotedElementCount = 1024
	maxIndexedElementCount  = 64
	// maxSelectCount bounds the selects that replace all dynamic indexing of one array.
	maxSelectCount = 512
	// scratchAccessCost is the number of selects that cost as much as one access to Scratch space.
	scratchAccessCost = 10
	// tableAlignment is the alignment of each array in the constant data.
	tableAlignment = 16
)

type storageLocation uint8

const (
	inScratch storageLocation = iota
	inVariables
	inConstantData
)

type arrayPromoter struct {
	arrays []privateArray
	// constantData holds the constants stored to Scratch space.
	constantData []byte
	// storedWords holds the last value stored to each word of Scratch space at a constant address.
	storedWords []ir.Value
	// scopeEnds holds the markers that close the open scopes.
	scopeEnds   []ir.Value
	carriedVars []ir.Var
}

type privateArray struct {
	ir.Range
	storage storageLocation
	// elementType is the type of every access, or Handle if they differ.
	elementType             ir.Type
	isNonConstant, isLoaded bool
	// isModified is set if a load may see another value than that of the last store before it in the code.
	isModified bool
	// reloadedCount is the part of selectCount that loads from the source of a copy can replace.
	selectCount, reloadedCount uint32
	accessCount                uint32
	firstStore, lastStore      ir.Value
	// storeScopeEnd is the earliest end marker of a scope that contains a store.
	storeScopeEnd ir.Value
	// baseOffsetOrVar is the new offset, or the first variable.
	baseOffsetOrVar uint32
}

// PromoteArrays moves private arrays out of Scratch space. An array that is initialized with constants before any load becomes
// constant data. One that is small, or has only constant indices, becomes variables.
func (o *Optimizer) PromoteArrays(f *ir.Func) *ir.Func {
	if len(f.Arrays) == 0 {
		return f
	}
	p, r := &o.promoter, &o.rebuilder
	o.startRebuild(f, o.promoteInstr, Simplify)
	p.analyzeArrays(r)
	r.Arrays, r.ScratchBytes = nil, 0
	for i := range p.arrays {
		switch a := &p.arrays[i]; {
		case !a.isLoaded:
		case !a.isNonConstant && !a.isModified && a.selectCount > 0:
			a.storage = inConstantData
			r.ConstData, a.baseOffsetOrVar = internTable(r.ConstData, p.constantData[a.Offset:][:a.Size])
		case a.canPromoteToVariables():
			a.storage = inVariables
			for k := range a.Size / a.elementType.Bytes() {
				a.baseOffsetOrVar = uint32(r.NewVar(a.elementType)) - k
			}
		default:
			a.baseOffsetOrVar = matchAlignment(r.ScratchBytes, a.Offset)
			r.Arrays, r.ScratchBytes = append(r.Arrays, ir.Range{Offset: a.baseOffsetOrVar, Size: a.Size}), (a.baseOffsetOrVar+a.Size+3)&^3
		}
	}
	return o.finishRebuild()
}

// matchAlignment rounds offset up until it is congruent to reference modulo tableAlignment.
func matchAlignment(offset, reference uint32) uint32 {
	return offset + (reference-offset)%tableAlignment
}

// internTable returns constant data that contains table, and the table's offset. It does not modify data.
func internTable(data, table []byte) ([]byte, uint32) {
	if at := bytes.Index(data, table); at >= 0 && at%tableAlignment == 0 {
		return data, uint32(at)
	}
	at := matchAlignment(uint32(len(data)), 0)
	return slices.Concat(data, make([]byte, int(at)-len(data)), table), at
}

func (a *privateArray) canPromoteToVariables() bool {
	if a.elementType == ir.Handle {
		return false
	}
	elements := a.Size / a.elementType.Bytes()
	isCopy := !a.isModified && a.reloadedCount == a.selectCount
	return elements <= maxPromotedElementCount && (a.selectCount == 0 || isCopy || elements <= maxIndexedElementCount && a.selectCount <= min(maxSelectCount, a.accessCount*scratchAccessCost))
}

func (p *arrayPromoter) analyzeArrays(r *ir.Rebuilder) {
	f := r.OldFunc
	p.arrays, p.constantData, p.scopeEnds = p.arrays[:0], reuse.ResizeZeroed(p.constantData, int(f.ScratchBytes)), append(p.scopeEnds[:0], f.End())
	p.storedWords = reuse.ResizeZeroed(p.storedWords, int(f.ScratchBytes/wordBytes)+1)
	for _, bounds := range f.Arrays {
		p.arrays = append(p.arrays, privateArray{Range: bounds, storeScopeEnd: f.End()})
	}
	for v := range f.End() {
		in := f.At(v)
		if v == p.scopeEnds[len(p.scopeEnds)-1] {
			p.scopeEnds = p.scopeEnds[:len(p.scopeEnds)-1]
		}
		if in.Op == ir.If || in.Op == ir.Else || in.Op == ir.Loop {
			p.scopeEnds = append(p.scopeEnds, in.Link())
		}
		a := p.findAccessedArray(f, in)
		if a == nil || !r.IsLive(v) {
			continue
		}
		t, access := getAccessType(f, in), in.Access()
		address, known := f.Constant(in.Args[0])
		if a.elementType != ir.Void && a.elementType != t || in.Count != 0 {
			t = ir.Handle
		}
		elements := a.listAddressedElements(f, in)
		a.accessCount++
		if a.elementType = t; !known {
			a.selectCount += elements.elementCount
		}
		if in.Op == ir.Load {
			a.isLoaded, a.isModified = true, a.isModified || v > a.storeScopeEnd
			if a.Size <= maxPromotedElementCount*wordBytes {
				if _, ok := findSourceStride(f, elements, func(offset uint32) ir.Value { return p.storedWords[(a.Offset+offset)/wordBytes] }); ok {
					a.reloadedCount += elements.elementCount
				}
			}
			continue
		}
		if a.lastStore = v; a.firstStore == ir.None {
			a.firstStore = v
		}
		a.storeScopeEnd = min(a.storeScopeEnd, p.scopeEnds[len(p.scopeEnds)-1])
		a.isModified = a.isModified || a.isLoaded || !known
		a.isNonConstant = a.isNonConstant || !known || !p.recordConstantStore(a, access.Offset+uint32(address), f.At(in.Args[2]))
		if known && elements.elementCount == 1 {
			p.storedWords[(a.Offset+elements.firstOffset)/wordBytes] = p.resolveStoredValue(f, in.Args[2])
		}
	}
}

// resolveStoredValue looks through a load from another private array. It only predicts what promotion will find.
func (p *arrayPromoter) resolveStoredValue(f *ir.Func, v ir.Value) ir.Value {
	in := f.At(v)
	if a := p.findAccessedArray(f, in); a != nil && !a.isModified && f.At(in.Args[0]).Op == ir.Const {
		if elements := a.listAddressedElements(f, in); elements.elementCount == 1 {
			return p.storedWords[(a.Offset+elements.firstOffset)/wordBytes]
		}
	}
	return v
}

// recordConstantStore records a store in constantData, and reports whether it stores a constant within the array's bounds.
func (p *arrayPromoter) recordConstantStore(a *privateArray, offset uint32, value *ir.Instr) bool {
	if value.Op != ir.Const || uint64(offset-a.Offset)+uint64(value.Type.Bytes()) > uint64(a.Size) {
		return false
	}
	for i := range value.Type.Bytes() {
		p.constantData[offset+i] = byte(value.Imm >> (8 * i))
	}
	return true
}

func getAccessType(f *ir.Func, access *ir.Instr) ir.Type {
	if access.Op == ir.Store {
		return f.TypeOf(access.Args[2])
	}
	return access.Type
}

func (p *arrayPromoter) findAccessedArray(f *ir.Func, in *ir.Instr) *privateArray {
	if isMemoryAccess(in.Op) && in.Access().Space == ir.Scratch {
		if i := f.ArrayAt(in.Access().Offset); i < len(p.arrays) {
			return &p.arrays[i]
		}
	}
	return nil
}

func (o *Optimizer) promoteInstr(v ir.Value) bool {
	p, r := &o.promoter, &o.rebuilder
	if r.OldFunc.At(v).Op == ir.Loop {
		o.copyLoopWithVariables(v, p.collectStoredVars(v, r.OldFunc.RegionEnd(v)))
		return true
	}
	a := p.findAccessedArray(r.OldFunc, r.OldFunc.At(v))
	if a == nil {
		return false
	}
	in := r.MapInstr(v)
	access := in.Access()
	switch {
	case !a.isLoaded, a.storage == inConstantData && in.Op == ir.Store:
		return true
	case a.storage == inVariables:
		r.DefineValue(v, a.emitVariableAccess(emitter{&r.Builder}, &in))
		return true
	case a.storage == inConstantData:
		access.Space, in.Flags = ir.Constant, in.Flags|ir.ReadOnly
	}
	access.Offset += a.baseOffsetOrVar - a.Offset
	in.Imm = access.Imm()
	r.DefineValue(v, r.Emit(in))
	return true
}

// collectStoredVars returns the variables that the instructions between from and to may assign.
func (p *arrayPromoter) collectStoredVars(from, to ir.Value) []ir.Var {
	p.carriedVars = p.carriedVars[:0]
	for i := range p.arrays {
		if a := &p.arrays[i]; a.storage == inVariables && a.firstStore < to && a.lastStore > from {
			for k := range a.Size / a.elementType.Bytes() {
				p.carriedVars = append(p.carriedVars, ir.Var(a.baseOffsetOrVar+k))
			}
		}
	}
	return p.carriedVars
}

// emitVariableAccess replaces a load or store by a select for each element that its address may refer to.
func (a *privateArray) emitVariableAccess(e emitter, in *ir.Instr) ir.Value {
	address, size, start := in.Args[0], a.elementType.Bytes(), in.Access().Offset-a.Offset
	elements := a.listAddressedElements(e.Func, in)
	getVariable := func(offset uint32) ir.Var { return ir.Var(a.baseOffsetOrVar + offset/size) }
	readElement := func(offset uint32) ir.Value { return e.ReadVar(getVariable(offset)) }
	if stride, ok := findSourceStride(e.Func, elements, readElement); ok && in.Op == ir.Load {
		return emitSourceLoad(e, *e.At(readElement(elements.firstOffset)), e.emitOpImm(ir.Add, address, uint64(start-elements.firstOffset)), elements, stride)
	}
	result, ones := e.GetUndef(a.elementType), e.Bounds.ComputeBound(address).MaybeSetBits
	index, scale := address, uint32(1)
	if product := e.At(address); start == elements.firstOffset && e.isProductWith(product, elements.stride) {
		index, scale = product.Args[0], elements.stride
	}
	for i := range elements.elementCount {
		at := elements.firstOffset + i*elements.stride
		if (at-start)&^ones != 0 {
			continue
		}
		variable, hit := getVariable(at), e.emitOpImm(ir.Eq, index, uint64((at-start)/scale))
		if in.Op == ir.Load {
			result = e.emitSelect(hit, e.ReadVar(variable), result)
		} else {
			e.WriteVar(variable, e.emitSelect(hit, in.Args[2], e.ReadVar(variable)))
		}
	}
	return result
}

// isProductWith reports whether in multiplies its first operand by factor.
func (e emitter) isProductWith(in *ir.Instr, factor uint32) bool {
	if in.Op != ir.Mul && in.Op != ir.Shl {
		return false
	}
	bits, isConstant := e.Constant(in.Args[1])
	return isConstant && ir.Eval(in, 1, bits, 0) == uint64(factor)
}
