package rdna2

import (
	"math/bits"
	"slices"

	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/amdgpu"
	"github.com/shaderbench/shaderbench/compiler/mir"
	"github.com/shaderbench/shaderbench/compiler/rdna2/abi"
)

const argKindCount = abi.FrontFace + 1

// inputState describes the shader arguments: the registers that are initialized at launch.
type inputState struct {
	// usedArgMasks has, for each kind of argument, a bit for each index that the shader reads.
	usedArgMasks [argKindCount]uint64
	// args holds the launch's scalar arguments and then its vector ones, and argValues their values.
	args      []abi.Arg
	argValues []mir.Operand
	// usedParamSlotMask has a bit for each slot that a fragment shader reads.
	usedParamSlotMask   uint64
	readsConstData      bool
	constDataDescriptor mir.Operand
	vertexIndex         mir.Operand
}

func (s *selector) resetInputs() {
	s.inputState = inputState{args: s.args[:0], argValues: s.argValues[:0]}
	shaderInterface := s.irFunc.Interface
	s.launch = &abi.Launch{
		Stage: shaderInterface.Stage, Wave: s.irFunc.Width, WorkgroupSize: shaderInterface.WorkgroupSize,
		SharedBytes: shaderInterface.SharedBytes, ScratchBytes: s.irFunc.ScratchBytes,
	}
}

func (s *selector) markArgUsed(kind abi.Kind, index int) { s.usedArgMasks[kind] |= 1 << index }

// recordInputUse records the shader arguments that in needs. Its users have already been visited.
func (s *selector) recordInputUse(v ir.Value, in *ir.Instr) {
	switch in.Op {
	case ir.System:
		s.recordSystemValueUse(in)
	case ir.Attribute:
		s.usedArgMasks[abi.VertexID], s.usedArgMasks[abi.BaseVertex] = 1, 1
		s.recordDescriptorLoad(v, vertexDescriptorSet, uint32(in.Slot())*abi.VertexDescriptorBytes, abi.Buffer)
	case ir.Barycentric:
		s.usedArgMasks[getBarycentricArgKind(in)] = 3
	case ir.Interpolate, ir.FlatInput:
		s.usedParamSlotMask |= 1 << in.Slot()
		s.launch.PerVertex |= uint64(min(in.Vertex(), 1)) << in.Slot()
	case ir.Descriptor:
		s.recordDescriptorUse(v, in)
	case ir.Load:
		s.readsConstData = s.readsConstData || in.Access().Space == ir.Constant
		if in.Access().Space == ir.Push {
			words, isConstant := s.computePushWordMask(v, in)
			s.usedArgMasks[abi.PushWord] |= words
			s.usedArgMasks[abi.PushPointer] |= selectValue[uint64](isConstant, 0, 1)
		}
	case ir.Barrier:
		if in.Imm&ir.BarrierEnterOrdered != 0 && s.irFunc.Interface.Stage == ir.Fragment {
			s.markArgUsed(abi.Collision, 0)
		}
	case ir.Shuffle:
		if s.canCrossHalfWaves(v) {
			s.launch.SharedVGPRs = sharedVGPRCount
			s.initTarget(sharedVGPRCount)
		}
	default:
		if in.Op.IsImage() {
			args := s.irFunc.Args(v)
			s.valueStates[args[0]].usedComponentMask |= descriptorUseImage
			s.valueStates[args[1]].usedComponentMask |= descriptorUseSampler
		}
	}
}

func getBarycentricArgKind(in *ir.Instr) abi.Kind {
	return selectValue(in.Interpolation() == ir.Linear, abi.Linear, abi.Perspective)
}

// builtinArgKinds maps each built-in value to the shader argument from which it is computed.
var builtinArgKinds = [...]abi.Kind{
	ir.LocalID: abi.LocalID, ir.GroupID: abi.GroupID, ir.GroupCount: abi.GroupCount, ir.SubgroupID: abi.GroupInfo,
	ir.VertexIndex: abi.VertexID, ir.InstanceIndex: abi.InstanceID, ir.BaseVertex: abi.BaseVertex,
	ir.BaseInstance: abi.BaseInstance, ir.DrawIndex: abi.DrawIndex, ir.FragCoord: abi.FragCoord, ir.FrontFacing: abi.FrontFace,
}

func (s *selector) recordSystemValueUse(in *ir.Instr) {
	s.markArgUsed(builtinArgKinds[in.Builtin()], in.Component())
	switch in.Builtin() {
	case ir.LocalID: // the hardware enables the axes in order
		s.usedArgMasks[abi.LocalID] |= 1<<in.Component() - 1
	case ir.LocalIndex:
		size := s.irFunc.Interface.WorkgroupSize
		s.usedArgMasks[abi.LocalID] |= selectValue[uint64](size[2] > 1, 7, selectValue[uint64](size[1] > 1, 3, 1))
	case ir.VertexIndex:
		s.markArgUsed(abi.BaseVertex, 0)
	case ir.InstanceIndex:
		s.markArgUsed(abi.BaseInstance, 0)
	}
}

