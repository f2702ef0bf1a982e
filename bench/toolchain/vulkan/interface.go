package vulkan

import (
	"slices"

	"github.com/shaderbench/shaderbench/compiler/spirv/spv"
)

// The execution modes and the decoration that only geometry, tessellation and mesh shaders have.
const (
	modeSpacingEqual            = 1
	modeSpacingFractionalEven   = 2
	modeSpacingFractionalOdd    = 3
	modeVertexOrderCw           = 4
	modeVertexOrderCcw          = 5
	modeInputPoints             = 19
	modeInputLines              = 20
	modeInputLinesAdjacency     = 21
	modeTriangles               = 22
	modeInputTrianglesAdjacency = 23
	modeQuads                   = 24
	modeIsolines                = 25
	modeOutputVertices          = 26
	modeOutputPrimitives        = 5270
	modeOutputTriangles         = 5298

	decorationPatch = 15
)

// interfaceSlot is one location of a stage's inputs or outputs.
type interfaceSlot struct {
	location, componentCount, numericType uint32
	isPatch                               bool
}

// The numeric types, in the order of Vulkan's formats.
const (
	numericUint = iota
	numericSint
	numericFloat
)

// selectFormat returns the VkFormat with 32 bits for each component.
func (s interfaceSlot) selectFormat() Format {
	return Format(98 + 3*(min(max(s.componentCount, 1), 4)-1) + s.numericType)
}

var vec4Format = interfaceSlot{componentCount: 4, numericType: numericFloat}.selectFormat()

// addInterfaceVariable adds the locations of an input or output of type t.
func (m *moduleReflection) addInterfaceVariable(id uint32, t spv.Instruction, isInput bool) {
	slots := &m.outputs
	if isInput {
		slots = &m.inputs
	}
	var first interfaceSlot
	_, first.isPatch = m.findDecoration(id, decorationPatch)
	first.componentCount, _ = m.findDecoration(id, spv.DecorationComponent)
	if _, hasPatchMember := m.memberDecorations[[3]uint32{t.Operands.GetWordOrZero(0), 0, decorationPatch}]; hasPatchMember {
		first.isPatch = true
	}
	if isPerVertex := m.Stage == TessellationControl || isInput && m.Stage&(TessellationEvaluation|Geometry) != 0; isPerVertex && !first.isPatch {
		t = m.definitionsByID[t.Operands.GetWordOrZero(1)]
	}
	if index, _ := m.findDecoration(id, spv.DecorationIndex); index != 0 {
		m.hasSecondColor = true
	}
	var hasLocation bool
	if first.location, hasLocation = m.findDecoration(id, spv.DecorationLocation); !hasLocation {
		first.location = maxLocationCount // a block's members may have their own
	}
	remainingVisitCount := maxTypeDepth * maxLocationCount
	m.addSlots(slots, first, t, &remainingVisitCount)
}

// addSlots adds the locations of a value that starts after next.componentCount components of next.location.
// It returns the location after them.
func (m *moduleReflection) addSlots(slots *[]interfaceSlot, next interfaceSlot, t spv.Instruction, remainingVisitCount *int) uint32 {
	if *remainingVisitCount--; *remainingVisitCount < 0 {
		return maxLocationCount
	}
	element, componentCount := m.definitionsByID[t.Operands.GetWordOrZero(1)], uint32(1)
	switch t.Op {
	case spv.OpTypeArray, spv.OpTypeMatrix:
		count := t.Operands.GetWordOrZero(2)
		if t.Op == spv.OpTypeArray {
			count = m.resolveArrayLength(t)
		}
		for ; count > 0 && next.location < maxLocationCount; count-- {
			next.location = m.addSlots(slots, next, element, remainingVisitCount)
		}
		return next.location
	case spv.OpTypeStruct:
		for i := 1; i < len(t.Operands); i++ {
			if location, ok := m.memberDecorations[[3]uint32{t.Operands[0], uint32(i - 1), spv.DecorationLocation}]; ok {
				next.location = location
			}
			next.location = m.addSlots(slots, next, m.definitionsByID[t.Operands[i]], remainingVisitCount)
		}
		return next.location
	case spv.OpTypeVector:
		t, componentCount = element, min(t.Operands.GetWordOrZero(2), 4)
	default:
	}
	if next.numericType = numericFloat; t.Op == spv.OpTypeInt {
		next.numericType = min(t.Operands.GetWordOrZero(2), numericSint)
	}
	if t.Operands.GetWordOrZero(1) == 64 {
		next.numericType, componentCount = numericUint, 2*componentCount
	}
	for rest := min(next.componentCount, 3) + componentCount; rest > 0 && next.location < maxLocationCount; rest, next.location = rest-next.componentCount, next.location+1 {
		next.componentCount = min(rest, 4)
		if i := slices.IndexFunc(*slots, func(s interfaceSlot) bool { return s.location == next.location }); i >= 0 {
			(*slots)[i].componentCount = max((*slots)[i].componentCount, next.componentCount)
		} else {
			*slots = append(*slots, next)
		}
	}
	return next.location
}

// writesPointSize reports whether the code stores to the variable, or takes a pointer to the member of a block.
func (m *moduleReflection) writesPointSize() bool {
	for _, in := range m.words.IterateInstructions() {
		var builtIn uint32
		switch in.Op {
		case spv.OpStore:
			builtIn, _ = m.findDecoration(in.Operands.GetWordOrZero(0), spv.DecorationBuiltIn)
		case spv.OpAccessChain, spv.OpInBoundsAccessChain:
			pointerType := m.definitionsByID[m.definitionsByID[in.Operands.GetWordOrZero(2)].Operands.GetWordOrZero(0)]
			builtIn = m.memberDecorations[[3]uint32{pointerType.Operands.GetWordOrZero(2), m.definitionsByID[in.Operands.GetWordOrZero(3)].Operands.GetWordOrZero(2), spv.DecorationBuiltIn}]
		default:
		}
		if builtIn == spv.BuiltInPointSize {
			return true
		}
	}
	return false
}

func (m *moduleReflection) hasAnyMode(modes ...uint32) bool {
	return slices.ContainsFunc(modes, func(mode uint32) bool {
		_, ok := m.executionModes[mode]
		return ok
	})
}

// countControlPoints returns the size of a tessellation shader's patch, which its domain suggests if it does not declare one.
func (m *moduleReflection) countControlPoints() uint32 {
	switch {
	case m.hasAnyMode(modeOutputVertices):
		return min(max(m.executionModes[modeOutputVertices], 1), maxPatchVertexCount)
	case m.hasAnyMode(modeQuads, modeIsolines):
		return 4
	}
	return 3
}

func (m *moduleReflection) findInputTopology() Topology {
	for mode, topology := range map[uint32]Topology{
		modeInputPoints: PointList, modeInputLines: LineList, modeInputLinesAdjacency: LineListWithAdjacency, modeInputTrianglesAdjacency: TriangleListWithAdjacency,
	} {
		if m.hasAnyMode(mode) {
			return topology
		}
	}
	return TriangleList
}
