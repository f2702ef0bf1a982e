package spirv

import (
	"github.com/shaderbench/shaderbench/compiler/ir"
	"github.com/shaderbench/shaderbench/compiler/spirv/spv"
)

const (
	numberClasses    = intClass | floatClass
	primitiveClasses = boolClass | numberClasses
)

func newConstraint(description string, class typeClass, scalar ir.Type, scalarCount uint16) *typeConstraint {
	return &typeConstraint{description: description, shape: typeShape{class, scalar, scalarCount}}
}

// The constraints that signatures are made of.
var (
	anyBool         = newConstraint("a bool scalar or vector", boolClass, ir.Void, 0)
	anyInt          = newConstraint("an integer scalar or vector", intClass, ir.Void, 0)
	anyFloat        = newConstraint("a float scalar or vector", floatClass, ir.Void, 0)
	anyNumber       = newConstraint("a numeric scalar or vector", numberClasses, ir.Void, 0)
	anyPrimitive    = newConstraint("a scalar or vector", primitiveClasses, ir.Void, 0)
	anyMatrix       = newConstraint("a matrix", matrixClass, ir.Void, 0)
	anyPointer      = newConstraint("a pointer", pointerClass, ir.Void, 0)
	anyImage        = newConstraint("an image", imageClass|sampledImageClass, ir.Void, 0)
	anySampledImage = newConstraint("a sampled image", sampledImageClass, ir.Void, 0)
	anyStruct       = newConstraint("a struct", otherClass, ir.Void, 0)
	numberOrPointer = newConstraint("a numeric scalar or vector, or a pointer", numberClasses|pointerClass, ir.Void, 0)
	physicalPointer = newConstraint("a PhysicalStorageBuffer pointer", pointerClass, ir.B64, 1)

	boolScalar    = newConstraint("a bool scalar", boolClass, ir.Void, 1)
	intScalar     = newConstraint("an integer scalar", intClass, ir.Void, 1)
	floatScalar   = newConstraint("a float scalar", floatClass, ir.Void, 1)
	floatVec2     = newConstraint("a vector of 2 floats", floatClass, ir.Void, 2)
	floatVec3     = newConstraint("a vector of 3 floats", floatClass, ir.Void, 3)
	int32Scalar   = newConstraint("int32", intClass, ir.B32, 1)
	int32Vec2     = newConstraint("vec2<int32>", intClass, ir.B32, 2)
	int32Vec3     = newConstraint("vec3<int32>", intClass, ir.B32, 3)
	int32Vec4     = newConstraint("vec4<int32>", intClass, ir.B32, 4)
	float32Scalar = newConstraint("float32", floatClass, ir.B32, 1)
	float32Vec2   = newConstraint("vec2<float32>", floatClass, ir.B32, 2)
	float32Vec4   = newConstraint("vec4<float32>", floatClass, ir.B32, 4)
	float64Scalar = newConstraint("float64", floatClass, ir.B64, 1)

	sameAsResult        = &typeConstraint{description: "the result type", relation: equalsResultShape}
	sameAsFirstOperand  = &typeConstraint{description: "the type of the first operand", relation: equalsFirstOperandShape}
	intPerComponent     = &typeConstraint{"an integer for each component of the result", anyInt.shape, equalsResultCount}
	floatPerComponent   = &typeConstraint{"a float for each component of the result", anyFloat.shape, equalsResultCount}
	matrixOfResultSize  = &typeConstraint{"a matrix of the result's size", anyMatrix.shape, equalsResultCount}
	floatOfResultWidth  = &typeConstraint{"a float scalar or vector of the result's width", anyFloat.shape, equalsResultWidth}
	matrixOfResultWidth = &typeConstraint{"a matrix of the result's width", anyMatrix.shape, equalsResultWidth}
	vectorOfResultWidth = &typeConstraint{"a vector of the result's width", anyPrimitive.shape, equalsResultWidth}
	resultComponent     = &typeConstraint{"the result's component type", typeShape{class: primitiveClasses, scalarCount: 1}, equalsResultWidth}

	// uncheckedOperand is for a literal, or an id that the translation checks.
	uncheckedOperand *typeConstraint
)

func newSignature(result *typeConstraint, operands ...*typeConstraint) *signature {
	return &signature{resultConstraint: result, operandConstraints: operands}
}

func newVariadicSignature(result *typeConstraint, operands ...*typeConstraint) *signature {
	return &signature{result, operands, true}
}

// signatureTable is indexed by opcode, or by the number of an extended instruction.
type signatureTable []*signature

