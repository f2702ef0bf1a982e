package rdna2

import (
	"math"
	"math/bits"

	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/amdgpu"
	"github.com/shaderbench/shaderbench/compiler/mir"
	"github.com/shaderbench/shaderbench/compiler/rdna2/abi"
)

// maxImageAddressCount is enough for any image instruction.
const maxImageAddressCount = 13

// sampleOps finds a sample (0) or gather (1) opcode by its arguments.
var sampleOps = func() (ops [2][isa.ArgNoCoordinates]isa.Op) {
	for op := isa.ImageSample; op < isa.ImageGetLod; op++ {
		ops[selectValue(op.Properties().HasTrait(isa.IsGather), 1, 0)][op.ImageArgs()] = op
	}
	return ops
}()

// imageAccess holds the operands of an image instruction under construction.
type imageAccess struct {
	op                      isa.Op
	dim                     isa.Dim
	flags                   isa.Flags
	channelMask             uint8
	data, resource, sampler mir.Operand
	addresses               [maxImageAddressCount]mir.Operand
	addressCount            int
	// needsNSA is set if an address has other users, so that consecutive address registers would need a copy.
	needsNSA bool
}

func (a *imageAccess) appendAddress(o mir.Operand) {
	a.addresses[a.addressCount] = o
	a.addressCount++
}

// addAddresses appends the components of v, a Vector or a scalar, unless v is None.
func (s *selector) addAddresses(a *imageAccess, v ir.Value) {
	for i := 0; v != ir.None && s.irFunc.Component(v, i) != ir.None; i++ {
		s.addAddress(a, s.irFunc.Component(v, i))
	}
}

func (s *selector) addAddress(a *imageAccess, v ir.Value) {
	o := s.getOperand(v)
	a.needsNSA = a.needsNSA || isVGPR(o) && s.valueStates[v].useCount > 1
	a.appendAddress(o)
}

func getImageDim(t *ir.ImageType, sampled bool) isa.Dim {
	switch {
	case t.Multisampled:
		return selectValue(t.Arrayed, isa.Dim2DMSAAArray, isa.Dim2DMSAA)
	case t.Dim == ir.DimCube:
		return selectValue(sampled, isa.DimCube, isa.Dim2DArray)
	case t.Arrayed:
		return isa.Dim1DArray + isa.Dim(t.Dim)
	}
	return isa.Dim(t.Dim)
}

func (s *selector) selectImageOp(v ir.Value, in *ir.Instr) {
	args := s.irFunc.ImageArgs(v)
	resource := s.irFunc.Resource(args.Image)
	t, used := &resource.Image, uint8(s.valueStates[v].usedComponentMask)
	residency := used & (1 << ir.ResidencyComponent)
	a := imageAccess{channelMask: max(used-residency, min(residency, 1)), resource: s.getDescriptorPart(args.Image, getPrimaryDescriptorPart(resource.Kind))}
	a.dim = getImageDim(t, args.Sampler != ir.None || in.Op == ir.ImageSize)
	if in.Is(ir.Coherent) && in.Op != ir.ImageAtomic {
		a.flags = selectValue(in.Op == ir.ImageStore, isa.GLC, isa.GLC|isa.DLC)
	}
	switch in.Op {
	case ir.ImageSize:
		s.selectImageSize(v, &a, t, args.Level)
		return
	case ir.Fetch, ir.ImageLoad, ir.ImageStore, ir.ImageAtomic:
		s.selectTexelAccess(v, &a, t, &args)
	default:
		s.selectSamplerAccess(in, &a, t, &args)
	}
	if a.op == 0 {
		s.reportUnsupported("%s: no image opcode has this combination of operands", in.Op)
		return
	}
	if residency != 0 {
		a.flags |= isa.TFE
	}
	var result mir.Operand
	switch {
	case in.Op == ir.ImageAtomic && a.flags&isa.GLC != 0:
		result, a.data.Flags = s.newVGPR(s.getOperandSize(a.data)), mir.Tied
	case in.Op == ir.Gather:
		used = 15 | residency
		result = s.newVGPR(bits.OnesCount8(used))
	case !a.data.IsValue():
		used = a.channelMask | residency
		result = s.newVGPR(bits.OnesCount8(used))
	}
	s.emitImage(&a, result, t.Dim == ir.DimBuffer)
	addMemoryDependency(s.getLastInstr(), stateMemory, a.data.IsValue(), !in.Op.Has(ir.ReadsMemory) || in.Is(ir.ReadOnly))
	if a.data.IsValue() {
		s.resumeWQMAfterEffect()
		s.defineValue(v, s.extractLeadingDwords(result, countDwords(in.Type)))
	} else {
		s.restrictReadToCoveredLanes(v)
		s.expandChannels(v, result, used)
	}
}

