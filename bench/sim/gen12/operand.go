package gen12

import (
	"math"
	"math/bits"

	"github.com/shaderbench/shaderbench/bench/sim"
	"github.com/shaderbench/shaderbench/bench/sim/lanes"
	isa "github.com/shaderbench/shaderbench/compiler/isa/gen12"
	"github.com/shaderbench/shaderbench/compiler/softfloat"
)

// The architecture registers follow the general ones in a thread's file.
const (
	addressRegister       = isa.RegisterCount
	accumulatorRegister   = addressRegister + 1 // and the next
	flagRegister          = accumulatorRegister + 2
	channelEnableRegister = flagRegister + 1
	stateRegister         = channelEnableRegister + 1
	controlRegister       = stateRegister + 1
	timestampRegister     = controlRegister + 1
	nullRegister          = timestampRegister + 1 // receives discarded writes
	// Four temporary arrays follow, for the sources and the result of an instruction.
	tempRegister          = nullRegister + 4
	resultTempIndex       = 3
	registerFileWordCount = tempRegister*wordsPerRegister + resultTempIndex*maxChannels + sim.MaxLanes

	wordsPerRegister      = isa.RegisterBytes / 4
	registerFileSizeBytes = isa.RegisterCount * isa.RegisterBytes
	maxChannels           = 32
)

// regionLayout classifies the layout of an operand's channels in the register file.
type regionLayout uint8

const (
	layoutImmediate    regionLayout = iota
	layoutPacked                    // consecutive dwords
	layoutBroadcast                 // one element
	layoutDwordStrided              // one element in each of consecutive dwords
	layoutStrided
	layoutIndirect
)

// operand is a source or destination, resolved to an offset in the register file.
type operand struct {
	// indirectTargets holds the run-time offsets of an indirect operand.
	indirectTargets *indirectTargets
	// immediateValue is an immediate's bits.
	immediateValue uint32
	// byteOffset is the byte offset of channel 0; if indirect, what is added to the address.
	byteOffset int16
	// dwordMask has a bit for each dword touched, counted from the start of register.
	dwordMask uint16
	register  uint8
	layout    regionLayout

	dataType                isa.Type
	modifier                isa.Modifier
	widthLog2               uint8
	rowStride, columnStride uint8 // in bytes
	addressWord             uint8 // of a0, if indirect
	hasPerRowAddress        bool  // each row has an address of its own
}

type indirectTargets struct {
	offsets [maxChannels]uint16
	footprint
}

// initFromEncoding initializes a zero operand from its encoding.
func (o *operand) initFromEncoding(encoded *isa.Operand, channels int) {
	size := encoded.Type.Size()
	o.dataType, o.modifier, o.widthLog2, o.columnStride, o.layout = encoded.Type, encoded.Mod, 5, encoded.HStride*uint8(size), layoutStrided
	if encoded.Width != 0 {
		o.widthLog2, o.rowStride = uint8(bits.TrailingZeros8(encoded.Width)), encoded.VStride*uint8(size)
	}
	switch encoded.File {
	case isa.Imm:
		o.layout, o.immediateValue = layoutImmediate, encoded.Imm
		return
	case isa.Indirect:
		o.layout, o.byteOffset, o.addressWord, o.hasPerRowAddress = layoutIndirect, int16(encoded.Imm), encoded.Sub, encoded.VStride == isa.VStrideVxH
		if o.indirectTargets = new(indirectTargets); o.hasPerRowAddress {
			o.rowStride = 0
		}
		return
	case isa.GRF:
		o.byteOffset = int16(encoded.Num)*isa.RegisterBytes + int16(encoded.Sub)
	default:
		o.byteOffset = int16(computeARFOffset(*encoded))
	}
	if encoded.IsNull() {
		o.byteOffset, o.columnStride = nullRegister*isa.RegisterBytes, 4
	}
	o.register = uint8(o.byteOffset / isa.RegisterBytes)
	oneRow := channels <= 1<<o.widthLog2
	consecutive := channels == 1 || o.columnStride == 4 && (oneRow || o.rowStride == 4<<o.widthLog2) || o.widthLog2 == 0 && o.rowStride == 4
	isBroadcast := channels == 1 || o.columnStride == 0 && (oneRow || o.rowStride == 0)
	switch first := o.byteOffset >> 2 & 7; {
	case isBroadcast:
		o.dwordMask = 1 << first
	case consecutive:
		o.dwordMask = (1<<channels - 1) << first
	default:
		for channel := range channels {
			o.dwordMask |= 1 << (o.computeChannelOffset(channel)/4 - int(o.register)*wordsPerRegister)
		}
	}
	switch {
	case consecutive && (size == 4 || encoded.IsNull()):
		o.layout = layoutPacked
	case isBroadcast:
		o.layout = layoutBroadcast
	case consecutive:
		o.layout = layoutDwordStrided
	}
}

