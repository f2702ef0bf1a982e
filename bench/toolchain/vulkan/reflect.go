package vulkan

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/shaderbench/shaderbench/compiler/spirv/spv"
)

// Reflection here reads declarations only, so that a driver can compile shaders that the built-in compiler does not support.

// DescriptorType is a VkDescriptorType.
type DescriptorType uint32

// The types of descriptor.
const (
	Sampler               DescriptorType = 0
	CombinedImageSampler  DescriptorType = 1
	SampledImage          DescriptorType = 2
	StorageImage          DescriptorType = 3
	UniformTexelBuffer    DescriptorType = 4
	StorageTexelBuffer    DescriptorType = 5
	UniformBuffer         DescriptorType = 6
	StorageBuffer         DescriptorType = 7
	DynamicUniformBuffer  DescriptorType = 8
	DynamicStorageBuffer  DescriptorType = 9
	InputAttachment       DescriptorType = 10
	InlineUniformBlock    DescriptorType = 1000138000
	AccelerationStructure DescriptorType = 1000150000
	MutableDescriptor     DescriptorType = 1000351000
)

// Binding is one entry of a pipeline layout.
type Binding struct {
	Set, Binding uint32
	Type         DescriptorType
	Count        uint32
	// MutableTypes is not empty for a mutable descriptor, whose Type is then the one that a shader declares.
	MutableTypes         []DescriptorType
	HasImmutableSamplers bool
}

const (
	// runtimeArrayLength is the length given to a runtime array of descriptors.
	runtimeArrayLength    = 128
	maxDescriptorSetCount = 32
	maxAttachmentCount    = 8
	maxLocationCount      = 32
	maxTypeDepth          = 64
)

var executionModels = map[Stage]uint32{
	Vertex: spv.ExecutionModelVertex, TessellationControl: spv.ExecutionModelTessellationControl, TessellationEvaluation: spv.ExecutionModelTessellationEvaluation,
	Geometry: spv.ExecutionModelGeometry, Fragment: spv.ExecutionModelFragment, Compute: spv.ExecutionModelGLCompute,
	Task: spv.ExecutionModelTaskEXT, Mesh: spv.ExecutionModelMeshEXT,
}

type moduleReflection struct {
	Shader
	words           spv.Binary
	definitionsByID map[uint32]spv.Instruction
	// decorations is keyed by an id and a decoration, and memberDecorations has a member index between the two.
	decorations       map[[2]uint32]uint32
	memberDecorations map[[3]uint32]uint32

	// entryFunctionID, interfaceIDs and executionModes belong to the entry point. A mode maps to its first operand.
	entryFunctionID uint32
	interfaceIDs    []uint32
	executionModes  map[uint32]uint32

	bindings             []Binding
	hasSecondColor       bool
	hasPushConstants     bool
	capabilities         []uint32
	instructionSets      []string
	inputs, outputs      []interfaceSlot
	inputAttachmentCount uint32
	// specConstantSizes has the size of each specialisation constant.
	specConstantSizes map[uint32]uint32
}

func reflectModule(shader Shader) (*moduleReflection, error) {
	words, err := spv.Decode(shader.SPIRV, nil)
	if err != nil {
		return nil, err
	}
	m := &moduleReflection{
		Shader: shader, words: words, definitionsByID: map[uint32]spv.Instruction{}, decorations: map[[2]uint32]uint32{},
		memberDecorations: map[[3]uint32]uint32{}, executionModes: map[uint32]uint32{}, specConstantSizes: map[uint32]uint32{},
	}
	for _, instruction := range words.IterateDeclarations() {
		m.addDeclaration(instruction)
	}
	if m.inputAttachmentCount > maxAttachmentCount {
		return nil, fmt.Errorf("input attachment count %d exceeds the limit of %d", m.inputAttachmentCount, maxAttachmentCount)
	}
	for _, b := range m.bindings {
		if b.Set >= maxDescriptorSetCount {
			return nil, fmt.Errorf("descriptor set %d exceeds the limit of %d", b.Set, maxDescriptorSetCount-1)
		}
	}
	return m, nil
}

func (m *moduleReflection) findDecoration(id, kind uint32) (uint32, bool) {
	value, ok := m.decorations[[2]uint32{id, kind}]
	return value, ok
}

