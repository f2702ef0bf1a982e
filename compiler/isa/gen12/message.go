package gen12

// Descriptor is the 32-bit descriptor of a send. What its low 19 bits mean depends on the unit.
type Descriptor uint32

// HeaderPresent marks a message whose first register is a header.
const HeaderPresent Descriptor = 1 << 19

// EncodeLengths returns the descriptor bits for a send's message length and response length, in registers.
func EncodeLengths(message, response int) Descriptor { return Descriptor(message<<25 | response<<20) }

// EncodeExLength returns the extended descriptor bits for the register count of a send's second source.
func EncodeExLength(registers int) uint32 { return uint32(registers) << exLengthShift }

// MessageLength returns the register count of the first source.
func (d Descriptor) MessageLength() int { return int(d >> 25 & 15) }

// ResponseLength returns the register count of the destination.
func (d Descriptor) ResponseLength() int { return int(d >> 20 & 31) }

// HasHeader reports whether the message starts with a header.
func (d Descriptor) HasHeader() bool { return d&HeaderPresent != 0 }

// BindingTableIndex returns the binding table index of a data port, sampler or render target message.
func (d Descriptor) BindingTableIndex() int { return int(d & 0xff) }

// Binding table indices with a fixed meaning.
const (
	SurfaceBindless  = 252 // the extended descriptor holds the surface state's offset in bits 12-31
	SurfaceStateless = 253 // 64-bit addresses, or scratch memory
	SurfaceShared    = 254
	SurfaceCoherent  = 255 // as SurfaceStateless
)

// DecodeDataMessage is a kind of data port message: its unit times 32, plus its type.
type DataMessage uint16

// The data port messages.
const (
	ConstantBlockRead          = DataMessage(UnitConstant) << 5
	ConstantUnalignedBlockRead = DataMessage(UnitConstant)<<5 | 1
	ConstantDwordRead          = DataMessage(UnitConstant)<<5 | 3

	BlockRead          = DataMessage(UnitData0) << 5   // header dword 2 is the offset, in 16 bytes
	UnalignedBlockRead = DataMessage(UnitData0)<<5 | 1 // likewise, in bytes
	DwordRead          = DataMessage(UnitData0)<<5 | 3
	ByteRead           = DataMessage(UnitData0)<<5 | 4
	Fence              = DataMessage(UnitData0)<<5 | 7
	BlockWrite         = DataMessage(UnitData0)<<5 | 8
	DwordWrite         = DataMessage(UnitData0)<<5 | 11
	ByteWrite          = DataMessage(UnitData0)<<5 | 12

	UntypedRead        = DataMessage(UnitData1)<<5 | 1
	UntypedAtomic      = DataMessage(UnitData1)<<5 | 2
	TypedRead          = DataMessage(UnitData1)<<5 | 5
	TypedAtomic        = DataMessage(UnitData1)<<5 | 6
	UntypedWrite       = DataMessage(UnitData1)<<5 | 9
	TypedWrite         = DataMessage(UnitData1)<<5 | 13
	A64ByteRead        = DataMessage(UnitData1)<<5 | 16
	A64UntypedRead     = DataMessage(UnitData1)<<5 | 17
	A64Atomic          = DataMessage(UnitData1)<<5 | 18
	A64BlockRead       = DataMessage(UnitData1)<<5 | 20
	A64BlockWrite      = DataMessage(UnitData1)<<5 | 21
	A64UntypedWrite    = DataMessage(UnitData1)<<5 | 25
	A64ByteWrite       = DataMessage(UnitData1)<<5 | 26
	UntypedFloatAtomic = DataMessage(UnitData1)<<5 | 27
	A64FloatAtomic     = DataMessage(UnitData1)<<5 | 29
)

// Unit returns the shared function unit that receives the message.
func (m DataMessage) Unit() Function { return Function(m >> 5) }

// EncodeDescriptor returns the message's descriptor, without lengths.
func (m DataMessage) EncodeDescriptor(control MessageControl, surface int) Descriptor {
	return Descriptor(m&31)<<14 | Descriptor(control)<<8 | Descriptor(surface)
}

// DecodeDataMessage returns the kind of a message to a data port unit.
func (d Descriptor) DecodeDataMessage(unit Function) DataMessage {
	return DataMessage(unit)<<5 | DataMessage(d>>14&31)
}

