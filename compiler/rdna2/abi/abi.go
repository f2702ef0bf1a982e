// Package abi describes how an RDNA2 shader is launched: its initial registers, its descriptor
// layout and its exports. It follows RADV's conventions.
//
// EXEC initially has the active lanes: for a fragment shader the covered ones, without helper lanes.
// Registers that Launch does not list are undefined. Denormals are preserved.
package abi

import "github.com/shaderbench/shaderbench/compiler/ir"

// Launch holds the state, besides the code, that is needed to run a shader.
type Launch struct {
	Stage         ir.Stage
	Wave          int
	WorkgroupSize [3]uint32
	// SGPRs and VGPRs are the numbers of registers that the code uses.
	SGPRs, VGPRs int
	// SharedVGPRs follow those in a wave64. Lanes i and i+32 of each are the same storage.
	SharedVGPRs int
	// SharedBytes is for each workgroup, and ScratchBytes for each lane.
	SharedBytes, ScratchBytes uint32
	// ConstOffset is the byte offset of the constant data from the start of the code.
	ConstOffset uint32
	// Scalars lists the arguments in s0, s1 and so on, and Vectors those from v0.
	Scalars, Vectors []Arg
	// Tables gives the layout of the descriptors in each set's memory.
	Tables []Table
	// Params gives the slot of each attribute of a fragment shader, or of each parameter export
	// of a vertex shader.
	Params []ir.Slot
	// PerVertex has a bit for each slot whose attribute holds the values at the second and third vertex
	// in place of P10 and P20.
	PerVertex uint64
	// Positions gives the slot of each position export. SlotPointSize denotes the export
	// that has the point size in x, the layer in z and the viewport in w.
	Positions []ir.Slot
}

// Arg is the content of one register.
type Arg struct {
	Kind  Kind
	Index uint32
}

// Kind is a kind of Arg.
type Kind uint8

// The kinds of scalar argument, then the kinds of vector argument.
const (
	Unused Kind = iota

	// ScratchBase is word Index of an address whose high 16 bits are ScratchSwizzle. The shader
	// clears those, adds ScratchOffset and writes the sum to FLAT_SCRATCH.
	ScratchBase
	ScratchOffset
	SetPointer    // to the descriptors of set Index
	PushPointer   // to the push constants
	PushWord      // word Index of the push constants
	VertexPointer // to a typed buffer descriptor for each location; see VertexDescriptorBytes
	GroupCount    // along axis Index
	GroupID       // along axis Index
	GroupInfo     // the number of waves in bits 0-5, and this wave's index in bits 6-11 and 20-24
	BaseVertex
	BaseInstance
	DrawIndex
	PrimitiveMask // must be in M0 for interpolation
	// Collision is for fragment interlock. Bit 31 is set if the wave overlaps earlier waves, and bits 16-25
	// are the ID of the newest of them. Bits 0-9 are this wave's ID, and bits 28-29 its packer ID.
	Collision

	LocalID     // along axis Index
	VertexID    // without the base vertex
	InstanceID  // without the base instance
	Perspective // the perspective barycentric i or j, by Index
	Linear      // the linear barycentric i or j, by Index
	FragCoord   // the pixel centre's x and y, then z, then w, whose reciprocal the shader takes
	FrontFace   // 1.0 or -1.0
)

const (
	// PointerHigh is the high half of every pointer, which the shader supplies itself.
	PointerHigh = 0xffff8000
	// ScratchSwizzle is set in the high word of ScratchBase.
	ScratchSwizzle = 0x80010000
	// RawBuffer is the last word of an untyped buffer's descriptor. The first three are the low
	// word of the address, its bits 32-47 and the size in bytes.
	RawBuffer = 0x31016fac
	// PaddingBits of that word, which untyped accesses ignore, say by how much the size was rounded up to whole words.
	PaddingBits = 3
	// VertexDescriptorBytes is the stride of the descriptors at VertexPointer. The shader reads them by
	// buffer_load_format, indexed by the vertex. A per-instance attribute has stride 0 and starts
	// at the element of the wave's instance.
	VertexDescriptorBytes = 16
	// MaxSets is the number of descriptor sets.
	MaxSets = 32
)

// Part is one hardware descriptor within a binding's element.
type Part uint8

// The parts.
const (
	Buffer Part = iota
	// TexelBuffer is a typed buffer whose word 2 is its number of elements.
	TexelBuffer
	// Image has the logarithm of its sample count in bits 16-19 of word 3. image_get_resinfo gives
	// its sizes, the layers (whole cubes) last, and its levels in w. Cubes are fetched and stored
	// as 2D arrays. Words 1 to 3 have the hardware's WIDTH, HEIGHT, BASE_LEVEL and LAST_LEVEL fields.
	Image
	Sampler
)

// Bytes returns the size of the descriptor.
func (p Part) Bytes() uint32 {
	if p == Image {
		return 32
	}
	return 16
}

// Table locates one part of a binding: the descriptor of element i is at Offset + i×Stride in its set.
type Table struct {
	Set, Binding   uint32
	Part           Part
	Offset, Stride uint32
	// Count is 0 for a runtime array, for which MaxRuntimeArrayLength elements are reserved.
	Count uint32
}

// MaxRuntimeArrayLength is the maximum number of elements in a runtime array.
const MaxRuntimeArrayLength = 4096