func (t *signatureTable) add(s *signature, ops ...spv.Op) {
	for _, op := range ops {
		t.addRange(s, op, op)
	}
}

func (t *signatureTable) addRange(s *signature, first, last spv.Op) {
	if missing := int(last) + 1 - len(*t); missing > 0 {
		*t = append(*t, make(signatureTable, missing)...)
	}
	for op := first; op <= last; op++ {
		(*t)[op] = s
	}
}

// Signatures that several instruction sets share.
var (
	intUnarySignature     = newSignature(anyInt, sameAsResult)
	intBinarySignature    = newSignature(anyInt, sameAsResult, sameAsResult)
	intTernarySignature   = newSignature(anyInt, sameAsResult, sameAsResult, sameAsResult)
	floatUnarySignature   = newSignature(anyFloat, sameAsResult)
	floatBinarySignature  = newSignature(anyFloat, sameAsResult, sameAsResult)
	floatTernarySignature = newSignature(anyFloat, sameAsResult, sameAsResult, sameAsResult)
)

// signatures has an entry for each opcode that translateValue implements.
var signatures = buildSignatures()

func buildSignatures() (t signatureTable) {
	t.add(newVariadicSignature(uncheckedOperand), spv.OpUndef, spv.OpFunctionCall)
	t.add(newVariadicSignature(intScalar), spv.OpArrayLength, spv.OpUntypedArrayLengthKHR)
	t.add(newSignature(boolScalar), spv.OpIsHelperInvocationEXT)
	t.add(newSignature(anyInt, uncheckedOperand), spv.OpReadClockKHR)
	t.add(newSignature(boolScalar, anyPointer, sameAsFirstOperand), spv.OpPtrEqual, spv.OpPtrNotEqual)
	t.add(newSignature(intScalar, anyPointer, sameAsFirstOperand), spv.OpPtrDiff)
	t.addCompositeSignatures()
	t.addArithmeticSignatures()
	t.addImageSignatures()
	t.addAtomicSignatures()
	t.addSubgroupSignatures()
	return t
}

func (t *signatureTable) addCompositeSignatures() {
	t.add(newVariadicSignature(uncheckedOperand), spv.OpCompositeConstruct, spv.OpCompositeExtract, spv.OpCompositeInsert, spv.OpCopyObject,
		spv.OpCopyLogical, spv.OpCompositeConstructReplicateEXT, spv.OpExpectKHR)
	t.add(newSignature(anyPrimitive, vectorOfResultWidth, intScalar), spv.OpVectorExtractDynamic)
	t.add(newSignature(anyPrimitive, sameAsResult, resultComponent, intScalar), spv.OpVectorInsertDynamic)
	t.add(newVariadicSignature(anyPrimitive, vectorOfResultWidth, vectorOfResultWidth), spv.OpVectorShuffle)
	t.add(newSignature(anyMatrix, matrixOfResultSize), spv.OpTranspose)
}

