package spv

// GLSLSetName is the name by which a module imports the GLSL instructions.
const GLSLSetName = "GLSL.std.450"

// The instructions of GLSL.std.450.
const (
	GLSLRound = iota + 1
	GLSLRoundEven
	GLSLTrunc
	GLSLFAbs
	GLSLSAbs
	GLSLFSign
	GLSLSSign
	GLSLFloor
	GLSLCeil
	GLSLFract
	GLSLRadians
	GLSLDegrees
	GLSLSin
	GLSLCos
	GLSLTan
	GLSLAsin
	GLSLAcos
	GLSLAtan
	GLSLSinh
	GLSLCosh
	GLSLTanh
	GLSLAsinh
	GLSLAcosh
	GLSLAtanh
	GLSLAtan2
	GLSLPow
	GLSLExp
	GLSLLog
	GLSLExp2
	GLSLLog2
	GLSLSqrt
	GLSLInverseSqrt
	GLSLDeterminant
	GLSLMatrixInverse
	GLSLModf
	GLSLModfStruct
	GLSLFMin
	GLSLUMin
	GLSLSMin
	GLSLFMax
	GLSLUMax
	GLSLSMax
	GLSLFClamp
	GLSLUClamp
	GLSLSClamp
	GLSLFMix
	_
	GLSLStep
	GLSLSmoothStep
	GLSLFma
	GLSLFrexp
	GLSLFrexpStruct
	GLSLLdexp
	GLSLPackSnorm4x8
	GLSLPackUnorm4x8
	GLSLPackSnorm2x16
	GLSLPackUnorm2x16
	GLSLPackHalf2x16
	GLSLPackDouble2x32
	GLSLUnpackSnorm2x16
	GLSLUnpackUnorm2x16
	GLSLUnpackHalf2x16
	GLSLUnpackSnorm4x8
	GLSLUnpackUnorm4x8
	GLSLUnpackDouble2x32
	GLSLLength
	GLSLDistance
	GLSLCross
	GLSLNormalize
	GLSLFaceForward
	GLSLReflect
	GLSLRefract
	GLSLFindILsb
	GLSLFindSMsb
	GLSLFindUMsb
	GLSLInterpolateAtCentroid
	GLSLInterpolateAtSample
	GLSLInterpolateAtOffset
	GLSLNMin
	GLSLNMax
	GLSLNClamp
)

// The instructions of SPV_AMD_gcn_shader.
const (
	AMDCubeFaceIndex = iota + 1
	AMDCubeFaceCoord
	AMDTime
)

// The instructions of SPV_AMD_shader_ballot.
const (
	AMDSwizzle = iota + 1
	AMDSwizzleMasked
	AMDWriteInvocation
	AMDMbcnt
)

// Instructions of NonSemantic.Shader.DebugInfo.100.
const (
	DebugSource          = 35
	DebugSourceContinued = 102
	DebugLine            = 103
	DebugNoLine          = 104
)
