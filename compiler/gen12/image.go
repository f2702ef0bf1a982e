package gen12

import (
	"math/bits"

	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/gen12"
	"github.com/shaderbench/shaderbench/compiler/mir"
)

func (s *selector) selectImageOp(v ir.Value, in *ir.Instr) {
	args := s.irFunc.ImageArgs(v)
	r := s.irFunc.Resource(args.Image)
	switch {
	case in.Op == ir.ImageSize:
		s.selectImageSize(v, &args, r)
	case in.Op == ir.ImageLoad && in.Is(ir.ReadOnly) && r.Image.Dim != ir.DimCube:
		// The sampler reads 16 channels at once, which the data port cannot.
		s.selectSample(v, ir.Fetch, &args)
	case r.Image.Multisampled && in.Op >= ir.ImageLoad:
		s.reportUnsupported("writing to multisampled images")
	case in.Op >= ir.ImageLoad:
		s.selectTypedAccess(v, in, &args)
	default:
		s.selectSample(v, in.Op, &args)
	}
}

// samplerRequest is a sampler message while its parameters are gathered.
type samplerRequest struct {
	messageType    isa.SamplerMessage
	parameters     [maxMessageComponentCount + 1]mir.Operand
	parameterCount int
	headerDword2   uint32 // dword 2
}

func (r *samplerRequest) appendParameters(parameters ...mir.Operand) {
	r.parameterCount += copy(r.parameters[r.parameterCount:], parameters)
}

func (s *selector) selectComponent(vector ir.Value, i int) mir.Operand {
	return s.selectOperand(s.irFunc.Component(vector, i))
}

// canOmitParameter reports whether a parameter may be left off the end of a message.
func canOmitParameter(o mir.Operand) bool { return isConstant(o) && o.Bits() == 0 }

const (
	texelMask     = 1<<ir.ResidencyComponent - 1
	residencyMask = 1 << ir.ResidencyComponent
)

func (s *selector) selectSample(v ir.Value, op ir.Op, args *ir.ImageArgs) {
	var texel [ir.ResidencyComponent + 1]mir.Operand
	readMask := uint32(s.computeReadMask(v))
	if args.Compare != ir.None && readMask&residencyMask != 0 {
		// A depth comparison cannot return residency, so repeat the read without the comparison.
		base := *args
		base.Compare, readMask = ir.None, readMask&texelMask
		texel[ir.ResidencyComponent] = s.emitResidencyQuery(v, op, &base)
	}
	s.emitTexelRead(v, op, args, readMask, texel[:])
	s.defineDwords(v, texel[:s.irFunc.At(v).Components()])
}

func (s *selector) emitResidencyQuery(v ir.Value, op ir.Op, args *ir.ImageArgs) mir.Operand {
	var texel [ir.ResidencyComponent + 1]mir.Operand
	s.emitTexelRead(v, op, args, residencyMask, texel[:])
	return texel[ir.ResidencyComponent]
}

func (s *selector) emitTexelRead(v ir.Value, op ir.Op, args *ir.ImageArgs, readMask uint32, texel []mir.Operand) {
	var r samplerRequest
	var at [4]mir.Operand
	for i := range at {
		at[i] = s.selectComponent(args.Coord, i)
	}
	compared, level := convertBoolToInt(args.Compare != ir.None), s.selectOperand(args.Level)
	if compared != 0 {
		r.appendParameters(s.selectOperand(args.Compare))
	}
	offsets, small := s.encodeTexelOffsets(args.Offset)
	if small {
		r.headerDword2 = offsets
	}
	switch {
	case op == ir.Fetch:
		s.addFetchParameters(&r, args, at, level)
	case op == ir.Gather && !small:
		r.messageType = [...]isa.SamplerMessage{isa.GatherOffset, isa.GatherOffsetCompare}[compared]
		r.appendParameters(at[0], at[1], s.selectComponent(args.Offset, 0), s.selectComponent(args.Offset, 1), at[2])
	case !small:
		s.reportUnsupported("texel offsets that vary or lie outside -8 to 7")
	case op == ir.SampleGrad:
		r.messageType = [...]isa.SamplerMessage{isa.SampleGrad, isa.SampleGradCompare}[compared]
		for i := range 3 {
			r.appendParameters(at[i], s.selectComponent(args.DX, i), s.selectComponent(args.DY, i))
		}
		r.appendParameters(at[3])
	default:
		r.messageType = basicSamplerMessages[op][convertBoolToInt(!canOmitParameter(level))][compared]
		if !canOmitParameter(level) {
			r.appendParameters(level)
		}
		r.appendParameters(at[:]...)
	}
	if args.MinLod != ir.None {
		r.appendParameters(s.selectOperand(args.MinLod))
	}
	if op == ir.Gather {
		r.headerDword2 |= uint32(s.irFunc.At(v).Component()) << isa.SamplerGatherShift
	}
	s.emitSamplerMessage(&r, args, readMask, texel)
}