func (t *signatureTable) addArithmeticSignatures() {
	t.add(newSignature(anyInt, floatPerComponent), spv.OpConvertFToU, spv.OpConvertFToS)
	t.add(newSignature(anyFloat, intPerComponent), spv.OpConvertSToF, spv.OpConvertUToF)
	t.add(newSignature(anyInt, intPerComponent), spv.OpUConvert, spv.OpSConvert, spv.OpBitCount)
	t.add(newSignature(anyFloat, floatPerComponent), spv.OpFConvert)
	t.add(newSignature(intScalar, physicalPointer), spv.OpConvertPtrToU)
	t.add(newSignature(physicalPointer, intScalar), spv.OpConvertUToPtr)
	t.add(newSignature(numberOrPointer, numberOrPointer), spv.OpBitcast)

	t.add(intUnarySignature, spv.OpSNegate, spv.OpNot, spv.OpBitReverse)
	t.add(intBinarySignature, spv.OpIAdd, spv.OpISub, spv.OpIMul, spv.OpUDiv, spv.OpSDiv, spv.OpUMod, spv.OpSRem, spv.OpSMod,
		spv.OpBitwiseOr, spv.OpBitwiseXor, spv.OpBitwiseAnd)
	t.addRange(newSignature(anyInt, sameAsResult, intPerComponent), spv.OpShiftRightLogical, spv.OpShiftLeftLogical)
	t.add(newSignature(anyInt, sameAsResult, sameAsResult, intScalar, intScalar), spv.OpBitFieldInsert)
	t.add(newSignature(anyInt, sameAsResult, intScalar, intScalar), spv.OpBitFieldSExtract, spv.OpBitFieldUExtract)
	t.addRange(newSignature(anyStruct, anyInt, sameAsFirstOperand), spv.OpIAddCarry, spv.OpSMulExtended)
	t.addRange(newVariadicSignature(intScalar, anyInt, sameAsFirstOperand), spv.OpSDot, spv.OpSUDot)
	t.addRange(newVariadicSignature(intScalar, anyInt, sameAsFirstOperand, sameAsResult), spv.OpSDotAccSat, spv.OpSUDotAccSat)

	t.add(floatUnarySignature, spv.OpFNegate, spv.OpQuantizeToF16)
	t.addRange(floatUnarySignature, spv.OpDPdx, spv.OpFwidthCoarse)
	t.add(floatBinarySignature, spv.OpFAdd, spv.OpFSub, spv.OpFMul, spv.OpFDiv, spv.OpFRem, spv.OpFMod)
	t.add(floatTernarySignature, spv.OpFmaKHR)
	t.add(newSignature(anyFloat, sameAsResult, resultComponent), spv.OpVectorTimesScalar)
	t.add(newSignature(anyMatrix, sameAsResult, resultComponent), spv.OpMatrixTimesScalar)
	t.add(newSignature(anyFloat, floatOfResultWidth, matrixOfResultWidth), spv.OpVectorTimesMatrix)
	t.add(newSignature(anyFloat, matrixOfResultWidth, floatOfResultWidth), spv.OpMatrixTimesVector)
	t.add(newSignature(anyMatrix, matrixOfResultWidth, matrixOfResultWidth), spv.OpMatrixTimesMatrix)
	t.add(newSignature(anyMatrix, floatOfResultWidth, floatOfResultWidth), spv.OpOuterProduct)
	t.add(newSignature(floatScalar, floatOfResultWidth, sameAsFirstOperand), spv.OpDot)
	t.add(newSignature(float32Scalar, floatVec2, sameAsFirstOperand, sameAsResult), spv.OpFDot2MixAcc32VALVE)

	t.add(newSignature(boolScalar, anyBool), spv.OpAny, spv.OpAll)
	t.add(newSignature(anyBool, floatPerComponent), spv.OpIsNan, spv.OpIsInf)
	t.addRange(newSignature(anyBool, sameAsResult, sameAsResult), spv.OpLogicalEqual, spv.OpLogicalAnd)
	t.add(newSignature(anyBool, sameAsResult), spv.OpLogicalNot)
	t.add(newSignature(uncheckedOperand, anyBool, sameAsResult, sameAsResult), spv.OpSelect)
	t.addRange(newSignature(anyBool, intPerComponent, sameAsFirstOperand), spv.OpIEqual, spv.OpSLessThanEqual)
	t.addRange(newSignature(anyBool, floatPerComponent, sameAsFirstOperand), spv.OpFOrdEqual, spv.OpFUnordGreaterThanEqual)
}

func (t *signatureTable) addImageSignatures() {
	t.add(newSignature(anySampledImage, anyImage, uncheckedOperand), spv.OpSampledImage)
	t.add(newSignature(anyImage, anySampledImage), spv.OpImage)
	t.addRange(newVariadicSignature(anyNumber, anySampledImage, anyFloat), spv.OpImageSampleImplicitLod, spv.OpImageDrefGather)
	t.add(newVariadicSignature(anyNumber, anyImage, anyInt), spv.OpImageFetch, spv.OpImageRead)
	t.addRange(newVariadicSignature(anyStruct, anySampledImage, anyFloat), spv.OpImageSparseSampleImplicitLod, spv.OpImageSparseDrefGather)
	t.add(newVariadicSignature(anyStruct, anyImage, anyInt), spv.OpImageSparseFetch, spv.OpImageSparseRead)
	t.add(newSignature(boolScalar, intScalar), spv.OpImageSparseTexelsResident)
	t.add(newSignature(anyInt, anyImage, intScalar), spv.OpImageQuerySizeLod)
	t.add(newSignature(anyInt, anyImage), spv.OpImageQuerySize, spv.OpImageQueryLevels, spv.OpImageQuerySamples)
	t.add(newSignature(floatVec2, anySampledImage, anyFloat), spv.OpImageQueryLod)
	t.add(newSignature(int32Scalar, anyImage, anyInt), spv.OpFragmentMaskFetchAMD)
	t.add(newSignature(anyNumber, anyImage, anyInt, intScalar), spv.OpFragmentFetchAMD)
}

