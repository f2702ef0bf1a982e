// Package vkstate describes the state of a Vulkan pipeline as plain data. Enumerations have Vulkan's values.
// A type that names a Vulkan structure has its members in the same order, without sType and pNext.
package vkstate

// Pipeline is all that affects a pipeline's code, besides its shaders.
type Pipeline struct {
	// Flags is a VkPipelineCreateFlags.
	Flags  uint32
	Layout Layout
	// Graphics is zero for a compute pipeline.
	Graphics Graphics
}

// Stage is the state of one shader stage.
type Stage struct {
	// Flags is a VkPipelineShaderStageCreateFlags.
	Flags uint32
	// RequiredSubgroupSize is 0 if the driver may choose.
	RequiredSubgroupSize int
	Robustness           Robustness
}

// Robustness is a VkPipelineRobustnessCreateInfo. Zero selects the device's default.
type Robustness struct{ StorageBuffers, UniformBuffers, VertexInputs, Images uint32 }

// Layout is a pipeline layout.
type Layout struct {
	Sets               []SetLayout
	PushConstantRanges []PushConstantRange
}

// PushConstantRange is a VkPushConstantRange.
type PushConstantRange struct{ StageFlags, Offset, Size uint32 }

// SetLayout is a descriptor set layout.
type SetLayout struct {
	Flags    uint32
	Bindings []Binding
}

// Binding is one entry of a descriptor set layout.
type Binding struct {
	Binding, DescriptorType, DescriptorCount, StageFlags uint32
	// BindingFlags is a VkDescriptorBindingFlags.
	BindingFlags uint32
	// MutableTypes lists the types that a mutable descriptor can have.
	MutableTypes []uint32
	// Samplers is empty, or has an immutable sampler for each descriptor.
	Samplers []Sampler
}

// Sampler is a VkSamplerCreateInfo.
type Sampler struct {
	Flags, MagFilter, MinFilter, MipmapMode  uint32
	AddressModeU, AddressModeV, AddressModeW uint32
	MipLodBias                               float32
	AnisotropyEnable                         uint32
	MaxAnisotropy                            float32
	CompareEnable, CompareOp                 uint32
	MinLod, MaxLod                           float32
	BorderColor, UnnormalizedCoordinates     uint32
}

// Graphics is the fixed-function state of a graphics pipeline.
type Graphics struct {
	DynamicStates      []uint32
	VertexInput        VertexInput
	InputAssembly      InputAssembly
	PatchControlPoints uint32
	ViewportCount      uint32
	Rasterization      Rasterization
	Multisample        Multisample
	DepthStencil       DepthStencil
	ColorBlend         ColorBlend
	RenderTargets      RenderTargets
	// These extend the tessellation, viewport and rasterization state.
	TessellationExtensions, ViewportExtensions, RasterizationExtensions []Extension
}

// Extension is a chained structure whose members are all 32-bit words.
type Extension struct {
	StructureType uint32
	Members       [4]uint32
}

// VertexInput describes the vertex buffers.
type VertexInput struct {
	Bindings   []VertexBinding
	Attributes []VertexAttribute
	Divisors   []VertexDivisor
}

// VertexBinding is a VkVertexInputBindingDescription.
type VertexBinding struct{ Binding, Stride, InputRate uint32 }

// VertexAttribute is a VkVertexInputAttributeDescription.
type VertexAttribute struct{ Location, Binding, Format, Offset uint32 }

// VertexDivisor is a VkVertexInputBindingDivisorDescription.
type VertexDivisor struct{ Binding, Divisor uint32 }

// InputAssembly is a VkPipelineInputAssemblyStateCreateInfo.
type InputAssembly struct{ Flags, Topology, PrimitiveRestartEnable uint32 }

// Rasterization is a VkPipelineRasterizationStateCreateInfo.
type Rasterization struct {
	Flags, DepthClampEnable, RasterizerDiscardEnable                         uint32
	PolygonMode, CullMode, FrontFace, DepthBiasEnable                        uint32
	DepthBiasConstantFactor, DepthBiasClamp, DepthBiasSlopeFactor, LineWidth float32
}

// Multisample is the multisample state. A RasterizationSamples of 0 means one sample.
type Multisample struct {
	RasterizationSamples, SampleShadingEnable uint32
	MinSampleShading                          float32
	AlphaToCoverageEnable, AlphaToOneEnable   uint32
}

// DepthStencil is a VkPipelineDepthStencilStateCreateInfo.
type DepthStencil struct {
	Flags, DepthTestEnable, DepthWriteEnable, DepthCompareOp uint32
	DepthBoundsTestEnable, StencilTestEnable                 uint32
	Front, Back                                              StencilOp
	MinDepthBounds, MaxDepthBounds                           float32
}

// StencilOp is a VkStencilOpState.
type StencilOp struct{ FailOp, PassOp, DepthFailOp, CompareOp, CompareMask, WriteMask, Reference uint32 }

// ColorBlend is the colour blend state. A colour attachment past the end of Attachments is written without blending.
type ColorBlend struct {
	LogicOpEnable, LogicOp uint32
	Attachments            []BlendAttachment
	BlendConstants         [4]float32
}

// BlendAttachment is a VkPipelineColorBlendAttachmentState.
type BlendAttachment struct {
	BlendEnable                                            uint32
	SrcColorBlendFactor, DstColorBlendFactor, ColorBlendOp uint32
	SrcAlphaBlendFactor, DstAlphaBlendFactor, AlphaBlendOp uint32
	ColorWriteMask                                         uint32
}

// RenderTargets is a subpass, or the formats of dynamic rendering. An unused attachment has the format 0.
type RenderTargets struct {
	HasRenderPass  bool
	ViewMask       uint32
	Colors, Inputs []Attachment
	// A subpass has its one depth and stencil attachment in Depth.
	Depth, Stencil Attachment
}

// Attachment is the format and sample count of a render target.
type Attachment struct{ Format, Samples uint32 }
