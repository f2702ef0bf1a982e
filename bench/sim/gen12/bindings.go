package gen12

import (
	"encoding/binary"
	"slices"

	"github.com/shaderbench/shaderbench/bench/sim"
	"github.com/shaderbench/shaderbench/bench/sim/texture"
	"github.com/shaderbench/shaderbench/compiler/gen12/abi"
	isa "github.com/shaderbench/shaderbench/compiler/isa/gen12"
)

// ConstantDataAddress is where 64-bit addresses find a shader's constant data.
const ConstantDataAddress = 1 << 47

// Sentinel values in the thread payload, which messages must pass back.
const (
	barrierID           = 0x2a << 24
	scratchBase         = 0x5c00
	samplerTableAddress = 0x1000
	samplerHeapAddress  = 0x10000
	// heapSlotCount is divided evenly among the bindings, so that an out-of-bounds index finds a null descriptor.
	heapSlotCount     = 1 << 20
	samplerStateBytes = 16
)

// bindings holds the tables and push constants that a driver builds from a command's resources.
type bindings struct {
	resources *sim.Resources
	memory    sim.Memory
	surfaces  []sim.Descriptor
	samplers  []*texture.Sampler
	// pushConstants is the pushed registers. The dwords listed in subgroupIDWords hold the thread's index.
	pushConstants   []uint32
	subgroupIDWords []int
}

// Bind starts a command.
func (e *Executor) Bind(r *sim.Resources) error {
	e.model.EndCommand()
	e.bindings = bindings{resources: r, memory: append(slices.Clip(r.Memory), sim.Buffer{Address: ConstantDataAddress, Data: e.constantData})}
	for _, s := range e.launch.Surfaces {
		var d sim.Descriptor
		switch s.Kind {
		case abi.SurfaceDescriptor:
			d = r.FindDescriptor(s.Set, s.Binding, s.Element)
		case abi.SurfacePushConstants:
			d.Buffer.Data = r.PushConstants
		case abi.SurfaceConstantData:
			d.Buffer.Data = e.constantData
		case abi.SurfaceBufferTable:
			d.Buffer.Data = e.buildDescriptorMemory(s.Set)
		}
		e.surfaces = append(e.surfaces, d)
	}
	for _, s := range e.launch.Samplers {
		e.samplers = append(e.samplers, r.FindDescriptor(s.Set, s.Binding, s.Element).Sampler)
	}
	e.pushConstants = make([]uint32, (e.payload.InputRegister-e.payload.PushRegister)*wordsPerRegister)
	var bufferTable []byte
	for i, w := range e.launch.Push {
		switch w.Kind {
		case abi.WordPushConstant:
			e.pushConstants[i] = readPaddedWord(r.PushConstants, w.Offset)
		case abi.WordBuffer:
			e.pushConstants[i] = readPaddedWord(r.FindDescriptor(w.Set, w.Binding, w.Element).Buffer.Data, w.Offset)
		case abi.WordBufferAddress:
			e.pushConstants[i] = uint32(r.FindDescriptor(w.Set, w.Binding, w.Element).Buffer.Address >> (32 * w.Offset))
		case abi.WordConstant:
			e.pushConstants[i] = w.Offset
		case abi.WordBufferTable:
			if i == 0 || e.launch.Push[i-1].Kind != w.Kind || e.launch.Push[i-1].Set != w.Set {
				bufferTable = e.buildDescriptorMemory(w.Set)
			}
			e.pushConstants[i] = readPaddedWord(bufferTable, w.Offset)
		case abi.WordPointee:
			address := uint64(readPaddedWord(r.PushConstants, w.Element+4))<<32 | uint64(readPaddedWord(r.PushConstants, w.Element))
			e.pushConstants[i] = readPaddedWord(e.memory.SliceAt(address+uint64(w.Offset), 4), 0)
		case abi.WordSubgroupID:
			e.subgroupIDWords = append(e.subgroupIDWords, i)
		case abi.WordSurfaceHeap:
			e.pushConstants[i] = e.computeHeapSlot(w.Descriptor) * abi.SurfaceHeapStride
		case abi.WordSamplerHeap:
			e.pushConstants[i] = samplerHeapAddress + e.computeHeapSlot(w.Descriptor)*abi.SamplerHeapStride
		}
	}
	return nil
}

// readPaddedWord reads a word, whose bytes past the end of data are 0.
func readPaddedWord(data []byte, offset uint32) uint32 {
	var word [4]byte
	copy(word[:], data[min(uint64(offset), uint64(len(data))):])
	return binary.LittleEndian.Uint32(word[:])
}

func (b *bindings) countSlotsPerBinding() uint32 {
	return heapSlotCount / uint32(len(b.resources.Bindings)+1)
}

func (b *bindings) computeHeapSlot(d abi.Descriptor) uint32 {
	index := slices.IndexFunc(b.resources.Bindings, func(bound sim.Binding) bool { return bound.Set == d.Set && bound.Binding == d.Binding })
	return uint32(index+1) * b.countSlotsPerBinding()
}

// nullDescriptor represents an unbound resource: it reads as zero and ignores writes.
var nullDescriptor = new(sim.Descriptor)

func (b *bindings) lookupHeapDescriptor(slot uint32) *sim.Descriptor {
	index, element := slot/b.countSlotsPerBinding()-1, slot%b.countSlotsPerBinding()
	if all := b.resources.Bindings; index < uint32(len(all)) && int(element) < len(all[index].Descriptors) {
		return &all[index].Descriptors[element]
	}
	return nullDescriptor
}

// lookupSurface returns the descriptor at a message's binding table index.
func (b *bindings) lookupSurface(in *instruction) (*sim.Descriptor, *sim.Fault) {
	switch index := in.message.descriptor.BindingTableIndex(); {
	case index < len(b.surfaces):
		return &b.surfaces[index], nil
	case index == isa.SurfaceBindless:
		return b.lookupHeapDescriptor(in.message.extendedDescriptor / abi.SurfaceHeapStride), nil
	default:
		return nil, in.faultf(sim.InvalidAccess, "the binding table has no entry %d", index)
	}
}

// lookupSampler returns the sampler state at an index from a pointer. It is nil if nothing is bound there.
func (b *bindings) lookupSampler(pointer uint32, index int) (s *texture.Sampler, valid bool) {
	address := pointer&^31 + uint32(index)*samplerStateBytes
	if entry := (address - samplerTableAddress) / samplerStateBytes; entry < uint32(len(b.samplers)) {
		return b.samplers[entry], true
	}
	return b.lookupHeapDescriptor((address - samplerHeapAddress) / abi.SamplerHeapStride).Sampler, address >= samplerHeapAddress
}