func computeARFOffset(o isa.Operand) int {
	index, register := int(o.Num&15), nullRegister
	switch o.Num &^ 15 {
	case isa.RegAddress:
		register = addressRegister
	case isa.RegAccumulator:
		register = accumulatorRegister + index
	case isa.RegFlag:
		return flagRegister*isa.RegisterBytes + 4*index + int(o.Sub)
	case isa.RegChannelEnable:
		register = channelEnableRegister
	case isa.RegState:
		register = stateRegister
	case isa.RegControl:
		register = controlRegister
	case isa.RegTimestamp:
		register = timestampRegister
	}
	return register*isa.RegisterBytes + int(o.Sub)
}

// computeChannelOffset returns the byte offset of a channel in the register file.
func (o *operand) computeChannelOffset(channel int) int {
	row := channel >> (o.widthLog2 & 7)
	return int(o.byteOffset) + row*int(o.rowStride) + (channel-row<<(o.widthLog2&7))*int(o.columnStride)
}

func (o *operand) isAccumulator() bool {
	return o.register == accumulatorRegister || o.register == accumulatorRegister+1
}

// computeFootprint returns the bytes that channels first to end of a direct operand touch.
func (o *operand) computeFootprint(first, end int) (f footprint) {
	if o.layout == layoutImmediate || o.layout == layoutIndirect || o.register > addressRegister {
		return f
	}
	size := o.dataType.Size()
	if o.layout == layoutPacked {
		size *= end - first
	}
	if o.layout == layoutPacked || o.layout == layoutBroadcast {
		end = first + 1
	}
	for channel := first; channel < end; channel++ {
		f.byteMask |= (1<<size - 1) << (o.computeChannelOffset(channel) - int(o.register)*isa.RegisterBytes)
	}
	f.firstRegisterIndex, f.registerCount = o.register, 1+uint8(boolToBit(f.byteMask>>32 != 0))
	return f
}

// extendElement widens the element in the low bits of a word to 32 bits, by its sign if it is a signed integer.
func extendElement(word uint32, t isa.Type) uint32 {
	temp := (32 - 8<<(t&3)) & 31
	if t.IsSigned() {
		return uint32(int32(word<<temp) >> temp)
	}
	return word << temp >> temp
}

// decodeImmediateChannel returns one channel of an immediate, widened.
func (o *operand) decodeImmediateChannel(channel int) uint32 {
	switch o.dataType {
	case isa.UV:
		return o.immediateValue >> (channel % 8 * 4) & 15
	case isa.V:
		return uint32(int32(o.immediateValue<<(28-channel%8*4)) >> 28)
	case isa.VF:
		// A sign, three bits of exponent biased by 3, and four of fraction.
		b := o.immediateValue >> (channel % 4 * 8)
		if b&0x7f == 0 {
			return b & 0x80 << 24
		}
		return b&0x80<<24 | (b&0x7f+124<<4)<<19
	}
	return extendElement(o.immediateValue, o.dataType)
}

// toFloatFormat returns the number format of a floating-point type.
func toFloatFormat(t isa.Type) softfloat.Format { return softfloat.Format(8 * t.Size()) }

// viewLanes returns the register file from a byte offset on, as a lane array.
func (t *thread) viewLanes(offset int16) *lanes.Array {
	return (*lanes.Array)(t.registerFile[uint16(offset)/4:])
}

func computeTempOffset(index int) int16 {
	return int16(tempRegister*isa.RegisterBytes + 4*maxChannels*index)
}

// viewTempArray returns a temporary array. Lanes past maxChannels overlap the next one.
func (t *thread) viewTempArray(index int) *lanes.Array { return t.viewLanes(computeTempOffset(index)) }

