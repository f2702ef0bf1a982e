package gen12_test

import (
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	isa "github.com/shaderbench/shaderbench/compiler/isa/gen12"
	"github.com/shaderbench/shaderbench/compiler/isa/gen12/igatest"
)

type instructionGenerator struct{ *rand.Rand }

func chooseRandom[T any](g instructionGenerator, choices ...T) T {
	return choices[g.IntN(len(choices))]
}

func (g instructionGenerator) generateRegister(t isa.Type) isa.Operand {
	o := isa.Operand{File: isa.GRF, Type: t, Num: uint8(g.IntN(120))}
	o.Sub = uint8(chooseRandom(g, 0, 0, 0, 1, 2, 7) * t.Size())
	return o
}

func (g instructionGenerator) generateSource(t isa.Type) isa.Operand {
	o := g.generateRegister(t)
	o.Region = chooseRandom(g, isa.Scalar, isa.Packed, isa.Packed, isa.Region{VStride: 4, Width: 2, HStride: 2})
	return o
}

func (g instructionGenerator) generateImmediate(t isa.Type) isa.Operand {
	return isa.NewImmediate(t, chooseRandom(g, g.Uint32(), g.Uint32()&0xfff00000, g.Uint32()&0xfff, -(g.Uint32()&0x7ff), 0, 0x7f800000))
}

func (g instructionGenerator) generateALUOperands(in *isa.Inst) {
	t := chooseRandom(g, isa.F, isa.F, isa.D, isa.UD, isa.W, isa.UW, isa.HF)
	in.Dst = g.generateRegister(t)
	in.Dst.HStride = chooseRandom[uint8](g, 1, 1, 1, 2)
	if in.Op == isa.Math {
		in.Function = chooseRandom(g, isa.MathInv, isa.MathLog, isa.MathExp, isa.MathSqrt, isa.MathRsqrt,
			isa.MathSin, isa.MathCos, isa.MathQuotient, isa.MathRemainder)
	}
	for i := range in.SourceCount() {
		in.Src[i] = g.generateSource(t)
		if in.Op == isa.Add || in.Op == isa.Mad || in.Op == isa.Mov {
			in.Src[i].Mod = isa.Modifier(g.IntN(4))
		}
	}
	in.Saturate = in.Op.CanSaturate() && g.IntN(8) == 0
	if in.Op == isa.Add || in.Op == isa.Mad || in.Op == isa.Mul || in.Op == isa.Shr || in.Op.IsLogic() || in.Op >= isa.Frc && in.Op <= isa.Rndz {
		in.Cond = chooseRandom(g, isa.CondNone, isa.CondNone, isa.CondEQ, isa.CondNE, isa.CondGT, isa.CondGE, isa.CondLT, isa.CondLE)
	}
	last := &in.Src[in.SourceCount()-1]
	ternary := in.Op.Format() == isa.FormatTernary
	if ternary {
		in.Dst.Sub = 0
		last.Region = chooseRandom(g, isa.Scalar, isa.Packed)
	}
	switch choice := g.IntN(8); {
	case in.Op == isa.Math:
	case choice < 3 && (!ternary || t.Size() == 2):
		*last = g.generateImmediate(t)
	case choice == 3 && in.Op == isa.Mov:
		*last = isa.Operand{File: isa.Indirect, Type: t, Imm: uint32(g.IntN(1024) - 512), Region: isa.Region{VStride: isa.VStrideVxH, Width: 1}}
	}
}

func (g instructionGenerator) generateInstruction(op isa.Op) isa.Inst {
	in := isa.Inst{Op: op, ExecSize: 1}
	if op == isa.Nop {
		return in
	}
	in.NoMask = g.IntN(4) == 0 || op == isa.Jmpi
	if op != isa.Sync && op != isa.Jmpi {
		in.ExecSize = chooseRandom[uint8](g, 1, 8, 16, 16)
		in.Channel = chooseRandom[uint8](g, 0, 0, 0, 16)
	}
	if g.IntN(4) == 0 && !slices.Contains([]isa.Op{isa.Else, isa.EndIf, isa.Jmpi, isa.Sync, isa.Csel}, op) {
		in.Pred, in.PredInvert, in.Flag = isa.Predicate(1+g.IntN(13)), g.IntN(2) == 0, uint8(g.IntN(4))
	}
	token, distance := uint8(g.IntN(isa.TokenCount)), uint8(g.IntN(isa.MaxRegisterDistance+1))
	in.SWSB = chooseRandom(g, isa.SWSB{Distance: distance}, isa.SWSB{Mode: isa.TokenSrc, Token: token},
		isa.SWSB{Distance: distance, Mode: isa.TokenDst, Token: token})
	if in.IsOutOfOrder() {
		in.SWSB = isa.SWSB{Distance: distance, Mode: isa.TokenSet, Token: token}
	}
	switch op.Format() {
	case isa.FormatBasic, isa.FormatTernary:
		g.generateALUOperands(&in)
	case isa.FormatSync:
		in.Function = chooseRandom(g, isa.SyncNop, isa.SyncAllRead, isa.SyncAllWrite, isa.SyncBarrier)
		if in.Function == isa.SyncAllWrite {
			in.Src[0] = isa.NewImmediate(isa.UD, 1+g.Uint32N(0xffff))
		}
	case isa.FormatSend:
		in.Function = chooseRandom(g, isa.UnitSampler, isa.UnitGateway, isa.UnitRender, isa.UnitURB, isa.UnitSpawner,
			isa.UnitConstant, isa.UnitData0, isa.UnitData1, isa.UnitInterpolator)
		for _, o := range []*isa.Operand{&in.Dst, &in.Src[0], &in.Src[1]} {
			*o = isa.Operand{File: isa.GRF, Num: uint8(g.IntN(90))}
		}
		in.Desc, in.ExDesc, in.EOT = isa.Descriptor(g.Uint32()), g.Uint32()&^63, g.IntN(8) == 0
		if g.IntN(4) == 0 {
			in.Desc, in.ExDesc, in.DescInA0, in.ExDescInA0 = 0, 2, true, true
		}
	}
	return in
}

