package rdna2

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/amdgpu"
	"github.com/shaderbench/shaderbench/compiler/mir"
	"github.com/shaderbench/shaderbench/compiler/rdna2/abi"
)

// vertexDescriptorSet is the pseudo set number of the vertex buffer descriptor table.
const vertexDescriptorSet = abi.MaxSets

// Bits of valueState.usedComponentMask for the parts of a Descriptor that are used.
const (
	descriptorUseImage = 1 << iota
	descriptorUseSampler
)

// descriptorState lists the descriptor loads with constant offsets, so that adjacent ones can be merged.
type descriptorState struct {
	descriptorLoads    []descriptorLoad
	allDescriptorLoads []descriptorLoad
}

type descriptorLoad struct {
	block                       ir.Value
	setIndex, offset, endOffset uint32
	poolIndex                   int32 // index of the result in operandPool
}

func getPrimaryDescriptorPart(kind ir.ResourceKind) abi.Part {
	switch kind {
	case ir.UniformBuffer, ir.StorageBuffer:
		return abi.Buffer
	case ir.UniformTexelBuffer, ir.StorageTexelBuffer:
		return abi.TexelBuffer
	case ir.Sampler:
		return abi.Sampler
	}
	return abi.Image
}

func compareDescriptorTables(a, b abi.Table) int {
	return cmp.Or(cmp.Compare(a.Set, b.Set), cmp.Compare(a.Binding, b.Binding), cmp.Compare(a.Part, b.Part))
}

const maxDescriptorSetBytes = 1 << 28

// resetDescriptors lays out each set in order of binding.
func (s *selector) resetDescriptors() {
	s.descriptorState = descriptorState{s.descriptorLoads[:0], s.allDescriptorLoads}
	resources := s.irFunc.Interface.Resources
	tables := make([]abi.Table, 0, 2*len(resources))
	for i := range resources {
		r := &resources[i]
		tables = append(tables, abi.Table{Set: r.Set, Binding: r.Binding, Part: getPrimaryDescriptorPart(r.Kind), Count: r.Count})
		if r.Kind == ir.CombinedImageSampler {
			tables = append(tables, abi.Table{Set: r.Set, Binding: r.Binding, Part: abi.Sampler, Count: r.Count})
		}
	}
	// Of aliased resources, the longest array sorts first and is kept. Count-1 wraps to the maximum for a runtime array.
	slices.SortFunc(tables, func(a, b abi.Table) int {
		return cmp.Or(compareDescriptorTables(a, b), cmp.Compare(b.Count-1, a.Count-1))
	})
	tables = slices.CompactFunc(tables, func(a, b abi.Table) bool { return compareDescriptorTables(a, b) == 0 })
	var offset uint64
	for i := range tables {
		t := &tables[i]
		if i > 0 && t.Set != tables[i-1].Set {
			offset = 0
		}
		t.Offset, t.Stride = uint32(offset), t.Part.Bytes()
		if offset += uint64(t.Stride) * uint64(cmp.Or(t.Count, abi.MaxRuntimeArrayLength)); offset > maxDescriptorSetBytes || t.Set >= abi.MaxSets {
			s.reportUnsupported("descriptor set %d of %d bytes: the limits are set %d and %d bytes", t.Set, offset, abi.MaxSets-1, maxDescriptorSetBytes)
			t.Set = 0
		}
	}
	s.launch.Tables = tables
}

func (s *selector) findDescriptorTable(descriptor ir.Value, part abi.Part) *abi.Table {
	r := s.irFunc.Resource(descriptor)
	i, _ := slices.BinarySearchFunc(s.launch.Tables, abi.Table{Set: r.Set, Binding: r.Binding, Part: part}, compareDescriptorTables)
	return &s.launch.Tables[i]
}

// forEachDescriptorPart calls visit for the hardware descriptors that are read through a Descriptor.
func (s *selector) forEachDescriptorPart(v ir.Value, visit func(abi.Part)) {
	kind, used := s.irFunc.Resource(v).Kind, s.valueStates[v].usedComponentMask
	if kind != ir.CombinedImageSampler || used&descriptorUseImage != 0 {
		visit(getPrimaryDescriptorPart(kind))
	}
	if kind == ir.CombinedImageSampler && used&descriptorUseSampler != 0 {
		visit(abi.Sampler)
	}
}

// getDescriptorPartPoolIndex returns the index in operandPool of one part of descriptor v.
func (s *selector) getDescriptorPartPoolIndex(v ir.Value, part abi.Part) int32 {
	state := &s.valueStates[v]
	if state.relatedIndex == 0 {
		s.operandPool = append(s.operandPool, mir.NewUndefOperand(), mir.NewUndefOperand())
		state.relatedIndex = int32(len(s.operandPool))
	}
	return state.relatedIndex - selectValue[int32](part == abi.Sampler, 1, 2)
}

func (s *selector) recordDescriptorUse(v ir.Value, in *ir.Instr) {
	if s.err != nil {
		return
	}
	index, isConstant := s.irFunc.Constant(in.Args[0])
	s.forEachDescriptorPart(v, func(part abi.Part) {
		t := s.findDescriptorTable(v, part)
		if s.markArgUsed(abi.SetPointer, int(t.Set)); isConstant {
			s.recordDescriptorLoad(v, t.Set, t.Offset+uint32(min(index, 1<<20))*t.Stride, part)
		}
	})
}

func (s *selector) recordDescriptorLoad(v ir.Value, set, offset uint32, part abi.Part) {
	if set == vertexDescriptorSet {
		s.markArgUsed(abi.VertexPointer, 0)
	}
	s.descriptorLoads = append(s.descriptorLoads, descriptorLoad{s.valueStates[v].blockMarker, set, offset, offset + part.Bytes(), s.getDescriptorPartPoolIndex(v, part)})
}