// MessageControl holds the six bits of a data port descriptor whose meaning depends on the message.
type MessageControl uint8

// Control returns the control bits of a data port descriptor.
func (d Descriptor) Control() MessageControl { return MessageControl(d >> 8 & 63) }

// Control bits, by message.
const (
	UntypedSIMD16     MessageControl = 1 << 4 // untyped reads and writes, A64 too
	UntypedSIMD8      MessageControl = 2 << 4
	TypedLowHalf      MessageControl = 1 << 4 // typed reads and writes, which are SIMD8
	TypedHighHalf     MessageControl = 2 << 4
	ByteSIMD16        MessageControl = 1 // ByteRead, ByteWrite, DwordRead and DwordWrite
	A64ByteSIMD16     MessageControl = 1 << 4
	A64Unaligned      MessageControl = 1 << 3 // A64BlockRead
	AtomicSIMD8       MessageControl = 1 << 4 // UntypedAtomic and UntypedFloatAtomic
	AtomicHighHalf    MessageControl = 1 << 4 // TypedAtomic
	A64AtomicQwords   MessageControl = 1 << 4 // A64Atomic, which is SIMD8
	AtomicReturnData  MessageControl = 1 << 5
	FenceCommitEnable MessageControl = 1 << 5
)

// EncodeComponentControl returns the control bits of an untyped or typed access to the components in mask.
func EncodeComponentControl(mask uint8) MessageControl { return MessageControl(^mask & 15) }

// ComponentMask returns the mask of components that an untyped or typed access transfers.
func (c MessageControl) ComponentMask() uint8 { return uint8(^c & 15) }

// EncodeByteControl returns the control bits of a byte-scattered access of 1, 2 or 4 bytes.
func EncodeByteControl(bytes int) MessageControl { return MessageControl(bytes>>1) << 2 }

// BytesPerChannel returns the size of each channel's data in a byte-scattered access.
func (c MessageControl) BytesPerChannel() int { return 1 << (c >> 2 & 3) }

// EncodeBlockControl returns the control bits of a block access of 16, 32, 64 or 128 bytes.
func EncodeBlockControl(bytes int) MessageControl {
	return [9]MessageControl{2: 2, 4: 3, 8: 4}[bytes/16]
}

// BlockBytes returns the size of a block access.
func (c MessageControl) BlockBytes() int { return 8 << max(c&7, 1) }

// AtomicOp is the operation of an atomic message, in the low bits of its Control.
type AtomicOp uint8

// The integer atomic operations.
const (
	AtomicAnd AtomicOp = iota + 1
	AtomicOr
	AtomicXor
	AtomicMove
	AtomicIncrement
	AtomicDecrement
	AtomicAdd
	AtomicSubtract
	AtomicReverseSubtract
	AtomicSMax
	AtomicSMin
	AtomicUMax
	AtomicUMin
	AtomicCompareWrite // the payload is the expected value, then the new one
	AtomicPreDecrement
)

// The floating-point atomic operations.
const (
	AtomicFMax AtomicOp = iota + 1
	AtomicFMin
	AtomicFCompareWrite
)

// AtomicOp returns the operation of an atomic message.
func (c MessageControl) AtomicOp() AtomicOp { return AtomicOp(c & 15) }

// SamplerMessage is a kind of sampler message.
type SamplerMessage uint8

// The sampler messages, with their parameters in order. Omitted trailing parameters are zero.
const (
	Sample              SamplerMessage = 0  // u v r ai mlod
	SampleBias          SamplerMessage = 1  // bias u v r ai mlod
	SampleLod           SamplerMessage = 2  // lod u v r ai
	SampleCompare       SamplerMessage = 3  // ref u v r ai mlod
	SampleGrad          SamplerMessage = 4  // u dudx dudy v dvdx dvdy r drdx drdy ai mlod
	SampleBiasCompare   SamplerMessage = 5  // ref bias u v r ai
	SampleLodCompare    SamplerMessage = 6  // ref lod u v r ai
	Load                SamplerMessage = 7  // u v lod r
	Gather              SamplerMessage = 8  // u v r ai
	QueryLod            SamplerMessage = 9  // u v r ai
	QuerySize           SamplerMessage = 10 // lod; gives width, height, depth or layers, and levels
	QuerySamples        SamplerMessage = 11
	GatherCompare       SamplerMessage = 16 // ref u v r ai
	GatherOffset        SamplerMessage = 17 // u v offu offv r
	GatherOffsetCompare SamplerMessage = 18 // ref u v offu offv r
	SampleGradCompare   SamplerMessage = 20 // ref, then as SampleGrad
	SampleLodZero       SamplerMessage = 24 // u v r ai
	SampleCompareZero   SamplerMessage = 25 // ref u v r ai
	LoadLodZero         SamplerMessage = 26 // u v r
	LoadMultisample     SamplerMessage = 28 // sample mcs0 mcs1 u v r
	LoadMCS             SamplerMessage = 29 // u v r
)