// computePushWordMask returns a mask of the push constant dwords that a load reads, if its address is constant.
func (s *selector) computePushWordMask(v ir.Value, in *ir.Instr) (words uint64, isConstant bool) {
	address, isConstant := s.irFunc.Constant(in.Args[0])
	address += uint64(in.Access().Offset)
	size := uint64(in.Type.Bytes())
	if !isConstant || address+size*uint64(in.Components()) > 4*64 {
		return 0, false
	}
	for i := range uint64(in.Components()) {
		if at := address + i*size; in.Count == 0 || s.valueStates[v].usedComponentMask>>i&1 != 0 {
			words |= 1<<(at/4) | 1<<((at+size-1)/4)
		}
	}
	return words, true
}

// declareInputs assigns registers to the shader arguments in the hardware's order.
func (s *selector) declareInputs() {
	stage := s.irFunc.Interface.Stage
	s.usedArgMasks[abi.ScratchBase] = 3
	s.limitInlinePushWords(selectValue(stage == ir.Compute, 16, 32))
	if stage == ir.Fragment {
		s.markArgUsed(abi.PrimitiveMask, 0)
		if s.usedArgMasks[abi.Linear] == 0 { // the hardware requires at least one pair of barycentrics
			s.usedArgMasks[abi.Perspective] = 3
		}
	}
	if s.usedArgMasks[abi.InstanceID] != 0 {
		s.usedArgMasks[abi.VertexID] = 1
	}
	for _, kind := range [...]abi.Kind{abi.SetPointer, abi.PushPointer, abi.VertexPointer} {
		s.declareArgs(kind)
	}
	// The scratch base is dead after the prologue, so its SGPRs can become the high halves of two pointers.
	for i := range 2 {
		s.args = slices.Insert(s.args, min(2*i+1, len(s.args)), abi.Arg{Kind: abi.ScratchBase, Index: uint32(i)})
		s.argValues = append(s.argValues, zeroConstant)
	}
	s.declareArgs(abi.PushWord)
	for kind := abi.GroupCount; kind <= abi.Collision; kind++ {
		s.declareArgs(kind)
	}
	s.args, s.argValues = append(s.args, abi.Arg{Kind: abi.ScratchOffset}), append(s.argValues, zeroConstant)
	scalars := len(s.args)
	for kind := abi.LocalID; kind < argKindCount; kind++ {
		if kind == abi.InstanceID && s.usedArgMasks[kind] != 0 { // the instance ID is in v3
			s.args, s.argValues = append(s.args, abi.Arg{}, abi.Arg{}), append(s.argValues, zeroConstant, zeroConstant)
		}
		s.declareArgs(kind)
	}
	for i, arg := range s.args {
		if arg.Kind > abi.ScratchOffset {
			o := s.newValue(i >= scalars, 1)
			s.mirFunc.Values[o.Value].Hint = mir.Reg(selectValue(i >= scalars, i-scalars, i))
			s.mirFunc.Emit(mir.OpInput, 1, o)
			s.argValues[i] = o
		}
	}
	args := slices.Clone(s.args)
	s.launch.Scalars, s.launch.Vectors = args[:scalars:scalars], args[scalars:]
	s.emitInputSetup()
}

func (s *selector) declareArgs(kind abi.Kind) {
	for remaining := s.usedArgMasks[kind]; remaining != 0; remaining &= remaining - 1 {
		s.args = append(s.args, abi.Arg{Kind: kind, Index: uint32(bits.TrailingZeros64(remaining))})
		s.argValues = append(s.argValues, zeroConstant)
	}
}

// limitInlinePushWords limits the inline push constants to the user SGPRs that the other arguments leave free.
func (s *selector) limitInlinePushWords(userSGPRs int) {
	for _, kind := range [...]abi.Kind{abi.ScratchBase, abi.SetPointer, abi.VertexPointer, abi.GroupCount, abi.BaseVertex, abi.BaseInstance, abi.DrawIndex} {
		userSGPRs -= bits.OnesCount64(s.usedArgMasks[kind])
	}
	words := &s.usedArgMasks[abi.PushWord]
	if bits.OnesCount64(*words) > userSGPRs {
		s.markArgUsed(abi.PushPointer, 0)
	}
	if userSGPRs -= int(s.usedArgMasks[abi.PushPointer]); userSGPRs < 0 {
		s.reportUnsupported("%d descriptor sets: the shader arguments exceed the user SGPR limit by %d", bits.OnesCount64(s.usedArgMasks[abi.SetPointer]), -userSGPRs)
	}
	for bits.OnesCount64(*words) > max(userSGPRs, 0) {
		*words &^= 1 << (bits.Len64(*words) - 1)
	}
}

func (s *selector) getArg(kind abi.Kind, index int) mir.Operand {
	return s.argValues[slices.Index(s.args, abi.Arg{Kind: kind, Index: uint32(index)})]
}

