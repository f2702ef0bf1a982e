package amdgpu

import (
	"maps"
	"math"
	"slices"
	"testing"
)

type expectedValueFunc func(i uint32) uint32

func expectConstant(value uint32) expectedValueFunc { return func(uint32) uint32 { return value } }

func selectWord(condition bool, a, b uint32) uint32 {
	return uint32(selectValue(condition, uint64(a), uint64(b)))
}

func toFloatBits(v float32) uint32 { return math.Float32bits(v) }

const scratchPrologue = "s_add_u32 s0, s0, s8; s_addc_u32 s1, s1, 0x7fff0000;" +
	"s_setreg_b32 hwreg(HW_REG_FLAT_SCR_LO), s0; s_setreg_b32 hwreg(HW_REG_FLAT_SCR_HI), s1;"

// expectedResults maps each shader body to the expected v1 of the lane with local id i.
var expectedResults = map[string]expectedValueFunc{
	"s_mov_b32 s9, -1; s_add_u32 s9, s9, 2; s_addc_u32 s9, s9, 5; v_mov_b32 v1, s9":                expectConstant(7),
	"s_movk_i32 s9, 0xff80; s_bfe_i32 s9, s9, 0x80004; v_mov_b32 v1, s9":                           expectConstant(0xfffffff8),
	"s_mov_b32 s9, 0x8000; s_cmpk_eq_u32 s9, 0x8000; s_cselect_b32 s9, 3, 4; v_mov_b32 v1, s9":     expectConstant(3),
	"s_cmp_lt_i32 -1, 1; s_cselect_b64 s[10:11], -2, 4; v_mov_b32 v1, s11":                         expectConstant(math.MaxUint32),
	"s_wqm_b32 s9, 0x208; s_orn2_b32 s9, s9, -17; v_mov_b32 v1, s9":                                expectConstant(0xf1f),
	"s_buffer_load_dwordx2 s[10:11], s[4:7], 508; s_waitcnt lgkmcnt(0); v_add_nc_u32 v1, s10, s11": expectConstant(1127),

	"v_sub_nc_u32 v1, v0, 10 clamp":                                                               func(i uint32) uint32 { return max(i, 10) - 10 },
	"v_med3_i32 v1, v0, 40, 7":                                                                    func(i uint32) uint32 { return min(max(i, 7), 40) },
	"v_perm_b32 v1, v0, -2, 0x0c0d0400":                                                           func(i uint32) uint32 { return 0xff00fe | i<<8 },
	"v_cvt_f32_u32 v1, v0; v_fma_f32 v1, -|v1|, 0.5, 4.0 clamp":                                   func(i uint32) uint32 { return toFloatBits(min(max(4-float32(i)/2, 0), 1)) },
	"v_cvt_f32_u32 v1, v0; v_fmamk_f32 v1, v1, 0x40400000, v1":                                    func(i uint32) uint32 { return toFloatBits(4 * float32(i)) },
	"v_med3_f32 v1, 0x7fc00000, 2.0, 1.0":                                                         expectConstant(toFloatBits(1)),
	"v_mul_f32 v1, 1.0, 1.0 mul:2":                                                                expectConstant(toFloatBits(1)),
	"s_denorm_mode 12; v_mul_f32 v1, 1.0, 1.0 mul:2":                                              expectConstant(toFloatBits(2)),
	"v_mov_b32 v1, -1; v_add_f16 v1, 1.0, 1.0":                                                    expectConstant(0xffff4000),
	"v_mov_b32 v1, 0x40003c00; v_pk_mul_f16 v1, v1, v1 op_sel:[1,0] neg_hi:[0,1]":                 expectConstant(0xc4004000),
	"v_mov_b32 v1, 0x40003c00; v_fma_mixhi_f16 v1, v1, 2.0, -v1 op_sel:[1,0,0] op_sel_hi:[1,0,1]": expectConstant(0x42003c00),
	"v_mov_b32 v1, 0x80ff; v_dot4_i32_i8 v1, v1, v1, v0":                                          func(i uint32) uint32 { return 1 + 128*128 + i },
	"v_mov_b32 v1, 0xfe00; v_add_nc_u32_sdwa v1, sext(v1), v0 dst_sel:BYTE_2 dst_unused:UNUSED_PRESERVE src0_sel:BYTE_1": func(i uint32) uint32 {
		return 0xfe00 | (i-2)&0xff<<16
	},
	"v_add_co_u32 v1, VCC, -10, v0; v_sub_co_ci_u32 v1, VCC, 0, v0, VCC":                          func(i uint32) uint32 { return -i - selectWord(i >= 10, 1, 0) },
	"v_mad_u64_u32 v[3:4], null, v0, v0, v[2:3]; v_mov_b32 v1, v3":                                func(i uint32) uint32 { return i*i + 4*i },
	"v_mov_b32 v1, 0; v_lshlrev_b64 v[3:4], 30, v[0:1]; v_mov_b32 v1, v4":                         func(i uint32) uint32 { return i >> 2 },
	"v_cvt_f64_u32 v[3:4], v0; v_mul_f64 v[3:4], -v[3:4], 0.5; v_cvt_i32_f64 v1, v[3:4]":          func(i uint32) uint32 { return -(i / 2) },
	"v_ashrrev_i64 v[3:4], 0, -100; v_lshrrev_b64 v[5:6], 0, 0xffffff00; v_sub_nc_u32 v1, v4, v6": expectConstant(math.MaxUint32),
	"v_cmp_class_f32 VCC, v0, 0x80; v_cndmask_b32 v1, 5, 6, VCC":                                  func(i uint32) uint32 { return selectWord(i == 0, 5, 6) },

	"v_mov_b32 v1, 9; s_mov_bW SAVED, EXEC; v_cmpx_gt_u32 40, v0; v_mov_b32 v1, v0; s_mov_bW EXEC, SAVED": func(i uint32) uint32 {
		return selectWord(i < 40, i, 9)
	},
	// Merging into an uninitialized mask is valid if the poisoned bits are unused.
	"v_cmp_lt_u32 VCC, 4, v0; s_andn2_bW FLAG, FLAG, EXEC; s_or_bW FLAG, FLAG, VCC; v_cndmask_b32 v1, 0, 1, FLAG": func(i uint32) uint32 {
		return selectWord(i > 4, 1, 0)
	},

	"v_mov_b32 v1, 99; v_mov_b32_dpp v1, v0 row_shr:2": func(i uint32) uint32 { return selectWord(i%16 < 2, 99, i-2) },
	"v_mov_b32 v1, 99; v_mov_b32_dpp v1, v0 row_shl:1 row_mask:5 bank_mask:9 bound_ctrl:1": func(i uint32) uint32 {
		return selectWord(i&16 != 0 || i%16/4%3 != 0, 99, selectWord(i%16 == 15, 0, i+1))
	},
	"v_mov_b32 v1, v0; v_add_nc_u32_dpp v1, v1, v1 quad_perm:[1,0,3,2]":     func(i uint32) uint32 { return i + (i ^ 1) },
	"v_mov_b32_dpp v1, v0 dpp8:[7,6,5,4,3,2,1,0]":                           func(i uint32) uint32 { return i ^ 7 },
	"v_permlanex16_b32 v1, v0, -1, -1":                                      func(i uint32) uint32 { return i ^ 16 | 15 },
	"ds_swizzle_b32 v1, v0 offset:swizzle(SWAP,16)":                         func(i uint32) uint32 { return i ^ 16 },
	"ds_bpermute_b32 v1, v2, v0 offset:12":                                  func(i uint32) uint32 { return i&32 | (i+3)&31 },
	"v_writelane_b32 v3, 17, 5; v_readlane_b32 s9, v3, 5; v_mov_b32 v1, s9": expectConstant(17),

	"buffer_load_dwordx2 v[3:4], v2, s[4:7], 0 offen offset:400; s_waitcnt vmcnt(0); v_mov_b32 v1, v4": func(i uint32) uint32 {
		return selectWord(i < 27, 1101+i, 0)
	},
	"v_mov_b32 v1, 1; buffer_load_sbyte_d16_hi v1, off, s[4:7], 0 offset:384":                                                                                                  expectConstant(0x480001),
	"v_mov_b32 v3, 5; v_mov_b32 v4, 6; tbuffer_store_format_xy v[3:4], off, s[4:7], 0 format:[BUF_FMT_32_32_UINT] offset:400; buffer_load_dword v1, off, s[4:7], 0 offset:404": expectConstant(6),
	"v_mov_b32 v1, 2; buffer_atomic_add v1, off, s[4:7], 0 offset:400 glc":                                                                                                     func(i uint32) uint32 { return 1100 + 2*i },
	"v_add_co_u32 v3, VCC, s4, v2; v_add_co_ci_u32 v4, VCC, s5, 0, VCC; global_load_dword v1, v[3:4], off offset:256": func(i uint32) uint32 {
		return 1064 + i
	},
	"ds_write_b32 v2, v0; s_waitcnt lgkmcnt(0); s_barrier; v_xor_b32 v3, 128, v2; ds_read2_b32 v[3:4], v3 offset0:200; s_waitcnt lgkmcnt(0); v_mov_b32 v1, v4": func(i uint32) uint32 {
		return i ^ 32
	},
	"v_mov_b32 v3, 0; v_add_nc_u32 v4, 1, v0; ds_cmpst_rtn_b32 v1, v3, v0, v4": func(i uint32) uint32 { return i },
	scratchPrologue + "v_mov_b32 v3, 4; scratch_store_dwordx3 v3, v[0:2], off; scratch_load_dword v1, off, off offset:12": func(i uint32) uint32 {
		return 4 * i
	},
}

func TestInstructionsComputeExpectedValues(t *testing.T) {
	bodies := slices.Sorted(maps.Keys(expectedResults))
	var programs []string
	for _, body := range bodies {
		programs = append(programs, wrapComputeShader(body))
	}
	for _, wave := range []int{32, 64} {
		for n, code := range assemble(t, wave, programs...) {
			got, _, err := runWorkgroup(t, wave, code)
			var expected [64]uint32
			for i := range expected {
				expected[i] = expectedResults[bodies[n]](uint32(i))
			}
			if err != nil || got != expected {
				t.Errorf("wave%d: %s\nerror %v\ngot      %x\nexpected %x", wave, bodies[n], err, got, expected)
			}
		}
	}
}

func TestSharedVGPRsAliasBothHalves(t *testing.T) {
	got, _, err := runWorkgroup(t, 64, assemble(t, 64, wrapComputeShader(
		"v_mov_b32_dpp v16, v0 quad_perm:[0,1,2,3] row_mask:12; v_mov_b32 v1, v16"))[0])
	if err != nil || got[3] != 35 || got[35] != 35 {
		t.Errorf("got %v, %v; expected both halves to read the upper half", got, err)
	}
}
