package amdgpu_test

import (
	"encoding/binary"
	"math/rand/v2"
	"strings"
	"testing"

	. "github.com/shaderbench/shaderbench/compiler/isa/amdgpu"
	"github.com/shaderbench/shaderbench/compiler/isa/amdgpu/llvmtest"
)

func chooseRandom[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// ACO emits these, although LLVM does not decode them.
func TestDecodeAcceptsFormsFromACO(t *testing.T) {
	for encoding, expected := range map[uint64]string{
		0xfa000570f4281a04: "s_buffer_load_dwordx4 s[104:107], s[8:11], 0x570",
		0xff0d28427c0484fa: "v_cmp_eq_f32_dpp vcc, v66, v66 row_ror:8 row_mask:0xf bank_mask:0xf bound_ctrl:1 fi:1",
	} {
		if in, err := RDNA2.Decode(binary.LittleEndian.AppendUint64(nil, encoding)); err != nil || in.FormatText(64) != expected {
			t.Errorf("%#x: got %q and the error %v, expected %q", encoding, in.FormatText(64), err, expected)
		}
	}
}

// generateRandomInst returns a legal instruction with the given opcode.
func generateRandomInst(r *rand.Rand, op Op) Inst {
	info := op.Properties()
	vgpr := func() Operand { return NewVGPR(r.IntN(240)) }
	sgpr := func() Operand { return NewSGPR(4 * r.IntN(20)) }
	scalar := func() Operand {
		return chooseRandom(r, sgpr(), VCC, Exec, Literal, Zero+Operand(r.IntN(81)), Operand(240+r.IntN(9)))
	}
	randomFlags := func(flags Flags) Flags { return flags & Flags(r.Uint32()) }
	in := Inst{Op: op, Format: info.Format, Dst: vgpr(), SDst: VCC, Literal: 0x1234 + r.Uint32N(99)}
	in.Src = [4]Operand{vgpr(), vgpr(), vgpr(), vgpr()}
	switch info.Format {
	case SOP1, SOP2, SOPC:
		in.Dst, in.Src[0], in.Src[1] = sgpr(), scalar(), scalar()
		if strings.HasSuffix(info.Name, "pc_b64") || op == SMovrelsB32 || op == SMovrelsB64 {
			in.Src[0] = sgpr()
		}
	case SOPK:
		in.Dst, in.Src[0], in.Imm = sgpr(), sgpr(), chooseRandom(r, EncodeHWReg(HWRegFlatScratchLo), 0x841)
	case SOPP:
		if op == SWaitcnt {
			in.Imm = Waitcnt{VM: chooseRandom[uint8](r, 0, 17, 63), Export: chooseRandom[uint8](r, 0, 7), LGKM: chooseRandom[uint8](r, 3, 63)}.Encode()
		} else if op == SWaitcntDepctr {
			in.Imm = chooseRandom[int32](r, WaitForMemorySources, 0xf9f, 0)
		} else if op == SSendmsg || op == SClause || op == SNop || info.HasTrait(IsBranch) {
			in.Imm = 9
		}
	case SMEM:
		if in.Dst = sgpr(); info.Src[0] != 0 {
			in.Src[0], in.Src[1], in.Imm, in.Flags = sgpr(), chooseRandom(r, Null, sgpr()), chooseRandom[int32](r, 0, 0x140), randomFlags(GLC|DLC)
		}
	case VINTRP:
		if in.Attribute, in.Channels = uint8(r.IntN(32)), uint8(r.IntN(4)); op == VInterpMovF32 {
			in.Imm = r.Int32N(3)
		}
	case DS:
		if op != DSNop {
			in.Imm = chooseRandom(r, 0, r.Int32N(1<<16), r.Int32N(32)<<10|31, 0x8000|r.Int32N(256), r.Int32N(128))
		}
	case MUBUF, MTBUF:
		if info.Src[0] != 0 {
			in.Src[2], in.Src[3], in.Imm = sgpr(), chooseRandom(r, Zero, sgpr()), r.Int32N(4096)
			in.Flags, in.DataFormat = randomFlags(OffEn|IdxEn|GLC|SLC|DLC), uint8(r.IntN(80))
		}
	case FLAT, GLOBAL, SCRATCH:
		in.Src[2], in.Imm, in.Flags = chooseRandom(r, None, sgpr()), r.Int32N(2048), randomFlags(GLC|SLC|DLC)
		if info.Format != FLAT {
			in.Imm -= 1024
		}
		if info.Format == SCRATCH && (in.Src[2] != None || r.IntN(2) == 0) {
			in.Src[0] = None
		}
	case MIMG:
		in.Src[2], in.Src[3], in.Dim, in.Channels = sgpr(), sgpr(), Dim(r.IntN(6)), uint8(1+r.IntN(15))
		if in.Flags = randomFlags(GLC | Unorm); info.HasTrait(Atomic) {
			in.Channels = 3
		}
		if info.HasTrait(IsRayIntersection) {
			in.Src[3], in.Dim, in.Channels, in.Flags = 0, Dim1D, 15, Unorm|R128|randomFlags(A16)
		}
		if op == ImageMsaaLoad {
			in.Dim = Dim2DMSAA
		}
		if n := in.CountImageAddresses(); r.IntN(2) == 0 {
			in.NSAWordCount = uint8(n+2) / 4
			for i := range n - 1 {
				in.NSA[i] = uint8(r.Uint32())
			}
		}
	case EXP:
		in.Imm, in.Channels = chooseRandom[int32](r, 1, TargetDepth, TargetNull, TargetPosition, TargetParam+3), chooseRandom[uint8](r, 0, 3, 15)
		in.Flags = randomFlags(Done | Compressed | ValidMask)
	default:
		randomizeVALUOperands(r, &in, sgpr(), scalar())
	}
	if info.HasTrait(Atomic) {
		in.Flags &^= DLC
	}
	if strings.Contains(info.Name, "csub") {
		in.Flags |= GLC
	}
	return in
}

func randomizeVALUOperands(r *rand.Rand, in *Inst, sgpr, scalar Operand) {
	info := in.Op.Properties()
	var floats uint8
	for i, t := range info.Src[:3] {
		if t.IsFloat() && (i < 2 || info.Format != VOP2) {
			floats |= 1 << i
		}
	}
	randomFloatBits := func() uint8 { return floats & uint8(r.Uint32()) }
	switch {
	case in.Op == VFmamkF32 || in.Op == VFmamkF16:
		in.Src[1] = Literal
	case in.Op == VFmaakF32 || in.Op == VFmaakF16:
		in.Src[2] = Literal
	case info.HasTrait(ScalarDst):
		in.Dst, in.Src[1] = sgpr, sgpr
	case in.Op == VWritelaneB32:
		in.Src[0], in.Src[1] = scalar, sgpr
	case in.Op == VPermlane16B32 || in.Op == VPermlanex16B32:
		in.Src[1], in.Src[2], in.OpSel = sgpr, scalar, uint8(r.IntN(4))
	case in.Op == VSwapB32 || in.Op == VNop || in.Op == VMovrelsB32:
	case info.Format == VOP3P:
		in.Src[0], in.OpSelHi, in.Neg, in.NegHi = scalar, 7, randomFloatBits(), randomFloatBits()
		if !strings.Contains(info.Name, "dot") {
			in.OpSel, in.OpSelHi = uint8(r.IntN(4)), 4+uint8(r.IntN(4))
		}
	case info.HasTrait(HasDPP) && r.IntN(6) == 0:
		in.Ext, in.DPP = DPP8, r.Uint32N(1<<24)
	case info.HasTrait(HasDPP) && r.IntN(4) == 0:
		in.Ext, in.DPP = DPP16, chooseRandom(r, r.Uint32N(256), RowShiftLeft+1, RowShiftRight+8, RowRotateRight+3, RowMirror, RowHalfMirror, RowShare, RowXMask+5)
		in.RowMask, in.BankMask, in.Flags, in.Neg = 15, 5, chooseRandom(r, 0, BoundCtrl, BoundCtrl|FetchInactive), randomFloatBits()
	case info.HasTrait(HasSDWA) && r.IntN(3) == 0:
		in.Ext, in.Abs, in.SDst, in.Src[0] = SDWA, randomFloatBits(), chooseRandom(r, VCC, sgpr), chooseRandom(r, in.Src[0], sgpr)
		in.DstSel, in.DstUnused, in.SrcSel = SDWASelect(r.IntN(7)), SDWAUnused(r.IntN(3)), [2]SDWASelect{SDWASelect(r.IntN(7)), Word1}
		in.SignExtend = ^floats & uint8(r.IntN(2))
	case info.Format == VOP3 || !info.HasTrait(NoVOP3) && r.IntN(2) == 0:
		in.Format, in.SDst, in.Src[0], in.Neg = VOP3, sgpr, scalar, randomFloatBits()
		if info.Src[2] == Mask {
			in.Src[2] = sgpr
		}
		if !info.HasTrait(WritesMask) {
			in.Abs = randomFloatBits()
		}
		if info.HasTrait(HasClamp) {
			in.Flags = chooseRandom(r, 0, Clamp)
		}
		if info.HasTrait(HasOMod) {
			in.OMod = uint8(r.IntN(4))
		}
		if info.HasTrait(HasOpSel) {
			in.OpSel = chooseRandom[uint8](r, 0, 1, 2, 9)
		}
	default:
		in.Src[0] = chooseRandom(r, in.Src[0], scalar)
	}
}

func TestEveryOpcodeDisassemblyMatchesLLVM(t *testing.T) {
	for _, wave := range []int{32, 64} {
		r := rand.New(rand.NewPCG(1, uint64(wave)))
		var code []byte
		for _, op := range RDNA2.ListOpcodes() {
			for range 16 {
				in := generateRandomInst(r, op)
				code = Encode(code, &in)
			}
		}
		llvmtest.CheckDisassembly(t, RDNA2, code, wave)
	}
}

func TestListingLabelsBranchesAndComputesStatistics(t *testing.T) {
	var code []byte
	for _, in := range []Inst{
		{Op: SCbranchExecz, Format: SOPP, Imm: 3},
		{Op: VAddF32, Format: VOP2, Dst: NewVGPR(4), Src: [4]Operand{Literal, NewVGPR(1)}, Literal: 0x40400000},
		{Op: SCbranchScc1, Format: SOPP, Imm: -3},
		{Op: SEndpgm, Format: SOPP},
	} {
		code = Encode(code, &in)
	}
	const expected = "\ts_cbranch_execz L1\nL0:\n\tv_add_f32_e32 v4, 0x40400000, v1\n\ts_cbranch_scc1 L0\nL1:\n\ts_endpgm\n"
	if actual, err := RDNA2.FormatListing(code, 64); actual != expected || err != nil {
		t.Errorf("got listing\n%sexpected\n%serror: %v", actual, expected, err)
	}
	if actual, _ := RDNA2.ComputeStatistics(code, 64); actual != (Statistics{ByteCount: 20, InstructionCount: 4, BranchCount: 2, LoopCount: 1, VGPRCount: 5}) {
		t.Errorf("unexpected statistics %+v", actual)
	}
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte("\xf900X000\xf9")) // an SDWA scalar source that is not a valid register
	r := rand.New(rand.NewPCG(2, 2))
	for _, op := range RDNA2.ListOpcodes() {
		if op%16 == 0 {
			in := generateRandomInst(r, op)
			f.Add(Encode(nil, &in))
		}
	}
	f.Fuzz(func(t *testing.T, code []byte) {
		for g := range GenerationCount {
			_, _ = g.FormatListing(code, 32)
		}
		in, err := RDNA2.Decode(code)
		if err != nil {
			return
		}
		if decoded, err := RDNA2.Decode(Encode(nil, &in)); err != nil || decoded != in {
			t.Errorf("%s: round trip gave %+v, expected %+v: %v", in.FormatText(64), decoded, in, err)
		}
	})
}

func TestInlineFloatConstantsRoundTrip(t *testing.T) {
	for _, kind := range []Type{F16, F16x2, B32, F32, B64, F64} {
		for o := Operand(240); o <= 248; o++ { // 0.5 to the reciprocal of two pi
			if actual := EncodeInline(o.DecodeConstant(kind, 0), kind); actual != o {
				t.Errorf("type %d: EncodeInline returned operand %d, expected %d", kind, actual, o)
			}
		}
	}
}