// expandChannels defines all components of v from a result that holds only those in the mask channels.
func (s *selector) expandChannels(v ir.Value, result mir.Operand, channels uint8) {
	next := len(s.operandPool)
	s.emitSplit(result, 1)
	s.valueStates[v].poolIndex = int32(len(s.operandPool))
	for i := range s.irFunc.At(v).Components() {
		if channels>>i&1 == 0 {
			s.operandPool = append(s.operandPool, zeroConstant)
		} else {
			s.operandPool = append(s.operandPool, s.operandPool[next])
			next++
		}
	}
}

// countChannel is the component of an ImageSize that holds the number of levels or samples.
const countChannel = 3

func (s *selector) selectImageSize(v ir.Value, a *imageAccess, t *ir.ImageType, level ir.Value) {
	if t.Dim == ir.DimBuffer {
		s.expandChannels(v, extractDword(a.resource, 2), 1)
		return
	}
	const descriptorChannels = 3 | 1<<countChannel
	constantLevel, isConstant := s.irFunc.Constant(level)
	if isFirstLevel := level == ir.None || isConstant && constantLevel == 0; isFirstLevel && t.Dim != ir.Dim1D && !t.Multisampled && a.channelMask&^descriptorChannels == 0 {
		s.readSizeFromDescriptor(v, a)
		return
	}
	a.op = isa.ImageGetResinfo
	a.appendAddress(selectValue(level == ir.None, zeroConstant, s.getOperand(level)))
	result := s.newVGPR(bits.OnesCount8(a.channelMask))
	s.emitImage(a, result, false)
	s.expandChannels(v, result, a.channelMask)
	if t.Multisampled {
		samples := s.emitSALU(isa.SLshlB32, newConstant(1), s.extractBits(extractDword(a.resource, 3), 16, 4, false))
		s.operandPool[s.valueStates[v].poolIndex+countChannel] = samples
	}
}

// readSizeFromDescriptor defines an image's level count and the width and height of its first level with scalar arithmetic, as RADV does.
// image_get_resinfo would put the texture unit's latency before a bounds check.
func (s *selector) readSizeFromDescriptor(v ir.Value, a *imageAccess) {
	readField := func(word, offset, width int) mir.Operand {
		return s.extractBits(extractDword(a.resource, word), offset, width, false)
	}
	// The fields hold each size minus 1, and a null descriptor must give 0.
	minSize := s.emitSALU(isa.SMinU32, extractDword(a.resource, 1), newConstant(1))
	baseLevel := readField(3, 12, 4)
	components := []mir.Operand{zeroConstant, zeroConstant, zeroConstant, zeroConstant}
	for axis := range 2 {
		if a.channelMask>>axis&1 == 0 {
			continue
		}
		var field mir.Operand
		if axis == 0 {
			field = s.emitSALU(isa.SLshl2AddU32, readField(2, 0, 14), readField(1, 30, 2))
		} else {
			field = readField(2, 14, 16)
		}
		size := s.emitSALU(isa.SLshrB32, s.emitSALU(isa.SAddU32, field, minSize), baseLevel)
		components[axis] = s.emitSALU(isa.SMaxU32, size, minSize)
	}
	if a.channelMask>>countChannel != 0 {
		lastLevel := readField(3, 16, 4)
		components[countChannel] = s.emitSALU(isa.SAddU32, s.emitSALU(isa.SSubI32, lastLevel, baseLevel), minSize)
	}
	s.valueStates[v].poolIndex = int32(len(s.operandPool))
	s.operandPool = append(s.operandPool, components...)
}

