package vulkan

import (
	"unsafe"

	"github.com/shaderbench/shaderbench/bench/workload/vkstate"
)

// The structures below mirror Vulkan's on 64-bit systems. Blank fields are always zero.

// objectHandle is any Vulkan object.
type objectHandle uintptr

// baseStructure starts every structure that can be chained.
type baseStructure struct {
	structureType uint32
	next          unsafe.Pointer
}

func newBaseStructure(k uint32) baseStructure { return baseStructure{structureType: k} }

// insertNext inserts other into the pNext chain, directly after h.
func (h *baseStructure) insertNext(other *baseStructure) {
	other.next, h.next = h.next, unsafe.Pointer(other)
}

// newStructure returns a chainable structure whose members after sType and pNext are those of value.
func newStructure[T any](structureType uint32, value T) *baseStructure {
	return &(&struct {
		baseStructure
		value T
	}{newBaseStructure(structureType), value}).baseStructure
}

// countedArray is a count followed by a pointer, where the count starts on a multiple of 8 bytes.
type countedArray[T any] struct {
	count uint32
	items *T
}

func newCountedArray[T any](items []T) countedArray[T] {
	return countedArray[T]{uint32(len(items)), unsafe.SliceData(items)}
}

// countedArrayWithFlags is a list whose count follows a word of flags.
type countedArrayWithFlags[T any] struct {
	flags, count uint32
	items        *T
}

func newCountedArrayWithFlags[T any](flags uint32, items []T) countedArrayWithFlags[T] {
	return countedArrayWithFlags[T]{flags, uint32(len(items)), unsafe.SliceData(items)}
}

// Values of VkStructureType.
const (
	structureTypeApplicationInfo                                    = 0
	structureTypeInstanceCreateInfo                                 = 1
	structureTypeDeviceQueueCreateInfo                              = 2
	structureTypeDeviceCreateInfo                                   = 3
	structureTypeShaderModuleCreateInfo                             = 16
	structureTypePipelineShaderStageCreateInfo                      = 18
	structureTypePipelineVertexInputStateCreateInfo                 = 19
	structureTypePipelineInputAssemblyStateCreateInfo               = 20
	structureTypePipelineTessellationStateCreateInfo                = 21
	structureTypePipelineViewportStateCreateInfo                    = 22
	structureTypePipelineRasterizationStateCreateInfo               = 23
	structureTypePipelineMultisampleStateCreateInfo                 = 24
	structureTypePipelineDepthStencilStateCreateInfo                = 25
	structureTypePipelineColorBlendStateCreateInfo                  = 26
	structureTypePipelineDynamicStateCreateInfo                     = 27
	structureTypeGraphicsPipelineCreateInfo                         = 28
	structureTypeComputePipelineCreateInfo                          = 29
	structureTypePipelineLayoutCreateInfo                           = 30
	structureTypeSamplerCreateInfo                                  = 31
	structureTypeDescriptorSetLayoutCreateInfo                      = 32
	structureTypeRenderPassCreateInfo                               = 38
	structureTypePhysicalDeviceVulkan11Features                     = 49
	structureTypePhysicalDeviceVulkan12Features                     = 51
	structureTypePhysicalDeviceVulkan13Features                     = 53
	structureTypePipelineRenderingCreateInfo                        = 1000044002
	structureTypeRenderPassMultiviewCreateInfo                      = 1000053000
	structureTypePhysicalDeviceFeatures2                            = 1000059000
	structureTypePhysicalDeviceProperties2                          = 1000059001
	structureTypePipelineRobustnessCreateInfo                       = 1000068000
	structureTypePhysicalDevicePipelineRobustnessFeatures           = 1000068001
	structureTypePhysicalDeviceAccelerationStructureFeatures        = 1000150013
	structureTypeDescriptorSetLayoutBindingFlagsCreateInfo          = 1000161000
	structureTypePipelineVertexInputDivisorStateCreateInfo          = 1000190001
	structureTypePhysicalDeviceDriverProperties                     = 1000196000
	structureTypePhysicalDeviceSubgroupSizeControlProperties        = 1000225000
	structureTypePipelineShaderStageRequiredSubgroupSizeCreateInfo  = 1000225001
	structureTypePhysicalDevicePipelineExecutablePropertiesFeatures = 1000269000
	structureTypePipelineInfo                                       = 1000269001
	structureTypePipelineExecutableProperties                       = 1000269002
	structureTypePipelineExecutableInfo                             = 1000269003
	structureTypePipelineExecutableStatistic                        = 1000269004
	structureTypePipelineExecutableInternalRepresentation           = 1000269005
	structureTypePhysicalDeviceGraphicsPipelineLibraryFeatures      = 1000320000
	structureTypeGraphicsPipelineLibraryCreateInfo                  = 1000320002
	structureTypePhysicalDeviceMeshShaderFeatures                   = 1000328000
	structureTypePhysicalDeviceRayQueryFeatures                     = 1000348013
	structureTypePhysicalDeviceMutableDescriptorTypeFeatures        = 1000351000
	structureTypeMutableDescriptorTypeCreateInfo                    = 1000351002
	structureTypePhysicalDeviceVertexInputDynamicStateFeatures      = 1000352000
	structureTypePhysicalDeviceExtendedDynamicState2Features        = 1000377000
	structureTypePhysicalDeviceExtendedDynamicState3Features        = 1000455000
	structureTypePhysicalDeviceMaintenance5Features                 = 1000470000
	structureTypePipelineCreateFlags2CreateInfo                     = 1000470005
	structureTypePhysicalDevicePipelineBinaryFeatures               = 1000483000
	structureTypePipelineBinaryCreateInfo                           = 1000483001
	structureTypePipelineBinaryKey                                  = 1000483003
	structureTypePipelineBinaryDataInfo                             = 1000483006
	structureTypePipelineBinaryHandlesInfo                          = 1000483009
)

