package workload

import (
	"encoding/binary"
	"math"

	"github.com/shaderbench/shaderbench/bench/sim"
	"github.com/shaderbench/shaderbench/bench/sim/raster"
	"github.com/shaderbench/shaderbench/bench/sim/texture"
	"github.com/shaderbench/shaderbench/compiler/ir"
)

var gridVertexFormat = texture.MustParseFormat("R32G32_SFLOAT")

func (m *bufferMemory) newFramebuffer(p *Pipeline) *raster.Framebuffer {
	f := &raster.Framebuffer{Width: p.Width, Height: p.Height, DepthStencil: m.newImageView(p.DepthStencil, 0)}
	for _, a := range p.ColorAttachments {
		f.ColorAttachments[a.Location] = m.newImageView(a.Buffer, a.MipLevel)
	}
	return f
}

func (r *commandRunner) runDraw(c *Draw) error {
	p, state, resources := c.Pipeline, c.Pipeline.State, r.newResources(c.Pipeline)
	if state.Viewport == (raster.Viewport{}) {
		state.Viewport = raster.Viewport{Width: float32(p.Width), Height: float32(p.Height), MaxDepth: 1}
	}
	if c.Grid != nil {
		var corners []byte
		for _, v := range c.Grid.ComputeVertices(p.Width, p.Height) {
			corners = binary.LittleEndian.AppendUint32(corners, math.Float32bits(v))
		}
		resources.Attributes = []sim.Attribute{{Format: gridVertexFormat, Data: corners, Stride: uint32(gridVertexFormat.ByteSize)}}
	}
	vertex, err := r.bindProgram(p.FindProgram(string(ir.Vertex)), resources)
	if err != nil {
		return err
	}
	state.ClipDistanceCount, state.CullDistanceCount = int(vertex.Interface.ClipDistances), int(vertex.Interface.CullDistances)
	var fragment sim.Executor
	if program := p.FindProgram(string(ir.Fragment)); program != nil {
		s, err := r.bindProgram(program, resources)
		if err != nil {
			return err
		}
		fragment, state.HasEarlyFragmentTests = s, s.Interface.EarlyTests
	}
	draw := raster.DrawCommand{
		Topology: c.Topology, FirstVertex: uint32(c.FirstElement), VertexCount: uint32(c.ElementCount),
		FirstInstance: uint32(c.FirstInstance), InstanceCount: uint32(c.InstanceCount),
	}
	if c.IsIndexed {
		data, t := r.getBaseLevelBytes(p.IndexBuffer), p.IndexBuffer.Type
		index := Field{Size: t.Fields[0].Size}
		for at := 0; at < len(data); at += t.Stride {
			draw.Indices = append(draw.Indices, uint32(index.Load(data[at:])))
		}
	}
	return state.Run(vertex, fragment, r.newFramebuffer(p), draw)
}

func (m *bufferMemory) clearAttachments(c *Clear) {
	f := m.newFramebuffer(c.Pipeline)
	values := [texture.UnusedChannel + 1]uint32{texture.Depth: math.Float32bits(c.Depth), texture.Stencil: uint32(c.Stencil)}
	color := texture.NewFloatTexel(c.Color)
	copy(values[:], color[:])
	for _, image := range append(f.ColorAttachments[:], f.DepthStencil) {
		if image == nil {
			continue
		}
		data := image.MipLevels[0]
		clear(data[:image.Format.ByteSize])
		for _, component := range image.Format.Components {
			if component.BitWidth <= 32 {
				component.Store(data, component.Encode(values[component.Channel]))
			}
		}
		for filled := image.Format.ByteSize; filled < len(data); {
			filled += copy(data[filled:], data[:filled])
		}
	}
}