func (m *moduleReflection) addDeclaration(d spv.Instruction) {
	switch op := d.Op; {
	case op == spv.OpCapability:
		m.capabilities = append(m.capabilities, d.Operands.GetWordOrZero(0))
	case op == spv.OpExtInstImport && len(d.Operands) > 1:
		m.instructionSets = append(m.instructionSets, d.Operands[1:].DecodeString())
	case op == spv.OpEntryPoint:
		name := spv.EncodeString(m.Entry)
		if rest := d.Operands[min(2, len(d.Operands)):]; d.Operands.GetWordOrZero(0) == executionModels[m.Stage] && slices.Equal(rest[:min(len(name), len(rest))], name) {
			m.entryFunctionID, m.interfaceIDs = d.Operands[1], rest[len(name):]
		}
	case op == spv.OpExecutionMode && d.Operands.GetWordOrZero(0) == m.entryFunctionID:
		m.executionModes[d.Operands.GetWordOrZero(1)] = d.Operands.GetWordOrZero(2)
	case op == spv.OpMemberDecorate:
		m.memberDecorations[[3]uint32{d.Operands.GetWordOrZero(0), d.Operands.GetWordOrZero(1), d.Operands.GetWordOrZero(2)}] = d.Operands.GetWordOrZero(3)
	case op == spv.OpDecorate:
		m.decorations[[2]uint32{d.Operands.GetWordOrZero(0), d.Operands.GetWordOrZero(1)}] = d.Operands.GetWordOrZero(2)
	case op >= spv.OpTypeVoid && op <= spv.OpTypePointer || op == spv.OpTypeAccelerationStructureKHR:
		m.definitionsByID[d.Operands.GetWordOrZero(0)] = d
	case op == spv.OpConstant || op >= spv.OpSpecConstantTrue && op <= spv.OpSpecConstant:
		m.definitionsByID[d.Operands.GetWordOrZero(1)] = d
		if id, ok := m.findDecoration(d.Operands.GetWordOrZero(1), spv.DecorationSpecID); ok {
			m.specConstantSizes[id] = min(cmp.Or(m.definitionsByID[d.Operands.GetWordOrZero(0)].Operands.GetWordOrZero(1)/8, 4), 8)
		}
	case op == spv.OpVariable:
		m.definitionsByID[d.Operands.GetWordOrZero(1)] = d
		m.addVariable(d.Operands.GetWordOrZero(1), m.definitionsByID[m.definitionsByID[d.Operands.GetWordOrZero(0)].Operands.GetWordOrZero(2)], d.Operands.GetWordOrZero(2))
	}
}

func (m *moduleReflection) resolveArrayLength(array spv.Instruction) uint32 {
	if array.Op == spv.OpTypeRuntimeArray || m.definitionsByID[array.Operands.GetWordOrZero(2)].Operands == nil {
		return runtimeArrayLength
	}
	if id, ok := m.findDecoration(array.Operands.GetWordOrZero(2), spv.DecorationSpecID); ok && m.Constants[id] != 0 {
		return uint32(m.Constants[id])
	}
	return m.definitionsByID[array.Operands.GetWordOrZero(2)].Operands.GetWordOrZero(2)
}

func (m *moduleReflection) addVariable(id uint32, t spv.Instruction, class uint32) {
	switch {
	case class == spv.StorageClassPushConstant:
		m.hasPushConstants = true
	case (class == spv.StorageClassInput || class == spv.StorageClassOutput) && slices.Contains(m.interfaceIDs, id):
		m.addInterfaceVariable(id, t, class == spv.StorageClassInput)
	case class == spv.StorageClassUniformConstant || class == spv.StorageClassUniform || class == spv.StorageClassStorageBuffer:
		b := Binding{Count: 1}
		b.Set, _ = m.findDecoration(id, spv.DecorationDescriptorSet)
		b.Binding, _ = m.findDecoration(id, spv.DecorationBinding)
		for depth := 0; (t.Op == spv.OpTypeArray || t.Op == spv.OpTypeRuntimeArray) && depth < maxTypeDepth; depth++ {
			b.Count, t = b.Count*m.resolveArrayLength(t), m.definitionsByID[t.Operands.GetWordOrZero(1)]
		}
		if b.Type = m.resolveDescriptorType(t, class); b.Type == InputAttachment {
			first, _ := m.findDecoration(id, spv.DecorationInputAttachmentIndex)
			m.inputAttachmentCount = max(m.inputAttachmentCount, first+b.Count)
		}
		m.bindings = append(m.bindings, b)
	}
}

func (m *moduleReflection) resolveDescriptorType(t spv.Instruction, class uint32) DescriptorType {
	_, bufferBlock := m.findDecoration(t.Operands.GetWordOrZero(0), spv.DecorationBufferBlock)
	image := t
	if t.Op == spv.OpTypeSampledImage {
		image = m.definitionsByID[t.Operands.GetWordOrZero(1)]
	}
	switch storage := image.Operands.GetWordOrZero(6) == spv.ImageSampledStorage; {
	case class == spv.StorageClassStorageBuffer || bufferBlock:
		return StorageBuffer
	case t.Op == spv.OpTypeSampler:
		return Sampler
	case t.Op == spv.OpTypeAccelerationStructureKHR:
		return AccelerationStructure
	case image.Op != spv.OpTypeImage:
		return UniformBuffer
	case image.Operands.GetWordOrZero(2) == spv.DimSubpassData:
		return InputAttachment
	case image.Operands.GetWordOrZero(2) == spv.DimBuffer && storage:
		return StorageTexelBuffer
	case image.Operands.GetWordOrZero(2) == spv.DimBuffer:
		return UniformTexelBuffer
	case storage:
		return StorageImage
	case t.Op == spv.OpTypeSampledImage:
		return CombinedImageSampler
	}
	return SampledImage
}