type applicationInfo struct {
	baseStructure
	_             [3]uintptr
	_, apiVersion uint32
}

type instanceCreateInfo struct {
	baseStructure
	_               uint32
	applicationInfo *applicationInfo
	_, _            countedArray[*byte]
}

// physicalDeviceFeatures stands for any structure of VkBool32 features. Its array is larger than all of them.
type physicalDeviceFeatures struct {
	baseStructure
	featureFlags [64]uint32
}

type physicalDeviceProperties2 struct {
	baseStructure
	apiVersion           uint32
	_                    [4]uint32
	deviceName           [256]byte
	_                    [52]byte
	maxPushConstantsSize uint32
	_                    [62]uint64
}

type physicalDeviceDriverProperties struct {
	baseStructure
	driverID      uint32
	_, driverInfo [256]byte
	_             uint32
}

type physicalDeviceSubgroupSizeControlProperties struct {
	baseStructure
	minSubgroupSize, maxSubgroupSize, _, _ uint32
}

type extensionProperties struct {
	extensionName [256]byte
	_             uint32
}

type deviceQueueCreateInfo struct {
	baseStructure
	_, _            uint32
	queuePriorities countedArray[float32]
}

type deviceCreateInfo struct {
	baseStructure
	queueCreateInfos         countedArrayWithFlags[deviceQueueCreateInfo]
	_, enabledExtensionNames countedArray[*byte]
	_                        uintptr
}

type shaderModuleCreateInfo struct {
	baseStructure
	_        uint32
	codeSize uintptr
	code     *uint32
}

type descriptorSetLayoutBinding struct {
	binding, descriptorType, descriptorCount, stageFlags uint32
	immutableSamplers                                    *objectHandle
}

type pipelineLayoutCreateInfo struct {
	baseStructure
	setLayouts         countedArrayWithFlags[objectHandle]
	pushConstantRanges countedArray[vkstate.PushConstantRange]
}

type specializationMapEntry struct {
	constantID, offset uint32
	size               uintptr
}

type specializationInfo struct {
	mapEntries countedArray[specializationMapEntry]
	dataSize   uintptr
	data       *uint64
}

type pipelineShaderStageCreateInfo struct {
	baseStructure
	flags, stage       uint32
	module             objectHandle
	entryPointName     *byte
	specializationInfo *specializationInfo
}

// singleFieldStructure is any chained structure whose only field is 32 or 64 bits.
type singleFieldStructure struct {
	baseStructure
	value uint64
}

type computePipelineCreateInfo struct {
	baseStructure
	flags  uint32
	stage  pipelineShaderStageCreateInfo
	layout objectHandle
	_, _   uintptr
}

type attachmentDescription struct {
	_, format, samples         uint32
	_                          [4]uint32
	initialLayout, finalLayout uint32
}

type attachmentReference struct{ attachmentIndex, layout uint32 }

type subpassDescription struct {
	_, _                               uint32
	inputAttachments, colorAttachments countedArray[attachmentReference]
	_                                  uintptr
	depthStencilAttachment             *attachmentReference
	_                                  countedArray[uint32]
}

type renderPassCreateInfo struct {
	baseStructure
	attachments countedArrayWithFlags[attachmentDescription]
	subpasses   countedArray[subpassDescription]
	_           countedArray[uint32]
}

// The next five types are the members after sType and pNext of the create-info structures that they name.

type renderingFormats struct {
	colorFormats               countedArrayWithFlags[uint32]
	depthFormat, stencilFormat uint32
}

type vertexInputState struct {
	bindings   countedArrayWithFlags[vkstate.VertexBinding]
	attributes countedArray[vkstate.VertexAttribute]
}

type viewportState struct {
	viewports countedArrayWithFlags[[6]float32]
	scissors  countedArray[[4]uint32]
}

type multisampleState struct {
	_, rasterizationSamples, sampleShadingEnable uint32
	minSampleShading                             float32
	_                                            uintptr
	alphaToCoverageEnable, alphaToOneEnable      uint32
}

type colorBlendState struct {
	_, logicOpEnable uint32
	// attachments has logicOp in the position of the flags.
	attachments    countedArrayWithFlags[vkstate.BlendAttachment]
	blendConstants [4]float32
}

type graphicsPipelineCreateInfo struct {
	baseStructure
	stages                                                                                     countedArrayWithFlags[pipelineShaderStageCreateInfo]
	vertexInputState, inputAssemblyState, tessellationState, viewportState, rasterizationState *baseStructure
	multisampleState, depthStencilState, colorBlendState, dynamicState                         *baseStructure
	layout, renderPass                                                                         objectHandle
	_                                                                                          [3]uintptr
}

type pipelineExecutableProperties struct {
	baseStructure
	stages       uint32
	_, _         [256]byte
	subgroupSize uint32
}

type pipelineExecutableInfo struct {
	baseStructure
	pipeline        objectHandle
	executableIndex uint32
}

type pipelineExecutableStatistic struct {
	baseStructure
	name, _ [256]byte
	format  uint32
	value   uint64
}

type pipelineExecutableInternalRepresentation struct {
	baseStructure
	name, _  [256]byte
	_        uint32
	dataSize uintptr
	data     *byte
}

type pipelineBinaryCreateInfo struct {
	baseStructure
	_        uintptr
	pipeline objectHandle
	_        uintptr
}

type pipelineBinaryHandlesInfo struct {
	baseStructure
	pipelineBinaries countedArray[objectHandle]
}

type pipelineBinaryKey struct {
	baseStructure
	_ [9]uint32
}