// emitInputSetup emits the values derived from shader arguments in the entry block, which dominates all uses.
func (s *selector) emitInputSetup() {
	if s.usedParamSlotMask != 0 {
		s.emit(isa.SMovB32, 1, mir.NewFixedOperand(mir.Reg(isa.M0)), s.getArg(abi.PrimitiveMask, 0)).WrittenStates = stateM0
		s.launch.Params = make([]ir.Slot, 0, bits.OnesCount64(s.usedParamSlotMask))
		for remaining := s.usedParamSlotMask; remaining != 0; remaining &= remaining - 1 {
			s.launch.Params = append(s.launch.Params, ir.Slot(bits.TrailingZeros64(remaining)))
		}
	}
	for i, arg := range s.args {
		if arg.Kind == abi.SetPointer || arg.Kind == abi.PushPointer || arg.Kind == abi.VertexPointer {
			s.argValues[i] = s.emitCollect(false, s.argValues[i], newConstant(uint32(abi.PointerHigh)))
		}
	}
	s.planDescriptorLoads()
	if s.usedArgMasks[abi.VertexID]&s.usedArgMasks[abi.BaseVertex] != 0 {
		s.vertexIndex = s.emitAdd(s.getArg(abi.BaseVertex, 0), s.getArg(abi.VertexID, 0))
	}
	if s.readsConstData {
		s.constDataDescriptor = s.newSGPR(4)
		s.emit(opConstDescriptor, 1, s.constDataDescriptor).Imm[0] = uint32(alignUp(len(s.irFunc.ConstData), 4))
	}
}

func (s *selector) selectInput(in *ir.Instr) mir.Operand {
	switch in.Op {
	case ir.Barycentric:
		return s.getArg(getBarycentricArgKind(in), in.Component())
	case ir.System:
		return s.selectSystemValue(in)
	}
	attributeFields := encodingFields{byte0: uint8(in.Component()), byte1: uint8(bits.OnesCount64(s.usedParamSlotMask & (1<<in.Slot() - 1)))}.pack()
	result := s.newVGPR(1)
	if in.Op == ir.FlatInput {
		s.emit(isa.VInterpMovF32, 1, result).Imm = [2]uint32{[...]uint32{isa.ParamP0, isa.ParamP10, isa.ParamP20}[in.Vertex()], attributeFields}
		return result
	}
	i, j, partial := s.getVGPROperand(in.Args[0]), s.getVGPROperand(in.Args[1]), s.newVGPR(1)
	s.emit(isa.VInterpP1F32, 1, partial, i).Imm[1] = attributeFields
	s.emit(isa.VInterpP2F32, 1, result, j, partial.WithFlags(mir.Tied)).Imm[1] = attributeFields
	return result
}

func (s *selector) selectSystemValue(in *ir.Instr) mir.Operand {
	switch in.Builtin() {
	case ir.LaneID:
		return s.emitMbcnt(allOnes, allOnes)
	case ir.VertexIndex:
		return s.vertexIndex
	case ir.LocalIndex:
		index, stride := s.getArg(abi.LocalID, 0), uint32(1)
		for axis := 1; axis < 3; axis++ {
			size := s.irFunc.Interface.WorkgroupSize
			if stride *= size[axis-1]; size[axis] > 1 {
				index = s.emitVALU(isa.VMadU32U24, s.getArg(abi.LocalID, axis), newConstant(stride), index)
			}
		}
		return index
	}
	o := s.getArg(builtinArgKinds[in.Builtin()], in.Component())
	switch {
	case in.Builtin() == ir.SubgroupID:
		return s.extractBits(o, 20, 5, false)
	case in.Builtin() == ir.InstanceIndex:
		return s.emitAdd(s.getArg(abi.BaseInstance, 0), o)
	case in.Builtin() == ir.FragCoord && in.Component() == 3:
		return s.emitVALU(isa.VRcpF32, o)
	}
	return o
}

// selectClock reads the real-time counter, or the wave's 20-bit cycle counter.
func (s *selector) selectClock(in *ir.Instr) mir.Operand {
	if in.Imm == ir.DeviceClock {
		time := s.newSGPR(2)
		s.emit(isa.SMemrealtime, 1, time).Flags |= mir.Fence
		return time
	}
	cycles := s.newSGPR(1)
	read := s.emit(isa.SGetregB32, 1, cycles)
	read.Flags, read.Imm[0] = mir.Fence, (20-1)<<11|isa.HWRegShaderCycles
	return s.emitCollect(false, cycles, zeroConstant)
}

func (s *selector) selectFrontFacing() mir.Operand {
	return s.emitVALU(isa.VCmpLtF32, zeroConstant, s.getArg(abi.FrontFace, 0))
}

func (s *selector) selectAttribute(v ir.Value) {
	descriptor := s.getDescriptorPart(v, abi.Buffer)
	n := bits.Len16(s.valueStates[v].usedComponentMask)
	result := s.newVGPR(n)
	s.emit(isa.BufferLoadFormatX+isa.Op(n-1), 1, result, s.vertexIndex, descriptor, zeroConstant).Mods = uint32(isa.IdxEn)
	s.valueStates[v].poolIndex = int32(len(s.operandPool))
	s.emitSplit(result, 1)
}
