package vulkan

import (
	"cmp"
	"slices"

	"github.com/shaderbench/shaderbench/bench/workload/vkstate"
)

// Stage is a VkShaderStageFlagBits.
type Stage uint32

// The stages that can be compiled.
const (
	Vertex Stage = 1 << iota
	TessellationControl
	TessellationEvaluation
	Geometry
	Fragment
	Compute
	Task
	Mesh
)

// Shader is one entry point to compile.
type Shader struct {
	SPIRV     []byte
	Entry     string
	Stage     Stage
	Constants map[uint32]uint64
	// SubgroupSize is the subgroup size that a compute, task or mesh shader requires, or 0.
	SubgroupSize int
	// Recorded gives the stage's flags and robustness.
	Recorded vkstate.Stage
}

// Pipeline is a set of stages that a driver links and compiles together. A graphics pipeline without
// a fragment shader, or with nothing else, becomes a library. Stages that it must have besides are generated.
type Pipeline struct {
	Shaders []Shader
	// State is nil to derive it from the shaders' declarations.
	State *State
	// Recorded, if set, gives all the state of a complete pipeline.
	Recorded *vkstate.Pipeline
}

// Format is a VkFormat.
type Format uint32

// Topology is a VkPrimitiveTopology.
type Topology uint32

// The topologies that stages imply.
const (
	PointList                 Topology = 0
	LineList                  Topology = 1
	TriangleList              Topology = 3
	LineListWithAdjacency     Topology = 6
	TriangleListWithAdjacency Topology = 8
	PatchList                 Topology = 10
)

// VertexAttribute is an attribute of the one vertex buffer.
type VertexAttribute struct {
	Location uint32
	Format   Format
}

// vertexAttributeBytes is the distance between consecutive attributes.
const vertexAttributeBytes = 16

// State is the part of a pipeline's description that affects its code, besides the shaders.
type State struct {
	// Bindings is the pipeline layout, in order of set and binding.
	Bindings         []Binding
	HasPushConstants bool

	VertexAttributes       []VertexAttribute
	Topology               Topology
	PatchControlPointCount uint32
	ColorFormats           []Format
	InputAttachmentCount   uint32
	IsDualSourceBlended    bool

	// VertexInput is a result: the layout of the vertex buffers that the code reads. A dynamic stride is 0.
	VertexInput vkstate.VertexInput
}

// deriveState gives each attribute and colour target 32-bit components, as our own compiler assumes.
func deriveState(modules []*moduleReflection) *State {
	s := &State{Topology: TriangleList, ColorFormats: []Format{vec4Format}}
	for _, m := range modules {
		s.Bindings, s.HasPushConstants = append(s.Bindings, m.bindings...), s.HasPushConstants || m.hasPushConstants
		switch m.Stage {
		case Vertex:
			for _, input := range m.inputs {
				s.VertexAttributes = append(s.VertexAttributes, VertexAttribute{input.location, input.selectFormat()})
			}
			if len(modules) == 1 && m.writesPointSize() {
				s.Topology = PointList // for triangles, drivers remove the output
			}
		case Fragment:
			s.InputAttachmentCount, s.IsDualSourceBlended = m.inputAttachmentCount, m.hasSecondColor
			for _, output := range m.outputs {
				for len(s.ColorFormats) <= int(output.location) && len(s.ColorFormats) < maxAttachmentCount {
					s.ColorFormats = append(s.ColorFormats, vec4Format)
				}
				if output.componentCount = 4; output.location < maxAttachmentCount {
					s.ColorFormats[output.location] = output.selectFormat()
				}
			}
		case TessellationControl:
			s.Topology, s.PatchControlPointCount = PatchList, m.countControlPoints()
		case Geometry:
			if s.PatchControlPointCount == 0 {
				s.Topology = m.findInputTopology()
			}
		default:
		}
	}
	s.Bindings = mergeBindings(s.Bindings)
	return s
}

func compareBindings(a, b Binding) int {
	return cmp.Or(cmp.Compare(a.Set, b.Set), cmp.Compare(a.Binding, b.Binding))
}

// mergeBindings sorts bindings, and joins those that alias.
func mergeBindings(bindings []Binding) (merged []Binding) {
	slices.SortStableFunc(bindings, compareBindings)
	for _, b := range bindings {
		if n := len(merged) - 1; n < 0 || compareBindings(merged[n], b) != 0 {
			merged = append(merged, b)
		} else if merged[n].Count = max(merged[n].Count, b.Count); b.Type != merged[n].Type && max(b.Type, merged[n].Type) <= SampledImage {
			merged[n].Type = CombinedImageSampler
		}
	}
	return merged
}
