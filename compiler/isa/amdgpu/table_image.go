package amdgpu

// Image opcodes.
const (
	ImageLoad = flatOpEnd + iota
	ImageLoadMip
	ImageLoadPck
	ImageLoadPckSgn
	ImageLoadMipPck
	ImageLoadMipPckSgn
	ImageStore
	ImageStoreMip
	ImageStorePck
	ImageStoreMipPck
	ImageGetResinfo
	ImageAtomicSwap
	ImageAtomicCmpswap
	ImageAtomicAdd
	ImageAtomicSub
	ImageAtomicSmin
	ImageAtomicUmin
	ImageAtomicSmax
	ImageAtomicUmax
	ImageAtomicAnd
	ImageAtomicOr
	ImageAtomicXor
	ImageAtomicInc
	ImageAtomicDec
	ImageAtomicFcmpswap
	ImageAtomicFmin
	ImageAtomicFmax
	ImageSample
	ImageSampleCl
	ImageSampleD
	ImageSampleDCl
	ImageSampleL
	ImageSampleB
	ImageSampleBCl
	ImageSampleLz
	ImageSampleC
	ImageSampleCCl
	ImageSampleCD
	ImageSampleCDCl
	ImageSampleCL
	ImageSampleCB
	ImageSampleCBCl
	ImageSampleCLz
	ImageSampleO
	ImageSampleClO
	ImageSampleDO
	ImageSampleDClO
	ImageSampleLO
	ImageSampleBO
	ImageSampleBClO
	ImageSampleLzO
	ImageSampleCO
	ImageSampleCClO
	ImageSampleCDO
	ImageSampleCDClO
	ImageSampleCLO
	ImageSampleCBO
	ImageSampleCBClO
	ImageSampleCLzO
	ImageGather4
	ImageGather4Cl
	ImageGather4L
	ImageGather4B
	ImageGather4BCl
	ImageGather4Lz
	ImageGather4C
	ImageGather4CCl
	ImageGather4CL
	ImageGather4CB
	ImageGather4CBCl
	ImageGather4CLz
	ImageGather4O
	ImageGather4ClO
	ImageGather4LO
	ImageGather4BO
	ImageGather4BClO
	ImageGather4LzO
	ImageGather4CO
	ImageGather4CClO
	ImageGather4CLO
	ImageGather4CBO
	ImageGather4CBClO
	ImageGather4CLzO
	ImageGetLod
	ImageGather4h
	ImageMsaaLoad
	ImageBvhIntersectRay
	ImageBvh64IntersectRay
	ImageSampleDG16
	ImageSampleCDG16
	ImageSampleDOG16
	ImageSampleCDOG16
	ImageSampleDClG16
	ImageSampleCDClG16
	ImageSampleDClOG16
	ImageSampleCDClOG16
	ImageAtomicAddFlt
	ImageAtomicPkAddF16
	ImageAtomicPkAddBf16
	ImageBvhDualIntersectRay
	ImageBvh8IntersectRay
	imageOpEnd
)