// basicSamplerMessages holds the message for [operation][has a level or bias][compares].
var basicSamplerMessages = [ir.NumOps][2][2]isa.SamplerMessage{
	ir.Sample:    {{isa.Sample, isa.SampleCompare}, {isa.SampleBias, isa.SampleBiasCompare}},
	ir.SampleLod: {{isa.SampleLodZero, isa.SampleCompareZero}, {isa.SampleLod, isa.SampleLodCompare}},
	ir.Gather:    {{isa.Gather, isa.GatherCompare}},
	ir.QueryLod:  {{isa.QueryLod}},
}

func (s *selector) addFetchParameters(r *samplerRequest, args *ir.ImageArgs, at [4]mir.Operand, level mir.Operand) {
	switch {
	case s.irFunc.Resource(args.Image).Image.Multisampled:
		control := samplerRequest{messageType: isa.LoadMCS}
		control.appendParameters(at[:3]...)
		var planes [4]mir.Operand
		s.emitSamplerMessage(&control, args, 3, planes[:])
		r.messageType = isa.LoadMultisample
		r.appendParameters(level, planes[0], planes[1], at[0], at[1], at[2])
	case canOmitParameter(level):
		r.messageType = isa.LoadLodZero
		r.appendParameters(at[:3]...)
	default:
		r.messageType = isa.Load
		r.appendParameters(at[0], at[1], level, at[2])
	}
}

// encodeTexelOffsets returns the header bits for an offset, if it is constant and fits them.
func (s *selector) encodeTexelOffsets(offset ir.Value) (header uint32, ok bool) {
	for i, shift := range [...]int{isa.SamplerOffsetUShift, isa.SamplerOffsetVShift, isa.SamplerOffsetRShift} {
		o := s.selectComponent(offset, i)
		if !isConstant(o) || o.Bits()+8 > 15 {
			return 0, false
		}
		header |= o.Bits() & 15 << shift
	}
	return header, true
}