func (s *selector) selectTexelAccess(v ir.Value, a *imageAccess, t *ir.ImageType, args *ir.ImageArgs) {
	in, buffer := s.irFunc.At(v), t.Dim == ir.DimBuffer
	s.addAddresses(a, args.Coord)
	level, isConstant := s.irFunc.Constant(args.Level)
	mip := args.Level != ir.None && !t.Multisampled && !buffer && (!isConstant || level != 0)
	if mip || t.Multisampled {
		a.appendAddress(selectValue(args.Level == ir.None, zeroConstant, s.getOperand(args.Level)))
	}
	a.flags |= selectValue(buffer, isa.IdxEn, isa.Unorm)
	switch {
	case in.Op == ir.ImageAtomic:
		ops := &atomicOps[in.Combine()]
		a.op, a.data = selectValue(buffer, ops.buffer[countDwords(in.Type)-1], ops.image), s.selectAtomicData(args.Data, in.Combine())
		a.channelMask = 1<<s.getOperandSize(a.data) - 1
		a.flags |= selectValue(s.valueStates[v].useCount > 0, isa.GLC, 0)
	case in.Op == ir.ImageStore:
		n := min(len(s.irFunc.Args(args.Data)), countFormatChannels(t.Format))
		a.data, a.channelMask = s.selectStoreData(args.Data, ir.B32, 0, 4*n), 1<<n-1
		a.op = selectValue(buffer, isa.BufferStoreFormatX+isa.Op(n-1), selectValue(mip, isa.ImageStoreMip, isa.ImageStore))
	case buffer:
		n := bits.Len8(a.channelMask)
		a.op, a.channelMask = isa.BufferLoadFormatX+isa.Op(n-1), 1<<n-1
	default:
		a.op = selectValue(mip, isa.ImageLoadMip, isa.ImageLoad)
	}
}

// countFormatChannels returns how many channels a SPIR-V image format has: 4 if it is unknown.
func countFormatChannels(format uint32) int {
	const byFormat = "444144223144221142211444122211444142221122"
	if int(format) >= len(byFormat) {
		return 4
	}
	return int(byFormat[format] - '0')
}

func (s *selector) selectSamplerAccess(in *ir.Instr, a *imageAccess, t *ir.ImageType, args *ir.ImageArgs) {
	a.sampler = s.getDescriptorPart(args.Sampler, abi.Sampler)
	var kinds isa.ImageArgs
	addArgument := func(kind isa.ImageArgs, v ir.Value) {
		if v != ir.None {
			kinds |= kind
			s.addAddresses(a, v)
		}
	}
	if offset := s.packTexelOffset(args.Offset); offset != zeroConstant {
		kinds |= isa.ArgOffset
		a.appendAddress(offset)
	}
	if in.Op == ir.Sample {
		addArgument(isa.ArgBias, args.Level)
	}
	addArgument(isa.ArgCompare, args.Compare)
	addArgument(isa.ArgGradients, args.DX)
	addArgument(isa.ArgGradients, args.DY)
	s.addCoordinates(a, t, args.Coord)
	level, isConstant := s.irFunc.Constant(args.Level)
	switch {
	case in.Op == ir.Gather || in.Op == ir.SampleLod && isConstant && level == 0 && args.MinLod == ir.None:
		kinds |= isa.ArgLevelZero
	case in.Op == ir.SampleLod:
		addArgument(isa.ArgLevel, args.Level)
	default:
		addArgument(isa.ArgClamp, args.MinLod)
	}
	switch in.Op {
	case ir.QueryLod:
		a.op, a.dim = isa.ImageGetLod, selectValue(t.Arrayed && t.Dim != ir.DimCube, isa.Dim(t.Dim), a.dim)
		a.addressCount = a.dim.CoordinateCount()
	case ir.Gather:
		a.op, a.channelMask = sampleOps[1][kinds], 1<<selectValue(args.Compare != ir.None, 0, in.Component())
	default:
		a.op = sampleOps[0][kinds]
	}
}