var imageRows = []imageRow{
	{opcodeRow{ImageLoad, mnemonics{"image_load"}, opcodes{0x0, 0x0, 0x0}, MIMG, B32, sourceTypes{B32, 0, B256}, 0, 0}, 0},
	{opcodeRow{ImageLoadMip, mnemonics{"image_load_mip"}, opcodes{0x1, 0x1, 0x1}, MIMG, B32, sourceTypes{B32, 0, B256}, 0, 0}, ArgLevel},
	{opcodeRow{ImageLoadPck, mnemonics{"image_load_pck"}, opcodes{0x2, 0x2, 0x2}, MIMG, B32, sourceTypes{B32, 0, B256}, 0, TransferRawTexel}, 0},
	{opcodeRow{ImageLoadPckSgn, mnemonics{"image_load_pck_sgn"}, opcodes{0x3, 0x3, 0x3}, MIMG, B32, sourceTypes{B32, 0, B256}, 0, TransferRawTexel}, 0},
	{opcodeRow{ImageLoadMipPck, mnemonics{"image_load_mip_pck"}, opcodes{0x4, 0x4, 0x4}, MIMG, B32, sourceTypes{B32, 0, B256}, 0, TransferRawTexel}, ArgLevel},
	{opcodeRow{ImageLoadMipPckSgn, mnemonics{"image_load_mip_pck_sgn"}, opcodes{0x5, 0x5, 0x5}, MIMG, B32, sourceTypes{B32, 0, B256}, 0, TransferRawTexel}, ArgLevel},
	{opcodeRow{ImageStore, mnemonics{"image_store"}, opcodes{0x8, 0x6, 0x6}, MIMG, 0, sourceTypes{B32, B32, B256}, 0, 0}, 0},
	{opcodeRow{ImageStoreMip, mnemonics{"image_store_mip"}, opcodes{0x9, 0x7, 0x7}, MIMG, 0, sourceTypes{B32, B32, B256}, 0, 0}, ArgLevel},
	{opcodeRow{ImageStorePck, mnemonics{"image_store_pck"}, opcodes{0xa, 0x8, 0x8}, MIMG, 0, sourceTypes{B32, B32, B256}, 0, TransferRawTexel}, 0},
	{opcodeRow{ImageStoreMipPck, mnemonics{"image_store_mip_pck"}, opcodes{0xb, 0x9, 0x9}, MIMG, 0, sourceTypes{B32, B32, B256}, 0, TransferRawTexel}, ArgLevel},
	{opcodeRow{ImageGetResinfo, mnemonics{"image_get_resinfo"}, opcodes{0xe, 0x17, 0x17}, MIMG, B32, sourceTypes{B32, 0, B256}, 0, 0}, ArgLevel | ArgNoCoordinates},
	{opcodeRow{ImageAtomicSwap, mnemonics{"image_atomic_swap"}, opcodes{0xf, 0xa, 0xa}, MIMG, B32, sourceTypes{B32, B32, B256}, Atomic, AtomicSwap}, 0},
	{opcodeRow{ImageAtomicCmpswap, mnemonics{"image_atomic_cmpswap"}, opcodes{0x10, 0xb, 0xb}, MIMG, B32, sourceTypes{B32, B32, B256}, Atomic, AtomicCompareSwap}, 0},
	{opcodeRow{ImageAtomicAdd, mnemonics{"image_atomic_add", "", "image_atomic_add_uint"}, opcodes{0x11, 0xc, 0xc}, MIMG, B32, sourceTypes{B32, B32, B256}, Atomic, AtomicAdd}, 0},
	{opcodeRow{ImageAtomicSub, mnemonics{"image_atomic_sub", "", "image_atomic_sub_uint"}, opcodes{0x12, 0xd, 0xd}, MIMG, B32, sourceTypes{B32, B32, B256}, Atomic, AtomicSub}, 0},
	{opcodeRow{ImageAtomicSmin, mnemonics{"image_atomic_smin", "", "image_atomic_min_int"}, opcodes{0x14, 0xe, 0xe}, MIMG, B32, sourceTypes{B32, B32, B256}, Atomic, AtomicSignedMin}, 0},
	{opcodeRow{ImageAtomicUmin, mnemonics{"image_atomic_umin", "", "image_atomic_min_uint"}, opcodes{0x15, 0xf, 0xf}, MIMG, B32, sourceTypes{B32, B32, B256}, Atomic, AtomicUnsignedMin}, 0},
	{opcodeRow{ImageAtomicSmax, mnemonics{"image_atomic_smax", "", "image_atomic_max_int"}, opcodes{0x16, 0x10, 0x10}, MIMG, B32, sourceTypes{B32, B32, B256}, Atomic, AtomicSignedMax}, 0},
	{opcodeRow{ImageAtomicUmax, mnemonics{"image_atomic_umax", "", "image_atomic_max_uint"}, opcodes{0x17, 0x11, 0x11}, MIMG, B32, sourceTypes{B32, B32, B256}, Atomic, AtomicUnsignedMax}, 0},
	{opcodeRow{ImageAtomicAnd, mnemonics{"image_atomic_and"}, opcodes{0x18, 0x12, 0x12}, MIMG, B32, sourceTypes{B32, B32, B256}, Atomic, AtomicAnd}, 0},
	{opcodeRow{ImageAtomicOr, mnemonics{"image_atomic_or"}, opcodes{0x19, 0x13, 0x13}, MIMG, B32, sourceTypes{B32, B32, B256}, Atomic, AtomicOr}, 0},
	{opcodeRow{ImageAtomicXor, mnemonics{"image_atomic_xor"}, opcodes{0x1a, 0x14, 0x14}, MIMG, B32, sourceTypes{B32, B32, B256}, Atomic, AtomicXor}, 0},
	{opcodeRow{ImageAtomicInc, mnemonics{"image_atomic_inc", "", "image_atomic_inc_uint"}, opcodes{0x1b, 0x15, 0x15}, MIMG, B32, sourceTypes{B32, B32, B256}, Atomic, AtomicIncrement}, 0},
	{opcodeRow{ImageAtomicDec, mnemonics{"image_atomic_dec", "", "image_atomic_dec_uint"}, opcodes{0x1c, 0x16, 0x16}, MIMG, B32, sourceTypes{B32, B32, B256}, Atomic, AtomicDecrement}, 0},
	{opcodeRow{ImageAtomicFcmpswap, mnemonics{"image_atomic_fcmpswap"}, opcodes{0x1d, absent, absent}, MIMG, B32, sourceTypes{B32, B32, B256}, Atomic, AtomicFloatCompareSwap}, 0},
	{opcodeRow{ImageAtomicFmin, mnemonics{"image_atomic_fmin", "", "image_atomic_min_flt"}, opcodes{0x1e, absent, 0x84}, MIMG, B32, sourceTypes{B32, B32, B256}, Atomic, AtomicFloatMin}, 0},
	{opcodeRow{ImageAtomicFmax, mnemonics{"image_atomic_fmax", "", "image_atomic_max_flt"}, opcodes{0x1f, absent, 0x85}, MIMG, B32, sourceTypes{B32, B32, B256}, Atomic, AtomicFloatMax}, 0},
	{opcodeRow{ImageSample, mnemonics{"image_sample"}, opcodes{0x20, 0x1b, 0x1b}, MIMG, B32, sourceTypes{B32, 0, B256, B128}, 0, 0}, 0},
	{opcodeRow{ImageSampleCl, mnemonics{"image_sample_cl"}, opcodes{0x21, 0x40, 0x40}, MIMG, B32, sourceTypes{B32, 0, B256, B128}, 0, 0}, ArgClamp},
	{opcodeRow{ImageSampleD, mnemonics{"image_sample_d"}, opcodes{0x22, 0x1c, 0x1c}, MIMG, B32, sourceTypes{B32, 0, B256, B128}, 0, 0}, ArgGradients},
	{opcodeRow{ImageSampleDCl, mnemonics{"image_sample_d_cl"}, opcodes{0x23, 0x41, 0x41}, MIMG, B32, sourceTypes{B32, 0, B256, B128}, 0, 0}, ArgGradients | ArgClamp},
	{opcodeRow{ImageSampleL, mnemonics{"image_sample_l"}, opcodes{0x24, 0x1d, 0x1d}, MIMG, B32, sourceTypes{B32, 0, B256, B128}, 0, 0}, ArgLevel},
	{opcodeRow{ImageSampleB, mnemonics{"image_sample_b"}, opcodes{0x25, 0x1e, 0x1e}, MIMG, B32, sourceTypes{B32, 0, B256, B128}, 0, 0}, ArgBias},
	{opcodeRow{ImageSampleBCl, mnemonics{"image_sample_b_cl"}, opcodes{0x26, 0x42, 0x42}, MIMG, B32, sourceTypes{B32, 0, B256, B128}, 0, 0}, ArgBias | ArgClamp},
	{opcodeRow{ImageSampleLz, mnemonics{"image_sample_lz"}, opcodes{0x27, 0x1f, 0x1f}, MIMG, B32, sourceTypes{B32, 0, B256, B128}, 0, 0}, ArgLevelZero},
	{opcodeRow{ImageSampleC, mnemonics{"image_sample_c"}, opcodes{0x28, 0x20, 0x20}, MIMG, B32, sourceTypes{B32, 0, B256, B128}, 0, 0}, ArgCompare},
	{opcodeRow{ImageSampleCCl, mnemonics{"image_sample_c_cl"}, opcodes{0x29, 0x43, 0x43}, MIMG, B32, sourceTypes{B32, 0, B256, B128}, 0, 0}, ArgCompare | ArgClamp},
	{opcodeRow{ImageSampleCD, mnemonics{"image_sample_c_d"}, opcodes{0x2a, 0x21, 0x21}, MIMG, B32, sourceTypes{B32, 0, B256, B128}, 0, 0}, ArgCompare | ArgGradients},
	{opcodeRow{ImageSampleCDCl, mnemonics{"image_sample_c_d_cl"}, opcodes{0x2b, 0x44, 0x44}, MIMG, B32, sourceTypes{B32, 0, B256, B128}, 0, 0}, ArgCompare | ArgGradients | ArgClamp},
	{opcodeRow{ImageSampleCL, mnemonics{"image_sample_c_l"}, opcodes{0x2c, 0x22, 0x22}, MIMG, B32, sourceTypes{B32, 0, B256, B128}, 0, 0}, ArgCompare | ArgLevel},
	{opcodeRow{ImageSampleCB, mnemonics{"image_sample_c_b"}, opcodes{0x2d, 0x23, 0x23}, MIMG, B32, sourceTypes{B32, 0, B256, B128}, 0, 0}, ArgCompare | ArgBias},
	{opcodeRow{ImageSampleCBCl, mnemonics{"image_sample_c_b_cl"}, opcodes{0x2e, 0x45, 0x45}, MIMG, B32, sourceTypes{B32, 0, B256, B128}, 0, 0}, ArgCompare | ArgBias | ArgClamp},
	{opcodeRow{ImageSampleCLz, mnemonics{"image_sample_c_lz"}, opcodes{0x2f, 0x24, 0x24}, MIMG, B32, sourceTypes{B32, 0, B256, B128}, 0, 0}, ArgCompare | ArgLevelZero},
	{opcodeRow{ImageSampleO, mnemonics{"image_sample_o"}, opcodes{0x30, 0x25, 0x25}, MIMG, B32, sourceTypes{B32, 0, B256, B128}, 0, 0}, ArgOffset},
	{opcodeRow{ImageSampleClO, mnemonics{"image_sample_cl_o"}, opcodes{0x31, 0x46, 0x46}, MIMG, B32, sourceTypes{B32, 0, B256, B128}, 0, 0}, ArgClamp | ArgOffset},
	{opcodeRow{ImageSampleDO, mnemonics{"image_sample_d_o"}, opcodes{0x32, 0x26, 0x26}, MIMG, B32, sourceTypes{B32, 0, B256, B128}, 0, 0}, ArgGradients | ArgOffset},
	{opcodeRow{ImageSampleDClO, mnemonics{"image_sample_d_cl_o"}, opcodes{0x33, 0x47, 0x47}, MIMG, B32, sourceTypes{B32, 0, B256, B128}, 0, 0}, ArgGradients | ArgClamp | ArgOffset},
	{opcodeRow{ImageSampleLO, mnemonics{"image_sample_l_o"}, opcodes{0x34, 0x27, 0x27}, MIMG, B32, sourceTypes{B32, 0, B256, B128}, 0, 0}, ArgLevel | ArgOffset},
	{opcodeRow{ImageSampleBO, mnemonics{"image_sample_b_o"}, opcodes{0x35, 0x28, 0x28}, MIMG, B32, sourceTypes{B32, 0, B256, B128}, 0, 0}, ArgBias | ArgOffset},
	{opcodeRow{ImageSampleBClO, mnemonics{"image_sample_b_cl_o"}, opcodes{0x36, 0x48, 0x48}, MIMG, B32, sourceTypes{B32, 0, B256, B128}, 0, 0}, ArgBias | ArgClamp | ArgOffset},
	{opcodeRow{ImageSampleLzO, mnemonics{"image_sample_lz_o"}, opcodes{0x37, 0x29, 0x29}, MIMG, B32, sourceTypes{B32, 0, B256, B128}, 0, 0}, ArgLevelZero | ArgOffset},
	{opcodeRow{ImageSampleCO, mnemonics{"image_sample_c_o"}, opcodes{0x38, 0x2a, 0x2a}, MIMG, B32, sourceTypes{B32, 0, B256, B128}, 0, 0}, ArgCompare | ArgOffset},
	{opcodeRow{ImageSampleCClO, mnemonics{"image_sample_c_cl_o"}, opcodes{0x39, 0x49, 0x49}, MIMG, B32, sourceTypes{B32, 0, B256, B128}, 0, 0}, ArgCompare | ArgClamp | ArgOffset},
	{opcodeRow{ImageSampleCDO, mnemonics{"image_sample_c_d_o"}, opcodes{0x3a, 0x2b, 0x2b}, MIMG, B32, sourceTypes{B32, 0, B256, B128}, 0, 0}, ArgCompare | ArgGradients | ArgOffset},
	{opcodeRow{ImageSampleCDClO, mnemonics{"image_sample_c_d_cl_o"}, opcodes{0x3b, 0x4a, 0x4a}, MIMG, B32, sourceTypes{B32, 0, B256, B128}, 0, 0}, ArgCompare | ArgGradients | ArgClamp | ArgOffset},
	{opcodeRow{ImageSampleCLO, mnemonics{"image_sample_c_l_o"}, opcodes{0x3c, 0x2c, 0x2c}, MIMG, B32, sourceTypes{B32, 0, B256, B128}, 0, 0}, ArgCompare | ArgLevel | ArgOffset},
	{opcodeRow{ImageSampleCBO, mnemonics{"image_sample_c_b_o"}, opcodes{0x3d, 0x2d, 0x2d}, MIMG, B32, sourceTypes{B32, 0, B256, B128}, 0, 0}, ArgCompare | ArgBias | ArgOffset},
	{opcodeRow{ImageSampleCBClO, mnemonics{"image_sample_c_b_cl_o"}, opcodes{0x3e, 0x4b, 0x4b}, MIMG, B32, sourceTypes{B32, 0, B256, B128}, 0, 0}, ArgCompare | ArgBias | ArgClamp | ArgOffset},
	{opcodeRow{ImageSampleCLzO, mnemonics{"image_sample_c_lz_o"}, opcodes{0x3f, 0x2e, 0x2e}, MIMG, B32, sourceTypes{B32, 0, B256, B128}, 0, 0}, ArgCompare | ArgLevelZero | ArgOffset},
	{opcodeRow{ImageGather4, mnemonics{"image_gather4"}, opcodes{0x40, 0x2f, 0x2f}, MIMG, B32, sourceTypes{B32, 0, B256, B128}, IsGather, 0}, 0},
	{opcodeRow{ImageGather4Cl, mnemonics{"image_gather4_cl"}, opcodes{0x41, 0x60, 0x60}, MIMG, B32, sourceTypes{B32, 0, B256, B128}, IsGather, 0}, ArgClamp},
	{opcodeRow{ImageGather4L, mnemonics{"image_gather4_l"}, opcodes{0x44, 0x30, 0x30}, MIMG, B32, sourceTypes{B32, 0, B256, B128}, IsGather, 0}, ArgLevel},
	{opcodeRow{ImageGather4B, mnemonics{"image_gather4_b"}, opcodes{0x45, 0x31, 0x31}, MIMG, B32, sourceTypes{B32, 0, B256, B128}, IsGather, 0}, ArgBias},
	{opcodeRow{ImageGather4BCl, mnemonics{"image_gather4_b_cl"}, opcodes{0x46, 0x61, 0x61}, MIMG, B32, sourceTypes{B32, 0, B256, B128}, IsGather, 0}, ArgBias | ArgClamp},
	{opcodeRow{ImageGather4Lz, mnemonics{"image_gather4_lz"}, opcodes{0x47, 0x32, 0x32}, MIMG, B32, sourceTypes{B32, 0, B256, B128}, IsGather, 0}, ArgLevelZero},
	{opcodeRow{ImageGather4C, mnemonics{"image_gather4_c"}, opcodes{0x48, 0x33, 0x33}, MIMG, B32, sourceTypes{B32, 0, B256, B128}, IsGather, 0}, ArgCompare},
	{opcodeRow{ImageGather4CCl, mnemonics{"image_gather4_c_cl"}, opcodes{0x49, 0x62, 0x62}, MIMG, B32, sourceTypes{B32, 0, B256, B128}, IsGather, 0}, ArgCompare | ArgClamp},
	{opcodeRow{ImageGather4CL, mnemonics{"image_gather4_c_l"}, opcodes{0x4c, 0x63, 0x63}, MIMG, B32, sourceTypes{B32, 0, B256, B128}, IsGather, 0}, ArgCompare | ArgLevel},
	{opcodeRow{ImageGather4CB, mnemonics{"image_gather4_c_b"}, opcodes{0x4d, 0x64, 0x64}, MIMG, B32, sourceTypes{B32, 0, B256, B128}, IsGather, 0}, ArgCompare | ArgBias},
	{opcodeRow{ImageGather4CBCl, mnemonics{"image_gather4_c_b_cl"}, opcodes{0x4e, 0x65, 0x65}, MIMG, B32, sourceTypes{B32, 0, B256, B128}, IsGather, 0}, ArgCompare | ArgBias | ArgClamp},
	{opcodeRow{ImageGather4CLz, mnemonics{"image_gather4_c_lz"}, opcodes{0x4f, 0x34, 0x34}, MIMG, B32, sourceTypes{B32, 0, B256, B128}, IsGather, 0}, ArgCompare | ArgLevelZero},
	{opcodeRow{ImageGather4O, mnemonics{"image_gather4_o"}, opcodes{0x50, 0x35, 0x35}, MIMG, B32, sourceTypes{B32, 0, B256, B128}, IsGather, 0}, ArgOffset},
	{opcodeRow{ImageGather4ClO, mnemonics{"image_gather4_cl_o"}, opcodes{0x51, absent, absent}, MIMG, B32, sourceTypes{B32, 0, B256, B128}, IsGather, 0}, ArgClamp | ArgOffset},
	{opcodeRow{ImageGather4LO, mnemonics{"image_gather4_l_o"}, opcodes{0x54, absent, absent}, MIMG, B32, sourceTypes{B32, 0, B256, B128}, IsGather, 0}, ArgLevel | ArgOffset},
	{opcodeRow{ImageGather4BO, mnemonics{"image_gather4_b_o"}, opcodes{0x55, absent, absent}, MIMG, B32, sourceTypes{B32, 0, B256, B128}, IsGather, 0}, ArgBias | ArgOffset},
	{opcodeRow{ImageGather4BClO, mnemonics{"image_gather4_b_cl_o"}, opcodes{0x56, absent, absent}, MIMG, B32, sourceTypes{B32, 0, B256, B128}, IsGather, 0}, ArgBias | ArgClamp | ArgOffset},
	{opcodeRow{ImageGather4LzO, mnemonics{"image_gather4_lz_o"}, opcodes{0x57, 0x36, 0x36}, MIMG, B32, sourceTypes{B32, 0, B256, B128}, IsGather, 0}, ArgLevelZero | ArgOffset},
	{opcodeRow{ImageGather4CO, mnemonics{"image_gather4_c_o"}, opcodes{0x58, absent, absent}, MIMG, B32, sourceTypes{B32, 0, B256, B128}, IsGather, 0}, ArgCompare | ArgOffset},
	{opcodeRow{ImageGather4CClO, mnemonics{"image_gather4_c_cl_o"}, opcodes{0x59, absent, absent}, MIMG, B32, sourceTypes{B32, 0, B256, B128}, IsGather, 0}, ArgCompare | ArgClamp | ArgOffset},
	{opcodeRow{ImageGather4CLO, mnemonics{"image_gather4_c_l_o"}, opcodes{0x5c, absent, absent}, MIMG, B32, sourceTypes{B32, 0, B256, B128}, IsGather, 0}, ArgCompare | ArgLevel | ArgOffset},
	{opcodeRow{ImageGather4CBO, mnemonics{"image_gather4_c_b_o"}, opcodes{0x5d, absent, absent}, MIMG, B32, sourceTypes{B32, 0, B256, B128}, IsGather, 0}, ArgCompare | ArgBias | ArgOffset},
	{opcodeRow{ImageGather4CBClO, mnemonics{"image_gather4_c_b_cl_o"}, opcodes{0x5e, absent, absent}, MIMG, B32, sourceTypes{B32, 0, B256, B128}, IsGather, 0}, ArgCompare | ArgBias | ArgClamp | ArgOffset},
	{opcodeRow{ImageGather4CLzO, mnemonics{"image_gather4_c_lz_o"}, opcodes{0x5f, 0x37, 0x37}, MIMG, B32, sourceTypes{B32, 0, B256, B128}, IsGather, 0}, ArgCompare | ArgLevelZero | ArgOffset},
	{opcodeRow{ImageGetLod, mnemonics{"image_get_lod"}, opcodes{0x60, 0x38, 0x38}, MIMG, B32, sourceTypes{B32, 0, B256, B128}, 0, 0}, 0},
	{opcodeRow{ImageGather4h, mnemonics{"image_gather4h"}, opcodes{0x61, 0x90, 0x90}, MIMG, B32, sourceTypes{B32, 0, B256, B128}, IsGather, 0}, 0},
	{opcodeRow{ImageMsaaLoad, mnemonics{"image_msaa_load"}, opcodes{0x80, 0x18, 0x18}, MIMG, B32, sourceTypes{B32, 0, B256}, 0, 0}, 0},
	{opcodeRow{ImageBvhIntersectRay, mnemonics{"image_bvh_intersect_ray"}, opcodes{0xe6, 0x19, 0x19}, MIMG, B32, sourceTypes{B32, 0, B128}, IsRayIntersection, 0}, 0},
	{opcodeRow{ImageBvh64IntersectRay, mnemonics{"image_bvh64_intersect_ray"}, opcodes{0xe7, 0x1a, 0x1a}, MIMG, B32, sourceTypes{B32, 0, B128}, IsRayIntersection, 0}, 0},
	{opcodeRow{ImageSampleDG16, mnemonics{"image_sample_d_g16"}, opcodes{0xa2, 0x39, 0x39}, MIMG, B32, sourceTypes{B32, 0, B256, B128}, HasPackedGradients, 0}, ArgGradients},
	{opcodeRow{ImageSampleCDG16, mnemonics{"image_sample_c_d_g16"}, opcodes{0xaa, 0x3a, 0x3a}, MIMG, B32, sourceTypes{B32, 0, B256, B128}, HasPackedGradients, 0}, ArgCompare | ArgGradients},
	{opcodeRow{ImageSampleDOG16, mnemonics{"image_sample_d_o_g16"}, opcodes{0xb2, 0x3b, 0x3b}, MIMG, B32, sourceTypes{B32, 0, B256, B128}, HasPackedGradients, 0}, ArgGradients | ArgOffset},
	{opcodeRow{ImageSampleCDOG16, mnemonics{"image_sample_c_d_o_g16"}, opcodes{0xba, 0x3c, 0x3c}, MIMG, B32, sourceTypes{B32, 0, B256, B128}, HasPackedGradients, 0}, ArgCompare | ArgGradients | ArgOffset},
	{opcodeRow{ImageSampleDClG16, mnemonics{"image_sample_d_cl_g16"}, opcodes{0xa3, 0x5f, 0x5f}, MIMG, B32, sourceTypes{B32, 0, B256, B128}, HasPackedGradients, 0}, ArgGradients | ArgClamp},
	{opcodeRow{ImageSampleCDClG16, mnemonics{"image_sample_c_d_cl_g16"}, opcodes{0xab, 0x54, 0x54}, MIMG, B32, sourceTypes{B32, 0, B256, B128}, HasPackedGradients, 0}, ArgCompare | ArgGradients | ArgClamp},
	{opcodeRow{ImageSampleDClOG16, mnemonics{"image_sample_d_cl_o_g16"}, opcodes{0xb3, 0x55, 0x55}, MIMG, B32, sourceTypes{B32, 0, B256, B128}, HasPackedGradients, 0}, ArgGradients | ArgClamp | ArgOffset},
	{opcodeRow{ImageSampleCDClOG16, mnemonics{"image_sample_c_d_cl_o_g16"}, opcodes{0xbb, 0x56, 0x56}, MIMG, B32, sourceTypes{B32, 0, B256, B128}, HasPackedGradients, 0}, ArgCompare | ArgGradients | ArgClamp | ArgOffset},
	{opcodeRow{ImageAtomicAddFlt, mnemonics{"image_atomic_add_flt"}, opcodes{absent, absent, 0x83}, MIMG, B32, sourceTypes{B32, B32, B256}, Atomic, AtomicFloatAdd}, 0},
	{opcodeRow{ImageAtomicPkAddF16, mnemonics{"image_atomic_pk_add_f16"}, opcodes{absent, absent, 0x86}, MIMG, B32, sourceTypes{B32, B32, B256}, Atomic, AtomicPackedHalfAdd}, 0},
	{opcodeRow{ImageAtomicPkAddBf16, mnemonics{"image_atomic_pk_add_bf16"}, opcodes{absent, absent, 0x87}, MIMG, B32, sourceTypes{B32, B32, B256}, Atomic, 0}, 0},
	{opcodeRow{ImageBvhDualIntersectRay, mnemonics{"image_bvh_dual_intersect_ray"}, opcodes{absent, absent, 0x80}, MIMG, B32, sourceTypes{B32, 0, B128}, IsRayIntersection, 0}, 0},
	{opcodeRow{ImageBvh8IntersectRay, mnemonics{"image_bvh8_intersect_ray"}, opcodes{absent, absent, 0x81}, MIMG, B32, sourceTypes{B32, 0, B128}, IsRayIntersection, 0}, 0},
}