func TestEveryOpcodeRoundTripsAndMatchesIGA(t *testing.T) {
	g := instructionGenerator{rand.New(rand.NewPCG(1, 2))}
	var code []byte
	for op := range isa.Op(128) {
		for i := 0; i < 200 && op.Format() != isa.FormatInvalid; i++ {
			expected, start := g.generateInstruction(op), len(code)
			if op.Format() == isa.FormatBranch {
				expected.JIP = int32(-start)
			}
			code = isa.Encode(code, &expected, i%4 != 0)
			expected.Compacted = len(code)-start == isa.CompactInstructionBytes
			if got, err := isa.Decode(code[start:]); err != nil || got != expected {
				t.Fatalf("encoded %+v\ndecoded %+v, %v", expected, got, err)
			}
		}
	}
	if counts, err := isa.ComputeStatistics(code); err != nil || counts.CompactedCount < 100 || counts.LoopCount != 200 {
		t.Errorf("got statistics %+v and error %v, expected at least 100 compacted instructions and 200 loops", counts, err)
	}
	igatest.CheckDisassembly(t, code)
}

// Random index fields cover every row of the compaction tables.
func TestCompactFormsMatchIGA(t *testing.T) {
	g := instructionGenerator{rand.New(rand.NewPCG(3, 4))}
	var code []byte
	for len(code) < 40000 {
		const compacted, fixed = 1 << 29, 0xffff
		registers := chooseRandom[uint64](g, 0x0000_0000_0000_0000, 0x2000_2000_0020_0000)
		op, randomMask := isa.Add, uint64(0x00ff_00ff_ff00_0000)
		if g.IntN(2) == 0 {
			op, randomMask = isa.Mad, 0x0000_00ff_ff00_0000
		}
		encoded := binary.LittleEndian.AppendUint64(nil, g.Uint64()&randomMask&^fixed|registers|compacted|uint64(op))
		in, err := isa.Decode(encoded)
		if err != nil || in.Dst.File == isa.ARF && in.Dst.Sub != 0 {
			continue
		}
		reencoded := isa.Encode(nil, &in, true)
		if decoded, err := isa.Decode(reencoded); err != nil || decoded != in {
			t.Fatalf("%v round-trips to %v, %v", &in, &decoded, err)
		}
		code = append(code, encoded...)
	}
	igatest.CheckDisassembly(t, code)
}

func TestListingLabelsBranchTargets(t *testing.T) {
	code := isa.Encode(nil, &isa.Inst{Op: isa.Nop}, true)
	code = isa.Encode(code, &isa.Inst{Op: isa.While, ExecSize: 16, Pred: isa.PredNormal}, true)
	isa.SetBranchTargets(code[16:], -16, 0)
	text, err := isa.FormatListing(code)
	if expected := "L0: nop (f0.0) while (16|M0) L0"; err != nil || strings.Join(strings.Fields(text), " ") != expected {
		t.Errorf("got %q, %v; expected %q", text, err, expected)
	}
	if _, err := isa.FormatListing(code[:24]); err == nil || err.Error() != "offset 16: truncated instruction" {
		t.Errorf("got error %v, expected a truncated instruction at offset 16", err)
	}
}

func FuzzDecode(f *testing.F) {
	g := instructionGenerator{rand.New(rand.NewPCG(5, 6))}
	for _, op := range []isa.Op{isa.Mov, isa.Mad, isa.Send, isa.If, isa.Sync, isa.Math} {
		in := g.generateInstruction(op)
		f.Add(isa.Encode(nil, &in, true))
	}
	f.Fuzz(func(t *testing.T, code []byte) {
		_, _ = isa.FormatListing(code)
		in, err := isa.Decode(code)
		if err != nil {
			return
		}
		decoded, err := isa.Decode(isa.Encode(nil, &in, true))
		decoded.Compacted = in.Compacted
		if err != nil || decoded != in {
			t.Fatalf("%+v round-trips to %+v, %v", in, decoded, err)
		}
	})
}
