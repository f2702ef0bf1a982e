package amdgpu

// Scalar ALU opcodes.
const (
	SAddU32 Op = iota + 1
	SSubU32
	SAddI32
	SSubI32
	SAddcU32
	SSubbU32
	SMinI32
	SMinU32
	SMaxI32
	SMaxU32
	SCselectB32
	SCselectB64
	SAndB32
	SAndB64
	SOrB32
	SOrB64
	SXorB32
	SXorB64
	SAndn2B32
	SAndn2B64
	SOrn2B32
	SOrn2B64
	SNandB32
	SNandB64
	SNorB32
	SNorB64
	SXnorB32
	SXnorB64
	SLshlB32
	SLshlB64
	SLshrB32
	SLshrB64
	SAshrI32
	SAshrI64
	SBfmB32
	SBfmB64
	SMulI32
	SBfeU32
	SBfeI32
	SBfeU64
	SBfeI64
	SAbsdiffI32
	SLshl1AddU32
	SLshl2AddU32
	SLshl3AddU32
	SLshl4AddU32
	SPackLlB32B16
	SPackLhB32B16
	SPackHhB32B16
	SMulHiU32
	SMulHiI32
	SMovkI32
	SCmovkI32
	SCmpkEqI32
	SCmpkLgI32
	SCmpkGtI32
	SCmpkGeI32
	SCmpkLtI32
	SCmpkLeI32
	SCmpkEqU32
	SCmpkLgU32
	SCmpkGtU32
	SCmpkGeU32
	SCmpkLtU32
	SCmpkLeU32
	SAddkI32
	SMulkI32
	SGetregB32
	SSetregB32
	SSetregImm32B32
	SCallB64
	SWaitcntVscnt
	SWaitcntVmcnt
	SWaitcntExpcnt
	SWaitcntLgkmcnt
	SMovB32
	SMovB64
	SCmovB32
	SCmovB64
	SNotB32
	SNotB64
	SWqmB32
	SWqmB64
	SBrevB32
	SBrevB64
	SBcnt0I32B32
	SBcnt0I32B64
	SBcnt1I32B32
	SBcnt1I32B64
	SFf0I32B32
	SFf0I32B64
	SFf1I32B32
	SFf1I32B64
	SFlbitI32B32
	SFlbitI32B64
	SFlbitI32
	SFlbitI32I64
	SSextI32I8
	SSextI32I16
	SBitset0B32
	SBitset0B64
	SBitset1B32
	SBitset1B64
	SGetpcB64
	SSetpcB64
	SSwappcB64
	SAndSaveexecB64
	SOrSaveexecB64
	SXorSaveexecB64
	SAndn2SaveexecB64
	SOrn2SaveexecB64
	SNandSaveexecB64
	SNorSaveexecB64
	SXnorSaveexecB64
	SQuadmaskB32
	SQuadmaskB64
	SAbsI32
	SAndn1SaveexecB64
	SOrn1SaveexecB64
	SAndn1WrexecB64
	SAndn2WrexecB64
	SBitreplicateB64B32
	SAndSaveexecB32
	SOrSaveexecB32
	SXorSaveexecB32
	SAndn2SaveexecB32
	SOrn2SaveexecB32
	SNandSaveexecB32
	SNorSaveexecB32
	SXnorSaveexecB32
	SAndn1SaveexecB32
	SOrn1SaveexecB32
	SAndn1WrexecB32
	SAndn2WrexecB32
	SCmpEqI32
	SCmpLgI32
	SCmpGtI32
	SCmpGeI32
	SCmpLtI32
	SCmpLeI32
	SCmpEqU32
	SCmpLgU32
	SCmpGtU32
	SCmpGeU32
	SCmpLtU32
	SCmpLeU32
	SBitcmp0B32
	SBitcmp1B32
	SBitcmp0B64
	SBitcmp1B64
	SCmpEqU64
	SCmpLgU64
	SPackHlB32B16
	SAddNcU64
	SSubNcU64
	SMulU64
	SAddF32
	SSubF32
	SMulF32
	SMinNumF32
	SMaxNumF32
	SMinimumF32
	SMaximumF32
	SFmacF32
	SCeilF32
	SFloorF32
	STruncF32
	SRndneF32
	SCmpLtF32
	SCmpEqF32
	SCmpLeF32
	SCmpGtF32
	SCmpLgF32
	SCmpGeF32
	SCmpOF32
	SCmpUF32
	SCmpNgeF32
	SCmpNlgF32
	SCmpNgtF32
	SCmpNleF32
	SCmpNeqF32
	SCmpNltF32
	SAddF16
	SSubF16
	SMulF16
	SMinNumF16
	SMaxNumF16
	SMinimumF16
	SMaximumF16
	SFmacF16
	SCeilF16
	SFloorF16
	STruncF16
	SRndneF16
	SCmpLtF16
	SCmpEqF16
	SCmpLeF16
	SCmpGtF16
	SCmpLgF16
	SCmpGeF16
	SCmpOF16
	SCmpUF16
	SCmpNgeF16
	SCmpNlgF16
	SCmpNgtF16
	SCmpNleF16
	SCmpNeqF16
	SCmpNltF16
	SFmaakF32
	SFmamkF32
	SCvtPkRtzF16F32
	SCvtF32I32
	SCvtF32U32
	SCvtI32F32
	SCvtU32F32
	SCvtF16F32
	SCvtF32F16
	SCvtHiF32F16
	SMovrelsB32
	SMovreldB32
	SMovrelsB64
	SMovreldB64
	SSendmsgRtnB32
	SSendmsgRtnB64
	SBarrierSignal
	SBarrierSignalIsfirst
	scalarOpEnd
)

