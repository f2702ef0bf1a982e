package vulkan

import (
	"fmt"
	"math"
	"slices"

	"github.com/shaderbench/shaderbench/bench/workload/vkstate"
)

// describeGraphics gives the state in which a driver keeps every output of a shader.
func (s *State) describeGraphics() vkstate.Graphics {
	const less, always, replace, depthStencilFormat = 1, 7, 2, 130
	// Stencil always gets the reference value, so that drivers keep a stencil export.
	stencil := vkstate.StencilOp{PassOp: replace, CompareOp: always, WriteMask: 0xff}
	g := vkstate.Graphics{
		InputAssembly: vkstate.InputAssembly{Topology: uint32(s.Topology)}, PatchControlPoints: s.PatchControlPointCount, Rasterization: vkstate.Rasterization{LineWidth: 1},
		DepthStencil: vkstate.DepthStencil{DepthTestEnable: 1, DepthWriteEnable: 1, DepthCompareOp: less, StencilTestEnable: 1, Front: stencil, Back: stencil},
		RenderTargets: vkstate.RenderTargets{
			HasRenderPass: true, Depth: vkstate.Attachment{Format: depthStencilFormat},
			Inputs: slices.Repeat([]vkstate.Attachment{{Format: uint32(vec4Format)}}, int(s.InputAttachmentCount)),
		},
	}
	for _, format := range s.ColorFormats {
		g.RenderTargets.Colors = append(g.RenderTargets.Colors, vkstate.Attachment{Format: uint32(format)})
	}
	if s.IsDualSourceBlended {
		const one, secondColor, secondAlpha = 1, 15, 17
		g.ColorBlend.Attachments = []vkstate.BlendAttachment{{
			BlendEnable: 1, SrcColorBlendFactor: one, DstColorBlendFactor: secondColor, SrcAlphaBlendFactor: one, DstAlphaBlendFactor: secondAlpha, ColorWriteMask: 15,
		}}
	}
	for i, a := range s.VertexAttributes {
		g.VertexInput.Attributes = append(g.VertexInput.Attributes, vkstate.VertexAttribute{Location: a.Location, Format: uint32(a.Format), Offset: uint32(vertexAttributeBytes * i)})
		g.VertexInput.Bindings = []vkstate.VertexBinding{{Stride: uint32(vertexAttributeBytes * (i + 1))}}
	}
	return g
}

// knownDynamicStates holds the ranges of VkDynamicState that both RADV and ANV parse.
var knownDynamicStates = [][2]uint32{
	{0, 8}, {1000099000, 1000099002}, {1000143000, 1000143000}, {1000226000, 1000226000}, {1000259000, 1000259000}, {1000267000, 1000267011},
	{1000352000, 1000352000}, {1000377000, 1000377004}, {1000381000, 1000381000}, {1000455002, 1000455017}, {1000455019, 1000455022}, {1000524000, 1000524000},
}

func checkDynamicStates(states []uint32) {
	for _, state := range states {
		if !slices.ContainsFunc(knownDynamicStates, func(bounds [2]uint32) bool { return state >= bounds[0] && state <= bounds[1] }) {
			panicCallErrorf("%w", MissingFeatureError(fmt.Sprint("dynamic state ", state)))
		}
	}
}

func (pb *pipelineBuilder) createRenderPass() {
	const generalLayout, unusedAttachment = 1, math.MaxUint32
	targets := pb.graphics.RenderTargets
	var descriptions []attachmentDescription
	addAttachments := func(attachments ...vkstate.Attachment) countedArray[attachmentReference] {
		references := slices.Repeat([]attachmentReference{{unusedAttachment, generalLayout}}, len(attachments))
		for i, a := range attachments {
			if a.Format != 0 {
				references[i].attachmentIndex = uint32(len(descriptions))
				descriptions = append(descriptions, attachmentDescription{format: a.Format, samples: max(a.Samples, 1), initialLayout: generalLayout, finalLayout: generalLayout})
			}
		}
		return newCountedArray(references)
	}
	subpass := subpassDescription{colorAttachments: addAttachments(targets.Colors...), inputAttachments: addAttachments(targets.Inputs...), depthStencilAttachment: addAttachments(targets.Depth).items}
	info := &renderPassCreateInfo{baseStructure: newBaseStructure(structureTypeRenderPassCreateInfo), attachments: newCountedArrayWithFlags(0, descriptions), subpasses: newCountedArray([]subpassDescription{subpass})}
	if targets.ViewMask != 0 {
		info.insertNext(newStructure(structureTypeRenderPassMultiviewCreateInfo, [3]countedArray[uint32]{newCountedArray([]uint32{targets.ViewMask})}))
	}
	pb.renderPass = pb.createObject("RenderPass", info)
}

