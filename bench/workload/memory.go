package workload

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/shaderbench/shaderbench/bench/sim"
	"github.com/shaderbench/shaderbench/bench/sim/texture"
)

// bufferMemory holds the buffers of one run.
type bufferMemory struct {
	bufferIndex      map[*Buffer]int
	contents         [][]byte
	deviceMemory     sim.Memory
	proceduralImages map[*Buffer]*texture.Image
}

func newBufferMemory(w *Workload) *bufferMemory {
	m := &bufferMemory{bufferIndex: make(map[*Buffer]int, len(w.Buffers)), proceduralImages: map[*Buffer]*texture.Image{}}
	for i, b := range w.Buffers {
		data := newInitialContents(b)
		if b.IsProcedural {
			m.proceduralImages[b] = newProceduralImage(b)
		}
		m.bufferIndex[b], m.contents = i, append(m.contents, data)
		m.deviceMemory = append(m.deviceMemory, sim.Buffer{Address: sim.ComputeBufferAddress(i), Data: data[:cap(data)]})
	}
	return m
}

func alignToWord(size int) int { return (size + 3) &^ 3 }

// newInitialContents returns a slice whose capacity is padded to a multiple of 4 bytes.
func newInitialContents(b *Buffer) []byte {
	if b.IsProcedural {
		return nil
	}
	size := computeTotalSize(b)
	data := make([]byte, size, alignToWord(size))
	if !slices.ContainsFunc(b.FillPattern, func(octet byte) bool { return octet != 0 }) {
		return data // pages that nothing writes need no memory
	}
	for filled := copy(data, b.FillPattern); filled > 0 && filled < len(data); {
		filled += copy(data[filled:], data[:filled])
	}
	return data
}

// IsModified reports whether a buffer's contents differ from its initial contents.
func (b *Buffer) IsModified(contents []byte) bool {
	if len(b.FillPattern) == len(contents) && !b.IsProcedural {
		return !bytes.Equal(contents, b.FillPattern)
	}
	return !bytes.Equal(contents, newInitialContents(b))
}

// newImageHeader returns an image with the buffer's format and dimensions, but no storage.
func newImageHeader(b *Buffer) *texture.Image {
	return texture.NewImage(b.Type.Format, b.Dim, b.Width, b.Height, b.Depth, 0)
}

func computeTotalSize(b *Buffer) int {
	total := b.Size()
	for level := 1; level < b.MipLevelCount && b.Type.Format != nil; level++ {
		total += newImageHeader(b).ComputeLevelSize(level)
	}
	return total
}

func (m *bufferMemory) getBaseLevelBytes(b *Buffer) []byte {
	return m.contents[m.bufferIndex[b]][:b.Size()]
}

func (m *bufferMemory) newImageView(b *Buffer, firstLevel int) *texture.Image {
	if b == nil {
		return nil
	}
	if b.IsProcedural {
		return m.proceduralImages[b]
	}
	image, data := newImageHeader(b), m.contents[m.bufferIndex[b]]
	for level := range b.MipLevelCount {
		size := image.ComputeLevelSize(level)
		image.MipLevels, data = append(image.MipLevels, data[:size]), data[size:]
	}
	return image.NewViewFromLevel(firstLevel)
}

func (m *bufferMemory) newDescriptor(kind BindingKind, v ResourceView) sim.Descriptor {
	if kind == ImageBinding {
		return sim.Descriptor{Image: m.newImageView(v.Buffer, v.BaseMipLevel), Sampler: v.Sampler}
	}
	i := m.bufferIndex[v.Buffer]
	size := max(0, len(m.contents[i])-v.Offset)
	if v.Range > 0 {
		size = min(size, v.Range)
	}
	part := m.deviceMemory[i].Slice(uint64(v.Offset), uint64(alignToWord(size)))
	if kind == TexelBinding {
		return sim.Descriptor{Image: texture.NewTexelBuffer(v.Buffer.Type.Format, part.Data[:size])}
	}
	return sim.Descriptor{Buffer: part, PaddingBytes: uint32(len(part.Data) - size)}
}

func (m *bufferMemory) newResources(p *Pipeline) *sim.Resources {
	r := &sim.Resources{Memory: slices.Clip(m.deviceMemory)}
	for _, b := range p.Bindings {
		bound := sim.Binding{Set: b.Set, Binding: b.Binding}
		for _, v := range b.Views {
			bound.Descriptors = append(bound.Descriptors, m.newDescriptor(b.Kind, v))
		}
		r.Bindings = append(r.Bindings, bound)
	}
	if p.PushConstants != nil {
		r.PushConstants = m.deviceMemory[m.bufferIndex[p.PushConstants]].Data
	}
	for _, a := range p.Arguments {
		if a.Buffer != nil {
			a.Value = binary.LittleEndian.AppendUint64(nil, m.deviceMemory[m.bufferIndex[a.Buffer]].Address)
		}
		r.Arguments = append(r.Arguments, sim.KernelArgument{Name: a.Name, Index: a.Index, Value: a.Value})
	}
	for _, v := range p.VertexInputs {
		data := m.getBaseLevelBytes(v.Buffer)
		r.Attributes = append(r.Attributes, sim.Attribute{
			Location: v.Location, Format: v.Format, Data: data[min(v.Offset, len(data)):], Stride: uint32(v.Stride), IsPerInstance: v.IsPerInstance,
		})
	}
	return r
}