var scalarRows = []opcodeRow{
	{SAddU32, mnemonics{"s_add_u32", "", "s_add_co_u32"}, opcodes{0x0, 0x0, 0x0}, SOP2, B32, sourceTypes{B32, B32}, WritesSCC, 0},
	{SSubU32, mnemonics{"s_sub_u32", "", "s_sub_co_u32"}, opcodes{0x1, 0x1, 0x1}, SOP2, B32, sourceTypes{B32, B32}, WritesSCC, 0},
	{SAddI32, mnemonics{"s_add_i32", "", "s_add_co_i32"}, opcodes{0x2, 0x2, 0x2}, SOP2, B32, sourceTypes{B32, B32}, WritesSCC, 0},
	{SSubI32, mnemonics{"s_sub_i32", "", "s_sub_co_i32"}, opcodes{0x3, 0x3, 0x3}, SOP2, B32, sourceTypes{B32, B32}, WritesSCC, 0},
	{SAddcU32, mnemonics{"s_addc_u32", "", "s_add_co_ci_u32"}, opcodes{0x4, 0x4, 0x4}, SOP2, B32, sourceTypes{B32, B32}, ReadsSCC | WritesSCC, 0},
	{SSubbU32, mnemonics{"s_subb_u32", "", "s_sub_co_ci_u32"}, opcodes{0x5, 0x5, 0x5}, SOP2, B32, sourceTypes{B32, B32}, ReadsSCC | WritesSCC, 0},
	{SMinI32, mnemonics{"s_min_i32"}, opcodes{0x6, 0x12, 0x12}, SOP2, B32, sourceTypes{B32, B32}, WritesSCC, 0},
	{SMinU32, mnemonics{"s_min_u32"}, opcodes{0x7, 0x13, 0x13}, SOP2, B32, sourceTypes{B32, B32}, WritesSCC, 0},
	{SMaxI32, mnemonics{"s_max_i32"}, opcodes{0x8, 0x14, 0x14}, SOP2, B32, sourceTypes{B32, B32}, WritesSCC, 0},
	{SMaxU32, mnemonics{"s_max_u32"}, opcodes{0x9, 0x15, 0x15}, SOP2, B32, sourceTypes{B32, B32}, WritesSCC, 0},
	{SCselectB32, mnemonics{"s_cselect_b32"}, opcodes{0xa, 0x30, 0x30}, SOP2, B32, sourceTypes{B32, B32}, ReadsSCC, ConditionalSelect},
	{SCselectB64, mnemonics{"s_cselect_b64"}, opcodes{0xb, 0x31, 0x31}, SOP2, B64, sourceTypes{B64, B64}, ReadsSCC, ConditionalSelect},
	{SAndB32, mnemonics{"s_and_b32"}, opcodes{0xe, 0x16, 0x16}, SOP2, B32, sourceTypes{B32, B32}, WritesSCC, BitwiseAnd},
	{SAndB64, mnemonics{"s_and_b64"}, opcodes{0xf, 0x17, 0x17}, SOP2, B64, sourceTypes{B64, B64}, WritesSCC, BitwiseAnd},
	{SOrB32, mnemonics{"s_or_b32"}, opcodes{0x10, 0x18, 0x18}, SOP2, B32, sourceTypes{B32, B32}, WritesSCC, BitwiseOr},
	{SOrB64, mnemonics{"s_or_b64"}, opcodes{0x11, 0x19, 0x19}, SOP2, B64, sourceTypes{B64, B64}, WritesSCC, BitwiseOr},
	{SXorB32, mnemonics{"s_xor_b32"}, opcodes{0x12, 0x1a, 0x1a}, SOP2, B32, sourceTypes{B32, B32}, WritesSCC, BitwiseXor},
	{SXorB64, mnemonics{"s_xor_b64"}, opcodes{0x13, 0x1b, 0x1b}, SOP2, B64, sourceTypes{B64, B64}, WritesSCC, BitwiseXor},
	{SAndn2B32, mnemonics{"s_andn2_b32", "s_and_not1_b32"}, opcodes{0x14, 0x22, 0x22}, SOP2, B32, sourceTypes{B32, B32}, WritesSCC, BitwiseAndNot1},
	{SAndn2B64, mnemonics{"s_andn2_b64", "s_and_not1_b64"}, opcodes{0x15, 0x23, 0x23}, SOP2, B64, sourceTypes{B64, B64}, WritesSCC, BitwiseAndNot1},
	{SOrn2B32, mnemonics{"s_orn2_b32", "s_or_not1_b32"}, opcodes{0x16, 0x24, 0x24}, SOP2, B32, sourceTypes{B32, B32}, WritesSCC, BitwiseOrNot1},
	{SOrn2B64, mnemonics{"s_orn2_b64", "s_or_not1_b64"}, opcodes{0x17, 0x25, 0x25}, SOP2, B64, sourceTypes{B64, B64}, WritesSCC, BitwiseOrNot1},
	{SNandB32, mnemonics{"s_nand_b32"}, opcodes{0x18, 0x1c, 0x1c}, SOP2, B32, sourceTypes{B32, B32}, WritesSCC, BitwiseNand},
	{SNandB64, mnemonics{"s_nand_b64"}, opcodes{0x19, 0x1d, 0x1d}, SOP2, B64, sourceTypes{B64, B64}, WritesSCC, BitwiseNand},
	{SNorB32, mnemonics{"s_nor_b32"}, opcodes{0x1a, 0x1e, 0x1e}, SOP2, B32, sourceTypes{B32, B32}, WritesSCC, BitwiseNor},
	{SNorB64, mnemonics{"s_nor_b64"}, opcodes{0x1b, 0x1f, 0x1f}, SOP2, B64, sourceTypes{B64, B64}, WritesSCC, BitwiseNor},
	{SXnorB32, mnemonics{"s_xnor_b32"}, opcodes{0x1c, 0x20, 0x20}, SOP2, B32, sourceTypes{B32, B32}, WritesSCC, BitwiseXnor},
	{SXnorB64, mnemonics{"s_xnor_b64"}, opcodes{0x1d, 0x21, 0x21}, SOP2, B64, sourceTypes{B64, B64}, WritesSCC, BitwiseXnor},
	{SLshlB32, mnemonics{"s_lshl_b32"}, opcodes{0x1e, 0x8, 0x8}, SOP2, B32, sourceTypes{B32, B32}, WritesSCC, 0},
	{SLshlB64, mnemonics{"s_lshl_b64"}, opcodes{0x1f, 0x9, 0x9}, SOP2, B64, sourceTypes{B64, B32}, WritesSCC, 0},
	{SLshrB32, mnemonics{"s_lshr_b32"}, opcodes{0x20, 0xa, 0xa}, SOP2, B32, sourceTypes{B32, B32}, WritesSCC, 0},
	{SLshrB64, mnemonics{"s_lshr_b64"}, opcodes{0x21, 0xb, 0xb}, SOP2, B64, sourceTypes{B64, B32}, WritesSCC, 0},
	{SAshrI32, mnemonics{"s_ashr_i32"}, opcodes{0x22, 0xc, 0xc}, SOP2, B32, sourceTypes{B32, B32}, WritesSCC, 0},
	{SAshrI64, mnemonics{"s_ashr_i64"}, opcodes{0x23, 0xd, 0xd}, SOP2, B64, sourceTypes{B64, B32}, WritesSCC | IsSigned, 0},
	{SBfmB32, mnemonics{"s_bfm_b32"}, opcodes{0x24, 0x2a, 0x2a}, SOP2, B32, sourceTypes{B32, B32}, 0, 0},
	{SBfmB64, mnemonics{"s_bfm_b64"}, opcodes{0x25, 0x2b, 0x2b}, SOP2, B64, sourceTypes{B32, B32}, 0, 0},
	{SMulI32, mnemonics{"s_mul_i32"}, opcodes{0x26, 0x2c, 0x2c}, SOP2, B32, sourceTypes{B32, B32}, 0, 0},
	{SBfeU32, mnemonics{"s_bfe_u32"}, opcodes{0x27, 0x26, 0x26}, SOP2, B32, sourceTypes{B32, B32}, WritesSCC, 0},
	{SBfeI32, mnemonics{"s_bfe_i32"}, opcodes{0x28, 0x27, 0x27}, SOP2, B32, sourceTypes{B32, B32}, WritesSCC, 0},
	{SBfeU64, mnemonics{"s_bfe_u64"}, opcodes{0x29, 0x28, 0x28}, SOP2, B64, sourceTypes{B64, B32}, WritesSCC, 0},
	{SBfeI64, mnemonics{"s_bfe_i64"}, opcodes{0x2a, 0x29, 0x29}, SOP2, B64, sourceTypes{B64, B32}, WritesSCC | IsSigned, 0},
	{SAbsdiffI32, mnemonics{"s_absdiff_i32"}, opcodes{0x2c, 0x6, 0x6}, SOP2, B32, sourceTypes{B32, B32}, WritesSCC, 0},
	{SLshl1AddU32, mnemonics{"s_lshl1_add_u32"}, opcodes{0x2e, 0xe, 0xe}, SOP2, B32, sourceTypes{B32, B32}, WritesSCC, 0},
	{SLshl2AddU32, mnemonics{"s_lshl2_add_u32"}, opcodes{0x2f, 0xf, 0xf}, SOP2, B32, sourceTypes{B32, B32}, WritesSCC, 0},
	{SLshl3AddU32, mnemonics{"s_lshl3_add_u32"}, opcodes{0x30, 0x10, 0x10}, SOP2, B32, sourceTypes{B32, B32}, WritesSCC, 0},
	{SLshl4AddU32, mnemonics{"s_lshl4_add_u32"}, opcodes{0x31, 0x11, 0x11}, SOP2, B32, sourceTypes{B32, B32}, WritesSCC, 0},
	{SPackLlB32B16, mnemonics{"s_pack_ll_b32_b16"}, opcodes{0x32, 0x32, 0x32}, SOP2, B32, sourceTypes{B32, B32}, 0, 0},
	{SPackLhB32B16, mnemonics{"s_pack_lh_b32_b16"}, opcodes{0x33, 0x33, 0x33}, SOP2, B32, sourceTypes{B32, B32}, 0, 0},
	{SPackHhB32B16, mnemonics{"s_pack_hh_b32_b16"}, opcodes{0x34, 0x34, 0x34}, SOP2, B32, sourceTypes{B32, B32}, 0, 0},
	{SMulHiU32, mnemonics{"s_mul_hi_u32"}, opcodes{0x35, 0x2d, 0x2d}, SOP2, B32, sourceTypes{B32, B32}, 0, 0},
	{SMulHiI32, mnemonics{"s_mul_hi_i32"}, opcodes{0x36, 0x2e, 0x2e}, SOP2, B32, sourceTypes{B32, B32}, 0, 0},
	{SMovkI32, mnemonics{"s_movk_i32"}, opcodes{0x0, 0x0, 0x0}, SOPK, B32, sourceTypes{}, 0, Move},
	{SCmovkI32, mnemonics{"s_cmovk_i32"}, opcodes{0x2, 0x2, 0x2}, SOPK, B32, sourceTypes{}, ReadsDst | ReadsSCC, ConditionalMove},
	{SCmpkEqI32, mnemonics{"s_cmpk_eq_i32"}, opcodes{0x3, 0x3, absent}, SOPK, 0, sourceTypes{B32}, WritesSCC | IsSigned, CompareEqual},
	{SCmpkLgI32, mnemonics{"s_cmpk_lg_i32"}, opcodes{0x4, 0x4, absent}, SOPK, 0, sourceTypes{B32}, WritesSCC | IsSigned, CompareLessGreater},
	{SCmpkGtI32, mnemonics{"s_cmpk_gt_i32"}, opcodes{0x5, 0x5, absent}, SOPK, 0, sourceTypes{B32}, WritesSCC | IsSigned, CompareGreater},
	{SCmpkGeI32, mnemonics{"s_cmpk_ge_i32"}, opcodes{0x6, 0x6, absent}, SOPK, 0, sourceTypes{B32}, WritesSCC | IsSigned, CompareGreaterEqual},
	{SCmpkLtI32, mnemonics{"s_cmpk_lt_i32"}, opcodes{0x7, 0x7, absent}, SOPK, 0, sourceTypes{B32}, WritesSCC | IsSigned, CompareLess},
	{SCmpkLeI32, mnemonics{"s_cmpk_le_i32"}, opcodes{0x8, 0x8, absent}, SOPK, 0, sourceTypes{B32}, WritesSCC | IsSigned, CompareLessEqual},
	{SCmpkEqU32, mnemonics{"s_cmpk_eq_u32"}, opcodes{0x9, 0x9, absent}, SOPK, 0, sourceTypes{B32}, WritesSCC, CompareEqual},
	{SCmpkLgU32, mnemonics{"s_cmpk_lg_u32"}, opcodes{0xa, 0xa, absent}, SOPK, 0, sourceTypes{B32}, WritesSCC, CompareLessGreater},
	{SCmpkGtU32, mnemonics{"s_cmpk_gt_u32"}, opcodes{0xb, 0xb, absent}, SOPK, 0, sourceTypes{B32}, WritesSCC, CompareGreater},
	{SCmpkGeU32, mnemonics{"s_cmpk_ge_u32"}, opcodes{0xc, 0xc, absent}, SOPK, 0, sourceTypes{B32}, WritesSCC, CompareGreaterEqual},
	{SCmpkLtU32, mnemonics{"s_cmpk_lt_u32"}, opcodes{0xd, 0xd, absent}, SOPK, 0, sourceTypes{B32}, WritesSCC, CompareLess},
	{SCmpkLeU32, mnemonics{"s_cmpk_le_u32"}, opcodes{0xe, 0xe, absent}, SOPK, 0, sourceTypes{B32}, WritesSCC, CompareLessEqual},
	{SAddkI32, mnemonics{"s_addk_i32", "", "s_addk_co_i32"}, opcodes{0xf, 0xf, 0xf}, SOPK, B32, sourceTypes{}, ReadsDst | WritesSCC, 0},
	{SMulkI32, mnemonics{"s_mulk_i32"}, opcodes{0x10, 0x10, 0x10}, SOPK, B32, sourceTypes{}, ReadsDst, 0},
	{SGetregB32, mnemonics{"s_getreg_b32"}, opcodes{0x12, 0x11, 0x11}, SOPK, B32, sourceTypes{}, 0, 0},
	{SSetregB32, mnemonics{"s_setreg_b32"}, opcodes{0x13, 0x12, 0x12}, SOPK, 0, sourceTypes{B32}, 0, 0},
	{SSetregImm32B32, mnemonics{"s_setreg_imm32_b32"}, opcodes{0x15, 0x13, 0x13}, SOPK, 0, sourceTypes{}, 0, 0},
	{SCallB64, mnemonics{"s_call_b64"}, opcodes{0x16, 0x14, 0x14}, SOPK, B64, sourceTypes{}, 0, 0},
	{SWaitcntVscnt, mnemonics{"s_waitcnt_vscnt"}, opcodes{0x17, 0x18, absent}, SOPK, 0, sourceTypes{B32}, 0, 0},
	{SWaitcntVmcnt, mnemonics{"s_waitcnt_vmcnt"}, opcodes{0x18, 0x19, absent}, SOPK, 0, sourceTypes{B32}, 0, 0},
	{SWaitcntExpcnt, mnemonics{"s_waitcnt_expcnt"}, opcodes{0x19, 0x1a, absent}, SOPK, 0, sourceTypes{B32}, 0, 0},
	{SWaitcntLgkmcnt, mnemonics{"s_waitcnt_lgkmcnt"}, opcodes{0x1a, 0x1b, absent}, SOPK, 0, sourceTypes{B32}, 0, 0},
	{SMovB32, mnemonics{"s_mov_b32"}, opcodes{0x3, 0x0, 0x0}, SOP1, B32, sourceTypes{B32}, 0, Move},
	{SMovB64, mnemonics{"s_mov_b64"}, opcodes{0x4, 0x1, 0x1}, SOP1, B64, sourceTypes{B64}, 0, Move},
	{SCmovB32, mnemonics{"s_cmov_b32"}, opcodes{0x5, 0x2, 0x2}, SOP1, B32, sourceTypes{B32}, ReadsDst | ReadsSCC, ConditionalMove},
	{SCmovB64, mnemonics{"s_cmov_b64"}, opcodes{0x6, 0x3, 0x3}, SOP1, B64, sourceTypes{B64}, ReadsDst | ReadsSCC, ConditionalMove},
	{SNotB32, mnemonics{"s_not_b32"}, opcodes{0x7, 0x1e, 0x1e}, SOP1, B32, sourceTypes{B32}, WritesSCC, BitwiseNot},
	{SNotB64, mnemonics{"s_not_b64"}, opcodes{0x8, 0x1f, 0x1f}, SOP1, B64, sourceTypes{B64}, WritesSCC, BitwiseNot},
	{SWqmB32, mnemonics{"s_wqm_b32"}, opcodes{0x9, 0x1c, 0x1c}, SOP1, B32, sourceTypes{B32}, WritesSCC, 0},
	{SWqmB64, mnemonics{"s_wqm_b64"}, opcodes{0xa, 0x1d, 0x1d}, SOP1, B64, sourceTypes{B64}, WritesSCC, 0},
	{SBrevB32, mnemonics{"s_brev_b32"}, opcodes{0xb, 0x4, 0x4}, SOP1, B32, sourceTypes{B32}, 0, 0},
	{SBrevB64, mnemonics{"s_brev_b64"}, opcodes{0xc, 0x5, 0x5}, SOP1, B64, sourceTypes{B64}, 0, 0},
	{SBcnt0I32B32, mnemonics{"s_bcnt0_i32_b32"}, opcodes{0xd, 0x16, 0x16}, SOP1, B32, sourceTypes{B32}, WritesSCC, 0},
	{SBcnt0I32B64, mnemonics{"s_bcnt0_i32_b64"}, opcodes{0xe, 0x17, 0x17}, SOP1, B32, sourceTypes{B64}, WritesSCC, 0},
	{SBcnt1I32B32, mnemonics{"s_bcnt1_i32_b32"}, opcodes{0xf, 0x18, 0x18}, SOP1, B32, sourceTypes{B32}, WritesSCC, 0},
	{SBcnt1I32B64, mnemonics{"s_bcnt1_i32_b64"}, opcodes{0x10, 0x19, 0x19}, SOP1, B32, sourceTypes{B64}, WritesSCC, 0},
	{SFf0I32B32, mnemonics{"s_ff0_i32_b32"}, opcodes{0x11, absent, absent}, SOP1, B32, sourceTypes{B32}, 0, 0},
	{SFf0I32B64, mnemonics{"s_ff0_i32_b64"}, opcodes{0x12, absent, absent}, SOP1, B32, sourceTypes{B64}, 0, 0},
	{SFf1I32B32, mnemonics{"s_ff1_i32_b32", "s_ctz_i32_b32"}, opcodes{0x13, 0x8, 0x8}, SOP1, B32, sourceTypes{B32}, 0, 0},
	{SFf1I32B64, mnemonics{"s_ff1_i32_b64", "s_ctz_i32_b64"}, opcodes{0x14, 0x9, 0x9}, SOP1, B32, sourceTypes{B64}, 0, 0},
	{SFlbitI32B32, mnemonics{"s_flbit_i32_b32", "s_clz_i32_u32"}, opcodes{0x15, 0xa, 0xa}, SOP1, B32, sourceTypes{B32}, 0, 0},
	{SFlbitI32B64, mnemonics{"s_flbit_i32_b64", "s_clz_i32_u64"}, opcodes{0x16, 0xb, 0xb}, SOP1, B32, sourceTypes{B64}, 0, 0},
	{SFlbitI32, mnemonics{"s_flbit_i32", "s_cls_i32"}, opcodes{0x17, 0xc, 0xc}, SOP1, B32, sourceTypes{B32}, 0, 0},
	{SFlbitI32I64, mnemonics{"s_flbit_i32_i64", "s_cls_i32_i64"}, opcodes{0x18, 0xd, 0xd}, SOP1, B32, sourceTypes{B64}, IsSigned, 0},
	{SSextI32I8, mnemonics{"s_sext_i32_i8"}, opcodes{0x19, 0xe, 0xe}, SOP1, B32, sourceTypes{B32}, 0, 0},
	{SSextI32I16, mnemonics{"s_sext_i32_i16"}, opcodes{0x1a, 0xf, 0xf}, SOP1, B32, sourceTypes{B32}, 0, 0},
	{SBitset0B32, mnemonics{"s_bitset0_b32"}, opcodes{0x1b, 0x10, 0x10}, SOP1, B32, sourceTypes{B32}, ReadsDst, 0},
	{SBitset0B64, mnemonics{"s_bitset0_b64"}, opcodes{0x1c, 0x11, 0x11}, SOP1, B64, sourceTypes{B32}, ReadsDst, 0},
	{SBitset1B32, mnemonics{"s_bitset1_b32"}, opcodes{0x1d, 0x12, 0x12}, SOP1, B32, sourceTypes{B32}, ReadsDst, 0},
	{SBitset1B64, mnemonics{"s_bitset1_b64"}, opcodes{0x1e, 0x13, 0x13}, SOP1, B64, sourceTypes{B32}, ReadsDst, 0},
	{SGetpcB64, mnemonics{"s_getpc_b64"}, opcodes{0x1f, 0x47, 0x47}, SOP1, B64, sourceTypes{}, 0, 0},
	{SSetpcB64, mnemonics{"s_setpc_b64"}, opcodes{0x20, 0x48, 0x48}, SOP1, 0, sourceTypes{B64}, 0, 0},
	{SSwappcB64, mnemonics{"s_swappc_b64"}, opcodes{0x21, 0x49, 0x49}, SOP1, B64, sourceTypes{B64}, 0, 0},
	{SAndSaveexecB64, mnemonics{"s_and_saveexec_b64"}, opcodes{0x24, 0x21, 0x21}, SOP1, B64, sourceTypes{B64}, WritesSCC | WritesExec, BitwiseAnd},
	{SOrSaveexecB64, mnemonics{"s_or_saveexec_b64"}, opcodes{0x25, 0x23, 0x23}, SOP1, B64, sourceTypes{B64}, WritesSCC | WritesExec, BitwiseOr},
	{SXorSaveexecB64, mnemonics{"s_xor_saveexec_b64"}, opcodes{0x26, 0x25, 0x25}, SOP1, B64, sourceTypes{B64}, WritesSCC | WritesExec, BitwiseXor},
	{SAndn2SaveexecB64, mnemonics{"s_andn2_saveexec_b64", "s_and_not1_saveexec_b64"}, opcodes{0x27, 0x31, 0x31}, SOP1, B64, sourceTypes{B64}, WritesSCC | WritesExec, BitwiseAndNot1},
	{SOrn2SaveexecB64, mnemonics{"s_orn2_saveexec_b64", "s_or_not1_saveexec_b64"}, opcodes{0x28, 0x33, 0x33}, SOP1, B64, sourceTypes{B64}, WritesSCC | WritesExec, BitwiseOrNot1},
	{SNandSaveexecB64, mnemonics{"s_nand_saveexec_b64"}, opcodes{0x29, 0x27, 0x27}, SOP1, B64, sourceTypes{B64}, WritesSCC | WritesExec, BitwiseNand},
	{SNorSaveexecB64, mnemonics{"s_nor_saveexec_b64"}, opcodes{0x2a, 0x29, 0x29}, SOP1, B64, sourceTypes{B64}, WritesSCC | WritesExec, BitwiseNor},
	{SXnorSaveexecB64, mnemonics{"s_xnor_saveexec_b64"}, opcodes{0x2b, 0x2b, 0x2b}, SOP1, B64, sourceTypes{B64}, WritesSCC | WritesExec, BitwiseXnor},
	{SQuadmaskB32, mnemonics{"s_quadmask_b32"}, opcodes{0x2c, 0x1a, 0x1a}, SOP1, B32, sourceTypes{B32}, WritesSCC, 0},
	{SQuadmaskB64, mnemonics{"s_quadmask_b64"}, opcodes{0x2d, 0x1b, 0x1b}, SOP1, B64, sourceTypes{B64}, WritesSCC, 0},
	{SAbsI32, mnemonics{"s_abs_i32"}, opcodes{0x34, 0x15, 0x15}, SOP1, B32, sourceTypes{B32}, WritesSCC, 0},
	{SAndn1SaveexecB64, mnemonics{"s_andn1_saveexec_b64", "s_and_not0_saveexec_b64"}, opcodes{0x37, 0x2d, 0x2d}, SOP1, B64, sourceTypes{B64}, WritesSCC | WritesExec, BitwiseAndNot0},
	{SOrn1SaveexecB64, mnemonics{"s_orn1_saveexec_b64", "s_or_not0_saveexec_b64"}, opcodes{0x38, 0x2f, 0x2f}, SOP1, B64, sourceTypes{B64}, WritesSCC | WritesExec, BitwiseOrNot0},
	{SAndn1WrexecB64, mnemonics{"s_andn1_wrexec_b64", "s_and_not0_wrexec_b64"}, opcodes{0x39, 0x35, 0x35}, SOP1, B64, sourceTypes{B64}, WritesSCC | WritesExec | SavesNewExec, BitwiseAndNot0},
	{SAndn2WrexecB64, mnemonics{"s_andn2_wrexec_b64", "s_and_not1_wrexec_b64"}, opcodes{0x3a, 0x37, 0x37}, SOP1, B64, sourceTypes{B64}, WritesSCC | WritesExec | SavesNewExec, BitwiseAndNot1},
	{SBitreplicateB64B32, mnemonics{"s_bitreplicate_b64_b32"}, opcodes{0x3b, 0x14, 0x14}, SOP1, B64, sourceTypes{B32}, 0, 0},
	{SAndSaveexecB32, mnemonics{"s_and_saveexec_b32"}, opcodes{0x3c, 0x20, 0x20}, SOP1, B32, sourceTypes{B32}, WritesSCC | WritesExec, BitwiseAnd},
	{SOrSaveexecB32, mnemonics{"s_or_saveexec_b32"}, opcodes{0x3d, 0x22, 0x22}, SOP1, B32, sourceTypes{B32}, WritesSCC | WritesExec, BitwiseOr},
	{SXorSaveexecB32, mnemonics{"s_xor_saveexec_b32"}, opcodes{0x3e, 0x24, 0x24}, SOP1, B32, sourceTypes{B32}, WritesSCC | WritesExec, BitwiseXor},
	{SAndn2SaveexecB32, mnemonics{"s_andn2_saveexec_b32", "s_and_not1_saveexec_b32"}, opcodes{0x3f, 0x30, 0x30}, SOP1, B32, sourceTypes{B32}, WritesSCC | WritesExec, BitwiseAndNot1},
	{SOrn2SaveexecB32, mnemonics{"s_orn2_saveexec_b32", "s_or_not1_saveexec_b32"}, opcodes{0x40, 0x32, 0x32}, SOP1, B32, sourceTypes{B32}, WritesSCC | WritesExec, BitwiseOrNot1},
	{SNandSaveexecB32, mnemonics{"s_nand_saveexec_b32"}, opcodes{0x41, 0x26, 0x26}, SOP1, B32, sourceTypes{B32}, WritesSCC | WritesExec, BitwiseNand},
	{SNorSaveexecB32, mnemonics{"s_nor_saveexec_b32"}, opcodes{0x42, 0x28, 0x28}, SOP1, B32, sourceTypes{B32}, WritesSCC | WritesExec, BitwiseNor},
	{SXnorSaveexecB32, mnemonics{"s_xnor_saveexec_b32"}, opcodes{0x43, 0x2a, 0x2a}, SOP1, B32, sourceTypes{B32}, WritesSCC | WritesExec, BitwiseXnor},
	{SAndn1SaveexecB32, mnemonics{"s_andn1_saveexec_b32", "s_and_not0_saveexec_b32"}, opcodes{0x44, 0x2c, 0x2c}, SOP1, B32, sourceTypes{B32}, WritesSCC | WritesExec, BitwiseAndNot0},
	{SOrn1SaveexecB32, mnemonics{"s_orn1_saveexec_b32", "s_or_not0_saveexec_b32"}, opcodes{0x45, 0x2e, 0x2e}, SOP1, B32, sourceTypes{B32}, WritesSCC | WritesExec, BitwiseOrNot0},
	{SAndn1WrexecB32, mnemonics{"s_andn1_wrexec_b32", "s_and_not0_wrexec_b32"}, opcodes{0x46, 0x34, 0x34}, SOP1, B32, sourceTypes{B32}, WritesSCC | WritesExec | SavesNewExec, BitwiseAndNot0},
	{SAndn2WrexecB32, mnemonics{"s_andn2_wrexec_b32", "s_and_not1_wrexec_b32"}, opcodes{0x47, 0x36, 0x36}, SOP1, B32, sourceTypes{B32}, WritesSCC | WritesExec | SavesNewExec, BitwiseAndNot1},
	{SCmpEqI32, mnemonics{"s_cmp_eq_i32"}, opcodes{0x0, 0x0, 0x0}, SOPC, 0, sourceTypes{B32, B32}, WritesSCC | IsSigned, CompareEqual},
	{SCmpLgI32, mnemonics{"s_cmp_lg_i32"}, opcodes{0x1, 0x1, 0x1}, SOPC, 0, sourceTypes{B32, B32}, WritesSCC | IsSigned, CompareLessGreater},
	{SCmpGtI32, mnemonics{"s_cmp_gt_i32"}, opcodes{0x2, 0x2, 0x2}, SOPC, 0, sourceTypes{B32, B32}, WritesSCC | IsSigned, CompareGreater},
	{SCmpGeI32, mnemonics{"s_cmp_ge_i32"}, opcodes{0x3, 0x3, 0x3}, SOPC, 0, sourceTypes{B32, B32}, WritesSCC | IsSigned, CompareGreaterEqual},
	{SCmpLtI32, mnemonics{"s_cmp_lt_i32"}, opcodes{0x4, 0x4, 0x4}, SOPC, 0, sourceTypes{B32, B32}, WritesSCC | IsSigned, CompareLess},
	{SCmpLeI32, mnemonics{"s_cmp_le_i32"}, opcodes{0x5, 0x5, 0x5}, SOPC, 0, sourceTypes{B32, B32}, WritesSCC | IsSigned, CompareLessEqual},
	{SCmpEqU32, mnemonics{"s_cmp_eq_u32"}, opcodes{0x6, 0x6, 0x6}, SOPC, 0, sourceTypes{B32, B32}, WritesSCC, CompareEqual},
	{SCmpLgU32, mnemonics{"s_cmp_lg_u32"}, opcodes{0x7, 0x7, 0x7}, SOPC, 0, sourceTypes{B32, B32}, WritesSCC, CompareLessGreater},
	{SCmpGtU32, mnemonics{"s_cmp_gt_u32"}, opcodes{0x8, 0x8, 0x8}, SOPC, 0, sourceTypes{B32, B32}, WritesSCC, CompareGreater},
	{SCmpGeU32, mnemonics{"s_cmp_ge_u32"}, opcodes{0x9, 0x9, 0x9}, SOPC, 0, sourceTypes{B32, B32}, WritesSCC, CompareGreaterEqual},
	{SCmpLtU32, mnemonics{"s_cmp_lt_u32"}, opcodes{0xa, 0xa, 0xa}, SOPC, 0, sourceTypes{B32, B32}, WritesSCC, CompareLess},
	{SCmpLeU32, mnemonics{"s_cmp_le_u32"}, opcodes{0xb, 0xb, 0xb}, SOPC, 0, sourceTypes{B32, B32}, WritesSCC, CompareLessEqual},
	{SBitcmp0B32, mnemonics{"s_bitcmp0_b32"}, opcodes{0xc, 0xc, 0xc}, SOPC, 0, sourceTypes{B32, B32}, WritesSCC, 0},
	{SBitcmp1B32, mnemonics{"s_bitcmp1_b32"}, opcodes{0xd, 0xd, 0xd}, SOPC, 0, sourceTypes{B32, B32}, WritesSCC, 0},
	{SBitcmp0B64, mnemonics{"s_bitcmp0_b64"}, opcodes{0xe, 0xe, 0xe}, SOPC, 0, sourceTypes{B64, B32}, WritesSCC, 0},
	{SBitcmp1B64, mnemonics{"s_bitcmp1_b64"}, opcodes{0xf, 0xf, 0xf}, SOPC, 0, sourceTypes{B64, B32}, WritesSCC, 0},
	{SCmpEqU64, mnemonics{"s_cmp_eq_u64"}, opcodes{0x12, 0x10, 0x10}, SOPC, 0, sourceTypes{B64, B64}, WritesSCC, CompareEqual},
	{SCmpLgU64, mnemonics{"s_cmp_lg_u64"}, opcodes{0x13, 0x11, 0x11}, SOPC, 0, sourceTypes{B64, B64}, WritesSCC, CompareLessGreater},
	{SPackHlB32B16, mnemonics{"s_pack_hl_b32_b16"}, opcodes{absent, 0x35, 0x35}, SOP2, B32, sourceTypes{B32, B32}, 0, 0},
	{SAddNcU64, mnemonics{"s_add_nc_u64"}, opcodes{absent, absent, 0x53}, SOP2, B64, sourceTypes{B64, B64}, 0, 0},
	{SSubNcU64, mnemonics{"s_sub_nc_u64"}, opcodes{absent, absent, 0x54}, SOP2, B64, sourceTypes{B64, B64}, 0, 0},
	{SMulU64, mnemonics{"s_mul_u64"}, opcodes{absent, absent, 0x55}, SOP2, B64, sourceTypes{B64, B64}, 0, 0},
	{SAddF32, mnemonics{"s_add_f32"}, opcodes{absent, absent, 0x40}, SOP2, F32, sourceTypes{F32, F32}, 0, 0},
	{SSubF32, mnemonics{"s_sub_f32"}, opcodes{absent, absent, 0x41}, SOP2, F32, sourceTypes{F32, F32}, 0, 0},
	{SMulF32, mnemonics{"s_mul_f32"}, opcodes{absent, absent, 0x44}, SOP2, F32, sourceTypes{F32, F32}, 0, 0},
	{SMinNumF32, mnemonics{"s_min_num_f32"}, opcodes{absent, absent, 0x42}, SOP2, F32, sourceTypes{F32, F32}, 0, 0},
	{SMaxNumF32, mnemonics{"s_max_num_f32"}, opcodes{absent, absent, 0x43}, SOP2, F32, sourceTypes{F32, F32}, 0, 0},
	{SMinimumF32, mnemonics{"s_minimum_f32"}, opcodes{absent, absent, 0x4f}, SOP2, F32, sourceTypes{F32, F32}, 0, 0},
	{SMaximumF32, mnemonics{"s_maximum_f32"}, opcodes{absent, absent, 0x50}, SOP2, F32, sourceTypes{F32, F32}, 0, 0},
	{SFmacF32, mnemonics{"s_fmac_f32"}, opcodes{absent, absent, 0x47}, SOP2, F32, sourceTypes{F32, F32, F32}, ReadsDst, 0},
	{SCeilF32, mnemonics{"s_ceil_f32"}, opcodes{absent, absent, 0x60}, SOP1, F32, sourceTypes{F32}, 0, 0},
	{SFloorF32, mnemonics{"s_floor_f32"}, opcodes{absent, absent, 0x61}, SOP1, F32, sourceTypes{F32}, 0, 0},
	{STruncF32, mnemonics{"s_trunc_f32"}, opcodes{absent, absent, 0x62}, SOP1, F32, sourceTypes{F32}, 0, 0},
	{SRndneF32, mnemonics{"s_rndne_f32"}, opcodes{absent, absent, 0x63}, SOP1, F32, sourceTypes{F32}, 0, 0},
	{SCmpLtF32, mnemonics{"s_cmp_lt_f32"}, opcodes{absent, absent, 0x41}, SOPC, 0, sourceTypes{F32, F32}, WritesSCC, CompareLess},
	{SCmpEqF32, mnemonics{"s_cmp_eq_f32"}, opcodes{absent, absent, 0x42}, SOPC, 0, sourceTypes{F32, F32}, WritesSCC, CompareEqual},
	{SCmpLeF32, mnemonics{"s_cmp_le_f32"}, opcodes{absent, absent, 0x43}, SOPC, 0, sourceTypes{F32, F32}, WritesSCC, CompareLessEqual},
	{SCmpGtF32, mnemonics{"s_cmp_gt_f32"}, opcodes{absent, absent, 0x44}, SOPC, 0, sourceTypes{F32, F32}, WritesSCC, CompareGreater},
	{SCmpLgF32, mnemonics{"s_cmp_lg_f32"}, opcodes{absent, absent, 0x45}, SOPC, 0, sourceTypes{F32, F32}, WritesSCC, CompareLessGreater},
	{SCmpGeF32, mnemonics{"s_cmp_ge_f32"}, opcodes{absent, absent, 0x46}, SOPC, 0, sourceTypes{F32, F32}, WritesSCC, CompareGreaterEqual},
	{SCmpOF32, mnemonics{"s_cmp_o_f32"}, opcodes{absent, absent, 0x47}, SOPC, 0, sourceTypes{F32, F32}, WritesSCC, CompareOrdered},
	{SCmpUF32, mnemonics{"s_cmp_u_f32"}, opcodes{absent, absent, 0x48}, SOPC, 0, sourceTypes{F32, F32}, WritesSCC, CompareUnordered},
	{SCmpNgeF32, mnemonics{"s_cmp_nge_f32"}, opcodes{absent, absent, 0x49}, SOPC, 0, sourceTypes{F32, F32}, WritesSCC, CompareNotGreaterEqual},
	{SCmpNlgF32, mnemonics{"s_cmp_nlg_f32"}, opcodes{absent, absent, 0x4a}, SOPC, 0, sourceTypes{F32, F32}, WritesSCC, CompareNotLessGreater},
	{SCmpNgtF32, mnemonics{"s_cmp_ngt_f32"}, opcodes{absent, absent, 0x4b}, SOPC, 0, sourceTypes{F32, F32}, WritesSCC, CompareNotGreater},
	{SCmpNleF32, mnemonics{"s_cmp_nle_f32"}, opcodes{absent, absent, 0x4c}, SOPC, 0, sourceTypes{F32, F32}, WritesSCC, CompareNotLessEqual},
	{SCmpNeqF32, mnemonics{"s_cmp_neq_f32"}, opcodes{absent, absent, 0x4d}, SOPC, 0, sourceTypes{F32, F32}, WritesSCC, CompareNotEqual},
	{SCmpNltF32, mnemonics{"s_cmp_nlt_f32"}, opcodes{absent, absent, 0x4e}, SOPC, 0, sourceTypes{F32, F32}, WritesSCC, CompareNotLess},
	{SAddF16, mnemonics{"s_add_f16"}, opcodes{absent, absent, 0x49}, SOP2, F16, sourceTypes{F16, F16}, 0, 0},
	{SSubF16, mnemonics{"s_sub_f16"}, opcodes{absent, absent, 0x4a}, SOP2, F16, sourceTypes{F16, F16}, 0, 0},
	{SMulF16, mnemonics{"s_mul_f16"}, opcodes{absent, absent, 0x4d}, SOP2, F16, sourceTypes{F16, F16}, 0, 0},
	{SMinNumF16, mnemonics{"s_min_num_f16"}, opcodes{absent, absent, 0x4b}, SOP2, F16, sourceTypes{F16, F16}, 0, 0},
	{SMaxNumF16, mnemonics{"s_max_num_f16"}, opcodes{absent, absent, 0x4c}, SOP2, F16, sourceTypes{F16, F16}, 0, 0},
	{SMinimumF16, mnemonics{"s_minimum_f16"}, opcodes{absent, absent, 0x51}, SOP2, F16, sourceTypes{F16, F16}, 0, 0},
	{SMaximumF16, mnemonics{"s_maximum_f16"}, opcodes{absent, absent, 0x52}, SOP2, F16, sourceTypes{F16, F16}, 0, 0},
	{SFmacF16, mnemonics{"s_fmac_f16"}, opcodes{absent, absent, 0x4e}, SOP2, F16, sourceTypes{F16, F16, F16}, ReadsDst, 0},
	{SCeilF16, mnemonics{"s_ceil_f16"}, opcodes{absent, absent, 0x6b}, SOP1, F16, sourceTypes{F16}, 0, 0},
	{SFloorF16, mnemonics{"s_floor_f16"}, opcodes{absent, absent, 0x6c}, SOP1, F16, sourceTypes{F16}, 0, 0},
	{STruncF16, mnemonics{"s_trunc_f16"}, opcodes{absent, absent, 0x6d}, SOP1, F16, sourceTypes{F16}, 0, 0},
	{SRndneF16, mnemonics{"s_rndne_f16"}, opcodes{absent, absent, 0x6e}, SOP1, F16, sourceTypes{F16}, 0, 0},
	{SCmpLtF16, mnemonics{"s_cmp_lt_f16"}, opcodes{absent, absent, 0x51}, SOPC, 0, sourceTypes{F16, F16}, WritesSCC, CompareLess},
	{SCmpEqF16, mnemonics{"s_cmp_eq_f16"}, opcodes{absent, absent, 0x52}, SOPC, 0, sourceTypes{F16, F16}, WritesSCC, CompareEqual},
	{SCmpLeF16, mnemonics{"s_cmp_le_f16"}, opcodes{absent, absent, 0x53}, SOPC, 0, sourceTypes{F16, F16}, WritesSCC, CompareLessEqual},
	{SCmpGtF16, mnemonics{"s_cmp_gt_f16"}, opcodes{absent, absent, 0x54}, SOPC, 0, sourceTypes{F16, F16}, WritesSCC, CompareGreater},
	{SCmpLgF16, mnemonics{"s_cmp_lg_f16"}, opcodes{absent, absent, 0x55}, SOPC, 0, sourceTypes{F16, F16}, WritesSCC, CompareLessGreater},
	{SCmpGeF16, mnemonics{"s_cmp_ge_f16"}, opcodes{absent, absent, 0x56}, SOPC, 0, sourceTypes{F16, F16}, WritesSCC, CompareGreaterEqual},
	{SCmpOF16, mnemonics{"s_cmp_o_f16"}, opcodes{absent, absent, 0x57}, SOPC, 0, sourceTypes{F16, F16}, WritesSCC, CompareOrdered},
	{SCmpUF16, mnemonics{"s_cmp_u_f16"}, opcodes{absent, absent, 0x58}, SOPC, 0, sourceTypes{F16, F16}, WritesSCC, CompareUnordered},
	{SCmpNgeF16, mnemonics{"s_cmp_nge_f16"}, opcodes{absent, absent, 0x59}, SOPC, 0, sourceTypes{F16, F16}, WritesSCC, CompareNotGreaterEqual},
	{SCmpNlgF16, mnemonics{"s_cmp_nlg_f16"}, opcodes{absent, absent, 0x5a}, SOPC, 0, sourceTypes{F16, F16}, WritesSCC, CompareNotLessGreater},
	{SCmpNgtF16, mnemonics{"s_cmp_ngt_f16"}, opcodes{absent, absent, 0x5b}, SOPC, 0, sourceTypes{F16, F16}, WritesSCC, CompareNotGreater},
	{SCmpNleF16, mnemonics{"s_cmp_nle_f16"}, opcodes{absent, absent, 0x5c}, SOPC, 0, sourceTypes{F16, F16}, WritesSCC, CompareNotLessEqual},
	{SCmpNeqF16, mnemonics{"s_cmp_neq_f16"}, opcodes{absent, absent, 0x5d}, SOPC, 0, sourceTypes{F16, F16}, WritesSCC, CompareNotEqual},
	{SCmpNltF16, mnemonics{"s_cmp_nlt_f16"}, opcodes{absent, absent, 0x5e}, SOPC, 0, sourceTypes{F16, F16}, WritesSCC, CompareNotLess},
	{SFmaakF32, mnemonics{"s_fmaak_f32"}, opcodes{absent, absent, 0x45}, SOP2, F32, sourceTypes{F32, F32, F32}, HasLiteralAddend, 0},
	{SFmamkF32, mnemonics{"s_fmamk_f32"}, opcodes{absent, absent, 0x46}, SOP2, F32, sourceTypes{F32, F32, F32}, HasLiteralFactor, 0},
	{SCvtPkRtzF16F32, mnemonics{"s_cvt_pk_rtz_f16_f32"}, opcodes{absent, absent, 0x48}, SOP2, B32, sourceTypes{F32, F32}, 0, 0},
	{SCvtF32I32, mnemonics{"s_cvt_f32_i32"}, opcodes{absent, absent, 0x64}, SOP1, F32, sourceTypes{B32}, 0, 0},
	{SCvtF32U32, mnemonics{"s_cvt_f32_u32"}, opcodes{absent, absent, 0x65}, SOP1, F32, sourceTypes{B32}, 0, 0},
	{SCvtI32F32, mnemonics{"s_cvt_i32_f32"}, opcodes{absent, absent, 0x66}, SOP1, B32, sourceTypes{F32}, 0, 0},
	{SCvtU32F32, mnemonics{"s_cvt_u32_f32"}, opcodes{absent, absent, 0x67}, SOP1, B32, sourceTypes{F32}, 0, 0},
	{SCvtF16F32, mnemonics{"s_cvt_f16_f32"}, opcodes{absent, absent, 0x68}, SOP1, F16, sourceTypes{F32}, 0, 0},
	{SCvtF32F16, mnemonics{"s_cvt_f32_f16"}, opcodes{absent, absent, 0x69}, SOP1, F32, sourceTypes{F16}, 0, 0},
	{SCvtHiF32F16, mnemonics{"s_cvt_hi_f32_f16"}, opcodes{absent, absent, 0x6a}, SOP1, F32, sourceTypes{B32}, 0, 0},
	{SMovrelsB32, mnemonics{"s_movrels_b32"}, opcodes{0x2e, 0x40, 0x40}, SOP1, B32, sourceTypes{B32}, 0, 0},
	{SMovreldB32, mnemonics{"s_movreld_b32"}, opcodes{0x30, 0x42, 0x42}, SOP1, B32, sourceTypes{B32}, 0, 0},
	{SMovrelsB64, mnemonics{"s_movrels_b64"}, opcodes{0x2f, 0x41, 0x41}, SOP1, B64, sourceTypes{B64}, 0, 0},
	{SMovreldB64, mnemonics{"s_movreld_b64"}, opcodes{0x31, 0x43, 0x43}, SOP1, B64, sourceTypes{B64}, 0, 0},
	{SSendmsgRtnB32, mnemonics{"s_sendmsg_rtn_b32"}, opcodes{absent, 0x4c, 0x4c}, SOP1, B32, sourceTypes{}, 0, 0},
	{SSendmsgRtnB64, mnemonics{"s_sendmsg_rtn_b64"}, opcodes{absent, 0x4d, 0x4d}, SOP1, B64, sourceTypes{}, 0, 0},
	{SBarrierSignal, mnemonics{"s_barrier_signal"}, opcodes{absent, absent, 0x4e}, SOP1, 0, sourceTypes{B32}, 0, 0},
	{SBarrierSignalIsfirst, mnemonics{"s_barrier_signal_isfirst"}, opcodes{absent, absent, 0x4f}, SOP1, 0, sourceTypes{B32}, WritesSCC, 0},
}
