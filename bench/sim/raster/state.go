// Package raster is the fixed-function part of a Vulkan draw. It feeds waves of vertices and fragments to any
// sim.Executor, and clips, rasterises, tests and blends between and after them, with one sample for each pixel.
package raster

import (
	"github.com/shaderbench/shaderbench/bench/sim"
	"github.com/shaderbench/shaderbench/bench/sim/texture"
)

// Pipeline is the state that stays fixed during a draw. Apart from the viewport, its zero value is a useful default.
type Pipeline struct {
	Viewport    Viewport
	PolygonMode PolygonMode
	Depth       DepthState
	Stencil     StencilState
	// Blend applies to every colour target with a non-integer format.
	Blend BlendState
	// HasEarlyFragmentTests runs the depth and stencil tests before the fragment shader, as its HasEarlyFragmentTests mode asks.
	HasEarlyFragmentTests bool
	// ClipDistanceCount and CullDistanceCount are how many of each the vertex shader declares.
	ClipDistanceCount, CullDistanceCount int
}

// Viewport maps clip space to pixels and depths.
type Viewport struct {
	X, Y, Width, Height float32
	MinDepth, MaxDepth  float32
}

// PolygonMode selects whether a triangle is filled, or drawn as lines or points.
type PolygonMode uint8

// The polygon modes, in Vulkan's order.
const (
	PolygonFill PolygonMode = iota
	PolygonLine
	PolygonPoint
)

// DepthState controls the depth of fragments and its test.
type DepthState struct {
	TestEnable, WriteEnable bool
	CompareOp               texture.CompareOp
	// ClampEnable holds depths within the viewport's range, and turns off clipping by the near and far planes.
	ClampEnable bool
	// IsRangeUnrestricted keeps depths outside 0 to 1, which are otherwise clamped.
	IsRangeUnrestricted bool
	// BoundsTestEnable drops fragments where the stored depth is outside MinBound to MaxBound.
	BoundsTestEnable                   bool
	MinBound, MaxBound                 float32
	BiasConstant, BiasSlope, BiasClamp float32
}

// StencilState controls the stencil test. Triangles that wind counter-clockwise face the front.
type StencilState struct {
	TestEnable  bool
	Front, Back StencilOpState
}

// StencilOpState is the stencil test of one facing.
type StencilOpState struct {
	FailOp, PassOp, DepthFailOp       StencilOp
	CompareOp                         texture.CompareOp
	CompareMask, WriteMask, Reference uint32
}

// StencilOp changes a stored stencil value.
type StencilOp uint8

// The stencil operations, in Vulkan's order.
const (
	StencilKeep StencilOp = iota
	StencilZero
	StencilReplace
	StencilIncrementAndClamp
	StencilDecrementAndClamp
	StencilInvert
	StencilIncrementAndWrap
	StencilDecrementAndWrap
)

// BlendState says how a fragment's colour is combined with the stored one.
type BlendState struct {
	IsEnabled                    bool
	ColorEquation, AlphaEquation BlendEquation
	BlendConstants               [4]float32
}

// BlendEquation is Op(source × Source, destination × Destination).
type BlendEquation struct {
	SourceFactor, DestinationFactor BlendFactor
	Op                              BlendOp
}

// BlendFactor weighs one side of a blend.
type BlendFactor uint8

// The blend factors, in Vulkan's order.
const (
	BlendFactorZero BlendFactor = iota
	BlendFactorOne
	SourceColor
	OneMinusSourceColor
	DestinationColor
	OneMinusDestinationColor
	SourceAlpha
	OneMinusSourceAlpha
	DestinationAlpha
	OneMinusDestinationAlpha
	ConstantColor
	OneMinusConstantColor
	ConstantAlpha
	OneMinusConstantAlpha
	SourceAlphaSaturate
)

// BlendOp combines the two sides of a blend.
type BlendOp uint8

// The blend operations, in Vulkan's order.
const (
	BlendOpAdd BlendOp = iota
	BlendOpSubtract
	BlendOpReverseSubtract
	BlendOpMin
	BlendOpMax
)

// Framebuffer is what a draw writes. Any attachment may be nil; the first level of each is used.
type Framebuffer struct {
	Width, Height    int
	ColorAttachments [sim.MaxColorTargets]*texture.Image
	DepthStencil     *texture.Image
}

// Topology says how vertices make primitives.
type Topology uint8

// The topologies, in Vulkan's order. Without a geometry stage, adjacent vertices are shaded and then ignored.
const (
	PointList Topology = iota
	LineList
	LineStrip
	TriangleList
	TriangleStrip
	TriangleFan
	LineListWithAdjacency
	LineStripWithAdjacency
	TriangleListWithAdjacency
	TriangleStripWithAdjacency
)

// DrawCommand is one draw command.
type DrawCommand struct {
	Topology Topology
	// FirstVertex and VertexCount select vertices or, if Indices is not nil, entries of Indices. Entries past its end are 0.
	FirstVertex, VertexCount     uint32
	Indices                      []uint32
	FirstInstance, InstanceCount uint32
}