func (t *signatureTable) addAtomicSignatures() {
	scope, semantics := intScalar, intScalar
	t.add(newSignature(anyNumber, anyPointer, scope, semantics), spv.OpAtomicLoad)
	t.add(newSignature(anyNumber, anyPointer, scope, semantics, sameAsResult), spv.OpAtomicExchange)
	t.add(newSignature(anyInt, anyPointer, scope, semantics, semantics, sameAsResult, sameAsResult), spv.OpAtomicCompareExchange, spv.OpAtomicCompareExchangeWeak)
	t.add(newSignature(anyInt, anyPointer, scope, semantics), spv.OpAtomicIIncrement, spv.OpAtomicIDecrement)
	t.addRange(newSignature(anyInt, anyPointer, scope, semantics, sameAsResult), spv.OpAtomicIAdd, spv.OpAtomicXor)
	t.add(newSignature(anyFloat, anyPointer, scope, semantics, sameAsResult), spv.OpAtomicFAddEXT, spv.OpAtomicFMinEXT, spv.OpAtomicFMaxEXT)
}

func (t *signatureTable) addSubgroupSignatures() {
	scope, groupOperation, ballot := intScalar, uncheckedOperand, int32Vec4
	t.add(newSignature(boolScalar, scope), spv.OpGroupNonUniformElect)
	t.add(newSignature(boolScalar, scope, boolScalar), spv.OpGroupNonUniformAll, spv.OpGroupNonUniformAny)
	t.add(newSignature(boolScalar, scope, anyPrimitive), spv.OpGroupNonUniformAllEqual)
	t.add(newSignature(anyPrimitive, scope, sameAsResult), spv.OpGroupNonUniformBroadcastFirst)
	t.add(newSignature(ballot, scope, boolScalar), spv.OpGroupNonUniformBallot)
	t.add(newSignature(boolScalar, scope, ballot), spv.OpGroupNonUniformInverseBallot)
	t.add(newSignature(boolScalar, scope, ballot, intScalar), spv.OpGroupNonUniformBallotBitExtract)
	t.add(newSignature(intScalar, scope, groupOperation, ballot), spv.OpGroupNonUniformBallotBitCount)
	t.add(newSignature(intScalar, scope, ballot), spv.OpGroupNonUniformBallotFindLSB, spv.OpGroupNonUniformBallotFindMSB)
	t.add(newSignature(anyPrimitive, scope, sameAsResult, intScalar), spv.OpGroupNonUniformBroadcast, spv.OpGroupNonUniformShuffle,
		spv.OpGroupNonUniformShuffleXor, spv.OpGroupNonUniformShuffleUp, spv.OpGroupNonUniformShuffleDown,
		spv.OpGroupNonUniformQuadBroadcast, spv.OpGroupNonUniformQuadSwap)
	t.add(newVariadicSignature(anyPrimitive, scope, sameAsResult, intScalar), spv.OpGroupNonUniformRotateKHR)

	intReduction := newVariadicSignature(anyInt, scope, groupOperation, sameAsResult)
	t.addRange(intReduction, spv.OpGroupNonUniformIAdd, spv.OpGroupNonUniformBitwiseXor)
	t.addRange(intReduction, spv.OpGroupIAddNonUniformAMD, spv.OpGroupSMaxNonUniformAMD)
	t.add(newVariadicSignature(anyFloat, scope, groupOperation, sameAsResult), spv.OpGroupNonUniformFAdd, spv.OpGroupNonUniformFMul,
		spv.OpGroupNonUniformFMin, spv.OpGroupNonUniformFMax, spv.OpGroupFAddNonUniformAMD, spv.OpGroupFMinNonUniformAMD, spv.OpGroupFMaxNonUniformAMD)
	t.addRange(newVariadicSignature(anyBool, scope, groupOperation, sameAsResult), spv.OpGroupNonUniformLogicalAnd, spv.OpGroupNonUniformLogicalXor)

	t.add(newSignature(boolScalar, boolScalar), spv.OpGroupNonUniformQuadAllKHR, spv.OpGroupNonUniformQuadAnyKHR, spv.OpSubgroupAllKHR, spv.OpSubgroupAnyKHR)
	t.add(newSignature(boolScalar, anyPrimitive), spv.OpSubgroupAllEqualKHR)
	t.add(newSignature(ballot, boolScalar), spv.OpSubgroupBallotKHR)
	t.add(newSignature(anyPrimitive, sameAsResult), spv.OpSubgroupFirstInvocationKHR)
	t.add(newSignature(anyPrimitive, sameAsResult, intScalar), spv.OpSubgroupReadInvocationKHR)
}

