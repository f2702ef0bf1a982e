// Package abi describes how a Gen12 shader is launched: what the hardware and the driver put in a
// thread's registers, and what its binding table holds. It follows Mesa's ANV driver.
//
// In every stage r0 is the thread's header. Dword 3 has the pointer to the sampler states in bits
// 5-31 and the scratch size in bits 0-3; dword 5 has the scratch base in bits 10-31. Denormals are kept.
//
// A compute thread runs consecutive local indices, and the unused channels of a group's last thread
// are disabled. It ends with a message to the thread spawner.
//
// A vertex thread has 8 channels. The vertex fetcher converts its attributes. Register r1 holds the
// URB handles, which are the header of each URB write; the last write ends the thread.
//
// A fragment thread runs whole quads, helpers included, so stores are predicated on the pixel mask.
// A render target write takes the covered channels that are enabled and pass its predicate. Its two
// sources together hold the sample mask if SampleMask, four color components (eight if dual),
// the depth if Depth, and a byte for each channel if Stencil. The last write ends the thread.
package abi

import "github.com/shaderbench/shaderbench/compiler/ir"

// Launch describes one compiled shader to the driver or simulator that runs it.
type Launch struct {
	Stage ir.Stage
	// Width is the number of channels in a thread.
	Width         int
	WorkgroupSize [3]uint32
	SharedBytes   uint32
	// ScratchBytes is the size of each thread's scratch memory.
	ScratchBytes uint32

	// Surfaces is the binding table, and Samplers the table of sampler states.
	Surfaces []Surface
	Samplers []Descriptor
	// Buffers lists the descriptors in a SurfaceBufferTable.
	Buffers []Descriptor
	// DescriptorFormats is parallel to Buffers. If it is nil, all have BufferFormat.
	DescriptorFormats []DescriptorFormat `json:",omitempty"`
	// ReadsPackedTexelsRaw is set if the code itself unpacks what typed reads return for the 10-bit and 11-bit formats.
	ReadsPackedTexelsRaw bool `json:",omitempty"`
	// Push has a word for each dword of the registers from PushRegister on.
	Push []Word

	// Attributes has an entry for each register from InputRegister on, in a vertex shader.
	Attributes []Attribute
	// Inputs has an entry for each two registers from InputRegister on, in a fragment shader.
	// Each component takes four dwords: see PlaneI. The hardware gives no values at vertices, so a slot
	// that needs them is listed three times: a geometry stage must copy the second and third to flat inputs.
	Inputs []ir.Slot
	// Outputs has an entry for each slot of a vertex's URB entry, or for each render target.
	// Components outside its Mask are undefined.
	Outputs []Output
	// AllowsUndefinedOutputs is set if components within a Mask may be undefined too.
	AllowsUndefinedOutputs bool `json:",omitempty"`

	// The optional parts of a fragment payload, in their order.
	Perspective, Linear, SourceDepth, SourceW bool
	// A driver may also ask for barycentrics at the centroid and at the sample. With one sample, they are copies that follow the first set.
	PerspectiveCopyCount, LinearCopyCount int `json:",omitempty"`
	// InputCoverage adds each channel's sample mask to the end of the payload.
	InputCoverage bool `json:",omitempty"`
	// The optional parts of a render target write.
	SampleMask, Depth, Stencil bool
}

// Descriptor names one element of a Vulkan binding.
type Descriptor struct{ Set, Binding, Element uint32 }

// SurfaceKind says what an entry of the binding table refers to.
type SurfaceKind uint8

// The kinds of surface.
const (
	// SurfaceDescriptor is a buffer or an image. The sampler's size query gives a buffer's bytes.
	SurfaceDescriptor    SurfaceKind = iota
	SurfaceRenderTarget              // the color attachment numbered Element
	SurfacePushConstants             // for reads at a variable offset
	SurfaceConstantData              // the shader's constant tables
	// SurfaceBufferTable holds each of Launch.Buffers that is in Set, in its DescriptorFormat.
	SurfaceBufferTable
)

// DescriptorFormat is the layout of a descriptor in a SurfaceBufferTable. An image's descriptor starts with
// the values that WordSurfaceHeap and WordSamplerHeap have for it.
type DescriptorFormat uint8

// The formats of ANV's descriptors.
const (
	BufferFormat       DescriptorFormat = iota // a 64-bit address, a size and 0
	SampledImageFormat                         // only the two heap values
	StorageImageFormat                         // has the depth in place of the sampler
	SizedImageFormat                           // also has the size and the level count
)

// Bytes returns the size of a descriptor.
func (f DescriptorFormat) Bytes() int { return [...]int{16, 8, 40, 48}[f] }

// Surface is an entry of the binding table.
type Surface struct {
	Kind SurfaceKind
	Descriptor
}

// The sizes of the tables. What does not fit, or has a variable index, is reached through a heap.
const (
	MaxSurfaces = 240
	MaxSamplers = 16
)