// packTexelOffset puts a texel offset's components, six bits of each, in the bytes of one word.
func (s *selector) packTexelOffset(offset ir.Value) mir.Operand {
	var isConstant uint32
	packed := zeroConstant
	for i := 0; offset != ir.None && s.irFunc.Component(offset, i) != ir.None; i++ {
		if o := s.getOperand(s.irFunc.Component(offset, i)); isConst(o) {
			isConstant |= o.Bits() & 63 << (8 * i)
		} else {
			packed = s.emitVALU(isa.VLshlOrB32, s.extractBits(o, 0, 6, false), newConstant(8*i), packed)
		}
	}
	return s.emitAdd(packed, newConstant(isConstant))
}

func newFloatConstant(f float32) mir.Operand { return newConstant(math.Float32bits(f)) }

func (s *selector) addCoordinates(a *imageAccess, t *ir.ImageType, coord ir.Value) {
	axes := t.Dim.Axes()
	var layer mir.Operand
	if v := s.irFunc.Component(coord, axes); v != ir.None {
		layer = s.selectVALU(isa.VRndneF32, v)
	}
	if t.Dim != ir.DimCube {
		for i := range axes {
			s.addAddress(a, s.irFunc.Component(coord, i))
		}
		if layer.IsValue() {
			a.appendAddress(layer)
		}
		return
	}
	direction := s.irFunc.Args(coord)[:3]
	major := s.selectVALU(isa.VCubemaF32, direction...)
	major.Mods |= modAbs
	scale := s.emitVALU(isa.VRcpF32, major)
	a.appendAddress(s.emitVALU(isa.VFmaF32, s.selectVALU(isa.VCubescF32, direction...), scale, newFloatConstant(1.5)))
	a.appendAddress(s.emitVALU(isa.VFmaF32, s.selectVALU(isa.VCubetcF32, direction...), scale, newFloatConstant(1.5)))
	faceIndex := s.selectVALU(isa.VCubeidF32, direction...)
	if layer.IsValue() {
		faceIndex = s.emitVALU(isa.VFmaF32, layer, newFloatConstant(8), faceIndex)
	}
	a.appendAddress(faceIndex)
}

func (s *selector) emitImage(a *imageAccess, result mir.Operand, buffer bool) {
	addresses := a.addresses[:a.addressCount]
	if a.needsNSA {
		for i, o := range addresses {
			addresses[i] = s.copyToVGPR(o)
		}
	} else {
		addresses = append(addresses[:0], s.collectVGPRs(addresses))
	}
	var storage [maxImageAddressCount + 5]mir.Operand
	operands := storage[:0]
	if result.IsValue() {
		operands = append(operands, result)
	}
	defs := len(operands)
	operands = append(operands, addresses[0])
	if a.data.IsValue() {
		s.suspendWQM()
		operands = append(operands, a.data)
	}
	operands = append(operands, a.resource)
	if buffer {
		operands = append(operands, zeroConstant)
	} else if a.sampler.IsValue() {
		operands = append(operands, a.sampler)
	}
	operands = append(operands, addresses[1:]...)
	if a.flags&isa.TFE != 0 {
		// With TFE the hardware may not write the result registers, so they must be zero-initialized.
		zeros := [...]mir.Operand{zeroConstant, zeroConstant, zeroConstant, zeroConstant, zeroConstant}
		operands = append(operands, s.emitCollect(true, zeros[:s.getOperandSize(result)]...).WithFlags(mir.Tied))
	}
	in := s.emit(a.op, defs, operands...)
	in.Mods, in.Imm[1] = uint32(a.flags), encodingFields{byte0: a.channelMask, byte1: uint8(a.dim)}.pack()
}
