package fossilize

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/workload/vkstate"
)

// libraryParts is a VkGraphicsPipelineLibraryFlagsEXT.
type libraryParts uint64

const (
	vertexInputPart libraryParts = 1 << iota
	preRasterizationPart
	fragmentShaderPart
	fragmentOutputPart
	allParts = vertexInputPart | preRasterizationPart | fragmentShaderPart | fragmentOutputPart
)

const (
	maxColorAttachmentCount, maxInputAttachmentCount = 8, 64
	maxViewportCount, maxDynamicStateCount           = 16, 256
	// maxVertexInputIndex is the last location and the last binding of a vertex attribute.
	maxVertexInputIndex = 31
	unusedAttachment    = math.MaxUint32
)

// graphicsRecord has a nil pointer for each block of state that is absent.
type graphicsRecord struct {
	RenderPass       bench.Hash
	Subpass          uint32
	DynamicState     struct{ DynamicState []uint32 }
	VertexInputState *struct {
		extensionChain
		vkstate.VertexInput
	}
	InputAssemblyState *vkstate.InputAssembly
	TessellationState  *struct {
		extensionChain
		PatchControlPoints uint32
	}
	ViewportState *struct {
		extensionChain
		ViewportCount uint32
	}
	RasterizationState *struct {
		extensionChain
		vkstate.Rasterization
	}
	MultisampleState  *vkstate.Multisample
	DepthStencilState *vkstate.DepthStencil
	ColorBlendState   *vkstate.ColorBlend
}

// mergeGraphicsState copies the blocks that belong to parts. A library's other blocks are meaningless.
func (l *linker) mergeGraphicsState(r *pipelineRecord, parts libraryParts) error {
	g := &l.state.Graphics
	g.DynamicStates = slices.Compact(slices.Sorted(slices.Values(slices.Concat(g.DynamicStates, r.DynamicState.DynamicState))))
	if s := r.VertexInputState; s != nil && parts&vertexInputPart != 0 {
		g.VertexInput = s.VertexInput
		g.VertexInput.Divisors = s.findExtension(vertexDivisorType).VertexBindingDivisors
	}
	if s := r.InputAssemblyState; s != nil && parts&vertexInputPart != 0 {
		g.InputAssembly = *s
	}
	if s := r.TessellationState; s != nil && parts&preRasterizationPart != 0 {
		g.PatchControlPoints, g.TessellationExtensions = s.PatchControlPoints, s.listStateExtensions()
	}
	if s := r.ViewportState; s != nil && parts&preRasterizationPart != 0 {
		g.ViewportCount, g.ViewportExtensions = s.ViewportCount, s.listStateExtensions()
	}
	if s := r.RasterizationState; s != nil && parts&preRasterizationPart != 0 {
		g.Rasterization, g.RasterizationExtensions = s.Rasterization, s.listStateExtensions()
	}
	if s := r.MultisampleState; s != nil && parts&(fragmentShaderPart|fragmentOutputPart) != 0 {
		g.Multisample = *s
	}
	if s := r.DepthStencilState; s != nil && parts&fragmentShaderPart != 0 {
		g.DepthStencil = *s
	}
	if s := r.ColorBlendState; s != nil && parts&fragmentOutputPart != 0 {
		g.ColorBlend = *s
	}
	var err error
	if rendering := r.findExtension(renderingType); parts&^vertexInputPart != 0 && r.RenderPass != 0 {
		g.RenderTargets, err = l.loadSubpass(r.RenderPass, r.Subpass)
	} else if parts&^vertexInputPart != 0 && rendering.SType != 0 {
		mergeRenderingFormats(&g.RenderTargets, rendering, parts)
	}
	return cmp.Or(err, checkGraphicsLimits(g))
}

func mergeRenderingFormats(targets *vkstate.RenderTargets, rendering chainedRecord, parts libraryParts) {
	if targets.ViewMask |= rendering.ViewMask; parts&fragmentOutputPart == 0 {
		return
	}
	targets.Colors, targets.Depth.Format, targets.Stencil.Format = nil, rendering.DepthAttachmentFormat, rendering.StencilAttachmentFormat
	for _, format := range rendering.ColorAttachmentFormats {
		targets.Colors = append(targets.Colors, vkstate.Attachment{Format: format})
	}
}

// checkGraphicsLimits rejects the counts and indices that would overrun a driver's arrays.
func checkGraphicsLimits(g *vkstate.Graphics) error {
	var lastIndex uint32
	for _, a := range g.VertexInput.Attributes {
		lastIndex = max(lastIndex, a.Location, a.Binding)
	}
	for _, b := range g.VertexInput.Bindings {
		lastIndex = max(lastIndex, b.Binding)
	}
	for _, d := range g.VertexInput.Divisors {
		lastIndex = max(lastIndex, d.Binding)
	}
	return cmp.Or(
		checkLimit("vertex input location or binding", int(lastIndex), maxVertexInputIndex),
		checkLimit("colour attachment count", max(len(g.RenderTargets.Colors), len(g.ColorBlend.Attachments)), maxColorAttachmentCount),
		checkLimit("input attachment count", len(g.RenderTargets.Inputs), maxInputAttachmentCount),
		checkLimit("viewport count", int(g.ViewportCount), maxViewportCount),
		checkLimit("dynamic state count", len(g.DynamicStates), maxDynamicStateCount),
	)
}

type attachmentReference struct{ Attachment uint32 }

func (l *loader) loadSubpass(hash bench.Hash, subpassIndex uint32) (vkstate.RenderTargets, error) {
	var record struct {
		extensionChain
		Attachments []vkstate.Attachment
		Subpasses   []struct {
			ViewMask                           uint32
			ColorAttachments, InputAttachments []attachmentReference
			DepthStencilAttachment             *attachmentReference
		}
	}
	key := Key{renderPassTag, hash}
	_, err := l.loadRecord(key, &record)
	if err == nil && int(subpassIndex) >= len(record.Subpasses) {
		err = fmt.Errorf("%s has no subpass %d", key, subpassIndex)
	}
	if err != nil {
		return vkstate.RenderTargets{}, err
	}
	resolveReferences := func(references ...attachmentReference) []vkstate.Attachment {
		attachments := make([]vkstate.Attachment, len(references))
		for i, r := range references {
			if int(r.Attachment) < len(record.Attachments) {
				attachments[i] = record.Attachments[r.Attachment]
			} else if r.Attachment != unusedAttachment {
				err = fmt.Errorf("%s has no attachment %d", key, r.Attachment)
			}
		}
		return attachments
	}
	subpass := record.Subpasses[subpassIndex]
	targets := vkstate.RenderTargets{
		HasRenderPass: true, ViewMask: subpass.ViewMask,
		Colors: resolveReferences(subpass.ColorAttachments...), Inputs: resolveReferences(subpass.InputAttachments...),
	}
	if subpass.DepthStencilAttachment != nil {
		targets.Depth = resolveReferences(*subpass.DepthStencilAttachment)[0]
	}
	if masks := record.findExtension(multiviewType).ViewMasks; int(subpassIndex) < len(masks) {
		targets.ViewMask = masks[subpassIndex]
	}
	return targets, err
}
