package ir

// immField is a named bit range of Instr.Imm, for the printer and the parser.
type immField struct {
	name         string
	shift, width uint
	valueNames   []string
}

func (f *immField) extractValue(imm uint64) uint64 { return imm >> f.shift & (1<<f.width - 1) }

const (
	componentShift = 8
	vertexShift    = 16
	spaceShift     = 32
	alignShift     = 40
	combineShift   = 48
)

var (
	indexField         = immField{"index", 0, 8, nil}
	kindField          = immField{"kind", 0, 8, nil}
	patternField       = immField{"pattern", 0, 8, nil}
	resourceField      = immField{"resource", 0, 32, nil}
	slotField          = immField{"slot", 0, 8, nil}
	clusterField       = immField{"cluster", 0, 8, nil}
	componentField     = immField{"component", componentShift, 8, nil}
	vertexField        = immField{"vertex", vertexShift, 8, nil}
	interpolationField = immField{"mode", 0, 8, []string{"smooth", "linear", "flat"}}
	builtinField       = immField{"value", 0, 8, []string{"localid", "localindex", "groupid", "groupcount", "subgroupid", "laneid",
		"vertexindex", "instanceindex", "basevertex", "baseinstance", "drawindex", "fragcoord", "frontfacing"}}
	combineField = immField{"combine", combineShift, 8, []string{"", "add", "mul", "umin", "umax", "smin", "smax", "and", "or", "xor",
		"fadd", "fmul", "fmin", "fmax", "exchange", "compareexchange"}}
	accessFields = []immField{{"space", spaceShift, 8, []string{"buffer", "push", "shared", "scratch", "constant", "global"}},
		{"offset", 0, 32, nil}, {"align", alignShift, 8, nil}, combineField}
)

// Link returns the marker that a marker refers to.
func (in *Instr) Link() Value { return Value(uint32(in.Imm)) }

// Edge returns which phi operand a Break, Continue or EndLoop supplies.
func (in *Instr) Edge() int { return int(in.Imm >> 32) }

// From returns the type of the first operand of an operation that Converts.
func (in *Instr) From() Type { return Type(in.Imm) }

// Component returns the component that an input operation or Gather reads.
func (in *Instr) Component() int { return int(uint8(in.Imm >> componentShift)) }

// EncodeComponentImm returns the Imm for a Slot, Builtin or Interpolation and a component of it.
func EncodeComponentImm[T Slot | Builtin | Interpolation](input T, component int) uint64 {
	return uint64(input) | uint64(component)<<componentShift
}

// Vertex returns the vertex that a FlatInput reads. Any but 0, the provoking vertex, needs a PerVertex input.
func (in *Instr) Vertex() int { return int(uint8(in.Imm >> vertexShift)) }

// EncodeVertexImm returns the bits that select a vertex in the Imm of a FlatInput.
func EncodeVertexImm(vertex int) uint64 { return uint64(vertex) << vertexShift }

// Slot returns the slot of an input or output.
func (in *Instr) Slot() Slot { return Slot(in.Imm) }

// Interpolation returns the mode of a Barycentric.
func (in *Instr) Interpolation() Interpolation { return Interpolation(in.Imm) }

// Builtin is a value that the hardware or the driver supplies.
type Builtin uint8

// The built-in values. Subgroups cover consecutive values of LocalIndex, in which x varies fastest.
const (
	LocalID Builtin = iota // 3 components
	LocalIndex
	GroupID    // 3 components
	GroupCount // 3 components
	SubgroupID
	LaneID
	VertexIndex   // includes the base vertex
	InstanceIndex // includes the base instance
	BaseVertex
	BaseInstance
	DrawIndex
	FragCoord // 4 floats: the pixel's centre, depth, and 1/w
	FrontFacing
)

// Builtin returns what a System reads.
func (in *Instr) Builtin() Builtin { return Builtin(in.Imm) }

// Space is an address space.
type Space uint8

// The address spaces.
const (
	Buffer   Space = iota // a uniform or storage buffer
	Push                  // push constants
	Shared                // workgroup memory
	Scratch               // private memory of one lane
	Constant              // Func.ConstData
	Global                // addressed by a 64-bit pointer; may alias Buffer
	NumSpaces
)

// Combine is the operation of an atomic, reduction or scan.
type Combine uint8

