package spv

// Enumerants are untyped constants, since they are compared with and emitted as operand words.

// Execution models.
const (
	ExecutionModelVertex                 = 0
	ExecutionModelTessellationControl    = 1
	ExecutionModelTessellationEvaluation = 2
	ExecutionModelGeometry               = 3
	ExecutionModelFragment               = 4
	ExecutionModelGLCompute              = 5
	ExecutionModelKernel                 = 6
	ExecutionModelTaskNV                 = 5267
	ExecutionModelMeshNV                 = 5268
	ExecutionModelRayGenerationKHR       = 5313
	ExecutionModelIntersectionKHR        = 5314
	ExecutionModelAnyHitKHR              = 5315
	ExecutionModelClosestHitKHR          = 5316
	ExecutionModelMissKHR                = 5317
	ExecutionModelCallableKHR            = 5318
	ExecutionModelTaskEXT                = 5364
	ExecutionModelMeshEXT                = 5365
)

// Addressing models.
const (
	AddressingModelLogical = 0
)

// Memory models.
const (
	MemoryModelGLSL450 = 1
)

// Execution modes.
const (
	ExecutionModeOriginUpperLeft          = 7
	ExecutionModeEarlyFragmentTests       = 9
	ExecutionModeLocalSize                = 17
	ExecutionModeLocalSizeID              = 38
	ExecutionModeDenormFlushToZero        = 4460
	ExecutionModeSignedZeroInfNanPreserve = 4461
	ExecutionModeRoundingModeRTZ          = 4463
	ExecutionModeDerivativeGroupQuadsKHR  = 5289
	ExecutionModeDerivativeGroupLinearKHR = 5290
	ExecutionModeFPFastMathDefault        = 6028
)

// Storage classes.
const (
	StorageClassUniformConstant       = 0
	StorageClassInput                 = 1
	StorageClassUniform               = 2
	StorageClassOutput                = 3
	StorageClassWorkgroup             = 4
	StorageClassPrivate               = 6
	StorageClassFunction              = 7
	StorageClassPushConstant          = 9
	StorageClassStorageBuffer         = 12
	StorageClassPhysicalStorageBuffer = 5349
)

// Image dimensionalities.
const (
	Dim2D          = 1
	DimCube        = 3
	DimBuffer      = 5
	DimSubpassData = 6
)

// Image formats.
const (
	ImageFormatUnknown = 0
	ImageFormatR64ui   = 40
)

// ImageSampledStorage is the Sampled operand of OpTypeImage for a storage image.
const ImageSampledStorage = 2

// Bits of an image operands mask.
const (
	ImageOperandsBias               = 0x0001
	ImageOperandsLod                = 0x0002
	ImageOperandsGrad               = 0x0004
	ImageOperandsConstOffset        = 0x0008
	ImageOperandsOffset             = 0x0010
	ImageOperandsConstOffsets       = 0x0020
	ImageOperandsSample             = 0x0040
	ImageOperandsMinLod             = 0x0080
	ImageOperandsMakeTexelAvailable = 0x0100
	ImageOperandsMakeTexelVisible   = 0x0200
	ImageOperandsNonPrivateTexel    = 0x0400
	ImageOperandsVolatileTexel      = 0x0800
	ImageOperandsOffsets            = 0x10000
)

// Bits of a memory operands mask.
const (
	MemoryAccessVolatile             = 0x0001
	MemoryAccessAligned              = 0x0002
	MemoryAccessMakePointerAvailable = 0x0008
	MemoryAccessMakePointerVisible   = 0x0010
	MemoryAccessNonPrivatePointer    = 0x0020
)

// Bits of memory semantics.
const (
	MemorySemanticsAcquire                = 0x0002
	MemorySemanticsRelease                = 0x0004
	MemorySemanticsAcquireRelease         = 0x0008
	MemorySemanticsSequentiallyConsistent = 0x0010
	MemorySemanticsUniformMemory          = 0x0040
	MemorySemanticsWorkgroupMemory        = 0x0100
	MemorySemanticsImageMemory            = 0x0800
)

// Rounding modes.
const (
	FPRoundingModeRTE = 0
	FPRoundingModeRTZ = 1
	FPRoundingModeRTP = 2
)

// Scopes.
const (
	ScopeDevice     = 1
	ScopeWorkgroup  = 2
	ScopeSubgroup   = 3
	ScopeInvocation = 4
)

// Group operations.
const (
	GroupOperationReduce          = 0
	GroupOperationInclusiveScan   = 1
	GroupOperationExclusiveScan   = 2
	GroupOperationClusteredReduce = 3
)