// extendedSignatures is indexed by the kind of the instruction set.
var extendedSignatures = [idUnknownSet + 1]signatureTable{
	idGLSLSet: buildGLSLSignatures(),
	// Min3, Max3 and Mid3, each for float, unsigned and signed.
	idTrinarySet: {1: floatTernarySignature, intTernarySignature, intTernarySignature, floatTernarySignature, intTernarySignature, intTernarySignature, floatTernarySignature, intTernarySignature, intTernarySignature},
	idGCNSet: {
		spv.AMDCubeFaceIndex: newSignature(floatScalar, floatVec3),
		spv.AMDCubeFaceCoord: newSignature(floatVec2, floatVec3),
		spv.AMDTime:          newSignature(intScalar),
	},
	idBallotSet: {
		spv.AMDSwizzle:         newSignature(anyPrimitive, sameAsResult, int32Vec4),
		spv.AMDSwizzleMasked:   newSignature(anyPrimitive, sameAsResult, int32Vec3),
		spv.AMDWriteInvocation: newSignature(anyPrimitive, sameAsResult, sameAsResult, int32Scalar),
		spv.AMDMbcnt:           newSignature(int32Scalar, intScalar),
	},
	idExplicitVertexSet: {1: newSignature(anyNumber, anyPointer, intScalar)},
}

func buildGLSLSignatures() (t signatureTable) {
	t.addRange(floatUnarySignature, spv.GLSLRound, spv.GLSLInverseSqrt)
	t.add(floatUnarySignature, spv.GLSLNormalize)
	t.add(floatBinarySignature, spv.GLSLAtan2, spv.GLSLPow, spv.GLSLFMin, spv.GLSLFMax, spv.GLSLNMin, spv.GLSLNMax, spv.GLSLStep, spv.GLSLReflect)
	t.add(floatTernarySignature, spv.GLSLFClamp, spv.GLSLNClamp, spv.GLSLFMix, spv.GLSLSmoothStep, spv.GLSLFma, spv.GLSLFaceForward)
	t.add(intUnarySignature, spv.GLSLSAbs, spv.GLSLSSign)
	t.add(intBinarySignature, spv.GLSLUMin, spv.GLSLSMin, spv.GLSLUMax, spv.GLSLSMax)
	t.add(intTernarySignature, spv.GLSLUClamp, spv.GLSLSClamp)
	t.add(newSignature(anyInt, intPerComponent), spv.GLSLFindILsb, spv.GLSLFindSMsb, spv.GLSLFindUMsb)
	t.add(newSignature(floatScalar, matrixOfResultWidth), spv.GLSLDeterminant)
	t.add(newSignature(anyMatrix, sameAsResult), spv.GLSLMatrixInverse)
	t.add(newSignature(anyFloat, sameAsResult, anyPointer), spv.GLSLModf, spv.GLSLFrexp)
	t.add(newSignature(anyStruct, anyFloat), spv.GLSLModfStruct, spv.GLSLFrexpStruct)
	t.add(newSignature(anyFloat, sameAsResult, intPerComponent), spv.GLSLLdexp)

	t.add(newSignature(int32Scalar, float32Vec4), spv.GLSLPackSnorm4x8, spv.GLSLPackUnorm4x8)
	t.add(newSignature(int32Scalar, float32Vec2), spv.GLSLPackSnorm2x16, spv.GLSLPackUnorm2x16, spv.GLSLPackHalf2x16)
	t.add(newSignature(float64Scalar, int32Vec2), spv.GLSLPackDouble2x32)
	t.add(newSignature(float32Vec4, int32Scalar), spv.GLSLUnpackSnorm4x8, spv.GLSLUnpackUnorm4x8)
	t.add(newSignature(float32Vec2, int32Scalar), spv.GLSLUnpackSnorm2x16, spv.GLSLUnpackUnorm2x16, spv.GLSLUnpackHalf2x16)
	t.add(newSignature(int32Vec2, float64Scalar), spv.GLSLUnpackDouble2x32)

	t.add(newSignature(floatScalar, floatOfResultWidth), spv.GLSLLength)
	t.add(newSignature(floatScalar, floatOfResultWidth, sameAsFirstOperand), spv.GLSLDistance)
	t.add(newSignature(floatVec3, sameAsResult, sameAsResult), spv.GLSLCross)
	t.add(newSignature(anyFloat, sameAsResult, sameAsResult, floatScalar), spv.GLSLRefract)
	t.add(newSignature(anyFloat, anyPointer), spv.GLSLInterpolateAtCentroid)
	t.add(newSignature(anyFloat, anyPointer, intScalar), spv.GLSLInterpolateAtSample)
	t.add(newSignature(anyFloat, anyPointer, floatVec2), spv.GLSLInterpolateAtOffset)
	return t
}