// The fields of dword 2 of a sampler header. Dword 3 points to the sampler states, 16 bytes each.
const (
	SamplerOffsetRShift   = 0 // three signed nibbles
	SamplerOffsetVShift   = 4
	SamplerOffsetUShift   = 8
	SamplerWriteMaskShift = 12 // four bits: components omitted from the response
	SamplerGatherShift    = 16 // two bits: the component to gather
	// SamplerNullMask adds a register to the response, whose dword 0 has a bit for each channel whose texels were resident.
	SamplerNullMask = 1 << 23
)

// EncodeDescriptor returns the message's descriptor for 8 or 16 channels, without lengths.
func (m SamplerMessage) EncodeDescriptor(channels, surface, sampler int) Descriptor {
	return Descriptor(channels/8)<<17 | Descriptor(m)<<12 | Descriptor(sampler&15)<<8 | Descriptor(surface)
}

// SamplerMessage returns the kind of a message to the sampler.
func (d Descriptor) SamplerMessage() SamplerMessage { return SamplerMessage(d >> 12 & 31) }

// SamplerIndex returns a sampler message's index into the sampler states.
func (d Descriptor) SamplerIndex() int { return int(d >> 8 & 15) }

// SamplerChannelCount returns the SIMD width of a sampler message.
func (d Descriptor) SamplerChannelCount() int { return int(d>>17&3) * 8 }

// Descriptors and their bits for the other units.
const (
	BarrierMessage Descriptor = 4 // to UnitGateway; dword 2 holds the barrier's id

	RenderWriteSIMD16     Descriptor = 12 << 14
	RenderWriteSIMD8      Descriptor = 12<<14 | 4<<8
	RenderWriteDual       Descriptor = 12<<14 | 2<<8 // SIMD8 with two colours
	RenderWriteHighHalf   Descriptor = 1 << 8        // with RenderWriteDual
	RenderWriteUpperSlots Descriptor = 1 << 11       // channels 16 to 31
	RenderWriteLast       Descriptor = 1 << 12

	URBWrite Descriptor = 7
)

// URBOffsetShift is the position of an 11-bit field: the first four-component slot of a URB write.
const URBOffsetShift = 4

// Bits of a render target write's extended descriptor.
const (
	RenderTargetShift = 12      // three bits: the blend state's index
	RenderTargetAlpha = 1 << 15 // the message starts with the first target's alpha
	RenderTargetNull  = 1 << 20
)

// ScratchBlock marks a message to UnitData0 that moves 1, 2 or 4 registers of the thread's scratch
// memory. Its header is r0. Dword i of the block belongs to channel i, counted modulo the execution size.
const (
	ScratchBlock      Descriptor = 1 << 18
	ScratchBlockWrite Descriptor = 1 << 17

	// ScratchBlockRegisters is the number of registers of scratch memory that such a message can address.
	ScratchBlockRegisters = 1 << 12

	scratchDwordChannels Descriptor = 1 << 16
)

// EncodeScratchDescriptor returns the descriptor of a scratch block read, without lengths. offset and size are in registers.
func EncodeScratchDescriptor(offset, size int) Descriptor {
	return HeaderPresent | ScratchBlock | scratchDwordChannels | Descriptor(size>>1)<<12 | Descriptor(offset)
}

// DecodeScratchRange returns the offset and size, in registers, of a scratch block message.
func (d Descriptor) DecodeScratchRange() (offset, size int) {
	return int(d & (ScratchBlockRegisters - 1)), 1 << (d >> 12 & 3)
}