// WordKind says where a pushed dword comes from.
type WordKind uint8

// The kinds of pushed dword.
const (
	WordZero         WordKind = iota
	WordPushConstant          // at byte Offset
	WordBuffer                // of the uniform buffer Descriptor at byte Offset; graphics stages only
	WordGroupCount            // component Offset
	WordSubgroupID            // the thread's index in its workgroup
	// WordSurfaceHeap is the extended descriptor that reaches element 0 of the binding through
	// isa.SurfaceBindless. Each further element adds SurfaceHeapStride.
	WordSurfaceHeap
	// WordSamplerHeap is the value of a sampler header's dword 3 that makes sampler 0 element 0
	// of the binding. Each further element adds SamplerHeapStride.
	WordSamplerHeap
	WordBufferAddress // dword Offset of the address of the buffer Descriptor
	WordConstant      // the value Offset
	WordBufferTable   // of the SurfaceBufferTable of Set, at byte Offset
	WordPointee       // Offset bytes past the address that the push constants hold at byte Element
)

// The strides between the elements of a binding in the heaps.
const (
	SurfaceHeapStride = 1 << 12
	SamplerHeapStride = 32
)

// Word is one pushed dword.
type Word struct {
	Kind   WordKind
	Offset uint32
	Descriptor
}

// Attribute is one register of vertex input: a component of a location, or of SystemValues.
type Attribute struct{ Location, Component uint8 }

// SystemValues is the Location of the values that the vertex fetcher generates.
const SystemValues = ir.MaxLocations

// The components of SystemValues. The two indices count from their bases.
const (
	BaseVertex = iota
	BaseInstance
	VertexID
	InstanceID
	DrawIndex
)

// Output is a slot that a shader writes.
type Output struct {
	Slot ir.Slot
	Mask uint8
}

// SlotHeader names the first slot of a URB entry. The second is always the position.
const SlotHeader = ir.SlotPointSize

// The components of SlotHeader.
const (
	HeaderLayer     = 1
	HeaderViewport  = 2
	HeaderPointSize = 3
)

// The dwords of r0 in a compute thread.
const (
	GroupIDX  = 1
	BarrierID = 2 // in BarrierIDMask
	GroupIDY  = 6
	GroupIDZ  = 7

	BarrierIDMask = 0x7f000000
)

// The dwords of r1 in a fragment thread.
const (
	Facing      = 1 // BackFacingBit is set for a back face
	QuadOrigins = 2 // one for each quad: x of its top left pixel in the low word, y in the high
	PixelMask   = 7 // the covered channels

	BackFacingBit = 15
	// The dword Facing also holds the layer in 11 bits and the viewport index in 4.
	LayerShift    = 16
	ViewportShift = 27
)

// The dwords of a fragment input's component, whose value is fma(j, PlaneJ, fma(i, PlaneI, PlaneOrigin)).
// A flat input is PlaneOrigin.
const (
	PlaneI      = 0
	PlaneJ      = 1
	PlaneOrigin = 3
)

// Payload gives the first register of each part of a thread's payload, or 0 if it is absent.
type Payload struct {
	// Perspective and Linear hold a register of i and then one of j for each 8 channels.
	Perspective, Linear int
	// SourceW is the reciprocal of FragCoord.w.
	SourceDepth, SourceW, InputCoverage int
	// UpperHalfDistance is the number of registers from each of the above to its part for channels 16 to 31.
	UpperHalfDistance           int
	PushRegister, InputRegister int
	// End is the first register past the payload.
	End int
}

// Payload lays out the thread's payload.
func (l *Launch) Payload() Payload {
	next := 2
	if l.Stage == ir.Compute {
		next = 1
	} else if l.Width == 32 {
		next = 3 // r2 is like r1, for channels 16 to 31
	}
	reserve := func(present bool, registers int) int {
		if !present {
			return 0
		}
		next += registers
		return next - registers
	}
	first, registersPerValue := next, min(l.Width, 16)/8
	p := Payload{
		Perspective:   reserve(l.Perspective, 2*registersPerValue*(1+l.PerspectiveCopyCount)),
		Linear:        reserve(l.Linear, 2*registersPerValue*(1+l.LinearCopyCount)),
		SourceDepth:   reserve(l.SourceDepth, registersPerValue),
		SourceW:       reserve(l.SourceW, registersPerValue),
		InputCoverage: reserve(l.InputCoverage, registersPerValue),
	}
	if l.Width == 32 {
		p.UpperHalfDistance = next - first
		next += p.UpperHalfDistance
	}
	p.PushRegister = reserve(true, (len(l.Push)+7)/8)
	p.InputRegister = reserve(true, len(l.Attributes)+2*len(l.Inputs))
	p.End = next
	return p
}

// PaddingBits of a buffer's surface size hold the bytes of padding that rounded it up to whole dwords, as in ANV.
const PaddingBits = 3