// emitSamplerMessage sends r for the components in readMask.
func (s *selector) emitSamplerMessage(r *samplerRequest, args *ir.ImageArgs, readMask uint32, texel []mir.Operand) {
	const (
		maxSIMD16Parameters = 5
		maxCount            = 11
	)
	for r.parameterCount > 1 && canOmitParameter(r.parameters[r.parameterCount-1]) {
		r.parameterCount--
	}
	if r.parameterCount > maxCount || r.messageType == isa.SampleBiasCompare && args.MinLod != ir.None {
		s.reportUnsupported("a minimum level in a comparison with a bias or gradients")
	}
	if readMask == 0 || s.err != nil {
		return
	}
	sampler, pointer := 0, mir.NewUndefOperand()
	if args.Sampler != ir.None {
		sampler, pointer = s.resolveSampler(args.Sampler)
	}
	from, parameters := s.resolveSurface(args.Image), r.parameters[:r.parameterCount]
	m := sendMessage{sharedFunction: isa.UnitSampler, control: s.allLanesControl, bindlessHandle: from.bindlessHandle}
	reply, sparse := texel[:max(1, bits.Len32(readMask&texelMask))], readMask&residencyMask != 0
	if sparse {
		if r.messageType == isa.Gather || r.messageType == isa.GatherOffset {
			reply = texel[:4]
		}
		r.headerDword2 |= isa.SamplerNullMask | texelMask>>len(reply)<<len(reply)<<isa.SamplerWriteMaskShift
	}
	header := s.emitSamplerHeader(r.headerDword2, pointer)
	if header.IsValue() {
		m.descriptor = isa.HeaderPresent
	}
	// The two sources need not be adjacent, so that two parameters need no copies.
	splitIndex := (len(parameters) + 1) / 2 * convertBoolToInt(!header.IsValue())
	s.copyOverlappingSources(parameters[:splitIndex], parameters[splitIndex:])
	if sparse || r.parameterCount > maxSIMD16Parameters || r.messageType == isa.SampleGrad || r.messageType == isa.SampleGradCompare || s.simdWidth == dwordsPerRegister {
		m.descriptor |= r.messageType.EncodeDescriptor(dwordsPerRegister, from.bindingTableIndex, sampler)
		fill := func(half int) {
			if m.source0, m.source1 = header, s.emitCollectHalf(half, parameters[splitIndex:]); splitIndex > 0 {
				m.source0 = s.emitCollectHalf(half, parameters[:splitIndex])
			}
		}
		if sparse {
			texel[ir.ResidencyComponent] = s.emitSparseRequest(&m, reply, fill)
		} else {
			s.emitSIMD8Requests(&m, reply, fill)
		}
		return
	}
	m.descriptor |= r.messageType.EncodeDescriptor(s.simdWidth, from.bindingTableIndex, sampler)
	if m.source0 = header; splitIndex > 0 {
		m.source0 = s.collectParts(parameters[:splitIndex]...)
	}
	if splitIndex < len(parameters) {
		m.source1 = s.collectParts(parameters[splitIndex:]...)
	}
	s.emitRequest(&m, reply)
}

// emitSparseRequest is emitSIMD8Requests for a message with isa.SamplerNullMask, and returns the residency.
func (s *selector) emitSparseRequest(m *sendMessage, reply []mir.Operand, fill func(half int)) mir.Operand {
	var replies, found [2]mir.Operand
	bitIndices := s.laneIndices
	if s.isSIMD32() { // both halves count from 0
		bitIndices = s.emitUnary(isa.Mov, scalarExec.replaceExecSize(dwordsPerRegister), isa.UD, bitIndices)
	}
	for half := range s.simdWidth / dwordsPerRegister {
		fill(half)
		m.control, replies[half], found[half] = encodeChannels(half*dwordsPerRegister, dwordsPerRegister), s.newRegisters(len(reply)+1), s.newRegisters(1)
		s.emitSend(m, replies[half])
		s.emit(toMachineOp(isa.Shr), m.control, 1, found[half], extractDword(replies[half], len(reply)*dwordsPerRegister), bitIndices)
	}
	for i := range reply {
		reply[i] = s.joinHalves([2]mir.Operand{extractRegister(replies[0], i), extractRegister(replies[1], i)})
	}
	return s.emitBinary(isa.And, s.allLanesControl, isa.UD, applyModifier(s.joinHalves(found), isa.Negate), newImmediate(isa.UD, 1))
}

// emitSamplerHeader returns a header with dword 2 and a sampler pointer, or Undef if neither is needed.
func (s *selector) emitSamplerHeader(dword2 uint32, pointer mir.Operand) mir.Operand {
	switch {
	case pointer.Kind != mir.KindUndef:
		header := s.emitMessageHeader(dword2)
		s.emitPartialWrite(isa.Mov, scalarExec, extractDword(header, 3), pointer, mir.NewUndefOperand())
		return header
	case dword2 == 0:
		return mir.NewUndefOperand()
	case !s.scopes.IsCacheHit(&s.lastSamplerHeader, dword2):
		s.lastSamplerHeader = s.scopes.NewCachedOperand(dword2, s.emitMessageHeader(dword2))
	}
	return s.lastSamplerHeader.Operand
}

