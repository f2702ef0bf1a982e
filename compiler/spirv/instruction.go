package spirv

import (
	"github.com/shaderbench/shaderbench/compiler/ir"
	"github.com/shaderbench/shaderbench/compiler/spirv/spv"
)

// emitInstruction translates one instruction of a block.
func (tr *translator) emitInstruction(op spv.Op, in spv.Operands) {
	switch op {
	case spv.OpLoad:
		if first, ok := tr.findDirectVar(in.GetWord(2), in.GetWord(0)); ok {
			tr.defineValue(in.GetWord(1), in.GetWord(0), tr.getVars(first, tr.getType(in.GetWord(0)).countScalars()))
			break
		}
		p, _ := tr.applyMemoryOperands(tr.getTypedPointer(in.GetWord(2), in.GetWord(0)), in.SliceFrom(3))
		tr.FloatFlags = tr.computeFloatFlags(op, in)
		tr.defineValue(in.GetWord(1), in.GetWord(0), tr.emitLoad(p))
	case spv.OpStore:
		if first, ok := tr.findDirectVar(in.GetWord(0), tr.getValueTypeID(in.GetWord(1))); ok {
			tr.setVars(first, tr.getValue(in.GetWord(1)))
			break
		}
		p, _ := tr.applyMemoryOperands(tr.getTypedPointer(in.GetWord(0), tr.getValueTypeID(in.GetWord(1))), in.SliceFrom(2))
		tr.translateStore(p, in.GetWord(0), in.GetWord(1))
	case spv.OpAccessChain, spv.OpInBoundsAccessChain:
		tr.definePointer(in.GetWord(1), in.GetWord(0), tr.applyAccessChain(tr.getPointer(in.GetWord(2)), in.SliceFrom(3)))
	case spv.OpPtrAccessChain, spv.OpInBoundsPtrAccessChain:
		tr.definePointer(in.GetWord(1), in.GetWord(0), tr.applyAccessChain(tr.applyElementIndex(tr.getPointer(in.GetWord(2)), in.GetWord(2), in.GetWord(3)), in.SliceFrom(4)))
	case spv.OpUntypedAccessChainKHR, spv.OpUntypedInBoundsAccessChainKHR, spv.OpUntypedPtrAccessChainKHR, spv.OpUntypedInBoundsPtrAccessChainKHR:
		tr.definePointer(in.GetWord(1), in.GetWord(0), tr.translateUntypedAccessChain(op, in))
	case spv.OpBufferPointerEXT:
		tr.definePointer(in.GetWord(1), in.GetWord(0), tr.translateBufferPointer(in))
	case spv.OpBeginInvocationInterlockEXT:
		tr.emitInterlock(ir.BarrierEnterOrdered)
	case spv.OpEndInvocationInterlockEXT:
		tr.emitInterlock(ir.BarrierLeaveOrdered)
	case spv.OpVariable:
		tr.allocateVariable(op, in)
	case spv.OpCopyObject:
		tr.defineAlias(in.GetWord(1), in.GetWord(0), in.GetWord(2))
	case spv.OpCopyMemory:
		target, rest := tr.applyMemoryOperands(tr.getPointer(in.GetWord(0)), in.SliceFrom(2))
		if len(rest) == 0 {
			rest = in.SliceFrom(2)
		}
		source, _ := tr.applyMemoryOperands(tr.getPointer(in.GetWord(1)), rest)
		tr.emitStore(target, tr.emitLoad(source))
	case spv.OpLine:
		tr.Line = ir.MakeLine(tr.getSourceIndex(in.GetWord(0)), in.GetWord(1))
	case spv.OpNoLine:
		tr.Line = 0
	case spv.OpNop, spv.OpLifetimeStart, spv.OpLifetimeStop, spv.OpAssumeTrueKHR, spv.OpUntypedPrefetchKHR:
	case spv.OpImageTexelPointer:
		tr.defineTexelPointer(in)
	case spv.OpImageWrite:
		tr.translateImageWrite(in)
	case spv.OpAtomicStore:
		tr.translateAtomicStore(in)
	case spv.OpControlBarrier:
		tr.emitBarrier(tr.getLiteral(in.GetWord(0)), tr.getLiteral(in.GetWord(1)), tr.getLiteral(in.GetWord(2)))
	case spv.OpMemoryBarrier:
		tr.emitBarrier(spv.ScopeInvocation, tr.getLiteral(in.GetWord(0)), tr.getLiteral(in.GetWord(1)))
	case spv.OpDemoteToHelperInvocation:
		tr.requireStage(ir.Fragment)
		tr.EmitUnary(ir.Demote, tr.EmitBool(true))
	case spv.OpExtInstWithForwardRefsKHR:
	default:
		if op != spv.OpExtInst || !tr.translateDebugInstruction(in) {
			values := tr.translateValue(op, in)
			tr.defineValue(in.GetWord(1), in.GetWord(0), values)
		}
	}
}