func (s *selector) selectDescriptor(v ir.Value, in *ir.Instr) {
	s.forEachDescriptorPart(v, func(part abi.Part) {
		if s.irFunc.At(in.Args[0]).Op == ir.Const {
			s.getDescriptorPart(v, part)
			return
		}
		t := s.findDescriptorTable(v, part)
		offset := s.emitSALU(isa.SLshlB32, s.getSGPROperand(in.Args[0]), newConstant(bits.TrailingZeros32(t.Stride)))
		loaded := s.emitScalarLoad(isa.SLoadDword, int(t.Stride/4), s.getArg(abi.SetPointer, int(t.Set)), offset, t.Offset)
		slot := s.getDescriptorPartPoolIndex(v, part)
		s.operandPool[slot] = loaded
	})
}

// maxHoistedDescriptorBytes limits the SGPRs that descriptors loaded in the entry block may occupy.
const maxHoistedDescriptorBytes = 128

func compareDescriptorLoads(a, b descriptorLoad) int {
	return cmp.Or(cmp.Compare(a.block, b.block), cmp.Compare(a.setIndex, b.setIndex), cmp.Compare(a.offset, b.offset))
}

// planDescriptorLoads sorts the descriptor loads. If they total at most maxHoistedDescriptorBytes,
// it emits each once in the entry block, to hide their latency.
func (s *selector) planDescriptorLoads() {
	s.allDescriptorLoads = append(s.allDescriptorLoads[:0], s.descriptorLoads...)
	for i := range s.descriptorLoads {
		s.descriptorLoads[i].block = 0
	}
	slices.SortFunc(s.descriptorLoads, compareDescriptorLoads)
	s.descriptorLoads = slices.CompactFunc(s.descriptorLoads, func(a, b descriptorLoad) bool { return compareDescriptorLoads(a, b) == 0 })
	var bytes uint32
	for _, l := range s.descriptorLoads {
		bytes += l.endOffset - l.offset
	}
	if bytes > maxHoistedDescriptorBytes {
		s.descriptorLoads = append(s.descriptorLoads[:0], s.allDescriptorLoads...)
		slices.SortFunc(s.descriptorLoads, compareDescriptorLoads)
	}
	for i, l := range s.descriptorLoads { // until the load is emitted, operandPool entry holds its index in descriptorLoads
		s.operandPool[l.poolIndex] = newConstant(i)
	}
	if bytes > maxHoistedDescriptorBytes {
		return
	}
	for i, l := range s.descriptorLoads { // in order of address, which needs the fewest loads
		if isConst(s.operandPool[l.poolIndex]) {
			s.loadAdjacentDescriptors(i)
		}
	}
	for _, l := range s.allDescriptorLoads {
		l.block = 0
		i, _ := slices.BinarySearchFunc(s.descriptorLoads, l, compareDescriptorLoads)
		s.operandPool[l.poolIndex] = s.operandPool[s.descriptorLoads[i].poolIndex]
	}
}

// getDescriptorPart returns the SGPRs of a hardware descriptor, and emits its load on first use.
func (s *selector) getDescriptorPart(v ir.Value, part abi.Part) mir.Operand {
	slot := s.getDescriptorPartPoolIndex(v, part)
	if isConst(s.operandPool[slot]) {
		s.loadAdjacentDescriptors(int(s.operandPool[slot].Bits()))
	}
	return s.operandPool[slot]
}

// loadAdjacentDescriptors emits descriptorLoads[i], merged with the adjacent loads of the same block.
func (s *selector) loadAdjacentDescriptors(i int) {
	const maxLoadBytes = 64
	loads, first, last := s.descriptorLoads, i, i
	canMerge := func(a, b, other int) bool {
		return a >= 0 && b < len(loads) && loads[a].block == loads[b].block && loads[a].setIndex == loads[b].setIndex &&
			loads[b].endOffset-loads[a].offset <= maxLoadBytes && isConst(s.operandPool[loads[other].poolIndex])
	}
	for canMerge(first, last+1, last+1) && loads[last].endOffset <= loads[last+1].offset {
		last++
	}
	for canMerge(first-1, last, first-1) && loads[first-1].endOffset <= loads[first].offset {
		first--
	}
	start, set := loads[first].offset, loads[first].setIndex
	pointer := s.getArg(selectValue(set == vertexDescriptorSet, abi.VertexPointer, abi.SetPointer), int(set%vertexDescriptorSet))
	all := s.emitScalarLoad(isa.SLoadDword, int(loads[last].endOffset-start)/4, pointer, zeroConstant, start)
	var storage [10]mir.Operand
	parts, at := storage[:0], start
	skipTo := func(offset uint32) {
		if offset > at {
			parts = append(parts, mir.NewSizedUndefOperand(int(offset-at)/4))
		}
	}
	for _, l := range loads[first : last+1] {
		skipTo(l.offset)
		s.operandPool[l.poolIndex], at = s.newSGPR(int(l.endOffset-l.offset)/4), l.endOffset
		parts = append(parts, s.operandPool[l.poolIndex])
	}
	skipTo(start + 4*uint32(s.getOperandSize(all)))
	s.mirFunc.Emit(mir.OpSplit, len(parts), append(parts, all)...)
}

func (s *selector) selectBufferSize(in *ir.Instr) mir.Operand {
	descriptor := s.getDescriptorPart(in.Args[0], abi.Buffer)
	padding := s.emitALU(isa.SAndB32, isa.VAndB32, newConstant(abi.PaddingBits), extractDword(descriptor, 3))
	return s.emitALU(isa.SSubU32, isa.VSubNcU32, extractDword(descriptor, 2), padding)
}