func (s *selector) selectImageSize(v ir.Value, args *ir.ImageArgs, resource *ir.Resource) {
	const levels = 3
	image, readMask := resource.Image, uint32(s.computeReadMask(v))
	var sizes, samples [4]mir.Operand
	if image.Multisampled {
		s.emitSamplerMessage(&samplerRequest{messageType: isa.QuerySamples, parameterCount: 1, parameters: [maxMessageComponentCount + 1]mir.Operand{newImmediate(isa.UD, 0)}},
			args, readMask>>levels, samples[:])
		readMask &^= 1 << levels
	}
	if readMask != 0 {
		s.emitSizeQuery(s.computeExecControl(v), s.resolveSurface(args.Image), s.selectOperand(args.Level), sizes[:bits.Len32(readMask)])
	}
	if image.Multisampled {
		sizes[levels] = samples[0]
	}
	s.defineDwords(v, sizes[:])
}

func (s *selector) selectTypedAccess(v ir.Value, in *ir.Instr, args *ir.ImageArgs) {
	var coordinates, storage, packed [4]mir.Operand
	var texel [ir.ResidencyComponent + 1]mir.Operand
	at, data, reply := s.appendDwords(coordinates[:0], args.Coord), storage[:0], packed[:0]
	m := sendMessage{control: s.allLanesControl | s.predicateOnLiveChannels(), writtenStates: stateMemory}
	kind, halves, readMask := isa.TypedWrite, [...]isa.MessageControl{isa.TypedLowHalf, isa.TypedHighHalf}, uint32(0)
	var control isa.MessageControl
	switch in.Op {
	case ir.ImageLoad:
		if s.computeReadMask(v)&residencyMask != 0 {
			texel[ir.ResidencyComponent] = s.emitResidencyQuery(v, ir.Fetch, args) // the data port does not report residency
		}
		if readMask = uint32(s.computeReadMask(v)) & texelMask; readMask == 0 {
			s.defineDwords(v, texel[:in.Components()])
			return
		}
		kind, control, m = isa.TypedRead, isa.EncodeComponentControl(uint8(readMask)), sendMessage{control: s.allLanesControl, readStates: stateMemory}
	case ir.ImageStore:
		data = s.appendDwords(data, args.Data)
		data = data[:min(len(data), countFormatComponents(s.irFunc.Resource(args.Image).Image.Format))]
		control = isa.EncodeComponentControl(1<<len(data) - 1)
	default:
		kind, halves = isa.TypedAtomic, [...]isa.MessageControl{0, isa.AtomicHighHalf}
		control, data = s.encodeAtomicOp(v, args.Data, data)
		readMask = uint32(convertBoolToInt(control&isa.AtomicReturnData != 0))
	}
	reply = reply[:bits.OnesCount32(readMask)]
	to := s.resolveSurface(args.Image)
	if len(data) == 0 && len(at) == 2 {
		at, data = at[:1], at[1:]
	}
	if s.simdWidth == dwordsPerRegister || len(at)+len(data) == 2 {
		s.copyOverlappingSources(at, data)
	}
	s.emitSIMD8Requests(&m, reply, func(half int) {
		m.setDataPortTarget(kind, control|halves[half], to)
		m.source0, m.source1 = s.emitCollectHalf(half, at), s.emitCollectHalf(half, data)
	})
	if in.Op != ir.ImageStore {
		scatterByMask(texel[:], reply, readMask)
		s.defineDwords(v, texel[:in.Components()])
	}
}

// countFormatComponents returns how many components a SPIR-V ImageFormat has; an unknown one may have four.
func countFormatComponents(format uint32) int {
	switch format {
	case 3, 9, 14, 15, 19, 20, 24, 28, 29, 33, 38, 39:
		return 1
	case 6, 7, 12, 13, 17, 18, 25, 26, 27, 35, 36, 37, 40, 41:
		return 2
	}
	return 4
}