func buildRenderingInfo(targets vkstate.RenderTargets) *baseStructure {
	var formats []uint32
	for _, color := range targets.Colors {
		formats = append(formats, color.Format)
	}
	// The view mask has the position of the flags.
	return newStructure(structureTypePipelineRenderingCreateInfo, renderingFormats{newCountedArrayWithFlags(targets.ViewMask, formats), targets.Depth.Format, targets.Stencil.Format})
}

func buildVertexInputState(input vkstate.VertexInput) *baseStructure {
	info := newStructure(structureTypePipelineVertexInputStateCreateInfo, vertexInputState{newCountedArrayWithFlags(0, input.Bindings), newCountedArray(input.Attributes)})
	if len(input.Divisors) > 0 {
		info.insertNext(newStructure(structureTypePipelineVertexInputDivisorStateCreateInfo, newCountedArray(input.Divisors)))
	}
	return info
}

func buildColorBlendState(g *vkstate.Graphics) *baseStructure {
	attachments := slices.Repeat([]vkstate.BlendAttachment{{ColorWriteMask: 15}}, len(g.RenderTargets.Colors))
	copy(attachments, g.ColorBlend.Attachments)
	return newStructure(structureTypePipelineColorBlendStateCreateInfo, colorBlendState{
		logicOpEnable: g.ColorBlend.LogicOpEnable, attachments: newCountedArrayWithFlags(g.ColorBlend.LogicOp, attachments), blendConstants: g.ColorBlend.BlendConstants,
	})
}

func chainExtensions(info *baseStructure, extensions []vkstate.Extension) *baseStructure {
	for _, e := range extensions {
		info.insertNext(newStructure(e.StructureType, e.Members))
	}
	return info
}

func (pb *pipelineBuilder) buildGraphicsPipelineCreateInfo(flags uint32) *graphicsPipelineCreateInfo {
	g := &pb.graphics
	viewportCount, m := int(max(g.ViewportCount, 1)), g.Multisample
	viewports := viewportState{
		newCountedArrayWithFlags(0, slices.Repeat([][6]float32{{0, 0, 256, 256, 0, 1}}, viewportCount)), newCountedArray(slices.Repeat([][4]uint32{{0, 0, 256, 256}}, viewportCount)),
	}
	info := &graphicsPipelineCreateInfo{
		baseStructure: newBaseStructure(structureTypeGraphicsPipelineCreateInfo), stages: newCountedArrayWithFlags(flags, pb.stageCreateInfos), layout: pb.layout, renderPass: pb.renderPass,
		vertexInputState:   buildVertexInputState(g.VertexInput),
		inputAssemblyState: newStructure(structureTypePipelineInputAssemblyStateCreateInfo, g.InputAssembly),
		tessellationState:  chainExtensions(newStructure(structureTypePipelineTessellationStateCreateInfo, [2]uint32{0, g.PatchControlPoints}), g.TessellationExtensions),
		viewportState:      chainExtensions(newStructure(structureTypePipelineViewportStateCreateInfo, viewports), g.ViewportExtensions),
		rasterizationState: chainExtensions(newStructure(structureTypePipelineRasterizationStateCreateInfo, g.Rasterization), g.RasterizationExtensions),
		multisampleState: newStructure(structureTypePipelineMultisampleStateCreateInfo, multisampleState{
			rasterizationSamples: max(m.RasterizationSamples, 1), sampleShadingEnable: m.SampleShadingEnable, minSampleShading: m.MinSampleShading,
			alphaToCoverageEnable: m.AlphaToCoverageEnable, alphaToOneEnable: m.AlphaToOneEnable,
		}),
		depthStencilState: newStructure(structureTypePipelineDepthStencilStateCreateInfo, g.DepthStencil),
		colorBlendState:   buildColorBlendState(g),
		dynamicState:      newStructure(structureTypePipelineDynamicStateCreateInfo, newCountedArrayWithFlags(0, g.DynamicStates)),
	}
	if !g.RenderTargets.HasRenderPass {
		info.insertNext(buildRenderingInfo(g.RenderTargets))
	}
	return info
}