// readElement reads and widens the element at a byte offset.
func (t *thread) readElement(offset int, dataType isa.Type) uint32 {
	return extendElement(t.registerFile[offset>>2]>>(offset&3*8), dataType)
}

// loadOperand returns an operand's extended elements without modifiers, in the register file or in temp.
func (t *thread) loadOperand(o *operand, temp *lanes.Array, mask uint32) *lanes.Array {
	switch o.layout {
	case layoutImmediate:
		if o.dataType < isa.UV {
			lanes.Fill(temp, extendElement(o.immediateValue, o.dataType), widenMask(mask))
			break
		}
		for channel := range bits.Len32(mask) {
			temp[channel] = o.decodeImmediateChannel(channel)
		}
	case layoutPacked:
		return t.viewLanes(o.byteOffset)
	case layoutBroadcast:
		lanes.Fill(temp, t.readElement(int(o.byteOffset), o.dataType), widenMask(mask))
	case layoutDwordStrided, layoutStrided:
		t.loadRegion(o, temp[:bits.Len32(mask)])
		extendElements(temp, o.dataType, mask)
	case layoutIndirect:
		for channel, at := range o.indirectTargets.offsets[:bits.Len32(mask)] {
			temp[channel] = t.registerFile[at>>2&(registerFileSizeBytes/4-1)] >> (at & 3 * 8)
		}
		extendElements(temp, o.dataType, mask)
	}
	return temp
}

// loadRegion puts each channel's element in the low bits of a word.
func (t *thread) loadRegion(o *operand, channels []uint32) {
	step, last := uint32(o.columnStride), 1<<(o.widthLog2&7)-1
	row := uint32(o.byteOffset)
	if len(channels) <= last+1 || uint32(o.rowStride) == step*uint32(last+1) {
		if step == 2 && row%4 == 0 && len(channels)%2 == 0 {
			for i, word := range t.registerFile[row/4:][:len(channels)/2] {
				channels[2*i], channels[2*i+1] = word, word>>16
			}
			return
		}
		for i := range channels {
			channels[i], row = t.registerFile[row>>2]>>(row*8%32), row+step
		}
		return
	}
	at := row
	for i := range channels {
		channels[i] = t.registerFile[at>>2] >> (at & 3 * 8)
		if at += step; i&last == last {
			row += uint32(o.rowStride)
			at = row
		}
	}
}

// elementBitWidths holds the bits in an element of each size.
var elementBitWidths = [2]*lanes.Array{lanes.NewSplatArray(8), lanes.NewSplatArray(16)}

func extendElements(values *lanes.Array, t isa.Type, mask uint32) {
	if t.Size() < 4 {
		lanes.Run(selectExtractOp(t), values, values, splatOfZero, elementBitWidths[t&1], widenMask(mask))
	}
}

func widenMask(mask uint32) uint64 { return lanes.RoundUpMask(uint64(mask)) }

// storeOperand writes the low bits of values to a destination.
func (t *thread) storeOperand(o *operand, values *lanes.Array, mask uint32) {
	if o.layout == layoutPacked {
		lanes.Copy(t.viewLanes(o.byteOffset), values, uint64(mask))
		return
	}
	if o.columnStride == 2 && o.dataType.Size() == 2 && o.layout != layoutIndirect && o.byteOffset%4 == 0 {
		// Each two enabled channels from channel 0 on fill a dword.
		words, pairCount := t.registerFile[o.byteOffset/4:], bits.TrailingZeros32(^mask)/2
		for i := range words[:pairCount] {
			words[i] = values[2*i&63]&math.MaxUint16 | values[(2*i+1)&63]<<16
		}
		mask &^= 1<<(2*pairCount) - 1
	}
	keep := ^uint32(0) << (8 << (o.dataType & 3))
	for ; mask != 0; mask &= mask - 1 {
		channel := bits.TrailingZeros32(mask)
		at := int(o.byteOffset) + channel*int(o.columnStride)
		if o.layout == layoutIndirect {
			at = int(o.indirectTargets.offsets[channel])
		}
		word, shift := &t.registerFile[at>>2], at&3*8
		*word = *word&bits.RotateLeft32(keep, shift) | values[channel]&^keep<<shift
	}
}

var splatOfZero, splatOfAllOnes = new(lanes.Array), lanes.NewSplatArray(math.MaxUint32)