// translateValue returns the scalars of an instruction that has a result.
func (tr *translator) translateValue(op spv.Op, in spv.Operands) []ir.Value {
	tr.checkInstruction(op, in)
	tr.FloatFlags = tr.computeFloatFlags(op, in)
	if int(op) < len(componentwiseOps) && componentwiseOps[op].op != ir.Nop {
		return tr.translateComponentwise(&componentwiseOps[op], in)
	}
	switch {
	case op == spv.OpExtInst:
		return tr.translateExtInst(in)
	case op == spv.OpFunctionCall:
		return tr.inlineCall(in.GetWord(2), in.SliceFrom(3))
	case op == spv.OpUndef:
		return tr.emitUninitializedValue(tr.getType(in.GetWord(0)))
	case op == spv.OpArrayLength:
		return tr.emitArrayLength(tr.getPointer(in.GetWord(2)), tr.getType(in.GetWord(0)), in.GetWord(3))
	case op == spv.OpUntypedArrayLengthKHR:
		return tr.emitArrayLength(tr.castPointer(tr.getPointer(in.GetWord(3)), in.GetWord(2)), tr.getType(in.GetWord(0)), in.GetWord(4))
	case op == spv.OpFDot2MixAcc32VALVE:
		return tr.wrapScalar(tr.emitMixedPrecisionDot(tr.getValueAs32Bit(in.GetWord(2)), tr.getValueAs32Bit(in.GetWord(3)), tr.getScalar(in.GetWord(4))))
	case op >= spv.OpGroupIAddNonUniformAMD && op <= spv.OpGroupSMaxNonUniformAMD:
		return tr.translateGroupArithmetic(amdReductions[op-spv.OpGroupIAddNonUniformAMD], in)
	case op == spv.OpIsHelperInvocationEXT:
		return tr.wrapScalar(tr.emitIsHelper())
	case op >= spv.OpPtrEqual && op <= spv.OpPtrDiff:
		return tr.wrapScalar(tr.comparePointers(op, in))
	case op >= spv.OpVectorExtractDynamic && op <= spv.OpTranspose, op == spv.OpCopyLogical, op == spv.OpCompositeConstructReplicateEXT, op == spv.OpExpectKHR:
		return tr.translateComposite(op, in)
	case op >= spv.OpSampledImage && op <= spv.OpImageQuerySamples, op == spv.OpFragmentMaskFetchAMD, op == spv.OpFragmentFetchAMD:
		return tr.translateImage(op, in)
	case op >= spv.OpImageSparseSampleImplicitLod && op <= spv.OpImageSparseTexelsResident, op == spv.OpImageSparseRead:
		return tr.translateSparseImage(op, in)
	case op == spv.OpReadClockKHR:
		return tr.emitBitcast(tr.wrapScalar(tr.emitReadClock(tr.getLiteral(in.GetWord(2)))), tr.getScalarType(in.GetWord(0)))
	case op >= spv.OpVectorTimesScalar && op <= spv.OpDot:
		return tr.translateProduct(op, in)
	case op >= spv.OpSDot && op <= spv.OpSUDotAccSat:
		return tr.wrapScalar(tr.translateIntegerDot(op, in))
	case op >= spv.OpAtomicLoad && op <= spv.OpAtomicXor, op == spv.OpAtomicFAddEXT, op == spv.OpAtomicFMinEXT, op == spv.OpAtomicFMaxEXT:
		return tr.translateAtomic(op, in)
	case op >= spv.OpGroupNonUniformElect && op <= spv.OpGroupNonUniformQuadSwap, op == spv.OpGroupNonUniformRotateKHR,
		op == spv.OpGroupNonUniformQuadAllKHR, op == spv.OpGroupNonUniformQuadAnyKHR:
		return tr.translateSubgroup(op, in)
	case op >= spv.OpSubgroupBallotKHR && khrSubgroupOps[op] != 0:
		return tr.translateSubgroup(khrSubgroupOps[op], append([]uint32{in.GetWord(0), in.GetWord(1), 0}, in.SliceFrom(2)...))
	}
	return tr.translateArithmetic(op, in)
}