// The combining operations. The last two are for atomics only.
const (
	CombineAdd Combine = iota + 1
	CombineMul
	CombineUMin
	CombineUMax
	CombineSMin
	CombineSMax
	CombineAnd
	CombineOr
	CombineXor
	CombineFAdd
	CombineFMul
	CombineFMin
	CombineFMax
	Exchange
	CompareExchange
)

var combineOps = [...]Op{Nop, Add, Mul, UMin, UMax, SMin, SMax, And, Or, Xor, FAdd, FMul, FMin, FMax, Nop, Nop}

// Op returns the arithmetic that combines two values, or Nop for the exchanges.
func (c Combine) Op() Op { return combineOps[c] }

func (c Combine) String() string { return combineField.valueNames[c] }

// Imm returns the Imm of an ImageAtomic or a scan. A Reduce adds its cluster size to it.
func (c Combine) Imm() uint64 { return uint64(c) << combineShift }

// Combine returns the operation of an atomic, reduction or scan.
func (in *Instr) Combine() Combine { return Combine(in.Imm >> combineShift) }

// Cluster returns the cluster size of a Reduce: a power of two from 2 up to the subgroup width.
func (in *Instr) Cluster() int { return int(uint8(in.Imm)) }

// Access describes a Load, Store or Atomic.
type Access struct {
	// Offset is added to the address operand. It is never negative in Global space.
	Offset uint32
	Space  Space
	// Align is a power of two up to 16 that divides the address operand. Offset may lower it.
	Align   uint8
	Combine Combine
}

// Imm packs the access.
func (a Access) Imm() uint64 {
	return uint64(a.Offset) | uint64(a.Space)<<spaceShift | uint64(a.Align)<<alignShift | a.Combine.Imm()
}

// Alignment returns a power of two that divides the effective address.
func (a Access) Alignment() uint32 {
	bits := a.Offset | uint32(a.Align)
	return bits & -bits
}

// Access unpacks the description of a memory operation.
func (in *Instr) Access() Access {
	return Access{uint32(in.Imm), Space(in.Imm >> spaceShift), uint8(in.Imm >> alignShift), in.Combine()}
}

// BarrierFlags is the Imm of a Barrier: a set of the flags below.
type BarrierFlags = uint64

// The barrier flags.
const (
	BarrierWorkgroup BarrierFlags = 1 << iota // synchronizes all waves of the workgroup
	BarrierShared                             // orders Shared accesses
	BarrierMemory                             // orders Buffer, Global and image accesses
	// These two delimit a critical section, which overlapping fragments execute in primitive order.
	BarrierEnterOrdered
	BarrierLeaveOrdered
)

// ClockScope selects the counter that a Clock reads.
type ClockScope = uint64

// The clock scopes: a counter for each subgroup, and one for the device.
const (
	SubgroupClock ClockScope = iota
	DeviceClock
)

// ResidencyComponent is the index of the sparse residency code that follows a texel. The code is 0 if all accessed memory was
// resident.
const ResidencyComponent = 4

// DerivativeFlags is the Imm of a Derivative: a set of the flags below.
type DerivativeFlags = uint64

// The derivative flags. Without DerivativeFine, the quad uses only its top row or left column.
const (
	DerivativeY DerivativeFlags = 1 << iota
	DerivativeFine
)

// ImageArgs holds the operands of an image operation, with None for absent ones.
// Coord, DX, DY, Offset and Data are always Vectors of B32.
type ImageArgs struct {
	Image   Value // a Descriptor
	Sampler Value // a Descriptor; equal to Image for a combined resource
	// Coord has the dimensions of the image (a direction for a cube) and then the layer. A float
	// layer is not yet rounded. Integer coordinates of a cube are x, y and 6×layer+face.
	Coord   Value
	Level   Value
	Compare Value
	// DX and DY never occur with a cube.
	DX, DY Value
	// Offset is constant, except in a Gather. Fetch has none.
	Offset Value
	MinLod Value
	// Data is the texel of an ImageStore, or as for Atomic.
	Data Value
}

// List returns the operands in the order in which an instruction holds them.
func (a ImageArgs) List() [10]Value {
	return [...]Value{a.Image, a.Sampler, a.Coord, a.Level, a.Compare, a.DX, a.DY, a.Offset, a.MinLod, a.Data}
}

// ImageArgs returns the operands of an image operation.
func (f *Func) ImageArgs(v Value) ImageArgs {
	l := f.Args(v)
	return ImageArgs{l[0], l[1], l[2], l[3], l[4], l[5], l[6], l[7], l[8], l[9]}
}
