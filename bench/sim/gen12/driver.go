package gen12

import (
	"encoding/binary"

	"github.com/shaderbench/shaderbench/bench/sim"
	"github.com/shaderbench/shaderbench/bench/sim/lanes"
	"github.com/shaderbench/shaderbench/bench/sim/texture"
	"github.com/shaderbench/shaderbench/compiler/gen12/abi"
	"github.com/shaderbench/shaderbench/compiler/softfloat"
)

// buildDescriptorMemory returns the content of a set's abi.SurfaceBufferTable.
func (e *Executor) buildDescriptorMemory(set uint32) (memory []byte) {
	for i, d := range e.launch.Buffers {
		if d.Set != set {
			continue
		}
		format, descriptor := abi.BufferFormat, e.resources.FindDescriptor(d.Set, d.Binding, d.Element)
		if i < len(e.launch.DescriptorFormats) {
			format = e.launch.DescriptorFormats[i]
		}
		memory = append(memory, make([]byte, format.Bytes())...)
		encodeDescriptor(memory[len(memory)-format.Bytes():], format, descriptor, e.computeHeapSlot(d)+d.Element)
	}
	return memory
}

func encodeDescriptor(data []byte, format abi.DescriptorFormat, d sim.Descriptor, heapSlot uint32) {
	order := binary.LittleEndian
	if format == abi.BufferFormat {
		order.PutUint64(data, d.Buffer.Address)
		order.PutUint32(data[8:], uint32(len(d.Buffer.Data)))
		return
	}
	order.PutUint32(data, heapSlot*abi.SurfaceHeapStride)
	order.PutUint32(data[4:], samplerHeapAddress+heapSlot*abi.SamplerHeapStride)
	switch image := d.Image; {
	case image == nil:
	case format == abi.StorageImageFormat:
		order.PutUint32(data[4:], uint32(image.Depth))
	case format == abi.SizedImageFormat:
		order.PutUint32(data[8:], uint32(image.Width))
		order.PutUint16(data[12:], uint16(image.Height))
		order.PutUint16(data[14:], uint16(max(image.Depth, image.LayerCount)))
		order.PutUint16(data[16:], uint16(image.Depth))
		order.PutUint16(data[44:], uint16(len(image.MipLevels)))
	}
}

var rawTexelFormat = texture.MustParseFormat("R32_UINT")

// selectReadView returns the image as a typed read sees it. See abi.Launch.ReadsPackedTexelsRaw.
func (e *Executor) selectReadView(d *sim.Descriptor) *sim.Descriptor {
	if !e.launch.ReadsPackedTexelsRaw || d.Image == nil || !d.Image.Format.IsPacked || d.Image.Format.Components[0].BitWidth == 8 {
		return d
	}
	view := *d.Image
	view.Format = rawTexelFormat
	return &sim.Descriptor{Image: &view}
}

// writeHalfTexelResponse fills a register of 16-bit values for each component in componentMask. Integers are truncated.
func (t *thread) writeHalfTexelResponse(in *instruction, texels *[4]lanes.Array, isFloat bool, componentMask uint8, mask, poisoned uint32) {
	register := in.Dst.Num
	for component := range lanes.IterateMask(uint64(componentMask)) {
		words := t.sliceRegister(int(register))
		for channel := range lanes.IterateMask(uint64(mask)) {
			value, shift := texels[component][channel], 16*(channel%2)
			if isFloat {
				value = uint32(softfloat.F16.Convert(softfloat.F32, uint64(value)))
			}
			words[channel/2] = words[channel/2]&^(0xffff<<shift) | value&0xffff<<shift
			t.setPoison(register, 1<<(channel/2), poisoned>>channel&1<<(channel/2))
		}
		register++
	}
}