// Decorations.
const (
	DecorationRelaxedPrecision     = 0
	DecorationSpecID               = 1
	DecorationBlock                = 2
	DecorationBufferBlock          = 3
	DecorationRowMajor             = 4
	DecorationArrayStride          = 6
	DecorationMatrixStride         = 7
	DecorationBuiltIn              = 11
	DecorationNoPerspective        = 13
	DecorationFlat                 = 14
	DecorationInvariant            = 18
	DecorationAliased              = 20
	DecorationVolatile             = 21
	DecorationCoherent             = 23
	DecorationNonWritable          = 24
	DecorationLocation             = 30
	DecorationComponent            = 31
	DecorationIndex                = 32
	DecorationBinding              = 33
	DecorationDescriptorSet        = 34
	DecorationOffset               = 35
	DecorationFPRoundingMode       = 39
	DecorationFPFastMathMode       = 40
	DecorationNoContraction        = 42
	DecorationInputAttachmentIndex = 43
	DecorationExplicitInterpAMD    = 4999
	DecorationPerVertexKHR         = 5285
	DecorationNonUniform           = 5300
)

// LoopControlUnroll is the bit of a loop control that requests unrolling.
const LoopControlUnroll = 1

// The bits of an FPFastMathMode.
const (
	FPFastMathNotNaN         = 0x1
	FPFastMathNotInf         = 0x2
	FPFastMathNSZ            = 0x4
	FPFastMathAllowRecip     = 0x8
	FPFastMathFast           = 0x10
	FPFastMathAllowContract  = 0x10000
	FPFastMathAllowReassoc   = 0x20000
	FPFastMathAllowTransform = 0x40000
)

// Built-in variables.
const (
	BuiltInPosition                    = 0
	BuiltInPointSize                   = 1
	BuiltInClipDistance                = 3
	BuiltInCullDistance                = 4
	BuiltInPrimitiveID                 = 7
	BuiltInLayer                       = 9
	BuiltInViewportIndex               = 10
	BuiltInFragCoord                   = 15
	BuiltInPointCoord                  = 16
	BuiltInFrontFacing                 = 17
	BuiltInSampleID                    = 18
	BuiltInSamplePosition              = 19
	BuiltInSampleMask                  = 20
	BuiltInFragDepth                   = 22
	BuiltInHelperInvocation            = 23
	BuiltInNumWorkgroups               = 24
	BuiltInWorkgroupSize               = 25
	BuiltInWorkgroupID                 = 26
	BuiltInLocalInvocationID           = 27
	BuiltInGlobalInvocationID          = 28
	BuiltInLocalInvocationIndex        = 29
	BuiltInSubgroupSize                = 36
	BuiltInNumSubgroups                = 38
	BuiltInSubgroupID                  = 40
	BuiltInSubgroupLocalInvocationID   = 41
	BuiltInVertexIndex                 = 42
	BuiltInInstanceIndex               = 43
	BuiltInSubgroupEqMask              = 4416
	BuiltInSubgroupGeMask              = 4417
	BuiltInSubgroupGtMask              = 4418
	BuiltInSubgroupLeMask              = 4419
	BuiltInSubgroupLtMask              = 4420
	BuiltInBaseVertex                  = 4424
	BuiltInBaseInstance                = 4425
	BuiltInDrawIndex                   = 4426
	BuiltInPrimitiveShadingRateKHR     = 4432
	BuiltInDeviceIndex                 = 4438
	BuiltInViewIndex                   = 4440
	BuiltInShadingRateKHR              = 4444
	BuiltInBaryCoordNoPerspAMD         = 4992
	BuiltInBaryCoordNoPerspCentroidAMD = 4993
	BuiltInBaryCoordNoPerspSampleAMD   = 4994
	BuiltInBaryCoordSmoothAMD          = 4995
	BuiltInBaryCoordSmoothCentroidAMD  = 4996
	BuiltInBaryCoordSmoothSampleAMD    = 4997
	BuiltInBaryCoordPullModelAMD       = 4998
	BuiltInFragStencilRefEXT           = 5014
	BuiltInFullyCoveredEXT             = 5264
	BuiltInBaryCoordKHR                = 5286
	BuiltInBaryCoordNoPerspKHR         = 5287
	BuiltInSamplerHeapEXT              = 5122
	BuiltInResourceHeapEXT             = 5123
)

// Capabilities.
const (
	CapabilityShader                    = 1
	CapabilityFloat16                   = 9
	CapabilityFloat64                   = 10
	CapabilityInt64                     = 11
	CapabilityInt64Atomics              = 12
	CapabilityInt16                     = 22
	CapabilityInt8                      = 39
	CapabilityDerivativeControl         = 51
	CapabilityGroupNonUniform           = 61
	CapabilityGroupNonUniformVote       = 62
	CapabilityGroupNonUniformArithmetic = 63
	CapabilityGroupNonUniformBallot     = 64
	CapabilityGroupNonUniformShuffle    = 65
	CapabilityGroupNonUniformClustered  = 67
	CapabilityGroupNonUniformQuad       = 68
	CapabilityDescriptorHeapEXT         = 5128
	CapabilitySignedZeroInfNanPreserve  = 4466
	CapabilityDemoteToHelperInvocation  = 5379
	CapabilityFloatControls2            = 6029
)
